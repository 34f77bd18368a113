//! Orders moves so that none overwrites what another has yet to read, and breaks their cycles.

use super::offer::{MoveId, Need};
use super::pending::{Pending, Transfer};
use super::{Copier, CopyError, Step};
use crate::algorithms::nesting;
use crate::collections::space::List;
use crate::{Register, RegisterFile, UnitSet};

/// Emits `transfers` in a safe order. No register of `request` serves as scratch.
pub(super) fn run<F: RegisterFile>(
    copier: &Copier<'_, F>,
    request: &[(F::Reg, F::Reg)],
    mut transfers: List<Transfer<F>>,
    emit: &mut dyn FnMut(Step<F>),
) -> Result<(), CopyError<F>> {
    // Nearly every copy is safe either lowest first or highest first.
    for _ in ["as they are", "reversed"] {
        if is_safe(&transfers) {
            transfers.iter().for_each(|transfer| emit(copier.step(*transfer)));
            return Ok(());
        }
        transfers.reverse();
    }
    let operands = request.iter().flat_map(|&(dst, src)| [dst, src]).collect();
    Scheduler { copier, pending: Pending::new(transfers), operands, emit }.run()
}

#[inline]
fn is_safe<F: RegisterFile>(transfers: &[Transfer<F>]) -> bool {
    if let [only] = transfers {
        return !only.dst.overlaps(only.src);
    }
    let mut written = UnitSet::<F>::EMPTY;
    transfers.iter().all(|transfer| {
        written.insert(transfer.dst);
        !written.overlaps(transfer.src)
    })
}

struct Scheduler<'a, 'list, F: RegisterFile> {
    copier: &'a Copier<'a, F>,
    pending: Pending<'list, F>,
    /// Every source and destination of the request.
    operands: UnitSet<F>,
    emit: &'a mut dyn FnMut(Step<F>),
}

/// What becomes of a transfer when two registers are swapped.
enum AfterSwap<R> {
    Unchanged,
    Done,
    Reads { src: R, by: MoveId },
}

impl<F: RegisterFile> Scheduler<'_, '_, F> {
    /// Each turn finishes a transfer, cuts one up or saves one's source for good, so this ends.
    fn run(mut self) -> Result<(), CopyError<F>> {
        loop {
            while let Some(transfer) = self.pending.take_ready() {
                (self.emit)(self.copier.step(transfer));
            }
            if self.pending.is_empty() {
                return Ok(());
            }
            // A scratch register is first spent only where it is sure to come free again.
            if self.swap() || self.save(|pending, at| pending.resolves_by_saving(at)) {
                continue;
            }
            let Transfer { dst, src, .. } = self.pending.mark_cycle();
            if self.cut_widest() {
                continue;
            }
            // Moves off the cycle may stand in the way of a swap, or share a source with it.
            self.pending.mark_all(true);
            if self.cut_widest() {
                continue;
            }
            // As a last resort, spend a scratch register on the cycle, though it may not come free.
            self.pending.mark_cycle();
            if !self.save(|pending, at| pending[at].is_marked) {
                return Err(CopyError::Cycle { dst, src });
            }
        }
    }

    /// Makes one transfer by a swap, if any can be.
    fn swap(&mut self) -> bool {
        if self.copier.swaps.is_empty() {
            return false;
        }
        let doomed: UnitSet<F> = self.pending.iter().map(|transfer| transfer.dst).collect();
        let found = self.pending.iter().find_map(|&Transfer { dst: a, src: b, .. }| {
            let class = self.copier.find_swap(a, b)?;
            let survives = |other: &Transfer<F>| match self.after_swap(other, a, b) {
                Some(AfterSwap::Unchanged) => true,
                Some(_) => carries(class, [a, b], other),
                None => false,
            };
            // A swap writes the source too, so that must be due for overwriting anyway.
            let is_legal = !a.overlaps(b)
                && nesting::is_writable(a)
                && nesting::is_writable(b)
                && doomed.covers(b)
                && self.pending.iter().all(survives);
            is_legal.then_some((a, b, class))
        });
        let Some((a, b, class)) = found else { return false };
        (self.emit)(Step::Swap { a, b, class });
        for at in (0..self.pending.len()).rev() {
            match self.after_swap(&self.pending[at], a, b) {
                Some(AfterSwap::Done) => _ = self.pending.remove(at),
                Some(AfterSwap::Reads { src, by }) => self.pending.redirect(at, src, by),
                Some(AfterSwap::Unchanged) | None => {}
            }
        }
        true
    }

    /// What a swap of `a` and `b` leaves of `transfer`, or `None` if no move could then make it.
    fn after_swap(
        &self,
        transfer: &Transfer<F>,
        a: F::Reg,
        b: F::Reg,
    ) -> Option<AfterSwap<F::Reg>> {
        let Transfer { dst, src, need, .. } = *transfer;
        let (from, to) = match (src.overlaps(a), src.overlaps(b)) {
            (false, false) => return Some(AfterSwap::Unchanged),
            (true, false) => (a, b),
            (false, true) => (b, a),
            (true, true) => return None,
        };
        let is_inside = nesting::whole_and_subs(from).any(|part| nesting::same_storage(part, src));
        let offset = nesting::offset_in(from, src).filter(|_| is_inside)?;
        let mut places = nesting::whole_and_subs(to).filter(|place| {
            nesting::same_width(*place, src) && nesting::offset_in(to, *place) == Some(offset)
        });
        if places.clone().any(|place| nesting::same_storage(place, dst)) {
            return Some(AfterSwap::Done);
        }
        places.find_map(|src| {
            Some(AfterSwap::Reads { src, by: self.copier.find_move(dst, src, need)?.by })
        })
    }

    /// Moves the source of one transfer that `is_worth` it to a scratch register, if any fits.
    fn save(&mut self, mut is_worth: impl FnMut(&mut Pending<'_, F>, usize) -> bool) -> bool {
        for at in 0..self.pending.len() {
            if let Some((save, by)) = self.find_scratch(self.pending[at])
                && is_worth(&mut self.pending, at)
            {
                (self.emit)(self.copier.step(save));
                self.pending.redirect(at, save.dst, by);
                return true;
            }
        }
        false
    }

    /// The move of `src` to a free scratch register, and the move from there to `dst`.
    fn find_scratch(&self, transfer: Transfer<F>) -> Option<(Transfer<F>, MoveId)> {
        let Transfer { dst, src, need, .. } = transfer;
        // A source that is no operand has been saved already.
        if !self.operands.overlaps(src) {
            return None;
        }
        let writable = self.copier.scratch.iter().filter(|reg| !reg.is_constant());
        writable.flat_map(|reg| nesting::whole_and_subs(*reg)).find_map(|spare| {
            if !nesting::same_width(spare, src) || self.operands.overlaps(spare) {
                return None;
            }
            let save = self.copier.find_move(spare, src, need)?;
            let restore = self.copier.find_move(dst, spare, need)?;
            let is_free = nesting::is_writable(spare)
                && !self.pending.iter().any(|transfer| transfer.src.overlaps(spare));
            is_free.then_some((save, restore.by))
        })
    }

    /// Cuts marked transfers into smaller ones: all those of the greatest width at which any can be.
    /// Tells whether there was one.
    fn cut_widest(&mut self) -> bool {
        let mut tried = u32::MAX;
        loop {
            let marked = self.pending.iter().filter(|transfer| transfer.is_marked);
            let widths = marked.map(|transfer| transfer.dst.bits());
            let Some(bits) = widths.filter(|bits| *bits < tried).max() else { return false };
            let mut is_cut = false;
            for at in (0..self.pending.len()).rev() {
                let Transfer { dst, src, need, is_marked, .. } = self.pending[at];
                // The dry run lets the wide transfer leave before its pieces need its room.
                if is_marked
                    && dst.bits() == bits
                    && self.copier.tile(dst, src, bits - 1, need, &mut |_| {})
                {
                    self.pending.remove(at);
                    is_cut |= self
                        .copier
                        .tile(dst, src, bits - 1, need, &mut |piece| self.pending.push(piece));
                }
            }
            if is_cut {
                return true;
            }
            tried = bits;
        }
    }
}

/// Whether a swap of `pair` in `class` takes along all that `transfer` needs of one of the two. A
/// narrow swap takes only their low bits.
fn carries<F: RegisterFile>(class: F::Class, pair: [F::Reg; 2], transfer: &Transfer<F>) -> bool {
    let taken = Need::met_by(class, pair[0]);
    let is_lowest = |whole: &F::Reg| nesting::offset_in(*whole, transfer.src) == Some(0);
    taken == Need::ALL_BITS || taken >= transfer.need && pair.iter().any(is_lowest)
}
