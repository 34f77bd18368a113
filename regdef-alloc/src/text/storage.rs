//! Writes and reads a set of clobbered storage, in terms of registers.
//!
//! A call may clobber only a part of a register that has no name, such as the top of AArch64's `Q8`.
//! That is `Q8 - D8`. A unit that not even this singles out is `Q8#4`, the register's fifth.

use super::TextError;
use super::line::Line;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::UnitSet;
use regdef::prelude::*;

/// Terms whose union is `set`.
pub(super) fn terms<F: RegisterFile>(set: &UnitSet<F>) -> Vec<String> {
    let mut terms = Vec::new();
    let mut left = *set;

    // `X0, X1` reads better than a tuple of them, or than their halves.
    let mut whole = Vec::from_iter(set.covered_regs().iter());
    whole.sort_by_key(|reg| (reg.parts().len() > 1, Reverse(reg.units().count())));
    for reg in whole {
        if left.overlaps(reg) {
            left.remove(reg);
            terms.push((reg, format!("{reg:?}")));
        }
    }

    let mut partial = Vec::from_iter(left.overlapping_regs().iter());
    partial.sort_by_key(|reg| reg.units().count());
    for reg in partial {
        if !left.overlaps(reg) {
            continue;
        }
        let without = |part| UnitSet::from([reg]) - UnitSet::from([part]);
        let is_exact = |part: &F::Reg| without(*part) == UnitSet::from([reg]) & left;
        if let Some(part) = reg.sub_regs().map(|(_, part)| part).find(is_exact) {
            terms.push((reg, format!("{reg:?} - {part:?}")));
        } else {
            let units = reg.units().enumerate().filter(|(_, unit)| left.contains(*unit));
            terms.extend(units.map(|(nth, _)| (reg, format!("{reg:?}#{nth}"))));
        }
        left.remove(reg);
    }
    terms.sort_by_key(|(reg, _)| *reg);
    terms.into_iter().map(|(_, term)| term).collect()
}

pub(super) fn read_term<F: RegisterFile>(line: &mut Line<'_>) -> Result<UnitSet<F>, TextError> {
    let reg: F::Reg = line.reg()?;
    if line.eat("#") {
        let count = reg.units().count();
        let what = format!("one of the {count} units of `{reg:?}`, counted from 0");
        let unit = line.word(what, |word| reg.units().nth(word.parse().ok()?))?;
        return Ok(UnitSet::from_iter([unit]));
    }
    let mut set = UnitSet::from([reg]);
    if line.eat("-") {
        let part: F::Reg = line.reg()?;
        if !reg.has_sub_reg(part) {
            return Err(line.error(format_args!(
                "`{part:?}` is no part of `{reg:?}`: `-` takes a part away, and makes no range"
            )));
        }
        set.remove(part);
    }
    Ok(set)
}
