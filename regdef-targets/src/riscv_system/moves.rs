//! The instructions of [`riscv::moves`], for this file.

use super::{Class, Reg, RiscVSystem};
use crate::riscv;
use regdef::moves::Instruction;

/// Those of [`riscv::moves::all`].
pub fn all() -> impl Iterator<Item = Instruction<RiscVSystem>> {
    riscv::moves::all().filter_map(|instruction| carry(&instruction))
}

/// One of the groups of [`riscv::moves`], for this file.
pub fn carried(
    group: &[Instruction<riscv::RiscV>],
) -> impl Iterator<Item = Instruction<RiscVSystem>> {
    group.iter().filter_map(carry)
}

fn carry(instruction: &Instruction<riscv::RiscV>) -> Option<Instruction<RiscVSystem>> {
    instruction.carry(Reg::try_from_base, Class::try_from_base)
}
