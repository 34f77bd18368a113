//! Where a register lies in a machine's bytes, for code that a JIT generates.

use super::Scale;
use super::spans::{self, SpanKind};
use crate::Register;
use crate::selections::has_selected_bits;
use core::ops::Range;

/// The bytes of one register in [`Machine::as_bytes`](super::Machine::as_bytes), lowest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// Those that it has at any scale, at this very place. A `reg` that is no part of another is
    /// aligned to the largest power of two that divides its size, up to 64 bytes.
    pub bytes: Range<usize>,
    /// Those that follow in the value of a scalable register. It is empty for any other.
    pub hidden: Range<usize>,
}

/// The place of `reg` in any machine of that `scale`, if it is one run of whole bytes and then one
/// of hidden bytes. [`Register::storage`] gives the addresses of the bits of any other.
///
/// A selected register has none: ask for that of the one that is [selected](super::Machine::selected).
pub fn place<R: Register>(reg: R, scale: Scale) -> Option<Place> {
    if has_selected_bits(reg) {
        return None;
    }
    let mut place = Some(Place { bytes: 0..0, hidden: 0..0 });
    let width = spans::for_each(reg, scale, &mut |span| {
        place = place.take().and_then(|mut place| {
            let is_next = span.position == 8 * (place.bytes.len() + place.hidden.len());
            let bytes = match span.kind {
                SpanKind::Visible if place.hidden.is_empty() => &mut place.bytes,
                SpanKind::Visible => return None,
                SpanKind::Hidden { .. } => &mut place.hidden,
            };
            if bytes.start == bytes.end {
                *bytes = span.address / 8..span.address / 8;
            }
            let goes_on = is_next && span.address == 8 * bytes.end && span.len.is_multiple_of(8);
            bytes.end += span.len / 8;
            goes_on.then_some(place)
        });
    });
    place.filter(|place| 8 * (place.bytes.len() + place.hidden.len()) == width)
}
