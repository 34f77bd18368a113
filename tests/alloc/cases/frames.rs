//! Slots that are far or scalable, and what they ask of the frame.

use super::{allocate, defined};
use regdef::calls::{Convention, FrameError, Layout};
use regdef::moves::{Mover, Slot};
use regdef::prelude::*;
use regdef_alloc::{Body, CheckErrorKind, Function, Inst, Machine, Operand, check};
use regdef_targets::riscv::{Class, Mode, Reg, RiscV, abi::LP64D};
use regdef_targets::{aarch64, riscv};

fn rv64() -> Machine<RiscV> {
    Machine::new(Mover::new(riscv::moves::all(), Mode::DEFAULT)).with_convention(&LP64D)
}

fn across_a_call<F: RegisterFile>(convention: &Convention<F>, classes: &[F::Class]) -> Body<F> {
    let mut body = Body::new();
    let values = Vec::from_iter(classes.iter().map(|class| defined(&mut body, *class)));
    body.push_clobbering([], &convention.clobbers(FileMode::DEFAULT));
    for value in values {
        body.push([Operand::read(value)]);
    }
    body
}

#[test]
fn slots_beyond_two_kibibytes_of_locals_are_reached() {
    // With the larger count, no register is free by itself.
    for count in [14, 40] {
        let mut body = across_a_call(&LP64D, &vec![Class::GPR; count]);
        body.reserve_stack(2048);
        let allocation = allocate(&rv64(), &body);
        assert!(allocation.stack().start == 2048 && allocation.stack().len() >= 8 * (count - 12));
        assert!(
            allocation
                .steps()
                .iter()
                .all(|step| step.slot().is_none() || step.by.is_address() || step.base.is_some())
        );
    }
}

#[test]
fn scalable_values_live_across_a_call() {
    let allocation = allocate(&rv64(), &across_a_call(&LP64D, &[Class::VR, Class::VRM4]));
    assert_eq!(allocation.scalable_stack(), Some(Slot::scalable(0, 40)));

    use aarch64::Class::{PPR, ZPR};
    let convention = &aarch64::abi::AAPCS64;
    let machine = Machine::new(Mover::new(aarch64::moves::all(), FileMode::DEFAULT));
    let mut body = across_a_call(convention, &[ZPR, PPR]);
    body.reserve_stack(24);
    let mut needs = allocate(&machine.with_convention(convention), &body).needs();
    assert_eq!(needs.scalable, Some(Slot::scalable(32, 18)));
    let frame = convention.frame(&needs, FileMode::DEFAULT).unwrap();
    assert_eq!((frame.bytes, frame.scalable_bytes, frame.frame_pointer.is_some()), (48, 32, true));

    needs.slots.push(Layout { bytes: 16, align: 8 }).unwrap();
    assert_eq!(convention.frame(&needs, FileMode::DEFAULT), Err(FrameError::ScalableArea));
}

#[test]
fn the_frame_pointer_is_allocated_only_where_the_frame_can_do_without() {
    let mut classes = vec![Class::GPR; 12];
    let mut needs = allocate(&rv64(), &across_a_call(&LP64D, &classes)).needs();
    assert!(needs.used.covers(Reg::X8));
    needs.slots.push(Layout { bytes: 64, align: 64 }).unwrap();
    assert_eq!(LP64D.frame(&needs, Mode::DEFAULT), Err(FrameError::Allocated(Reg::X8)));

    classes.push(Class::VR);
    let needs = allocate(&rv64(), &across_a_call(&LP64D, &classes)).needs();
    assert!(!needs.used.overlaps(Reg::X8));
    assert_eq!(LP64D.frame(&needs, Mode::DEFAULT).unwrap().frame_pointer.unwrap().reg, Reg::X8);
}

#[test]
fn damage_to_an_address_is_rejected() {
    let (machine, body) = (rv64(), across_a_call(&LP64D, &[Class::VR, Class::VR]));
    let intact = allocate(&machine, &body);
    let is_scaled =
        |inst: &Inst| intact.before(*inst).first().is_some_and(|it| it.temporary.is_some());
    let inst = (0..body.inst_count() as u32).map(Inst).rfind(is_scaled).unwrap();
    let verdict = |damage: fn(&mut [regdef::moves::Step<RiscV>])| {
        let mut damaged = intact.clone();
        damage(damaged.before_mut(inst));
        check(&machine, &body, &damaged).unwrap_err().kind
    };
    assert_eq!(verdict(|steps| steps[1].base = steps[0].temporary), CheckErrorKind::Implicit);
    assert_eq!(verdict(|steps| steps[1].base = None), CheckErrorKind::Step);
    assert_eq!(verdict(|steps| steps[0].temporary = steps[0].dst.reg()), CheckErrorKind::Step);
    assert_eq!(verdict(|steps| steps[0].temporary = Some(Reg::X3)), CheckErrorKind::Forbidden);
    assert_eq!(
        verdict(|steps| steps[0].src = Slot::scalable(0, 8).into()),
        CheckErrorKind::Implicit
    );
    assert_eq!(
        verdict(|steps| steps[1].src = steps[1].slot().unwrap().unscaled().into()),
        CheckErrorKind::Step
    );
}

/// A write of `q0` clears the rest of `z0`.
#[test]
fn the_low_part_of_a_scalable_value_cannot_be_replaced() {
    use aarch64::{Class, SubIdx};
    let mut body = Body::new();
    let [whole, part] = [Class::ZPR, Class::FPR128].map(|class| defined(&mut body, class));
    let new = body.value(Class::ZPR);
    body.insert(new, whole, SubIdx::zsub, part);
    body.push([Operand::read(new)]);
    let machine = Machine::new(Mover::new(aarch64::moves::all(), FileMode::DEFAULT));
    let error = regdef_alloc::Allocator::new(&machine).run(&body).unwrap_err();
    assert_eq!(error.kind, regdef_alloc::ErrorKind::DoubleWrite);
}

/// A call keeps `d8`, but `z8` is not in the class.
#[test]
fn a_part_that_outlives_its_scalable_value_is_read_within_its_class() {
    use aarch64::{Class, SubIdx, abi::AAPCS64};
    let mut body = Body::new();
    let whole = defined(&mut body, Class::ZPR_3b);
    body.push_clobbering([], &AAPCS64.clobbers(FileMode::DEFAULT));
    let read = body.push([Operand::read(whole).part(SubIdx::hsub)]);
    let machine = Machine::new(Mover::new(aarch64::moves::all(), FileMode::DEFAULT));
    assert!(allocate(&machine, &body).regs(read)[0].encoding() < Some(8));
}

#[test]
fn mxcsr_is_saved_for_an_instruction_that_writes_it_and_not_for_a_call() {
    use regdef_targets::x86_64::{Mode, Reg, Set, abi::SYSV, moves};
    let machine = Machine::new(Mover::new(moves::all(Default::default()), Mode::DEFAULT))
        .with_convention(&SYSV);
    let saves = |clobbers: regdef::UnitSet<_>| {
        let mut body = Body::new();
        body.push_clobbering([], &clobbers);
        let frame = SYSV.frame(&allocate(&machine, &body).needs(), Mode::DEFAULT).unwrap();
        Vec::from_iter(frame.saves().map(|save| save.reg))
    };
    assert_eq!(saves([Reg::MXCSR].into()), [Reg::MXCSR]);
    assert_eq!(saves(SYSV.clobbers(Mode::DEFAULT)), []);
    assert_eq!(saves(regdef::UnitSet::from(Set::CalleeSaved.members()).clobbered_units()), []);
}
