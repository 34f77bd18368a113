//! The typed queries, each written once.
//!
//! A `const fn` cannot call a trait method, so each list here is a macro that expands twice: as
//! the provided methods of a trait, and as the `pub const fn`s of a generated enum. Its arguments
//! are the qualifiers of each function, the type that hands out the tables, the file, and the file's types.
//!
//! A query here only converts ids; the work is in `regdef-tables`.

mod class;
mod index;
mod register;
mod set;
