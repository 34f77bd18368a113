//! [`aarch64`](crate::aarch64), with the program counter, the fields of `PSTATE` and the system registers.
//!
//! ```
//! use regdef::machine::Machine;
//! use regdef_targets::aarch64_system::{AArch64System, Class, Reg};
//!
//! let mut cpu = Machine::<AArch64System>::new();
//! assert_eq!(cpu.read::<u8>(Reg::PSTATE_EL), 1);
//! cpu.write(Reg::PSTATE_C, true);
//! assert_eq!(cpu.read::<u32>(Reg::NZCV), 0x2000_0000);
//! assert_eq!(Class::SystemRegs.by_encoding(0xde82), Some(Reg::TPIDR_EL0));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
