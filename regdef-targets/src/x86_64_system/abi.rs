//! The conventions of [`x86_64::abi`], for this file, whose further registers they reserve too.

use super::{Reg, Set, X86_64System};
use crate::x86_64;
use regdef::calls::Convention;
use regdef::carry_convention;

/// That of Linux and the BSDs.
pub const SYSV: Convention<X86_64System> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(x86_64::abi::SYSV, Reg) };

/// The same with AVX.
pub const SYSV_AVX: Convention<X86_64System> = Convention {
    reserved: Set::Reserved.members(),
    ..carry_convention!(x86_64::abi::SYSV_AVX, Reg)
};

/// The same with AVX-512.
pub const SYSV_AVX512: Convention<X86_64System> = Convention {
    reserved: Set::Reserved.members(),
    ..carry_convention!(x86_64::abi::SYSV_AVX512, Reg)
};

/// That of macOS.
pub const MACOS: Convention<X86_64System> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(x86_64::abi::MACOS, Reg) };

/// That of Windows and UEFI.
pub const WIN64: Convention<X86_64System> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(x86_64::abi::WIN64, Reg) };
