//! What differs between the processors whose code is written back and run.

mod aarch64;
mod arm;

use super::assembly::Kind;
use super::mir::{Function, Instruction};
use anyhow::Result;
use regdef::RegisterFile;
use regdef::calls::Convention;
use regdef::moves::{self, Mover};
use regdef_alloc::Machine;

pub trait Cpu: RegisterFile {
    /// As `--on` and qemu have it.
    const NAME: &str;
    const CLANG_FLAGS: &[&str];
    /// What `llc` must be told for the directives at the top of its assembly.
    const LLC_FLAGS: &[&str] = &[];
    /// What starts a comment in its assembly.
    const COMMENT: &str;
    /// The classes whose members a block lists as live into it, the widest first.
    const LIVE_IN_CLASSES: &[Self::Class];
    /// Its registers must be saved as this says. What is reserved, LLVM says for each function.
    const CONVENTION: Convention<Self>;

    /// The register that reads as zero.
    const ZERO: Option<Self::Reg> = None;

    fn moves() -> impl Iterator<Item = moves::Instruction<Self>>;

    /// See [`ConstantOf`](super::convert::ConstantOf).
    fn constant_of(inst: &Instruction) -> Option<i64>;

    /// How to write a step of `by` in machine IR, if that is known.
    fn spelling(by: &moves::Instruction<Self>) -> Option<Spelling>;

    /// The machine IR that puts `bits` in a general register, after its `=`.
    fn constant(bits: u128, width: u32) -> String;

    /// What an instruction of the assembly does, from its own text.
    fn kind(mnemonic: &str, operands: &[&str]) -> Kind;

    /// Makes up for what `llc` loses when it prints `function` and reads it again.
    fn repair(_function: &mut Function) -> Result<()> {
        Ok(())
    }

    /// The assembly that a repaired `function` must start with.
    fn preamble(_function: &Function) -> &'static str {
        ""
    }
}

/// How a step is written in machine IR.
pub enum Spelling {
    /// `{dst}` and `{src}` are registers, and `{dst.0}` is a part. `{slot}` is a stack object, and
    /// `{offset}` a distance into it in steps of `scale` bytes.
    Template { text: &'static str, scale: u32 },
    /// By [`Cpu::constant`].
    Constant,
}

impl Spelling {
    fn of(text: &'static str) -> Option<Self> {
        Self::scaled(text, 1)
    }

    fn scaled(text: &'static str, scale: u32) -> Option<Self> {
        Some(Self::Template { text, scale })
    }
}

/// A machine with those of the shipped moves that have a spelling.
pub fn machine<C: Cpu>() -> Machine<C> {
    // LLVM lays the frame out, and reaches a far slot by itself.
    let moves =
        C::moves().filter(|by| C::spelling(by).is_some()).map(moves::Instruction::with_far_reach);
    let mover = Mover::new(moves, regdef::FileMode::DEFAULT);
    let machine =
        Machine::new(mover).with_convention(&Convention { reserved: &[], ..C::CONVENTION });
    C::ZERO.into_iter().fold(machine, Machine::with_zero)
}

/// Whether `operand` is a register whose name is one of `letters` and a number.
fn is_numbered(operand: &str, letters: &str) -> bool {
    let number = operand.strip_prefix(|letter| letters.contains(letter));
    number.is_some_and(|number| number.trim_end_matches(".16b").parse::<u8>().is_ok())
}
