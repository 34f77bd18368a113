//! The table of weights and pressure sets.

use super::{Cells, Model, cells, lists};
use crate::collections::Distinct;
use regdef_tables::PressureTable;

impl Model<'_> {
    pub(super) fn pressure_table(&self) -> PressureTable<Cells> {
        let pressure = &self.classes.pressure;
        let mut demands = Distinct::default();
        let demand_of = cells(pressure.demands.iter().map(|demand| demands.id(demand)));
        let demands = demands.list;
        let all_sets = cells(0..pressure.sets.len());
        let set_lists =
            Vec::from_iter([&all_sets].into_iter().chain(demands.iter().map(|it| &it.sets)));
        let heaviest_unit = pressure.unit_weights.iter().copied().max().unwrap_or(0);
        let plane_count = u32::BITS - heaviest_unit.leading_zeros();
        PressureTable {
            demand_of,
            heaviest: demands.iter().map(|demand| demand.heaviest).collect(),
            lightest: demands.iter().map(|demand| demand.lightest).collect(),
            has_tuples: demands.iter().map(|demand| demand.has_tuples.into()).collect(),
            lists: lists::pooled(&set_lists, all_sets.len()),
            classes: cells(pressure.sets.iter().map(|set| set.class)),
            units: lists::bands(pressure.sets.iter().map(|set| set.units.clone())),
            banks: cells(pressure.sets.iter().map(|set| set.bank)),
            plane_count: vec![plane_count],
            planes: lists::bands((0..plane_count).map(|at| plane(&pressure.unit_weights, at))),
        }
    }
}

/// The bit `at` of each of `weights`.
fn plane(weights: &[u32], at: u32) -> Cells {
    let word =
        |weights: &[u32]| weights.iter().rfold(0, |word, weight| word << 1 | weight >> at & 1);
    weights.chunks(32).map(word).collect()
}
