//! Finds the classes that cannot be allocatable in TableGen.
//!
//! For register pressure, `llvm-tblgen` raises the weights of units until all registers that
//! allocatable classes link together weigh the same. If one of those holds another and more, as
//! in a class of both single registers and their pairs, it never stops.
//!
//! Here the classes are added one by one, and each links its members into one *group*. A class is
//! refused if some group would then have to outweigh itself.

use crate::ids::{IdVec, id};
use regdef_compiler::runtime::{Class, Reg};
use regdef_core::{Enumerated, Register, RegisterClass};
use std::collections::{BTreeSet, HashMap};

id! {
    /// One of [`Kinds::list`]. A group goes by the id of its first kind.
    struct KindId;
}

/// Registers that are alike here. A large file has far fewer kinds than registers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    classes: Vec<Class>,
    /// How many units LLVM gives each.
    units: usize,
}

/// Some register of one kind has a sub-register of another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nesting {
    whole: KindId,
    sub: KindId,
}

struct Kinds {
    list: IdVec<KindId, Kind>,
    nestings: BTreeSet<Nesting>,
}

/// The group of each kind.
type Groups = IdVec<KindId, KindId>;

/// Those of the allocatable `classes` that must be written as not allocatable. Earlier ones win.
pub fn unweighable(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> Vec<Class> {
    let kinds = Kinds::new(classes, alias_pairs);
    let mut groups: Groups = kinds.list.ids().collect();
    let mut refused = Vec::new();
    for &class in classes {
        match kinds.link(class, &groups) {
            Some(merged) if kinds.can_be_weighed(&merged) => groups = merged,
            Some(_) => refused.push(class),
            None => {}
        }
    }
    refused
}

impl Kinds {
    fn new(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> Self {
        let mut list = IdVec::default();
        let mut ids = HashMap::new();
        // A register in no class is linked to nothing.
        let id_of = |kind: &Kind| {
            let is_linked = !kind.classes.is_empty();
            is_linked.then(|| *ids.entry(kind.clone()).or_insert_with(|| list.push(kind.clone())))
        };
        let kind_ids: IdVec<Reg, Option<KindId>> = kind_of_each(classes, alias_pairs).map(id_of);

        let mut nestings = BTreeSet::new();
        for (reg, whole) in kind_ids.entries() {
            let Some(whole) = *whole else { continue };
            let subs = reg.sub_regs().filter_map(|(_, sub)| kind_ids[sub]);
            nestings.extend(subs.map(|sub| Nesting { whole, sub }));
        }
        Self { list, nestings }
    }

    /// `groups`, with those that `class` has members in made one. `None` if they are one already.
    fn link(&self, class: Class, groups: &Groups) -> Option<Groups> {
        let members = self.list.ids().filter(|kind| self.list[*kind].classes.contains(&class));
        let mut linked: BTreeSet<KindId> = members.map(|kind| groups[kind]).collect();
        let first = linked.pop_first()?;
        let merged = |group: &KindId| if linked.contains(group) { first } else { *group };
        (!linked.is_empty()).then(|| groups.map(merged))
    }

    /// Whether each group can have one weight, such that a register with more units than its
    /// sub-register is heavier, and no other is lighter.
    fn can_be_weighed(&self, groups: &Groups) -> bool {
        let mut weights = groups.map(|_| 0);
        // Without a circle, each round settles at least one more group.
        (0..=groups.len()).any(|_| {
            let before = weights.clone();
            for &Nesting { whole, sub } in &self.nestings {
                let has_more_units = self.list[whole].units > self.list[sub].units;
                let least = weights[groups[sub]] + usize::from(has_more_units);
                weights[groups[whole]] = weights[groups[whole]].max(least);
            }
            weights == before
        })
    }
}

fn kind_of_each(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> IdVec<Reg, Kind> {
    // LLVM has a unit for each register without parts. It also weighs that of each alias pair,
    // though it holds no bits.
    let mut own_units: IdVec<Reg, usize> =
        Reg::all().iter().map(|reg| reg.parts().next().is_none().into()).collect();
    for &aliased in alias_pairs.iter().flatten() {
        own_units[aliased] += 1;
    }
    let unclassed = Reg::all().iter().map(|reg| {
        let of_subs: usize = reg.sub_regs().map(|(_, sub)| own_units[sub]).sum();
        Kind { classes: Vec::new(), units: own_units[*reg] + of_subs }
    });
    let mut kinds: IdVec<Reg, Kind> = unclassed.collect();
    for class in classes {
        class.members().iter().for_each(|member| kinds[*member].classes.push(*class));
    }
    kinds
}
