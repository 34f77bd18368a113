//! The tables, traits and algorithms behind `regdef`. Depend on `regdef`, which re-exports them.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod adapters;
mod algorithms;
mod answers;
pub mod banks;
pub mod behaviour;
pub mod calls;
mod collections;
pub mod existence;
mod expansion;
pub mod gdb;
pub mod iter;
mod lanes;
pub mod machine;
pub mod moves;
pub mod operands;
mod parse;
mod queries;
pub mod roles;
#[doc(hidden)]
pub mod tables;
mod traits;
pub mod views;

pub use algorithms::{
    Copier, CopyError, Move, Piece, Pressure, PressureSet, RegSet, SizeError, SplitError, State,
    Step, UnitSet, from_base_and_count, split, split_lanes, to_base_and_count,
};
pub use answers::{CommonSuperClass, Derivation, NotInClass, Spelling, Unit};
pub use lanes::LaneMask;
pub use parse::{ParseError, ParseErrorKind};
pub use traits::{
    Enumerated, FileMode, NamedSet, Register, RegisterClass, RegisterFile, SubRegIndex,
};

/// The trait that generic code needs to work with a file's `Flags`.
///
/// ```
/// use regdef::bitflags::Flags;
/// use regdef::prelude::*;
///
/// fn has_flags<R: Register>(reg: R) -> bool {
///     !reg.flags().is_empty()
/// }
/// ```
pub mod bitflags {
    #[doc(no_inline)]
    pub use ::bitflags::Flags;
}

/// The traits, for code that is generic over the register file.
pub mod prelude {
    pub use crate::{
        Enumerated, FileMode, NamedSet, Register, RegisterClass, RegisterFile, SubRegIndex,
    };
}

/// What generated code needs. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::collections::space::{Inline, Space};
    pub use crate::expansion::ids::{Aligned, Dense, all, cast_ids, from_id};
    pub use crate::machine::{Image, ImageOf};
    pub use crate::parse::{Allowed, Parser, Within};
    pub use crate::{
        __declare_flags, __declare_mode, __impl_enum, __impl_member, __impl_queries, tables,
    };
    pub use ::bitflags;

    /// The names of the generated functions.
    pub mod function_names {
        pub use crate::expansion::names::*;
    }
}
