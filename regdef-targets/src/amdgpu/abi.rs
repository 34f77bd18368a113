//! The convention of functions that a kernel calls, as Clang follows it from GFX8 on.
//!
//! Sizes and offsets are those of one lane. Where scratch memory is reached through a descriptor,
//! the stack pointer counts the whole wave's, so move it by a frame's size times the lanes.

use super::{Amdgpu, Class, Generation, Mode, Reg, Set, Subtarget};
use regdef::calls::{
    Bank, Convention, Cut, DataModel, Form, Passing, Rule, Scalar, Shortage, Stack, TypeKind,
};

const TYPES: DataModel = DataModel {
    address_bytes: 4,
    lacks: &[Scalar::F80, Scalar::F128],
    vector_bytes: &[4, 8, 16],
    min_lanes: 2,
    refuses: &[Form::Empty, Form::Packed, Form::Aligned, Form::BitField, Form::InMemory],
    ..DataModel::new(8, 16)
};

#[inline]
const fn passing(vgprs: usize) -> Passing<Amdgpu> {
    const RULES: &[Rule] = &[
        Rule::new(Cut::Words).only(&[TypeKind::Integer, TypeKind::Float]).or(Shortage::Split),
        Rule::new(Cut::Sole).only(&[TypeKind::Aggregate]).or(Shortage::Split),
        Rule::new(Cut::Words).only(&[TypeKind::Aggregate]).up_to(8).or(Shortage::Split),
        Rule::new(Cut::Members { budget: 16 }).or(Shortage::Split),
        Rule::new(Cut::Reference),
    ];
    let integers = Bank { bytes4: Class::VGPR_32.members().split_at(vgprs).0, ..Bank::EMPTY };
    Passing { rules: RULES, integers, extend_to: 4, ..Passing::WORDS }
}

/// The target's set, and the descriptor of scratch memory.
const RESERVED: [Reg; Set::Reserved.members().len() + 1] = {
    let listed = Set::Reserved.members();
    let mut regs = [Reg::SGPR0_SGPR1_SGPR2_SGPR3; Set::Reserved.members().len() + 1];
    regs.split_at_mut(listed.len()).0.copy_from_slice(listed);
    regs
};

/// The convention of every generation but `GFX90A`. It has no variadic calls.
///
/// `v31` takes no argument, since it holds the work-item's ids. [`Subtarget::reserved`] has the
/// registers that a function's budget reserves too.
pub const FUNCTION: Convention<Amdgpu> = Convention {
    arguments: passing(31),
    results: passing(32),
    stack: Stack { max_argument_align: 4, grows_up: true, ..Stack::new(4, 16) },
    saved: Set::CalleeSaved.members(),
    fixed: &[Reg::SGPR32, Reg::EXEC],
    reserved: &RESERVED,
    ..Convention::new("AMDGPU's convention", TYPES)
};

/// The convention of `GFX90A`, which also keeps the AGPRs from `a32` on.
pub const FUNCTION_GFX90A: Convention<Amdgpu> = Convention {
    saved: Set::CalleeSaved.members_in(Mode::DEFAULT.with_generation(Generation::GFX90A)),
    ..FUNCTION
};

/// The convention of `subtarget`.
#[inline]
pub fn function(subtarget: Subtarget) -> &'static Convention<Amdgpu> {
    if subtarget.generation() == Generation::GFX90A { &FUNCTION_GFX90A } else { &FUNCTION }
}
