//! The microcontroller profile of [`arm`](crate::arm): Armv7-M and Armv8-M.
//!
//! ```
//! use regdef::existence::exists_in;
//! use regdef_targets::cortex_m::{Architecture, Class, Mode, Reg};
//!
//! assert_eq!(Class::SpecialRegs.by_encoding(0x10), Some(Reg::PRIMASK));
//! assert!(Reg::IPSR.overlaps(Reg::XPSR) && !Reg::IPSR.overlaps(Reg::APSR));
//! let m33 = Mode::DEFAULT.with_architecture(Architecture::V8MMainline);
//! assert!(exists_in(Reg::MSPLIM, m33) && !exists_in(Reg::MSPLIM, Mode::DEFAULT));
//! ```

pub mod abi;
pub mod moves;
mod registers;

pub use registers::*;
