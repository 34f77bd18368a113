//! Calling conventions and frames.
//!
//! A [`Convention`] is a constant: lists of registers, and [`Rule`]s that say how a value is cut
//! into pieces for them. A piece takes the first register of its list that overlaps none in use,
//! which is all that back-filling is. [`carry_convention!`](crate::carry_convention) takes one to a
//! file that extends its own.
//!
//! ```
//! use regdef::calls::{Bank, Convention, DataModel, Passing, Place, Signature, Type};
//!
//! regdef::register_file! {
//!     struct Z80;
//!     index half[0..2] { bits = 8, offset = 8 * n }
//!     for (high, low) in [(D, E), (H, L)] {
//!         reg high { bits = 8 }
//!         reg low { bits = 8 }
//!         reg high~low { parts(half0 = low, half1 = high) }
//!     }
//! }
//!
//! const FAST: Convention<Z80> = Convention {
//!     arguments: Passing {
//!         integers: Bank { bytes1: &[Reg::L, Reg::H], bytes2: &[Reg::HL, Reg::DE], ..Bank::EMPTY },
//!         ..Passing::WORDS
//!     },
//!     ..Convention::new("fast", DataModel::new(2, 1))
//! };
//!
//! let mut places = Vec::new();
//! let signature = Signature::new(&[Type::U8, Type::PTR, Type::U8, Type::U16]);
//! let call = FAST.place(&signature, |piece| places.push(piece.place))?;
//! assert_eq!(places[..3], [Reg::L, Reg::DE, Reg::H].map(Place::Reg));
//! assert_eq!((places[3], call.stack_bytes), (Place::Stack(0), 2));
//! # Ok::<(), regdef::calls::Error<Z80>>(())
//! ```

mod answer;
mod carry;
mod convention;
mod cuts;
mod error;
mod frame;
mod layout;
mod members;
mod place;
mod records;
mod registers;
mod rules;
mod types;

pub use answer::{Call, Extension, FloatCount, Passed, Piece, Place};
pub use convention::{Bank, Convention, Passing, Record, Stack, Variadic};
pub use error::{Error, FrameError, TypeError};
pub use frame::{Frame, FramePointer, FrameStep, Needs, Pointer, Save, UnwindRule};
pub use layout::{BitFields, DataModel, Layout};
pub use rules::{Cut, Rule, Shortage, TypeKind};
pub use types::{Form, Scalar, Signature, Type};
