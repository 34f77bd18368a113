//! Declares indices, and looks them up.

use super::value::{Operation, Operator, SetBase, SetExpr};
use super::{Declarations, IndexUse, ItemKind, Keys, Meaning};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::ids::IndexId;
use crate::limits;
use crate::session::Session;
use crate::syntax::ast::Name;
use crate::syntax::keys::IndexKeys;

const LISTED_INDEX_STEPS: usize = 10;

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
    pub fn index(&self, name: &str, span: Span, session: &Session) -> Result<IndexId> {
        match self.index_names.get(name) {
            Some(Meaning::One(id)) => Ok(id),
            Some(Meaning::Family(family)) => {
                let first = self.index_names.families[family].members.first();
                Diagnostic::error(
                    span,
                    format!("`{name}` is a family of indices, but one index is needed"),
                )
                .prefer_help(first.map(|first| {
                    format!("name one, such as `{}`", self.indices[first.id].origin.name)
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
        let mut operations = &list.operations[..];
        let mut indices = match &list.base {
            SetBase::Name(name) => self.named_indices(name, list.span, &mut operations)?,
            SetBase::Union(lists) => {
                lists.iter().map(|list| self.index_list(list)).collect::<Result<Vec<_>>>()?.concat()
            }
            SetBase::Interleave(_) => return unsupported(list.span),
        };
        self.session
            .spend(LISTED_INDEX_STEPS * indices.len() * (1 + operations.len()), list.span)?;
        for Operation { operator, span } in operations {
            let Operator::Select(selection) = operator else { return unsupported(*span) };
            indices = selection.apply(&indices, "list of indices", *span)?;
        }
        Ok(indices)
    }

    /// What `name` stands for. A family takes the first of `operations` if that picks by number.
    fn named_indices(
        &self,
        name: &str,
        span: Span,
        operations: &mut &[Operation],
    ) -> Result<Vec<IndexUse>> {
        let names = &self.declarations.index_names;
        let Some(Meaning::Family(family)) = names.get(name) else {
            return Ok(vec![IndexUse {
                id: self.declarations.index(name, span, self.session)?,
                span,
            }]);
        };
        let members = names.families[family].picked(operations)?;
        Ok(members.iter().map(|member| IndexUse { id: member.id, span }).collect())
    }
}
