//! The moves that are still to be made, and which of them wait for which.

use super::buckets::Buckets;
use super::offer::{MoveId, Need};
use crate::collections::space::{Buffer, List, Space};
use crate::{Register, RegisterFile, UnitSet};
use core::ops::Index;

/// A move that is still to be made.
#[derive(Clone, Copy)]
pub(super) struct Transfer<F: RegisterFile> {
    pub dst: F::Reg,
    pub src: F::Reg,
    pub by: MoveId,
    /// What any other way to make it must take: as much as its first move did.
    pub need: Need,
    /// Whether it is on the cycle that is being broken.
    pub is_marked: bool,
}

impl<F: RegisterFile> Transfer<F> {
    #[inline]
    pub fn new(dst: F::Reg, src: F::Reg, by: MoveId, need: Need) -> Self {
        Self { dst, src, by, need, is_marked: false }
    }

    /// Fills the room for transfers.
    #[inline]
    pub fn blank(reg: F::Reg) -> Self {
        Self::new(reg, reg, MoveId(0), Need::ANY_WIDTH)
    }
}

/// How long a transfer has to wait.
#[derive(Clone, Copy, Default)]
struct Wait {
    is_made: bool,
    /// How many transfers, this one included, have yet to read something that `dst` overlaps.
    readers: u32,
}

/// Transfers whose destinations are disjoint, with their counts of readers kept up to date. One that
/// is made keeps its position, so that each change costs only what it touches.
pub(super) struct Pending<'a, F: RegisterFile, S: Space> {
    transfers: List<'a, Transfer<F>>,
    waits: Buffer<S, Wait>,
    by_dst: Buckets<S>,
    by_src: Buckets<S>,
    /// A bit for each transfer that has no readers.
    ready: Buffer<S, u64>,
    /// All before this one are made.
    first: usize,
    /// The destinations.
    doomed: UnitSet<F>,
}

impl<'a, F: RegisterFile, S: Space> Pending<'a, F, S> {
    pub fn new(transfers: List<'a, Transfer<F>>) -> Self {
        let len = transfers.len();
        let mut pending = Self {
            waits: Buffer::filled(len, Wait::default()),
            by_dst: Buckets::new(len),
            by_src: Buckets::new(len),
            ready: Buffer::filled(len.div_ceil(64), 0),
            first: 0,
            doomed: transfers.iter().map(|transfer| transfer.dst).collect(),
            transfers,
        };
        for at in 0..len {
            pending.by_dst.insert(at, pending[at].dst);
            pending.ready[at / 64] |= 1 << (at % 64);
        }
        (0..len).for_each(|at| pending.start_reading(at));
        pending
    }

    /// Gives back the transfers that are not made, in order.
    pub fn into_list(mut self) -> List<'a, Transfer<F>> {
        let mut waits = self.waits.iter();
        self.transfers.retain(|_| waits.next().is_some_and(|wait| !wait.is_made));
        self.transfers
    }

    pub fn is_empty(&self) -> bool {
        self.first == self.transfers.len()
    }

    /// The first transfer from `from` on that is not made.
    pub fn next_from(&self, from: usize) -> Option<usize> {
        (from.max(self.first)..self.transfers.len()).find(|at| !self.waits[*at].is_made)
    }

    /// Those that are not made, in order.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        core::iter::successors(self.next_from(0), |at| self.next_from(at + 1))
    }

    /// Those that have yet to read something that `reg` overlaps, in no order.
    pub fn readers_of(&self, reg: F::Reg) -> impl Iterator<Item = usize> + Clone {
        self.by_src.near(reg).filter(move |at| self[*at].src.overlaps(reg))
    }

    /// Whether all of `reg` is to be overwritten.
    pub fn is_doomed(&self, reg: F::Reg) -> bool {
        self.doomed.covers(reg)
    }

    fn count_read(&mut self, src: F::Reg, change: i32) {
        for at in self.by_dst.near(src).filter(|at| self.transfers[*at].dst.overlaps(src)) {
            let readers = &mut self.waits[at].readers;
            *readers = readers.wrapping_add_signed(change);
            self.ready[at / 64] &= !(1 << (at % 64));
            self.ready[at / 64] |= u64::from(*readers == 0) << (at % 64);
        }
    }

    fn start_reading(&mut self, at: usize) {
        self.by_src.insert(at, self[at].src);
        self.count_read(self[at].src, 1);
    }

    fn stop_reading(&mut self, at: usize) {
        self.by_src.remove(at, self[at].src);
        self.count_read(self[at].src, -1);
    }

    pub fn remove(&mut self, at: usize) -> Transfer<F> {
        let transfer = self[at];
        self.by_dst.remove(at, transfer.dst);
        self.doomed.remove(transfer.dst);
        self.ready[at / 64] &= !(1 << (at % 64));
        self.waits[at].is_made = true;
        self.first = self.next_from(0).unwrap_or(self.transfers.len());
        self.stop_reading(at);
        transfer
    }

    /// Has the transfer `at` read `src` instead, with the move `by`.
    pub fn redirect(&mut self, at: usize, src: F::Reg, by: MoveId) {
        self.stop_reading(at);
        self.transfers[at].src = src;
        self.transfers[at].by = by;
        self.start_reading(at);
    }

    /// Takes out the first transfer that overwrites nothing that is still to be read.
    pub fn take_ready(&mut self) -> Option<Transfer<F>> {
        let words = &self.ready[..self.transfers.len().div_ceil(64)];
        let word = words.iter().position(|word| *word != 0)?;
        Some(self.remove(64 * word + words[word].trailing_zeros() as usize))
    }

    /// Whether the transfer `saved` would get its turn with no more help, once its source were
    /// somewhere safe. None may be ready. `freed` has room for every transfer.
    pub fn resolves_by_saving(&mut self, saved: usize, freed: &mut [usize]) -> bool {
        let mut freed = List::new(freed);
        freed.push(saved);
        let mut read = 0;
        while read < freed.len() && self.waits[saved].readers > 0 {
            let src = self[freed[read]].src;
            read += 1;
            for at in self.by_dst.near(src).filter(|at| self.transfers[*at].dst.overlaps(src)) {
                self.waits[at].readers -= 1;
                if self.waits[at].readers == 0 && at != saved {
                    freed.push(at);
                }
            }
        }
        let resolves = self.waits[saved].readers == 0;
        freed[..read].iter().for_each(|at| self.count_read(self[*at].src, 1));
        resolves
    }

    /// Marks the transfers of one cycle, and gives one of them. None may be ready.
    pub fn mark_cycle(&mut self) -> Transfer<F> {
        // Each waits for another, so a walk from any of them comes round.
        let mut at = self.first;
        for _ in ["onto the cycle", "around it"] {
            self.mark_all(false);
            while !self[at].is_marked {
                self.transfers[at].is_marked = true;
                let reader = self.readers_of(self[at].dst).min();
                at = reader.expect("a transfer that is not ready should have a reader");
            }
        }
        self[at]
    }

    pub fn mark_all(&mut self, is_marked: bool) {
        self.transfers.iter_mut().for_each(|transfer| transfer.is_marked = is_marked);
    }
}

impl<F: RegisterFile, S: Space> Index<usize> for Pending<'_, F, S> {
    type Output = Transfer<F>;

    #[inline]
    fn index(&self, at: usize) -> &Transfer<F> {
        &self.transfers[at]
    }
}
