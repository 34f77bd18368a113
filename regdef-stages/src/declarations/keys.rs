//! What evaluating any key of any declaration needs.

use super::evaluate::{Choosing, Evaluator};
use super::{Declarations, ItemKind, Modal, Scope, SetExpr};
use crate::diagnostics::{Failure, Result};
use crate::session::Session;
use crate::syntax::ast::{Expr, Spanned};
use std::rc::Rc;

/// Evaluates the keys of one declaration. Each key's mistake is reported on its own.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub declarations: &'a Declarations,
    pub session: &'a Session,
    pub scope: &'a Scope,
}

impl<'a> Keys<'a> {
    pub fn evaluator(&self) -> Evaluator<'a> {
        Evaluator::new(self.session, self.scope)
    }

    pub fn check<T>(&self, result: Result<T>) -> Option<T> {
        self.session.check(self.scope.blame(result))
    }

    /// Evaluates a key that may be absent. The outer `None` means a mistake.
    pub fn optional<K, T>(
        &self,
        key: &Option<K>,
        evaluate: impl FnOnce(&K) -> Result<T>,
    ) -> Option<Option<T>> {
        self.check(key.as_ref().map(evaluate).transpose())
    }

    /// Evaluates the key `bits`, which may be absent. The outer `None` means a mistake.
    pub fn width(&self, key: &Option<Expr>) -> Option<Option<Spanned<u32>>> {
        self.optional(key, |bits| {
            Ok(Spanned { value: self.evaluator().bits_key(bits, 1, "`bits`")?, span: bits.span })
        })
    }

    /// Evaluates something that may depend on modes.
    pub fn modal<T>(&self, evaluate: impl Fn(&Evaluator<'_>) -> Result<T>) -> Result<Modal<T>> {
        let modes = &self.declarations.modes;
        let modes_are_incomplete = self.declarations.is_incomplete(ItemKind::Mode);
        modes.tabulate(|choice, consulted| {
            let evaluator = Evaluator {
                choosing: Some(Choosing { modes, choice }),
                modes_are_incomplete,
                ..self.evaluator()
            };
            let value = evaluate(&evaluator).map_err(|mut failure| {
                // What fails in the default choice mostly fails in all.
                if let Failure::New(error) = &mut failure
                    && choice != 0
                {
                    error.message += &modes.describe(choice, evaluator.consulted.get());
                }
                failure
            })?;
            *consulted |= evaluator.consulted.get();
            Ok(value)
        })
    }

    pub fn modal_set(&self, expr: &Expr) -> Result<Modal<Rc<SetExpr>>> {
        self.modal(|evaluator| evaluator.set_key(expr))
    }
}
