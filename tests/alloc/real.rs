//! Small forms of what real programs showed.

use crate::cases::{allocate, code, defined, gfx900};
use crate::{machines, shapes};
use regdef::UnitSet;
use regdef::moves::{Mover, Place, Source};
use regdef::prelude::*;
use regdef_alloc::{
    Allocation, Allocator, Block, Body, Edit, Function, Inst, Machine, Operand, Value,
};
use regdef_targets::aarch64::{self, AArch64, Class::*, Reg::*, SubIdx, abi::AAPCS64};
use regdef_targets::{amdgpu, riscv, x86_64};

fn arm64() -> Machine<AArch64> {
    Machine::new(Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT))
        .with_convention(&AAPCS64)
}

fn x86() -> Machine<x86_64::X86_64> {
    let moves = x86_64::moves::all(x86_64::moves::Vectors::Sse2);
    Machine::new(Mover::new(moves, x86_64::Mode::DEFAULT)).with_convention(&x86_64::abi::SYSV)
}

fn call(body: &mut Body<AArch64>) -> Inst {
    body.push_clobbering([], &AAPCS64.clobbers(aarch64::Mode::DEFAULT))
}

fn x86_clobbers() -> UnitSet<x86_64::X86_64> {
    x86_64::abi::SYSV.clobbers(x86_64::Mode::DEFAULT)
}

/// A new value, which an instruction of its own defines in `reg`.
pub fn fixed<F: RegisterFile>(body: &mut Body<F>, class: F::Class, reg: F::Reg) -> Value {
    let value = body.value(class);
    body.push([Operand::def(value).fixed(reg)]);
    value
}

fn fork<F: RegisterFile>(body: &mut Body<F>, uses: &[Value], count: usize) -> Vec<Block> {
    body.push(uses.iter().copied().map(Operand::read));
    let arms = Vec::from_iter((0..count).map(|_| body.block([])));
    arms.iter().for_each(|arm| body.edge(*arm, []));
    arms
}

fn jump<F: RegisterFile>(body: &mut Body<F>, to: Block, arguments: &[Value]) {
    body.push([]);
    body.edge(to, arguments.iter().copied());
}

/// `if c { .. }`. Gives the arm that `fill` fills.
fn sometimes<F: RegisterFile>(body: &mut Body<F>, fill: impl FnOnce(&mut Body<F>)) -> Block {
    let (arms, join) = (fork(body, &[], 2), body.block([]));
    body.start(arms[0]);
    fill(body);
    jump(body, join, &[]);
    body.start(arms[1]);
    jump(body, join, &[]);
    body.start(join);
    arms[0]
}

/// The block of each edit.
fn edited<F: RegisterFile>(body: &Body<F>, allocation: &Allocation<F>) -> Vec<Block> {
    let blocks = (0..body.block_count() as u32).map(Block);
    let edits =
        |block| body.insts(block).flat_map(|inst| allocation.edits(inst)).map(move |_| block);
    blocks.flat_map(edits).collect()
}

#[test]
fn the_parameters_of_a_loop_are_stored_only_in_the_arm_that_calls() {
    use x86_64::Class::GR64;
    let mut body = Body::new();
    let first = [(); 10].map(|()| defined(&mut body, GR64));
    let params = [(); 10].map(|()| body.value(GR64));
    let header = body.block(params);
    jump(&mut body, header, &first);
    body.start(header);
    let arms = fork(&mut body, &params[..1], 30);
    for (nth, &arm) in arms.iter().enumerate() {
        body.start(arm);
        let mut next = params;
        next[nth % 10] = body.value(GR64);
        body.push([Operand::read(params[nth % 10]), Operand::def(next[nth % 10]).tied(0)]);
        if nth == 7 {
            body.push_clobbering([], &x86_clobbers());
        }
        jump(&mut body, header, &next);
    }
    let blocks = edited(&body, &allocate(&x86(), &body));
    assert!(!blocks.is_empty() && blocks.iter().all(|block| *block == arms[7]), "{blocks:?}");
}

#[test]
fn an_argument_moves_once_for_ten_calls_that_may_happen() {
    use x86_64::{Class::GR64, Reg::RDI};
    let mut body = Body::new();
    let argument = fixed(&mut body, GR64, RDI);
    for _ in 0..10 {
        sometimes(&mut body, |body| _ = body.push_clobbering([], &x86_clobbers()));
    }
    body.push([Operand::read(argument)]);
    assert_eq!(code(&allocate(&x86(), &body)), ["mov rbx, rdi"]);
}

#[test]
fn a_cold_call_costs_the_hot_path_nothing() {
    for frequency in [None, Some(0.01)] {
        let mut body = Body::new();
        let value = fixed(&mut body, GPR64, X0);
        let cold = sometimes(&mut body, |body| _ = call(body));
        body.push([Operand::read(value).fixed(X0)]);
        frequency.into_iter().for_each(|frequency| body.set_frequency(cold, frequency));
        assert_eq!(edited(&body, &allocate(&arm64(), &body)), [cold; 2]);
    }
}

#[test]
fn values_that_outlive_a_switch_of_calls_are_spilled_around_all_of_it() {
    let mut body = Body::new();
    let values = [(); 12].map(|()| defined(&mut body, x86_64::Class::GR64));
    let join = body.block([]);
    for (nth, arm) in fork(&mut body, &[], 31).into_iter().enumerate() {
        body.start(arm);
        if nth > 0 {
            body.push_clobbering([], &x86_clobbers());
        }
        jump(&mut body, join, &[]);
    }
    body.start(join);
    values.iter().for_each(|value| _ = body.push([Operand::read(*value)]));
    let steps = code(&allocate(&x86(), &body));
    assert!(steps.len() <= 14, "{steps:?}");
}

#[test]
fn one_value_for_two_parameters_is_copied_before_the_loop() {
    let mut body = Body::new();
    let zero = defined(&mut body, GPR64);
    let [count, sum, next_count, next_sum] = [GPR64; 4].map(|class| body.value(class));
    let header = body.block([count, sum]);
    jump(&mut body, header, &[zero, zero]);
    body.start(header);
    body.push([Operand::read(sum), Operand::read(count), Operand::def(next_sum)]);
    body.push([Operand::read(count), Operand::def(next_count)]);
    let arms = fork(&mut body, &[next_count], 2);
    body.start(arms[0]);
    jump(&mut body, header, &[next_count, next_sum]);
    body.start(arms[1]);
    body.push([Operand::read(next_sum)]);
    assert_eq!(edited(&body, &allocate(&arm64(), &body)), [Block(0)]);
}

#[test]
fn a_fixed_use_draws_its_value_there_through_joins_and_copies() {
    let mut body = Body::new();
    let result = body.value(GPR64);
    let join = body.block([result]);
    for arm in fork(&mut body, &[], 2) {
        body.start(arm);
        let value = defined(&mut body, GPR64);
        jump(&mut body, join, &[value]);
    }
    body.start(join);
    body.push([Operand::read(result).fixed(X5)]);
    assert_eq!(code(&allocate(&arm64(), &body)), [""; 0]);

    let mut body = Body::new();
    let (bits, float) = (fixed(&mut body, GPR64, X3), body.value(FPR64));
    body.copy(float, bits);
    body.push([Operand::read(float).fixed(D6)]);
    assert_eq!(code(&allocate(&arm64(), &body)), ["fmov d6, x3"]);
}

#[test]
fn a_constant_is_made_once_where_it_is_needed() {
    let mut body = Body::new();
    let constant = body.value(GPR64);
    body.constant(constant, 42);
    call(&mut body);
    let used = body.push([Operand::read(constant)]);
    let allocation = allocate(&arm64(), &body);
    assert_eq!((allocation.steps().len(), allocation.before(used).len()), (1, 1));
    assert!(!allocation.used().overlaps(X19));

    let mut body = Body::new();
    let zero = body.value(FPR128);
    body.constant(zero, 0);
    body.push([Operand::read(zero)]);
    let steps = code(&allocate(&arm64(), &body));
    assert_eq!(steps.len(), 1, "{steps:?}");
}

#[test]
fn an_address_is_made_outside_a_loop_and_again_after_a_call() {
    let mut body = Body::new();
    let address = body.value(GPR64);
    let made_by = body.rematerialisable(address);
    let header = body.block([]);
    jump(&mut body, header, &[]);
    body.start(header);
    let arms = fork(&mut body, &[address], 2);
    body.start(arms[0]);
    jump(&mut body, header, &[]);
    body.start(arms[1]);
    call(&mut body);
    let last = body.push([Operand::read(address).fixed(X2)]);
    let allocation = allocate(&arm64(), &body);
    assert_eq!(edited(&body, &allocation), [Block(0), arms[1]]);
    assert!(allocation.edits(last).eq([Edit::Rematerialise { inst: made_by, reg: X2 }]));
}

#[test]
fn widening_and_replacing_parts_take_no_move() {
    let mut body = Body::new();
    let (narrow, wide) = (defined(&mut body, GPR32), body.value(GPR64));
    body.build(wide, [(SubIdx::sub_32, narrow)]);
    body.push([Operand::read(wide)]);
    body.push([Operand::read(narrow), Operand::read(wide)]);
    assert_eq!(code(&allocate(&arm64(), &body)), [""; 0]);

    use amdgpu::Class::{VGPR_32, VReg_64, VReg_128};
    use amdgpu::SubIdx::{sub0, sub1, sub2};
    let mut body = Body::new();
    let (pair, quad) = (defined(&mut body, VReg_64), body.value(VReg_128));
    body.push_kind(
        regdef_alloc::Kind::Copy,
        [Operand::def(quad), Operand::read(pair).part(sub1).at(sub2)],
    );
    body.push([Operand::read(quad)]);
    let (part, replaced) = (defined(&mut body, VGPR_32), body.value(VReg_128));
    body.insert(replaced, quad, sub0, part);
    body.push([Operand::read(replaced)]);
    assert_eq!(code(&allocate(&gfx900(8), &body)), [""; 0]);
}

#[test]
fn zeros_and_registers_that_hold_no_value_can_be_named() {
    let mut body = Body::new();
    let [zero, lost] = [GPR64, GPR32].map(|class| body.value(class));
    body.constant(zero, 0);
    let inst = body.push([Operand::read(zero).fixed(XZR), Operand::def(lost).fixed(WZR)]);
    assert_eq!(allocate(&arm64(), &body).regs(inst), [XZR, WZR]);
    let any = body.push([Operand::read(zero)]);
    let allocation = allocate(&arm64().with_zero(XZR), &body);
    assert_eq!((allocation.regs(any), allocation.steps().len()), (&[XZR][..], 0));

    let mut body = Body::new();
    let zero = fixed(&mut body, GPR32, WZR);
    body.push([Operand::read(zero).fixed(W3)]);
    assert_eq!(code(&allocate(&arm64(), &body)), ["mov w3, wzr"]);

    let mut body = Body::new();
    let zero = body.value(riscv::Class::GPR);
    body.constant(zero, 0);
    body.push([Operand::read(zero).fixed(riscv::Reg::X0)]);
    assert_eq!(code(&allocate(&machines::riscv(false).machine, &body)), [""; 0]);

    let mut body = Body::new();
    for (class, reg) in
        [(x86_64::Class::RST, x86_64::Reg::ST0), (x86_64::Class::CCR, x86_64::Reg::EFLAGS)]
    {
        let value = fixed(&mut body, class, reg);
        body.push([Operand::read(value).fixed(reg)]);
    }
    assert_eq!(code(&allocate(&x86(), &body)), [""; 0]);
}

#[test]
fn the_operands_with_the_least_choice_get_theirs() {
    use x86_64::Class::{GR8_ABCD_L, GR64};
    let mut body = Body::new();
    let values = [[GR64; 4], [GR8_ABCD_L; 4]].concat().into_iter().map(|class| body.value(class));
    let values = Vec::from_iter(values);
    body.push(values.iter().copied().map(Operand::def));
    body.push(values.iter().copied().map(Operand::read));
    assert_eq!(code(&allocate(&x86(), &body)), [""; 0]);
}

#[test]
fn a_value_is_copied_to_a_register_that_has_the_part_that_is_taken() {
    use x86_64::{Class::GR32, Reg::EDI, SubIdx::sub_8bit_hi};
    let mut body = Body::new();
    let value = fixed(&mut body, GR32, EDI);
    body.push([Operand::read(value).part(sub_8bit_hi)]);
    assert_eq!(code(&allocate(&x86(), &body)), ["mov eax, edi"]);
}

#[test]
fn a_jump_has_a_temporary_and_a_call_has_results_on_the_stack() {
    use x86_64::Class::GR64;
    let mut body = Body::new();
    let results = [(); 20].map(|()| body.value(GR64));
    let call =
        body.push_clobbering(results.map(|value| Operand::def(value).or_slot()), &x86_clobbers());
    let params = [(); 20].map(|()| body.value(GR64));
    let join = body.block(params);
    for arm in fork(&mut body, &[], 2) {
        body.start(arm);
        let temporary = body.value(GR64);
        body.push([Operand::def(temporary)]);
        body.edge(join, results);
    }
    body.start(join);
    params.iter().for_each(|param| _ = body.push([Operand::read(*param)]));
    let allocation = allocate(&x86(), &body);
    let in_slots = allocation.places(call).filter(|place| matches!(place, Place::Slot(_))).count();
    assert!((5..20).contains(&in_slots), "{in_slots}");
}

#[test]
fn a_load_is_folded_where_an_operand_may_be_in_a_slot() {
    let mut body = Body::new();
    let value = defined(&mut body, x86_64::Class::VR128);
    body.push_clobbering([], &x86_clobbers());
    let used = body.push([Operand::read(value).or_slot()]);
    let allocation = allocate(&x86(), &body);
    let [store] = allocation.steps() else { panic!("{:?}", code(&allocation)) };
    assert!(allocation.places(used).eq([store.dst]));
}

#[test]
fn the_low_part_of_a_scalable_value_lives_through_a_call() {
    for is_extracted in [false, true] {
        let mut body = Body::new();
        let (vector, low) = (defined(&mut body, ZPR), body.value(FPR64));
        body.push([Operand::read(vector)]);
        sometimes(&mut body, |body| _ = call(body));
        if is_extracted {
            body.extract(low, vector, SubIdx::dsub);
        }
        body.push([if is_extracted {
            Operand::read(low)
        } else {
            Operand::read(vector).part(SubIdx::dsub)
        }]);
        assert!(allocate(&arm64(), &body).steps().len() <= 2);
    }
}

#[test]
fn an_undefined_value_costs_no_step() {
    let mut body = Body::new();
    let [undefined, param, result] = [GPR64; 3].map(|class| body.value(class));
    body.undefined(undefined);
    call(&mut body);
    let join = body.block([param]);
    for (nth, arm) in fork(&mut body, &[undefined], 2).into_iter().enumerate() {
        body.start(arm);
        let argument = if nth == 0 { undefined } else { defined(&mut body, GPR64) };
        jump(&mut body, join, &[argument]);
    }
    body.start(join);
    body.push([Operand::read(undefined), Operand::def(result).tied(0), Operand::read(param)]);
    assert_eq!(code(&allocate(&arm64(), &body)), [""; 0]);
}

#[test]
fn a_labelled_value_is_found_at_each_call() {
    let mut body = Body::new();
    let pointer = fixed(&mut body, FPR128, Q3);
    let before = body.push([]);
    let during = call(&mut body);
    let after = body.push([Operand::read(pointer).fixed(Q1)]);
    body.push([]);
    body.label(pointer);
    let allocation = allocate(&arm64(), &body);
    let places = |inst| {
        let all = allocation
            .locations()
            .iter()
            .filter(|location| location.insts.clone().any(|at| at == inst));
        Vec::from_iter(all.map(|location| location.place))
    };
    let slot = Source::from(allocation.steps()[0].dst);
    assert_eq!(
        [before, during, after].map(places),
        [vec![Q3.into(), slot], vec![slot], vec![slot, Q1.into()]]
    );
    assert_eq!(places(Inst(after.0 + 1)), []);
}

#[test]
fn a_labelled_part_of_a_spaced_tuple_is_found_in_its_slot() {
    use regdef_targets::arm::{Class, SubIdx};
    let mut body = Body::new();
    let (pair, second) = (defined(&mut body, Class::DPairSpc), body.value(Class::DPR));
    body.extract(second, pair, SubIdx::dsub_2);
    let call = body.push_clobbering([], &Class::DPR.members().into());
    body.push([pair, second].map(Operand::read));
    body.label(second);
    let allocation = allocate(&machines::arm(false).machine, &body);
    let at_call = allocation.locations().iter().find(|location| location.insts.start == call);
    assert_eq!(at_call.unwrap().place, regdef::moves::Slot::new(8, 8).into());
}

#[test]
fn the_busiest_value_gets_the_register_that_costs_least() {
    regdef::register_file! {
        struct Cpu;
        reg FAR { bits = 8, cost = 1 }
        reg NEAR { bits = 8 }
        class Byte { regs = [FAR, NEAR] }
    }
    let mut body = Body::<Cpu>::new();
    let [idle, busy] = [(); 2].map(|()| defined(&mut body, Class::Byte));
    let header = body.block([]);
    jump(&mut body, header, &[]);
    body.start(header);
    let arms = fork(&mut body, &[busy], 2);
    body.start(arms[0]);
    jump(&mut body, header, &[]);
    body.start(arms[1]);
    let last = body.push([idle, busy].map(Operand::read));
    let allocation = allocate(&Machine::new(Mover::new([], Mode::DEFAULT)), &body);
    assert_eq!(allocation.regs(last), [Reg::FAR, Reg::NEAR]);
}

#[test]
fn every_shape_is_allocated_rightly() {
    let machine = machines::riscv(false).machine;
    for (name, shape) in shapes::ALL {
        assert_eq!(
            crate::run::first_difference(&shape(40), &allocate(&machine, &shape(40)), 1),
            None,
            "{name}"
        );
    }
}

/// So much is live here that the long ranges are demoted to their slots.
#[test]
fn values_that_live_through_as_many_blocks_are_stored_and_loaded_once() {
    let size = 1500;
    let moves = riscv::moves::all().map(|by| by.with_far_reach());
    let machine = Machine::new(Mover::new(moves, riscv::Mode::DEFAULT));
    let body = shapes::ALL[4].1(size);
    let allocation = Allocator::new(&machine).run(&body).unwrap();
    let stored = allocation
        .steps()
        .iter()
        .filter(|step| step.dst.reg().is_none())
        .map(|step| Source::from(step.dst));
    let loaded =
        allocation.steps().iter().filter(|step| step.dst.reg().is_some()).map(|step| step.src);
    assert_eq!(Vec::from_iter(stored.clone()), Vec::from_iter(loaded));
    assert_eq!(std::collections::HashSet::<_>::from_iter(stored).len(), size);
}
