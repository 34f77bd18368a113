//! Turns an allocation into regalloc2's `Output`. Each step is one edit, before its instruction.

use super::file::{self, File, SLOT_STRIDE};
use super::input::{Input, Origin};
use crate::{Allocation, Inst};
use ::regalloc2::{self as ra2, Edit, MachineEnv, Output, PReg, ProgPoint, RegClass, SpillSlot};
use alloc::vec::Vec;
use regdef::moves::{Place, Slot, Source, Step};

pub(super) fn write(
    function: &impl ra2::Function,
    env: &MachineEnv,
    input: &Input,
    allocation: &Allocation<File>,
    output: &mut Output,
) {
    let mut writer = Writer { function, env, output, slots: Vec::new(), lenders: [None; 3] };
    for inst in (0..function.num_insts() as u32).map(Inst) {
        for step in allocation.before(inst) {
            writer.step(step, ProgPoint::before(ra2::Inst(inst.0)));
        }
        let regs = allocation.regs(inst);
        let allocs = input.origins[inst].iter().map(|origin| match *origin {
            Origin::Fixed(preg) => ra2::Allocation::reg(preg),
            Origin::Operand(position) => match regs.get(position as usize) {
                Some(reg) => ra2::Allocation::reg(file::preg(*reg)),
                // The instruction is in no block.
                None => ra2::Allocation::none(),
            },
        });
        writer.output.inst_alloc_offsets.push(writer.output.allocs.len() as u32);
        writer.output.allocs.extend(allocs);
    }
}

/// Empties `output`, and keeps its memory.
pub(super) fn clear(output: &mut Output) {
    output.num_spillslots = 0;
    output.edits.clear();
    output.allocs.clear();
    output.inst_alloc_offsets.clear();
    output.debug_locations.clear();
}

struct Writer<'a, T> {
    function: &'a T,
    env: &'a MachineEnv,
    output: &'a mut Output,
    /// By our slot's offset over the stride, and then by class.
    slots: Vec<[Option<ra2::Allocation>; 3]>,
    /// For each class, the slot that keeps a borrowed register.
    lenders: [Option<ra2::Allocation>; 3],
}

impl<T: ra2::Function> Writer<'_, T> {
    fn step(&mut self, step: &Step<File>, at: ProgPoint) {
        let reg = ra2::Allocation::reg;
        let (to, from, class) = match (step.dst, step.src) {
            (Place::Reg(dst), Source::Reg(src)) => {
                (reg(file::preg(dst)), reg(file::preg(src)), file::preg(dst).class())
            }
            (Place::Reg(dst), Source::Slot(src)) => {
                let dst = file::preg(dst);
                (reg(dst), self.slot(src, dst.class()), dst.class())
            }
            (Place::Slot(dst), Source::Reg(src)) => {
                let src = file::preg(src);
                (self.slot(dst, src.class()), reg(src), src.class())
            }
            _ => unreachable!("the machine has only moves, loads and stores, and not `{step}`"),
        };
        if self.is_on_stack(to) && self.is_on_stack(from) {
            self.through_register(to, from, class, at);
        } else {
            self.edit(to, from, at);
        }
    }

    fn edit(&mut self, to: ra2::Allocation, from: ra2::Allocation, at: ProgPoint) {
        self.output.edits.push((at, Edit::Move { from, to }));
    }

    fn is_on_stack(&self, place: ra2::Allocation) -> bool {
        place.as_reg().is_none_or(|preg| self.env.fixed_stack_slots.contains(&preg))
    }

    /// The allocator takes a fixed stack slot for a reserved register, so it may move between two
    /// places on the stack. No edit may.
    fn through_register(
        &mut self,
        to: ra2::Allocation,
        from: ra2::Allocation,
        class: RegClass,
        at: ProgPoint,
    ) {
        if let Some(scratch) = self.env.scratch_by_class[class as usize] {
            self.edit(ra2::Allocation::reg(scratch), from, at);
            self.edit(to, ra2::Allocation::reg(scratch), at);
            return;
        }
        let is_of_class = |preg: &PReg| preg.class() == class;
        let borrowed = file::allocatable(self.env).into_iter().find(is_of_class);
        let borrowed = borrowed.expect("the allocator should refuse a class with no registers");
        let borrowed = ra2::Allocation::reg(borrowed);
        let keep = self.lenders[class as usize].unwrap_or_else(|| self.new_slot(class));
        self.lenders[class as usize] = Some(keep);
        for (to, from) in [(keep, borrowed), (borrowed, from), (to, borrowed), (borrowed, keep)] {
            self.edit(to, from, at);
        }
    }

    fn slot(&mut self, ours: Slot, class: RegClass) -> ra2::Allocation {
        let nth = (ours.offset / SLOT_STRIDE) as usize;
        if self.slots.len() <= nth {
            self.slots.resize(nth + 1, [None; 3]);
        }
        let theirs = self.slots[nth][class as usize].unwrap_or_else(|| self.new_slot(class));
        *self.slots[nth][class as usize].insert(theirs)
    }

    /// regalloc2 promises that a slot is aligned to its size.
    fn new_slot(&mut self, class: RegClass) -> ra2::Allocation {
        let size = self.function.spillslot_size(class).max(1);
        let first = self.output.num_spillslots.next_multiple_of(size);
        self.output.num_spillslots = first + size;
        let is_named_by_last = self.function.multi_spillslot_named_by_last_slot();
        ra2::Allocation::stack(SpillSlot::new(if is_named_by_last {
            first + size - 1
        } else {
            first
        }))
    }
}
