//! Orders a request's moves, and breaks their cycles.
//!
//! The wants are cut into *pieces*: what one instruction makes, or else the rest of a transfer. A
//! piece is made as soon as nothing is still to be read where it goes. When none can be, the ways
//! out are tried from the cheapest: read a finished copy, swap, park one piece of a plain cycle, cut
//! the pieces finer, and park whatever fits.

use super::MoveError;
use super::cells::Cell;
use super::offers::{Hop, Offer};
use super::request::{Request, Role, WantId};
use crate::RegisterFile;
use crate::moves::{Place, Source, Step};
use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

/// At how many places a piece is tried for a cut.
const CUTS_TRIED: usize = 4;

/// Positions of wants.
type Piece = Range<usize>;

/// The cells of a piece.
struct Rows {
    dsts: Vec<Cell>,
    srcs: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// The first want of a piece, which ends before this position.
    Head {
        end: usize,
    },
    /// A later want of the piece that starts at this position.
    Tail {
        head: usize,
    },
    Done,
}

struct Scheduler<'a, F: RegisterFile> {
    request: Request<'a, F>,
    /// For each want.
    marks: Vec<Mark>,
    /// The heads of pieces that may have become ready.
    woken: VecDeque<usize>,
    /// For each head, whether a search for a plain cycle has come by since the last cut.
    is_walked: Vec<bool>,
    steps: Vec<Step<F>>,
}

pub(super) fn run<F: RegisterFile>(request: Request<'_, F>) -> Result<Vec<Step<F>>, MoveError<F>> {
    let len = request.wants.len();
    let mut scheduler = Scheduler {
        request,
        marks: vec![Mark::Done; len],
        woken: VecDeque::new(),
        is_walked: vec![false; len],
        steps: Vec::new(),
    };
    scheduler.tile();
    // Each turn finishes a piece, cuts one, or takes its source out of the way for good.
    loop {
        let mut has_acted = scheduler.each_piece(Scheduler::make);
        has_acted |= scheduler.each_piece(Scheduler::read_a_copy);
        has_acted |= scheduler.each_piece(Scheduler::swap);
        scheduler.is_walked.fill(false);
        has_acted |= scheduler.each_piece(Scheduler::park_on_plain_cycle);
        has_acted |= scheduler.each_piece(Scheduler::cut);
        if !has_acted && !scheduler.each_piece(Scheduler::park) {
            return scheduler.finish();
        }
    }
}

impl<F: RegisterFile> Scheduler<'_, F> {
    fn tile(&mut self) {
        let len = self.request.wants.len();
        let dsts = self.request.dsts(0..len);
        let srcs = self.request.srcs(0..len);
        let mut heads = Vec::new();
        let mut at = 0;
        while at < len {
            heads.push(at);
            if dsts[at] == srcs[at] {
                at += (at..len).take_while(|at| dsts[*at] == srcs[*at]).count();
                continue;
            }
            let hop = Hop { is_trial: true, ..self.hop(at, &dsts[at..], &srcs[at..]) };
            if let Some((_, made)) = self.request.best_move(hop) {
                at += made;
                continue;
            }
            // It may take another cut, or a temporary, so the transfer stays in one piece.
            let wants = &self.request.wants;
            let transfer = wants[at].transfer;
            while heads.last().is_some_and(|it| *it > 0 && wants[it - 1].transfer == transfer) {
                heads.pop();
            }
            at += wants[at..].iter().take_while(|want| want.transfer == transfer).count();
        }
        heads.push(len);
        heads.windows(2).for_each(|ends| self.mark(ends[0]..ends[1]));
    }

    fn mark(&mut self, piece: Piece) {
        self.marks[piece.clone()].fill(Mark::Tail { head: piece.start });
        if !piece.is_empty() {
            self.marks[piece.start] = Mark::Head { end: piece.end };
        }
    }

    fn piece_of(&self, want: usize) -> Option<Piece> {
        match self.marks[want] {
            Mark::Head { end } => Some(want..end),
            Mark::Tail { head } => self.piece_of(head),
            Mark::Done => None,
        }
    }

    /// The unfinished piece that writes or spoils `cell`.
    fn writer_of(&self, cell: Cell) -> Option<Piece> {
        self.piece_of(self.request.states.get(cell).writer?.0 as usize)
    }

    fn hop<'a>(&self, head: usize, dsts: &'a [Cell], srcs: &'a [Cell]) -> Hop<'a, F::Reg> {
        let owner = self.request.owner(self.request.wants[head].transfer);
        Hop { dsts, srcs, owner, is_last: true, is_trial: false }
    }

    fn rows(&self, piece: &Piece) -> Rows {
        Rows { dsts: self.request.dsts(piece.clone()), srcs: self.request.srcs(piece.clone()) }
    }

    /// Tries `action` on each unfinished piece, and makes whatever that frees. Tells whether it ever
    /// did something.
    fn each_piece(&mut self, mut action: impl FnMut(&mut Self, Piece) -> bool) -> bool {
        let mut has_acted = false;
        let mut at = 0;
        while at < self.marks.len() {
            let Mark::Head { end } = self.marks[at] else {
                at += 1;
                continue;
            };
            has_acted |= action(self, at..end);
            while let Some(head) = self.woken.pop_front() {
                if let Some(piece) = self.piece_of(head) {
                    self.make(piece);
                }
            }
            at = end;
        }
        has_acted
    }

    /// Makes `piece`, if it is ready and has a route.
    fn make(&mut self, piece: Piece) -> bool {
        let request = &self.request;
        let wants = &request.wants[piece.clone()];
        if wants.iter().all(|want| request.value(want.value).at == want.dst) {
            self.retire(piece, true);
            return true;
        }
        if !wants.iter().all(|want| request.is_clear(want.dst)) {
            return false;
        }
        let Rows { dsts, srcs } = self.rows(&piece);
        let hop = self.hop(piece.start, &dsts, &srcs);
        let start = self.steps.len();
        let is_made = self.request.deliver(hop, &mut self.steps);
        if is_made {
            let is_faithful = |it: &Step<F>| !it.by.is_lossy && self.request.is_faithful(it.dst);
            self.retire(piece, self.steps[start..].iter().all(is_faithful));
        }
        is_made
    }

    /// Notes that `piece` has its values. If `is_faithful`, others may read them there.
    fn retire(&mut self, piece: Piece, is_faithful: bool) {
        self.marks[piece.clone()].fill(Mark::Done);
        for at in piece {
            let want = self.request.wants[at];
            self.request.states.get_mut(want.dst).role = Role::Done;
            let copy = &mut self.request.values[want.value.0 as usize].copy;
            if is_faithful && !matches!(copy, Some(Cell::Storage(_))) {
                *copy = Some(want.dst);
            }
            self.stop_reading(at);
        }
    }

    fn stop_reading(&mut self, want: usize) {
        let value = &mut self.request.values[self.request.wants[want].value.0 as usize];
        value.readers -= 1;
        if value.readers == 0 && !value.at.is_constant() {
            let cell = value.at;
            self.request.states.get_mut(cell).holds = None;
            self.wake_writer_of(cell);
        }
    }

    fn wake_writer_of(&mut self, cell: Cell) {
        let head = self.writer_of(cell).map(|piece| piece.start);
        if head != self.woken.back().copied() {
            self.woken.extend(head);
        }
    }

    /// Has `piece` read its values from `cells`.
    fn redirect(&mut self, piece: Piece, cells: &[Cell]) {
        for (at, &cell) in piece.clone().zip(cells) {
            self.stop_reading(at);
            self.request.wants[at].value = self.request.read(cell, WantId(at as u32));
        }
        self.woken.push_back(piece.start);
    }

    /// Has `piece` read a finished copy of its source, which takes it off any cycle for nothing.
    fn read_a_copy(&mut self, piece: Piece) -> bool {
        let request = &self.request;
        let copies = request.wants[piece.clone()].iter().map(|it| request.value(it.value).copy);
        let Some(copies) = copies.collect::<Option<Vec<_>>>() else { return false };
        let Rows { dsts, srcs } = self.rows(&piece);
        let hop = Hop { is_trial: true, ..self.hop(piece.start, &dsts, &copies) };
        let helps = self.holds_up_another(&srcs) && self.request.could_deliver(hop);
        if helps {
            self.redirect(piece, &copies);
        }
        helps
    }

    fn holds_up_another(&self, srcs: &[Cell]) -> bool {
        srcs.iter().any(|cell| self.writer_of(*cell).is_some())
    }

    /// Makes `piece`, or as much of it as it can, by swaps.
    fn swap(&mut self, piece: Piece) -> bool {
        let Rows { dsts, srcs } = self.rows(&piece);
        let hop = self.hop(piece.start, &dsts, &srcs);
        let is_fit = |offer: &Offer<F>, len| self.are_registers(&dsts, len) && self.may_swap(offer);
        let best = self.request.best(hop, true, is_fit);
        let Some((offer, len)) = best else { return false };
        self.steps.push(offer.step);
        for (&one, &other) in offer.dsts.iter().zip(&offer.srcs) {
            let held = [other, one].map(|cell| self.request.states.get(cell).holds);
            for (cell, value) in [one, other].into_iter().zip(held) {
                self.request.states.get_mut(cell).holds = value;
                if let Some(value) = value {
                    self.request.values[value.0 as usize].at = cell;
                }
            }
        }
        let rest = piece.start + len..piece.end;
        self.mark(rest.clone());
        self.retire(piece.start..rest.start, true);
        offer.srcs.iter().for_each(|cell| self.wake_writer_of(*cell));
        if !rest.is_empty() && !self.make(rest.clone()) {
            self.swap(rest);
        }
        true
    }

    fn may_swap(&self, offer: &Offer<F>) -> bool {
        let request = &self.request;
        let Source::Reg(other) = offer.step.src else { return false };
        let carried = &offer.dsts[..offer.srcs.len()];
        let may_write = |place: Place<F>, carried: &[Cell], other: &[Cell]| {
            let Place::Reg(reg) = place else { return false };
            let Some(writer) = request.states.get(carried[0]).writer else { return false };
            let owner = request.owner(request.wants[writer.0 as usize].transfer);
            let mut lost = request.spoiled_by(&offer.step, place);
            lost.extend(request.grain.of_reg(reg).iter().filter(|it| !carried.contains(it)));
            let is_unharmed = lost
                .iter()
                .copied()
                .chain(request.aliased_by(place))
                .all(|it| request.is_clear(it));
            lost.extend(carried.iter().filter(|it| request.states.get(**it).role != Role::Pending));
            is_unharmed
                && request.is_faithful(place)
                && request.may_spoil(&lost, &offer.step, place, owner)
                && carried.iter().all(|cell| self.stays_readable(*cell, carried, other))
        };
        !carried.iter().any(|cell| offer.srcs.contains(cell))
            && may_write(offer.step.dst, carried, &offer.srcs)
            && may_write(Place::Reg(other), &offer.srcs, carried)
    }

    /// Whether whoever reads `cell` could still do so once `carried` and `other` were exchanged.
    fn stays_readable(&self, cell: Cell, carried: &[Cell], other: &[Cell]) -> bool {
        let request = &self.request;
        let Some(held) = request.states.get(cell).holds else { return true };
        let value = request.value(held);
        let reader = value.reader.0 as usize;
        // Only the first reader is known. A finished one has left others that cannot be asked.
        let Some(piece) = self.piece_of(reader).filter(|_| value.readers == 1) else {
            return false;
        };
        let exchanged = |cell: Cell| {
            let mut pairs = carried.iter().zip(other).chain(other.iter().zip(carried));
            pairs.find(|(from, _)| **from == cell).map_or(cell, |(_, to)| *to)
        };
        let srcs = Vec::from_iter(request.srcs(piece).into_iter().map(exchanged));
        request.wants[reader].value == held && self.are_registers(&srcs, carried.len())
    }

    /// Whether a register starts with each `len` of `cells`. The second byte of `rsi` is none, and nor
    /// is the rest of `rax` without `al`.
    fn are_registers(&self, cells: &[Cell], len: usize) -> bool {
        cells.chunks(len).all(|cells| {
            let mut regs = self.request.catalogue.starting_at(cells[0]);
            regs.any(|reg| self.request.grain.of_reg(reg).starts_with(cells))
        })
    }

    fn park_on_plain_cycle(&mut self, piece: Piece) -> bool {
        self.is_on_plain_cycle(piece.clone()) && self.park(piece)
    }

    /// Whether parking the source of `start` would let one piece after another be made, until its
    /// own turn comes and the temporary is free again.
    fn is_on_plain_cycle(&mut self, start: Piece) -> bool {
        let mut piece = start.clone();
        while !core::mem::replace(&mut self.is_walked[piece.start], true) {
            let srcs = self.request.srcs(piece);
            let Some(next) = srcs.iter().find_map(|cell| self.writer_of(*cell)) else { break };
            let waits_only_for_this = self.request.wants[next.clone()].iter().all(|want| {
                let held = self.request.states.get(want.dst).holds;
                held.is_none_or(|it| {
                    self.request.value(it).readers == 1 && srcs.contains(&want.dst)
                })
            });
            if !waits_only_for_this {
                break;
            }
            if next == start {
                return true;
            }
            piece = next;
        }
        false
    }

    /// Moves the source of `piece` to a temporary, if it is in the way and one fits.
    fn park(&mut self, piece: Piece) -> bool {
        let Rows { dsts, srcs } = self.rows(&piece);
        if !self.holds_up_another(&srcs) {
            return false;
        }
        let hop = self.hop(piece.start, &dsts, &srcs);
        let mut temporaries = self.request.temporaries(hop);
        temporaries.retain(|temporary| temporary.cells.len() == dsts.len());
        for is_direct in [true, false] {
            for temporary in &temporaries {
                if self.request.park_in(temporary, hop, is_direct, &mut self.steps) {
                    self.redirect(piece, &temporary.cells);
                    return true;
                }
            }
        }
        false
    }

    /// Cuts `piece` in two, if each half can be made by itself.
    fn cut(&mut self, piece: Piece) -> bool {
        let Rows { dsts, srcs } = self.rows(&piece);
        let hop = self.hop(piece.start, &dsts, &srcs);
        let starts_operand = |cell: Cell| match cell {
            Cell::Stack { bit, .. } => bit == 0,
            Cell::Constant(_) => true,
            _ => self.request.catalogue.starting_at(cell).next().is_some(),
        };
        let is_joint = |at: &usize| starts_operand(dsts[*at]) && starts_operand(srcs[*at]);
        let mut joints = Vec::from_iter((1..dsts.len()).filter(is_joint));
        joints.sort_by_key(|at| Reverse(at.trailing_zeros()));
        let Some(len) = joints.into_iter().take(CUTS_TRIED).find(|len| {
            let (front, back) = hop.split_at(*len);
            [front, back].into_iter().all(|it| it.dsts == it.srcs || self.request.could_deliver(it))
        }) else {
            return false;
        };
        self.mark(piece.start..piece.start + len);
        self.mark(piece.start + len..piece.end);
        true
    }

    fn finish(mut self) -> Result<Vec<Step<F>>, MoveError<F>> {
        let left = Vec::from_iter((0..self.marks.len()).filter_map(|at| match self.marks[at] {
            Mark::Head { end } => Some(at..end),
            _ => None,
        }));
        let Some(first) = left.first() else { return Ok(self.steps) };
        let unroutable = left.iter().find(|piece| {
            let Rows { dsts, srcs } = self.rows(piece);
            let hop = self.hop(piece.start, &dsts, &srcs);
            !self.request.could_deliver(hop)
        });
        let want = self.request.wants[unroutable.unwrap_or(first).start];
        let super::Transfer { dst, src, .. } = self.request.transfers[want.transfer];
        Err(match unroutable {
            Some(_) => self.request.catalogue.no_route(dst, src),
            None => MoveError::Cycle { dst, src },
        })
    }
}
