//! The usual request: a few transfers, each of which is one instruction, with no cycle.

use super::catalogue::Catalogue;
use super::{Transfer, Width};
use crate::moves::{Operand, Place, Slot, Source, Step};
use crate::{Register, RegisterFile, behaviour};
use alloc::vec::Vec;

/// Ordering them takes each against each, which pays only for a few.
const MOST: usize = 24;

/// Adds the plan to `steps` if the request is such a one, and tells whether it was.
#[inline]
pub(super) fn plan<F: RegisterFile>(
    catalogue: &Catalogue<F>,
    transfers: &[Transfer<F>],
    steps: &mut Vec<Step<F>>,
) -> bool {
    if let [only] = transfers {
        return find(catalogue, only).map(|step| steps.push(step)).is_some();
    }
    let start = steps.len();
    let is_planned = transfers.len() <= MOST
        && transfers.iter().all(|transfer| {
            let step = find(catalogue, transfer).filter(|step| is_alone(catalogue, step));
            step.map(|step| steps.push(step)).is_some()
        })
        && have_disjoint_destinations(transfers)
        && order(&mut steps[start..]);
    if !is_planned {
        steps.truncate(start);
    }
    is_planned
}

/// The instruction that takes both sides of `transfer` as they are, and carries just its bits.
#[inline]
fn find<F: RegisterFile>(catalogue: &Catalogue<F>, transfer: &Transfer<F>) -> Option<Step<F>> {
    let Transfer { dst, src, width } = *transfer;
    let bits = match (dst, src) {
        (Place::Reg(reg), _) | (_, Source::Reg(reg)) => reg.bits(),
        _ => return None,
    };
    let fits = |operand: Source<F>| match operand {
        Source::Reg(reg) => catalogue.traits(reg).is_plain && reg.bits() == bits,
        Source::Slot(slot) => 8 * u64::from(slot.bytes) == bits.into() && slot.end() >> 32 == 0,
        Source::Constant(constant) => constant.unbounded_shr(bits) == 0,
    };
    let is_whole = width == Width::Exact || width == Width::Low(bits);
    let is_fixed = matches!(dst, Place::Reg(reg) if !catalogue.traits(reg).is_variable);
    if !is_whole || is_fixed || !fits(dst.into()) || !fits(src) || changes(dst, src) {
        return None;
    }
    let first = catalogue.entries.partition_point(|entry| entry.bits < bits);
    let as_wide = catalogue.entries[first..].iter().take_while(|entry| entry.bits == bits);
    let mut serving = as_wide.map(|entry| &entry.by).filter(|by| {
        let takes = |operand, given| match (operand, given) {
            (_, Source::<F>::Reg(reg)) => by.takes(operand, reg),
            (Operand::Slot, Source::Slot(Slot { offset, .. })) => by.reaches(offset),
            (Operand::Constant, Source::Constant(_)) => true,
            _ => false,
        };
        takes(by.dst(), dst.into()) && takes(by.src(), src) && !by.is_swap()
    });
    serving.next().filter(|by| by.spoils().is_none()).map(|by| Step { dst, src, by: *by })
}

/// Whether no wider instruction could make this step and another at once.
#[inline]
fn is_alone<F: RegisterFile>(catalogue: &Catalogue<F>, step: &Step<F>) -> bool {
    let has_neighbour = |operand| match operand {
        Source::<F>::Reg(reg) => catalogue.traits(reg).has_neighbour,
        _ => true,
    };
    !(has_neighbour(step.dst.into()) && has_neighbour(step.src))
}

/// Whether a write of `written` changes `other`.
#[inline]
fn changes<F: RegisterFile>(written: Place<F>, other: Source<F>) -> bool {
    match (written, other) {
        (Place::Reg(reg), Source::Reg(other)) => {
            behaviour::above(reg).map_or(reg, |above| above.holder).overlaps(other)
        }
        (Place::Slot(slot), Source::Slot(other)) => slot.overlaps(other),
        _ => false,
    }
}

fn have_disjoint_destinations<F: RegisterFile>(transfers: &[Transfer<F>]) -> bool {
    transfers.iter().enumerate().all(|(at, one)| {
        let clash = |other: &Transfer<F>| {
            changes(one.dst, other.dst.into()) || changes(other.dst, one.dst.into())
        };
        !transfers[..at].iter().any(clash)
    })
}

/// Puts each step before those that overwrite its source, unless there is a cycle.
fn order<F: RegisterFile>(mut steps: &mut [Step<F>]) -> bool {
    while !steps.is_empty() {
        let is_ready = |step: &Step<F>| !steps.iter().any(|other| changes(step.dst, other.src));
        let Some(at) = steps.iter().position(is_ready) else { return false };
        steps[..=at].rotate_right(1);
        steps = &mut steps[1..];
    }
    true
}
