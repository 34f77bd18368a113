//! The part of `register_file!`'s output that is the same for every file.
//!
//! The compiler emits the enums and the tables, and calls these macros for the rest. They expand
//! in a private module that holds none of the user's names.
//!
//! A block may not use the names of these functions. The compiler has a list of them, which a test keeps
//! in step.

mod enums;
mod file;
mod flags;
pub(crate) mod ids;
mod modes;
mod queries;
