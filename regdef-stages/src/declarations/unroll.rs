//! Runs the loops and `if`s, and counts what they would declare before any of it is made.

use super::convert::len;
use super::evaluate::Evaluator;
use super::parameters::Parameters;
use super::scope::Scope;
use super::value::{Binding, Value, ValueKind};
use crate::diagnostics::{Diagnostic, Failure, Lint, Result, Span, counted};
use crate::limits;
use crate::session::Session;
use crate::syntax::ast::{Block, Branch, Expr, Item, ItemKind, Pattern, Spanned, Statement};
use std::ops::Range;
use std::rc::Rc;

const NESTED_VALUE_STEPS: usize = 20;

/// An item in one turn of the loops around it.
pub(crate) struct Instance {
    pub item: Rc<Item>,
    pub name: Rc<str>,
    /// The numbers, if it is a family or a piece of one.
    pub numbers: Option<Range<i64>>,
    pub scope: Scope,
    /// The lints that the `struct` and the loops around it allow.
    pub allowed: Rc<[Lint]>,
    /// Its place among all instances.
    pub written: usize,
}

pub(crate) struct Unrolled {
    pub instances: Vec<Rc<Instance>>,
    /// Whether a mistake hid some declarations.
    pub is_incomplete: bool,
}

/// Unrolls `layers`: a block, after those that it extends.
pub(crate) fn unroll(layers: &[Block], session: &Session) -> Unrolled {
    let is_incomplete = layers.iter().any(|block| block.is_incomplete);
    let mut unroller = Unroller {
        session,
        unrolled: Unrolled { instances: Vec::new(), is_incomplete },
        turns: 0,
        counts: Counts::default(),
        layer: 0,
        parameters: Parameters::new(layers, session),
        inherited: Scope::default(),
    };
    for (layer, block) in layers.iter().enumerate() {
        // Whoever extends a block cannot mend it.
        let allowed = match layer + 1 < layers.len() {
            true => Lint::ALL.into(),
            false => block.header.iter().flat_map(|it| it.attributes.allowed.clone()).collect(),
        };
        unroller.layer = layer;
        unroller.run(&block.statements, unroller.inherited.clone(), &allowed);
    }
    if !is_incomplete {
        unroller.parameters.check_arguments();
    }
    unroller.unrolled
}

struct Unroller<'a> {
    session: &'a Session,
    unrolled: Unrolled,
    turns: usize,
    counts: Counts,
    layer: usize,
    parameters: Parameters<'a>,
    /// The parameters so far, which are all the variables that a later layer sees.
    inherited: Scope,
}

/// How much has been declared towards each limit.
#[derive(Default)]
struct Counts {
    flags: usize,
    modes: usize,
    indices: usize,
    regs: usize,
    classes: usize,
    lists: usize,
}

impl Counts {
    fn add(&mut self, kind: ItemKind, more: usize, span: Span) -> Result<()> {
        let (count, limit) = match kind {
            ItemKind::Flags => (&mut self.flags, limits::FLAGS),
            ItemKind::Mode => (&mut self.modes, limits::MODES),
            ItemKind::Index => (&mut self.indices, limits::INDICES),
            ItemKind::Reg => (&mut self.regs, limits::REGISTERS),
            ItemKind::Class => (&mut self.classes, limits::CLASSES),
            ItemKind::Tuple
            | ItemKind::Set
            | ItemKind::Roles
            | ItemKind::Data
            | ItemKind::Gdb
            | ItemKind::Syntax => (&mut self.lists, limits::LISTS),
        };
        *count = count.saturating_add(more);
        limit.check(*count, span)
    }
}

impl Unroller<'_> {
    fn run(&mut self, statements: &[Statement], mut scope: Scope, allowed: &Rc<[Lint]>) {
        for statement in statements {
            if self.session.is_stopped() {
                return;
            }
            let outcome = match statement {
                Statement::Item(item) => self.add(item, &scope, allowed),
                Statement::For { pattern, over, body, attributes } => {
                    let allowed = allowed.iter().chain(&attributes.allowed).copied().collect();
                    self.repeat(pattern, over, body, &scope, &allowed)
                }
                Statement::If { branches, attributes } => {
                    let allowed = allowed.iter().chain(&attributes.allowed).copied().collect();
                    self.choose(branches, &scope, &allowed)
                }
                Statement::Param { name, default } => {
                    let binding = self.parameter(name, default, &scope);
                    self.inherited = self.inherited.bind(&name.value, binding.clone(), false);
                    scope = scope.bind(&name.value, binding, false);
                    limits::VARIABLES.check(scope.depth(), name.span)
                }
                Statement::Let { pattern, value } => {
                    let bound = self
                        .value(value, &scope)
                        .and_then(|value| bind(pattern, value, &scope, false));
                    scope = self
                        .session
                        .check(scope.blame(bound))
                        .unwrap_or_else(|| invalidate(pattern, &scope));
                    limits::VARIABLES.check(scope.depth(), value.span)
                }
            };
            self.unrolled.is_incomplete |= self.session.check(scope.blame(outcome)).is_none();
        }
    }

    /// Evaluates what a variable is to hold.
    fn value(&self, expr: &Expr, scope: &Scope) -> Result<Value> {
        let value = Evaluator::new(self.session, scope).evaluate(expr)?;
        value.walk(0, &mut || self.session.spend(NESTED_VALUE_STEPS, expr.span))?;
        Ok(value)
    }

    fn parameter(&mut self, name: &Spanned<Rc<str>>, default: &Expr, scope: &Scope) -> Binding {
        let default = self.value(default, scope);
        let value = self.parameters.declare(name, self.layer, default);
        self.session.check(value).map_or(Binding::Invalid, Binding::from)
    }

    /// Runs the first of `branches` whose condition holds.
    fn choose(&mut self, branches: &[Branch], scope: &Scope, allowed: &Rc<[Lint]>) -> Result<()> {
        let evaluator = Evaluator::new(self.session, scope);
        for Branch { condition, body } in branches {
            let holds = |condition| evaluator.boolean(&evaluator.evaluate(condition)?);
            if condition.as_ref().map_or(Ok(true), holds)? {
                self.run(body, scope.clone(), allowed);
                break;
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        pattern: &Pattern,
        over: &Expr,
        body: &[Statement],
        scope: &Scope,
        allowed: &Rc<[Lint]>,
    ) -> Result<()> {
        let evaluator = Evaluator::new(self.session, scope);
        let mut over = self.value(over, scope)?;
        if let ValueKind::Set(_) = over.kind {
            over.kind = ValueKind::List(evaluator.items(&over)?);
        }
        let turns = match &over.kind {
            ValueKind::Range(..) => len(&evaluator.bounded(&over)?),
            _ => evaluator.items(&over)?.len(),
        };
        self.turns = self.turns.saturating_add(turns);
        limits::LOOP_TURNS.check(self.turns, over.span)?;
        if body.is_empty() {
            return Ok(());
        }
        for turn in 0..turns {
            let value = match &over.kind {
                ValueKind::List(items) => items[turn].clone(),
                _ => Value {
                    kind: ValueKind::Int(evaluator.bounded(&over)?.start + turn as i64),
                    span: over.span,
                },
            };
            let inner = bind(pattern, value, scope, true)?;
            limits::VARIABLES.check(inner.depth(), over.span)?;
            self.run(body, inner, allowed);
            self.session.proceed()?;
        }
        Ok(())
    }

    fn add(&mut self, item: &Rc<Item>, scope: &Scope, allowed: &Rc<[Lint]>) -> Result<()> {
        let evaluator = Evaluator::new(self.session, scope);
        let name = match item.kind {
            kind if !kind.is_named() => item.name.segments[0].clone(),
            _ => evaluator.identifier(&item.name)?,
        };
        let mut numbers = None;
        let mut span = item.name.span;
        if let Some(family) = &item.family {
            numbers = Some(evaluator.bounded(&evaluator.evaluate(family)?)?);
            span = family.span;
        }
        self.counts.add(item.kind, numbers.as_ref().map_or(1, len), span)?;
        if let Some(numbers) = &numbers
            && (numbers.start < 0 || numbers.end > i32::MAX.into())
        {
            return Diagnostic::error(
                span,
                format!("a family's numbers must be from 0 to {}", i32::MAX - 1),
            )
            .fail();
        }
        self.unrolled.instances.push(Rc::new(Instance {
            item: item.clone(),
            name,
            numbers,
            scope: scope.clone(),
            allowed: allowed.clone(),
            written: self.unrolled.instances.len(),
        }));
        Ok(())
    }
}

fn bind(pattern: &Pattern, value: Value, scope: &Scope, is_turn: bool) -> Result<Scope> {
    match (pattern, value.kind) {
        (Pattern::Ignored, _) => Ok(scope.clone()),
        (Pattern::Variable(name, span), kind) => {
            limits::VARIABLES.check(scope.depth() + 1, *span)?;
            Ok(scope.bind(name, Value { kind, span: value.span }.into(), is_turn))
        }
        (Pattern::Tuple(fields, _), ValueKind::List(items)) if fields.len() == items.len() => {
            let mut pairs = fields.iter().zip(items.iter());
            pairs.try_fold(scope.clone(), |scope, (field, item)| {
                bind(field, item.clone(), &scope, is_turn)
            })
        }
        (Pattern::Tuple(fields, span), kind) => {
            let found = if let ValueKind::List(items) = kind { items.len() } else { 1 };
            let wanted = counted(fields.len(), "value", "values");
            let found = counted(found, "value", "values");
            let error = Diagnostic::error(value.span, format!("expected {wanted}, found {found}"));
            Err(Failure::from(error.related(*span, format!("this pattern takes {wanted}"))))
        }
    }
}

/// Binds the variables of `pattern` so that their uses give no further errors.
fn invalidate(pattern: &Pattern, scope: &Scope) -> Scope {
    match pattern {
        Pattern::Variable(name, _) if scope.depth() <= limits::VARIABLES.max => {
            scope.bind(name, Binding::Invalid, false)
        }
        Pattern::Tuple(fields, _) => {
            fields.iter().fold(scope.clone(), |scope, field| invalidate(field, &scope))
        }
        _ => scope.clone(),
    }
}
