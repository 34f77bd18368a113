//! The whole register of each register.

use regdef::behaviour::is_tuple;
use regdef::prelude::*;
use regdef_targets::{aarch64, aarch64_system, amdgpu, arm, riscv, riscv_system, x86_64_system};
use std::collections::BTreeSet;

#[test]
fn a_whole_register_is_no_tuple() {
    assert_eq!(aarch64::Reg::W1.whole(), Some(aarch64::Reg::X1));
    assert_eq!(aarch64::Reg::B3.whole(), Some(aarch64::Reg::Z3));
    assert_eq!(riscv::Reg::X10_W.whole(), Some(riscv::Reg::X10));
    assert_eq!(riscv::Reg::X0_W.whole(), Some(riscv::Reg::X0));
    assert_eq!(riscv::Reg::V9.whole(), Some(riscv::Reg::V9));
    assert_eq!(x86_64_system::Reg::ZF.whole(), Some(x86_64_system::Reg::RFLAGS));
    assert!(riscv::Reg::V8M2.wholes().eq([riscv::Reg::V8, riscv::Reg::V9]));
    assert_eq!(arm::Reg::R1.whole(), Some(arm::Reg::R1));
    assert_eq!(amdgpu::Reg::VGPR1_HI16.whole(), Some(amdgpu::Reg::VGPR1));
}

#[test]
fn a_tuple_has_one_only_if_its_members_share_it() {
    use arm::Reg::{D1_D2, Q0, Q1};
    assert_eq!((D1_D2.whole(), Vec::from_iter(D1_D2.wholes())), (None, vec![Q0, Q1]));

    regdef::register_file! {
        struct Cpu;
        index byte[0..3] { bits = 8, offset = 8 * n }
        reg B[0..4] { bits = 8 }
        reg Wide { parts(byte0 = B0, byte1 = B1, byte2 = B2) }
        tuple Pairs { of = B, size = 2, index = byte }
        class Pair { regs = Pairs }
    }
    assert_eq!([Reg::B1_B2, Reg::B2_B3].map(Reg::whole), [Some(Reg::Wide), None]);
    assert!(Reg::B2_B3.wholes().eq([Reg::B3, Reg::Wide]));
}

/// A lifter's state: no two wholes share a bit, and those of each register have all its bits.
fn check_state<R: Register>() {
    let bits = |reg: R| reg.storage().flatten();
    let wholes = BTreeSet::from_iter(R::all().iter().flat_map(|reg| reg.wholes()));
    let mut holders = std::collections::BTreeMap::new();
    for whole in wholes {
        assert!(!is_tuple(whole) && whole.whole() == Some(whole), "{whole:?}");
        assert!(bits(whole).all(|bit| holders.insert(bit, whole).is_none()), "{whole:?}");
    }
    for &reg in R::all() {
        let ends = reg.storage().flat_map(|range| range.step_by(8));
        let expected = BTreeSet::from_iter(ends.map(|bit| holders[&bit]));
        assert!(reg.wholes().eq(expected), "{reg:?}");
    }
}

#[test]
fn the_whole_registers_part_the_state_among_them() {
    check_state::<aarch64_system::Reg>();
    check_state::<arm::Reg>();
    check_state::<riscv_system::Reg>();
    check_state::<x86_64_system::Reg>();
}
