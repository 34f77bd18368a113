//! An instruction with its operands, and how it is written.

use super::Instruction;
use super::text::{self, Form, Token};
use crate::queries::nesting;
use crate::{FileMode, Register, RegisterFile};
use core::fmt;

/// Bytes of the stack. A value's lowest byte lies at the lowest offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Slot {
    /// The distance of the first from the stack pointer.
    pub offset: u32,
    /// How many there are.
    pub bytes: u32,
}

impl Slot {
    /// `bytes` bytes from `offset` on.
    #[inline]
    pub const fn new(offset: u32, bytes: u32) -> Self {
        Self { offset, bytes }
    }

    /// The offset that follows the last byte.
    #[inline]
    pub const fn end(self) -> u64 {
        self.offset as u64 + self.bytes as u64
    }

    /// Whether the two have a byte in common.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        let start = if self.offset > other.offset { self.offset } else { other.offset };
        (start as u64) < self.end() && (start as u64) < other.end()
    }
}

/// Where a value can be put. A register or a [`Slot`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place<F: RegisterFile> {
    /// A register.
    Reg(F::Reg),
    /// The stack.
    Slot(Slot),
}

impl<F: RegisterFile> Place<F> {
    /// The register, if this is one.
    #[inline]
    pub const fn reg(self) -> Option<F::Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Slot(_) => None,
        }
    }

    /// The place that is just `bytes` bytes of this one, from its byte `offset` on. A register may
    /// have no such part. As in a slot, the gaps of a spaced tuple do not count.
    pub fn part(self, offset: u32, bytes: u32) -> Option<Self> {
        match self {
            Self::Reg(whole) => {
                let start = offset.checked_mul(8)?;
                let bits = bytes.checked_mul(8)?;
                let is_wanted = |part: &F::Reg| {
                    part.bits() == bits && nesting::offset_in(whole, *part) == Some(start)
                };
                nesting::whole_and_subs(whole).find(is_wanted).map(Self::Reg)
            }
            Self::Slot(whole) => {
                let part = Slot::new(whole.offset.checked_add(offset)?, bytes);
                (part.end() <= whole.end()).then_some(Self::Slot(part))
            }
        }
    }
}

/// Where a value can come from. A register, a [`Slot`] or a [`Place`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source<F: RegisterFile> {
    /// A register.
    Reg(F::Reg),
    /// The stack.
    Slot(Slot),
    /// These bits, with zeros above them.
    Constant(u128),
}

impl<F: RegisterFile> Source<F> {
    /// The register, if this is one.
    #[inline]
    pub const fn reg(self) -> Option<F::Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The place, unless this is a constant.
    #[inline]
    pub const fn place(self) -> Option<Place<F>> {
        match self {
            Self::Reg(reg) => Some(Place::Reg(reg)),
            Self::Slot(slot) => Some(Place::Slot(slot)),
            Self::Constant(_) => None,
        }
    }
}

impl<R: Register> From<R> for Place<R::File> {
    #[inline]
    fn from(reg: R) -> Self {
        Self::Reg(reg)
    }
}

impl<F: RegisterFile> From<Slot> for Place<F> {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self::Slot(slot)
    }
}

impl<R: Register> From<R> for Source<R::File> {
    #[inline]
    fn from(reg: R) -> Self {
        Self::Reg(reg)
    }
}

impl<F: RegisterFile> From<Slot> for Source<F> {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self::Slot(slot)
    }
}

impl<F: RegisterFile> From<Place<F>> for Source<F> {
    #[inline]
    fn from(place: Place<F>) -> Self {
        match place {
            Place::Reg(reg) => Self::Reg(reg),
            Place::Slot(slot) => Self::Slot(slot),
        }
    }
}

/// Writes `stack[8..16]`.
impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stack[{}..{}]", self.offset, self.end())
    }
}

impl<F: RegisterFile> fmt::Display for Place<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Source::from(*self).fmt(f)
    }
}

impl<F: RegisterFile> fmt::Display for Source<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => write!(f, "{reg}"),
            Self::Slot(slot) => write!(f, "{slot}"),
            Self::Constant(bits) => write!(f, "{bits:#x}"),
        }
    }
}

/// One instruction of a plan. `Display` writes its assembly, as the default mode spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step<F: RegisterFile> {
    /// What it writes.
    pub dst: Place<F>,
    /// What it reads. A [swap](Instruction::is_swap) writes this too.
    pub src: Source<F>,
    /// Which of the target's instructions it is.
    pub by: Instruction<F>,
    /// The one lane that it acts on, if it is a [`lane_write`](Instruction::lane_write) or a
    /// [`lane_read`](Instruction::lane_read).
    pub lane: Option<u32>,
}

impl<F: RegisterFile> Step<F> {
    /// Displays its assembly, as `mode` spells it.
    pub fn display_in(self, mode: F::Mode) -> impl fmt::Display {
        Assembly { step: self, mode }
    }
}

impl<F: RegisterFile> fmt::Display for Step<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_in(FileMode::DEFAULT).fmt(f)
    }
}

struct Assembly<F: RegisterFile> {
    step: Step<F>,
    mode: F::Mode,
}

impl<F: RegisterFile> Assembly<F> {
    fn operand(&self, operand: Source<F>, form: Form, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (operand, form) {
            (Source::Reg(reg), Form::Whole) => write!(f, "{}", reg.display_in(self.mode)),
            (Source::Reg(reg), Form::Encoding) => match reg.encoding_in(self.mode) {
                Some(encoding) => write!(f, "{encoding}"),
                None => write!(f, "<{reg} has no encoding>"),
            },
            (Source::Reg(reg), Form::Position) => {
                let position = |whole: F::Reg| whole.parts().position(|(_, part)| part == reg);
                match reg.super_regs().find_map(position) {
                    Some(nth) => write!(f, "{nth}"),
                    None => write!(f, "<{reg} is no part>"),
                }
            }
            (Source::Reg(reg), Form::Part(nth)) => match reg.parts().nth(nth) {
                Some((_, part)) => write!(f, "{}", part.display_in(self.mode)),
                None => write!(f, "<{reg} has no part {nth}>"),
            },
            (Source::Slot(slot), _) => write!(f, "{}", slot.offset),
            (Source::Constant(_), _) => write!(f, "{operand}"),
        }
    }
}

impl<F: RegisterFile> fmt::Display for Assembly<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Step { dst, src, by, lane } = self.step;
        for token in text::tokens(by.text()) {
            match token {
                Token::Plain(text) => f.write_str(text)?,
                Token::Operand { is_dst: true, form } => self.operand(dst.into(), form, f)?,
                Token::Operand { is_dst: false, form } => self.operand(src, form, f)?,
                Token::Read(nth) => match by.implicit[nth] {
                    Some(reg) => self.operand(reg.into(), Form::Whole, f)?,
                    None => write!(f, "<it reads no register {nth}>")?,
                },
                Token::Lane => match lane {
                    Some(lane) => write!(f, "{lane}")?,
                    None => f.write_str("<it has no lane>")?,
                },
            }
        }
        Ok(())
    }
}
