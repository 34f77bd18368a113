use crate::{Lists, Paged, Runs, table};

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
        /// How many hidden bits each register has that are in none of its parts, for each step of
        /// scale. This and the next have no pages in a file with nothing scalable.
        hidden_lens: Paged,
        /// Where those start among all hidden bits, likewise.
        hidden_starts: Paged,
        /// How many that is in all, or [`TOO_MANY`](Self::TOO_MANY).
        hidden_bits,
        /// One list: the registers whose size goes with the square of the scale, ascending. Their
        /// hidden bits follow all others.
        squared: Lists,
        /// As `hidden_bits`, for those.
        squared_bits,
    }
}

impl<C> StorageTable<C> {
    /// More hidden bits than the other columns can count. Only registers that share their fixed parts
    /// can have so many.
    pub const TOO_MANY: u32 = 3 << 30;
}

impl StorageTable {
    /// The size of the flat state, at the least scale.
    #[inline(always)]
    pub const fn bytes(&self) -> usize {
        self.bits.only().div_ceil(8) as usize
    }

    /// Whether the size of `reg` goes with the square of the scale.
    #[inline]
    pub const fn is_squared(&self, reg: u16) -> bool {
        self.squared.row(0).search(reg as u32).is_some()
    }

    /// The addresses of `reg`, lowest position first.
    #[inline(always)]
    pub const fn stretches(&self, reg: u16) -> Runs {
        let pairs = self.layouts.row(self.layout_of.of(reg) as usize);
        Runs { base: self.addresses.of(reg), pairs }
    }
}
