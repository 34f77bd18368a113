//! Decides what a chunk has in registers when it starts, and what its links must move to make it so.

use super::choose::Clearing;
use super::solve::{Cause, Task};
use super::{Move, Scan, Target};
use crate::liveness::{SegmentId, Start};
use crate::pools::PoolId;
use crate::program::{ChunkId, LinkId, Need, OpKind};
use crate::trace::trace;
use crate::values::Feed;
use crate::{Error, Value};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use regdef::{Register, RegisterFile, UnitSet};

impl<F: RegisterFile> Task<'_, F> {
    const NOTHING: Self = Self { needs: &[], feeds: &[], kills: &[], clobbers: None };
}

impl<F: RegisterFile> Scan<'_, F> {
    /// Gives the jumps to joins their temporaries. This comes first, since a loop's header must know
    /// of those of a jump that the walk has yet to reach.
    pub(super) fn serve_jumps(&mut self) -> Result<(), Error<F>> {
        let program = self.program;
        for (id, chunk) in program.chunks.iter() {
            let op = chunk.last_op();
            if program.ops[op].kind != OpKind::Jump {
                continue;
            }
            self.turn_to(id);
            self.point = chunk.point(op);
            let task = Task { needs: &program.needs[op], ..Task::NOTHING };
            self.solve(&task).map_err(|value| self.why_crowded(op, value))?;
            for (at, position) in program.needs.range(op).enumerate() {
                self.out.claims[position] = Some(self.claimed(at));
            }
        }
        Ok(())
    }

    fn turn_to(&mut self, chunk: ChunkId) {
        (self.chunk, self.point) = (chunk, 0);
        for &id in &self.liveness.in_chunk[chunk] {
            self.notes[self.liveness.segments[id].value].segment = id;
        }
    }

    pub(super) fn enter(&mut self, chunk: ChunkId) {
        let Self { program, liveness, .. } = *self;
        self.turn_to(chunk);
        match program.links_into[chunk] {
            [] => {}
            [link] => self.inherit(link),
            _ => self.join(),
        }
        self.residents.commit();
        for &id in &liveness.in_chunk[chunk] {
            let segment = &liveness.segments[id];
            let entry = self.residents.now(segment.value);
            self.out.outcomes[id].entry = entry;
            match entry {
                Some(reg) => {
                    trace!(
                        "{} has {} in {reg}",
                        program.flow.nodes[program.chunks[chunk].node].block, segment.value
                    );
                }
                None if segment.start != Start::Def => self.note_slot(segment.value),
                None => {}
            }
        }
        if let [link] = program.links_into[chunk]
            && !program.passed[link].is_empty()
        {
            self.resolve(link);
        }
    }

    pub(super) fn leave(&mut self) {
        for &value in &self.residents.values {
            self.out.outcomes[self.notes[value].segment].exit = self.residents.now(value);
        }
    }

    /// Where `value` is at the end of the source of `link`.
    #[inline]
    fn exit_of(&self, value: Value, link: LinkId) -> Option<F::Reg> {
        self.out.outcomes[self.liveness.find(value, self.program.links[link].from)?].exit
    }

    /// The same for the value of a live-in segment of its target.
    #[inline]
    fn source_of(&self, id: SegmentId, link: LinkId) -> Option<F::Reg> {
        self.out.outcomes[self.liveness.sibling(id, self.program.links[link].from)].exit
    }

    /// Releases the values that are not live-ins of the chunk at hand, or that are not where `wanted`
    /// has them, and puts each live-in there if that is free.
    #[inline]
    fn arrange(
        &mut self,
        wanted: impl Fn(&Self, SegmentId) -> Option<F::Reg>,
        closed: Option<&UnitSet<F>>,
    ) {
        let liveness = self.liveness;
        let mut moved = core::mem::take(&mut self.moved);
        for &id in &liveness.in_chunk[self.chunk] {
            let segment = &liveness.segments[id];
            if segment.start == Start::LiveIn {
                let reg = wanted(self, id)
                    .filter(|reg| !closed.is_some_and(|closed| closed.overlaps(*reg)));
                if self.residents.now(segment.value) != reg {
                    self.residents.release(segment.value);
                    moved.extend(reg.map(|reg| (segment.value, reg)));
                }
            }
        }
        self.release_others();
        for (value, reg) in moved.drain(..) {
            if !self.residents.taken.overlaps(reg) {
                self.residents.assign(value, reg);
            }
        }
        self.moved = moved;
    }

    /// Releases the values that are not live-ins of the chunk at hand.
    #[inline]
    fn release_others(&mut self) {
        for at in (0..self.residents.values.len()).rev() {
            let value = self.residents.values[at];
            let segment = &self.liveness.segments[self.notes[value].segment];
            if segment.chunk != self.chunk || segment.start != Start::LiveIn {
                self.residents.release(value);
            }
        }
    }

    /// A chunk with one predecessor starts as that ended.
    fn inherit(&mut self, link: LinkId) {
        if self.program.links[link].from.0 + 1 == self.chunk.0 {
            self.release_others();
        } else {
            self.arrange(|scan, id| scan.source_of(id, link), None);
        }
        self.assign_params(link, &UnitSet::EMPTY);
    }

    /// A join starts as the plan has it. Where that is not firm, it starts as its most frequent
    /// predecessor ended. A vector value can only be where the lanes that have waited left it.
    fn join(&mut self) {
        let Self { program, liveness, plan, chunk, .. } = *self;
        let links = &program.links_into[chunk];
        let is_walked = |link: &LinkId| program.links[*link].from < chunk;
        let by_weight =
            |a: &LinkId, b: &LinkId| program.weight_of(*a).total_cmp(&program.weight_of(*b));
        let model = links.iter().copied().filter(is_walked).max_by(by_weight);
        let model = model.expect("a chunk should come after one of its predecessors");
        let closed = self.used_by_jumps();
        let waiting = links.iter().copied().filter(|link| program.links[*link].waits_at.is_some());
        let has_waiting = waiting.clone().next().is_some();
        let is_pinned = |value| has_waiting && program.is_vector(value);
        let wanted = |scan: &Self, id: SegmentId| {
            let (value, planned) = (liveness.segments[id].value, plan.placements[id].head);
            match (plan.is_firm(program.pool_of(value)), is_pinned(value)) {
                (true, true) if planned.is_none() => None,
                (_, true) => agreed(waiting.clone().map(|link| scan.source_of(id, link))),
                (true, false) => planned,
                (false, false) => scan.source_of(id, model),
            }
        };
        self.arrange(wanted, closed.as_ref());
        let closed = closed.unwrap_or(UnitSet::EMPTY);
        self.assign_params(model, &closed);

        let is_loop = !links.iter().all(is_walked);
        for &id in &liveness.in_chunk[chunk] {
            let segment = &liveness.segments[id];
            let value = segment.value;
            if segment.start != Start::LiveIn || self.residents.now(value).is_some() {
                continue;
            }
            let reg = match plan.placements[id].head {
                Some(_) if is_pinned(value) => None,
                Some(_) => {
                    let pool = &self.pools[program.pool_of(value)];
                    self.best_free(value, pool, None, |_, reg| !closed.overlaps(reg))
                }
                // It can stay, if it happens to be in one register on every way in.
                None if is_loop => None,
                None => self.source_of(id, model).filter(|reg| {
                    !self.residents.taken.overlaps(*reg)
                        && !closed.overlaps(*reg)
                        && links.iter().all(|link| self.source_of(id, *link) == Some(*reg))
                }),
            };
            if let Some(reg) = reg {
                self.residents.assign(value, reg);
            }
        }
        if plan.is_all_firm() {
            return;
        }
        for at in 0..self.residents.values.len() {
            let value = self.residents.values[at];
            if let Some(reg) = self.residents.now(value) {
                self.note_home(value, reg);
            }
        }
    }

    /// The temporaries and the clobbers of the jumps to the chunk at hand.
    fn used_by_jumps(&self) -> Option<UnitSet<F>> {
        let program = self.program;
        let sources = program.links_into[self.chunk].iter().map(|link| program.links[*link].from);
        let jumps = sources.map(|from| program.chunks[from].last_op());
        let used = jumps.filter(|op| program.ops[*op].kind == OpKind::Jump).map(|op| {
            let temporaries = self.out.claims[program.needs.range(op)].iter().flatten().copied();
            UnitSet::from_iter(temporaries)
                | program.ops[op].clobbers.copied().unwrap_or(UnitSet::EMPTY)
        });
        used.reduce(|all, units| all | units)
    }

    /// Gives registers to the parameters of the chunk at hand, which `model` leads to.
    fn assign_params(&mut self, model: LinkId, closed: &UnitSet<F>) {
        let Self { program, liveness, plan, chunk, .. } = *self;
        if program.params(chunk).is_empty() {
            return;
        }
        let is_join = program.is_join(chunk);
        let pinned = self.assign_pinned_params(closed);
        let mut passed = program.passed[model].iter().peekable();
        let mut waiting = Vec::new();
        for &param in program.params(chunk) {
            let feed = passed.next_if(|feed| feed.to.root == param);
            let Some(id) = liveness.find(param, chunk).filter(|_| !pinned.contains_key(&param))
            else {
                continue;
            };
            let (pool, planned) = (program.pool_of(param), plan.placements[id].head);
            let argument =
                feed.and_then(|feed| feed.from.within(self.exit_of(feed.from.root, model)?));
            let is_firm = plan.is_firm(pool);
            let first = if is_firm && is_join { planned } else { argument };
            let is_fit = |reg: &F::Reg| self.is_free_in(pool, *reg, closed);
            match first.filter(is_fit) {
                Some(reg) => self.assign_param(param, reg),
                None if planned.is_some() || !is_firm => waiting.push(param),
                None => {}
            }
        }
        for param in waiting {
            let pool = &self.pools[program.pool_of(param)];
            let free = self.best_free(param, pool, None, |_, reg| !closed.overlaps(reg));
            let may_move_others =
                !program.links_into[chunk].iter().any(|link| program.is_pinned(param, *link));
            if let Some(reg) =
                free.or_else(|| may_move_others.then(|| self.make_room(param, closed))?)
            {
                self.assign_param(param, reg);
            }
        }
    }

    /// Leaves each parameter that waiting lanes have brought where those have it, or else in its slot.
    /// It gives them all, with that register.
    fn assign_pinned_params(&mut self, closed: &UnitSet<F>) -> BTreeMap<Value, Option<F::Reg>> {
        let Self { program, liveness, plan, chunk, .. } = *self;
        let mut pinned = BTreeMap::new();
        for &link in
            program.links_into[chunk].iter().filter(|link| program.links[**link].waits_at.is_some())
        {
            for feed in program.passed[link].iter().filter(|feed| program.is_vector(feed.to.root)) {
                let reg =
                    self.exit_of(feed.from.root, link).and_then(|home| feed.from.within(home));
                pinned
                    .entry(feed.to.root)
                    .and_modify(|known| *known = agreed([*known, reg].into_iter()))
                    .or_insert(reg);
            }
        }
        for (&param, reg) in &pinned {
            let (pool, id) = (program.pool_of(param), liveness.segment(param, chunk));
            let is_wanted = !plan.is_firm(pool) || plan.placements[id].head.is_some();
            let is_fit = |reg: &F::Reg| self.is_free_in(pool, *reg, closed);
            if let Some(reg) = reg.filter(|reg| is_wanted && is_fit(reg)) {
                self.assign_param(param, reg);
            }
        }
        pinned
    }

    /// Whether `reg` is in `pool`, has no value in it, and is not `closed`.
    #[inline]
    fn is_free_in(&self, pool: PoolId, reg: F::Reg, closed: &UnitSet<F>) -> bool {
        self.pools[pool].contains(reg)
            && !self.residents.taken.overlaps(reg)
            && !closed.overlaps(reg)
    }

    fn assign_param(&mut self, param: Value, reg: F::Reg) {
        self.residents.assign(param, reg);
        self.unspent.remove(reg);
        self.note_home(param, reg);
    }

    /// A register for `param`, if the free ones add up to one or a cheaper value can leave.
    fn make_room(&mut self, param: Value, closed: &UnitSet<F>) -> Option<F::Reg> {
        let id = self.program.pool_of(param);
        let pool = &self.pools[id];
        if closed.is_empty() && self.room_in(pool, |_| true) >= pool.bits.into() {
            self.residents.commit();
            let task = Task { needs: &[Need::def(param, id)], ..Task::NOTHING };
            return self.solve(&task).ok().map(|()| self.claimed(0));
        }
        let clearing = Clearing::Evict { under: self.eviction_cost(param) };
        let reg = self.cheapest(pool, clearing, |_, reg| !closed.overlaps(reg))?;
        for unit in reg.units() {
            if let Some(value) = self.residents.owner(unit.id()) {
                self.residents.release(value);
            }
        }
        Some(reg)
    }

    /// Puts each value that lives beyond the coming fork where the plan has it there.
    pub(super) fn settle(&mut self) {
        let Self { program, liveness, plan, .. } = *self;
        let mut moved = core::mem::take(&mut self.moved);
        for &id in &liveness.in_chunk[self.chunk] {
            let segment = &liveness.segments[id];
            if let Some(reg) = plan.placements[id].tail
                && segment.outlasts()
                && u32::from(segment.from) <= self.point
                && self.residents.now(segment.value) != Some(reg)
                && plan.is_firm(program.pool_of(segment.value))
            {
                moved.push((segment.value, reg));
            }
        }
        if !moved.is_empty() {
            self.claims.clear();
            for &(value, _) in &moved {
                self.residents.release(value);
            }
            for (value, reg) in moved.drain(..) {
                self.clear(reg, Cause::InTheWay);
                self.residents.assign(value, reg);
            }
            self.reassign(&Task::NOTHING);
            self.note_moves(&Task::NOTHING);
        }
        self.moved = moved;
    }

    pub(super) fn resolve_joins(&mut self) {
        for chunk in self.program.chunks.ids().filter(|chunk| self.program.is_join(*chunk)) {
            for &link in &self.program.links_into[chunk] {
                self.resolve(link);
            }
        }
    }

    /// Notes the moves that take the registers at the source of `link` to those at its target.
    fn resolve(&mut self, link: LinkId) {
        let Self { program, liveness, .. } = *self;
        let to = program.links[link].to;
        for &id in &liveness.in_chunk[to] {
            let segment = &liveness.segments[id];
            if let (Start::LiveIn, Some(reg)) = (segment.start, self.out.outcomes[id].entry) {
                let from = self.source_of(id, link);
                if from != Some(reg) {
                    let feed = Feed::of(segment.value);
                    self.out.on_links.push((link, Move { feed, from, to: Target::Home(reg) }));
                }
            }
        }
        for &feed in &program.passed[link] {
            if let Some(reg) = self.out.outcomes[liveness.segment(feed.to.root, to)].entry {
                let from = self.exit_of(feed.from.root, link);
                self.out.on_links.push((link, Move { feed, from, to: Target::Home(reg) }));
            }
        }
    }
}

/// The register that all of `regs` are.
fn agreed<R: Register>(mut regs: impl Iterator<Item = Option<R>>) -> Option<R> {
    let first = regs.next()?;
    first.filter(|_| regs.all(|reg| reg == first))
}
