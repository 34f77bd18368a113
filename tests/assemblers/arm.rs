//! ARM's two profiles.

use crate::probe::Machine;
use crate::suite::{Outcome, Suite};
use crate::tools::Binutils;
use regdef::prelude::*;
use regdef_targets::{arm, cortex_m};

const TRIPLE: &str = "arm-linux-gnueabihf";

pub fn a32() -> Machine<arm::Mode> {
    let directives = ".syntax unified; .arch armv8-a; .fpu neon-fp-armv8";
    let gnu = Binutils { triple: TRIPLE, directives, dialect: "" };
    Machine::new("-triple=armv8a -mattr=+neon,+fp-armv8", Some(gnu), arm::Mode::DEFAULT)
}

fn v8_1m<M>(mode: M) -> Machine<M> {
    let llvm = "-triple=thumbv8.1m.main -mattr=+mve.fp,+fp64,+8msecext,+pacbti";
    let directives = ".syntax unified; .thumb; .arch armv8.1-m.main; .arch_extension mve.fp; \
                      .arch_extension fp.dp; .arch_extension pacbti";
    let gnu = Binutils { triple: TRIPLE, directives, dialect: "-marmv8.1-m.main" };
    Machine::new(llvm, Some(gnu), mode)
}

pub fn cortex_m85() -> Machine<cortex_m::Mode> {
    v8_1m(cortex_m::Mode::DEFAULT.with_architecture(cortex_m::Architecture::V81M))
}

pub fn application() -> Outcome {
    let mut suite = Suite::<arm::Arm>::new();
    // A list is encoded as its first `D`, even if it is a `Q`.
    suite.encoded_as = |reg| reg.sub_reg(arm::SubIdx::dsub_0).unwrap_or(reg);
    suite.on(a32());
    core_and_bank(&mut suite);
    for form in ["pair", "first"] {
        suite.probe("GPRPair", "ldrexd @, [lr]").form(form);
    }
    for form in ["plain", "application"] {
        suite.probe("CPSR", "mrs r0, @").form(form);
    }
    suite.probe("FPEXC", "vmrs r0, @");
    suite.probe("QPR", "vmov.i32 @, #1");
    neon_lists(&mut suite);

    suite.on(v8_1m(arm::Mode::DEFAULT.with_isa(arm::Isa::Thumb2)));
    microcontroller_only(&mut suite, "APSR");
    suite.run()
}

fn neon_lists(suite: &mut Suite<arm::Arm>) {
    for (regs, classes, count) in [
        ("DPR", "DPR DPR_VFP2 DPR_8", 1),
        ("DPair DPairSpc", "DPair DPairSpc", 2),
        ("DTriple DTripleSpc", "DTriple DTripleSpc", 3),
        ("DQuad DQuadSpc", "DQuad DQuadSpc QQPR", 4),
    ] {
        for class in regs.split(' ') {
            for lane in ["", "[]", "[1]"] {
                let load = format!("vld{count}.16 @<{lane}>, [r0]");
                suite.probe(class, &load).form("list").only_as(classes);
            }
        }
    }
    suite.probe("QQQQPR", "vldmia r0, @").form("range");
    for quads in ["QPR", "QQPR", "QQQQPR"] {
        suite.probe(quads, "vldmia r0, @").form("quads");
    }
    suite.leave_out("DPair DQuad -QPR -QQPR", "it starts at an odd `D`").form("quads");
}

pub fn microcontroller() -> Outcome {
    let mut suite = Suite::<cortex_m::CortexM>::new();
    suite.on(cortex_m85());
    core_and_bank(&mut suite);
    microcontroller_only(&mut suite, "APSR_CLRM");
    for form in ["pair", "first"] {
        suite.probe("GPRPairnosp", "ldrd @, [lr]").form(form);
    }
    suite.probe("SpecialRegs", "mrs r0, @");
    suite.leave_out("R12_SP", "Thumb takes no `sp` in a pair");
    suite.gnu_gap("has no names for the keys", |_, line| line.contains("pac_key"));
    suite.gnu_gap("prints the `apsr` of `mrs` as `CPSR`", |_, line| line == "mrs r0, apsr");
    suite.run()
}

fn core_and_bank<F: RegisterFile>(suite: &mut Suite<F>) {
    suite.probe("GPR", "mov ip, @");
    suite.probe("APSR_NZCV", "vmrs @, fpscr");
    suite.probe("FPSCR", "vmrs r1, @");
    suite.probe("SPR", "vldr @, [r0]");
    suite.probe("DPR", "vldr @, [r0]");
    suite.leave_out("FPSCR_NZCV", "instructions use it without naming it");
}

fn microcontroller_only<F: RegisterFile>(suite: &mut Suite<F>, cleared_status: &str) {
    suite.probe("ZR", "csel r0, @, r1, eq");
    suite.probe(cleared_status, "clrm {r0, @}");
    suite.probe("VPR FPCXTNS", "vmrs r0, @");
    suite.probe("MQPR", "vldrw.u32 @, [r0]");
    suite.probe("MQQPR", "vld20.8 @, [r0]").form("list").only_as("MQQPR");
    suite.probe("MQQQQPR", "vld40.8 @, [r0]").form("list");
}
