//! Tests the register allocator: on known cases, on bad input, and on random functions that the
//! checker must accept and that must run as an interpreter does.

#[path = "../algorithms/dice.rs"]
mod dice;
#[path = "../support/mod.rs"]
mod support;

mod cases;
mod damage;
mod errors;
mod generate;
mod machines;
mod random;
mod run;
