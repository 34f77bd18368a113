//! AMDGPU's moves, swaps, loads and stores.
//!
//! - A vector instruction acts on the active lanes, of which there must be one. A slot's offset
//!   counts the bytes of one lane, from `s32`. Buffer instructions find the descriptor in `s[0:3]`.
//!   A function that moves `s32` past its slots must name another base in its place.
//!   A plan writes `exec`, `s32` and the descriptor after all that reads them.
//! - A scalar register reaches the stack through a VGPR, and comes back from its first active lane.
//! - Waits and hazards are left to a later pass, as for any other instruction.
//! - Nothing here moves 16 bits, or names a VGPR past `v255`.

use super::Class::*;
use super::{Amdgpu, Generation, Reg, Subtarget};
use regdef::moves::Instruction as I;

/// The instructions of `subtarget`.
pub fn all(subtarget: Subtarget) -> impl Iterator<Item = I<Amdgpu>> {
    use Generation::*;
    let groups: &[&[I<Amdgpu>]] = match subtarget.generation() {
        GFX6 | GFX7 | GFX8 => &[BASE, BUFFER],
        GFX9 | GFX10 => &[BASE, SWAP, BUFFER],
        GFX908 => &[BASE, SWAP, AGPRS, BUFFER],
        GFX90A if subtarget.has_architected_scratch() => {
            &[BASE, SWAP, AGPRS, AGPR_MOVE, WIDE_MOVE, SCRATCH_GFX942]
        }
        GFX90A => &[BASE, SWAP, AGPRS, AGPR_MOVE, PACKED_MOVE, BUFFER, AGPR_BUFFER],
        GFX11 => &[BASE, SWAP, SCRATCH_GFX11],
        GFX12 => &[BASE, SWAP, SCRATCH_GFX12],
        GFX1250 => &[BASE, SWAP, WIDE_MOVE, SCRATCH_GFX1250],
    };
    let missing = if subtarget.supports_xnack() { &[] } else { XNACK };
    groups.iter().copied().flatten().map(move |instruction| instruction.except(missing))
}

/// Its generation may have these where a processor does not.
const XNACK: &[Reg] = &[Reg::XNACK_MASK, Reg::XNACK_MASK_LO, Reg::XNACK_MASK_HI];

/// They change, but not by a write.
const STATUS: &[Reg] =
    &[Reg::SRC_VCCZ, Reg::SRC_EXECZ, Reg::SRC_SCC, Reg::SRC_POPS_EXITING_WAVE_ID];

/// It says which lanes a vector instruction acts on.
const LANES: &[Reg] = &[Reg::EXEC];

/// The last word that GFX12's offsets reach.
const FAR: u32 = (1 << 23) - 4;

/// What every generation has.
pub const BASE: &[I<Amdgpu>] = &[
    I::copy(VGPR_32_Lo256, VGPR_32_Lo256, "v_mov_b32 {dst}, {src}").reading(LANES),
    I::copy(VGPR_32_Lo256, SReg_32, "v_mov_b32 {dst}, {src}").reading(LANES),
    I::constant(VGPR_32_Lo256, "v_mov_b32 {dst}, {src}").reading(LANES),
    I::copy(SReg_32, SReg_32, "s_mov_b32 {dst}, {src}").except(STATUS),
    I::copy(SReg_64, SReg_64, "s_mov_b64 {dst}, {src}"),
    I::constant(SReg_32, "s_mov_b32 {dst}, {src}").except(STATUS),
    I::copy(SReg_32_XM0, VGPR_32_Lo256, "v_readfirstlane_b32 {dst}, {src}")
        .reading(LANES)
        .except(STATUS)
        .lossy(),
];

/// From GFX9 on.
pub const SWAP: &[I<Amdgpu>] = &[I::swap(VGPR_32_Lo256, "v_swap_b32 {dst}, {src}").reading(LANES)];

/// For GFX908 and GFX90A.
pub const AGPRS: &[I<Amdgpu>] = &[
    I::copy(AGPR_32, VGPR_32, "v_accvgpr_write_b32 {dst}, {src}").reading(LANES),
    I::copy(VGPR_32, AGPR_32, "v_accvgpr_read_b32 {dst}, {src}").reading(LANES),
];

/// For GFX90A.
pub const AGPR_MOVE: &[I<Amdgpu>] =
    &[I::copy(AGPR_32, AGPR_32, "v_accvgpr_mov_b32 {dst}, {src}").reading(LANES)];

/// For gfx90a itself.
pub const PACKED_MOVE: &[I<Amdgpu>] =
    &[I::copy(VReg_64_Align2, VReg_64_Align2, "v_pk_mov_b32 {dst}, {src}, {src} op_sel:[0,1]")
        .reading(LANES)];

/// For gfx942, gfx950 and GFX1250.
pub const WIDE_MOVE: &[I<Amdgpu>] =
    &[I::copy(VReg_64_Lo256_Align2, VReg_64_Lo256_Align2, "v_mov_b64 {dst}, {src}").reading(LANES)];

/// Where scratch memory is a buffer, which interleaves the lanes word by word.
pub const BUFFER: &[I<Amdgpu>] = &[
    I::load(VGPR_32, "buffer_load_dword {dst}, off, s[0:3], s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(VGPR_32, "buffer_store_dword {src}, off, s[0:3], s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
];

/// For gfx90a itself.
pub const AGPR_BUFFER: &[I<Amdgpu>] = &[
    I::load(AGPR_32, "buffer_load_dword {dst}, off, s[0:3], s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(AGPR_32, "buffer_store_dword {src}, off, s[0:3], s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
];

/// For gfx942 and gfx950.
pub const SCRATCH_GFX942: &[I<Amdgpu>] = &[
    I::load(AV_32, "scratch_load_dword {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(AV_32, "scratch_store_dword off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(AV_64_Align2, "scratch_load_dwordx2 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(AV_64_Align2, "scratch_store_dwordx2 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(AV_96_Align2, "scratch_load_dwordx3 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(AV_96_Align2, "scratch_store_dwordx3 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(AV_128_Align2, "scratch_load_dwordx4 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(AV_128_Align2, "scratch_store_dwordx4 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
];

/// For GFX11.
pub const SCRATCH_GFX11: &[I<Amdgpu>] = &[
    I::load(VGPR_32, "scratch_load_b32 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(VGPR_32, "scratch_store_b32 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(VReg_64, "scratch_load_b64 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(VReg_64, "scratch_store_b64 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(VReg_96, "scratch_load_b96 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(VReg_96, "scratch_store_b96 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::load(VReg_128, "scratch_load_b128 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(4092, 4),
    I::store(VReg_128, "scratch_store_b128 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(4092, 4),
];

/// For GFX12.
pub const SCRATCH_GFX12: &[I<Amdgpu>] = &[
    I::load(VGPR_32, "scratch_load_b32 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VGPR_32, "scratch_store_b32 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_64, "scratch_load_b64 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_64, "scratch_store_b64 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_96, "scratch_load_b96 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_96, "scratch_store_b96 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_128, "scratch_load_b128 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_128, "scratch_store_b128 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
];

/// For GFX1250.
pub const SCRATCH_GFX1250: &[I<Amdgpu>] = &[
    I::load(VGPR_32_Lo256, "scratch_load_b32 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VGPR_32_Lo256, "scratch_store_b32 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_64_Lo256_Align2, "scratch_load_b64 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_64_Lo256_Align2, "scratch_store_b64 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_96_Lo256_Align2, "scratch_load_b96 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_96_Lo256_Align2, "scratch_store_b96 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::load(VReg_128_Lo256_Align2, "scratch_load_b128 {dst}, off, s32 offset:{src}")
        .reading(LANES)
        .with_reach(FAR, 4),
    I::store(VReg_128_Lo256_Align2, "scratch_store_b128 off, {src}, s32 offset:{dst}")
        .reading(LANES)
        .with_reach(FAR, 4),
];
