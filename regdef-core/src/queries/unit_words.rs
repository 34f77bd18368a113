//! A register's units, a word at a time.

use crate::Register;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, Runs, UnitTable};

/// A register's units, as masks for the words of a `UnitSet`, each with its word's position.
pub(crate) struct UnitWords {
    runs: Runs,
    /// Units from this one on are left out.
    limit: u32,
    start: u32,
    end: u32,
}

impl UnitWords {
    #[inline]
    pub const fn new(units: &UnitTable, reg: u16, limit: u32) -> Self {
        Self { runs: units.runs(reg), limit, start: 0, end: 0 }
    }

    #[inline]
    pub fn of<R: Register>(reg: R) -> Self {
        Self::new(Tables::<R::File>::units(), reg.id(), u32::MAX)
    }

    /// Without the units of alias pairs.
    #[inline]
    pub fn holding_bits<R: Register>(reg: R) -> Self {
        let units = Tables::<R::File>::units();
        Self::new(units, reg.id(), units.bit_holding_count())
    }

    #[inline]
    pub const fn advance(&mut self) -> Option<(usize, u64)> {
        while self.start >= self.end {
            let Some(run) = self.runs.take() else { return None };
            self.start = run.start;
            self.end = if run.end < self.limit { run.end } else { self.limit };
        }
        let at = self.start / 64;
        let mask = u64::MAX << (self.start % 64) & !u64::MAX.unbounded_shl(self.end - 64 * at);
        self.start = 64 * (at + 1);
        Some((at as usize, mask))
    }
}

impl Iterator for UnitWords {
    type Item = (usize, u64);

    #[inline]
    fn next(&mut self) -> Option<(usize, u64)> {
        self.advance()
    }
}
