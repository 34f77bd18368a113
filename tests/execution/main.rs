//! Runs instructions that write registers on the host and under qemu-user, and holds a `Machine`
//! that is given the same writes against them.
//!
//! A trial loads every register from a seeded state, runs one case and stores every register, so
//! bits that should stay are checked too. The cases name registers by text, which lets one table
//! serve a target and its extensions, and keeps the assembly apart from what it checks.
//!
//! `moves` runs the shipped moves, and plans that are made of them, on the same processors.

// `suite` has the words in which the architectures' tables are written. `program` builds and runs
// a suite, `model` does the same to a `Machine`, and `compare` holds one against the other.
mod compare;
#[allow(dead_code, reason = "the algorithms' tests use the rest")]
#[path = "../support/dice.rs"]
mod dice;
mod model;
mod program;
mod suite;

mod aarch64;
mod arm;
mod moves;
mod riscv;
#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(not(target_arch = "x86_64"))]
#[test]
#[ignore = "these cases run natively, and the host is not x86-64"]
fn x86_64() {}
