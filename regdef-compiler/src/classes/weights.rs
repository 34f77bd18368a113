//! Weighs units so that a register weighs what it blocks, and not only what it occupies.
//!
//! A value in `w0` leaves the upper half of `x0` of no use. So each unit starts at 1, and then a
//! register hands the weight of its own unit down to its parts:
//!
//! ```text
//! unit     w0   rest of x0        register   w0   x0
//! weight    2            0        weight      2    2
//! ```

use super::Class;
use crate::collections::Map;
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
    even_out(declared, registers, &mut of_unit);
    hand_down(registers, &mut of_unit);
    let of_reg = sums(registers, &of_unit);
    Weights { of_unit, of_reg }
}

/// Makes a register with no parts weigh as much as an equally wide one that it can stand in for.
/// ARM's `d16` takes the place of a `d0` and its two halves.
fn even_out(declared: &[Class], registers: &Registers, of_unit: &mut [u32]) {
    let regs = &registers.list;
    let unit_counts = sums(registers, of_unit);
    let is_plain = |reg: &&RegId| regs[**reg].parts.is_empty();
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
            let weight = &mut of_unit[registers.layout.own_unit(member)];
            *weight = heaviest[&regs[member].bits].max(*weight);
        }
    }
}

/// Moves the weight of each unit to the innermost parts of its register, in even shares.
fn hand_down(registers: &Registers, of_unit: &mut [u32]) {
    let layout = &registers.layout;
    let mut handed = IdVec::filled(registers.list.len(), 0);
    for &id in layout.parts_first.iter().rev() {
        let reg = &registers.list[id];
        let mut weight = handed[id];
        if reg.has_own_storage {
            weight += std::mem::take(&mut of_unit[layout.own_unit(id)]);
        }
        if reg.parts.is_empty() {
            of_unit[layout.own_unit(id)] = weight;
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
