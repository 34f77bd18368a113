use crate::probes::{above, assert_converts, assert_shares, reset, writable};
use regdef::roles::Role;
use regdef_targets::aarch64 as base;
use regdef_targets::aarch64_system::Reg::*;
use regdef_targets::aarch64_system::{Class, Reg, Set};

#[test]
fn it_has_all_of_its_base() {
    const LINK: Reg = Reg::from_base(base::Reg::LR);
    assert_eq!((LINK, LINK.to_base(), PC.to_base()), (LR, Some(base::Reg::LR), None));
    assert_converts(Reg::try_from_base, |_, _| false);
    for &class in base::Class::all() {
        let members = class.members().iter().map(|reg| Reg::from_base(*reg));
        assert!(members.eq(Class::from_base(class).members().iter().copied()), "{class:?}");
    }
    assert_eq!([W0, D0].map(above), [Some((X0, 32)), Some((Z0, 64))]);
}

#[test]
fn what_mrs_reads_of_pstate_stays_in_place() {
    for (view, mask) in [
        (NZCV, 0xf000_0000),
        (TCO, 0x0200_0000),
        (DIT, 0x0100_0000),
        (UAO, 0x0080_0000),
        (PAN, 0x0040_0000),
        (ALLINT, 0x2000),
        (SSBS, 0x1000),
        (DAIF, 0x3c0),
        (CurrentEL, 0xc),
        (SPSel, 1),
        (CPSR, 0xffff_ffff),
    ] {
        assert_shares(PSTATE, mask, view, mask);
    }
}

#[test]
fn each_field_is_its_bit_of_the_register_that_mrs_reads() {
    for (special, lowest, fields) in [
        (NZCV, 28, &[PSTATE_V, PSTATE_C, PSTATE_Z, PSTATE_N][..]),
        (DAIF, 6, &[PSTATE_F, PSTATE_I, PSTATE_A, PSTATE_D]),
        (SVCR, 0, &[PSTATE_SM, PSTATE_ZA]),
        (SPSel, 0, &[PSTATE_SP]),
        (FPSR, 0, &[FPSR_IOC, FPSR_DZC, FPSR_OFC, FPSR_UFC, FPSR_IXC]),
        (FPSR, 7, &[FPSR_IDC]),
        (FPSR, 27, &[FPSR_QC, FPSR_V, FPSR_C, FPSR_Z, FPSR_N]),
        (FPCR, 0, &[FPCR_FIZ, FPCR_AH, FPCR_NEP]),
        (FPCR, 8, &[FPCR_IOE, FPCR_DZE, FPCR_OFE, FPCR_UFE, FPCR_IXE, FPCR_EBF]),
        (FPCR, 15, &[FPCR_IDE]),
        (FPCR, 19, &[FPCR_FZ16]),
        (FPCR, 24, &[FPCR_FZ, FPCR_DN, FPCR_AHP]),
        (CPSR, 4, &[PSTATE_nRW]),
        (CPSR, 12, &[PSTATE_SSBS, PSTATE_ALLINT]),
        (CPSR, 20, &[PSTATE_IL, PSTATE_SS, PSTATE_PAN, PSTATE_UAO, PSTATE_DIT, PSTATE_TCO]),
    ] {
        for (place, &field) in (lowest..).zip(fields) {
            assert_shares(special, 1 << place, field, 1);
        }
    }
    assert_shares(CurrentEL, 0xc, PSTATE_EL, 3);
    assert_shares(PSTATE, 0xc00, PSTATE_BTYPE, 3);
    assert!(!PSTATE_N.overlaps(PSTATE_Z) && !DAIF.overlaps(NZCV));
    assert_eq!("PSTATE.nRW".parse(), Ok(PSTATE_nRW));
}

#[test]
fn it_starts_at_el1_with_interrupts_masked() {
    assert_eq!([PSTATE_EL, SPSel, DAIF, NZCV].map(reset), [1, 1, 0x3c0, 0]);
}

#[test]
fn only_the_fields_can_be_written_and_msr_cannot_change_the_level() {
    assert_eq!([PSTATE, NZCV, SVCR].map(writable), [0xf3f0_3fdd, 0xf000_0000, 3]);
    assert_eq!([CurrentEL, PSTATE_EL].map(writable), [0, 3]);
}

#[test]
fn it_has_every_role_and_reserves_its_own_registers() {
    let roles = [Role::StackPointer, Role::FramePointer, Role::ReturnAddress, Role::ProgramCounter];
    assert_eq!(roles.map(Role::reg), [SP, FP, LR, PC].map(Some));
    assert!([PC, TPIDR_EL0, SP].iter().all(|reg| Set::Reserved.contains(*reg)));
    assert!(!Set::Reserved.contains(NZCV));
}

#[test]
fn sp_is_that_of_the_level_or_of_level_0() {
    let mut cpu = regdef::machine::Machine::<regdef_targets::aarch64_system::AArch64System>::new();
    assert_eq!(cpu.selected(SP), Some(SP_EL1));
    for (level, own) in (0..).zip([SP_EL0, SP_EL1, SP_EL2, SP_EL3]) {
        cpu.write(PSTATE_EL, level);
        for (is_own, expected) in [(false, SP_EL0), (true, own)] {
            cpu.write(SPSel, is_own);
            cpu.write(expected, -1);
            cpu.write(WSP, 16 + level);
            assert_eq!(cpu.read::<i64>(expected), 16 + level);
        }
    }
}

#[test]
fn the_matrix_grows_with_the_square_of_the_scale() {
    use regdef::machine::{Machine, Scale};
    let cpu = Machine::<regdef_targets::aarch64_system::AArch64System, _>::on_heap(
        Scale::new(4).unwrap(),
    );
    // A vector has 64 bytes, and a tile a row for each of its elements.
    assert_eq!([Z0, ZA, ZAS0, ZAQ0].map(|it| cpu.bits(it) / 8), [64, 64 * 64, 16 * 64, 4 * 64]);
    assert_eq!(cpu.bits(ZA), 16 * ZA.bits() as usize);
}
