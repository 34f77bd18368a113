//! Reads whatever register a text names, with no class to go by.

use super::Syntax;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, Layout, is_in_symbol};
use crate::text::parse::{Found, Front, Parser, Reader, Sigil, skip_space, suffix_end};
use crate::{
    Enumerated, FileMode, ParseError, ParseErrorKind, Register, RegisterClass, RegisterFile,
};
use core::cmp::Reverse;
use core::iter::FusedIterator;
use core::ops::Range;

type RegOf<M> = <<M as FileMode>::File as RegisterFile>::Reg;
type ClassOf<M> = <<M as FileMode>::File as RegisterFile>::Class;

/// A register that a line names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mention<'a, R> {
    /// The register.
    pub reg: R,
    /// What follows its spelling, or each member's in a list, such as `.4s`; or nothing.
    pub suffix: &'a str,
    /// The number in brackets after that, as in `v0.d[1]`.
    pub lane: Option<u32>,
    /// The bytes of the line that say all this, with any sigil.
    pub span: Range<usize>,
}

impl<'a, R> Mention<'a, R> {
    pub(crate) fn map<S>(self, convert: impl FnOnce(R) -> S) -> Mention<'a, S> {
        let Self { reg, suffix, lane, span } = self;
        Mention { reg: convert(reg), suffix, lane, span }
    }
}

/// Reads whichever register comes after any space at the front of `line`.
///
/// It takes the spellings of every mode and every form, with or without the sigil, and a list in
/// braces that some class writes. Where the text could be several registers:
///
/// 1. The longest spelling wins: `v5.l`, and not `v5`.
/// 2. A register's own spelling beats one that a form gives, and `mode`'s beats another mode's. Of
///    registers that share one, the first declared wins, as for `FromStr`.
/// 3. Of registers that only forms write alike, the widest wins.
///
/// So `x0` is never the pair that some instruction takes it for. Only a class can say that.
///
/// ```
/// regdef::register_file! {
///     struct Neon;
///     index low { bits = 64, offset = 0 }
///     reg D[0..4] { bits = 64 }
///     reg Q[0..4] { bits = 128, parts(low = D[n]) }
///     for (vectors, regs) in [(Short, D), (Long, Q)] {
///         class vectors { regs = regs }
///         syntax { classes = vectors, of = regs, asm = "v{n}", suffix = "." }
///     }
/// }
///
/// let read = regdef::operands::read(" v2.s[1], w0", Mode::DEFAULT).unwrap();
/// assert_eq!((read.reg, read.suffix, read.lane, read.span), (Reg::Q2, ".s", Some(1), 1..8));
/// ```
///
/// # Errors
///
/// Unless that is a register that `mode` has.
pub fn read<M: FileMode>(line: &str, mode: M) -> Result<Mention<'_, RegOf<M>>, ParseError> {
    let bytes = line.as_bytes();
    let start = skip_space(bytes, 0);
    let found = match read_single(bytes, start, mode) {
        Err(_) if bytes.get(start) == Some(&b'{') => read_list(bytes, mode),
        single => single,
    }?;
    let suffix = &line[found.suffix_start..found.suffix_end];
    // ARM has the lane where others have a suffix: `{d0[1], d1[1]}`.
    let (suffix, lane, end) = match (lane_at_front(suffix), lane_at_front(&line[found.end..])) {
        (Some((lane, _)), _) => ("", Some(lane), found.end),
        (None, Some((lane, len))) => (suffix, Some(lane), found.end + len),
        (None, None) => (suffix, None, found.end),
    };
    let reg = Enumerated::from_id(found.reg).ok_or(ParseError::UNKNOWN)?;
    Ok(Mention { reg, suffix, lane, span: start..end })
}

fn read_single<M: FileMode>(line: &[u8], start: usize, mode: M) -> Result<Found, ParseError> {
    let parser: Parser = crate::__parser!(Tables<M::File>, Some(mode.id()), None);
    let at = start + usize::from(parser.operands.after_sigil(&line[start..]).is_some());
    let Front { id, len } = Parser { skips_names: true, ..parser }.any_front(&line[at..])?;
    let suffix_start = at + len;
    let end = match line.get(suffix_start) {
        Some(b',' | b' ') | None => suffix_start,
        Some(_) => longest_suffix_end::<M>(id, line, suffix_start),
    };
    match line.get(end) {
        Some(b'.' | b'$') => Err(ParseError::UNKNOWN),
        _ => Ok(Found { suffix_start, ..Found::plain(id, start, end) }),
    }
}

/// The end of the longest suffix at `at` that some class allows `reg`, where it writes no other.
fn longest_suffix_end<M: FileMode>(reg: u16, line: &[u8], at: usize) -> usize {
    let operands = Tables::<M::File>::operands();
    let mut end = at;
    for class in declared_classes::<M>() {
        let mut forms = operands.forms_of.row(class.id().into());
        while let Some([id]) = forms.take() {
            let form = operands.form(id);
            let its_end = suffix_end(form, line, at);
            let writes_reg = || match form.layout() {
                Layout::Plain => Tables::<M::File>::membership().contains(class.id(), reg),
                _ => form.bank().position(reg.into()).is_some(),
            };
            if its_end > end && writes_reg() {
                end = its_end;
            }
        }
    }
    end
}

/// The widest register that some class reads the list as.
fn read_list<M: FileMode>(line: &[u8], mode: M) -> Result<Found, ParseError> {
    let syntaxes =
        declared_classes::<M>().map(|class| Syntax::new(class, mode).with_all_spellings());
    let readers = syntaxes.map(Syntax::reader).filter(|reader| reader.forms.len != 0);
    let readings =
        readers.filter_map(|reader| Reader { sigil: Sigil::Maybe, ..reader }.read(line).ok());
    let bits = |found: &Found| RegOf::<M>::from_id(found.reg).map(Register::bits);
    readings
        .min_by_key(|found| Reverse(bits(found)))
        .ok_or(ParseError::new(ParseErrorKind::NoSuchTuple))
}

fn declared_classes<M: FileMode>() -> impl Iterator<Item = ClassOf<M>> {
    ClassOf::<M>::all().iter().copied().take_while(|class| !class.is_inferred())
}

/// The decimal number in brackets that `text` starts with, and the bytes that those take.
fn lane_at_front(text: &str) -> Option<(u32, usize)> {
    let inside = text.strip_prefix('[')?.trim_ascii_start();
    let (digits, rest) = inside.split_at(inside.bytes().take_while(u8::is_ascii_digit).count());
    let rest = rest.trim_ascii_start().strip_prefix(']')?;
    Some((digits.parse().ok()?, text.len() - rest.len()))
}

/// Each register that `text` names, from left to right, as [`read`] finds them.
///
/// It passes over all other words, so leave out mnemonics and labels that may be spelled like a
/// register. Of a list that is no one register, it gives those that are written.
pub fn mentions<M: FileMode>(text: &str, mode: M) -> Mentions<'_, M> {
    Mentions { text, at: 0, mode }
}

/// The registers that a text names: see [`mentions`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Mentions<'a, M> {
    text: &'a str,
    at: usize,
    mode: M,
}

impl<'a, M: FileMode> Iterator for Mentions<'a, M> {
    type Item = Mention<'a, RegOf<M>>;

    fn next(&mut self) -> Option<Self::Item> {
        next_mention(self.text, &mut self.at, |rest| read(rest, self.mode))
    }
}

impl<M: FileMode> FusedIterator for Mentions<'_, M> {}

/// The first register that `read` finds from `at` on. It moves `at` past that.
pub(crate) fn next_mention<'a, R>(
    text: &'a str,
    at: &mut usize,
    read: impl Fn(&'a str) -> Result<Mention<'a, R>, ParseError>,
) -> Option<Mention<'a, R>> {
    loop {
        let start = skip_space(text.as_bytes(), *at);
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        if let Ok(mention) = read(rest) {
            *at = start + mention.span.end;
            return Some(Mention { span: start..*at, ..mention });
        }
        // No register starts inside a symbol or a number.
        *at = start + rest.bytes().take_while(|byte| is_in_symbol(*byte)).count().max(1);
    }
}
