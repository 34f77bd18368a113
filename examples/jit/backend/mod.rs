//! A small back end for any register file. `tests/compiled` runs it on three more machines.
//!
//! | Stage | Does |
//! |---|---|
//! | [`ir`] | Holds a function in SSA form, which [`interpret`] gives its meaning. |
//! | `lower` | Tells the allocator each instruction's operands, with calls placed by the convention. |
//! | `emit` | Writes the frame, the instructions and the allocator's steps as assembly. |
//!
//! All that they know of a machine is its [`Target`].

mod emit;
mod interpret;
pub mod ir;
mod lower;
mod target;

pub use interpret::{Bytes, interpret, number};
pub use target::{Parts, Target};

use regdef::RegisterFile;
use regdef_alloc::{Allocator, Machine, check};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Compiled {
    pub assembly: String,
    /// The size of its spill slots.
    pub spilled_bytes: usize,
}

/// Compiles `functions` to the registers of `machine`, which is the target's or has fewer.
pub fn compile<F: RegisterFile>(
    target: &Target<F>,
    machine: &Machine<F>,
    functions: &[ir::Function],
) -> Result<Vec<Compiled>> {
    let mut allocator = Allocator::new(machine);
    let mut compile = |function| -> Result<Compiled> {
        let lowered = lower::lower(target, function)?;
        let allocation = allocator.run(&lowered.body)?;
        check(machine, &lowered.body, &allocation)?;
        let assembly = emit::emit(target, &function.name, &lowered, &allocation)?;
        Ok(Compiled { assembly, spilled_bytes: allocation.stack().len() })
    };
    functions
        .iter()
        .map(|it| compile(it).map_err(|error| format!("in {}: {error}", it.name).into()))
        .collect()
}
