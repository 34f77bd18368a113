use crate::{Lists, Paged, Row, table};

table! {
    /// The registers that are some bits of another.
    ViewTable {
        /// For each register, its row plus one, or zero if it is no view.
        rows: Paged,
        /// Each row's owner.
        owners,
        /// Each row's slices, lowest first: a position in the view, one in the owner, and a length.
        slices: Lists,
    }
}

impl ViewTable {
    /// The owner and the slices of `reg`, if it is a view.
    #[inline(always)]
    pub const fn get(&self, reg: u16) -> Option<(u16, Row)> {
        let Some(row) = (self.rows.of(reg) as usize).checked_sub(1) else { return None };
        Some((self.owners.get(row) as u16, self.slices.row(row)))
    }
}
