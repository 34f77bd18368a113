//! The table of the ordered members of classes and sets.

use super::{Cells, Model, cells, lists};
use crate::collections::Interner;
use crate::declarations::Modal;
use crate::ids::{RegId, numbers};
use regdef_core::tables::MemberTable;

/// A shorter list is searched as quickly member by member.
const LONG_LIST: usize = 64;
/// The search looks for no longer run than this.
const LONGEST_RUN: u32 = 64;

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
            shortest_runs: self.shortest_runs(&all),
            by_mode: rows.cells,
            orders,
            sets,
        }
    }

    fn shortest_runs(&self, lists: &[Cells]) -> Cells {
        let first_runs = Vec::from_iter(self.registers.overlap.units.iter().map(|runs| runs[0]));
        let shortest_run = |list: &Cells| {
            let mut shortest = LONGEST_RUN;
            let mut next_start = 0;
            let mut at = 0;
            while at < list.len() {
                let run = &first_runs[list[at] as usize];
                if run.start < next_start {
                    return 0;
                }
                if run.end - run.start < shortest {
                    shortest = run.end - run.start;
                }
                next_start = run.start + 1;
                at += 1;
            }
            shortest
        };
        let classes = self.classes.list.iter().map(|class| class.derivation.is_none());
        let is_declared = classes.chain(std::iter::repeat(true));
        let worth_it = |(list, is_declared): (&Cells, bool)| {
            if is_declared && list.len() >= LONG_LIST { shortest_run(list) } else { 0 }
        };
        let mut runs = Cells::from_iter(lists.iter().zip(is_declared).map(worth_it));
        // A column reads as zero past its end.
        runs.truncate(runs.iter().rposition(|run| *run != 0).map_or(0, |last| last + 1));
        runs
    }
}

fn is_ascending(list: &[u32]) -> bool {
    let mut at = 1;
    while at < list.len() && list[at - 1] < list[at] {
        at += 1;
    }
    at >= list.len()
}
