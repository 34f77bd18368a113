//! Registers to classes: the declared ones are checked, and then closed under the three questions
//! that must have exact answers.

mod closure;
mod declared;
mod groups;
mod inferred;
mod pressure;
mod weights;

pub(crate) use closure::{Closure, Question};
pub(crate) use groups::Groups;

use crate::collections::bits;
use crate::declarations::{ClassProperties, Declarations, Modal};
use crate::diagnostics::{Failure, Result, Session};
use crate::registers::{RegId, Registers};
use std::rc::Rc;

/// A class's position in [`Classes::list`].
pub(crate) type ClassId = usize;

/// A declared or inferred class.
pub(crate) struct Class {
    pub name: Rc<str>,
    pub members: Vec<RegId>,
    /// The allocation order, if it is not always that of the members.
    pub order: Option<Modal<Vec<RegId>>>,
    pub bits: u32,
    pub spill_bits: u32,
    pub align: u32,
    pub properties: ClassProperties,
    /// For an inferred class, the question about classes that it answers.
    pub derivation: Option<Question>,
}

pub(crate) struct Classes {
    /// The declared classes in the order written, then the inferred ones.
    pub list: Vec<Class>,
    pub declared_count: usize,
    pub groups: Groups,
    pub closure: Closure,
    /// Each class's key in the closure, or `None` if it is empty.
    pub key_of: Vec<Option<usize>>,
    /// The class that stands for each key: an allocatable one, and then the first declared.
    pub best: Vec<ClassId>,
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
    let most_orders = declared
        .iter()
        .filter_map(|class| Some(class.order.as_ref()?.values().len()))
        .max()
        .unwrap_or(0);
    for (id, key) in closure.keys.iter().enumerate().filter(|(_, key)| key.question.is_some()) {
        // Each inferred class lists its members, and its orders.
        let members = (0..)
            .zip(&groups.components[key.component])
            .filter(|(position, _)| bits::has(closure.group_bits(id), *position));
        let size: usize = members.map(|(_, group)| groups.list[*group].size).sum();
        session.spend(
            10 * size * (1 + most_orders),
            declarations.classes[key.latest_class].origin.span(),
        )?;
    }
    let mut classes = inferred::complete(declared, groups, closure, declarations, registers)?;
    if let Some(last) = declarations.classes.last() {
        classes.pressure = pressure::find(&classes, registers, last.origin.span(), session)?;
    }
    Ok(classes)
}

impl Classes {
    /// What `a` and `b` share. Among classes with that key, `a` is preferred, then `b`.
    pub fn common(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        let (key_a, key_b) = (self.key_of[a]?, self.key_of[b]?);
        Some(match self.closure.meet(key_a, key_b)? {
            key if key == key_a => a,
            key if key == key_b => b,
            key => self.best[key],
        })
    }

    /// The position among the roots of one that has `class` as a sub-class, unless it is empty.
    pub fn root_of(&self, class: ClassId) -> Option<usize> {
        let key = self.key_of[class]?;
        self.closure.roots.iter().position(|root| self.closure.is_within(key, *root))
    }

    /// How many classes would be inferred if the declared class `left_out` were not there.
    pub fn inferred_without(
        &self,
        left_out: ClassId,
        declarations: &Declarations,
    ) -> Option<usize> {
        let declared = &self.list[..self.declared_count];
        let closure =
            Closure::of(declared, Some(left_out), &self.groups, declarations, &Session::default())
                .ok()?;
        Some(closure.inferred_count())
    }
}
