//! 32-bit ARM: A32 and Thumb, with VFP, NEON and MVE.
//!
//! ```
//! use regdef_targets::arm::{Class, Isa, Mode, Reg, SubIdx};
//!
//! assert_eq!(Reg::Q1.sub_reg(SubIdx::ssub_2), Some(Reg::S6));
//! assert!(Reg::D1_D2.overlaps(Reg::Q1));
//! assert_eq!("ip".parse(), Ok(Reg::R12));
//! assert_eq!(Class::GPR.order_in(Mode::DEFAULT.with_isa(Isa::Thumb1)).len(), 8);
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
