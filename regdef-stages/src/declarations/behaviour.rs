//! Evaluates the keys that say what a `reg` holds, and what a write of it does.

use super::evaluate::Nouns;
use super::{BitPattern, Keys, Nth};
use crate::diagnostics::{Diagnostic, Result, Span, listed};
use crate::syntax::ast::{Expr, Spanned};
use crate::syntax::keys::{RegKeys, Switch};
use regdef_tables::Write;

/// A key that is `None` here was not given, or has a mistake.
pub(crate) struct BehaviourDef {
    pub reset: Option<Spanned<BitPattern>>,
    pub writable: Option<Spanned<BitPattern>>,
    /// Never `Write::Keep`.
    pub write: Option<Spanned<Write>>,
    /// Where `times_scale` is given, if it holds.
    pub times_scale: Option<Span>,
}

impl Keys<'_> {
    /// The behaviour of the `nth` register of an item, if it has any of the keys.
    pub(super) fn behaviour(&self, keys: &RegKeys, nth: Nth) -> Option<BehaviourDef> {
        let RegKeys { reset, writable, write, times_scale, .. } = keys;
        if let (None, None, None, None) = (reset, writable, write, times_scale) {
            return None;
        }
        let pattern = |key| self.optional(key, |expr| self.pattern(expr, nth))??;
        Some(BehaviourDef {
            reset: pattern(reset),
            writable: pattern(writable),
            write: self.optional(write, |expr| self.write(expr, nth)).flatten().flatten(),
            times_scale: times_scale.as_ref().and_then(|Switch(key)| {
                self.check(self.evaluator().switch(times_scale, false))?.then_some(key.span)
            }),
        })
    }

    fn pattern(&self, expr: &Expr, nth: Nth) -> Result<Option<Spanned<BitPattern>>> {
        let evaluator = self.evaluator();
        let value = evaluator.entry(expr, nth, Nouns::REGISTERS)?;
        value
            .unless_none(|value| Ok(Spanned { value: evaluator.pattern(value)?, span: value.span }))
    }

    fn write(&self, expr: &Expr, nth: Nth) -> Result<Option<Spanned<Write>>> {
        let evaluator = self.evaluator();
        let value = evaluator.entry(expr, nth, Nouns::REGISTERS)?;
        let Some(word) =
            value.unless_none(|value| evaluator.name(value, "a rule, such as `zero`"))?
        else {
            return Ok(None);
        };
        match Write::ALL.iter().find(|write| write.to_string() == *word) {
            Some(Write::Keep) => Ok(None),
            Some(write) => Ok(Some(Spanned { value: *write, span: value.span })),
            None => Diagnostic::error(value.span, format!("`{word}` is no rule for a write"))
                .help(format!("the rules for the bits above are {}", listed(Write::ALL)))
                .fail(),
        }
    }
}
