//! RV32's moves, loads and stores: those of [`riscv::moves`] that take no 64-bit integer.

use super::{Class, Reg, RiscV32};
use crate::riscv::moves::{DOUBLE, INTEGER, SINGLE, VECTOR};
use crate::{riscv, riscv_system};
use regdef::moves::Instruction;

/// The instructions of RV32GCV.
pub fn all() -> impl Iterator<Item = Instruction<RiscV32>> {
    [INTEGER, SINGLE, DOUBLE, VECTOR].into_iter().flat_map(carried)
}

/// One of the groups of [`riscv::moves`], for this file.
pub fn carried(group: &[Instruction<riscv::RiscV>]) -> impl Iterator<Item = Instruction<RiscV32>> {
    let reg = |reg| Reg::try_from_base(riscv_system::Reg::from_base(reg));
    let class = |class| Class::try_from_base(riscv_system::Class::from_base(class));
    group.iter().filter_map(move |instruction| instruction.carry(reg, class))
}
