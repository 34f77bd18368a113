//! The register file that stands for any `MachineEnv`.
//!
//! It has every register that a `PReg` can name: `I7` is number 7 of `RegClass::Int`. A class such as
//! `Int16` stands for `OperandConstraint::Limit(16)`.

use crate::Machine;
use ::regalloc2::{MachineEnv, PReg, PRegSet, RegClass};
use regdef::UnitSet;
use regdef::moves::{Instruction, Mover};

// regalloc2 does not say how wide a register is, and an `Edit` cannot leave its class. So the widths
// here are made up. None is a sum of others, and slots lie apart. No value can then be cut up, merged
// with its neighbour, or put in its own slot by an instruction of another class.
regdef::register_file! {
    /// The registers of regalloc2.
    pub struct File;

    for (prefix, name, width) in [(I, Int, 40), (F, Float, 48), (V, Vector, 56)] {
        reg prefix[0..64] { bits = width }
        class name { regs = prefix, align = 64 }
        for limit in [1, 2, 4, 8, 16, 32] {
            class name~limit { regs = prefix[0..limit], align = 64 }
        }
    }
}

/// The distance between two slots, in bytes.
pub(super) const SLOT_STRIDE: u32 = 8;

/// By `RegClass`, and then by the logarithm of the limit.
const CLASSES: [[Class; 7]; 3] = {
    use Class::*;
    [
        [Int1, Int2, Int4, Int8, Int16, Int32, Int],
        [Float1, Float2, Float4, Float8, Float16, Float32, Float],
        [Vector1, Vector2, Vector4, Vector8, Vector16, Vector32, Vector],
    ]
};

#[inline]
pub(super) fn class(class: RegClass) -> Class {
    limited(class, PReg::MAX + 1)
}

/// The registers of `class` whose numbers are below `limit`, which is a power of two.
#[inline]
pub(super) fn limited(class: RegClass, limit: usize) -> Class {
    CLASSES[class as usize][limit.ilog2().min(6) as usize]
}

#[inline]
pub(super) fn reg(preg: PReg) -> Reg {
    class(preg.class()).members()[preg.hw_enc()]
}

#[inline]
pub(super) fn preg(reg: Reg) -> PReg {
    PReg::from_index(reg.id().into())
}

pub(super) fn units(pregs: PRegSet) -> UnitSet<File> {
    pregs.into_iter().map(reg).collect()
}

pub(super) fn non_preferred(env: &MachineEnv) -> PRegSet {
    let [int, float, vector] = env.non_preferred_regs_by_class;
    int | float | vector
}

pub(super) fn allocatable(env: &MachineEnv) -> PRegSet {
    let [int, float, vector] = env.preferred_regs_by_class;
    int | float | vector | non_preferred(env)
}

/// The machine that allocates what `env` lets it, and takes its non-preferred registers last.
pub fn machine(env: &MachineEnv) -> Machine<File> {
    let moves = [Class::Int, Class::Float, Class::Vector].into_iter().flat_map(|class| {
        [
            Instruction::copy(class, class, "move {dst}, {src}"),
            Instruction::load(class, "load {dst}, [{src}]").with_reach(u32::MAX, SLOT_STRIDE),
            Instruction::store(class, "store [{dst}], {src}").with_reach(u32::MAX, SLOT_STRIDE),
        ]
    });
    let reserved = UnitSet::all() - units(allocatable(env));
    let mut machine = Machine::new(Mover::new(moves, Mode::DEFAULT)).with_reserved(reserved);
    machine.saved = units(non_preferred(env));
    machine
}
