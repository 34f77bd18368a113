//! Encodings against the fields that `scripts/record-encodings` read out of real instructions.

use regdef::prelude::*;
use regdef_targets::{
    aarch64, aarch64_system, arm, cortex_m, riscv, riscv_system, riscv32, x86_64, x86_64_system,
};
use std::collections::BTreeSet;

/// Checks each recorded field, and gives the registers that have none.
fn unrecorded<R: Register>(recorded: &str) -> Vec<R> {
    let mut rest: BTreeSet<R> = R::all().iter().copied().collect();
    for line in recorded.lines() {
        let mut columns = line.split(" | ");
        let reg = R::from_name(columns.next().unwrap()).unwrap();
        let field = columns.next().unwrap().parse().unwrap();
        assert_eq!(reg.encoding(), Some(field), "{line}");
        rest.remove(&reg);
    }
    rest.into_iter().collect()
}

/// Asserts that `regs` are exactly those in `names`, and that none has an encoding.
#[track_caller]
fn assert_unencoded<R: Register>(regs: &[R], names: &str) {
    let found: Vec<_> = regs.iter().map(|reg| format!("{reg:?}")).collect();
    assert_eq!(found.join(" "), names);
    for reg in regs {
        assert_eq!(reg.encoding(), None, "{reg:?}");
    }
}

#[test]
fn arms_are_the_assemblers() {
    let rest = unrecorded::<arm::Reg>(include_str!("llvm-22/arm.txt"));
    assert_unencoded(&rest, "ITSTATE FPSCR_NZCV FPSCR_RM RA_AUTH_CODE");
}

#[test]
fn aarch64s_are_the_assemblers() {
    use aarch64::Reg;
    let mut rest = unrecorded::<Reg>(include_str!("llvm-22/aarch64.txt"));
    // No field holds the whole matrix. It has the encoding of its one tile of bytes.
    assert_eq!(rest.remove(1), Reg::ZA);
    assert_eq!(Reg::ZA.encoding(), Reg::ZAB0.encoding());
    assert_unencoded(&rest, "FFR ZT0 PSTATE VG");
}

#[test]
fn aarch64_systems_are_the_assemblers() {
    use aarch64_system::Reg;
    let recorded =
        [include_str!("llvm-22/aarch64.txt"), include_str!("llvm-22/aarch64_system.txt")];
    let mut rest = unrecorded::<Reg>(&recorded.concat());
    rest.retain(|reg| *reg != Reg::ZA);
    let is_field =
        |reg: &Reg| ["pstate_", "fpsr_", "fpcr_"].iter().any(|it| reg.to_string().starts_with(it));
    let (fields, others): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_field);
    assert!(fields.iter().all(|field| field.encoding().is_none()));
    assert_unencoded(&others, "FFR ZT0 PSTATE VG PC ELR_mode RA_SIGN_STATE CPSR SP_EL3");
}

#[test]
fn cortex_ms_are_the_assemblers() {
    let rest = unrecorded::<cortex_m::Reg>(include_str!("llvm-22/cortex_m.txt"));
    assert_unencoded(
        &rest,
        "ITSTATE FPSCR_NZCV FPSCR_RM RA_AUTH_CODE APSR_N APSR_Z APSR_C APSR_V EPSR_T IPSR_ISR \
         APSR_Q APSR_GE CONTROL_nPRIV CONTROL_SPSEL CONTROL_NS_SPSEL VPR_MASK01 VPR_MASK23",
    );
}

#[test]
fn riscvs_are_the_assemblers() {
    let rest = unrecorded::<riscv::Reg>(include_str!("llvm-22/riscv.txt"));
    assert_unencoded(&rest, "DUMMY_REG_PAIR_WITH_X0 SF_VCIX_STATE");
}

#[test]
fn the_riscv_harts_are_the_assemblers() {
    fn assert_only_unnamed_state_is_left<R: Register>(recorded: &str) {
        let (fields, others): (Vec<_>, Vec<_>) = unrecorded::<R>(recorded)
            .into_iter()
            .partition(|reg| reg.to_string().starts_with("mstatus."));
        assert!(fields.iter().all(|field| field.encoding().is_none()));
        assert_unencoded(&others, "DUMMY_REG_PAIR_WITH_X0 SF_VCIX_STATE PC PRIV");
    }
    let rv64 = [include_str!("llvm-22/riscv.txt"), include_str!("llvm-22/riscv_system.txt")];
    assert_only_unnamed_state_is_left::<riscv_system::Reg>(&rv64.concat());
    assert_only_unnamed_state_is_left::<riscv32::Reg>(include_str!("llvm-22/riscv32.txt"));
}

#[test]
fn x86_64s_are_the_assemblers() {
    let rest = unrecorded::<x86_64::Reg>(include_str!("llvm-22/x86_64.txt"));
    assert_unencoded(
        &rest,
        "IP EIP RIP FP0 FP1 FP2 FP3 FP4 FP5 FP6 FP7 EFLAGS DF RFLAGS _EFLAGS FS_BASE GS_BASE MXCSR \
         MXCSR_CONTROL FPCW FPSW TMMCFG SSP",
    );
}

/// No field holds any of the registers that it adds.
#[test]
fn x86_64_systems_are_the_assemblers() {
    for reg in unrecorded::<x86_64_system::Reg>(include_str!("llvm-22/x86_64.txt")) {
        assert_eq!(reg.encoding(), None, "{reg:?}");
    }
}

#[test]
fn the_system_registers_are_spelled_as_the_assembler_read_them() {
    fn assert_spelled<R: Register>(recorded: &str) {
        for line in recorded.lines().filter(|line| line.contains("mrs ")) {
            let reg = R::from_name(line.split(' ').next().unwrap()).unwrap();
            assert!(line.split([' ', ',']).any(|word| word == reg.to_string()), "{line}");
        }
    }
    assert_spelled::<aarch64_system::Reg>(include_str!("llvm-22/aarch64_system.txt"));
    assert_spelled::<cortex_m::Reg>(include_str!("llvm-22/cortex_m.txt"));
}

#[test]
fn a_status_register_is_found_by_its_field() {
    assert_eq!(arm::Class::FP_STATUS_REGS.by_encoding(1), Some(arm::Reg::FPSCR));
    let thumb2 = arm::Mode::DEFAULT.with_isa(arm::Isa::Thumb2);
    assert_eq!(arm::Class::VCCR.by_encoding_in(12, thumb2), Some(arm::Reg::VPR));
    assert_eq!(aarch64::Class::CCR.by_encoding(0xda10), Some(aarch64::Reg::NZCV));
    assert_eq!(riscv::Class::VCSR.by_encoding(0xc20), Some(riscv::Reg::VL));
}
