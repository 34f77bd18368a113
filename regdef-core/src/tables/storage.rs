use super::{Lists, Paged, Row, table};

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
    /// The address and the layout of `reg`.
    #[inline(always)]
    pub const fn stretches(&self, reg: u16) -> (u32, Row) {
        (self.addresses.of(reg), self.layouts.row(self.layout_of.of(reg) as usize))
    }
}
