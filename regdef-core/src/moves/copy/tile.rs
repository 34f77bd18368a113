//! Cuts one copy into moves.

use super::Copier;
use super::offer::Need;
use super::pending::Transfer;
use crate::algorithms::chain::{self, Span};
use crate::collections::space::List;
use crate::queries::internals::PartSpace;
use crate::queries::nesting;
use crate::{Register, RegisterClass, RegisterFile};

/// What a move costs that overlaps its own source, and so needs a scratch register: more than any
/// number of others, since a register has at most 4,096 sub-registers.
const SELF_OVERLAP_COST: u64 = 1 << 13;

/// What each bit costs that goes by the move of a narrow class: more than all the other costs.
const NARROW_BIT_COST: u64 = 1 << 26;

impl<F: RegisterFile> Copier<'_, F> {
    /// Gives `found`, lowest first, the cheapest moves of at most `widest` bits that add up to
    /// `dst <- src`. Bits that are in place already get none. Tells whether there are such moves.
    ///
    /// The cheapest send the fewest bits by narrow classes; of those, overlap their own sources
    /// least often; and of those, are the fewest.
    pub(super) fn tile(
        &self,
        dst: F::Reg,
        src: F::Reg,
        widest: u32,
        need: Need,
        found: &mut dyn FnMut(Transfer<F>),
    ) -> bool {
        let bits = dst.bits();
        let overlap = dst.overlaps(src);
        let has_bits_in_place = overlap && nesting::share_a_place(dst, src);
        if has_bits_in_place && nesting::same_storage(dst, src) {
            return true;
        }
        if !overlap
            && bits <= widest
            && let Some(whole) = self.find_move(dst, src, Need::ALL_BITS)
        {
            found(whole);
            return true;
        }
        // A piece of both may be in place already, and then needs no move.
        let is_shared =
            |piece| has_bits_in_place && nesting::holds(dst, piece) && nesting::holds(src, piece);
        let can_read =
            |piece| self.moves.iter().any(|by| by.src.contains(piece)) || is_shared(piece);
        let can_write =
            |piece| self.moves.iter().any(|by| by.dst.contains(piece)) || is_shared(piece);

        List::lend::<PartSpace<F>, _>(nesting::part_count(src), Span::blank(src), |mut sources| {
            for_each_piece(src, widest, can_read, |span| sources.push(span));
            chain::sort(&mut sources);
            let blank = Span::blank((dst, src));
            List::lend::<PartSpace<F>, _>(nesting::part_count(dst), blank, |mut pairs| {
                for_each_piece(dst, widest, can_write, |piece| {
                    self.pair_up(piece, &sources, need)
                        .into_iter()
                        .for_each(|pair| pairs.push(pair));
                });
                chain::sort(&mut pairs);
                let Some(chosen) = chain::cheapest(&mut pairs, 0, bits) else { return false };
                for (to, from) in chosen.filter(|(to, from)| !nesting::same_storage(*to, *from)) {
                    self.find_move(to, from, need).into_iter().for_each(&mut *found);
                }
                true
            })
        })
    }

    /// `piece` of a destination, with the cheapest of the `sources` that lie at the same bits.
    #[inline]
    fn pair_up(
        &self,
        piece: Span<F::Reg>,
        sources: &[Span<F::Reg>],
        need: Need,
    ) -> Option<Span<(F::Reg, F::Reg)>> {
        let Span { start, end, what: dst, .. } = piece;
        let partners = chain::starting_at(sources, start).filter(|src| src.end == end);
        let costs = partners.filter_map(|src| Some((self.cost(dst, src.what, need)?, src.what)));
        let (cost, src) = costs.min()?;
        Some(Span { start, end, cost, what: (dst, src) })
    }

    /// What it costs to do `dst <- src` in at most one move, if that can be done.
    #[inline]
    fn cost(&self, dst: F::Reg, src: F::Reg, need: Need) -> Option<u64> {
        if nesting::same_storage(dst, src) {
            return Some(0);
        }
        let transfer = self.find_move(dst, src, need).filter(|_| nesting::same_width(dst, src))?;
        let narrow_bits = if transfer.need == Need::ALL_BITS { 0 } else { dst.bits() };
        let cost = if dst.overlaps(src) { SELF_OVERLAP_COST } else { 1 };
        Some(cost + NARROW_BIT_COST * u64::from(narrow_bits))
    }
}

/// Visits each wanted register of at most `widest` bits that is one stretch of the bits of `whole`.
#[inline]
fn for_each_piece<R: Register>(
    whole: R,
    widest: u32,
    is_wanted: impl Fn(R) -> bool,
    mut visit: impl FnMut(Span<R>),
) {
    nesting::whole_and_subs(whole).filter(|piece| is_wanted(*piece)).for_each(|piece| {
        let bits = piece.bits();
        if bits <= widest
            && !nesting::strands_hidden_bits(whole, piece)
            && let Some(start) = nesting::offset_in(whole, piece)
        {
            visit(Span { start, end: start + bits, cost: 0, what: piece });
        }
    });
}
