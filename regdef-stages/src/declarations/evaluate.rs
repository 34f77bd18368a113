//! Evaluates expressions.

use super::Nth;
use super::modes::{ModeMask, Modes};
use super::scope::Scope;
use super::value::{Binding, SetBase, SetExpr, Value, ValueKind};
use crate::diagnostics::{Diagnostic, Failure, Result, Span, counted};
use crate::limits;
use crate::session::Session;
use crate::syntax::ast::{Expr, ExprKind, Format, Name, Piece};
use std::cell::Cell;
use std::rc::Rc;

pub(super) const NODE_STEPS: usize = 25;
/// For each variable that a look-up passes.
const VARIABLE_STEPS: usize = 2;
/// For each byte of a name or string that is put together.
const BYTE_STEPS: usize = 5;

/// The choice of modes for which a value is being evaluated.
#[derive(Clone, Copy)]
pub(super) struct Choosing<'a> {
    pub modes: &'a Modes,
    pub choice: usize,
}

/// What messages call the things that an item makes.
#[derive(Clone, Copy)]
pub(super) struct Nouns {
    one: &'static str,
    many: &'static str,
}

impl Nouns {
    pub const REGISTERS: Self = Self { one: "register", many: "registers" };
    pub const INDICES: Self = Self { one: "index", many: "indices" };

    /// Fails unless a list of `len` entries has one for each of `count` such things.
    fn check_len(self, len: usize, count: usize, span: Span) -> Result<()> {
        if len == count {
            return Ok(());
        }
        let has = counted(len, "entry", "entries");
        let needs = counted(count, self.one, self.many);
        Diagnostic::error(span, format!("this list has {has}, for {needs}"))
            .help(format!("give exactly one entry for each {}", self.one))
            .for_all_turns()
            .for_these_numbers()
            .fail()
    }
}

pub(super) struct Evaluator<'a> {
    pub session: &'a Session,
    pub scope: &'a Scope,
    /// `None` where a value may not depend on a mode.
    pub choosing: Option<Choosing<'a>>,
    /// The modes that have been looked at.
    pub consulted: Cell<ModeMask>,
    /// Whether a mode was lost to a mistake, so that an unknown one proves nothing.
    pub modes_are_incomplete: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(session: &'a Session, scope: &'a Scope) -> Self {
        Self {
            session,
            scope,
            choosing: None,
            consulted: Cell::new(0),
            modes_are_incomplete: false,
        }
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        self.session.spend(NODE_STEPS, expr.span)?;
        let all = |items: &[Expr]| {
            items.iter().map(|item| self.evaluate(item)).collect::<Result<Vec<_>>>()
        };
        let kind = match &expr.kind {
            ExprKind::Invalid => return Err(Failure::Reported),
            ExprKind::None => ValueKind::None,
            ExprKind::Bool(value) => ValueKind::Bool(*value),
            ExprKind::Int(int) => ValueKind::Int(*int),
            ExprKind::Wide(wide) => ValueKind::Wide(*wide),
            ExprKind::Template(pieces) => self.template(pieces, expr.span)?,
            ExprKind::Name(name) => return self.name_or_variable(name),
            ExprKind::List(items) => ValueKind::List(all(items)?.into()),
            ExprKind::Range { start, end, is_inclusive } => {
                self.range(start, end, *is_inclusive, expr.span)?
            }
            ExprKind::Negate(inner) => self.negate(self.evaluate(inner)?, expr.span)?,
            ExprKind::Not(inner) => self.not(self.evaluate(inner)?)?,
            ExprKind::Chain(first, links) => self.chain(first, links)?,
            ExprKind::If { .. } | ExprKind::Match(_) => {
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

    /// Evaluates a key for the `nth` thing of an item. The key may be a list with an entry for each.
    pub fn entry(&self, expr: &Expr, nth: Nth, nouns: Nouns) -> Result<Value> {
        let expr = self.branch(expr)?;
        // Evaluating only the one entry keeps a long list from costing its length squared.
        if let ExprKind::List(entries) = &expr.kind {
            nouns.check_len(entries.len(), nth.count, expr.span)?;
            return self.evaluate(&entries[nth.position]);
        }
        match self.evaluate(expr)? {
            Value { kind: ValueKind::List(entries), span } => {
                nouns.check_len(entries.len(), nth.count, span)?;
                Ok(entries[nth.position].clone())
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
                ExprKind::Match(matched) => self.arm(matched, expr.span)?,
                _ => return Ok(expr),
            };
        }
    }

    pub fn name_or_variable(&self, name: &Name) -> Result<Value> {
        let span = name.span;
        let [only] = &name.segments[..] else {
            return Ok(Value { kind: ValueKind::Name(self.identifier(name)?), span });
        };
        self.session.spend(VARIABLE_STEPS * self.scope.depth(), span)?;
        let kind = match self.scope.get(only) {
            None => ValueKind::Name(only.clone()),
            Some(Binding::Value(value)) => value.clone(),
            Some(Binding::Name(name, span)) => {
                return Ok(Value { kind: ValueKind::Name(name.clone()), span: *span });
            }
            Some(Binding::Spelling(spelling)) => {
                self.consulted.set(self.consulted.get() | spelling.mask());
                let chosen = self.choosing.map(|it| spelling.get(it.choice, it.modes));
                chosen
                    .unwrap_or(spelling.by_default())
                    .clone()
                    .map_or(ValueKind::None, ValueKind::Text)
            }
            Some(Binding::NoNumber(member)) => {
                let message = format!("`{only}` has no value: `{member}` is in no family");
                let help = match &**only {
                    "n" => "give it an arm or an item of its own".into(),
                    _ => format!("use `{{{only}.asm}}`, or a list with one entry for each tuple"),
                };
                return Diagnostic::error(span, message).help(help).fail();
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
        self.session.spend(BYTE_STEPS * pasted.len(), name.span)?;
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
        self.session.spend(BYTE_STEPS * text.len(), span)?;
        Ok(ValueKind::Text(text.into()))
    }

    /// Whether `name` is a single identifier that is no variable.
    pub fn is_bare(&self, name: &Name) -> bool {
        matches!(&name.segments[..], [only] if self.scope.get(only).is_none())
    }

    /// Whether `expr` comes down to such a name.
    pub fn is_bare_name(&self, expr: &Expr) -> bool {
        matches!(self.branch(expr), Ok(Expr { kind: ExprKind::Name(name), .. }) if self.is_bare(name))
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
        let start = bound(start)?;
        let end = bound(end)?;
        if let (Some(start), Some(end)) = (start, end)
            && start > end
        {
            return Diagnostic::error(
                span,
                format!("this range is reversed: {start} is above {end}"),
            )
            .help("write the lower end first, for bits too; `.rev()` turns a set around")
            .for_these_numbers()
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
