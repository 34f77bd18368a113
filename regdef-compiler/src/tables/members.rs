//! The table of the ordered members of classes and sets.

use super::{Cells, Model};
use crate::collections::Interner;
use crate::declarations::Modal;
use crate::registers::RegId;
use regdef_core::tables::{Lists, MemberTable};
use std::cmp::Reverse;

/// How many places are tried for a list before it gets cells of its own.
const TRIES: usize = 64;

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
            lists: pooled(&lists, self.registers.list.len()),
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

/// Stores `lists` so that one which is a stretch of a longer one takes no cells.
fn pooled(lists: &[&[RegId]], reg_count: usize) -> Lists<Cells> {
    let mut longest_first: Vec<usize> =
        (0..lists.len()).filter(|list| !lists[*list].is_empty()).collect();
    longest_first.sort_by_key(|list| Reverse(lists[*list].len()));
    let (mut pool, mut places) = (Vec::<RegId>::new(), vec![Vec::new(); reg_count]);
    let mut starts = vec![0; lists.len()];
    for id in longest_first {
        let list = lists[id];
        let found = places[list[0]]
            .iter()
            .take(TRIES)
            .copied()
            .find(|start: &usize| pool[*start..].starts_with(list));
        starts[id] = found.unwrap_or_else(|| {
            (pool.len()..).zip(list).for_each(|(place, reg)| places[*reg].push(place));
            pool.extend_from_slice(list);
            pool.len() - list.len()
        }) as u32;
    }
    Lists {
        starts,
        lens: super::cells(lists.iter().map(|list| list.len())),
        cells: super::cells(pool),
    }
}
