use crate::probes::{after_write, assert_converts, assert_shares, lacking, names, reset, writable};
use regdef::existence::exists_in;
use regdef::roles::Role;
use regdef_targets::arm as base;
use regdef_targets::cortex_m::Architecture::{V7M, V8MBaseline, V8MMainline, V81M};
use regdef_targets::cortex_m::Reg::*;
use regdef_targets::cortex_m::{Architecture, Class, Fpu, Mode, Reg};

fn mode(architecture: Architecture) -> Mode {
    Mode::DEFAULT.with_architecture(architecture)
}

#[test]
fn it_has_its_base_without_the_application_profiles_registers() {
    const LINK: Option<Reg> = Reg::try_from_base(base::Reg::LR);
    assert_eq!((LINK, LR.to_base(), XPSR.to_base()), (Some(LR), Some(base::Reg::LR), None));
    assert_converts(Reg::try_from_base, |_, _| false);

    let is_gone = |reg: &base::Reg| Reg::try_from_base(*reg).is_none();
    let gone = base::Reg::all().iter().copied().filter(is_gone);
    let (doubles, others): (Vec<_>, Vec<_>) = gone.partition(|reg| reg.bits() >= 64);
    assert_eq!(names(others), "CPSR SPSR FPSID MVFR0 MVFR1 MVFR2 FPEXC FPINST FPINST2");
    assert!(
        [base::Reg::D16, base::Reg::Q8, base::Reg::D1_D2].iter().all(|it| doubles.contains(it))
    );
    assert_eq!([Class::DPR, Class::QPR].map(|class| class.members().len()), [16, 8]);
    assert_eq!(Class::try_from_base(base::Class::CCR).unwrap().members(), [XPSR]);
}

#[test]
fn the_views_of_xpsr_are_its_bits() {
    let application = 0xf80f_0000;
    let interrupt = 0x1ff;
    let execution = 0x0720_fc00;
    for (view, mask) in [
        (APSR, application),
        (IPSR, interrupt),
        (EPSR, execution),
        (IAPSR, interrupt | application),
        (EAPSR, execution | application),
        (IEPSR, interrupt | execution),
    ] {
        assert_shares(XPSR, mask, view, mask);
        assert_eq!(writable(view), mask & application, "{view}");
    }
    assert_eq!(writable(XPSR), application | interrupt | execution);
    assert!(!APSR.overlaps(IEPSR) && !IPSR.overlaps(EPSR));
}

#[test]
fn the_fields_are_their_bits() {
    for (place, flag) in (27..).zip([APSR_Q, APSR_V, APSR_C, APSR_Z, APSR_N]) {
        assert_shares(APSR, 1 << place, flag, 1);
    }
    assert_shares(APSR, 0xf_0000, APSR_GE, 0xf);
    assert_shares(EPSR, 1 << 24, EPSR_T, 1);
    assert_shares(EPSR, 0x0600_fc00, ITSTATE, 0xff);
    assert_shares(IPSR, 0x1ff, IPSR_ISR, 0x1ff);
    assert_shares(CONTROL, 1, CONTROL_nPRIV, 1);
    assert_shares(CONTROL, 2, CONTROL_SPSEL, 1);
    assert_eq!(after_write(BASEPRI_MAX, 0x40, BASEPRI), 0x40);
}

#[test]
fn apsr_has_one_number_in_mrs_and_another_in_clrm() {
    assert_eq!(Class::SpecialRegs.by_encoding(0), Some(APSR));
    assert_eq!("apsr".parse(), Ok(APSR));
    let list = Class::GPRwithAPSRnosp;
    let v8_1m = Mode::DEFAULT.with_architecture(Architecture::V81M);
    assert_eq!(
        [0, 15].map(|number| list.by_encoding_in(number, v8_1m)),
        [Some(R0), Some(APSR_CLRM)]
    );
    assert_eq!(list.parse("apsr"), Ok(APSR_CLRM));
    assert_shares(XPSR, 0xf80f_0000, APSR_CLRM, 0xf80f_0000);
}

#[test]
fn sp_may_be_either_stack_pointer_of_its_security_state() {
    assert_eq!(names(SP.aliases().filter(|reg| reg.bits() == 32)), "MSP PSP");
    assert_eq!(names(SP_NS.aliases()), "MSP_NS PSP_NS");
    assert!(!MSP.overlaps(PSP));
}

#[test]
fn a_thread_chooses_its_stack_and_a_handler_has_the_main_one() {
    for [sp, spsel, main, process] in
        [[SP, CONTROL_SPSEL, MSP, PSP], [SP_NS, CONTROL_NS_SPSEL, MSP_NS, PSP_NS]]
    {
        let mut cpu = regdef::machine::Machine::<regdef_targets::cortex_m::CortexM>::new();
        cpu.write(sp, 0x1003);
        cpu.write(process, 0x2000);
        cpu.write(spsel, true);
        assert_eq!([sp, main].map(|it| cpu.read::<u32>(it)), [0x2000, 0x1000]);
        for exception in [11, 256] {
            cpu.write(IPSR_ISR, exception);
            assert_eq!(cpu.read::<u32>(sp), 0x1000);
        }
    }
}

#[test]
fn it_starts_in_thumb_state_with_an_impossible_return_address() {
    assert_eq!([EPSR_T, IPSR, LR, CONTROL, PRIMASK].map(reset), [1, 0, 0xffff_ffff, 0, 0]);
}

#[test]
fn stacks_are_aligned_and_masks_are_narrow() {
    assert_eq!([SP, MSP, PSP, SP_NS, MSP_NS].map(writable), [0xffff_fffc; 5]);
    assert_eq!([MSPLIM, PSPLIM_NS].map(writable), [0xffff_fff8; 2]);
    assert_eq!([PRIMASK, FAULTMASK, BASEPRI, BASEPRI_MAX].map(writable), [1, 1, 0xff, 0xff]);
    assert_eq!([CONTROL, CONTROL_NS, FPSCR].map(writable), [0xff, 0xf7, 0xffcf_009f]);
}

#[test]
fn each_architecture_has_its_special_registers() {
    let beyond_status = |architecture| {
        let special = Class::SpecialRegs.members().iter().copied();
        names(special.filter(|reg| !reg.overlaps(XPSR) && exists_in(*reg, mode(architecture))))
    };
    assert_eq!(beyond_status(V7M), "MSP PSP PRIMASK BASEPRI BASEPRI_MAX FAULTMASK CONTROL");
    assert_eq!(
        beyond_status(V8MBaseline),
        "MSP PSP MSPLIM PSPLIM PRIMASK CONTROL MSP_NS PSP_NS PRIMASK_NS CONTROL_NS SP_NS"
    );
    assert_eq!(
        beyond_status(V8MMainline),
        "MSP PSP MSPLIM PSPLIM PRIMASK BASEPRI BASEPRI_MAX FAULTMASK CONTROL MSP_NS PSP_NS \
         MSPLIM_NS PSPLIM_NS PRIMASK_NS BASEPRI_NS FAULTMASK_NS CONTROL_NS SP_NS"
    );
    assert_eq!(lacking::<Reg>(mode(V81M)), []);
}

#[test]
fn the_bank_needs_an_fpu_and_its_vectors_need_armv8_1m() {
    let bank = |mode| [S31, D15, FPSCR, Q7, P0].map(|reg| exists_in(reg, mode));
    assert_eq!(bank(mode(V7M)), [true, true, true, false, false]);
    assert_eq!(bank(mode(V8MMainline)), bank(mode(V7M)));
    assert_eq!(bank(mode(V8MBaseline)), [false; 5]);
    for &architecture in Architecture::all() {
        assert_eq!(bank(mode(architecture).with_fpu(Fpu::Absent)), [false; 5]);
    }
}

#[test]
fn baseline_has_only_the_condition_flags() {
    let flags = |mode| [APSR_N, APSR_V, APSR_Q, APSR_GE].map(|reg| exists_in(reg, mode));
    assert_eq!(flags(mode(V8MBaseline)), [true, true, false, false]);
    assert_eq!([V7M, V8MMainline].map(mode).map(flags), [[true; 4]; 2]);
}

#[test]
fn baseline_allocates_only_low_registers() {
    let count = |architecture| Class::rGPR.order_in(mode(architecture)).len();
    assert_eq!([V7M, V8MBaseline].map(count), [14, 8]);
}

#[test]
fn the_frame_pointer_is_thumbs() {
    let roles = [Role::StackPointer, Role::FramePointer, Role::ReturnAddress, Role::ProgramCounter];
    assert_eq!(roles.map(Role::reg), [SP, R7, LR, PC].map(Some));
}
