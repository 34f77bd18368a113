//! The table of which register has each role.

use super::{Cells, Model, optional};
use regdef_core::roles::Role;
use regdef_core::tables::RoleTable;

impl Model<'_> {
    pub(super) fn role_table(&self) -> RoleTable<Cells> {
        let modes = &self.declarations.modes;
        let mut regs = Vec::new();
        for choice in 0..modes.choice_count() {
            for role in Role::ALL {
                let holder = self.registers.roles.get(role);
                regs.push(optional(holder.and_then(|holder| *holder.get(choice, modes))));
            }
        }
        RoleTable { regs }
    }
}
