//! A 64-bit RISC-V hart: all of [`riscv`](crate::riscv), the program counter, and the
//! unprivileged, supervisor and machine CSRs.
//!
//! ```
//! use regdef::State;
//! use regdef_targets::riscv_system::{Class, Reg, RiscVSystem};
//!
//! assert_eq!(Class::CSR.by_encoding(0x341), Some(Reg::MEPC));
//!
//! // `sstatus` and the fields are views of `mstatus`.
//! let mut state = State::<RiscVSystem>::new();
//! state.set(Reg::MSTATUS_SIE, 1).unwrap();
//! state.set(Reg::MSTATUS_MIE, 1).unwrap();
//! assert_eq!([Reg::MSTATUS, Reg::SSTATUS].map(|reg| state.get(reg)), [Ok(0b1010), Ok(0b0010)]);
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
