//! Describe a machine's registers once, and get enums, constant tables and correct algorithms over
//! overlapping registers.
//!
//! ```
//! regdef::register_file! {
//!     pub struct Gpu;
//!
//!     index sub[0..2] { bits = 32, offset = 32 * n }
//!     reg V[0..16] { bits = 32, encoding = 256 + n }
//!     tuple Pairs { of = V, size = 2, prefix = "v", index = sub }
//!     class VReg_64 { regs = Pairs }
//! }
//!
//! assert_eq!("v[3:4]".parse(), Ok(Reg::V3_V4));
//! assert_eq!(Reg::V3_V4.sub_reg(SubIdx::sub1), Some(Reg::V4));
//! assert!(Reg::V3_V4.overlaps(Reg::V4_V5));
//! ```
//!
//! - [`register_file!`] has the language.
//! - [`example`] shows what a block generates, with every query.
//! - [`RegisterFile`] and the other traits in [`prelude`] serve code that is generic over the file.
//! - [`RegSet`], [`UnitSet`], [`split`], [`Copier`], [`Pressure`] and [`State`] are the algorithms.
//! - [`roles`], [`views`], [`selections`], [`behaviour`] and [`existence`] answer what a block says of
//!   the machine.
//! - [`calls`] has calling conventions and frames, and [`banks`] finds a register or class for a value.
//! - [`moves`] describes a target's moves, and plans copies among registers, slots and constants.
//! - [`operands`] reads and writes registers as assemblers do.
//! - [`machine`] holds the registers of an emulator, and [`gdb`] describes them to a debugger.
//! - [`any`] has a register file as a value, for tools that choose their target at run time.
//! - The crate `regdef-targets` has real machines, and `regdef-alloc` a register allocator.
//!
//! This crate is `no_std`. The feature `alloc` adds parallel copies, and `gdbstub`, `gimli`,
//! `regalloc2` and `serde` add the [`adapters`] to those crates.

#![no_std]

#[cfg(doc)]
pub mod example;
#[cfg(doctest)]
mod manual;

#[doc(inline)]
pub use regdef_core::*;

#[doc(hidden)]
pub use regdef_macros::{extend_file as __extend_file, register_file as __register_file};

/// Declares a register file. [`example`] shows what it generates.
///
#[doc = include_str!("../docs/language.md")]
#[macro_export]
macro_rules! register_file {
    ($($block:tt)*) => {
        $crate::__register_file! { $crate $($block)* }
    };
}
