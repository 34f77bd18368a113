//! Checks the copies of a request against one another before they are planned: no two may write the
//! same storage.

use super::piece::Piece;
use crate::collections::space::{Heap, SmallList};
use crate::moves::effects::{any_above, changes, footprint, has_above};
use crate::moves::{Place, Slot};
use crate::{RegisterFile, UnitSet};

/// Notes the sources of `request` that are not extended, since the bits above them are a source too.
///
/// # Errors
///
/// The positions of two copies, if a write of one's destination changes the other's.
pub(crate) fn review<F: RegisterFile>(request: &mut [Piece<F>]) -> Result<(), [usize; 2]> {
    for at in 0..request.len() {
        let Some(src) = request[at].src.reg().filter(|src| has_above(*src)) else { continue };
        let above =
            |other| changes(src, other) && (footprint::<F>(src) - [src].into()).overlaps(other);
        let mut others = request.iter().filter_map(|other| other.src.reg());
        let is_read_wider = others.any(|other| other != src && above(other));
        request[at].is_extended &= !is_read_wider;
    }

    let mut written = UnitSet::<F>::EMPTY;
    let mut slots = SmallList::<Heap, _>::new((Slot::new(0, 0), 0));
    for (second, copy) in request.iter().enumerate() {
        if let Place::Slot(slot @ Slot { bytes: 1.., .. }) = copy.dst {
            slots.push((slot, second));
        }
        let Place::Reg(dst) = copy.dst else { continue };
        let mut is_near = written.overlaps(dst);
        any_above(dst, &mut |_, above| {
            is_near |= written.overlaps(above.holder);
            written.insert(above.holder);
            false
        });
        written.insert(dst);
        // What is in place is not written at all.
        let clashes = |other: &Piece<F>| {
            let harms = |one: &Piece<F>, a, b| changes(a, b) && (!one.is_done() || changes(b, a));
            other.dst.reg().is_some_and(|reg| harms(other, reg, dst) || harms(copy, dst, reg))
        };
        if is_near && let Some(first) = request[..second].iter().position(clashes) {
            return Err([first, second]);
        }
    }
    slots.sort_unstable();
    let clash = slots.windows(2).find(|pair| pair[0].0.overlaps(pair[1].0));
    clash.map_or(Ok(()), |pair| Err([pair[0].1.min(pair[1].1), pair[0].1.max(pair[1].1)]))
}
