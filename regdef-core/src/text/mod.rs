//! Registers as text. `parse` reads spellings and operands as `const fn`s on plain ids, and
//! `operands` gives that types, and writes operands.

pub mod operands;
pub(crate) mod parse;
