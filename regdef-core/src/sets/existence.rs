//! Which registers a mode has.
//!
//! Every query that takes a mode and answers with registers gives only these.
//!
//! ```
//! use regdef::existence::{exists_in, regs_in};
//!
//! regdef::register_file! {
//!     struct Rv;
//!     mode Base { I, E }
//!     reg X[0..32] { bits = 32, exists = match Base { I => true, E => n < 16 } }
//!     class Gpr { regs = X.rev() }
//! }
//!
//! let embedded = Mode::DEFAULT.with_base(Base::E);
//! assert!(!exists_in(Reg::X16, embedded));
//! assert_eq!(regs_in::<Rv>(embedded).count(), 16);
//! assert_eq!(Class::Gpr.order_in(embedded)[0], Reg::X15);
//! ```

use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::{Enumerated, FileMode, RegSet, Register, RegisterFile, UnitSet};

/// Whether `mode` has `reg`: its `exists` says so, and so do those of its parts and, for a view,
/// its owner.
#[inline]
pub fn exists_in<R: Register>(reg: R, mode: <R::File as RegisterFile>::Mode) -> bool {
    Tables::<R::File>::existence().exists(reg.id(), mode.id())
}

/// Every register that `mode` has.
pub fn regs_in<F: RegisterFile>(mode: F::Mode) -> RegSet<F> {
    F::Reg::all().iter().copied().filter(|reg| exists_in(*reg, mode)).collect()
}

/// The storage of the registers that `mode` has. It looks at every register, so keep the answer.
pub fn units_in<F: RegisterFile>(mode: F::Mode) -> UnitSet<F> {
    F::Reg::all().iter().copied().filter(|reg| exists_in(*reg, mode)).collect()
}
