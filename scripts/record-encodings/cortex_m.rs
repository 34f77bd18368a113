//! Instructions that name the registers of ARM's microcontrollers. A Thumb instruction's high
//! halfword comes first.

use crate::assembler::{Assembler, bits, list, members};
use regdef::existence::exists_in;
use regdef_targets::cortex_m::{Architecture, Class, Mode, Reg};

/// Each architecture's assembler must take every register that the architecture is said to have.
pub fn record() -> String {
    let recorded = [
        (Architecture::V7M, "thumbv7em", "+fp-armv8d16"),
        (Architecture::V8MBaseline, "thumbv8m.base", "+8msecext"),
        (Architecture::V8MMainline, "thumbv8m.main", "+8msecext,+fp-armv8d16"),
        (Architecture::V81M, "thumbv8.1m.main", "+8msecext,+mve.fp,+pacbti"),
    ];
    let lines = recorded.map(|(architecture, triple, features)| {
        let mut thumb = Assembler::new(triple, features);
        special(&mut thumb, Mode::DEFAULT.with_architecture(architecture));
        if architecture == Architecture::V81M {
            core(&mut thumb);
            bank(&mut thumb);
        }
        thumb.lines
    });
    lines.concat()
}

fn special(thumb: &mut Assembler, mode: Mode) {
    use Reg::*;
    let existing = |regs: &[Reg]| -> Vec<_> {
        regs.iter().copied().filter(|reg| exists_in(*reg, mode)).collect()
    };
    let special = existing(Class::SpecialRegs.members());
    thumb.record(&special, |reg| format!("mrs r0, {reg}"), bits(16..24));
    let floating = existing(&[FPSCR, FPSCR_NZCVQC, VPR, P0, FPCXTNS, FPCXTS]);
    thumb.record(&floating, |reg| format!("vmrs r0, {reg}"), bits(0..4));
    thumb.record(&existing(&[ZR]), |reg| format!("csel r0, {reg}, r0, eq"), bits(0..4));
    let place_in_list = |bytes: &[u8]| bits(16..32)(bytes).ilog2();
    thumb.record(&existing(&[APSR_CLRM]), |reg| format!("clrm {{{reg}}}"), place_in_list);
}

fn spelled(reg: Reg, class: Class) -> String {
    list(members(reg, class), |member| member.to_string())
}

fn core(thumb: &mut Assembler) {
    thumb.record(Class::GPR.members(), |reg| format!("mov r0, {reg}"), bits(3..7));
    let store = |pair| format!("str.w {}, [r0]", members(pair, Class::GPR)[0]);
    thumb.record(Class::GPRPair.members(), store, bits(28..32));
    thumb.record(&[Reg::APSR_NZCV], |reg| format!("vmrs {reg}, fpscr"), bits(28..32));
}

fn bank(thumb: &mut Assembler) {
    let single = |bytes: &[u8]| bits(28..32)(bytes) << 1 | bits(6..7)(bytes);
    thumb.record(Class::SPR.members(), |reg| format!("vldr {reg}, [r0]"), single);
    thumb.record(Class::DPR.members(), |reg| format!("vldr {reg}, [r0]"), bits(28..32));
    thumb.record(Class::MQPR.members(), |reg| format!("vldrw.u32 {reg}, [r0]"), bits(29..32));
    for (size, lists) in [(2, Class::MQQPR), (4, Class::MQQQQPR)] {
        let load = |reg| format!("vld{size}0.8 {{{}}}, [r0]", spelled(reg, Class::MQPR));
        thumb.record(lists.members(), load, bits(29..32));
    }
}
