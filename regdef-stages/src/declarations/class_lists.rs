//! Evaluates a list of classes, for the items that say something of several.

use super::value::{Operation, Operator, SetBase, SetExpr};
use super::{Declarations, Declared, ItemKind, Keys, Meaning};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::ids::ClassId;

const LISTED_CLASS_STEPS: usize = 10;

impl Keys<'_> {
    /// The classes that `list` names. It is written like a set of registers.
    pub(super) fn class_list(&self, list: &SetExpr) -> Result<Vec<ClassId>> {
        let unsupported = |span| {
            Diagnostic::error(span, "expected classes")
                .help("as in `A | B`, `[A, B]` or `Wide[2..]`")
                .fail()
        };
        let mut operations = &list.operations[..];
        let mut classes = match &list.base {
            SetBase::Name(name) => self.named_classes(name, list.span, &mut operations)?,
            SetBase::Union(lists) => {
                lists.iter().map(|list| self.class_list(list)).collect::<Result<Vec<_>>>()?.concat()
            }
            SetBase::Interleave(_) => return unsupported(list.span),
        };
        for Operation { operator, span } in operations {
            match operator {
                Operator::Union(other) => classes.extend(self.class_list(other)?),
                Operator::Difference(other) | Operator::Intersection(other) => {
                    let other = self.class_list(other)?;
                    self.session.spend(classes.len().saturating_mul(other.len()), *span)?;
                    let keeps_shared = matches!(operator, Operator::Intersection(_));
                    classes.retain(|class| other.contains(class) == keeps_shared);
                }
                Operator::Select(selection) => {
                    classes = selection.apply(&classes, "list of classes", *span)?
                }
                Operator::SubReg(_) => return unsupported(*span),
            }
            self.session.spend(LISTED_CLASS_STEPS * classes.len(), *span)?;
        }
        Ok(classes)
    }

    /// What `name` stands for. A family takes the first of `operations` if that picks by number.
    fn named_classes(
        &self,
        name: &str,
        span: Span,
        operations: &mut &[Operation],
    ) -> Result<Vec<ClassId>> {
        let Declarations { names, classes, .. } = self.declarations;
        match names.get(name) {
            Some(Meaning::One(Declared::Class(class))) => Ok(vec![class]),
            Some(Meaning::Family(family)) if names.families[family].kind == ItemKind::Class => {
                let members = names.families[family].picked(operations)?;
                self.session.spend(LISTED_CLASS_STEPS * members.len(), span)?;
                let ids = members.iter().filter_map(|member| match member.id {
                    Declared::Class(class) => Some(class),
                    _ => None,
                });
                Ok(ids.collect())
            }
            None if self.declarations.is_incomplete(ItemKind::Class) => Err(Failure::Reported),
            _ => {
                let known = classes.iter().map(|class| &*class.origin.name);
                Diagnostic::error(span, format!("there is no declared class `{name}`"))
                    .help("name a `class` item; an inferred class takes after its smallest declared super-class")
                    .prefer_help(self.session.did_you_mean(span, name, known))
                    .fail()
            }
        }
    }
}
