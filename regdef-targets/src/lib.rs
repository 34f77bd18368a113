//! Register files of real machines, declared with [`regdef`].
//!
//! Each target is a module behind a cargo feature of the same name, and none is on by default.
//! Registers and classes have the names that LLVM gives them.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "arm")]
pub mod arm;
