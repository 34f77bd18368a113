//! Register pressure: how much of the storage that classes compete for is in use.

use super::unit_set::UnitWords;
use crate::space::Buffer;
use crate::tables::Row;
use crate::{Enumerated, RegisterClass, RegisterFile, UnitSet};
use core::fmt;
use core::iter::FusedIterator;

/// Storage that values compete for: the units of some allocatable class, whose name it goes by.
///
/// Each allocatable declared class has one. Classes with the same units share theirs, and so does
/// a class whose units a larger set exceeds by less than one value's weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PressureSet<F: RegisterFile> {
    id: u16,
    class: F::Class,
}

impl<F: RegisterFile> PressureSet<F> {
    /// Every pressure set of the file, in order of id.
    #[inline]
    pub fn all() -> PressureSets<F> {
        PressureSets::new(F::pressure().all())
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

    /// How many of the units are not `reserved`.
    pub fn limit(self, reserved: &UnitSet<F>) -> u32 {
        self.words().zip(reserved.0.words()).map(|(word, gone)| (word & !gone).count_ones()).sum()
    }

    fn words(self) -> impl Iterator<Item = u64> {
        let count = F::units().bit_holding_count().div_ceil(64) as usize;
        (0..count).map(move |at| F::pressure().word(self.id, at))
    }
}

impl<F: RegisterFile> fmt::Debug for PressureSet<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.class.fmt(f)
    }
}

/// Pressure sets: see [`PressureSet::all`] and [`RegisterClass::pressure_sets`].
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
        let class = F::Class::from_id(F::pressure().classes.get(id as usize) as u16)?;
        Some(PressureSet { id: id as u16, class })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len, Some(self.ids.len))
    }
}

impl<F: RegisterFile> ExactSizeIterator for PressureSets<F> {}
impl<F: RegisterFile> FusedIterator for PressureSets<F> {}

/// Follows the pressure on every [`PressureSet`] as things become live and dead.
///
/// A *value* has a class but no register yet, and counts as the class's
/// [`weight`](RegisterClass::weight). A register counts as those of its units that are neither
/// reserved nor live already.
#[derive(Clone)]
pub struct Pressure<F: RegisterFile> {
    gauges: Buffer<F::PressureSpace, Gauge>,
    reserved: UnitSet<F>,
    live: UnitSet<F>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Gauge {
    current: u32,
    peak: u32,
    limit: u32,
}

impl Gauge {
    #[inline]
    fn raise(&mut self, units: u32) {
        self.current = self.current.saturating_add(units);
        self.peak = self.peak.max(self.current);
    }

    #[inline]
    fn lower(&mut self, units: u32) {
        self.current = self.current.saturating_sub(units);
    }
}

impl<F: RegisterFile> Pressure<F> {
    /// Starts with nothing live, and with the limits that `reserved` leaves.
    pub fn new(reserved: &UnitSet<F>) -> Self {
        let sets = PressureSet::<F>::all();
        let mut gauges = Buffer::filled(sets.len(), Gauge::default());
        gauges.iter_mut().zip(sets).for_each(|(gauge, set)| gauge.limit = set.limit(reserved));
        Self { gauges, reserved: *reserved, live: UnitSet::EMPTY }
    }

    /// A value of `class` becomes live.
    #[inline]
    pub fn add_value(&mut self, class: F::Class) {
        class
            .pressure_sets()
            .for_each(|set| self.gauges[usize::from(set.id)].raise(class.weight()));
    }

    /// A value of `class` dies. Pressure never goes below 0.
    #[inline]
    pub fn remove_value(&mut self, class: F::Class) {
        class
            .pressure_sets()
            .for_each(|set| self.gauges[usize::from(set.id)].lower(class.weight()));
    }

    /// All of `reg` becomes live.
    pub fn add_reg(&mut self, reg: F::Reg) {
        for (at, mask) in UnitWords::holding_bits(reg) {
            self.flip(at, mask & !self.live.0.word(at) & !self.reserved.0.word(at), Gauge::raise);
        }
    }

    /// All of `reg` dies, whichever register made it live.
    pub fn remove_reg(&mut self, reg: F::Reg) {
        for (at, mask) in UnitWords::holding_bits(reg) {
            self.flip(at, mask & self.live.0.word(at), Gauge::lower);
        }
    }

    /// Changes whether the `units` in the word `at` are live.
    fn flip(&mut self, at: usize, units: u64, count: impl Fn(&mut Gauge, u32)) {
        self.live.0.words_mut()[at] ^= units;
        for (set, gauge) in (0..).zip(self.gauges.iter_mut()) {
            count(gauge, (units & F::pressure().word(set, at)).count_ones());
        }
    }

    /// The units of `set` that are in use now.
    #[inline]
    pub fn current(&self, set: PressureSet<F>) -> u32 {
        self.gauges[usize::from(set.id)].current
    }

    /// The most that [`current`](Self::current) has been.
    #[inline]
    pub fn peak(&self, set: PressureSet<F>) -> u32 {
        self.gauges[usize::from(set.id)].peak
    }

    /// The units of `set` that are not reserved.
    #[inline]
    pub fn limit(&self, set: PressureSet<F>) -> u32 {
        self.gauges[usize::from(set.id)].limit
    }

    /// Whether one more value of `class` would keep all its sets within their limits.
    ///
    /// This is an estimate: free units may be too far apart to make a tuple.
    #[inline]
    pub fn fits(&self, class: F::Class) -> bool {
        let weight = class.weight();
        class.pressure_sets().all(|set| self.current(set).saturating_add(weight) <= self.limit(set))
    }
}

/// Gives each set's use and limit: `{GPR: 3/14, DPR: 0/48}`.
impl<F: RegisterFile> fmt::Debug for Pressure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for set in PressureSet::<F>::all() {
            map.entry(&set, &format_args!("{}/{}", self.current(set), self.limit(set)));
        }
        map.finish()
    }
}
