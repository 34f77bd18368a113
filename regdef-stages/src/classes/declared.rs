//! Checks the declared classes against their members, and fills in their defaults.

use super::{Class, Spill};
use crate::collections::Marks;
use crate::declarations::{ClassDef, Declarations, Modal, Modes, Origin};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::{ClassId, IdVec, RegId};
use crate::registers::Registers;
use crate::session::Session;

/// The classes that have no mistake. Their ids are right only if that is all of them.
pub(super) fn check(
    declarations: &Declarations,
    registers: &Registers,
    session: &Session,
) -> IdVec<ClassId, Class> {
    let mut classes = IdVec::default();
    let mut marks = Marks::default();
    for (declaration, lists) in declarations.classes.iter().zip(&registers.classes) {
        let Some((def, members)) = declaration.def.as_ref().zip(lists.members.as_ref()) else {
            continue;
        };
        let origin = &declaration.origin;
        let checker = Checker { origin, members, registers };
        let or_members = |order: &Option<Vec<RegId>>| order.as_ref().unwrap_or(members).clone();
        let order = lists.order.as_ref().map(|order| order.map(or_members));
        if let Some((order, written)) = order.as_ref().zip(def.order.as_ref()) {
            let checked = checker.check_order(order, written.span, &declarations.modes, &mut marks);
            session.check(origin.scope.blame(checked));
        }
        let Some(bits) = session.check(origin.scope.blame(checker.width(def))) else { continue };
        let spill_bits = def.spill_bits.unwrap_or(bits);
        let natural_align = 1 << (spill_bits.trailing_zeros() % u32::BITS);
        classes.push(Class {
            name: origin.name.clone(),
            members: members.clone(),
            order,
            bits,
            spill: Spill { bits: spill_bits, align: def.align.unwrap_or(natural_align) },
            properties: def.properties.clone(),
            derivation: None,
            takes_after: None,
        });
    }
    classes
}

/// One class that is being checked.
struct Checker<'a> {
    origin: &'a Origin,
    members: &'a [RegId],
    registers: &'a Registers,
}

impl Checker<'_> {
    /// An order lists only members.
    fn check_order(
        &self,
        order: &Modal<Vec<RegId>>,
        span: Span,
        modes: &Modes,
        members: &mut Marks<RegId>,
    ) -> Result<()> {
        members.reset_to(self.registers.list.len(), self.members);
        for (choice, list) in modes.choices(order.mask()).into_iter().zip(order.values()) {
            if let Some(stranger) = list.iter().find(|reg| !members.contains(**reg)) {
                let stranger = &self.registers.list[*stranger].name;
                let class = &self.origin.name;
                let mode = modes.describe(choice, order.mask());
                let message =
                    format!("the order{mode} lists `{stranger}`, which is not in `{class}`");
                let help = format!(
                    "add it to `regs`, or keep the order to the members with `(..) & {class}`"
                );
                return Diagnostic::error(span, message).help(help).fail();
            }
        }
        Ok(())
    }

    /// A class is as wide as it says, or else as all its members are. An empty one has no width.
    fn width(&self, def: &ClassDef) -> Result<u32> {
        if let Some(bits) = def.bits {
            return Ok(bits.value);
        }
        let mut regs = self.members.iter().map(|member| &self.registers.list[*member]);
        let Some(first) = regs.next() else { return Ok(0) };
        let Some(other) = regs.find(|other| other.bits != first.bits) else {
            return Ok(first.bits);
        };
        let message = format!(
            "the members of `{}` differ in width: `{}` has {} bits, and `{}` has {}",
            self.origin.name, first.name, first.bits, other.name, other.bits
        );
        let narrower = first.bits.min(other.bits);
        let help = format!("if that is meant, say how wide the class is: `bits = {narrower}`");
        Diagnostic::error(self.origin.span(), message).help(help).fail()
    }
}
