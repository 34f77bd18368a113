//! x86-64, on the host.

use crate::compare::{assert_agrees, note};
use crate::suite::{Call, Isa, Source, Suite, bits};
use regdef_targets::{x86_64, x86_64_system};
use std::arch::x86_64::_fxsave;

const X86_64: Isa =
    Isa { driver: include_str!("x86_64.s"), clang_flags: &["--target=x86_64-linux-gnu"] };

#[test]
fn the_base_target() {
    let mut suite = common();
    for n in 0..8 {
        suite.observe(format!("MM{n}"), format!("movq mm{n}, [at]"), format!("movq [at], mm{n}"));
    }
    assert_agrees::<x86_64::Reg>("x86_64", &suite);
    note("x86_64: left out r16 to r31, the tiles, and what needs privilege");
}

#[test]
fn the_system_target() {
    let mut suite = common();
    single_flags(&mut suite);
    x87(&mut suite);
    assert_agrees::<x86_64_system::Reg>("x86_64_system", &suite);
}

fn common() -> Suite {
    let mut suite = Suite::new(&X86_64, "");
    general(&mut suite);
    flags(&mut suite);
    vectors(&mut suite);
    control(&mut suite);
    suite
}

fn general(suite: &mut Suite) {
    let lettered = ["a", "b", "c", "d"].map(|it| format!("r{it}x e{it}x {it}x {it}l {it}h"));
    let pointers = ["sp", "bp", "si", "di"].map(|it| format!("r{it} e{it} {it} {it}l"));
    let numbered = (8..16).map(|n| format!("r{n} r{n}d r{n}w r{n}b"));
    for family in lettered.into_iter().chain(pointers).chain(numbered) {
        let (whole, parts) = family.split_once(' ').unwrap();
        suite.observe(whole, format!("mov {whole}, [at]"), format!("mov [at], {whole}"));
        for part in parts.split(' ') {
            suite.case(format!("mov {part}, [at]")).writes(part);
        }
    }
    suite.case("mov al, bh").copies("AL", "BH");
    suite.case("movzx ecx, dh").copies("ECX", "DH");
    // A write that leaves the value as it is still clears the upper half.
    suite.case("mov esi, esi").copies("ESI", "ESI");
}

fn flags(suite: &mut Suite) {
    suite.start.push(("RFLAGS", 1 << 9)); // IF
    let popf = "on_stack at, popfq";
    suite.observe("RFLAGS", popf, "on_stack at+8, pushfq");
    suite.case(popf).writes("EFLAGS");
    suite.case(popf).writes("_EFLAGS");
    for case in suite.cases.iter_mut().filter(|case| case.code == popf) {
        case.withholding(1 << 8, "TF traps after the next instruction")
            .ignoring(1 << 9 | bits(12, 13), "IF and IOPL need privilege")
            .ignoring(bits(16, 17) | bits(19, 20), "popf does not load RF, VM, VIF or VIP");
    }
    suite.case("std").sets("DF", 1);
    suite.case("cld").sets("DF", 0);
    suite.case("lahf").copies("AH", "EFLAGS");
}

fn single_flags(suite: &mut Suite) {
    suite.case("stc").sets("CF", 1);
    suite.case("clc").sets("CF", 0);
    for (flag, condition) in [("CF", "c"), ("PF", "p"), ("ZF", "z"), ("SF", "s"), ("OF", "o")] {
        suite.case(format!("set{condition} bl")).copies("BL", flag);
    }
    // 0x0f + 0x71 is 0x80.
    let sum = suite.case("mov al, 0x0f; add al, 0x71").sets("AL", 0x80);
    sum.sets("CF", 0).sets("PF", 0).sets("AF", 1).sets("ZF", 0).sets("SF", 1).sets("OF", 1);
}

/// The widest vectors that the host has are observed, and all narrower ones are written.
fn vectors(suite: &mut Suite) {
    let has_avx = is_x86_feature_detected!("avx");
    let has_avx512 = is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512bw");
    let (widest, mov, count) = if has_avx512 {
        ("zmm", "vmovups", 32)
    } else if has_avx {
        note("x86_64: the host lacks AVX-512: left out zmm, the masks and vectors 16 to 31");
        ("ymm", "vmovups", 16)
    } else {
        note("x86_64: the host lacks AVX: left out ymm, zmm, the masks, VEX and vectors 16 to 31");
        ("xmm", "movups", 16)
    };
    for n in 0..count {
        let reg = format!("{widest}{n}");
        suite.observe(&reg, format!("{mov} {reg}, [at]"), format!("{mov} [at], {reg}"));
        let xmm = format!("xmm{n}");
        if n < 16 {
            suite.case(format!("movups {xmm}, [at]")).writes(&xmm);
        } else {
            // Only EVEX can name it, so a plain write must clear the rest.
            suite.case(format!("vmovups {xmm}, [at]")).writes(&xmm);
        }
        if has_avx {
            let vex = suite.case(format!("vmovups {xmm}, [at]"));
            vex.step(Call::WriteZeroExtended, xmm, Source::Seeded);
            suite.case(format!("vmovups ymm{n}, [at]")).writes(format!("ymm{n}"));
        }
    }
    suite.case("movd xmm3, ecx").copies("XMM3", "ECX");
    if has_avx512 {
        for n in 0..8 {
            suite.observe(
                format!("K{n}"),
                format!("kmovq k{n}, [at]"),
                format!("kmovq [at], k{n}"),
            );
        }
    }
}

fn control(suite: &mut Suite) {
    suite
        .observe("MXCSR", "ldmxcsr [at]", "stmxcsr [at]")
        .withholding(!u128::from(mxcsr_mask()), "ldmxcsr faults on a bit that the host lacks");
    suite.observe("FPCW", "fldcw [at]", "fnstcw [at]");
}

/// The bits of `MXCSR` that the host has.
fn mxcsr_mask() -> u32 {
    #[repr(align(16))]
    struct Area([u32; 128]);
    let mut area = Area([0; 128]);
    // SAFETY: every x86-64 has `fxsave`, and the area has the 512 aligned bytes that it writes.
    unsafe { _fxsave(area.0.as_mut_ptr().cast()) };
    area.0[7]
}

fn x87(suite: &mut Suite) {
    suite
        .observe("FPSW", "load_fpsw", "fnstsw [at]")
        .withholding(bits(0, 5), "an exception that is pending and unmasked traps")
        .ignoring(1 << 7 | 1 << 15, "the processor computes ES and B from the exceptions");
    for n in 0..8 {
        // A push lands in the physical register below the top, and a pop takes the top.
        let push = format!("set_top {}; fld tbyte ptr [at]", (n + 1) % 8);
        let pop = format!("set_top {n}, tags=0; fstp tbyte ptr [at]");
        let push = suite.observe(format!("FPR{n}"), push, pop);
        push.sets("FPSW", 0).sets("FPSW_TOP", n);
        // Any MMX instruction moves the top to `FPR0`.
        suite.case(format!("movq mm{n}, [at]")).writes(format!("MM{n}")).sets("FPSW_TOP", 0);
        suite.case(format!("movq rdx, mm{n}")).copies("RDX", format!("MM{n}")).sets("FPSW_TOP", 0);
    }
    for (top, n) in (0..8).flat_map(|top| (0..8).map(move |n| (top, n))) {
        // No register is empty, so a copy from the top works wherever that is.
        let copy = suite.case(format!("set_top {top}, tags=0; fst st({n})"));
        copy.sets("FPSW", 0).sets("FPSW_TOP", top).copies(format!("ST{n}"), "ST0");
        if n > 0 {
            // A push needs an empty register, and leaves what it copies one place deeper.
            let code = format!("set_top {}, tags=0; ffree st(7); fld st({})", (top + 1) % 8, n - 1);
            suite.case(code).sets("FPSW", 0).sets("FPSW_TOP", top).copies("ST0", format!("ST{n}"));
        }
    }
    suite.case("fninit").writes_from("FPCW", Source::Reset).writes_from("FPSW", Source::Reset);
}
