//! AArch64's moves, loads and stores. A slot is at a multiple of its size.
//!
//! A constant or a far offset is the assembler's `ldr x0, =..`, which may need a literal pool nearby.

use super::AArch64;
use super::Class::*;
use regdef::behaviour::Write::Zero;
use regdef::moves::Instruction as I;

/// All the groups. Only a plan that has a scalable register or slot uses [`SVE`].
pub fn all() -> impl Iterator<Item = I<AArch64>> {
    [BASE, FAR, SVE].into_iter().flatten().copied()
}

/// For the general and the vector registers.
pub const BASE: &[I<AArch64>] = &[
    I::copy(GPR64, GPR64, "mov {dst}, {src}"),
    I::copy(GPR32, GPR32, "mov {dst}, {src}"),
    // Number 31 is the zero register in the one encoding, and the stack pointer in the other.
    I::copy(GPR64sp, GPR64sp, "mov {dst}, {src}"),
    I::constant(GPR64, "ldr {dst}, ={src}"),
    I::constant(GPR32, "ldr {dst}, ={src}"),
    I::load(GPR64, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 8, 8),
    I::store(GPR64, "str {src}, [sp, #{dst}]").with_reach(4095 * 8, 8),
    I::load(GPR32, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 4, 4),
    I::store(GPR32, "str {src}, [sp, #{dst}]").with_reach(4095 * 4, 4),
    I::load(GPR32, "ldrh {dst}, [sp, #{src}]")
        .with_bits(16)
        .extending(Zero)
        .with_reach(4095 * 2, 2),
    I::store(GPR32, "strh {src}, [sp, #{dst}]").with_bits(16).with_reach(4095 * 2, 2),
    I::load(GPR32, "ldrb {dst}, [sp, #{src}]").with_bits(8).extending(Zero).with_reach(4095, 1),
    I::store(GPR32, "strb {src}, [sp, #{dst}]").with_bits(8).with_reach(4095, 1),
    I::copy(FPR128, FPR128, "mov v{dst.n}.16b, v{src.n}.16b"),
    I::copy(FPR64, FPR64, "fmov {dst}, {src}"),
    I::copy(FPR32, FPR32, "fmov {dst}, {src}"),
    I::copy(FPR64, GPR64, "fmov {dst}, {src}"),
    I::copy(GPR64, FPR64, "fmov {dst}, {src}"),
    I::copy(FPR32, GPR32, "fmov {dst}, {src}"),
    I::copy(GPR32, FPR32, "fmov {dst}, {src}"),
    I::zero(FPR128, "movi v{dst.n}.2d, #0"),
    I::load(FPR128, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 16, 16),
    I::store(FPR128, "str {src}, [sp, #{dst}]").with_reach(4095 * 16, 16),
    I::load(FPR64, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 8, 8),
    I::store(FPR64, "str {src}, [sp, #{dst}]").with_reach(4095 * 8, 8),
    I::load(FPR32, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 4, 4),
    I::store(FPR32, "str {src}, [sp, #{dst}]").with_reach(4095 * 4, 4),
    I::load(FPR16, "ldr {dst}, [sp, #{src}]").with_reach(4095 * 2, 2),
    I::store(FPR16, "str {src}, [sp, #{dst}]").with_reach(4095 * 2, 2),
    I::load(FPR8, "ldr {dst}, [sp, #{src}]").with_reach(4095, 1),
    I::store(FPR8, "str {src}, [sp, #{dst}]").with_reach(4095, 1),
];

/// For slots beyond the reach of [`BASE`].
pub const FAR: &[I<AArch64>] = &[
    I::address(GPR64common, "add {dst}, sp, #{src}").with_reach(4095, 1),
    I::address(GPR64common, "ldr {dst}, ={src}\nadd {dst}, sp, {dst}"),
    I::load(GPR64, "ldr {dst}, [{base}]"),
    I::store(GPR64, "str {src}, [{base}]"),
    I::load(GPR32, "ldr {dst}, [{base}]"),
    I::store(GPR32, "str {src}, [{base}]"),
    I::load(GPR32, "ldrh {dst}, [{base}]").with_bits(16).extending(Zero),
    I::store(GPR32, "strh {src}, [{base}]").with_bits(16),
    I::load(GPR32, "ldrb {dst}, [{base}]").with_bits(8).extending(Zero),
    I::store(GPR32, "strb {src}, [{base}]").with_bits(8),
    I::load(FPR128, "ldr {dst}, [{base}]"),
    I::store(FPR128, "str {src}, [{base}]"),
    I::load(FPR64, "ldr {dst}, [{base}]"),
    I::store(FPR64, "str {src}, [{base}]"),
    I::load(FPR32, "ldr {dst}, [{base}]"),
    I::store(FPR32, "str {src}, [{base}]"),
    I::load(FPR16, "ldr {dst}, [{base}]"),
    I::store(FPR16, "str {src}, [{base}]"),
    I::load(FPR8, "ldr {dst}, [{base}]"),
    I::store(FPR8, "str {src}, [{base}]"),
];

/// For SVE's vectors and predicates.
pub const SVE: &[I<AArch64>] = &[
    I::copy(ZPR, ZPR, "mov {dst}.d, {src}.d"),
    I::copy(PPR, PPR, "mov {dst}.b, {src}.b"),
    I::address(GPR64common, "addvl {dst}, sp, #{units}\nadd {dst}, {dst}, #{src}")
        .with_reach(4095, 1)
        .scaling(16, 31),
    I::address(GPR64common, "addpl {dst}, sp, #{units}\nadd {dst}, {dst}, #{src}")
        .with_reach(4095, 1)
        .scaling(2, 31),
    I::address(
        GPR64common,
        "cntd {dst}\nldr {tmp}, ={units}\nmul {dst}, {dst}, {tmp}\n\
         ldr {tmp}, ={src}\nadd {dst}, {dst}, {tmp}\nadd {dst}, sp, {dst}",
    )
    .scaling(2, u32::MAX),
    I::load(ZPR, "ldr {dst}, [{base}]").with_reach(u32::MAX, 16),
    I::store(ZPR, "str {src}, [{base}]").with_reach(u32::MAX, 16),
    I::load(PPR, "ldr {dst}, [{base}]").with_reach(u32::MAX, 2),
    I::store(PPR, "str {src}, [{base}]").with_reach(u32::MAX, 2),
];
