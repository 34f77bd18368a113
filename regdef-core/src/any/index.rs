//! The handle of a sub-register index.

use super::AnyFile;
use super::forward::{Answer, Argument, Own, forward, handle};
use crate::queries::iter::BitRanges;
use crate::tables::Runs;
use crate::{Enumerated, RegisterFile, SubRegIndex};

handle! {
    /// A sub-register index of any file. `Debug` writes its name.
    AnySubIdx: SubRegIndex as SubIdx, Enumerated::from_id
}

forward! {
    AnySubIdx: SubRegIndex, indices: IndexQueries;
    pub fn bits() -> u32;
    pub fn offset() -> Option<u32>;
    pub fn ranges() -> BitRanges, else BitRanges::new(Runs::EMPTY);
    pub fn is_scalable() -> bool;
    pub fn is_inferred() -> bool;
    pub fn compose(inner: AnySubIdx) -> Option<AnySubIdx>;
}
