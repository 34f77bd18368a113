//! The same register in another class, banks, and the class for a type.

use regdef::banks::{bank, class_for, classes_for, in_class};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, riscv, x86_64};

#[test]
fn a_register_keeps_its_lowest_bit_in_another_class() {
    use x86_64::{Class, Reg};
    assert_eq!(in_class(Reg::RDI, Class::GR32), Some(Reg::EDI));
    assert_eq!(in_class(Reg::RAX, Class::GR8), Some(Reg::AL));
    assert_eq!(in_class(Reg::AL, Class::GR64), Some(Reg::RAX));
    assert_eq!(in_class(Reg::ZMM3, Class::FR32), Some(Reg::XMM3));
    assert_eq!(in_class(Reg::AH, Class::GR8), Some(Reg::AH));
    assert_eq!(in_class(Reg::AH, Class::GR64), None);
    assert_eq!(in_class(Reg::RAX, Class::GR8_ABCD_H), None);
    assert_eq!(in_class(Reg::RAX, Class::VR128), None);

    assert_eq!(in_class(arm::Reg::S4, arm::Class::QPR), Some(arm::Reg::Q1));
    assert_eq!(in_class(arm::Reg::Q1, arm::Class::FPWithVPR), Some(arm::Reg::D2));
    assert_eq!(in_class(arm::Reg::S1, arm::Class::DPR), None);
    assert_eq!(in_class(arm::Reg::D16, arm::Class::SPR), None);
    assert_eq!(in_class(aarch64::Reg::Z5, aarch64::Class::FPR16), Some(aarch64::Reg::H5));
    assert_eq!(in_class(aarch64::Reg::S5, aarch64::Class::ZPR), Some(aarch64::Reg::Z5));
    assert_eq!(in_class(riscv::Reg::V8M2, riscv::Class::VRN2M1), Some(riscv::Reg::V8_V9));
}

/// Each of `groups` is in one bank, and no two are in the same.
fn assert_banks<R: Register>(groups: &[&[R]]) {
    for group in groups {
        let found = bank(group[0]);
        assert_eq!(found, bank(group[group.len() - 1]));
        let inside = groups.concat().into_iter().filter(|reg| found.contains(*reg));
        assert_eq!(Vec::from_iter(inside), *group);
    }
}

#[test]
fn banks_are_those_of_the_hardware() {
    {
        use arm::Reg::*;
        assert_banks(&[&[R0, SP, R4_R5], &[S1, D31, Q8], &[CPSR, APSR_NZCV], &[FPSCR]]);
    }
    {
        use aarch64::Reg::*;
        assert_banks(&[&[W0, LR, XZR, SP], &[B0, Q31, Z7], &[P0, PN15], &[NZCV]]);
    }
    {
        use x86_64::Reg::*;
        assert_banks(&[&[AH, RSP, R31B], &[XMM0, ZMM31], &[K0, K7], &[ST0, ST7], &[CR0, CR8]]);
    }
    {
        use riscv::Reg::*;
        assert_banks(&[&[X0, X31_H], &[F0_H, F31_Q], &[V0, V24M8]]);
    }
    use amdgpu::Reg::*;
    assert_banks(&[&[SGPR0, VCC], &[VGPR0_HI16, VGPR254_VGPR255], &[AGPR0, AGPR255]]);
}

fn classes<F: RegisterFile>(types: &str) -> String {
    let class = |name| class_for::<F>(F::ValueType::from_name(name).unwrap());
    let name = |name| class(name).map_or("-".into(), |class| format!("{class:?}"));
    Vec::from_iter(types.split(' ').map(name)).join(" ")
}

#[test]
fn a_type_gets_its_usual_class() {
    assert_eq!(classes::<arm::Arm>("i32 f32 f64 v4f32"), "GPR SPR DPR QPR");
    assert_eq!(
        classes::<aarch64::AArch64>("i32 i64 f32 f64 v4f32"),
        "GPR32 GPR64 FPR32 FPR64 FPR128"
    );
    assert_eq!(classes::<x86_64::X86_64>("i8 i16 i32 i64 f64"), "GR8 GR16 GR32 GR64 FR64X");
    assert_eq!(classes::<riscv::RiscV>("i64 f16 f32 f64 nxv4i32"), "GPR FPR16 FPR32 FPR64 VRM2");
    assert_eq!(classes::<amdgpu::Amdgpu>("i32"), "VGPR_32");

    use amdgpu::Class::{AGPR_32, SReg_32, VGPR_32};
    let all = classes_for::<amdgpu::Amdgpu>(amdgpu::ValueType::f32);
    assert_eq!(Vec::from_iter(all), [VGPR_32, AGPR_32, SReg_32]);
}
