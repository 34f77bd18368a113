//! What the back end is told of a machine.

use super::ir::{Op, Ty};
use regdef::RegisterFile;
use regdef::calls::Convention;
use regdef::moves::Mover;
use regdef_alloc::Machine;

/// A machine. In its assembly, the operands are counted from the result:
///
/// | Text | Stands for |
/// |---|---|
/// | `{1}` | An operand, as its class writes it |
/// | `{1.0}` | One of its parts |
/// | `{1:list.4s}` | The operand in a named form, with a suffix |
/// | `$` | The label, or the number of bytes |
pub struct Target<F: RegisterFile> {
    pub convention: Convention<F>,
    pub mover: Mover<F>,
    /// The integer that fills a register.
    pub word: Ty,
    pub classes: &'static [(Ty, F::Class)],
    /// The [`Op::Part`]s and [`Op::Build`]s that are left to the allocator.
    pub parts: &'static [Parts<F>],
    /// The assembly of any other operation, by the types of its result and its first argument.
    pub select: fn(Op, Ty, Ty) -> Option<String>,
    /// Whether an [`Op::Binary`] overwrites its first argument.
    pub is_two_address: bool,
    /// How a binary operation names a slot as its last operand, given its bits and its offset.
    pub in_slot: Option<fn(u32, u32) -> String>,
    /// The register that reads as zero.
    pub zero: Option<F::Reg>,
    pub jump: &'static str,
    /// One that goes further, and changes `{0}` on the way.
    pub far_jump: Option<&'static str>,
    pub jump_if_nonzero: &'static str,
    pub call: &'static str,
    pub open_frame: &'static str,
    pub close_frame_and_return: &'static str,
}

/// The sub-registers of a `whole` that each hold a `part`, from the lowest. With none, a move
/// carries the low bits.
pub struct Parts<F: RegisterFile> {
    pub whole: Ty,
    pub part: Ty,
    pub at: &'static [F::SubIdx],
}

impl<F: RegisterFile> Target<F> {
    /// With every register that the convention allows.
    pub fn machine(&self) -> Machine<F> {
        let machine = Machine::new(self.mover.clone()).with_convention(&self.convention);
        self.zero.into_iter().fold(machine, Machine::with_zero)
    }

    pub fn class(&self, ty: Ty) -> Result<F::Class, String> {
        let found = self.classes.iter().find(|(held, _)| *held == ty);
        found.map(|(_, class)| *class).ok_or_else(|| format!("no class holds {ty:?}"))
    }

    pub fn indices(&self, whole: Ty, part: Ty) -> Option<&'static [F::SubIdx]> {
        self.parts.iter().find(|it| it.whole == whole && it.part == part).map(|it| it.at)
    }

    /// Whether the allocator can carry out `op`, which makes a `to` of values of `from`.
    pub fn is_copy(&self, op: Op, to: Ty, from: Ty) -> bool {
        match op {
            Op::Part(nth) => self.indices(from, to).is_some_and(|at| nth < at.len().max(1)),
            Op::Build => {
                self.indices(to, from).is_some_and(|at| at.len() * from.bytes() == to.bytes())
            }
            _ => false,
        }
    }
}
