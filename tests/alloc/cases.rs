//! What the allocator should get for nothing, and what it should keep out of loops.

mod frames;
mod moves;

use crate::machines;
use regdef::moves::{Mover, Place, Source};
use regdef::prelude::*;
use regdef_alloc::{Allocation, Allocator, Body, Function, Machine, Operand, Value, check};
use regdef_targets::{amdgpu, arm, riscv};

#[track_caller]
pub fn allocate<F: RegisterFile>(machine: &Machine<F>, body: &Body<F>) -> Allocation<F> {
    let allocation = Allocator::new(machine).run(body).unwrap();
    assert_eq!(check(machine, body, &allocation), Ok(()));
    allocation
}

pub fn code<F: RegisterFile>(allocation: &Allocation<F>) -> Vec<String> {
    allocation.steps().iter().map(ToString::to_string).collect()
}

pub fn defined<F: RegisterFile>(body: &mut Body<F>, class: F::Class) -> Value {
    let value = body.value(class);
    body.push([Operand::def(value)]);
    value
}

pub fn gfx900(vgprs: usize) -> Machine<amdgpu::Amdgpu> {
    let subtarget: amdgpu::Subtarget = "gfx900".parse().unwrap();
    let mover = Mover::new(amdgpu::moves::all(subtarget), subtarget.mode());
    Machine::new(mover).with_budget(amdgpu::Class::VGPR_32, vgprs)
}

#[test]
fn tuples_are_built_and_taken_apart_for_nothing() {
    use amdgpu::Class::{VGPR_32, VReg_128};
    use amdgpu::SubIdx::{sub0, sub1, sub2, sub3};
    let mut body = Body::new();
    // A tuple is made out of order, with another value in between.
    let [d, b, other, a, c] = [(); 5].map(|()| defined(&mut body, VGPR_32));
    let [quad, same] = [(); 2].map(|()| body.value(VReg_128));
    body.build(quad, [(sub0, a), (sub1, b), (sub2, c), (sub3, d)]);
    body.copy(same, quad);
    let parts = [sub0, sub1, sub2, sub3].map(|idx| {
        let part = body.value(VGPR_32);
        body.extract(part, same, idx);
        part
    });
    body.push([quad, same, parts[0]].map(Operand::read));
    // The parts that are dead make room, though the last lives on.
    let triple = defined(&mut body, amdgpu::Class::VReg_96);
    body.push([triple, parts[3], other].map(Operand::read));
    assert_eq!(code(&allocate(&gfx900(5), &body)), [""; 0]);
}

#[test]
fn live_values_move_aside_for_a_tuple() {
    use amdgpu::Class::{VGPR_32, VReg_128};
    let mut body = Body::new();
    let singles = [1, 4].map(|at| {
        let value = body.value(VGPR_32);
        body.push([Operand::def(value).fixed(VGPR_32.members()[at])]);
        value
    });
    let quad = defined(&mut body, VReg_128);
    body.push([quad, singles[0], singles[1]].map(Operand::read));
    assert_eq!(code(&allocate(&gfx900(6), &body)), ["v_mov_b32 v5, v1"]);
}

#[test]
fn a_value_that_has_a_part_named_keeps_to_registers_that_have_it() {
    let mut body = Body::new();
    let double = defined(&mut body, arm::Class::DPR);
    let inst = body.push([Operand::read(double).part(arm::SubIdx::ssub_1)]);
    let allocation = allocate(&machines::arm(false).machine, &body);
    assert_eq!((allocation.regs(inst), code(&allocation).len()), (&[arm::Reg::S1][..], 0));
}

#[test]
fn a_value_that_lives_in_halves_is_gathered_only_where_there_are_both() {
    use regdef_targets::x86_64::{Mode, X86_64, moves};
    let body: Body<X86_64> = "version 1
        clobbers first = RAX, RBX, RCX, RDX
        block0:
            op def v0:GR16_ABCD
            op use v0 part=sub_8bit_hi
            op clobbers first
            op def v1:GR64 fixed=RAX, def v2:GR64 fixed=RCX, def v3:GR64 fixed=RDX, def v4:GR64 fixed=RBX
            copy def v5:GR16, use v0
            op use v5, use v1, use v2, use v3, use v4"
        .parse()
        .unwrap();
    let machine = Machine::new(Mover::new(moves::all(moves::Vectors::Sse2), Mode::DEFAULT));
    let allocation = Allocator::new(&machine).run(&body).unwrap();
    assert_eq!(check(&machine, &body, &allocation), Ok(()));
}

#[test]
fn a_copy_in_a_narrower_class_is_not_dropped_for_its_original() {
    let body: Body<arm::Arm> = "version 1
        block0:
            op def v0:QPR
            op use v0 part=dsub_1
            copy def v1:QPR_VFP2, use v0
            copy def v2:rGPR, use v1 part=ssub_0
            op use v0, use v1, use v2"
        .parse()
        .unwrap();
    let mode = arm::Mode::DEFAULT;
    let machine = Machine::new(Mover::new(arm::moves::all(mode), mode));
    let allocation = Allocator::new(&machine).run(&body).unwrap();
    assert_eq!(check(&machine, &body, &allocation), Ok(()));
}

#[test]
fn what_lives_through_a_call_is_saved_by_the_callee_at_the_kept_width() {
    let target = machines::aarch64(false);
    use regdef_targets::aarch64::{Class, Mode, Reg, abi::AAPCS64};
    let mut body = Body::new();
    let values = [Class::FPR64, Class::FPR128, Class::GPR32].map(|it| defined(&mut body, it));
    body.push_clobbering([], &target.clobbers);
    body.push(values.map(Operand::read));
    body.reserve_stack(8);
    let allocation = allocate(&target.machine, &body);
    assert_eq!(code(&allocation), ["str q0, [sp, #16]", "ldr q0, [sp, #16]"]);

    let frame = AAPCS64.frame(&allocation.needs(), Mode::DEFAULT).unwrap();
    assert_eq!(Vec::from_iter(frame.saves().map(|save| save.reg)), [Reg::X19, Reg::LR, Reg::D8]);
    assert!(frame.slots == 16 && frame.saves().all(|save| save.offset >= 32));
}

#[test]
fn a_constant_is_made_again_and_slots_are_shared() {
    let target = machines::riscv(true);
    let mut body = Body::new();
    let constant = body.value(riscv::Class::GPR);
    body.constant(constant, 7);
    for _ in 0..3 {
        let value = defined(&mut body, riscv::Class::GPR);
        body.push_clobbering([Operand::read(constant)], &target.clobbers);
        body.push([Operand::read(value)]);
    }
    let allocation = allocate(&target.machine, &body);
    let count = |is_counted: fn(Source<riscv::RiscV>) -> bool| {
        allocation.steps().iter().filter(|it| is_counted(it.src)).count()
    };
    assert_eq!(count(|src| src == Source::Constant(7)), 3);
    assert_eq!(count(|src| matches!(src, Source::Slot(_))), 3);
    assert_eq!(allocation.stack(), 0..8);
}

#[test]
fn what_a_loop_does_not_read_is_spilled_around_it() {
    use riscv::Class::GPR;
    let mut body = Body::new();
    let idle = [(); 3].map(|()| defined(&mut body, GPR));
    let start = defined(&mut body, GPR);
    let [counter, next] = [(); 2].map(|()| body.value(GPR));
    let [header, turn, exit] = [body.block([counter]), body.block([]), body.block([])];
    body.push([]);
    body.edge(header, [start]);
    body.start(header);
    body.push([Operand::read(counter)]);
    body.edge(exit, []);
    body.edge(turn, []);
    body.start(exit);
    body.push(idle.map(Operand::read));
    body.start(turn);
    let busy = [(); 3].map(|()| defined(&mut body, GPR));
    body.push(busy.into_iter().chain([counter]).map(Operand::read).chain([Operand::def(next)]));
    body.push([]);
    body.edge(header, [next]);

    let allocation = allocate(&machines::riscv(true).machine, &body);
    let in_loop = [header, turn].into_iter().flat_map(|it| body.insts(it));
    assert_eq!(in_loop.flat_map(|inst| allocation.before(inst)).count(), 0);
    assert_eq!(allocation.steps().iter().filter(|it| matches!(it.dst, Place::Slot(_))).count(), 3);
}

#[test]
fn only_what_the_mode_has_is_allocated() {
    use regdef_targets::riscv32::{Base, Class, Mode, Reg, moves};
    let mover = Mover::new(moves::all(), Mode::DEFAULT.with_base(Base::E));
    let machine = Machine::new(mover).with_reserved([Reg::X2]);
    let mut body = Body::new();
    let values = [(); 20].map(|()| defined(&mut body, Class::GPR));
    values.into_iter().for_each(|value| _ = body.push([Operand::read(value)]));
    let allocation = allocate(&machine, &body);
    assert!(allocation.used().covers(Reg::X15) && !allocation.used().overlaps(Reg::X16));
    assert!(!allocation.stack().is_empty());
}

#[test]
fn a_scattered_part_of_a_spilled_tuple_is_gathered() {
    use regdef_targets::aarch64::{Class, Reg};
    let target = machines::aarch64(false);
    let mut body = Body::new();
    let triple = defined(&mut body, Class::QQQ);
    let [doubles, quad] = [Class::DD, Class::FPR128].map(|class| body.value(class));
    let low_halves = Reg::Q0_Q1_Q2.sub_reg_index(Reg::D1_D2).unwrap();
    body.push_clobbering([], &target.clobbers);
    body.extract(doubles, triple, low_halves);
    body.extract(quad, triple, low_halves);
    body.push([doubles, quad, triple].map(Operand::read));
    assert_eq!(crate::run::first_difference(&body, &allocate(&target.machine, &body), 0), None);
}

#[test]
fn packing_a_bank_spares_an_operand_that_dies_outside_it() {
    use machines::z80::{Class, Reg};
    let mut body = Body::new();
    let [dying, byte, first, second] =
        [Class::Byte, Class::Byte, Class::Word, Class::Word].map(|it| body.value(it));
    let places = [(dying, Reg::A), (byte, Reg::B), (first, Reg::DE), (second, Reg::HL)];
    body.push(places.map(|(value, reg)| Operand::def(value).fixed(reg)));
    let word = body.value(Class::Word);
    body.push([Operand::read(dying), Operand::early_def(word)]);
    body.push([byte, first, second, word].map(Operand::read));
    allocate(&machines::z80::target(false).machine, &body);
}

#[test]
fn the_stack_and_frame_pointers_hold_no_value_and_the_latter_is_saved() {
    use regdef_targets::x86_64::moves::{self, Vectors};
    use regdef_targets::x86_64::{Class, Mode, Reg, abi::SYSV};
    let mover = Mover::new(moves::all(Vectors::Sse2), Mode::DEFAULT);
    let machine = Machine::new(mover).with_frame_pointer(Reg::RBP);
    assert_eq!(*machine.reserved(), [Reg::RSP, Reg::RBP, Reg::RIP].into());

    let mut body = Body::new();
    defined(&mut body, Class::GR64);
    let needs = allocate(&machine, &body).needs();
    let frame = SYSV.frame(&needs, Mode::DEFAULT).unwrap();
    assert!(!needs.calls && frame.saves().map(|save| save.reg).eq([Reg::RBP]));
}

/// Spills a value of each class around an instruction that clobbers everything.
fn spilled<F: RegisterFile>(machine: &Machine<F>, classes: &[F::Class], own: u32) -> Allocation<F> {
    let mut body = Body::new();
    let values = Vec::from_iter(classes.iter().map(|class| defined(&mut body, *class)));
    body.push_clobbering([], &classes.iter().flat_map(|it| it.members()).copied().collect());
    body.push(values.into_iter().map(Operand::read));
    body.reserve_stack(own);
    allocate(machine, &body)
}

#[test]
fn no_slot_lies_in_the_shadow_space_of_a_callee() {
    use regdef_targets::x86_64::moves::{self, Vectors};
    use regdef_targets::x86_64::{Class, Mode, abi::WIN64};
    let machine = Machine::new(Mover::new(moves::all(Vectors::Sse2), Mode::DEFAULT));
    let allocation = spilled(&machine.with_convention(&WIN64), &[Class::VR128], 0);
    let frame = WIN64.frame(&allocation.needs(), Mode::DEFAULT).unwrap();
    assert_eq!((allocation.stack(), frame.slots), (32..48, 32));
}

#[test]
fn a_frame_that_grows_up_has_room_for_every_slot() {
    use amdgpu::Class::{VGPR_32, VReg_128};
    let convention = amdgpu::abi::function("gfx900".parse().unwrap());
    let machine = gfx900(256).with_convention(convention);
    let allocation = spilled(&machine, &[VGPR_32, VReg_128], 4);
    let frame = convention.frame(&allocation.needs(), machine.mode()).unwrap();
    assert_eq!(allocation.stack(), 4..24);
    assert_eq!(frame.slots, frame.incoming);
    assert!(frame.saves().all(|save| save.cfa_offset >= 24) && frame.bytes > 24);
}
