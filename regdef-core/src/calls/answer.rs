//! Where a call's values go.

use crate::RegisterFile;
use core::fmt;

/// Some bytes of a value, and their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece<F: RegisterFile> {
    /// The value that it is a piece of.
    pub value: Passed,
    /// Where it starts in the value.
    pub offset: u32,
    /// Its size.
    pub bytes: u32,
    /// Where it goes. In a register it has the low bits, as a little-endian load would give them.
    pub place: Place<F>,
    /// What must lie above it there. With none, that may be anything.
    pub extension: Option<Extension>,
    /// A second register, which the caller must fill with the same bytes.
    pub mirror: Option<F::Reg>,
}

/// What a call passes. Arguments are numbered from 0, the named and then the unnamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passed {
    /// An argument.
    Argument(usize),
    /// The address of a copy of an argument, which the caller makes.
    ArgumentAddress(usize),
    /// The result.
    Result,
    /// The address at which the callee must write the result. The caller passes it in.
    ResultAddress,
}

/// Where a piece goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place<F: RegisterFile> {
    /// In a register.
    Reg(F::Reg),
    /// At this offset from the caller's stack pointer, as that is just before the call.
    Stack(u32),
}

impl<F: RegisterFile> Place<F> {
    /// The register, if this is one.
    #[inline]
    pub const fn reg(self) -> Option<F::Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Stack(_) => None,
        }
    }
}

/// Writes a register's spelling, or `stack+8`.
impl<F: RegisterFile> fmt::Display for Place<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => write!(f, "{reg}"),
            Self::Stack(offset) => write!(f, "stack+{offset}"),
        }
    }
}

/// How whoever passes a narrow integer must widen it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Extension {
    /// Whether with copies of its top bit. If not, with zeros.
    pub is_signed: bool,
    /// The size that it then has.
    pub bytes: u32,
}

/// What a call needs besides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Call<F: RegisterFile> {
    /// The size of the arguments on the stack, with any shadow space, in whole slots.
    pub stack_bytes: u32,
    /// The alignment of the stack pointer at the call. An argument on the stack may make it more
    /// than the convention's.
    pub stack_align: u32,
    /// What a variadic callee must be told, if anything.
    pub float_count: Option<FloatCount<F>>,
    /// The register in which the callee gives back the [`Passed::ResultAddress`], if it must.
    pub returned_address: Option<F::Reg>,
}

/// The number of float registers that hold arguments, as a hidden argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FloatCount<F: RegisterFile> {
    /// Where the caller puts it.
    pub reg: F::Reg,
    /// The number.
    pub count: u32,
}
