//! The pieces that are still to be made, and which of them wait for which.

use super::piece::Piece;
use crate::collections::space::{SmallList, Space};
use crate::moves::effects::any_above;
use crate::moves::{Place, Source};
use crate::{Register, RegisterFile, UnitSet};
use core::iter;
use core::ops::Index;

/// What is known of a piece.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    is_made: bool,
    /// How many pieces have yet to read something that it changes.
    pub readers: u32,
    /// A piece that has been made, and whose source overlaps this one's.
    pub copy: Option<usize>,
    pub is_on_cycle: bool,
    /// The piece from which a search for cycles came by.
    walk: Option<usize>,
}

/// Pieces with their counts of readers kept up to date. One that is made keeps its position, so that
/// each change costs only what it touches.
pub(super) struct Pending<F: RegisterFile, S: Space> {
    pieces: SmallList<S, Piece<F>>,
    pub waits: SmallList<S, Wait>,
    by_dst: Buckets<S>,
    by_src: Buckets<S>,
    /// A bit for each piece that has come to have no readers.
    ready: SmallList<S, u64>,
    /// How many are not made.
    pub left: usize,
    /// Their destinations.
    pub destinations: UnitSet<F>,
}

impl<F: RegisterFile, S: Space> Pending<F, S> {
    pub fn new(pieces: &[Piece<F>]) -> Self {
        let len = pieces.len();
        let sizes = pieces.iter().filter_map(|piece| match piece.dst {
            Place::Slot(slot) => slot.bytes.checked_ilog2(),
            Place::Reg(_) => None,
        });
        let shift = sizes.min().unwrap_or(0);
        let mut pending = Self {
            pieces: SmallList::filled(len, Piece::blank()),
            waits: SmallList::filled(len, Wait::default()),
            by_dst: Buckets::new(len, shift),
            by_src: Buckets::new(len, shift),
            ready: SmallList::filled(len.div_ceil(64), 0),
            left: len,
            destinations: pieces.iter().filter_map(|piece| piece.dst.reg()).collect(),
        };
        for (at, piece) in pieces.iter().enumerate() {
            pending.pieces[at] = *piece;
            pending.by_dst.insert(at, piece.dst.into());
            pending.ready[at / 64] |= 1 << (at % 64);
        }
        for at in 0..len {
            pending.start_reading(at);
        }
        pending
    }

    /// The first piece from `from` on that is not made.
    pub fn next_from(&self, from: usize) -> Option<usize> {
        (from..self.waits.len()).find(|at| !self.waits[*at].is_made)
    }

    /// Those that are not made, in order.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        iter::successors(self.next_from(0), |at| self.next_from(at + 1))
    }

    /// Those that have yet to read something that a write of `written` changes, in no order.
    pub fn readers_of(&self, written: Place<F>) -> impl Iterator<Item = usize> {
        self.by_src.near(written.into()).filter(move |at| self[*at].is_changed_by(written))
    }

    /// Those that change the source of the piece `at`, and so wait for it.
    pub fn waiting_for(&self, at: usize) -> impl Iterator<Item = usize> {
        self.by_dst.writers(&self.pieces, at)
    }

    fn count_read(&mut self, at: usize, change: i32) {
        for writer in self.by_dst.writers(&self.pieces, at) {
            let readers = &mut self.waits[writer].readers;
            *readers = readers.wrapping_add_signed(change);
            self.ready[writer / 64] &= !(1 << (writer % 64));
            self.ready[writer / 64] |= u64::from(*readers == 0) << (writer % 64);
        }
    }

    fn start_reading(&mut self, at: usize) {
        self.by_src.insert(at, watched(&self[at]));
        self.count_read(at, 1);
    }

    fn stop_reading(&mut self, at: usize) {
        self.by_src.remove(at, watched(&self[at]));
        self.count_read(at, -1);
    }

    /// Notes that the piece `at` is made. If `is_readable`, others may read its value there.
    pub fn finish(&mut self, at: usize, is_readable: bool) {
        let Piece { dst, src, .. } = self[at];
        self.by_dst.remove(at, dst.into());
        if let Place::Reg(reg) = dst {
            self.destinations.remove(reg);
        }
        self.ready[at / 64] &= !(1 << (at % 64));
        self.waits[at].is_made = true;
        self.left -= 1;
        self.stop_reading(at);
        let Some(src) = src.place().filter(|_| is_readable) else { return };
        let near = self.by_src.near(src.into());
        for other in near.filter(|other| self.pieces[*other].is_changed_by(src)) {
            // A register is the better copy.
            let copy = &mut self.waits[other].copy;
            if copy.is_none() || dst.reg().is_some() {
                *copy = Some(at);
            }
        }
    }

    /// Replaces the piece `at` with `piece`, which reads its value somewhere else.
    pub fn redirect(&mut self, at: usize, piece: Piece<F>) {
        self.stop_reading(at);
        self.pieces[at] = piece;
        self.waits[at].copy = None;
        self.ready[at / 64] |= u64::from(self.waits[at].readers == 0) << (at % 64);
        self.start_reading(at);
    }

    /// The first piece that has come to overwrite nothing that is still to be read. It is given once.
    pub fn take_ready(&mut self) -> Option<usize> {
        let (word, bits) = self.ready.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
        let bit = bits.trailing_zeros() as usize;
        *bits &= !(1 << bit);
        Some(64 * word + bit)
    }

    /// Whether the piece `parked` would get its turn with no more help, once its source were
    /// somewhere safe.
    pub fn resolves_by_parking(&mut self, parked: usize) -> bool {
        let (mut freed, mut read) = (SmallList::<S, usize>::filled(1, parked), 0);
        while read < freed.len() && self.waits[parked].readers > 0 {
            let at = freed[read];
            read += 1;
            for writer in self.by_dst.writers(&self.pieces, at) {
                self.waits[writer].readers -= 1;
                if self.waits[writer].readers == 0 && writer != parked {
                    freed.push(writer);
                }
            }
        }
        let resolves = read > 0 && self.waits[parked].readers == 0;
        for &at in &freed[..read] {
            self.count_read(at, 1);
        }
        resolves
    }

    /// Marks the cycles that arise if each piece waits only for its first reader.
    pub fn mark_cycles(&mut self) {
        for wait in self.waits.iter_mut() {
            (wait.walk, wait.is_on_cycle) = (None, false);
        }
        for start in 0..self.waits.len() {
            let mut next = Some(start).filter(|start| !self.waits[*start].is_made);
            // A walk that meets itself goes round once more, to mark what it passes.
            while let Some(at) = next {
                let wait = &mut self.waits[at];
                match wait.walk.replace(start) {
                    None => {}
                    Some(walk) if walk == start && !wait.is_on_cycle => wait.is_on_cycle = true,
                    Some(_) => break,
                }
                let readers = self.readers_of(self[at].dst);
                next = readers.filter(|reader| waits_for(&self.pieces, at, *reader)).min();
            }
        }
    }
}

impl<F: RegisterFile, S: Space> Index<usize> for Pending<F, S> {
    type Output = Piece<F>;

    #[inline]
    fn index(&self, at: usize) -> &Piece<F> {
        &self.pieces[at]
    }
}

#[inline(always)]
pub(super) fn waits_for<F: RegisterFile>(
    pieces: &[Piece<F>],
    writer: usize,
    reader: usize,
) -> bool {
    let its = &pieces[reader];
    if writer == reader { its.overlaps_itself() } else { its.is_changed_by(pieces[writer].dst) }
}

/// What must not be written before `piece` is made.
#[inline]
fn watched<F: RegisterFile>(piece: &Piece<F>) -> Source<F> {
    piece.aliased.map_or(piece.src, Source::Reg)
}

const END: u32 = u32::MAX;

/// Finds the operands of a list that overlap another, without a look at each. Their positions are
/// chained by their lowest keys: a register's keys are its units, and a slot's its bytes.
struct Buckets<S: Space> {
    heads: SmallList<S, u32>,
    links: SmallList<S, u32>,
    len: u32,
    /// How many low bits of an offset its key lacks.
    shift: u32,
    /// The greatest distance from an operand's lowest key to its highest.
    reach: u32,
}

impl<S: Space> Buckets<S> {
    /// For the positions below `len`.
    fn new(len: usize, shift: u32) -> Self {
        let [heads, links] = [(); 2].map(|()| SmallList::filled(len.max(1), END));
        // An odd number of chains spreads keys that are multiples of a power of two.
        Self { heads, links, len: (len as u32).saturating_sub(1) | 1, shift, reach: 0 }
    }

    /// The lowest and the highest key of `operand`, and of what a write of it changes.
    #[inline]
    fn keys<F: RegisterFile>(&self, operand: Source<F>) -> Option<(u32, u32)> {
        match operand {
            Source::Reg(reg) => {
                let (mut lowest, mut highest) = (u32::MAX, 0);
                let mut add = |reg: F::Reg| {
                    for unit in reg.units() {
                        (lowest, highest) = (lowest.min(unit.id()), highest.max(unit.id()));
                    }
                    false
                };
                add(reg);
                any_above(reg, &mut |_, above| add(above.holder));
                Some((lowest, highest))
            }
            Source::Slot(slot) => {
                Some((slot.offset >> self.shift, (slot.offset + (slot.bytes - 1)) >> self.shift))
            }
            Source::Constant(_) => None,
        }
    }

    fn insert<F: RegisterFile>(&mut self, at: usize, operand: Source<F>) {
        let Some((lowest, highest)) = self.keys(operand) else { return };
        self.reach = self.reach.max(highest - lowest);
        let head = &mut self.heads[(lowest % self.len) as usize];
        self.links[at] = core::mem::replace(head, at as u32);
    }

    fn remove<F: RegisterFile>(&mut self, at: usize, operand: Source<F>) {
        let Some((lowest, _)) = self.keys(operand) else { return };
        let next = self.links[at];
        let before = self.chain(lowest).find(|other| self.links[*other] == at as u32);
        match before {
            Some(before) => self.links[before] = next,
            None => self.heads[(lowest % self.len) as usize] = next,
        }
    }

    /// Each position whose operand overlaps `operand`, once, among others and in no order.
    #[inline]
    fn near<F: RegisterFile>(&self, operand: Source<F>) -> impl Iterator<Item = usize> {
        let keys = self.keys(operand);
        let keys = keys.map_or(0..0, |(low, high)| low.saturating_sub(self.reach)..high + 1);
        keys.take(self.len as usize).flat_map(|key| self.chain(key))
    }

    /// The positions of those of `all` that wait for the one `at`, if these are their destinations.
    #[inline]
    fn writers<F: RegisterFile>(&self, all: &[Piece<F>], at: usize) -> impl Iterator<Item = usize> {
        self.near(watched(&all[at])).filter(move |writer| waits_for(all, *writer, at))
    }

    #[inline]
    fn chain(&self, key: u32) -> impl Iterator<Item = usize> {
        let position = |link: u32| (link != END).then_some(link as usize);
        let first = position(self.heads[(key % self.len) as usize]);
        iter::successors(first, move |at| position(self.links[*at]))
    }
}
