//! The instructions of [`aarch64::moves`], for this file.

use super::{AArch64System, Class, Reg};
use crate::aarch64;
use regdef::moves::Instruction;

/// Those of [`aarch64::moves::all`].
pub fn all() -> impl Iterator<Item = Instruction<AArch64System>> {
    aarch64::moves::all().filter_map(|instruction| carry(&instruction))
}

/// One of the groups of [`aarch64::moves`], for this file.
pub fn carried(
    group: &[Instruction<aarch64::AArch64>],
) -> impl Iterator<Item = Instruction<AArch64System>> {
    group.iter().filter_map(carry)
}

fn carry(instruction: &Instruction<aarch64::AArch64>) -> Option<Instruction<AArch64System>> {
    instruction.carry(Reg::try_from_base, Class::try_from_base)
}
