//! The layout of the tables, and the one implementation of each query, on plain ids.
//!
//! A table is a struct of columns of integers. It is generic over the column, so that the compiler
//! fills in the very struct that the queries read: `SubRegTable<Vec<u32>>` there, and
//! `SubRegTable<Column>` here. Queries are total: an id that is out of range reads zeros, and a
//! column of zeros takes no bytes. That would hide a column that is too short, so the compiler
//! checks the lengths before it packs them.
//!
//! This crate is internal: anything in it may change in any release. It is apart from `regdef-core` so
//! that cargo can start on the compiler at once.

#![no_std]
#![forbid(unsafe_code)]

mod aliases;
mod behaviour;
mod buckets;
mod classes;
mod column;
mod decoding;
mod existence;
mod gdb;
mod indices;
mod lanes;
mod lattice;
mod lists;
mod members;
mod membership;
mod modes;
mod names;
mod numbers;
mod operands;
mod paged;
mod perfect;
mod pressure;
mod ranges;
mod registers;
mod roles;
mod selections;
mod storage;
mod sub_regs;
mod super_regs;
mod texts;
mod units;
mod views;
mod windows;

pub use aliases::{AliasIds, AliasRuns, AliasTable};
pub use behaviour::{BehaviourTable, Edges, Write, fill_bits};
pub use buckets::{Buckets, Candidates};
pub use classes::{ClassTable, DerivationIds, DerivationKind};
pub use column::{Column, Width};
pub use decoding::{Access, Bank, DecodingTable, Grid, Route};
pub use existence::{ExistenceTable, Existing};
pub use gdb::{GdbTable, GdbType};
pub use indices::IndexTable;
pub use lanes::LaneTable;
pub use lattice::{ClassPart, Holder, LatticeTable};
pub use lists::{Bands, Lists, Row, Runs};
pub use members::MemberTable;
pub use membership::MembershipTable;
pub use modes::{ModeNames, ModeTable};
pub use names::{Matches, Names};
pub use numbers::Numbers;
pub use operands::{Form, Layout, OperandTable, is_in_symbol, is_in_word, is_opening_bracket};
pub use paged::Paged;
pub use perfect::PerfectMap;
pub use pressure::PressureTable;
pub use ranges::{RangeRun, RangeTable};
pub use registers::RegisterTable;
pub use roles::{ROLES, RoleTable};
pub use selections::{SelectionTable, StandIn};
pub use storage::StorageTable;
pub use sub_regs::SubRegTable;
pub use super_regs::SuperRegTable;
pub use texts::{Likeness, Text, Texts};
pub use units::{UnitMask, UnitTable};
pub use views::ViewTable;
pub use windows::{Mask, Reach, Window, WindowTable};

/// The answer "there is none". Nothing has this id, so every `from_id` turns it into `None`.
pub const NONE: u16 = u16::MAX;

/// The id of the default mode.
pub const DEFAULT_MODE: u16 = 0;

/// Reads a cell that holds an id plus one, or zero for none.
#[inline(always)]
const fn optional(cell: u32) -> u16 {
    (cell as u16).wrapping_sub(1)
}

/// Spreads a key over 64 bits.
#[inline(always)]
pub const fn scramble(key: u64) -> u64 {
    let product = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ (product >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Maps a hash to `0..count`, without a division.
#[inline(always)]
const fn reduce(hash: u64, count: u32) -> usize {
    (((hash >> 32) * count as u64) >> 32) as usize
}

/// Is shown the fields of one table, in order.
pub trait Visitor<C> {
    /// The next field is a column.
    fn column(&mut self, field: &'static str, column: &C);
    /// The next field is a table of type `type_name`. `visit` shows its fields to a visitor.
    fn table(
        &mut self,
        field: &'static str,
        type_name: &'static str,
        visit: &dyn Fn(&mut dyn Visitor<C>),
    );
}

/// Declares a table. A field is a column, or a nested table if it has a type.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident $(: $nested:ident)?,)* }) => {
        $(#[$doc])*
        pub struct $name<C = $crate::Column> {
            $($(#[$field_doc])* pub $field: table!(@type C $(, $nested)?),)*
        }

        impl $name {
            /// The table that is all zeros.
            pub const EMPTY: Self = Self { $($field: <table!(@type $crate::Column $(, $nested)?)>::EMPTY,)* };
        }

        impl<C> $name<C> {
            /// The same table, with each column converted.
            pub fn map<D>(&self, convert: &mut dyn FnMut(&C) -> D) -> $name<D> {
                $name { $($field: table!(@map self.$field, convert $(, $nested)?),)* }
            }

            /// Shows `visitor` each field.
            pub fn visit(&self, visitor: &mut dyn $crate::Visitor<C>) {
                $(table!(@visit self.$field, stringify!($field), visitor $(, $nested)?);)*
            }
        }
    };
    (@type $column:ty) => { $column };
    (@type $column:ty, $nested:ident) => { $nested<$column> };
    (@map $value:expr, $convert:ident) => { $convert(&$value) };
    (@map $value:expr, $convert:ident, $nested:ident) => { $value.map($convert) };
    (@visit $value:expr, $field:expr, $visitor:ident) => { $visitor.column($field, &$value) };
    (@visit $value:expr, $field:expr, $visitor:ident, $nested:ident) => {
        $visitor.table($field, stringify!($nested), &|visitor| $value.visit(visitor))
    };
}
use table;

/// Calls `$then!` with the list of a register file's tables.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_tables {
    ($then:ident) => {
        $then! {
            /// What each register is.
            registers: RegisterTable,
            /// Each register's sub-registers.
            sub_regs: SubRegTable,
            /// The registers that hold each register, by class.
            super_regs: SuperRegTable,
            /// Each register's units.
            units: UnitTable,
            /// What each register overlaps.
            aliases: AliasTable,
            /// Where each register's bits lie in a flat state.
            storage: StorageTable,
            /// Hardware encodings.
            encodings: Numbers,
            /// DWARF numbers.
            dwarf: Numbers,
            /// Assembly spellings.
            spellings: Names,
            /// The ranges that a `prefix` lets the parser read.
            ranges: RangeTable,
            /// What each index is.
            indices: IndexTable,
            /// The lanes of registers, indices and classes.
            lanes: LaneTable,
            /// What each class is.
            classes: ClassTable,
            /// Which registers are in which classes.
            membership: MembershipTable,
            /// The ordered members of classes and sets.
            members: MemberTable,
            /// How classes relate.
            lattice: LatticeTable,
            /// What classes weigh, and what they compete for.
            pressure: PressureTable,
            /// Which register has each role.
            roles: RoleTable,
            /// The registers that are some bits of another.
            views: ViewTable,
            /// The registers that stand for others.
            selections: SelectionTable,
            /// Reset values, and what writes do.
            behaviour: BehaviourTable,
            /// Which registers each mode lacks.
            existence: ExistenceTable,
            /// From an encoding or a DWARF number to its register, with no search.
            decoding: DecodingTable,
            /// How to reach a register with one load or store.
            windows: WindowTable,
            /// What GDB is told.
            gdb: GdbTable,
            /// How classes write their members as operands.
            operands: OperandTable,
            /// The names of registers.
            reg_names: Names,
            /// The names of classes.
            class_names: Names,
            /// The names of indices.
            index_names: Names,
            /// The names of sets.
            set_names: Names,
            /// The names of value types.
            type_names: Names,
            /// The names of modes and their values.
            mode_names: ModeTable,
        }
    };
}

macro_rules! declare_tables {
    ($($(#[$doc:meta])* $field:ident: $type_name:ident,)*) => {
        table! {
            /// All the tables of a register file.
            FileTables { $($(#[$doc])* $field: $type_name,)* }
        }

        /// Gives generic code a register file's tables: one function each, so that a program links
        /// only those that it reads.
        pub trait HasTables {
            $($(#[$doc])* fn $field() -> &'static $type_name;)*
        }
    };
}
__with_tables!(declare_tables);
