//! Masks of lanes.

use crate::RegisterFile;
use crate::collections::bits::{Bits, set_operations};
use crate::queries::internals::{LaneBits, Tables};
use crate::tables::{HasTables, Row};
use core::{fmt, iter};

/// A set of lanes: which bit positions of a register are meant.
///
/// A lane is a range of bit positions that no index cuts. Positions count from the start of
/// whichever register is asked, so `idx.lanes()` says where a part lies within `reg.lanes()`. The
/// hidden bits of a scalable register have a lane of their own. A file may have more than 64 lanes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LaneMask<F: RegisterFile>(pub(crate) Bits<LaneBits<F>>);

set_operations!(LaneMask);

impl<F: RegisterFile> LaneMask<F> {
    /// Every lane of the register file.
    #[inline]
    pub fn all() -> Self {
        Self(Bits::below(Tables::<F>::lanes().count() as usize))
    }

    #[doc(hidden)]
    #[inline]
    pub const fn from_table(halves: Row) -> Self {
        let mut bits = Bits::<LaneBits<F>>::EMPTY;
        let words = bits.words_mut();
        let mut at = 0;
        while at < halves.len && at / 2 < words.len() {
            words[at / 2] |= (halves.get(at) as u64) << (at % 2 * 32);
            at += 1;
        }
        Self(bits)
    }
}

/// Lists the lanes by number: `{0, 1, 4}`.
impl<F: RegisterFile> fmt::Debug for LaneMask<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lanes = iter::successors(self.0.next_from(0), |lane| self.0.next_from(lane + 1));
        f.debug_set().entries(lanes).finish()
    }
}

/// Writes the mask as one number, in which lane 0 is the lowest bit.
impl<F: RegisterFile> fmt::LowerHex for LaneMask<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = self.0.words().iter().rev().skip_while(|word| **word == 0);
        let prefix = if f.alternate() { "0x" } else { "" };
        write!(f, "{prefix}{:x}", words.next().unwrap_or(&0))?;
        words.try_for_each(|word| write!(f, "{word:016x}"))
    }
}
