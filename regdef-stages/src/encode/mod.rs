//! The model to tables. Their layouts are described where they are read, in `regdef-core`.

mod classes;
mod decoding;
mod gdb;
mod hashes;
mod invariants;
mod lattice;
mod lists;
mod machine;
mod members;
mod names;
mod numbers;
mod operands;
mod overlap;
mod packing;
mod paged;
mod patterns;
mod pressure;
mod ranges;
mod registers;
mod roles;
mod routes;
mod sub_regs;
mod super_regs;
mod wholes;
mod windows;

pub use packing::Packed;

use crate::classes::{Class, Classes};
use crate::declarations::Declarations;
use crate::diagnostics::{Result, Span};
use crate::ids::Id;
use crate::registers::Registers;
use crate::session::Session;
use regdef_tables::{FileTables, Names};

/// One register's number or spelling in one mode.
const VALUE_STEPS: usize = 20;
/// One index of one form, and of one root.
const FORM_INDEX_STEPS: usize = 5;
const ROOT_INDEX_STEPS: usize = 20;
/// One order or set in one mode.
const MODAL_LIST_STEPS: usize = 10;

/// A column before it is packed.
type Cells = Vec<u32>;

/// Everything that the earlier stages found.
#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub declarations: &'a Declarations,
    pub registers: &'a Registers,
    pub classes: &'a Classes,
    pub gdb: &'a [crate::gdb::Entry],
    pub forms: &'a [crate::operands::Form<'a>],
}

pub(crate) fn build(
    model: Model<'_>,
    whole: Span,
    session: &Session,
) -> Result<FileTables<Packed>> {
    session.spend(model.table_steps(), whole)?;
    let tables = model.tables(whole, session)?;
    model.assert_lengths(&tables);
    Ok(model.pack(&tables))
}

/// The table of these names, for an enum that the file's tables do not cover.
pub(crate) fn name_table<'a>(names: impl Iterator<Item = &'a str>) -> Names<Packed> {
    names::plain(names).map(&mut |cells| Packed::narrowest(cells))
}

impl Model<'_> {
    fn tables(&self, whole: Span, session: &Session) -> Result<FileTables<Cells>> {
        let Model { declarations, registers, classes, .. } = self;
        let ranking = lattice::Ranking::of(classes);
        let windows = self.windows();
        let decoding = self.decoding(&windows);
        Ok(FileTables {
            registers: self.register_table(),
            sub_regs: self.sub_reg_table(),
            super_regs: self.super_reg_table(whole, session)?,
            units: self.unit_table(),
            aliases: self.alias_table(),
            storage: self.storage_table(),
            encodings: self.encodings(&decoding.by_encoding),
            dwarf: self.dwarf_numbers(&decoding.by_dwarf),
            spellings: self.spellings(),
            ranges: self.range_table(),
            indices: self.index_table(),
            lanes: self.lane_table(),
            classes: self.class_table(&ranking),
            membership: self.membership_table(&ranking),
            members: self.member_table(),
            lattice: self.lattice_table(&ranking),
            pressure: self.pressure_table(),
            roles: self.role_table(),
            views: self.view_table(),
            selections: self.selection_table(),
            behaviour: self.behaviour_table(),
            existence: self.existence_table(),
            decoding: decoding.table,
            windows: windows.table(),
            gdb: self.gdb_table(),
            operands: self.operand_table(),
            reg_names: self.reg_names(),
            class_names: names::plain(classes.list.iter().map(|class| &*class.name)),
            index_names: names::plain(registers.sub_regs.indices.iter().map(|index| &*index.name)),
            set_names: names::plain(declarations.sets.iter().map(|set| &*set.origin.name)),
            type_names: names::plain(declarations.value_types.iter().map(|name| &*name.name)),
            mode_names: names::of_modes(&declarations.modes),
        })
    }

    fn pack(&self, tables: &FileTables<Cells>) -> FileTables<Packed> {
        let mut packed = tables.map(&mut |cells| Packed::narrowest(cells));
        // Generated code reads these two as slices of its enums.
        packed.members.lists.cells =
            Packed::native(&tables.members.lists.cells, self.registers.list.len());
        packed.classes.types.cells =
            Packed::native(&tables.classes.types.cells, self.declarations.value_types.len());
        // Texts are read as bytes, which they must have even if all are zero.
        let FileTables { spellings, operands, .. } = tables;
        for (packed, cells) in [
            (&mut packed.spellings.texts.bytes.cells, &spellings.texts.bytes.cells),
            (
                &mut packed.operands.spellings.texts.bytes.cells,
                &operands.spellings.texts.bytes.cells,
            ),
            (&mut packed.operands.names.cells, &operands.names.cells),
        ] {
            packed.bytes.resize(cells.len(), 0);
        }
        packed
    }

    /// About how much work the tables take whose size is a product of two counts.
    fn table_steps(&self) -> usize {
        let Model { declarations, registers, classes, .. } = self;
        let indices = registers.sub_regs.indices.len();
        let is_modal = |class: &&Class| class.order.is_some() || registers.existence.mask != 0;
        let orders = classes.list.iter().filter(is_modal).count();
        let modal_lists = declarations.sets.len() + orders;
        VALUE_STEPS * self.value_count()
            + FORM_INDEX_STEPS * registers.sub_regs.forms.len() * indices
            + ROOT_INDEX_STEPS * classes.closure.roots.len() * indices
            + MODAL_LIST_STEPS * modal_lists * declarations.modes.choice_count()
            + classes.groups.list.len() * classes.list.len()
    }

    /// How many numbers and spellings are tabulated, over all registers and modes.
    fn value_count(&self) -> usize {
        let modes = &self.declarations.modes;
        let masks = [
            self.modes_of_spellings(),
            self.modes_of(|values| &values.encoding),
            self.modes_of(|values| &values.dwarf),
            self.modes_of(|values| &values.cost),
        ];
        let columns: usize = masks.iter().map(|mask| modes.choices(*mask).len()).sum();
        let only_read = self.numbered(|values| &values.also_dwarf).len();
        columns * self.registers.list.len() + only_read * modes.choice_count()
    }
}

/// The column that holds only `count`.
fn only(count: usize) -> Cells {
    vec![count as u32]
}

/// A cell that holds an id plus one, or zero for none.
#[inline(always)]
fn optional(id: Option<impl Id>) -> u32 {
    match id {
        Some(id) => id.position() as u32 + 1,
        None => 0,
    }
}

/// A 64-bit value as two cells, the low half first.
fn wide(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn cells(ids: impl IntoIterator<Item = impl Id>) -> Cells {
    ids.into_iter().map(|id| id.position() as u32).collect()
}

/// `to - from` in the 16 bits of an id. `wrapping_sub` would be a call in an unoptimised build.
#[inline(always)]
fn id_distance(from: u32, to: u32) -> u32 {
    (to + 0x1_0000 - from) & 0xffff
}

/// A column as a program reads it.
#[cfg(test)]
fn readable(cells: &Cells) -> regdef_tables::Column {
    Packed::narrowest(cells).leaked()
}
