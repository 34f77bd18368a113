//! Finding registers that are not taken.

use crate::tables::{MemberTable, NONE, Row, UnitTable};
use crate::{RegisterFile, UnitSet};
use core::iter::FusedIterator;

impl<F: RegisterFile> UnitSet<F> {
    /// The first register of an allocation order that does not overlap the set.
    #[doc(hidden)]
    #[inline]
    pub const fn first_free_id(
        &self,
        units: &UnitTable,
        members: &MemberTable,
        class: u16,
        mode: u16,
    ) -> u16 {
        let order = members.order(class, mode);
        let run = members.shortest_run(class, mode);
        let mut at = 0;
        while at < order.len {
            let reg = order.get(at) as u16;
            if !self.overlaps_id(units, reg) {
                return reg;
            }
            at += 1;
            if run != 0 {
                let unit = self.0.next_gap(units.firsts.of(reg) as usize + 1, run);
                at = first_from_unit(units, &order, at, unit as u32);
            }
        }
        NONE
    }
}

/// The first position from `low` on whose register starts at `unit` or later. It is often near, so
/// the search gallops.
#[inline]
const fn first_from_unit(units: &UnitTable, order: &Row, mut low: usize, unit: u32) -> usize {
    let mut stride = 1;
    while low + stride <= order.len && units.firsts.of(order.get(low + stride - 1) as u16) < unit {
        low += stride;
        stride *= 4;
    }
    while stride > 1 {
        stride /= 2;
        if low + stride <= order.len && units.firsts.of(order.get(low + stride - 1) as u16) < unit {
            low += stride;
        }
    }
    low
}

/// The free members of a class: see [`RegisterClass::free_regs`](crate::RegisterClass::free_regs).
#[derive(Clone, Debug)]
#[must_use]
pub struct FreeRegs<'a, F: RegisterFile> {
    order: &'static [F::Reg],
    taken: &'a UnitSet<F>,
}

impl<'a, F: RegisterFile> FreeRegs<'a, F> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(order: &'static [F::Reg], taken: &'a UnitSet<F>) -> Self {
        Self { order, taken }
    }
}

impl<F: RegisterFile> Iterator for FreeRegs<'_, F> {
    type Item = F::Reg;

    #[inline]
    fn next(&mut self) -> Option<F::Reg> {
        let mut rest = self.order.iter();
        let found = rest.find(|reg| !self.taken.overlaps(**reg));
        self.order = rest.as_slice();
        found.copied()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.order.len()))
    }
}

impl<F: RegisterFile> DoubleEndedIterator for FreeRegs<'_, F> {
    #[inline]
    fn next_back(&mut self) -> Option<F::Reg> {
        let mut rest = self.order.iter();
        let found = rest.rfind(|reg| !self.taken.overlaps(**reg));
        self.order = rest.as_slice();
        found.copied()
    }
}

impl<F: RegisterFile> FusedIterator for FreeRegs<'_, F> {}
