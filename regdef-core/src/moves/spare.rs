//! What a plan may overwrite.

use super::Slot;
use crate::{RegisterFile, UnitSet};
use core::ops::Range;

/// What a plan may use besides its destinations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spare<F: RegisterFile> {
    pub(super) scratch: UnitSet<F>,
    pub(super) borrowable: UnitSet<F>,
    pub(super) stack: Range<u32>,
    pub(super) scalable_stack: Slot,
}

impl<F: RegisterFile> Spare<F> {
    /// Nothing.
    pub const NONE: Self = Self {
        scratch: UnitSet::EMPTY,
        borrowable: UnitSet::EMPTY,
        stack: 0..0,
        scalable_stack: Slot::scalable(0, 0),
    };

    /// A plan may also overwrite `regs`, and the dead bits around them. Any part that is in a
    /// source or a destination is left alone, and so is what an instruction
    /// [`reads`](super::Instruction::reads) implicitly.
    ///
    /// A scratch register holds nothing. So if it is one that a step needs a
    /// [setup](super::Instruction::with_setup) for, the plan has that setup.
    #[inline]
    #[must_use]
    pub fn with_scratch(self, regs: impl Into<UnitSet<F>>) -> Self {
        Self { scratch: self.scratch | regs.into(), ..self }
    }

    /// A plan may overwrite the bytes at `offsets`, but for those in a source or a destination.
    #[inline]
    #[must_use]
    pub fn with_stack(self, offsets: Range<u32>) -> Self {
        Self { stack: offsets, ..self }
    }

    /// A plan may keep scalable registers in `area`, if that is [scalable](Slot::scalable).
    #[inline]
    #[must_use]
    pub fn with_scalable_stack(self, area: Slot) -> Self {
        Self { scalable_stack: area, ..self }
    }

    /// Where no scratch register is free, a plan may store one of `regs` to the spare
    /// [stack](Self::with_stack), use it, and load it again.
    #[inline]
    #[must_use]
    pub fn with_borrowable(self, regs: impl Into<UnitSet<F>>) -> Self {
        Self { borrowable: self.borrowable | regs.into(), ..self }
    }
}

impl<F: RegisterFile> Default for Spare<F> {
    fn default() -> Self {
        Self::NONE
    }
}
