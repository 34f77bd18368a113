//! What a write of a register changes beside the register.

use crate::behaviour::{self, Above};
use crate::queries::internals::Tables;
use crate::queries::nesting::offset_in;
use crate::tables::HasTables;
use crate::{Register, RegisterFile, SubRegIndex, UnitSet};

/// Whether `test` holds of any write of bits above a register that a write of `reg` comes to: its
/// own, or those of a tuple's members. It is given that register, and the bits.
#[inline(always)]
pub(super) fn any_above<R: Register>(reg: R, test: &mut impl FnMut(R, Above<R>) -> bool) -> bool {
    fn any_member<R: Register>(reg: R, test: &mut impl FnMut(R, Above<R>) -> bool) -> bool {
        reg.parts().any(|(_, member)| any_above(member, test))
    }
    // The compiler sees this, so a file with no `write` key pays nothing.
    let table = Tables::<R::File>::behaviour();
    match !table.writes.bytes.is_empty() {
        true if table.write(reg.id()) != 0 => {
            behaviour::above(reg).is_some_and(|above| test(reg, above))
        }
        has_rules => has_rules && table.is_tuple(reg.id()) && any_member(reg, test),
    }
}

/// Whether a write of `reg` changes any bits above it.
#[inline(always)]
pub(super) fn has_above<R: Register>(reg: R) -> bool {
    any_above(reg, &mut |_, _| true)
}

/// Whether a write of `written` changes `other`.
#[inline(always)]
pub(super) fn changes<R: Register>(written: R, other: R) -> bool {
    written.overlaps(other)
        || any_above(written, &mut |_, above| {
            above.holder.overlaps(other) && !is_below(other, above)
        })
}

/// All the storage that a write of `reg` changes.
pub(super) fn footprint<F: RegisterFile>(reg: F::Reg) -> UnitSet<F> {
    let mut changed = UnitSet::from([reg]);
    any_above(reg, &mut |_, above| {
        let mut units = UnitSet::from([above.holder]);
        for (_, sub) in above.holder.sub_regs() {
            if !sub.overlaps(reg) && is_below(sub, above) {
                units.remove(sub);
            }
        }
        changed |= units;
        false
    });
    changed
}

/// The sub-register of `reg` that is its low `bits` bits, if a write of that changes those above.
#[inline]
pub(super) fn narrowed<R: Register>(reg: R, bits: u32) -> Option<R> {
    let subs = (reg.bits() > bits).then(|| reg.sub_regs())?;
    let mut lowest = subs.filter(|(idx, _)| idx.bits() == bits && idx.offset() == Some(0));
    lowest.find_map(|(_, sub)| behaviour::above(sub).map(|_| sub))
}

fn is_below<R: Register>(reg: R, above: Above<R>) -> bool {
    offset_in(above.holder, reg).is_some_and(|offset| offset + reg.bits() <= above.start)
}
