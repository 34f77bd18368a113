//! The conventions of [`x86_64::abi`], for this file, whose further registers they reserve too.

use super::{Reg, Set, X86_64System};
use crate::x86_64;
use regdef::calls::Convention;
use regdef::carry_convention;

/// That of Linux, macOS and the BSDs.
pub const SYSV: Convention<X86_64System> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(x86_64::abi::SYSV, Reg) };

/// That of Windows and UEFI.
pub const WIN64: Convention<X86_64System> =
    Convention { reserved: Set::Reserved.members(), ..carry_convention!(x86_64::abi::WIN64, Reg) };
