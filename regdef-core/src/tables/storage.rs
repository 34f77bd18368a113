use super::{Lists, Paged, Runs, table};

table! {
    /// Where each register's bits lie in one flat state, in which every bit of storage appears
    /// once.
    ///
    /// ```text
    /// stretch k of a register = address + layout[2k] .. + layout[2k + 1], lowest position first
    /// ```
    StorageTable {
        /// The size of the state, in bits.
        bits,
        /// Each register's lowest address.
        addresses: Paged,
        /// Each register's layout.
        layout_of: Paged,
        /// The layouts: pairs of a distance from the register's address and a length.
        layouts: Lists,
    }
}

impl StorageTable {
    /// The addresses of `reg`, lowest position first.
    #[inline(always)]
    pub const fn stretches(&self, reg: u16) -> Runs {
        let pairs = self.layouts.row(self.layout_of.of(reg) as usize);
        Runs { base: self.addresses.of(reg), pairs }
    }
}
