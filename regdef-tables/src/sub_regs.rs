use crate::{Lists, NONE, PerfectMap, Row, table};

table! {
    /// Each register's sub-registers.
    ///
    /// Along a family, a register's id and its sub-registers' ids rise together, so the family
    /// shares one *row* of distances. Rows with the same indices share a *shape*.
    ///
    /// ```text
    /// row  = row_of[reg]
    /// slot = slots[shape_of[row] * index_count + index]     0 if the shape lacks the index
    /// part = reg - distances[starts[row] + slot]            slot 0 holds 0, which means none
    /// ```
    SubRegTable {
        /// The number of indices.
        index_count,
        /// Each register's row.
        row_of,
        /// Each row's shape.
        shape_of,
        /// Where each row starts in `distances`.
        starts,
        /// The rows: for each slot, the register's id less its sub-register's, in 16 bits.
        distances,
        /// For each shape and index, the slot.
        slots,
        /// Each shape's indices.
        indices: Lists,
        /// The indices of each shape's direct parts, as written.
        parts: Lists,
        /// The index at a row and a distance.
        by_distance: PerfectMap,
    }
}

impl<C> SubRegTable<C> {
    /// The key of `by_distance`.
    #[inline(always)]
    pub const fn key(row: u32, distance: u16) -> u32 {
        row << 16 | distance as u32
    }
}

impl SubRegTable {
    #[inline(always)]
    const fn distance(&self, row: u32, index: u16) -> u16 {
        let shape = self.shape_of.get(row as usize) as usize;
        let slot = self.slots.get(shape * self.index_count.only() as usize + index as usize);
        self.distances.get(self.starts.get(row as usize) as usize + slot as usize) as u16
    }

    /// The sub-register of `reg` at `index`.
    #[inline(always)]
    pub const fn sub_reg(&self, reg: u16, index: u16) -> u16 {
        let distance = self.distance(self.row_of.of(reg), index);
        if distance == 0 { NONE } else { reg.wrapping_sub(distance) }
    }

    /// The index of `part` in `reg`.
    #[inline(always)]
    pub const fn index_of(&self, reg: u16, part: u16) -> u16 {
        let row = self.row_of.of(reg);
        let distance = reg.wrapping_sub(part);
        let guess = self.by_distance.get(Self::key(row, distance)) as u16;
        if (self.distance(row, guess) == distance) & (distance != 0) { guess } else { NONE }
    }

    /// The indices of all the sub-registers of `reg`.
    #[inline]
    pub const fn indices(&self, reg: u16) -> Row {
        self.indices.row(self.shape_of.get(self.row_of.of(reg) as usize) as usize)
    }

    /// How far below `reg` the id of each sub-register is, in the order of its
    /// [`indices`](Self::indices).
    #[inline(always)]
    pub const fn distances(&self, reg: u16) -> Row {
        let start = self.starts.get(self.row_of.of(reg) as usize) as usize + 1;
        Row { cells: self.distances, start, len: self.indices(reg).len }
    }

    /// The indices of the direct parts of `reg`.
    #[inline]
    pub const fn part_indices(&self, reg: u16) -> Row {
        self.parts.row(self.shape_of.get(self.row_of.of(reg) as usize) as usize)
    }
}
