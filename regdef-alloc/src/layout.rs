//! Where a register keeps a value, and what lies above it.

use alloc::vec::Vec;
use core::ops::Range;
use regdef::behaviour::{self, Write, is_tuple};
use regdef::moves::fields;
use regdef::prelude::*;

/// Whether `class` is narrower than its tuples, and so has bits in each of their members.
#[inline]
pub(crate) fn is_spread<C: RegisterClass>(class: C) -> bool {
    class.members().first().is_some_and(|reg| reg.bits() > class.bits() && is_tuple(*reg))
}

/// Whether a value of `class` fills a scalable register.
#[inline]
pub(crate) fn is_scalable<C: RegisterClass>(class: C) -> bool {
    class.members().first().is_some_and(|reg| reg.is_scalable() && reg.bits() == class.bits())
}

/// How many bytes of a slot a value of `class` takes.
pub(crate) fn slot_bytes<C: RegisterClass>(class: C) -> u32 {
    let last = class
        .members()
        .first()
        .filter(|_| is_spread(class))
        .and_then(|reg| fields(*reg, class.bits()).pop());
    let bytes =
        last.map_or(class.bits().div_ceil(8), |field| field.offset + field.bits.div_ceil(8));
    bytes.max(class.spill_bits().div_ceil(8))
}

/// Whether a write of `reg`, or of one of its members, boxes or sign-extends it. A machine that
/// does so relies on those bits, so every value there must have them. One that writes zeros reads a
/// truncated value where it lies.
#[inline]
pub(crate) fn must_be_extended<R: Register>(reg: R) -> bool {
    match behaviour::above(reg) {
        Some(_) => behaviour::write(reg) != Write::Zero,
        None => is_tuple(reg) && reg.parts().any(|(_, member)| must_be_extended(member)),
    }
}

/// Whether `part` is `whole` or is made of its members, so that it is extended if `whole` is.
pub(crate) fn is_made_of_members<R: Register>(whole: R, part: R) -> bool {
    whole == part
        || is_tuple(part) && part.parts().all(|(_, member)| is_made_of_members(whole, member))
        || is_tuple(whole) && whole.parts().any(|(_, member)| is_made_of_members(member, part))
}

/// The positions in `whole` of the bits of `part`, in order and with neighbours joined.
pub(crate) fn stretches_in<R: Register>(whole: R, part: R) -> Vec<Range<u32>> {
    let mut stretches = Vec::<Range<u32>>::new();
    for mut rest in part.storage() {
        while !rest.is_empty() {
            let mut position = 0;
            let Some(outer) = whole.storage().find(|outer| {
                position += if outer.contains(&rest.start) { 0 } else { outer.end - outer.start };
                outer.contains(&rest.start)
            }) else {
                return stretches;
            };
            let start = position + rest.start - outer.start;
            let len = rest.end.min(outer.end) - rest.start;
            match stretches.last_mut() {
                Some(last) if last.end == start => last.end += len,
                _ => stretches.push(start..start + len),
            }
            rest.start += len;
        }
    }
    stretches
}
