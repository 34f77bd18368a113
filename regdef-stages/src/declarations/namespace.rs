//! Names, and what they stand for.

use super::Instance;
use super::value::{Operation, Operator, Selection};
use crate::collections::Map;
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::{FamilyId, IdVec};
use crate::syntax::ast::{ItemKind, Spanned};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(crate) enum Meaning<T> {
    One(T),
    Family(FamilyId),
}

pub(crate) struct Family<T> {
    pub name: Rc<str>,
    pub kind: ItemKind,
    /// By ascending number.
    pub members: Vec<Member<T>>,
}

pub(crate) struct Member<T> {
    pub number: i64,
    pub id: T,
}

/// One namespace, in which a `T` identifies a declaration.
pub(crate) struct Names<T> {
    meanings: Map<Rc<str>, Spanned<Meaning<T>>>,
    pub families: IdVec<FamilyId, Family<T>>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { meanings: Map::default(), families: IdVec::default() }
    }
}

/// The error for a second declaration of `name`.
pub(crate) fn declared_twice(name: &str, again: Span, first: Span) -> Diagnostic {
    let error = Diagnostic::error(again, format!("the name `{name}` is declared twice"))
        .related(first, format!("`{name}` is first declared here"));
    match error.related {
        Some(_) => error,
        None => error.help("make the name differ from turn to turn, with `~` or a template"),
    }
}

impl<T: Copy + PartialEq> Names<T> {
    pub fn get(&self, name: &str) -> Option<Meaning<T>> {
        self.declaration(name).map(|declaration| declaration.value)
    }

    /// What `name` stands for, and where it is first declared.
    pub fn declaration(&self, name: &str) -> Option<Spanned<Meaning<T>>> {
        self.meanings.get(name).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(|name| &**name)
    }

    pub(super) fn declare(&mut self, name: &Rc<str>, id: T, span: Span) -> Result<()> {
        match self.declaration(name) {
            Some(Spanned { value: Meaning::One(same), .. }) if same == id => {}
            Some(first) => return declared_twice(name, span, first.span).fail(),
            None => {
                _ = self.meanings.insert(name.clone(), Spanned { value: Meaning::One(id), span })
            }
        }
        Ok(())
    }

    /// Starts the family that `instance` declares with these numbers, or a further piece of it.
    pub(super) fn family(&mut self, instance: &Instance, numbers: &Range<i64>) -> Result<FamilyId> {
        let name = &instance.name;
        let kind = instance.item.kind;
        let span = instance.item.name.span;
        let Some(first) = self.declaration(name) else {
            let id = self.families.push(Family { name: name.clone(), kind, members: Vec::new() });
            self.meanings.insert(name.clone(), Spanned { value: Meaning::Family(id), span });
            return Ok(id);
        };
        let id = match first.value {
            Meaning::Family(id) if self.families[id].kind == kind => id,
            _ => return declared_twice(name, span, first.span).fail(),
        };
        let family = &self.families[id];
        match family.members.get(family.position(numbers.start)) {
            Some(Member { number, .. }) if numbers.contains(number) => {
                declared_twice(&format!("{name}[{number}]"), span, first.span)
                    .help("the pieces of a family may not share a number")
                    .fail()
            }
            _ => Ok(id),
        }
    }
}

impl<T> Family<T> {
    /// Where the member with this number is, or would be.
    fn position(&self, number: i64) -> usize {
        self.members.partition_point(|member| member.number < number)
    }

    pub(super) fn add(&mut self, number: i64, id: T) {
        let at = match self.members.last() {
            Some(last) if last.number > number => self.position(number),
            _ => self.members.len(),
        };
        self.members.insert(at, Member { number, id });
    }

    /// The members that the first of `operations` picks by their numbers, which is then taken off.
    /// If it does no such thing, all the members.
    pub fn picked(&self, operations: &mut &[Operation]) -> Result<&[Member<T>]> {
        if let [Operation { operator: Operator::Select(selection), span }, rest @ ..] = operations
            && let Some(numbered) = self.numbered(*selection, *span)
        {
            let numbered = numbered?;
            *operations = rest;
            return Ok(numbered);
        }
        Ok(&self.members)
    }

    /// The members that `selection` picks by their numbers, or `None` if it goes by position.
    fn numbered(&self, selection: Selection, span: Span) -> Option<Result<&[Member<T>]>> {
        let lowest = self.members.first().map_or(0, |first| first.number);
        let past_highest = self.members.last().map_or(0, |last| last.number + 1);
        let Range { start, end } = match selection {
            Selection::At(n) => n..n.saturating_add(1),
            Selection::Slice(start, end) => start.unwrap_or(lowest)..end.unwrap_or(past_highest),
            _ => return None,
        };
        let picked = self.members.get(self.position(start)..self.position(end)).unwrap_or_default();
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
