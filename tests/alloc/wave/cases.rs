//! Small kernels, each for one thing that a wave needs.

use super::generate::Draft;
use super::*;
use regdef::UnitSet;
use regdef::moves::{Place, Source};
use regdef_alloc::{Block, Body, Function, Inst, Operand, Value};
use regdef_targets::amdgpu::{SubIdx, Usage, Wave};

fn kernel(name: &str, waves: u32) -> Machine<Amdgpu> {
    subtarget(name).machine(amdgpu::Function::kernel(waves)).unwrap()
}

fn allocate(machine: &Machine<Amdgpu>, draft: &Draft) -> Allocation<Amdgpu> {
    prove(&mut Allocator::new(machine), machine, draft)
}

fn code(allocation: &Allocation<Amdgpu>) -> Vec<String> {
    allocation.steps().iter().map(ToString::to_string).collect()
}

fn has(allocation: &Allocation<Amdgpu>, text: &str) -> bool {
    code(allocation).iter().any(|line| line.contains(text))
}

fn define(draft: &mut Draft, class: Class, count: usize) -> Vec<Value> {
    (0..count).map(|_| draft.define(class, &[])).collect()
}

fn read_each(draft: &mut Draft, values: &[Value]) {
    for &value in values {
        draft.body.push([Operand::read(value)]);
    }
}

fn refusal(machine: &Machine<Amdgpu>, text: &str) -> ErrorKind<Amdgpu> {
    let body: Body<Amdgpu> = format!("version 1\nclobbers mask = EXEC\n{text}").parse().unwrap();
    Allocator::new(machine).run(&body).unwrap_err().kind
}

fn usage(allocation: &Allocation<Amdgpu>) -> Usage {
    allocation.used().into()
}

/// Scalars are spilled under one mask, and reloaded under another.
fn scalars_across_a_change_of_mask() -> Draft {
    let mut draft = Draft::new(Wave::W64, true);
    draft.body.push([]);
    let scalars = define(&mut draft, Class::SGPR_32, 12);
    let condition = draft.compare(&[]);
    draft.narrow(condition);
    read_each(&mut draft, &scalars);
    draft
}

#[test]
fn a_scalar_is_spilled_to_a_lane_whatever_the_mask_is() {
    let gfx900 = subtarget("gfx900");
    let plain = Machine::new(Mover::new(amdgpu::moves::all(gfx900), gfx900.mode()));
    let draft = scalars_across_a_change_of_mask();
    for machine in [plain, kernel("gfx900", 1)].map(|it| it.with_budget(Class::SGPR_32, 10)) {
        let allocation = allocate(&machine, &draft);
        assert!(has(&allocation, "v_writelane_b32 v0, s") && has(&allocation, "v_readlane_b32 s"));
        assert!(allocation.stack().is_empty() && allocation.lane_registers()[0].reg == Reg::VGPR0);

        let naive = Allocator::new(&one_lane_machine(&machine)).run(&draft.body).unwrap();
        assert!(has(&naive, "v_readfirstlane_b32"));
        assert_eq!(
            check(&machine, &draft.body, &naive).unwrap_err().kind,
            CheckErrorKind::WrongValue
        );
        assert!((0..20).any(|seed| draft.first_difference(&naive, seed).is_some()));
    }
}

#[test]
fn the_checker_rejects_a_wrong_lane_and_a_shared_register() {
    let machine = kernel("gfx900", 1).with_budget(Class::SGPR_32, 10);
    let mut draft = scalars_across_a_change_of_mask();
    let vector = draft.body.value(Class::VGPR_32);
    let last = draft.body.push([Operand::def(vector)]);
    let allocation = allocate(&machine, &draft);
    let spill = (0..)
        .map(Inst)
        .find(|inst| allocation.before(*inst).iter().any(|step| step.lane.is_some()))
        .unwrap();
    for (lane, kind) in [
        (Some(63), CheckErrorKind::WrongValue),
        (Some(64), CheckErrorKind::Lanes),
        (None, CheckErrorKind::Lanes),
    ] {
        let mut damaged = allocation.clone();
        damaged.before_mut(spill)[0].lane = lane;
        assert_eq!(check(&machine, &draft.body, &damaged).unwrap_err().kind, kind);
    }
    let mut damaged = allocation.clone();
    damaged.regs_mut(last)[0] = allocation.lane_registers()[0].reg;
    assert_eq!(check(&machine, &draft.body, &damaged).unwrap_err().kind, CheckErrorKind::Lanes);
}

/// A value comes in `v0`, the arm needs that for another, and the join wants the value in `v1`.
fn value_that_changes_its_register(is_declared: bool) -> (Draft, Block) {
    let mut draft = Draft::new(Wave::W64, is_declared);
    let [value, other, param] = [(); 3].map(|()| draft.body.value(Class::VGPR_32));
    let join = draft.body.block([param]);
    draft.body.push([Operand::def(value).fixed(Reg::VGPR0)]);
    let condition = draft.compare(&[value]);
    let saved = draft.narrow(condition);
    draft.diverge(join, &[value]);
    draft.body.push([Operand::def(other).fixed(Reg::VGPR0)]);
    draft.body.push([Operand::read(value).fixed(Reg::VGPR1)]);
    draft.jump(join, &[other]);
    draft.body.start(join);
    draft.restore(saved);
    draft
        .body
        .push([Operand::read(value).fixed(Reg::VGPR1), Operand::read(param).fixed(Reg::VGPR0)]);
    let skip = draft.body.successors(Block(0))[1];
    (draft, skip)
}

#[test]
fn no_vector_move_lands_on_the_edge_that_skips_an_if() {
    let machine = kernel("gfx900", 1);
    let [(draft, skip), (bare, _)] = [true, false].map(value_that_changes_its_register);
    let on_the_edge =
        |allocation: &Allocation<Amdgpu>| allocation.before(draft.body.insts(skip).start).len();
    let allocation = allocate(&machine, &draft);
    assert_eq!((on_the_edge(&allocation), allocation.steps().len()), (0, 1));
    assert!(draft.body.to_string().contains("waiting"));
    assert_eq!(
        draft.body.to_string().parse::<Body<Amdgpu>>().unwrap().waiting_successor(Block(0)),
        Some(1)
    );

    // For one lane, the edge is as good a place as any.
    let mut bare = bare;
    bare.body.set_frequency(skip, 0.01);
    bare.body.set_frequency(draft.body.successors(Block(0))[0], 0.01);
    let naive = Allocator::new(&one_lane_machine(&machine)).run(&bare.body).unwrap();
    assert!(on_the_edge(&naive) > 0);
    assert!((0..20).any(|seed| draft.first_difference(&naive, seed).is_some()));
    for body in [&draft.body, &bare.body] {
        assert_eq!(check(&machine, body, &naive).unwrap_err().kind, CheckErrorKind::Lanes);
    }
    let error = Allocator::new(&machine).run(&bare.body).unwrap_err();
    assert_eq!(error.kind, ErrorKind::UndeclaredDivergence(Inst(2)));
}

/// `body` is refused for `write`, and the answer for one lane fails the check.
#[track_caller]
fn assert_is_undeclared(body: &Body<Amdgpu>, bare: &Body<Amdgpu>, write: Inst) {
    let machine = kernel("gfx900", 1);
    let error = Allocator::new(&machine).run(body).unwrap_err();
    assert_eq!(error.kind, ErrorKind::UndeclaredDivergence(write));
    let naive = Allocator::new(&one_lane_machine(&machine)).run(bare).unwrap();
    assert_eq!(check(&machine, body, &naive).unwrap_err().kind, CheckErrorKind::Lanes);
}

/// Narrows the mask with no branch, and then has `value` change its register.
fn move_under_a_narrower_mask(draft: &mut Draft, value: Value) -> Inst {
    let write = draft.body.push_clobbering([], &UnitSet::from([Reg::EXEC]));
    draft.body.push([Operand::read(value).fixed(Reg::VGPR0)]);
    draft.body.push([Operand::read(value).fixed(Reg::VGPR1)]);
    write
}

#[test]
fn a_rejoin_may_restore_the_lanes_of_an_undeclared_write() {
    let [(draft, write), (bare, _)] = [true, false].map(|is_declared| {
        let mut draft = Draft::new(Wave::W64, is_declared);
        let join = draft.body.block([]);
        let value = draft.define(Class::VGPR_32, &[]);
        let condition = draft.compare(&[value]);
        let saved = draft.narrow(condition);
        draft.diverge(join, &[]);
        let write = move_under_a_narrower_mask(&mut draft, value);
        draft.jump(join, &[]);
        draft.body.start(join);
        draft.restore(saved);
        draft.body.push([Operand::read(value)]);
        (draft, write)
    });
    assert_is_undeclared(&draft.body, &bare.body, write);
}

#[test]
fn the_first_instruction_may_narrow_the_mask() {
    let body: Body<Amdgpu> = "version 1
        clobbers mask = EXEC
        block0:
            op def v0:VGPR_32 fixed=VGPR0, clobbers mask
            op use v0 fixed=VGPR1, def v1:VGPR_32 fixed=VGPR0
            op clobbers mask
            op use v0, use v1"
        .parse()
        .unwrap();
    assert_is_undeclared(&body, &body, Inst(0));
}

#[test]
fn no_vector_value_is_made_after_a_step_that_writes_the_mask() {
    let body: Body<Amdgpu> = "version 1
        clobbers mask = EXEC
        block0:
            op def v0:SReg_64
            remat def v1:VGPR_32
            op use v0 fixed=EXEC, use v1
            op clobbers mask
            op use v1"
        .parse()
        .unwrap();
    assert_is_undeclared(&body, &body, Inst(2));
}

#[test]
fn a_kernel_spills_through_its_own_descriptor() {
    let (gfx900, function) = (subtarget("gfx900"), amdgpu::Function::kernel(10));
    let mut draft = Draft::new(Wave::W64, true);
    let mut values = vec![draft.define(Class::SGPR_128, &[])];
    values.extend(define(&mut draft, Class::VGPR_32, 25));
    values.reverse();
    read_each(&mut draft, &values);
    let allocation = allocate(&gfx900.machine(function).unwrap(), &draft);
    let descriptor = gfx900.fixed_registers(function).unwrap().scratch_descriptor.unwrap();
    assert_eq!(allocation.regs(Inst(0)), [Reg::SGPR0_SGPR1_SGPR2_SGPR3]);
    assert_eq!(allocation.steps().len(), 2);
    assert!(
        code(&allocation)
            .iter()
            .all(|line| line.ends_with(&format!("off, {descriptor}, 0 offset:0")))
    );
}

fn vectors_across_a_call(name: &str, count: usize) -> Draft {
    let subtarget = subtarget(name);
    let mut draft = Draft::new(subtarget.wave(), true);
    let values = define(&mut draft, Class::VGPR_32, count);
    draft.body.push_clobbering([], &amdgpu::abi::function(subtarget).clobbers(subtarget.mode()));
    read_each(&mut draft, &values);
    draft
}

#[test]
fn the_slots_of_a_function_that_calls_lie_past_its_arguments_in_its_own_frame() {
    let gfx900 = subtarget("gfx900");
    let (convention, mode) = (amdgpu::abi::function(gfx900), gfx900.mode());
    let plain =
        Machine::new(Mover::new(amdgpu::moves::all(gfx900), mode)).with_convention(convention);
    let mut draft = vectors_across_a_call("gfx900", 113);
    draft.body.reserve_stack(12);
    for machine in [plain, gfx900.machine(amdgpu::Function::callable(1)).unwrap()] {
        let mut allocation = allocate(&machine, &draft);
        assert!(has(&allocation, "s[0:3], s33 offset:12") && !has(&allocation, "s32"));
        let frame = convention.frame(&allocation.needs(), mode).unwrap();
        assert_eq!(frame.slots, frame.incoming);
        assert!(frame.saves().all(|save| save.cfa_offset >= allocation.stack().end as i32));
        assert!(frame.saves().any(|save| save.reg == Reg::SGPR33));

        for inst in draft.body.insts(Block(0)) {
            allocation
                .before_mut(inst)
                .iter_mut()
                .for_each(|step| step.by = step.by.replacing(Reg::SGPR33, Reg::SGPR32));
        }
        assert_eq!(
            check(&machine, &draft.body, &allocation).unwrap_err().kind,
            CheckErrorKind::Step
        );
    }
}

#[test]
fn a_function_saves_all_the_lanes_of_its_spilled_scalars() {
    let gfx900 = subtarget("gfx900");
    let mut draft = scalars_across_a_change_of_mask();
    let scalars = define(&mut draft, Class::SGPR_32, 60);
    draft.body.push_clobbering([], &amdgpu::abi::FUNCTION.clobbers(gfx900.mode()));
    read_each(&mut draft, &scalars);
    let allocation = allocate(&gfx900.machine(amdgpu::Function::callable(1)).unwrap(), &draft);
    let [lanes] = allocation.lane_registers() else { panic!() };
    assert_eq!((lanes.reg, lanes.save.map(|slot| slot.bytes)), (Reg::VGPR40, Some(4)));

    // With 24 VGPRs, a call clobbers them all.
    let error =
        Allocator::new(&gfx900.machine(amdgpu::Function::callable(10)).unwrap()).run(&draft.body);
    assert_eq!(error.unwrap_err().kind, ErrorKind::NoLanes(1));
}

#[test]
fn a_pair_is_even_on_gfx90a() {
    let mut draft = Draft::new(Wave::W64, true);
    let values = [Class::VGPR_32, Class::VReg_64].map(|class| draft.body.value(class));
    draft.body.push([Operand::def(values[0]).fixed(Reg::VGPR0)]);
    let def = draft.body.push([Operand::def(values[1])]);
    draft.body.push([Operand::read(values[0]).fixed(Reg::VGPR0), Operand::read(values[1])]);
    let [odd, even] = ["gfx900", "gfx90a"].map(|name| allocate(&kernel(name, 1), &draft));
    assert_eq!([odd.regs(def), even.regs(def)], [[Reg::VGPR1_VGPR2], [Reg::VGPR2_VGPR3]]);
    assert_eq!(
        check(&kernel("gfx90a", 1), &draft.body, &odd).unwrap_err().kind,
        CheckErrorKind::Constraint
    );
}

#[test]
fn no_value_gets_a_register_that_no_move_reaches() {
    let machine = subtarget("gfx1250").machine(amdgpu::Function::callable(1)).unwrap();
    let allocation = allocate(&machine, &vectors_across_a_call("gfx1250", 300));
    assert_eq!(usage(&allocation).vgprs, 256);
}

#[test]
fn half_a_vgpr_moves() {
    for (name, text) in [
        ("gfx1100", "v_mov_b16 v1.l, v0.h"),
        (
            "gfx900",
            "v_mov_b32_sdwa v1, v0 dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1",
        ),
    ] {
        let mut draft = Draft::new(subtarget(name).wave(), true);
        let half = draft.body.value(Class::VGPR_16);
        draft.body.push([Operand::def(half).fixed(Reg::VGPR0_HI16)]);
        draft.body.push([Operand::read(half).fixed(Reg::VGPR1_LO16)]);
        assert_eq!(code(&allocate(&kernel(name, 1), &draft)), [text]);
    }
}

#[test]
fn vgprs_are_spilled_to_agprs_before_memory() {
    let mut draft = Draft::new(Wave::W64, true);
    let values = define(&mut draft, Class::VGPR_32, 30);
    read_each(&mut draft, &values);
    let allocation = allocate(&kernel("gfx908", 10), &draft);
    assert!(has(&allocation, "v_accvgpr_write_b32") && allocation.stack().is_empty());
    assert!(
        !allocate(&kernel("gfx908", 10).with_budget(Class::AGPR_32, 2), &draft).stack().is_empty()
    );
}

#[test]
fn only_the_live_part_of_a_tuple_is_spilled() {
    let mut draft = Draft::new(Wave::W64, true);
    let tuple = draft.define(Class::VReg_128, &[]);
    let next = draft.body.block([]);
    draft.jump(next, &[]);
    draft.body.start(next);
    draft.body.push([Operand::read(tuple)]);
    draft.body.push_clobbering([], &UnitSet::from(Class::VGPR_32.members()));
    draft.body.push([Operand::read(tuple).part(SubIdx::sub2)]);
    draft.body.label(tuple);
    let allocation = allocate(&kernel("gfx900", 1), &draft);
    assert_eq!((allocation.steps().len(), allocation.stack().len()), (2, 4));
    let stored =
        allocation.locations().iter().find(|location| matches!(location.place, Source::Slot(_)));
    assert_eq!(stored.unwrap().part, Some(SubIdx::sub2));
}

#[test]
fn a_value_lives_on_in_a_tuple_that_was_built_from_it() {
    let mut draft = Draft::new(Wave::W64, true);
    let [low, high] = define(&mut draft, Class::VGPR_32, 2)[..] else { panic!() };
    let [first, second] = [(); 2].map(|()| draft.body.value(Class::VReg_64));
    draft.body.build(first, [(SubIdx::sub0, low), (SubIdx::sub1, high)]);
    let other = draft.define(Class::VGPR_32, &[first, low]);
    draft.body.build(second, [(SubIdx::sub0, other), (SubIdx::sub1, high)]);
    read_each(&mut draft, &[second, high]);
    let allocation = allocate(&kernel("gfx900", 1), &draft);
    assert_eq!((code(&allocation), usage(&allocation).vgprs), (vec![], 2));
}

#[test]
fn a_register_that_costs_a_wave_is_taken_only_to_avoid_a_spill() {
    let gfx900 = subtarget("gfx900");
    // Fixed singles leave only odd gaps below `v24`, so a pair fits there only if one of them moves.
    let draft = |singles: usize| {
        let mut draft = Draft::new(Wave::W64, true);
        let values = Vec::from_iter((0..singles).map(|_| draft.body.value(Class::VGPR_32)));
        let regs = Class::VGPR_32.members().iter().skip(1).step_by(2);
        let fixed = values.iter().zip(regs.map(Some).take(12).chain([None; 24]));
        draft.body.push(fixed.map(|(value, reg)| {
            reg.into_iter().copied().fold(Operand::def(*value), Operand::fixed)
        }));
        let pair = draft.define(Class::VReg_64, &[]);
        read_each(&mut draft, &[&[pair], &values[..]].concat());
        draft
    };
    let [fitting, too_many] =
        [12, 23].map(|singles| allocate(&kernel("gfx900", 1), &draft(singles)));
    assert_eq!([&fitting, &too_many].map(|it| gfx900.occupancy(usage(it))), [Some(10), Some(9)]);
    assert!(too_many.stack().is_empty());
    assert!(fitting.steps().iter().all(|step| matches!(step.dst, Place::Reg(_))));
}

#[test]
fn divergence_that_cannot_be_right_is_refused() {
    let machine = kernel("gfx900", 1);
    let fork = "block0:\nop def v0:VGPR_32\nop clobbers mask\nedge block1\nedge block2 waiting\n";
    // The wave would have to go from one arm to the other, and the graph has no such edge.
    let diamond =
        "block1:\nop\nedge block3\nblock2:\nop clobbers mask\nop\nedge block3\nblock3:\nop";
    assert_eq!(refusal(&machine, &format!("{fork}{diamond}")), ErrorKind::NoRejoin);
    let arms = "block1:\nop\nedge block3\nblock2:\nop\nedge block3\nblock3:\n";
    assert_eq!(
        refusal(&machine, &format!("{fork}{arms}op\nedge block4\nblock4:\nop")),
        ErrorKind::NoRejoin
    );
    let too_soon = format!("{fork}{arms}op use v0\nop clobbers mask\nop");
    assert_eq!(refusal(&machine, &too_soon), ErrorKind::LanesWaiting);
    assert_eq!(refusal(&one_lane_machine(&machine), &too_soon), ErrorKind::NoMask);
    let in_slot = refusal(&machine, "block0:\nop def v0:SGPR_32 slot=must");
    assert!(matches!(in_slot, ErrorKind::Unfit(..)));
    let crossing = "block0:\nop def v0:SGPR_32\nedge block1(v0)\nblock1(v1:VGPR_32):\nop use v1";
    assert_eq!(refusal(&machine, crossing), ErrorKind::CrossingEdge);
    let one_for_all =
        "block0:\nop def v0:VGPR_32\nop\nedge block1(v0)\nblock1(v1:SGPR_32):\nop use v1";
    assert_eq!(refusal(&machine, one_for_all), ErrorKind::VectorArgument(Value(1)));
    assert_eq!(refusal(&machine, &format!("{fork}{arms}op use v0\nop")), ErrorKind::NoRejoin);
}

#[test]
fn a_kernel_that_spills_uses_its_scratch_descriptor() {
    let mut draft = Draft::new(subtarget("gfx900").wave(), true);
    let values = define(&mut draft, Class::VGPR_32, 30);
    read_each(&mut draft, &values);
    let allocation = allocate(&kernel("gfx900", 10), &draft);
    assert!(has(&allocation, "off, s[56:59], 0"));
    assert_eq!((usage(&allocation).sgprs, usage(&allocation).vgprs), (60, 24));
}

#[test]
fn a_write_of_the_mask_and_the_condition_code_is_no_call() {
    let gfx900 = subtarget("gfx900");
    let machine = Machine::new(Mover::new(amdgpu::moves::all(gfx900), gfx900.mode()))
        .with_convention(amdgpu::abi::function(gfx900))
        .with_budget(Class::VGPR_32, 8);
    let mut draft = Draft::new(gfx900.wave(), true);
    let values = define(&mut draft, Class::VGPR_32, 12);
    read_each(&mut draft, &values);
    draft.body.push_clobbering([], &UnitSet::from([Reg::EXEC, Reg::SCC]));
    // So the slots are found from the stack pointer, and the checker agrees.
    let allocation = allocate(&machine, &draft);
    assert!(has(&allocation, "s[0:3], s32"), "{:?}", code(&allocation));
}
