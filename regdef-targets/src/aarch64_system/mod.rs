//! [`aarch64`](crate::aarch64), with the program counter, `PSTATE` and the thread pointers.
//!
//! ```
//! use regdef::State;
//! use regdef_targets::aarch64_system::{AArch64System, Class, Reg};
//!
//! let mut state = State::<AArch64System>::new();
//! state.set(Reg::PSTATE_C, 1).unwrap();
//! assert_eq!(state.get(Reg::NZCV), Ok(0x2000_0000));
//! assert_eq!(Class::SystemRegs.by_encoding(0xde82), Some(Reg::TPIDR_EL0));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
