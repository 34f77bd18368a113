//! Sets of registers.

use super::collection;
use crate::collections::bits::{Bits, set_operations};
use crate::queries::internals::RegBits;
use crate::{Enumerated, Register, RegisterFile, UnitSet};
use core::fmt;

/// A set of registers, with one bit for each register of the file.
///
/// It knows nothing of overlap: with `Q0` in it, it does not contain `D0`. A [`UnitSet`] does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegSet<F: RegisterFile>(Bits<RegBits<F>>);

set_operations!(RegSet);
collection!(RegSet, RegSetIter, F::Reg, |id| F::Reg::from_id(id as u16));

impl<F: RegisterFile> RegSet<F> {
    /// Every register of the file.
    #[inline]
    pub fn all() -> Self {
        Self(Bits::below(F::Reg::count()))
    }

    /// Whether `reg` itself is a member.
    #[inline]
    pub fn contains(&self, reg: F::Reg) -> bool {
        self.0.contains(reg.id().into())
    }

    /// Adds `reg`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, reg: F::Reg) -> bool {
        !self.0.replace(reg.id().into(), true)
    }

    /// Takes `reg` out, and tells whether it was there.
    #[inline]
    pub fn remove(&mut self, reg: F::Reg) -> bool {
        self.0.replace(reg.id().into(), false)
    }

    /// The storage of all the members.
    pub fn units(&self) -> UnitSet<F> {
        self.iter().collect()
    }
}

/// Lists the members by name: `{R0, D1}`.
impl<F: RegisterFile> fmt::Debug for RegSet<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}
