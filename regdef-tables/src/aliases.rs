use crate::{Column, Lists, NONE, Row, table};
use core::ops::Range;

table! {
    /// The other registers that each register overlaps, ascending.
    ///
    /// They are runs of consecutive ids, relative to the register, so most of a family shares one row.
    ///
    /// ```text
    /// origin = reg + origins[row], in 16 bits
    /// run k  = origin + starts[row][k] .. + 1 + lens[the same cell]
    /// ```
    ///
    /// Where runs would be short, a loop for each would spend its time on mispredicted exits. A small
    /// file then lists the ids instead, and has no runs.
    AliasTable {
        /// Each register's row, or where its ids start in `listed`.
        row_of,
        /// For each row, the distance from the register to its first run.
        origins,
        /// For each row, the distance from there to each run.
        starts: Lists,
        /// The length, less one, of the run in each cell of `starts`.
        lens,
        /// Each register's ids and then `NONE`. A whole stride of `NONE` ends the column.
        listed,
    }
}

impl<C> AliasTable<C> {
    /// How many listed ids one turn of a loop visits.
    pub const STRIDE: usize = 8;
}

impl AliasTable {
    /// The aliases of `reg`.
    #[inline(always)]
    pub const fn of(&self, reg: u16) -> AliasIds {
        let row = self.row_of.of(reg) as usize;
        if !self.listed.bytes.is_empty() {
            return AliasIds::Listed { cells: self.listed.bytes.as_chunks().0, at: row };
        }
        AliasIds::Runs(AliasRuns {
            run: 0..0,
            origin: reg.wrapping_add(self.origins.get(row) as u16),
            starts: self.starts.row(row),
            lens: self.lens,
        })
    }
}

/// The aliases of one register that are still to come.
#[derive(Clone, Debug)]
pub enum AliasIds {
    /// Those in some cells, up to the next `NONE`.
    Listed {
        /// The whole column.
        cells: &'static [[u8; 2]],
        /// The next one's place.
        at: usize,
    },
    /// Those in some runs.
    Runs(AliasRuns),
}

/// The rest of a run of aliases, and the runs after it.
#[derive(Clone, Debug)]
pub struct AliasRuns {
    run: Range<u16>,
    origin: u16,
    starts: Row,
    lens: Column,
}

impl AliasRuns {
    /// Goes on to the next run, if there is one.
    #[inline(always)]
    const fn advance(&mut self) -> bool {
        let more = self.lens.get(self.starts.start) as u16;
        let Some([distance]) = self.starts.take() else { return false };
        let start = self.origin.wrapping_add(distance as u16);
        self.run = start..start.wrapping_add(more).wrapping_add(1);
        true
    }
}

impl AliasIds {
    /// Takes the next id, all of which are below `count`.
    ///
    /// One comparison with the true count both finds the end of a list and spares the caller its own.
    #[inline(always)]
    pub const fn take_below(&mut self, count: u16) -> Option<u16> {
        match self {
            Self::Listed { cells, at } => {
                if *at >= cells.len() || u16::from_le_bytes(cells[*at]) >= count {
                    return None;
                }
                *at += 1;
                Some(u16::from_le_bytes(cells[*at - 1]))
            }
            Self::Runs(runs) => {
                if runs.run.start >= runs.run.end && !runs.advance() {
                    return None;
                }
                runs.run.start += 1;
                Some(runs.run.start - 1)
            }
        }
    }

    /// Folds the ids, all of which are below `count`.
    #[inline(always)]
    pub fn fold_below<B>(self, count: u16, mut folded: B, mut fold: impl FnMut(B, u16) -> B) -> B {
        match self {
            Self::Listed { cells, at } => {
                for stride in
                    cells.get(at..).unwrap_or_default().as_chunks::<{ <AliasTable>::STRIDE }>().0
                {
                    for cell in stride {
                        match u16::from_le_bytes(*cell) {
                            id if id < count => folded = fold(folded, id),
                            _ => return folded,
                        }
                    }
                }
                folded
            }
            Self::Runs(mut runs) => loop {
                // This check of a whole run lets the optimiser drop the caller's check of each id.
                if runs.run.end <= count {
                    for id in runs.run.clone() {
                        folded = fold(folded, id);
                    }
                }
                if !runs.advance() {
                    return folded;
                }
            },
        }
    }
}

impl Iterator for AliasIds {
    type Item = u16;

    #[inline(always)]
    fn next(&mut self) -> Option<u16> {
        self.take_below(NONE)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.clone().fold(0, |len, _| len + 1);
        (len, Some(len))
    }

    #[inline(always)]
    fn fold<B, G: FnMut(B, u16) -> B>(self, folded: B, fold: G) -> B {
        self.fold_below(NONE, folded, fold)
    }
}

impl ExactSizeIterator for AliasIds {}
