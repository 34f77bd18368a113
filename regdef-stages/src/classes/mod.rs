//! Registers to classes: the declared ones are checked, and then closed under the three questions
//! that must have exact answers.

mod closure;
mod declared;
mod groups;
mod inferred;
mod pressure;
mod signatures;
mod weights;

pub(crate) use closure::{Closure, Match};
pub(crate) use groups::{Groups, Seat};

use crate::declarations::{ClassProperties, Declarations, Modal};
use crate::diagnostics::{Failure, Result};
use crate::ids::{ClassId, IdVec, IndexId, RegId, RootId, SignatureId};
use crate::registers::Registers;
use crate::session::Session;
use std::cmp::Reverse;
use std::rc::Rc;

/// Listing one register in an inferred class, or in one of its orders.
const LISTED_STEPS: usize = 10;

/// A question whose answer is a `C`: a class, or before there are inferred classes, a signature.
#[derive(Clone, Copy)]
pub(crate) enum Question<C> {
    /// What do the two share?
    Common(C, C),
    /// Which members have a sub-register at the index?
    WithSubReg { class: C, index: IndexId },
    /// Which members' sub-register at the index is in `part_class`?
    WithSubRegIn { class: C, index: IndexId, part_class: C },
}

impl<C> Question<C> {
    fn map<D>(self, convert: impl Fn(C) -> D) -> Question<D> {
        match self {
            Self::Common(a, b) => Question::Common(convert(a), convert(b)),
            Self::WithSubReg { class, index } => {
                Question::WithSubReg { class: convert(class), index }
            }
            Self::WithSubRegIn { class, index, part_class } => Question::WithSubRegIn {
                class: convert(class),
                index,
                part_class: convert(part_class),
            },
        }
    }
}

/// A spill slot, in bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spill {
    pub bits: u32,
    pub align: u32,
}

/// A declared or inferred class.
pub(crate) struct Class {
    pub name: Rc<str>,
    pub members: Vec<RegId>,
    /// The allocation order, if it is not always that of the members.
    pub order: Option<Modal<Vec<RegId>>>,
    pub bits: u32,
    pub spill: Spill,
    pub properties: ClassProperties,
    /// For an inferred class, the question that it answers.
    pub derivation: Option<Question<ClassId>>,
    /// For an inferred class, its smallest declared super-class.
    pub takes_after: Option<ClassId>,
}

impl Class {
    /// Sorts before that of any super-class with another signature.
    pub fn size(&self) -> impl Ord + use<> {
        (self.members.len(), Reverse(self.spill))
    }
}

pub(crate) struct Classes {
    /// The declared classes in the order written, then the inferred ones.
    pub list: IdVec<ClassId, Class>,
    pub declared_count: usize,
    pub groups: Groups,
    pub closure: Closure,
    /// Each class's signature, or `None` if it is empty.
    pub signature_of: IdVec<ClassId, Option<SignatureId>>,
    /// The class that stands for each signature: an allocatable one, and then the first declared.
    pub best: IdVec<SignatureId, ClassId>,
    pub pressure: pressure::Pressure,
}

pub(crate) fn build(
    declarations: &Declarations,
    registers: &Registers,
    session: &Session,
) -> Result<Classes> {
    let declared = declared::check(declarations, registers, session);
    if session.has_errors() {
        return Err(Failure::Reported);
    }
    let groups = groups::find(&declared, registers);
    let closure = Closure::of(&declared, None, &groups, declarations, session)?;
    spend_on_lists(&declared, &groups, &closure, declarations, session)?;
    let mut classes = inferred::complete(declared, groups, closure, declarations, registers)?;
    if let Some(last) = declarations.classes.last() {
        classes.pressure = pressure::find(&classes, registers, last.origin.span(), session)?;
    }
    classes.assert_invariants();
    Ok(classes)
}

/// Counts the work of listing the members and orders of the inferred classes, before it is done.
fn spend_on_lists(
    declared: &[Class],
    groups: &Groups,
    closure: &Closure,
    declarations: &Declarations,
    session: &Session,
) -> Result<()> {
    let orders = declared.iter().filter_map(|class| class.order.as_ref());
    let most_orders = orders.map(|order| order.values().len()).max().unwrap_or(0);
    for (id, provenance) in closure.provenances.entries().filter(|(_, it)| it.question.is_some()) {
        let members = closure.signatures.groups(id, groups);
        let size: usize = members.map(|group| groups.list[group].size).sum();
        let span = declarations.classes[provenance.to_blame].origin.span();
        session.spend(LISTED_STEPS * size * (1 + most_orders), span)?;
    }
    Ok(())
}

impl Classes {
    pub fn declared(&self) -> &[Class] {
        self.list.split_at(self.declared_count).0
    }

    /// What `a` and `b` share. Among classes with that signature, `a` is preferred, then `b`.
    pub fn common(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        let of_a = self.signature_of[a]?;
        let of_b = self.signature_of[b]?;
        Some(match self.closure.shared(of_a, of_b)? {
            shared if shared == of_a => a,
            shared if shared == of_b => b,
            shared => self.best[shared],
        })
    }

    /// A root that has `class` as a sub-class, unless `class` is empty.
    pub fn root_of(&self, class: ClassId) -> Option<RootId> {
        let signature = self.signature_of[class]?;
        let roots = &self.closure.roots;
        roots.ids().find(|root| self.closure.is_within(signature, roots[*root]))
    }

    /// How many classes would be inferred if the declared class `left_out` were not there.
    pub fn inferred_without(
        &self,
        left_out: ClassId,
        declarations: &Declarations,
    ) -> Option<usize> {
        let session = Session::default();
        let closure =
            Closure::of(self.declared(), Some(left_out), &self.groups, declarations, &session);
        Some(closure.ok()?.inferred_count())
    }

    /// What this stage promises the later ones. A failure here is a fault of the compiler's.
    fn assert_invariants(&self) {
        assert_eq!(self.signature_of.len(), self.list.len(), "every class should have a signature");
        assert_eq!(
            self.pressure.demands.len(),
            self.list.len(),
            "every class should have a demand"
        );
        for (signature, class) in self.best.entries() {
            assert_eq!(
                self.signature_of[*class],
                Some(signature),
                "a signature should have a class"
            );
        }
        for (class, signature) in self.list.iter().zip(&self.signature_of) {
            let groups =
                signature.iter().flat_map(|it| self.closure.signatures.groups(*it, &self.groups));
            let size: usize = groups.map(|group| self.groups.list[group].size).sum();
            assert_eq!(class.members.len(), size, "`{}` should be whole groups", class.name);
        }
    }
}
