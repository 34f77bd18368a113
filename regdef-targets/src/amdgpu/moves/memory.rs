//! The loads and stores of scratch memory.

use super::LANES;
use crate::amdgpu::Class::{self, *};
use crate::amdgpu::{Amdgpu, Reg};
use regdef::behaviour::Write;
use regdef::moves::Instruction as I;

pub(super) const DESCRIPTOR: Reg = Reg::SGPR0_SGPR1_SGPR2_SGPR3;
pub(super) const STACK: Reg = Reg::SGPR32;

/// The offsets that instructions reach are below these: before GFX12, and from then on.
const NEAR: u32 = 1 << 12;
const FAR: u32 = 1 << 23;
/// With the offset in a VGPR.
const ANY: u32 = 1 << 31;

/// Those of each kind of processor, with one way to find the slots.
pub(super) struct Memory {
    pub buffer: &'static [I<Amdgpu>],
    pub agpr_buffer: &'static [I<Amdgpu>],
    pub gfx942: &'static [I<Amdgpu>],
    pub gfx11: &'static [I<Amdgpu>],
    pub gfx12: &'static [I<Amdgpu>],
    pub gfx1250: &'static [I<Amdgpu>],
}

#[inline]
const fn load(class: Class, text: &'static str, reads: &[Reg], limit: u32) -> I<Amdgpu> {
    I::load(class, text).masked_by(LANES).reading(reads).with_reach(limit - 4, 4)
}

#[inline]
const fn store(class: Class, text: &'static str, reads: &[Reg], limit: u32) -> I<Amdgpu> {
    I::store(class, text).masked_by(LANES).reading(reads).with_reach(limit - 4, 4)
}

/// The same instruction, for the low half of its register.
#[inline]
const fn half(by: I<Amdgpu>, limit: u32) -> I<Amdgpu> {
    by.with_bits(16).with_reach(limit - 2, 2)
}

/// The offset in a VGPR, to which the instruction adds its own base.
#[inline]
const fn address(reads: &[Reg]) -> I<Amdgpu> {
    I::address(VGPR_32_Lo256, "v_mov_b32 {dst}, {src}").masked_by(LANES).reading(reads)
}

/// A load and a store for each `class => suffix`, and then a pair for halves, if it has their suffixes.
/// Each has its operands as they are for a near slot, and as they are for a far one.
macro_rules! accesses {
    (
        $load:literal .. $loaded:tt, $store:literal .. $stored:tt, $reads:expr, $limit:expr;
        $($class:ident => $suffix:literal),* $(; $of_halves:ident => $load_half:literal, $store_half:literal)?
    ) => {
        &[
            address($reads),
            $(
                load($class, text!(near $load, $suffix, $loaded), $reads, $limit),
                store($class, text!(near $store, $suffix, $stored), $reads, $limit),
                load($class, text!(far $load, $suffix, $loaded), $reads, ANY),
                store($class, text!(far $store, $suffix, $stored), $reads, ANY),
            )*
            $(
                half(load($of_halves, text!(near $load, $load_half, $loaded), $reads, $limit), $limit)
                    .extending(Write::Zero),
                half(store($of_halves, text!(near $store, $store_half, $stored), $reads, $limit), $limit),
                half(load($of_halves, text!(far $load, $load_half, $loaded), $reads, ANY), ANY)
                    .extending(Write::Zero),
                half(store($of_halves, text!(far $store, $store_half, $stored), $reads, ANY), ANY),
            )?
        ]
    };
}

macro_rules! text {
    (near $stem:literal, $suffix:literal, [$near:expr, $far:expr]) => {
        concat!($stem, $suffix, $near)
    };
    (far $stem:literal, $suffix:literal, [$near:expr, $far:expr]) => {
        concat!($stem, $suffix, $far)
    };
}

macro_rules! buffer {
    ($base:literal, $reads:expr; $($rows:tt)*) => {
        accesses!(
            "buffer_load_" .. [
                concat!(" {dst}, off, {reads.0}, ", $base, " offset:{src}"),
                concat!(" {dst}, {base}, {reads.0}, ", $base, " offen")
            ],
            "buffer_store_" .. [
                concat!(" {src}, off, {reads.0}, ", $base, " offset:{dst}"),
                concat!(" {src}, {base}, {reads.0}, ", $base, " offen")
            ],
            $reads, NEAR; $($rows)*
        )
    };
}

macro_rules! scratch {
    ($base:literal, $reads:expr, $limit:expr; $($rows:tt)*) => {
        accesses!(
            "scratch_load_" .. [
                concat!(" {dst}, off, ", $base, " offset:{src}"),
                concat!(" {dst}, {base}, ", $base)
            ],
            "scratch_store_" .. [
                concat!(" off, {src}, ", $base, " offset:{dst}"),
                concat!(" {base}, {src}, ", $base)
            ],
            $reads, $limit; $($rows)*
        )
    };
}

/// It takes the text of the base, and what is read: in a buffer's instructions, and in the others.
macro_rules! memory {
    ($in_buffer:literal, $buffer_reads:expr, $base:literal, $reads:expr) => {
        Memory {
            buffer: buffer!($in_buffer, $buffer_reads; VGPR_32 => "dword"; VGPR_32 => "ushort", "short"),
            agpr_buffer: buffer!($in_buffer, $buffer_reads; AGPR_32 => "dword"),
            gfx942: scratch!($base, $reads, NEAR;
                AV_32 => "dword", AV_64_Align2 => "dwordx2", AV_96_Align2 => "dwordx3",
                AV_128_Align2 => "dwordx4"; VGPR_32 => "ushort", "short"),
            gfx11: scratch!($base, $reads, NEAR;
                VGPR_32 => "b32", VReg_64 => "b64", VReg_96 => "b96", VReg_128 => "b128";
                VGPR_32 => "u16", "b16"),
            gfx12: scratch!($base, $reads, FAR;
                VGPR_32 => "b32", VReg_64 => "b64", VReg_96 => "b96", VReg_128 => "b128";
                VGPR_32 => "u16", "b16"),
            gfx1250: scratch!($base, $reads, FAR;
                VGPR_32_Lo256 => "b32", VReg_64_Lo256_Align2 => "b64", VReg_96_Lo256_Align2 => "b96",
                VReg_128_Lo256_Align2 => "b128"; VGPR_32_Lo256 => "u16", "b16"),
        }
    };
}

pub(super) const FROM_A_REGISTER: Memory =
    memory!("{reads.1}", &[DESCRIPTOR, STACK], "{reads.0}", &[STACK]);

pub(super) const FROM_ZERO: Memory = memory!("0", &[DESCRIPTOR], "off", &[]);
