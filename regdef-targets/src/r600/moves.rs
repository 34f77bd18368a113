//! R600's moves, as LLVM prints them. It has no stack to spill to.

use super::Class::{R600_Reg32, R600_TReg32};
use super::R600;
use regdef::moves::Instruction;

/// Every instruction. Each takes one channel.
pub fn all() -> impl Iterator<Item = Instruction<R600>> {
    [Instruction::copy(R600_TReg32, R600_Reg32, "MOV {dst}, {src}")].into_iter()
}
