//! The checker rejects allocations that were damaged on purpose.

use crate::dice::Dice;
use crate::generate::{self, Target};
use crate::machines::{self, z80};
use crate::run::{first_difference, listing};
use regdef::moves::{Place, Slot};
use regdef::prelude::*;
use regdef_alloc::{Allocation, Allocator, Body, CheckErrorKind, Function, Inst, Operand, check};

/// Changes one register of an operand or a step, moves one slot, or exchanges two steps.
fn damage<F: RegisterFile>(
    target: &Target<F>,
    allocation: &mut Allocation<F>,
    inst: Inst,
    dice: &mut Dice,
) -> Option<()> {
    let another = |reg: F::Reg, dice: &mut Dice| {
        let (_, regs) = target.classes.iter().find(|(_, regs)| regs.contains(&reg))?;
        Some(dice.pick(regs)).filter(|other| *other != reg)
    };
    if dice.chance(50) {
        let reg = allocation.regs_mut(inst).first_mut()?;
        *reg = another(*reg, dice)?;
        return Some(());
    }
    let stack = allocation.stack();
    match allocation.before_mut(inst) {
        [] => return None,
        [first, .., last] if dice.chance(30) => std::mem::swap(first, last),
        [.., step] => {
            step.dst = match step.dst {
                Place::Reg(reg) => {
                    Place::Reg(another(reg, dice).filter(|it| step.by.takes(step.by.dst(), *it))?)
                }
                Place::Slot(slot) => Place::Slot(
                    Some(Slot::new(slot.offset + slot.bytes, slot.bytes))
                        .filter(|it| it.end() <= stack.end.into())?,
                ),
            }
        }
    }
    Some(())
}

/// Whatever damage changes a run is rejected. Much else is too, on paths that a run does not take.
fn try_damage<F: RegisterFile>(target: &Target<F>, functions: u64) {
    let mut allocator = Allocator::new(&target.machine);
    let mut harmful = 0;
    for seed in 0..functions {
        let dice = &mut Dice(seed);
        let function = generate::function(target, dice, 4);
        let intact = allocator.run(&function).unwrap();
        for _ in 0..8 {
            let mut damaged = intact.clone();
            let inst = Inst(dice.below(function.inst_count()) as u32);
            let names_a_part = function.operands(inst).iter().any(|it| it.part.is_some());
            if !names_a_part
                && damage(target, &mut damaged, inst, dice).is_some()
                && first_difference(&function, &damaged, seed).is_some()
            {
                harmful += 1;
                let verdict = check(&target.machine, &function, &damaged);
                assert!(verdict.is_err(), "at {inst} of\n{}", listing(&function, Some(&damaged)));
            }
        }
    }
    assert!(harmful > functions / 2, "only {harmful} changes did harm");
}

#[test]
fn damage_that_changes_a_run_is_rejected() {
    try_damage(&machines::arm(true), 25);
    try_damage(&z80::target(false), 80);
}

#[test]
fn each_rule_can_fail() {
    use z80::{Class, Reg};
    let target = z80::target(true);
    let mut body = Body::new();
    let [a, b, c] = [Class::Byte; 3].map(|class| body.value(class));
    let first = body.push([Operand::def(a).fixed(Reg::A)]);
    body.push_clobbering([], &[Reg::A].into());
    let second = body.push([Operand::read(a), Operand::early_def(b), Operand::def(c)]);
    let intact = Allocator::new(&target.machine).run(&body).unwrap();
    assert_eq!(check(&target.machine, &body, &intact), Ok(()));

    let fault = |inst, position: usize, reg| {
        let mut damaged = intact.clone();
        damaged.regs_mut(inst)[position] = reg;
        check(&target.machine, &body, &damaged).unwrap_err()
    };
    let regs = intact.regs(second);
    assert_eq!(fault(first, 0, Reg::D).kind, CheckErrorKind::Constraint);
    assert_eq!(fault(second, 2, Reg::HL).kind, CheckErrorKind::Constraint);
    assert_eq!(fault(second, 2, Reg::B).kind, CheckErrorKind::Forbidden);
    assert_eq!(fault(second, 1, regs[0]).kind, CheckErrorKind::Overlap);
    assert_eq!(fault(second, 2, regs[1]).kind, CheckErrorKind::Overlap);
    assert_eq!(
        check(&target.machine, &Body::new(), &intact).unwrap_err().kind,
        CheckErrorKind::Shape
    );

    let mut damaged = intact.clone();
    damaged.before_mut(Inst(1))[0].src = Reg::L.into();
    let error = check(&target.machine, &body, &damaged).unwrap_err();
    assert_eq!(error.to_string(), "inst2, v0: its register does not hold it on every path");
    damaged.before_mut(Inst(1))[0].src = Reg::HL.into();
    assert_eq!(check(&target.machine, &body, &damaged).unwrap_err().kind, CheckErrorKind::Step);
}

#[test]
fn damage_to_slots_late_uses_rematerialisations_and_locations_is_rejected() {
    use z80::{Class, Reg};
    let target = z80::target(false);
    let mut body = Body::new();
    let [stored, other, address, decoy, result] = [Class::Byte; 5].map(|class| body.value(class));
    let first = body.push([Operand::def(stored).in_slot(), Operand::def(other).in_slot()]);
    body.rematerialisable(address);
    let wrong = body.rematerialisable(decoy);
    let late = [Operand::late_read(address), Operand::def(result), Operand::read(stored).in_slot()];
    let second = body.push_clobbering(late, &[Reg::A].into());
    body.push([Operand::read(other).in_slot(), Operand::read(result)]);
    body.label(result);
    let intact = Allocator::new(&target.machine).run(&body).unwrap();
    assert_eq!(check(&target.machine, &body, &intact), Ok(()));

    let fault = |damage: &dyn Fn(&mut Allocation<z80::Z80>)| {
        let mut damaged = intact.clone();
        damage(&mut damaged);
        check(&target.machine, &body, &damaged).unwrap_err().kind
    };
    let [Place::Slot(_), Place::Slot(others)] = Vec::from_iter(intact.places(first))[..] else {
        panic!()
    };
    let read = intact.places(second).next().unwrap().reg().unwrap();
    let set_slot = |inst, slot| fault(&|damaged| *damaged.slots_mut(inst).next().unwrap() = slot);
    assert_eq!(set_slot(second, others), CheckErrorKind::WrongValue);
    assert_eq!(set_slot(first, others), CheckErrorKind::Overlap);
    assert_eq!(set_slot(second, Slot::new(100, 1)), CheckErrorKind::Constraint);

    assert_eq!(fault(&|damaged| damaged.regs_mut(second)[1] = read), CheckErrorKind::Overlap);
    let into_clobber = |damaged: &mut Allocation<_>| {
        damaged.regs_mut(second)[..2].swap(0, 1);
        *damaged.rematerialised_mut(second).next().unwrap().1 = damaged.regs_mut(second)[0];
    };
    assert_eq!(intact.places(second).nth(1), Some(Reg::A.into()));
    assert_eq!(fault(&into_clobber), CheckErrorKind::Overlap);

    let remake =
        |inst| fault(&|damaged| *damaged.rematerialised_mut(second).next().unwrap().0 = inst);
    assert_eq!(remake(wrong), CheckErrorKind::WrongValue);
    assert_eq!(remake(first), CheckErrorKind::Step);
    assert_eq!(
        fault(&|damaged| damaged.locations_mut()[0].place = read.into()),
        CheckErrorKind::Location
    );
    assert_eq!(
        fault(&|damaged| damaged.locations_mut()[0].insts.start = second),
        CheckErrorKind::Location
    );
}
