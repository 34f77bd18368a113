//! The operands that an instruction can have.

#[cfg(doc)]
use super::Instruction;
use crate::RegisterFile;

/// What an [`Instruction`] writes or reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side<F: RegisterFile> {
    /// Any member of the class.
    Reg(F::Class),
    /// Bytes of the stack.
    Slot,
    /// Any number that has the instruction's bits.
    Constant,
    /// The [`implicit`](Instruction::implicit) registers, which a [setup](Instruction::setup)
    /// writes.
    Implicit,
}

impl<F: RegisterFile> Side<F> {
    /// The class, if this is a register.
    #[inline]
    pub const fn class(self) -> Option<F::Class> {
        match self {
            Self::Reg(class) => Some(class),
            _ => None,
        }
    }
}

/// How an instruction names one lane of a register that has a value in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lanes {
    /// How many it can name, from 0.
    pub count: u16,
    /// Whether they are its destination's. Otherwise they are its source's.
    pub are_written: bool,
}
