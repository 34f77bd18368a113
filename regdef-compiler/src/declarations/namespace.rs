//! Names, and what they stand for.

use super::value::Selection;
use crate::collections::Map;
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::syntax::ast::ItemKind;
use std::rc::Rc;

/// One declaration: its kind, and its position among those of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Declared {
    pub kind: ItemKind,
    pub id: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    One(Declared),
    Family(usize),
}

pub(crate) struct Family {
    pub name: Rc<str>,
    pub kind: ItemKind,
    /// The number and id of each member, by ascending number.
    pub members: Vec<(i64, usize)>,
}

/// The names of indices, or those of registers, tuples, classes and sets.
#[derive(Default)]
pub(crate) struct Names {
    meanings: Map<Rc<str>, (Meaning, Span)>,
    pub families: Vec<Family>,
}

/// The error for a second declaration of `name`.
pub(crate) fn declared_twice(name: &str, again: Span, first: Span) -> Diagnostic {
    let error = Diagnostic::error(again, format!("the name `{name}` is declared twice"));
    if again.is_same_place(first) {
        error.help("make the name differ from turn to turn, with `~` or a template")
    } else {
        error.related(first, format!("`{name}` is first declared here"))
    }
}

impl Names {
    pub fn get(&self, name: &str) -> Option<(Meaning, Span)> {
        self.meanings.get(name).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(|name| &**name)
    }

    pub(super) fn declare(&mut self, name: &Rc<str>, declared: Declared, span: Span) -> Result<()> {
        match self.get(name) {
            Some((Meaning::One(same), _)) if same == declared => {}
            Some((_, first)) => return declared_twice(name, span, first).fail(),
            None => drop(self.meanings.insert(name.clone(), (Meaning::One(declared), span))),
        }
        Ok(())
    }

    /// Starts the family `name`, or a further piece of it, which has the given numbers.
    pub(super) fn family(
        &mut self,
        name: &Rc<str>,
        kind: ItemKind,
        numbers: &std::ops::Range<i64>,
        span: Span,
    ) -> Result<usize> {
        match self.get(name) {
            Some((Meaning::Family(family), first)) if self.families[family].kind == kind => {
                let members = &self.families[family].members;
                match members.get(members.partition_point(|(n, _)| *n < numbers.start)) {
                    Some((n, _)) if numbers.contains(n) => {
                        declared_twice(&format!("{name}[{n}]"), span, first)
                            .help("the pieces of a family may not share a number")
                            .fail()
                    }
                    _ => Ok(family),
                }
            }
            Some((_, first)) => declared_twice(name, span, first).fail(),
            None => {
                self.meanings.insert(name.clone(), (Meaning::Family(self.families.len()), span));
                self.families.push(Family { name: name.clone(), kind, members: Vec::new() });
                Ok(self.families.len() - 1)
            }
        }
    }
}

impl Family {
    pub(super) fn add(&mut self, n: i64, id: usize) {
        let at = match self.members.last() {
            Some((last, _)) if *last > n => self.members.partition_point(|(other, _)| *other < n),
            _ => self.members.len(),
        };
        self.members.insert(at, (n, id));
    }

    /// The members that `selection` picks by their numbers, or `None` if it goes by position.
    pub fn numbered(&self, selection: Selection, span: Span) -> Option<Result<&[(i64, usize)]>> {
        let lowest = self.members.first().map_or(0, |(n, _)| *n);
        let past_highest = self.members.last().map_or(0, |(n, _)| n + 1);
        let (start, end) = match selection {
            Selection::At(n) => (n, n.saturating_add(1)),
            Selection::Slice(start, end) => (start.unwrap_or(lowest), end.unwrap_or(past_highest)),
            _ => return None,
        };
        let position = |n: i64| self.members.partition_point(|(other, _)| *other < n);
        let picked = self.members.get(position(start)..position(end)).unwrap_or_default();
        let missing = match selection {
            Selection::At(n) if picked.is_empty() => n,
            _ if start < lowest || start > past_highest => start,
            _ if end < lowest || end > past_highest => end.saturating_sub(1),
            _ => return Some(Ok(picked)),
        };
        let help = match self.members.len() as i64 {
            0 => "it is empty".into(),
            len if len < past_highest - lowest => {
                format!("its numbers are {lowest} to {}, with gaps", past_highest - 1)
            }
            _ => format!("its numbers are {lowest} to {}", past_highest - 1),
        };
        Some(
            Diagnostic::error(span, format!("the family `{}` has no number {missing}", self.name))
                .help(help)
                .fail(),
        )
    }
}
