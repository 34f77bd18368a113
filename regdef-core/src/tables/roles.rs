use super::{optional, table};
use crate::roles::Role;

table! {
    /// Which register has each role.
    RoleTable {
        /// For each mode and then each role, the register plus one.
        regs,
    }
}

impl RoleTable {
    /// The register that has `role` in `mode`.
    #[inline]
    pub const fn reg(&self, role: Role, mode: u16) -> u16 {
        optional(self.regs.get(mode as usize * Role::ALL.len() + role as usize))
    }
}
