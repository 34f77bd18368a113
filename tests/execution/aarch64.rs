//! AArch64, under qemu.

use crate::compare::assert_agrees;
use crate::suite::{Case, Isa, Source, Suite, bits};
use regdef_targets::{aarch64, aarch64_system};

const AARCH64: Isa = Isa {
    driver: include_str!("aarch64.s"),
    clang_flags: &["--target=aarch64-linux-gnu", "-march=armv9-a+sme+memtag"],
};

#[test]
fn the_base_target() {
    // Three is no power of two, and sixteen is the most.
    for scale in [1, 3, 16] {
        assert_agrees::<aarch64::Reg>(&format!("aarch64-{}", 128 * scale), &common(scale));
    }
}

#[test]
fn the_system_target() {
    let mut suite = common(4);
    system(&mut suite);
    assert_agrees::<aarch64_system::Reg>("aarch64_system-512", &suite);
}

/// At its least size, each row of the matrix is one tile of quadwords.
#[test]
fn the_tiles_of_the_matrix() {
    let mut suite = Suite::new(&AARCH64, "qemu-aarch64 -cpu max,sme-default-vector-length=16");
    for n in 0..16 {
        let row = |mnemonic| format!("smstart za; mov w12, {n}; {mnemonic} za[w12, 0], [x28]");
        suite.observe(format!("ZAQ{n}"), row("ldr"), row("str"));
    }
    for (element, count) in [("b", 1), ("h", 2), ("s", 4), ("d", 8)] {
        for tile in (0..count).map(|n| format!("za{n}.{element}")) {
            suite.case(format!("zero {{{tile}}}")).sets(tile, 0);
        }
    }
    suite.case("zero {za}").sets("ZA", 0);
    assert_agrees::<aarch64::Reg>("aarch64-matrix", &suite);
}

fn common(scale: u32) -> Suite {
    let emulator = format!("qemu-aarch64 -cpu max,sve-default-vector-length={}", 16 * scale);
    let mut suite = Suite { scale, ..Suite::new(&AARCH64, emulator) };
    general(&mut suite);
    vectors(&mut suite);
    lists(&mut suite);
    predicates(&mut suite);
    status(&mut suite);
    suite
}

fn general(suite: &mut Suite) {
    for n in (0..31).filter(|n| *n != 28) {
        suite.observe(format!("x{n}"), format!("ldr x{n}, [x28]"), format!("str x{n}, [x28]"));
        suite.case(format!("ldr w{n}, [x28]")).writes(format!("W{n}"));
    }
    suite.observe("SP", "ldr x28, [x28]; mov sp, x28", "mov x0, sp; str x0, [x28]");
    suite.case("ldr x28, [x28]; mov wsp, w28").writes("WSP");
    suite.case("mov w1, wsp").copies("W1", "WSP");
    suite.case("ldr wzr, [x28]; mov w1, wzr").writes("WZR").copies("W1", "WZR");
    suite.case("ldr xzr, [x28]; mov x1, xzr").writes("XZR").copies("X1", "XZR");

    // `casp` loads its first pair, whether or not the comparison holds.
    for bank in ["w", "x"] {
        for (even, odd) in [("0", "1"), ("14", "15"), ("30", "zr")] {
            let pair = format!("{bank}{even}, {bank}{odd}");
            suite.case(format!("casp {pair}, {pair}, [x28]")).writes(format!("[{pair}]"));
        }
    }
}

fn vectors(suite: &mut Suite) {
    for n in 0..32 {
        suite.observe(format!("Z{n}"), format!("ldr z{n}, [x28]"), format!("str z{n}, [x28]"));
        for reg in ["b", "h", "s", "d", "q"].map(|bank| format!("{bank}{n}")) {
            suite.case(format!("ldr {reg}, [x28]")).writes(reg);
        }
    }
    suite.case("fmov s1, s1").copies("S1", "S1");
    suite.case("fmov w2, h3").copies("W2", "H3");
    suite.case("mov z4.d, z5.d").copies("Z4", "Z5");
    suite.case("cntd x6").copies("X6", "VG");
}

fn lists(suite: &mut Suite) {
    for size in 2..=4 {
        // The last three wrap, at some size.
        for first in [0, 13, 29, 30, 31] {
            let list = |bank: &str, lanes: &str| {
                let member = |nth| format!("{bank}{}{lanes}", (first + nth) % 32);
                (0..size).map(member).collect::<Vec<_>>().join(", ")
            };
            for (bank, lanes) in [("d", ".8b"), ("q", ".16b")] {
                let load = format!("ld1 {{{}}}, [x28]", list("v", lanes));
                suite.case(load).writes(format!("[{}]", list(bank, "")));
            }
            let load = format!("ptrue p0.b; ld{size}b {{{}}}, p0/z, [x28]", list("z", ".b"));
            let load = suite.case(format!("{load}; pfalse p0.b")).sets("P0", 0);
            load.writes_from(format!("[{}]", list("z", "")), Source::Dealt(size));
        }
    }
}

fn predicates(suite: &mut Suite) {
    for n in 0..16 {
        suite.observe(format!("P{n}"), format!("ldr p{n}, [x28]"), format!("str p{n}, [x28]"));
        suite.case(format!("ldr pn{n}, [x28]")).writes(format!("PN{n}"));
    }
    // `wrffr` takes only a run of ones from bit 0, so `FFR` cannot have a seeded value.
    let through_ffr = suite.case("ptrue p1.b, vl7; wrffr p1.b; rdffr p2.b");
    through_ffr.sets("P1", 0x7f).copies("FFR", "P1").copies("P2", "FFR");
}

/// Observes a register that `msr` and `mrs` can name.
fn special<'a>(suite: &'a mut Suite, name: &str) -> &'a mut Case {
    suite.case(format!("mrs x1, {name}")).copies("X1", name);
    let load = format!("ldr x28, [x28]; msr {name}, x28");
    suite.observe(name, load, format!("mrs x0, {name}; str x0, [x28]"))
}

fn status(suite: &mut Suite) {
    special(suite, "NZCV");
    special(suite, "FPSR");
    special(suite, "FPCR")
        .ignoring(bits(0, 2), "qemu 7.2 lacks FEAT_AFP")
        .ignoring(bits(8, 12) | 1 << 15, "qemu traps no floating-point exception")
        .ignoring(1 << 13, "qemu 7.2 lacks FEAT_EBF16");
}

fn system(suite: &mut Suite) {
    for name in ["TPIDR_EL0", "TPIDR2_EL0", "DIT", "SSBS", "TCO"] {
        special(suite, name);
    }
    for (flag, condition) in [("N", "mi"), ("Z", "eq"), ("C", "cs"), ("V", "vs")] {
        suite.case(format!("cset w1, {condition}")).copies("W1", format!("PSTATE_{flag}"));
    }
    for field in ["DIT", "SSBS", "TCO"] {
        for bit in [0, 1] {
            suite.case(format!("msr {field}, {bit}")).sets(format!("PSTATE_{field}"), bit);
        }
    }
    let matrix_on = suite.case("smstart za; mrs x1, svcr; smstop za");
    matrix_on.sets("PSTATE_ZA", 1).copies("X1", "SVCR");
    // Entering and leaving streaming mode resets the vectors, the predicates and `FPSR`.
    let streaming = suite.case("smstart sm; mrs x1, svcr; smstop sm");
    streaming.sets("PSTATE_SM", 1).copies("X1", "SVCR").sets("FPSR", 0x0800_009f);
    for reg in (0..32).map(|n| format!("Z{n}")).chain((0..16).map(|n| format!("P{n}"))) {
        streaming.sets(reg, 0);
    }
}
