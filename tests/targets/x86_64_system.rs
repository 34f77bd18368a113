use crate::probes::{above, assert_converts, assert_shares, reset, writable};
use regdef::UnitSet;
use regdef::behaviour::{self, Write};
use regdef::roles::Role;
use regdef_targets::x86_64 as base;
use regdef_targets::x86_64_system::Reg::*;
use regdef_targets::x86_64_system::{Class, Reg, Set};

#[test]
fn it_has_all_of_its_base_and_the_stack_overlaps_mmx() {
    const FLAGS: Reg = Reg::from_base(base::Reg::EFLAGS);
    assert_eq!((FLAGS, FLAGS.to_base(), CF.to_base()), (EFLAGS, Some(base::Reg::EFLAGS), None));
    assert_converts(Reg::try_from_base, |one, other| {
        base::Class::RST.contains(one) && base::Class::VR64.contains(other)
    });
    for &class in base::Class::all() {
        let members = class.members().iter().map(|reg| Reg::from_base(*reg));
        assert!(members.eq(Class::from_base(class).members().iter().copied()), "{class:?}");
    }
    assert_eq!(Role::ProgramCounter.reg(), Some(RIP));
}

#[test]
fn the_flags_are_the_writable_bits_of_rflags() {
    let mut rest = writable(RFLAGS);
    for flag in [CF, PF, AF, ZF, SF, TF, IF, DF, OF, IOPL, NT, RF, VM, AC, VIF, VIP, ID] {
        let ones = if flag == IOPL { 3 } else { 1 };
        let mask = ones << rest.trailing_zeros();
        assert_shares(RFLAGS, mask, flag, ones);
        assert_shares(EFLAGS, mask, flag, ones);
        rest -= mask;
    }
    assert_eq!(rest, 0);
    assert!(!CF.overlaps(ZF));
}

#[test]
fn mmx_writes_the_significand_of_a_physical_register_and_sets_the_rest() {
    let significand = u64::MAX.into();
    for (&mm, &physical) in Class::VR64.members().iter().zip(Class::PhysicalX87.members()) {
        assert_shares(physical, significand, mm, significand);
        assert_eq!((behaviour::write(mm), above(mm)), (Write::Ones, Some((physical, 64))));
        assert!(Class::RST.members().iter().all(|place| place.overlaps(physical)));
    }
    assert!(!FPR0.overlaps(FPR1) && !ST0.overlaps(ST1));
}

#[test]
fn mmx_can_still_be_allocated() {
    let reserved = UnitSet::from(Set::Reserved.members());
    assert!(Class::VR64.members().iter().all(|mm| !reserved.overlaps(*mm)));
}

#[test]
fn the_fields_of_the_x87_words_are_their_bits() {
    for (word, mask, field, ones) in [
        (FPSW, 0x0100, FPSW_C0, 1),
        (FPSW, 0x0200, FPSW_C1, 1),
        (FPSW, 0x0400, FPSW_C2, 1),
        (FPSW, 0x3800, FPSW_TOP, 7),
        (FPSW, 0x4000, FPSW_C3, 1),
        (FPCW, 0x0300, FPCW_PC, 3),
        (FPCW, 0x0c00, FPCW_RC, 3),
    ] {
        assert_shares(word, mask, field, ones);
    }
}

#[test]
fn the_x87_starts_empty_and_xsave_always_manages_it() {
    assert_eq!([FTW, FPSW_TOP, FPCW_PC, FPCW_RC, XCR0].map(reset), [0xffff, 0, 3, 0, 1]);
    assert_eq!([FOP, XCR0].map(writable), [0x7ff, 0xe_02fe]);
}

#[test]
fn it_starts_at_the_reset_vector() {
    assert_eq!([RIP, CS, DS].map(reset), [0xfff0, 0xf000, 0]);
}

#[test]
fn the_reserved_bits_of_cr4_cannot_be_written() {
    assert_eq!(writable(CR4), 0x1_1bff_7fff);
}
