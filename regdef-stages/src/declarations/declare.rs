//! Goes through the items, gives each its name, and has its keys evaluated.

use super::evaluate::{Evaluator, Nouns};
use super::{
    Declaration, Declarations, Declared, InFamily, Instance, ItemKind, Keys, Names, Origin,
    Unrolled, Variant,
};
use crate::diagnostics::Result;
use crate::names::Namespace;
use crate::session::Session;
use crate::syntax::ast::Body;
use std::rc::Rc;

/// An item may refer to a later one, so each pass declares what the next may name.
const PASSES: [&[ItemKind]; 4] = [
    &[ItemKind::Flags, ItemKind::Mode],
    &[ItemKind::Index],
    &[ItemKind::Reg, ItemKind::Tuple, ItemKind::Class, ItemKind::Set, ItemKind::Roles],
    &[ItemKind::Data, ItemKind::Gdb, ItemKind::Syntax],
];

/// Evaluates the items of the file called `file`.
pub(crate) fn declare(
    unrolled: &Unrolled,
    file: Option<&Variant>,
    session: &Session,
) -> Declarations {
    let mut all = Declarations::default();
    if unrolled.is_incomplete {
        all.incomplete = ItemKind::ALL.into();
    }
    for kinds in PASSES {
        for instance in unrolled.instances.iter().filter(|it| kinds.contains(&it.item.kind)) {
            let declared = session.proceed().and_then(|()| all.declare(instance, file, session));
            if session.check(instance.scope.blame(declared)).is_none() {
                all.mark_incomplete(instance.item.kind);
            }
        }
    }
    all
}

/// Declares one index, register, tuple, class or set.
type DeclareOne = fn(&mut Declarations, Origin, &Session);

impl Declarations {
    fn declare(
        &mut self,
        instance: &Rc<Instance>,
        file: Option<&Variant>,
        session: &Session,
    ) -> Result<()> {
        let declare_one: DeclareOne = match instance.item.kind {
            ItemKind::Flags => return self.declare_flags(instance, session),
            ItemKind::Mode => return self.declare_mode(instance, file, session),
            ItemKind::Roles => return self.declare_roles(instance, session),
            ItemKind::Data => return self.declare_data(instance, session),
            ItemKind::Gdb => return self.declare_gdb(instance, session),
            ItemKind::Syntax => return self.declare_syntax(instance, session),
            ItemKind::Index => Self::declare_index,
            ItemKind::Reg => Self::declare_reg,
            ItemKind::Tuple => Self::declare_tuple,
            ItemKind::Class => Self::declare_class,
            ItemKind::Set => Self::declare_set,
        };
        self.declare_each(instance, declare_one, session)
    }

    /// Declares the instance, or each member of it if it is a family.
    fn declare_each(
        &mut self,
        instance: &Rc<Instance>,
        declare_one: DeclareOne,
        session: &Session,
    ) -> Result<()> {
        let name_span = instance.item.name.span;
        let origin = |name, in_family, scope| Origin {
            name,
            name_span,
            in_family,
            scope,
            instance: instance.clone(),
        };
        let Some(numbers) = &instance.numbers else {
            declare_one(self, origin(instance.name.clone(), None, instance.scope.clone()), session);
            return Ok(());
        };
        let family = match instance.item.kind {
            ItemKind::Index => self.index_names.family(instance, numbers)?,
            _ => self.names.family(instance, numbers)?,
        };
        for number in numbers.clone() {
            session.proceed()?;
            let name = format!("{}{number}", instance.name).into();
            let in_family = Some(InFamily { family, number });
            declare_one(self, origin(name, in_family, instance.scope.with_n(number)), session);
        }
        Ok(())
    }

    fn keys<'a>(&'a self, origin: &'a Origin, session: &'a Session) -> Keys<'a> {
        Keys { declarations: self, session, scope: &origin.scope }
    }

    fn declare_index(&mut self, mut origin: Origin, session: &Session) {
        let id = self.indices.next_id();
        let named = give_name(&mut self.index_names, &mut origin, id, session);
        self.check_name(named, &origin, Some(Namespace::SubIdx), session);
        let def = match &origin.instance.item.body {
            Some(Body::Index(body)) => self.keys(&origin, session).index(body),
            _ => None,
        };
        self.indices.push(Declaration { origin, def });
    }

    fn declare_reg(&mut self, mut origin: Origin, session: &Session) {
        let id = Declared::Reg(self.regs.next_id());
        let named = give_name(&mut self.names, &mut origin, id, session);
        self.check_name(named, &origin, Some(Namespace::Reg), session);
        let def = match &origin.instance.item.body {
            Some(Body::Reg(body)) => self.keys(&origin, session).reg(body, &origin),
            _ => None,
        };
        self.regs.push(Declaration { origin, def });
    }

    fn declare_tuple(&mut self, mut origin: Origin, session: &Session) {
        let id = Declared::Tuple(self.tuples.next_id());
        let named = give_name(&mut self.names, &mut origin, id, session);
        // Only its registers become variants.
        self.check_name(named, &origin, None, session);
        let def = match &origin.instance.item.body {
            Some(Body::Tuple(body)) => self.keys(&origin, session).tuple(body),
            _ => None,
        };
        self.tuples.push(Declaration { origin, def });
    }

    fn declare_class(&mut self, mut origin: Origin, session: &Session) {
        let id = Declared::Class(self.classes.next_id());
        let named = give_name(&mut self.names, &mut origin, id, session);
        self.check_name(named, &origin, Some(Namespace::Class), session);
        let def = match &origin.instance.item.body {
            Some(Body::Class(body)) => self.class(body, &origin.scope, session),
            _ => None,
        };
        self.classes.push(Declaration { origin, def });
    }

    fn declare_set(&mut self, mut origin: Origin, session: &Session) {
        let id = Declared::Set(self.sets.next_id());
        let named = give_name(&mut self.names, &mut origin, id, session);
        self.check_name(named, &origin, Some(Namespace::Set), session);
        let keys = self.keys(&origin, session);
        let def = match &origin.instance.item.body {
            Some(Body::Set(body)) => keys.check(keys.modal_set(&body.regs)),
            _ => None,
        };
        self.sets.push(Declaration { origin, def });
    }

    /// Reports the mistake in `named`, or else one in the name that `origin` now has.
    fn check_name(
        &mut self,
        named: Result<()>,
        origin: &Origin,
        namespace: Option<Namespace>,
        session: &Session,
    ) {
        let check = |namespace: Namespace| namespace.check(&origin.name, origin.name_span);
        let named = named.and_then(|()| namespace.map_or(Ok(()), check));
        let is_named = session.check(origin.scope.blame(named)).is_some();
        // With a mistake in its body, a register's `name` is unknown too.
        let item = &origin.instance.item;
        let may_be_renamed =
            matches!(item.kind, ItemKind::Reg | ItemKind::Index) && item.has_name_key;
        if may_be_renamed && (!is_named || item.body.is_none()) {
            self.mark_incomplete(item.kind);
        }
    }
}

/// Applies the `name` key, and enters the name. A lone item also keeps the name in its head.
fn give_name<T: Copy + PartialEq>(
    names: &mut Names<T>,
    origin: &mut Origin,
    id: T,
    session: &Session,
) -> Result<()> {
    match origin.in_family {
        Some(InFamily { family, number }) => names.families[family].add(number, id),
        None => names.declare(&origin.name, id, origin.span())?,
    }
    let item = origin.instance.item.clone();
    let renaming = match &item.body {
        Some(Body::Reg(keys)) => keys.register.name.as_ref().zip(Some(Nouns::REGISTERS)),
        Some(Body::Index(keys)) => keys.name.as_ref().zip(Some(Nouns::INDICES)),
        _ => None,
    };
    if let Some((key, nouns)) = renaming {
        let evaluator = Evaluator::new(session, &origin.scope);
        let value = evaluator.entry(key, origin.nth(), nouns)?;
        if let Some(name) = evaluator.given_name(&value, key)? {
            origin.name = name;
            origin.name_span = value.span;
        }
    }
    names.declare(&origin.name, id, origin.name_span)
}
