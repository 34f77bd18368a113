//! Declares flags, modes and value types: the things that are only names.

use super::evaluate::Evaluator;
use super::modes::ModeDecl;
use super::value::Value;
use super::{Declarations, Instance, ItemKind, Keys, Variant, declared_twice};
use crate::diagnostics::{Diagnostic, Failure, Result};
use crate::ids::ValueTypeId;
use crate::limits::{self, Limit};
use crate::names::{Namespace, snake_case};
use crate::session::Session;
use crate::syntax::ast::Body;
use crate::syntax::keys::Names;

/// Adds the names in the body of a `flags` or `mode` item to `variants`.
fn add_variants(
    instance: &Instance,
    variants: &mut Vec<Variant>,
    namespace: Namespace,
    limit: Limit,
    session: &Session,
) -> Result<()> {
    let Some(Body::Variants(written)) = &instance.item.body else { return Err(Failure::Reported) };
    let mut outcome = Ok(());
    for (attributes, name) in written {
        let span = name.span;
        let docs = attributes.docs.clone();
        limit.check(variants.len() + 1, span)?;
        let name = Evaluator::new(session, &instance.scope).identifier(name)?;
        let checked = match variants.iter().find(|earlier| earlier.name == name) {
            Some(earlier) => declared_twice(&name, span, earlier.span).fail(),
            None => namespace.check(&name, span),
        };
        match session.check(instance.scope.blame(checked)) {
            Some(()) => variants.push(Variant { name, span, docs }),
            None => outcome = Err(Failure::Reported),
        }
    }
    outcome
}

impl Declarations {
    pub(super) fn declare_flags(&mut self, instance: &Instance, session: &Session) -> Result<()> {
        add_variants(instance, &mut self.flags, Namespace::Flags, limits::FLAGS, session)
    }

    pub(super) fn declare_mode(
        &mut self,
        instance: &Instance,
        file: Option<&Variant>,
        session: &Session,
    ) -> Result<()> {
        let name = instance.name.clone();
        let span = instance.item.name.span;
        let mut types = self.modes.list.iter().map(|mode| &mode.variant).chain(file);
        if let Some(earlier) = types.find(|earlier| earlier.name == name) {
            return declared_twice(&name, span, earlier.span).fail();
        }
        Namespace::Type.check(&name, span)?;
        let functions = |name: &str| [snake_case(name), format!("with_{}", snake_case(name))];
        for function in functions(&name) {
            Namespace::Mode.check(&function, span)?;
            let mut earlier = self.modes.list.iter().map(|mode| &mode.variant);
            if let Some(earlier) =
                earlier.find(|earlier| functions(&earlier.name).contains(&function))
            {
                return Diagnostic::error(
                    span,
                    format!("two modes would both make `Mode::{function}`"),
                )
                .related(earlier.span, format!("the other is `{}`", earlier.name))
                .fail();
            }
        }
        let mut values = Vec::new();
        add_variants(
            instance,
            &mut values,
            Namespace::Variant,
            limits::MODE_COMBINATIONS,
            session,
        )?;
        if values.is_empty() {
            let error = Diagnostic::error(span, format!("the mode `{name}` has no values"));
            return error.help("list them, the default first").fail();
        }
        let stride = self.modes.choice_count();
        limits::MODE_COMBINATIONS.check(stride * values.len(), span)?;
        let variant = Variant { name, span, docs: instance.item.attributes.docs.clone() };
        self.modes.list.push(ModeDecl { variant, values, stride });
        Ok(())
    }

    /// The id of the value type that `value` names. Naming one declares it.
    pub(super) fn value_type(
        &mut self,
        value: &Value,
        evaluator: &Evaluator<'_>,
    ) -> Result<ValueTypeId> {
        let name = evaluator.name(value, "a value type")?;
        if let Some(id) = self.value_type_ids.get(&name) {
            return Ok(*id);
        }
        Namespace::Variant.check(&name, value.span)?;
        limits::VALUE_TYPES.check(self.value_types.len() + 1, value.span)?;
        self.value_type_ids.insert(name.clone(), self.value_types.next_id());
        Ok(self.value_types.push(Variant { name, span: value.span, docs: [].into() }))
    }
}

impl Keys<'_> {
    /// The bits of `flags(...)`.
    pub(super) fn flags(&self, names: &Option<Names>) -> Result<u64> {
        let evaluator = self.evaluator();
        let flags = &self.declarations.flags;
        let mut bits = 0;
        for value in evaluator.arguments(names)? {
            let name = evaluator.name(&value, "a flag")?;
            match flags.iter().position(|flag| *flag.name == *name) {
                Some(bit) => bits |= 1 << bit,
                None if self.declarations.is_incomplete(ItemKind::Flags) => {
                    return Err(Failure::Reported);
                }
                None => {
                    let known = flags.iter().map(|flag| &*flag.name);
                    return Diagnostic::error(value.span, format!("unknown flag `{name}`"))
                        .help(format!("declare it: `flags {{ {name} }}`"))
                        .prefer_help(self.session.did_you_mean(value.span, &name, known))
                        .fail();
                }
            }
        }
        Ok(bits)
    }
}
