//! The moves that are still to be made, and which of them wait for which.

use super::offer::{MoveId, Need};
use crate::collections::space::List;
use crate::{Register, RegisterFile};
use core::ops::Deref;

/// A move that is still to be made.
#[derive(Clone, Copy)]
pub(super) struct Transfer<F: RegisterFile> {
    pub dst: F::Reg,
    pub src: F::Reg,
    pub by: MoveId,
    /// What any other way to make it must take: as much as its first move did.
    pub need: Need,
    /// How many transfers, this one included, have yet to read something that `dst` overlaps.
    readers: u32,
    /// What `readers` would be, during a dry run.
    trial_readers: u32,
    /// Whether it is on the cycle that is being broken.
    pub is_marked: bool,
}

impl<F: RegisterFile> Transfer<F> {
    #[inline]
    pub fn new(dst: F::Reg, src: F::Reg, by: MoveId, need: Need) -> Self {
        Self { dst, src, by, need, readers: 0, trial_readers: 0, is_marked: false }
    }

    /// Fills the room for transfers.
    #[inline]
    pub fn blank(reg: F::Reg) -> Self {
        Self::new(reg, reg, MoveId(0), Need::ANY_WIDTH)
    }
}

/// Transfers whose destinations are disjoint, with their counts of readers kept up to date.
pub(super) struct Pending<'a, F: RegisterFile>(List<'a, Transfer<F>>);

impl<'a, F: RegisterFile> Pending<'a, F> {
    pub fn new(transfers: List<'a, Transfer<F>>) -> Self {
        let mut pending = Self(transfers);
        (0..pending.len()).for_each(|at| pending.count_read(pending[at].src, 1));
        pending
    }

    fn count_read(&mut self, src: F::Reg, change: i32) {
        for waiting in self.0.iter_mut().filter(|waiting| waiting.dst.overlaps(src)) {
            waiting.readers = waiting.readers.wrapping_add_signed(change);
        }
    }

    pub fn push(&mut self, transfer: Transfer<F>) {
        let readers = self.iter().filter(|other| other.src.overlaps(transfer.dst)).count() as u32;
        self.0.push(Transfer { readers, ..transfer });
        self.count_read(transfer.src, 1);
    }

    pub fn remove(&mut self, at: usize) -> Transfer<F> {
        let transfer = self.0.remove(at);
        self.count_read(transfer.src, -1);
        transfer
    }

    /// Has the transfer `at` read `src` instead, with the move `by`.
    pub fn redirect(&mut self, at: usize, src: F::Reg, by: MoveId) {
        self.count_read(self[at].src, -1);
        self.0[at].src = src;
        self.0[at].by = by;
        self.count_read(src, 1);
    }

    /// Takes out the first transfer that overwrites nothing that is still to be read.
    pub fn take_ready(&mut self) -> Option<Transfer<F>> {
        let at = self.iter().position(|transfer| transfer.readers == 0)?;
        Some(self.remove(at))
    }

    /// Whether the transfer `saved` would get its turn with no more help, once its source were
    /// somewhere safe.
    pub fn resolves_by_saving(&mut self, saved: usize) -> bool {
        const MADE: u32 = u32::MAX;
        self.0.iter_mut().for_each(|transfer| transfer.trial_readers = transfer.readers);
        let mut read = self[saved].src;
        loop {
            let waiting = self.0.iter_mut().filter(|transfer| transfer.trial_readers != MADE);
            waiting
                .filter(|transfer| transfer.dst.overlaps(read))
                .for_each(|it| it.trial_readers -= 1);
            match self.iter().position(|transfer| transfer.trial_readers == 0) {
                Some(at) if at != saved => {
                    read = self[at].src;
                    self.0[at].trial_readers = MADE;
                }
                next => return next.is_some(),
            }
        }
    }

    /// Marks the transfers of one cycle, and gives one of them. None may be ready.
    pub fn mark_cycle(&mut self) -> Transfer<F> {
        // Each waits for another, so a walk from any of them comes round.
        let mut at = 0;
        for _ in ["onto the cycle", "around it"] {
            self.mark_all(false);
            while !self[at].is_marked {
                self.0[at].is_marked = true;
                let dst = self[at].dst;
                let reader = self.iter().position(|other| other.src.overlaps(dst));
                at = reader.expect("a transfer that is not ready should have a reader");
            }
        }
        self[at]
    }

    pub fn mark_all(&mut self, is_marked: bool) {
        self.0.iter_mut().for_each(|transfer| transfer.is_marked = is_marked);
    }
}

impl<F: RegisterFile> Deref for Pending<'_, F> {
    type Target = [Transfer<F>];

    #[inline]
    fn deref(&self) -> &[Transfer<F>] {
        &self.0
    }
}
