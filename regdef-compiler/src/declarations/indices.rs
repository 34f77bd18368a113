//! Declares indices, and looks them up.

use super::value::{SetBase, SetExpr, Step};
use super::{Declarations, IndexUse, ItemKind, Keys, Meaning};
use crate::diagnostics::{Diagnostic, Failure, Result, Session, Span};
use crate::limits;
use crate::syntax::ast::Name;
use crate::syntax::keys::IndexKeys;

#[derive(Clone, Copy)]
pub(crate) struct IndexDef {
    pub bits: u32,
    pub offset: u32,
    pub is_scalable: bool,
}

impl IndexDef {
    pub fn end(&self) -> u32 {
        self.offset + self.bits
    }
}

impl Declarations {
    /// The declared index called `name`.
    pub fn index(&self, name: &str, span: Span, session: &Session) -> Result<usize> {
        match self.index_names.get(name) {
            Some((Meaning::One(index), _)) => Ok(index.id),
            Some((Meaning::Family(family), _)) => {
                let first = self.index_names.families[family].members.first();
                Diagnostic::error(
                    span,
                    format!("`{name}` is a family of indices, but one index is needed"),
                )
                .prefer_help(first.map(|(_, id)| {
                    format!("name one, such as `{}`", self.indices[*id].origin.name)
                }))
                .fail()
            }
            None if self.is_incomplete(ItemKind::Index) => Err(Failure::Reported),
            None => Diagnostic::error(span, format!("unknown index `{name}`"))
                .help(format!("declare it: `index {name} {{ bits = 32, offset = 0 }}`"))
                .prefer_help(session.did_you_mean(span, name, self.index_names.all()))
                .fail(),
        }
    }
}

impl Keys<'_> {
    pub(super) fn index(&self, keys: &IndexKeys) -> Option<IndexDef> {
        let evaluator = self.evaluator();
        let bits = self.check(evaluator.bits_key(&keys.bits, 1, "`bits`"));
        let offset = self.check(evaluator.bits_key(&keys.offset, 0, "`offset`"));
        let is_scalable = self.check(evaluator.switch(&keys.scalable, false));
        let index = IndexDef { bits: bits?, offset: offset?, is_scalable: is_scalable? };
        self.check(
            limits::REGISTER_BITS.check(index.end() as usize, keys.offset.span).map(|()| index),
        )
    }

    /// The index that is a key in `parts(...)`. A variable is taken only if no index has its name.
    pub(super) fn part_index(&self, key: &Name) -> Result<IndexUse> {
        let name = match &key.segments[..] {
            [only] if self.declarations.index_names.get(only).is_some() => only.clone(),
            _ => self.evaluator().identifier(key)?,
        };
        Ok(IndexUse { id: self.declarations.index(&name, key.span, self.session)?, span: key.span })
    }

    /// The indices that a tuple's `index` lists. It is written like a set, but keeps repeats.
    pub(super) fn index_list(&self, list: &SetExpr) -> Result<Vec<IndexUse>> {
        let unsupported = |span| {
            Diagnostic::error(span, "expected a family or a list of indices")
                .help("as in `sub`, `sub[2..]`, `sub.step_by(2)` or `[dsub_0, dsub_2]`")
                .fail()
        };
        let (names, span) = (&self.declarations.index_names, list.span);
        let mut steps = &list.steps[..];
        let mut indices = match &list.base {
            SetBase::Name(name) => match names.get(name) {
                Some((Meaning::Family(family), _)) => {
                    let family = &names.families[family];
                    let mut members = &family.members[..];
                    if let [(Step::Select(selection), span), rest @ ..] = steps
                        && let Some(numbered) = family.numbered(*selection, *span)
                    {
                        (members, steps) = (numbered?, rest);
                    }
                    members.iter().map(|(_, id)| IndexUse { id: *id, span }).collect()
                }
                _ => {
                    vec![IndexUse { id: self.declarations.index(name, span, self.session)?, span }]
                }
            },
            SetBase::Union(lists) => {
                lists.iter().map(|list| self.index_list(list)).collect::<Result<Vec<_>>>()?.concat()
            }
            SetBase::Interleave(_) => return unsupported(span),
        };
        self.session.spend(10 * indices.len() * (1 + steps.len()), span)?;
        for (step, span) in steps {
            let Step::Select(selection) = step else { return unsupported(*span) };
            indices = selection.apply(&indices, "list of indices", *span)?;
        }
        Ok(indices)
    }
}
