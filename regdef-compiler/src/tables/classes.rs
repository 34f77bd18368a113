//! The tables that say what each class is, and which registers it holds.

use super::lattice::Ranking;
use super::{Cells, Model, cells, optional, structures, wide};
use crate::classes::{ClassId, Question};
use crate::collections::{Interner, bits};
use regdef_core::tables::{ClassTable, DerivationKind, MembershipTable};
use std::cmp::Reverse;
use std::ops::Range;

impl Model<'_> {
    pub(super) fn class_table(&self, ranking: &Ranking) -> ClassTable<Cells> {
        let classes = &self.classes.list;
        let mut profiles = Interner::default();
        let profile_of = cells(classes.iter().map(|class| {
            let properties = &class.properties;
            let (copy_cost, [low, high]) =
                (properties.copy_cost.map_or(0, |cost| cost + 1), wide(properties.flags));
            let fixed = [
                class.bits,
                class.spill_bits,
                class.align,
                copy_cost,
                properties.priority,
                properties.is_allocatable.into(),
                low,
                high,
            ];
            profiles.intern(&[&fixed[..], &cells(properties.types.iter().copied())].concat())
        }));
        let field = |range: Range<usize>| {
            profiles.lists().flat_map(|profile| profile[range.clone()].to_vec()).collect()
        };
        let derivation = |class: &crate::classes::Class| match class.derivation {
            None => [DerivationKind::Declared as usize, 0, 0, 0],
            Some(Question::Common(a, b)) => [DerivationKind::Common as usize, a, 0, b],
            Some(Question::WithSubReg { class, index }) => {
                [DerivationKind::WithSubReg as usize, class, index, 0]
            }
            Some(Question::WithSubRegIn { class, index, part_class }) => {
                [DerivationKind::WithSubRegIn as usize, class, index, part_class]
            }
        };
        ClassTable {
            declared_count: vec![self.classes.declared_count as u32],
            profile_of,
            bits: field(0..1),
            spill_bits: field(1..2),
            align: field(2..3),
            copy_costs: field(3..4),
            priorities: field(4..5),
            allocatable: field(5..6),
            flags: field(6..8),
            types: structures::lists(profiles.lists().map(|profile| &profile[8..])),
            empty: classes.iter().map(|class| class.members.is_empty().into()).collect(),
            allocatable_sub_classes: (0..classes.len())
                .map(|class| optional(self.allocatable_sub_class(class, ranking)))
                .collect(),
            derivations: cells(classes.iter().flat_map(derivation)),
        }
    }

    fn allocatable_sub_class(&self, class: ClassId, ranking: &Ranking) -> Option<ClassId> {
        let classes = &self.classes.list;
        let is_allocatable = |class: &ClassId| classes[*class].properties.is_allocatable;
        if is_allocatable(&class) {
            return Some(class);
        }
        let neighbours =
            ranking.neighbours(self.classes.key_of[class]?, self.classes).iter().copied();
        let subs = neighbours
            .filter(is_allocatable)
            .filter(|sub| self.classes.common(*sub, class) == Some(*sub));
        subs.min_by_key(|sub| {
            (
                Reverse(classes[*sub].members.len()),
                classes[*sub].spill_bits,
                classes[*sub].align,
                *sub,
            )
        })
    }

    pub(super) fn membership_table(&self, ranking: &Ranking) -> MembershipTable<Cells> {
        let (classes, groups) = (self.classes, &self.classes.groups);
        let stride = classes.list.len().div_ceil(8);
        let (mut rows, mut minimal, mut base) = (Interner::default(), vec![0], vec![0]);
        rows.intern(&vec![0; stride]);
        let row_of_group = cells(groups.list.iter().map(|group| {
            let Some((component, position)) = group.place else { return 0 };
            let holds = |class: &ClassId| {
                classes.key_of[*class]
                    .is_some_and(|key| bits::has(classes.closure.group_bits(key), position))
            };
            let holders: Vec<ClassId> =
                ranking.component(component).iter().copied().filter(holds).collect();
            let mut bytes = vec![0; stride];
            holders.iter().for_each(|class| bytes[class / 8] |= 1 << (class % 8));
            let row = rows.intern(&bytes);
            if row == minimal.len() {
                minimal.push(optional(holders.first().copied()));
                base.push(optional(holders.iter().copied().min()));
            }
            row
        }));
        let group_of = groups.of_reg.iter().map(|group| row_of_group[*group as usize]).collect();
        MembershipTable { group_of, stride: vec![stride as u32], bits: rows.cells, minimal, base }
    }
}
