use core::fmt;

/// Why a text is not a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParseError {
    kind: ParseErrorKind,
    /// The numbers of the range, for the kinds that concern one. `u32::MAX` stands for any larger.
    first: u32,
    last: u32,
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
}

impl ParseError {
    #[doc(hidden)]
    pub const UNKNOWN: Self = Self::new(ParseErrorKind::Unknown);

    pub(super) const fn new(kind: ParseErrorKind) -> Self {
        Self::of_range(kind, 0, 0)
    }

    pub(super) const fn of_range(kind: ParseErrorKind, first: u32, last: u32) -> Self {
        Self { kind, first, last }
    }

    /// What is wrong.
    pub const fn kind(&self) -> ParseErrorKind {
        self.kind
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ParseErrorKind as Kind;
        let Self { first, last, .. } = *self;
        let width = u64::from(last.wrapping_sub(first)) + 1;
        match self.kind {
            Kind::Unknown => f.write_str("unknown register"),
            Kind::Malformed => f.write_str("malformed register range or list"),
            Kind::OutOfRange if first == u32::MAX => f.write_str("register number is out of range"),
            Kind::OutOfRange => write!(f, "register number {first} is out of range"),
            Kind::Reversed => write!(f, "register range is reversed: {first} comes after {last}"),
            Kind::NoSuchWidth => write!(f, "no tuple is {width} registers wide"),
            Kind::Misaligned => {
                write!(f, "misaligned register range: no tuple of {width} starts at {first}")
            }
            Kind::NoSuchTuple => f.write_str("the listed registers make up no tuple"),
            Kind::NotInClass => f.write_str("register is not in the expected class"),
            Kind::NotInMode => f.write_str("no register has this spelling in the current mode"),
        }
    }
}

impl core::error::Error for ParseError {}
