//! An instruction with its operands, and how it is written.

use super::text::{self, Form, Token};
use super::{Instruction, Slot};
use crate::queries::nesting;
use crate::{FileMode, Register, RegisterFile};
use core::fmt;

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
            Self::Slot(whole) => whole.part(offset, bytes).map(Self::Slot),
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

    /// Whether it is a register or a slot whose size scales.
    #[inline]
    pub fn is_scalable(self) -> bool {
        match self {
            Self::Reg(reg) => reg.is_scalable(),
            Self::Slot(slot) => slot.is_scalable,
            Self::Constant(_) => false,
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

/// One [`Instruction`] of a plan. `Display` writes its assembly, as the default mode spells it.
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
    /// The register that has the address of its slot, if it is [indirect](Instruction::is_indirect).
    /// The step before it puts that there.
    pub base: Option<F::Reg>,
    /// A register that it overwrites, if it [has a temporary](Instruction::has_temporary).
    pub temporary: Option<F::Reg>,
}

impl<F: RegisterFile> Step<F> {
    #[inline(always)]
    pub(super) const fn new(dst: Place<F>, src: Source<F>, by: Instruction<F>) -> Self {
        Self { dst, src, by, lane: None, base: None, temporary: None }
    }

    /// The slot among its operands.
    #[inline]
    pub const fn slot(&self) -> Option<Slot> {
        match (self.dst, self.src) {
            (Place::Slot(slot), _) | (_, Source::Slot(slot)) => Some(slot),
            _ => None,
        }
    }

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
            (Source::Slot(slot), _) => write!(f, "{}", slot.fixed_offset()),
            (Source::Constant(_), _) => write!(f, "{operand}"),
        }
    }
}

impl<F: RegisterFile> fmt::Display for Assembly<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Step { dst, src, by, lane, base, temporary } = self.step;
        let named = |reg: Option<F::Reg>, what: &str, f: &mut fmt::Formatter<'_>| match reg {
            Some(reg) => self.operand(reg.into(), Form::Whole, f),
            None => write!(f, "<it has no {what}>"),
        };
        for token in text::tokens(by.text()) {
            match token {
                Token::Plain(text) => f.write_str(text)?,
                Token::Operand { is_dst: true, form } => self.operand(dst.into(), form, f)?,
                Token::Operand { is_dst: false, form } => self.operand(src, form, f)?,
                Token::Read(nth) => match by.implicit[nth] {
                    Some(reg) => self.operand(reg.into(), Form::Whole, f)?,
                    None => write!(f, "<it reads no register {nth}>")?,
                },
                Token::Base => named(base, "base", f)?,
                Token::Temporary => named(temporary, "temporary", f)?,
                Token::Units => match self.step.slot().and_then(|slot| by.units_to(slot)) {
                    Some(units) => write!(f, "{units}")?,
                    None => f.write_str("<it does not reach its slot>")?,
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
