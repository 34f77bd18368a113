//! The table of the ordered members of classes and sets.

use super::{Cells, Model, lists};
use crate::classes::Class;
use crate::collections::{Interner, Map};
use crate::declarations::{ModeMask, Modes};
use crate::ids::{RegId, numbers};
use crate::registers::Existence;
use regdef_tables::MemberTable;
use std::slice;

/// A shorter list is searched as quickly member by member.
const LONG_LIST: usize = 64;
/// The search looks for no longer run than this.
const LONGEST_RUN: u32 = 64;

/// Collects lists of registers, and rows that give one of those for each mode.
struct Builder<'a> {
    modes: &'a Modes,
    existence: &'a Existence,
    lists: Vec<Cells>,
    /// The lists after the classes' members, which many classes and modes have in common.
    known: Interner,
    rows: Interner,
}

impl Builder<'_> {
    fn add_list(&mut self, list: Cells) -> u32 {
        let first = self.lists.len() - self.known.len();
        let position = first + self.known.intern(&list);
        if position == self.lists.len() {
            self.lists.push(list);
        }
        position as u32
    }

    /// Adds the row for `written`, which has a list for each choice of the modes `mask`. In each mode
    /// the row leads to what the mode has of its list.
    fn add_row(&mut self, written: &[Vec<RegId>], mask: ModeMask) -> u32 {
        let Self { modes, existence, .. } = *self;
        let conditions = Vec::from_iter(written.iter().map(|regs| existence.rows_among(regs)));
        let deciding = mask | existence.mask;
        // Many choices lack the same registers, and a long list is slow to sift.
        let mut sifted = Map::default();
        let mut lists = Cells::new();
        for choice in modes.choices(deciding) {
            let nth = modes.position(choice, mask);
            let lacking = existence.rows_lacking(&conditions[nth], choice);
            lists.push(*sifted.entry((nth, lacking)).or_insert_with_key(|(_, lacking)| {
                self.add_list(existence.without(&written[nth], lacking))
            }));
        }
        let row = (0..modes.choice_count()).map(|choice| lists[modes.position(choice, deciding)]);
        let row = self.rows.intern(&Cells::from_iter(row));
        self.rows.start(row) as u32
    }

    fn add_order(&mut self, class: &Class) -> u32 {
        match &class.order {
            Some(order) => self.add_row(order.values(), order.mask()),
            None if self.existence.rows_among(&class.members).is_empty() => 0,
            None => self.add_row(slice::from_ref(&class.members), 0),
        }
    }
}

impl Model<'_> {
    pub(super) fn member_table(&self) -> MemberTable<Cells> {
        let classes = &self.classes.list;
        let sets = &self.registers.sets;
        let mut builder = Builder {
            modes: &self.declarations.modes,
            existence: &self.registers.existence,
            lists: classes.iter().map(|class| numbers(&class.members)).collect(),
            known: Interner::new(),
            rows: Interner::new(),
        };
        // Row 0 means "no order of its own", so it is taken first.
        builder.rows.intern(&[0]);
        let orders = classes.iter().map(|class| builder.add_order(class)).collect();
        let sets_in = sets.iter().map(|set| builder.add_row(set.values(), set.mask())).collect();
        let sets = sets.iter().map(|set| builder.add_list(numbers(set.by_default()))).collect();
        let Builder { lists: all, rows, .. } = builder;
        MemberTable {
            lists: lists::pooled(&all, self.registers.list.len()),
            ascending: all.iter().map(|list| is_ascending(list).into()).collect(),
            shortest_runs: self.shortest_runs(&all),
            by_mode: rows.cells,
            orders,
            sets,
            sets_in,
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
