//! Why a function cannot be allocated.

use crate::{Block, Constraint, Inst, Value};
use core::fmt;
use regdef::banks::in_class;
use regdef::moves::MoveError;
use regdef::prelude::*;

/// Why a function cannot be allocated, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Error<F: RegisterFile> {
    /// What is wrong.
    pub kind: ErrorKind<F>,
    /// The instruction. For an edge it is the branch, and for a parameter the first of its block.
    pub inst: Option<Inst>,
    /// The value.
    pub value: Option<Value>,
}

/// What is wrong with a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind<F: RegisterFile> {
    /// The function has no such block.
    UnknownBlock(Block),
    /// The block has no instructions, or some that are another's or past the last.
    BadRange(Block),
    /// The entry does not lead to the block.
    Unreachable(Block),
    /// The block's frequency is negative, infinite or not a number.
    BadFrequency(Block),
    /// The entry has a predecessor or a parameter.
    BadEntry,
    /// The edge to this block is critical: it leaves a block with several successors, for one with
    /// several predecessors.
    CriticalEdge(Block),
    /// The jump to this block, which has several predecessors, does more than jump. It reads a value,
    /// defines one that is used, or is a call after which a step needs a setup.
    BusyJump(Block),
    /// The edge to this block does not have one argument for each parameter.
    ArgumentCount(Block),
    /// The argument is not as wide as this parameter.
    ArgumentWidth(Value),
    /// The function has no such value.
    UnknownValue,
    /// The value is defined twice.
    Redefined,
    /// No definition of the value dominates this use.
    Undefined,
    /// The machine has no register to allocate in the value's class.
    NoRegisters(F::Class),
    /// No register of the value's class has this part, and the others that are named of it.
    NoPart(F::Class, F::SubIdx),
    /// No register of the value's class meets the operand's constraint, or suits the definition
    /// that is tied to it.
    Unfit(F::Class, Constraint<F>),
    /// The operand was given more than one constraint.
    TwoConstraints,
    /// The operand is not a definition that is tied to a use of its own, which is not a late one.
    BadTie,
    /// The operands do not make a [`Kind`](crate::Kind) of this sort.
    BadOperands,
    /// Two uses of a copy go to places that overlap.
    DoubleWrite,
    /// The constant has a 1 above the bits of its class, or the class is scalable.
    ConstantTooWide(F::Class),
    /// The operand is fixed in this register, and another operand or a clobber needs that too.
    FixedTwice(F::Reg),
    /// The operands cannot all be in registers at once, as far as a search of 200,000 tries can tell.
    Crowded,
    /// The value is scalable, and an operand wants it in a slot or the machine cannot store it.
    ScalableSpill,
    /// The class has bits in each member of a tuple, and the copy would have to take them apart or
    /// put them together inside a byte.
    Unpackable(F::Class),
    /// The use is fixed in this register, through which the slots are found, and a slot is needed
    /// before an instruction defines or clobbers it again.
    BaseOverwritten(F::Reg),
    /// The branch diverges, and none of the machine's moves has a mask.
    NoMask,
    /// The branch diverges, and its lanes are not switched on again as
    /// [`waiting_successor`](crate::Function::waiting_successor) says.
    NoRejoin,
    /// The instruction names or clobbers a vector register while lanes wait, or it is the branch that
    /// switches them off and writes one.
    LanesWaiting,
    /// A vector step is needed between two writes of the mask that are no divergent branch and no
    /// rejoin. This is the first of those.
    UndeclaredDivergence(Inst),
    /// The class has both vector and scalar registers.
    MixedClass(F::Class),
    /// The branch defines the argument, which is a scalar, and its parameter is a vector value.
    CrossingEdge,
    /// The argument is a vector value, and this parameter is a scalar.
    VectorArgument(Value),
    /// Spilled scalars need the lanes of this many vector registers, and fewer are free and unclobbered.
    NoLanes(u32),
    /// The slots do not fit 32-bit offsets.
    FrameTooLarge,
    /// The machine's instructions cannot make a move that is needed.
    Move(MoveError<F>),
}

impl<F: RegisterFile> ErrorKind<F> {
    pub(crate) fn alone(self) -> Error<F> {
        Error { kind: self, inst: None, value: None }
    }

    pub(crate) fn at(self, inst: Inst) -> Error<F> {
        Error { inst: Some(inst), ..self.alone() }
    }

    pub(crate) fn of(self, inst: Inst, value: Value) -> Error<F> {
        Error { value: Some(value), ..self.at(inst) }
    }
}

/// Writes `inst3, v7: ` and then the kind.
impl<F: RegisterFile> fmt::Display for Error<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.inst, self.value) {
            (Some(inst), Some(value)) => write!(f, "{inst}, {value}: {}", self.kind),
            (Some(inst), None) => write!(f, "{inst}: {}", self.kind),
            _ => self.kind.fmt(f),
        }
    }
}

impl<F: RegisterFile> fmt::Display for ErrorKind<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownBlock(block) => write!(f, "the function has no {block}"),
            Self::BadRange(block) => {
                write!(f, "{block} must have instructions, which exist and are in no other block")
            }
            Self::Unreachable(block) => write!(f, "the entry does not lead to {block}: remove it"),
            Self::BadFrequency(block) => {
                write!(f, "the frequency of {block} must be a finite number, and not negative")
            }
            Self::BadEntry => f.write_str("the entry can have no predecessor and no parameter"),
            Self::CriticalEdge(block) => write!(
                f,
                "the edge to {block} is critical: split it with a block that only jumps"
            ),
            Self::BusyJump(block) => write!(
                f,
                "{block} has several predecessors, so a jump to it cannot read a value, define one \
                 that is used, or call: add a bare jump after this instruction"
            ),
            Self::ArgumentCount(block) => {
                write!(f, "the edge to {block} must have one argument for each parameter")
            }
            Self::ArgumentWidth(param) => write!(f, "it is not as wide as the parameter {param}"),
            Self::UnknownValue => f.write_str("the function has no such value"),
            Self::Redefined => f.write_str("it is defined twice"),
            Self::Undefined => f.write_str("it is not defined on every path to this use"),
            Self::NoRegisters(class) => {
                write!(f, "its class, `{class:?}`, has no register that the machine can allocate")
            }
            Self::NoPart(class, idx) => {
                write!(f, "no register that it can have in `{class:?}` has the part `{idx:?}`")
            }
            Self::Unfit(class, Constraint::Fixed(reg)) => {
                write!(f, "a value of `{class:?}` cannot be in `{reg}` here: ")?;
                match (in_class(*reg, *class).filter(|part| part != reg), reg.minimal_class()) {
                    (Some(part), _) => write!(f, "fix it in `{part}`, which `banks::in_class` gives"),
                    (None, Some(other)) if !class.contains(*reg) => write!(
                        f,
                        "fix a value of a class that can, such as `{other:?}`, and copy between the two"
                    ),
                    _ => f.write_str("fix a value of a class that can, and copy between the two"),
                }
            }
            Self::Unfit(class, Constraint::Class(other)) => {
                write!(f, "no register that it can have in `{class:?}` suits `{other:?}` here")
            }
            Self::Unfit(_, Constraint::Slot) => f.write_str(
                "an operand that must be in a slot is a whole value whose bits lie together, is no \
                 scalar of a wave, and has nothing tied to it",
            ),
            Self::Unfit(class, _) => write!(
                f,
                "no register that it can have in `{class:?}` suits the definition that is tied to it"
            ),
            Self::TwoConstraints => f.write_str(
                "an operand takes only one of `fixed`, `within`, `tied`, `in_slot` and `or_slot`: to \
                 narrow a tied definition, constrain its use",
            ),
            Self::BadTie => f.write_str(
                "only a definition can be tied, by the position of an operand that is a use, is not \
                 late, and has nothing else tied to it",
            ),
            Self::BadOperands => f.write_str(
                "a copy or a constant has one whole definition, and no constraint or clobbers; \
                 only a copy has uses, and only those have `at`",
            ),
            Self::DoubleWrite => f.write_str("two of its parts go to places that overlap"),
            Self::ConstantTooWide(class) if class.members().iter().any(|reg| reg.is_scalable()) => {
                write!(f, "its class, `{class:?}`, is scalable, so it cannot be a constant")
            }
            Self::ConstantTooWide(class) => {
                write!(f, "the constant does not fit the {} bits of `{class:?}`", class.bits())
            }
            Self::FixedTwice(reg) => write!(
                f,
                "it is fixed in `{reg}`, which another operand or a clobber needs at the same time"
            ),
            Self::Crowded => f.write_str(
                "the operands cannot all be in registers at once: too few of their classes' \
                 registers are neither reserved, clobbered nor over the budget",
            ),
            Self::ScalableSpill => f.write_str("it is scalable, and no instruction takes it in a slot"),
            Self::Unpackable(class) => {
                write!(f, "the copy would cut or join the members of `{class:?}` inside a byte")
            }
            Self::BaseOverwritten(reg) => write!(
                f,
                "it overwrites `{reg}`, through which a spill slot must still be reached: have the \
                 instruction that restores `{reg}` define or clobber it"
            ),
            Self::NoMask => f.write_str(
                "the branch diverges, and none of the machine's moves is `masked_by` a register",
            ),
            Self::NoRejoin => f.write_str(
                "the lanes that wait here are not switched on again: their edge must lead, directly or \
                 by one jump, to a later block that writes the mask before its branch, and that every \
                 path of the other lanes reaches",
            ),
            Self::LanesWaiting => f.write_str(
                "lanes are waiting here, so no vector register can be used: do this before the \
                 divergent branch, or after the mask is restored",
            ),
            Self::UndeclaredDivergence(write) => write!(
                f,
                "a vector step is needed here, and would miss the lanes that {write} may have switched \
                 off: the write that diverges must be its block's branch, with a `waiting_edge`"
            ),
            Self::MixedClass(class) => write!(
                f,
                "its class, `{class:?}`, has both vector and scalar registers: give it one kind"
            ),
            Self::CrossingEdge => f.write_str(
                "the branch defines it, and passes it from a scalar to a vector value: copy it in the \
                 next block",
            ),
            Self::VectorArgument(param) => write!(
                f,
                "it has a value for each lane, and the parameter {param} is a scalar: if the lanes \
                 agree, copy it to a scalar first"
            ),
            Self::NoLanes(count) => write!(
                f,
                "scalars must be spilled to the lanes of {count} vector registers, and the budget has \
                 too few that no call clobbers"
            ),
            Self::FrameTooLarge => f.write_str("the spill slots do not fit 32-bit offsets"),
            // The mover's advice is about what is spare, which here is all that can be.
            Self::Move(MoveError::NoRoute { dst, src }) => {
                write!(f, "the machine has no instructions that lead from `{src}` to `{dst}`")
            }
            Self::Move(MoveError::NotExtended { dst, src }) => write!(
                f,
                "the machine has no instructions that bring `{src}` to `{dst}` with the bits above \
                 it as a write leaves them: say how its loads are `extending`"
            ),
            Self::Move(error) => error.fmt(f),
        }
    }
}

impl<F: RegisterFile> core::error::Error for Error<F> {}
