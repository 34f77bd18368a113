//! What generic code needs of a file and users must not see: its tables, and the sizes of its sets
//! and buffers. All of it is behind one hidden type, so it takes no name from a user's own traits.

use super::RegisterFile;
use crate::collections::bits::Words;
use crate::collections::space::Space;
use crate::tables::{Edges, HasTables};
use core::marker::PhantomData;

/// The type that hands out the tables of `F`.
pub type Tables<F> = <F as RegisterFile>::__Internals;

macro_rules! declare_internals {
    ($($(#[$doc:meta])* $name:ident: $bound:ident,)*) => {
        /// What the file `F` has beside its tables.
        pub trait Internals<F: RegisterFile>: HasTables + 'static {
            $($(#[$doc])* type $name: $bound;)*

            /// The addresses that are 1 at reset. A `const fn` cannot ask a trait's function.
            const ONES: Edges;

            /// The cells of the table of members, as registers.
            fn member_cells() -> &'static [F::Reg];

            /// The cells of the table of value types, as value types.
            fn type_cells() -> &'static [F::ValueType];
        }

        $($(#[$doc])* pub(crate) type $name<F> = <Tables<F> as Internals<F>>::$name;)*
    };
}

declare_internals! {
    /// A bit for each lane.
    LaneBits: Words,
    /// A bit for each register.
    RegBits: Words,
    /// A bit for each unit.
    UnitBits: Words,
    /// Room for any one register and all its sub-registers.
    PartSpace: Space,
    /// Room for the disjoint pieces of any one register.
    PieceSpace: Space,
    /// Twice that room.
    StepSpace: Space,
    /// Room for exactly the pressure sets.
    PressureSpace: Space,
    /// Room for exactly the bytes of a state.
    StateSpace: Space,
    /// Room for exactly the classes.
    ClassSpace: Space,
    /// Room for exactly the units, and so for any registers that do not overlap.
    UnitSpace: Space,
    /// The flat state at reset.
    ResetImage: Image,
}

/// The bytes of a state, and their values at reset.
pub trait Image {
    /// An array of bytes.
    type Bytes: AsRef<[u8]> + AsMut<[u8]> + Copy + Send + Sync;
    /// Their values.
    const AT_RESET: Self::Bytes;
}

/// The `Image` of `F`, of `N` bytes. It is generic so that rustc evaluates it only where it is used.
#[derive(Debug)]
pub struct ImageOf<F, const N: usize>(PhantomData<F>);

impl<F: RegisterFile, const N: usize> Image for ImageOf<F, N> {
    type Bytes = [u8; N];

    const AT_RESET: [u8; N] = {
        let mut bytes = [0; N];
        Tables::<F>::ONES.set_in(&mut bytes);
        bytes
    };
}
