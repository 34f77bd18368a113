//! A 64-bit RISC-V hart: all of [`riscv`](crate::riscv), the program counter, and the
//! unprivileged, supervisor and machine CSRs.
//!
//! ```
//! use regdef::machine::Machine;
//! use regdef_targets::riscv_system::{Class, Reg, RiscVSystem};
//!
//! assert_eq!(Class::CSR.by_encoding(0x341), Some(Reg::MEPC));
//!
//! // `sstatus` and the fields are views of `mstatus`.
//! let mut hart = Machine::<RiscVSystem>::new();
//! hart.write(Reg::MSTATUS_SIE, true);
//! hart.write(Reg::MSTATUS_MIE, true);
//! assert_eq!([Reg::MSTATUS, Reg::SSTATUS].map(|reg| hart.read::<u8>(reg)), [0b1010, 0b0010]);
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
