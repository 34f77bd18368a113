//! What every declaration has: a name, and the place in the block that it comes from.

use super::{Instance, Scope, convert};
use crate::diagnostics::{Failure, Lint, Result, Span};
use crate::ids::{ClassId, FamilyId, RegItemId, SetId, TupleId};
use crate::syntax::ast::Header;
use std::rc::Rc;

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

impl Variant {
    pub(crate) fn of_header(header: &Header) -> Self {
        Self { name: header.name.clone(), span: header.span, docs: header.attributes.docs.clone() }
    }
}

/// One index, register, tuple, class or set: an item in one turn of its loops and its family.
pub(crate) struct Declaration<T> {
    pub origin: Origin,
    /// `None` if it has a mistake.
    pub def: Option<T>,
}

impl<T> Declaration<T> {
    pub fn def(&self) -> Result<&T> {
        self.def.as_ref().ok_or(Failure::Reported)
    }
}

/// A declaration that stands for some registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Declared {
    Reg(RegItemId),
    Tuple(TupleId),
    Class(ClassId),
    Set(SetId),
}

/// A declaration's place in a family.
#[derive(Clone, Copy)]
pub(crate) struct InFamily {
    pub family: FamilyId,
    /// Its `n`.
    pub number: i64,
}

/// One of the things that an item makes. A list in a key has an entry for each.
#[derive(Clone, Copy)]
pub(crate) struct Nth {
    pub position: usize,
    pub count: usize,
}

impl Nth {
    pub const ONLY: Self = Self { position: 0, count: 1 };
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub name: Rc<str>,
    /// Where the name is written: in the item's head, or in its `name` key.
    pub name_span: Span,
    pub in_family: Option<InFamily>,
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

    /// Its place within its piece of a family.
    pub fn nth(&self) -> Nth {
        match (&self.instance.numbers, self.in_family) {
            (Some(numbers), Some(InFamily { number, .. })) => {
                Nth { position: (number - numbers.start) as usize, count: convert::len(numbers) }
            }
            _ => Nth::ONLY,
        }
    }
}
