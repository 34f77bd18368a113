//! A function that is ready to fill.

use crate::lists::{IdVec, Lists};
use crate::{Block, Function, Inst, Insts, Kind, Operand, Value};
use alloc::vec::Vec;
use regdef::{RegisterFile, UnitSet};

/// A [`Function`] for a back end that has no form of its own. It holds no opcodes: keep those in a
/// list beside it, by [`Inst`].
///
/// Instructions go to the entry, until [`start`](Self::start) names another block.
///
/// It prints in the [text form](crate::Listing), and `str::parse` reads that.
#[derive(Clone, Debug)]
pub struct Body<F: RegisterFile> {
    classes: IdVec<Value, F::Class>,
    blocks: IdVec<Block, BlockData>,
    insts: IdVec<Inst, InstData>,
    operands: Lists<Inst, Operand<F>>,
    /// Each set once, since most are that of a call.
    clobbers: Vec<UnitSet<F>>,
    current: Block,
    reserved_stack: u32,
    labelled: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
struct BlockData {
    insts: Insts,
    params: Vec<Value>,
    successors: Vec<Block>,
    arguments: Vec<Vec<Value>>,
    frequency: Option<f32>,
    waiting_successor: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct InstData {
    kind: Kind,
    clobbers: Option<usize>,
}

impl<F: RegisterFile> Body<F> {
    /// A function with an empty entry.
    pub fn new() -> Self {
        Self {
            classes: IdVec::default(),
            blocks: IdVec::filled(1, BlockData::default()),
            insts: IdVec::default(),
            operands: Lists::default(),
            clobbers: Vec::new(),
            current: Block(0),
            reserved_stack: 0,
            labelled: Vec::new(),
        }
    }

    /// A new value of `class`.
    pub fn value(&mut self, class: F::Class) -> Value {
        self.classes.push(class)
    }

    /// A new block, which defines `params`.
    pub fn block(&mut self, params: impl IntoIterator<Item = Value>) -> Block {
        self.blocks.push(BlockData { params: Vec::from_iter(params), ..BlockData::default() })
    }

    /// Has the next instructions go to `block`.
    ///
    /// # Panics
    ///
    /// If `block` is not of this function, or has instructions already.
    pub fn start(&mut self, block: Block) {
        let insts = &mut self.blocks[block].insts;
        assert!(insts.len() == 0, "{block} has been started before");
        *insts = Insts { start: self.insts.end(), end: self.insts.end() };
        self.current = block;
    }

    /// Says how often `block` runs, where the entry's is 1.0: see [`Function::frequency`].
    ///
    /// # Panics
    ///
    /// If `block` is not of this function.
    pub fn set_frequency(&mut self, block: Block, frequency: f32) {
        self.blocks[block].frequency = Some(frequency);
    }

    /// Asks for the [locations](crate::Allocation::locations) of `value`.
    pub fn label(&mut self, value: Value) {
        self.labelled.push(value);
    }

    /// Adds a plain instruction.
    pub fn push(&mut self, operands: impl IntoIterator<Item = Operand<F>>) -> Inst {
        self.push_kind(Kind::Plain, operands)
    }

    /// Adds a plain instruction that also changes `clobbers`, as a call does.
    pub fn push_clobbering(
        &mut self,
        operands: impl IntoIterator<Item = Operand<F>>,
        clobbers: &UnitSet<F>,
    ) -> Inst {
        let inst = self.push(operands);
        self.set_clobbers(inst, clobbers);
        inst
    }

    pub(crate) fn set_clobbers(&mut self, inst: Inst, clobbers: &UnitSet<F>) {
        let known = self.clobbers.iter().position(|known| known == clobbers);
        self.insts[inst].clobbers = Some(known.unwrap_or(self.clobbers.len()));
        if known.is_none() {
            self.clobbers.push(*clobbers);
        }
    }

    pub(crate) fn set_params(&mut self, block: Block, params: Vec<Value>) {
        self.blocks[block].params = params;
    }

    /// Adds an instruction of any kind.
    pub fn push_kind(
        &mut self,
        kind: Kind,
        operands: impl IntoIterator<Item = Operand<F>>,
    ) -> Inst {
        self.operands.extend(operands);
        self.operands.close();
        let inst = self.insts.push(InstData { kind, clobbers: None });
        self.blocks[self.current].insts.end = self.insts.end();
        inst
    }

    /// Defines `dst` as `bits`.
    pub fn constant(&mut self, dst: Value, bits: u128) -> Inst {
        self.push_kind(Kind::Constant(bits), [Operand::def(dst)])
    }

    /// Defines `dst` by an instruction that is [emitted where needed](Kind::Rematerialisable).
    pub fn rematerialisable(&mut self, dst: Value) -> Inst {
        self.push_kind(Kind::Rematerialisable, [Operand::def(dst)])
    }

    /// Defines `dst` as any bits at all. It is never moved or spilled.
    pub fn undefined(&mut self, dst: Value) -> Inst {
        self.push_kind(Kind::Copy, [Operand::def(dst)])
    }

    /// Defines `dst` as `src`, which may be of another class.
    pub fn copy(&mut self, dst: Value, src: Value) -> Inst {
        self.push_kind(Kind::Copy, [Operand::def(dst), Operand::read(src)])
    }

    /// Defines `dst` as the part of `src` at `idx`.
    pub fn extract(&mut self, dst: Value, src: Value, idx: F::SubIdx) -> Inst {
        self.push_kind(Kind::Copy, [Operand::def(dst), Operand::read(src).part(idx)])
    }

    /// Defines `dst` as a tuple of `parts`.
    pub fn build(
        &mut self,
        dst: Value,
        parts: impl IntoIterator<Item = (F::SubIdx, Value)>,
    ) -> Inst {
        let parts = parts.into_iter().map(|(idx, value)| Operand::read(value).at(idx));
        self.push_kind(Kind::Copy, [Operand::def(dst)].into_iter().chain(parts))
    }

    /// Defines `dst` as `tuple`, but with `part` at `idx`.
    pub fn insert(&mut self, dst: Value, tuple: Value, idx: F::SubIdx, part: Value) -> Inst {
        let operands = [Operand::def(dst), Operand::read(tuple), Operand::read(part).at(idx)];
        self.push_kind(Kind::Copy, operands)
    }

    /// Has the current block lead to `to`, and give it `arguments`. Its last instruction branches.
    pub fn edge(&mut self, to: Block, arguments: impl IntoIterator<Item = Value>) {
        let block = &mut self.blocks[self.current];
        block.successors.push(to);
        block.arguments.push(Vec::from_iter(arguments));
    }

    /// The same as [`edge`](Self::edge), for a branch that diverges: the lanes that take it wait. See
    /// [`Function::waiting_successor`].
    ///
    /// # Panics
    ///
    /// If the block has such an edge already.
    pub fn waiting_edge(&mut self, to: Block, arguments: impl IntoIterator<Item = Value>) {
        let block = &mut self.blocks[self.current];
        let earlier = block.waiting_successor.replace(block.successors.len());
        assert!(earlier.is_none(), "{} has a waiting edge already", self.current);
        self.edge(to, arguments);
    }

    /// Keeps at least `bytes` of the stack for the function: see [`Function::reserved_stack`].
    pub fn reserve_stack(&mut self, bytes: u32) {
        self.reserved_stack = self.reserved_stack.max(bytes);
    }
}

impl<F: RegisterFile> Default for Body<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: RegisterFile> Function<F> for Body<F> {
    fn value_count(&self) -> usize {
        self.classes.len()
    }

    fn inst_count(&self) -> usize {
        self.insts.len()
    }

    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn class(&self, value: Value) -> F::Class {
        self.classes[value]
    }

    fn insts(&self, block: Block) -> Insts {
        self.blocks[block].insts.clone()
    }

    fn params(&self, block: Block) -> &[Value] {
        &self.blocks[block].params
    }

    fn successors(&self, block: Block) -> &[Block] {
        &self.blocks[block].successors
    }

    fn arguments(&self, block: Block, nth: usize) -> &[Value] {
        &self.blocks[block].arguments[nth]
    }

    fn operands(&self, inst: Inst) -> &[Operand<F>] {
        &self.operands[inst]
    }

    fn kind(&self, inst: Inst) -> Kind {
        self.insts[inst].kind
    }

    fn clobbers(&self, inst: Inst) -> Option<&UnitSet<F>> {
        Some(&self.clobbers[self.insts[inst].clobbers?])
    }

    fn frequency(&self, block: Block) -> Option<f32> {
        self.blocks[block].frequency
    }

    fn waiting_successor(&self, block: Block) -> Option<usize> {
        self.blocks[block].waiting_successor
    }

    fn labelled(&self) -> &[Value] {
        &self.labelled
    }

    fn reserved_stack(&self) -> u32 {
        self.reserved_stack
    }
}
