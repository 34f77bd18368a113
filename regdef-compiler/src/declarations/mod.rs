//! Syntax tree to declarations: loops are run, expressions evaluated and names given out.
//!
//! Sets of registers stay symbolic, since they may name tuples that only the next stage builds.
//! A declaration that has a mistake keeps its name but has no definition, so its uses stay quiet.

mod attributes;
mod classes;
mod convert;
mod evaluate;
mod indices;
mod matches;
mod modes;
mod namespace;
mod operators;
mod registers;
mod roles;
mod scope;
mod unroll;
mod value;
mod variants;

pub(crate) use attributes::{Attributes, End};
pub(crate) use classes::{ClassDef, ClassProperties};
pub(crate) use indices::IndexDef;
pub(crate) use modes::{Modal, ModeMask};
pub use modes::{ModeDecl, Modes};
pub(crate) use namespace::{Declared, Meaning, Names, declared_twice};
pub(crate) use registers::{IndexUse, RegDef, TupleDef, TupleShape, Windows};
pub(crate) use roles::RoleDef;
pub(crate) use scope::Scope;
pub(crate) use unroll::{Instance, Unrolled, unroll};
pub(crate) use value::{Selection, SetBase, SetExpr, Step};

use crate::diagnostics::{Failure, Lint, Result, Session, Span};
use crate::names::Namespace;
pub(crate) use crate::syntax::ast::ItemKind;
use crate::syntax::ast::{Body, Expr};
use evaluate::Evaluator;
use std::rc::Rc;
use value::Value;

/// A name that becomes a variant or a constant, with its docs.
#[derive(Clone)]
pub struct Variant {
    /// The name.
    pub name: Rc<str>,
    /// Where it is written.
    pub span: Span,
    /// The lines of its doc comment.
    pub docs: Rc<[String]>,
}

/// One index, register, tuple, class or set: an item in one turn of its loops and its family.
pub(crate) struct Declaration<T> {
    pub origin: Origin,
    /// `None` if it has a mistake.
    pub def: Option<T>,
}

/// What every declaration has.
#[derive(Clone)]
pub(crate) struct Origin {
    pub name: Rc<str>,
    /// Where the name is written: in the item's head, or in its `name` key.
    pub name_span: Span,
    /// The family, and the number in it.
    pub family: Option<(usize, i64)>,
    /// The variables, with a family's `n`.
    pub scope: Scope,
    pub instance: Rc<Instance>,
}

impl Origin {
    /// The name in the item's head.
    pub fn span(&self) -> Span {
        self.instance.item.name.span
    }

    pub fn docs(&self) -> &Rc<[String]> {
        &self.instance.item.attributes.docs
    }

    pub fn variant(&self) -> Variant {
        Variant { name: self.name.clone(), span: self.span(), docs: self.docs().clone() }
    }

    pub fn allows(&self, lint: Lint) -> bool {
        self.instance.allowed.contains(&lint)
            || self.instance.item.attributes.allowed.contains(&lint)
    }

    /// Its position within its piece of a family, and the size of that piece.
    pub fn place(&self) -> (usize, usize) {
        match (&self.instance.numbers, self.family) {
            (Some(numbers), Some((_, n))) => ((n - numbers.start) as usize, convert::len(numbers)),
            _ => (0, 1),
        }
    }
}

impl<T> Declaration<T> {
    pub fn def(&self) -> Result<&T> {
        self.def.as_ref().ok_or(Failure::Reported)
    }
}

#[derive(Default)]
pub(crate) struct Declarations {
    pub flags: Vec<Variant>,
    pub modes: Modes,
    pub value_types: Vec<Variant>,
    pub indices: Vec<Declaration<IndexDef>>,
    pub regs: Vec<Declaration<RegDef>>,
    pub tuples: Vec<Declaration<TupleDef>>,
    pub classes: Vec<Declaration<ClassDef>>,
    pub sets: Vec<Declaration<Modal<Rc<SetExpr>>>>,
    pub roles: Vec<RoleDef>,
    pub index_names: Names,
    /// The names of registers, tuples, classes and sets.
    pub names: Names,
    /// The kinds of item of which a mistake hid some, so that an unknown name proves nothing.
    incomplete: Vec<ItemKind>,
    value_type_ids: crate::collections::Map<Rc<str>, usize>,
}

/// Evaluates the items of the file called `file_name`.
pub(crate) fn declare(
    unrolled: &Unrolled,
    file_name: Option<&Variant>,
    session: &Session,
) -> Declarations {
    let mut all = Declarations::default();
    if unrolled.is_incomplete {
        all.incomplete = ItemKind::ALL.into();
    }
    // An item may refer to a later one, so each pass declares what the next may name.
    let passes: [&[ItemKind]; 3] = [
        &[ItemKind::Flags, ItemKind::Mode],
        &[ItemKind::Index],
        &[ItemKind::Reg, ItemKind::Tuple, ItemKind::Class, ItemKind::Set, ItemKind::Roles],
    ];
    for kinds in passes {
        for instance in
            unrolled.instances.iter().filter(|instance| kinds.contains(&instance.item.kind))
        {
            let declared = session.proceed().and_then(|()| match instance.item.kind {
                ItemKind::Flags => all.declare_flags(instance, session),
                ItemKind::Mode => all.declare_mode(instance, file_name, session),
                ItemKind::Roles => {
                    all.declare_roles(instance, session);
                    Ok(())
                }
                _ => all.declare_each(instance, session),
            });
            if session.check(instance.scope.blame(declared)).is_none() {
                all.mark_incomplete(instance.item.kind);
            }
        }
    }
    all
}

impl Declarations {
    pub fn is_incomplete(&self, kind: ItemKind) -> bool {
        self.incomplete.contains(&kind)
    }

    fn mark_incomplete(&mut self, kind: ItemKind) {
        if !self.is_incomplete(kind) {
            self.incomplete.push(kind);
        }
    }

    pub fn origin(&self, Declared { kind, id }: Declared) -> &Origin {
        match kind {
            ItemKind::Reg => &self.regs[id].origin,
            ItemKind::Tuple => &self.tuples[id].origin,
            ItemKind::Class => &self.classes[id].origin,
            ItemKind::Set => &self.sets[id].origin,
            _ => &self.indices[id].origin,
        }
    }

    fn names_of(&mut self, kind: ItemKind) -> &mut Names {
        if kind == ItemKind::Index { &mut self.index_names } else { &mut self.names }
    }

    /// Declares the instance, or each member of it if it is a family.
    fn declare_each(&mut self, instance: &Rc<Instance>, session: &Session) -> Result<()> {
        let origin = |name, family, scope| Origin {
            name,
            name_span: instance.item.name.span,
            family,
            scope,
            instance: instance.clone(),
        };
        let Some(numbers) = &instance.numbers else {
            self.declare_one(origin(instance.name.clone(), None, instance.scope.clone()), session);
            return Ok(());
        };
        let (kind, span) = (instance.item.kind, instance.item.name.span);
        let family = self.names_of(kind).family(&instance.name, kind, numbers, span)?;
        for n in numbers.clone() {
            session.proceed()?;
            let name = format!("{}{n}", instance.name).into();
            let id = self
                .declare_one(origin(name, Some((family, n)), instance.scope.with_n(n)), session);
            self.names_of(kind).families[family].add(n, id);
        }
        Ok(())
    }

    fn declare_one(&mut self, mut origin: Origin, session: &Session) -> usize {
        let (item, scope) = (origin.instance.item.clone(), origin.scope.clone());
        let (id, namespace) = match item.kind {
            ItemKind::Reg => (self.regs.len(), Some(Namespace::Reg)),
            ItemKind::Tuple => (self.tuples.len(), None),
            ItemKind::Class => (self.classes.len(), Some(Namespace::Class)),
            ItemKind::Set => (self.sets.len(), Some(Namespace::Set)),
            _ => (self.indices.len(), Some(Namespace::SubIdx)),
        };
        let named =
            self.give_name(&mut origin, Declared { kind: item.kind, id }, namespace, session);
        let is_named = session.check(scope.blame(named)).is_some();
        // With a mistake in its body, a register's `name` is unknown too.
        let may_be_renamed =
            matches!(item.kind, ItemKind::Reg | ItemKind::Index) && item.has_name_key;
        if may_be_renamed && (!is_named || item.body.is_none()) {
            self.mark_incomplete(item.kind);
        }
        let keys = Keys { declarations: self, session, scope: &scope };
        match (item.kind, &item.body) {
            (ItemKind::Reg, body) => {
                let def =
                    if let Some(Body::Reg(body)) = body { keys.reg(body, &origin) } else { None };
                self.regs.push(Declaration { origin, def });
            }
            (ItemKind::Tuple, body) => {
                let def = if let Some(Body::Tuple(body)) = body { keys.tuple(body) } else { None };
                self.tuples.push(Declaration { origin, def });
            }
            (ItemKind::Class, body) => {
                let def = if let Some(Body::Class(body)) = body {
                    self.class(body, &scope, session)
                } else {
                    None
                };
                self.classes.push(Declaration { origin, def });
            }
            (ItemKind::Set, body) => {
                let def = if let Some(Body::Set(body)) = body {
                    keys.check(keys.modal_set(&body.regs))
                } else {
                    None
                };
                self.sets.push(Declaration { origin, def });
            }
            (_, body) => {
                let def = if let Some(Body::Index(body)) = body { keys.index(body) } else { None };
                self.indices.push(Declaration { origin, def });
            }
        }
        id
    }

    /// Applies the `name` key, and enters the name. A lone item also keeps the name in its head.
    fn give_name(
        &mut self,
        origin: &mut Origin,
        declared: Declared,
        namespace: Option<Namespace>,
        session: &Session,
    ) -> Result<()> {
        let item = origin.instance.item.clone();
        let (key, nouns) = match &item.body {
            Some(Body::Reg(keys)) => (&keys.register.name, ["register", "registers"]),
            Some(Body::Index(keys)) => (&keys.name, ["index", "indices"]),
            _ => (&None, [""; 2]),
        };
        if origin.family.is_none() {
            self.names_of(item.kind).declare(&origin.name, declared, origin.span())?;
        }
        if let Some(key) = key {
            let (position, count) = origin.place();
            let evaluator = Evaluator::new(session, &origin.scope);
            let value = evaluator.entry(key, position, count, nouns)?;
            if let Some(name) = evaluator.given_name(&value, key)? {
                origin.name = name;
                origin.name_span = value.span;
            }
        }
        self.names_of(item.kind).declare(&origin.name, declared, origin.name_span)?;
        namespace.map_or(Ok(()), |namespace| namespace.check(&origin.name, origin.name_span))
    }
}

/// Evaluates the keys of one declaration. Each key's mistake is reported on its own.
#[derive(Clone, Copy)]
struct Keys<'a> {
    declarations: &'a Declarations,
    session: &'a Session,
    scope: &'a Scope,
}

impl<'a> Keys<'a> {
    fn evaluator(&self) -> Evaluator<'a> {
        Evaluator::new(self.session, self.scope)
    }

    fn check<T>(&self, result: Result<T>) -> Option<T> {
        self.session.check(self.scope.blame(result))
    }

    /// Evaluates a key that may be absent. The outer `None` means a mistake.
    fn optional<K, T>(
        &self,
        key: &Option<K>,
        evaluate: impl FnOnce(&K) -> Result<T>,
    ) -> Option<Option<T>> {
        self.check(key.as_ref().map(evaluate).transpose())
    }

    /// Evaluates something that may depend on modes.
    fn modal<T>(&self, evaluate: impl Fn(&Evaluator<'_>) -> Result<T>) -> Result<Modal<T>> {
        let modes = &self.declarations.modes;
        let modes_are_incomplete = self.declarations.is_incomplete(ItemKind::Mode);
        modes.tabulate(|choice, consulted| {
            let evaluator = Evaluator {
                choice: Some((modes, choice)),
                modes_are_incomplete,
                ..self.evaluator()
            };
            let value = evaluate(&evaluator).map_err(|mut failure| {
                // What fails in the default choice mostly fails in all.
                if let Failure::New(error) = &mut failure
                    && choice != 0
                {
                    error.message += &modes.describe(choice, evaluator.consulted.get());
                }
                failure
            })?;
            *consulted |= evaluator.consulted.get();
            Ok(value)
        })
    }

    fn modal_set(&self, expr: &Expr) -> Result<Modal<Rc<SetExpr>>> {
        self.modal(|evaluator| evaluator.set_key(expr))
    }
}

impl Value {
    /// `convert(self)`, unless this is `None`.
    fn unless_none<T>(&self, convert: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        if matches!(self.kind, value::ValueKind::None) { Ok(None) } else { convert(self).map(Some) }
    }
}
