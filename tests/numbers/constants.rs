//! Which registers never change: zero and null ones, inline constants, and read-only facts.

use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};

fn constants<R: Register>() -> String {
    let constant = R::all().iter().filter(|reg| reg.is_constant());
    constant.map(|reg| format!("{reg:?}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_cpus_constants_are_their_zeros_and_read_only_facts() {
    assert_eq!(constants::<aarch64::Reg>(), "WZR XZR");
    assert_eq!(constants::<arm::Reg>(), "ZR FPSID MVFR0 MVFR1 MVFR2");
    assert_eq!(constants::<riscv::Reg>(), "X0 X0_W X0_H DUMMY_REG_PAIR_WITH_X0 X0_Pair VLENB");
    assert_eq!(constants::<x86_64::Reg>(), "EIZ RIZ");
}

#[test]
fn r600s_constants_are_its_inline_ones() {
    assert_eq!(constants::<r600::Reg>(), "ZERO ONE NEG_ONE ONE_INT HALF NEG_HALF");
}

#[test]
fn amdgpus_constants_are_its_nulls_and_the_bounds_of_its_memories() {
    let stems = ["SGPR_NULL", "SRC_SHARED_", "SRC_PRIVATE_", "SRC_FLAT_SCRATCH_BASE"];
    for reg in amdgpu::Reg::all() {
        let name = format!("{reg:?}");
        assert_eq!(reg.is_constant(), stems.iter().any(|stem| name.starts_with(stem)), "{name}");
    }
}
