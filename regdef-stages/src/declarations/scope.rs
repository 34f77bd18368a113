//! The variables that an item sees.

use super::value::{Binding, ValueKind};
use crate::diagnostics::{Failure, Result};
use std::iter;
use std::rc::Rc;

/// A chain of variables, the innermost first. Cloning shares it.
#[derive(Clone, Default)]
pub(crate) struct Scope(Option<Rc<Variable>>);

struct Variable {
    name: Box<str>,
    binding: Binding,
    /// Whether a loop or family sets it, so that an error should say what it was.
    is_turn: bool,
    outer: Scope,
    depth: usize,
}

impl Scope {
    pub fn bind(&self, name: &str, binding: Binding, is_turn: bool) -> Self {
        let outer = self.clone();
        let depth = self.depth() + 1;
        Self(Some(Rc::new(Variable { name: name.into(), binding, is_turn, outer, depth })))
    }

    /// This scope within a family or tuple, at its item `n`.
    pub fn with_n(&self, n: i64) -> Self {
        self.bind("n", Binding::Value(ValueKind::Int(n)), true)
    }

    pub fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |variable| variable.depth)
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        let mut scope = self;
        while let Some(variable) = &scope.0 {
            let Variable { name: own, binding, outer, .. } = &**variable;
            if own.len() == name.len() && **own == *name {
                return Some(binding);
            }
            scope = outer;
        }
        None
    }

    fn variables(&self) -> impl Iterator<Item = &Variable> {
        iter::successors(self.0.as_deref(), |variable| variable.outer.0.as_deref())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables().map(|variable| &*variable.name)
    }

    /// ` (when size = 2, n = 17)`, or nothing outside loops and families.
    pub fn turn(&self) -> String {
        let shown = |variable: &Variable| match &variable.binding {
            Binding::Value(ValueKind::Range(..) | ValueKind::List(_) | ValueKind::Set(_)) => None,
            Binding::Value(ValueKind::Pattern(_) | ValueKind::View(_)) => None,
            Binding::Value(value) => Some(format!("{} = {value}", variable.name)),
            Binding::Name(name, _) => Some(format!("{} = {name}", variable.name)),
            _ => None,
        };
        let mut turns: Vec<_> =
            self.variables().filter(|variable| variable.is_turn).filter_map(shown).collect();
        turns.reverse();
        if turns.is_empty() { String::new() } else { format!(" (when {})", turns.join(", ")) }
    }

    /// Makes an error in `result` say in which turn it arose.
    pub fn blame<T>(&self, mut result: Result<T>) -> Result<T> {
        if let Err(Failure::New(error)) = &mut result
            && !error.is_for_all_turns
        {
            error.message += &self.turn();
        }
        result
    }
}
