//! Walks the ops in order, and gives each the registers that it needs.
//!
//! It follows the plan lazily. A value stays where it is until it is in the way, and only then goes
//! to its planned register, or is *evicted* if it has none. So an argument can be read where it came
//! in, and a value that is planned in memory is loaded once for several uses. Before a fork and at a
//! join, each value that a firm plan has in a register is put there.
//!
//! Nothing is emitted here. The walk only notes [`Move`]s, and where each segment starts and ends.

mod blame;
mod boundaries;
mod choose;
mod gather;
mod repack;
mod residents;
mod solve;

pub(crate) use residents::Change;

use crate::coalesce::Groups;
use crate::lists::{IdVec, Lists, ids};
use crate::liveness::{Liveness, SegmentId};
use crate::plan::Plan;
use crate::pools::Pools;
use crate::program::{ChunkId, LinkId, Need, OpId, OpKind, Program, Storage};
use crate::trace::{self, trace};
use crate::values::{Feed, Piece};
use crate::{Error, Value};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use regdef::{RegisterFile, UnitSet};
use residents::Residents;
use solve::{Claim, Displaced, Task};

/// One part of the parallel copy before an op, or on a link.
#[derive(Clone, Copy)]
pub(crate) struct Move<F: RegisterFile> {
    pub feed: Feed<F>,
    /// The register of the source's root. With none, that is in its slot or is rematerialised.
    pub from: Option<F::Reg>,
    pub to: Target<F::Reg>,
}

impl<F: RegisterFile> fmt::Display for Move<F> {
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
    /// The destination's slot.
    Slot,
    /// Nowhere. Its slot will have been written by then.
    Eviction,
}

/// What became of a segment.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<R> {
    /// Its register when its chunk starts, and when that ends.
    pub entry: Option<R>,
    pub exit: Option<R>,
    /// Whether it is out of the registers anywhere, or an op names its slot.
    pub needs_slot: bool,
}

pub(crate) struct Scanned<F: RegisterFile> {
    /// The register of each of the program's needs. With none, it has its value's slot.
    pub claims: Vec<Option<F::Reg>>,
    pub moves: Lists<OpId, Move<F>>,
    /// What each link must put in registers.
    pub on_links: Vec<(LinkId, Move<F>)>,
    pub outcomes: IdVec<SegmentId, Outcome<F::Reg>>,
    pub log: Vec<Change<F::Reg>>,
    /// How long the log was when each op began.
    pub marks: IdVec<OpId, u32>,
}

struct Scan<'a, F: RegisterFile> {
    program: &'a Program<'a, F>,
    liveness: &'a Liveness,
    groups: &'a Groups<F>,
    plan: &'a Plan<'a, F>,
    pools: &'a Pools<'a, F>,
    out: Scanned<F>,
    residents: Residents<F>,
    notes: IdVec<Value, Notes<F::Reg>>,
    /// Registers that nothing has used yet, and whose first use has a price.
    unspent: UnitSet<F>,
    chunk: ChunkId,
    /// Where the op at hand reads.
    point: u32,
    /// For each need of the op at hand.
    claims: Vec<Option<Claim<F::Reg>>>,
    displaced: Vec<Displaced>,
    /// A scratch list. It is empty between uses, and is kept to reuse its allocation.
    moved: Vec<(Value, F::Reg)>,
}

#[derive(Clone, Copy)]
struct Notes<R> {
    /// The value's segment in the chunk at hand, if it is live there.
    segment: SegmentId,
    /// Whether it has been out of the registers, so that to evict it is likely to need no store.
    is_spilled: bool,
    /// For the leader of a group whose plan is not firm: where the group was last.
    expected: Option<R>,
}

pub(crate) fn run<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness,
    groups: &Groups<F>,
    plan: &Plan<'_, F>,
    pools: &Pools<'_, F>,
) -> Result<Scanned<F>, Error<F>> {
    let notes = Notes { segment: SegmentId(0), is_spilled: false, expected: None };
    let outcome = Outcome { entry: None, exit: None, needs_slot: false };
    let mut scan = Scan {
        program,
        liveness,
        groups,
        plan,
        pools,
        out: Scanned {
            claims: vec![None; program.needs.items().len()],
            moves: Lists::with_capacity(program.ops.len(), program.ops.len() / 2),
            on_links: Vec::new(),
            outcomes: IdVec::filled(liveness.segments.len(), outcome),
            log: Vec::new(),
            marks: IdVec::with_capacity(program.ops.len()),
        },
        residents: Residents::new(program.value_count()),
        notes: IdVec::filled(program.value_count(), notes),
        unspent: plan.unspent,
        chunk: ChunkId(0),
        point: 0,
        claims: Vec::new(),
        displaced: Vec::new(),
        moved: Vec::new(),
    };
    scan.serve_jumps()?;
    for (id, chunk) in program.chunks.iter() {
        scan.enter(id);
        for op in ids(chunk.ops.clone()) {
            scan.point = chunk.point(op);
            scan.out.marks.push(scan.residents.log.len() as u32);
            scan.visit(op)?;
            scan.out.moves.close();
            scan.residents.commit();
            if trace::is_on() {
                scan.trace(op);
            }
        }
        scan.leave();
    }
    scan.resolve_joins();
    Ok(Scanned { log: scan.residents.log, ..scan.out })
}

impl<F: RegisterFile> Scan<'_, F> {
    #[inline]
    fn visit(&mut self, op: OpId) -> Result<(), Error<F>> {
        let program = self.program;
        let task = Task {
            needs: &program.needs[op],
            feeds: &program.feeds[op],
            kills: &self.liveness.kills[op],
            clobbers: program.ops[op].clobbers,
        };
        for &value in task.kills {
            self.residents.release(value);
        }
        let first = program.needs.range(op).start;
        match program.ops[op].kind {
            OpKind::Fork => self.settle(),
            OpKind::Jump => {}
            OpKind::Copy if task.needs.is_empty() => {}
            OpKind::Plain | OpKind::Crossing if self.visit_quickly(&task, first) => {}
            _ if task.needs.iter().any(|need| need.storage != Storage::Reg) => {
                self.visit_with_slots(&task, op)?;
            }
            _ => self.serve(&task, op, first..)?,
        }
        Ok(())
    }

    /// Solves `task`, whose needs are those at `positions` among the program's.
    fn serve(
        &mut self,
        task: &Task<'_, F>,
        op: OpId,
        positions: impl Iterator<Item = usize>,
    ) -> Result<(), Error<F>> {
        self.solve(task).map_err(|value| self.why_crowded(op, value))?;
        debug_assert!(self.residents.values.iter().all(|value| {
            self.residents.now(*value).is_some_and(|home| self.can_live_in(task, *value, home))
        }));
        self.note_temporaries(task);
        self.note_gathers(task);
        self.note_feeds(task);
        self.note_moves(task);
        for ((at, need), position) in task.needs.iter().enumerate().zip(positions) {
            let reg = self.claimed(at);
            self.out.claims[position] = Some(reg);
            if let Some(value) = need.writes {
                self.define(value, reg);
            }
        }
        Ok(())
    }

    /// Serves an op that can name slots. An operand that has the choice takes a register if its value
    /// is in one or is planned in one, unless the op then cannot be served.
    fn visit_with_slots(&mut self, task: &Task<'_, F>, op: OpId) -> Result<(), Error<F>> {
        let positions = self.program.needs.range(op);
        for may_choose in [true, false] {
            let takes_reg = |need: &Need<F>| match (need.storage, need.reads) {
                (Storage::Either, Some(piece)) if may_choose => {
                    self.residents.was(piece.root).is_some()
                }
                (Storage::Either, None) if may_choose => self.planned(need.value(), 1).is_some(),
                (storage, _) => storage == Storage::Reg,
            };
            let all = task.needs.iter().copied().zip(positions.clone());
            let (needs, in_regs): (Vec<_>, Vec<_>) =
                all.filter(|(need, _)| takes_reg(need)).unzip();
            let task = Task { needs: &needs, ..*task };
            match self.serve(&task, op, in_regs.into_iter()) {
                Ok(()) => break,
                Err(_) if may_choose => self.start_again(&task),
                error => return error,
            }
        }
        for (need, position) in task.needs.iter().zip(positions) {
            if self.out.claims[position].is_none() {
                self.note_slot(need.value());
            }
        }
        Ok(())
    }

    /// Tells what was decided for `op`.
    fn trace(&self, op: OpId) {
        let inst = self.program.ops[op].inst;
        for step in &self.out.moves[op] {
            trace!("before {inst}: {step}");
        }
        let claims = &self.out.claims[self.program.needs.range(op)];
        for (need, claim) in self.program.needs[op].iter().zip(claims) {
            let place: &dyn fmt::Display = claim.as_ref().map_or(&"its slot", |reg| reg);
            self.program.for_each_read(need, |value| trace!("{inst} reads {value} in {place}"));
            if let Some(value) = need.writes {
                trace!("{inst} defines {value} in {place}");
            }
        }
    }

    /// Serves the usual op, whose uses are all in place, and whose one definition finds its planned
    /// register free. Tells whether it was one.
    #[inline]
    fn visit_quickly(&mut self, task: &Task<'_, F>, first: usize) -> bool {
        if task.clobbers.is_some() {
            return false;
        }
        let mut def = None;
        let mut is_usual = true;
        for (position, need) in (first..).zip(task.needs) {
            let read = need
                .reads
                .map(|piece| self.residents.was(piece.root).and_then(|home| piece.within(home)));
            let reg = match (read, need.writes) {
                _ if need.is_early_def || need.is_late_use || need.storage == Storage::Slot => None,
                (Some(reg), None) => reg,
                (None, None) => self.gathered_in(need, |value| self.residents.was(value)),
                (_, Some(value)) if def.is_none() => {
                    let planned = || self.planned(value, 1);
                    let reg = read
                        .unwrap_or_else(planned)
                        .filter(|reg| !self.residents.taken.overlaps(*reg));
                    def = reg.map(|reg| (value, reg));
                    reg
                }
                _ => None,
            };
            self.out.claims[position] = reg.filter(|reg| self.pools[need.pool].contains(*reg));
            is_usual &= self.out.claims[position].is_some();
        }
        if !is_usual {
            self.out.claims[first..][..task.needs.len()].fill(None);
        } else if let Some((value, reg)) = def {
            self.define(value, reg);
        }
        is_usual
    }

    #[inline]
    fn define(&mut self, value: Value, reg: F::Reg) {
        self.unspent.remove(reg);
        if self.liveness.is_used(value) {
            self.residents.assign(value, reg);
            self.note_home(value, reg);
        }
    }

    #[inline]
    fn note_slot(&mut self, value: Value) {
        let notes = &mut self.notes[value];
        notes.is_spilled = true;
        self.out.outcomes[notes.segment].needs_slot = true;
    }

    /// Notes how each register that is read gets its value, unless it is that value's home.
    fn note_temporaries(&mut self, task: &Task<'_, F>) {
        for (at, need) in task.needs.iter().enumerate() {
            let (Some(piece), Some(claim)) = (need.reads, self.claims[at]) else { continue };
            let from = self.residents.was(piece.root);
            let is_home = |home| claim.anchor.is_some() && claim.anchor == home;
            if is_home(from) || is_home(self.residents.now(piece.root)) {
                continue;
            }
            let mut others = self.claims.iter().zip(task.needs).enumerate();
            let is_filled_by_another = others.any(|(its_at, (other, its))| {
                let is_same = *other == Some(claim) && its.reads == Some(piece);
                let is_whole = its.reads == Some(Piece::whole(piece.root)) && !piece.is_whole();
                is_same && its_at < at || is_whole && other.map(|other| other.reg) == claim.anchor
            });
            if !is_filled_by_another {
                let feed = Feed { from: piece, to: piece };
                self.out.moves.push(Move { feed, from, to: Target::Temporary(claim.reg) });
                self.unspent.remove(claim.reg);
            }
        }
    }

    /// Notes what a copy comes to.
    fn note_feeds(&mut self, task: &Task<'_, F>) {
        for &feed in task.feeds {
            let at = task.needs.iter().position(|need| need.writes == Some(feed.to.root));
            let to = Target::Home(self.claimed(at.expect("a feed should go to a definition")));
            self.out.moves.push(Move { feed, from: self.residents.was(feed.from.root), to });
        }
    }

    /// Notes each value that lives on, and is not where it was.
    fn note_moves(&mut self, task: &Task<'_, F>) {
        for at in 0..self.residents.touched.len() {
            let value = self.residents.touched[at];
            let (from, now) = (self.residents.was(value), self.residents.now(value));
            if from == now || task.kills.contains(&value) {
                continue;
            }
            match now {
                Some(reg) => self.unspent.remove(reg),
                None => self.note_slot(value),
            }
            let to = now.map_or(Target::Eviction, Target::Home);
            self.out.moves.push(Move { feed: Feed::of(value), from, to });
        }
    }
}
