//! The conventions of [`aarch64::abi`], for this file, whose further registers they reserve too.

use super::{AArch64System, Reg, Set};
use crate::aarch64;
use regdef::calls::Convention;
use regdef::carry_convention;

/// The standard convention.
pub const AAPCS64: Convention<AArch64System> = Convention {
    reserved: Set::Reserved.members(),
    ..carry_convention!(aarch64::abi::AAPCS64, Reg)
};

const RESERVED_WITH_X18: &[Reg] = &{
    let mut with_x18 = [Reg::X18; Set::Reserved.members().len() + 1];
    with_x18.split_at_mut(1).1.copy_from_slice(Set::Reserved.members());
    with_x18
};

/// The standard on a platform that keeps `x18`.
pub const AAPCS64_X18: Convention<AArch64System> =
    Convention { reserved: RESERVED_WITH_X18, ..carry_convention!(aarch64::abi::AAPCS64_X18, Reg) };

/// That of Windows.
pub const WINDOWS: Convention<AArch64System> =
    Convention { reserved: RESERVED_WITH_X18, ..carry_convention!(aarch64::abi::WINDOWS, Reg) };

/// Apple's variant.
pub const APPLE: Convention<AArch64System> =
    Convention { reserved: RESERVED_WITH_X18, ..carry_convention!(aarch64::abi::APPLE, Reg) };
