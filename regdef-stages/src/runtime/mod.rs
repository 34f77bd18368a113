//! A register file whose block was compiled at run time.
//!
//! [`Loaded`] implements the same traits as a generated file, with the same code, so tools and
//! tests can ask anything of a block with no rustc in the loop. The traits take no receiver for the
//! file, so each thread has one current file: the last that it [`load`]ed.

mod inspect;
mod keys;

pub use keys::{ClassKeys, Datum, FormKeys, IndexKeys, RegKeys};

use crate::compiled::Compiled;
use crate::encode::Packed;
use crate::ids::{ClassId, IndexId, RegId, SetId, ValueTypeId};
use regdef_core::__private::{ImageOf, Internals, Space, bitflags};
use regdef_core::{Enumerated, FileMode, RegisterFile};
use regdef_tables::{self as tables, Edges, FileTables, HasTables, Names, Row};
use std::cell::Cell;
use std::fmt;

struct Current {
    tables: FileTables,
    regs: Vec<Reg>,
    classes: Vec<Class>,
    indices: Vec<SubIdx>,
    sets: Vec<Set>,
    value_types: Vec<ValueType>,
    modes: Vec<Mode>,
    member_cells: Vec<Reg>,
    type_cells: Vec<ValueType>,
}

thread_local! {
    static CURRENT: Cell<Option<&'static Current>> = const { Cell::new(None) };
}

fn current() -> &'static Current {
    CURRENT.get().expect("a register file should be loaded on this thread before it is queried")
}

/// Makes `compiled` this thread's current file. Its tables are never freed.
pub fn load(compiled: &Compiled) {
    let tables = compiled.tables.map(&mut Packed::leaked);
    let ids = |names: &Names| 0..names.count.only() as u16;
    let cells = |packed: &Packed| {
        packed.bytes.as_chunks().0.iter().map(|id| u16::from_ne_bytes(*id)).collect::<Vec<_>>()
    };
    let current = Current {
        regs: ids(&tables.reg_names).map(Reg).collect(),
        classes: ids(&tables.class_names).map(Class).collect(),
        indices: ids(&tables.index_names).map(SubIdx).collect(),
        sets: ids(&tables.set_names).map(Set).collect(),
        value_types: ids(&tables.type_names).map(ValueType).collect(),
        modes: (0..compiled.modes().choice_count() as u16).map(Mode).collect(),
        member_cells: cells(&compiled.tables.members.lists.cells).into_iter().map(Reg).collect(),
        type_cells: cells(&compiled.tables.classes.types.cells)
            .into_iter()
            .map(ValueType)
            .collect(),
        tables,
    };
    CURRENT.set(Some(Box::leak(Box::new(current))));
}

/// The current file of this thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loaded;

macro_rules! impl_has_tables {
    ($($(#[$doc:meta])* $field:ident: $kind:ident,)*) => {
        impl HasTables for Loaded {
            $(fn $field() -> &'static tables::$kind { &current().tables.$field })*
        }
    };
}
regdef_tables::__with_tables!(impl_has_tables);

impl RegisterFile for Loaded {
    type Reg = Reg;
    type Class = Class;
    type SubIdx = SubIdx;
    type Set = Set;
    type ValueType = ValueType;
    type Flags = Flags;
    type Mode = Mode;
    type __Internals = Self;
}

impl Internals<Self> for Loaded {
    type LaneBits = [u64; crate::limits::LANES.max / 64];
    type RegBits = [u64; crate::limits::REGISTERS.max.div_ceil(64)];
    type UnitBits = [u64; crate::limits::UNITS.max / 64];
    type PartSpace = Heap;
    type PieceSpace = Heap;
    type StepSpace = Heap;
    type PressureSpace = Heap;
    type StateSpace = Heap;
    type ClassSpace = Heap;
    type UnitSpace = Heap;
    // No constant can know the current file, so a machine of it must be made on the heap.
    type ResetImage = ImageOf<Self, 0>;
    const ONES: Edges = Edges(Row::EMPTY);

    fn member_cells() -> &'static [Reg] {
        &current().member_cells
    }

    fn type_cells() -> &'static [ValueType] {
        &current().type_cells
    }
}

/// Room for as many values as the current file needs.
#[derive(Clone, Debug)]
pub struct Heap;

impl Space for Heap {
    type Of<T: Copy> = Vec<T>;

    fn filled<T: Copy>(len: usize, value: T) -> Vec<T> {
        vec![value; len]
    }
}

macro_rules! declare_id {
    ($(#[$doc:meta])* $name:ident($id:ident): $all:ident, $names:ident $(, $trait:ident)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u16);

        impl From<$id> for $name {
            fn from(id: $id) -> Self {
                Self(id.0 as u16)
            }
        }

        impl From<$name> for $id {
            fn from(value: $name) -> Self {
                Self(value.0.into())
            }
        }

        impl Enumerated for $name {
            fn all() -> &'static [Self] {
                &current().$all
            }

            fn count() -> usize {
                Self::all().len()
            }

            fn id(self) -> u16 {
                self.0
            }

            fn from_id(id: u16) -> Option<Self> {
                Self::all().get(usize::from(id)).copied()
            }

            fn from_name(name: &str) -> Option<Self> {
                Self::from_id(Loaded::$names().find(name))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Loaded::$names().write_name(self.0, f)
            }
        }

        $(impl regdef_core::$trait for $name {
            type File = Loaded;
        })?
    };
}

declare_id! {
    /// A register of the current file.
    Reg(RegId): regs, reg_names, Register
}
declare_id! {
    /// A class of the current file.
    Class(ClassId): classes, class_names, RegisterClass
}
declare_id! {
    /// An index of the current file.
    SubIdx(IndexId): indices, index_names, SubRegIndex
}
declare_id! {
    /// A set of the current file.
    Set(SetId): sets, set_names, NamedSet
}
declare_id! {
    /// A value type of the current file.
    ValueType(ValueTypeId): value_types, type_names
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        regdef_core::Register::display_in(*self, Mode::DEFAULT).fmt(f)
    }
}

impl std::str::FromStr for Reg {
    type Err = regdef_core::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        regdef_core::__parse!(Loaded, Self, text, None, None)
    }
}

/// A choice of modes of the current file. [`Compiled::modes`] says what its id means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mode(u16);

regdef_core::__impl_mode_text!(Mode);

impl FileMode for Mode {
    type File = Loaded;

    const DEFAULT: Self = Self(0);

    fn all() -> &'static [Self] {
        &current().modes
    }

    fn id(self) -> u16 {
        self.0
    }
}

bitflags::bitflags! {
    /// Flags of the current file. [`Compiled::flags`] names the bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u64 {
        const _ = !0;
    }
}
