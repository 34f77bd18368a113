//! Why a parallel copy cannot be planned.

use super::transfer::LARGEST_SLOT;
use crate::moves::{Place, Slot, Source};
use crate::{Register, RegisterFile};
use core::fmt;

/// Why a [`Mover`](super::Mover) cannot plan a parallel copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveError<F: RegisterFile> {
    /// A transfer does not say how wide its value is, and its two sides differ. Or only one of them
    /// is scalable.
    UnequalWidths {
        /// The destination.
        dst: Place<F>,
        /// The source.
        src: Source<F>,
    },
    /// One side of a transfer is narrower than its value.
    TooNarrow {
        /// That side.
        place: Place<F>,
        /// The value's width.
        bits: u32,
    },
    /// A constant has a 1 above the bits that are copied.
    ConstantTooWide {
        /// The constant.
        constant: u128,
        /// How many bits are copied.
        bits: u32,
    },
    /// A slot has more than 65,536 bytes, or ends past the last offset.
    SlotTooLarge(Slot),
    /// A register is a view with gaps, which only a [`Copier`](crate::Copier) moves.
    Gaps(F::Reg),
    /// The value has bits in each member of a tuple, and a side has no part for each of those.
    NoFields {
        /// The destination.
        dst: Place<F>,
        /// The source.
        src: Source<F>,
    },
    /// Two destinations overlap, or any write of one changes the other.
    DoubleWrite {
        /// One of the two.
        first: Place<F>,
        /// The other.
        second: Place<F>,
    },
    /// A slot lies further from the stack pointer than any instruction reaches.
    OutOfReach {
        /// The slot.
        slot: Slot,
        /// The furthest offset that one does reach.
        last: u32,
    },
    /// A slot can be reached only through a register, and too few are scratch.
    NoAddress(Slot),
    /// No instructions lead from a source to its destination, even through what is spare.
    NoRoute {
        /// The destination.
        dst: Place<F>,
        /// The source.
        src: Source<F>,
    },
    /// Instructions lead from a source to its destination, but none leave the bits above it as a
    /// write of it does.
    NotExtended {
        /// The destination.
        dst: F::Reg,
        /// The source.
        src: Source<F>,
    },
    /// Transfers wait for one another, and no swap and nothing spare frees them.
    Cycle {
        /// The destination of one of them.
        dst: Place<F>,
        /// Its source.
        src: Source<F>,
    },
}

impl<F: RegisterFile> fmt::Display for MoveError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UnequalWidths { dst, src } => write!(
                f,
                "cannot copy all of {} to {}: say the value's class or bits",
                Measured(src),
                Measured::<F>(dst.into())
            ),
            Self::TooNarrow { place, bits } => {
                write!(f, "a value of {bits} bits does not fit {}", Measured::<F>(place.into()))
            }
            Self::ConstantTooWide { constant, bits } => {
                write!(f, "the constant {constant:#x} does not fit {bits} bits")
            }
            Self::SlotTooLarge(slot) => write!(
                f,
                "`{slot}` is too large: a slot has at most {LARGEST_SLOT} bytes, at 32-bit offsets"
            ),
            Self::Gaps(reg) => write!(f, "`{reg}` is a view with gaps: copy it with a `Copier`"),
            Self::NoFields { dst, src } => {
                write!(
                    f,
                    "`{dst}` or `{src}` has no part for each member's bits: go through a slot"
                )
            }
            Self::DoubleWrite { first, second } => {
                write!(f, "cannot write both `{first}` and `{second}`: one changes the other")
            }
            Self::OutOfReach { slot, last } => {
                write!(f, "`{slot}` is out of reach: no instruction takes an offset over {last}")
            }
            Self::NoAddress(slot) => {
                write!(
                    f,
                    "the address of `{slot}` must be put in a register, but too few are scratch"
                )
            }
            Self::NoRoute { dst, src } => write!(
                f,
                "no instructions lead from `{src}` to `{dst}`: it may need a scratch register, \
                 spare stack, a slot that is aligned and near, or the value's class"
            ),
            Self::NotExtended { dst, src } => write!(
                f,
                "no instructions bring `{src}` to `{dst}` with the bits above it as a write leaves \
                 them: it may need a scratch register, spare stack, or an instruction that says \
                 how it is `extending`"
            ),
            Self::Cycle { dst, src } => write!(
                f,
                "the copy of `{src}` to `{dst}` is in a cycle: it needs a swap, a scratch \
                 register or spare stack"
            ),
        }
    }
}

impl<F: RegisterFile> core::error::Error for MoveError<F> {}

/// Writes an operand with its width.
struct Measured<F: RegisterFile>(Source<F>);

impl<F: RegisterFile> fmt::Display for Measured<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Source::Reg(reg) if reg.is_scalable() => {
                write!(f, "`{reg}` ({} bits or more)", reg.bits())
            }
            Source::Reg(reg) => write!(f, "`{reg}` ({} bits)", reg.bits()),
            Source::Slot(slot) if slot.is_scalable => write!(f, "`{slot}`"),
            Source::Slot(slot) => write!(f, "`{slot}` ({} bits)", 8 * u64::from(slot.bytes)),
            Source::Constant(_) => write!(f, "`{}`", self.0),
        }
    }
}
