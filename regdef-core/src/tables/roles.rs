use super::{optional, table};

table! {
    /// Which register has each role.
    RoleTable {
        /// For each mode and then each role, the register plus one.
        regs,
    }
}

impl RoleTable {
    /// The register that has `role`, of `role_count` roles, in `mode`.
    #[inline]
    pub const fn reg(&self, role: usize, role_count: usize, mode: u16) -> u16 {
        optional(self.regs.get(mode as usize * role_count + role))
    }
}
