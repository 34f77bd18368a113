//! AMD's VLIW processors, from R600 to Northern Islands.
//!
//! An instruction can constrain its operands in its type, with the newtypes in [`class`], or in a
//! table of [`Class`] values that a verifier reads at run time.
//!
//! ```
//! use regdef_targets::r600::{Class, Reg, class};
//!
//! /// Interpolates two channels: it writes an X and a Y, and reads a Y and an X.
//! struct InterpolateXy {
//!     results: (class::R600_TReg32_X, class::R600_TReg32_Y),
//!     weights: (class::R600_TReg32_Y, class::R600_TReg32_X),
//! }
//!
//! fn interpolate_xy([x, y, j, i]: [Reg; 4]) -> Option<InterpolateXy> {
//!     Some(InterpolateXy {
//!         results: (x.try_into().ok()?, y.try_into().ok()?),
//!         weights: (j.try_into().ok()?, i.try_into().ok()?),
//!     })
//! }
//!
//! let instruction = interpolate_xy([Reg::T1_X, Reg::T1_Y, Reg::T0_Y, Reg::T0_X]).unwrap();
//! assert_eq!(Reg::from(instruction.results.1).to_string(), "T1.Y");
//! assert!(interpolate_xy([Reg::T1_X, Reg::T1_Z, Reg::T0_Y, Reg::T0_X]).is_none());
//!
//! // The same constraints as data. `None` is an operand that is no register.
//! const OPERANDS: [Option<Class>; 5] = [
//!     Some(Class::R600_TReg32_X),
//!     Some(Class::R600_TReg32_Y),
//!     None,
//!     Some(Class::R600_TReg32_Y),
//!     Some(Class::R600_TReg32_X),
//! ];
//!
//! let written = ["T1.X", "T1.Z", "0", "T0.Y", "T0.X"];
//! let is_wrong = |(class, text): (&Option<Class>, &str)| {
//!     class.is_some_and(|class| class.parse(text).is_err())
//! };
//! assert_eq!(OPERANDS.iter().zip(written).position(is_wrong), Some(1));
//! ```

pub mod moves;
mod registers;

pub use registers::*;
