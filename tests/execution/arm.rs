//! 32-bit ARM and Cortex-M, under qemu.

use crate::compare::{assert_agrees, note};
use crate::suite::{Case, Isa, Source, Suite, bits};
use regdef_targets::{arm, cortex_m};

const A32: Isa = Isa {
    driver: include_str!("arm.s"),
    clang_flags: &["--target=armv8a-linux-gnueabihf", "-mfpu=neon-fp-armv8"],
};
const THUMB: Isa = Isa {
    driver: include_str!("arm.s"),
    clang_flags: &["--target=armv8a-linux-gnueabihf", "-mfpu=neon-fp-armv8", "-Wa,-mthumb"],
};

const WRITE_APSR: &str = "ldr r12, [r12]; msr apsr_nzcvqg, r12";

#[test]
fn a32() {
    let mut suite = Suite::new(&A32, "qemu-arm -cpu max");
    core(&mut suite);
    bank(&mut suite, 32);
    neon_lists(&mut suite);
    float_status(&mut suite)
        .ignoring(bits(8, 12) | 1 << 15, "qemu traps no floating-point exception");

    suite.start.push(("CPSR", 0x10)); // User mode
    suite.case(WRITE_APSR).writes("APSR");
    suite
        .observe("CPSR", "ldr r12, [r12]; msr cpsr_fsxc, r12", "mrs r0, cpsr; str r0, [r12]")
        .withholding(1 << 9, "E would make the program big-endian")
        .ignoring(bits(0, 8) | bits(20, 23), "the mode, the masks and the controls need privilege")
        .ignoring(bits(10, 15) | bits(24, 26), "msr does not write the execution state");
    assert_agrees::<arm::Reg>("arm", &suite);
}

/// qemu-arm 7.2 aborts as it starts any Cortex-M. So this runs Thumb code on an application
/// processor, and has only the registers that the two profiles share.
#[test]
fn what_cortex_m_shares() {
    let mut suite = Suite::new(&THUMB, "qemu-arm -cpu max");
    core(&mut suite).withholding(bits(0, 1), "only a microcontroller keeps sp aligned");
    bank(&mut suite, 16);
    float_status(&mut suite).withholding(bits(20, 21), "only an application processor has Stride");

    suite.observe("APSR", WRITE_APSR, "mrs r0, apsr; bic r0, 0x1f; str r0, [r12]"); // less the mode
    for view in ["IAPSR", "EAPSR"] {
        suite.case(WRITE_APSR).writes(view);
    }
    suite.case("ldr r12, [r12]; lsl r12, 16; msr apsr_g, r12").writes("APSR_GE");
    suite.case("mov r1, 2; usat r1, 1, r1").sets("R1", 1).sets("APSR_Q", 1);
    for (flag, condition) in [("N", "mi"), ("Z", "eq"), ("C", "cs"), ("V", "vs")] {
        let code = format!("mov r1, 0; it {condition}; mov{condition} r1, 1");
        suite.case(code).copies("R1", format!("APSR_{flag}"));
    }
    assert_agrees::<cortex_m::Reg>("cortex_m", &suite);
    note("cortex_m: left out the special registers and MVE, which qemu-arm cannot run");
}

/// Gives the case that loads `SP`.
fn core(suite: &mut Suite) -> &mut Case {
    for reg in (0..12).map(|n| format!("r{n}")).chain(["lr".into()]) {
        suite.observe(&reg, format!("ldr {reg}, [r12]"), format!("str {reg}, [r12]"));
    }
    for n in (0..12).step_by(2) {
        let pair = format!("r{n}, r{}", n + 1);
        suite.case(format!("ldrd {pair}, [r12]")).writes(format!("[{pair}]"));
    }
    suite.observe("SP", "ldr r12, [r12]; mov sp, r12", "str sp, [r12]")
}

/// The floating-point bank, with this many `D` registers.
fn bank(suite: &mut Suite, doubles: usize) {
    for n in 0..doubles {
        suite.observe(format!("D{n}"), format!("vldr d{n}, [r12]"), format!("vstr d{n}, [r12]"));
    }
    for n in 0..32 {
        suite.case(format!("vldr s{n}, [r12]")).writes(format!("S{n}"));
        suite.case(format!("vmov r1, s{n}")).copies("R1", format!("S{n}"));
    }
    for n in 0..doubles / 2 {
        suite.case(format!("vldm r12, {{q{n}}}")).writes(format!("Q{n}"));
    }
    for size in [2, 4] {
        for first in 0..=doubles / 2 - size {
            let list = list("q", first, size, 1);
            suite.case(format!("vldm r12, {{{list}}}")).writes(format!("[{list}]"));
        }
    }
}

fn neon_lists(suite: &mut Suite) {
    for size in 2..=4 {
        for spacing in [1, 2] {
            for first in 0..32 - spacing * (size - 1) {
                let list = list("d", first, size, spacing);
                let load = suite.case(format!("vld{size}.8 {{{list}}}, [r12]"));
                load.writes_from(format!("[{list}]"), Source::Dealt(size));
            }
        }
    }
}

fn list(bank: &str, first: usize, size: usize, spacing: usize) -> String {
    let members = (0..size).map(|nth| format!("{bank}{}", first + spacing * nth));
    members.collect::<Vec<_>>().join(", ")
}

/// Gives the case that loads `FPSCR`.
fn float_status(suite: &mut Suite) -> &mut Case {
    suite.case("vmrs apsr_nzcv, fpscr").copies("APSR_NZCV", "FPSCR_NZCV");
    // Zero is equal to zero.
    let compare = suite.case("mov r1, 0; vmov s0, r1; vcmp.f32 s0, #0");
    compare.sets("R1", 0).sets("S0", 0).sets("FPSCR_NZCV", 0x6000_0000);
    suite.observe("FPSCR", "ldr r12, [r12]; vmsr fpscr, r12", "vmrs r0, fpscr; str r0, [r12]")
}
