//! The part of `register_file!`'s output that is the same for every file.
//!
//! The compiler emits the enums and the tables, and calls these macros for the rest. They expand
//! in a private module that holds none of the user's names.
//!
//! A *list* is a macro that hands some functions to another macro: to `__keep!` where they are
//! wanted, and to `__function_names!` to learn which names a block may not use.

mod enums;
mod file;
mod flags;
pub(crate) mod ids;
mod modes;
pub(crate) mod names;
mod queries;
