//! Finds the register that has each role.

use super::builder::Builder;
use crate::declarations::{Modal, RoleDef};
use crate::diagnostics::{Diagnostic, Result};
use crate::ids::RegId;
use std::collections::BTreeMap;

pub(crate) type Roles = BTreeMap<&'static str, Modal<Option<RegId>>>;

impl Builder<'_> {
    /// The roles that have no mistake.
    pub fn resolve_roles(&mut self) -> Roles {
        let mut roles = Roles::new();
        for def in &self.declarations.roles {
            let holder = def.scope.blame(self.holder(def));
            roles.extend(self.session.check(holder).map(|holder| (def.role, holder)));
        }
        roles
    }

    fn holder(&mut self, def: &RoleDef) -> Result<Modal<Option<RegId>>> {
        let modes = &self.declarations.modes;
        modes.tabulate(|choice, consulted| {
            let set = def.holder.consult(choice, modes, consulted);
            let regs = self.resolve_in(set, choice, consulted)?;
            if regs.len() > 1 {
                let mode = modes.describe(choice, *consulted);
                let message = format!(
                    "`{}` is one register, but this set has {}{mode}",
                    def.role,
                    regs.len()
                );
                return Diagnostic::error(set.span, message)
                    .help("pick one, as in `R[13]`; a pair of registers is a `tuple`")
                    .fail();
            }
            Ok(regs.first().copied())
        })
    }
}
