//! Why a copy cannot be planned.

use crate::{Register, RegisterFile};
use core::fmt;

/// Why a [`Copier`](crate::Copier) cannot plan a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CopyError<F: RegisterFile> {
    /// A destination and its source differ in width, or only one of them is scalable.
    UnequalWidths {
        /// The destination.
        dst: F::Reg,
        /// The source.
        src: F::Reg,
    },
    /// The target's moves do not add up to a copy.
    NoMove {
        /// The destination.
        dst: F::Reg,
        /// The source.
        src: F::Reg,
    },
    /// Moves wait for one another, and no swap or scratch register on offer frees them. A move that
    /// overlaps its own source, and cannot be cut into narrower ones, waits for itself.
    Cycle {
        /// The destination of one of those moves.
        dst: F::Reg,
        /// Its source.
        src: F::Reg,
    },
    /// Two destinations of a parallel copy overlap, or any write of one changes the other.
    DoubleWrite {
        /// The earlier of the two.
        first: F::Reg,
        /// The later.
        second: F::Reg,
    },
}

impl<F: RegisterFile> fmt::Display for CopyError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalable = |reg: F::Reg| if reg.is_scalable() { " or more" } else { "" };
        match *self {
            Self::UnequalWidths { dst, src } => write!(
                f,
                "cannot copy `{src}` ({} bits{}) to `{dst}` ({} bits{})",
                src.bits(),
                scalable(src),
                dst.bits(),
                scalable(dst)
            ),
            Self::NoMove { dst, src } => {
                write!(f, "cannot copy `{src}` to `{dst}`: the given moves do not add up to it")
            }
            Self::Cycle { dst, src } => write!(
                f,
                "the move of `{src}` to `{dst}` is in a cycle: it needs a swap of those two, or a \
                 scratch register that fits and that the copy does not use"
            ),
            Self::DoubleWrite { first, second } => {
                write!(f, "cannot write both `{first}` and `{second}` at once: they overlap")
            }
        }
    }
}

impl<F: RegisterFile> core::error::Error for CopyError<F> {}
