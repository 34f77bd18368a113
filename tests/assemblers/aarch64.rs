//! AArch64, and its system.

use crate::probe::Machine;
use crate::suite::{Outcome, Suite};
use crate::tools::Binutils;
use regdef::prelude::*;
use regdef_targets::{aarch64, aarch64_system};

pub fn base() -> Outcome {
    suite::<aarch64::AArch64>().run()
}

pub fn system() -> Outcome {
    let mut suite = suite::<aarch64_system::AArch64System>();
    // Binutils knows only some of them. `tests/numbers` holds all against `llvm-mc`.
    let is_usual = |reg| reg <= aarch64_system::Reg::TPIDR2_EL0;
    suite.probe("SystemRegs", "mrs x1, @").only_if(is_usual);
    suite.gnu_gap("has no `fpmr`", |_, line| line.contains("fpmr"));
    suite.leave_out("SystemRegs", "it is held against a recording of `llvm-mc` instead");
    suite.run()
}

pub fn machine<M: FileMode>() -> Machine<M> {
    let directives = ".arch armv9.3-a+sme+sme-i64+ls64+memtag";
    let gnu = Binutils { triple: "aarch64-linux-gnu", directives, dialect: "" };
    Machine::new("-triple=aarch64 -mattr=+all", Some(gnu), M::DEFAULT)
}

fn suite<F: RegisterFile>() -> Suite<F> {
    let mut suite = Suite::new();
    suite.on(machine());
    general(&mut suite);
    neon(&mut suite);
    scalable(&mut suite);
    matrix(&mut suite);
    suite.gnu_gap("has no SME2 or SVE2.1", |_, line| {
        ["pn", "zt0", "fmopa"].iter().any(|new| line.contains(new))
    });
    suite
}

fn general<F: RegisterFile>(suite: &mut Suite<F>) {
    for (width, letter) in [(32, 'w'), (64, 'x')] {
        suite.probe(&format!("GPR{width}"), "ldr @, [x0]");
        suite.probe(&format!("GPR{width}sp"), &format!("add @, {letter}0, #1"));
        let pairs = format!("{}SeqPairsClass", letter.to_ascii_uppercase());
        suite.probe(&pairs, &format!("casp {letter}0, {letter}1, @, [x0]")).form("pair");
    }
    suite.probe("GPR64x8Class", "ld64b @, [x0]").form("first");
    suite.probe("NZCV", "mrs x0, @");
    suite.leave_out("VG FFR", "no instruction names it");
}

fn neon<F: RegisterFile>(suite: &mut Suite<F>) {
    for width in [8, 16, 32, 64, 128] {
        suite.probe(&format!("FPR{width}"), "ldr @, [x0]");
    }
    for (lists, lanes) in [("FPR64 DD DDD DDDD", ".8b"), ("FPR128 QQ QQQ QQQQ", ".4s")] {
        for (count, class) in (1..).zip(lists.split(' ')) {
            if count == 1 {
                suite.probe(class, &format!("abs @<{lanes}>, v0{lanes}")).form("vector");
            }
            suite.probe(class, &format!("ld{count} @<{lanes}>, [x0]")).form("list");
        }
    }
    suite.probe("FPR128", "dup v0.4s, @<.s>[1]").form("vector");
    suite.probe("QQQ", "ld3 @<.h>[7], [x0]").form("list");
}

fn scalable<F: RegisterFile>(suite: &mut Suite<F>) {
    suite.probe("ZPR", "ldr @, [x0]");
    suite.probe("ZPR", "add @<.d>, z0.d, z1.d");
    for (class, form, load) in [
        ("ZPR", "list", "ld1b @<.b>, p0/z, [x0]"),
        ("ZPR2", "list", "ld2b @<.b>, p0/z, [x0]"),
        ("ZPR3", "range", "ld3b @<.b>, p0/z, [x0]"),
        ("ZPR4", "range", "ld4b @<.b>, p0/z, [x0]"),
        ("ZPR2Strided", "list", "ld1w @<.s>, pn8/z, [x0]"),
        ("ZPR4Strided", "range", "ld1w @<.s>, pn8/z, [x0]"),
    ] {
        suite.probe(class, load).form(form);
    }
    suite.probe("PPR", "pfalse @<.b>");
    suite.probe("PPR_3b", "abs z0.b, @/m, z0.b");
    suite.probe("PNR", "cntp x0, @<.h>, vlx2");
    suite.probe("PPR2", "pext @<.b>, pn8[0]").form("list");
}

fn matrix<F: RegisterFile>(suite: &mut Suite<F>) {
    for (width, letter) in [(8, 'b'), (16, 'h'), (32, 's'), (64, 'd'), (128, 'q')] {
        let insert = format!("mov @[w12, 0], p0/m, z0.{letter}");
        for form in ["horizontal", "vertical"] {
            suite.probe(&format!("MPR{width}"), &insert).form(form);
        }
    }
    for form in ["plain", "whole"] {
        suite.probe("MPR8", "zero {@}").form(form);
    }
    suite.probe("MPR16", "fmopa @, p0/m, p0/m, z0.h, z0.h");
    suite.probe("MPR32", "addha @, p0/m, p0/m, z0.s");
    suite.probe("MPR64", "addha @, p0/m, p0/m, z0.d");
    suite.probe("ZA", "ldr @[w12, 0], [x0]");
    suite.probe("ZT0", "ldr @, [x0]");
    suite.leave_out("MPR128", "instructions name only its slices").form("plain");
}
