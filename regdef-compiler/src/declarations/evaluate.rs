//! Evaluates expressions.

use super::modes::{ModeMask, Modes};
use super::scope::Scope;
use super::value::{Binding, SetBase, SetExpr, Value, ValueKind};
use crate::diagnostics::{Diagnostic, Failure, Result, Session, Span, counted, listed};
use crate::limits;
use crate::syntax::ast::{Arm, Case, Expr, ExprKind, Format, Name, Piece};
use std::cell::Cell;
use std::rc::Rc;

/// About how many of the compiler's cheapest steps one expression node takes.
const STEPS_PER_NODE: usize = 25;

pub(super) struct Evaluator<'a> {
    pub session: &'a Session,
    pub scope: &'a Scope,
    /// The modes and the current choice, where a value may depend on them.
    pub choice: Option<(&'a Modes, usize)>,
    /// The modes that have been looked at.
    pub consulted: Cell<ModeMask>,
    /// Whether a mode was lost to a mistake, so that an unknown one proves nothing.
    pub modes_are_incomplete: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(session: &'a Session, scope: &'a Scope) -> Self {
        Self { session, scope, choice: None, consulted: Cell::new(0), modes_are_incomplete: false }
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        self.session.spend(STEPS_PER_NODE, expr.span)?;
        let all = |items: &[Expr]| {
            items.iter().map(|item| self.evaluate(item)).collect::<Result<Vec<_>>>()
        };
        let kind = match &expr.kind {
            ExprKind::Invalid => return Err(Failure::Reported),
            ExprKind::None => ValueKind::None,
            ExprKind::Bool(value) => ValueKind::Bool(*value),
            ExprKind::Int(int) => ValueKind::Int(*int),
            ExprKind::Template(pieces) => self.template(pieces, expr.span)?,
            ExprKind::Name(name) => return self.name_or_variable(name),
            ExprKind::List(items) => ValueKind::List(all(items)?.into()),
            ExprKind::Range { start, end, is_inclusive } => {
                self.range(start, end, *is_inclusive, expr.span)?
            }
            ExprKind::Negate(inner) => self.negate(self.evaluate(inner)?, expr.span)?,
            ExprKind::Not(inner) => self.not(self.evaluate(inner)?)?,
            ExprKind::Chain(first, links) => self.chain(first, links)?,
            ExprKind::If { .. } | ExprKind::Match { .. } => {
                return self.evaluate(self.branch(expr)?);
            }
            ExprKind::Interleave(sets) => {
                let sets =
                    all(sets)?.into_iter().map(|set| self.set(set)).collect::<Result<_>>()?;
                ValueKind::Set(Rc::new(SetExpr::new(SetBase::Interleave(sets), expr.span)))
            }
        };
        Ok(Value { kind, span: expr.span })
    }

    /// Evaluates a key that may be a list with one entry for each of `count` things.
    pub fn entry(
        &self,
        expr: &Expr,
        position: usize,
        count: usize,
        nouns: [&str; 2],
    ) -> Result<Value> {
        let check = |len: usize, span: Span| {
            let (has, needs) =
                (counted(len, "entry", "entries"), counted(count, nouns[0], nouns[1]));
            let error = || Diagnostic::error(span, format!("this list has {has}, for {needs}"));
            let help = || format!("give exactly one entry for each {}", nouns[0]);
            if len == count { Ok(()) } else { error().help(help()).for_all_turns().fail() }
        };
        let expr = self.branch(expr)?;
        // Evaluating only the one entry keeps a long list from costing its length squared.
        if let ExprKind::List(entries) = &expr.kind {
            if entries.len() != count {
                check(entries.len(), expr.span)?;
            }
            return self.evaluate(&entries[position]);
        }
        match self.evaluate(expr)? {
            Value { kind: ValueKind::List(entries), span } => {
                check(entries.len(), span).map(|()| entries[position].clone())
            }
            // The mistake in `asm = x` is here, and not wherever each turn's `x` is written.
            value => Ok(Value { span: expr.span, ..value }),
        }
    }

    /// The expression that the `if`s and `match`es at the top of `expr` lead to.
    fn branch<'e>(&self, mut expr: &'e Expr) -> Result<&'e Expr> {
        loop {
            expr = match &expr.kind {
                ExprKind::If { branches, otherwise } => {
                    let mut taken = &**otherwise;
                    for (condition, value) in branches {
                        if self.boolean(&self.evaluate(condition)?)? {
                            taken = value;
                            break;
                        }
                    }
                    taken
                }
                ExprKind::Match { mode, arms } => self.arm(mode, arms, expr.span)?,
                _ => return Ok(expr),
            };
        }
    }

    /// Checks a `match`, and gives the arm of the current choice.
    fn arm<'e>(&self, mode: &Name, arms: &'e [Arm], span: Span) -> Result<&'e Expr> {
        let Some((modes, choice)) = self.choice else {
            return Diagnostic::error(span, "this value cannot depend on a mode")
                .help("only `asm`, `encoding`, `dwarf`, `cost`, `order` and a set's `regs` can; other widths or members make another register file")
                .fail();
        };
        let name = self.identifier(mode)?;
        let Some(at) = modes.list.iter().position(|mode| mode.variant.name == name) else {
            let known = modes.list.iter().map(|mode| &*mode.variant.name);
            let error = Diagnostic::error(mode.span, format!("unknown mode `{name}`"))
                .help(format!("declare it: `mode {name} {{ A, B }}`"))
                .prefer_help(self.session.did_you_mean(mode.span, &name, known));
            return Err(if self.modes_are_incomplete { Failure::Reported } else { error.into() });
        };
        self.consulted.set(self.consulted.get() | 1 << at);
        let values = &modes.list[at].values;
        self.session.spend(STEPS_PER_NODE * values.len() * arms.len().max(1), span)?;
        let position = |value: &Name| {
            let wanted = self.identifier(value)?;
            values.iter().position(|known| known.name == wanted).ok_or_else(|| {
                let known = values.iter().map(|known| &*known.name);
                let error = Diagnostic::error(
                    value.span,
                    format!("the mode `{name}` has no value `{wanted}`"),
                )
                .help(format!("its values are {}", listed(known.clone())));
                Failure::from(
                    error.prefer_help(self.session.did_you_mean(value.span, &wanted, known)),
                )
            })
        };
        let mut chosen: Vec<Option<&Expr>> = vec![None; values.len()];
        for arm in arms {
            let mut is_reached = false;
            for case in &arm.cases {
                let (start, end) = match case {
                    Case::One(value) => position(value).map(|at| (at, at + 1))?,
                    Case::Range { start, end, is_inclusive } => {
                        let last = end.as_ref().map(position).transpose()?;
                        let end =
                            last.map_or(values.len(), |last| last + usize::from(*is_inclusive));
                        (start.as_ref().map_or(Ok(0), position)?, end)
                    }
                };
                if start >= end {
                    let error = Diagnostic::error(
                        arm.span,
                        format!("this range holds no value of `{name}`"),
                    );
                    return error
                        .help(format!(
                            "its values are, in order, {}",
                            listed(values.iter().map(|value| &value.name))
                        ))
                        .fail();
                }
                // A spare `_` is harmless, and in a loop some turns may need it.
                is_reached |= matches!(case, Case::Range { start: None, end: None, .. });
                for slot in chosen[start..end].iter_mut().filter(|slot| slot.is_none()) {
                    (*slot, is_reached) = (Some(&arm.value), true);
                }
            }
            if !is_reached {
                let error = Diagnostic::error(arm.span, "this arm is never reached");
                return error.help("the arms above it cover all its values").fail();
            }
        }
        match chosen[modes.value(choice, at)] {
            Some(value) if chosen.iter().all(Option::is_some) => Ok(value),
            _ => {
                let missed = values.iter().zip(&chosen).filter(|(_, arm)| arm.is_none());
                let missed = listed(missed.map(|(value, _)| &value.name));
                Diagnostic::error(span, format!("this `match` misses {missed}"))
                    .help("add an arm, or `_ => None` if there is no value there")
                    .for_all_turns()
                    .fail()
            }
        }
    }

    fn name_or_variable(&self, name: &Name) -> Result<Value> {
        let span = name.span;
        let [only] = &name.segments[..] else {
            return Ok(Value { kind: ValueKind::Name(self.identifier(name)?), span });
        };
        let kind = match self.scope.get(only) {
            None => ValueKind::Name(only.clone()),
            Some(Binding::Value(value)) => value.clone(),
            Some(Binding::Name(name, span)) => {
                return Ok(Value { kind: ValueKind::Name(name.clone()), span: *span });
            }
            Some(Binding::Spelling(spelling)) => {
                self.consulted.set(self.consulted.get() | spelling.mask());
                let chosen = self.choice.map(|(modes, choice)| spelling.get(choice, modes));
                chosen
                    .unwrap_or(&spelling.values()[0])
                    .clone()
                    .map_or(ValueKind::None, ValueKind::Text)
            }
            Some(Binding::NoNumber(member)) => {
                return Diagnostic::error(
                    span,
                    format!("`{only}` has no value: `{member}` is in no family"),
                )
                .help(format!("use `{{{only}.asm}}`, or a list with one entry for each tuple"))
                .fail();
            }
            Some(Binding::Invalid) => return Err(Failure::Reported),
        };
        Ok(Value { kind, span })
    }

    /// The identifier that `name` spells, with its variables replaced.
    pub fn identifier(&self, name: &Name) -> Result<Rc<str>> {
        if let [only] = &name.segments[..]
            && self.scope.get(only).is_none()
        {
            return Ok(only.clone());
        }
        let mut pasted = String::new();
        for segment in &name.segments {
            let segment = Name { segments: vec![segment.clone()], span: name.span };
            match self.name_or_variable(&segment)?.kind {
                ValueKind::Int(int) => pasted += &int.to_string(),
                ValueKind::Text(text) | ValueKind::Name(text) => pasted += &text,
                kind => {
                    return Value { kind, span: name.span }
                        .expected("an integer, string or identifier to make a name of");
                }
            }
            limits::STRING_BYTES.check(pasted.len(), name.span)?;
        }
        Ok(pasted.into())
    }

    fn template(&self, pieces: &[Piece], span: Span) -> Result<ValueKind> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Value(expr, Some(format)) => {
                    text += &formatted(self.integer(&self.evaluate(expr)?)?, *format)
                }
                Piece::Value(expr, None) => match self.evaluate(expr)? {
                    // A spelling made from one that a mode lacks is lacking too.
                    Value { kind: ValueKind::None, .. } => return Ok(ValueKind::None),
                    Value { kind: ValueKind::Text(part), .. } => text += &part,
                    Value { kind: ValueKind::Name(name), .. } if !self.is_bare_name(expr) => {
                        text += &name
                    }
                    value => text += &self.integer(&value)?.to_string(),
                },
            }
            limits::STRING_BYTES.check(text.len(), span)?;
        }
        Ok(ValueKind::Text(text.into()))
    }

    /// Whether `expr` is a single identifier that is no variable.
    pub fn is_bare_name(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if name.segments.len() == 1 && self.scope.get(&name.segments[0]).is_none())
    }

    fn range(
        &self,
        start: &Option<Box<Expr>>,
        end: &Option<Box<Expr>>,
        is_inclusive: bool,
        span: Span,
    ) -> Result<ValueKind> {
        if [start, end].iter().all(|end| end.as_ref().is_some_and(|end| self.is_bare_name(end))) {
            return Diagnostic::error(
                span,
                "a range is of integers, and neither end is a variable",
            )
            .help("registers are listed as `[A, B, C]`, or taken from a family as `R[2..=5]`")
            .fail();
        }
        let bound = |bound: &Option<Box<Expr>>| {
            bound.as_ref().map(|bound| self.integer(&self.evaluate(bound)?)).transpose()
        };
        let (start, end) = (bound(start)?, bound(end)?);
        if let (Some(start), Some(end)) = (start, end)
            && start > end
        {
            return Diagnostic::error(
                span,
                format!("this range is reversed: {start} is above {end}"),
            )
            .help("write the lower end first; `.rev()` turns a set around")
            .fail();
        }
        Ok(ValueKind::Range(start, end.map(|end| end.saturating_add(is_inclusive.into()))))
    }
}

fn formatted(int: i64, Format { digits, radix }: Format) -> String {
    match radix {
        Some('b') => format!("{int:0digits$b}"),
        Some('o') => format!("{int:0digits$o}"),
        Some('x') => format!("{int:0digits$x}"),
        Some(_) => format!("{int:0digits$X}"),
        None => format!("{int:0digits$}"),
    }
}
