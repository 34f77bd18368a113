//! Walks the ops in order, and gives each the registers that it needs.
//!
//! A value that is in the way is moved aside if there is room, and is otherwise *evicted*: the one
//! that is needed last goes. Nothing is emitted here. The walk only notes [`Shift`]s, and which
//! values each block has in registers at its two ends.
//!
//! A block starts with all that a predecessor ended with, though it may evict a value before it reads
//! it. So each value in a register remembers the [`Arrival`] that it stems from, and the next pass
//! drops those arrivals that nothing reads.

mod blocks;
mod board;
mod choose;
mod distance;
mod promises;
mod repack;
mod solve;

pub(crate) use board::Change;

use crate::flow::NodeId;
use crate::lists::{IdVec, Lists, id, ids};
use crate::liveness::Liveness;
use crate::pools::Pools;
use crate::program::{Feed, OpId, Program};
use crate::trace::{self, trace};
use crate::values::Piece;
use crate::wishes::Wishes;
use crate::{Error, ErrorKind, Value, packing};
use alloc::vec::Vec;
use board::Board;
use core::fmt;
use promises::Promises;
use regdef::{RegisterFile, UnitSet};
use solve::{Claim, Homeless, Task};

id!(pub(crate) ArrivalId);

/// A value that is in a register when a block starts.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<R> {
    pub value: Value,
    pub reg: R,
}

/// A value that is in a register when a block ends.
#[derive(Clone, Copy)]
pub(crate) struct Departure<R> {
    pub value: Value,
    pub reg: R,
    pub history: History,
}

/// How a value came to be in its register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum History {
    Arrived(ArrivalId),
    Defined,
    Reloaded,
}

/// One part of the parallel copy before an op, or on an edge.
#[derive(Clone, Copy)]
pub(crate) struct Shift<F: RegisterFile> {
    pub feed: Feed<F>,
    /// The register of the source's root. With none, that is in its slot or a constant.
    pub from: Option<F::Reg>,
    pub to: Target<F::Reg>,
    /// If it only carries a value along, this says since when, and it may turn out to be needless.
    pub carries: Option<History>,
}

impl<F: RegisterFile> fmt::Display for Shift<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, new) = (self.feed.from.root, self.feed.to.root);
        match self.from {
            Some(reg) => write!(f, "{value} in {reg} ")?,
            None => write!(f, "{value}, in no register, ")?,
        }
        match self.to {
            Target::Home(reg) if new == value => write!(f, "goes to {reg}"),
            Target::Home(reg) => write!(f, "goes to {new} in {reg}"),
            Target::Temporary(reg) => write!(f, "is copied to {reg} for one instruction"),
            Target::Slot => write!(f, "goes to the slot of {new}"),
            Target::Eviction => f.write_str("is evicted"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target<R> {
    /// The register of the destination's root.
    Home(R),
    /// A register for just the source's piece, and for one op.
    Temporary(R),
    /// The destination's slot, which is a parameter's.
    Slot,
    /// The source's slot, if it does not have the value yet.
    Eviction,
}

pub(crate) struct Scanned<F: RegisterFile> {
    /// The register of each of the program's needs.
    pub claims: Vec<F::Reg>,
    pub shifts: Lists<OpId, Shift<F>>,
    pub arrivals: Lists<NodeId, Arrival<F::Reg>>,
    /// Whether an op reads each arrival.
    pub is_read: IdVec<ArrivalId, bool>,
    /// One that has been withdrawn is `None`.
    pub departures: Lists<NodeId, Option<Departure<F::Reg>>>,
    pub log: Vec<Change<F::Reg>>,
    /// How long the log was when each op began.
    pub marks: IdVec<OpId, u32>,
}

struct Scan<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    liveness: &'a Liveness<'a, F>,
    pools: &'a Pools<'a, F>,
    wishes: Wishes<F>,
    out: Scanned<F>,
    board: Board<F>,
    notes: IdVec<Value, Notes<F::Reg>>,
    promises: Promises<F>,
    /// Registers that a callee must save, and that nothing has used yet.
    unspent: UnitSet<F>,
    node: NodeId,
    /// The first op whose uses are still to come.
    next_op: OpId,
    /// For each need of the op at hand.
    claims: Vec<Option<Claim<F::Reg>>>,
    homeless: Vec<Homeless>,
}

#[derive(Clone, Copy)]
struct Notes<R> {
    history: History,
    /// Where its web is expected to be: by a plan, or because it was there before.
    planned: Option<R>,
    /// How many of its uses are past.
    past_uses: u32,
    /// Whether it has been evicted anywhere, so that to evict it again is likely to need no store.
    is_spilled: bool,
    /// The last block that it was seen to be live into.
    live_into: Option<NodeId>,
    /// For the use of one loop over values, which clears it again.
    is_marked: bool,
}

pub(crate) fn run<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness<'_, F>,
    pools: &Pools<'_, F>,
) -> Result<Scanned<F>, Error<F>> {
    let nodes = program.flow.nodes.len();
    let notes = Notes {
        history: History::Defined,
        planned: None,
        past_uses: 0,
        is_spilled: false,
        live_into: None,
        is_marked: false,
    };
    let mut scan = Scan {
        program,
        liveness,
        pools,
        wishes: Wishes::of(program, liveness, pools),
        out: Scanned {
            claims: Vec::with_capacity(program.needs.items().len()),
            shifts: Lists::with_capacity(program.ops.len(), program.ops.len() / 2),
            arrivals: Lists::with_capacity(nodes, 16 * nodes),
            is_read: IdVec::with_capacity(16 * nodes),
            departures: Lists::with_capacity(nodes, 16 * nodes),
            log: Vec::new(),
            marks: IdVec::with_capacity(program.ops.len()),
        },
        board: Board::new(program.value_count()),
        notes: IdVec::filled(program.value_count(), notes),
        promises: Promises::NONE,
        unspent: pools.machine.saved,
        node: NodeId(0),
        next_op: OpId(0),
        claims: Vec::new(),
        homeless: Vec::new(),
    };
    for (leader, reg) in packing::plan(program, liveness, &scan.wishes, pools) {
        trace!("{leader} and the values that go with it are planned in {reg}");
        *scan.planned_mut(leader) = Some(reg);
    }
    for (node, ops) in program.ops_of.iter() {
        scan.enter(node);
        for op in ids(ops.clone()) {
            scan.visit(op)?;
            if trace::is_on() {
                scan.trace(op);
            }
        }
        scan.leave();
    }
    Ok(Scanned { log: scan.board.log, ..scan.out })
}

impl<F: RegisterFile> Scan<'_, F> {
    fn visit(&mut self, op: OpId) -> Result<(), Error<F>> {
        let program = self.program;
        let task = Task {
            needs: &program.needs[op],
            feeds: &program.feeds[op],
            kills: &self.liveness.kills[op],
            clobbers: program.ops[op].clobbers,
        };
        self.out.marks.push(self.board.log.len() as u32);
        self.next_op = OpId(op.0 + 1);
        task.kills.iter().for_each(|value| self.board.unseat(*value));
        if !program.ops[op].is_ours && self.visit_quickly(&task) {
            return Ok(());
        }
        self.solve(&task).map_err(|value| ErrorKind::Crowded.of(program.ops[op].inst, value))?;

        debug_assert!(self.board.residents.iter().all(|value| {
            self.board.now(*value).is_some_and(|home| self.can_live_in(&task, *value, home))
        }));
        self.note_temporaries(&task);
        self.note_feeds(&task, program.ops[op].is_ours);
        self.note_moves(&task);
        self.out.shifts.close();
        for (at, need) in task.needs.iter().enumerate() {
            let reg = self.claimed(at);
            self.out.claims.push(reg);
            need.writes.into_iter().for_each(|value| self.define(value, reg));
        }
        self.board.commit();
        Ok(())
    }

    /// Tells what was decided for `op`.
    fn trace(&self, op: OpId) {
        let inst = self.program.ops[op].inst;
        for shift in &self.out.shifts[op] {
            trace!("before {inst}: {shift}");
        }
        let claims = &self.out.claims[self.program.needs.range(op)];
        for (need, reg) in self.program.needs[op].iter().zip(claims) {
            if let Some(piece) = need.reads {
                trace!("{inst} reads {} in {reg}", piece.root);
            }
            if let Some(value) = need.writes {
                trace!("{inst} defines {value} in {reg}");
            }
        }
    }

    /// Serves the usual op, whose uses are all in place, and whose one definition comes last and finds
    /// a free register. Tells whether it was one.
    #[inline]
    fn visit_quickly(&mut self, task: &Task<'_, F>) -> bool {
        if task.clobbers.is_some() {
            return false;
        }
        let start = self.out.claims.len();
        let mut def = None;
        for (at, need) in task.needs.iter().enumerate() {
            let pool = &self.pools[need.pool];
            let reg = match (need.reads, need.writes) {
                (Some(piece), None) => self.board.was(piece.root).and_then(|it| piece.within(it)),
                (None, Some(value)) if at + 1 == task.needs.len() && !need.is_early_def => {
                    def = self.best_free(value, pool, None, |_, _| true).map(|reg| (value, reg));
                    def.map(|(_, reg)| reg)
                }
                _ => None,
            };
            let Some(reg) = reg.filter(|reg| pool.contains(*reg)) else {
                self.out.claims.truncate(start);
                return false;
            };
            self.out.claims.push(reg);
        }
        task.needs
            .iter()
            .filter_map(|need| need.reads)
            .for_each(|piece| self.note_read(piece.root));
        def.into_iter().for_each(|(value, reg)| self.define(value, reg));
        self.out.shifts.close();
        self.board.commit();
        true
    }

    #[inline]
    fn define(&mut self, value: Value, reg: F::Reg) {
        if self.liveness.is_used(value) {
            self.board.seat(value, reg);
            self.note_home(value, reg);
        }
    }

    #[inline]
    fn note_read(&mut self, value: Value) {
        if let (Some(_), History::Arrived(at)) = (self.board.was(value), self.notes[value].history)
        {
            self.out.is_read[at] = true;
        }
    }

    /// Notes how each register that is read gets its value, unless it is that value's home.
    fn note_temporaries(&mut self, task: &Task<'_, F>) {
        for (at, need) in task.needs.iter().enumerate() {
            let (Some(piece), Some(claim)) = (need.reads, self.claims[at]) else { continue };
            self.note_read(piece.root);
            let from = self.board.was(piece.root);
            let is_home = |home| claim.anchor.is_some() && claim.anchor == home;
            if is_home(from) || is_home(self.board.now(piece.root)) {
                continue;
            }
            let mut others = self.claims.iter().zip(task.needs).enumerate();
            let is_filled_by_another = others.any(|(its_at, (other, its))| {
                let is_same = *other == Some(claim) && its.reads == Some(piece);
                let is_whole = its.reads == Some(Piece::whole(piece.root)) && !piece.is_whole();
                is_same && its_at < at || is_whole && other.map(|it| it.reg) == claim.anchor
            });
            if !is_filled_by_another {
                let feed = Feed { from: piece, to: piece };
                self.out.shifts.push(Shift {
                    feed,
                    from,
                    to: Target::Temporary(claim.reg),
                    carries: None,
                });
            }
        }
    }

    /// Notes what an op that the allocator carries out comes to.
    fn note_feeds(&mut self, task: &Task<'_, F>, is_ours: bool) {
        for (at, need) in task.needs.iter().enumerate().filter(|_| is_ours) {
            let Some(value) = need.writes else { continue };
            let to = Target::Home(self.claimed(at));
            if self.program.is_constant(value) {
                let feed = Feed { from: Piece::whole(value), to: Piece::whole(value) };
                self.out.shifts.push(Shift { feed, from: None, to, carries: None });
            }
            for &feed in task.feeds.iter().filter(|feed| feed.to.root == value) {
                self.note_read(feed.from.root);
                let from = self.board.was(feed.from.root);
                self.out.shifts.push(Shift { feed, from, to, carries: None });
            }
        }
    }

    /// Notes each value that lives on, and is not where it was.
    fn note_moves(&mut self, task: &Task<'_, F>) {
        for at in 0..self.board.touched.len() {
            let value = self.board.touched[at];
            let from = self.board.was(value);
            let now = self.board.now(value);
            if from == now || task.kills.contains(&value) {
                continue;
            }
            let notes = &mut self.notes[value];
            let carries = from.map(|_| notes.history);
            notes.is_spilled |= now.is_none();
            notes.history = carries.unwrap_or(History::Reloaded);
            let feed = Feed { from: Piece::whole(value), to: Piece::whole(value) };
            let to = now.map_or(Target::Eviction, Target::Home);
            self.out.shifts.push(Shift { feed, from, to, carries });
            now.into_iter().for_each(|reg| self.unspent.remove(reg));
        }
    }
}
