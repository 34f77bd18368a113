//! Registers that are some bits of another, and have no storage of their own.
//!
//! ```
//! use regdef::State;
//! use regdef::views::View;
//!
//! regdef::register_file! {
//!     struct Fpu;
//!     reg FCSR { bits = 32 }
//!     reg FRM { bits = 32, view = FCSR.bits(5..8) }
//! }
//!
//! let view = View::of(Reg::FRM).unwrap();
//! let slice = view.slices().next().unwrap();
//! assert_eq!((view.owner(), slice.in_view, slice.in_owner), (Reg::FCSR, 0..3, 5..8));
//!
//! let mut state = State::<Fpu>::new();
//! state.set(Reg::FRM, 0xff).unwrap();
//! assert_eq!([Reg::FRM, Reg::FCSR].map(|reg| state.get(reg)), [Ok(0x07), Ok(0xe0)]);
//! ```

use super::iter::BitRanges;
use crate::Register;
use crate::queries::internals::Tables;
use crate::tables::{HasTables, Row};
use core::iter::FusedIterator;
use core::ops::Range;

/// Where the bits of a view lie. Those of its bits that are in no slice read as zero.
#[derive(Clone, Debug)]
pub struct View<R> {
    owner: R,
    slices: Slices,
}

impl<R: Register> View<R> {
    /// The view that `reg` is, if it is one.
    #[inline]
    pub fn of(reg: R) -> Option<Self> {
        let (owner, cells) = Tables::<R::File>::views().get(reg.id())?;
        Some(Self { owner: R::from_id(owner)?, slices: Slices { cells } })
    }
}

impl<R: Copy> View<R> {
    pub(crate) fn new(owner: R, slices: Slices) -> Self {
        Self { owner, slices }
    }

    /// The register whose bits these are. For a view of a view, it is that one's owner.
    #[inline]
    pub fn owner(&self) -> R {
        self.owner
    }

    /// The bits that the view has, its lowest first.
    #[inline]
    pub fn slices(&self) -> Slices {
        self.slices.clone()
    }
}

/// Bits that are neighbours both in a view and in its owner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slice {
    /// Their positions in the view.
    pub in_view: Range<u32>,
    /// Their positions in the owner.
    pub in_owner: Range<u32>,
}

/// The slices of a view: see [`View::slices`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Slices {
    cells: Row,
}

impl Iterator for Slices {
    type Item = Slice;

    #[inline]
    fn next(&mut self) -> Option<Slice> {
        let [in_view, in_owner, len] = self.cells.take()?;
        Some(Slice { in_view: in_view..in_view + len, in_owner: in_owner..in_owner + len })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cells.len / 3, Some(self.cells.len / 3))
    }
}

impl ExactSizeIterator for Slices {}
impl FusedIterator for Slices {}

/// Whether `reg` is a view.
#[inline]
pub(crate) fn is_view<R: Register>(reg: R) -> bool {
    Tables::<R::File>::views().get(reg.id()).is_some()
}

/// Bits that are neighbours both in a register and in the flat state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub position: u32,
    pub address: u32,
    pub len: u32,
}

impl Stretch {
    #[inline]
    pub fn addresses(self) -> Range<u32> {
        self.address..self.address + self.len
    }

    /// The positions of those of its bits that have `addresses`.
    #[inline]
    pub fn positions_of(self, addresses: Range<u32>) -> Range<u32> {
        let start = self.position + (addresses.start - self.address);
        start..start + (addresses.end - addresses.start)
    }
}

/// [`Register::storage`], with the position of each range. Only a view skips positions.
#[derive(Clone)]
pub(crate) struct Stretches {
    ranges: BitRanges,
    /// What is left of the current range.
    addresses: Range<u32>,
    /// The positions that follow without a gap.
    positions: Range<u32>,
    slices: Option<Slices>,
}

impl Stretches {
    #[inline]
    pub fn of<R: Register>(reg: R) -> Self {
        let slices = View::of(reg).map(|view| view.slices);
        let positions = if slices.is_some() { 0..0 } else { 0..u32::MAX };
        Self { ranges: reg.storage(), addresses: 0..0, positions, slices }
    }
}

impl Iterator for Stretches {
    type Item = Stretch;

    #[inline]
    fn next(&mut self) -> Option<Stretch> {
        if self.addresses.is_empty() {
            self.addresses = self.ranges.next()?;
        }
        if self.positions.is_empty() {
            self.positions = self.slices.as_mut()?.next()?.in_view;
        }
        let len = self.addresses.len().min(self.positions.len()) as u32;
        let stretch =
            Stretch { position: self.positions.start, address: self.addresses.start, len };
        self.addresses.start += len;
        self.positions.start += len;
        Some(stretch)
    }
}
