//! A register allocator for any [`regdef`] register file, tuples and sub-registers included.
//!
//! ```
//! use regdef::moves::{Instruction, Mover};
//! use regdef_alloc::{Allocator, Body, Machine, Operand, check};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index half[0..2] { bits = 8, offset = 8 * n }
//!     reg R[0..4] { bits = 8 }
//!     tuple Pairs { of = R, size = 2, stride = 2, index = half }
//!     class Byte { regs = R }
//!     class Word { regs = Pairs }
//! }
//!
//! let mut body = Body::<Cpu>::new();
//! let [low, high, word] = [Class::Byte, Class::Byte, Class::Word].map(|class| body.value(class));
//! let first = body.push([Operand::def(high)]);
//! body.push([Operand::def(low)]);
//! body.build(word, [(SubIdx::half0, low), (SubIdx::half1, high)]);
//! body.push([Operand::read(word).fixed(Reg::R2_R3)]);
//!
//! let moves = [Instruction::copy(Class::Byte, Class::Byte, "mov {dst}, {src}")];
//! let machine = Machine::new(Mover::new(moves, Mode::DEFAULT));
//! let allocation = Allocator::new(&machine).run(&body)?;
//! check(&machine, &body, &allocation)?;
//!
//! // The halves were made where the pair is wanted.
//! assert_eq!(allocation.regs(first), [Reg::R3]);
//! assert!(allocation.steps().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Function`] is the input, and a [`Body`] is one that is ready to fill.
//! - A [`Machine`] has the moves, the reserved registers and the calling convention.
//! - An [`Allocator`] gives an [`Allocation`] or an [`Error`], and [`check()`] proves the first.
//! - A [`Listing`] prints a function with either. A [`Body`] parses from that text.
//!
//! This crate is `no_std`, and needs `alloc`. With the feature `log` it traces its decisions, and
//! with `regalloc2` it has a module of that name, which takes that crate's functions.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod allocation;
mod body;
mod check;
mod coalesce;
mod emit;
mod error;
mod flow;
mod function;
mod labelling;
mod lists;
mod liveness;
mod locations;
mod machine;
mod plan;
mod pools;
mod program;
#[cfg(feature = "regalloc2")]
pub mod regalloc2;
mod scan;
mod slots;
mod stores;
mod text;
mod trace;
mod values;

pub use allocation::{Allocation, Edit, Location};
pub use body::Body;
pub use check::{CheckError, CheckErrorKind, check};
pub use error::{Error, ErrorKind};
pub use function::{Access, Block, Constraint, Function, Inst, Insts, Kind, Operand, Value};
pub use machine::Machine;
pub use text::{Listing, TextError};

use regdef::RegisterFile;

/// Allocates functions for one machine. It learns each class once, so keep it.
#[derive(Debug)]
pub struct Allocator<'a, F: RegisterFile> {
    pools: pools::Pools<'a, F>,
}

impl<'a, F: RegisterFile> Allocator<'a, F> {
    /// An allocator for `machine`.
    pub fn new(machine: &'a Machine<F>) -> Self {
        Self { pools: pools::Pools::new(machine) }
    }

    /// Allocates `function`. The result depends on nothing but that and the machine.
    ///
    /// # Errors
    ///
    /// If it breaks a rule of [`Function`], or needs a move that the machine lacks.
    pub fn run(&mut self, function: &dyn Function<F>) -> Result<Allocation<F>, Error<F>> {
        let flow = flow::Flow::of(function)?;
        let values = values::Values::of(function, &flow, &mut self.pools)?;
        let program = program::Program::of(function, flow, values, &mut self.pools)?;
        let liveness = liveness::Liveness::of(&program, &self.pools);
        let groups = coalesce::Groups::of(&program, &liveness, &mut self.pools);
        let plan = plan::run(&program, &liveness, &groups, &mut self.pools);
        let mut scanned = scan::run(&program, &liveness, &groups, &plan, &self.pools)?;
        let stores = stores::Stores::of(&program, &liveness, &groups, &mut scanned);
        let slots = slots::Slots::of(&program, &liveness, &stores, self.pools.machine)?;
        let mut allocation =
            emit::run(&program, &liveness, &scanned, &stores, &slots, &self.pools)?;
        allocation.locations =
            locations::of(&program, &liveness, &scanned, &stores, &slots, &self.pools);
        Ok(allocation)
    }
}
