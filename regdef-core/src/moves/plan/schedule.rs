//! Orders the pieces so that none overwrites what another has yet to read, and breaks their cycles.
//!
//! A piece is made as soon as nothing is still to be read where it goes. When none can be, the ways
//! out are tried from the cheapest: swap, read a finished copy, park one piece of a plain cycle in a
//! temporary, cut the pieces finer, and park whatever fits.
//!
//! A destination is *late* if instructions read it implicitly, as loads read the stack pointer. Once
//! it is written, they no longer serve.

use super::pending::{Pending, waits_for};
use super::piece::{Piece, ones};
use super::route::{BORROWING, Test};
use super::stack::SpareStack;
use super::swap::same_bits_in;
use super::tile::Parts;
use super::{Client, Form, Outcome, Pieces, Planner, Stuck};
use crate::moves::Source;
use crate::moves::effects::footprint;
use crate::{Register, RegisterFile, UnitSet};
use core::borrow::Borrow;

/// How many pieces are worth comparing each with each.
const MOST_COMPARED: usize = 16;

pub(super) type Waiting<F, C> = Pending<F, <C as Client<F>>::Space>;

/// Says of the piece at a position whether to cut it.
type Choice<F, C> = fn(&Waiting<F, C>, usize) -> bool;

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Makes a few `pieces` that have no cycle, each time the first that is ready. With
    /// `is_disjoint`, none changes a source, and they may be many.
    #[inline]
    pub(super) fn make_in_order(
        &mut self,
        pieces: &[Piece<F>],
        is_disjoint: bool,
        make: impl Fn(&mut Self, &Piece<F>) -> bool,
    ) -> bool {
        if is_disjoint || pieces.len() > MOST_COMPARED {
            return is_disjoint
                && self.or_undo(|planner| pieces.iter().all(|piece| make(planner, piece)));
        }
        let mut readers = [0u16; MOST_COMPARED];
        for (writer, readers) in readers.iter_mut().enumerate().take(pieces.len()) {
            *readers =
                (0..pieces.len()).map(|at| u16::from(waits_for(pieces, writer, at)) << at).sum();
        }
        let mut left = ones(pieces.len() as u32) as u16;
        self.or_undo(|planner| {
            while let Some(at) =
                (0..pieces.len()).find(|at| left >> at & 1 == 1 && readers[*at] & left == 0)
                && make(planner, &pieces[at])
            {
                left &= !(1 << at);
            }
            left == 0
        })
    }

    /// Each turn finishes a piece, cuts one, or takes its source out of the way for good, so this ends.
    pub(super) fn schedule(&mut self, pieces: &mut [Piece<F>]) -> Outcome<F> {
        if !C::IS_DIRECT {
            pieces.sort_unstable_by_key(Piece::address);
        }
        let pending = &mut Pending::new(pieces);
        loop {
            self.make_ready(pending);
            if pending.left == 0 {
                return Ok(());
            }
            let has_swaps = self.client.has_swaps();
            let has_acted = has_swaps && self.try_each(pending, Self::swap)
                || self.try_each(pending, Self::read_a_copy)
                || self.try_each(pending, Self::make)
                || self.holds_late && self.free_late(pending)
                || has_swaps && self.cut_exchanges(pending)
                // A piece with no direct move needs a temporary anyway, so parking it costs no
                // extra step.
                || self.try_each(pending, |planner, pending, at| {
                    let has_move = pending[at].by.is_some() || planner.find(&pending[at]).is_some();
                    !has_move && planner.park_if_freed(pending, at)
                })
                || self.try_each(pending, Self::park_if_freed)
                || self.break_tangle(pending);
            if !has_acted {
                return Err(self.blame(pending));
            }
        }
    }

    fn make_ready(&mut self, pending: &mut Waiting<F, C>) {
        while let Some(at) = pending.take_ready() {
            self.make(pending, at);
        }
    }

    /// Tries `action` on each piece, and makes whatever that frees. Tells whether it ever acted.
    fn try_each(
        &mut self,
        pending: &mut Waiting<F, C>,
        action: impl Fn(&mut Self, &mut Waiting<F, C>, usize) -> bool,
    ) -> bool {
        let (mut has_acted, mut from) = (false, 0);
        while let Some(at) = pending.next_from(from) {
            if action(self, pending, at) {
                has_acted = true;
                self.make_ready(pending);
            }
            from = at + 1;
        }
        has_acted
    }

    /// Makes the piece `at`, if it is its turn and it has a route.
    fn make(&mut self, pending: &mut Waiting<F, C>, at: usize) -> bool {
        let piece = &pending[at];
        let start = self.client.mark();
        let must_wait = pending.waits[at].readers > 0 || self.holds_late && self.is_late(piece.dst);
        if must_wait || !self.deliver(piece) {
            return false;
        }
        if piece.is_parked {
            self.unpark(piece.src.reg());
        }
        pending.finish(at, !self.client.is_lossy_since(start) && !self.is_late(piece.dst));
        true
    }

    /// Has the piece `at` read a finished copy of its source, which takes it off any cycle.
    fn read_a_copy(&mut self, pending: &mut Waiting<F, C>, at: usize) -> bool {
        let Some(made) = pending.waits[at].copy.take() else { return false };
        let (made, piece) = (pending[made], pending[at]);
        let reading =
            |place| piece.reading(Source::from(place), made.must_extend && place == made.dst);
        let is_readable = made.dst.reg().is_none_or(|reg| self.client.facts(reg).is_writable);
        let is_in_the_way = is_readable && pending.waiting_for(at).next().is_some();
        let mut readers = same_bits_in::<F, C>(made, piece).map(reading);
        let reader = readers.find(|reader| is_in_the_way && self.could_deliver(reader));
        let Some(reader) = reader else { return false };
        pending.redirect(at, reader);
        true
    }

    /// Parks the piece `at`, if its temporary is then sure to come free again.
    fn park_if_freed(&mut self, pending: &mut Waiting<F, C>, at: usize) -> bool {
        let has_room = !self.room().stack.is_empty() || !self.free_regs(&pending[at]).is_empty();
        let is_worth = has_room && !pending[at].is_parked && pending.resolves_by_parking(at);
        is_worth && self.park(pending, at, |_, _| true)
    }

    /// Parks the piece `at`, in a temporary from which it `is_fit`.
    fn park(&mut self, pending: &mut Waiting<F, C>, at: usize, is_fit: Test<Self, F>) -> bool {
        let Some(parked) = self.park_in(&pending[at], is_fit) else { return false };
        self.reserve(parked.src);
        self.room_mut().parked += 1;
        pending.redirect(at, parked);
        true
    }

    fn unpark(&mut self, temporary: Option<F::Reg>) {
        let all_spare = SpareStack::of(&self.client.spare());
        let room = self.room_mut();
        room.taken -= temporary.map_or(UnitSet::EMPTY, footprint) & room.scratch;
        room.parked -= 1;
        if room.parked == 0 {
            room.stack = all_spare;
        }
    }

    /// Parks the late pieces that hold up others. Once only late ones are left, it parks those whose
    /// steps would read one another's destinations, and lets them all go.
    fn free_late(&mut self, pending: &mut Waiting<F, C>) -> bool {
        if pending.positions().any(|at| !self.is_late(pending[at].dst)) {
            return self.try_each(pending, |planner, pending, at| {
                let is_late = |at: usize| planner.is_late(pending[at].dst);
                let holds_up = is_late(at) && !pending.waiting_for(at).all(is_late);
                holds_up && planner.park(pending, at, |_, _| true)
            });
        }
        let is_safe: Test<Self, F> = |planner, piece| {
            let is_written = |reg: &F::Reg| planner.room().dsts.overlaps(*reg);
            let is_safe = |form: &Form<F>| !planner.client.reads(form).iter().any(is_written);
            let mut forms = planner.client.moves(piece.dst, piece.src);
            forms.any(|form| is_safe(form.borrow()) && planner.fit(form.borrow(), piece).is_some())
        };
        self.try_each(pending, |planner, pending, at| {
            let is_at_risk = pending.left > 1 && !is_safe(planner, &pending[at]);
            is_at_risk && planner.park(pending, at, is_safe)
        });
        self.holds_late = false;
        true
    }

    /// Halves the pieces that are exchanged with another, where a swap takes a half.
    fn cut_exchanges(&mut self, pending: &mut Waiting<F, C>) -> bool {
        let is_exchanged: Choice<F, C> = |pending, at| {
            let is_partner = |its: usize| its != at && pending[at].is_changed_by(pending[its].dst);
            pending[at].regs().is_some() && pending.readers_of(pending[at].dst).any(is_partner)
        };
        let is_cut = self.cut(pending, is_exchanged, |planner, parts| {
            let has_swap = |(dst, src)| planner.client.swaps(dst, src).next().is_some();
            parts.len() == 2 && parts.iter().filter_map(Piece::regs).any(has_swap)
        });
        if is_cut {
            self.try_each(pending, Self::swap);
        }
        is_cut
    }

    /// Cuts pieces that no one temporary frees, or else spends one that may not come free again.
    fn break_tangle(&mut self, pending: &mut Waiting<F, C>) -> bool {
        pending.mark_cycles();
        // Pieces off the cycles may stand in the way of a swap, or share a source with one.
        let choices: [Choice<F, C>; 2] = [|pending, at| pending.waits[at].is_on_cycle, |_, _| true];
        choices.into_iter().any(|is_chosen| self.cut(pending, is_chosen, |_, _| true))
            || (0..pending.waits.len())
                .any(|at| pending.waits[at].is_on_cycle && self.park(pending, at, |_, _| true))
    }

    /// Cuts the pieces that are `is_chosen` into parts that `is_worth` it: all those of the greatest
    /// width at which any can be. Tells whether there was one.
    fn cut(
        &mut self,
        pending: &mut Waiting<F, C>,
        is_chosen: Choice<F, C>,
        is_worth: impl Fn(&Self, &[Piece<F>]) -> bool,
    ) -> bool {
        let mut tried = u32::MAX;
        loop {
            let chosen = pending.positions().filter(|at| is_chosen(pending, *at));
            let widths = chosen.map(|at| pending[at].bits).filter(|bits| *bits < tried);
            let Some(bits) = widths.max() else { return false };
            let (mut pieces, mut is_cut) = (Pieces::<F, C>::new(Piece::blank()), false);
            for at in pending.positions() {
                let (piece, start) = (&pending[at], pieces.len());
                let is_due = piece.bits == bits && is_chosen(pending, at);
                if is_due && self.cut_finer(piece, &mut pieces) && is_worth(self, &pieces[start..])
                {
                    is_cut = true;
                } else {
                    pieces.truncate(start);
                    pieces.push(*piece);
                }
            }
            if is_cut {
                *pending = Pending::new(&pieces);
                return true;
            }
            tried = bits;
        }
    }

    /// Adds narrower pieces that make up `piece` and can each be made, and tells whether it has any.
    fn cut_finer(&mut self, piece: &Piece<F>, pieces: &mut Pieces<F, C>) -> bool {
        let is_narrow = C::IS_DIRECT && piece.dst.reg().is_some_and(|dst| dst.bits() > piece.bits);
        if piece.is_parked || is_narrow {
            return false;
        }
        if piece.has_register() {
            return self.tile(piece, Parts::Narrower, pieces)
                || !C::IS_DIRECT && self.tile(piece, Parts::Routed(BORROWING), pieces);
        }
        let middle = piece.bits.next_power_of_two() / 2;
        [(0, middle), (middle, piece.bits)].into_iter().all(|(start, end)| {
            let half = piece.part(start, end, [None; 2]).filter(|_| middle >= 8);
            let Some(half) = half.filter(|half| self.could_deliver(half)) else { return false };
            pieces.push(half);
            true
        })
    }

    /// The first piece that has no route, or else the first on a cycle.
    fn blame(&mut self, pending: &Waiting<F, C>) -> Stuck<F> {
        let mut is_lost = |piece| self.find(piece).is_none() && !self.could_deliver(piece);
        let lost = pending.positions().find(|at| !C::IS_DIRECT && is_lost(&pending[*at]));
        let at = lost.or(pending.positions().min_by_key(|at| !pending.waits[*at].is_on_cycle));
        let piece = pending[at.expect("a plan that is stuck should have a piece left")];
        Stuck { piece, is_cycle: lost.is_none() }
    }
}
