//! What expressions evaluate to.

use super::{BitPattern, Modal, ViewExpr};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::limits;
use std::fmt;
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Value {
    pub kind: ValueKind,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum ValueKind {
    None,
    Bool(bool),
    Int(i64),
    /// A literal that is too large for an integer.
    Wide(u128),
    Pattern(BitPattern),
    Text(Rc<str>),
    /// An identifier that is no variable. What it names depends on where it is used.
    Name(Rc<str>),
    /// A half-open range.
    Range(Option<i64>, Option<i64>),
    List(Rc<[Value]>),
    Set(Rc<SetExpr>),
    View(Rc<ViewExpr>),
}

/// What a variable holds.
#[derive(Clone)]
pub(crate) enum Binding {
    Value(ValueKind),
    /// An identifier, which keeps the place where it was written.
    Name(Rc<str>, Span),
    /// A register's spelling, which may depend on the mode.
    Spelling(Modal<Option<Rc<str>>>),
    /// `n`, `first` or `last`, where the register or class named here is in no family.
    NoNumber(Rc<str>),
    /// Its expression had a mistake.
    Invalid,
}

impl From<Value> for Binding {
    fn from(value: Value) -> Self {
        match value.kind {
            ValueKind::Name(identifier) => Self::Name(identifier, value.span),
            kind => Self::Value(kind),
        }
    }
}

/// A set of registers with its variables and arithmetic worked out, but not its names: those may
/// stand for tuples that are not built yet.
pub(crate) struct SetExpr {
    pub base: SetBase,
    pub operations: Vec<Operation>,
    /// The span of the base.
    pub span: Span,
    /// If it is a list of names that is only reordered or cut, as `[A, B].rev()` is: the list that
    /// the same would make of its entries. A loop runs over that.
    pub as_list: Option<Rc<[Value]>>,
}

pub(crate) enum SetBase {
    Name(Rc<str>),
    Union(Vec<Rc<SetExpr>>),
    Interleave(Vec<Rc<SetExpr>>),
}

/// One thing that is done to a set. They apply from left to right.
pub(crate) struct Operation {
    pub operator: Operator,
    pub span: Span,
}

pub(crate) enum Operator {
    Union(Rc<SetExpr>),
    Difference(Rc<SetExpr>),
    Intersection(Rc<SetExpr>),
    Select(Selection),
    SubReg(Rc<str>),
}

/// An operator that picks and orders items without looking at them.
#[derive(Clone, Copy)]
pub(crate) enum Selection {
    At(i64),
    Slice(Option<i64>, Option<i64>),
    StepBy(usize),
    RotateLeft(usize),
    Rev,
}

impl Selection {
    /// Applies this to `items`, by position. `noun` is what holds them.
    pub fn apply<T: Clone>(self, items: &[T], noun: &str, span: Span) -> Result<Vec<T>> {
        let len = items.len() as i64;
        let (start, end) = match self {
            Self::At(at) => (at, at.saturating_add(1)),
            Self::Slice(start, end) => (start.unwrap_or(0), end.unwrap_or(len)),
            Self::StepBy(step) => return Ok(items.iter().step_by(step).cloned().collect()),
            Self::RotateLeft(count) => {
                let (front, back) = items.split_at(count % items.len().max(1));
                return Ok([back, front].concat());
            }
            Self::Rev => return Ok(items.iter().rev().cloned().collect()),
        };
        if 0 <= start && start <= end && end <= len {
            return Ok(items[start as usize..end as usize].to_vec());
        }
        let outside = if (0..len).contains(&start) { end - 1 } else { start };
        let help = match len {
            0 => "it is empty".into(),
            _ => format!("its positions are 0 to {}", len - 1),
        };
        Diagnostic::error(span, format!("this {noun} has no position {outside}"))
            .help(help)
            .for_these_numbers()
            .fail()
    }
}

impl SetExpr {
    pub fn new(base: SetBase, span: Span) -> Self {
        Self { base, operations: Vec::new(), span, as_list: None }
    }

    fn operands(&self) -> impl Iterator<Item = &Rc<SetExpr>> {
        let inner = match &self.base {
            SetBase::Name(_) => &[][..],
            SetBase::Union(sets) | SetBase::Interleave(sets) => sets,
        };
        inner.iter().chain(self.operations.iter().filter_map(
            |operation| match &operation.operator {
                Operator::Union(set) | Operator::Difference(set) | Operator::Intersection(set) => {
                    Some(set)
                }
                Operator::Select(_) | Operator::SubReg(_) => None,
            },
        ))
    }
}

impl Value {
    /// `convert(self)`, unless this is `None`.
    pub fn unless_none<T>(&self, convert: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        if matches!(self.kind, ValueKind::None) { Ok(None) } else { convert(self).map(Some) }
    }

    pub fn expected<T>(&self, wanted: &str) -> Result<T> {
        Diagnostic::error(self.span, format!("expected {wanted}, found {}", self.kind.described()))
            .fail()
    }

    /// Whether this is plain data, or a list of it, and so no set of registers.
    pub fn is_data(&self) -> bool {
        match &self.kind {
            ValueKind::Name(_) | ValueKind::Set(_) => false,
            ValueKind::List(items) => {
                items.iter().any(|item| !matches!(item.kind, ValueKind::None) && item.is_data())
            }
            _ => true,
        }
    }

    /// Calls `visit` for each list item and set operand in this value, at any depth. Fails if that
    /// is too deep: `let a = [a];` nests without a bracket more in the source.
    pub fn walk(&self, depth: usize, visit: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        fn walk_set(
            set: &SetExpr,
            depth: usize,
            visit: &mut dyn FnMut() -> Result<()>,
        ) -> Result<()> {
            limits::NESTING.check(depth, set.span)?;
            set.operands()
                .try_for_each(|operand| visit().and_then(|()| walk_set(operand, depth + 1, visit)))
        }
        limits::NESTING.check(depth, self.span)?;
        match &self.kind {
            ValueKind::List(items) => {
                items.iter().try_for_each(|item| visit().and_then(|()| item.walk(depth + 1, visit)))
            }
            ValueKind::Set(set) => walk_set(set, depth, visit),
            ValueKind::View(view) => walk_set(&view.owner, depth, visit),
            _ => Ok(()),
        }
    }
}

impl ValueKind {
    fn described(&self) -> String {
        match self {
            Self::None | Self::Bool(_) => format!("`{self}`"),
            Self::Int(int) => format!("the integer {int}"),
            Self::Wide(wide) => format!("the integer {wide}"),
            Self::Pattern(_) => "a bit pattern".into(),
            Self::View(_) => "some bits of a register".into(),
            Self::Text(text) => format!("the string {text:?}"),
            Self::Name(name) => format!("the name `{name}`"),
            Self::Range(..) => "a range".into(),
            Self::List(_) => "a list".into(),
            Self::Set(_) => "a set of registers".into(),
        }
    }
}

/// Writes the value as a message shows it.
impl fmt::Display for ValueKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Wide(wide) => wide.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Name(name) => f.write_str(name),
            Self::Range(..) | Self::List(_) | Self::Set(_) | Self::Pattern(_) | Self::View(_) => {
                f.write_str("..")
            }
        }
    }
}
