use crate::checks::{self, names};
use crate::compare::{Kind, Options, differences};
use crate::facts::Facts;
use regdef_targets::arm::{Arm, Class, Isa, Mode, Reg, Set};
use std::collections::BTreeSet;

#[test]
fn differs_from_llvm_only_in_special_registers_and_the_spaced_quads() {
    use Reg::*;
    let unnamed = [ITSTATE, FPSCR_NZCV, FPSCR_RM, RA_AUTH_CODE];
    let status = [CPSR, APSR, APSR_NZCV, ITSTATE];
    let floating = [FPSCR, FPSCR_NZCV, FPSCR_NZCVQC, FPSCR_RM, FPCXTNS, FPCXTS, VPR, P0];
    checks::assert_pinned(
        &differences::<Arm>(&Facts::of("arm"), Options::default()),
        &[
            (Kind::Encoding, names([SPSR, FPSCR, VPR])),
            (Kind::Encoding, names(unnamed)),
            (Kind::Dwarf, names([ZR, SPSR])),
            (Kind::Constant, names([ZR, FPSID, MVFR0, MVFR1, MVFR2])),
            (Kind::Overlap, names(status)),
            (Kind::Overlap, names(floating)),
            (Kind::Members, vec!["DQuadSpc".into()]),
        ],
    );
}

#[test]
fn the_spaced_quads_hold_four_registers() {
    let facts = Facts::of("arm");
    // LLVM's class claims 256 bits, but holds the triples.
    let theirs = facts.classes.iter().find(|class| class.name == "DQuadSpc").unwrap();
    assert_eq!(facts.regs::<Reg>(&theirs.members), Class::DTripleSpc.members());
    let ours = Class::DQuadSpc.members();
    assert_eq!((ours.len(), ours[0], ours[25]), (26, Reg::D0_D2_D4_D6, Reg::D25_D27_D29_D31));
    assert_eq!(
        (Class::DQuadSpc.bits(), Class::DQuadSpc.align()),
        (theirs.size, theirs.spill_align)
    );
}

#[test]
fn callee_saved_and_reserved_registers_are_llvms() {
    let facts = Facts::of("arm");
    let saved: BTreeSet<_> =
        Set::CalleeSaved.members().iter().flat_map(|reg| reg.units()).collect();
    let preserved =
        Reg::all().iter().copied().filter(|reg| reg.units().all(|unit| saved.contains(&unit)));
    assert_eq!(
        preserved.collect::<BTreeSet<_>>(),
        facts.regs(&facts.preserved["CSR_AAPCS"]).into_iter().collect()
    );

    let reserved = Set::Reserved.members().iter().flat_map(|reg| reg.super_regs().chain([*reg]));
    assert_eq!(
        reserved.collect::<BTreeSet<_>>(),
        facts.regs(&facts.reserved).into_iter().collect()
    );
}

#[test]
fn thumb1_allocates_only_low_registers() {
    let thumb1 = Mode::DEFAULT.with_isa(Isa::Thumb1);
    let thumb2 = Mode::DEFAULT.with_isa(Isa::Thumb2);
    assert_eq!(Class::rGPR.order_in(thumb1), Class::tGPR.members());
    assert_eq!(Class::tcGPR.order_in(thumb1), [Reg::R0, Reg::R1, Reg::R2, Reg::R3]);
    assert_eq!(Class::rGPR.order_in(thumb2)[..2], [Reg::LR, Reg::R0]);
}

#[test]
fn other_spellings_parse() {
    use Reg::{LR, PC, R0, R4, R9, R10, R11, R12, SP};
    let spellings = [
        ("r13", SP),
        ("R14", LR),
        ("r15", PC),
        ("ip", R12),
        ("fp", R11),
        ("sl", R10),
        ("sb", R9),
        ("a1", R0),
        ("v1", R4),
        ("v8", R11),
    ];
    for (text, reg) in spellings {
        assert_eq!(text.parse(), Ok(reg), "{text}");
    }
}
