use crate::{Lists, Row, table};
use core::ops::Range;

table! {
    /// The registers that stand for others, as the state selects.
    ///
    /// Each has a row, and addresses at which nothing is kept: its *stand-in*. Its *selector* is the
    /// values of its fields, side by side.
    SelectionTable {
        /// One list: each row's register, ascending.
        regs: Lists,
        /// Each row's fields, the lowest first.
        fields: Lists,
        /// Each row's selector, as pairs of an address and a length, the lowest first.
        selectors: Lists,
        /// For each row and each value of its selector, the register plus one, or zero for none.
        choices: Lists,
        /// One list: where each piece of a stand-in ends, ascending.
        ends: Lists,
        /// Where each piece starts.
        starts,
        /// The row of each.
        rows,
        /// The position of each in its register.
        positions,
    }
}

/// Bits that are neighbours both in a selected register and in its stand-in.
#[derive(Clone, Debug)]
pub struct StandIn {
    /// Their addresses.
    pub addresses: Range<usize>,
    /// The register's row.
    pub row: usize,
    /// The position there of the first.
    pub position: usize,
}

impl SelectionTable {
    /// Whether no register is selected. The compiler sees this, so such a file pays nothing.
    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.regs.row(0).len == 0
    }

    /// The row of `reg`, if it is selected.
    #[inline]
    pub const fn row_of(&self, reg: u16) -> Option<usize> {
        self.regs.row(0).search(reg as u32)
    }

    /// The first piece of a stand-in that ends after `address`.
    #[inline]
    pub const fn stand_in_from(&self, address: usize) -> Option<StandIn> {
        let ends = self.ends.row(0);
        if address >= u32::MAX as usize {
            return None;
        }
        let at = ends.count_below(address as u32 + 1);
        if at == ends.len {
            return None;
        }
        Some(StandIn {
            addresses: self.starts.get(at) as usize..ends.get(at) as usize,
            row: self.rows.get(at) as usize,
            position: self.positions.get(at) as usize,
        })
    }

    /// The value of the selector of `row` in the state `bytes`.
    #[inline(always)]
    pub const fn selector(&self, row: usize, bytes: &[u8]) -> usize {
        // Most have one run or two, for which this leaves no loop.
        let mut runs = self.selectors.row(row);
        let (mut selector, mut width) = (0, 0);
        add_run(&mut runs, bytes, &mut selector, &mut width);
        add_run(&mut runs, bytes, &mut selector, &mut width);
        while runs.len > 0 {
            add_run(&mut runs, bytes, &mut selector, &mut width);
        }
        selector
    }

    /// The register that `row` stands for in the state `bytes`, or [`NONE`](crate::NONE).
    #[inline]
    pub const fn selected(&self, row: usize, bytes: &[u8]) -> u16 {
        crate::optional(self.choices.row(row).get(self.selector(row, bytes)))
    }
}

/// Puts the bits of the next of `runs` above the `width` that `selector` has so far. The compiler
/// cuts a selector so that each run lies within two bytes.
#[inline(always)]
const fn add_run(runs: &mut Row, bytes: &[u8], selector: &mut usize, width: &mut u32) {
    let Some([address, len]) = runs.take() else { return };
    let (at, shift) = (address as usize / 8, address % 8);
    let high = if shift + len > 8 { bytes[at + 1] } else { 0 };
    let word = u16::from_le_bytes([bytes[at], high]) as usize;
    *selector |= (word >> shift & !(usize::MAX << len)) << *width;
    *width += len;
}
