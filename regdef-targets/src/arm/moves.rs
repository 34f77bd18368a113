//! ARM's moves, swaps, loads and stores, in unified syntax. None changes the flags.
//!
//! A constant or a far offset is the assembler's `ldr r0, =..`, which may need a literal pool nearby.

use super::Class::*;
use super::{Arm, Fpu, Isa, Mode};
use regdef::behaviour::Write::Zero;
use regdef::moves::Instruction as I;

/// The instructions of `mode`. It has [`NEON`] if it has 32 `D` registers.
pub fn all(mode: Mode) -> impl Iterator<Item = I<Arm>> {
    let groups: &[&[I<Arm>]] = match (mode.isa(), mode.fpu()) {
        (Isa::A32, Fpu::D32) => &[A32, FAR, VFP, NEON],
        (Isa::A32, Fpu::D16) => &[A32, FAR, VFP],
        (Isa::Thumb2, Fpu::D32) => &[THUMB2, FAR, VFP, NEON],
        (Isa::Thumb2, Fpu::D16) => &[THUMB2, FAR, VFP],
        (Isa::Thumb1, _) => &[THUMB1],
    };
    groups.iter().copied().flatten().copied()
}

/// For the core registers in A32.
pub const A32: &[I<Arm>] = &[
    I::copy(GPRnopc, GPRnopc, "mov {dst}, {src}"),
    I::constant(rGPR, "ldr {dst}, ={src}"),
    I::load(GPRnopc, "ldr {dst}, [sp, #{src}]").with_reach(4095, 1),
    I::store(GPRnopc, "str {src}, [sp, #{dst}]").with_reach(4095, 1),
    I::load(rGPR, "ldrh {dst}, [sp, #{src}]").with_bits(16).extending(Zero).with_reach(255, 1),
    I::store(rGPR, "strh {src}, [sp, #{dst}]").with_bits(16).with_reach(255, 1),
    I::load(rGPR, "ldrb {dst}, [sp, #{src}]").with_bits(8).extending(Zero).with_reach(4095, 1),
    I::store(rGPR, "strb {src}, [sp, #{dst}]").with_bits(8).with_reach(4095, 1),
    I::load(GPRPairnosp, "ldrd {dst.0}, {dst.1}, [sp, #{src}]").with_reach(252, 4),
    I::store(GPRPairnosp, "strd {src.0}, {src.1}, [sp, #{dst}]").with_reach(252, 4),
];

/// For the core registers in Thumb-2.
pub const THUMB2: &[I<Arm>] = &[
    I::copy(GPRnopc, GPRnopc, "mov {dst}, {src}"),
    I::constant(rGPR, "ldr {dst}, ={src}"),
    I::load(rGPR, "ldr {dst}, [sp, #{src}]").with_reach(4095, 1),
    I::store(rGPR, "str {src}, [sp, #{dst}]").with_reach(4095, 1),
    I::load(rGPR, "ldrh {dst}, [sp, #{src}]").with_bits(16).extending(Zero).with_reach(4095, 1),
    I::store(rGPR, "strh {src}, [sp, #{dst}]").with_bits(16).with_reach(4095, 1),
    I::load(rGPR, "ldrb {dst}, [sp, #{src}]").with_bits(8).extending(Zero).with_reach(4095, 1),
    I::store(rGPR, "strb {src}, [sp, #{dst}]").with_bits(8).with_reach(4095, 1),
    I::load(GPRPairnosp, "ldrd {dst.0}, {dst.1}, [sp, #{src}]").with_reach(1020, 4),
    I::store(GPRPairnosp, "strd {src.0}, {src.1}, [sp, #{dst}]").with_reach(1020, 4),
];

/// For slots beyond the reach of [`A32`] or [`THUMB2`].
pub const FAR: &[I<Arm>] = &[
    I::address(rGPR, "ldr {dst}, ={src}\nadd {dst}, sp, {dst}"),
    I::load(rGPR, "ldr {dst}, [{base}]"),
    I::store(rGPR, "str {src}, [{base}]"),
    I::load(rGPR, "ldrh {dst}, [{base}]").with_bits(16).extending(Zero),
    I::store(rGPR, "strh {src}, [{base}]").with_bits(16),
    I::load(rGPR, "ldrb {dst}, [{base}]").with_bits(8).extending(Zero),
    I::store(rGPR, "strb {src}, [{base}]").with_bits(8),
    I::load(GPRPairnosp, "ldrd {dst.0}, {dst.1}, [{base}]").with_reach(u32::MAX, 4),
    I::store(GPRPairnosp, "strd {src.0}, {src.1}, [{base}]").with_reach(u32::MAX, 4),
];

/// For the core registers in Thumb-1, from Armv6 on. Only the low ones reach memory.
pub const THUMB1: &[I<Arm>] = &[
    I::copy(GPRnopc, GPRnopc, "mov {dst}, {src}"),
    I::constant(tGPR, "ldr {dst}, ={src}"),
    I::load(tGPR, "ldr {dst}, [sp, #{src}]").with_reach(1020, 4),
    I::store(tGPR, "str {src}, [sp, #{dst}]").with_reach(1020, 4),
    I::address(tGPR, "ldr {dst}, ={src}\nadd {dst}, sp, {dst}"),
    I::load(tGPR, "ldr {dst}, [{base}]").with_reach(u32::MAX, 4),
    I::store(tGPR, "str {src}, [{base}]").with_reach(u32::MAX, 4),
];

/// For a floating-point unit with double precision.
pub const VFP: &[I<Arm>] = &[
    I::copy(SPR, SPR, "vmov.f32 {dst}, {src}"),
    I::copy(DPR, DPR, "vmov.f64 {dst}, {src}"),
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

/// What NEON adds to [`VFP`].
pub const NEON: &[I<Arm>] = &[
    I::copy(QPR, QPR, "vorr {dst}, {src}, {src}"),
    I::swap(DPR, "vswp {dst}, {src}"),
    I::swap(QPR, "vswp {dst}, {src}"),
];
