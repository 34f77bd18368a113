//! Tests the adapters, and holds the shipped targets against sources other than LLVM.

#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod dwarf_numbers;
mod dwarf_pieces;
mod gdb_description;
mod gdb_requests;
mod iced;
mod own_serde;
mod stored;
