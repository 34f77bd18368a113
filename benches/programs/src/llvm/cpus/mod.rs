//! What differs between the processors whose code is written back and run.

mod aarch64;
mod arm;

use super::assembly::Kind;
use super::mir::{Function, Instruction};
use super::rewrite::{Spelling, Writable};
use anyhow::Result;
use regdef::calls::Convention;
use regdef::moves::{self, Mover};
use regdef_alloc::Machine;

pub trait Cpu: Writable {
    /// As `--on` and qemu have it.
    const NAME: &str;
    const CLANG_FLAGS: &[&str];
    /// What `llc` must be told for the directives at the top of its assembly.
    const LLC_FLAGS: &[&str] = &[];
    /// What starts a comment in its assembly.
    const COMMENT: &str;
    /// Its registers must be saved as this says. What is reserved, LLVM says for each function.
    const CONVENTION: Convention<Self>;

    /// The register that reads as zero.
    const ZERO: Option<Self::Reg> = None;

    fn moves() -> impl Iterator<Item = moves::Instruction<Self>>;

    /// See [`Dialect`](super::convert::Dialect).
    fn constant_of(inst: &Instruction) -> Option<i64>;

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
