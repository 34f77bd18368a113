use crate::{optional, table};

table! {
    /// Which register has each role.
    RoleTable {
        /// For each mode and then each role, the register plus one.
        regs,
    }
}

/// The key of each role in a block, in the order of the table.
pub const ROLES: [&str; 4] =
    ["stack_pointer", "frame_pointer", "return_address", "program_counter"];

impl RoleTable {
    /// The register that has the role at `role` in [`ROLES`], in `mode`.
    #[inline]
    pub const fn reg(&self, role: usize, mode: u16) -> u16 {
        optional(self.regs.get(mode as usize * ROLES.len() + role))
    }
}
