//! Evaluates a `roles` item.

use super::{Declarations, Instance, Keys, Modal, Scope, SetExpr};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::session::Session;
use crate::syntax::ast::{Body, Expr};
use crate::syntax::keys::RoleKeys;
use regdef_tables::ROLES;
use std::rc::Rc;

/// One key of a `roles` item.
pub(crate) struct RoleDef {
    /// Its key.
    pub role: &'static str,
    /// In each mode, a set of at most one register.
    pub holder: Modal<Rc<SetExpr>>,
    pub span: Span,
    pub scope: Scope,
}

impl Declarations {
    pub(super) fn declare_roles(&mut self, instance: &Instance, session: &Session) -> Result<()> {
        let Some(Body::Roles(keys)) = &instance.item.body else { return Err(Failure::Reported) };
        let RoleKeys { stack_pointer, frame_pointer, return_address, program_counter } = &**keys;
        let keys = [stack_pointer, frame_pointer, return_address, program_counter];
        for (role, key) in ROLES.into_iter().zip(keys) {
            let keys = Keys { declarations: self, session, scope: &instance.scope };
            let def = key.as_ref().and_then(|key| keys.check(keys.role(role, key)));
            self.roles.extend(def);
        }
        Ok(())
    }
}

impl Keys<'_> {
    fn role(&self, role: &'static str, key: &Expr) -> Result<RoleDef> {
        if let Some(first) = self.declarations.roles.iter().find(|def| def.role == role) {
            return Diagnostic::error(key.span, format!("the role `{role}` is given twice"))
                .help("give it once, with a `match` if it depends on a mode")
                .related(first.span, "it is first given here")
                .fail();
        }
        let holder = self.modal_set(key)?;
        Ok(RoleDef { role, holder, span: key.span, scope: self.scope.clone() })
    }
}
