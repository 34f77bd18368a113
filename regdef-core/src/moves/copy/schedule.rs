//! Orders moves so that none overwrites what another has yet to read, and breaks their cycles.

use super::offer::{MoveId, Need};
use super::pending::{Pending, Transfer};
use super::{Copier, CopyError, Step};
use crate::collections::space::{Buffer, List, Space};
use crate::queries::nesting;
use crate::{Register, RegisterFile, UnitSet};

/// Emits `transfers` in a safe order. No register of `request` serves as scratch.
pub(super) fn run<F: RegisterFile, S: Space>(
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
    let room = transfers.capacity();
    let pending = Pending::<F, S>::new(transfers);
    Scheduler { copier, pending, positions: Buffer::filled(room, 0), operands, emit }.run()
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

struct Scheduler<'a, 'list, F: RegisterFile, S: Space> {
    copier: &'a Copier<'a, F>,
    pending: Pending<'list, F, S>,
    /// Room for the positions of any of the transfers.
    positions: Buffer<S, usize>,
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

impl<F: RegisterFile, S: Space> Scheduler<'_, '_, F, S> {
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
            if self.swap()
                || self.save(|it, at| it.pending.resolves_by_saving(at, &mut it.positions))
            {
                continue;
            }
            let Transfer { dst, src, .. } = self.pending.mark_cycle();
            let mut transfers = self.pending.into_list();
            let is_cut = cut_widest(self.copier, &mut transfers) || {
                // Moves off the cycle may stand in the way of a swap, or share a source with it.
                transfers.iter_mut().for_each(|transfer| transfer.is_marked = true);
                cut_widest(self.copier, &mut transfers)
            };
            self.pending = Pending::new(transfers);
            if is_cut {
                continue;
            }
            // As a last resort, spend a scratch register on the cycle, though it may not come free.
            self.pending.mark_cycle();
            if !self.save(|it, at| it.pending[at].is_marked) {
                return Err(CopyError::Cycle { dst, src });
            }
        }
    }

    /// Makes one transfer by a swap, if any can be.
    fn swap(&mut self) -> bool {
        if self.copier.swaps.is_empty() {
            return false;
        }
        let pending = &self.pending;
        let readers = |a: F::Reg, b: F::Reg| {
            let only_of_b = pending.readers_of(b).filter(move |at| !pending[*at].src.overlaps(a));
            pending.readers_of(a).chain(only_of_b)
        };
        let found = pending.positions().find_map(|at| {
            let Transfer { dst: a, src: b, .. } = pending[at];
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
                && pending.is_doomed(b)
                && readers(a, b).all(|at| survives(&pending[at]));
            is_legal.then_some((a, b, class))
        });
        let Some((a, b, class)) = found else { return false };
        (self.emit)(Step::Swap { a, b, class });
        let mut moved = List::new(&mut self.positions);
        readers(a, b).for_each(|at| moved.push(at));
        for nth in 0..moved.len() {
            let at = self.positions[nth];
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
    fn save(&mut self, mut is_worth: impl FnMut(&mut Self, usize) -> bool) -> bool {
        let mut from = 0;
        while let Some(at) = self.pending.next_from(from) {
            from = at + 1;
            if let Some((save, by)) = self.find_scratch(self.pending[at])
                && is_worth(self, at)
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
            let is_free =
                nesting::is_writable(spare) && self.pending.readers_of(spare).next().is_none();
            is_free.then_some((save, restore.by))
        })
    }
}

/// Cuts marked transfers into smaller ones: all those of the greatest width at which any can be.
/// Tells whether there was one.
fn cut_widest<F: RegisterFile>(copier: &Copier<'_, F>, transfers: &mut List<Transfer<F>>) -> bool {
    let mut tried = u32::MAX;
    loop {
        let marked = transfers.iter().filter(|transfer| transfer.is_marked);
        let widths = marked.map(|transfer| transfer.dst.bits());
        let Some(bits) = widths.filter(|bits| *bits < tried).max() else { return false };
        let mut is_cut = false;
        for at in (0..transfers.len()).rev() {
            let Transfer { dst, src, need, is_marked, .. } = transfers[at];
            // The dry run lets the wide transfer leave before its pieces need its room.
            if is_marked && dst.bits() == bits && copier.tile(dst, src, bits - 1, need, &mut |_| {})
            {
                transfers.remove(at);
                is_cut |= copier.tile(dst, src, bits - 1, need, &mut |piece| transfers.push(piece));
            }
        }
        if is_cut {
            return true;
        }
        tried = bits;
    }
}

/// Whether a swap of `pair` in `class` takes along all that `transfer` needs of one of the two. A
/// narrow swap takes only their low bits.
fn carries<F: RegisterFile>(class: F::Class, pair: [F::Reg; 2], transfer: &Transfer<F>) -> bool {
    let taken = Need::met_by(class, pair[0]);
    let is_lowest = |whole: &F::Reg| nesting::offset_in(*whole, transfer.src) == Some(0);
    taken == Need::ALL_BITS || taken >= transfer.need && pair.iter().any(is_lowest)
}
