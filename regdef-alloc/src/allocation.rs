//! What the allocator answers.

use crate::lists::IdVec;
use crate::{Inst, Insts, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::calls::{FramePointer, Layout, Needs};
use regdef::moves::{Place, Slot, Source, Step};
use regdef::{RegisterFile, UnitSet};

/// A register for each operand, and the steps to emit between the instructions.
///
/// For each instruction, emit [`before`](Self::before), and then the instruction with its
/// [`regs`](Self::regs) if it is [plain](crate::Kind::Plain). A method that takes an instruction
/// panics if the function has no such one.
///
/// A function with [rematerialisable](crate::Kind::Rematerialisable) instructions needs
/// [`edits`](Self::edits) in place of the first, and one with operands in slots needs
/// [`places`](Self::places) in place of the second.
#[derive(Clone, Debug)]
pub struct Allocation<F: RegisterFile> {
    pub(crate) spans: IdVec<Inst, Spans>,
    pub(crate) regs: Vec<F::Reg>,
    /// The operands that are in slots, by their positions in `regs`, where they have a stand-in.
    pub(crate) slots: Vec<(usize, Slot)>,
    pub(crate) steps: Vec<Step<F>>,
    pub(crate) remats: Vec<Remat<F>>,
    pub(crate) locations: Vec<Location<F>>,
    pub(crate) lane_registers: Vec<LaneRegister<F>>,
    pub(crate) used: UnitSet<F>,
    /// What is used only because a step reads it implicitly, so that no frame saves it.
    pub(crate) only_read: Vec<F::Reg>,
    pub(crate) stack: Range<u32>,
    pub(crate) scalable_stack: Option<Slot>,
    pub(crate) frame_pointer: FramePointer,
    pub(crate) align: u32,
    pub(crate) has_calls: bool,
    pub(crate) grows_up: bool,
}

/// An instruction's share of the lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    pub regs: Range<usize>,
    pub steps: Range<usize>,
    pub remats: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Remat<F: RegisterFile> {
    /// How many of the steps before its instruction come after it.
    pub steps_after: usize,
    pub inst: Inst,
    pub reg: F::Reg,
}

/// Something to emit before an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edit<F: RegisterFile> {
    /// A move, a swap, a load or a store.
    Step(Step<F>),
    /// A [rematerialisable](crate::Kind::Rematerialisable) instruction.
    Rematerialise {
        /// The instruction.
        inst: Inst,
        /// The register that it is to define.
        reg: F::Reg,
    },
}

/// Where a [labelled](crate::Function::labelled) value is for some time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location<F: RegisterFile> {
    /// The value.
    pub value: Value,
    /// It is there when each of these plain instructions starts, after the edits before it.
    pub insts: Insts,
    /// A register or a slot, or its bits if it is a constant.
    pub place: Source<F>,
    /// The part of the value that is there, unless it is all. A tuple whose parts are named is listed
    /// member by member.
    pub part: Option<F::SubIdx>,
    /// For a scalar in a [`LaneRegister`], the first of its lanes.
    pub lane: Option<u32>,
}

/// A vector register whose lanes hold spilled scalars. Its steps write lanes that are not active too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LaneRegister<F: RegisterFile> {
    /// The register.
    pub reg: F::Reg,
    /// A caller has its own values in the lanes that are not active. So if the machine's convention has
    /// a function save anything, its prologue stores all the lanes here, and its epilogue loads them.
    pub save: Option<Slot>,
}

impl<F: RegisterFile> Allocation<F> {
    /// The register of each operand of `inst`, in order. For a part, it is that part.
    ///
    /// # Panics
    ///
    /// If one is in a slot.
    pub fn regs(&self, inst: Inst) -> &[F::Reg] {
        assert!(
            self.slots[self.slots_of(inst)].is_empty(),
            "{inst} names a slot: ask for its `places`"
        );
        &self.regs[self.spans[inst].regs.clone()]
    }

    /// The register or the slot of each operand of `inst`, in order.
    pub fn places(&self, inst: Inst) -> impl ExactSizeIterator<Item = Place<F>> + Clone {
        let slots = &self.slots[self.slots_of(inst)];
        self.spans[inst].regs.clone().map(move |position| {
            match slots.binary_search_by_key(&position, |(its, _)| *its) {
                Ok(at) => Place::Slot(slots[at].1),
                Err(_) => Place::Reg(self.regs[position]),
            }
        })
    }

    /// The range of `slots` that belongs to `inst`.
    #[inline]
    fn slots_of(&self, inst: Inst) -> Range<usize> {
        let before = |position| self.slots.partition_point(|(its, _)| *its < position);
        before(self.spans[inst].regs.start)..before(self.spans[inst].regs.end)
    }

    /// The moves, swaps, loads and stores that go just before `inst`.
    ///
    /// # Panics
    ///
    /// If something is rematerialised there too.
    pub fn before(&self, inst: Inst) -> &[Step<F>] {
        assert!(
            self.spans[inst].remats.is_empty(),
            "{inst} needs more than steps: ask for its `edits`"
        );
        self.steps_before(inst)
    }

    pub(crate) fn steps_before(&self, inst: Inst) -> &[Step<F>] {
        &self.steps[self.spans[inst].steps.clone()]
    }

    /// All that goes just before `inst`, in order.
    pub fn edits(&self, inst: Inst) -> impl Iterator<Item = Edit<F>> + Clone {
        let mut steps = self.steps_before(inst);
        let mut remats = &self.remats[self.spans[inst].remats.clone()];
        core::iter::from_fn(move || match remats.first() {
            Some(&Remat { steps_after, inst, reg }) if steps_after >= steps.len() => {
                remats = &remats[1..];
                Some(Edit::Rematerialise { inst, reg })
            }
            _ => steps.split_off_first().copied().map(Edit::Step),
        })
    }

    /// Where the [labelled](crate::Function::labelled) values are, in order of value and then of
    /// first instruction.
    ///
    /// A value is listed from its definition to its last use, in every place that the allocator will
    /// take it from: it can be in a register and a slot at once. A label changes no register.
    pub fn locations(&self) -> &[Location<F>] {
        &self.locations
    }

    /// The registers that spilled scalars are in.
    pub fn lane_registers(&self) -> &[LaneRegister<F>] {
        &self.lane_registers
    }

    /// The steps before all the instructions.
    pub fn steps(&self) -> &[Step<F>] {
        &self.steps
    }

    /// [`regs`](Self::regs), to change. [`check`](crate::check()) tells whether it is still right.
    pub fn regs_mut(&mut self, inst: Inst) -> &mut [F::Reg] {
        &mut self.regs[self.spans[inst].regs.clone()]
    }

    /// [`before`](Self::before), to change.
    pub fn before_mut(&mut self, inst: Inst) -> &mut [Step<F>] {
        &mut self.steps[self.spans[inst].steps.clone()]
    }

    /// The slots among the [`places`](Self::places) of `inst`, to change.
    #[doc(hidden)]
    pub fn slots_mut(&mut self, inst: Inst) -> impl Iterator<Item = &mut Slot> {
        let range = self.slots_of(inst);
        self.slots[range].iter_mut().map(|(_, slot)| slot)
    }

    /// The instructions and the registers that [`edits`](Self::edits) rematerialises, to change.
    #[doc(hidden)]
    pub fn rematerialised_mut(
        &mut self,
        inst: Inst,
    ) -> impl Iterator<Item = (&mut Inst, &mut F::Reg)> {
        let remats = &mut self.remats[self.spans[inst].remats.clone()];
        remats.iter_mut().map(|remat| (&mut remat.inst, &mut remat.reg))
    }

    /// [`locations`](Self::locations), to change.
    #[doc(hidden)]
    pub fn locations_mut(&mut self) -> &mut [Location<F>] {
        &mut self.locations
    }

    /// Counts what the steps read implicitly, such as a GPU's scratch descriptor, as used.
    pub(crate) fn add_implicit_reads(&mut self) {
        for reg in self.steps.iter().flat_map(|step| step.by.implicit()) {
            if !self.used.overlaps(reg) {
                self.only_read.push(reg);
            }
            self.used.insert(reg);
        }
    }

    /// The storage that the code names or its steps read, and what it clobbers that a callee must save.
    pub fn used(&self) -> &UnitSet<F> {
        &self.used
    }

    /// The offsets of the spill slots. They start after the function's
    /// [`reserved_stack`](crate::Function::reserved_stack), and any shadow space.
    ///
    /// They count from the stack pointer after the prologue. On a stack that grows up, they count
    /// from the frame's [`slots`](regdef::calls::Frame::slots), where the stack pointer stood on entry.
    pub fn stack(&self) -> Range<u32> {
        self.stack.clone()
    }

    /// The area of the scalable values that are spilled, if any are. It lies above the
    /// [`stack`](Self::stack).
    pub fn scalable_stack(&self) -> Option<Slot> {
        self.scalable_stack
    }

    /// What [`Convention::frame`](regdef::calls::Convention::frame) needs.
    ///
    /// It takes any instruction with clobbers for a call, but a GPU's write of its mask. If none of them
    /// is a call, set `needs.calls = false` for a smaller frame. No slots can be added below a scalable area, so put locals in the
    /// function's [`reserved_stack`](crate::Function::reserved_stack).
    pub fn needs(&self) -> Needs<F> {
        let mut needs = Needs::new(self.used - self.only_read.iter().copied().collect());
        needs.calls = self.has_calls;
        needs.frame_pointer = self.frame_pointer;
        needs.scalable = self.scalable_stack;
        needs.outgoing_bytes = if self.grows_up { 0 } else { self.stack.start };
        let first = needs.outgoing_bytes.checked_next_multiple_of(self.align).unwrap_or(u32::MAX);
        needs.slots = Layout { bytes: self.stack.end.saturating_sub(first), align: self.align };
        needs
    }
}
