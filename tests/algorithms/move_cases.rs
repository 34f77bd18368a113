//! Known hard cases for a `Mover`, with the targets' own instructions.

mod effects;

use regdef::moves::{Instruction, MoveError, Mover, Slot, Source, Spare, Transfer};
use regdef::prelude::*;
use regdef_targets::x86_64::moves::Vectors;
use regdef_targets::{aarch64, amdgpu, arm, cortex_m, r600, riscv, x86_64, x86_64_system};

#[track_caller]
fn code<F: RegisterFile>(mover: &Mover<F>, transfers: &[Transfer<F>], spare: Spare<F>) -> String {
    match mover.plan(transfers, &spare) {
        Ok(steps) => Vec::from_iter(steps.iter().map(ToString::to_string)).join("; "),
        Err(error) => error.to_string(),
    }
}

fn pairs<R: Register, const N: usize>(pairs: [(R, R); N]) -> [Transfer<R::File>; N] {
    pairs.map(|(dst, src)| Transfer::new(dst, src))
}

fn arm() -> Mover<arm::Arm> {
    Mover::new(arm::moves::all(arm::Mode::DEFAULT), arm::Mode::DEFAULT)
}

fn x86(vectors: Vectors) -> Mover<x86_64::X86_64> {
    Mover::new(x86_64::moves::all(vectors), x86_64::Mode::DEFAULT)
}

fn gpu(name: &str) -> Mover<amdgpu::Amdgpu> {
    let subtarget: amdgpu::Subtarget = name.parse().unwrap();
    Mover::new(amdgpu::moves::all(subtarget), subtarget.mode())
}

#[test]
fn a_copy_out_of_a_cycle_breaks_it() {
    use arm::Reg::*;
    let transfers = pairs([(R0, R1), (R1, R0), (R2, R0)]);
    assert_eq!(code(&arm(), &transfers, Spare::NONE), "mov r2, r0; mov r0, r1; mov r1, r2");
    assert!(matches!(arm().plan(&transfers[..2], &Spare::NONE), Err(MoveError::Cycle { .. })));
    assert_eq!(
        code(&arm(), &transfers[..2], Spare::NONE.with_stack(8..16)),
        "str r1, [sp, #8]; mov r1, r0; ldr r0, [sp, #8]"
    );
}

#[test]
fn moves_widen_into_dead_bits() {
    use x86_64::Reg::*;
    let sse = x86(Vectors::Sse2);
    assert_eq!(code(&sse, &pairs([(RDI, RSI), (ESI, EDI)]), Spare::NONE), "xchg rsi, rdi");

    let mover = Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT);
    let [half] = pairs([(aarch64::Reg::H0, aarch64::Reg::H1)]);
    assert_eq!(code(&mover, &[half.with_class(aarch64::Class::FPR16)], Spare::NONE), "fmov s0, s1");
}

#[test]
fn no_move_widens_into_what_another_value_could_hold() {
    use x86_64::{Class, Reg::*};
    let only_words = [Instruction::copy(Class::GR32, Class::GR32, "mov {dst}, {src}")];
    let mover = Mover::new(only_words, x86_64::Mode::DEFAULT);
    let [low, third] = pairs([(AL, BL), (SIL, BL)]);
    assert_eq!(code(&mover, &[third.with_bits(8)], Spare::NONE), "mov esi, ebx");
    assert!(mover.plan(&[third], &Spare::NONE).is_err());
    assert!(mover.plan(&[low.with_bits(8)], &Spare::NONE).is_err());
    assert_eq!(code(&mover, &[low.with_bits(8)], Spare::NONE.with_scratch([AH])), "mov eax, ebx");
}

#[test]
fn avx_moves_only_what_may_lose_its_upper_half() {
    let [transfer] = pairs([(x86_64::Reg::XMM0, x86_64::Reg::XMM1)]);
    let value = transfer.with_class(x86_64::Class::VR128);
    assert_eq!(code(&x86(Vectors::Avx), &[value], Spare::NONE), "vmovaps xmm0, xmm1");
    assert_eq!(code(&x86(Vectors::Avx), &[transfer], Spare::NONE), "movaps xmm0, xmm1");
}

#[test]
fn neighbours_merge() {
    let sgprs = amdgpu::Class::SGPR_32.members();
    let transfers = [5, 0, 3, 1, 7, 2, 6, 4].map(|at| Transfer::new(sgprs[at], sgprs[16 + at]));
    assert_eq!(
        code(&gpu("gfx900"), &transfers, Spare::NONE),
        "s_mov_b64 s[0:1], s[16:17]; s_mov_b64 s[2:3], s[18:19]; s_mov_b64 s[4:5], s[20:21]; \
         s_mov_b64 s[6:7], s[22:23]"
    );
    let spills = [(4, arm::Reg::R3), (0, arm::Reg::R2)];
    let spills = spills.map(|(offset, reg)| Transfer::new(Slot::new(offset, 4), reg));
    assert_eq!(code(&arm(), &spills, Spare::NONE), "strd r2, r3, [sp, #0]");
}

#[test]
fn a_value_passes_through_a_third_bank() {
    use amdgpu::Reg::*;
    let transfers = pairs([(AGPR0, AGPR1)]);
    assert_eq!(
        code(&gpu("gfx908"), &transfers, Spare::NONE.with_scratch([VGPR9])),
        "v_accvgpr_read_b32 v9, a1; v_accvgpr_write_b32 a0, v9"
    );
    assert_eq!(code(&gpu("gfx90a"), &transfers, Spare::NONE), "v_accvgpr_mov_b32 a0, a1");
}

#[test]
fn lanes_never_pass_through_a_scalar_register() {
    use amdgpu::Reg::*;
    let mover = gpu("gfx803");
    let exchange = pairs([(VGPR0, VGPR1), (VGPR1, VGPR0), (SGPR0, VGPR0)]);
    let plan = mover.plan(&exchange, &Spare::NONE.with_scratch([SGPR9]));
    assert!(matches!(plan, Err(MoveError::Cycle { .. })), "{plan:?}");
    assert_eq!(
        code(&mover, &pairs([(SGPR0, SGPR1), (SGPR1, SGPR0)]), Spare::NONE.with_scratch([VGPR9])),
        "v_mov_b32 v9, s1; s_mov_b32 s1, s0; v_readfirstlane_b32 s0, v9"
    );
}

#[test]
fn a_float_leaves_a_general_register_in_one_move() {
    let [transfer] = pairs([(x86_64::Reg::XMM0, x86_64::Reg::RAX)]);
    let sse = x86(Vectors::Sse2);
    assert_eq!(
        code(&sse, &[transfer.with_class(x86_64::Class::FR64)], Spare::NONE),
        "movq xmm0, rax"
    );
    assert_eq!(
        code(&sse, &[transfer], Spare::NONE),
        "cannot copy all of `rax` (64 bits) to `xmm0` (128 bits): say the value's class or bits"
    );
}

#[test]
fn a_high_byte_never_meets_a_rex_prefix() {
    use x86_64::Reg::*;
    let exchange = pairs([(AH, BH), (BH, AH)]);
    let spare = || Spare::NONE.with_scratch([R11]);
    assert_eq!(code(&x86(Vectors::Sse2), &exchange, spare()), "xchg ah, bh");

    let moves = x86_64::moves::all(Vectors::Sse2).filter(|it| !it.is_swap());
    let without_swaps = Mover::new(moves, x86_64::Mode::DEFAULT);
    assert!(without_swaps.plan(&exchange, &spare()).is_err());
    assert_eq!(
        code(&without_swaps, &pairs([(SIL, AH)]), spare().with_scratch([R11, RCX])),
        "mov cl, ah; mov sil, cl"
    );
}

#[test]
fn slot_to_slot_takes_a_scratch_register_or_borrows_one() {
    use riscv::Reg::X5;
    let mover = Mover::new(riscv::moves::all(), riscv::Mode::DEFAULT);
    let transfers = [Transfer::new(Slot::new(0, 8), Slot::new(8, 8))];
    assert!(matches!(mover.plan(&transfers, &Spare::NONE), Err(MoveError::NoRoute { .. })));
    assert_eq!(
        code(&mover, &transfers, Spare::NONE.with_scratch([X5])),
        "ld t0, 8(sp); sd t0, 0(sp)"
    );
    assert_eq!(
        code(&mover, &transfers, Spare::NONE.with_borrowable([X5]).with_stack(0..24)),
        "sd t0, 16(sp); ld t0, 8(sp); sd t0, 0(sp); ld t0, 16(sp)"
    );
}

#[test]
fn a_constant_finds_its_way_into_a_vector() {
    use aarch64::Reg::*;
    let mover = Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT);
    let transfers = [Transfer::new(Q0, Source::Constant(2 << 64 | 1))];
    assert_eq!(
        code(&mover, &transfers, Spare::NONE.with_scratch([X9]).with_stack(0..16)),
        "ldr x9, =0x1; str x9, [sp, #0]; ldr x9, =0x2; str x9, [sp, #8]; ldr q0, [sp, #0]"
    );
}

#[test]
fn scalable_registers_move_whole_and_never_to_a_slot() {
    use aarch64::{Class, Reg::*};
    let mover = Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT);
    assert_eq!(
        code(&mover, &pairs([(Z1_Z2, Z0_Z1)]), Spare::NONE),
        "mov z2.d, z1.d; mov z1.d, z0.d"
    );
    let exchange = pairs([(Z0, Z1), (Z1, Z0)]);
    assert!(mover.plan(&exchange, &Spare::NONE.with_stack(0..64)).is_err());
    assert_eq!(mover.plan(&exchange, &Spare::NONE.with_scratch([Z2])).unwrap().len(), 3);
    let spill = Transfer::new(Slot::new(0, 16), Z0);
    assert!(mover.plan(&[spill.with_class(Class::ZPR)], &Spare::NONE).is_err());
    assert_eq!(code(&mover, &[spill.with_class(Class::FPR128)], Spare::NONE), "str q0, [sp, #0]");
}

#[test]
fn a_far_slot_is_reached_through_a_register() {
    use riscv::Reg::{F0_D, X2, X5, X6};
    let (slot, mode) = (Slot::new(4096, 8), riscv::Mode::DEFAULT);
    let (spill, scratch) = ([Transfer::new(slot, X5)], Spare::NONE.with_scratch([X6]));
    let mover = Mover::new(riscv::moves::all(), mode);
    assert_eq!(code(&mover, &spill, scratch.clone()), "li t1, 4096\nadd t1, t1, sp; sd t0, 0(t1)");
    let reload = |reg| code(&mover, &[Transfer::new(reg, slot)], Spare::NONE);
    assert_eq!(reload(X5), "li t0, 4096\nadd t0, t0, sp; ld t0, 0(t0)");
    let lack =
        "the address of `stack[4096..4104]` must be put in a register, but too few are scratch";
    assert_eq!([reload(F0_D), reload(X2), code(&mover, &spill, Spare::NONE)], [lack; 3]);

    let near = Mover::new(riscv::moves::all().filter(|by| !by.is_address()), mode);
    assert_eq!(
        code(&near, &spill, scratch),
        "`stack[4096..4104]` is out of reach: no instruction takes an offset over 2047"
    );
    let far = Mover::new(riscv::moves::all().map(Instruction::with_far_reach), mode);
    assert_eq!(code(&far, &spill, Spare::NONE), "sd t0, 4096(sp)");
}

#[test]
fn a_scalable_register_goes_to_a_scalable_slot() {
    use aarch64::Reg::{P1, Q0, X9, Z0, Z0_Z1, Z1};
    let mover = Mover::new(aarch64::moves::all(), aarch64::Mode::DEFAULT);
    let (area, spare) = (Slot::scalable(32, 64), Spare::NONE.with_scratch([X9]));
    let plan = |transfer| code(&mover, &[transfer], spare.clone()).replace('\n', ", ");
    assert_eq!(
        plan(Transfer::new(area.part(0, 32).unwrap(), Z0_Z1)),
        "add x9, sp, #32; str z0, [x9]; addvl x9, sp, #1, add x9, x9, #32; str z1, [x9]"
    );
    assert_eq!(
        plan(Transfer::new(P1, area.part(34, 2).unwrap())),
        "addpl x9, sp, #17, add x9, x9, #32; ldr p1, [x9]"
    );
    let second = area.part(16, 16).unwrap();
    assert_eq!(
        plan(Transfer::new(Q0, second).with_bits(128)),
        "addvl x9, sp, #1, add x9, x9, #32; ldr q0, [x9]"
    );
    assert_eq!(
        plan(Transfer::new(Q0, second)),
        "cannot copy all of `stack[32 + 16 * scale..][..16 * scale]` to `q0` (128 bits): say the \
         value's class or bits"
    );

    let exchange = [Transfer::new(Z0, Z1), Transfer::new(Z1, Z0)];
    assert!(mover.plan(&exchange, &spare.clone().with_stack(0..32)).is_err());
    let steps = mover.plan(&exchange, &spare.with_scalable_stack(area)).unwrap();
    assert_eq!(steps.iter().filter(|step| step.slot() == area.part(0, 16)).count(), 4);
}

#[test]
fn bad_requests_say_what_is_wrong() {
    use arm::Reg::*;
    let error = |transfers: &[_]| code(&arm(), transfers, Spare::NONE);
    assert_eq!(
        error(&pairs([(D0, D2), (S1, S8)])),
        "cannot write both `d0` and `s1`: one changes the other"
    );
    assert_eq!(
        error(&[Transfer::new(Slot::new(0, 4), D0).with_bits(64)]),
        "a value of 64 bits does not fit `stack[0..4]` (32 bits)"
    );
    assert_eq!(
        error(&[Transfer::new(R0, Source::Constant(1 << 32))]),
        "the constant 0x100000000 does not fit 32 bits"
    );
    assert!(error(&pairs([(R0, APSR)])).contains("a view with gaps"));
    for slot in [Slot::new(0, u32::MAX), Slot::new(u32::MAX - 1, 4)] {
        assert!(error(&[Transfer::new(slot, slot)]).contains("is too large"));
    }
    assert_eq!(error(&[Transfer::new(R0, R1).with_bits(0), Transfer::new(R2, R2)]), "");
}

#[test]
fn instructions_carry_to_other_files() {
    use x86_64_system::{Class, Mode, Reg};
    let carried = x86_64::moves::GENERAL
        .iter()
        .filter_map(|it| it.carry(Reg::try_from_base, Class::try_from_base));
    let mover = Mover::<x86_64_system::X86_64System>::new(carried, Mode::DEFAULT);
    assert_eq!(code(&mover, &pairs([(Reg::RBP, Reg::RSP)]), Spare::NONE), "mov rbp, rsp");
    assert!(mover.plan(&pairs([(Reg::RAX, Reg::RIP)]), &Spare::NONE).is_err());

    let mode = cortex_m::Mode::DEFAULT;
    let doubles = pairs([(cortex_m::Reg::D0, cortex_m::Reg::D1)]);
    let mover = Mover::new(cortex_m::moves::all(mode), mode);
    assert_eq!(code(&mover, &doubles, Spare::NONE), "vmov.f32 s0, s2; vmov.f32 s1, s3");

    let mover = Mover::new(r600::moves::all(), r600::Mode::DEFAULT);
    let vectors = pairs([(r600::Reg::T0_XY, r600::Reg::T1_XY)]);
    assert_eq!(code(&mover, &vectors, Spare::NONE), "MOV T0.X, T1.X; MOV T0.Y, T1.Y");
}

#[test]
fn a_place_has_parts() {
    use arm::Reg::*;
    use regdef::moves::Place;
    assert_eq!(Place::from(D0_D2).part(12, 4), Some(S5.into()));
    assert_eq!(Place::from(D16).part(0, 4), None);
    let slot = Place::<arm::Arm>::from(Slot::new(16, 8));
    assert_eq!((slot.part(4, 4), slot.part(8, 1)), (Some(Slot::new(20, 4).into()), None));
}

#[test]
fn what_a_swap_leaves_of_a_move_is_still_made() {
    use arm::Reg::*;
    let transfers = pairs([(D20, D14), (Q7, Q10), (Q5_Q6, Q11_Q12), (R11, R3)]);
    assert_eq!(
        code(&arm(), &transfers, Spare::NONE.with_scratch([Q0, Q15, R0]).with_stack(176..u32::MAX)),
        "mov r11, r3; vorr q5, q11, q11; vorr q6, q12, q12; vswp d14, d20; vmov.f64 d15, d21"
    );
}

#[test]
fn an_alias_of_a_tuple_waits_for_the_tuple_and_spares_its_members() {
    regdef::register_file! {
        struct Odd;
        index half[0..2] { bits = 8, offset = 8 * n }
        reg R[0..6] { bits = 8 }
        tuple Pairs { of = R, size = 2, stride = 2, index = half }
        reg X { bits = 8, aliases = R0_R1 }
        class Byte { regs = R | X }
        class Word { regs = Pairs }
    }
    use Reg::*;
    let mover =
        Mover::new([Instruction::copy(Class::Byte, Class::Byte, "{dst} <- {src}")], Mode::DEFAULT);
    let plan = code(&mover, &pairs([(X, R4), (R0, R5), (R2_R3, R0_R1)]), Spare::NONE);
    assert_eq!(plan, "r2 <- r0; r0 <- r5; r3 <- r1; x <- r4");
    let both = mover.plan(&pairs([(X, R4), (R0_R1, R2_R3)]), &Spare::NONE);
    assert!(matches!(both, Err(MoveError::DoubleWrite { .. })));
}

#[test]
fn a_text_has_doubled_braces_and_names_what_a_register_lacks() {
    let written = |text| {
        let moves = [Instruction::copy(arm::Class::DPR, arm::Class::DPR, text)];
        let mover = Mover::new(moves, arm::Mode::DEFAULT);
        code(&mover, &pairs([(arm::Reg::D1, arm::Reg::D17)]), Spare::NONE)
    };
    assert_eq!(written("é {{{dst}}}, {dst.1}, #{src.n}"), "é {d1}, s3, #17");
    assert_eq!(written("mov {src.0}"), "mov <d17 has no part 0>");
    for text in ["{dest}", "{dst.lo}", "{dst+1}", "{dst", "}", "{dst.10}", "{src.n}"] {
        let made = std::panic::catch_unwind(|| Instruction::load(arm::Class::DPR, text));
        assert!(made.is_err(), "{text}");
    }
}

#[test]
fn slots_overlap_only_if_they_share_a_byte() {
    let others = [Slot::new(7, 4), Slot::new(8, 4), Slot::new(4, 0)];
    assert_eq!(others.map(|other| Slot::new(0, 8).overlaps(other)), [true, false, false]);
}
