//! Tuples as a first register and a count.

use crate::queries::internals::Tables;
use crate::queries::nesting;
use crate::tables::HasTables;
use crate::{Register, RegisterClass, RegisterFile};

/// The first member of `elements` in `reg` and how many there are, if `reg` is nothing but
/// consecutive [`members`](RegisterClass::members) of that class: the lowest first, or in a
/// `big_endian` register the highest.
///
/// The class says what is counted: `Q1` is 2 from `D2`, or 4 from `S4`. A member is 1 from itself.
pub fn to_base_and_count<R: Register>(
    reg: R,
    elements: <R::File as RegisterFile>::Class,
) -> Option<(R, usize)> {
    nesting::whole_and_subs(reg).find_map(|base| {
        let from_base = elements.members().get(elements.position(base)?..)?;
        Some((base, leading_count(reg, from_base)?))
    })
}

/// The register that is `count` consecutive [`members`](RegisterClass::members) of `elements` from
/// `base` on, if there is one. Of several, the first declared.
pub fn from_base_and_count<R: Register>(
    base: R,
    count: usize,
    elements: <R::File as RegisterFile>::Class,
) -> Option<R> {
    let run = elements.members().get(elements.position(base)?..)?.get(..count)?;
    let [_, .., last] = run else { return run.first().copied() };
    let bits: u64 = run.iter().map(|member| u64::from(member.bits())).sum();
    base.aliases().find(|reg| {
        u64::from(reg.bits()) == bits && reg.overlaps(*last) && leading_count(*reg, run).is_some()
    })
}

/// How many of the first `members` make up `reg`, if some do.
fn leading_count<R: Register>(reg: R, members: &[R]) -> Option<usize> {
    let is_big_endian = Tables::<R::File>::registers().is_big_endian(reg.id());
    let mut left = reg.bits();
    let mut weight = 0;
    for (count, &member) in (1..).zip(members) {
        left = left.checked_sub(member.bits())?;
        let offset = if is_big_endian { left } else { reg.bits() - left - member.bits() };
        if !nesting::holds(reg, member) || nesting::offset_in(reg, member) != Some(offset) {
            return None;
        }
        weight += nesting::weight(member);
        if left == 0 {
            // Hidden bits show only as units.
            return (weight == nesting::weight(reg)).then_some(count);
        }
    }
    None
}
