//! A 32-bit RISC-V hart: [`riscv_system`](crate::riscv_system) at half the width, with the high
//! halves of its 64-bit CSRs.
//!
//! ```
//! use regdef::existence::exists_in;
//! use regdef_targets::riscv32::{Base, Class, Mode, Reg};
//!
//! assert_eq!([Reg::X10, Reg::X10_X11, Reg::PC].map(Reg::bits), [32, 64, 32]);
//! assert_eq!(Class::CSR.by_encoding(0xc80), Some(Reg::CYCLEH));
//! assert!(!exists_in(Reg::X16, Mode::DEFAULT.with_base(Base::E)));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
