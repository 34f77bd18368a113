//! What the allocator answers.

use crate::Inst;
use crate::lists::IdVec;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::calls::{Layout, Needs};
use regdef::moves::Step;
use regdef::{RegisterFile, UnitSet};

/// A register for each operand, and the steps to emit between the instructions.
///
/// For each instruction, emit [`before`](Self::before), and then the instruction with its
/// [`regs`](Self::regs) if it is [plain](crate::Kind::Plain). A method that takes an instruction
/// panics if the function has no such one.
#[derive(Clone, Debug)]
pub struct Allocation<F: RegisterFile> {
    pub(crate) spans: IdVec<Inst, Spans>,
    pub(crate) regs: Vec<F::Reg>,
    pub(crate) steps: Vec<Step<F>>,
    pub(crate) used: UnitSet<F>,
    pub(crate) stack: Range<u32>,
    pub(crate) align: u32,
    pub(crate) has_clobbers: bool,
    pub(crate) grows_up: bool,
}

/// An instruction's share of the two lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    pub regs: Range<usize>,
    pub steps: Range<usize>,
}

impl<F: RegisterFile> Allocation<F> {
    /// The register of each operand of `inst`, in order. For a part, it is that part.
    pub fn regs(&self, inst: Inst) -> &[F::Reg] {
        &self.regs[self.spans[inst].regs.clone()]
    }

    /// The moves, swaps, loads and stores that go just before `inst`.
    pub fn before(&self, inst: Inst) -> &[Step<F>] {
        &self.steps[self.spans[inst].steps.clone()]
    }

    /// Those of all the instructions.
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

    /// The storage that the code names, and what it clobbers that a callee must save.
    pub fn used(&self) -> &UnitSet<F> {
        &self.used
    }

    /// The offsets of the spill slots. They start after the function's
    /// [`reserved_stack`](crate::Function::reserved_stack), and any shadow space.
    ///
    /// They count from the stack pointer after the prologue. On a stack that grows up, they count
    /// from the frame's [`slots`](regdef::calls::Frame::slots).
    pub fn stack(&self) -> Range<u32> {
        self.stack.clone()
    }

    /// What [`Convention::frame`](regdef::calls::Convention::frame) needs.
    ///
    /// It takes any instruction with clobbers for a call. If none is, clear `calls` for a smaller
    /// frame.
    pub fn needs(&self) -> Needs<F> {
        let mut needs = Needs::new(self.used);
        needs.calls = self.has_clobbers;
        needs.outgoing_bytes = if self.grows_up { 0 } else { self.stack.start };
        let first = needs.outgoing_bytes.checked_next_multiple_of(self.align).unwrap_or(u32::MAX);
        needs.slots = Layout { bytes: self.stack.end.saturating_sub(first), align: self.align };
        needs
    }
}
