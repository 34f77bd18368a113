use super::{Column, Lists, Row, table};

table! {
    /// The other registers that each register overlaps, as ascending runs of consecutive ids.
    ///
    /// The runs are relative to the register, so most of a family shares one row.
    ///
    /// ```text
    /// start at reg + origins[row], in 16 bits; then for each cell, skip its gap and take its length
    /// ```
    AliasTable {
        /// Each register's row.
        row_of,
        /// For each row, the distance from the register to its first run.
        origins,
        /// For each row, the gap before each run.
        gaps: Lists,
        /// The length, less one, of the run in each cell of `gaps`.
        lens,
    }
}

impl AliasTable {
    /// The runs of `reg`.
    #[inline(always)]
    pub const fn runs(&self, reg: u16) -> AliasRuns {
        let row = self.row_of.of(reg) as usize;
        let end = reg.wrapping_add(self.origins.get(row) as u16);
        AliasRuns { end: end as usize, gaps: self.gaps.row(row), lens: self.lens }
    }
}

/// The runs of one register that are still to come.
#[derive(Clone, Copy, Debug)]
pub struct AliasRuns {
    /// Where the last run ended.
    end: usize,
    gaps: Row,
    lens: Column,
}

impl AliasRuns {
    /// Takes the next run, as its first id and its length.
    #[inline(always)]
    pub const fn take(&mut self) -> Option<(usize, usize)> {
        let len = self.lens.get(self.gaps.start) as usize + 1;
        let Some([gap]) = self.gaps.take() else { return None };
        let start = self.end + gap as usize;
        self.end = start + len;
        Some((start, len))
    }
}
