//! Finds the instruction that makes a piece: it carries the value, leaves the right bits above it,
//! and harms nothing else.

use super::piece::{Layout, Piece, Role, ones};
use super::{Action, Client, Facts, Form, Planner};
use crate::behaviour::{self, Write, is_tuple};
use crate::moves::effects::{any_above, footprint, has_above};
use crate::moves::{Place, Side, Slot, Source};
use crate::queries::nesting::{holds, same_storage, share_low_bits, whole_and_subs};
use crate::{Register, RegisterClass, RegisterFile, UnitSet};
use core::borrow::Borrow;

impl<F: RegisterFile, C: Client<F>> Planner<'_, F, C> {
    /// Makes `piece` with at most one instruction, and tells whether it could.
    pub(super) fn step(&mut self, piece: &Piece<F>) -> bool {
        if piece.is_done() {
            return true;
        }
        let overlaps = piece.regs().is_some_and(|(dst, src)| dst.overlaps(src));
        let is_legal = !overlaps || !C::IS_DIRECT && piece.is_in_place();
        let action = if is_legal { self.find(piece) } else { None };
        let Some(action) = action else { return false };
        self.client.emit(action);
        true
    }

    /// The first move that makes `piece`, or that would if its two sides did not overlap.
    pub(super) fn find(&self, piece: &Piece<F>) -> Option<Action<F>> {
        self.client.moves(piece.dst, piece.src).find_map(|form| {
            let action = self.fit(form.borrow(), piece)?;
            self.is_right(form.borrow(), action, piece).then_some(action)
        })
    }

    /// `form` with the operands that start with the two sides of `piece`, if it carries the value.
    #[inline]
    pub(super) fn fit(&self, form: &Form<F>, piece: &Piece<F>) -> Option<Action<F>> {
        if form.bits < piece.bits {
            return None;
        }
        if C::IS_DIRECT {
            return Some(Action { dst: piece.dst, src: piece.src, by: form.id });
        }
        if form.is_spread != piece.is_spread() || form.is_spread && form.bits != piece.bits {
            return None;
        }
        let slot = |slot: Slot| {
            let bytes = form.bits.div_ceil(8);
            let is_alike = match slot.is_scalable {
                true => form.has_scalable_slot && form.bits == piece.bits,
                false => !form.has_scalable_slot && bytes <= slot.bytes,
            };
            (is_alike && form.by.reaches_slot(slot)).then_some(Slot { bytes, ..slot })
        };
        let dst = match piece.dst {
            Place::Reg(reg) => Place::Reg(self.operand(form, form.by.dst(), reg, piece)?),
            Place::Slot(whole) => Place::Slot(slot(whole)?),
        };
        let src = match piece.src {
            Source::Reg(reg) => Source::Reg(self.operand(form, form.by.src(), reg, piece)?),
            Source::Slot(whole) => Source::Slot(slot(whole)?),
            Source::Constant(value) => {
                let value = extended(value, piece, form.bits);
                Source::Constant(Some(value).filter(|value| form.by.can_write(*value))?)
            }
        };
        Some(Action { dst, src, by: form.id })
    }

    /// The register that `form` takes on `side`, and that has the value where `reg` does.
    #[inline]
    fn operand(&self, form: &Form<F>, side: Side<F>, reg: F::Reg, of: &Piece<F>) -> Option<F::Reg> {
        let is_taken = |other: F::Reg| form.by.takes(side, other) && other.bits() >= form.bits;
        if is_taken(reg) && self.client.facts(reg).is_named {
            return Some(reg);
        }
        let is_low = of.layout == Layout::Low || of.layout == Layout::Spread && !is_tuple(reg);
        let is_alike =
            |other| is_low && share_low_bits(other, reg, of.bits) || same_storage(other, reg);
        self.client.starting_with(reg).find(|other| is_taken(*other) && is_alike(*other))
    }

    /// Whether the move `action` does all that `piece` asks, and no harm.
    #[inline]
    fn is_right(&self, form: &Form<F>, action: Action<F>, piece: &Piece<F>) -> bool {
        let is_temporary = piece.role == Role::Temporary;
        // A value that is meant for a late register may be put together beside it.
        let is_meant = |class: F::Class| {
            let meant = self.request[piece.origin as usize].dst;
            let mut parts = meant.reg().into_iter().flat_map(whole_and_subs);
            self.is_late(meant) && parts.any(|part| class.contains(part))
        };
        let is_lossy = form.by.is_lossy() && !form.by.dst().class().is_some_and(is_meant);
        if is_temporary && is_lossy || !can_read(form, action.src, piece) {
            return false;
        }
        let Place::Reg(dst) = action.dst else { return true };
        let is_exact = action.dst == piece.dst;
        let makes_overlap = |src: F::Reg| {
            !(is_exact && action.src == piece.src) && dst.overlaps(src) && !piece.is_in_place()
        };
        let is_plain = form.by.spoils().is_none()
            && is_exact
            && (!has_above(dst) || piece.owner == Some(dst) && !is_temporary);
        (C::IS_DIRECT || !dst.is_constant())
            && (!is_temporary || self.client.facts(dst).is_writable)
            && !action.src.reg().is_some_and(makes_overlap)
            && (is_exact || extends(form, dst, action.src, piece))
            && (is_plain || self.is_harmless(form, dst, piece, &UnitSet::EMPTY))
    }

    /// Whether `form` may write `written` for `piece`. All that it changes must be that piece's
    /// destination, `ours`, free, or dead.
    pub(super) fn is_harmless(
        &self,
        form: &Form<F>,
        written: F::Reg,
        piece: &Piece<F>,
        ours: &UnitSet<F>,
    ) -> bool {
        let (Place::Reg(dst), Some(owner)) = (piece.dst, piece.owner) else { return false };
        let room = self.room();
        let spoiled = form.by.spoils().and_then(|class| class.starting_at(written));
        let mut lost = footprint(written);
        if let Some(spoiled) = spoiled {
            lost |= footprint(spoiled);
        }
        lost &= room.taken;
        lost -= self.granted(piece, owner, dst);
        lost -= *ours;
        if lost.is_empty() {
            return true;
        }
        let has_dead_bits = match piece.role {
            Role::Exact => false,
            Role::Value => true,
            // To load a borrowed register again would not restore them.
            Role::Temporary => !room.is_borrowing,
        };
        // The bits are dead unless a register beside the destination has them, and may be live.
        let is_live = |other: F::Reg| {
            let Facts { is_allocatable, is_late, .. } = self.client.facts(other);
            is_allocatable
                || is_late
                || self.request.iter().any(|copy| copy.is_changed_by(other.into()))
        };
        let is_rival = |other| lost.overlaps(other) && !other.overlaps(dst) && is_live(other);
        let has_rival = |reg: F::Reg| {
            reg.aliases().any(is_rival)
                || any_above(reg, &mut |_, above| above.holder.aliases().any(is_rival))
        };
        let is_needed = lost.intersects(&room.dsts) || lost.intersects(&room.scratch);
        has_dead_bits && !is_needed && !has_rival(written) && !spoiled.is_some_and(has_rival)
    }

    /// What any write for `piece` may change, whose destination `dst` is `owner` or a part of it.
    fn granted(&self, piece: &Piece<F>, owner: F::Reg, dst: F::Reg) -> UnitSet<F> {
        let mut granted = footprint(owner);
        if owner != dst {
            granted &= footprint(dst);
            granted.remove(owner);
        }
        if piece.role == Role::Temporary {
            granted &= self.room().scratch;
        }
        granted.insert(dst);
        granted
    }
}

/// Whether `src`, which has the value of `piece`, is as extended as `form` needs it.
#[inline]
pub(super) fn can_read<F: RegisterFile>(form: &Form<F>, src: Source<F>, piece: &Piece<F>) -> bool {
    let needy = src.reg().filter(|reg| form.by.needs_extension(*reg));
    needy.is_none_or(|reg| is_extended_in(piece, reg, behaviour::write(reg), reg.bits()))
}

/// Whether `reg`, which starts with the source of `piece`, follows `rule` from bit `start` on.
fn is_extended_in<F: RegisterFile>(piece: &Piece<F>, reg: F::Reg, rule: Write, start: u32) -> bool {
    let Source::Reg(src) = piece.src else { return false };
    let is_inside = || behaviour::above(src).is_some_and(|above| holds(above.holder, reg));
    let is_alike = behaviour::write(src) == rule && src.bits() <= start;
    piece.is_extended && is_alike && (reg == src || is_inside())
}

/// Whether `form`, as it moves `src` to `written`, leaves above the destination of `piece` what a
/// write of that would.
pub(super) fn extends<F: RegisterFile>(
    form: &Form<F>,
    written: F::Reg,
    src: Source<F>,
    piece: &Piece<F>,
) -> bool {
    let Place::Reg(dst) = piece.dst else { return true };
    if !piece.must_extend || written == dst || !has_above(dst) {
        return true;
    }
    let Some(above) = behaviour::above(dst) else {
        return is_tuple(written) && same_storage(written, dst);
    };
    let rule = behaviour::write(dst);
    // Once one bit above the value is right, copies of it are too.
    let goes_on = |fill, start| fill == rule || fill == Write::Sign && start > dst.bits();
    let carried_are_right = match src {
        _ if form.bits <= dst.bits() && !written.is_scalable() => true,
        Source::Reg(reg) => is_extended_in(piece, reg, rule, dst.bits()),
        Source::Slot(_) => false,
        Source::Constant(_) => form.bits <= u128::BITS || rule == Write::Zero,
    };
    let rest_is_right = written.bits() <= form.bits.max(dst.bits())
        || form.by.extension().is_some_and(|fill| goes_on(fill, form.bits));
    let above_are_right = written == above.holder
        || holds(above.holder, written) && goes_on(behaviour::write(written), written.bits());
    carried_are_right && rest_is_right && above_are_right
}

/// `value`, the constant of `piece`, with as many of the bits above its destination as make `bits`.
#[inline]
pub(super) fn extended<F: RegisterFile>(value: u128, piece: &Piece<F>, bits: u32) -> u128 {
    let Some(dst) = piece.dst.reg().filter(|_| piece.must_extend) else { return value };
    let (rule, is_negative) = (behaviour::write(dst), value.unbounded_shr(dst.bits() - 1) == 1);
    let has_ones = rule == Write::Ones || rule == Write::Sign && is_negative;
    if has_ones { value | ones(bits) & !ones(dst.bits()) } else { value }
}
