//! RV64's moves, loads and stores. A constant is the assembler's `li`.

use super::Class::*;
use super::RiscV;
use regdef::moves::Instruction as I;

/// The instructions of RV64GCV: all here but [`HALF`].
pub fn all() -> impl Iterator<Item = I<RiscV>> {
    [INTEGER, RV64, SINGLE, DOUBLE, RV64_DOUBLE, VECTOR].into_iter().flatten().copied()
}

/// For the integer registers, at either width.
pub const INTEGER: &[I<RiscV>] = &[
    I::copy(GPR, GPR, "mv {dst}, {src}"),
    I::constant(GPR, "li {dst}, {src}"),
    I::load(GPR, "lw {dst}, {src}(sp)").with_bits(32).with_reach(2047, 1),
    I::store(GPR, "sw {src}, {dst}(sp)").with_bits(32).with_reach(2047, 1),
    I::load(GPR, "lh {dst}, {src}(sp)").with_bits(16).with_reach(2047, 1),
    I::store(GPR, "sh {src}, {dst}(sp)").with_bits(16).with_reach(2047, 1),
    I::load(GPR, "lb {dst}, {src}(sp)").with_bits(8).with_reach(2047, 1),
    I::store(GPR, "sb {src}, {dst}(sp)").with_bits(8).with_reach(2047, 1),
];

/// What 64-bit integer registers add.
pub const RV64: &[I<RiscV>] = &[
    I::load(GPR, "ld {dst}, {src}(sp)").with_reach(2047, 1),
    I::store(GPR, "sd {src}, {dst}(sp)").with_reach(2047, 1),
];

/// For the extension Zfhmin.
pub const HALF: &[I<RiscV>] = &[
    I::copy(FPR16, GPR, "fmv.h.x {dst}, {src}"),
    I::copy(GPR, FPR16, "fmv.x.h {dst}, {src}"),
    I::load(FPR16, "flh {dst}, {src}(sp)").with_reach(2047, 1),
    I::store(FPR16, "fsh {src}, {dst}(sp)").with_reach(2047, 1),
];

/// For the extension F.
pub const SINGLE: &[I<RiscV>] = &[
    I::copy(FPR32, FPR32, "fmv.s {dst}, {src}"),
    I::copy(FPR32, GPR, "fmv.w.x {dst}, {src}"),
    I::copy(GPR, FPR32, "fmv.x.w {dst}, {src}"),
    I::load(FPR32, "flw {dst}, {src}(sp)").with_reach(2047, 1),
    I::store(FPR32, "fsw {src}, {dst}(sp)").with_reach(2047, 1),
];

/// For the extension D.
pub const DOUBLE: &[I<RiscV>] = &[
    I::copy(FPR64, FPR64, "fmv.d {dst}, {src}"),
    I::load(FPR64, "fld {dst}, {src}(sp)").with_reach(2047, 1),
    I::store(FPR64, "fsd {src}, {dst}(sp)").with_reach(2047, 1),
];

/// What D adds where the integer registers have 64 bits.
pub const RV64_DOUBLE: &[I<RiscV>] =
    &[I::copy(FPR64, GPR, "fmv.d.x {dst}, {src}"), I::copy(GPR, FPR64, "fmv.x.d {dst}, {src}")];

/// For the extension V, once `vtype` is legal. Its slots scale, so it has no loads and stores here.
pub const VECTOR: &[I<RiscV>] = &[
    I::copy(VR, VR, "vmv1r.v {dst}, {src}"),
    I::copy(VRM2, VRM2, "vmv2r.v {dst}, {src}"),
    I::copy(VRM4, VRM4, "vmv4r.v {dst}, {src}"),
    I::copy(VRM8, VRM8, "vmv8r.v {dst}, {src}"),
];
