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
use regdef_targets::x86_64::abi::{SYSV, WIN64};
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
}

#[test]
fn a_convention_that_is_carried_to_an_extension_gives_the_same_answers() {
    assert_has_sample(&cortex_m::abi::AAPCS, "aapcs");
    assert_has_sample(&cortex_m::abi::AAPCS_VFP, "aapcs-vfp");
    assert_has_sample(&carry_convention!(APPLE, aarch64_system::Reg), "apple");
    assert_has_sample(&carry_convention!(AAPCS64, aarch64_system::Reg), "aapcs64");
    assert_has_sample(&carry_convention!(SYSV, x86_64_system::Reg), "sysv");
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
        ("{i8, {}}", "is empty"),
        ("[i8; 0]", "is empty"),
        ("[[[i64; 4294967295]; 4294967295]; 2]", "2 GiB or more"),
        ("{[u8; 2147483647], i8}", "2 GiB or more"),
        ("[u8; 2000000000], [u8; 2000000000]", "2 GiB of stack or more"),
    ] {
        assert!(places(&SYSV, text).contains(cause), "{text}: {}", places(&SYSV, text));
    }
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
    assert_saves(&SYSV, x86_64::Set::CalleeSaved.members());
    assert_saves(&WIN64, x86_64::Set::CalleeSaved.members_in(windows));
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
