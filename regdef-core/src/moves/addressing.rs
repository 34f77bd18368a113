//! How an [`Instruction`] finds a slot: by an offset of its own, or through a register.

use super::{Instruction, Side, Slot};
use crate::{Register, RegisterClass, RegisterFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Addressing {
    pub last_offset: u32,
    step: u32,
    /// The size of a unit of the scaled offset at the least scale, and how many there can be.
    unit: u32,
    most_units: u32,
    is_address: bool,
    pub is_indirect: bool,
    pub has_temporary: bool,
}

impl Addressing {
    /// Any offset that is fixed.
    pub const ANY: Self = Self {
        last_offset: u32::MAX,
        step: 1,
        unit: 1,
        most_units: 0,
        is_address: false,
        is_indirect: false,
        has_temporary: false,
    };
}

impl<C: RegisterClass<File = F>, F: RegisterFile<Class = C>> Instruction<F> {
    /// A write of a slot's address to a member of `dst`. A plan has one before each load or store
    /// whose text has a `{base}`.
    ///
    /// Its text may have several lines, and a `{tmp}`: another member, which it overwrites.
    pub const fn address(dst: C, text: &'static str) -> Self {
        let mut new = Self::of_text(Side::Reg(dst), Side::Slot, text);
        assert!(!new.addressing.is_indirect, "an `address` cannot have a `{{base}}`");
        new.addressing.is_address = true;
        new
    }
}

impl<F: RegisterFile> Instruction<F> {
    /// The same instruction, whose slot is at a multiple of `step` bytes that is at most `last`.
    #[must_use]
    pub const fn with_reach(mut self, last: u32, step: u32) -> Self {
        (self.addressing.last_offset, self.addressing.step) = (last, step);
        self
    }

    /// The same load or store at any distance, for a back end that rewrites the far ones itself.
    #[must_use]
    pub const fn with_far_reach(mut self) -> Self {
        if !self.is_address() {
            self.addressing.last_offset = u32::MAX;
        }
        self
    }

    /// The same [`address`](Self::address), which also adds up to `most` units of `bytes` times the
    /// scale. In its text, `{units}` is how many, and `{src}` is the fixed offset.
    ///
    /// # Panics
    ///
    /// If it is no address, or `bytes` is 0. For a constant, that is an error at compile time.
    #[must_use]
    pub const fn scaling(mut self, bytes: u32, most: u32) -> Self {
        assert!(self.is_address() && bytes > 0, "only an `address` scales, by a byte or more");
        (self.addressing.unit, self.addressing.most_units) = (bytes, most);
        self
    }

    /// Whether it is an [`address`](Self::address), and so does not read its slot.
    #[inline]
    pub const fn is_address(&self) -> bool {
        self.addressing.is_address
    }

    /// Whether it finds its slot through a [`base`](super::Step::base).
    #[inline]
    pub const fn is_indirect(&self) -> bool {
        self.addressing.is_indirect
    }

    /// Whether it overwrites a [`temporary`](super::Step::temporary).
    #[inline]
    pub const fn has_temporary(&self) -> bool {
        self.addressing.has_temporary
    }

    /// Whether it loads or stores all of a scalable register, and so takes a scalable slot.
    #[doc(hidden)]
    pub fn has_scalable_slot(&self) -> bool {
        let class = match (self.dst(), self.src()) {
            (Side::Reg(class), Side::Slot) | (Side::Slot, Side::Reg(class)) => class,
            _ => return false,
        };
        let is_whole = |reg: &F::Reg| reg.is_scalable() && reg.bits() == self.bits();
        !self.is_address() && class.members().first().is_some_and(is_whole)
    }

    /// Whether it can address a slot at the fixed `offset`.
    #[inline]
    pub const fn reaches(&self, offset: u32) -> bool {
        offset <= self.addressing.last_offset && offset.is_multiple_of(self.addressing.step)
    }

    /// Whether it can address `slot`, whose offset may scale.
    #[inline]
    #[doc(hidden)]
    pub const fn reaches_slot(&self, slot: Slot) -> bool {
        self.reaches(slot.fixed_offset())
            && match self.is_indirect() {
                true => slot.scaled_offset.is_multiple_of(self.addressing.step),
                false => slot.scaled_offset == 0 || self.units_to(slot).is_some(),
            }
    }

    #[cfg(feature = "alloc")]
    pub(super) const fn is_scaling(&self) -> bool {
        self.addressing.most_units > 0
    }

    /// The scaled offset of `slot` in its units, if it can add that.
    pub(super) const fn units_to(&self, slot: Slot) -> Option<u32> {
        let Addressing { unit, most_units, .. } = self.addressing;
        let units = slot.scaled_offset / unit;
        if units * unit == slot.scaled_offset && units <= most_units { Some(units) } else { None }
    }
}
