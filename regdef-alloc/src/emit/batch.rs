//! Gathers parallel copies, and has the machine's mover plan them.

use super::Emitter;
use super::scalable::is_scalable_slot;
use crate::allocation::Remat;
use crate::{Error, ErrorKind, Inst, Value};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::moves::{MoveError, Mover, Slot, Source, Spare, Step, Transfer};
use regdef::prelude::*;

#[derive(Default)]
pub(super) struct Batch<F: RegisterFile> {
    transfers: Vec<Transfer<F>>,
    /// The value that each is of.
    values: Vec<Value>,
    /// Whether any of them takes a step.
    pub has_work: bool,
}

/// What one mover is to plan.
pub(super) struct Pending<F: RegisterFile> {
    pub batch: Batch<F>,
    /// A batch that goes first, and fills slots for the other to read.
    pub staged: Batch<F>,
    /// The first offset after the values' slots, and the first after the staged ones too.
    slots_end: u32,
    pub spare_stack: u32,
}

impl<F: RegisterFile> Batch<F> {
    #[inline]
    pub fn push(&mut self, transfer: Transfer<F>, value: Value) {
        self.has_work |= transfer.src != transfer.dst.into();
        self.transfers.push(transfer);
        self.values.push(value);
    }

    #[inline]
    fn clear(&mut self) {
        self.transfers.clear();
        self.values.clear();
        self.has_work = false;
    }

    fn blame(&self, error: MoveError<F>, inst: Inst) -> Error<F> {
        let is_named = |transfer: &Transfer<F>| match error {
            MoveError::NoRoute { dst, .. }
            | MoveError::Cycle { dst, .. }
            | MoveError::UnequalWidths { dst, .. } => transfer.dst == dst,
            MoveError::NotExtended { dst, .. } => transfer.dst == dst.into(),
            MoveError::OutOfReach { slot, .. } | MoveError::NoAddress(slot) => {
                let has_it = |side| matches!(side, Source::Slot(its) if its.overlaps(slot));
                has_it(transfer.dst.into()) || has_it(transfer.src)
            }
            _ => self.transfers.len() == 1,
        };
        let value = self.transfers.iter().position(is_named).map(|at| self.values[at]);
        let kind = match error {
            MoveError::NoRoute { dst, src }
                if is_scalable_slot(dst.into()) || is_scalable_slot(src) =>
            {
                ErrorKind::ScalableSpill
            }
            _ => ErrorKind::Move(error),
        };
        Error { value, ..kind.at(inst) }
    }
}

impl<F: RegisterFile> Pending<F> {
    pub fn new(slots_end: u32) -> Self {
        Self {
            batch: Batch::default(),
            staged: Batch::default(),
            slots_end,
            spare_stack: slots_end,
        }
    }

    fn plan(
        &mut self,
        mover: &Mover<F>,
        spare: Spare<F>,
        stack_end: u32,
        steps: &mut Vec<Step<F>>,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let spare = spare.with_stack(self.spare_stack..stack_end);
        for batch in [&mut self.staged, &mut self.batch] {
            if !batch.transfers.is_empty() {
                mover
                    .plan_into(&batch.transfers, &spare, steps)
                    .map_err(|error| batch.blame(error, inst))?;
                batch.clear();
            }
        }
        self.spare_stack = self.slots_end;
        Ok(())
    }
}

impl<F: RegisterFile> Emitter<'_, F> {
    /// The pending copies for the kind of value that is being moved: scalar, or any other.
    #[inline]
    pub(super) fn pending(&mut self) -> &mut Pending<F> {
        if self.is_scalar { &mut self.scalars } else { &mut self.others }
    }

    /// Whether all that has been gathered is in place, in which case it is dropped.
    #[inline]
    pub(super) fn is_idle(&mut self) -> bool {
        let is_idle =
            !self.others.batch.has_work && !self.scalars.batch.has_work && self.remats.is_empty();
        if is_idle {
            self.others.batch.clear();
            self.scalars.batch.clear();
        }
        is_idle
    }

    /// What a parallel copy may overwrite, while values have the registers that are `taken`.
    fn spare(&self, taken: &UnitSet<F>) -> Spare<F> {
        let pools = self.made.pools;
        // A scratch register must not cost the function another save.
        let affordable =
            pools.allocatable - (pools.machine.saved - self.out.used) - self.made.slots.refuges;
        let mut scratch = affordable - *taken;
        scratch.extend(self.made.terms.for_addresses.iter().copied());
        let (area, used) = (self.scalable_stack, self.made.slots.scalable_bytes);
        let spare = Spare::NONE.with_scratch(scratch).with_borrowable(affordable);
        spare.with_scalable_stack(area.part(used, area.bytes - used).unwrap_or(Slot::new(0, 0)))
    }

    pub(super) fn flush(&mut self, taken: UnitSet<F>, inst: Inst) -> Result<(), Error<F>> {
        let (spare, first) = (self.spare(&taken), self.out.steps.len());
        let stack_end = self.scalable_stack.offset;
        // The scalars go last, since they may write the mask or the base of the slots.
        let scalar_spare = self.scalar_mover.map(|mover| (mover, spare.clone()));
        self.others.plan(
            self.made.pools.machine.mover(),
            spare,
            stack_end,
            &mut self.out.steps,
            inst,
        )?;
        let first_scalar = self.out.steps.len();
        if let Some((mover, spare)) = scalar_spare {
            self.scalars.plan(mover, spare, u32::MAX, &mut self.out.steps, inst)?;
        }
        for (inst, reg) in self.remats.drain(..) {
            self.out.used.insert(reg);
            self.out.remats.push(Remat { steps_after: self.out.steps.len(), inst, reg });
        }
        for (at, step) in self.out.steps.iter().enumerate().skip(first) {
            self.out.used.extend(step.temporary);
            for operand in [step.dst.into(), step.src] {
                match operand {
                    // A source may be an undefined member, which nothing else names.
                    Source::Reg(reg) => self.out.used.insert(reg),
                    Source::Slot(_) if at >= first_scalar && self.made.terms.has_lanes => {
                        self.on_lanes.push(at)
                    }
                    Source::Slot(slot) if slot.offset >= stack_end => {
                        let bytes = (slot.end() - u64::from(stack_end)) as u32;
                        self.scalable_bytes = self.scalable_bytes.max(bytes)
                    }
                    // A load may be wider than its value, and reach past the last slot.
                    Source::Slot(slot) => {
                        self.out.stack.end = self.out.stack.end.max(slot.end() as u32)
                    }
                    Source::Constant(_) => {}
                }
            }
        }
        Ok(())
    }
}
