//! Evaluates `R.bits(..)` and `R.masked(..)`, which say what a view is.

use super::evaluate::Evaluator;
use super::patterns::{BitPattern, position};
use super::value::{SetExpr, Value, ValueKind};
use crate::diagnostics::{Result, Span};
use crate::syntax::ast::{Expr, Spanned};
use std::rc::Rc;

const PICK_STEPS: usize = 10;

/// Some bits of a register that may not be built yet.
#[derive(Clone)]
pub(crate) struct ViewExpr {
    pub owner: Rc<SetExpr>,
    /// They apply from left to right.
    pub picks: Vec<Pick>,
}

#[derive(Clone)]
pub(crate) enum Pick {
    /// These bits, side by side from position 0.
    Bits(Rc<[Positions]>),
    /// The bits that the pattern has, where they are.
    Masked(Spanned<BitPattern>),
}

/// One argument of `.bits(..)`.
#[derive(Clone, Copy)]
pub(crate) struct Positions {
    pub start: u32,
    /// `None` runs to the end of the register.
    pub end: Option<u32>,
    pub span: Span,
}

impl Evaluator<'_> {
    /// `value` as a view. A register is a view of all its bits.
    pub fn view(&self, value: Value) -> Result<Rc<ViewExpr>> {
        match value.kind {
            ValueKind::View(view) => Ok(view),
            _ if value.is_data() => value.expected("a register, or some of its bits"),
            _ => Ok(Rc::new(ViewExpr { owner: self.set(value)?, picks: Vec::new() })),
        }
    }

    /// `value.bits(arguments)`
    pub(super) fn pick_bits(&self, value: Value, arguments: &[Expr]) -> Result<ValueKind> {
        let positions = arguments.iter().map(|argument| self.positions(&self.evaluate(argument)?));
        self.pick(value, Pick::Bits(positions.collect::<Result<_>>()?))
    }

    /// `value.masked(mask)`
    pub(super) fn pick_masked(&self, value: Value, mask: &Expr) -> Result<ValueKind> {
        let pattern = self.pattern(&self.evaluate(mask)?)?;
        self.pick(value, Pick::Masked(Spanned { value: pattern, span: mask.span }))
    }

    fn pick(&self, value: Value, pick: Pick) -> Result<ValueKind> {
        let span = value.span;
        let mut view = Rc::unwrap_or_clone(self.view(value)?);
        self.session.spend(PICK_STEPS * view.picks.len(), span)?;
        view.picks.push(pick);
        Ok(ValueKind::View(Rc::new(view)))
    }

    fn positions(&self, value: &Value) -> Result<Positions> {
        let span = value.span;
        match value.kind {
            ValueKind::Range(start, end) => Ok(Positions {
                start: position(start.unwrap_or(0), span)?,
                end: end.map(|end| position(end, span)).transpose()?,
                span,
            }),
            ValueKind::Int(int) => {
                let start = position(int, span)?;
                Ok(Positions { start, end: Some(start + 1), span })
            }
            _ => self.mismatch(value, "a position or a range"),
        }
    }
}
