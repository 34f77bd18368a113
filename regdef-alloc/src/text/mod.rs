//! The text form of a function. A [`Listing`] prints it, and `str::parse` reads it into a `Body`.
//!
//! ```text
//! version 1
//! clobbers c0 = A, DE, HL
//!
//! block0:
//!     inst0: op def v0:Word fixed=HL
//!     inst1: op use v0, def v1:Byte, clobbers c0
//! ```
//!
//! Users store such files. So what version 1 means never changes, and each later reader takes it.

mod error;
mod line;
mod parse;
mod print;
mod storage;

pub use error::TextError;
pub use print::Listing;

const VERSION: u32 = 1;
