//! The tables, traits and algorithms behind `regdef`. Depend on `regdef`, which re-exports them.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod adapters;
mod algorithms;
mod answers;
mod bits;
mod file;
mod flags;
mod generated;
pub mod iter;
mod lanes;
mod parse;
mod queries;
pub mod roles;
mod space;
#[doc(hidden)]
pub mod tables;

pub use algorithms::{
    Copier, CopyError, Move, Piece, Pressure, PressureSet, RegSet, SizeError, SplitError, State,
    Step, UnitSet, from_base_and_count, split, split_lanes, to_base_and_count,
};
pub use answers::{CommonSuperClass, Derivation, NotInClass, Spelling, Unit};
pub use file::{
    Enumerated, FileMode, NamedSet, Register, RegisterClass, RegisterFile, SubRegIndex,
};
pub use lanes::LaneMask;
pub use parse::{ParseError, ParseErrorKind};

/// The traits, for code that is generic over the register file.
pub mod prelude {
    pub use crate::{
        Enumerated, FileMode, NamedSet, Register, RegisterClass, RegisterFile, SubRegIndex,
    };
}

/// What generated code needs. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::generated::{Aligned, Dense, all, cast_ids, from_id};
    pub use crate::parse::Parser;
    pub use crate::space::{Inline, Space};
    pub use crate::{
        __declare_flags, __declare_mode, __impl_enum, __impl_member, __impl_queries, tables,
    };
    pub use bitflags;
}
