//! [`x86_64`](crate::x86_64), with each flag, `XCR0` and the whole state of the x87.
//!
//! ```
//! use regdef::machine::Machine;
//! use regdef_targets::x86_64_system::{Reg, SubIdx, X86_64System};
//!
//! let mut cpu = Machine::<X86_64System>::new();
//! cpu.write(Reg::ZF, true);
//! assert_eq!(cpu.read::<u64>(Reg::RFLAGS), 0x42); // bit 1 is always set
//! assert_eq!(Reg::FPR3.sub_reg(SubIdx::sub_mmx), Some(Reg::MM3));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
