//! Weighs units so that a register weighs what it blocks, and not only what it occupies.
//!
//! A value in `w0` leaves the upper half of `x0` of no use. So each unit starts at 1, and then a
//! register hands the weight of its own unit down to its parts:
//!
//! ```text
//! unit     w0   rest of x0        register   w0   x0
//! weight    2            0        weight      2    2
//! ```
//!
//! Views cut a unit into pieces, but add weight only if they are in a class.

use super::Class;
use crate::collections::{Map, Set};
use crate::ids::{IdVec, RegId};
use crate::registers::Registers;

pub(super) struct Weights {
    pub of_unit: Vec<u32>,
    pub of_reg: IdVec<RegId, u32>,
}

/// Keeps every sum of weights within 32 bits.
const MOST_RAISED: u32 = 1 << 14;

pub(super) fn find(declared: &[Class], registers: &Registers) -> Weights {
    let mut of_unit = vec![1; registers.layout.unit_count as usize];
    let is_viewed = units_of_classed_views(declared, registers);
    weigh_pieces(registers, &is_viewed, &mut of_unit);
    even_out(declared, registers, &mut of_unit);
    hand_down(registers, &is_viewed, &mut of_unit);
    let of_reg = sums(registers, &of_unit);
    Weights { of_unit, of_reg }
}

/// For each unit, whether a view that is in some class has it.
fn units_of_classed_views(declared: &[Class], registers: &Registers) -> Vec<bool> {
    let layout = &registers.layout;
    let mut is_viewed = vec![false; layout.unit_count as usize];
    if layout.views.is_empty() {
        return is_viewed;
    }
    let members = declared.iter().flat_map(|class| &class.members);
    let views: Set<_> = members.filter(|member| registers.list[**member].view.is_some()).collect();
    for run in views.into_iter().flat_map(|view| &layout.units[*view]) {
        is_viewed[run.positions()].fill(true);
    }
    is_viewed
}

/// Leaves a weight on only those pieces of a unit that are viewed, or else on the last.
fn weigh_pieces(registers: &Registers, is_viewed: &[bool], of_unit: &mut [u32]) {
    for &owner in registers.layout.piece_counts.keys() {
        let pieces = registers.layout.own_units(owner);
        pieces.clone().for_each(|piece| of_unit[piece] = is_viewed[piece].into());
        if !is_viewed[pieces.clone()].contains(&true) {
            of_unit[pieces.end - 1] = 1;
        }
    }
}

/// Makes a register with no parts weigh as much as an equally wide one that it can stand in for.
/// ARM's `d16` takes the place of a `d0` and its two halves.
fn even_out(declared: &[Class], registers: &Registers, of_unit: &mut [u32]) {
    let regs = &registers.list;
    let unit_counts = sums(registers, of_unit);
    let is_plain = |reg: &&RegId| regs[**reg].parts.is_empty() && regs[**reg].view.is_none();
    for class in declared.iter().filter(|class| class.properties.is_allocatable) {
        if !class.members.iter().any(|member| is_plain(&member)) {
            continue;
        }
        let mut heaviest = Map::default();
        for &member in &class.members {
            let weight = heaviest.entry(regs[member].bits).or_insert(0);
            *weight = unit_counts[member].clamp(*weight, MOST_RAISED);
        }
        for &member in class.members.iter().filter(is_plain) {
            let units = registers.layout.own_units(member);
            let weight: u32 = of_unit[units.clone()].iter().sum();
            of_unit[units.end - 1] += heaviest[&regs[member].bits].saturating_sub(weight);
        }
    }
}

/// Moves the weight of each unit to the innermost parts of its register, in even shares.
fn hand_down(registers: &Registers, is_viewed: &[bool], of_unit: &mut [u32]) {
    let layout = &registers.layout;
    let mut handed = IdVec::filled(registers.list.len(), 0);
    for &id in layout.parts_first.iter().rev() {
        let reg = &registers.list[id];
        let mut weight = handed[id];
        if reg.has_own_storage && !is_viewed[layout.own_unit(id)] {
            weight += std::mem::take(&mut of_unit[layout.own_unit(id)]);
        }
        if reg.parts.is_empty() {
            of_unit[layout.own_unit(id)] += weight;
        } else if weight > 0 {
            let count = reg.parts.len() as u32;
            for (nth, part) in (0..).zip(&reg.parts) {
                handed[part.reg] += weight / count + u32::from(nth < weight % count);
            }
        }
    }
}

/// What each register's units weigh together.
fn sums(registers: &Registers, of_unit: &[u32]) -> IdVec<RegId, u32> {
    let mut before = vec![0; of_unit.len() + 1];
    for (unit, weight) in of_unit.iter().enumerate() {
        before[unit + 1] = before[unit] + weight;
    }
    let before = before.as_slice();
    let mut sums = IdVec::default();
    for runs in &registers.layout.units {
        let mut sum = 0;
        let mut rest = runs.as_slice();
        while let [run, tail @ ..] = rest {
            sum += before[run.end as usize] - before[run.start as usize];
            rest = tail;
        }
        sums.push(sum);
    }
    sums
}
