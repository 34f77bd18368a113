//! Finds the classes that cannot be allocatable in TableGen.
//!
//! For register pressure, `llvm-tblgen` raises the weights of units until all registers that
//! allocatable classes link together weigh the same. If one of those holds another and more, as
//! in a class of both single registers and their pairs, it never stops.

use regdef_compiler::runtime::{Class, Reg};
use regdef_core::{Enumerated, Register, RegisterClass};
use std::collections::{BTreeSet, HashMap};

/// Registers sorted into kinds: those of one kind have the same classes and number of units.
struct Kinds {
    /// For each kind, the positions of its classes.
    classes: Vec<Vec<usize>>,
    /// A kind, that of a sub-register, and whether the first has more units.
    holds: BTreeSet<(usize, usize, bool)>,
}

/// Those of the allocatable `classes` that must be written as not allocatable. Earlier ones win.
pub fn unweighable(classes: &[Class], alias_pairs: &[[usize; 2]]) -> Vec<Class> {
    let kinds = Kinds::new(classes, alias_pairs);
    let (mut groups, mut refused): (Vec<usize>, _) =
        ((0..kinds.classes.len()).collect(), Vec::new());
    for (at, class) in classes.iter().enumerate() {
        let members =
            kinds.classes.iter().zip(&groups).filter(|(classes, _)| classes.contains(&at));
        let linked: BTreeSet<usize> = members.map(|(_, group)| *group).collect();
        let merge =
            |group: &usize| *linked.first().filter(|_| linked.contains(group)).unwrap_or(group);
        let merged: Vec<usize> = groups.iter().map(merge).collect();
        if linked.len() < 2 || kinds.can_be_weighed(&merged) {
            groups = merged;
        } else {
            refused.push(*class);
        }
    }
    refused
}

impl Kinds {
    fn new(classes: &[Class], alias_pairs: &[[usize; 2]]) -> Self {
        let id = |reg: Reg| usize::from(reg.id());
        // LLVM has a unit for each register without parts, and for each alias pair.
        let mut own: Vec<usize> =
            Reg::all().iter().map(|reg| reg.parts().next().is_none().into()).collect();
        alias_pairs.iter().flatten().for_each(|reg| own[*reg] += 1);
        let mut memberships = vec![Vec::new(); own.len()];
        for (at, class) in classes.iter().enumerate() {
            class.members().iter().for_each(|member| memberships[id(*member)].push(at));
        }
        let subs: Vec<Vec<usize>> =
            Reg::all().iter().map(|reg| reg.sub_regs().map(|(_, sub)| id(sub)).collect()).collect();

        let (mut known, mut classes) = (HashMap::new(), Vec::new());
        let kind_and_units = |(reg, memberships): (usize, &Vec<usize>)| {
            let units = own[reg] + subs[reg].iter().map(|sub| own[*sub]).sum::<usize>();
            // A register in no class is linked to nothing.
            let kind = (!memberships.is_empty()).then(|| {
                *known.entry((memberships.clone(), units)).or_insert_with(|| {
                    classes.push(memberships.clone());
                    classes.len() - 1
                })
            });
            kind.map(|kind| (kind, units))
        };
        let of_reg: Vec<_> = memberships.iter().enumerate().map(kind_and_units).collect();
        let mut holds = BTreeSet::new();
        for (whole, subs) in of_reg.iter().zip(&subs) {
            let pairs = subs.iter().filter_map(|sub| whole.zip(of_reg[*sub]));
            holds.extend(pairs.map(|((whole, more), (sub, fewer))| (whole, sub, more > fewer)));
        }
        Self { classes, holds }
    }

    /// Whether each group of kinds can have one weight. `groups` names the group of each kind.
    fn can_be_weighed(&self, groups: &[usize]) -> bool {
        let mut weights = vec![0; groups.len()];
        // Without a circle, each round settles at least one more group.
        (0..=groups.len()).any(|_| {
            let before = weights.clone();
            for &(whole, sub, is_more) in &self.holds {
                let least = weights[groups[sub]] + usize::from(is_more);
                weights[groups[whole]] = weights[groups[whole]].max(least);
            }
            weights == before
        })
    }
}
