//! Finds the target's instruction for two registers.
//!
//! A class may be narrower than its members, as x86's `FR32` is, and its instructions then leave
//! bits behind. One of those is taken only where nothing takes all the bits.

use super::Copier;
use super::pending::Transfer;
use crate::algorithms::nesting::{is_full_width, prefer_full_width};
use crate::{RegisterClass, RegisterFile};

/// A position among the target's moves.
#[derive(Clone, Copy)]
pub(super) struct MoveId(pub usize);

/// How much of its registers an instruction must take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    AllBits,
    AnyWidth,
}

impl Need {
    #[inline]
    pub fn is_met(self, is_full_width: bool) -> bool {
        is_full_width || self == Self::AnyWidth
    }
}

impl<F: RegisterFile> Copier<'_, F> {
    /// `dst <- src`, which are equally wide, in one move.
    #[inline]
    pub(super) fn find_move(&self, dst: F::Reg, src: F::Reg, need: Need) -> Option<Transfer<F>> {
        let fits = |at: &usize| {
            let by = self.moves[*at];
            by.dst.contains(dst) && by.src.contains(src)
        };
        let takes_all = |at: usize| {
            let by = self.moves[at];
            is_full_width(by.dst, dst) && is_full_width(by.src, src)
        };
        let at = prefer_full_width((0..self.moves.len()).filter(fits), takes_all)?;
        let taken = if takes_all(at) { Need::AllBits } else { Need::AnyWidth };
        need.is_met(taken == Need::AllBits).then(|| Transfer::new(dst, src, MoveId(at), taken))
    }

    /// The class in which `a` and `b`, which are equally wide, can be swapped.
    pub(super) fn find_swap(&self, a: F::Reg, b: F::Reg) -> Option<F::Class> {
        let holders = self.swaps.iter().filter(|class| class.contains(a) && class.contains(b));
        prefer_full_width(holders.copied(), |class| is_full_width(class, a))
    }
}
