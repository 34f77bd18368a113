//! How registers lie in one another.
//!
//! Offsets here are *packed*: they count a register's own bits, and not the gaps between the
//! indices of a spaced tuple.

use super::unit_words::UnitWords;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::views::{Stretch, Stretches, is_view};
use crate::{Register, RegisterClass, RegisterFile, behaviour};
use core::iter;
use core::ops::Range;

/// `reg` and all its sub-registers.
#[inline]
pub(crate) fn whole_and_subs<R: Register>(reg: R) -> impl Iterator<Item = R> + Clone {
    iter::once(reg).chain(reg.sub_regs().map(|(_, sub)| sub))
}

/// How many registers [`whole_and_subs`] gives.
#[inline]
pub(crate) fn part_count<R: Register>(reg: R) -> usize {
    reg.sub_regs().len() + 1
}

/// The offset of `part` in `whole`, if its bits are one stretch of those, in the same order.
#[inline]
pub(crate) fn offset_in<R: Register>(whole: R, part: R) -> Option<u32> {
    // A view is in no other register, and holds none.
    if is_view(whole) || is_view(part) {
        return same_storage(whole, part).then_some(0);
    }
    let mut outers = whole.storage();
    let mut inners = part.storage();
    let mut inner = inners.next()?;
    let mut offset = 0;
    let mut outer = outers.next()?;
    while !outer.contains(&inner.start) {
        offset += outer.end - outer.start;
        outer = outers.next()?;
    }
    offset += inner.start - outer.start;
    // Neighbouring ranges are always joined, so the two must break off and go on together.
    for next in inners {
        if inner.end != outer.end {
            return None;
        }
        inner = next;
        outer = outers.next()?;
        if inner.start != outer.start {
            return None;
        }
    }
    (inner.end <= outer.end).then_some(offset)
}

/// Whether a value of one fills the other exactly.
#[inline]
pub(crate) fn same_width<R: Register>(one: R, other: R) -> bool {
    one.bits() == other.bits() && one.is_scalable() == other.is_scalable()
}

/// Whether an instruction on `class` takes all the bits of its member `reg`. x86's `FR32` takes
/// only 32 of the 128 of `XMM0`.
#[inline]
pub(crate) fn is_full_width<R: Register>(class: <R::File as RegisterFile>::Class, reg: R) -> bool {
    class.bits() >= reg.bits()
}

/// The first of `candidates` that `is_full_width`, or else the first of all.
#[inline]
pub(crate) fn prefer_full_width<T: Copy>(
    mut candidates: impl Iterator<Item = T>,
    is_full_width: impl Fn(T) -> bool,
) -> Option<T> {
    let first = candidates.next()?;
    if is_full_width(first) {
        return Some(first);
    }
    Some(candidates.find(|other| is_full_width(*other)).unwrap_or(first))
}

/// Whether the two are the same bits in the same order, as a `distinct` tuple and its twin are.
#[inline]
pub(crate) fn same_storage<R: Register>(one: R, other: R) -> bool {
    one == other
        || one.overlaps(other)
            && one.bits() == other.bits()
            && Stretches::of(one).eq(Stretches::of(other))
            && UnitWords::holding_bits(one).eq(UnitWords::holding_bits(other))
}

/// Whether the lowest `bits` bits of the two are the same storage, in the same order.
pub(crate) fn share_low_bits<R: Register>(one: R, other: R, mut bits: u32) -> bool {
    for (ours, its) in one.storage().zip(other.storage()) {
        let len = (ours.end - ours.start).min(its.end - its.start);
        if ours.start == its.start && len >= bits {
            return true;
        }
        // Neighbouring ranges are always joined, so the two must break off together.
        if ours != its {
            return false;
        }
        bits -= len;
    }
    false
}

/// Whether the two overlap only because they are declared to.
#[inline]
pub(crate) fn are_declared_aliases<R: Register>(one: R, other: R) -> bool {
    one.overlaps(other) && !share_bits(one, other)
}

/// Whether `reg` or one of its parts has a declared alias.
#[inline]
pub(crate) fn has_declared_alias<R: Register>(reg: R) -> bool {
    let units = Tables::<R::File>::units();
    units.bit_holding_count() < units.count()
        && reg.units().any(|unit| unit.id() >= units.bit_holding_count())
}

/// Whether the two have storage in common. Declared aliases overlap without that.
#[inline]
pub(crate) fn share_bits<R: Register>(one: R, other: R) -> bool {
    let is_in_other = |(at, mask): (usize, u64)| {
        UnitWords::holding_bits(other).any(|(its_at, its)| its_at == at && its & mask != 0)
    };
    one.overlaps(other) && UnitWords::holding_bits(one).any(is_in_other)
}

/// Whether `whole` is a whole register, and has some of the bits of `reg`.
#[inline]
pub(crate) fn is_a_whole_of<R: Register>(whole: R, reg: R) -> bool {
    whole.whole() == Some(whole) && share_bits(whole, reg)
}

/// Whether some bit lies at the same offset in both.
#[inline]
pub(crate) fn share_a_place<R: Register>(one: R, other: R) -> bool {
    // A stretch that holds such a bit, drawn back to offset 0, starts at the same address in both.
    let origin = |stretch: Stretch| stretch.address.wrapping_sub(stretch.position);
    Stretches::of(one).any(|ours| {
        Stretches::of(other).any(|its| {
            origin(its) == origin(ours)
                && its.address < ours.addresses().end
                && ours.address < its.addresses().end
        })
    })
}

/// The number of units of `reg` that hold bits.
#[inline]
pub(crate) fn weight<R: Register>(reg: R) -> u32 {
    UnitWords::holding_bits(reg).map(|(_, mask)| mask.count_ones()).sum()
}

/// The units for those bits of `reg`, visible or hidden, that are in none of its parts. There are
/// several only if views cut them, and none if `reg` is itself a view.
pub(crate) fn own_units<R: Register>(reg: R) -> Range<u32> {
    let last = UnitWords::holding_bits(reg).last().filter(|_| !is_view(reg));
    let Some((at, mask)) = last else { return 0..0 };
    // They are numbered after those of its parts.
    let end = 64 * at as u32 + mask.ilog2() + 1;
    let in_parts: u32 = reg.parts().map(|(_, part)| weight(part)).sum();
    end - (weight(reg) - in_parts)..end
}

/// Whether `reg` has hidden bits that none of its parts has, so that it can only be moved whole.
#[inline]
pub(crate) fn has_hidden_bits<R: Register>(reg: R) -> bool {
    Tables::<R::File>::registers().has_hidden_bits(reg.id())
}

/// Whether all of `reg` keeps what is written to it.
pub(crate) fn is_writable<R: Register>(reg: R) -> bool {
    behaviour::writable(reg).is_full()
}

/// Whether `inner` is `outer` or one of its sub-registers.
#[inline]
pub(crate) fn holds<R: Register>(outer: R, inner: R) -> bool {
    outer == inner || outer.has_sub_reg(inner)
}

/// Whether `piece` of `whole` takes visible bits away from the hidden bits that go with them, as
/// `Q0` does in `Z0`. No set of pieces that has it can cover `whole`.
#[inline]
pub(crate) fn strands_hidden_bits<R: Register>(whole: R, piece: R) -> bool {
    whole.is_scalable()
        && whole_and_subs(whole)
            .any(|sub| has_hidden_bits(sub) && share_bits(sub, piece) && !holds(piece, sub))
}
