//! Roles, and what a call clobbers.

use regalloc2::RegClass;
use regdef::UnitSet;
use regdef::adapters::regalloc2::Environment;
use regdef::prelude::*;
use regdef::roles::Role;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};

regdef::register_file! {
    pub struct Toy;

    mode Abi { Old, New, Stack }
    reg R[0..4] { bits = 32 }
    reg SHADOW { bits = 32, aliases = R3 }
    class General { regs = R }
    roles { return_address = match Abi { Old => R3, New => R[2], Stack => None } }
    roles { stack_pointer = General[0] }
}

/// The spellings of the stack pointer, frame pointer, return address and program counter.
fn roles<R: Register>(mode: <R::File as RegisterFile>::Mode) -> String {
    let spelling = |role: &Role| role.reg_in::<R>(mode).map_or("-".into(), |reg| reg.to_string());
    Vec::from_iter(Role::ALL.iter().map(spelling)).join(" ")
}

#[test]
fn every_target_declares_the_roles_that_it_has() {
    assert_eq!(roles::<arm::Reg>(arm::Mode::DEFAULT), "sp r11 lr pc");
    for isa in [arm::Isa::Thumb1, arm::Isa::Thumb2] {
        assert_eq!(roles::<arm::Reg>(arm::Mode::DEFAULT.with_isa(isa)), "sp r7 lr pc");
    }
    assert_eq!(roles::<aarch64::Reg>(FileMode::DEFAULT), "sp x29 x30 -");
    assert_eq!(roles::<riscv::Reg>(FileMode::DEFAULT), "sp s0 ra -");
    assert_eq!(roles::<x86_64::Reg>(FileMode::DEFAULT), "rsp rbp - rip");
    assert_eq!(roles::<amdgpu::Reg>(FileMode::DEFAULT), "s32 s33 s[30:31] -");
    assert_eq!(roles::<r600::Reg>(FileMode::DEFAULT), "- - - -");
}

#[test]
fn a_value_that_is_live_across_a_call_does_not_get_the_link_register() {
    use arm::{Class, Reg, Set};
    let reserved = UnitSet::from(Set::Reserved.members());
    let clobbered = UnitSet::from(Set::CalleeSaved.members()).clobbered_units();
    assert_eq!(Class::GPR.first_free(&(reserved | clobbered)), Some(Reg::R4));
}

fn assert_is_saved_and_yet_clobbered<F: RegisterFile>(saved: F::Set, return_address: F::Reg) {
    for &mode in F::Mode::all() {
        let preserved = UnitSet::<F>::from(saved.members_in(mode));
        assert!(preserved.covers(return_address));
        assert!(preserved.clobbered_units().covers(return_address));
        assert!(preserved.clobbered_regs().contains(return_address));
        let lost = preserved & preserved.clobbered_units();
        assert_eq!(lost, UnitSet::from([return_address]));
    }
}

#[test]
fn a_call_clobbers_the_return_address_and_no_other_saved_register() {
    assert_is_saved_and_yet_clobbered::<arm::Arm>(arm::Set::CalleeSaved, arm::Reg::LR);
    assert_is_saved_and_yet_clobbered::<riscv::RiscV>(riscv::Set::CalleeSaved, riscv::Reg::X1);
    assert_is_saved_and_yet_clobbered::<aarch64::AArch64>(
        aarch64::Set::CalleeSaved,
        aarch64::Reg::LR,
    );
    for saved in [amdgpu::Set::CalleeSaved, amdgpu::Set::CalleeSavedGfx] {
        assert_is_saved_and_yet_clobbered::<amdgpu::Amdgpu>(saved, amdgpu::Reg::SGPR30_SGPR31);
    }
}

#[test]
fn with_no_mode_a_call_clobbers_every_return_address_and_what_it_aliases() {
    let clobbered = UnitSet::<Toy>::all().clobbered_regs();
    assert_eq!(format!("{clobbered:?}"), "{R2, R3, SHADOW}");
}

#[test]
fn regalloc2_is_told_of_the_return_address_of_its_mode() {
    let clobbers = |abi| {
        let builder = Environment::<Toy>::builder(Mode::DEFAULT.with_abi(abi));
        let env = builder.class(RegClass::Int, Class::General).build().unwrap();
        let pregs = env.clobbers(Class::General.members()).into_iter();
        Vec::from_iter(pregs.map(|preg| env.reg(preg).unwrap()))
    };
    assert_eq!(clobbers(Abi::Old), [Reg::R3]);
    assert_eq!(clobbers(Abi::New), [Reg::R2]);
    assert_eq!(clobbers(Abi::Stack), []);
    assert_eq!(Role::StackPointer.reg(), Some(Reg::R0));
}
