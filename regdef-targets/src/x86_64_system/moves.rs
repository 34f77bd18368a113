//! The instructions of [`x86_64::moves`], for this file.

use super::{Class, Reg, X86_64System};
use crate::x86_64;
use regdef::moves::Instruction;

pub use x86_64::moves::Vectors;

/// Those of [`x86_64::moves::all`].
pub fn all(vectors: Vectors) -> impl Iterator<Item = Instruction<X86_64System>> {
    x86_64::moves::all(vectors).filter_map(|instruction| carry(&instruction))
}

/// One of the groups of [`x86_64::moves`], for this file.
pub fn carried(
    group: &[Instruction<x86_64::X86_64>],
) -> impl Iterator<Item = Instruction<X86_64System>> {
    group.iter().filter_map(carry)
}

fn carry(instruction: &Instruction<x86_64::X86_64>) -> Option<Instruction<X86_64System>> {
    instruction.carry(Reg::try_from_base, Class::try_from_base)
}
