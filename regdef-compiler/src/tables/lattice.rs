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
        // An empty class gets a rank and a root past the last, where every answer is none.
        let (mut ranks, mut ranks_of_key) =
            (vec![ranking.by_rank.len(); classes.list.len()], vec![Vec::new(); closure.keys.len()]);
        for (rank, class) in ranking.by_rank.iter().enumerate() {
            ranks[*class] = rank;
            classes.key_of[*class].iter().for_each(|key| ranks_of_key[*key].push(rank));
        }
        let root_of = classes.key_of.iter().map(|key| {
            let root = key.and_then(|key| {
                closure.roots.iter().position(|root| closure.is_within(key, *root))
            });
            root.unwrap_or(closure.roots.len())
        });
        let common = classes.key_of.iter().enumerate().map(|(class, key)| {
            let Some(key) = *key else { return (0, Vec::new()) };
            let row = ranking
                .neighbours(key, classes)
                .iter()
                .map(|other| optional(classes.common(class, *other)));
            (ranking.starts[closure.keys[key].component], row.collect())
        });

        let mut with = vec![0; closure.roots.len() * index_count];
        let mut matching = vec![(0, Vec::new()); with.len()];
        for parts in &closure.root_parts {
            let at = parts.root * index_count + parts.index;
            with[at] = optional(Some(classes.best[parts.with]));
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
                    .for_each(|rank| row[rank - low] = optional(Some(classes.best[*answer])));
            }
            matching[at] = (low, row);
        }
        LatticeTable {
            counts: cells([index_count, closure.roots.len()]),
            ranks: cells(ranks),
            by_rank: cells(ranking.by_rank.iter().copied()),
            common: structures::bands(common),
            root_of: cells(root_of),
            roots: cells(closure.roots.iter().map(|root| classes.best[*root])),
            with,
            matching: structures::bands(matching),
        }
    }
}
