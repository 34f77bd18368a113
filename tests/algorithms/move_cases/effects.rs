//! What an instruction needs of its source, leaves above its value, and reads without naming it.

use super::{code, gpu, pairs, x86};
use regdef::behaviour::Write;
use regdef::moves::{Instruction, MoveError, Mover, Slot, Source, Spare, Transfer, fields};
use regdef::{Copier, CopyError, Move};
use regdef_targets::x86_64::moves::Vectors;
use regdef_targets::{aarch64, amdgpu, riscv, x86_64};

fn rv64() -> Mover<riscv::RiscV> {
    Mover::new(riscv::moves::all(), riscv::Mode::DEFAULT)
}

#[test]
fn a_single_that_is_not_boxed_is_never_read_as_one() {
    use riscv::Reg::*;
    let transfers = pairs([(F13_D, X13), (F10_F, X13_W), (X13_W, F10_F)]);
    assert_eq!(
        code(&rv64(), &transfers, Spare::NONE.with_scratch([X5])),
        "fmv.d.x fa3, a3; fmv.x.w a3, fa0; fmv.x.w t0, fa3; fmv.w.x fa0, t0"
    );
    let through_t0 = "fmv.x.w t0, fa1; fmv.w.x fa0, t0";
    let [single] = pairs([(F10_F, F11_F)]);
    for low_half in [Transfer::new(F10_F, F11_D).with_bits(32), single.truncating()] {
        assert_eq!(code(&rv64(), &[low_half], Spare::NONE.with_scratch([X5])), through_t0);
    }
    let [double] = pairs([(F12_D, F11_D)]);
    assert_eq!(
        code(&rv64(), &[single, double], Spare::NONE.with_scratch([X5])),
        format!("{through_t0}; fmv.d fa2, fa1")
    );
    assert_eq!(code(&rv64(), &[single], Spare::NONE), "fmv.s fa0, fa1");
    assert_eq!(code(&rv64(), &[single.unextended()], Spare::NONE), "fmv.d fa0, fa1");
    assert_eq!(
        rv64().plan(&[single.truncating()], &Spare::NONE),
        Err(MoveError::NotExtended { dst: F10_F, src: F11_F.into() })
    );
}

#[test]
fn a_half_arrives_boxed_where_only_singles_can_be_written() {
    use riscv::Reg::*;
    let plan = |src: Source<_>| {
        code(
            &rv64(),
            &[Transfer::new(F10_H, src)],
            Spare::NONE.with_scratch([X5]).with_stack(8..16),
        )
    };
    assert_eq!(plan(Source::Constant(0x3c00)), "li t0, 0xffff3c00; fmv.w.x fa0, t0");
    assert_eq!(plan(F11_H.into()), "fmv.s fa0, fa1");
    let boxing = "li t0, 0xffff; sh t0, 10(sp); flw fa0, 8(sp)";
    assert_eq!(plan(X11_H.into()), format!("sh a1, 8(sp); {boxing}"));
    assert_eq!(plan(Slot::new(0, 2).into()), format!("lh t0, 0(sp); sh t0, 8(sp); {boxing}"));
}

#[test]
fn a_single_is_not_loaded_with_its_neighbour() {
    use riscv::Reg::*;
    let single = |transfer: Transfer<_>| transfer.with_class(riscv::Class::FPR32);
    let (near, far) = (Slot::new(4, 4), Slot::new(16, 8));
    let exchange = [Transfer::new(near, far), Transfer::new(far, near)].map(single);
    for dst in [F10_F, F10_D] {
        let transfers = [single(Transfer::new(dst, Slot::new(0, 4))), exchange[0], exchange[1]];
        let spare = Spare::NONE.with_scratch([F0_D, F1_D]);
        assert!(code(&rv64(), &transfers, spare).starts_with("flw fa0, 0(sp); "));
        // With one scratch register, the single's own must help first.
        let plan = code(&rv64(), &transfers, Spare::NONE.with_scratch([F0_D]));
        assert_eq!(
            plan.rsplit("; ").find(|step| step.contains("fa0")),
            Some("flw fa0, 0(sp)"),
            "{plan}"
        );
    }
}

#[test]
fn a_word_arrives_sign_extended() {
    use riscv::Reg::*;
    let plan = |transfer| code(&rv64(), &[transfer], Spare::NONE);
    assert_eq!(
        plan(Transfer::new(X10_W, Source::Constant(0xffff_ffff))),
        "li a0, 0xffffffffffffffff"
    );
    assert_eq!(plan(Transfer::new(X10_W, Source::Constant(0x7fff_ffff))), "li a0, 0x7fffffff");
    assert_eq!(plan(Transfer::new(X10_W, X10).with_bits(32)), "sext.w a0, a0");
    assert_eq!(plan(Transfer::new(X10_W, X10_W)), "");
}

#[test]
fn a_load_extends_only_if_it_says_so() {
    use riscv::{Class, Mode, Reg};
    let load = Instruction::load(Class::GPR, "lw {dst}, {src}(sp)").with_bits(32);
    let transfers = [Transfer::new(Reg::X10_W, Slot::new(0, 4))];
    let plan = |by| code(&Mover::new([by], Mode::DEFAULT), &transfers, Spare::NONE);
    assert_eq!(plan(load.extending(Write::Sign)), "lw a0, 0(sp)");
    for wrong in [load, load.extending(Write::Zero)] {
        assert!(
            plan(wrong)
                .starts_with("no instructions bring `stack[0..4]` to `a0` with the bits above")
        );
    }
}

#[test]
fn a_swap_that_is_wider_than_a_word_leaves_it_zero_extended() {
    use x86_64::Reg::*;
    let transfers = pairs([(RDI, RSI), (ESI, EDI), (RAX, RDI)]);
    let plan = code(&x86(Vectors::Sse2), &transfers, Spare::NONE);
    assert_eq!(plan, "mov rax, rdi; xchg rsi, rdi; mov esi, esi");
}

#[test]
fn a_mask_pair_keeps_both_masks() {
    use x86_64::{Class, Reg::*};
    let plan = |dst: Transfer<_>| {
        code(&x86(Vectors::Avx512), &[dst.with_class(Class::VK16PAIR)], Spare::NONE)
    };
    assert_eq!(plan(Transfer::new(K2_K3, K0_K1)), "kmovq k2, k0; kmovq k3, k1");
    assert_eq!(
        plan(Transfer::new(Slot::new(8, 4), K0_K1)),
        "kmovw word ptr [rsp + 8], k0; kmovw word ptr [rsp + 10], k1"
    );
    assert_eq!(
        plan(Transfer::new(EAX, K0_K1)),
        "`eax` or `K0_K1` has no part for each member's bits: go through a slot"
    );
    let layout = fields(K0_K1, 32).into_iter().map(|field| (field.reg, field.bits, field.offset));
    assert!(layout.eq([(K0, 16, 0), (K1, 16, 2)]));
}

#[test]
fn an_instruction_for_a_narrow_class_of_tuples_takes_only_its_values() {
    use x86_64::{Class, Mode, Reg::*};
    let mover =
        Mover::new([Instruction::store(Class::VK16PAIR, "both {dst}, {src}")], Mode::DEFAULT);
    let spill = Transfer::new(Slot::new(0, 4), K0_K1);
    assert_eq!(code(&mover, &[spill.with_class(Class::VK16PAIR)], Spare::NONE), "both 0, K0_K1");
    assert!(mover.plan(&[spill.with_bits(32)], &Spare::NONE).is_err());
}

#[test]
fn the_stack_pointer_is_written_after_the_slots_are_read() {
    use aarch64::Reg::*;
    let mover = Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT);
    let epilogue = [Transfer::new(SP, FP), Transfer::new(FP, Slot::new(0, 8))];
    assert_eq!(
        code(&mover, &epilogue, Spare::NONE.with_scratch([X9])),
        "mov x9, x29; ldr x29, [sp, #0]; mov sp, x9"
    );
    assert!(mover.plan(&epilogue, &Spare::NONE).is_err());
    // With no slot, it need not wait.
    assert_eq!(code(&mover, &pairs([(SP, X1), (X1, X2)]), Spare::NONE), "mov sp, x1; mov x1, x2");

    let loads = [(0, x86_64::Reg::RSP), (8, x86_64::Reg::RDI)];
    let loads = loads.map(|(offset, reg)| Transfer::new(reg, Slot::new(offset, 8)));
    assert_eq!(
        code(&x86(Vectors::Sse2), &loads, Spare::NONE),
        "mov rdi, qword ptr [rsp + 8]; mov rsp, qword ptr [rsp + 0]"
    );
}

#[test]
fn the_mask_and_the_descriptor_are_written_after_what_reads_them() {
    use amdgpu::Reg::*;
    let mover = gpu("gfx900");
    assert_eq!(
        code(&mover, &pairs([(EXEC, SGPR4_SGPR5), (VGPR0, VGPR1)]), Spare::NONE),
        "v_mov_b32 v0, v1; s_mov_b64 exec, s[4:5]"
    );
    let load = |reg, offset| format!("buffer_load_dword {reg}, off, s[0:3], s32 offset:{offset}");
    let transfers = [Transfer::new(SGPR0, SGPR8), Transfer::new(VGPR0, Slot::new(0, 4))];
    assert_eq!(
        code(&mover, &transfers, Spare::NONE),
        format!("{}; s_mov_b32 s0, s8", load("v0", 0))
    );

    // Each half would be read under the other, so the mask is put together elsewhere.
    let reload = [Transfer::new(EXEC, Slot::new(0, 8))];
    let plan = code(&mover, &reload, Spare::NONE.with_scratch([VGPR9]).with_scratch([SGPR8_SGPR9]));
    assert!(
        plan.ends_with("; s_mov_b64 exec, s[8:9]") && plan.matches("exec").count() == 1,
        "{plan}"
    );
    // The descriptor is no scratch, whatever the caller says.
    let exchange = pairs([(SGPR8, SGPR9), (SGPR9, SGPR8)]);
    assert!(mover.plan(&exchange, &Spare::NONE.with_scratch([SGPR0])).is_err());
}

#[test]
fn the_base_of_a_slot_is_what_the_text_spells_out() {
    regdef::register_file! {
        struct Cpu;
        reg R[0..4] { bits = 8 }
        reg Y { bits = 8 }
        class Byte { regs = R | Y }
    }
    let moves = [
        Instruction::copy(Class::Byte, Class::Byte, "mov {dst}, {src}"),
        Instruction::load(Class::Byte, "ldd {dst}, y+{src}"),
    ];
    assert!(moves[1].reads(Mode::DEFAULT).eq([Reg::Y]));
    let transfers = [Transfer::new(Reg::Y, Reg::R0), Transfer::new(Reg::R1, Slot::new(2, 1))];
    assert_eq!(
        code(&Mover::new(moves, Mode::DEFAULT), &transfers, Spare::NONE),
        "ldd r1, y+2; mov y, r0"
    );
}

#[test]
fn slots_are_reached_by_aligned_accesses() {
    let spare = || Spare::NONE.with_scratch([riscv::Reg::X5]);
    assert_eq!(
        code(&rv64(), &[Transfer::new(Slot::new(4, 12), Slot::new(20, 12))], spare()),
        "lw t0, 20(sp); sw t0, 4(sp); ld t0, 24(sp); sd t0, 8(sp)"
    );
    assert_eq!(
        code(&rv64(), &[Transfer::new(Slot::new(8, 16), Slot::new(0, 16))], spare()),
        "ld t0, 8(sp); sd t0, 16(sp); ld t0, 0(sp); sd t0, 8(sp)"
    );
}

#[test]
fn a_vector_type_that_holds_nothing_is_set_first() {
    use riscv::Reg::*;
    let moves = pairs([(V8, V9), (V16, V18)]);
    let plain = "vmv1r.v v8, v9; vmv1r.v v16, v18";
    assert_eq!(code(&rv64(), &moves, Spare::NONE), plain);
    let after_call = Spare::NONE.with_scratch(riscv::abi::LP64D.clobbers(riscv::Mode::DEFAULT));
    assert_eq!(
        code(&rv64(), &moves, after_call),
        format!("vsetivli zero, 0, e8, m1, ta, ma; {plain}")
    );
}

#[test]
fn a_copier_heeds_what_a_write_does_above_its_register() {
    regdef::register_file! {
        struct Cpu;
        index half[0..2] { bits = 8, offset = 8 * n }
        reg L[0..3] { bits = 8, write = zero }
        reg H[0..3] { bits = 8 }
        reg W[0..3] { parts(half0 = L[n], half1 = H[n]) }
        class Byte { regs = L | H }
    }
    use Reg::*;
    let copier = Copier::new(const { &[Move::within(Class::Byte)] });
    let steps = copier.parallel_copy(&[(L0, L1), (H2, H0)]).unwrap();
    assert_eq!(Vec::from_iter(steps.iter().map(ToString::to_string)), ["h2 <- h0", "l0 <- l1"]);
    let both = copier.parallel_copy(&[(H0, H1), (L0, L1)]);
    assert_eq!(both, Err(CopyError::DoubleWrite { first: H0, second: L0 }));
}
