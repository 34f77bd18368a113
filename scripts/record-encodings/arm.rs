//! Instructions that name ARM's registers.

use crate::assembler::{Assembler, bits, list, members};
use regdef_targets::arm::{Class, Reg};

pub fn record() -> String {
    let mut a32 = Assembler::new("armv8a", "+neon,+fp-armv8");
    core(&mut a32);
    bank(&mut a32);
    status(&mut a32);
    a32.lines + &microcontroller()
}

fn spelled(reg: Reg, class: Class) -> String {
    list(members(reg, class), |member| member.to_string())
}

fn core(a32: &mut Assembler) {
    a32.record(Class::GPR.members(), |reg| format!("mov {reg}, r0"), bits(12..16));
    let load = |pair| format!("ldrexd {}, [r0]", spelled(pair, Class::GPR));
    a32.record(Class::GPRPair.members(), load, bits(12..16));
}

/// The three views share the bits `D` and `Vd`, and each reads them in its own way.
fn bank(a32: &mut Assembler) {
    let d = bits(22..23);
    let single = |bytes: &[u8]| bits(12..16)(bytes) << 1 | d(bytes);
    let double = |bytes: &[u8]| d(bytes) << 4 | bits(12..16)(bytes);
    let quad = |bytes: &[u8]| d(bytes) << 3 | bits(13..16)(bytes);
    a32.record(Class::SPR.members(), |reg| format!("vldr {reg}, [r0]"), single);
    a32.record(Class::DPR.members(), |reg| format!("vldr {reg}, [r0]"), double);

    let quads = [Class::QPR, Class::QQPR, Class::QQQQPR].map(Class::members).concat();
    a32.record(&quads, |reg| format!("vldmia r0, {{{}}}", spelled(reg, Class::QPR)), quad);

    let adjacent = [Class::DPair, Class::DTriple, Class::DQuad];
    let spaced = [Class::DPairSpc, Class::DTripleSpc, Class::DQuadSpc];
    let mut lists = [adjacent.map(Class::members), spaced.map(Class::members)].concat().concat();
    lists.retain(|reg| !quads.contains(reg));
    let load =
        |reg: Reg| format!("vld{}.8 {{{}}}, [r0]", reg.parts().len(), spelled(reg, Class::DPR));
    a32.record(&lists, load, double);
}

fn status(a32: &mut Assembler) {
    use Reg::*;
    a32.record(&[CPSR, SPSR], |reg| format!("mrs r0, {reg}"), bits(22..23));
    a32.record(&[APSR_NZCV], |reg| format!("vmrs {reg}, fpscr"), bits(12..16));
    let floating = [FPSID, FPSCR, MVFR0, MVFR1, MVFR2, FPEXC, FPINST, FPINST2];
    a32.record(&floating, |reg| format!("vmrs r0, {reg}"), bits(16..20));
}

/// What only Armv8.1-M has. A Thumb instruction's high halfword comes first.
fn microcontroller() -> String {
    use Reg::*;
    let mut thumb = Assembler::new("thumbv8.1m.main", "+mve.fp,+8msecext");
    thumb.record(&[ZR], |reg| format!("csel r0, {reg}, r0, eq"), bits(0..4));
    let place_in_list = |bytes: &[u8]| bits(16..32)(bytes).ilog2();
    thumb.record(&[APSR], |reg| format!("clrm {{{reg}}}"), place_in_list);
    let floating = [FPSCR_NZCVQC, VPR, P0, FPCXTNS, FPCXTS];
    thumb.record(&floating, |reg| format!("vmrs r0, {reg}"), bits(0..4));
    thumb.lines
}
