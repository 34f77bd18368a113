//! RV64's moves, loads and stores. A constant is the assembler's `li`.
//!
//! A slot is at a multiple of its size, since a misaligned access may trap.

use super::Class::*;
use super::{Class, Reg, RiscV};
use regdef::behaviour::Write::Sign;
use regdef::moves::Instruction as I;

/// The offset that `li` makes the same of at either width.
const FAR: u32 = i32::MAX as u32;

const SP: &[Reg] = &[Reg::X2];

/// The instructions of RV64GCV: all here but [`HALF`].
pub fn all() -> impl Iterator<Item = I<RiscV>> {
    [INTEGER, RV64, SINGLE, DOUBLE, RV64_DOUBLE, VECTOR].into_iter().flatten().copied()
}

/// For the integer registers, at either width.
pub const INTEGER: &[I<RiscV>] = &[
    I::copy(GPR, GPR, "mv {dst}, {src}"),
    I::constant(GPR, "li {dst}, {src}"),
    I::load(GPR, "lw {dst}, {src}(sp)").with_bits(32).extending(Sign).with_reach(2044, 4),
    I::store(GPR, "sw {src}, {dst}(sp)").with_bits(32).with_reach(2044, 4),
    I::load(GPR, "lh {dst}, {src}(sp)").with_bits(16).extending(Sign).with_reach(2046, 2),
    I::store(GPR, "sh {src}, {dst}(sp)").with_bits(16).with_reach(2046, 2),
    I::load(GPR, "lb {dst}, {src}(sp)").with_bits(8).extending(Sign).with_reach(2047, 1),
    I::store(GPR, "sb {src}, {dst}(sp)").with_bits(8).with_reach(2047, 1),
    I::address(GPRNoX0, "li {dst}, {src}\nadd {dst}, {dst}, sp").with_reach(FAR, 1).except(SP),
    I::load(GPR, "lw {dst}, 0({base})").with_bits(32).extending(Sign).with_reach(FAR, 4),
    I::store(GPR, "sw {src}, 0({base})").with_bits(32).with_reach(FAR, 4),
    I::load(GPR, "lh {dst}, 0({base})").with_bits(16).extending(Sign).with_reach(FAR, 2),
    I::store(GPR, "sh {src}, 0({base})").with_bits(16).with_reach(FAR, 2),
    I::load(GPR, "lb {dst}, 0({base})").with_bits(8).extending(Sign).with_reach(FAR, 1),
    I::store(GPR, "sb {src}, 0({base})").with_bits(8).with_reach(FAR, 1),
];

/// What 64-bit integer registers add.
pub const RV64: &[I<RiscV>] = &[
    I::copy(GPRF32, GPRF32, "sext.w {dst}, {src}"),
    I::load(GPR, "ld {dst}, {src}(sp)").with_reach(2040, 8),
    I::store(GPR, "sd {src}, {dst}(sp)").with_reach(2040, 8),
    I::load(GPR, "ld {dst}, 0({base})").with_reach(FAR, 8),
    I::store(GPR, "sd {src}, 0({base})").with_reach(FAR, 8),
];

/// For the extension Zfhmin.
pub const HALF: &[I<RiscV>] = &[
    I::copy(FPR16, GPR, "fmv.h.x {dst}, {src}"),
    I::copy(GPR, FPR16, "fmv.x.h {dst}, {src}").extending(Sign),
    I::load(FPR16, "flh {dst}, {src}(sp)").with_reach(2046, 2),
    I::store(FPR16, "fsh {src}, {dst}(sp)").with_reach(2046, 2),
    I::load(FPR16, "flh {dst}, 0({base})").with_reach(FAR, 2),
    I::store(FPR16, "fsh {src}, 0({base})").with_reach(FAR, 2),
];

/// For the extension F. Its `fmv.s` reads a source that is not boxed as a NaN.
pub const SINGLE: &[I<RiscV>] = &[
    I::copy(FPR32, FPR32, "fmv.s {dst}, {src}"),
    I::copy(FPR32, GPR, "fmv.w.x {dst}, {src}"),
    I::copy(GPR, FPR32, "fmv.x.w {dst}, {src}").extending(Sign),
    I::load(FPR32, "flw {dst}, {src}(sp)").with_reach(2044, 4),
    I::store(FPR32, "fsw {src}, {dst}(sp)").with_reach(2044, 4),
    I::load(FPR32, "flw {dst}, 0({base})").with_reach(FAR, 4),
    I::store(FPR32, "fsw {src}, 0({base})").with_reach(FAR, 4),
];

/// For the extension D, without Q. No register is wider than a double then, so none needs a box.
pub const DOUBLE: &[I<RiscV>] = &[
    I::copy(FPR64, FPR64, "fmv.d {dst}, {src}").needing_extension(false),
    I::load(FPR64, "fld {dst}, {src}(sp)").with_reach(2040, 8),
    I::store(FPR64, "fsd {src}, {dst}(sp)").with_reach(2040, 8),
    I::load(FPR64, "fld {dst}, 0({base})").with_reach(FAR, 8),
    I::store(FPR64, "fsd {src}, 0({base})").with_reach(FAR, 8),
];

/// What D adds where the integer registers have 64 bits.
pub const RV64_DOUBLE: &[I<RiscV>] =
    &[I::copy(FPR64, GPR, "fmv.d.x {dst}, {src}"), I::copy(GPR, FPR64, "fmv.x.d {dst}, {src}")];

/// For the extension V, with M. Its loads and stores of whole registers ignore `vtype`.
pub const VECTOR: &[I<RiscV>] = &[
    vector_move(VR, "vmv1r.v {dst}, {src}"),
    vector_move(VRM2, "vmv2r.v {dst}, {src}"),
    vector_move(VRM4, "vmv4r.v {dst}, {src}"),
    vector_move(VRM8, "vmv8r.v {dst}, {src}"),
    I::address(
        GPRNoX0,
        "csrr {dst}, vlenb\nli {tmp}, {units}\nmul {dst}, {dst}, {tmp}\n\
         li {tmp}, {src}\nadd {dst}, {dst}, {tmp}\nadd {dst}, {dst}, sp",
    )
    .with_reach(FAR, 1)
    .scaling(8, FAR)
    .except(SP),
    I::load(VR, "vl1r.v {dst}, ({base})"),
    I::store(VR, "vs1r.v {src}, ({base})"),
    I::load(VRM2, "vl2r.v {dst}, ({base})"),
    I::store(VRM2, "vs2r.v {src}, ({base})"),
    I::load(VRM4, "vl4r.v {dst}, ({base})"),
    I::store(VRM4, "vs4r.v {src}, ({base})"),
    I::load(VRM8, "vl8r.v {dst}, ({base})"),
    I::store(VRM8, "vs8r.v {src}, ({base})"),
];

/// It traps unless `vtype` is legal, which no call promises. Any legal type will do.
const fn vector_move(class: Class, text: &'static str) -> I<RiscV> {
    let setup = "vsetivli zero, 0, e8, m1, ta, ma";
    I::copy(class, class, text).reading(&[Reg::VTYPE, Reg::VL]).with_setup(setup)
}
