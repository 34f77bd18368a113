//! Instructions that name AArch64's registers.

use crate::assembler::{Assembler, bits, list, members};
use regdef_targets::aarch64::{Class, Reg};

pub fn record() -> String {
    let mut a64 = Assembler::new("aarch64", "+all");
    general(&mut a64);
    neon(&mut a64);
    scalable(&mut a64);
    tiles(&mut a64);
    let system = [Reg::NZCV, Reg::FPCR, Reg::FPSR, Reg::FPMR];
    a64.record(&system, |reg| format!("mrs x0, {reg}"), bits(5..21));
    a64.lines
}

fn general(a64: &mut Assembler) {
    for (all, pairs, letter) in [
        (Class::GPR32all, Class::WSeqPairsClass, 'w'),
        (Class::GPR64all, Class::XSeqPairsClass, 'x'),
    ] {
        a64.record(all.members(), |reg| format!("mov {reg}, {letter}0"), bits(0..5));
        let spelled = |pair| list(members(pair, all), |reg| reg.to_string());
        let swap = |pair| format!("casp {letter}0, {letter}1, {}, [x0]", spelled(pair));
        a64.record(pairs.members(), swap, bits(0..5));
    }
    let load = |octet| format!("ld64b {}, [x0]", members(octet, Class::GPR64)[0]);
    a64.record(Class::GPR64x8Class.members(), load, bits(0..5));
}

fn neon(a64: &mut Assembler) {
    for view in [Class::FPR8, Class::FPR16, Class::FPR32, Class::FPR64, Class::FPR128] {
        a64.record(view.members(), |reg| format!("ldr {reg}, [x0]"), bits(0..5));
    }
    for (view, lists) in [
        (Class::FPR64, [Class::DD, Class::DDD, Class::DDDD]),
        (Class::FPR128, [Class::QQ, Class::QQQ, Class::QQQQ]),
    ] {
        // In a list, `d7` is written `v7.8b`.
        let spell = |reg: Reg| format!("v{}.{}b", &reg.to_string()[1..], reg.bits() / 8);
        let load = |reg| format!("ld1 {{{}}}, [x0]", list(members(reg, view), spell));
        a64.record(&lists.map(Class::members).concat(), load, bits(0..5));
    }
}

fn scalable(a64: &mut Assembler) {
    let of_bytes = |reg, class| list(members(reg, class), |member| format!("{member}.b"));
    a64.record(Class::ZPR.members(), |reg| format!("ldr {reg}, [x0]"), bits(0..5));
    for (size, lists) in [(2, Class::ZPR2), (3, Class::ZPR3), (4, Class::ZPR4)] {
        let load = |reg| format!("ld{size}b {{{}}}, p0/z, [x0]", of_bytes(reg, Class::ZPR));
        a64.record(lists.members(), load, bits(0..5));
    }
    for strided in [Class::ZPR2Strided, Class::ZPR4Strided] {
        let load = |reg| format!("ld1b {{{}}}, pn8/z, [x0]", of_bytes(reg, Class::ZPR));
        a64.record(strided.members(), load, bits(0..5));
    }
    a64.record(Class::PPRorPNR.members(), |reg| format!("ldr {reg}, [x0]"), bits(0..4));
    let extract = |pair| format!("pext {{{}}}, pn8[0]", of_bytes(pair, Class::PPR));
    a64.record(Class::PPR2.members(), extract, bits(0..4));
}

/// A tile and the offset of its slice share four bits, of which the tile takes the high ones.
fn tiles(a64: &mut Assembler) {
    let insert = |tile: Reg| {
        let spelling = tile.to_string();
        let (name, element) = spelling.split_once('.').unwrap();
        format!("mova {name}h.{element}[w12, 0], p0/m, z0.{element}")
    };
    let classes = [Class::MPR128, Class::MPR64, Class::MPR32, Class::MPR16, Class::MPR8];
    for (offset_bits, class) in classes.into_iter().enumerate() {
        a64.record(class.members(), insert, bits(offset_bits..4));
    }
}
