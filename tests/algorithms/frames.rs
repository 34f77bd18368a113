//! Frames, and conventions that a user writes.

mod unwinding;

use crate::dice::Dice;
use regdef::UnitSet;
use regdef::calls::{
    Bank, Convention, Cut, DataModel, FrameError, FramePointer, FrameStep, Layout, Needs, Passing,
    Rule, Shortage, Signature, Type, TypeError,
};
use regdef::prelude::*;
use regdef::roles::Role;
use regdef_targets::{aarch64, amdgpu, arm, riscv, riscv32, x86_64};
use std::ops::Range;

fn describe<F: RegisterFile>(convention: &Convention<F>, needs: &Needs<F>) -> String {
    let frame = convention.frame(needs, FileMode::DEFAULT).unwrap();
    let saves =
        frame.saves().map(|it| format!(", {}@{} #{}", it.reg, it.offset, it.dwarf.unwrap()));
    let saves = String::from_iter(saves);
    format!("{} bytes, slots@{}, incoming@{}{saves}", frame.bytes, frame.slots, frame.incoming)
}

fn calling<F: RegisterFile>(used: &[F::Reg], outgoing_bytes: u32, slots: Layout) -> Needs<F> {
    let mut needs = Needs::new(used);
    needs.calls = true;
    needs.outgoing_bytes = outgoing_bytes;
    needs.slots = slots;
    needs
}

#[test]
fn a_register_is_saved_at_the_width_that_is_kept() {
    use aarch64::Reg::*;
    use aarch64::abi::AAPCS64;
    let needs = calling(&[Q8, W19, X0, Q16], 8, Layout { bytes: 16, align: 16 });
    assert_eq!(
        describe(&AAPCS64, &needs),
        "64 bytes, slots@16, incoming@64, x19@40 #19, x30@48 #30, d8@56 #72"
    );
    assert_eq!(describe(&AAPCS64, &Needs::new([X0, Q16])), "0 bytes, slots@0, incoming@0");
    assert_eq!(describe(&AAPCS64, &Needs::new([W30])), "16 bytes, slots@0, incoming@16, x30@8 #30");

    let needs = Needs::new([arm::Reg::S17, arm::Reg::Q5, arm::Reg::R4]);
    assert_eq!(
        describe(&arm::abi::AAPCS, &needs),
        "32 bytes, slots@0, incoming@32, d8@0 #264, d10@8 #266, d11@16 #267, r4@24 #4",
    );
}

#[test]
fn x86_counts_the_return_address_and_the_shadow_space() {
    use x86_64::Reg::*;
    use x86_64::abi::{SYSV, WIN64};
    assert_eq!(describe(&SYSV, &Needs::new([RAX])), "0 bytes, slots@0, incoming@8");
    assert_eq!(describe(&SYSV, &calling(&[], 0, Layout::EMPTY)), "8 bytes, slots@0, incoming@16");
    assert_eq!(
        describe(&SYSV, &calling(&[BH], 0, Layout::EMPTY)),
        "8 bytes, slots@0, incoming@16, rbx@0 #3"
    );
    assert_eq!(
        describe(&WIN64, &calling(&[YMM6, ESI], 0, Layout::EMPTY)),
        "56 bytes, slots@32, incoming@64, xmm6@32 #23, rsi@48 #4",
    );
}

/// Each save with its offset from the CFA, from the top, and then where the frame pointer points.
fn from_the_top<F: RegisterFile>(
    convention: &Convention<F>,
    needs: &Needs<F>,
    mode: F::Mode,
) -> String {
    let frame = convention.frame(needs, mode).unwrap();
    let mut saves = Vec::from_iter(frame.saves().map(|it| format!("{}{}", it.reg, it.cfa_offset)));
    saves.reverse();
    saves.extend(frame.frame_pointer.map(|it| format!("{} at {}", it.reg, it.cfa_offset)));
    saves.join(" ")
}

fn with_frame_pointer<F: RegisterFile>(mut needs: Needs<F>) -> Needs<F> {
    needs.frame_pointer = FramePointer::Kept;
    needs
}

#[test]
fn risc_vs_record_is_below_the_frame_pointer() {
    use riscv::Reg::{X8, X9, X18};
    let (needs, mode) = (calling(&[X8, X9, X18], 0, Layout::EMPTY), riscv::Mode::DEFAULT);
    assert_eq!(from_the_top(&riscv::abi::LP64D, &needs, mode), "ra-8 s0-16 s2-24 s1-32");
    let leaf = with_frame_pointer(Needs::new([X9]));
    assert_eq!(from_the_top(&riscv::abi::LP64D, &leaf, mode), "ra-8 s0-16 s1-24 s0 at 0");
    let leaf = with_frame_pointer(Needs::new(UnitSet::EMPTY));
    assert_eq!(from_the_top(&riscv32::abi::ILP32, &leaf, FileMode::DEFAULT), "ra-4 s0-8 s0 at 0");
}

#[test]
fn arms_frame_pointer_is_saved_beside_the_link_register() {
    use arm::Reg::{D8, R4, R7, R8};
    let (needs, a32) = (calling(&[R4, R7, R8], 0, Layout::EMPTY), arm::Mode::DEFAULT);
    let thumb = a32.with_isa(arm::Isa::Thumb2);
    assert_eq!(from_the_top(&arm::abi::AAPCS, &needs, thumb), "lr-4 r7-8 r8-12 r4-16");
    let needs = with_frame_pointer(calling(&[R4, D8], 0, Layout::EMPTY));
    assert_eq!(from_the_top(&arm::abi::AAPCS, &needs, a32), "lr-4 r11-8 r4-16 d8-24 r11 at -8");
}

#[test]
fn a_realigned_frame_has_a_record_and_so_does_any_that_calls_on_apple() {
    use x86_64::Reg::{R12, RBX};
    let (aligned, mode) = (Layout { bytes: 64, align: 64 }, x86_64::Mode::DEFAULT);
    let needs = calling(&[RBX, R12], 0, aligned);
    assert_eq!(from_the_top(&x86_64::abi::SYSV, &needs, mode), "rbp-16 rbx-24 r12-32 rbp at -16");
    let needs = calling(&[], 0, Layout::EMPTY);
    assert_eq!(from_the_top(&x86_64::abi::MACOS, &needs, mode), "rbp-16 rbp at -16");
    assert!(x86_64::abi::MACOS.reserved_units().covers(x86_64::Reg::RBP));

    let (needs, mode) = (calling(&[aarch64::Reg::D8], 0, Layout::EMPTY), aarch64::Mode::DEFAULT);
    for convention in [aarch64::abi::APPLE, aarch64::abi::WINDOWS] {
        assert_eq!(from_the_top(&convention, &needs, mode), "x30-8 x29-16 d8-24 x29 at -16");
        assert_eq!(from_the_top(&convention, &Needs::new([aarch64::Reg::X0]), mode), "");
    }
}

#[test]
fn windows_probes_a_frame_that_could_skip_its_guard_page() {
    let probe = |convention: &Convention<_>, bytes, align| {
        let needs = calling(&[x86_64::Reg::RBX], 0, Layout { bytes, align });
        let frame = convention.frame(&needs, x86_64::Mode::DEFAULT).unwrap();
        let step = frame.prologue().find(|step| matches!(step, FrameStep::Probe { .. }));
        assert_eq!(frame.must_probe, step.is_some());
        step
    };
    let win64 = &x86_64::abi::WIN64;
    assert_eq!(probe(win64, 9000, 8), Some(FrameStep::Probe { bytes: 9048, scalable_bytes: 0 }));
    assert!(probe(win64, 8, 4096).is_some());
    assert_eq!([probe(win64, 4000, 8), probe(&x86_64::abi::SYSV, 9000, 8)], [None; 2]);
}

#[test]
fn x86s_control_bits_are_the_callees_to_save() {
    use regdef_targets::x86_64_system::{Reg, abi};
    for convention in [abi::SYSV, abi::WIN64] {
        let clobbers = convention.clobbers(FileMode::DEFAULT);
        let kept = [Reg::FPCW, Reg::MXCSR_RC, Reg::MXCSR_DAZ, Reg::MXCSR_IM];
        assert!(!kept.iter().any(|reg| clobbers.overlaps(*reg)));
        assert!(clobbers.covers(Reg::MXCSR_PE) && clobbers.covers(Reg::FPSW));
        let saves = |used: &[Reg]| from_the_top(&convention, &Needs::new(used), FileMode::DEFAULT);
        assert_eq!(saves(&[Reg::MXCSR, Reg::FPCW]), "mxcsr-12 fpcr-16");
        assert_eq!(saves(&[Reg::MXCSR_RC]), "mxcsr-12");
        assert_eq!(saves(&[Reg::MXCSR_PE]), "");
    }
}

#[test]
fn amdgpu_has_its_frame_below_the_stack_pointer() {
    let mut needs = calling(&[amdgpu::Reg::VGPR39_VGPR40], 64, Layout { bytes: 12, align: 8 });
    needs.incoming_bytes = 8;
    assert_eq!(
        describe(&amdgpu::abi::FUNCTION, &needs),
        "32 bytes, slots@-24, incoming@-32, v40@-12 #2600, s30@-8 #62, s31@-4 #63",
    );
}

/// Runs the prologue on a caller's stack pointer, and looks at the addresses that result.
fn assert_is_sound<F: RegisterFile>(convention: &Convention<F>, needs: &Needs<F>, caller_sp: i64) {
    let stack = convention.stack;
    let frame = convention.frame(needs, FileMode::DEFAULT).unwrap();
    let direction = if stack.grows_up { 1 } else { -1 };
    let base = caller_sp + direction * i64::from(stack.pushed + frame.bytes);
    let align = i64::from(frame.realign.unwrap_or(1));
    let sp = if stack.grows_up { base + (-base).rem_euclid(align) } else { base - base % align };
    let area = |from: i64, offset: i32, bytes: u32| {
        from + i64::from(offset)..from + i64::from(offset) + i64::from(bytes)
    };

    assert_eq!(base + i64::from(frame.incoming), caller_sp);
    assert!(!needs.calls || sp % i64::from(stack.align) == 0);
    let slots = area(sp, frame.slots, needs.slots.bytes);
    assert!(slots.is_empty() || slots.start % i64::from(needs.slots.align) == 0);
    let mut own = vec![slots];
    for save in frame.saves() {
        let place = area(base, save.offset, save.reg.bits() / 8);
        assert_eq!(place.start, caller_sp + i64::from(save.cfa_offset));
        assert_eq!(place.start % i64::from(stack.align.min(save.reg.bits() / 8)), 0);
        own.push(place);
    }
    own.retain(|area| !area.is_empty());
    let whole = caller_sp.min(sp)..caller_sp.max(sp);
    assert!(own.iter().all(|area| whole.start <= area.start && area.end <= whole.end));

    let outgoing = if needs.calls { needs.outgoing_bytes.max(stack.shadow) } else { 0 };
    own.push(area(sp, 0, outgoing));
    own.push(area(caller_sp, -(stack.pushed as i32), stack.pushed + needs.incoming_bytes));
    own.retain(|area| !area.is_empty());
    own.sort_by_key(|area: &Range<i64>| area.start);
    assert!(own.windows(2).all(|pair| pair[0].end <= pair[1].start), "{own:?}");

    let mut written = needs.used;
    let has_record = stack.record.is_some() && frame.frame_pointer.is_some();
    written.extend(Role::ReturnAddress.reg::<F::Reg>().filter(|_| needs.calls || has_record));
    written.extend(frame.frame_pointer.map(|pointer| pointer.reg));
    assert!(frame.realign.is_none() || frame.frame_pointer.is_some());
    written -= UnitSet::from(convention.fixed);
    let existing = regdef::existence::units_in(F::Mode::DEFAULT);
    let saved = UnitSet::from_iter(frame.saves().map(|save| save.reg));
    let listed = UnitSet::from(convention.saved);
    assert_eq!(saved & written & listed, listed & written & existing);
    let is_listed = |reg: F::Reg| listed.overlaps(reg);
    assert!(frame.saves().all(|save| is_listed(save.reg)));
    assert!(frame.saves().all(|save| written.overlaps(save.reg)));
}

fn assert_frames_are_sound<F: RegisterFile>(convention: &Convention<F>) {
    let mut dice = Dice(3);
    for _ in 0..150 {
        let mut needs = Needs::new(&dice.some(convention.saved, 10)[..]);
        needs.used.extend((0..dice.below(4)).map(|_| dice.pick(F::Reg::all())));
        needs.calls = dice.chance(60);
        needs.outgoing_bytes =
            if needs.calls { convention.stack.slot * dice.below(8) as u32 } else { 0 };
        needs.incoming_bytes = convention.stack.slot * dice.below(4) as u32;
        for _ in 0..dice.below(4) {
            needs
                .slots
                .push(Layout {
                    bytes: (dice.below(40) * dice.pick(&[1, 1, 300])) as u32,
                    align: 1 << dice.below(7),
                })
                .unwrap();
        }
        let caller_sp = 0x10_0000 + i64::from(convention.stack.align) * dice.below(16) as i64;
        needs.frame_pointer = dice.pick(&[FramePointer::Optional, FramePointer::Kept]);
        assert_is_sound(convention, &needs, caller_sp);
        unwinding::assert_unwinds_at_every_step(convention, &needs, caller_sp);
    }
}

#[test]
fn everything_in_a_frame_is_aligned_and_apart() {
    assert_frames_are_sound(&arm::abi::AAPCS_VFP);
    assert_frames_are_sound(&aarch64::abi::APPLE);
    assert_frames_are_sound(&x86_64::abi::SYSV);
    assert_frames_are_sound(&x86_64::abi::WIN64);
    assert_frames_are_sound(&riscv::abi::LP64D);
    assert_frames_are_sound(&riscv32::abi::ILP32);
    assert_frames_are_sound(&amdgpu::abi::FUNCTION);
}

regdef::register_file! {
    pub struct Avr;
    index byte[0..4] { bits = 8, offset = 8 * n }
    reg R[0..8] { bits = 8, dwarf = n }
    reg LINK { bits = 16, dwarf = 8 }
    reg V { bits = 64, scalable }
    tuple Pairs { of = R, size = 2, stride = 2, index = byte }
    class Words { regs = Pairs }
    roles { return_address = LINK }
}

const OWN: Convention<Avr> = Convention {
    arguments: Passing {
        rules: &[Rule::new(Cut::Words).up_to(4).or(Shortage::Split), Rule::new(Cut::Reference)],
        integers: Bank {
            bytes1: &[Reg::R0, Reg::R1, Reg::R2, Reg::R3],
            bytes2: &[Reg::R0_R1, Reg::R2_R3, Reg::R4_R5],
            ..Bank::EMPTY
        },
        ..Passing::WORDS
    },
    saved: &[Reg::R6_R7, Reg::V],
    ..Convention::new("own", DataModel::new(2, 1))
};

#[test]
fn a_machine_of_bytes_and_pairs_has_a_convention_of_its_own() {
    let places = |types: &[Type<'_>]| {
        let mut places = Vec::new();
        let add = |it: regdef::calls::Piece<Avr>| places.push(format!("{:?}", it.place));
        OWN.place(&Signature::new(types), add).unwrap();
        places.join(" ")
    };
    assert_eq!(places(&[Type::U8, Type::U32, Type::U8]), "Reg(R0) Reg(R2_R3) Reg(R4_R5) Reg(R1)");
    assert_eq!(
        places(&[Type::U64, Type::U16, Type::F32]),
        "Reg(R0_R1) Reg(R2_R3) Reg(R4_R5) Stack(0)"
    );
}

#[test]
fn the_return_address_is_saved_even_if_it_is_not_listed() {
    let needs = calling(&[Reg::R0], 1, Layout::EMPTY);
    assert_eq!(describe(&OWN, &needs), "3 bytes, slots@1, incoming@3, link@1 #8");
}

#[test]
fn a_frame_that_cannot_be_is_an_error() {
    let error = |used: &[Reg], bytes, align| {
        OWN.frame(&calling(used, 8, Layout { bytes, align }), Mode::DEFAULT).unwrap_err()
    };
    assert_eq!(error(&[], 4, 3), FrameError::Alignment(3));
    assert_eq!(error(&[], 4, 2), FrameError::NoFramePointer(2));
    assert_eq!(error(&[], u32::MAX, 1), FrameError::TooLarge);
    let needs = with_frame_pointer(Needs::new(UnitSet::EMPTY));
    assert_eq!(OWN.frame(&needs, Mode::DEFAULT), Err(FrameError::NoRole));
    assert_eq!(error(&[Reg::V], 0, 1), FrameError::Scalable(Reg::V));
}

#[test]
fn a_type_with_no_end_is_an_error() {
    static ENDLESS: Type<'_> = Type::Array(&ENDLESS, 1);
    assert_eq!(OWN.types.layout(&ENDLESS), Err(TypeError::TooComplex));

    static OVER_ALIGNED: Type<'_> = Type::Aligned(&OVER_ALIGNED, 8);
    assert_eq!(OWN.types.layout(&Type::Struct(&[OVER_ALIGNED])), Err(TypeError::TooComplex));

    let doubled = (0..60).fold(Type::U8, |ty, _| Type::Union(vec![ty; 2].leak()));
    assert_eq!(OWN.types.layout(&doubled), Err(TypeError::TooComplex));
}
