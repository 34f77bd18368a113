//! Finds the instruction that carries the most of a row of cells, and harms nothing else.

use super::catalogue::Entry;
use super::cells::{Cell, side_effects};
use super::request::{Request, Role};
use crate::moves::{Place, Side, Slot, Source, Step};
use crate::{Register, RegisterClass, RegisterFile, UnitSet};
use alloc::vec;
use alloc::vec::Vec;

/// Cells to write, and for each the cell to read.
#[derive(Clone, Copy)]
pub(super) struct Hop<'a, R> {
    pub dsts: &'a [Cell],
    pub srcs: &'a [Cell],
    /// The register that is written, if the bits around it are dead.
    pub owner: Option<R>,
    /// Whether `dsts` are the destination, and not a stop on the way.
    pub is_last: bool,
    /// Whether this only asks about later, when what it would spoil has been read.
    pub is_trial: bool,
}

impl<R: Copy> Hop<'_, R> {
    pub fn split_at(self, len: usize) -> (Self, Self) {
        let front = Self { dsts: &self.dsts[..len], srcs: &self.srcs[..len], ..self };
        (front, Self { dsts: &self.dsts[len..], srcs: &self.srcs[len..], ..self })
    }
}

/// An instruction with its operands, and what it does to cells.
pub(super) struct Offer<F: RegisterFile> {
    pub step: Step<F>,
    /// All the cells of the destination.
    pub dsts: Vec<Cell>,
    /// The cells that it carries to the first of those.
    pub srcs: Vec<Cell>,
}

impl<F: RegisterFile> Request<'_, F> {
    /// The move that makes the most of the first cells of `hop`, and how many that is.
    pub fn best_move(&self, hop: Hop<F::Reg>) -> Option<(Step<F>, usize)> {
        let is_harmless = |offer: &Offer<F>, len: usize| {
            let Step { dst, by, .. } = offer.step;
            let is_faithful = !by.is_lossy && self.is_faithful(dst);
            let mut surplus = self.spoiled_by(&offer.step, dst);
            surplus.extend(&offer.dsts[len..]);
            let aliased = self.aliased_by(dst);
            (hop.is_last || is_faithful)
                && offer.srcs[len..].iter().all(|cell| self.may_read(*cell))
                && !offer.dsts.iter().any(|cell| offer.srcs.contains(cell))
                && (hop.is_trial
                    || surplus.iter().copied().chain(aliased).all(|it| self.is_clear(it)))
                && self.may_spoil(&surplus, &offer.step, dst, hop.owner)
        };
        self.best(hop, false, is_harmless).map(|(offer, len)| (offer.step, len))
    }

    /// Of the moves or else the swaps that start at the first cells of `hop` and are `is_fit`, the
    /// one that makes the most, and how many.
    pub fn best(
        &self,
        hop: Hop<F::Reg>,
        is_swap: bool,
        is_fit: impl Fn(&Offer<F>, usize) -> bool,
    ) -> Option<(Offer<F>, usize)> {
        let dst_regs = Vec::from_iter(self.catalogue.starting_at(hop.dsts[0]));
        let src_regs = Vec::from_iter(self.catalogue.starting_at(hop.srcs[0]));
        let mut matches = Vec::new();
        for entry in self.catalogue.entries.iter().filter(|entry| entry.by.is_swap() == is_swap) {
            for dst in self.operands(entry, entry.by.dst(), hop.dsts, &dst_regs) {
                for src in self.operands(entry, entry.by.src(), hop.srcs, &src_regs) {
                    matches.push((entry, dst, src));
                }
            }
        }
        // The widest come first, so that most of the others need no look.
        let mut best: Option<(Offer<F>, usize)> = None;
        for (entry, dst, src) in matches.into_iter().rev() {
            let to_beat = best.as_ref().map_or(1, |(_, len)| *len);
            let is_scalable = matches!(dst, Source::Reg(reg) if reg.is_scalable());
            if self.grain.count(entry.bits) < to_beat && !is_scalable {
                continue;
            }
            let Some(offer) = self.offer(entry, dst, src) else { continue };
            let mut len =
                shared_start(&offer.dsts, hop.dsts).min(shared_start(&offer.srcs, hop.srcs));
            if let Source::Constant(_) = src {
                len = len.min(self.grain.constant_of(hop.srcs, entry.bits).1);
            }
            if len >= to_beat && is_fit(&offer, len) {
                best = Some((offer, len));
            }
        }
        best
    }

    /// What `entry` can take as its `operand`, that starts with `cells`. `regs` all do.
    pub fn operands(
        &self,
        entry: &Entry<F>,
        operand: Side<F>,
        cells: &[Cell],
        regs: &[F::Reg],
    ) -> impl Iterator<Item = Source<F>> {
        let other = match (operand, cells[0]) {
            (Side::Slot, Cell::Stack { offset, bit: 0 }) if entry.by.reaches(offset) => {
                Some(Source::Slot(Slot::new(offset, entry.bits.div_ceil(8))))
            }
            (Side::Constant, Cell::Constant(_)) => {
                Some(Source::Constant(self.grain.constant_of(cells, entry.bits).0))
            }
            _ => None,
        };
        let is_taken =
            move |reg: &F::Reg| entry.by.takes(operand, *reg) && reg.bits() >= entry.bits;
        regs.iter().copied().filter(is_taken).map(Source::Reg).chain(other)
    }

    /// `entry` with these operands, unless it cannot write `dst`.
    pub fn offer(&self, entry: &Entry<F>, dst: Source<F>, src: Source<F>) -> Option<Offer<F>> {
        let (dst, mut dsts) = match dst {
            Source::Reg(reg) if self.catalogue.traits(reg).is_variable => {
                (Place::Reg(reg), self.grain.of_reg(reg))
            }
            Source::Slot(slot) => (Place::Slot(slot), self.grain.of_slot(slot)),
            _ => return None,
        };
        let mut srcs = match src {
            Source::Reg(reg) => self.grain.of_reg(reg),
            Source::Slot(slot) => self.grain.of_slot(slot),
            Source::Constant(constant) => self.grain.of_constant(constant, entry.bits),
        };
        let len = self.grain.count(entry.bits);
        let is_hidden = |cell: &Cell| cell.is_hidden();
        let carries_hidden_bits = srcs.iter().filter(|cell| !cell.is_hidden()).count() == len
            && dsts.iter().map(is_hidden).eq(srcs.iter().map(is_hidden));
        if !carries_hidden_bits {
            dsts.sort_by_key(is_hidden);
            srcs.retain(|cell| !cell.is_hidden());
            srcs.truncate(len);
        }
        Some(Offer { step: Step { dst, src, by: entry.by }, dsts, srcs })
    }

    /// The cells outside `written`, an operand of `step`, that the step changes with it.
    pub fn spoiled_by(&self, step: &Step<F>, written: Place<F>) -> Vec<Cell> {
        let Place::Reg(reg) = written else { return Vec::new() };
        let mut spoiled = self.grain.spoiled_by(reg);
        if let Some(wider) = step.by.spoils().and_then(|class| class.starting_at(reg)) {
            spoiled.extend(self.grain.of_reg(wider).iter().skip(self.grain.count(reg.bits())));
        }
        spoiled
    }

    /// Whether `cells`, which `step` changes when it writes `written`, may end up with anything.
    pub fn may_spoil(
        &self,
        cells: &[Cell],
        step: &Step<F>,
        written: Place<F>,
        owner: Option<F::Reg>,
    ) -> bool {
        let mut is_all_dead = true;
        for &cell in cells {
            match self.states.get(cell).role {
                Role::Pending | Role::Done => return false,
                Role::Dead => {}
                Role::Outside | Role::Source => is_all_dead &= self.is_spare_stack(cell),
            }
        }
        is_all_dead
            || owner.is_some_and(|owner| self.goes_with(step, written, owner, &self.scratch))
    }

    /// Whether all that `step` changes when it writes `written` is `free`, or else out of the reach
    /// of any allocatable register that could be live beside `owner`.
    pub fn goes_with(
        &self,
        step: &Step<F>,
        written: Place<F>,
        owner: F::Reg,
        free: &UnitSet<F>,
    ) -> bool {
        let Place::Reg(reg) = written else { return false };
        let mut changed = vec![reg];
        side_effects(reg, &mut |other, start| changed.extend((start > 0).then_some(other)));
        changed.extend(step.by.spoils().and_then(|class| class.starting_at(reg)));
        let goes_with_owner = |changed: F::Reg| {
            let taken = Vec::from_iter(changed.units().filter(|unit| !free.contains(*unit)));
            let is_rival = |rival: F::Reg| {
                !rival.overlaps(owner)
                    && self.catalogue.is_allocatable(rival)
                    && rival.units().any(|unit| taken.contains(&unit))
            };
            taken.is_empty() || changed.overlaps(owner) && !changed.aliases().any(is_rival)
        };
        changed.into_iter().all(goes_with_owner)
    }

    /// Whether `cell` holds nothing that is still to be read.
    pub fn is_clear(&self, cell: Cell) -> bool {
        self.states.get(cell).holds.is_none()
    }

    /// A load must stay within the stack that the request names.
    pub fn may_read(&self, cell: Cell) -> bool {
        !matches!(cell, Cell::Stack { .. })
            || self.states.get(cell).role != Role::Outside
            || self.is_spare_stack(cell)
    }

    pub fn is_faithful(&self, place: Place<F>) -> bool {
        !matches!(place, Place::Reg(reg) if !self.catalogue.traits(reg).is_faithful)
    }
}

fn shared_start(one: &[Cell], other: &[Cell]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}
