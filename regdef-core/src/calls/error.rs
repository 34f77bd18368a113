//! Why a type, a call or a frame is refused.

use super::layout::{MAX_DEPTH, MAX_MEMBERS};
use super::{Form, Type};
use crate::RegisterFile;
use core::fmt;

/// Why a type has no layout, or cannot be passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeError {
    /// It is or holds this scalar, vector, bit-field or complex number, which the data model lacks.
    Unsupported(Type<'static>),
    /// It is or holds a form that the data model refuses.
    Refused(Form),
    /// It has this form where C cannot: a member's outside a struct or a union, or a whole value's
    /// inside another type.
    Misplaced(Form),
    /// This alignment is not a power of two.
    Alignment(u32),
    /// It is or holds an array of no elements, on which compilers disagree.
    Empty,
    /// It has 2 GiB or more.
    TooLarge,
    /// It is nested more than 64 deep, or is made of more than 65,536 types.
    TooComplex,
    /// It holds a union that [`Cut::Members`](super::Cut::Members) would pass as a member with
    /// padding, and so without some bytes of another.
    PaddedUnion,
}

impl fmt::Display for TypeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(ty) => write!(f, "there is no type `{ty}`"),
            Self::Empty => f.write_str("an array is empty"),
            Self::Refused(form) => write!(f, "it has no {form}"),
            Self::Misplaced(Form::InMemory) => {
                f.write_str("only a whole argument or result can be said to be in memory")
            }
            Self::Misplaced(Form::Aligned) => {
                f.write_str("only a struct, a union or a member can have an alignment of its own")
            }
            Self::Misplaced(form) => write!(f, "{form} can only be members"),
            Self::Alignment(align) => write!(f, "the alignment {align} is not a power of two"),
            Self::TooLarge => f.write_str("the type has 2 GiB or more"),
            Self::PaddedUnion => f.write_str(
                "a `union` would go as its most aligned member, whose padding hides bytes of another",
            ),
            Self::TooComplex => write!(
                f,
                "the type is nested more than {MAX_DEPTH} deep, or is made of more than \
                 {MAX_MEMBERS} types"
            ),
        }
    }
}

impl core::error::Error for TypeError {}

/// Why a convention cannot place a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error<F: RegisterFile> {
    /// It cannot pass an argument's type.
    Argument {
        /// The convention's name.
        convention: &'static str,
        /// The argument's number, from 0.
        index: usize,
        /// What is wrong with its type.
        cause: TypeError,
    },
    /// It cannot return the result's type.
    Result {
        /// The convention's name.
        convention: &'static str,
        /// What is wrong with the type.
        cause: TypeError,
    },
    /// The convention of this name has no variadic calls.
    Variadic(&'static str),
    /// The arguments take 2 GiB of stack or more.
    StackTooLarge,
    /// The convention lists a register for more bytes than it has.
    NarrowRegister {
        /// The register.
        reg: F::Reg,
        /// What it would have to hold.
        bytes: u32,
    },
}

impl<F: RegisterFile> fmt::Display for Error<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument { convention, index, cause } => {
                write!(f, "{convention} cannot pass the argument at index {index}: {cause}")
            }
            Self::Result { convention, cause } => {
                write!(f, "{convention} cannot return the result: {cause}")
            }
            Self::Variadic(convention) => write!(f, "{convention} has no variadic calls"),
            Self::StackTooLarge => f.write_str("the arguments take 2 GiB of stack or more"),
            Self::NarrowRegister { reg, bytes } => {
                write!(f, "the convention puts {bytes} bytes in `{reg:?}`, which is narrower")
            }
        }
    }
}

impl<F: RegisterFile> core::error::Error for Error<F> {}

/// Why a frame cannot be laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameError<F: RegisterFile> {
    /// It would have 2 GiB or more.
    TooLarge,
    /// This alignment is not a power of two.
    Alignment(u32),
    /// The slots need this alignment, which is more than the stack's, and the file names no frame
    /// pointer with which to realign it.
    NoFramePointer(u32),
    /// It needs a frame pointer for another reason, and the file names none.
    NoRole,
    /// It needs this frame pointer, which has been allocated.
    Allocated(F::Reg),
    /// Its scalable area starts before its slots end, or the stack grows up.
    ScalableArea,
    /// This register must be saved, but its size is not fixed.
    Scalable(F::Reg),
}

impl<F: RegisterFile> fmt::Display for FrameError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("the frame would have 2 GiB or more"),
            Self::Alignment(align) => write!(f, "the alignment {align} is not a power of two"),
            Self::NoFramePointer(align) => write!(
                f,
                "aligning the slots to {align} bytes takes a frame pointer, but the file's `roles` \
                 name none"
            ),
            Self::NoRole => {
                f.write_str("the frame needs a frame pointer, but the file's `roles` name none")
            }
            Self::Allocated(reg) => write!(
                f,
                "the frame needs `{reg:?}` as its frame pointer, but that has been allocated: give \
                 the machine `with_frame_pointer`"
            ),
            Self::ScalableArea => f.write_str(
                "the scalable area must start after the other slots, on a stack that grows down: \
                 reserve the stack for locals before the registers are allocated",
            ),
            Self::Scalable(reg) => write!(f, "`{reg:?}` must be saved, but its size is not fixed"),
        }
    }
}

impl<F: RegisterFile> core::error::Error for FrameError<F> {}
