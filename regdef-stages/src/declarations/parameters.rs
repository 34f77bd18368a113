//! A block's `param`s, and the values that its extensions give them.

use super::evaluate::Evaluator;
use super::value::{Value, ValueKind};
use super::{Scope, declared_twice};
use crate::diagnostics::{Diagnostic, Result, listed};
use crate::session::Session;
use crate::syntax::ast::{Argument, Block, Spanned};
use std::rc::Rc;

pub(super) struct Parameters<'a> {
    session: &'a Session,
    /// In the order of the layers, so the last for a name wins.
    given: Vec<Given<'a>>,
    declared: Vec<Parameter>,
}

struct Given<'a> {
    argument: &'a Argument,
    /// The layer whose `struct` has it. It is for a `param` of an earlier one.
    layer: usize,
}

struct Parameter {
    name: Spanned<Rc<str>>,
    layer: usize,
}

impl<'a> Parameters<'a> {
    pub fn new(layers: &'a [Block], session: &'a Session) -> Self {
        let mut given = Vec::new();
        for (layer, block) in layers.iter().enumerate() {
            let base = block.header.as_ref().and_then(|header| header.base.as_ref());
            let arguments = base.iter().flat_map(|base| &base.arguments);
            given.extend(arguments.map(|argument| Given { argument, layer }));
        }
        Self { session, given, declared: Vec::new() }
    }

    /// Declares `name` in `layer`, and gives its value.
    pub fn declare(
        &mut self,
        name: &Spanned<Rc<str>>,
        layer: usize,
        default: Result<Value>,
    ) -> Result<Value> {
        if let Some(first) = self.declared.iter().find(|first| first.name.value == name.value) {
            return declared_twice(&name.value, name.span, first.name.span)
                .help("an extension sets a parameter after its base: `struct Mine: Base(x = 1);`")
                .fail();
        }
        self.declared.push(Parameter { name: name.clone(), layer });
        let default = default?;
        let is_for_it =
            |given: &&Given| given.layer > layer && given.argument.name.value == name.value;
        let Some(given) = self.given.iter().rfind(is_for_it) else { return Ok(default) };
        let scope = Scope::default();
        let evaluator = Evaluator::new(self.session, &scope);
        let value = evaluator.evaluate(&given.argument.value)?;
        // Such a mistake would otherwise be blamed on each use, in the base.
        match (&default.kind, &value.kind) {
            (ValueKind::Bool(_), _) => _ = evaluator.boolean(&value)?,
            (ValueKind::Int(_), ValueKind::Bool(_) | ValueKind::Text(_) | ValueKind::Name(_)) => {
                _ = evaluator.integer(&value)?
            }
            _ => {}
        }
        Ok(value)
    }

    /// Reports each argument that is repeated, or is for no parameter.
    pub fn check_arguments(&self) {
        for (at, given) in self.given.iter().enumerate() {
            let checked =
                self.session.proceed().and_then(|()| self.check(given, &self.given[..at]));
            self.session.check(checked);
        }
    }

    fn check(&self, Given { argument, layer }: &Given<'_>, earlier: &[Given<'_>]) -> Result<()> {
        let Spanned { value: name, span } = &argument.name;
        let is_same = |other: &&Given| other.layer == *layer && other.argument.name.value == *name;
        if let Some(first) = earlier.iter().find(is_same) {
            return Diagnostic::error(*span, format!("the parameter `{name}` is set twice"))
                .related(first.argument.name.span, "it is first set here")
                .fail();
        }
        let in_base = self.declared.iter().filter(|parameter| parameter.layer < *layer);
        let known: Vec<&str> = in_base.map(|parameter| &*parameter.name.value).collect();
        if known.contains(&&**name) {
            return Ok(());
        }
        let help = match known[..] {
            [] => "it declares no `param`".into(),
            _ => format!("its parameters are {}", listed(&known)),
        };
        Diagnostic::error(*span, format!("the base has no parameter `{name}`"))
            .help(help)
            .prefer_help(self.session.did_you_mean(*span, name, known))
            .fail()
    }
}
