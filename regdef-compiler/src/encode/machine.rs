//! The tables of views, behaviour and existence. Each takes no bytes in a file that has none.

use super::{Cells, Model, cells, id_distance, lists, paged};
use crate::collections::{Interner, Run};
use crate::registers::{Behaviour, Rule};
use regdef_core::tables::{BehaviourTable, ExistenceTable, ViewTable};

impl Model<'_> {
    pub(super) fn view_table(&self) -> ViewTable<Cells> {
        let regs = &self.registers.list;
        let ids = &self.registers.layout.views;
        let mut rows = vec![0; if ids.is_empty() { 0 } else { regs.len() }];
        for (row, id) in (1..).zip(ids) {
            rows[id.0 as usize] = row;
        }
        let views = ids.iter().filter_map(|id| regs[*id].view.as_ref());
        let slices = views.clone().map(|view| {
            let slices = view.slices.iter();
            slices.flat_map(|slice| [slice.position, slice.address, slice.len]).collect::<Cells>()
        });
        ViewTable {
            rows: paged::plain(rows),
            slices: lists::shared(slices),
            owners: cells(views.map(|view| view.owner)),
        }
    }

    pub(super) fn behaviour_table(&self) -> BehaviourTable<Cells> {
        /// A rule is interned as its write, its holder and its start, and then its edges.
        const HEAD: usize = 3;

        let Behaviour { ones, locked, rules } = &self.registers.behaviour;
        let mut distinct = Interner::new();
        let default = distinct.intern(&[0; HEAD]);
        let ruled = self.registers.list.ids().take(if rules.is_empty() { 0 } else { usize::MAX });
        let rule_of = cells(ruled.map(|reg| {
            let Some(Rule { write, above, read_only }) = rules.get(&reg) else { return default };
            let holder = above.map_or(0, |above| id_distance(reg.0, above.holder.0));
            let start = above.map_or(0, |above| above.position);
            distinct.intern(&[vec![*write as u32, holder, start], edges(read_only)].concat())
        }));
        let column = |at: usize| distinct.lists().map(|rule| rule[at]).collect();
        BehaviourTable {
            ones: lists::shared([edges(ones)]),
            locked: lists::shared([edges(locked)]),
            rules: paged::plain(rule_of),
            writes: column(0),
            holders: column(1),
            starts: column(2),
            read_only: lists::shared(distinct.lists().map(|rule| &rule[HEAD..])),
        }
    }

    pub(super) fn existence_table(&self) -> ExistenceTable<Cells> {
        let existence = &self.registers.existence;
        ExistenceTable {
            rows: paged::plain(cells(existence.row_of.iter().copied())),
            lacking: lists::bands(existence.rows.lists().map(<[u32]>::to_vec)),
        }
    }
}

fn edges(runs: &[Run]) -> Cells {
    runs.iter().flat_map(|run| [run.start, run.end]).collect()
}
