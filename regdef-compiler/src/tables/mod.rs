//! The model to tables. Their layouts are described where they are read, in `regdef-core`.

mod classes;
mod lattice;
mod members;
mod names;
mod packing;
mod pressure;
mod ranges;
mod registers;
mod roles;
mod structures;
mod sub_regs;
mod super_regs;

pub use packing::Packed;

use crate::classes::Classes;
use crate::declarations::Declarations;
use crate::diagnostics::{Result, Session, Span};
use crate::registers::Registers;
use regdef_core::tables::FileTables;

/// A column before it is packed.
type Cells = Vec<u32>;

/// Everything that the earlier stages found.
#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub declarations: &'a Declarations,
    pub registers: &'a Registers,
    pub classes: &'a Classes,
}

pub(crate) fn build(
    model: Model<'_>,
    whole: Span,
    session: &Session,
) -> Result<FileTables<Packed>> {
    let Model { declarations, registers, classes } = model;
    session.spend(model.table_steps(), whole)?;
    let ranking = lattice::Ranking::of(classes);
    let further: Vec<_> =
        registers.further_names().into_iter().map(|(name, reg, _)| (&**name, reg)).collect();
    let tables = FileTables {
        registers: model.register_table(),
        sub_regs: model.sub_reg_table(),
        super_regs: model.super_reg_table(whole, session)?,
        units: model.unit_table(),
        aliases: model.alias_table(),
        storage: model.storage_table(),
        encodings: model.encodings(),
        dwarf: model.dwarf_numbers(),
        spellings: model.spellings(),
        ranges: model.range_table(),
        indices: model.index_table(),
        lanes: model.lane_table(),
        classes: model.class_table(&ranking),
        membership: model.membership_table(&ranking),
        members: model.member_table(),
        lattice: model.lattice_table(&ranking),
        pressure: model.pressure_table(),
        __roles: model.role_table(),
        reg_names: names::with_further(registers.list.iter().map(|reg| &*reg.name), &further),
        class_names: names::plain(classes.list.iter().map(|class| &*class.name)),
        index_names: names::plain(registers.sub_regs.indices.iter().map(|index| &*index.name)),
        set_names: names::plain(declarations.sets.iter().map(|set| &*set.origin.name)),
        type_names: names::plain(declarations.value_types.iter().map(|name| &*name.name)),
    };
    let mut packed = tables.map(&mut |cells| Packed::narrowest(cells));
    // Generated code reads these two as slices of its enums.
    packed.members.lists.cells = Packed::native(&tables.members.lists.cells, registers.list.len());
    packed.classes.types.cells =
        Packed::native(&tables.classes.types.cells, declarations.value_types.len());
    // Patterns are read as bytes, which they must have even if all are zero.
    packed.spellings.texts.bytes.cells.bytes.resize(tables.spellings.texts.bytes.cells.len(), 0);
    Ok(packed)
}

/// The table of these names, for an enum that the file's tables do not cover.
pub(crate) fn name_table<'a>(
    names: impl Iterator<Item = &'a str>,
) -> regdef_core::tables::Names<Packed> {
    names::plain(names).map(&mut |cells| Packed::narrowest(cells))
}

impl Model<'_> {
    /// About how much work the tables take whose size is a product of two counts.
    fn table_steps(&self) -> usize {
        let Model { declarations, registers, classes } = self;
        let (modes, indices) = (&declarations.modes, registers.sub_regs.indices.len());
        let masks = registers.values.iter().fold([0; 4], |[asm, encoding, dwarf, cost], values| {
            [
                asm | values.asm.mask(),
                encoding | values.encoding.mask(),
                dwarf | values.dwarf.mask(),
                cost | values.cost.mask(),
            ]
        });
        let choices: usize = masks.iter().map(|mask| modes.choices(*mask).len()).sum();
        let modal_lists = declarations.sets.len()
            + classes.list.iter().filter(|class| class.order.is_some()).count();
        let only_read = registers
            .values
            .iter()
            .filter(|values| !matches!(values.also_dwarf, crate::declarations::Modal::Fixed(None)));
        20 * choices * registers.list.len()
            + 20 * only_read.count() * modes.choice_count()
            + 5 * (registers.sub_regs.forms.len() + 4 * classes.closure.roots.len()) * indices
            + 10 * modal_lists * modes.choice_count()
            + classes.groups.list.len() * classes.list.len()
    }
}

/// A cell that holds an id plus one, or zero for none.
#[inline(always)]
fn optional(id: Option<usize>) -> u32 {
    match id {
        Some(id) => id as u32 + 1,
        None => 0,
    }
}

/// A 64-bit value as two cells.
fn wide(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn cells(values: impl IntoIterator<Item = usize>) -> Cells {
    values.into_iter().map(|value| value as u32).collect()
}
