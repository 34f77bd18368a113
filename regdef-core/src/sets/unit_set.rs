//! Sets of storage, and what they mean as reserved or preserved.

use super::collection;
use crate::collections::bits::{Bits, set_operations};
use crate::queries::internals::{Tables, UnitBits};
use crate::queries::nesting;
use crate::queries::unit_words::UnitWords;
use crate::roles::Role;
use crate::tables::{HasTables, UnitMask, UnitTable};
use crate::{Enumerated, FileMode, RegSet, Register, RegisterFile, Unit};
use core::fmt;

/// A set of storage, with one bit for each [`Unit`]: what is live, reserved or preserved.
///
/// Registers go in and out as their units. So with `D0` and `D1` in it, it covers `Q0` and `S1`,
/// and overlaps `D1_D2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UnitSet<F: RegisterFile>(pub(crate) Bits<UnitBits<F>>);

set_operations!(UnitSet);
collection!(UnitSet, UnitSetIter, Unit, |id| Some(Unit(id as u32)));

impl<F: RegisterFile> UnitSet<F> {
    /// Every unit of the file.
    #[inline]
    pub fn all() -> Self {
        Self(Bits::below(Tables::<F>::units().count() as usize))
    }

    /// Whether `unit` is a member.
    #[inline]
    pub const fn contains(&self, unit: Unit) -> bool {
        self.0.contains(unit.0 as usize)
    }

    /// Adds all the units of `reg`.
    #[inline]
    pub fn insert(&mut self, reg: F::Reg) {
        self.change(reg, |word, mask| *word |= mask);
    }

    /// Takes out all the units of `reg`, whichever register put them in.
    #[inline]
    pub fn remove(&mut self, reg: F::Reg) {
        self.change(reg, |word, mask| *word &= !mask);
    }

    /// Gives `change` each word that has units of `reg`, with those units.
    #[inline(always)]
    fn change(&mut self, reg: F::Reg, change: impl Fn(&mut u64, u64)) {
        let UnitMask { first, bits } = Tables::<F>::units().mask(reg.id());
        let words = self.0.words_mut();
        let shifted = bits << (first % 64);
        if bits != 0 && shifted >> (first % 64) == bits {
            return change(&mut words[first as usize / 64], shifted);
        }
        UnitWords::of(reg).for_each(|(at, mask)| change(&mut words[at], mask));
    }

    /// Whether any unit of `reg` is a member.
    #[inline]
    pub fn overlaps(&self, reg: F::Reg) -> bool {
        self.overlaps_id(Tables::<F>::units(), reg.id())
    }

    /// Whether every bit of `reg` is in the set, the hidden bits of a scalable register too.
    ///
    /// The unit of a declared alias pair holds no bits, so it need not be a member.
    #[inline]
    pub fn covers(&self, reg: F::Reg) -> bool {
        UnitWords::holding_bits(reg).all(|(at, mask)| mask & !self.0.word(at) == 0)
    }

    /// Every register that the set [`overlaps`](Self::overlaps). If the set is reserved, these are
    /// the registers that it makes unusable.
    pub fn overlapping_regs(&self) -> RegSet<F> {
        F::Reg::all().iter().copied().filter(|reg| self.overlaps(*reg)).collect()
    }

    /// Every register that the set [`covers`](Self::covers).
    pub fn covered_regs(&self) -> RegSet<F> {
        F::Reg::all().iter().copied().filter(|reg| self.covers(*reg)).collect()
    }

    /// The storage that a call may change if it preserves this set: all other bits, but those of
    /// `constant` registers. A register survives the call unless it overlaps the result.
    ///
    /// The call itself writes the [return address](Role::ReturnAddress), so that is in the result
    /// even if it is in this set. Where it depends on the mode, that of every mode is.
    ///
    /// [`Convention::clobbers`](crate::calls::Convention::clobbers) answers for a whole convention.
    #[must_use]
    pub fn clobbered_units(&self) -> Self {
        self.clobbered_units_in(F::Mode::all())
    }

    /// The storage that a call may change in any of `modes`.
    pub(crate) fn clobbered_units_in(&self, modes: &[F::Mode]) -> Self {
        let mut clobbered =
            Self(Bits::below(Tables::<F>::units().bit_holding_count() as usize)) - *self;
        F::Reg::all().iter().filter(|reg| reg.is_constant()).for_each(|reg| clobbered.remove(*reg));
        clobbered
            .extend(modes.iter().filter_map(|mode| Role::ReturnAddress.reg_in::<F::Reg>(*mode)));
        clobbered
    }

    /// Every register that a call may change if it preserves this set. A register that is only
    /// partly preserved is among them, and so is the return address.
    pub fn clobbered_regs(&self) -> RegSet<F> {
        self.clobbered_units().overlapping_regs()
    }

    #[doc(hidden)]
    #[inline(always)]
    pub const fn overlaps_id(&self, units: &UnitTable, reg: u16) -> bool {
        let UnitMask { first, bits: mask } = units.mask(reg);
        if mask == 0 {
            return self.overlaps_words(UnitWords::new(units, reg, u32::MAX));
        }
        let at = first as usize / 64;
        let window = self.0.word(at) as u128 | (self.0.word(at + 1) as u128) << 64;
        (window >> (first % 64)) as u64 & mask != 0
    }

    #[cold]
    const fn overlaps_words(&self, mut words: UnitWords) -> bool {
        while let Some((at, mask)) = words.advance() {
            if self.0.word(at) & mask != 0 {
                return true;
            }
        }
        false
    }
}

/// Leaves out any unit that this file does not have.
impl<F: RegisterFile> Extend<Unit> for UnitSet<F> {
    fn extend<I: IntoIterator<Item = Unit>>(&mut self, units: I) {
        for unit in units.into_iter().filter(|unit| unit.0 < Tables::<F>::units().count()) {
            self.0.replace(unit.0 as usize, true);
        }
    }
}

impl<F: RegisterFile> FromIterator<Unit> for UnitSet<F> {
    fn from_iter<I: IntoIterator<Item = Unit>>(units: I) -> Self {
        let mut set = Self::EMPTY;
        set.extend(units);
        set
    }
}

/// Names each unit for its register: `{W0, rest of X0, FPSCR/FPSCR_RM}`. The last is an alias pair.
impl<F: RegisterFile> fmt::Debug for UnitSet<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_set();
        let regs = F::Reg::all().iter().copied().filter(|reg| self.overlaps(*reg));
        for reg in regs.clone() {
            let own = nesting::own_units(reg).map(Unit);
            if own.len() > 0 && own.clone().all(|unit| self.contains(unit)) {
                let rest = if reg.parts().len() == 0 { "" } else { "rest of " };
                list.entry(&format_args!("{rest}{reg:?}"));
                continue;
            }
            for unit in own.filter(|unit| self.contains(*unit)) {
                match reg.aliases().find(|view| view.units().eq([unit])) {
                    Some(view) => list.entry(&view),
                    None => list.entry(&format_args!("some of {reg:?}")),
                };
            }
        }
        for unit in self.iter().filter(|unit| unit.0 >= Tables::<F>::units().bit_holding_count()) {
            let holds = |reg: F::Reg| reg.units().any(|held| held == unit);
            let mut pair =
                regs.clone().filter(|reg| holds(*reg) && !reg.sub_regs().any(|sub| holds(sub.1)));
            match (pair.next(), pair.next()) {
                (Some(one), Some(other)) => list.entry(&format_args!("{one:?}/{other:?}")),
                _ => list.entry(&unit),
            };
        }
        list.finish()
    }
}
