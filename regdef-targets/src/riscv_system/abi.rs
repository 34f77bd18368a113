//! The conventions of [`riscv::abi`], for this file, whose further registers they reserve too.

use super::{Reg, RiscVSystem, Set};
use crate::riscv;
use regdef::calls::Convention;
use regdef::carry_convention;

/// The convention with doubles in float registers.
pub const LP64D: Convention<RiscVSystem> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(riscv::abi::LP64D, Reg) };

/// The convention with floats in integer registers.
pub const LP64: Convention<RiscVSystem> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(riscv::abi::LP64, Reg) };
