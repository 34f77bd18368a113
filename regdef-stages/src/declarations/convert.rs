//! Takes a value as the type that its place needs, or says why it is not one.

use super::evaluate::Evaluator;
use super::value::{SetBase, SetExpr, Value, ValueKind};
use crate::diagnostics::{Diagnostic, Result};
use crate::limits;
use crate::syntax::ast::Expr;
use crate::syntax::keys::{Names, Switch};
use std::ops::Range;
use std::rc::Rc;

const ITEM_STEPS: usize = 10;
const SET_STEPS: usize = 50;

impl Evaluator<'_> {
    /// The error for a value that is not `wanted`. A name there is most likely a misspelled
    /// variable.
    pub(super) fn mismatch<T>(&self, value: &Value, wanted: &str) -> Result<T> {
        let ValueKind::Name(name) = &value.kind else { return value.expected(wanted) };
        Diagnostic::error(
            value.span,
            format!("expected {wanted}, but `{name}` is no variable that holds one"),
        )
        .help(unbound_help(name, wanted))
        .prefer_help(self.session.did_you_mean(value.span, name, self.scope.names()))
        .fail()
    }

    pub fn integer(&self, value: &Value) -> Result<i64> {
        match value.kind {
            ValueKind::Int(int) => Ok(int),
            ValueKind::Wide(_) => Diagnostic::error(value.span, "this integer is too large")
                .help("integers have 64 bits and a sign")
                .fail(),
            _ => self.mismatch(value, "an integer"),
        }
    }

    /// An integer from `least` to `most`. `what` names it in the error.
    pub fn number(&self, value: &Value, least: u32, most: u32, what: &str) -> Result<u32> {
        let int = self.integer(value)?;
        let bound = match int {
            _ if int < least.into() => format!("at least {least}"),
            _ if int > most.into() => format!("at most {most}"),
            _ => return Ok(int as u32),
        };
        Diagnostic::error(value.span, format!("{what} must be {bound}, but is {int}"))
            .for_these_numbers()
            .fail()
    }

    /// Evaluates the key `key`, a number of at least `least`.
    pub fn number_key(&self, expr: &Expr, least: u32, key: &str) -> Result<u32> {
        self.number(&self.evaluate(expr)?, least, u32::MAX, key)
    }

    /// Evaluates the key `key`, a size or offset in bits.
    pub fn bits_key(&self, expr: &Expr, least: u32, key: &str) -> Result<u32> {
        let value = self.evaluate(expr)?;
        let count = usize::try_from(self.integer(&value)?.max(0)).unwrap_or(usize::MAX);
        limits::REGISTER_BITS.check(count, value.span)?;
        self.number(&value, least, u32::MAX, key)
    }

    pub fn boolean(&self, value: &Value) -> Result<bool> {
        match value.kind {
            ValueKind::Bool(value) => Ok(value),
            _ => self.mismatch(value, "`true` or `false`"),
        }
    }

    pub fn switch(&self, switch: &Option<Switch>, default: bool) -> Result<bool> {
        switch.as_ref().map_or(Ok(default), |Switch(expr)| self.boolean(&self.evaluate(expr)?))
    }

    pub fn text(&self, value: &Value) -> Result<Rc<str>> {
        match &value.kind {
            ValueKind::Text(text) => Ok(text.clone()),
            _ => self.mismatch(value, "a string"),
        }
    }

    /// The name of `what`. A string counts, since a variable may stand wherever a name does.
    pub fn name(&self, value: &Value, what: &str) -> Result<Rc<str>> {
        match &value.kind {
            ValueKind::Name(name) | ValueKind::Text(name) => Ok(name.clone()),
            _ => value.expected(&format!("the name of {what}")),
        }
    }

    /// The values in `value`, with lists flattened and `None` left out.
    pub fn flatten(&self, value: Value, into: &mut Vec<Value>) -> Result<()> {
        self.session.spend(ITEM_STEPS, value.span)?;
        match &value.kind {
            ValueKind::None => {}
            ValueKind::List(items) => {
                return items.iter().try_for_each(|item| self.flatten(item.clone(), into));
            }
            _ => into.push(value),
        }
        Ok(())
    }

    /// The values of `key(a, b)`, flattened.
    pub fn arguments(&self, names: &Option<Names>) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        let Some(Names(names)) = names else { return Ok(values) };
        for name in names {
            self.flatten(self.evaluate(name)?, &mut values)?;
        }
        Ok(values)
    }

    pub fn set(&self, value: Value) -> Result<Rc<SetExpr>> {
        self.session.spend(SET_STEPS, value.span)?;
        let base = match value.kind {
            ValueKind::Set(set) => return Ok(set),
            ValueKind::Name(name) | ValueKind::Text(name) => SetBase::Name(name),
            ValueKind::None => SetBase::Union(Vec::new()),
            ValueKind::List(items) => SetBase::Union(
                items.iter().map(|item| self.set(item.clone())).collect::<Result<_>>()?,
            ),
            _ => return value.expected("a set of registers"),
        };
        Ok(Rc::new(SetExpr::new(base, value.span)))
    }

    pub fn set_key(&self, expr: &Expr) -> Result<Rc<SetExpr>> {
        self.set(self.evaluate(expr)?)
    }

    /// A range with both its ends.
    pub fn bounded(&self, value: &Value) -> Result<Range<i64>> {
        match value.kind {
            ValueKind::Range(Some(start), Some(end)) => Ok(start..end),
            ValueKind::Range(..) => {
                Diagnostic::error(value.span, "this range needs both its ends").fail()
            }
            ValueKind::Int(count) => Diagnostic::error(
                value.span,
                format!("expected a range, found the integer {count}"),
            )
            .help(format!("write `0..{count}`"))
            .fail(),
            _ => self.mismatch(value, "a range"),
        }
    }

    /// The items of a list or range.
    pub fn items(&self, value: &Value) -> Result<Rc<[Value]>> {
        match &value.kind {
            ValueKind::List(items) => Ok(items.clone()),
            ValueKind::Set(set) => {
                set.as_list.clone().map_or_else(|| value.expected("a list or a range"), Ok)
            }
            ValueKind::Range(..) | ValueKind::Int(_) => {
                let range = self.bounded(value)?;
                limits::LOOP_TURNS.check(len(&range), value.span)?;
                self.session.spend(ITEM_STEPS * len(&range), value.span)?;
                Ok(range.map(|int| Value { kind: ValueKind::Int(int), span: value.span }).collect())
            }
            _ => self.mismatch(value, "a list or a range"),
        }
    }
}

/// What to do about `name`, which is no variable, where `wanted` is expected.
fn unbound_help(name: &str, wanted: &str) -> String {
    match (name, wanted) {
        ("n", _) => {
            "`n` is the number in a family, such as `reg R[0..8]`, or the position of a tuple"
                .into()
        }
        ("first" | "last", _) => format!("`{name}` exists only in the register keys of a tuple"),
        ("first.asm" | "last.asm", _) => {
            format!("`{name}` exists only in the register keys of a tuple other than `name`")
        }
        (_, "a list or a range") => {
            format!("to run over a family, run over its numbers: `for k in 0..8`, with `{name}[k]`")
        }
        (_, "a string") => {
            "write a string in quotes, with a variable in braces: \"r\", \"{x}\"".into()
        }
        _ => "a variable is bound by an earlier `let` or a `for` in the block, which cannot see \
              Rust's constants"
            .into(),
    }
}

/// The length of a range that is not reversed, or as near as a `usize` gets.
pub(super) fn len(range: &Range<i64>) -> usize {
    range.end.abs_diff(range.start).try_into().unwrap_or(usize::MAX)
}
