//! Register pressure: how much of the storage that classes compete for is in use.
//!
//! A gauge for each of the `sets` adds up weights. Gauges cannot see that three values do not fit
//! two classes which share their two registers with nothing else, so `placement` settles that.

mod placement;
mod sets;

pub use sets::{PressureSet, PressureSets};

use crate::collections::space::Buffer;
use crate::existence::units_in;
use crate::queries::internals::{ClassSpace, PressureSpace, Tables};
use crate::queries::unit_words::UnitWords;
use crate::tables::HasTables;
use crate::{Enumerated, FileMode, RegisterClass, RegisterFile, UnitSet};
use core::fmt;
use placement::Demand;

/// Follows the pressure on every [`PressureSet`] as things become live and dead.
///
/// A *value* has a class but no register yet, and counts as the class's
/// [`weight`](RegisterClass::weight). A register counts as what those of its units weigh that are
/// neither reserved nor live already.
#[derive(Clone)]
pub struct Pressure<F: RegisterFile> {
    gauges: Buffer<PressureSpace<F>, Gauge>,
    /// How many values of each class are live.
    values: Buffer<ClassSpace<F>, u32>,
    mode: F::Mode,
    /// With what the mode lacks.
    reserved: UnitSet<F>,
    live: UnitSet<F>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Gauge {
    current: u32,
    /// What `current` would be if every value got the lightest member of its class.
    least: u32,
    peak: u32,
    limit: u32,
}

/// What something adds to a gauge.
#[derive(Clone, Copy)]
struct Load {
    most: u32,
    least: u32,
}

impl Load {
    #[inline]
    fn of<F: RegisterFile>(class: F::Class) -> Self {
        Self { most: class.weight(), least: Tables::<F>::pressure().least_weight(class.id()) }
    }
}

impl Gauge {
    #[inline]
    fn raise(&mut self, load: Load) {
        self.current = self.current.saturating_add(load.most);
        self.least = self.least.saturating_add(load.least);
        self.peak = self.peak.max(self.current);
    }

    #[inline]
    fn lower(&mut self, load: Load) {
        self.current = self.current.saturating_sub(load.most);
        self.least = self.least.saturating_sub(load.least);
    }
}

impl<F: RegisterFile> Pressure<F> {
    /// Starts with nothing live, and with the limits that `reserved` leaves in the default mode.
    pub fn new(reserved: &UnitSet<F>) -> Self {
        Self::new_in(reserved, F::Mode::DEFAULT)
    }

    /// Starts with nothing live, and with the limits that `reserved` leaves of what `mode` has. It
    /// looks at every register, so clone the answer for each function.
    pub fn new_in(reserved: &UnitSet<F>, mode: F::Mode) -> Self {
        let reserved = *reserved | !units_in(mode);
        let sets = PressureSet::<F>::all();
        let mut gauges = Buffer::filled(sets.len(), Gauge::default());
        for (gauge, set) in gauges.iter_mut().zip(sets) {
            gauge.limit = set.weight_without(&reserved);
        }
        let values = Buffer::filled(F::Class::count(), 0);
        Self { gauges, values, mode, reserved, live: UnitSet::EMPTY }
    }

    /// A value of `class` becomes live.
    #[inline]
    pub fn add_value(&mut self, class: F::Class) {
        let count = &mut self.values[usize::from(class.id())];
        *count = count.saturating_add(1);
        for set in class.pressure_sets() {
            self.gauges[usize::from(set.id())].raise(Load::of::<F>(class));
        }
    }

    /// A value of `class` dies. Pressure never goes below 0.
    #[inline]
    pub fn remove_value(&mut self, class: F::Class) {
        let count = &mut self.values[usize::from(class.id())];
        *count = count.saturating_sub(1);
        for set in class.pressure_sets() {
            self.gauges[usize::from(set.id())].lower(Load::of::<F>(class));
        }
    }

    /// All of `reg` becomes live.
    pub fn add_reg(&mut self, reg: F::Reg) {
        for (at, mask) in UnitWords::holding_bits(reg) {
            self.count(at, mask & !self.live.0.word(at), Gauge::raise);
        }
        self.live.insert(reg);
    }

    /// All of `reg` dies, whichever register made it live.
    pub fn remove_reg(&mut self, reg: F::Reg) {
        for (at, mask) in UnitWords::holding_bits(reg) {
            self.count(at, mask & self.live.0.word(at), Gauge::lower);
        }
        self.live.remove(reg);
    }

    /// Changes each gauge by those `units` of the word `at` that are in its set, and not reserved.
    fn count(&mut self, at: usize, units: u64, change: impl Fn(&mut Gauge, Load)) {
        let units = units & !self.reserved.0.word(at);
        for (set, gauge) in (0..).zip(self.gauges.iter_mut()) {
            let weight =
                Tables::<F>::pressure().weigh(at, units & Tables::<F>::pressure().word(set, at));
            change(gauge, Load { most: weight, least: weight });
        }
    }

    #[inline]
    fn gauge(&self, set: PressureSet<F>) -> &Gauge {
        &self.gauges[usize::from(set.id())]
    }

    /// The weight of what is in `set` now.
    #[inline]
    pub fn current(&self, set: PressureSet<F>) -> u32 {
        self.gauge(set).current
    }

    /// The most that [`current`](Self::current) has been.
    #[inline]
    pub fn peak(&self, set: PressureSet<F>) -> u32 {
        self.gauge(set).peak
    }

    /// What the units of `set` that the mode has and that are not reserved weigh together.
    #[inline]
    pub fn limit(&self, set: PressureSet<F>) -> u32 {
        self.gauge(set).limit
    }

    /// Whether there is a register for one more value of `class`, beside those for the live values.
    ///
    /// This looks for an assignment from the mode's allocation orders, in time that grows with the
    /// live values. Where `class` or a value that competes with it has `tuple`s, it only checks that
    /// the live registers leave one free, and that all its sets stay within their limits.
    pub fn fits(&self, class: F::Class) -> bool {
        let load = Load::of::<F>(class);
        let mut gauges = class.pressure_sets().map(|set| self.gauge(set));
        if gauges.clone().any(|gauge| gauge.least.saturating_add(load.least) > gauge.limit) {
            return false;
        }
        // A class that has no set competes for nothing.
        if gauges.len() == 0 {
            return true;
        }
        let blocked = self.reserved | self.live;
        let has_tuples = |class: F::Class| Tables::<F>::pressure().has_tuples(class.id());
        if has_tuples(class) || self.rivals(class).any(|rival| has_tuples(rival.class)) {
            return class.first_free_in(&blocked, self.mode).is_some()
                && gauges.all(|gauge| gauge.current.saturating_add(load.most) <= gauge.limit);
        }
        placement::has_room(blocked, self.rivals(class), class, self.mode)
    }

    /// The live values in the bank of `class`.
    fn rivals(&self, class: F::Class) -> impl Iterator<Item = Demand<F>> + Clone {
        let bank = Tables::<F>::pressure().bank(class.id());
        let demands = F::Class::all().iter().zip(self.values.iter());
        demands
            .filter(move |(other, count)| {
                **count > 0 && Tables::<F>::pressure().bank(other.id()) == bank
            })
            .map(|(&class, &count)| Demand { class, count })
    }
}

/// Gives each set's use and limit: `{GPR: 3/14, DPR: 0/64}`.
impl<F: RegisterFile> fmt::Debug for Pressure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for set in PressureSet::<F>::all() {
            map.entry(&set, &format_args!("{}/{}", self.current(set), self.limit(set)));
        }
        map.finish()
    }
}
