//! Operators, indexing and methods, on integers, lists and sets.

use super::evaluate::Evaluator;
use super::value::{Operation, Operator, Selection, SetBase, SetExpr, Value, ValueKind};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::syntax::ast::{Expr, ExprKind, Link, LinkKind};
use std::rc::Rc;

const SELECTED_ITEM_STEPS: usize = 4;

impl Evaluator<'_> {
    pub fn negate(&self, value: Value, span: Span) -> Result<ValueKind> {
        arithmetic(0, "-", self.integer(&value)?, span)
    }

    pub fn not(&self, value: Value) -> Result<ValueKind> {
        match value.kind {
            ValueKind::Bool(value) => Ok(ValueKind::Bool(!value)),
            _ if value.kind.is_only_pattern() => {
                Ok(ValueKind::Pattern(self.pattern(&value)?.inverted()))
            }
            _ => Ok(ValueKind::Int(!self.integer(&value)?)),
        }
    }

    pub fn chain(&self, first: &Expr, links: &[Link]) -> Result<ValueKind> {
        let mut value = self.evaluate(first)?;
        // `names[1]` is an entry of the list in a variable, but `[A, B][1]` is a register of a set.
        let mut is_variable = matches!(first.kind, ExprKind::Name(_));
        for link in links {
            let span = value.span;
            let kind = match &link.kind {
                LinkKind::Binary(operator, right) => {
                    self.binary(value, operator, right, link.span)?
                }
                LinkKind::Min(other) => {
                    ValueKind::Int(self.integer(&value)?.min(self.integer(&self.evaluate(other)?)?))
                }
                LinkKind::Max(other) => {
                    ValueKind::Int(self.integer(&value)?.max(self.integer(&self.evaluate(other)?)?))
                }
                LinkKind::SubReg(index) => {
                    let index = self.evaluate(index)?;
                    self.extend(
                        value,
                        Operator::SubReg(self.name(&index, "an index")?),
                        index.span,
                    )?
                }
                LinkKind::Bits(positions) => self.pick_bits(value, positions)?,
                LinkKind::Masked(mask) => self.pick_masked(value, mask)?,
                _ => self.select(value, self.selection(&link.kind)?, is_variable, link.span)?,
            };
            is_variable &= matches!(kind, ValueKind::List(_));
            value = Value { kind, span };
        }
        Ok(value.kind)
    }

    fn selection(&self, link: &LinkKind) -> Result<Selection> {
        let count = |expr, least, what| {
            Ok(self.number(&self.evaluate(expr)?, least, u32::MAX, what)? as usize)
        };
        match link {
            LinkKind::Index(index) => match self.evaluate(index)? {
                Value { kind: ValueKind::Range(start, end), .. } => {
                    Ok(Selection::Slice(start, end))
                }
                at => self.integer(&at).map(Selection::At),
            },
            LinkKind::StepBy(step) => count(step, 1, "a step").map(Selection::StepBy),
            LinkKind::RotateLeft(by) => count(by, 0, "a rotation").map(Selection::RotateLeft),
            _ => Ok(Selection::Rev),
        }
    }

    fn select(
        &self,
        value: Value,
        selection: Selection,
        is_variable: bool,
        span: Span,
    ) -> Result<ValueKind> {
        let is_entry = matches!(selection, Selection::At(_));
        let items = match &value.kind {
            ValueKind::List(items) if is_entry && is_variable || value.is_data() => items.clone(),
            ValueKind::Range(..) => self.items(&value)?,
            _ => return self.select_in_set(value, selection, span),
        };
        let mut selected = selection.apply(&items, "list", span)?;
        self.session.spend(SELECTED_ITEM_STEPS * selected.len(), span)?;
        Ok(if is_entry { selected.remove(0).kind } else { ValueKind::List(selected.into()) })
    }

    fn select_in_set(&self, value: Value, selection: Selection, span: Span) -> Result<ValueKind> {
        let entries = match &value.kind {
            _ if matches!(selection, Selection::At(_)) => None,
            ValueKind::List(items) => Some(items),
            ValueKind::Set(set) => set.as_list.as_ref(),
            _ => None,
        };
        // A position past the list may still be one of the set, if an entry names several registers.
        let selected = entries.and_then(|items| selection.apply(items, "list", span).ok());
        self.session.spend(SELECTED_ITEM_STEPS * selected.as_ref().map_or(0, Vec::len), span)?;
        let set = self.extended(value, Operator::Select(selection), span)?;
        Ok(ValueKind::Set(Rc::new(SetExpr { as_list: selected.map(Rc::from), ..set })))
    }

    fn extend(&self, value: Value, operator: Operator, span: Span) -> Result<ValueKind> {
        Ok(ValueKind::Set(Rc::new(self.extended(value, operator, span)?)))
    }

    /// The set `value`, with one more operation.
    fn extended(&self, value: Value, operator: Operator, span: Span) -> Result<SetExpr> {
        let mut set = Rc::try_unwrap(self.set(value)?).unwrap_or_else(|shared| {
            let span = shared.span;
            SetExpr::new(SetBase::Union(vec![shared]), span)
        });
        set.operations.push(Operation { operator, span });
        Ok(SetExpr { as_list: None, ..set })
    }

    fn binary(&self, left: Value, operator: &str, right: &Expr, span: Span) -> Result<ValueKind> {
        use ValueKind::{Bool, Int, Name, Text};
        if matches!(operator, "&&" | "||") {
            let left = self.boolean(&left)?;
            let is_decided = left == (operator == "||");
            return Ok(Bool(if is_decided { left } else { self.boolean(&self.evaluate(right)?)? }));
        }
        let right = self.evaluate(right)?;
        let is_equality = matches!(operator, "==" | "!=");
        match (&left.kind, &right.kind) {
            (ValueKind::None, other) | (other, ValueKind::None)
                if is_equality && !matches!(other, Name(_)) =>
            {
                Ok(Bool(matches!(other, ValueKind::None) == (operator == "==")))
            }
            (a, b)
                if (a.is_only_pattern() || b.is_only_pattern())
                    && matches!(operator, "|" | "&" | "^") =>
            {
                self.combine_patterns(&left, operator, &right)
            }
            (Int(_), _) | (_, Int(_)) => {
                arithmetic(self.integer(&left)?, operator, self.integer(&right)?, span)
            }
            (Bool(a), Bool(b)) if is_equality || operator == "^" => {
                Ok(Bool((a == b) == (operator == "==")))
            }
            (Bool(a), Bool(b)) if operator == "&" => Ok(Bool(a & b)),
            (Bool(a), Bool(b)) if operator == "|" => Ok(Bool(a | b)),
            // A misspelled identifier would silently be unequal.
            (Name(_), _) | (_, Name(_)) if is_equality => {
                let help = "choose by a mode with `match`; in a loop, list the value beside the \
                            name: `for (x, code) in [(A, 1), (B, 2)]`";
                Diagnostic::error(span, "identifiers cannot be compared").help(help).fail()
            }
            (Text(a), Text(b)) if is_equality => Ok(Bool((a == b) == (operator == "=="))),
            _ if operator == "|" => self.extend(left, Operator::Union(self.set(right)?), span),
            _ if operator == "-" => self.extend(left, Operator::Difference(self.set(right)?), span),
            _ if operator == "&" => {
                self.extend(left, Operator::Intersection(self.set(right)?), span)
            }
            _ if operator == "+" && !left.is_data() && !right.is_data() => {
                Diagnostic::error(span, "sets are not joined with `+`")
                    .help("their union is `A | B`")
                    .fail()
            }
            (Text(_), _) if operator == "+" => {
                Diagnostic::error(span, "strings are not joined with `+`")
                    .help("use a template: `\"{a}{b}\"`")
                    .fail()
            }
            _ => arithmetic(self.integer(&left)?, operator, self.integer(&right)?, span),
        }
    }
}

fn arithmetic(a: i64, operator: &str, b: i64, span: Span) -> Result<ValueKind> {
    let shift = u32::try_from(b).ok();
    let result = match operator {
        "==" => return Ok(ValueKind::Bool(a == b)),
        "!=" => return Ok(ValueKind::Bool(a != b)),
        "<" => return Ok(ValueKind::Bool(a < b)),
        "<=" => return Ok(ValueKind::Bool(a <= b)),
        ">" => return Ok(ValueKind::Bool(a > b)),
        ">=" => return Ok(ValueKind::Bool(a >= b)),
        "/" | "%" if b == 0 => {
            return Diagnostic::error(span, format!("`{a} {operator} 0` divides by zero"))
                .for_these_numbers()
                .fail();
        }
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        // Unlike Rust's, this shift may not lose bits.
        "<<" => shift.and_then(|by| a.checked_shl(by)).filter(|shifted| shifted >> b == a),
        _ => shift.and_then(|by| a.checked_shr(by)),
    };
    result.map(ValueKind::Int).ok_or_else(|| {
        let error = Diagnostic::error(span, format!("`{a} {operator} {b}` overflows"));
        let hint = if operator == "<<" {
            "; in a bit pattern, write a range such as `63..64`"
        } else {
            ""
        };
        error.help(format!("integers have 64 bits and a sign{hint}")).for_these_numbers().into()
    })
}
