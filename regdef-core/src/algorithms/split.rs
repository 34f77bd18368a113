//! Splitting a register into the pieces that a target can spill or reload.

use super::cover::{Candidate, Cover};
use crate::collections::space::{Queue, queue_iterator};
use crate::queries::internals::PieceSpace;
use crate::{LaneMask, Register, RegisterFile};
use core::fmt;

/// Covers `reg` with the fewest members of `classes` that are `reg` or its sub-registers.
///
/// Every bit is in exactly one piece, the hidden bits of a scalable register too. To keep pieces
/// aligned, give classes that have only the aligned tuples.
///
/// A class that is narrower than its members serves only where no class takes all their bits.
///
/// Where scattered pieces are on offer, such as `D0_D2` in `Q0_Q1`, the fewest are searched for.
/// After a million steps, the search settles for the best cover that it has found.
///
/// # Errors
///
/// If no such pieces make up `reg`.
pub fn split<R: Register>(
    reg: R,
    classes: &[<R::File as RegisterFile>::Class],
) -> Result<Pieces<R::File>, SplitError<R::File>> {
    split_lanes(reg, reg.lanes(), classes)
}

/// Like [`split`], but covers only the `live` lanes of `reg`.
///
/// No piece has a dead lane, since another value may be there. Lanes that `reg` lacks are ignored.
///
/// # Errors
///
/// If no members of `classes` make up exactly those lanes.
pub fn split_lanes<R: Register>(
    reg: R,
    live: LaneMask<R::File>,
    classes: &[<R::File as RegisterFile>::Class],
) -> Result<Pieces<R::File>, SplitError<R::File>> {
    Cover::<R::File>::new(reg, live).solve(classes, |chosen| Pieces::lay_out(chosen, classes))
}

/// One piece of a [`split`] register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece<F: RegisterFile> {
    /// The piece itself.
    pub reg: F::Reg,
    /// Where it lies in the whole, or `None` if it is the whole.
    pub idx: Option<F::SubIdx>,
    /// The first of the given classes that holds it and is as wide, or else that holds it.
    pub class: F::Class,
    /// Where it goes in a spill slot, in bytes: see [`Pieces::is_image`]. Scalable pieces count at
    /// their minimum size.
    pub offset: u32,
}

/// The pieces of a [`split`] register, lowest first.
#[derive(Clone)]
#[must_use]
pub struct Pieces<F: RegisterFile> {
    queue: Queue<PieceSpace<F>, Piece<F>>,
    is_image: bool,
    slot_bytes: u32,
}

queue_iterator!(Pieces, Piece);

impl<F: RegisterFile> Pieces<F> {
    fn lay_out(chosen: &[Candidate<F>], classes: &[F::Class]) -> Self {
        let is_image = chosen.iter().all(|piece| piece.offset.is_some_and(|bit| bit % 8 == 0));
        let mut pieces =
            Self { queue: Queue::with_capacity(chosen.len()), is_image, slot_bytes: 0 };
        for &Candidate { class, idx, reg, offset, .. } in chosen {
            let offset = offset.filter(|_| is_image).map_or(pieces.slot_bytes, |bit| bit / 8);
            pieces.queue.push(Piece { reg, idx, class: classes[class], offset });
            pieces.slot_bytes = offset + reg.bits().div_ceil(8);
        }
        pieces
    }

    /// Whether each piece's offset is that of its bits in the register, with the gaps of a spaced
    /// tuple closed. Any two such splits agree, so one can reload what another spilled.
    ///
    /// This is so unless a piece is scattered, or starts inside a byte. Then the pieces lie end to
    /// end, each from a new byte, and only the same split reads them back.
    #[inline]
    pub fn is_image(&self) -> bool {
        self.is_image
    }

    /// How many bytes of a spill slot the pieces reach.
    #[inline]
    pub fn slot_bytes(&self) -> u32 {
        self.slot_bytes
    }
}

/// Why a register cannot be [`split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SplitError<F: RegisterFile> {
    /// Some storage is in no piece that may be used.
    NoPiece {
        /// The register to split.
        reg: F::Reg,
        /// Where that storage is: `reg`, or one of its sub-registers.
        part: F::Reg,
    },
    /// All the storage is in some piece, but those pieces overlap however they are chosen.
    NoExactCover {
        /// The register to split.
        reg: F::Reg,
    },
    /// The search among scattered pieces reached its limit before it found any cover.
    TooIrregular {
        /// The register to split.
        reg: F::Reg,
    },
}

impl<F: RegisterFile> fmt::Display for SplitError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::NoPiece { reg, .. } | Self::NoExactCover { reg } | Self::TooIrregular { reg }) =
            self;
        write!(f, "cannot split `{reg}`: ")?;
        match self {
            Self::NoPiece { part, .. } => write!(f, "no piece of the given classes fits `{part}`"),
            Self::NoExactCover { .. } => f.write_str("the pieces that it needs overlap"),
            Self::TooIrregular { .. } => f.write_str("there are too many scattered pieces to try"),
        }
    }
}

impl<F: RegisterFile> core::error::Error for SplitError<F> {}
