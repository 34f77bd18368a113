//! Evaluates the keys `by` and `selects`, which say what a selected register stands for.

use super::evaluate::Evaluator;
use super::value::{Binding, SetExpr, Value, ValueKind};
use super::{Keys, Origin};
use crate::diagnostics::{Diagnostic, Failure, Result, Span, counted};
use crate::session::Session;
use crate::syntax::ast::Body;
use crate::syntax::keys::RegKeys;
use std::rc::Rc;

/// `selects` is evaluated later, once for each value of the fields, since only then are their widths known.
pub(crate) struct SelectionDef {
    pub fields: Vec<FieldDef>,
    pub by: Span,
    pub selects: Span,
}

pub(crate) struct FieldDef {
    pub regs: Rc<SetExpr>,
    /// If it is written as a name, that is a variable in `selects`.
    name: Option<Rc<str>>,
}

impl Keys<'_> {
    /// A register whose `by` is empty is not selected, so that a parameter can decide.
    pub(super) fn selection(&self, keys: &RegKeys) -> Result<Option<SelectionDef>> {
        let (by, selects) = match (&keys.by, &keys.selects) {
            (None, None) => return Ok(None),
            (Some(by), Some(selects)) => (by, selects),
            (Some(by), None) => {
                let error = Diagnostic::error(by.span, "`by` needs `selects`");
                return error.help("say what it chooses among: `selects = [A, B]`").fail();
            }
            (None, Some(selects)) => {
                let error = Diagnostic::error(selects.span, "`selects` needs `by`");
                return error.help("name the field whose value chooses: `by = BANK`").fail();
            }
        };
        let (evaluator, mut values) = (self.evaluator(), Vec::new());
        evaluator.flatten(evaluator.evaluate(by)?, &mut values)?;
        let field = |value: Value| {
            let name =
                if let ValueKind::Name(name) = &value.kind { Some(name.clone()) } else { None };
            Ok(FieldDef { regs: evaluator.set(value)?, name })
        };
        let fields = values.into_iter().map(field).collect::<Result<Vec<_>>>()?;
        Ok((!fields.is_empty()).then_some(SelectionDef {
            fields,
            by: by.span,
            selects: selects.span,
        }))
    }
}

/// What `selects` gives for one value of each field.
pub(crate) enum Choice {
    Nothing,
    /// An entry of a list, which is to be one register.
    Entry(Rc<SetExpr>),
    /// One register, or one for each value of the only field. If it is a list, it has so many entries.
    Set(Rc<SetExpr>, usize),
}

impl SelectionDef {
    /// `count` is the number of all the fields' values together.
    pub fn choice(
        &self,
        origin: &Origin,
        values: &[u32],
        count: usize,
        session: &Session,
    ) -> Result<Choice> {
        let Some(Body::Reg(keys)) = &origin.instance.item.body else { return Ok(Choice::Nothing) };
        let Some(selects) = &keys.selects else { return Ok(Choice::Nothing) };
        let mut scope = origin.scope.clone();
        for (field, value) in self.fields.iter().zip(values) {
            if let Some(name) = &field.name {
                scope = scope.bind(name, Binding::Value(ValueKind::Int((*value).into())), true);
            }
        }
        let evaluator = Evaluator::new(session, &scope);
        let choice = evaluator.evaluate(selects).and_then(|value| match (&value.kind, values) {
            (ValueKind::None, _) => Ok(Choice::Nothing),
            // A list may name a register twice, or have a `None`, as a set cannot.
            (ValueKind::List(entries), [at]) if entries.len() == count => {
                let set =
                    entries[*at as usize].unless_none(|entry| evaluator.set(entry.clone()))?;
                Ok(set.map_or(Choice::Nothing, Choice::Entry))
            }
            (ValueKind::List(entries), _) => {
                let len = entries.len();
                Ok(Choice::Set(evaluator.set(value)?, len))
            }
            _ => Ok(Choice::Set(evaluator.set(value)?, 0)),
        });
        choice.map_err(|mut failure| {
            if let Failure::New(error) = &mut failure {
                error.message += &self.when(values);
            }
            failure
        })
    }

    /// Says in a message which values are meant.
    fn when(&self, values: &[u32]) -> String {
        let named = self.fields.iter().zip(values);
        let each = named
            .filter_map(|(field, value)| Some(format!("`{}` is {value}", field.name.as_ref()?)));
        let each = Vec::from_iter(each).join(" and ");
        if each.is_empty() { each } else { format!(", where {each}") }
    }

    /// The error for a `selects` that gives `len` registers, where the fields have `count` values.
    pub fn miscount(&self, len: usize, count: usize) -> Diagnostic {
        let has = counted(len, "register", "registers");
        match self.fields.len() {
            1 => Diagnostic::error(
                self.selects,
                format!("this has {has}, but the field has {count} values"),
            )
            .help("give one for each value, with `None` where there is none, or choose with `if`"),
            _ => Diagnostic::error(self.selects, format!("this has {has}, but is to choose one"))
                .help("choose with `if`: the name of each field stands for its value"),
        }
    }
}
