use crate::table;

table! {
    /// An optional number for each id in each mode.
    ///
    /// Numbers mostly count up or stand still along a family, so pages of 32 ids differ only by
    /// their base, and share one row of offsets. Modes that make no difference share their pages.
    ///
    /// ```text
    /// page  = first_pages[mode] + id / 32
    /// value = bases[page] + offsets[32 * rows[page] + id % 32], unless absent[page] has bit id % 32
    /// ```
    Paged {
        /// For each mode, its first page.
        first_pages,
        /// For each page, its smallest number.
        bases,
        /// For each page, a bit for each id that has no number.
        absent,
        /// For each page, its row of `offsets`.
        rows,
        /// Rows of 32 offsets from a base.
        offsets,
    }
}

impl<C> Paged<C> {
    /// The ids on a page.
    pub const PAGE: usize = 32;
}

impl Paged {
    /// The number of `id` in `mode`.
    #[inline(always)]
    pub const fn get(&self, id: u32, mode: u16) -> Option<u32> {
        let page = self.first_pages.of(mode) as usize + id as usize / Self::PAGE;
        let place = id as usize % Self::PAGE;
        if self.absent.get(page) >> place & 1 != 0 {
            return None;
        }
        let offset = self.offsets.get(self.rows.get(page) as usize * Self::PAGE + place);
        Some(self.bases.get(page).wrapping_add(offset))
    }

    /// The number of `id` in `mode`, or zero.
    #[inline(always)]
    pub const fn or_zero(&self, id: u32, mode: u16) -> u32 {
        match self.get(id, mode) {
            Some(number) => number,
            None => 0,
        }
    }

    /// The number of `id`, where all have one and no mode changes it.
    #[inline(always)]
    pub const fn of(&self, id: u16) -> u32 {
        self.or_zero(id as u32, crate::DEFAULT_MODE)
    }
}
