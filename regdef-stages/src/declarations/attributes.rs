//! Evaluates the register keys, which a `reg` and a `tuple` share.

use super::evaluate::{Evaluator, Nouns};
use super::value::{Binding, Value, ValueKind};
use super::{Declarations, Keys, Modal, Nth, Origin, Scope};
use crate::diagnostics::{Diagnostic, Failure, Result};
use crate::ids::TupleId;
use crate::limits;
use crate::session::Session;
use crate::syntax::ast::{Body, Expr, ExprKind, Spanned};
use crate::syntax::keys::{Names, RegisterKeys, Switch};
use std::rc::Rc;

/// The register keys of one register. A number that is `None` here was not given.
#[derive(Clone)]
pub(crate) struct Attributes {
    pub asm: Modal<Option<Rc<str>>>,
    pub also: Modal<Vec<Rc<str>>>,
    pub encoding: Option<Modal<Option<u32>>>,
    pub dwarf: Option<Modal<Option<u32>>>,
    pub also_dwarf: Option<Modal<Option<u32>>>,
    pub cost: Option<Modal<Option<u32>>>,
    pub flags: u64,
    pub exists: Modal<bool>,
}

/// Something about the first and the last member of a tuple.
#[derive(Clone, Copy)]
pub(crate) struct Ends<T> {
    pub first: T,
    pub last: T,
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
    /// Evaluates the keys of the `nth` register of an item. A key that has a mistake is
    /// reported, and counts as not given.
    pub(super) fn attributes(
        &self,
        keys: &RegisterKeys,
        nth: Nth,
        default_asm: impl FnOnce() -> Result<Rc<str>>,
    ) -> Attributes {
        let asm = match &keys.asm {
            Some(asm) => self.modal(|evaluator| {
                evaluator
                    .entry(asm, nth, Nouns::REGISTERS)?
                    .unless_none(|value| evaluator.spelling(value))
            }),
            None => default_asm().map(|asm| Modal::Fixed(Some(asm))),
        };
        let asm = self.check(asm).unwrap_or(Modal::Fixed(None));
        let number = |key: &Option<Expr>, what: &str| {
            let expr = key.as_ref()?;
            self.check(self.modal(|evaluator| {
                let value = evaluator.entry(expr, nth, Nouns::REGISTERS)?;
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
            exists: match &keys.exists {
                Some(Switch(exists)) => {
                    self.check(self.exists(exists, nth)).unwrap_or(Modal::Fixed(true))
                }
                None => Modal::Fixed(true),
            },
        }
    }

    fn also(&self, expr: &Expr, asm: &Modal<Option<Rc<str>>>) -> Result<Modal<Vec<Rc<str>>>> {
        // Here, each spelling is that of the default mode.
        let fixed = |asm: &Modal<Option<Rc<str>>>| {
            Binding::Spelling(Modal::Fixed(asm.by_default().clone()))
        };
        let mut scope = self.scope.clone();
        for name in ["first.asm", "last.asm"] {
            if let Some(Binding::Spelling(asm @ Modal::Varying(..))) = self.scope.get(name) {
                scope = scope.bind(name, fixed(asm), false);
            }
        }
        // A user's own variable of that name wins.
        if scope.get("asm").is_none() {
            scope = scope.bind("asm", fixed(asm), false);
        }
        Keys { scope: &scope, ..*self }.modal(|evaluator| {
            let mut values = Vec::new();
            evaluator.flatten(evaluator.evaluate(expr)?, &mut values)?;
            values.iter().map(|value| evaluator.spelling(value)).collect()
        })
    }

    fn exists(&self, expr: &Expr, nth: Nth) -> Result<Modal<bool>> {
        self.modal(|evaluator| evaluator.boolean(&evaluator.entry(expr, nth, Nouns::REGISTERS)?))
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

    /// The variables of this tuple's `nth` register.
    fn tuple_scope(&self, nth: Nth, ends: &Ends<End<'_>>) -> Scope {
        ends.bind(self.scope.with_n(nth.position as i64))
    }

    /// The name that this tuple's `name` key gives its `nth` register, if any.
    pub fn tuple_name(
        &self,
        nth: Nth,
        ends: &Ends<End<'_>>,
        session: &Session,
    ) -> Result<Option<Spanned<Rc<str>>>> {
        let Some(key) = self.register_keys().and_then(|keys| keys.name.as_ref()) else {
            return Ok(None);
        };
        let scope = self.tuple_scope(nth, ends);
        let evaluator = Evaluator::new(session, &scope);
        let value = evaluator.entry(key, nth, Nouns::REGISTERS)?;
        Ok(evaluator.given_name(&value, key)?.map(|name| Spanned { value: name, span: value.span }))
    }
}

impl Ends<End<'_>> {
    /// `scope`, with the variables that tell of these members.
    pub(super) fn bind(&self, scope: Scope) -> Scope {
        let scope = self.first.bind(scope, "first", "first.asm");
        self.last.bind(scope, "last", "last.asm")
    }
}

impl End<'_> {
    /// `scope`, with variables of these names for this member's number and spelling.
    fn bind(&self, scope: Scope, number_name: &str, asm_name: &str) -> Scope {
        let number = match self.number {
            Some(number) => Binding::Value(ValueKind::Int(number)),
            None => Binding::NoNumber(self.name.clone()),
        };
        let scope = scope.bind(number_name, number, false);
        match self.asm {
            Some(asm) => scope.bind(asm_name, Binding::Spelling(asm.clone()), false),
            None => scope,
        }
    }
}

impl Declarations {
    /// Whether the `asm` of the registers of `tuple` is what its `prefix` makes.
    pub fn is_spelled_as_range(&self, tuple: TupleId) -> bool {
        let tuple = &self.tuples[tuple];
        tuple.def.as_ref().is_some_and(|def| !def.prefixes.is_empty())
            && tuple.origin.register_keys().is_some_and(|keys| keys.asm.is_none())
    }

    /// Reports the mistakes that the register keys of `tuple`, which makes no register, would have
    /// for any.
    pub fn check_unused_keys(&self, tuple: TupleId, session: &Session) {
        let origin = &self.tuples[tuple].origin;
        let Some(keys) = origin.register_keys() else { return };
        let asm = Modal::Fixed(Some(origin.name.clone()));
        let end = || End { name: &origin.name, number: Some(0), asm: Some(&asm) };
        let scope = origin.scope.bind("n", Binding::Value(ValueKind::Int(0)), false);
        let scope = Ends { first: end(), last: end() }.bind(scope);
        let nth = Nth { position: 0, count: 1 };
        session.with_sample_numbers(|| {
            let evaluator = Evaluator::new(session, &scope);
            if let Some(key) = &keys.name {
                let value = evaluator.entry(key, nth, Nouns::REGISTERS);
                session.check(scope.blame(value.and_then(|it| evaluator.given_name(&it, key))));
            }
            let sample = Keys { declarations: self, session, scope: &scope };
            sample.attributes(keys, nth, || Ok(origin.name.clone()));
        });
    }

    /// Evaluates the keys of the `nth` register of `tuple`, which is called `name`.
    pub fn tuple_attributes(
        &self,
        tuple: TupleId,
        nth: Nth,
        name: &str,
        ends: &Ends<End<'_>>,
        session: &Session,
    ) -> Result<Attributes> {
        let origin = &self.tuples[tuple].origin;
        let def = self.tuples[tuple].def()?;
        let keys = origin.register_keys().ok_or(Failure::Reported)?;
        let range = def.prefixes.first().map(|prefix| spelled_as_range(prefix, ends));
        let range = range.transpose().or_else(|it| origin.tuple_scope(nth, ends).blame(Err(it)))?;
        let default_asm = || range.unwrap_or_else(|| name.to_lowercase().into());
        if let Some(shared) = def.shared.get() {
            return Ok(Attributes { asm: Modal::Fixed(Some(default_asm())), ..shared.clone() });
        }
        let scope = origin.tuple_scope(nth, ends);
        let of_tuple = Keys { declarations: self, session, scope: &scope };
        let attributes = of_tuple.attributes(keys, nth, || Ok(default_asm()));
        if are_shared(keys) {
            def.shared.get_or_init(|| attributes.clone());
        }
        Ok(attributes)
    }
}

/// Whether `keys` are plainly the same for each register of a tuple, but for the default spelling.
fn are_shared(keys: &RegisterKeys) -> bool {
    const OF_EACH: [&str; 5] = ["n", "first", "last", "first.asm", "last.asm"];
    let RegisterKeys {
        name: _,
        big_endian: _,
        asm: None,
        also: None,
        encoding: None,
        dwarf: None,
        also_dwarf: None,
        cost: None,
        exists: None,
        flags,
    } = keys
    else {
        return false;
    };
    flags.iter().flat_map(|Names(flags)| flags).all(|flag| match &flag.kind {
        ExprKind::Name(name) => name.segments.iter().all(|it| !OF_EACH.contains(&&**it)),
        _ => false,
    })
}

/// `prefix[first:last]`
fn spelled_as_range(prefix: &Spanned<Rc<str>>, ends: &Ends<End<'_>>) -> Result<Rc<str>> {
    let number = |End { name, number, .. }: &End<'_>| {
        let Some(number) = number else {
            let message =
                format!("`prefix` needs the members' numbers, but `{name}` is in no family");
            return Diagnostic::error(prefix.span, message)
                .help("spell the tuple with `asm`, from `{first.asm}` and `{last.asm}`")
                .fail();
        };
        Ok(*number)
    };
    let asm = format!("{}[{}:{}]", prefix.value, number(&ends.first)?, number(&ends.last)?);
    limits::STRING_BYTES.check(asm.len(), prefix.span)?;
    Ok(asm.into())
}
