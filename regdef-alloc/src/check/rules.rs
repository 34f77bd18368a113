//! What must hold of each instruction by itself.

use super::{CheckError, CheckErrorKind};
use crate::{Access, Allocation, Block, Constraint, Function, Inst, Kind, Machine, Operand};
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::existence::exists_in;
use regdef::moves::{Side, Source, Step};
use regdef::prelude::*;

pub(super) fn check<F: RegisterFile>(
    machine: &Machine<F>,
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
) -> Result<(), CheckError> {
    if allocation.spans.len() != function.inst_count() {
        return Err(CheckError { kind: CheckErrorKind::Shape, inst: Inst(0), value: None });
    }
    // A step may fill the register of a fixed operand, and leave it, though it is reserved.
    let mut off_limits = *machine.reserved();
    for (operand, reg) in
        insts(function).flat_map(|it| function.operands(it).iter().zip(allocation.regs(it)))
    {
        if let Constraint::Fixed(_) = operand.constraint {
            off_limits.remove(whole(function, operand, *reg).unwrap_or(*reg));
        }
    }
    let may_call = insts(function).any(|inst| function.clobbers(inst).is_some());
    let first_slot = function.reserved_stack().max(if may_call { machine.stack.shadow } else { 0 });
    let rules = Rules { machine, function, allocation, off_limits, first_slot };
    for inst in insts(function) {
        for step in allocation.before(inst) {
            rules.step(step).map_err(|kind| CheckError { kind, inst, value: None })?;
        }
        let operands =
            if function.kind(inst) == Kind::Plain { function.operands(inst) } else { &[] };
        let regs = allocation.regs(inst);
        if regs.len() != operands.len() {
            return Err(CheckError { kind: CheckErrorKind::Shape, inst, value: None });
        }
        for (at, operand) in operands.iter().enumerate() {
            let value = Some(operand.value);
            rules.operand(operands, regs, at).map_err(|kind| CheckError { kind, inst, value })?;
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
}

impl<F: RegisterFile> Rules<'_, F> {
    fn step(&self, step: &Step<F>) -> Result<(), CheckErrorKind> {
        let Step { dst, src, by, .. } = *step;
        if by.dst() == Side::Implicit {
            let mut setups = self.machine.mover().instructions().filter_map(|by| by.setup());
            return require(setups.any(|setup| setup == *step), CheckErrorKind::Step);
        }
        let stack = self.allocation.stack();
        for (side, given, is_written) in
            [(by.dst(), dst.into(), true), (by.src(), src, by.is_swap())]
        {
            let is_right = match given {
                Source::Reg(reg) => by.takes(side, reg),
                Source::Slot(slot) => {
                    side == Side::Slot
                        && by.reaches(slot.offset)
                        && slot.bytes == by.bits().div_ceil(8)
                        && slot.offset >= stack.start.max(self.first_slot)
                        && slot.end() <= stack.end.into()
                }
                Source::Constant(_) => side == Side::Constant,
            };
            require(is_right, CheckErrorKind::Step)?;
            if let (Source::Reg(reg), true) = (given, is_written) {
                let is_allowed = exists_in(reg, self.machine.mode())
                    && !self.off_limits.overlaps(reg)
                    && self.allocation.used().covers(reg);
                require(is_allowed, CheckErrorKind::Forbidden)?;
            }
        }
        Ok(())
    }

    fn operand(
        &self,
        operands: &[Operand<F>],
        regs: &[F::Reg],
        at: usize,
    ) -> Result<(), CheckErrorKind> {
        let operand = &operands[at];
        let reg = regs[at];
        let wholes =
            Vec::from_iter((0..regs.len()).map(|it| whole(self.function, &operands[it], regs[it])));
        let is_tied_to = |def: &Operand<F>, used| def.constraint == Constraint::Tied(used);
        let partner = operands.iter().find(|def| is_tied_to(def, at));
        // A part that has a constraint of its own may be a copy of just that part.
        let stands_alone = !operand.is_def()
            && operand.part.is_some_and(|idx| idx.bits() == reg.bits())
            && partner.map_or(operand.constraint != Constraint::Any, |def| def.part.is_none());
        let meets_constraint = match operand.constraint {
            Constraint::Any => true,
            Constraint::Class(class) => class.contains(reg),
            Constraint::Fixed(fixed) => fixed == reg,
            Constraint::Tied(used) if operand.part.is_none() => regs[used] == reg,
            Constraint::Tied(used) => wholes[used] == wholes[at],
            Constraint::Several => false,
        };
        require(
            meets_constraint && (stands_alone || wholes[at].is_some()),
            CheckErrorKind::Constraint,
        )?;

        let is_fixed = |it: &Operand<F>| matches!(it.constraint, Constraint::Fixed(_));
        let is_named = is_fixed(operand)
            || matches!(operand.constraint, Constraint::Tied(used) if is_fixed(&operands[used]));
        let is_allowed = exists_in(reg, self.machine.mode())
            && self.allocation.used().covers(reg)
            && (is_named || !self.machine.reserved().overlaps(reg));
        require(is_allowed, CheckErrorKind::Forbidden)?;

        let Some(written) = wholes[at].filter(|_| operand.is_def()) else { return Ok(()) };
        let clashes = operands.iter().enumerate().any(|(its_at, other)| match other.is_def() {
            true => its_at != at && wholes[its_at].is_some_and(|it| it.overlaps(written)),
            false => {
                operand.access == Access::EarlyDef
                    && !is_tied_to(operand, its_at)
                    && regs[its_at].overlaps(written)
            }
        });
        require(!clashes, CheckErrorKind::Overlap)
    }
}

fn require(holds: bool, otherwise: CheckErrorKind) -> Result<(), CheckErrorKind> {
    if holds { Ok(()) } else { Err(otherwise) }
}
