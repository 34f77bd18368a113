use crate::{Bands, Paged, table};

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
    /// The registers of `mode`.
    #[inline(always)]
    pub const fn in_mode(&'static self, mode: u16) -> Existing {
        Existing { table: self, mode }
    }

    /// Whether `mode` has `reg`.
    #[inline(always)]
    pub const fn exists(&self, reg: u16, mode: u16) -> bool {
        let word = self.lacking.get(self.rows.of(reg) as usize, mode as u32 / 32);
        word >> (mode % 32) & 1 == 0
    }
}

/// The registers that one mode has.
#[derive(Clone, Copy)]
pub struct Existing {
    table: &'static ExistenceTable,
    /// The mode.
    pub mode: u16,
}

impl Existing {
    /// Whether the mode has `reg`.
    #[inline(always)]
    pub const fn has(self, reg: u16) -> bool {
        self.table.exists(reg, self.mode)
    }

    /// Whether the mode has `reg`, if there is a mode to ask.
    #[inline(always)]
    pub const fn allows(existing: Option<Self>, reg: u16) -> bool {
        !matches!(existing, Some(existing) if !existing.has(reg))
    }
}
