//! Plans for slots that no instruction reaches by itself: those that are far, or whose offsets scale.
//!
//! The planner may then use the indirect loads and stores, and is not told of the scratch registers
//! that are kept for their addresses. Each of those steps gets its address afterwards.
//!
//! ```text
//! stack[4096..4104] <- a0        li t0, 4096
//!                                add t0, t0, sp
//!                                sd a0, 0(t0)
//! ```

use super::MoveError;
use super::catalogue::Session;
use crate::behaviour::is_tuple;
use crate::existence::exists_in;
use crate::moves::effects::footprint;
use crate::moves::plan::{Client, Piece, Planner};
use crate::moves::{Instruction, Slot, Source, Spare, Step};
use crate::queries::nesting::is_writable;
use crate::{Register, RegisterClass, RegisterFile, UnitSet};
use alloc::vec::Vec;

impl<F: RegisterFile> Session<'_, F> {
    /// Whether `request` has a slot that only an address reaches.
    #[inline]
    pub(super) fn needs_addresses(&self, request: &[Piece<F>]) -> bool {
        let is_far = |operand: Source<F>| match operand {
            Source::Slot(slot) => {
                slot.offset > self.catalogue.last_offset
                    || slot.scaled_offset > 0
                    || slot.is_scalable
            }
            _ => false,
        };
        request.iter().any(|copy| is_far(copy.dst.into()) || is_far(copy.src))
            && !self.catalogue.addresses.is_empty()
    }

    /// Keeps as many scratch registers for addresses as those can need, or fewer if the plan itself
    /// needs them.
    #[cold]
    pub(super) fn plan_far(&mut self, request: &[Piece<F>]) -> Result<(), MoveError<F>> {
        let free = self.free_for_addresses(request);
        let mut result = self.plan_keeping(request, &free);
        for count in (0..free.len()).rev() {
            if matches!(result, Ok(()) | Err(MoveError::NoAddress(_))) {
                break;
            }
            result = self.plan_keeping(request, &free[..count]);
        }
        result
    }

    fn free_for_addresses(&self, request: &[Piece<F>]) -> Vec<F::Reg> {
        let mut scratch = self.spare().scratch;
        let operands = || request.iter().flat_map(|copy| [copy.dst.into(), copy.src]);
        for reg in operands().filter_map(Source::reg) {
            scratch -= footprint(reg);
        }
        let may_scale = |operand: Source<F>| {
            operand.is_scalable() || matches!(operand, Source::Slot(slot) if slot.scaled_offset > 0)
        };
        let addresses = &self.catalogue.addresses;
        let has_temporary = addresses
            .iter()
            .any(|by| by.has_temporary() && (!by.is_scaling() || operands().any(may_scale)));
        let class = addresses.first().and_then(|by| by.dst().class());
        let members = class.map_or(&[][..], |class| class.members()).iter().copied();
        let is_free = |reg: &F::Reg| {
            scratch.covers(*reg) && addresses.iter().all(|by| self.can_write(by, *reg))
        };
        let free = members.filter(is_free).filter(|reg| footprint(*reg).is_subset(&scratch));
        free.take(1 + usize::from(has_temporary)).collect()
    }

    fn can_write(&self, address: &Instruction<F>, reg: F::Reg) -> bool {
        address.takes(address.dst(), reg)
            && exists_in(reg, self.catalogue.mode)
            && is_writable(reg)
            && !self.facts(reg).is_late
    }

    fn plan_keeping(&mut self, request: &[Piece<F>], kept: &[F::Reg]) -> Result<(), MoveError<F>> {
        let (catalogue, units) = (self.catalogue, UnitSet::from(kept));
        let (scratch, borrowable) = (self.spare.scratch - units, self.spare.borrowable - units);
        let (spare, mut planned) =
            (&Spare { scratch, borrowable, ..self.spare.clone() }, Vec::new());
        let (moves, steps) = (&catalogue.all, &mut planned);
        let session = &mut Session { catalogue, moves, spare, steps, overwritten: Vec::new() };
        Planner::new(session, request).run().map_err(|stuck| session.explain(request, stuck))?;

        let needs_address = |step: &Step<F>| step.by.is_indirect();
        let start = self.steps.len();
        self.steps
            .reserve(planned.len() + planned.iter().filter(|step| needs_address(step)).count());
        for mut step in planned {
            if let Some(slot) = step.slot().filter(|_| needs_address(&step)) {
                let address = self.address(&step, slot, kept);
                let address = address.inspect_err(|_| self.steps.truncate(start))?;
                step.base = address.dst.reg();
                self.steps.push(address);
            }
            self.steps.push(step);
        }
        Ok(())
    }

    /// The step that gives `access` the address of its `slot`.
    fn address(
        &self,
        access: &Step<F>,
        slot: Slot,
        kept: &[F::Reg],
    ) -> Result<Step<F>, MoveError<F>> {
        let reaching = || self.catalogue.addresses.iter().filter(|by| by.reaches_slot(slot));
        if reaching().next().is_none() {
            return Err(MoveError::NoRoute { dst: access.dst, src: access.src });
        }
        let step = reaching().find_map(|by| {
            // A load may find its address in the register that it is about to overwrite.
            // Of a pair it takes the last: a Cortex-M3 cannot restart a load that has changed its base.
            let own = access.dst.reg().and_then(|whole| {
                let last = whole.parts().skip(1).last().filter(|_| is_tuple(whole));
                let loaded = last.map_or(whole, |(_, member)| member);
                let is_lost = |reg: &F::Reg| footprint::<F>(*reg).is_subset(&footprint(loaded));
                self.starting_with(loaded).filter(is_lost).find(|reg| self.can_write(by, *reg))
            });
            let mut regs = own.into_iter().chain(kept.iter().copied());
            let base = regs.next()?;
            let temporary = if by.has_temporary() { Some(regs.next()?) } else { None };
            Some(Step { temporary, ..Step::new(base.into(), slot.into(), *by) })
        });
        step.ok_or(MoveError::NoAddress(slot))
    }
}
