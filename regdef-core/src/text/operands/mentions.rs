//! Reads whatever register a text names, with no class to go by.

use super::{ListMarks, Syntax};
use crate::queries::internals::Tables;
use crate::tables::{Existing, HasTables, Layout, is_in_symbol};
use crate::text::parse::{Found, Front, Parser, Reader, Sigil, further, skip_space, suffix_end};
use crate::{
    Enumerated, FileMode, ParseError, ParseErrorKind as Kind, RegSet, Register, RegisterClass,
    RegisterFile,
};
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
/// So `x0` is never the pair that some instruction takes it for. Only a class can say that. Unlike
/// `FromStr` it refuses `[s2, s3]`, since `[x0]` is an address.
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
    read_among(line, mode, Some(Tables::<M::File>::existence().in_mode(mode.id())))
}

/// Reads one of the `existing` registers, or any.
fn read_among<M: FileMode>(
    line: &str,
    mode: M,
    existing: Option<Existing>,
) -> Result<Mention<'_, RegOf<M>>, ParseError> {
    let bytes = line.as_bytes();
    let start = skip_space(bytes, 0);
    let parser = Parser {
        existing,
        skips_names: true,
        ..crate::__parser!(Tables<M::File>, Some(mode.id()), None)
    };
    let found = match read_single::<M>(&parser, bytes, start) {
        Err(_) if bytes.get(start) == Some(&b'{') => read_tuple(bytes, mode, existing),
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

fn read_single<M: FileMode>(
    parser: &Parser,
    line: &[u8],
    start: usize,
) -> Result<Found, ParseError> {
    let at = start + usize::from(parser.operands.after_sigil(&line[start..]).is_some());
    let Front { id, len } = parser.any_front(&line[at..])?;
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

/// The widest register that some class reads a list as, or else the mistake of one that read furthest.
fn read_tuple<M: FileMode>(
    line: &[u8],
    mode: M,
    existing: Option<Existing>,
) -> Result<Found, ParseError> {
    let bits = |found: Found| RegOf::<M>::from_id(found.reg).map(Register::bits);
    let mut widest = None;
    let mut furthest = None;
    for class in declared_classes::<M>() {
        let reader = Syntax::new(class, mode).with_all_spellings().reader();
        if reader.forms.len == 0 {
            continue;
        }
        match (Reader { sigil: Sigil::Maybe, existing, ..reader }).read(line) {
            Ok(found) if widest.is_none_or(|widest| bits(found) > bits(widest)) => {
                widest = Some(found)
            }
            Ok(_) => {}
            Err(miss) => furthest = Some(further(furthest, miss)),
        }
    }
    let kind = furthest.and_then(|miss| miss.kind.as_parse_error());
    let kind = kind.filter(|kind| {
        matches!(kind, Kind::Absent | Kind::MixedSuffixes | Kind::Malformed | Kind::Reversed)
    });
    widest.ok_or(ParseError::new(kind.unwrap_or(Kind::NoSuchTuple)))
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
/// It also finds those that `mode` lacks, and each member of a range in braces, as in `{r4-r7, lr}`, if
/// some class has them all. It passes over all other words, so leave out mnemonics and labels that may be spelled like a register.
pub fn mentions<M: FileMode>(text: &str, mode: M) -> Mentions<'_, M> {
    Mentions { cursor: Cursor::new(text), mode }
}

/// The registers that a text names: see [`mentions`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Mentions<'a, M> {
    cursor: Cursor<'a>,
    mode: M,
}

impl<'a, M: FileMode> Iterator for Mentions<'a, M> {
    type Item = Mention<'a, RegOf<M>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.next(self.mode)
    }
}

impl<M: FileMode> FusedIterator for Mentions<'_, M> {}

/// How far a text has been searched.
#[derive(Clone, Debug)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// Whether that is between braces, where `-` makes a range.
    is_in_list: bool,
    /// How many members have been given of a range that starts there.
    members_given: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, is_in_list: false, members_given: 0 }
    }

    pub fn next<M: FileMode>(&mut self, mode: M) -> Option<Mention<'a, RegOf<M>>> {
        loop {
            let start = skip_space(self.text.as_bytes(), self.at);
            let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?;
            if self.is_in_list
                && let Some((members, len)) = read_range(rest, mode)
            {
                let span = start..start + len;
                if let Some(reg) = members.iter().nth(self.members_given) {
                    self.members_given += 1;
                    return Some(Mention { reg, suffix: "", lane: None, span });
                }
                (self.at, self.members_given) = (span.end, 0);
                continue;
            }
            let found = read(rest, mode).or_else(|error| match error.kind() {
                Kind::Absent => read_among(rest, mode, None),
                _ => Err(error),
            });
            if let Ok(mention) = found {
                self.at = start + mention.span.end;
                return Some(Mention { span: start..self.at, ..mention });
            }
            self.is_in_list = rest.starts_with('{') || self.is_in_list && !rest.starts_with('}');
            // No register starts inside a symbol or a number.
            self.at = start + rest.bytes().take_while(|byte| is_in_symbol(*byte)).count().max(1);
        }
    }
}

/// The members and the length of the range at the front of `line`, as the first class reads it that can.
fn read_range<M: FileMode>(line: &str, mode: M) -> Option<(RegSet<M::File>, usize)> {
    const BARE: ListMarks = ListMarks::new("", ",", "");
    let first = read_among(line, mode, None).ok()?;
    line[first.span.end..].trim_ascii_start().strip_prefix('-')?;
    let item = line.split([',', '{', '}']).next()?;
    let classes = declared_classes::<M>().filter(|class| class.contains(first.reg));
    let syntaxes =
        classes.map(|class| Syntax::new(class, mode).with_all_spellings().with_list_marks(&BARE));
    let mut dialects = syntaxes.flat_map(|syntax| [syntax, syntax.with_sigil()]);
    let range = dialects.find_map(|syntax| syntax.read_list_among(item, None).ok())?;
    Some((range.regs, item.len() - range.rest.len()))
}
