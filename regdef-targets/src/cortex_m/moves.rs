//! The moves, loads and stores of the microcontroller profile, in unified syntax.
//!
//! A constant or a far offset is the assembler's `ldr r0, =..`, which may need a literal pool nearby.

use super::Class::*;
use super::{Architecture, Class, CortexM, Mode, Reg};
use crate::arm::moves::{FAR, THUMB1, THUMB2};
use regdef::moves::Instruction as I;

/// The instructions of `mode`. Those of [`FPU`] name no register where the mode has none.
pub fn all(mode: Mode) -> impl Iterator<Item = I<CortexM>> {
    let is_baseline = mode.architecture() == Architecture::V8MBaseline;
    let core = if is_baseline { [THUMB1, &[]] } else { [THUMB2, FAR] };
    core.into_iter()
        .flatten()
        .filter_map(|it| it.carry(Reg::try_from_base, Class::try_from_base))
        .chain(FPU.iter().copied())
}

/// For a floating-point unit. One with only single precision still loads and stores doubles.
pub const FPU: &[I<CortexM>] = &[
    I::copy(SPR, SPR, "vmov.f32 {dst}, {src}"),
    I::copy(SPR, rGPR, "vmov {dst}, {src}"),
    I::copy(rGPR, SPR, "vmov {dst}, {src}"),
    I::copy(DPR, GPRPairnosp, "vmov {dst}, {src.0}, {src.1}"),
    I::copy(GPRPairnosp, DPR, "vmov {dst.0}, {dst.1}, {src}"),
    I::load(SPR, "vldr {dst}, [sp, #{src}]").with_reach(1020, 4),
    I::store(SPR, "vstr {src}, [sp, #{dst}]").with_reach(1020, 4),
    I::load(DPR, "vldr {dst}, [sp, #{src}]").with_reach(1020, 4),
    I::store(DPR, "vstr {src}, [sp, #{dst}]").with_reach(1020, 4),
    I::load(SPR, "vldr {dst}, [{base}]").with_reach(u32::MAX, 4),
    I::store(SPR, "vstr {src}, [{base}]").with_reach(u32::MAX, 4),
    I::load(DPR, "vldr {dst}, [{base}]").with_reach(u32::MAX, 4),
    I::store(DPR, "vstr {src}, [{base}]").with_reach(u32::MAX, 4),
];
