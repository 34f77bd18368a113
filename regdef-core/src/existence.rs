//! Which registers a mode has.
//!
//! Other queries do not heed this: `order`, `first_free` and the parser answer for the whole file.
//!
//! ```
//! use regdef::existence::{exists_in, order_in, regs_in};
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
//! assert_eq!(order_in(Class::Gpr, embedded).next(), Some(Reg::X15));
//! ```

use crate::tables::HasTables;
use crate::{Enumerated, FileMode, RegSet, Register, RegisterClass, RegisterFile};

/// Whether `mode` has `reg`: its `exists` says so, and so do those of its parts and, for a view,
/// its owner.
#[inline]
pub fn exists_in<R: Register>(reg: R, mode: <R::File as RegisterFile>::Mode) -> bool {
    R::File::__existence().exists(reg.id(), mode.id())
}

/// Every register that `mode` has.
pub fn regs_in<F: RegisterFile>(mode: F::Mode) -> RegSet<F> {
    F::Reg::all().iter().copied().filter(|reg| exists_in(*reg, mode)).collect()
}

/// The allocation order of `class` in `mode`, without the registers that the mode lacks.
#[inline]
pub fn order_in<C: RegisterClass>(
    class: C,
    mode: <C::File as RegisterFile>::Mode,
) -> impl Iterator<Item = <C::File as RegisterFile>::Reg> + Clone {
    class.order_in(mode).iter().copied().filter(move |reg| exists_in(*reg, mode))
}
