//! Why a line does not start with an operand, on plain ids.

use super::{ParseError, ParseErrorKind};
use crate::tables::{Form, NONE};
use ReadErrorKind as Kind;

/// The sorts of [`ReadError`](crate::operands::ReadError).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// No register is spelled so.
    Unknown,
    /// It starts like a list or a range, but is none: `{d0 d1}`.
    Malformed,
    /// It is a register, or a list of them, but no member of the class.
    NotInClass,
    /// It is a member, but is not written as the class writes it: `q0` for `{d0, d1}`.
    OtherForm,
    /// It is a spelling only in another mode.
    NotInMode,
    /// The mode lacks the register.
    Absent,
    /// A member of a list does not follow the one before it as the class needs: `{d0, d3}`.
    NotConsecutive,
    /// A list or a range has too many registers, or too few.
    WrongCount,
    /// The members of a list differ in their suffixes: `{v0.4s, v1.2d}`.
    MixedSuffixes,
    /// It starts between the registers at which the members of the class do: `x1, x2`.
    Misaligned,
    /// A range runs backwards: `{r3-r1}`.
    Reversed,
    /// A register list has a register twice.
    Repeated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Miss {
    pub kind: Kind,
    /// The bytes at fault.
    pub start: usize,
    pub end: usize,
    /// The register there, or [`NONE`].
    pub reg: u16,
    /// Where that is in a bank, if it is only one member of the operand.
    pub place: Option<BankPlace>,
    pub detail: Detail,
}

/// A position in the bank of a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BankPlace {
    pub form: u32,
    pub position: u32,
}

/// What a message needs beyond the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    None,
    /// What is wrong with a range such as `s[1:2]`.
    Range(ParseError),
    /// The mark that should come here, and another that may.
    Expected(&'static str, Option<&'static str>),
    Count {
        expected: usize,
        found: usize,
    },
    /// The register has the sigil and should not, or the reverse.
    Sigil,
}

impl Miss {
    pub const fn new(kind: Kind, start: usize, end: usize) -> Self {
        Self { kind, start, end, reg: NONE, place: None, detail: Detail::None }
    }

    pub const fn of(self, reg: u16) -> Self {
        Self { reg, ..self }
    }

    /// The same miss, of the member at `position` of the bank of `form`.
    pub const fn of_member(self, form: Form, position: u32) -> Self {
        let reg = form.bank().get(position as usize) as u16;
        Self { reg, place: Some(BankPlace { form: form.id(), position }), ..self }
    }

    /// Whether it only says that some form has no such register.
    pub const fn is_vague(&self) -> bool {
        self.place.is_none() && matches!(self.kind, Kind::Unknown | Kind::NotInClass)
    }

    pub const fn with(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// The miss of not finding `mark`, or the other, at `at` in `line`. It covers what is there.
    pub const fn expected(
        mark: &'static str,
        or: Option<&'static str>,
        line: &[u8],
        at: usize,
    ) -> Self {
        let end = match super::front::word_end(line, at) {
            end if end == at && at < line.len() => at + 1,
            end => end,
        };
        Self::new(Kind::Malformed, at, end).with(Detail::Expected(mark, or))
    }

    pub const fn of_range(error: ParseError, len: usize) -> Self {
        let kind = match error.kind() {
            ParseErrorKind::Misaligned => Kind::Misaligned,
            ParseErrorKind::NoSuchWidth => Kind::WrongCount,
            ParseErrorKind::Reversed => Kind::Reversed,
            ParseErrorKind::OutOfRange => Kind::Unknown,
            _ => Kind::Malformed,
        };
        Self::new(kind, 0, len).with(Detail::Range(error))
    }

    /// The same miss, in a line that has `count` more bytes before it.
    pub const fn after(self, count: usize) -> Self {
        Self { start: count + self.start, end: count + self.end, ..self }
    }
}

/// The numbers at which the members of a class start, as far as their alignment goes.
#[derive(Clone, Copy)]
pub(crate) struct Starts {
    all_bits: u32,
    lowest: u32,
    highest: u32,
    count: u32,
}

impl Starts {
    pub const NONE: Self = Self { all_bits: 0, lowest: u32::MAX, highest: 0, count: 0 };

    pub const fn with(self, start: u32) -> Self {
        Self {
            all_bits: self.all_bits | start,
            lowest: if start < self.lowest { start } else { self.lowest },
            highest: if start > self.highest { start } else { self.highest },
            count: self.count + 1,
        }
    }

    /// Whether they are several neighbouring multiples of a power of two, and `start` lies between
    /// those. Two numbers are too few to tell that from chance.
    pub const fn misalign(self, start: u32) -> bool {
        if self.count < 3 || self.all_bits == 0 {
            return false;
        }
        let step = 1 << self.all_bits.trailing_zeros();
        let below = start - start % step;
        self.count > (self.highest - self.lowest) / step
            && below != start
            && self.lowest <= below
            && below <= self.highest
    }

    pub const fn is_empty(self) -> bool {
        self.count == 0
    }
}
