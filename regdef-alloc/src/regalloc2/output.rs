//! Turns an allocation into regalloc2's `Output`. As a rule, each step is one edit.
//!
//! The mover may park a value in a free register of another class, by way of the stack. No edit can
//! do that, so here such a register stands for a slot.

use super::file::{self, File, SLOT_STRIDE};
use super::input::{Input, Origin};
use crate::{Allocation, Function, Inst, Value};
use ::regalloc2::{self as ra2, Edit, MachineEnv, Output, PReg, ProgPoint, RegClass, SpillSlot};
use alloc::vec::Vec;
use regdef::moves::{Source, Step};

pub(super) fn write(
    function: &impl ra2::Function,
    env: &MachineEnv,
    input: &Input,
    allocation: &Allocation<File>,
    output: &mut Output,
) {
    let mut writer = Writer { function, env, output, slots: Vec::new(), stand_ins: Vec::new() };
    let (mut moves, mut places) = (Vec::new(), Vec::new());
    for inst in (0..function.num_insts() as u32).map(Inst) {
        moves.extend(allocation.before(inst).iter().map(Move::of));
        find_classes(&mut moves);
        for next in moves.drain(..) {
            writer.write(next, ProgPoint::before(ra2::Inst(inst.0)));
        }
        places.clear();
        places.extend(allocation.places(inst));
        writer.output.inst_alloc_offsets.push(writer.output.allocs.len() as u32);
        for origin in &input.origins[inst] {
            let alloc = match *origin {
                Origin::Fixed(preg) => ra2::Allocation::reg(preg),
                // An instruction that is in no block has no places.
                Origin::Operand(position) => places
                    .get(position as usize)
                    .and_then(|place| {
                        let value = input.operands(inst)[position as usize].value;
                        writer.place((*place).into(), input.reg_class(value))
                    })
                    .unwrap_or(ra2::Allocation::none()),
            };
            writer.output.allocs.push(alloc);
        }
    }
    writer.add_debug_locations(input, allocation);
}

/// Empties `output`, and keeps its memory.
pub(super) fn clear(output: &mut Output) {
    output.num_spillslots = 0;
    output.edits.clear();
    output.allocs.clear();
    output.inst_alloc_offsets.clear();
    output.debug_locations.clear();
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Reg(PReg),
    /// Our slot, by its offset over the stride.
    Slot(usize),
}

#[derive(Clone, Copy)]
struct Move {
    to: Place,
    from: Place,
    /// That of the value.
    class: RegClass,
}

impl Move {
    /// It takes the value to be of its register's class.
    fn of(step: &Step<File>) -> Self {
        let [to, from] = [step.dst.into(), step.src].map(|side| match side {
            Source::Reg(reg) => Place::Reg(file::preg(reg)),
            Source::Slot(slot) => Place::Slot((slot.offset / SLOT_STRIDE) as usize),
            _ => unreachable!("the machine has no instruction like `{step}`"),
        });
        let ((Place::Reg(preg), _) | (_, Place::Reg(preg))) = (to, from) else {
            unreachable!("the machine has no instruction like `{step}`")
        };
        Self { to, from, class: preg.class() }
    }
}

/// Corrects the class of each move that parks a value or fetches it back. The last move on a value's
/// way is of its own class, since no other can write exactly its bits.
fn find_classes(moves: &mut [Move]) {
    if moves.windows(2).all(|pair| pair[0].class == pair[1].class) {
        return;
    }
    for at in (0..moves.len()).rev() {
        let written = moves[at].to;
        let next = moves[at + 1..].iter().find(|next| next.from == written || next.to == written);
        if let Some(reader) = next.filter(|next| next.from == written) {
            moves[at].class = reader.class;
        }
    }
}

struct Writer<'a, T> {
    function: &'a T,
    env: &'a MachineEnv,
    output: &'a mut Output,
    /// By our slot, and then by class.
    slots: Vec<[Option<ra2::Allocation>; 3]>,
    /// The slot that stands for a register, when that is parked in or borrowed.
    stand_ins: Vec<(PReg, RegClass, ra2::Allocation)>,
}

impl<T: ra2::Function> Writer<'_, T> {
    fn write(&mut self, Move { to, from, class }: Move, at: ProgPoint) {
        let [to, from] = [to, from].map(|place| match place {
            Place::Reg(preg) if preg.class() == class => ra2::Allocation::reg(preg),
            Place::Reg(preg) => self.stand_in(preg, class),
            Place::Slot(nth) => self.slot(nth, class),
        });
        if self.is_on_stack(to) && self.is_on_stack(from) {
            self.through_register(to, from, class, at);
        } else {
            self.edit(to, from, at);
        }
    }

    fn place(&mut self, place: Source<File>, class: RegClass) -> Option<ra2::Allocation> {
        match place {
            Source::Reg(reg) => Some(ra2::Allocation::reg(file::preg(reg))),
            Source::Slot(slot) => Some(self.slot((slot.offset / SLOT_STRIDE) as usize, class)),
            _ => None,
        }
    }

    /// Gives each label one place at a time, as Ion does.
    fn add_debug_locations(&mut self, input: &Input, allocation: &Allocation<File>) {
        let locations = allocation.locations();
        for &(vreg, start, end, label) in self.function.debug_value_labels() {
            let value = Value(vreg.vreg() as u32);
            let own = &locations[locations.partition_point(|location| location.value < value)..];
            let mut next = start.0;
            for location in own.iter().take_while(|location| location.value == value) {
                let (from, to) =
                    (location.insts.start.0.max(next), location.insts.end.0.min(end.0));
                if from < to
                    && let Some(place) = self.place(location.place, input.reg_class(value))
                {
                    let points = [from, to].map(|inst| ProgPoint::before(ra2::Inst(inst)));
                    self.output.debug_locations.push((label, points[0], points[1], place));
                    next = to;
                }
            }
        }
        self.output.debug_locations.sort_unstable();
    }

    fn edit(&mut self, to: ra2::Allocation, from: ra2::Allocation, at: ProgPoint) {
        self.output.edits.push((at, Edit::Move { from, to }));
    }

    /// The allocator takes a fixed stack slot for a reserved register.
    fn is_on_stack(&self, place: ra2::Allocation) -> bool {
        place.as_reg().is_none_or(|preg| self.env.fixed_stack_slots.contains(&preg))
    }

    /// No edit may go from the stack to the stack.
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
        let borrowed = file::allocatable(self.env).into_iter().find(|preg| preg.class() == class);
        let borrowed = borrowed.expect("the allocator should refuse a class with no registers");
        let (borrowed, keep) = (ra2::Allocation::reg(borrowed), self.stand_in(borrowed, class));
        // Moves in a row borrow it once.
        let is_restore = |(point, Edit::Move { from, to }): &mut (ProgPoint, Edit)| {
            (*point, *from, *to) == (at, keep, borrowed)
        };
        if self.output.edits.pop_if(is_restore).is_none() {
            self.edit(keep, borrowed, at);
        }
        for (to, from) in [(borrowed, from), (to, borrowed), (borrowed, keep)] {
            self.edit(to, from, at);
        }
    }

    fn stand_in(&mut self, preg: PReg, class: RegClass) -> ra2::Allocation {
        if let Some((.., slot)) =
            self.stand_ins.iter().find(|(reg, of, _)| (*reg, *of) == (preg, class))
        {
            return *slot;
        }
        let slot = self.new_slot(class);
        self.stand_ins.push((preg, class, slot));
        slot
    }

    fn slot(&mut self, nth: usize, class: RegClass) -> ra2::Allocation {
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
