//! What must hold of each instruction by itself.

use super::wave::Lanes;
use super::{CheckError, CheckErrorKind};
use crate::{Access, Allocation, Block, Constraint, Edit, Function, Inst, Kind, Machine, Operand};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::existence::exists_in;
use regdef::moves::{Instruction, Place, Side, Slot, Source, Step};
use regdef::prelude::*;
use regdef::roles::Role;

pub(super) fn check<F: RegisterFile>(
    machine: &Machine<F>,
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
    lanes: &Lanes<F>,
) -> Result<(), CheckError> {
    if allocation.spans.len() != function.inst_count() {
        return Err(CheckError { kind: CheckErrorKind::Shape, inst: Inst(0), value: None });
    }
    // A step may fill the register of a fixed operand, and leave it, though it is reserved.
    let mut off_limits = *machine.reserved();
    for inst in insts(function) {
        for (operand, place) in function.operands(inst).iter().zip(allocation.places(inst)) {
            if let (Constraint::Fixed(_), Place::Reg(reg)) = (operand.constraint, place) {
                off_limits.remove(whole(function, operand, reg).unwrap_or(reg));
            }
        }
    }
    let may_call = insts(function)
        .filter_map(|inst| function.clobbers(inst))
        .any(|units| !lanes.is_mask_write(units));
    let first_slot = function.reserved_stack().max(if may_call { machine.stack.shadow } else { 0 });
    let rules = Rules { machine, function, allocation, off_limits, first_slot, may_call };
    for inst in insts(function) {
        for edit in allocation.edits(inst) {
            let verdict = match edit {
                Edit::Step(step) => rules.step(&step),
                Edit::Rematerialise { inst, reg } => rules.rematerialisation(inst, reg),
            };
            verdict.map_err(|kind| CheckError { kind, inst, value: None })?;
        }
        let operands =
            if function.kind(inst) == Kind::Plain { function.operands(inst) } else { &[] };
        let places = Vec::from_iter(allocation.places(inst));
        if places.len() != operands.len() {
            return Err(CheckError { kind: CheckErrorKind::Shape, inst, value: None });
        }
        for (at, operand) in operands.iter().enumerate() {
            let value = Some(operand.value);
            let verdict = match places[at] {
                Place::Reg(reg) => rules.in_register(operands, &places, at, reg),
                Place::Slot(slot) => rules.in_slot(operand, slot),
            };
            let verdict = verdict.and_then(|()| rules.apart(inst, &places, at));
            verdict.map_err(|kind| CheckError { kind, inst, value })?;
        }
    }
    Ok(())
}

/// The instructions that are in blocks.
pub(super) fn insts<F: RegisterFile>(function: &dyn Function<F>) -> impl Iterator<Item = Inst> {
    (0..function.block_count() as u32).flat_map(|block| function.insts(Block(block)))
}

/// The member of the value's class that has `reg` as the operand's part.
pub(super) fn whole<F: RegisterFile>(
    function: &dyn Function<F>,
    operand: &Operand<F>,
    reg: F::Reg,
) -> Option<F::Reg> {
    let class = function.class(operand.value);
    match operand.part {
        Some(idx) => reg.matching_super_reg(idx, class),
        None => class.contains(reg).then_some(reg),
    }
}

struct Rules<'a, F: RegisterFile> {
    machine: &'a Machine<F>,
    function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    off_limits: UnitSet<F>,
    /// What lies below is the function's own, or its callees'.
    first_slot: u32,
    may_call: bool,
}

impl<F: RegisterFile> Rules<'_, F> {
    fn step(&self, step: &Step<F>) -> Result<(), CheckErrorKind> {
        let Step { dst, src, by, .. } = *step;
        if by.dst() == Side::Implicit {
            let mut setups = self.machine.mover().instructions().filter_map(|by| by.setup());
            return require(setups.any(|setup| setup == *step), CheckErrorKind::Step);
        }
        // Past the stack pointer of a stack that grows up lies a callee's frame.
        let callees = Role::StackPointer
            .reg_in(self.machine.mode())
            .filter(|_| self.may_call && self.machine.stack.grows_up);
        require(by.implicit().all(|reg| Some(reg) != callees), CheckErrorKind::Step)?;
        let is_listed = by.implicit().all(|reg| self.allocation.used().covers(reg));
        require(is_listed, CheckErrorKind::Forbidden)?;
        let is_base = |reg| {
            self.machine
                .mover()
                .instructions()
                .any(|other| other.is_address() && other.takes(other.dst(), reg))
        };
        require(step.base.is_some_and(is_base) == by.is_indirect(), CheckErrorKind::Step)?;
        require(step.temporary.is_some() == by.has_temporary(), CheckErrorKind::Step)?;
        if let Some(reg) = step.temporary {
            let is_apart = dst.reg().is_some_and(|dst| !dst.overlaps(reg));
            require(by.takes(by.dst(), reg) && is_apart, CheckErrorKind::Step)?;
            self.may_write(reg)?;
        }
        for (side, given, is_written) in
            [(by.dst(), dst.into(), true), (by.src(), src, by.is_swap())]
        {
            let is_right = match given {
                Source::Reg(reg) => by.takes(side, reg),
                Source::Slot(slot) => {
                    let size = (by.bits().div_ceil(8), by.has_scalable_slot());
                    side == Side::Slot
                        && by.reaches_slot(slot)
                        && (by.is_address() || (slot.bytes, slot.is_scalable) == size)
                        && self.is_in_frame(slot)
                }
                Source::Constant(bits) => by.can_write(bits),
            };
            require(is_right, CheckErrorKind::Step)?;
            if let (Source::Reg(reg), true) = (given, is_written) {
                self.may_write(reg)?;
            }
        }
        Ok(())
    }

    fn rematerialisation(&self, inst: Inst, reg: F::Reg) -> Result<(), CheckErrorKind> {
        let function = self.function;
        let is_marked = (inst.0 as usize) < function.inst_count()
            && function.kind(inst) == Kind::Rematerialisable;
        require(
            is_marked && function.class(function.operands(inst)[0].value).contains(reg),
            CheckErrorKind::Step,
        )?;
        self.may_write(reg)
    }

    fn may_write(&self, reg: F::Reg) -> Result<(), CheckErrorKind> {
        let is_allowed = exists_in(reg, self.machine.mode())
            && !self.off_limits.overlaps(reg)
            && self.allocation.used().covers(reg);
        require(is_allowed, CheckErrorKind::Forbidden)
    }

    fn is_in_frame(&self, slot: Slot) -> bool {
        let stack = self.allocation.stack();
        let start = stack.start.max(self.first_slot);
        match self.allocation.scalable_stack() {
            Some(area) if slot.offset >= area.offset => {
                // At the least scale, whatever follows a register's bytes is another register's.
                let within = slot.fixed_offset().saturating_sub(area.offset);
                let has_room = |by: &Instruction<F>| {
                    let first = by.src().class().map(|class| class.members()[0]);
                    by.has_scalable_slot()
                        && first.is_some_and(|reg| {
                            reg.parts().len() < 2 && reg.bits() / 8 >= within + slot.bytes
                        })
                };
                let is_in_grains = match slot.is_scalable {
                    true => within == 0,
                    false => self.machine.mover().instructions().any(has_room),
                };
                is_in_grains
                    && area.offset >= stack.end.max(start)
                    && slot.fixed_offset() >= area.offset
                    && slot.end() <= area.end()
            }
            _ => {
                let is_fixed = slot == Slot::new(slot.offset, slot.bytes);
                is_fixed && slot.offset >= start && slot.end() <= stack.end.into()
            }
        }
    }

    fn in_slot(&self, operand: &Operand<F>, slot: Slot) -> Result<(), CheckErrorKind> {
        let class = self.function.class(operand.value);
        let align = (class.align() / 8).min(self.machine.stack.align).max(1);
        let is_right = matches!(operand.constraint, Constraint::Slot | Constraint::RegOrSlot)
            && operand.part.is_none()
            && slot.bytes >= class.bits().div_ceil(8)
            && slot.offset.is_multiple_of(align)
            && self.is_in_frame(slot);
        require(is_right, CheckErrorKind::Constraint)
    }

    fn in_register(
        &self,
        operands: &[Operand<F>],
        places: &[Place<F>],
        at: usize,
        reg: F::Reg,
    ) -> Result<(), CheckErrorKind> {
        let operand = &operands[at];
        let whole_at = |at: usize| whole(self.function, &operands[at], places[at].reg()?);
        let partner = operands.iter().find(|def| def.constraint == Constraint::Tied(at));
        // A part that has a constraint of its own may be a copy of just that part.
        let is_constrained =
            matches!(operand.constraint, Constraint::Class(_) | Constraint::Fixed(_));
        let stands_alone = !operand.is_def()
            && operand.part.is_some_and(|idx| idx.bits() == reg.bits())
            && partner.map_or(is_constrained, |def| def.part.is_none());
        let meets_constraint = match operand.constraint {
            Constraint::Any | Constraint::RegOrSlot => true,
            Constraint::Class(class) => class.contains(reg),
            Constraint::Fixed(fixed) => fixed == reg,
            Constraint::Tied(used) if operand.part.is_none() => places[used] == places[at],
            Constraint::Tied(used) => whole_at(used) == whole_at(at),
            Constraint::Several | Constraint::Slot => false,
        };
        require(
            meets_constraint && (stands_alone || whole_at(at).is_some()),
            CheckErrorKind::Constraint,
        )?;

        let is_fixed = |operand: &Operand<F>| matches!(operand.constraint, Constraint::Fixed(_));
        let is_named = is_fixed(operand)
            || matches!(operand.constraint, Constraint::Tied(used) if is_fixed(&operands[used]))
            || !operand.is_def() && is_zero(self.machine, reg);
        let class = self.function.class(operand.value);
        let order = class.order_in(self.machine.mode());
        let is_offered = is_named
            || operand.part.is_some()
            || !class.is_allocatable()
            || order.is_empty()
            || order.contains(&reg);
        require(is_offered || !exists_in(reg, self.machine.mode()), CheckErrorKind::Constraint)?;
        let is_allowed = exists_in(reg, self.machine.mode())
            && self.allocation.used().covers(reg)
            && (is_named || !self.machine.reserved().overlaps(reg));
        require(is_allowed, CheckErrorKind::Forbidden)
    }

    /// Checks that the operand `at` keeps clear of what is written while it is in use.
    fn apart(&self, inst: Inst, places: &[Place<F>], at: usize) -> Result<(), CheckErrorKind> {
        let operands = self.function.operands(inst);
        let operand = &operands[at];
        if let (Access::LateUse, Place::Reg(reg)) = (operand.access, places[at]) {
            let is_clobbered =
                self.function.clobbers(inst).is_some_and(|units| units.overlaps(reg));
            return require(!is_clobbered || reg.is_constant(), CheckErrorKind::Overlap);
        }
        // A definition takes the whole of its register.
        let taken = |at: usize| match places[at] {
            Place::Reg(reg) if operands[at].is_def() => {
                Place::Reg(whole(self.function, &operands[at], reg).unwrap_or(reg))
            }
            place => place,
        };
        let overlaps = |other: usize| match (taken(at), taken(other)) {
            (Place::Reg(ours), Place::Reg(theirs)) => ours.overlaps(theirs) && !ours.is_constant(),
            (Place::Slot(ours), Place::Slot(theirs)) => {
                u64::from(ours.offset) < theirs.end() && u64::from(theirs.offset) < ours.end()
            }
            _ => false,
        };
        let is_in_use = |other: &usize| match operands[*other].access {
            Access::Use => {
                operand.access == Access::EarlyDef && operand.constraint != Constraint::Tied(*other)
            }
            _ => *other != at,
        };
        require(
            !operand.is_def() || !(0..places.len()).filter(is_in_use).any(overlaps),
            CheckErrorKind::Overlap,
        )
    }
}

/// Whether `reg` is the machine's zero register, or a part of it.
pub(super) fn is_zero<F: RegisterFile>(machine: &Machine<F>, reg: F::Reg) -> bool {
    machine.zero.is_some_and(|zero| zero == reg || zero.sub_reg_index(reg).is_some())
}

fn require(holds: bool, otherwise: CheckErrorKind) -> Result<(), CheckErrorKind> {
    if holds { Ok(()) } else { Err(otherwise) }
}
