//! Which register is the stack pointer, the return address, and so on.
//!
//! ```
//! use regdef::roles::Role;
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     mode Isa { Wide, Narrow }
//!     reg R[0..16] { bits = 32 }
//!     roles { stack_pointer = R13, frame_pointer = match Isa { Wide => R11, Narrow => R7 } }
//! }
//!
//! assert_eq!(Role::StackPointer.reg(), Some(Reg::R13));
//! assert_eq!(Role::FramePointer.reg_in(Mode::DEFAULT.with_isa(Isa::Narrow)), Some(Reg::R7));
//! assert_eq!(Role::ReturnAddress.reg::<Reg>(), None);
//! ```

use crate::queries::internals::Tables;
use crate::tables::{HasTables, ROLES};
use crate::{FileMode, Register, RegisterFile};
use core::fmt;

/// A job that one register has in all code for a machine. A block assigns them in `roles { .. }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It points to the top of the stack.
    StackPointer,
    /// It points to the current frame, in a function that keeps such a pointer.
    FramePointer,
    /// A call writes to it where to go on afterwards. So every call clobbers it, even where a
    /// callee must save it.
    ReturnAddress,
    /// It holds the address of the current instruction.
    ProgramCounter,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] =
        &[Self::StackPointer, Self::FramePointer, Self::ReturnAddress, Self::ProgramCounter];

    /// The register that has this role in the default mode, if the block names one.
    #[inline]
    pub fn reg<R: Register>(self) -> Option<R> {
        self.reg_in(FileMode::DEFAULT)
    }

    /// The register that has this role in `mode`, if the block names one that the mode has.
    #[inline]
    pub fn reg_in<R: Register>(self, mode: <R::File as RegisterFile>::Mode) -> Option<R> {
        let id = Tables::<R::File>::roles().reg(self as usize, mode.id());
        R::from_id(id).filter(|_| Tables::<R::File>::existence().exists(id, mode.id()))
    }
}

/// Writes its key in a block: `stack_pointer`.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(ROLES[*self as usize])
    }
}
