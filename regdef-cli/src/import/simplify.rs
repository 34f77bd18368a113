//! Takes out what regdef has no use for, and keeps every overlap: artificial registers, and
//! direct parts that share storage.

use super::notes::Notes;
use super::records::help;
use super::target::{Index, Part, RegId, Target};
use regdef_compiler::limits::INDICES;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

pub fn simplify(target: &mut Target, notes: &mut Notes) -> Result<(), String> {
    target.parts_first = parts_first(target)?;
    // For each register, the artificial ones that it lost as parts.
    let mut absorbed = vec![Vec::new(); target.regs.len()];
    for reg in target.parts_first.clone() {
        absorb_artificial_parts(target, reg, &mut absorbed);
        separate_parts(target, reg, notes)?;
    }
    move_overlaps_to_aliases(target, &absorbed);
    remove_artificial(target, notes);
    Ok(())
}

fn parts_first(target: &Target) -> Result<Vec<RegId>, String> {
    let regs = &target.regs;
    let mut wholes = vec![Vec::new(); regs.len()];
    for (id, reg) in regs.iter().enumerate() {
        reg.parts.iter().for_each(|part| wholes[part.reg].push(id));
    }
    let mut waiting: Vec<usize> = regs.iter().map(|reg| reg.parts.len()).collect();
    let mut order: Vec<RegId> = (0..regs.len()).filter(|reg| waiting[*reg] == 0).collect();
    let mut done = 0;
    while let Some(&part) = order.get(done) {
        for &whole in &wholes[part] {
            waiting[whole] -= 1;
            order.extend((waiting[whole] == 0).then_some(whole));
        }
        done += 1;
    }
    let Some(stuck) = waiting.iter().position(|count| *count > 0) else { return Ok(order) };
    let cause = format!("the `SubRegs` of `{}` lead in a circle", regs[stuck].name);
    Err(help(&cause, "no register can be a part of itself; use `Aliases`"))
}

/// The parts of `outer`, as parts of the register that holds it.
fn open(target: &mut Target, outer: Part) -> Vec<Part> {
    let indices = &mut target.indices;
    let compose = |inner: &Part| {
        let (a, b, composed_of) =
            (&indices[outer.index], &indices[inner.index], Some([outer.index, inner.index]));
        let new = Index {
            name: format!("{}_{}", a.name, b.name),
            size: b.size,
            offset: a.offset.zip(b.offset).map(|(a, b)| a + b),
            composed_of,
        };
        let known = indices.iter().position(|index| index.composed_of == composed_of);
        let index = known.unwrap_or(indices.len());
        indices.extend(known.is_none().then_some(new));
        Part { index, reg: inner.reg }
    };
    target.regs[outer.reg].parts.iter().map(compose).collect()
}

/// Replaces each artificial part by the real registers in it.
fn absorb_artificial_parts(target: &mut Target, id: RegId, absorbed: &mut [Vec<RegId>]) {
    let mut parts = Vec::new();
    for part in std::mem::take(&mut target.regs[id].parts) {
        let inner = &target.regs[part.reg];
        if !inner.is_artificial {
            parts.push(part);
            continue;
        }
        let mut lost = [&absorbed[id][..], &absorbed[part.reg], &[part.reg]].concat();
        lost.sort_unstable();
        lost.dedup();
        absorbed[id] = lost;
        if inner.parts.is_empty() || inner.artificial_end.is_some() || !inner.is_covered {
            let Index { size, offset, .. } = target.indices[part.index];
            let end = offset.zip(size).map_or(0, |(offset, size)| offset + size);
            target.regs[id].artificial_end = target.regs[id].artificial_end.max(Some(end));
        }
        parts.extend(open(target, part));
    }
    target.regs[id].parts = parts;
}

/// Keeps the largest parts, and of any that overlaps them only the rest.
fn separate_parts(target: &mut Target, id: RegId, notes: &mut Notes) -> Result<(), String> {
    let sized = |(at, part): (usize, &Part)| (at, *part, target.closure(part.reg));
    let mut rest: Vec<_> = target.regs[id].parts.iter().enumerate().map(sized).collect();
    rest.sort_by_key(|(at, _, inside)| (inside.len(), Reverse(*at)));
    let (mut taken, mut kept) = (HashSet::new(), Vec::new());
    while let Some((at, part, inside)) = rest.pop() {
        if inside.is_disjoint(&taken) {
            taken.extend(inside);
            kept.push((at, part));
            continue;
        }
        let cause = "`SubRegs` that share storage were cut down to parts that do not, in";
        notes.add(cause, &target.regs[id].name);
        if !taken.contains(&part.reg) {
            let inner = open(target, part).into_iter().rev();
            rest.extend(inner.map(|part| (at, part, target.closure(part.reg))));
        }
    }
    if taken.len() > INDICES.max {
        return Err(format!("`{}` is past the limit of {INDICES}", target.regs[id].name));
    }
    kept.sort_by_key(|(at, _)| *at);
    target.regs[id].parts = kept.into_iter().map(|(_, part)| part).collect();
    Ok(())
}

/// Aliases the registers that met only in an artificial one. Lists each pair once, at the later.
fn move_overlaps_to_aliases(target: &mut Target, absorbed: &[Vec<RegId>]) {
    let regs = &target.regs;
    // The real registers that stand for each one.
    let mut heirs = vec![Vec::new(); regs.len()];
    for id in (0..regs.len()).filter(|id| !regs[*id].is_artificial) {
        absorbed[id].iter().chain([&id]).for_each(|reg| heirs[*reg].push(id));
    }
    let mut pairs = BTreeSet::new();
    for (id, reg) in regs.iter().enumerate() {
        for &a in &heirs[id] {
            let declared = reg.aliases.iter().flat_map(|alias| &heirs[*alias]);
            let meets_only_here =
                |b: &&RegId| a < **b && target.closure(a).is_disjoint(&target.closure(**b));
            let others = declared.chain(heirs[id].iter().filter(meets_only_here));
            pairs.extend(others.filter(|b| **b != a).map(|&b| (a.max(b), a.min(b))));
        }
    }
    target.regs.iter_mut().for_each(|reg| reg.aliases.clear());
    pairs.into_iter().for_each(|(later, earlier)| target.regs[later].aliases.push(earlier));
}

fn remove_artificial(target: &mut Target, notes: &mut Notes) {
    let (mut new_ids, mut kept) = (Vec::new(), Vec::new());
    for reg in std::mem::take(&mut target.regs) {
        new_ids.push((!reg.is_artificial).then_some(kept.len()));
        if reg.is_artificial {
            notes.add("artificial registers are left out, and their overlaps kept", &reg.name);
        } else {
            kept.push(reg);
        }
    }
    let renumber =
        |regs: &mut Vec<RegId>| *regs = regs.iter().filter_map(|reg| new_ids[*reg]).collect();
    for reg in &mut kept {
        renumber(&mut reg.aliases);
        let renumbered = |part: &Part| Some(Part { reg: new_ids[part.reg]?, ..*part });
        reg.parts = reg.parts.iter().filter_map(renumbered).collect();
    }
    target.regs = kept;
    renumber(&mut target.parts_first);
    target.sets.iter_mut().for_each(|set| renumber(&mut set.members));
    target.classes.retain_mut(|class| {
        let had_members = !class.members.is_empty();
        class.alt_orders.iter_mut().chain([&mut class.members]).for_each(renumber);
        let is_artificial = had_members && class.members.is_empty();
        if is_artificial {
            notes.add("classes that hold only artificial registers are left out", &class.name);
        }
        !is_artificial
    });
}
