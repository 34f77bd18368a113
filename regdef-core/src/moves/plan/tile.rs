//! Cuts a piece into the cheapest row of narrower ones.
//!
//! Each sub-register of one side is paired with what lies at the same bits of the other, and given a
//! cost. The cheapest chain of those that covers the value wins. Two tuples of one shape are the
//! usual case, and there the parts can be paired by position.

use super::piece::{Layout, Piece, Role};
use super::{Client, FormId, Outcome, Pieces, Planner, Stuck};
use crate::algorithms::chain::{self, Span, UNREACHABLE};
use crate::behaviour::is_tuple;
use crate::collections::space::{FEW, SmallList};
use crate::moves::Source;
use crate::moves::effects::{any_above, has_above};
use crate::queries::internals::{PartSpace, Tables};
use crate::queries::nesting::{self, has_declared_alias, holds, offset_in, share_a_place};
use crate::tables::HasTables;
use crate::{Enumerated, Register, RegisterFile, SubRegIndex};
use core::borrow::Borrow;

/// What a move costs that overlaps its own source, and so needs a temporary: more than any number
/// of others, since a register has at most 4,096 sub-registers.
const SELF_OVERLAP_COST: u64 = 1 << 16;

/// What each bit costs that goes by a move that leaves bits behind: more than all other costs.
const NARROW_BIT_COST: u64 = 1 << 29;

/// Which parts a tiling may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    /// Those that are one move each, the whole among them.
    Any,
    /// Those that are one move each, and are narrower than the whole.
    Narrower,
    /// Narrower ones that have a route this deep.
    Routed(u32),
}

type Cost = (u64, Option<FormId>, u32);
type Spans<F> = SmallList<PartSpace<F>, Span<Tile<<F as RegisterFile>::Reg>>>;

/// A part of a piece.
#[derive(Clone, Copy)]
pub(super) struct Tile<R> {
    /// Its destination and its source, where those are registers.
    pub regs: [Option<R>; 2],
    /// Where it starts and ends in the value.
    start: u32,
    end: u32,
    /// The move that takes it as it stands, if any, and how many bits the value has there.
    pub by: Option<FormId>,
    bits: u32,
}

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Adds the pieces of a copy that was asked for. It stays whole if no moves add up to it.
    #[inline]
    pub(super) fn cut_up(&mut self, copy: &Piece<F>, out: &mut Pieces<F, C>) -> Outcome<F> {
        let plain = self.client.plain_move(copy).map(|by| (1, Some(by), copy.bits));
        if let Some((cost @ (0 | 1), by, _)) = plain.or_else(|| self.cost(copy, Parts::Any, false))
        {
            if cost == 1 {
                out.push(Piece { by, ..*copy });
            }
            return Ok(());
        }
        let swapped = self.bits_exchanged(copy);
        if swapped >= Some(copy.bits) || !self.tile(copy, Parts::Any, out) {
            let stuck = Stuck { piece: *copy, is_cycle: false };
            let bits = if C::IS_DIRECT { swapped.ok_or(stuck)? } else { copy.bits };
            out.push(Piece { bits: bits.min(copy.bits), ..*copy });
        }
        Ok(())
    }

    /// The most bits that a swap takes of the two sides of `copy`, if they are to be exchanged.
    fn bits_exchanged(&self, copy: &Piece<F>) -> Option<u32> {
        let (dst, src) = copy.regs().filter(|_| self.client.has_swaps())?;
        let forms = self.client.swaps(dst, src).filter(|form| form.by.takes(form.by.dst(), dst));
        let bits = forms.map(|form| form.bits).max()?;
        let is_writable = |reg| self.client.facts(reg).is_writable;
        let is_exchange = self.request.iter().any(|other| other.regs() == Some((src, dst)));
        (is_exchange && !dst.overlaps(src) && is_writable(dst) && is_writable(src)).then_some(bits)
    }

    /// Adds the cheapest `parts` that make up `piece`, lowest first, and tells whether there are any.
    /// Those that are in place are left out.
    pub(super) fn tile(&mut self, piece: &Piece<F>, parts: Parts, out: &mut Pieces<F, C>) -> bool {
        let aliased = piece.aliased.or(piece.src.reg().filter(|src| has_declared_alias(*src)));
        let (piece, first) = (&Piece { aliased, ..*piece }, out.len());
        let add = |out: &mut Pieces<F, C>, Tile { regs, start, end, by, bits }| {
            let part = piece.part(start, end, regs).filter(|_| bits > 0);
            if let Some(part) = part.and_then(|part| checked(part, piece)) {
                out.push(Piece { bits, by, ..part });
            }
        };
        // Parts that are as wide as some move are nearly always enough, and far fewer than all.
        let usual = self.client.widths().fold(0, |mask, bits| mask | width_bit(bits));
        let shares_bits = |(dst, src): (F::Reg, _)| dst.overlaps(src) && share_a_place(dst, src);
        let masks = &[usual, u64::MAX][usize::from(piece.regs().is_some_and(shares_bits))..];
        if self.tile_by_position(piece, |_, tile| add(out, tile)).is_some() {
            return true;
        }
        out.truncate(first);
        masks.iter().any(|mask| self.tile_by_bits(piece, parts, *mask, |tile| add(out, tile)))
    }

    /// Gives `add` the fewest exact moves for two registers of one shape, if those take one of their
    /// few parts each, or a fixed number of them. To take the wider wherever it fits is then the best.
    /// If they do not, what it has given is to be taken back.
    #[inline(always)]
    pub(super) fn tile_by_position(
        &mut self,
        piece: &Piece<F>,
        mut add: impl FnMut(&mut C, Tile<F::Reg>),
    ) -> Option<()> {
        let (dst, src) = piece.regs().filter(|_| piece.role != Role::Temporary)?;
        let table = Tables::<F>::sub_regs();
        let (indices, its) = (table.indices(dst.id()), table.indices(src.id()));
        let grain = dst.parts().next()?.0.bits();
        let (shift, len) = (grain.trailing_zeros(), dst.parts().len());
        let is_regular = (indices.start, indices.len) == (its.start, its.len)
            && (dst.bits(), (len as u32) << shift) == (piece.bits, piece.bits)
            && (2..=FEW).contains(&len)
            && !dst.is_scalable()
            && (!has_above(dst) || is_tuple(dst));
        let widest = self.client.widths().max().filter(|_| is_regular)?.min(piece.bits - 1);
        // For each part, where its own index is among the indices, and the wider one that starts there.
        let (mut starting, mut wide) = ([[None; 2]; FEW], 0);
        for at in 0..indices.len {
            let idx = F::SubIdx::from_id(indices.get(at) as u16)?;
            let bits = idx.bits();
            if (grain..=widest).contains(&bits) {
                let start = idx.offset().filter(|start| (start | bits) & (grain - 1) == 0)?;
                let both = starting.get_mut(start as usize >> shift)?;
                wide = if bits > grain && wide == 0 { bits } else { wide };
                let is_new = both[usize::from(bits > grain)].replace(at as u16).is_none();
                if !is_new || bits != grain && bits != wide {
                    return None;
                }
            }
        }
        let (dst_row, src_row) = (table.distances(dst.id()), table.distances(src.id()));
        let (mut start, overlap) = (0, dst.overlaps(src));
        while let Some([own, wider]) = starting[..len].get_mut(start as usize >> shift) {
            let bits = if wider.is_some() { wide } else { grain };
            let at = usize::from(wider.take().or_else(|| own.take())?);
            let to = F::Reg::from_id(dst.id().wrapping_sub(dst_row.get(at) as u16))?;
            let from = F::Reg::from_id(src.id().wrapping_sub(src_row.get(at) as u16))?;
            let may_write = !has_above(to) || is_tuple(dst) && (bits == grain || is_tuple(to));
            if !may_write {
                return None;
            }
            let by = self.client.exact_move(to, from, bits);
            if by.is_some() && !(overlap && to.overlaps(from)) {
                let (regs, end) = ([Some(to), Some(from)], start + bits);
                add(self.client, Tile { regs, start, end, by, bits });
                start = end;
            }
        }
        Some(())
    }

    /// Gives `add` the cheapest tiles of any piece, and tells whether there are any. It tries only
    /// the `parts` whose [`width_bit`] is in `mask`.
    fn tile_by_bits(
        &mut self,
        piece: &Piece<F>,
        parts: Parts,
        mask: u64,
        add: impl FnMut(Tile<F::Reg>),
    ) -> bool {
        let Some(whole) = piece.dst.reg().or(piece.src.reg()) else { return false };
        let covered = whole.parts().map(|(idx, _)| idx.bits()).sum::<u32>();
        if piece.is_spread() || parts != Parts::Any && covered < piece.bits {
            return false;
        }
        let mut spans = parts_of(piece, whole, mask);
        let sources = parts_of(piece, piece.src.reg().unwrap_or(whole), mask);
        let may_narrow = C::IS_DIRECT && parts == Parts::Any && mask == u64::MAX;
        let widest = piece.bits - u32::from(parts != Parts::Any);
        for span in spans.iter_mut().filter(|span| span.end - span.start <= widest) {
            let Span { start, end, what: Tile { regs: [dst, _], .. }, .. } = *span;
            let partners = chain::starting_at(&sources, start).filter(|source| source.end == end);
            for regs in partners.map(|source| [dst, source.what.regs[0]]) {
                if let Some(part) =
                    piece.part(start, end, regs).and_then(|part| checked(part, piece))
                    && let Some((cost, by, bits)) = self.cost(&part, parts, may_narrow)
                    && cost < span.cost
                {
                    (span.cost, span.what) = (cost, Tile { regs, start, end, by, bits });
                }
            }
        }
        let Some(chosen) = chain::cheapest(&mut spans, 0, piece.bits) else { return false };
        chosen.for_each(add);
        true
    }

    /// What `part` costs, and its [`Tile`]'s `by` and `bits`.
    fn cost(&mut self, part: &Piece<F>, parts: Parts, may_narrow: bool) -> Option<Cost> {
        if part.bits == 0 || if C::IS_DIRECT { part.is_in_place() } else { part.is_done() } {
            return Some((0, None, 0));
        }
        if let Some((cost, by)) = self.cost_by_move(part) {
            return Some((cost, by, part.bits));
        }
        if may_narrow {
            let bits = self.client.moves(part.dst, part.src).next()?.borrow().bits;
            let (cost, by) = self.cost_by_move(&Piece { bits, ..*part })?;
            return Some((cost + NARROW_BIT_COST * u64::from(part.bits), by, bits));
        }
        let Parts::Routed(depth) = parts else { return None };
        let steps = self.trial(|planner| planner.route(part, depth, false))? as u64;
        Some((steps + SELF_OVERLAP_COST * u64::from(part.overlaps_itself()), None, part.bits))
    }

    /// What one move costs that makes `piece`, and which it is if it can be made as it stands.
    fn cost_by_move(&self, piece: &Piece<F>) -> Option<(u64, Option<FormId>)> {
        let action = self.find(piece)?;
        if piece.overlaps_itself() {
            return Some((SELF_OVERLAP_COST, None));
        }
        Some((1, ((action.dst, action.src) == (piece.dst, piece.src)).then_some(action.by)))
    }
}

/// The bit that stands for parts of this width, and for a few others.
#[inline]
fn width_bit(bits: u32) -> u64 {
    1 << (bits / 8 % 64)
}

/// `part`, with what holds of it as a part of `piece`, unless that cannot be made of it.
#[inline]
fn checked<F: RegisterFile>(mut part: Piece<F>, piece: &Piece<F>) -> Option<Piece<F>> {
    if piece.layout == Layout::Scalable {
        match (Source::from(part.dst).is_scalable(), part.src.is_scalable()) {
            (true, true) => {}
            (false, false) => part.layout = Layout::Low,
            _ => return None,
        }
    }
    // Only the members of a tuple are extended by themselves.
    let has_member = |(whole, part)| any_above(whole, &mut |member, _| holds(part, member));
    let is_cut = |(whole, part): (F::Reg, F::Reg)| {
        any_above(whole, &mut |member, _| member.overlaps(part) && !holds(part, member))
    };
    let dsts = piece.dst.reg().zip(part.dst.reg());
    part.is_extended &= piece.src.reg().zip(part.src.reg()).is_some_and(has_member);
    part.must_extend &= dsts.is_some_and(has_member);
    if part.must_extend && piece.owner == piece.dst.reg() {
        part.owner = part.dst.reg();
    }
    (!piece.must_extend || !dsts.is_some_and(is_cut)).then_some(part)
}

/// `whole`, a side of `piece`, and each of its sub-registers that is one stretch of the value and
/// has a width in `mask`. They are sorted, and none can be reached yet.
fn parts_of<F: RegisterFile>(piece: &Piece<F>, whole: F::Reg, mask: u64) -> Spans<F> {
    let tile = |reg| Tile { regs: [Some(reg), None], start: 0, end: 0, by: None, bits: 0 };
    let mut spans = Spans::<F>::new(Span::blank(tile(whole)));
    let subs = whole.sub_regs().filter(|(idx, _)| mask & width_bit(idx.bits()) != 0);
    for part in [whole].into_iter().chain(subs.map(|(_, sub)| sub)) {
        if let Some(start) = offset_in(whole, part).filter(|start| *start < piece.bits)
            && !(piece.layout == Layout::Scalable && nesting::strands_hidden_bits(whole, part))
        {
            let end = piece.bits.min(start + part.bits());
            spans.push(Span { start, end, cost: UNREACHABLE, what: tile(part) });
        }
    }
    spans.sort_unstable_by_key(|span| (span.start, !span.end, span.what.regs));
    spans
}
