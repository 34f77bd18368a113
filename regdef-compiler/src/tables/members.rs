//! The table of the ordered members of classes and sets.

use super::{Cells, Model, cells, structures};
use crate::collections::Interner;
use crate::declarations::Modal;
use crate::registers::RegId;
use regdef_core::tables::MemberTable;

impl Model<'_> {
    pub(super) fn member_table(&self) -> MemberTable<Cells> {
        let (classes, modes) = (&self.classes.list, &self.declarations.modes);
        let mut lists: Vec<&[RegId]> = classes.iter().map(|class| &class.members[..]).collect();
        // Row 0 means "no order of its own", so it is taken first.
        let mut rows = Interner::default();
        rows.intern(&[0; 1]);
        let modal_lists = classes
            .iter()
            .map(|class| class.order.as_ref())
            .chain(self.registers.sets.iter().map(Some));
        let mut orders: Cells = modal_lists
            .map(|modal: Option<&Modal<Vec<RegId>>>| {
                let Some(modal) = modal else { return 0 };
                let first = lists.len();
                lists.extend(modal.values().iter().map(Vec::as_slice));
                let row: Cells = (0..modes.choice_count())
                    .map(|choice| (first + modes.position(choice, modal.mask())) as u32)
                    .collect();
                let row = rows.intern(&row);
                rows.start(row) as u32
            })
            .collect();
        let sets = orders.split_off(classes.len());
        let ascending = lists.iter().map(|list| is_ascending(list).into()).collect();
        MemberTable {
            lists: structures::pooled(
                &Vec::from_iter(lists.iter().map(|list| cells(list.iter().copied()))),
                self.registers.list.len(),
            ),
            ascending,
            by_mode: rows.cells,
            orders,
            sets,
        }
    }
}

fn is_ascending(list: &[RegId]) -> bool {
    let mut at = 1;
    while at < list.len() && list[at - 1] < list[at] {
        at += 1;
    }
    at >= list.len()
}
