//! Why a function of regalloc2's cannot be allocated.

use super::file::File;
use ::regalloc2::VReg;
use core::fmt;

/// Why a function of regalloc2's cannot be allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// The function has fewer virtual registers, or gives this one two classes.
    BadVReg(VReg),
    /// The allocator refuses it. The numbers of values, instructions and blocks are the function's own.
    Refused(crate::Error<File>),
}

impl Error {
    /// Gives block 0 its number back, if it made way for a new entry and so follows the last.
    pub(super) fn refused(mut error: crate::Error<File>, block_count: usize) -> Self {
        use crate::ErrorKind::*;
        if let BadRange(block) | Unreachable(block) | CriticalEdge(block) | BusyJump(block)
        | ArgumentCount(block) = &mut error.kind
            && block.0 as usize == block_count
        {
            block.0 = 0;
        }
        Self::Refused(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadVReg(vreg) => write!(f, "{vreg} is not below `num_vregs`, or has two classes"),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}
