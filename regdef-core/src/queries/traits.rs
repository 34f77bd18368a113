//! The traits through which code is generic over the register file.
//!
//! Their queries come from the lists in `expansion/queries/`, as do the generated `const fn`s.

use super::internals::{Internals, Tables};
use crate::tables::HasTables;
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::str::FromStr;

/// A machine's registers: the unit struct that `register_file!` declares.
///
/// Only the macro implements this trait and those of its associated types.
pub trait RegisterFile: Copy + Debug + Default + Eq + Ord + Hash + Send + Sync + 'static {
    /// The registers, tuples included.
    type Reg: Register<File = Self>;
    /// The register classes, declared and inferred.
    type Class: RegisterClass<File = Self>;
    /// The sub-register indices, declared and inferred.
    type SubIdx: SubRegIndex<File = Self>;
    /// The named sets of registers.
    type Set: NamedSet<File = Self>;
    /// The value types that classes list.
    type ValueType: Enumerated;
    /// The flags of registers and classes.
    type Flags: bitflags::Flags<Bits = u64> + Copy + Debug + Default + Eq + Hash + Send + Sync;
    /// A choice of one value for each mode.
    type Mode: FileMode<File = Self>;

    #[doc(hidden)]
    type __Internals: Internals<Self>;
}

/// What every generated enum offers. Its `Debug` form is its name.
pub trait Enumerated: Copy + Debug + Eq + Ord + Hash + Send + Sync + 'static {
    /// Every value, in order of id.
    fn all() -> &'static [Self];

    /// The number of values.
    fn count() -> usize;

    /// This value's position in [`all`](Self::all). Ids may change between versions; names do not.
    fn id(self) -> u16;

    /// The value with this id.
    fn from_id(id: u16) -> Option<Self>;

    /// The value with exactly this name.
    fn from_name(name: &str) -> Option<Self>;
}

/// A choice of one value for each of a file's modes. `Display` writes it as `Wave=W32,Gen=G9`, and
/// `FromStr` reads that in any order and letter case. A mode that is left out has its default.
pub trait FileMode:
    Copy
    + Debug
    + Default
    + Display
    + FromStr<Err = crate::ParseModeError>
    + Eq
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
{
    /// The file that these modes belong to.
    type File: RegisterFile<Mode = Self>;

    /// The first value of each mode.
    const DEFAULT: Self;

    /// Every choice, the default first.
    fn all() -> &'static [Self];

    /// This choice's position in [`all`](Self::all).
    fn id(self) -> u16;
}

/// Expands a list of queries as the provided methods of a trait.
macro_rules! provide {
    ($list:ident) => {
        $list! {
            [] Tables<Self::File>, Self::File,
            <Self::File as RegisterFile>::Reg,
            <Self::File as RegisterFile>::Class,
            <Self::File as RegisterFile>::SubIdx,
            <Self::File as RegisterFile>::ValueType,
            <Self::File as RegisterFile>::Flags,
            <Self::File as RegisterFile>::Mode
        }
    };
}

use crate::{__class_queries, __index_queries, __register_queries, __set_queries};
use bitflags::Flags as _;

/// A register: the generated `Reg`. `Display` writes its assembly spelling, and `FromStr` reads
/// the spelling of any mode.
pub trait Register: Enumerated + Display + FromStr<Err = crate::ParseError> {
    /// The file that this register belongs to.
    type File: RegisterFile<Reg = Self>;

    provide!(__register_queries);
}

/// A register class: the generated `Class`.
pub trait RegisterClass: Enumerated {
    /// The file that this class belongs to.
    type File: RegisterFile<Class = Self>;

    provide!(__class_queries);
}

/// A sub-register index: the generated `SubIdx`.
pub trait SubRegIndex: Enumerated {
    /// The file that this index belongs to.
    type File: RegisterFile<SubIdx = Self>;

    provide!(__index_queries);
}

/// A named list of registers: the generated `Set`.
pub trait NamedSet: Enumerated {
    /// The file that this set belongs to.
    type File: RegisterFile<Set = Self>;

    provide!(__set_queries);
}
