//! Checks that each column has a cell for everything that reads it.
//!
//! A read past a column gives zero, so one that is too short would be a silent wrong answer. A
//! failure here is a fault of the compiler's.

use super::{Cells, Model};
use regdef_tables::{FileTables, Paged};

/// Asserts that each of some columns has `$len` cells.
macro_rules! assert_len {
    ($len:expr => $($column:expr),+) => {
        $(assert_eq!($column.len(), $len, "the length of `{}`", stringify!($column));)+
    };
}

/// Asserts that each cell of `$column` is a position in `$target`.
macro_rules! assert_leads_into {
    ($column:expr => $($target:expr),+) => {
        let end = end_of(&$column);
        $(assert!(end <= $target.len(), "`{}` should lead into `{}`", stringify!($column), stringify!($target));)+
    };
}

/// The number after the largest of `cells`.
fn end_of(mut cells: &[u32]) -> usize {
    let mut end = 0;
    while let [cell, rest @ ..] = cells {
        if end <= *cell as usize {
            end = *cell as usize + 1;
        }
        cells = rest;
    }
    end
}

/// Asserts that `paged` has a page for each of `count` ids in every mode.
fn assert_covers(paged: &Paged<Cells>, count: usize) {
    let page = Paged::<Cells>::PAGE;
    let last_page = end_of(&paged.first_pages) - 1;
    assert!(last_page + count.div_ceil(page) <= paged.bases.len(), "every id should have a page");
    assert_len!(paged.bases.len() => paged.absent, paged.rows);
    assert!(end_of(&paged.rows) * page <= paged.offsets.len(), "every page should have a row");
}

impl Model<'_> {
    pub(super) fn assert_lengths(&self, tables: &FileTables<Cells>) {
        self.assert_register_lengths(tables);
        self.assert_class_lengths(tables);
        let FileTables { indices, lanes, members, .. } = tables;
        assert_len!(self.registers.sub_regs.indices.len() =>
            indices.bits, indices.offsets, indices.scalable, indices.ranges.lens, indices.composed.lows,
            lanes.of_index);
        assert_len!(self.declarations.sets.len() => members.sets);
        let operands = &tables.operands;
        assert_len!(self.classes.list.len() => operands.forms_of.lens);
        assert_len!(1 + self.forms.len() =>
            operands.names.lens, operands.layouts, operands.banks.lens, operands.first_spellings,
            operands.regs.lens, operands.first_rows, operands.by_row.lens);
        assert_leads_into!(operands.forms_of.cells => operands.layouts);
        let gdb = &tables.gdb;
        assert_len!(self.gdb.len() => gdb.regs, gdb.names, gdb.profiles);
        assert_leads_into!(gdb.profiles => gdb.features, gdb.sizes, gdb.types.lens, gdb.fields.lens);
    }

    fn assert_register_lengths(&self, tables: &FileTables<Cells>) {
        let FileTables {
            registers, sub_regs, super_regs, units, aliases, storage, membership, ..
        } = tables;
        let count = self.registers.list.len();
        assert_len!(count =>
            sub_regs.row_of, super_regs.places, units.firsts, units.pattern_of, aliases.row_of,
            membership.row_of);
        assert_leads_into!(sub_regs.row_of => sub_regs.shape_of, sub_regs.starts);
        assert_leads_into!(sub_regs.shape_of => sub_regs.indices.lens, sub_regs.parts.lens);
        assert_leads_into!(units.pattern_of => units.patterns.lens, units.low_masks, units.high_masks);
        if aliases.listed.is_empty() {
            assert_leads_into!(aliases.row_of => aliases.origins, aliases.starts.lens);
        } else {
            assert_leads_into!(aliases.row_of => aliases.listed);
        }
        assert_leads_into!(membership.row_of => membership.minimal, membership.base);
        let FileTables { decoding, windows, .. } = tables;
        assert_len!(1 + self.classes.list.len() => decoding.first_rows, decoding.patterns);
        assert_leads_into!(decoding.first_rows => decoding.lows, decoding.cells.lens, decoding.whole);
        assert_len!(windows.cut_of.len() => windows.offsets);
        assert_leads_into!(windows.cut_of => windows.sizes, windows.exact_sizes, windows.reaches);
        assert_len!(aliases.starts.cells.len() => aliases.lens);
        for paged in [
            &registers.profiles,
            &registers.costs,
            &storage.addresses,
            &storage.layout_of,
            &tables.lanes.of_reg,
            &tables.behaviour.rules,
            &tables.encodings.values,
            &tables.dwarf.values,
            &tables.spellings.texts.patterns,
            &tables.reg_names.texts.patterns,
        ] {
            assert_covers(paged, count);
        }
        // These have no page at all in a file that does not use them.
        for paged in [
            &tables.views.rows,
            &tables.existence.rows,
            &storage.hidden_lens,
            &storage.hidden_starts,
        ] {
            assert_covers(paged, if paged.bases.is_empty() { 0 } else { count });
        }
    }

    fn assert_class_lengths(&self, tables: &FileTables<Cells>) {
        let FileTables { classes, members, lattice, pressure, lanes, super_regs, .. } = tables;
        assert_len!(self.classes.list.len() =>
            classes.profile_of, classes.empty, classes.allocatable_sub_classes, members.orders,
            lattice.ranks, lattice.rows, lattice.common.lows, pressure.demand_of, lanes.of_class,
            super_regs.shelves_of.lens);
        assert_leads_into!(classes.profile_of => classes.bits, classes.types.lens);
        assert_leads_into!(pressure.demand_of => pressure.heaviest, pressure.lightest);
        assert_len!(lattice.with.len() => lattice.matching.lows);
        assert_len!(members.lists.lens.len() => members.ascending);
    }
}
