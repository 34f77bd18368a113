//! Times a query in the way that `llvm/queries.cpp` does.

#![allow(dead_code, reason = "no benchmark uses all of it")]

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// How many seeded arguments a query is timed on: too many for a branch predictor to learn.
pub const CALLS: usize = 1 << 16;
const PASSES: usize = 7;

/// The median of some measurements, and their range.
#[derive(Clone, Copy)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = f64::midpoint(values[last / 2], values[last.div_ceil(2)]);
        Self { median, least: values[0], most: values[last] }
    }
}

/// Writes `3.1 (2.9-3.4)`, with the precision and the width that are asked for.
impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { median, least, most } = self;
        let (digits, width) = (f.precision().unwrap_or(1), f.width().unwrap_or(0));
        write!(f, "{:>width$}", format!("{median:.digits$} ({least:.digits$}-{most:.digits$})"))
    }
}

/// The time of one call: the median of some passes over `cases`.
#[inline(never)]
pub fn nanoseconds<T>(cases: &[T], mut query: impl FnMut(&T) -> u64) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        black_box(black_box(cases).iter().fold(0u64, |sum, case| sum.wrapping_add(query(case))));
        start.elapsed().as_secs_f64() * 1e9 / cases.len() as f64
    };
    Spread::from_iter((0..PASSES).map(pass)).median
}

/// The same, in each of five rounds of a fifth of a second.
pub fn settled<T>(cases: &[T], mut query: impl FnMut(&T) -> u64) -> Spread {
    let round = |_| {
        let end = Instant::now() + Duration::from_millis(200);
        let mut times = Vec::new();
        while times.is_empty() || Instant::now() < end {
            times.push(nanoseconds(cases, &mut query));
        }
        Spread::from_iter(times).median
    };
    (0..5).map(round).collect()
}

/// The same picks on every run.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        items[(self.0 >> 33) as usize % items.len()]
    }
}
