//! The table of weights and pressure sets.

use super::{Cells, Model, cells, structures};
use crate::collections::Interner;
use regdef_core::tables::PressureTable;

impl Model<'_> {
    pub(super) fn pressure_table(&self) -> PressureTable<Cells> {
        let pressure = &self.classes.pressure;
        let mut lists = Interner::default();
        lists.intern(&cells(0..pressure.sets.len()));
        PressureTable {
            weights: pressure.weights.clone(),
            list_of: cells(pressure.sets_of.iter().map(|sets| lists.intern(sets))),
            lists: structures::interned(lists),
            classes: cells(pressure.sets.iter().map(|set| set.class)),
            units: structures::bands(pressure.sets.iter().map(|set| (0, set.units.clone()))),
        }
    }
}
