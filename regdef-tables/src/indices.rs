use crate::{
    Bands, Lists, MembershipTable, NONE, Runs, SubRegTable, SuperRegTable, optional, table,
};

table! {
    /// What each index is, and how indices compose.
    IndexTable {
        /// The number of declared indices, which come first.
        declared_count,
        /// Each index's width.
        bits,
        /// Each index's offset plus one, or 0 if it is scattered.
        offsets,
        /// For each index, 1 if it is scalable.
        scalable,
        /// Each index's ranges, as pairs of an offset and a length.
        ranges: Lists,
        /// For an outer and an inner index, their composition plus one.
        composed: Bands,
        /// One list: the indices that are not scattered, by offset and then width.
        contiguous: Lists,
        /// One list: the indices that start at bit 0.
        leading: Lists,
    }
}

impl IndexTable {
    /// The offset of `index`.
    #[inline]
    pub const fn offset(&self, index: u16) -> Option<u32> {
        self.offsets.of(index).checked_sub(1)
    }

    /// Whether `index` was inferred.
    #[inline]
    pub const fn is_inferred(&self, index: u16) -> bool {
        index as u32 >= self.declared_count.only()
    }

    /// The ranges of `index`.
    #[inline]
    pub const fn ranges(&self, index: u16) -> Runs {
        Runs { base: 0, pairs: self.ranges.row(index as usize) }
    }

    /// The index of the part at `inner` of the part at `outer`.
    #[inline]
    pub const fn compose(&self, outer: u16, inner: u16) -> u16 {
        optional(self.composed.get(outer as usize, inner as u32))
    }

    /// The first index with this offset and width.
    pub const fn at(&self, offset: u32, bits: u32) -> u16 {
        let sorted = self.contiguous.row(0);
        let wanted = (offset as u64) << 32 | bits as u64;
        let mut low = 0;
        let mut high = sorted.len;
        let mut found = NONE;
        while low < high {
            let middle = (low + high) / 2;
            let index = sorted.get(middle) as u16;
            let offset = self.offsets.of(index).wrapping_sub(1);
            let place = (offset as u64) << 32 | self.bits.of(index) as u64;
            if place == wanted {
                found = index;
            }
            if place < wanted { low = middle + 1 } else { high = middle }
        }
        found
    }

    /// `reg` if it is in `class`, or else the first declared member whose bit 0 is that of its
    /// sub-register `reg`, which is `bits` wide.
    #[inline]
    pub const fn starting_at(
        &self,
        class: u16,
        reg: u16,
        bits: u32,
        sub_regs: &SubRegTable,
        super_regs: &SuperRegTable,
        membership: &MembershipTable,
    ) -> u16 {
        if membership.contains(class, reg) {
            return reg;
        }
        let mut found = NONE;
        let mut leading = self.leading.row(0);
        while let Some([index]) = leading.take() {
            if self.bits.get(index as usize) == bits {
                let member = super_regs.find(reg, index as u16, class, sub_regs, membership);
                if member < found {
                    found = member;
                }
            }
        }
        found
    }
}
