//! [`x86_64`](crate::x86_64), with each flag, `XCR0` and the whole state of the x87.
//!
//! ```
//! use regdef::State;
//! use regdef_targets::x86_64_system::{Reg, SubIdx, X86_64System};
//!
//! let mut state = State::<X86_64System>::new();
//! state.set(Reg::ZF, 1).unwrap();
//! assert_eq!(state.get(Reg::RFLAGS), Ok(0x40));
//! assert_eq!(Reg::FPR3.sub_reg(SubIdx::sub_mmx), Some(Reg::MM3));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
