//! Register files of real machines, declared with [`regdef`].
//!
//! Each target is a module behind a cargo feature of the same name, and none is on by default.
//! Registers and classes have the names that LLVM gives them. [`by_name`] finds a target at run time.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "aarch64")]
pub mod aarch64;
#[cfg(feature = "aarch64_system")]
pub mod aarch64_system;
#[cfg(feature = "amdgpu")]
pub mod amdgpu;
#[cfg(feature = "arm")]
pub mod arm;
#[cfg(feature = "cortex_m")]
pub mod cortex_m;
#[cfg(feature = "r600")]
pub mod r600;
#[cfg(feature = "riscv")]
pub mod riscv;
#[cfg(feature = "riscv32")]
pub mod riscv32;
#[cfg(feature = "riscv_system")]
pub mod riscv_system;
#[cfg(feature = "x86_64")]
pub mod x86_64;
#[cfg(feature = "x86_64_system")]
pub mod x86_64_system;

use regdef::any::AnyFile;

/// Each target whose feature is on, with the name of its module.
pub const ALL: &[(&str, AnyFile)] = &[
    #[cfg(feature = "aarch64")]
    ("aarch64", AnyFile::of::<aarch64::AArch64>()),
    #[cfg(feature = "aarch64_system")]
    ("aarch64_system", AnyFile::of::<aarch64_system::AArch64System>()),
    #[cfg(feature = "amdgpu")]
    ("amdgpu", AnyFile::of::<amdgpu::Amdgpu>()),
    #[cfg(feature = "arm")]
    ("arm", AnyFile::of::<arm::Arm>()),
    #[cfg(feature = "cortex_m")]
    ("cortex_m", AnyFile::of::<cortex_m::CortexM>()),
    #[cfg(feature = "r600")]
    ("r600", AnyFile::of::<r600::R600>()),
    #[cfg(feature = "riscv")]
    ("riscv", AnyFile::of::<riscv::RiscV>()),
    #[cfg(feature = "riscv32")]
    ("riscv32", AnyFile::of::<riscv32::RiscV32>()),
    #[cfg(feature = "riscv_system")]
    ("riscv_system", AnyFile::of::<riscv_system::RiscVSystem>()),
    #[cfg(feature = "x86_64")]
    ("x86_64", AnyFile::of::<x86_64::X86_64>()),
    #[cfg(feature = "x86_64_system")]
    ("x86_64_system", AnyFile::of::<x86_64_system::X86_64System>()),
];

/// The target of this name, in any letter case, if its feature is on.
///
/// A program that calls this links the tables of all those targets.
// Without this, the code of every handle would be generated here, used or not.
#[inline]
pub fn by_name(name: &str) -> Option<AnyFile> {
    ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, file)| *file)
}

/// Each target's name and the source of its block, for the `regdef` command. No feature is needed.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    ("aarch64", include_str!("aarch64/registers.rs")),
    ("aarch64_system", include_str!("aarch64_system/registers.rs")),
    ("amdgpu", include_str!("amdgpu/registers.rs")),
    ("arm", include_str!("arm/registers.rs")),
    ("cortex_m", include_str!("cortex_m/registers.rs")),
    ("r600", include_str!("r600/registers.rs")),
    ("riscv", include_str!("riscv/registers.rs")),
    ("riscv32", include_str!("riscv32/registers.rs")),
    ("riscv_system", include_str!("riscv_system/registers.rs")),
    ("x86_64", include_str!("x86_64/registers.rs")),
    ("x86_64_system", include_str!("x86_64_system/registers.rs")),
];
