//! Adapters to other crates. Each is behind the cargo feature of its name, and works with any
//! register file.

#[cfg(feature = "gdbstub")]
pub mod gdbstub;
#[cfg(feature = "gimli")]
pub mod gimli;
#[cfg(feature = "regalloc2")]
pub mod regalloc2;
#[cfg(feature = "serde")]
pub mod serde;
