//! x86-64's moves, swaps, loads and stores, in Intel syntax. None changes the flags.
//!
//! No instruction pairs a high byte, such as `ah`, with a register that needs a REX prefix.

use super::Class::*;
use super::{Reg, X86_64};
use regdef::behaviour::Write::Zero;
use regdef::moves::Instruction as I;

/// A displacement has 32 bits and a sign.
const FAR: u32 = i32::MAX as u32;

const HIGH: &[Reg] = &[Reg::AH, Reg::BH, Reg::CH, Reg::DH];

/// Which vector instructions a processor has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Vectors {
    /// SSE2, which every one has.
    #[default]
    Sse2,
    /// AVX.
    Avx,
    /// AVX-512, with its VL, BW and DQ parts.
    Avx512,
}

/// The instructions of a processor with `vectors`.
///
/// AVX's moves clear the rest of the `zmm` register, so a copy that must keep that falls to SSE's.
pub fn all(vectors: Vectors) -> impl Iterator<Item = I<X86_64>> {
    let groups: &[&[I<X86_64>]] = match vectors {
        Vectors::Sse2 => &[GENERAL, SSE2],
        Vectors::Avx => &[GENERAL, AVX, SSE2],
        Vectors::Avx512 => &[GENERAL, AVX512, SSE2],
    };
    groups.iter().copied().flatten().copied()
}

/// For the general registers.
pub const GENERAL: &[I<X86_64>] = &[
    I::copy(GR64, GR64, "mov {dst}, {src}").except(&[Reg::RIP]),
    I::swap(GR64_NOSP, "xchg {dst}, {src}"),
    I::constant(GR64, "mov {dst}, {src}").except(&[Reg::RIP]),
    I::load(GR64, "mov {dst}, qword ptr [rsp + {src}]").with_reach(FAR, 1).except(&[Reg::RIP]),
    I::store(GR64, "mov qword ptr [rsp + {dst}], {src}").with_reach(FAR, 1).except(&[Reg::RIP]),
    I::copy(GR32, GR32, "mov {dst}, {src}"),
    I::swap(GR32, "xchg {dst}, {src}"),
    I::constant(GR32, "mov {dst}, {src}"),
    I::load(GR32, "mov {dst}, dword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(GR32, "mov dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(GR16, GR16, "mov {dst}, {src}"),
    I::swap(GR16, "xchg {dst}, {src}"),
    I::constant(GR16, "mov {dst}, {src}"),
    I::load(GR16, "mov {dst}, word ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(GR16, "mov word ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(GR8, GR8, "mov {dst}, {src}").except(HIGH),
    I::swap(GR8, "xchg {dst}, {src}").except(HIGH),
    I::constant(GR8, "mov {dst}, {src}").except(HIGH),
    I::load(GR8, "mov {dst}, byte ptr [rsp + {src}]").with_reach(FAR, 1).except(HIGH),
    I::store(GR8, "mov byte ptr [rsp + {dst}], {src}").with_reach(FAR, 1).except(HIGH),
    I::copy(GR8_NOREX, GR8_NOREX, "mov {dst}, {src}"),
    I::swap(GR8_NOREX, "xchg {dst}, {src}"),
    I::constant(GR8_ABCD_H, "mov {dst}, {src}"),
    I::load(GR8_ABCD_H, "mov {dst}, byte ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(GR8_ABCD_H, "mov byte ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::store_constant(32, "mov dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::store_constant(16, "mov word ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::store_constant(8, "mov byte ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
];

/// For `xmm0` to `xmm15`.
pub const SSE2: &[I<X86_64>] = &[
    I::copy(VR128, VR128, "movaps {dst}, {src}"),
    I::copy(VR128, GR64_NOSP, "movq {dst}, {src}").extending(Zero),
    I::copy(GR64_NOSP, VR128, "movq {dst}, {src}"),
    I::copy(VR128, GR32, "movd {dst}, {src}").extending(Zero),
    I::copy(GR32, VR128, "movd {dst}, {src}"),
    I::load(VR128, "movups {dst}, xmmword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(VR128, "movups xmmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR64, "movsd {dst}, qword ptr [rsp + {src}]").extending(Zero).with_reach(FAR, 1),
    I::store(FR64, "movsd qword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR32, "movss {dst}, dword ptr [rsp + {src}]").extending(Zero).with_reach(FAR, 1),
    I::store(FR32, "movss dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
];

/// For those, and `ymm0` to `ymm15`.
pub const AVX: &[I<X86_64>] = &[
    I::copy(VR128, VR128, "vmovaps {dst}, {src}").spoiling(VR512),
    I::copy(VR128, GR64_NOSP, "vmovq {dst}, {src}").extending(Zero).spoiling(VR512),
    I::copy(GR64_NOSP, VR128, "vmovq {dst}, {src}"),
    I::copy(VR128, GR32, "vmovd {dst}, {src}").extending(Zero).spoiling(VR512),
    I::copy(GR32, VR128, "vmovd {dst}, {src}"),
    I::load(VR128, "vmovups {dst}, xmmword ptr [rsp + {src}]").with_reach(FAR, 1).spoiling(VR512),
    I::store(VR128, "vmovups xmmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR64, "vmovsd {dst}, qword ptr [rsp + {src}]")
        .extending(Zero)
        .with_reach(FAR, 1)
        .spoiling(VR512),
    I::store(FR64, "vmovsd qword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR32, "vmovss {dst}, dword ptr [rsp + {src}]")
        .extending(Zero)
        .with_reach(FAR, 1)
        .spoiling(VR512),
    I::store(FR32, "vmovss dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(VR256, VR256, "vmovaps {dst}, {src}"),
    I::load(VR256, "vmovups {dst}, ymmword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(VR256, "vmovups ymmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
];

/// For all 32 vector registers at every width, and the masks.
pub const AVX512: &[I<X86_64>] = &[
    I::copy(VR128X, VR128X, "vmovaps {dst}, {src}").spoiling(VR512),
    I::copy(VR128X, GR64_NOSP, "vmovq {dst}, {src}").extending(Zero).spoiling(VR512),
    I::copy(GR64_NOSP, VR128X, "vmovq {dst}, {src}"),
    I::copy(VR128X, GR32, "vmovd {dst}, {src}").extending(Zero).spoiling(VR512),
    I::copy(GR32, VR128X, "vmovd {dst}, {src}"),
    I::load(VR128X, "vmovups {dst}, xmmword ptr [rsp + {src}]").with_reach(FAR, 1).spoiling(VR512),
    I::store(VR128X, "vmovups xmmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR64X, "vmovsd {dst}, qword ptr [rsp + {src}]")
        .extending(Zero)
        .with_reach(FAR, 1)
        .spoiling(VR512),
    I::store(FR64X, "vmovsd qword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(FR32X, "vmovss {dst}, dword ptr [rsp + {src}]")
        .extending(Zero)
        .with_reach(FAR, 1)
        .spoiling(VR512),
    I::store(FR32X, "vmovss dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(VR256X, VR256X, "vmovaps {dst}, {src}"),
    I::load(VR256X, "vmovups {dst}, ymmword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(VR256X, "vmovups ymmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(VR512, VR512, "vmovaps {dst}, {src}"),
    I::load(VR512, "vmovups {dst}, zmmword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(VR512, "vmovups zmmword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::copy(VK64, VK64, "kmovq {dst}, {src}"),
    I::copy(VK64, GR64_NOSP, "kmovq {dst}, {src}"),
    I::copy(GR64_NOSP, VK64, "kmovq {dst}, {src}"),
    I::copy(VK32, GR32, "kmovd {dst}, {src}").extending(Zero),
    I::copy(GR32, VK32, "kmovd {dst}, {src}"),
    I::load(VK64, "kmovq {dst}, qword ptr [rsp + {src}]").with_reach(FAR, 1),
    I::store(VK64, "kmovq qword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(VK32, "kmovd {dst}, dword ptr [rsp + {src}]").extending(Zero).with_reach(FAR, 1),
    I::store(VK32, "kmovd dword ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
    I::load(VK16, "kmovw {dst}, word ptr [rsp + {src}]").extending(Zero).with_reach(FAR, 1),
    I::store(VK16, "kmovw word ptr [rsp + {dst}], {src}").with_reach(FAR, 1),
];
