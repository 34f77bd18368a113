//! Where a register keeps a value, and what lies above it.

use regdef::behaviour::{self, Write, is_tuple};
use regdef::moves::fields;
use regdef::prelude::*;

/// Whether `class` is narrower than its tuples, and so has bits in each of their members.
#[inline]
pub(crate) fn is_spread<C: RegisterClass>(class: C) -> bool {
    class.members().first().is_some_and(|reg| reg.bits() > class.bits() && is_tuple(*reg))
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
