//! 64-bit ARM, with NEON, SVE and SME.
//!
//! ```
//! use regdef_targets::aarch64::{Class, Reg, SubIdx};
//!
//! assert_eq!(Reg::X3.sub_reg(SubIdx::sub_32), Some(Reg::W3));
//! assert!(Reg::Z31_Z0.overlaps(Reg::B0));
//! assert_eq!("v7".parse(), Ok(Reg::Q7));
//! assert_eq!(Class::GPR64sp.by_encoding(31), Some(Reg::SP));
//! assert_eq!(Class::GPR64.by_encoding(31), Some(Reg::XZR));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
