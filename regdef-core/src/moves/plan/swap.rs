//! Breaks a cycle by a swap: it puts one piece in place, and those that read either register follow
//! their values to the other.

use super::piece::{Layout, Piece};
use super::schedule::Waiting;
use super::select::{can_read, extends};
use super::{Client, Form, Planner};
use crate::behaviour::is_tuple;
use crate::collections::space::SmallList;
use crate::moves::effects::{changes, has_above};
use crate::moves::{Place, Source};
use crate::queries::nesting::{self, has_declared_alias, holds, offset_in};
use crate::queries::nesting::{same_storage, share_low_bits, whole_and_subs};
use crate::{Register, RegisterFile, UnitSet};

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Puts the piece `at` in place by a swap, if one can.
    pub(super) fn swap(&mut self, pending: &mut Waiting<F, C>, at: usize) -> bool {
        let Some((dst, src)) = pending[at].regs() else { return false };
        self.client.swaps(dst, src).any(|form| self.swap_by(&form, pending, at))
    }

    fn swap_by(&mut self, form: &Form<F>, pending: &mut Waiting<F, C>, at: usize) -> bool {
        let Some(action) = self.fit(form, &pending[at]) else { return false };
        let (Place::Reg(a), Source::Reg(b)) = (action.dst, action.src) else { return false };
        // A swap writes the source too, so that must be due for overwriting anyway.
        let Some(writer) = pending.waiting_for(at).next() else { return false };
        let may_write =
            |reg, writer| self.may_swap(form, reg, &pending[writer], &pending.destinations);
        if changes(a, b) || changes(b, a) || !may_write(a, at) || !may_write(b, writer) {
            return false;
        }
        let mut moved = SmallList::<C::Space, _, 2>::new((at, pending[at]));
        for (from, to) in [(a, b), (b, a)] {
            for reader in pending.readers_of(from.into()) {
                let after = self.follow(form, [from, to], pending[reader]);
                let after = after.filter(|after| reader != at || after.is_in_place());
                let Some(after) = after else { return false };
                moved.push((reader, after));
            }
        }
        self.client.emit(action);
        for &(reader, piece) in moved.iter() {
            pending.redirect(reader, piece);
        }
        // These are made, though others may read where they lie.
        for &(reader, _) in moved.iter().filter(|(_, piece)| piece.is_done()) {
            pending.finish(reader, false);
        }
        true
    }

    /// Whether the swap `by` may write `reg`, which `writer` is to change. `due` is to be written.
    fn may_swap(&self, by: &Form<F>, reg: F::Reg, writer: &Piece<F>, due: &UnitSet<F>) -> bool {
        let facts = self.client.facts(reg);
        let mut dsts = self.request.iter().filter_map(|copy| copy.dst.reg());
        let is_plain = by.by.spoils().is_none() && due.covers(reg) && !has_above(reg);
        facts.is_writable
            && !(facts.is_late && self.holds_late)
            && !(has_declared_alias(reg) && dsts.any(|dst| nesting::are_declared_aliases(dst, reg)))
            && (is_plain || self.is_harmless(by, reg, writer, due))
    }

    /// What is left of `piece`, once `by` has moved what it reads that `way`. It is `None`
    /// if the value would be lost, or could not go on from there.
    fn follow(&mut self, by: &Form<F>, way: [F::Reg; 2], piece: Piece<F>) -> Option<Piece<F>> {
        let [from, to] = way;
        if piece.is_changed_by(to.into()) || !can_read(by, from.into(), &piece) {
            return None;
        }
        let mut swapped = Piece::new(to.into(), from.into(), by.bits.min(from.bits()));
        if by.is_spread {
            swapped.layout = Layout::Spread;
        } else if from.is_scalable() && to.is_scalable() && by.bits >= from.bits() {
            swapped.layout = Layout::Scalable;
        }
        let is_extended = |reg: F::Reg| {
            let arrival = piece.stopping_in(reg.into(), true);
            is_tuple(to) && to.parts().any(|(_, member)| member == reg)
                || offset_in(to, reg) == Some(0) && extends(by, to, from.into(), &arrival)
        };
        let regs = same_bits_in::<F, C>(swapped, piece).filter_map(Place::reg);
        let mut afters = regs.map(|reg| piece.reading(reg.into(), is_extended(reg)));
        afters
            .clone()
            .find(Piece::is_done)
            .or_else(|| afters.find(|after| self.could_deliver(after)))
    }
}

/// The places in the destination of `made` that have the value of `reader`, which reads its source.
pub(super) fn same_bits_in<F: RegisterFile, C: Client<F>>(
    made: Piece<F>,
    reader: Piece<F>,
) -> impl Iterator<Item = Place<F>> + Clone {
    // A move that leaves bits of a tuple behind may leave them in each member.
    let is_spread =
        |piece: Piece<F>| if C::IS_DIRECT { piece.has_wider_tuple() } else { piece.is_spread() };
    let is_whole = is_spread(made) || is_spread(reader);
    let offset = match (made.src, reader.src) {
        _ if reader.layout == Layout::Scalable && made.layout != Layout::Scalable => None,
        (whole, src) if is_whole => (whole == src && made.layout == reader.layout).then_some(0),
        (Source::Reg(whole), Source::Reg(src)) if holds(whole, src) => offset_in(whole, src),
        (Source::Reg(whole), Source::Reg(src)) if same_storage(whole, src) => Some(0),
        (Source::Reg(whole), Source::Reg(src)) if !C::IS_DIRECT && reader.layout == Layout::Low => {
            share_low_bits(whole, src, reader.bits).then_some(0)
        }
        (Source::Slot(all), Source::Slot(src)) => src.offset.checked_sub(all.offset).map(|n| 8 * n),
        _ => None,
    };
    let offset = offset.filter(|offset| offset + reader.bits <= made.bits);
    let in_slot = offset.filter(|offset| offset.is_multiple_of(8) && made.dst.reg().is_none());
    let in_slot = in_slot.and_then(|offset| made.dst.part(offset / 8, reader.bits.div_ceil(8)));
    let twin = reader.src.reg().filter(|_| C::IS_DIRECT || reader.layout == Layout::Scalable);
    let in_reg = made.dst.reg().zip(offset).into_iter().flat_map(move |(whole, offset)| {
        whole_and_subs(whole).filter(move |&part| {
            twin.map_or(part.bits() >= reader.bits, |src| nesting::same_width(part, src))
                && (part == whole || !is_whole)
                && offset_in(whole, part) == Some(offset)
        })
    });
    in_reg.map(Place::Reg).chain(in_slot)
}
