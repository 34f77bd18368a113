use super::{Bands, Paged, table};

table! {
    /// Which registers each mode lacks.
    ExistenceTable {
        /// Each register's row.
        rows: Paged,
        /// In words of 32 bits, a bit for each mode that lacks the registers of a row.
        lacking: Bands,
    }
}

impl ExistenceTable {
    /// Whether `mode` has `reg`.
    #[inline(always)]
    pub const fn exists(&self, reg: u16, mode: u16) -> bool {
        let word = self.lacking.get(self.rows.of(reg) as usize, mode as u32 / 32);
        word >> (mode % 32) & 1 == 0
    }
}
