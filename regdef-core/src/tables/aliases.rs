use super::{Lists, Row, table};

table! {
    /// The other registers that each register overlaps, as ascending runs of consecutive ids.
    ///
    /// The runs are relative to the register, so most of a family shares one row.
    ///
    /// ```text
    /// run k of a register = reg + runs[row][k] .. + lens[the same cell]      sums in 16 bits
    /// ```
    AliasTable {
        /// Each register's row.
        row_of,
        /// For each row, the distance to the start of each run.
        runs: Lists,
        /// The length of the run in each cell of `runs`.
        lens,
    }
}

impl AliasTable {
    /// The runs of `reg`.
    #[inline(always)]
    pub const fn runs(&self, reg: u16) -> AliasRuns {
        let starts = self.runs.row(self.row_of.of(reg) as usize);
        AliasRuns { reg, starts, lens: Row { cells: self.lens, ..starts } }
    }
}

/// The runs of one register that are still to come.
#[derive(Clone, Copy, Debug)]
pub struct AliasRuns {
    reg: u16,
    starts: Row,
    lens: Row,
}

impl AliasRuns {
    /// Takes the next run, as its first id and the id after its last.
    #[inline(always)]
    pub const fn take(&mut self) -> Option<(u16, u16)> {
        let (Some([distance]), Some([len])) = (self.starts.take(), self.lens.take()) else {
            return None;
        };
        let start = self.reg.wrapping_add(distance as u16);
        Some((start, start.wrapping_add(len as u16)))
    }
}
