//! Every question about a file: its traits, what their methods return, and the questions that are
//! free functions.

mod answers;
pub mod behaviour;
pub(crate) mod internals;
pub(crate) mod iter;
mod lanes;
pub(crate) mod mode_text;
pub(crate) mod nesting;
pub(crate) mod padding;
mod parse_error;
pub mod roles;
pub mod selections;
mod traits;
pub(crate) mod unit_words;
pub mod views;

pub use answers::{CommonSuperClass, Derivation, NotInClass, Spelling, Unit};
pub use lanes::LaneMask;
pub use parse_error::{ParseError, ParseErrorKind};
pub use traits::{
    Enumerated, FileMode, NamedSet, Register, RegisterClass, RegisterFile, SubRegIndex,
};
