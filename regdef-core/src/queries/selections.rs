//! Registers that stand for others, as a machine's state selects: banks, windows and stacks.
//!
//! ```
//! use regdef::machine::Machine;
//! use regdef::prelude::*;
//! use regdef::selections::Selection;
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     reg IS_KERNEL { bits = 1 }
//!     reg USP { bits = 32 }
//!     reg SSP { bits = 32 }
//!     reg SP { bits = 32, selects = [USP, SSP], by = IS_KERNEL }
//! }
//!
//! let selection = Selection::of(Reg::SP).unwrap();
//! assert!(selection.fields().eq([Reg::IS_KERNEL]));
//! assert!(selection.choices().eq([Some(Reg::USP), Some(Reg::SSP)]));
//! assert!(Reg::SP.overlaps(Reg::USP) && !Reg::USP.overlaps(Reg::SSP));
//!
//! let mut cpu = Machine::<Cpu>::new();
//! cpu.write(Reg::IS_KERNEL, true);
//! cpu.write(Reg::SP, 0x8000);
//! assert_eq!((cpu.selected(Reg::SP), cpu.read::<u32>(Reg::SSP)), (Some(Reg::SSP), 0x8000));
//! ```

use crate::Register;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use core::fmt;
use core::marker::PhantomData;

/// What a selected register can stand for, and what decides.
#[derive(Clone, Copy)]
pub struct Selection<R> {
    pub(crate) row: usize,
    file: PhantomData<R>,
}

impl<R: Register> Selection<R> {
    /// That of `reg`, if its item has `selects`.
    #[inline]
    pub fn of(reg: R) -> Option<Self> {
        Some(Self { row: Tables::<R::File>::selections().row_of(reg.id())?, file: PhantomData })
    }

    /// The registers of its `by`.
    pub fn fields(self) -> impl ExactSizeIterator<Item = R> + Clone {
        let row = Tables::<R::File>::selections().fields.row(self.row);
        (0..row.len).map(move |at| R::all()[row.get(at) as usize])
    }

    /// What it stands for at each value of its fields. Those lie side by side in a position here, the
    /// first lowest.
    pub fn choices(self) -> impl ExactSizeIterator<Item = Option<R>> + Clone {
        let row = Tables::<R::File>::selections().choices.row(self.row);
        (0..row.len).map(move |at| Some(R::all()[row.get(at).checked_sub(1)? as usize]))
    }
}

impl<R: Register> fmt::Debug for Selection<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.choices()).finish()
    }
}

/// Whether any bit of `reg` is in a selected register.
pub(crate) fn has_selected_bits<R: Register>(reg: R) -> bool {
    let table = Tables::<R::File>::selections();
    !table.is_empty()
        && reg.storage().any(|bits| {
            table
                .stand_in_from(bits.start as usize)
                .is_some_and(|next| next.addresses.start < bits.end as usize)
        })
}
