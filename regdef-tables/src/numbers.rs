use crate::{Buckets, Existing, Lists, MemberTable, MembershipTable, NONE, Paged, table};

table! {
    /// A number for each register in each mode, and the way back where that is not an array.
    Numbers {
        /// Each register's number.
        values: Paged,
        /// The registers that the [`DecodingTable`](crate::DecodingTable) may leave to a search, by each
        /// number that they have, the preferred one first.
        by_value: Buckets,
        /// For each mode, pairs of a number and a register that it leads to but does not come from.
        only_read: Lists,
    }
}

impl Numbers {
    /// The number of `reg` in `mode`.
    #[inline]
    pub const fn get(&self, reg: u16, mode: u16) -> Option<u32> {
        self.values.get(reg as u32, mode)
    }

    #[inline]
    const fn has(&self, reg: u16, number: u32, existing: Existing) -> bool {
        matches!(self.get(reg, existing.mode), Some(found) if found == number) && existing.has(reg)
    }

    /// The preferred register that has `number`, of the `existing`.
    pub const fn find(&self, number: u32, existing: Existing) -> u16 {
        let mut candidates = self.by_value.candidates(number as u64);
        while let Some(reg) = candidates.take() {
            if self.has(reg as u16, number, existing) {
                return reg as u16;
            }
        }
        let mut only_read = self.only_read.row(existing.mode as usize);
        while let Some([other, reg]) = only_read.take() {
            if other == number {
                return reg as u16;
            }
        }
        NONE
    }

    /// The first member of `class` that has `number`, of the `existing`.
    pub const fn find_in_class(
        &self,
        number: u32,
        existing: Existing,
        class: u16,
        membership: &MembershipTable,
        members: &MemberTable,
    ) -> u16 {
        let mut found = NONE;
        let mut candidates = self.by_value.candidates(number as u64);
        while let Some(reg) = candidates.take() {
            let reg = reg as u16;
            if membership.contains(class, reg)
                && self.has(reg, number, existing)
                && (found == NONE || members.precedes(class, reg, found))
            {
                found = reg;
            }
        }
        found
    }
}
