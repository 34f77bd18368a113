//! AMDGPU's moves, swaps, loads and stores.
//!
//! - A vector instruction acts on the active lanes. A slot's offset counts the bytes of one lane.
//! - [`all`] finds the slots from `s32`, and the descriptor of a buffer in `s[0:3]`. [`of_function`]
//!   has a function's own. A plan writes those and `exec` after all that reads them.
//! - In a plan, a scalar register reaches the stack through a VGPR, and comes back from its first
//!   active lane. The allocator spills it to one lane of a VGPR instead, whatever `exec` is.
//! - Waits and hazards are left to a later pass, as for any other instruction.
//! - Nothing here names a VGPR past `v255`, or before GFX8 moves half of one.

mod memory;

use super::Class::*;
use super::{Amdgpu, Function, Generation, Reg, Subtarget, Wave};
use memory::{DESCRIPTOR, FROM_A_REGISTER, FROM_ZERO, Memory, STACK};
use regdef::moves::Instruction as I;

/// It says which lanes a vector instruction acts on.
const LANES: Reg = Reg::EXEC;

/// The instructions of `subtarget`, for a function that others call.
#[inline]
pub fn all(subtarget: Subtarget) -> impl Iterator<Item = I<Amdgpu>> {
    choose(subtarget, &FROM_A_REGISTER)
}

/// The instructions of `subtarget` with the [fixed registers](Subtarget::fixed_registers) of
/// `function`, or `None` if it has no [`budget`](Subtarget::budget).
///
/// A kernel's slots count from the start of its scratch memory. Those of another function count from
/// its frame pointer, if it has one.
#[inline]
pub fn of_function(
    subtarget: Subtarget,
    function: Function,
) -> Option<impl Iterator<Item = I<Amdgpu>>> {
    let fixed = subtarget.fixed_registers(function)?;
    let base = match function.is_kernel {
        true => fixed.scratch_wave_offset,
        false => fixed.frame_pointer.or(Some(fixed.stack_pointer)),
    };
    let instructions =
        choose(subtarget, if base.is_some() { &FROM_A_REGISTER } else { &FROM_ZERO });
    let (descriptor, base) =
        (fixed.scratch_descriptor.unwrap_or(DESCRIPTOR), base.unwrap_or(STACK));
    Some(instructions.map(move |by| by.replacing(DESCRIPTOR, descriptor).replacing(STACK, base)))
}

#[inline]
fn choose(subtarget: Subtarget, memory: &Memory) -> impl Iterator<Item = I<Amdgpu>> + use<> {
    use Generation::*;
    let (moves, accesses, of_agprs): (&[&[I<Amdgpu>]], _, &[_]) = match subtarget.generation() {
        GFX6 | GFX7 => (&[BASE], memory.buffer, &[]),
        GFX8 => (&[BASE, SDWA_HALVES], memory.buffer, &[]),
        GFX9 | GFX10 => (&[BASE, SDWA_HALVES, SWAP], memory.buffer, &[]),
        GFX908 => (&[BASE, SDWA_HALVES, SWAP, AGPRS], memory.buffer, &[]),
        GFX90A if subtarget.has_architected_scratch() => {
            (&[BASE, SDWA_HALVES, SWAP, AGPRS, AGPR_MOVE, WIDE_MOVE], memory.gfx942, &[])
        }
        GFX90A => {
            let moves = &[BASE, SDWA_HALVES, SWAP, AGPRS, AGPR_MOVE, PACKED_MOVE];
            (moves, memory.buffer, memory.agpr_buffer)
        }
        GFX11 => (&[BASE, HALVES, SWAP], memory.gfx11, &[]),
        GFX12 => (&[BASE, HALVES, SWAP], memory.gfx12, &[]),
        GFX1250 => (&[BASE, LOW_HALVES, SWAP, WIDE_MOVE], memory.gfx1250, &[]),
    };
    let one_lane = if subtarget.wave() == Wave::W32 {
        &const { one_lane(32) }
    } else {
        &const { one_lane(64) }
    };
    let missing = if subtarget.supports_xnack() { &[] } else { XNACK };
    let all = moves.iter().copied().chain([accesses, of_agprs, one_lane]).flatten();
    all.map(move |instruction| instruction.except(missing))
}

/// Its generation may have these where a processor does not.
const XNACK: &[Reg] = &[Reg::XNACK_MASK, Reg::XNACK_MASK_LO, Reg::XNACK_MASK_HI];

/// They change, but not by a write.
const STATUS: &[Reg] =
    &[Reg::SRC_VCCZ, Reg::SRC_EXECZ, Reg::SRC_SCC, Reg::SRC_POPS_EXITING_WAVE_ID];

/// What every generation has.
pub const BASE: &[I<Amdgpu>] = &[
    I::copy(VGPR_32_Lo256, VGPR_32_Lo256, "v_mov_b32 {dst}, {src}").masked_by(LANES),
    I::copy(VGPR_32_Lo256, SReg_32, "v_mov_b32 {dst}, {src}").masked_by(LANES),
    I::constant(VGPR_32_Lo256, "v_mov_b32 {dst}, {src}").masked_by(LANES),
    I::copy(SReg_32, SReg_32, "s_mov_b32 {dst}, {src}").except(STATUS),
    I::copy(SReg_64, SReg_64, "s_mov_b64 {dst}, {src}"),
    I::constant(SReg_32, "s_mov_b32 {dst}, {src}").except(STATUS),
    I::copy(SReg_32_XM0, VGPR_32_Lo256, "v_readfirstlane_b32 {dst}, {src}")
        .masked_by(LANES)
        .except(STATUS)
        .lossy(),
];

#[inline]
const fn one_lane(count: u16) -> [I<Amdgpu>; 2] {
    let (vector, scalar) = (VGPR_32_Lo256, SReg_32_XM0_XEXEC);
    [
        I::lane_write(vector, scalar, count, "v_writelane_b32 {dst}, {src}, {lane}").except(STATUS),
        I::lane_read(scalar, vector, count, "v_readlane_b32 {dst}, {src}, {lane}").except(STATUS),
    ]
}

/// From GFX8 to GFX10.
const SDWA_HALVES: &[I<Amdgpu>] = &[I::copy(
    VGPR_16,
    VGPR_16,
    "v_mov_b32_sdwa v{dst.n}, v{src.n} dst_sel:WORD_{dst.i} dst_unused:UNUSED_PRESERVE src0_sel:WORD_{src.i}",
)
.masked_by(LANES)];

/// For GFX11 and GFX12.
const HALVES: &[I<Amdgpu>] = &halves(VGPR_16);

/// For GFX1250.
const LOW_HALVES: &[I<Amdgpu>] = &halves(VGPR_16_Lo128);

#[inline]
const fn halves(class: super::Class) -> [I<Amdgpu>; 2] {
    [
        I::copy(class, class, "v_mov_b16 {dst}, {src}").masked_by(LANES),
        I::constant(class, "v_mov_b16 {dst}, {src}").masked_by(LANES),
    ]
}

/// From GFX9 on.
pub const SWAP: &[I<Amdgpu>] =
    &[I::swap(VGPR_32_Lo256, "v_swap_b32 {dst}, {src}").masked_by(LANES)];

/// For GFX908 and GFX90A.
pub const AGPRS: &[I<Amdgpu>] = &[
    I::copy(AGPR_32, VGPR_32, "v_accvgpr_write_b32 {dst}, {src}").masked_by(LANES),
    I::copy(VGPR_32, AGPR_32, "v_accvgpr_read_b32 {dst}, {src}").masked_by(LANES),
];

/// For GFX90A.
pub const AGPR_MOVE: &[I<Amdgpu>] =
    &[I::copy(AGPR_32, AGPR_32, "v_accvgpr_mov_b32 {dst}, {src}").masked_by(LANES)];

/// For gfx90a itself.
pub const PACKED_MOVE: &[I<Amdgpu>] =
    &[I::copy(VReg_64_Align2, VReg_64_Align2, "v_pk_mov_b32 {dst}, {src}, {src} op_sel:[0,1]")
        .masked_by(LANES)];

/// For gfx942, gfx950 and GFX1250.
pub const WIDE_MOVE: &[I<Amdgpu>] =
    &[I::copy(VReg_64_Lo256_Align2, VReg_64_Lo256_Align2, "v_mov_b64 {dst}, {src}")
        .masked_by(LANES)];

/// Where scratch memory is a buffer, which interleaves the lanes word by word.
pub const BUFFER: &[I<Amdgpu>] = FROM_A_REGISTER.buffer;

/// For gfx90a itself.
pub const AGPR_BUFFER: &[I<Amdgpu>] = FROM_A_REGISTER.agpr_buffer;

/// For gfx942 and gfx950.
pub const SCRATCH_GFX942: &[I<Amdgpu>] = FROM_A_REGISTER.gfx942;

/// For GFX11.
pub const SCRATCH_GFX11: &[I<Amdgpu>] = FROM_A_REGISTER.gfx11;

/// For GFX12.
pub const SCRATCH_GFX12: &[I<Amdgpu>] = FROM_A_REGISTER.gfx12;

/// For GFX1250.
pub const SCRATCH_GFX1250: &[I<Amdgpu>] = FROM_A_REGISTER.gfx1250;
