//! Proves that an allocation is right. It shares nothing with the allocator but the public types.
//!
//! `rules` looks at each instruction by itself. `facts` then follows every path: it knows of each
//! cell of storage which bits of which values it holds, whichever way led there. `rows` says what a
//! value's bits are, `steps` what each move does to those cells, and `extension` what must lie
//! above each value. On a GPU the path is one lane's, and `wave` checks that the lane is active at
//! each step that needs it to be.

mod cells;
mod extension;
mod facts;
mod rows;
mod rules;
mod steps;
mod wave;

use crate::{Allocation, Function, Inst, Machine, Value};
use core::fmt;
use regdef::RegisterFile;

/// Checks that each use of `function` finds its value along every path, and that `allocation` keeps
/// to the constraints and to `machine`.
///
/// It takes far longer than to allocate.
///
/// # Errors
///
/// At the first fault.
///
/// # Panics
///
/// It may, if `function` is not one that the allocator accepts.
pub fn check<F: RegisterFile>(
    machine: &Machine<F>,
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
) -> Result<(), CheckError> {
    let lanes = wave::Lanes::of(machine);
    rules::check(machine, function, allocation, &lanes)?;
    let lanes = wave::check(function, allocation, lanes)?;
    facts::check(machine, function, allocation, &lanes)
}

/// A fault of an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CheckError {
    /// What is wrong.
    pub kind: CheckErrorKind,
    /// The instruction at which, or before which, it is.
    pub inst: Inst,
    /// The operand's value, unless the fault is in a step.
    pub value: Option<Value>,
}

/// What is wrong with an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CheckErrorKind {
    /// It is not an allocation of this function.
    Shape,
    /// The operand's register is not in the order of its class, or breaks its constraint.
    Constraint,
    /// The definition overlaps another or a late use, or is early and overlaps any use. Or the late
    /// use is clobbered.
    Overlap,
    /// A register is reserved or missing from the mode, or is not among those said to be used.
    Forbidden,
    /// A step has an operand that its instruction cannot take, or a slot outside the frame. Or
    /// what is rematerialised cannot be, or not in that register.
    Step,
    /// On some path, the use's register does not hold its value.
    WrongValue,
    /// On some path, the bits above the use's register are not as a write of it leaves them.
    NotExtended,
    /// On some path, a labelled value is not where its location says.
    Location,
    /// On some path, what a step reads implicitly has been overwritten, or has not been set up, or
    /// its base is not the address of its slot. Or the step is a setup, and the function may need
    /// what it overwrites.
    Implicit,
    /// A step acts on the active lanes, where others may need it too. Or it names a lane of a register
    /// that something else uses.
    Lanes,
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some(value) => write!(f, "{}, {value}: ", self.inst)?,
            None => write!(f, "before {}: ", self.inst)?,
        }
        f.write_str(match self.kind {
            CheckErrorKind::Shape => "the allocation is not one of this function",
            CheckErrorKind::Constraint => "its register breaks its class or its constraint",
            CheckErrorKind::Overlap => "its register overlaps that of another operand",
            CheckErrorKind::Forbidden => "a register is reserved, missing, or not listed as used",
            CheckErrorKind::Step => "a step has an operand that it cannot have",
            CheckErrorKind::WrongValue => "its register does not hold it on every path",
            CheckErrorKind::Location => "it is not where its location says on every path",
            CheckErrorKind::NotExtended => "it is not boxed or extended on every path",
            CheckErrorKind::Implicit => "a register that steps read implicitly has the wrong value",
            CheckErrorKind::Lanes => {
                "a step misses lanes that need it, or writes one that is in use"
            }
        })
    }
}

impl core::error::Error for CheckError {}
