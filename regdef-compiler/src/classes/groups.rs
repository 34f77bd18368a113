//! Sorts registers into groups that no class, declared or inferred, can tell apart.
//!
//! Registers are in one group if they are in the same declared classes and have, at each index,
//! sub-registers of one group. Inference then works on hundreds of groups, not thousands of
//! registers.

use super::Class;
use crate::collections::{Interner, UnionFind};
use crate::registers::Registers;

pub(crate) struct Group {
    pub size: usize,
    /// The index and the group of each sub-register.
    pub parts: Vec<(usize, usize)>,
    /// Its component, and its position there; `None` if it is in no class.
    pub place: Option<(usize, usize)>,
}

pub(crate) struct Groups {
    pub of_reg: Vec<u32>,
    pub list: Vec<Group>,
    /// The groups that classes link together. Each class lies within one such *component*.
    pub components: Vec<Vec<usize>>,
    /// The groups of each declared class.
    pub of_class: Vec<Vec<usize>>,
}

pub(super) fn find(classes: &[Class], registers: &Registers) -> Groups {
    let (count, sub_regs) = (registers.list.len(), &registers.sub_regs);
    // Each class splits every membership so far in two. `splits[m]` is the class that last split
    // `m`, and the membership that its members moved to.
    let (mut memberships, mut splits) = (vec![0; count], vec![(usize::MAX, 0)]);
    for (id, class) in classes.iter().enumerate() {
        for member in &class.members {
            let old = memberships.as_slice()[*member];
            if splits.as_slice()[old].0 != id {
                splits[old] = (id, splits.len());
                splits.push((usize::MAX, 0));
            }
            memberships.as_mut_slice()[*member] = splits.as_slice()[old].1;
        }
    }

    let mut shapes = Interner::default();
    let shape_of: Vec<usize> =
        sub_regs.forms.iter().map(|form| shapes.intern(&form.indices)).collect();
    let (mut of_reg, mut list) = (vec![0u32; count], Vec::<Group>::new());
    let (mut signatures, mut signature) =
        (Interner::default(), vec![0; sub_regs.indices.len() + 2]);
    for &reg in &sub_regs.smallest_first {
        let (subs, cells, groups) =
            (sub_regs.of(reg), signature.as_mut_slice(), of_reg.as_mut_slice());
        (cells[0], cells[1]) =
            (memberships[reg] as u32, shape_of[sub_regs.form_of[reg] as usize] as u32);
        let mut at = 0;
        while at < subs.len() {
            cells[at + 2] = groups[subs[at] as usize];
            at += 1;
        }
        let group = signatures.intern(&cells[..at + 2]);
        if group == list.len() {
            let parts = sub_regs
                .indices_of(reg)
                .iter()
                .zip(&cells[2..])
                .map(|(index, part)| (*index as usize, *part as usize));
            list.push(Group { size: 0, parts: parts.collect(), place: None });
        }
        groups[reg] = group as u32;
        list[group].size += 1;
    }

    let (mut linked, mut last_class) = (UnionFind::new(list.len()), vec![usize::MAX; list.len()]);
    let mut of_class = Vec::new();
    for (id, class) in classes.iter().enumerate() {
        let mut groups = Vec::new();
        for member in &class.members {
            let group = of_reg.as_slice()[*member] as usize;
            if std::mem::replace(&mut last_class.as_mut_slice()[group], id) != id {
                groups.push(group);
                linked.join(groups[0], group);
            }
        }
        of_class.push(groups);
    }
    let mut components = Vec::<Vec<usize>>::new();
    for group in (0..list.len()).filter(|group| last_class[*group] != usize::MAX) {
        let component =
            list[linked.find(group)].place.map_or(components.len(), |(component, _)| component);
        components.resize(components.len().max(component + 1), Vec::new());
        list[group].place = Some((component, components[component].len()));
        components[component].push(group);
    }
    Groups { of_reg, list, components, of_class }
}
