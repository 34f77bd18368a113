//! The tables that say what each class is, and which registers it holds.

use super::lattice::Ranking;
use super::{Cells, Model, cells, lists, only, optional, wide};
use crate::classes::{Class, Question, Seat, Spill};
use crate::collections::{Distinct, Interner, bits};
use crate::declarations::ClassProperties;
use crate::ids::{ClassId, Id, IndexId, numbers};
use regdef_tables::{ClassTable, DerivationKind, MembershipTable};
use std::cmp::Reverse;

/// What classes that are alike have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Profile<'a> {
    bits: u32,
    spill: Spill,
    properties: &'a ClassProperties,
}

impl Model<'_> {
    pub(super) fn class_table(&self, ranking: &Ranking) -> ClassTable<Cells> {
        let classes = &self.classes.list;
        let mut profiles = Distinct::default();
        let profile_of = cells(classes.iter().map(|class| {
            profiles.id(Profile {
                bits: class.bits,
                spill: class.spill,
                properties: &class.properties,
            })
        }));
        let column = |cell: fn(&Profile<'_>) -> u32| profiles.list.iter().map(cell).collect();
        let sub_classes = classes.ids().map(|class| self.allocatable_sub_class(class, ranking));
        ClassTable {
            declared_count: only(self.classes.declared_count),
            profile_of,
            bits: column(|profile| profile.bits),
            spill_bits: column(|profile| profile.spill.bits),
            align: column(|profile| profile.spill.align),
            copy_costs: column(|profile| profile.properties.copy_cost.map_or(0, |cost| cost + 1)),
            priorities: column(|profile| profile.properties.priority),
            allocatable: column(|profile| profile.properties.is_allocatable.into()),
            flags: profiles
                .list
                .iter()
                .flat_map(|profile| wide(profile.properties.flags))
                .collect(),
            types: lists::shared(
                profiles.list.iter().map(|profile| numbers(&profile.properties.types)),
            ),
            empty: classes.iter().map(|class| class.members.is_empty().into()).collect(),
            allocatable_sub_classes: sub_classes.map(optional).collect(),
            derivations: classes.iter().flat_map(derivation).collect(),
        }
    }

    /// `class` if it is allocatable, or else its largest sub-class that is.
    fn allocatable_sub_class(&self, class: ClassId, ranking: &Ranking) -> Option<ClassId> {
        let classes = self.classes;
        let is_allocatable = |class: &ClassId| classes.list[*class].properties.is_allocatable;
        if is_allocatable(&class) {
            return Some(class);
        }
        let component = classes.closure.component_of(classes.signature_of[class]?);
        let neighbours = ranking.classes_of(component).iter().copied();
        let subs = neighbours
            .filter(is_allocatable)
            .filter(|sub| classes.common(*sub, class) == Some(*sub));
        subs.min_by_key(|sub| (Reverse(classes.list[*sub].size()), *sub))
    }

    pub(super) fn membership_table(&self, ranking: &Ranking) -> MembershipTable<Cells> {
        let groups = &self.classes.groups;
        let stride = self.classes.list.len().div_ceil(8);
        // Row 0 is for the registers that are in no class.
        let mut rows = Interner::new();
        rows.intern(&vec![0; stride]);
        let mut minimal = vec![0];
        let mut base = vec![0];
        let row_of_group = groups.list.map(|group| {
            let Some(seat) = group.seat else { return 0 };
            let holders = self.classes_holding(seat, ranking);
            let mut bytes = vec![0; stride];
            for class in &holders {
                bytes[class.position() / 8] |= 1 << (class.position() % 8);
            }
            let row = rows.intern(&bytes);
            if row == minimal.len() {
                minimal.push(optional(holders.first().copied()));
                base.push(optional(holders.iter().copied().min()));
            }
            row as u32
        });
        let row_of = groups.of_reg.iter().map(|group| row_of_group[*group]).collect();
        MembershipTable { row_of, stride: only(stride), bits: rows.cells, minimal, base }
    }

    /// The classes that hold the group at `seat`, smallest first.
    fn classes_holding(&self, seat: Seat, ranking: &Ranking) -> Vec<ClassId> {
        let signatures = &self.classes.closure.signatures;
        let holds = |class: &ClassId| {
            let signature = self.classes.signature_of[*class];
            signature.is_some_and(|id| bits::has(signatures.get(id).members, seat.position))
        };
        ranking.classes_of(seat.component).iter().copied().filter(holds).collect()
    }
}

/// The cells that `ClassTable::derivation` reads.
fn derivation(class: &Class) -> [u32; 4] {
    const NO_CLASS: ClassId = ClassId(0);
    const NO_INDEX: IndexId = IndexId(0);
    let cells = |kind: DerivationKind, class: ClassId, index: IndexId, other: ClassId| {
        [kind as u32, class.0, index.0, other.0]
    };
    match class.derivation {
        None => cells(DerivationKind::Declared, NO_CLASS, NO_INDEX, NO_CLASS),
        Some(Question::Common(a, b)) => cells(DerivationKind::Common, a, NO_INDEX, b),
        Some(Question::WithSubReg { class, index }) => {
            cells(DerivationKind::WithSubReg, class, index, NO_CLASS)
        }
        Some(Question::WithSubRegIn { class, index, part_class }) => {
            cells(DerivationKind::WithSubRegIn, class, index, part_class)
        }
    }
}
