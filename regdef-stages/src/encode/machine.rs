//! The tables of views, selections, behaviour and existence. Each takes no bytes in a file that has none.

use super::{Cells, Model, cells, id_distance, lists, optional, paged};
use crate::collections::{Arrange, Interner, Run};
use crate::registers::Selection;
use regdef_tables::{BehaviourTable, ExistenceTable, SelectionTable, ViewTable};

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

    pub(super) fn selection_table(&self) -> SelectionTable<Cells> {
        let (selections, segments) = (&self.registers.selections, &self.registers.layout.segments);
        let selector = |selection: &Selection| {
            let mut pairs = Cells::new();
            for segment in selection.fields.iter().flat_map(|field| &segments[*field]) {
                let in_two_bytes = segment.len.min(16 - segment.address % 8);
                pairs.extend([segment.address, in_two_bytes]);
                if in_two_bytes < segment.len {
                    pairs.extend([segment.address + in_two_bytes, segment.len - in_two_bytes]);
                }
            }
            pairs
        };
        let of_row =
            |(row, it): (u32, &Selection)| segments[it.reg].iter().map(move |piece| (row, *piece));
        let mut pieces = Vec::from_iter((0..).zip(selections).flat_map(of_row));
        pieces.arrange_by(|(_, piece)| piece.address);
        let choices = |it: &Selection| Cells::from_iter(it.choices.iter().copied().map(optional));
        SelectionTable {
            regs: lists::shared([cells(selections.iter().map(|it| it.reg))]),
            fields: lists::shared(selections.iter().map(|it| cells(it.fields.iter().copied()))),
            selectors: lists::shared(selections.iter().map(selector)),
            choices: lists::shared(selections.iter().map(choices)),
            ends: lists::shared([Cells::from_iter(
                pieces.iter().map(|(_, it)| it.addresses().end),
            )]),
            starts: pieces.iter().map(|(_, piece)| piece.address).collect(),
            rows: pieces.iter().map(|(row, _)| *row).collect(),
            positions: pieces.iter().map(|(_, piece)| piece.position).collect(),
        }
    }

    pub(super) fn behaviour_table(&self) -> BehaviourTable<Cells> {
        /// A rule is interned as a cell for each of four columns, and then its edges.
        const TUPLE: [u32; 4] = [1, 0, 0, 0];

        let regs = &self.registers.list;
        let behaviour = &self.registers.behaviour;
        let mut distinct = Interner::new();
        distinct.intern(&[0; TUPLE.len()]);
        let rule_of = cells(regs.entries().map(|(id, reg)| {
            if reg.owner.is_tuple() {
                return distinct.intern(&TUPLE);
            }
            let holder = behaviour.tops[id].map_or(0, |top| id_distance(id.0, top.holder.0));
            let start = behaviour.above(id, regs).map_or(0, |above| above.position);
            let mut rule = vec![0, behaviour.write(id) as u32, holder, start];
            rule.extend(edges(behaviour.read_only(id)));
            distinct.intern(&rule)
        }));
        let [tuples, writes, holders, starts] =
            std::array::from_fn(|at| distinct.lists().map(|rule| rule[at]).collect());
        BehaviourTable {
            ones: lists::shared([edges(&behaviour.ones)]),
            locked: lists::shared([edges(&behaviour.locked)]),
            constant: lists::shared([edges(&behaviour.constant)]),
            scaled: lists::shared([cells(behaviour.scaled.iter().copied())]),
            wholes: paged::plain(self.whole_distances()),
            rules: paged::plain(rule_of),
            tuples,
            writes,
            holders,
            starts,
            read_only: lists::shared(distinct.lists().map(|rule| &rule[TUPLE.len()..])),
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
