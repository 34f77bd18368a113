//! The shipped conventions: answers that ran against Clang, and cases from their standards.

#[path = "../../examples/call/lines.rs"]
mod lines;
#[path = "../../examples/call/parse.rs"]
mod parse;
#[path = "../conventions/sample.rs"]
mod sample;

use regdef::UnitSet;
use regdef::calls::Convention;
use regdef::carry_convention;
use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef_targets::aarch64::abi::{AAPCS64, APPLE};
use regdef_targets::amdgpu::abi::FUNCTION;
use regdef_targets::arm::abi::{AAPCS, AAPCS_VFP};
use regdef_targets::riscv::abi::LP64D;
use regdef_targets::riscv32::abi::ILP32;
use regdef_targets::x86_64::abi::{MACOS, SYSV, SYSV_AVX, WIN64};
use regdef_targets::{
    aarch64, aarch64_system, amdgpu, arm, cortex_m, riscv, riscv_system, riscv32, x86_64,
    x86_64_system,
};

/// What the example `call` prints, with `|` between the lines, or its error.
fn places<F: RegisterFile>(convention: &Convention<F>, text: &str) -> String {
    let lines = parse::signature(text)
        .and_then(|it| lines::lines(convention, &it).map_err(|error| error.to_string()));
    lines.map_or_else(|error| error, |lines| lines.join(" | "))
}

fn assert_has_sample<F: RegisterFile>(convention: &Convention<F>, name: &str) {
    let path = format!("{}/tests/conventions/clang-22/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.lines().count() >= 60);
    for (written, answer) in text.lines().map(|line| line.split_once(" => ").unwrap()) {
        let signature = parse::signature(written).unwrap();
        assert_eq!(signature.to_string(), written);
        assert_eq!(sample::answer(convention, &signature), answer, "{name}: {written}");
    }
}

#[test]
fn each_gives_the_answers_that_ran_against_clang() {
    assert_has_sample(&AAPCS, "aapcs");
    assert_has_sample(&AAPCS_VFP, "aapcs-vfp");
    assert_has_sample(&AAPCS64, "aapcs64");
    assert_has_sample(&APPLE, "apple");
    assert_has_sample(&SYSV, "sysv");
    assert_has_sample(&WIN64, "win64");
    assert_has_sample(&LP64D, "lp64d");
    assert_has_sample(&ILP32, "ilp32");
    assert_has_sample(&FUNCTION, "amdgpu");
    assert_has_sample(&aarch64::abi::AAPCS64_X18, "aapcs64-x18");
    assert_has_sample(&aarch64::abi::WINDOWS, "win-arm64");
    assert_has_sample(&SYSV_AVX, "sysv-avx");
    assert_has_sample(&x86_64::abi::SYSV_AVX512, "sysv-avx512");
    assert_has_sample(&MACOS, "macos");
    assert_has_sample(&riscv::abi::LP64, "lp64");
    assert_has_sample(&riscv32::abi::ILP32F, "ilp32f");
    assert_has_sample(&riscv32::abi::ILP32D, "ilp32d");
}

#[test]
fn a_convention_that_is_carried_to_an_extension_gives_the_same_answers() {
    assert_has_sample(&cortex_m::abi::AAPCS, "aapcs");
    assert_has_sample(&cortex_m::abi::AAPCS_VFP, "aapcs-vfp");
    assert_has_sample(&carry_convention!(APPLE, aarch64_system::Reg), "apple");
    assert_has_sample(&carry_convention!(AAPCS64, aarch64_system::Reg), "aapcs64");
    assert_has_sample(&carry_convention!(SYSV, x86_64_system::Reg), "sysv");
    assert_has_sample(&x86_64_system::abi::SYSV_AVX512, "sysv-avx512");
    assert_has_sample(&carry_convention!(LP64D, riscv_system::Reg), "lp64d");

    let carried = carry_convention!(WIN64, x86_64_system::Reg);
    assert_eq!(format!("{carried:?}"), format!("{WIN64:?}"));
}

#[test]
fn one_that_is_carried_to_narrower_registers_is_an_error() {
    const SYSTEM: Convention<riscv_system::RiscVSystem> =
        carry_convention!(LP64D, riscv_system::Reg);
    assert_eq!(
        places(&carry_convention!(SYSTEM, riscv32::Reg), "i32"),
        "the convention puts 8 bytes in `X10`, which is narrower",
    );
}

#[test]
fn arm_back_fills_floats_but_not_core_registers() {
    assert_eq!(places(&AAPCS_VFP, "f32, f64, f32, f32x4, f64"), "s0 | d1 | s1 | q1 | d4");
    assert_eq!(places(&AAPCS_VFP, "f32, f64, {f32, f32}, f32"), "s0 | d1 | s4 s5 | s1");
    assert_eq!(places(&AAPCS_VFP, "i32, i64, i32"), "r0 | r2 r3 | stack+0");
    assert_eq!(places(&AAPCS_VFP, "f32, ..., f64 -> f64"), "r0 | r2 r3 | -> r0 r1");

    // Once a float is on the stack, `s1` stays empty, and nothing is split.
    assert_eq!(
        places(&AAPCS_VFP, "f32, [f64; 4], [f64; 4], f32, i32, [i32; 4]"),
        "s0 | d1 d2 d3 d4 | stack+0 | stack+32 | r0 | stack+36",
    );
    assert_eq!(places(&AAPCS, "i32, [i32; 5], i8"), "r0 | r1 r2 r3 stack+0 | stack+8");
}

#[test]
fn apple_departs_from_aapcs64() {
    assert_eq!(places(&AAPCS64, "i8, i128"), "x0 | x2 x3");
    assert_eq!(places(&APPLE, "i8, i128"), "x0 | x1 x2");
    let full = "i128, i128, i128, i128, i8, i16, i8";
    assert!(places(&AAPCS64, full).ends_with("x7 | stack+0 | stack+8 | stack+16"));
    assert!(places(&APPLE, full).ends_with("x7 | stack+0 | stack+2 | stack+4"));
    assert_eq!(places(&AAPCS64, "ptr, ..., i32, f64 -> [u8; 17]"), "x0 | x1 | d0 | -> &x8");
    assert_eq!(places(&APPLE, "ptr, ..., i32, f64"), "x0 | stack+0 | stack+8");
}

#[test]
fn windows_on_aarch64_passes_a_variadic_call_as_if_on_a_stack() {
    let places = |text| places(&aarch64::abi::WINDOWS, text);
    assert_eq!(places("f32, {f64, f64}"), "s0 | d1 d2");
    assert_eq!(places("f32, ..., f32x4, i8, i128"), "x0 | x2 x3 | x4 | x6 x7");
    assert!(places("i128, i128, i128, i8, ..., {f64, f64}").ends_with("x6 | x7 stack+0"));
}

#[test]
fn x86_has_its_hidden_arguments() {
    assert_eq!(places(&SYSV, "i32, {f32, f32}, f64"), "rdi | xmm0 | xmm1");
    assert_eq!(
        places(&SYSV, "ptr, ..., f64, {i8, f64} -> f80"),
        "rdi | xmm0 | rsi xmm1 | -> st | al = 2"
    );
    assert_eq!(
        places(&WIN64, "f32, ..., f64, {i8, f64}, i32 -> [u8; 3]"),
        "xmm1=rdx | xmm2=r8 | &r9 | stack+32 | -> &rcx",
    );
}

/// Clang loses bytes of the first, and passes half of the second in `rdi`. GCC agrees with these.
#[test]
fn system_v_follows_its_standard_where_clang_does_not() {
    let answer = |text| sample::answer(&SYSV, &parse::signature(text).unwrap());
    assert_eq!(answer("union {{f32, f64}, f64}"), "#0 xmm0[0..8] xmm1[8..16] stack=0");
    assert_eq!(answer("union {f128, [f64; 2]}"), "#0 xmm0[0..8] xmm1[8..16] stack=0");
    assert_eq!(places(&SYSV, "{f16, f16, align 8 f32}"), "xmm0 xmm1");
    assert_eq!(
        places(&SYSV_AVX, "{f32x8, {}}, f32x8, ..., f32x8"),
        "ymm0 | ymm1 | stack+0 | al = 2"
    );
}

#[test]
fn system_v_passes_empty_packed_wide_and_complex_types() {
    assert_eq!(places(&SYSV, "i64, {}, i64 -> {}"), "rdi | nothing | rsi | -> nothing");
    assert_eq!(places(&SYSV, "packed {i8, i16}, packed {i16, i8}"), "stack+0 | rdi");
    assert_eq!(places(&SYSV_AVX, "f32x8"), "ymm0");
    assert_eq!(places(&SYSV, "complex f80 -> complex f80"), "stack+0 | -> st st(1)");

    let stack_align =
        |text| SYSV.place(&parse::signature(text).unwrap(), |_| ()).unwrap().stack_align;
    assert_eq!([stack_align("[i8; 17]"), stack_align("align 64 {i8}")], [16, 64]);
}

#[test]
fn a_members_alignment_and_bit_fields_decide_the_registers() {
    assert_eq!(places(&AAPCS64, "i32, {align 16 i64, i64}"), "x0 | x2 x3");
    assert_eq!(places(&AAPCS64, "i32, align 16 {i64, i64}"), "x0 | x1 x2");
    assert_eq!(places(&LP64D, "{f32, i32:3, i32:4}"), "a0");
    assert_eq!(places(&LP64D, "{f32, i32:3}"), "fa0 a0");
}

#[test]
fn a_value_can_be_kept_in_memory_and_macos_extends_a_result() {
    assert_eq!(places(&SYSV, "memory {i32} -> memory {i32}"), "&rsi | -> &rdi");
    assert_eq!(places(&AAPCS64, "memory {} -> memory {f32}"), "&x0 | -> &x8");
    let answer = |convention| sample::answer(convention, &parse::signature("-> i8").unwrap());
    assert_eq!([answer(&MACOS), answer(&SYSV)], ["#r rax[0..1]s4 stack=0", "#r rax[0..1] stack=0"]);
}

#[test]
fn risc_v_flattens_and_splits() {
    assert_eq!(places(&LP64D, "{[f32; 1], {i8}}, {ptr, f64}, f128"), "fa0 a0 | a1 a2 | a3 a4");
    assert!(places(&LP64D, "i128, i128, i128, i8, i128").ends_with("a6 | a7 stack+0"));
    assert_eq!(places(&ILP32, "i8, f64, ..., f64"), "a0 | a1 a2 | a4 a5");
}

#[test]
fn a_type_that_a_convention_cannot_pass_is_named() {
    assert_eq!(
        places(&AAPCS, "i8, {f32, [u128; 2]}"),
        "AAPCS cannot pass the argument at index 1: there is no type `u128`",
    );
    assert_eq!(
        places(&WIN64, "-> f32x2"),
        "Windows x64 cannot return the result: there is no type `f32x2`"
    );
    assert_eq!(places(&FUNCTION, "i32, ..."), "AMDGPU's convention has no variadic calls");
    assert!(places(&FUNCTION, "union {{i8, i64}, [i32; 3]}").contains("padding hides bytes"));
    for (text, cause) in [
        ("f32x3", "no type `f32x3`"),
        ("ptrx2", "no type `ptrx2`"),
        ("u64x536870914", "no type `u64x536870914`"),
        ("f32x8", "no type `f32x8`"),
        ("complex i32", "no type `complex i32`"),
        ("{u8:9}", "no type `u8:9`"),
        ("{f32:3}", "no type `f32:3`"),
        ("u8:3", "bit-fields can only be members"),
        ("align 16 i64", "only a struct, a union or a member"),
        ("{align 12 i64}", "the alignment 12 is not a power of two"),
        ("{memory {i8}}", "only a whole argument or result"),
        ("align 2147483648 {i8}", "2 GiB or more"),
        ("[i8; 0]", "is empty"),
        ("[[[i64; 4294967295]; 4294967295]; 2]", "2 GiB or more"),
        ("{[u8; 2147483647], i8}", "2 GiB or more"),
        ("[u8; 2000000000], [u8; 2000000000]", "2 GiB of stack or more"),
    ] {
        assert!(places(&SYSV, text).contains(cause), "{text}: {}", places(&SYSV, text));
    }
    assert!(places(&WIN64, "{i8, {}}").ends_with("it has no empty structs or unions"));
    assert!(places(&FUNCTION, "packed {i8, i16}").ends_with("it has no packed structs"));
    assert_eq!(places(&SYSV, "{[[{}; 4294967295]; 4294967295], f32}"), "xmm0");
    assert_eq!(places(&FUNCTION, "[u8; 2147483647] -> [f32; 500000000]"), "&v1 | -> &v0");
}

#[test]
fn the_example_reads_other_spellings_and_says_where_one_is_wrong() {
    let same = " struct{bool,} ,<4 x f32>,v2f64, [2 x i8]->void";
    assert_eq!(parse::signature(same).unwrap().to_string(), "{u8}, f32x4, f64x2, [i8; 2]");
    for (text, error) in [
        ("i32, int", "expected a type at column 6, but found `int`"),
        ("{i32 f32}", "expected `,` or `}` at column 6, but found `f32`"),
        ("{i32,", "expected a type, but the signature ends"),
        ("[i8; 4294967296]", "expected a count below 2^32 at column 6, but found `4294967296`"),
        ("..., ...", "expected a type at column 6, but found `...`"),
        ("-> i8 é", "expected the end at column 7, but found `é`"),
        (&"{".repeat(100_000), "a type is nested more than 64 deep"),
    ] {
        assert_eq!(places(&SYSV, text), error);
    }
    assert_eq!(places(&SYSV, &format!("{}f32{}", "{".repeat(64), "}".repeat(64))), "xmm0");
}

#[test]
fn each_saves_what_its_target_lists() {
    fn assert_saves<F: RegisterFile>(convention: &Convention<F>, listed: &[F::Reg]) {
        assert_eq!(
            UnitSet::<F>::from(convention.saved),
            UnitSet::from(listed),
            "{}",
            convention.name
        );
    }
    let windows = x86_64::Mode::DEFAULT.with_abi(x86_64::Abi::Windows).with_gprs(x86_64::Gprs::Apx);
    assert_saves(&AAPCS, arm::Set::CalleeSaved.members());
    let controls = [x86_64::Reg::FPCW, x86_64::Reg::MXCSR_CONTROL];
    assert_saves(&SYSV, &[x86_64::Set::CalleeSaved.members(), &controls].concat());
    assert_saves(&WIN64, &[x86_64::Set::CalleeSaved.members_in(windows), &controls].concat());
    let with_fpcr = [aarch64::Set::CalleeSaved.members(), &[aarch64::Reg::FPCR]].concat();
    assert_saves(&aarch64::abi::WINDOWS, &with_fpcr);
    let x18 = UnitSet::from([aarch64::Reg::X18]);
    assert_eq!(APPLE.reserved_units(), AAPCS64.reserved_units() | x18);
    for name in ["gfx900", "gfx90a", "gfx1100"] {
        let subtarget: amdgpu::Subtarget = name.parse().unwrap();
        let listed = amdgpu::Set::CalleeSaved.members_in(subtarget.mode());
        let saved = amdgpu::abi::function(subtarget).saved.iter();
        assert!(saved.filter(|reg| exists_in(**reg, subtarget.mode())).eq(listed), "{name}");
    }
}

#[test]
fn a_call_clobbers_the_return_address_and_what_is_half_saved() {
    use aarch64::Reg::{D8, LR, Q8, SP, X19};
    let clobbers = AAPCS64.clobbers(FileMode::DEFAULT);
    assert_eq!(
        [LR, Q8, D8, X19, SP].map(|reg| clobbers.overlaps(reg)),
        [true, true, false, false, false]
    );
    assert!(!LP64D.clobbers(FileMode::DEFAULT).overlaps(riscv::Reg::X4));
    assert!(FUNCTION.clobbers(FileMode::DEFAULT).covers(amdgpu::Reg::SGPR30_SGPR31));
    assert!(FUNCTION.reserved_units().covers(amdgpu::Reg::SGPR0_SGPR1_SGPR2_SGPR3));
}
