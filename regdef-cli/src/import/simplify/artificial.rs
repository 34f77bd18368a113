//! Removes artificial registers.
//!
//! LLVM gives `EAX` the parts `AX` and `HAX`, where `HAX` only stands for the upper half. In a
//! block, bits that no part covers are a register's own, so `EAX` *absorbs* `HAX`. If two registers
//! absorb the same one, they still overlap there, and become aliases.

use super::parts;
use crate::ids::IdVec;
use crate::import::target::{Index, Part, Reg, RegId, Target};
use crate::notes::Notes;
use std::collections::BTreeSet;
use std::mem;

/// An artificial register that a class holds and no register does stands for no bits of another.
/// It is an operand, such as a stream to read from, so it counts as real.
pub fn keep_operands(target: &mut Target, notes: &mut Notes) {
    let parts: BTreeSet<RegId> = target.regs.iter().flat_map(Reg::part_regs).collect();
    let members = target.classes.iter().flat_map(|class| &class.members);
    for &id in members.filter(|id| !parts.contains(id)) {
        let reg = &mut target.regs[id];
        if reg.hints.made_by.is_none() && mem::take(&mut reg.hints.is_artificial) {
            notes.add("artificial registers that are operands are kept as plain ones", &reg.name);
        }
    }
}

/// For each register, the artificial ones that it has lost as parts, at any depth.
pub struct Absorbed(IdVec<RegId, BTreeSet<RegId>>);

impl Absorbed {
    pub fn new(target: &Target) -> Self {
        Self(target.regs.map(|_| BTreeSet::new()))
    }

    /// Replaces each artificial part of `whole` by the real registers in it.
    pub fn absorb_parts_of(&mut self, whole: RegId, target: &mut Target) {
        let mut real_parts = Vec::new();
        for part in mem::take(&mut target.regs[whole].parts) {
            if !target.regs[part.reg].hints.is_artificial {
                real_parts.push(part);
                continue;
            }
            let inside = self.0[part.reg].clone();
            self.0[whole].extend(inside.into_iter().chain([part.reg]));
            let end = end_of_own_bits(target, part);
            let hints = &mut target.regs[whole].hints;
            hints.artificial_end = hints.artificial_end.max(end);
            real_parts.extend(parts::open(target, part));
        }
        target.regs[whole].parts = real_parts;
    }

    /// Moves the aliases of artificial registers to their heirs, and aliases the heirs of each to
    /// one another. Each pair is then listed once, at the later of the two.
    pub fn keep_overlaps_as_aliases(&self, target: &mut Target) {
        let heirs = self.heirs(target);
        let mut earlier_aliases = target.regs.map(|_| BTreeSet::new());
        let mut pair = |a: RegId, b: RegId| _ = earlier_aliases[a.max(b)].insert(a.min(b));
        let are_apart = |a, b| target.closure(a).is_disjoint(&target.closure(b));
        for (id, reg) in target.regs.entries() {
            for &heir in &heirs[id] {
                let declared = reg.aliases.iter().flat_map(|alias| &heirs[*alias]);
                declared.filter(|other| **other != heir).for_each(|other| pair(heir, *other));
                // Heirs that share a real register overlap without an alias.
                let fellows = heirs[id].iter().filter(|it| heir < **it && are_apart(heir, **it));
                fellows.for_each(|other| pair(heir, *other));
            }
        }
        for (reg, aliases) in target.regs.iter_mut().zip(earlier_aliases) {
            reg.aliases = Vec::from_iter(aliases);
        }
    }

    /// The real registers that stand for each one: itself, or else those that absorbed it.
    fn heirs(&self, target: &Target) -> IdVec<RegId, Vec<RegId>> {
        let mut heirs = target.regs.map(|_| Vec::new());
        for real in target.regs.ids().filter(|id| !target.regs[*id].hints.is_artificial) {
            self.0[real].iter().chain([&real]).for_each(|reg| heirs[*reg].push(real));
        }
        heirs
    }
}

/// If an artificial part has bits that are in no real register: where it ends, or 0 if unknown.
fn end_of_own_bits(target: &Target, part: Part) -> Option<u64> {
    let Reg { parts, hints, .. } = &target.regs[part.reg];
    let has_own_bits = parts.is_empty() || hints.artificial_end.is_some() || !hints.is_covered;
    let Index { size, offset, .. } = target.indices[part.index];
    has_own_bits.then(|| offset.zip(size).map_or(0, |(offset, size)| offset + size))
}

/// Drops the artificial registers, which must be nobody's parts or aliases, and renumbers the rest.
pub fn remove(target: &mut Target, notes: &mut Notes) {
    let new_ids = keep_real(&mut target.regs, notes);
    let real = |old: RegId| new_ids[old].expect("no part or alias is artificial");
    for reg in target.regs.iter_mut() {
        reg.aliases.iter_mut().for_each(|alias| *alias = real(*alias));
        reg.parts.iter_mut().for_each(|part| part.reg = real(part.reg));
    }

    let renumber =
        |regs: &mut Vec<RegId>| *regs = regs.iter().filter_map(|old| new_ids[*old]).collect();
    renumber(&mut target.parts_first);
    target.sets.iter_mut().for_each(|set| renumber(&mut set.members));
    for mut class in mem::take(&mut target.classes) {
        let had_members = !class.members.is_empty();
        renumber(&mut class.members);
        class.alt_orders.iter_mut().for_each(renumber);
        if had_members && class.members.is_empty() {
            notes.add("classes that hold only artificial registers are left out", &class.name);
        } else {
            target.classes.push(class);
        }
    }
}

/// Gives each register's new id, by its old one.
fn keep_real(regs: &mut IdVec<RegId, Reg>, notes: &mut Notes) -> IdVec<RegId, Option<RegId>> {
    let new_ids = mem::take(regs).into_iter().map(|reg| {
        if reg.hints.is_artificial {
            notes.add("artificial registers are left out, and their overlaps kept", &reg.name);
            return None;
        }
        Some(regs.push(reg))
    });
    new_ids.collect()
}
