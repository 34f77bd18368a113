//! What a machine's moves say of its lanes.
//!
//! On a GPU, a *wave* of lanes runs each instruction together. A *vector* register has a value for each
//! lane, and a move changes it only in those that the *mask* has active. A *scalar* register has one
//! value for the wave, so none of its moves may depend on the mask.

use regdef::UnitSet;
use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;

#[derive(Clone, Debug)]
pub(crate) struct Wave<F: RegisterFile> {
    pub mask: UnitSet<F>,
    pub vector: UnitSet<F>,
    /// It has no instruction that the mask governs. If there are `lanes`, its stack stands for them.
    pub scalar_mover: Mover<F>,
    pub lanes: Option<LaneMoves<F>>,
}

/// How a scalar gets to one lane of a vector register, and back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneMoves<F: RegisterFile> {
    pub write: Instruction<F>,
    pub read: Instruction<F>,
    /// The vector registers that they take.
    pub class: F::Class,
    /// How many lanes one of those has, and how many bytes each lane.
    pub count: u32,
    pub bytes: u32,
}

impl<F: RegisterFile> Wave<F> {
    /// There is none unless some move has a mask.
    pub fn of(mover: &Mover<F>) -> Option<Self> {
        let mask = UnitSet::from_iter(mover.instructions().filter_map(Instruction::mask));
        if mask.is_empty() {
            return None;
        }
        let masked = mover.instructions().filter(|by| by.mask().is_some() && !by.is_lossy());
        let written = masked.filter_map(|by| by.dst().class());
        let vector = UnitSet::from_iter(written.flat_map(|class| class.members()).copied());
        let lanes = LaneMoves::of(mover);
        let is_scalar = |by: &&Instruction<F>| {
            by.mask().is_none() && by.lanes().is_none() && !(by.has_slot() && lanes.is_some())
        };
        let scalar_moves = mover.instructions().filter(is_scalar).copied();
        let stand_ins = lanes.iter().filter_map(LaneMoves::as_accesses).flatten();
        let scalar_mover = Mover::new(scalar_moves.chain(stand_ins), mover.mode());
        Some(Self { mask, vector, scalar_mover, lanes })
    }
}

impl<F: RegisterFile> LaneMoves<F> {
    fn of(mover: &Mover<F>) -> Option<Self> {
        let find = |are_written| {
            let is_wanted = |by: &&Instruction<F>| {
                by.lanes().is_some_and(|lanes| lanes.are_written == are_written)
            };
            mover.instructions().find(is_wanted).copied()
        };
        let (write, read) = (find(true)?, find(false)?);
        let count = write.lanes()?.count.min(read.lanes()?.count).into();
        let bytes = write.bits().div_ceil(8);
        (count > 0).then_some(Self { write, read, class: write.dst().class()?, count, bytes })
    }

    /// A store and a load that the mover can plan with, as if the lanes were a stack.
    fn as_accesses(&self) -> Option<[Instruction<F>; 2]> {
        let store = Instruction::store(self.write.src().class()?, "");
        let load = Instruction::load(self.read.dst().class()?, "");
        Some([store, load].map(|by| by.with_reach(u32::MAX, self.bytes)))
    }
}
