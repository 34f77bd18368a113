//! The table of the ordered members of classes and sets.

use super::{Cells, Model, cells, lists};
use crate::collections::Interner;
use crate::declarations::Modal;
use crate::ids::{RegId, numbers};
use regdef_core::tables::MemberTable;

impl Model<'_> {
    pub(super) fn member_table(&self) -> MemberTable<Cells> {
        let classes = &self.classes.list;
        let modes = &self.declarations.modes;
        let mut all = Vec::from_iter(classes.iter().map(|class| numbers(&class.members)));
        // Row 0 means "no order of its own", so it is taken first.
        let mut rows = Interner::new();
        rows.intern(&[0]);
        let mut add_row = |modal: &Modal<Vec<RegId>>| {
            let first = all.len();
            all.extend(modal.values().iter().map(|regs| numbers(regs)));
            let list_in = |choice| first + modes.position(choice, modal.mask());
            let row = rows.intern(&cells((0..modes.choice_count()).map(list_in)));
            rows.start(row) as u32
        };
        let orders =
            classes.iter().map(|class| class.order.as_ref().map_or(0, &mut add_row)).collect();
        let sets = self.registers.sets.iter().map(add_row).collect();
        MemberTable {
            lists: lists::pooled(&all, self.registers.list.len()),
            ascending: all.iter().map(|list| is_ascending(list).into()).collect(),
            by_mode: rows.cells,
            orders,
            sets,
        }
    }
}

fn is_ascending(list: &[u32]) -> bool {
    let mut at = 1;
    while at < list.len() && list[at - 1] < list[at] {
        at += 1;
    }
    at >= list.len()
}
