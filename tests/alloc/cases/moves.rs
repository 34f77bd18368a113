//! Each step does on the machine what the allocation needs, and `check` rejects one that would not.

use super::{allocate, code, defined};
use crate::machines;
use crate::real::fixed;
use regdef::UnitSet;
use regdef::moves::{Instruction, Mover, Source, Step};
use regdef::prelude::*;
use regdef_alloc::{Allocation, Allocator, Body, CheckErrorKind, ErrorKind, Inst};
use regdef_alloc::{Machine, Operand, check};
use regdef_targets::x86_64::moves::Vectors;
use regdef_targets::{aarch64, amdgpu, riscv, x86_64};

fn rv64() -> Machine<riscv::RiscV> {
    let mover = Mover::new(riscv::moves::all(), riscv::Mode::DEFAULT);
    Machine::new(mover).with_convention(&riscv::abi::LP64D)
}

fn x86(vectors: Vectors) -> Machine<x86_64::X86_64> {
    Machine::new(Mover::new(x86_64::moves::all(vectors), x86_64::Mode::DEFAULT))
}

fn clobber_all<F: RegisterFile>(body: &mut Body<F>, machine: &Machine<F>) {
    body.push_clobbering([], &(UnitSet::all() - *machine.reserved()));
}

/// Why `check` rejects the allocation of `body`, once `damage` has changed the steps before `inst`.
#[track_caller]
fn verdict<F: RegisterFile>(
    machine: &Machine<F>,
    body: &Body<F>,
    inst: Inst,
    damage: impl FnOnce(&mut [Step<F>]),
) -> CheckErrorKind {
    let mut allocation = allocate(machine, body);
    damage(allocation.before_mut(inst));
    check(machine, body, &allocation).unwrap_err().kind
}

fn instruction<F: RegisterFile>(machine: &Machine<F>, mnemonic: &str) -> Instruction<F> {
    *machine.mover().instructions().find(|by| by.mnemonic() == mnemonic).unwrap()
}

#[test]
fn the_low_half_of_a_double_is_boxed_as_it_becomes_a_single() {
    use riscv::{Class, Reg::*, SubIdx};
    let machine = rv64();
    let mut body = Body::new();
    let double = fixed(&mut body, Class::FPR64, F11_D);
    let single = body.value(Class::FPR32);
    let extract = body.extract(single, double, SubIdx::sub_32);
    body.push([Operand::read(single).fixed(F10_F), Operand::read(double)]);
    assert_eq!(code(&allocate(&machine, &body)), ["fmv.x.w a0, fa1", "fmv.w.x fa0, a0"]);

    let by = instruction(&machine, "fmv.s");
    let reads_a_nan = verdict(&machine, &body, extract, |steps| {
        for step in steps {
            (step.dst, step.src, step.by) = (F10_F.into(), F11_F.into(), by);
        }
    });
    assert_eq!(reads_a_nan, CheckErrorKind::WrongValue);
}

#[test]
fn a_truncation_is_free_only_where_a_write_leaves_zeros() {
    let mut body = Body::new();
    let long = defined(&mut body, x86_64::Class::GR64);
    let word = body.value(x86_64::Class::GR32);
    body.extract(word, long, x86_64::SubIdx::sub_32bit);
    body.push([Operand::read(word)]);
    assert_eq!(code(&allocate(&x86(Vectors::Sse2), &body)), [""; 0]);

    let mut body = Body::new();
    let long = fixed(&mut body, riscv::Class::GPR, riscv::Reg::X10);
    let word = body.value(riscv::Class::GPRF32);
    body.extract(word, long, riscv::SubIdx::sub_32);
    body.push([Operand::read(word).fixed(riscv::Reg::X10_W)]);
    assert_eq!(code(&allocate(&rv64(), &body)), ["sext.w a0, a0"]);
}

#[test]
fn a_half_is_boxed_as_a_constant_and_after_a_spill() {
    use riscv::{Class, Reg};
    let machine = rv64();
    let mut body = Body::new();
    let one = body.value(Class::FPR16);
    body.constant(one, 0x3c00);
    let made = body.push([Operand::read(one).fixed(Reg::F10_H)]);
    assert_eq!(code(&allocate(&machine, &body)), ["li a0, 0xffff3c00", "fmv.w.x fa0, a0"]);
    let unboxed = verdict(&machine, &body, made, |steps| steps[0].src = Source::Constant(0x3c00));
    assert_eq!(unboxed, CheckErrorKind::NotExtended);

    let mut body = Body::new();
    let half = defined(&mut body, Class::FPR16);
    clobber_all(&mut body, &machine);
    let used = body.push([Operand::read(half)]);
    let unboxed = verdict(&machine, &body, used, |steps| {
        steps.iter_mut().find(|step| step.src == Source::Constant(0xffff)).unwrap().src =
            Source::Constant(0);
    });
    assert_eq!(unboxed, CheckErrorKind::NotExtended);
}

#[test]
fn a_constant_word_is_sign_extended() {
    let mut body = Body::new();
    let word = body.value(riscv::Class::GPRF32);
    body.constant(word, 0xffff_ffff);
    let made = body.push([Operand::read(word).fixed(riscv::Reg::X10_W)]);
    assert_eq!(code(&allocate(&rv64(), &body)), ["li a0, 0xffffffffffffffff"]);
    let zeros = verdict(&rv64(), &body, made, |steps| steps[0].src = Source::Constant(0xffff_ffff));
    assert_eq!(zeros, CheckErrorKind::NotExtended);
}

#[test]
fn a_mask_pair_is_moved_spilled_and_taken_apart_with_both_masks() {
    use x86_64::{Class, Reg::*, SubIdx};
    let machine = x86(Vectors::Avx512);
    let mut body = Body::new();
    let pair = fixed(&mut body, Class::VK16PAIR, K0_K1);
    let moved = body.push([Operand::read(pair).fixed(K2_K3)]);
    assert_eq!(code(&allocate(&machine, &body)), ["kmovq k2, k0", "kmovq k3, k1"]);
    assert_eq!(
        verdict(&machine, &body, moved, |steps| steps[1] = steps[0]),
        CheckErrorKind::WrongValue
    );

    let mut body = Body::new();
    let pair = fixed(&mut body, Class::VK16PAIR, K0_K1);
    clobber_all(&mut body, &machine);
    let [second, packed] = [Class::VK16, Class::GR32].map(|class| body.value(class));
    body.extract(second, pair, SubIdx::sub_mask_1);
    body.push([Operand::read(second).fixed(K5)]);
    body.copy(packed, pair);
    body.push([Operand::read(packed).fixed(EAX)]);
    let code = code(&allocate(&machine, &body));
    assert_eq!(code[..2], ["kmovw word ptr [rsp + 0], k0", "kmovw word ptr [rsp + 2], k1"]);
    assert!(code.iter().any(|step| step.ends_with("word ptr [rsp + 2]")), "{code:?}");
    assert_eq!(
        verdict(&machine, &body, Inst(1), |steps| steps[1] = steps[0]),
        CheckErrorKind::WrongValue
    );
}

#[test]
fn an_operand_in_the_stack_pointer_is_loaded_last() {
    use x86_64::{Class, Reg::*};
    let machine = x86(Vectors::Sse2);
    let mut body = Body::new();
    let [stack, argument] = [(); 2].map(|()| defined(&mut body, Class::GR64));
    clobber_all(&mut body, &machine);
    let switch = body.push([Operand::read(stack).fixed(RSP), Operand::read(argument).fixed(RDI)]);
    let allocation = allocate(&machine, &body);
    assert_eq!(allocation.before(switch).last().unwrap().dst, RSP.into());
    assert_eq!(verdict(&machine, &body, switch, |steps| steps.reverse()), CheckErrorKind::Implicit);

    // After that, no slot can be found.
    clobber_all(&mut body, &machine);
    body.push([Operand::read(argument)]);
    let error = Allocator::new(&machine).run(&body).unwrap_err();
    assert_eq!((error.kind, error.inst), (ErrorKind::BaseOverwritten(RSP), Some(switch)));
}

#[test]
fn the_mask_of_lanes_is_written_after_the_vector_moves() {
    use amdgpu::{Class, Reg::*};
    let machine = super::gfx900(8);
    assert!(machine.reserved().covers(EXEC) && machine.reserved().covers(SGPR0_SGPR1_SGPR2_SGPR3));
    let mut body = Body::new();
    let mask = fixed(&mut body, Class::SReg_64, SGPR4_SGPR5);
    let vector = fixed(&mut body, Class::VGPR_32, VGPR1);
    let inst = body.push([Operand::read(mask).fixed(EXEC), Operand::read(vector).fixed(VGPR0)]);
    assert_eq!(code(&allocate(&machine, &body)), ["v_mov_b32 v0, v1", "s_mov_b64 exec, s[4:5]"]);
    assert_eq!(verdict(&machine, &body, inst, |steps| steps.reverse()), CheckErrorKind::Implicit);
}

#[track_caller]
fn assert_within_stack<F: RegisterFile>(allocation: &Allocation<F>) {
    let operands = allocation.steps().iter().flat_map(|step| [step.dst.into(), step.src]);
    let ends =
        operands.filter_map(
            |operand| if let Source::Slot(slot) = operand { Some(slot.end()) } else { None },
        );
    assert!(ends.max().unwrap() <= allocation.stack().end.into(), "{:?}", code(allocation));
}

#[test]
fn no_load_reaches_past_the_last_slot() {
    use x86_64::Class::*;
    let machine = x86(Vectors::Sse2);
    let mut body = Body::new();
    let byte = defined(&mut body, GR8);
    clobber_all(&mut body, &machine);
    let float = body.value(FR32);
    body.copy(float, byte);
    body.push([Operand::read(float)]);
    assert_within_stack(&allocate(&machine, &body));

    let wide = x86_64::moves::all(Vectors::Sse2).filter(|by| by.bits() >= 64 && !by.is_swap());
    let machine = Machine::new(Mover::new(wide, x86_64::Mode::DEFAULT));
    for (one, other) in [(0, 15), (14, 15), (13, 14)] {
        let mut body = Body::new();
        let first = [(); 16].map(|()| defined(&mut body, GR64));
        let mut params = [(); 16].map(|()| body.value(GR64));
        let header = body.block(params);
        body.push([]);
        body.edge(header, first);
        body.start(header);
        for param in params {
            body.push([Operand::read(param)]);
        }
        body.push([]);
        params.swap(one, other);
        body.edge(header, params);
        assert_within_stack(&allocate(&machine, &body));
    }
}

#[test]
fn the_vector_type_is_set_at_a_join_only_if_every_jump_to_it_is_a_call() {
    const CALL: &str = "op clobbers call";
    for [one, other] in [[CALL, "op"], ["op", CALL], [CALL, CALL]] {
        let text = format!(
            "version 1
             clobbers call = VTYPE, VL, X5
             block0:
                 op def v0:VR fixed=V8
                 edge block1()
                 edge block2()
             block1:
                 {one}
                 edge block3()
             block2:
                 {other}
                 edge block3()
             block3:
                 op use v0 fixed=V8, use v0 fixed=V9"
        );
        let body = text.parse().unwrap();
        if one == other {
            let code = code(&allocate(&rv64(), &body));
            assert_eq!(code, ["vsetivli zero, 0, e8, m1, ta, ma", "vmv1r.v v9, v8"]);
        } else {
            let error = Allocator::new(&rv64()).run(&body).unwrap_err();
            assert_eq!(error.kind, ErrorKind::BusyJump(regdef_alloc::Block(3)));
        }
    }
}

#[test]
fn the_vector_type_is_set_straight_after_a_call_that_a_vector_move_follows() {
    use riscv::{Class, Mode, Reg::*, abi::LP64D};
    const SETUP: &str = "vsetivli zero, 0, e8, m1, ta, ma";
    let machine = rv64();
    let mut body = Body::new();
    let [first, second] = [(); 2].map(|()| body.value(Class::VR));
    body.push_clobbering([Operand::def(first).fixed(V8)], &LP64D.clobbers(Mode::DEFAULT));
    // This may be the function's own `vsetvli`, which no later setup may undo.
    let next = body.push([]);
    let moved = body.push([Operand::read(first).fixed(V9)]);
    body.push_clobbering([Operand::def(second).fixed(V8)], &LP64D.clobbers(Mode::DEFAULT));
    body.push_clobbering([], &[VTYPE, VL].into());
    body.push([Operand::read(second).fixed(V10)]);
    let allocation = allocate(&machine, &body);
    assert_eq!(code(&allocation), [SETUP, "vmv1r.v v9, v8", "vmv1r.v v10, v8"]);
    let (setup, vector_move) = (allocation.before(next)[0], allocation.before(moved)[0]);
    assert_eq!(
        verdict(&machine, &body, next, |steps| steps[0] = vector_move),
        CheckErrorKind::Implicit
    );
    assert_eq!(verdict(&machine, &body, moved, |steps| steps[0] = setup), CheckErrorKind::Implicit);

    // A caller leaves it as a callee does.
    let mut body = Body::new();
    let argument = fixed(&mut body, Class::VR, V8);
    body.push([Operand::read(argument).fixed(V9)]);
    assert_eq!(code(&allocate(&machine, &body)), [SETUP, "vmv1r.v v9, v8"]);
}

#[test]
fn a_scalable_register_is_made_of_a_spilled_vector() {
    use aarch64::{Class, SubIdx};
    let machine = machines::aarch64(false).machine;
    for is_built in [true, false] {
        let mut body = Body::new();
        let vector = defined(&mut body, Class::FPR128);
        clobber_all(&mut body, &machine);
        let scalable = body.value(Class::ZPR);
        if is_built {
            body.build(scalable, [(SubIdx::zsub, vector)])
        } else {
            body.copy(scalable, vector)
        };
        body.push([Operand::read(scalable)]);
        let allocation = allocate(&machine, &body);
        assert_eq!(code(&allocation), ["str q0, [sp, #0]", "ldr q0, [sp, #0]"]);
    }
}

#[test]
fn a_scalable_value_is_not_moved_by_its_visible_bits() {
    use aarch64::{Class, Reg::*};
    let machine = machines::aarch64(false).machine;
    let mut body = Body::new();
    let value = fixed(&mut body, Class::ZPR, Z0);
    let moved = body.push([Operand::read(value).fixed(Z1)]);
    let by = *machine.mover().instructions().find(|by| by.text().contains("16b")).unwrap();
    let visible = verdict(&machine, &body, moved, |steps| {
        (steps[0].dst, steps[0].src, steps[0].by) = (Q1.into(), Q0.into(), by);
    });
    assert_eq!(visible, CheckErrorKind::WrongValue);
}
