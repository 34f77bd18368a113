//! Finds the classes that cannot be allocatable in TableGen.
//!
//! For register pressure, `llvm-tblgen` raises the weights of units until all registers that
//! allocatable classes link together weigh the same. If one of those holds another and more, as
//! in a class of both single registers and their pairs, it never stops.
//!
//! Here the classes are added one by one, and each links its members into one *cluster*. A class is
//! refused if some cluster would then have to outweigh itself.

use crate::ids::{IdVec, id};
use regdef_compiler::runtime::{Class, Reg};
use regdef_core::{Enumerated, Register, RegisterClass};
use std::collections::{BTreeSet, HashMap};

id! {
    /// One of [`Sorts::list`]. A cluster goes by the id of its first sort.
    struct SortId;
}

/// Registers that are alike here. A large file has far fewer sorts than registers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sort {
    classes: Vec<Class>,
    /// How many units LLVM gives each.
    units: usize,
}

/// Some register of one sort has a sub-register of another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nesting {
    whole: SortId,
    sub: SortId,
}

struct Sorts {
    list: IdVec<SortId, Sort>,
    nestings: BTreeSet<Nesting>,
}

/// The cluster of each sort.
type Clusters = IdVec<SortId, SortId>;

/// Those of the allocatable `classes` that must be written as not allocatable. Earlier ones win.
pub fn unweighable(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> Vec<Class> {
    let sorts = Sorts::new(classes, alias_pairs);
    let mut clusters: Clusters = sorts.list.ids().collect();
    let mut refused = Vec::new();
    for &class in classes {
        match sorts.link(class, &clusters) {
            Some(merged) if sorts.can_be_weighed(&merged) => clusters = merged,
            Some(_) => refused.push(class),
            None => {}
        }
    }
    refused
}

impl Sorts {
    fn new(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> Self {
        let mut list = IdVec::default();
        let mut ids = HashMap::new();
        // A register in no class is linked to nothing.
        let id_of = |sort: &Sort| {
            let is_linked = !sort.classes.is_empty();
            is_linked.then(|| *ids.entry(sort.clone()).or_insert_with(|| list.push(sort.clone())))
        };
        let sort_ids: IdVec<Reg, Option<SortId>> = sort_of_each(classes, alias_pairs).map(id_of);

        let mut nestings = BTreeSet::new();
        for (reg, whole) in sort_ids.entries() {
            let Some(whole) = *whole else { continue };
            let subs = reg.sub_regs().filter_map(|(_, sub)| sort_ids[sub]);
            nestings.extend(subs.map(|sub| Nesting { whole, sub }));
        }
        Self { list, nestings }
    }

    /// `clusters`, with those that `class` has members in made one. `None` if they are one already.
    fn link(&self, class: Class, clusters: &Clusters) -> Option<Clusters> {
        let members = self.list.ids().filter(|sort| self.list[*sort].classes.contains(&class));
        let mut linked: BTreeSet<SortId> = members.map(|sort| clusters[sort]).collect();
        let first = linked.pop_first()?;
        let merged = |cluster: &SortId| if linked.contains(cluster) { first } else { *cluster };
        (!linked.is_empty()).then(|| clusters.map(merged))
    }

    /// Whether each cluster can have one weight, such that a register with more units than its
    /// sub-register is heavier, and no other is lighter.
    fn can_be_weighed(&self, clusters: &Clusters) -> bool {
        let mut weights = clusters.map(|_| 0);
        // Without a circle, each round settles at least one more cluster.
        (0..=clusters.len()).any(|_| {
            let before = weights.clone();
            for &Nesting { whole, sub } in &self.nestings {
                let has_more_units = self.list[whole].units > self.list[sub].units;
                let least = weights[clusters[sub]] + usize::from(has_more_units);
                weights[clusters[whole]] = weights[clusters[whole]].max(least);
            }
            weights == before
        })
    }
}

fn sort_of_each(classes: &[Class], alias_pairs: &[[Reg; 2]]) -> IdVec<Reg, Sort> {
    // LLVM has a unit for each register without parts. It also weighs that of each alias pair,
    // though it holds no bits.
    let mut own_units: IdVec<Reg, usize> =
        Reg::all().iter().map(|reg| reg.parts().next().is_none().into()).collect();
    for &aliased in alias_pairs.iter().flatten() {
        own_units[aliased] += 1;
    }
    let unclassed = Reg::all().iter().map(|reg| {
        let of_subs: usize = reg.sub_regs().map(|(_, sub)| own_units[sub]).sum();
        Sort { classes: Vec::new(), units: own_units[*reg] + of_subs }
    });
    let mut sorts: IdVec<Reg, Sort> = unclassed.collect();
    for class in classes {
        class.members().iter().for_each(|member| sorts[*member].classes.push(*class));
    }
    sorts
}
