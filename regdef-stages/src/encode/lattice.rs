//! The table of how classes relate.

use super::lists::{self, Band};
use super::{Cells, Model, cells, only, optional};
use crate::classes::{Classes, Match};
use crate::collections::Arrange;
use crate::ids::{ClassId, ComponentId, Id, IdVec, SignatureId, numbers};
use regdef_tables::LatticeTable;
use std::ops::Range;

/// The classes that have members, by component, and within one so that each precedes its
/// super-classes. Of classes with one signature, the preferred one is first.
pub(super) struct Ranking {
    by_rank: Vec<ClassId>,
    /// An empty class has a rank past the last, where every answer is none.
    of_class: IdVec<ClassId, usize>,
    of_signature: IdVec<SignatureId, Vec<usize>>,
    of_component: IdVec<ComponentId, Range<usize>>,
}

impl Ranking {
    pub fn of(classes: &Classes) -> Self {
        let closure = &classes.closure;
        let mut components = closure.by_component.map(|_| Vec::new());
        for (class, signature) in classes.signature_of.entries() {
            signature.iter().for_each(|it| components[closure.component_of(*it)].push(class));
        }
        let mut by_rank = Vec::new();
        let mut of_component = IdVec::default();
        for component in components.iter_mut() {
            component.arrange_by(|class| {
                let class = &classes.list[*class];
                (class.size(), !class.properties.is_allocatable)
            });
            of_component.push(by_rank.len()..by_rank.len() + component.len());
            by_rank.append(component);
        }
        let mut of_class = classes.list.map(|_| by_rank.len());
        let mut of_signature = classes.best.map(|_| Vec::new());
        for (rank, &class) in by_rank.iter().enumerate() {
            of_class[class] = rank;
            classes.signature_of[class].iter().for_each(|it| of_signature[*it].push(rank));
        }
        Self { by_rank, of_class, of_signature, of_component }
    }

    pub fn classes_of(&self, component: ComponentId) -> &[ClassId] {
        &self.by_rank[self.of_component[component].clone()]
    }
}

impl Model<'_> {
    pub(super) fn lattice_table(&self, ranking: &Ranking) -> LatticeTable<Cells> {
        let classes = self.classes;
        let closure = &classes.closure;
        let index_count = self.registers.sub_regs.indices.len();
        // A root that has any part gets a row for each index.
        let mut first_rows = closure.roots.map(|_| None);
        let mut with = Vec::new();
        let mut matching = Vec::new();
        for parts in &closure.root_parts {
            let first_row = *first_rows[parts.root].get_or_insert(with.len());
            with.resize(first_row + index_count, 0);
            matching.resize(first_row + index_count, Band::default());
            let row = first_row + parts.index.position();
            with[row] = self.rank_cell(parts.having, ranking);
            matching[row] = self.matching_row(&parts.matches, ranking);
        }
        let first_row = |class| classes.root_of(class).and_then(|root| first_rows[root]);
        LatticeTable {
            index_count: only(index_count),
            root_count: only(closure.roots.len()),
            ranks: numbers(&ranking.of_class),
            by_rank: numbers(&ranking.by_rank),
            common: lists::bands(classes.list.ids().map(|class| self.common_row(class, ranking))),
            rows: cells(classes.list.ids().map(|class| first_row(class).unwrap_or(with.len()))),
            roots: cells(closure.roots.iter().map(|root| classes.best[*root])),
            with,
            matching: lists::bands(matching),
        }
    }

    /// The rank of the class that stands for `signature`, plus one.
    fn rank_cell(&self, signature: SignatureId, ranking: &Ranking) -> u32 {
        optional(Some(ranking.of_class[self.classes.best[signature]]))
    }

    /// What `class` shares with the class at each rank.
    fn common_row(&self, class: ClassId, ranking: &Ranking) -> Band {
        let Some(signature) = self.classes.signature_of[class] else { return Band::default() };
        let component = self.classes.closure.component_of(signature);
        let neighbours = ranking.classes_of(component).iter();
        Band {
            first_column: ranking.of_component[component].start,
            cells: neighbours.map(|other| optional(self.classes.common(class, *other))).collect(),
        }
    }

    /// For the class of parts at each rank, the members of a root that `matches` gives it.
    fn matching_row(&self, matches: &[Match], ranking: &Ranking) -> Band {
        let closure = &self.classes.closure;
        let ranks = matches.iter().map(|it| &ranking.of_component[closure.component_of(it.parts)]);
        let first_column = ranks.clone().map(|ranks| ranks.start).min().unwrap_or(0);
        let end = ranks.map(|ranks| ranks.end).max().unwrap_or(0);
        let mut cells = vec![0; end - first_column];
        for &Match { parts, members } in matches {
            for rank in &ranking.of_signature[parts] {
                cells[rank - first_column] = self.rank_cell(members, ranking);
            }
        }
        Band { first_column, cells }
    }
}
