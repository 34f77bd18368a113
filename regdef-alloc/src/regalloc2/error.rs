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
    /// The allocator refuses it. The numbers of values and instructions are the function's own.
    Refused(crate::Error<File>),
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
