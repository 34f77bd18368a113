//! Joins neighbouring pieces that one instruction makes, as `s_mov_b64` makes two scalar moves.

use super::piece::Piece;
use super::{Client, Pieces, Planner};
use crate::behaviour::is_tuple;
use crate::moves::effects::has_above;
use crate::moves::{Place, Slot, Source};
use crate::queries::nesting::{has_declared_alias, offset_in, weight};
use crate::{Register, RegisterFile};

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Replaces each run of `pieces` that one move makes, the longest first.
    #[inline]
    pub(super) fn merge(&self, pieces: &mut Pieces<F, C>) {
        if pieces.iter().filter(|piece| self.may_merge(piece)).count() < 2 {
            return;
        }
        pieces.sort_unstable_by_key(Piece::address);
        let widest = self.client.widths().next_back().unwrap_or(0);
        let (mut kept, mut start) = (0, 0);
        while start < pieces.len() {
            let mut bits = 0;
            let run = pieces[start..].iter().take_while(|piece| {
                bits += piece.bits;
                bits <= widest && self.may_merge(piece) && piece.layout == pieces[start].layout
            });
            let mut lens = (2..=run.count()).rev();
            let joined = lens.find_map(|len| Some((self.join(&pieces[start..][..len])?, len)));
            let (piece, len) = joined.unwrap_or((pieces[start], 1));
            pieces[kept] = piece;
            kept += 1;
            start += len;
        }
        pieces.truncate(kept);
    }

    #[inline]
    fn may_merge(&self, piece: &Piece<F>) -> bool {
        let is_full = |operand| match operand {
            Source::<F>::Reg(reg) => {
                self.client.facts(reg).has_neighbour && reg.bits() == piece.bits
            }
            Source::Slot(slot) => 8 * slot.bytes == piece.bits,
            Source::Constant(_) => true,
        };
        piece.has_register()
            && is_full(piece.dst.into())
            && is_full(piece.src)
            && piece.aliased.is_none()
    }

    /// The one piece that is all of `run`, if a move makes it.
    fn join(&self, run: &[Piece<F>]) -> Option<Piece<F>> {
        let Piece { layout, origin, .. } = run[0];
        let dst = self.joined(run, |piece| piece.dst.into())?.place()?;
        let src = self.joined(run, |piece| piece.src)?;
        let bits = run.iter().map(|piece| piece.bits).sum();
        let whole = Piece { layout, origin, is_extended: false, ..Piece::new(dst, src, bits) };
        // A write of it must change just what the writes of the pieces do.
        let is_alike = |(whole, dst): (F::Reg, F::Reg)| {
            let is_member = is_tuple(whole) && whole.parts().any(|(_, member)| member == dst);
            !has_declared_alias(whole) && (is_member || !has_above(dst) && !has_above(whole))
        };
        let are_alike = run.iter().all(|piece| dst.reg().zip(piece.dst.reg()).is_none_or(is_alike));
        (are_alike && !whole.overlaps_itself() && self.find(&whole).is_some()).then_some(whole)
    }

    /// The operand that is the `side` of each of `run` in turn, and nothing else.
    fn joined(&self, run: &[Piece<F>], side: fn(&Piece<F>) -> Source<F>) -> Option<Source<F>> {
        let start = |nth: usize| run[..nth].iter().map(|piece| piece.bits).sum::<u32>();
        let (bits, parts) = (start(run.len()), run.iter().map(side).enumerate());
        match side(&run[0]) {
            Source::Reg(first) => {
                let units: u32 = parts.clone().filter_map(|(_, part)| part.reg()).map(weight).sum();
                let is_whole = |whole: &F::Reg| {
                    let offset = |part: Source<F>| offset_in(*whole, part.reg()?);
                    (whole.bits(), weight(*whole)) == (bits, units)
                        && parts.clone().all(|(nth, part)| offset(part) == Some(start(nth)))
                };
                self.client.starting_with(first).find(is_whole).map(Source::Reg)
            }
            Source::Slot(first) => {
                let whole = Place::Slot(Slot { bytes: bits / 8, ..first });
                let slot =
                    |nth: usize| whole.part(start(nth) / 8, run[nth].bits / 8).map(Source::from);
                parts.clone().all(|(nth, part)| slot(nth) == Some(part)).then_some(whole.into())
            }
            Source::Constant(_) => {
                let add = |all: u128, (nth, part)| match part {
                    Source::Constant(value) if bits <= u128::BITS => {
                        Some(all | value << start(nth))
                    }
                    _ => None,
                };
                parts.clone().try_fold(0, add).map(Source::Constant)
            }
        }
    }
}
