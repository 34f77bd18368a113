//! Chooses the fewest sub-registers that are exactly some lanes of a register.

use super::chain::{self, Span};
use crate::collections::bits::Bits;
use crate::collections::space::List;
use crate::queries::internals::{PartSpace, PieceSpace, Tables};
use crate::queries::nesting;
use crate::tables::HasTables;
use crate::{LaneMask, Register, RegisterClass, RegisterFile, SplitError, SubRegIndex};
use core::iter;

/// The most candidates that the search among scattered pieces tries.
const SEARCH_STEPS: usize = 1 << 20;

/// The place after the last wanted lane.
const END: u32 = u32::MAX;

/// What each bit costs that a piece of a narrow class covers: more than any number of pieces,
/// since a register has at most 4,096 sub-registers.
const NARROW_BIT_COST: u64 = 1 << 13;

/// A register that may be a piece. Of two at one place, the lesser is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate<F: RegisterFile> {
    /// The position of its class among those given.
    pub class: usize,
    pub idx: Option<F::SubIdx>,
    pub reg: F::Reg,
    /// Its offset in the whole, if it is one stretch of the whole's bits.
    pub offset: Option<u32>,
    /// Whether its class takes all its bits.
    is_full_width: bool,
}

impl<F: RegisterFile> Candidate<F> {
    fn cost(&self) -> u64 {
        let narrow_bits = if self.is_full_width { 0 } else { self.reg.bits() };
        1 + NARROW_BIT_COST * u64::from(narrow_bits)
    }
}

pub(super) struct Cover<F: RegisterFile> {
    whole: F::Reg,
    /// The lanes to cover, hidden ones too.
    live: LaneMask<F>,
    /// Those of them that are ranges of bits. Hidden bits go with the bits of their register.
    wanted: LaneMask<F>,
    visible: LaneMask<F>,
}

impl<F: RegisterFile> Cover<F> {
    pub fn new(whole: F::Reg, live: LaneMask<F>) -> Self {
        let visible = LaneMask(Bits::below(Tables::<F>::lanes().visible_count() as usize));
        let live = live & whole.lanes();
        Self { whole, live, wanted: live & visible, visible }
    }

    /// Gives `done` the fewest pieces from `classes`, in order of their lowest lanes.
    pub fn solve<R>(
        &self,
        classes: &[F::Class],
        done: impl FnOnce(&[Candidate<F>]) -> R,
    ) -> Result<R, SplitError<F>> {
        let room = nesting::part_count(self.whole);
        let blank =
            Candidate { class: 0, idx: None, reg: self.whole, offset: None, is_full_width: true };
        List::lend::<PartSpace<F>, _>(room, Span::blank(blank), |mut spans| {
            self.gather(classes, &mut spans)?;
            List::lend::<PieceSpace<F>, _>(room, blank, |mut best| {
                if self.wanted.is_empty() {
                    return Ok(done(&best));
                }
                let chain = chain::cheapest(&mut spans, self.next(0), END);
                chain.into_iter().flatten().for_each(|piece| best.push(piece));
                let is_scattered = |span: &Span<Candidate<F>>| span.what.offset.is_none();
                let is_settled = !spans.iter().any(is_scattered) || self.search(&spans, &mut best);
                match (best.is_empty(), is_settled) {
                    (false, _) => Ok(done(&best)),
                    (true, true) => Err(self.blame(&spans)),
                    (true, false) => Err(SplitError::TooIrregular { reg: self.whole }),
                }
            })
        })
    }

    /// Lists, sorted, every member of `classes` that has only live storage of the whole.
    fn gather(
        &self,
        classes: &[F::Class],
        spans: &mut List<Span<Candidate<F>>>,
    ) -> Result<(), SplitError<F>> {
        let whole = self.whole;
        let hidden = self.parts().filter(|(_, reg)| nesting::has_hidden_bits(*reg));
        let hidden = hidden.take(if whole.is_scalable() { usize::MAX } else { 0 });
        for (idx, part) in hidden.clone() {
            if self.wants_hidden_bits(idx, part) && !self.lanes(idx).is_subset(&self.wanted) {
                return Err(SplitError::NoPiece { reg: whole, part });
            }
        }
        for (idx, reg) in self.parts() {
            let is_full_width = |at: usize| nesting::is_full_width(classes[at], reg);
            let holders = (0..classes.len()).filter(|at| classes[*at].contains(reg));
            let Some(class) = nesting::prefer_full_width(holders, is_full_width) else { continue };
            let lanes = self.lanes(idx);
            let mut touched = hidden.clone().filter(|(_, part)| nesting::share_bits(*part, reg));
            if lanes.is_subset(&self.wanted)
                && touched
                    .all(|(at, part)| self.wants_hidden_bits(at, part) == nesting::holds(reg, part))
                && let (Some(first), Some(last)) = (lanes.0.next_from(0), lanes.0.last())
            {
                let offset = nesting::offset_in(whole, reg);
                let what =
                    Candidate { class, idx, reg, offset, is_full_width: is_full_width(class) };
                // A scattered piece leaves holes, so no chain may go through it.
                let cost = if offset.is_some() { what.cost() } else { chain::UNREACHABLE };
                spans.push(Span { start: first as u32, end: self.next(last + 1), cost, what });
            }
        }
        chain::sort(spans);
        Ok(())
    }

    /// Improves on `best`, which is empty if there is no cover yet, by trying every set of `spans`
    /// that might be cheaper. Tells whether it got through them all.
    fn search(&self, spans: &[Span<Candidate<F>>], best: &mut List<Candidate<F>>) -> bool {
        let lanes = |at: usize| self.lanes(spans[at].what.idx);
        let first_at = |lane: usize| spans.partition_point(|span| (span.start as usize) < lane);
        let widest = (0..spans.len()).map(|at| lanes(at).count()).max().unwrap_or(1);
        // Where all are narrow, every cover pays the same for that, and counting it only weakens
        // the bound below.
        let are_all_narrow = spans.iter().all(|span| !span.what.is_full_width);
        let cost = |piece: &Candidate<F>| if are_all_narrow { 1 } else { piece.cost() };
        let best_cost = best.iter().map(cost).reduce(|sum, cost| sum + cost);
        let mut best_cost = best_cost.unwrap_or(chain::UNREACHABLE);
        List::lend::<PieceSpace<F>, _>(spans.len(), 0, |mut chosen| {
            let mut left = self.wanted;
            let mut spent = 0;
            let mut at = 0;
            for _ in 0..SEARCH_STEPS {
                let lowest = left.0.next_from(0);
                if lowest.is_none() && spent < best_cost {
                    best_cost = spent;
                    best.clear();
                    chosen.iter().for_each(|at| best.push(spans[*at].what));
                }
                let may_improve = spent + (left.count().div_ceil(widest) as u64) < best_cost;
                // Everything below the lowest lane left is covered, so its piece starts there.
                if may_improve
                    && spans.get(at).is_some_and(|span| Some(span.start as usize) == lowest)
                {
                    if lanes(at).is_subset(&left) {
                        chosen.push(at);
                        left -= lanes(at);
                        spent += cost(&spans[at].what);
                        at = left.0.next_from(0).map_or(spans.len(), first_at);
                    } else {
                        at += 1;
                    }
                } else if let Some(last) = chosen.len().checked_sub(1) {
                    at = chosen.remove(last);
                    left |= lanes(at);
                    spent -= cost(&spans[at].what);
                    at += 1;
                } else {
                    return true;
                }
            }
            false
        })
    }

    /// Why no cover can be made of `spans`.
    fn blame(&self, spans: &[Span<Candidate<F>>]) -> SplitError<F> {
        let reg = self.whole;
        let missed = spans.iter().fold(self.wanted, |left, span| left - self.lanes(span.what.idx));
        let Some(lane) = missed.0.next_from(0) else { return SplitError::NoExactCover { reg } };
        // The widest register there that has only missed lanes, or else the narrowest.
        let around = self.parts().filter(|(idx, _)| self.lanes(*idx).0.contains(lane));
        let inside = around.clone().filter(|(idx, _)| self.lanes(*idx).is_subset(&missed));
        let width = |(_, part): &(_, F::Reg)| (part.bits(), part.is_scalable());
        let part = inside.max_by_key(width).or_else(|| around.min_by_key(width));
        SplitError::NoPiece { reg, part: part.map_or(reg, |(_, part)| part) }
    }

    /// The whole, which has no index, and its sub-registers.
    fn parts(&self) -> impl Iterator<Item = (Option<F::SubIdx>, F::Reg)> + Clone + use<F> {
        let subs = self.whole.sub_regs().map(|(idx, sub)| (Some(idx), sub));
        iter::once((None, self.whole)).chain(subs)
    }

    fn all_lanes(&self, idx: Option<F::SubIdx>) -> LaneMask<F> {
        idx.map_or_else(|| self.whole.lanes(), |idx| idx.lanes())
    }

    /// The visible lanes of the part at `idx`.
    fn lanes(&self, idx: Option<F::SubIdx>) -> LaneMask<F> {
        self.all_lanes(idx) & self.visible
    }

    /// The first wanted lane from `lane` on.
    fn next(&self, lane: usize) -> u32 {
        self.wanted.0.next_from(lane).map_or(END, |lane| lane as u32)
    }

    /// Whether the hidden bits that `part`, at `idx`, has of its own are live.
    fn wants_hidden_bits(&self, idx: Option<F::SubIdx>, part: F::Reg) -> bool {
        let lanes = self.all_lanes(idx);
        let inner = part.parts().filter(|(_, inner)| inner.is_scalable());
        let inner = inner.filter_map(|(_, inner)| self.whole.sub_reg_index(inner));
        let own = inner.fold(lanes - self.visible, |own, idx| own - idx.lanes());
        // Around a scalable part of its own width, a register has no lane to itself.
        own.intersects(&self.live) || lanes.is_subset(&self.live)
    }
}
