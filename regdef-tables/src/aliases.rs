use crate::{Column, Lists, Row, table};
use core::ops::Range;

table! {
    /// The other registers that each register overlaps, as ascending runs of consecutive ids.
    ///
    /// The runs are relative to the register, so most of a family shares one row. Where runs would
    /// be short, each has one register: `lens` then takes no bytes, and a row is one plain loop.
    ///
    /// ```text
    /// origin = reg + origins[row], in 16 bits
    /// run k  = origin + starts[row][k] .. + 1 + lens[the same cell]
    /// ```
    AliasTable {
        /// Each register's row.
        row_of,
        /// For each row, the distance from the register to its first run.
        origins,
        /// For each row, the distance from there to each run.
        starts: Lists,
        /// The length, less one, of the run in each cell of `starts`.
        lens,
    }
}

impl AliasTable {
    /// The runs of `reg`.
    #[inline(always)]
    pub const fn runs(&self, reg: u16) -> AliasRuns {
        let row = self.row_of.of(reg) as usize;
        let origin = reg.wrapping_add(self.origins.get(row) as u16);
        AliasRuns { origin, starts: self.starts.row(row), lens: self.lens }
    }
}

/// The runs of one register that are still to come.
#[derive(Clone, Copy, Debug)]
pub struct AliasRuns {
    origin: u16,
    starts: Row,
    lens: Column,
}

impl AliasRuns {
    /// Takes the next run of ids.
    #[inline(always)]
    pub const fn take(&mut self) -> Option<Range<u16>> {
        let more = self.lens.get(self.starts.start) as u16;
        let Some([distance]) = self.starts.take() else { return None };
        let start = self.origin.wrapping_add(distance as u16);
        Some(start..start.wrapping_add(more).wrapping_add(1))
    }

    /// Their ids, one by one.
    #[inline(always)]
    pub const fn ids(self) -> AliasIds {
        AliasIds { run: 0..0, rest: self }
    }
}

/// The ids of the aliases of one register.
#[derive(Clone, Debug)]
pub struct AliasIds {
    run: Range<u16>,
    rest: AliasRuns,
}

impl AliasIds {
    /// Folds the ids, all of which are below `count`.
    #[inline(always)]
    pub fn fold_below<B>(self, count: u16, folded: B, mut fold: impl FnMut(B, u16) -> B) -> B {
        let Self { run, mut rest } = self;
        let mut folded = run.fold(folded, &mut fold);
        if rest.lens.bytes.is_empty() {
            return rest.starts.fold(folded, |folded, distance| {
                fold(folded, rest.origin.wrapping_add(distance as u16))
            });
        }
        while let Some(run) = rest.take() {
            // This check of a whole run lets the optimiser drop the caller's check of each id.
            if run.end <= count {
                for id in run {
                    folded = fold(folded, id);
                }
            }
        }
        folded
    }
}

impl Iterator for AliasIds {
    type Item = u16;

    #[inline(always)]
    fn next(&mut self) -> Option<u16> {
        if self.run.is_empty() {
            self.run = self.rest.take()?;
        }
        self.run.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let mut len = self.run.len();
        let mut rest = self.rest;
        while let Some(run) = rest.take() {
            len += run.len();
        }
        (len, Some(len))
    }

    #[inline(always)]
    fn fold<B, G: FnMut(B, u16) -> B>(self, folded: B, fold: G) -> B {
        self.fold_below(u16::MAX, folded, fold)
    }
}

impl ExactSizeIterator for AliasIds {}
