use crate::{Column, table};
use core::ops::Range;

table! {
    /// Lists of any length. Equal lists share their cells.
    ///
    /// ```text
    /// list i = cells[starts[i]..][..lens[i]]
    /// ```
    Lists {
        /// Where each list starts.
        starts,
        /// How long each list is.
        lens,
        /// The lists' items.
        cells,
    }
}

impl Lists {
    /// One list.
    #[inline(always)]
    pub const fn row(&self, list: usize) -> Row {
        let start = self.starts.get(list) as usize;
        let len = self.lens.get(list) as usize;
        Row { cells: self.cells, start, len }
    }
}

/// A stretch of a column.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The whole column.
    pub cells: Column,
    /// Where the stretch starts.
    pub start: usize,
    /// How many cells it has.
    pub len: usize,
}

impl Row {
    /// The row with no cells.
    pub const EMPTY: Self = Self { cells: Column::EMPTY, start: 0, len: 0 };

    /// The cell at `at`, which is less than `len`.
    #[inline(always)]
    pub const fn get(&self, at: usize) -> u32 {
        self.cells.get(self.start + at)
    }

    /// Where `cell` first is.
    #[inline]
    pub const fn position(&self, cell: u32) -> Option<usize> {
        let mut at = 0;
        while at < self.len && self.get(at) != cell {
            at += 1;
        }
        if at < self.len { Some(at) } else { None }
    }

    /// How many cells are less than `cell`, in a row that ascends.
    #[inline]
    pub const fn count_below(&self, cell: u32) -> usize {
        let mut low = 0;
        let mut high = self.len;
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) < cell { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Where `cell` is, in a row that ascends.
    #[inline]
    pub const fn search(&self, cell: u32) -> Option<usize> {
        let at = self.count_below(cell);
        if at < self.len && self.get(at) == cell { Some(at) } else { None }
    }

    /// Takes the first `N` cells off the row.
    #[inline(always)]
    pub const fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        if self.len < N {
            return None;
        }
        let mut taken = [0; N];
        let mut at = 0;
        while at < N {
            taken[at] = self.get(at);
            at += 1;
        }
        self.start += N;
        self.len -= N;
        Some(taken)
    }

    /// The cells.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone {
        (0..self.len).map(move |at| self.get(at))
    }

    /// This stretch of `items`, which has an item for each cell of the column.
    #[inline]
    pub const fn of<T>(&self, items: &'static [T]) -> &'static [T] {
        if let Some((_, rest)) = items.split_at_checked(self.start)
            && let Some((found, _)) = rest.split_at_checked(self.len)
        {
            found
        } else {
            &[]
        }
    }
}

/// Runs of numbers, stored apart from their base so that a family can share them.
#[derive(Clone, Copy, Debug)]
pub struct Runs {
    /// What each distance counts from.
    pub base: u32,
    /// Pairs of a distance and a length.
    pub pairs: Row,
}

impl Runs {
    /// No runs.
    pub const EMPTY: Self = Self { base: 0, pairs: Row::EMPTY };

    /// Takes the next run.
    #[inline(always)]
    pub const fn take(&mut self) -> Option<Range<u32>> {
        let Some([distance, len]) = self.pairs.take() else { return None };
        let start = self.base.wrapping_add(distance);
        Some(start..start.wrapping_add(len))
    }
}

table! {
    /// A matrix whose rows are zero outside one band of columns.
    ///
    /// ```text
    /// row r = [0; lows[r]] ++ rows[r] ++ [0, 0, ...]
    /// ```
    Bands {
        /// The first column of each row's band.
        lows,
        /// The bands. The first cell of all is a zero that no band uses.
        rows: Lists,
    }
}

impl Bands {
    /// One cell of the matrix.
    #[inline(always)]
    pub const fn get(&self, row: usize, column: u32) -> u32 {
        let band = self.rows.row(row);
        let at = column.wrapping_sub(self.lows.get(row)) as usize;
        // Reading the spare zero costs less than a branch that cannot be predicted.
        let inside = (at < band.len) as usize;
        band.cells.get(band.start.wrapping_add(at) & inside.wrapping_neg())
    }

    /// The 64-bit integer at `at`, in a row that holds each as its low and its high half.
    #[inline(always)]
    pub const fn wide(&self, row: usize, at: usize) -> u64 {
        let low = 2 * at as u32;
        self.get(row, low) as u64 | (self.get(row, low + 1) as u64) << 32
    }
}
