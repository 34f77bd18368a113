//! 64-bit RISC-V, with floating point and vectors.
//!
//! ```
//! use regdef_targets::riscv::{Class, Mode, Naming, Reg};
//!
//! assert_eq!(Reg::X10.to_string(), "a0");
//! assert_eq!(Reg::X10.display_in(Mode::DEFAULT.with_naming(Naming::Numeric)).to_string(), "x10");
//! assert!(Reg::V8M4.overlaps(Reg::V11_V12));
//!
//! // Views of one register share its spelling, so the operand's class picks among them.
//! assert_eq!(Class::FPR32.parse("fa0"), Ok(Reg::F10_F));
//! assert_eq!(Class::VRM4.parse("v8"), Ok(Reg::V8M4));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
