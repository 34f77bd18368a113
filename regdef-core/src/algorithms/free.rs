//! Finding registers that are not taken.

use crate::{RegisterFile, UnitSet};
use core::iter::FusedIterator;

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
