//! Tests the register allocator: on known cases, on bad input, and on random functions that the
//! checker must accept and that must run as an interpreter does.

#[path = "../../benches/alloc/kernels.rs"]
mod kernels;
#[path = "../../benches/alloc/scalar.rs"]
mod scalar;
#[path = "../../benches/alloc/shapes.rs"]
mod shapes;
#[path = "../support/mod.rs"]
mod support;

mod cases;
mod damage;
mod errors;
mod generate;
mod machines;
mod nonsense;
mod quality;
mod random;
mod real;
mod regalloc2;
mod run;
mod text;
mod trace;
mod wave;

use support::dice;
