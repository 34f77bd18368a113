//! Finds the sub-registers that span parts, as `D1_D2` does in `Q0_Q1`, and have a declared index.
//!
//! To LLVM an index may be a *row* of others: `CoveringSubRegIndices` says so, or it holds a covered
//! register somewhere. A covered register holds each other whose parts it has. That lies at the row
//! of the indices of those parts.

use crate::ids::{Id, IdVec};
use crate::import::target::{IndexId, Part, Reg, RegId, Target};
use std::collections::{HashMap, VecDeque};

/// A row that takes more steps than this to unfold leads to itself.
const MAX_UNFOLDING: usize = 1 << 14;

/// Indices side by side, of which none is a row itself.
type Row = Vec<IndexId>;

pub fn add(target: &Target, sub_regs: &mut IdVec<RegId, Vec<Part>>) {
    let rows = rows(target, sub_regs);
    let mut declared = HashMap::new();
    for index in target.indices.ids() {
        declared.entry(&rows[index]).or_insert(index);
    }
    let longest = declared.keys().map(|row| row.len()).max().unwrap_or(0);
    let mut starting_with = target.regs.map(|_| Vec::new());
    for (id, reg) in target.regs.entries().filter(|(_, it)| is_row(it) && it.parts.len() <= longest)
    {
        starting_with[reg.parts[0].reg].push(id);
    }

    // Where each register lies in the whole at hand.
    let mut lies_at: IdVec<RegId, Option<Row>> = target.regs.map(|_| None);
    for whole in target.regs.ids().filter(|id| target.regs[*id].hints.is_covered) {
        let subs = &mut sub_regs[whole];
        subs.iter().for_each(|sub| lies_at[sub.reg] = Some(rows[sub.index].clone()));
        let mut pending: VecDeque<RegId> = subs.iter().map(|sub| sub.reg).collect();
        let mut done = Vec::new();
        while let Some(first) = pending.pop_front() {
            for &reg in starting_with[first].iter().filter(|reg| **reg != whole) {
                let parts = target.regs[reg].part_regs().map(|part| lies_at[part].as_deref());
                let parts: Option<Vec<_>> = parts.collect();
                let Some(row) = parts.filter(|_| lies_at[reg].is_none()).map(|it| it.concat())
                else {
                    continue;
                };
                match declared.get(&row) {
                    Some(index) if subs.iter().any(|sub| sub.index == *index) => continue,
                    Some(&index) => subs.push(Part { index, reg }),
                    None => {}
                }
                lies_at[reg] = Some(row);
                pending.push_back(reg);
            }
            done.push(first);
        }
        done.into_iter().for_each(|reg| lies_at[reg] = None);
    }
}

fn is_row(reg: &Reg) -> bool {
    reg.hints.is_covered && reg.parts.len() > 1
}

/// What each index, declared or made up, unfolds to. For most that is just itself.
fn rows(target: &Target, sub_regs: &IdVec<RegId, Vec<Part>>) -> IdVec<IndexId, Row> {
    let mut direct = target.indices.map(|index| index.covering.clone());
    for sub in sub_regs.iter().flatten() {
        while direct.len() <= sub.index.position() {
            direct.push(Vec::new());
        }
    }
    for (id, reg) in target.regs.entries() {
        for part in reg.parts.iter().filter(|part| is_row(&target.regs[part.reg])) {
            let index_of = |inner| Some(sub_regs[id].iter().find(|sub| sub.reg == inner)?.index);
            let inner = || target.regs[part.reg].part_regs();
            let is_real = |reg: RegId| !target.regs[reg].hints.is_artificial;
            if direct[part.index].is_empty() && inner().all(is_real) {
                direct[part.index] =
                    inner().map(index_of).collect::<Option<_>>().unwrap_or_default();
            }
        }
    }
    direct.ids().map(|index| unfolded(index, &direct).unwrap_or_else(|| vec![index])).collect()
}

fn unfolded(index: IndexId, direct: &IdVec<IndexId, Vec<IndexId>>) -> Option<Row> {
    let mut row = Vec::new();
    let mut pending = vec![index];
    for _ in 0..MAX_UNFOLDING {
        let Some(next) = pending.pop() else { return Some(row) };
        row.extend(direct[next].is_empty().then_some(next));
        pending.extend(direct[next].iter().rev());
    }
    None
}
