//! The table of which register has each role.

use super::{Cells, Model, optional};
use regdef_tables::{ROLES, RoleTable};

impl Model<'_> {
    pub(super) fn role_table(&self) -> RoleTable<Cells> {
        let modes = &self.declarations.modes;
        let mut regs = Vec::new();
        for choice in 0..modes.choice_count() {
            for role in ROLES {
                let holder = self.registers.roles.get(role);
                regs.push(optional(holder.and_then(|holder| *holder.get(choice, modes))));
            }
        }
        RoleTable { regs }
    }
}
