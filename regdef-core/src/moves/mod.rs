//! A target's moves, swaps, loads and stores, and plans that are made of them.
//!
//! An [`Instruction`] is a constant, and `regdef-targets` has those of real machines. With the
//! feature `alloc`, a `Mover` plans parallel copies among registers, stack slots and constants.
//!
//! ```
//! use regdef::moves::{Instruction, Mover, Slot, Spare, Transfer};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     reg R[0..4] { bits = 32 }
//!     class Gpr { regs = R }
//! }
//!
//! const MOVES: [Instruction<Cpu>; 3] = [
//!     Instruction::copy(Class::Gpr, Class::Gpr, "mov {dst}, {src}"),
//!     Instruction::load(Class::Gpr, "ld {dst}, [sp + {src}]"),
//!     Instruction::store(Class::Gpr, "st {src}, [sp + {dst}]"),
//! ];
//!
//! let transfers =
//!     [Transfer::new(Slot::new(0, 4), Slot::new(8, 4)), Transfer::new(Reg::R0, Reg::R1)];
//! let spare = Spare::NONE.with_scratch([Reg::R3]);
//! let steps = Mover::new(MOVES, Mode::DEFAULT).plan(&transfers, &spare)?;
//! let code = Vec::from_iter(steps.iter().map(ToString::to_string));
//! assert_eq!(code, ["ld r3, [sp + 8]", "st r3, [sp + 0]", "mov r0, r1"]);
//! # Ok::<(), regdef::moves::MoveError<Cpu>>(())
//! ```

mod addressing;
pub(crate) mod copier;
mod effects;
mod instruction;
#[cfg(feature = "alloc")]
mod mover;
mod plan;
mod side;
mod slot;
mod spare;
mod step;
mod text;

pub use instruction::Instruction;
#[cfg(feature = "alloc")]
pub use mover::{Field, MoveError, Mover, Transfer, fields};
pub use side::{Lanes, Side};
pub use slot::Slot;
pub use spare::Spare;
pub use step::{Place, Source, Step};
