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
mod attempts;
mod body;
mod check;
mod coalesce;
mod emit;
mod error;
mod flow;
mod function;
mod labelling;
mod layout;
mod lists;
mod liveness;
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
mod wave;

pub use allocation::{Allocation, Edit, LaneRegister, Location};
pub use attempts::Allocator;
pub use body::Body;
pub use check::{CheckError, CheckErrorKind, check};
pub use error::{Error, ErrorKind};
pub use function::{Access, Block, Constraint, Function, Inst, Insts, Kind, Operand, Value};
pub use machine::Machine;
pub use text::{Listing, TextError};
