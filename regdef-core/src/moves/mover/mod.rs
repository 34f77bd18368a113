//! Plans parallel copies among registers, slots and constants.
//!
//! Most requests are a few whole moves, which `direct` puts in order. Any other is cut into
//! `cells`, which `request` pairs up. `offers` finds the instruction for a row of them, `route`
//! takes them through temporaries where there is none, and `schedule` orders it all and breaks the
//! cycles. Those are greedy, so where they fail, `search` tries everything.

mod catalogue;
mod cells;
mod direct;
mod error;
mod offers;
mod request;
mod route;
mod schedule;
mod search;

pub use error::MoveError;

use super::{Instruction, Place, Source, Step};
use crate::{Register, RegisterClass, RegisterFile, UnitSet};
use alloc::vec::Vec;
use catalogue::Catalogue;
use core::ops::Range;
use request::Request;

/// One copy of a parallel copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer<F: RegisterFile> {
    /// Where the value goes.
    pub dst: Place<F>,
    /// Where it comes from.
    pub src: Source<F>,
    width: Width,
}

/// Which bits of a [`Transfer`] matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Width {
    /// All, and so do those around the destination.
    Exact,
    /// These low bits, which are a whole value.
    Low(u32),
    /// All, hidden ones too, which are a whole value.
    Scalable,
}

impl<F: RegisterFile> Transfer<F> {
    /// A copy of all of `src` to all of `dst`, which must be equally wide.
    ///
    /// Around `dst`, it changes only what [any write of it](crate::behaviour::above) does.
    #[inline]
    pub fn new(dst: impl Into<Place<F>>, src: impl Into<Source<F>>) -> Self {
        Self { dst: dst.into(), src: src.into(), width: Width::Exact }
    }

    /// The same copy, of a value that lies in the low `bits` bits of both.
    ///
    /// The rest of the destination is dead, and a plan may overwrite it. So are the bits around a
    /// register that no other allocatable register can reach: with `EAX` the top of `RAX`, but
    /// with `AL` not `AH`.
    #[inline]
    #[must_use]
    pub const fn with_bits(self, bits: u32) -> Self {
        Self { width: Width::Low(bits), ..self }
    }

    /// The same copy, of a value of `class`: see [`with_bits`](Self::with_bits). Neither register need
    /// be a member. If the members are scalable, all of both is copied.
    #[inline]
    #[must_use]
    pub fn with_class(self, class: F::Class) -> Self {
        match class.members().first() {
            Some(reg) if reg.is_scalable() && class.bits() >= reg.bits() => {
                Self { width: Width::Scalable, ..self }
            }
            _ => self.with_bits(class.bits()),
        }
    }
}

/// What a plan may use besides its destinations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spare<F: RegisterFile> {
    scratch: UnitSet<F>,
    borrowable: UnitSet<F>,
    stack: Range<u32>,
}

impl<F: RegisterFile> Spare<F> {
    /// Nothing.
    pub const NONE: Self =
        Self { scratch: UnitSet::EMPTY, borrowable: UnitSet::EMPTY, stack: 0..0 };

    /// A plan may also overwrite `regs`, and the [dead bits](Transfer::with_bits) around them. Any
    /// part that is in a source or a destination is left alone.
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

/// Plans parallel copies from a target's [`Instruction`]s. This needs the feature `alloc`.
///
/// Making one looks at every register that the instructions take, so keep it.
#[derive(Clone, Debug)]
pub struct Mover<F: RegisterFile> {
    catalogue: Catalogue<F>,
}

impl<F: RegisterFile> Mover<F> {
    /// A planner that names only the registers that `mode` has. Of instructions that serve equally
    /// well, it takes the narrowest, and then the first.
    pub fn new(instructions: impl IntoIterator<Item = Instruction<F>>, mode: F::Mode) -> Self {
        Self { catalogue: Catalogue::new(instructions, mode) }
    }

    /// The mode that it plans for.
    pub fn mode(&self) -> F::Mode {
        self.catalogue.mode
    }

    /// Plans `transfers` as if at once: every source is read before any destination is written.
    ///
    /// # Errors
    ///
    /// If a transfer's two sides do not fit, two destinations overlap, or no plan is found.
    pub fn plan(
        &self,
        transfers: &[Transfer<F>],
        spare: &Spare<F>,
    ) -> Result<Vec<Step<F>>, MoveError<F>> {
        let mut steps = Vec::new();
        self.plan_into(transfers, spare, &mut steps).map(|()| steps)
    }

    /// Adds the steps of [`plan`](Self::plan) to `steps`. Whole moves are, as a rule, planned with
    /// no other allocation.
    ///
    /// # Errors
    ///
    /// As `plan` does. Nothing is added then.
    #[inline]
    pub fn plan_into(
        &self,
        transfers: &[Transfer<F>],
        spare: &Spare<F>,
        steps: &mut Vec<Step<F>>,
    ) -> Result<(), MoveError<F>> {
        if !direct::plan(&self.catalogue, transfers, spare, steps) {
            steps.append(&mut self.plan_by_cells(transfers, spare)?);
        }
        Ok(())
    }

    fn plan_by_cells(
        &self,
        transfers: &[Transfer<F>],
        spare: &Spare<F>,
    ) -> Result<Vec<Step<F>>, MoveError<F>> {
        let request = || Request::new(&self.catalogue, transfers, spare);
        schedule::run(request()?).or_else(|error| search::run(&request()?).ok_or(error))
    }
}
