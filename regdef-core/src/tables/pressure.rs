use super::{Bands, Lists, Row, table};

table! {
    /// What classes weigh, and the sets of units that they compete for.
    PressureTable {
        /// Each class's weight.
        weights,
        /// Each class's list of sets.
        list_of,
        /// Ascending lists of sets. The first has them all.
        lists: Lists,
        /// For each set, the class whose units it is.
        classes,
        /// Each set's units, as words of 32.
        units: Bands,
    }
}

impl PressureTable {
    /// Every set.
    #[inline]
    pub const fn all(&self) -> Row {
        self.lists.row(0)
    }

    /// The sets that `class` counts against.
    #[inline]
    pub const fn sets_of(&self, class: u16) -> Row {
        self.lists.row(self.list_of.of(class) as usize)
    }

    /// Which of the 64 units from `64 * at` on are in `set`.
    #[inline]
    pub const fn word(&self, set: u16, at: usize) -> u64 {
        let (set, low) = (set as usize, 2 * at as u32);
        self.units.get(set, low) as u64 | (self.units.get(set, low + 1) as u64) << 32
    }
}
