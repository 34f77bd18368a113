use crate::probes::{above, after_write, assert_shares, lacking, names, reset, writable};
use regdef_targets::arm::Reg::*;
use regdef_targets::arm::{Isa, Mode, Reg};

#[test]
fn the_views_of_the_status_are_its_bits() {
    assert_shares(CPSR, 0xf80f_0000, APSR, 0xf80f_0000);
    assert_shares(CPSR, 0xf000_0000, APSR_NZCV, 0xf000_0000);
    assert_shares(CPSR, 0x0600_fc00, ITSTATE, 0xff);
    assert!(APSR.overlaps(APSR_NZCV) && !APSR.overlaps(ITSTATE) && !SPSR.overlaps(CPSR));
}

#[test]
fn the_low_two_bits_of_itstate_lie_highest() {
    let places = [0, 1, 2, 7].map(|bit| after_write(ITSTATE, 1 << bit, CPSR).ilog2());
    assert_eq!(places, [25, 26, 10, 15]);
}

#[test]
fn the_views_of_the_floating_point_status_are_its_bits() {
    for (view, mask) in [
        (FPSCR_NZCV, 0xf000_0000),
        (FPSCR_NZCVQC, 0xf800_0000),
        (FPSCR_RM, 0x00c0_0000),
        (FPCXTNS, 0x0fff_ffff),
        (FPCXTS, 0x0fff_ffff),
    ] {
        assert_shares(FPSCR, mask, view, mask);
    }
    assert!(FPSCR_NZCV.overlaps(FPSCR_NZCVQC) && !FPSCR_NZCV.overlaps(FPSCR_RM));
    assert_shares(VPR, 0xffff, P0, 0xffff);
}

#[test]
fn it_starts_in_supervisor_mode_with_interrupts_masked() {
    assert_eq!([CPSR, APSR, LR].map(reset), [0x13 | 0b111 << 6, 0, 0]);
}

#[test]
fn reserved_bits_cannot_be_written() {
    assert_eq!(writable(FPSCR), 0xffff_ffff & !(0b11 << 5 | 0b11 << 13));
    assert_eq!([VPR, PC, SP, ZR].map(writable), [0xff_ffff, 0xffff_fffe, 0xffff_ffff, 0]);
}

#[test]
fn a_write_keeps_the_rest_of_a_vector() {
    assert_eq!([S0, D0].map(above), [None; 2]);
}

#[test]
fn only_thumb2_has_the_registers_of_armv8_1m() {
    let lacking_in = |isa| names(lacking::<Reg>(Mode::DEFAULT.with_isa(isa)));
    let theirs = "FPSCR_NZCVQC FPCXTNS FPCXTS VPR P0 RA_AUTH_CODE";
    assert_eq!(lacking_in(Isa::Thumb2), "");
    assert_eq!(lacking_in(Isa::A32), format!("ZR {theirs}"));
    assert_eq!(lacking_in(Isa::Thumb1), format!("ZR ITSTATE {theirs}"));
}
