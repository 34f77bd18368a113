//! Puts spilled scalars in lanes of vector registers.
//!
//! The scalars' mover has planned as if the lanes were a stack. Once all the steps are known, that gets
//! registers which nothing else uses. So a write of a lane never harms a value, even one that is waiting.

use super::Emitter;
use crate::attempts::clobbered;
use crate::wave::LaneMoves;
use crate::{Error, ErrorKind, LaneRegister, Value};
use regdef::moves::{MoveError, Place, Slot, Step};
use regdef::prelude::*;

impl<F: RegisterFile> Emitter<'_, F> {
    pub(super) fn assign_lanes(&mut self) -> Result<(), Error<F>> {
        let machine = self.made.pools.machine;
        let ends = self
            .on_lanes
            .iter()
            .filter_map(|at| self.out.steps[*at].slot())
            .map(|slot| slot.end() as u32);
        let end = ends.fold(self.made.slots.lane_bytes, u32::max);
        let Some(lanes) = machine.lanes().filter(|_| end > 0) else { return Ok(()) };
        let count = end.div_ceil(lanes.bytes * lanes.count);
        let barred = self.out.used
            | *machine.reserved()
            | self.made.terms.excluded
            | clobbered(self.made.program.function);
        let order = lanes.class.order_in(machine.mode()).iter().copied();
        for reg in order.filter(|reg| !barred.overlaps(*reg)).take(count as usize) {
            let save = (!machine.saved.is_empty()).then(|| self.new_slot(reg)).transpose()?;
            self.out.lane_registers.push(LaneRegister { reg, save });
            self.out.used.insert(reg);
        }
        if self.out.lane_registers.len() < count as usize {
            return Err(ErrorKind::NoLanes(count).alone());
        }
        for &at in &self.on_lanes {
            let step @ Step { dst, src, .. } = self.out.steps[at];
            let on_lane =
                step.slot().map(|slot| self.lane_of(slot, &lanes)).and_then(|(vector, lane)| {
                    match dst {
                        Place::Reg(scalar) => lanes.read.on_lane(scalar, vector, lane),
                        Place::Slot(_) => lanes.write.on_lane(vector, src.reg()?, lane),
                    }
                });
            self.out.steps[at] =
                on_lane.ok_or(ErrorKind::Move(MoveError::NoRoute { dst, src }).alone())?;
        }
        Ok(())
    }

    /// The moves to the lanes, if the slot of `value` is among those.
    pub(super) fn lanes_for(&self, value: Value) -> Option<LaneMoves<F>> {
        self.made
            .pools
            .machine
            .lanes()
            .filter(|_| self.made.terms.has_lanes && !self.made.program.is_vector(value))
    }

    /// The register and the first lane of a scalar's slot.
    pub(super) fn lane_of(&self, slot: Slot, lanes: &LaneMoves<F>) -> (F::Reg, u32) {
        let lane = slot.offset / lanes.bytes;
        (self.out.lane_registers[(lane / lanes.count) as usize].reg, lane % lanes.count)
    }

    fn new_slot(&mut self, reg: F::Reg) -> Result<Slot, Error<F>> {
        let bytes = reg.bits().div_ceil(8);
        let align = bytes.next_power_of_two().min(self.made.pools.machine.stack.align);
        let end = self
            .out
            .stack
            .end
            .checked_next_multiple_of(align)
            .and_then(|start| start.checked_add(bytes));
        self.out.stack.end = end.ok_or(ErrorKind::FrameTooLarge.alone())?;
        self.out.align = self.out.align.max(align);
        Ok(Slot::new(self.out.stack.end - bytes, bytes))
    }
}
