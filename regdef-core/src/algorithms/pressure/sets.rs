//! The sets of storage that classes compete for.

use crate::existence::units_in;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, Row};
use crate::{Enumerated, FileMode, RegisterFile, UnitSet};
use core::fmt;
use core::iter::FusedIterator;

/// Storage that values compete for: the units of some allocatable class, whose name it goes by.
///
/// Each allocatable declared class has one. Classes with the same units share theirs, and so does
/// a class whose units a larger set exceeds by less than one value's units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PressureSet<F: RegisterFile> {
    id: u16,
    class: F::Class,
}

impl<F: RegisterFile> PressureSet<F> {
    /// Every pressure set of the file, in order of id.
    #[inline]
    pub fn all() -> PressureSets<F> {
        PressureSets::new(Tables::<F>::pressure().all())
    }

    /// This set's position in [`all`](Self::all). Ids may change between versions.
    #[inline]
    pub const fn id(self) -> u16 {
        self.id
    }

    /// The first declared allocatable class that has exactly these units.
    #[inline]
    pub const fn class(self) -> F::Class {
        self.class
    }

    /// The units. They all hold bits.
    pub fn units(self) -> UnitSet<F> {
        let mut units = UnitSet::<F>::EMPTY;
        self.words().zip(units.0.words_mut()).for_each(|(word, slot)| *slot = word);
        units
    }

    /// What the units that are not `reserved` weigh together, in the default mode.
    pub fn limit(self, reserved: &UnitSet<F>) -> u32 {
        self.limit_in(reserved, F::Mode::DEFAULT)
    }

    /// What the units that `mode` has and that are not `reserved` weigh together. It looks at every
    /// register, so keep the answer.
    pub fn limit_in(self, reserved: &UnitSet<F>, mode: F::Mode) -> u32 {
        self.weight_without(&(*reserved | !units_in(mode)))
    }

    pub(super) fn weight_without(self, reserved: &UnitSet<F>) -> u32 {
        let weigh = |(at, word): (usize, u64)| {
            Tables::<F>::pressure().weigh(at, word & !reserved.0.word(at))
        };
        self.words().enumerate().map(weigh).sum()
    }

    fn words(self) -> impl Iterator<Item = u64> {
        let count = Tables::<F>::units().bit_holding_count().div_ceil(64) as usize;
        (0..count).map(move |at| Tables::<F>::pressure().word(self.id, at))
    }
}

impl<F: RegisterFile> fmt::Debug for PressureSet<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.class.fmt(f)
    }
}

/// Pressure sets: see [`PressureSet::all`] and
/// [`RegisterClass::pressure_sets`](crate::RegisterClass::pressure_sets).
#[derive(Clone, Debug)]
#[must_use]
pub struct PressureSets<F> {
    ids: Row,
    file: core::marker::PhantomData<F>,
}

impl<F> PressureSets<F> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(ids: Row) -> Self {
        Self { ids, file: core::marker::PhantomData }
    }
}

impl<F: RegisterFile> Iterator for PressureSets<F> {
    type Item = PressureSet<F>;

    #[inline]
    fn next(&mut self) -> Option<PressureSet<F>> {
        let [id] = self.ids.take()?;
        let class = F::Class::from_id(Tables::<F>::pressure().classes.get(id as usize) as u16)?;
        Some(PressureSet { id: id as u16, class })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len, Some(self.ids.len))
    }
}

impl<F: RegisterFile> ExactSizeIterator for PressureSets<F> {}
impl<F: RegisterFile> FusedIterator for PressureSets<F> {}
