use crate::{Lists, Paged, Row, table};

table! {
    /// The lanes of registers, indices and classes.
    LaneTable {
        /// The number of lanes.
        count,
        /// The number that are ranges of bits. Hidden lanes come last.
        visible_count,
        /// The masks, as words of 32 lanes.
        masks: Lists,
        /// Each register's mask.
        of_reg: Paged,
        /// Each index's mask.
        of_index,
        /// Each class's mask.
        of_class,
    }
}

impl LaneTable {
    /// The number of lanes.
    #[inline]
    pub const fn count(&self) -> u32 {
        self.count.only()
    }

    /// The number of lanes that are ranges of bits.
    #[inline]
    pub const fn visible_count(&self) -> u32 {
        self.visible_count.only()
    }

    /// The lanes of `reg`.
    #[inline]
    pub const fn of_reg(&self, reg: u16) -> Row {
        self.masks.row(self.of_reg.of(reg) as usize)
    }

    /// The lanes of `index`.
    #[inline]
    pub const fn of_index(&self, index: u16) -> Row {
        self.masks.row(self.of_index.of(index) as usize)
    }

    /// The lanes of `class`.
    #[inline]
    pub const fn of_class(&self, class: u16) -> Row {
        self.masks.row(self.of_class.of(class) as usize)
    }
}
