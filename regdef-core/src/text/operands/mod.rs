//! Registers as the operands of assembly instructions, in the forms that a block's `syntax` items
//! declare. Nothing here allocates.
//!
//! ```
//! use regdef::operands::Syntax;
//!
//! regdef::register_file! {
//!     struct Neon;
//!     index q[0..2] { bits = 128, offset = 128 * n }
//!     reg Q[0..4] { bits = 128 }
//!     tuple Pairs { of = Q, size = 2, wrap, index = q }
//!     class QQ { regs = Pairs }
//!     syntax { classes = QQ, form = list, of = Q, asm = "v{n}", suffix = "." }
//! }
//!
//! let pairs = Syntax::new(Class::QQ, Mode::DEFAULT);
//! let read = pairs.read("{ V3.4s - V0.4s }, [x0]").unwrap();
//! assert_eq!((read.reg, read.suffix, read.rest), (Reg::Q3_Q0, ".4s", ", [x0]"));
//! assert_eq!(pairs.display(read.reg).with_suffix(".2d").to_string(), "{v3.2d, v0.2d}");
//! ```

mod error;
mod list_ranges;
mod list_text;
mod lists;
mod masks;
mod mentions;
mod plain;
mod texts;
mod written;

pub use super::parse::ReadErrorKind;
pub use error::ReadError;
pub use lists::{ListMarks, ListReading};
pub use masks::MaskError;
pub(crate) use mentions::Cursor;
pub use mentions::{Mention, Mentions, mentions, read};
pub use texts::{Text, name, sigil, spelling, spellings};
pub use written::Written;

use crate::queries::internals::Tables;
use crate::tables::{HasTables, Layout, Row};
use crate::text::parse::{Found, Parser, Reader, Sigil, Within};
use crate::{Enumerated, FileMode, RegisterClass, RegisterFile};

type RegOf<C> = <<C as RegisterClass>::File as RegisterFile>::Reg;
type ModeOf<C> = <<C as RegisterClass>::File as RegisterFile>::Mode;

fn reg_of<C: RegisterClass>(id: u16) -> RegOf<C> {
    RegOf::<C>::all()[usize::from(id)]
}

/// How the members of one class are read and written, in one mode.
///
/// It writes a member in the first of the class's forms that fits it, and reads any of those
/// forms. A member that none fits has its plain spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Syntax<C: RegisterClass> {
    class: C,
    mode: ModeOf<C>,
    /// The position among the class's forms of the only one to use.
    only: Option<u16>,
    has_sigil: bool,
    reads_all_spellings: bool,
    list_marks: &'static ListMarks,
    /// Whether the form that comes first is the plain spelling.
    starts_plain: bool,
}

/// An operand at the front of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reading<'a, R> {
    /// The member of the class.
    pub reg: R,
    /// What follows each of its members, such as `.4s`, or nothing.
    pub suffix: &'a str,
    /// All that follows the operand.
    pub rest: &'a str,
}

impl<C: RegisterClass> Syntax<C> {
    /// The syntax of `class`, with the spellings and the registers of `mode`, and no sigil.
    #[inline]
    pub fn new(class: C, mode: ModeOf<C>) -> Self {
        let syntax = Self {
            class,
            mode,
            only: None,
            has_sigil: false,
            reads_all_spellings: false,
            list_marks: &ListMarks::BRACES,
            starts_plain: false,
        };
        syntax.keeping(None)
    }

    /// Keeps only the form that has this name, if the class has one.
    pub fn named(self, name: &str) -> Option<Self> {
        let position = self.names().position(|known| known == name)?;
        Some(self.keeping(Some(position as u16)))
    }

    /// Writes the file's [`sigil`] before each spelling, and reads none without it: `%rax`.
    #[must_use]
    #[inline]
    pub fn with_sigil(self) -> Self {
        Self { has_sigil: sigil::<C::File>().is_some(), ..self }
    }

    /// Reads the spellings of every mode, as a RISC-V assembler takes both `a0` and `x10`. The
    /// register must still exist in this one.
    #[must_use]
    #[inline]
    pub fn with_all_spellings(self) -> Self {
        Self { reads_all_spellings: true, ..self }
    }

    /// Reads and writes register lists with these marks.
    #[must_use]
    #[inline]
    pub fn with_list_marks(self, list_marks: &'static ListMarks) -> Self {
        Self { list_marks, ..self }
    }

    /// The class.
    pub fn class(self) -> C {
        self.class
    }

    /// The mode.
    pub fn mode(self) -> ModeOf<C> {
        self.mode
    }

    /// The names of all the forms that are declared for the class, in order.
    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        let forms = self.all_forms();
        let name = move |at| Tables::<C::File>::operands().form(forms.get(at)).name();
        (0..forms.len).map(name).map(|name| str::from_utf8(name).unwrap_or_default())
    }

    /// Displays `reg` as an operand.
    #[inline]
    pub fn display(self, reg: RegOf<C>) -> Written<'static, C> {
        Written::new(self, reg)
    }

    /// Reads the operand that comes after any space at the front of `line`.
    ///
    /// # Errors
    ///
    /// Unless that is a member of the class, in one of its forms, which the mode has.
    #[inline]
    pub fn read(self, line: &str) -> Result<Reading<'_, RegOf<C>>, ReadError<C>> {
        if let Some(reading) = self.read_plain(line) {
            return Ok(reading);
        }
        self.read_any(line)
    }

    #[inline(never)]
    fn read_any(self, line: &str) -> Result<Reading<'_, RegOf<C>>, ReadError<C>> {
        let bytes = line.as_bytes();
        let found = self.reader().read(bytes).map_err(|miss| ReadError::new(self, miss, bytes))?;
        let Found { reg, suffix_start, suffix_end, end, .. } = found;
        Ok(Reading {
            reg: reg_of::<C>(reg),
            suffix: &line[suffix_start..suffix_end],
            rest: &line[end..],
        })
    }

    #[inline]
    fn keeping(self, only: Option<u16>) -> Self {
        let syntax = Self { only, ..self };
        let first = syntax.forms().take().map_or(0, |[id]| id);
        Self {
            starts_plain: Tables::<C::File>::operands().form(first).layout() == Layout::Plain,
            ..syntax
        }
    }

    #[inline]
    fn all_forms(self) -> Row {
        Tables::<C::File>::operands().forms_of.row(self.class.id().into())
    }

    #[inline]
    fn forms(self) -> Row {
        let all = self.all_forms();
        self.only.map_or(all, |only| Row { start: all.start + usize::from(only), len: 1, ..all })
    }

    #[inline(always)]
    fn reader(self) -> Reader {
        let mode = self.mode.id();
        let parser: Parser =
            crate::__parser!(Tables<C::File>, (!self.reads_all_spellings).then_some(mode), None);
        Reader {
            parser: Parser { skips_names: true, existing: None, ..parser },
            class: Within::new(
                self.class.id(),
                Tables::<C::File>::membership(),
                Tables::<C::File>::members(),
            ),
            forms: self.forms(),
            reads_the_rest: self.only.is_none(),
            wants_longest: false,
            sigil: if self.has_sigil { Sigil::Always } else { Sigil::Never },
            existing: Some(Tables::<C::File>::existence().in_mode(mode)),
        }
    }
}
