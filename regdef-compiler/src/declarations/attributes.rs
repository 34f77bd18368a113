//! Evaluates the register keys, which a `reg` and a `tuple` share.

use super::evaluate::Evaluator;
use super::value::{Binding, Value, ValueKind};
use super::{Declarations, Keys, Modal, Origin, Scope};
use crate::diagnostics::{Diagnostic, Result, Session, Span};
use crate::syntax::ast::{Body, Expr};
use crate::syntax::keys::RegisterKeys;
use std::rc::Rc;

const REGISTERS: [&str; 2] = ["register", "registers"];

/// The register keys of one register. A number that is `None` here was not given.
#[derive(Clone)]
pub(crate) struct Attributes {
    pub asm: Modal<Option<Rc<str>>>,
    pub also: Vec<Rc<str>>,
    pub encoding: Option<Modal<Option<u32>>>,
    pub dwarf: Option<Modal<Option<u32>>>,
    pub also_dwarf: Option<Modal<Option<u32>>>,
    pub cost: Option<Modal<Option<u32>>>,
    pub flags: u64,
}

/// The first or the last member of a tuple.
pub(crate) struct End<'a> {
    pub name: &'a Rc<str>,
    /// Its number in its family.
    pub number: Option<i64>,
    /// Its spelling, once that is known.
    pub asm: Option<&'a Modal<Option<Rc<str>>>>,
}

impl Evaluator<'_> {
    /// The value of the key `name`, whose expression is `key`.
    pub(super) fn given_name(&self, value: &Value, key: &Expr) -> Result<Option<Rc<str>>> {
        value.unless_none(|value| match &value.kind {
            ValueKind::Name(name) if !self.is_bare_name(key) => Ok(name.clone()),
            _ => self.text(value),
        })
    }

    fn spelling(&self, value: &Value) -> Result<Rc<str>> {
        let text = self.text(value)?;
        if text.is_empty() {
            let error = Diagnostic::error(value.span, "a spelling cannot be empty");
            return error.help("write `None` if there is no spelling").fail();
        }
        Ok(text)
    }
}

impl Keys<'_> {
    /// Evaluates the keys of the register at `position` among `count`. A key that has a mistake is
    /// reported, and counts as not given.
    pub(super) fn attributes(
        &self,
        keys: &RegisterKeys,
        position: usize,
        count: usize,
        default_asm: impl FnOnce() -> Result<Rc<str>>,
    ) -> Attributes {
        let asm = match &keys.asm {
            Some(asm) => self.modal(|evaluator| {
                evaluator
                    .entry(asm, position, count, REGISTERS)?
                    .unless_none(|value| evaluator.spelling(value))
            }),
            None => default_asm().map(|asm| Modal::Fixed(Some(asm))),
        };
        let asm = self.check(asm).unwrap_or(Modal::Fixed(None));
        let number = |key: &Option<Expr>, what: &str| {
            let expr = key.as_ref()?;
            self.check(self.modal(|evaluator| {
                let value = evaluator.entry(expr, position, count, REGISTERS)?;
                value.unless_none(|value| evaluator.number(value, 0, u32::MAX, what))
            }))
        };
        Attributes {
            also: keys
                .also
                .as_ref()
                .and_then(|also| self.check(self.also(also, &asm)))
                .unwrap_or_default(),
            asm,
            encoding: number(&keys.encoding, "`encoding`"),
            dwarf: number(&keys.dwarf, "`dwarf`"),
            also_dwarf: number(&keys.also_dwarf, "`also_dwarf`"),
            cost: number(&keys.cost, "`cost`"),
            flags: self.check(self.flags(&keys.flags)).unwrap_or(0),
        }
    }

    fn also(&self, expr: &Expr, asm: &Modal<Option<Rc<str>>>) -> Result<Vec<Rc<str>>> {
        // A user's own variable of that name wins.
        let with_asm = self.scope.bind("asm".into(), Binding::Spelling(asm.clone()), false);
        let scope = if self.scope.get("asm").is_some() { self.scope } else { &with_asm };
        let evaluator = Evaluator::new(self.session, scope);
        let mut values = Vec::new();
        evaluator.flatten(evaluator.evaluate(expr)?, &mut values)?;
        values.iter().map(|value| evaluator.spelling(value)).collect()
    }
}

impl Origin {
    fn register_keys(&self) -> Option<&RegisterKeys> {
        if let Some(Body::Tuple(keys)) = &self.instance.item.body {
            Some(&keys.register)
        } else {
            None
        }
    }

    /// Whether this tuple's registers have names of its choosing.
    pub fn has_name_key(&self) -> bool {
        self.instance.item.has_name_key
    }

    /// The variables of this tuple's register at `position`.
    fn tuple_scope(&self, position: usize, ends: [End<'_>; 2]) -> Scope {
        let mut scope = self.scope.with_n(position as i64);
        for (end, [number, asm]) in
            ends.into_iter().zip([["first", "first.asm"], ["last", "last.asm"]])
        {
            let known = end.number.map(|number| Binding::Value(ValueKind::Int(number)));
            scope = scope.bind(
                number.into(),
                known.unwrap_or_else(|| Binding::NoNumber(end.name.clone())),
                false,
            );
            if let Some(spelling) = end.asm {
                scope = scope.bind(asm.into(), Binding::Spelling(spelling.clone()), false);
            }
        }
        scope
    }

    /// The name that this tuple's `name` key gives its register at `position`, if any.
    pub fn tuple_name(
        &self,
        position: usize,
        count: usize,
        ends: [End<'_>; 2],
        session: &Session,
    ) -> Result<Option<(Rc<str>, Span)>> {
        let Some(key) = self.register_keys().and_then(|keys| keys.name.as_ref()) else {
            return Ok(None);
        };
        let scope = self.tuple_scope(position, ends);
        let evaluator = Evaluator::new(session, &scope);
        let value = evaluator.entry(key, position, count, REGISTERS)?;
        Ok(evaluator.given_name(&value, key)?.map(|name| (name, value.span)))
    }
}

impl Declarations {
    /// Evaluates the keys of the register at `position` of a tuple.
    pub fn tuple_attributes(
        &self,
        tuple: usize,
        (position, count): (usize, usize),
        name: &str,
        ends: [End<'_>; 2],
        session: &Session,
    ) -> Result<Attributes> {
        let (origin, def) = (&self.tuples[tuple].origin, self.tuples[tuple].def()?);
        let keys = origin.register_keys().ok_or(crate::diagnostics::Failure::Reported)?;
        let ranged = def.prefix.as_ref().map(|(prefix, span)| match &ends {
            [End { number: Some(first), .. }, End { number: Some(last), .. }] => {
                let asm = format!("{prefix}[{first}:{last}]");
                crate::limits::STRING_BYTES.check(asm.len(), *span).map(|()| asm.into())
            }
            [End { number: None, name, .. }, _] | [_, End { name, .. }] => Diagnostic::error(
                *span,
                format!("`prefix` needs the members' numbers, but `{name}` is in no family"),
            )
            .help("spell the tuple with `asm`, from `{first.asm}` and `{last.asm}`")
            .fail(),
        });
        let scope = origin.tuple_scope(position, ends);
        let ranged = scope.blame(ranged.transpose())?;
        let default_asm = || Ok(ranged.unwrap_or_else(|| name.to_lowercase().into()));
        Ok(Keys { declarations: self, session, scope: &scope }.attributes(
            keys,
            position,
            count,
            default_asm,
        ))
    }
}
