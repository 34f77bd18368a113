//! What the allocator asks of a function.

use crate::lists::id;
use core::fmt;
use core::ops::Range;
use regdef::{RegisterFile, UnitSet};

id! {
    /// An SSA value, counted from 0.
    pub Value
}

id! {
    /// An instruction, counted from 0.
    pub Inst
}

id! {
    /// A basic block, counted from 0. The first is the entry.
    pub Block
}

/// Instructions with consecutive numbers, and an iterator over them. A range of numbers converts into
/// one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Insts {
    /// The first.
    pub start: Inst,
    /// The one after the last.
    pub end: Inst,
}

impl From<Range<u32>> for Insts {
    #[inline]
    fn from(numbers: Range<u32>) -> Self {
        Self { start: Inst(numbers.start), end: Inst(numbers.end) }
    }
}

impl Iterator for Insts {
    type Item = Inst;

    #[inline]
    fn next(&mut self) -> Option<Inst> {
        let next = (self.start < self.end).then_some(self.start)?;
        self.start.0 += 1;
        Some(next)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.start.0..self.end.0).size_hint()
    }
}

impl DoubleEndedIterator for Insts {
    #[inline]
    fn next_back(&mut self) -> Option<Inst> {
        if self.start >= self.end {
            return None;
        }
        self.end.0 -= 1;
        Some(self.end)
    }
}

impl ExactSizeIterator for Insts {}
impl core::iter::FusedIterator for Insts {}

/// A function in SSA form, with block parameters.
///
/// - Each value is defined once, by an operand or as a parameter, and that dominates its uses.
/// - Each block has an instruction, and the entry reaches it. Its last instruction is its branch.
/// - Nothing leads to the entry, which has no parameters. The function's own arguments are
///   [fixed](Operand::fixed) definitions of its first instruction.
/// - An edge's moves need a place. So a block with several predecessors is reached only from blocks
///   that lead nowhere else, by branches that read nothing. Such a jump may have clobbers, and
///   temporaries: definitions that nothing uses.
pub trait Function<F: RegisterFile> {
    /// How many values there are.
    fn value_count(&self) -> usize;

    /// How many instructions there are.
    fn inst_count(&self) -> usize;

    /// How many blocks there are.
    fn block_count(&self) -> usize;

    /// The class of the registers that can hold `value`. Its `bits` are the value's.
    fn class(&self, value: Value) -> F::Class;

    /// The instructions of `block`, in order.
    fn insts(&self, block: Block) -> Insts;

    /// The values that `block` is given.
    fn params(&self, block: Block) -> &[Value];

    /// Where `block` can lead.
    fn successors(&self, block: Block) -> &[Block];

    /// What `block` gives its `nth` successor, one value for each parameter.
    fn arguments(&self, block: Block, nth: usize) -> &[Value];

    /// The registers that `inst` names.
    fn operands(&self, inst: Inst) -> &[Operand<F>];

    /// What the allocator knows of `inst`.
    fn kind(&self, _inst: Inst) -> Kind {
        Kind::Plain
    }

    /// The storage that `inst` changes, once it has read its operands and besides its definitions.
    fn clobbers(&self, _inst: Inst) -> Option<&UnitSet<F>> {
        None
    }

    /// How often `block` runs for each run of the entry. Without it, that is estimated from the
    /// blocks before, from loops and from branches.
    fn frequency(&self, _block: Block) -> Option<f32> {
        None
    }

    /// If the branch of `block` diverges, the position of the successor whose lanes wait.
    ///
    /// The graph is that of the wave, which goes on with the other lanes, or takes this edge if none is
    /// left. The edge leads to a later block that the wave is sure to reach, directly or through one
    /// that only jumps there. That block's first write of the
    /// [mask](regdef::moves::Instruction::masked_by) switches the waiting lanes on again, and no
    /// others. Nothing names a vector value between the two.
    fn waiting_successor(&self, _block: Block) -> Option<usize> {
        None
    }

    /// The values whose [locations](crate::Allocation::locations) are wanted.
    fn labelled(&self) -> &[Value] {
        &[]
    }

    /// How many bytes from the stack pointer on are the function's own, such as its outgoing
    /// arguments, or on a stack that grows up its incoming ones. Spill slots lie above them.
    fn reserved_stack(&self) -> u32 {
        0
    }
}

/// What the allocator knows of an instruction.
///
/// Any but a plain one is the allocator's to carry out. The back end emits nothing for it, and its
/// operands get no registers. It has no clobbers, and no operand of it has a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Nothing but its operands.
    Plain,
    /// Its one definition is made of its uses: each [part](Operand::part) of one, or all of it, goes
    /// [at](Operand::at) a place of its own, or is the whole.
    ///
    /// So it copies a value, takes a part, or builds a tuple. Where the two sides differ in width,
    /// the low bits go. Bits that nothing goes to are undefined. If the first use has no place and
    /// the others have, they replace those parts of it.
    Copy,
    /// Its one operand defines a value with these bits. That is never spilled, but made again.
    Constant(u128),
    /// Its one operand defines a value that the instruction would give anywhere in the function, such
    /// as an address. That is never spilled: [`edits`](crate::Allocation::edits) says where to emit
    /// the instruction, which must change nothing else.
    Rematerialisable,
}

/// A register that an instruction names. Start from [`read`](Self::read) or [`def`](Self::def).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Operand<F: RegisterFile> {
    /// The value.
    pub value: Value,
    /// Whether it is read or written.
    pub access: Access,
    /// Which registers will do.
    pub constraint: Constraint<F>,
    /// The sub-register that the instruction names, in place of the value's whole register.
    pub part: Option<F::SubIdx>,
    /// Where in the definition of a [`Kind::Copy`] this use goes.
    pub at: Option<F::SubIdx>,
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// It reads it.
    Use,
    /// It may read it after it has written, so it overlaps no definition and no clobber.
    LateUse,
    /// It writes it once it has read all its uses, so it may share a register with one.
    Def,
    /// It may write it before it has read its uses, so it overlaps none but one that it is tied to.
    EarlyDef,
}

/// Which registers an operand can have. For a [part](Operand::part), it is about that part.
///
/// An operand has one. To narrow a tied definition, constrain its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Constraint<F: RegisterFile> {
    /// Any of the value's class.
    Any,
    /// One of this class too.
    Class(F::Class),
    /// This one, which is in the value's class and may be reserved.
    Fixed(F::Reg),
    /// For a definition: that of the use at this position among the operands.
    ///
    /// If the definition names a part, the two values share their whole register. So an instruction
    /// can write that part, and leave the rest as the use had it.
    Tied(usize),
    /// The value's spill slot, and no register. The operand names no part.
    Slot,
    /// Any of the value's class, or its spill slot if that saves a step or no register is left.
    RegOrSlot,
    /// More than one was given, which is an [error](crate::ErrorKind::TwoConstraints).
    Several,
}

impl<F: RegisterFile> Operand<F> {
    /// A use of `value`.
    pub const fn read(value: Value) -> Self {
        Self { value, access: Access::Use, constraint: Constraint::Any, part: None, at: None }
    }

    /// A use of `value`, as a [`Access::LateUse`].
    pub const fn late_read(value: Value) -> Self {
        Self { access: Access::LateUse, ..Self::read(value) }
    }

    /// The definition of `value`.
    pub const fn def(value: Value) -> Self {
        Self { access: Access::Def, ..Self::read(value) }
    }

    /// The definition of `value`, as a [`Access::EarlyDef`].
    pub const fn early_def(value: Value) -> Self {
        Self { access: Access::EarlyDef, ..Self::read(value) }
    }

    /// The same operand, in `reg`.
    #[must_use]
    pub const fn fixed(self, reg: F::Reg) -> Self {
        self.constrained(Constraint::Fixed(reg))
    }

    /// The same operand, in a member of `class`.
    #[must_use]
    pub const fn within(self, class: F::Class) -> Self {
        self.constrained(Constraint::Class(class))
    }

    /// The same definition, in the register of the use at `position`: see [`Constraint::Tied`].
    #[must_use]
    pub const fn tied(self, position: usize) -> Self {
        self.constrained(Constraint::Tied(position))
    }

    /// The same operand, in a spill slot. [`places`](crate::Allocation::places) says which.
    #[must_use]
    pub const fn in_slot(self) -> Self {
        self.constrained(Constraint::Slot)
    }

    /// The same operand, in a register or a spill slot. [`places`](crate::Allocation::places) says
    /// which.
    #[must_use]
    pub const fn or_slot(self) -> Self {
        self.constrained(Constraint::RegOrSlot)
    }

    /// To drop an earlier constraint would be to miscompile.
    const fn constrained(self, constraint: Constraint<F>) -> Self {
        let is_first = matches!(self.constraint, Constraint::Any);
        Self { constraint: if is_first { constraint } else { Constraint::Several }, ..self }
    }

    /// The same operand, which names only the sub-register at `idx`. The value is then kept to the
    /// members of its class that have one. A definition still takes the whole register.
    #[must_use]
    pub const fn part(self, idx: F::SubIdx) -> Self {
        Self { part: Some(idx), ..self }
    }

    /// The same use of a [`Kind::Copy`], which goes to the sub-register at `idx` of its definition.
    #[must_use]
    pub const fn at(self, idx: F::SubIdx) -> Self {
        Self { at: Some(idx), ..self }
    }

    /// Whether the instruction writes it.
    #[inline]
    pub const fn is_def(&self) -> bool {
        matches!(self.access, Access::Def | Access::EarlyDef)
    }
}

/// Writes `v7`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

/// Writes `inst7`.
impl fmt::Display for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "inst{}", self.0)
    }
}

/// Writes `block7`.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block{}", self.0)
    }
}
