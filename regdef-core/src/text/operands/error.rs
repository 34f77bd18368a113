use super::written::Member;
use super::{RegOf, Syntax, spelling};
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::text::parse::{Detail, Miss, ReadErrorKind, Starts, word_end};
use crate::{Enumerated, Register, RegisterClass};
use ReadErrorKind as Kind;
use core::fmt;
use core::ops::Range;

/// Why a line does not start with an operand of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadError<C: RegisterClass> {
    syntax: Syntax<C>,
    miss: Miss,
}

impl<C: RegisterClass> ReadError<C> {
    pub(super) fn new(syntax: Syntax<C>, miss: Miss, line: &[u8]) -> Self {
        let mut error = Self { syntax, miss };
        if miss.kind == Kind::NotInClass && miss.place.is_none() {
            if let Some(end) = error.joined_end(line) {
                error.miss = Miss::new(Kind::Unknown, miss.start, end);
            } else if error.is_misaligned() {
                error.miss.kind = Kind::Misaligned;
            }
        }
        error
    }

    /// The end of the text, if it goes on with a mark that the class's own spellings have. Where
    /// pairs are like `r1:0`, the fault in `r2:1` is not that `r2` is no pair.
    fn joined_end(&self, line: &[u8]) -> Option<usize> {
        let Syntax { class, mode, .. } = self.syntax;
        let mark = *line.get(self.miss.end)?;
        let end = word_end(line, self.miss.end + 1);
        let sample = spelling(*class.members().first()?, mode)?;
        let is_joined = mark.is_ascii_punctuation() && sample.bytes().any(|byte| byte == mark);
        (is_joined && end > self.miss.end + 1).then_some(end)
    }

    /// Whether the register's encoding lies between those of the members that are like it.
    fn is_misaligned(&self) -> bool {
        let Syntax { class, mode, .. } = self.syntax;
        let Some(reg) = self.reg() else { return false };
        let Some((start, base)) = reg.encoding_in(mode).zip(reg.base_class()) else { return false };
        let alike = class.members().iter().filter(|member| base.contains(**member));
        let starts = alike.filter_map(|member| member.encoding_in(mode));
        starts.fold(Starts::NONE, Starts::with).misalign(start)
    }

    /// What is wrong.
    pub fn kind(&self) -> ReadErrorKind {
        self.miss.kind
    }

    /// The bytes of the line that are at fault. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.miss.start..self.miss.end
    }

    /// The register at fault, or the first of a list that is at fault as a whole.
    pub fn reg(&self) -> Option<RegOf<C>> {
        Enumerated::from_id(self.miss.reg)
    }

    /// The class that was to be read.
    pub fn class(&self) -> C {
        self.syntax.class
    }

    fn write_of(&self, reg: RegOf<C>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { syntax, miss } = *self;
        let class = syntax.class;
        let plain = reg.display_in(syntax.mode);
        let is_member = miss.place.is_some();
        let member = miss.place.map_or(Member::plain(syntax, reg), |place| {
            Member::of(syntax, Tables::<C::File>::operands().form(place.form), place.position)
        });
        match (miss.kind, miss.detail) {
            (_, Detail::Sigil) => {
                let how = if syntax.has_sigil { "with" } else { "without" };
                write!(f, "write `{member}`, {how} the sigil, for class {class:?}")
            }
            (_, Detail::Count { expected, found }) => write!(
                f,
                "class {class:?} takes a list of {expected}, but the one from `{member}` has {found}"
            ),
            (Kind::NotInClass, _) if is_member => {
                write!(f, "no member of class {class:?} starts at `{member}`")
            }
            (Kind::OtherForm, _) if is_member => {
                write!(f, "in class {class:?}, `{plain}` is written `{member}`")
            }
            (Kind::OtherForm, _) => {
                write!(f, "in class {class:?}, `{plain}` is written `{}`", syntax.display(reg))
            }
            (Kind::NotInMode, _) if spelling(reg, syntax.mode).is_none() => {
                write!(f, "this mode has no spelling for `{reg:?}`, of class {class:?}")
            }
            (Kind::NotInMode, _) => {
                write!(f, "that spelling is another mode's: write `{member}`, for class {class:?}")
            }
            (Kind::Absent, _) => write!(f, "this processor has no `{member}`, of class {class:?}"),
            (Kind::NotConsecutive, _) => {
                write!(f, "`{member}` is not the next register for class {class:?}")
            }
            (Kind::MixedSuffixes, _) => {
                write!(f, "`{member}` needs the suffix of the first register, for class {class:?}")
            }
            (Kind::Misaligned, _) => write!(f, "`{member}` is misaligned for class {class:?}"),
            (Kind::Reversed, _) => {
                write!(f, "the range to `{member}` is reversed, for class {class:?}")
            }
            (Kind::Repeated, _) => write!(f, "the list of class {class:?} has `{member}` twice"),
            _ => write!(f, "`{member}` is not in class {class:?}"),
        }
    }
}

impl<C: RegisterClass> fmt::Display for ReadError<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.syntax.class;
        match (self.reg(), self.miss.detail) {
            (_, Detail::Range(error)) => write!(f, "{error}, for class {class:?}"),
            (_, Detail::Expected(mark, or)) => {
                write!(f, "expected `{}`", mark.trim_ascii())?;
                or.map_or(Ok(()), |other| write!(f, " or `{}`", other.trim_ascii()))?;
                write!(f, ", for class {class:?}")
            }
            (Some(reg), _) => self.write_of(reg, f),
            (None, _) => write!(f, "expected a register of class {class:?}"),
        }
    }
}

impl<C: RegisterClass> core::error::Error for ReadError<C> {}
