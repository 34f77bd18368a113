use crate::{Bands, Lists, Row, table};

table! {
    /// What units and classes weigh, and the sets of units that classes compete for.
    ///
    /// ```text
    /// weight of unit u = the sum of 2^k over the planes k that have bit u
    /// ```
    PressureTable {
        /// Each class's demand. Classes that are alike share one.
        demand_of,
        /// For each demand, the weight of the heaviest member.
        heaviest,
        /// For each demand, the weight of the lightest member.
        lightest,
        /// For each demand, 1 if a member is a `tuple` of several registers.
        has_tuples,
        /// Ascending lists of sets: first all of them, and then those of each demand.
        lists: Lists,
        /// For each set, the class whose units it is.
        classes,
        /// For each set, its bank: sets that overlap, even through others, have the same.
        banks,
        /// Each set's units, as words of 32.
        units: Bands,
        /// The number of planes.
        plane_count,
        /// Each plane's units, as words of 32.
        planes: Bands,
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
        self.lists.row(1 + self.demand(class))
    }

    #[inline]
    const fn demand(&self, class: u16) -> usize {
        self.demand_of.of(class) as usize
    }

    /// Whether a member of `class` is a `tuple` of several registers.
    #[inline]
    pub const fn has_tuples(&self, class: u16) -> bool {
        self.has_tuples.get(self.demand(class)) != 0
    }

    /// The weight of the heaviest member of `class`.
    #[inline]
    pub const fn weight(&self, class: u16) -> u32 {
        self.heaviest.get(self.demand(class))
    }

    /// The weight of the lightest member of `class`.
    #[inline]
    pub const fn least_weight(&self, class: u16) -> u32 {
        self.lightest.get(self.demand(class))
    }

    /// The bank of the sets of `class`, if it has any.
    #[inline]
    pub const fn bank(&self, class: u16) -> Option<u32> {
        let Some([set]) = self.sets_of(class).take() else { return None };
        Some(self.banks.get(set as usize))
    }

    /// Which of the 64 units from `64 * at` on are in `set`.
    #[inline]
    pub const fn word(&self, set: u16, at: usize) -> u64 {
        self.units.wide(set as usize, at)
    }

    /// What `units`, of the 64 from `64 * at` on, weigh together.
    #[inline]
    pub fn weigh(&self, at: usize, units: u64) -> u32 {
        let in_plane = |plane| (units & self.planes.wide(plane as usize, at)).count_ones() << plane;
        if units == 0 { 0 } else { (0..self.plane_count.only()).map(in_plane).sum() }
    }
}
