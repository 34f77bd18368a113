//! x86-64, with x87, AVX-512, AMX and APX.
//!
//! ```
//! use regdef_targets::x86_64::{Abi, Mode, Reg, Set, SubIdx};
//!
//! assert_eq!(Reg::RAX.sub_reg(SubIdx::sub_8bit_hi), Some(Reg::AH));
//! assert!(!Reg::AH.overlaps(Reg::AL));
//! assert_eq!("%r8d".parse(), Ok(Reg::R8D));
//! assert_eq!(Set::Arguments.members()[0], Reg::RDI);
//! assert_eq!(Set::Arguments.members_in(Mode::DEFAULT.with_abi(Abi::Windows))[0], Reg::RCX);
//! ```

pub mod abi;
pub mod moves;
pub mod operands;
mod registers;

pub use registers::*;
