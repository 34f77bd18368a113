//! Checks the declared classes against their members, and fills in their defaults.

use super::Class;
use crate::collections::Marks;
use crate::declarations::{ClassDef, Declarations, Modal, Origin};
use crate::diagnostics::{Diagnostic, Result, Session, Span};
use crate::registers::{RegId, Registers};

/// The classes that have no mistake.
pub(super) fn check(
    declarations: &Declarations,
    registers: &Registers,
    session: &Session,
) -> Vec<Class> {
    let (mut classes, mut marks) = (Vec::new(), Marks::default());
    for (declaration, lists) in declarations.classes.iter().zip(&registers.classes) {
        let (origin, Some(def), Some(members)) =
            (&declaration.origin, &declaration.def, &lists.members)
        else {
            continue;
        };
        let order = lists
            .order
            .as_ref()
            .map(|order| order.map(|order| order.as_ref().unwrap_or(members).clone()));
        if let (Some(order), Some((_, span))) = (&order, &def.order) {
            marks.reset(registers.list.len());
            members.iter().for_each(|member| _ = marks.insert(*member));
            session.check(origin.scope.blame(check_order(
                order,
                *span,
                &marks,
                origin,
                declarations,
                registers,
            )));
        }
        let Some(bits) = session.check(origin.scope.blame(width(def, members, origin, registers)))
        else {
            continue;
        };
        let spill_bits = def.spill_bits.unwrap_or(bits);
        classes.push(Class {
            name: origin.name.clone(),
            members: members.clone(),
            order,
            bits,
            spill_bits,
            align: def.align.unwrap_or(1 << (spill_bits.trailing_zeros() % u32::BITS)),
            properties: def.properties.clone(),
            derivation: None,
        });
    }
    classes
}

/// An order lists only members.
fn check_order(
    order: &Modal<Vec<RegId>>,
    span: Span,
    members: &Marks,
    origin: &Origin,
    declarations: &Declarations,
    registers: &Registers,
) -> Result<()> {
    let modes = &declarations.modes;
    for (choice, list) in modes.choices(order.mask()).into_iter().zip(order.values()) {
        if let Some(stranger) = list.iter().find(|reg| !members.contains(**reg)) {
            let (stranger, class, mode) = (
                &registers.list[*stranger].name,
                &origin.name,
                modes.describe(choice, order.mask()),
            );
            return Diagnostic::error(
                span,
                format!("the order{mode} lists `{stranger}`, which is not in `{class}`"),
            )
            .help(format!(
                "add it to `regs`, or keep the order to the members with `(..) & {class}`"
            ))
            .fail();
        }
    }
    Ok(())
}

/// A class is as wide as it says, or else as all its members are. An empty one has no width.
fn width(def: &ClassDef, members: &[RegId], origin: &Origin, registers: &Registers) -> Result<u32> {
    let regs = registers.list.as_slice();
    let (first, None) = (members.first(), def.bits) else {
        return Ok(def.bits.map_or(0, |(bits, _)| bits));
    };
    let Some(first) = first.map(|first| &regs[*first]) else { return Ok(0) };
    let Some(other) =
        members.iter().map(|member| &regs[*member]).find(|other| other.bits != first.bits)
    else {
        return Ok(first.bits);
    };
    let message = format!(
        "the members of `{}` differ in width: `{}` has {} bits, and `{}` has {}",
        origin.name, first.name, first.bits, other.name, other.bits
    );
    let help = format!(
        "if that is meant, say how wide the class is: `bits = {}`",
        first.bits.min(other.bits)
    );
    Diagnostic::error(origin.span(), message).help(help).fail()
}
