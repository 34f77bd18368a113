//! What back ends do with registers, written once for every file: splits, pressure, and tuples as a
//! base and a count.

pub mod banks;
pub(crate) mod chain;
mod consecutive;
mod cover;
mod pressure;
mod split;

pub use consecutive::{from_base_and_count, to_base_and_count};
pub use pressure::{Pressure, PressureSet, PressureSets};
pub use split::{Piece, Pieces, SplitError, split, split_lanes};
