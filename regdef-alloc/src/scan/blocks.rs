//! Decides what a block has in registers when it starts. Edges make that so, whatever it takes.

use super::choose::Clearing;
use super::distance::LOOP_EXIT;
use super::solve::Task;
use super::{Arrival, Departure, History, Scan};
use crate::Value;
use crate::flow::{EdgeId, LoopId, NodeId};
use crate::lists::ids;
use crate::program::Need;
use crate::trace::trace;
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::{Register, RegisterFile};

impl<F: RegisterFile> Scan<'_, F> {
    pub(super) fn enter(&mut self, node: NodeId) {
        let program = self.program;
        self.node = node;
        self.next_op = program.ops_of[node].start;
        self.liveness.live_in[node].iter().for_each(|it| self.notes[*it].live_into = Some(node));
        if let Some(edge) = self.model_edge() {
            self.take_over(program.flow.edges[edge].from);
            let params = Vec::from_iter(program.passed[edge].iter().map(|feed| {
                let hint = self.board.now(feed.from.root).and_then(|home| feed.from.within(home));
                (feed.to.root, hint)
            }));
            for at in (0..self.board.residents.len()).rev() {
                let value = self.board.residents[at];
                if self.notes[value].live_into != Some(node) {
                    self.board.unseat(value);
                }
            }
            self.seat_params(params);
        }
        if let Some(within) = program.flow.loop_at(node) {
            self.prepare_loop(within);
        }
        self.board.commit();
        for &value in &self.board.residents {
            let Some(reg) = self.board.now(value) else { continue };
            trace!("{} starts with {value} in {reg}", program.flow.nodes[node].block);
            self.out.arrivals.push(Arrival { value, reg });
            self.notes[value].history = History::Arrived(self.out.is_read.push(false));
        }
        self.out.arrivals.close();
    }

    /// The edge whose state the block takes over: the most frequent of those that have been walked.
    fn model_edge(&self) -> Option<EdgeId> {
        let flow = &self.program.flow;
        let walked =
            flow.edges_into[self.node].iter().filter(|it| flow.edges[**it].from < self.node);
        walked.copied().max_by_key(|edge| {
            let from = flow.edges[*edge].from;
            (flow.nodes[from].weight, self.out.departures[from].len())
        })
    }

    /// Makes the board what it was at the end of `from`.
    fn take_over(&mut self, from: NodeId) {
        let departures = &self.out.departures[from];
        if from.0 + 1 == self.node.0 && departures.iter().all(Option::is_some) {
            return;
        }
        // As a rule, most values are there already.
        let is_here = |it: &&Departure<F::Reg>| self.board.now(it.value) == Some(it.reg);
        let here = Vec::from_iter(departures.iter().flatten().filter(is_here).map(|it| it.value));
        if here.len() != self.board.residents.len() {
            here.iter().for_each(|value| self.notes[*value].is_marked = true);
            for at in (0..self.board.residents.len()).rev() {
                let value = self.board.residents[at];
                if !core::mem::take(&mut self.notes[value].is_marked) {
                    self.board.unseat(value);
                }
            }
        }
        for &Departure { value, reg, .. } in departures.iter().flatten() {
            if self.board.now(value).is_none() {
                self.board.seat(value, reg);
            }
        }
    }

    fn seat_params(&mut self, mut params: Vec<(Value, Option<F::Reg>)>) {
        // Those that can stay where their arguments are go first.
        params.retain(|&(param, hint)| {
            let pool = &self.pools[self.program.pool_of(param)];
            let is_shunned = |reg| self.shunned_by(param).is_some_and(|it| it.overlaps(reg));
            let is_fit = |reg: &F::Reg| {
                pool.contains(*reg) && !self.board.taken.overlaps(*reg) && !is_shunned(*reg)
            };
            hint.filter(is_fit).map(|reg| self.seat_param(param, reg)).is_none()
        });
        params.sort_by_cached_key(|(param, _)| Reverse(self.eviction_cost(*param)));
        for (param, hint) in params {
            if let Some(reg) = self.find_seat(param, hint).or_else(|| self.make_room(param)) {
                self.seat_param(param, reg);
            }
        }
    }

    fn seat_param(&mut self, param: Value, reg: F::Reg) {
        self.board.seat(param, reg);
        self.note_home(param, reg);
    }

    /// A register for `value` that is free, or that is cleared of values which are needed later.
    fn find_seat(&mut self, value: Value, hint: Option<F::Reg>) -> Option<F::Reg> {
        let pool = &self.pools[self.program.pool_of(value)];
        let free = self.best_free(value, pool, hint, |_, _| true);
        let within = self.program.flow.nodes[self.node].within;
        let hazard = within.and_then(|it| self.liveness.in_loop[it]);
        let shunned = hazard.and(self.shunned_by(value));
        let is_safe = |reg: F::Reg| shunned.is_none_or(|units| !units.overlaps(reg));
        let could_be_packed =
            || !pool.grains.is_empty() && self.room_in(pool, |_| true) >= pool.bits.into();
        if free.map_or_else(could_be_packed, is_safe) {
            return free;
        }
        // A safe register is worth only what the loop has no use for.
        let idle = Clearing::Evict { under: self.cost_at(LOOP_EXIT / 2, pool.bits) };
        let is_busy = self.distance(value) < LOOP_EXIT;
        let safe = shunned
            .filter(|_| is_busy)
            .and_then(|_| self.cheapest(pool, idle, |_, it| is_safe(it)));
        let later = Clearing::Evict { under: self.eviction_cost(value) };
        let reg = safe.or(free).or_else(|| self.cheapest(pool, later, |_, _| true))?;
        for unit in reg.units() {
            self.board.owner(unit.id()).into_iter().for_each(|it| self.board.unseat(it));
        }
        Some(reg)
    }

    /// A register for `param`, if the free ones add up to one.
    fn make_room(&mut self, param: Value) -> Option<F::Reg> {
        let pool = self.program.pool_of(param);
        let has_room = self.room_in(&self.pools[pool], |_| true) >= self.pools[pool].bits.into();
        has_room.then_some(())?;
        self.board.commit();
        let task =
            Task { needs: &[Need::def(param, pool)], feeds: &[], kills: &[], clobbers: None };
        self.solve(&task).ok().map(|()| self.claimed(0))
    }

    /// Loads what the loop reads before it starts, and out of the way of its calls.
    fn prepare_loop(&mut self, within: LoopId) {
        let hazard = self.liveness.in_loop[within];
        let mut unsettled = Vec::new();
        for &value in &self.liveness.live_in[self.node] {
            let is_unsafe = |reg| hazard.is_some_and(|it| self.liveness.units(it).overlaps(reg));
            if self.board.now(value).is_none_or(is_unsafe) && self.distance(value) < LOOP_EXIT {
                unsettled.push(value);
            }
        }
        unsettled.sort_by_cached_key(|value| self.distance(*value));
        for value in unsettled {
            let home = self.board.now(value);
            self.board.unseat(value);
            if let Some(reg) = self.find_seat(value, home) {
                self.board.seat(value, reg);
                self.unspent.remove(reg);
            }
        }
        for at in 0..self.board.residents.len() {
            let value = self.board.residents[at];
            self.board.now(value).into_iter().for_each(|reg| self.expect(value, reg));
        }
    }

    pub(super) fn leave(&mut self) {
        for &value in &self.board.residents {
            let history = self.notes[value].history;
            self.out.departures.push(self.board.now(value).map(|reg| Departure {
                value,
                reg,
                history,
            }));
        }
        self.out.departures.close();
        let loops = &self.program.flow.loops;
        let mut within = self.program.flow.nodes[self.node].within;
        while let Some(ended) = within.filter(|it| loops[*it].last == self.node) {
            self.close_loop(ended);
            within = loops[ended].parent;
        }
    }

    /// A value that the loop evicts and never reads had better be in memory all through it. Else
    /// each turn would load it again, for the sake of the way out.
    fn close_loop(&mut self, ended: LoopId) {
        let flow = &self.program.flow;
        let header = flow.loops[ended].header;
        let ops = self.ops_in(ended);
        let mut idle = Vec::new();
        for &Arrival { value, .. } in &self.out.arrivals[header] {
            let uses = &self.liveness.uses[value];
            let next = || uses.get(uses.partition_point(|op| *op < ops.start));
            if self.notes[value].is_spilled
                && self.liveness.defs[value].node != header
                && next().is_none_or(|op| *op >= ops.end)
            {
                idle.push(value);
            }
        }
        let latches = flow.edges_into[header].iter().map(|edge| flow.edges[*edge].from);
        let latches = latches.filter(|from| (header..=self.node).contains(from));
        idle.retain(|value| {
            let has_it =
                |from| self.out.departures[from].iter().flatten().any(|it| it.value == *value);
            !latches.clone().all(has_it)
        });
        idle.iter().for_each(|value| self.notes[*value].is_marked = true);
        for node in ids(header..NodeId(self.node.0 + 1)).filter(|_| !idle.is_empty()) {
            for departure in &mut self.out.departures[node] {
                departure.take_if(|it| {
                    self.notes[it.value].is_marked && matches!(it.history, History::Arrived(_))
                });
            }
        }
        idle.iter().for_each(|value| self.notes[*value].is_marked = false);
    }
}
