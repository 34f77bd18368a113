//! The tables, traits and algorithms behind `regdef`. Depend on `regdef`, which re-exports them.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

// The folders are layers, which docs/architecture.md lists. Public paths do not follow them.
pub mod adapters;
mod algorithms;
pub mod any;
pub mod calls;
mod collections;
mod expansion;
// It is built on `machine`, and lies there, but its public path is beside it.
#[path = "machine/gdb/mod.rs"]
pub mod gdb;
pub mod machine;
pub mod moves;
mod queries;
mod sets;
mod text;

pub use algorithms::{
    Piece, Pressure, PressureSet, SplitError, banks, from_base_and_count, split, split_lanes,
    to_base_and_count,
};
pub use machine::state::{SizeError, State};
pub use moves::copier::{Copier, CopyError, Move, Step};
pub use queries::mode_text::{ParseModeError, ParseModeErrorKind};
pub use queries::{
    CommonSuperClass, Derivation, Enumerated, FileMode, LaneMask, NamedSet, NotInClass, ParseError,
    ParseErrorKind, Register, RegisterClass, RegisterFile, Spelling, SubRegIndex, Unit, behaviour,
    roles, selections, views,
};
#[doc(hidden)]
pub use regdef_tables as tables;
pub use sets::{RegSet, UnitSet, existence};
pub use text::operands;

/// The iterators that queries return.
pub mod iter {
    pub use crate::algorithms::{Pieces, PressureSets};
    pub use crate::moves::copier::Steps;
    pub use crate::queries::iter::{
        Aliases, BitRanges, RelatedClasses, SubRegs, SuperRegs, Units, Wholes,
    };
    pub use crate::sets::{FreeRegs, RegSetIter, UnitSetIter};
}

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
    pub use crate::queries::internals::{ImageOf, Internals, Tables};
    pub use crate::queries::mode_text::{parse_mode, write_mode};
    pub use crate::text::parse::{Allowed, Fixed, Parser, Within};
    pub use crate::{
        __declare_flags, __declare_mode, __impl_enum, __impl_member, __impl_queries, tables,
    };
    pub use ::bitflags;
}
