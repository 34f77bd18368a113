use crate::{Lists, MembershipTable, NONE, SubRegTable, table};

table! {
    /// The way from a part to the member of a class that holds it.
    ///
    /// A register's *place* is its address in the flat state, in coarse steps. The members of a
    /// class stand on a few *shelves*, each an array by place, and on one shelf a part at some
    /// index is nearly always the same distance from its register. That gives a guess to check.
    ///
    /// ```text
    /// [start, first, shift] = shelves[shelf]
    /// place = places[part] - distances[shelf * index_count + index][k]
    /// guess = regs[start + (place >> shift) - first]
    /// ```
    SuperRegTable {
        /// The number of indices.
        index_count,
        /// Each register's place.
        places,
        /// For each class, the shelves that have its members.
        shelves_of: Lists,
        /// Three cells a shelf.
        shelves,
        /// The shelves' registers.
        regs,
        /// For a shelf and an index, the distances that occur. They wrap.
        distances: Lists,
    }
}

impl SuperRegTable {
    /// The first declared member of `class` that has `part` at `index`.
    #[inline(always)]
    pub const fn find(
        &self,
        part: u16,
        index: u16,
        class: u16,
        sub_regs: &SubRegTable,
        membership: &MembershipTable,
    ) -> u16 {
        let mut found = NONE;
        let mut shelves = self.shelves_of.row(class as usize);
        while let Some([shelf]) = shelves.take() {
            let shelf = shelf as usize;
            let start = self.shelves.get(3 * shelf);
            let first = self.shelves.get(3 * shelf + 1);
            let shift = self.shelves.get(3 * shelf + 2);
            let mut distances =
                self.distances.row(shelf * self.index_count.only() as usize + index as usize);
            while let Some([distance]) = distances.take() {
                let step = self.places.of(part).wrapping_sub(distance).wrapping_shr(shift);
                let guess =
                    self.regs.get(start.wrapping_add(step).wrapping_sub(first) as usize) as u16;
                if sub_regs.sub_reg(guess, index) == part
                    && membership.contains(class, guess)
                    && guess < found
                {
                    found = guess;
                }
            }
        }
        found
    }
}
