//! Times a query in the way that `llvm/queries.cpp` does.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How many seeded arguments a query is timed on: too many for a branch predictor to learn.
pub const CALLS: usize = 1 << 16;
const PASSES: usize = 7;

/// The time of one call, in the fastest pass over `cases`.
#[inline(never)]
pub fn nanoseconds<T>(cases: &[T], mut query: impl FnMut(&T) -> u64) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        black_box(black_box(cases).iter().fold(0u64, |sum, case| sum.wrapping_add(query(case))));
        start.elapsed().as_secs_f64() * 1e9 / cases.len() as f64
    };
    (0..PASSES).map(pass).fold(f64::MAX, f64::min)
}

/// The same, from passes that fill a second, and so outlast the slow spells of a shared machine.
#[allow(dead_code, reason = "`llvm` takes turns with its peer instead")]
pub fn settled<T>(cases: &[T], mut query: impl FnMut(&T) -> u64) -> f64 {
    let end = Instant::now() + Duration::from_secs(1);
    let mut best = f64::MAX;
    while Instant::now() < end {
        best = best.min(nanoseconds(cases, &mut query));
    }
    best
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
