use crate::{optional, table};

table! {
    /// Which registers are in which classes. Registers in the same classes share a row.
    ///
    /// ```text
    /// class holds reg = bit class % 8 of bits[row_of[reg] * stride + class / 8]
    /// ```
    MembershipTable {
        /// Each register's row. Row 0 is in no class.
        row_of,
        /// The bytes in a row of `bits`.
        stride,
        /// For each row, a bit for each class.
        bits,
        /// Each row's minimal class, plus one.
        minimal,
        /// Each row's first declared class, plus one.
        base,
    }
}

impl MembershipTable {
    /// Whether `class` holds `reg`.
    #[inline(always)]
    pub const fn contains(&self, class: u16, reg: u16) -> bool {
        let row = self.row_of.of(reg) as usize * self.stride.only() as usize;
        self.bits.get(row + class as usize / 8) >> (class % 8) & 1 != 0
    }

    /// The minimal class of `reg`.
    #[inline(always)]
    pub const fn minimal_class(&self, reg: u16) -> u16 {
        optional(self.minimal.get(self.row_of.of(reg) as usize))
    }

    /// The first declared class of `reg`.
    #[inline(always)]
    pub const fn base_class(&self, reg: u16) -> u16 {
        optional(self.base.get(self.row_of.of(reg) as usize))
    }
}
