//! Reads every kind of column in constants. rustc evaluates them in the target's byte order, so
//! `cargo check --target` tests a machine that is not at hand.
//!
//! No number here reads the same with its bytes swapped.

#![no_std]

mod columns;
mod targets;

/// Asserts a condition, or that a value fits a pattern, since `==` is not `const`.
macro_rules! check {
    ($condition:expr) => {
        const _: () = assert!($condition);
    };
    ($value:expr, $pattern:pat) => {
        const _: () = assert!(matches!($value, $pattern));
    };
}
use check;
