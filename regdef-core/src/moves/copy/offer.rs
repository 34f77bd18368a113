//! Finds the target's instruction for two registers.
//!
//! A class may be narrower than its members, as x86's `FR32` is, and its instructions then leave
//! bits behind. One of those is taken only where nothing takes all the bits.

use super::Copier;
use super::pending::Transfer;
use crate::queries::nesting::{is_full_width, prefer_full_width};
use crate::{Register, RegisterClass, RegisterFile};

/// A position among the target's moves.
#[derive(Clone, Copy)]
pub(super) struct MoveId(pub usize);

/// How many of the low bits of its registers an instruction takes, or must take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Need(u32);

impl Need {
    pub const ANY_WIDTH: Self = Self(0);
    pub const ALL_BITS: Self = Self(u32::MAX);

    /// What an instruction on `class` takes of its member `reg`.
    #[inline]
    pub fn met_by<R: Register>(class: <R::File as RegisterFile>::Class, reg: R) -> Self {
        if is_full_width(class, reg) { Self::ALL_BITS } else { Self(class.bits()) }
    }
}

impl<F: RegisterFile> Copier<'_, F> {
    /// `dst <- src`, which are equally wide, in one move that meets `need`.
    #[inline]
    pub(super) fn find_move(&self, dst: F::Reg, src: F::Reg, need: Need) -> Option<Transfer<F>> {
        let offers = self.moves.iter().enumerate().filter_map(|(at, by)| {
            let fits = by.dst.contains(dst) && by.src.contains(src);
            let taken = fits.then(|| Need::met_by(by.dst, dst).min(Need::met_by(by.src, src)))?;
            (taken >= need).then(|| Transfer::new(dst, src, MoveId(at), taken))
        });
        prefer_full_width(offers, |transfer| transfer.need == Need::ALL_BITS)
    }

    /// The class in which `a` and `b`, which are equally wide, can be swapped.
    pub(super) fn find_swap(&self, a: F::Reg, b: F::Reg) -> Option<F::Class> {
        let holders = self.swaps.iter().filter(|class| class.contains(a) && class.contains(b));
        prefer_full_width(holders.copied(), |class| is_full_width(class, a))
    }
}
