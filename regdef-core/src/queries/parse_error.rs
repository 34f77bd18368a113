//! Why a text is not a register.

use core::fmt;

/// Why a text is not a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParseError {
    kind: ParseErrorKind,
    /// The first and last number, if the text is a range such as `s[2:3]`. `u32::MAX` stands for
    /// any larger.
    range: Option<(u32, u32)>,
}

/// The sorts of [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// No register is spelled so.
    Unknown,
    /// It starts like a range or a list, but is none: `s[2:]`, `[s2, s3`.
    Malformed,
    /// A range names a number that no register has: `s[8:9]`, of `s0` to `s7`.
    OutOfRange,
    /// A range runs backwards: `s[3:2]`.
    Reversed,
    /// No tuple is as wide as the range: `s[0:2]`, where there are only pairs.
    NoSuchWidth,
    /// Tuples of that width exist, but none starts there: `s[1:2]`, where pairs start at even
    /// numbers.
    Misaligned,
    /// A list names registers that make up no tuple: `[s0, s5]`.
    NoSuchTuple,
    /// It is a register, but not of the class that was asked.
    NotInClass,
    /// It is a spelling only in another mode.
    NotInMode,
    /// The mode lacks the register.
    Absent,
    /// A member of a list does not follow the one before it as the class needs: `{d0, d3}`.
    NotConsecutive,
    /// A list has too many registers for the class, or too few.
    WrongCount,
    /// The members of a list differ in their suffixes: `{v0.4s, v1.2d}`.
    MixedSuffixes,
}

impl ParseError {
    #[doc(hidden)]
    pub const UNKNOWN: Self = Self::new(ParseErrorKind::Unknown);

    pub(crate) const fn new(kind: ParseErrorKind) -> Self {
        Self { kind, range: None }
    }

    pub(crate) const fn of_range(kind: ParseErrorKind, first: u32, last: u32) -> Self {
        Self { kind, range: Some((first, last)) }
    }

    /// What is wrong.
    pub const fn kind(&self) -> ParseErrorKind {
        self.kind
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ParseErrorKind as Kind;
        let (first, last) = self.range.unwrap_or_default();
        let width = u64::from(last.wrapping_sub(first)) + 1;
        match self.kind {
            Kind::Unknown => f.write_str("unknown register"),
            Kind::Malformed => f.write_str("malformed register range or list"),
            Kind::OutOfRange if first == u32::MAX => f.write_str("register number is out of range"),
            Kind::OutOfRange => write!(f, "register number {first} is out of range"),
            Kind::Reversed if self.range.is_none() => f.write_str("register range is reversed"),
            Kind::Reversed => write!(f, "register range is reversed: {first} comes after {last}"),
            Kind::NoSuchWidth => write!(f, "no tuple is {width} registers wide"),
            Kind::Misaligned if self.range.is_none() => {
                f.write_str("the first register is misaligned for the expected class")
            }
            Kind::Misaligned => {
                write!(f, "misaligned register range: no tuple of {width} starts at {first}")
            }
            Kind::NoSuchTuple => f.write_str("the listed registers make up no tuple"),
            Kind::NotInClass => f.write_str("register is not in the expected class"),
            Kind::NotInMode => f.write_str("no register has this spelling in the current mode"),
            Kind::Absent => f.write_str("this processor has no such register"),
            Kind::NotConsecutive => f.write_str("the listed registers do not follow one another"),
            Kind::WrongCount => f.write_str("wrong number of registers for the expected class"),
            Kind::MixedSuffixes => f.write_str("the listed registers differ in their suffixes"),
        }
    }
}

impl core::error::Error for ParseError {}
