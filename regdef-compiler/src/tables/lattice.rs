//! The table of how classes relate.

use super::{Cells, Model, cells, optional, structures};
use crate::classes::{ClassId, Classes};
use regdef_core::tables::LatticeTable;
use std::cmp::Reverse;

/// The classes that have members, by component, and within one so that each precedes its
/// super-classes. Of classes with one key, the preferred one is first.
pub(super) struct Ranking {
    by_rank: Vec<ClassId>,
    /// Where each component starts, and where the last ends.
    starts: Vec<usize>,
}

impl Ranking {
    pub fn of(classes: &Classes) -> Self {
        let mut components = vec![Vec::new(); classes.closure.components.len()];
        for (class, key) in classes.key_of.iter().enumerate() {
            key.iter().for_each(|key| components[classes.closure.keys[*key].component].push(class));
        }
        let mut ranking = Self { by_rank: Vec::new(), starts: vec![0] };
        for mut component in components {
            component.sort_by_cached_key(|class| {
                let class = &classes.list[*class];
                (
                    class.members.len(),
                    Reverse(class.spill_bits),
                    Reverse(class.align),
                    !class.properties.is_allocatable,
                )
            });
            ranking.by_rank.extend(component);
            ranking.starts.push(ranking.by_rank.len());
        }
        ranking
    }

    pub fn component(&self, component: usize) -> &[ClassId] {
        &self.by_rank[self.starts[component]..self.starts[component + 1]]
    }

    /// The classes in the component of `key`.
    pub fn neighbours(&self, key: usize, classes: &Classes) -> &[ClassId] {
        self.component(classes.closure.keys[key].component)
    }
}

impl Model<'_> {
    pub(super) fn lattice_table(&self, ranking: &Ranking) -> LatticeTable<Cells> {
        let (classes, closure) = (self.classes, &self.classes.closure);
        let index_count = self.registers.sub_regs.indices.len();
        // An empty class gets a rank past the last, where every answer is none.
        let (mut ranks, mut ranks_of_key) =
            (vec![ranking.by_rank.len(); classes.list.len()], vec![Vec::new(); closure.keys.len()]);
        for (rank, class) in ranking.by_rank.iter().enumerate() {
            ranks[*class] = rank;
            classes.key_of[*class].iter().for_each(|key| ranks_of_key[*key].push(rank));
        }
        let common = classes.key_of.iter().enumerate().map(|(class, key)| {
            let Some(key) = *key else { return (0, Vec::new()) };
            let row = ranking
                .neighbours(key, classes)
                .iter()
                .map(|other| optional(classes.common(class, *other)));
            (ranking.starts[closure.keys[key].component], row.collect())
        });

        let rank_cell = |key: usize| ranks[classes.best[key]] as u32 + 1;
        let (mut with, mut matching, mut first_rows) =
            (Vec::new(), Vec::new(), vec![None; closure.roots.len()]);
        for parts in &closure.root_parts {
            let first = *first_rows[parts.root].get_or_insert(with.len());
            with.resize(first + index_count, 0);
            matching.resize(with.len(), (0, Vec::new()));
            let at = first + parts.index;
            with[at] = rank_cell(parts.with);
            let (mut low, mut end) = (usize::MAX, 0);
            for (part_key, _) in &parts.matching {
                let component = closure.keys[*part_key].component;
                (low, end) =
                    (low.min(ranking.starts[component]), end.max(ranking.starts[component + 1]));
            }
            let mut row = vec![0; end.saturating_sub(low)];
            for (part_key, answer) in &parts.matching {
                ranks_of_key[*part_key]
                    .iter()
                    .for_each(|rank| row[rank - low] = rank_cell(*answer));
            }
            matching[at] = (low, row);
        }
        LatticeTable {
            counts: cells([index_count, closure.roots.len()]),
            ranks: cells(ranks),
            by_rank: cells(ranking.by_rank.iter().copied()),
            common: structures::bands(common),
            rows: cells((0..classes.list.len()).map(|class| {
                classes.root_of(class).and_then(|root| first_rows[root]).unwrap_or(with.len())
            })),
            roots: cells(closure.roots.iter().map(|root| classes.best[*root])),
            with,
            matching: structures::bands(matching),
        }
    }
}
