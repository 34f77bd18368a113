//! Why a function of regalloc2's cannot be allocated.

use super::file::File;
use ::regalloc2::{Inst, VReg};
use core::fmt;

/// Why a function of regalloc2's cannot be allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An operand of this instruction must be on the stack, which the allocator cannot do yet.
    StackOperand(Inst),
    /// The operands of this instruction fit only if some stay on the stack, as they may. The
    /// allocator cannot do that yet.
    TooManyOperands(Inst),
    /// The function asks where its debug values are, which the allocator cannot say yet.
    DebugLabels,
    /// The function has fewer virtual registers, or gives this one two classes.
    BadVReg(VReg),
    /// The allocator refuses it. The numbers of values and instructions are the function's own.
    Refused(crate::Error<File>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StackOperand(inst) => write!(
                f,
                "inst{}: an operand must be on the stack, and regdef-alloc gives each a register",
                inst.index()
            ),
            Self::TooManyOperands(inst) => write!(
                f,
                "inst{}: the operands fit only if some stay on the stack, and regdef-alloc gives \
                 each a register",
                inst.index()
            ),
            Self::DebugLabels => f.write_str(
                "the function has debug value labels, and regdef-alloc gives no debug locations: \
                 compile without debug information",
            ),
            Self::BadVReg(vreg) => write!(f, "{vreg} is not below `num_vregs`, or has two classes"),
            Self::Refused(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}
