//! Decides what each edge moves, which values have slots, and where those are stored.
//!
//! An arrival is *needed* if an op reads it, or if it stays in its register until an edge along
//! which it is needed. Any other is dropped, with all that only carried it along.

use crate::Value;
use crate::flow::{EdgeId, NodeId};
use crate::lists::{Id, IdVec, Lists, ids};
use crate::liveness::Liveness;
use crate::program::{Feed, Program};
use crate::scan::{Arrival, ArrivalId, Departure, History, Scanned, Shift, Target};
use crate::trace::{self, trace};
use crate::values::Piece;
use alloc::vec::Vec;
use regdef::RegisterFile;

/// When a value's slot is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stored {
    /// It has no slot.
    Never,
    /// Right after its definition, which serves every eviction.
    AtDef,
    /// Each time that it is evicted, which is less often.
    AtEvictions,
    /// It is a parameter that arrives there.
    OnEdges,
}

pub(crate) struct Spills<F: RegisterFile> {
    pub on_edges: Lists<EdgeId, Shift<F>>,
    pub stored: IdVec<Value, Stored>,
    is_needed: IdVec<ArrivalId, bool>,
}

/// Finds a value among the departures of one block at a time.
struct Ends<'a, F: RegisterFile> {
    scanned: &'a Scanned<F>,
    node: Option<NodeId>,
    found: IdVec<Value, Option<Departure<F::Reg>>>,
}

impl<F: RegisterFile> Ends<'_, F> {
    fn turn_to(&mut self, node: NodeId) {
        let departures = |node| self.scanned.departures[node].iter().flatten();
        if self.node != Some(node) {
            self.node.into_iter().flat_map(departures).for_each(|it| self.found[it.value] = None);
            departures(node).for_each(|it| self.found[it.value] = Some(*it));
            self.node = Some(node);
        }
    }

    fn arrival_of(&self, value: Value) -> Option<ArrivalId> {
        match self.found[value]?.history {
            History::Arrived(arrival) => Some(arrival),
            _ => None,
        }
    }
}

impl<F: RegisterFile> Spills<F> {
    pub fn of(program: &Program<'_, F>, liveness: &Liveness<'_, F>, scanned: &Scanned<F>) -> Self {
        let found = IdVec::filled(program.value_count(), None);
        let mut ends = Ends { scanned, node: None, found };
        let mut spills = Self {
            on_edges: Lists::with_capacity(program.flow.edges.len(), scanned.is_read.len() / 2),
            stored: IdVec::filled(program.value_count(), Stored::Never),
            is_needed: needed(program, liveness, &mut ends),
        };
        let mut targets = IdVec::filled(program.value_count(), None);
        for edge in program.flow.edges.ids() {
            spills.resolve(edge, program, liveness, &mut ends, &mut targets);
        }
        spills.choose_stores(program, liveness, scanned);
        if trace::is_on() {
            spills.trace(program);
        }
        spills
    }

    fn trace(&self, program: &Program<'_, F>) {
        for (id, edge) in program.flow.edges.iter() {
            let [from, to] = [edge.from, edge.to].map(|node| program.flow.nodes[node].block);
            for shift in &self.on_edges[id] {
                trace!("from {from} to {to}: {shift}");
            }
        }
        for (value, stored) in self.stored.iter() {
            match stored {
                Stored::Never => {}
                Stored::AtDef => trace!("{value} is stored after its definition"),
                Stored::AtEvictions => trace!("{value} is stored where it is evicted"),
                Stored::OnEdges => trace!("{value} is stored on the edges that pass it"),
            }
        }
    }

    /// Whether a register with this history really has its value.
    #[inline]
    pub fn is_real(&self, history: History) -> bool {
        !matches!(history, History::Arrived(arrival) if !self.is_needed[arrival])
    }

    /// The needed arrivals of `node`.
    pub fn arrivals<'a>(
        &'a self,
        scanned: &'a Scanned<F>,
        node: NodeId,
    ) -> impl Iterator<Item = &'a Arrival<F::Reg>> {
        let all = scanned.arrivals.range(node).zip(&scanned.arrivals[node]);
        all.filter(|(at, _)| self.is_needed[ArrivalId::at(*at)]).map(|(_, arrival)| arrival)
    }

    /// `targets` is all `None`, and is left so.
    fn resolve(
        &mut self,
        edge: EdgeId,
        program: &Program<'_, F>,
        liveness: &Liveness<'_, F>,
        ends: &mut Ends<'_, F>,
        targets: &mut IdVec<Value, Option<F::Reg>>,
    ) {
        let to = program.flow.edges[edge].to;
        ends.turn_to(program.flow.edges[edge].from);
        self.arrivals(ends.scanned, to).for_each(|it| targets[it.value] = Some(it.reg));
        for &value in &liveness.live_in[to] {
            let source = ends.found[value].filter(|it| self.is_real(it.history));
            let from = source.map(|it| it.reg);
            let target = targets[value].take();
            if from != target {
                let feed = Feed { from: Piece::whole(value), to: Piece::whole(value) };
                let to = target.map_or(Target::Eviction, Target::Home);
                self.on_edges.push(Shift { feed, from, to, carries: source.map(|it| it.history) });
            }
        }
        for &feed in &program.passed[edge] {
            let from = ends.found[feed.from.root].map(|it| it.reg);
            let to = targets[feed.to.root].take().map_or(Target::Slot, Target::Home);
            self.on_edges.push(Shift { feed, from, to, carries: None });
        }
        self.on_edges.close();
    }

    /// Whether `shift` is an eviction that needs a store, unless the definition has one.
    pub fn is_dirty_eviction(&self, shift: &Shift<F>) -> bool {
        shift.to == Target::Eviction
            && shift.carries.is_some_and(|it| it != History::Reloaded && self.is_real(it))
    }

    fn choose_stores(
        &mut self,
        program: &Program<'_, F>,
        liveness: &Liveness<'_, F>,
        scanned: &Scanned<F>,
    ) {
        let flow = &program.flow;
        let mut evictions = IdVec::filled(program.value_count(), 0u64);
        let mut stored = core::mem::take(&mut self.stored);
        let mut note = |shift: &Shift<F>, weight: u64| {
            let Feed { from, to } = shift.feed;
            if shift.to == Target::Slot {
                stored[to.root] = Stored::OnEdges;
            }
            if shift.from.is_none()
                && stored[from.root] == Stored::Never
                && !program.is_constant(from.root)
            {
                stored[from.root] = Stored::AtDef;
            }
            evictions[from.root] += if self.is_dirty_eviction(shift) { weight } else { 0 };
        };
        for (node, ops) in program.ops_of.iter() {
            let shifts = ids(ops.clone()).flat_map(|op| &scanned.shifts[op]);
            shifts.for_each(|shift| note(shift, flow.nodes[node].weight));
        }
        for (id, edge) in flow.edges.iter() {
            let weight = flow.nodes[edge.from].weight.min(flow.nodes[edge.to].weight);
            self.on_edges[id].iter().for_each(|shift| note(shift, weight));
        }
        for (value, def) in liveness.defs.iter() {
            if stored[value] == Stored::AtDef {
                // Nothing can follow a branch.
                let is_by_branch = !def.is_param && def.op == program.last_op(def.node);
                if is_by_branch || evictions[value] < flow.nodes[def.node].weight {
                    stored[value] = Stored::AtEvictions;
                }
            }
        }
        self.stored = stored;
    }
}

fn needed<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness<'_, F>,
    ends: &mut Ends<'_, F>,
) -> IdVec<ArrivalId, bool> {
    let scanned = ends.scanned;
    let mut is_needed = scanned.is_read.clone();
    // Each is an arrival, and an earlier one that it is needed of.
    let mut links = Vec::with_capacity(is_needed.len());
    for (id, edge) in program.flow.edges.iter() {
        ends.turn_to(edge.from);
        for (at, arrival) in scanned.arrivals.range(edge.to).zip(&scanned.arrivals[edge.to]) {
            let is_param = liveness.defs[arrival.value].node == edge.to;
            let earlier = ends.arrival_of(arrival.value).filter(|_| !is_param);
            links.extend(earlier.map(|earlier| (ArrivalId::at(at), earlier)));
        }
        let passed = program.passed[id].iter();
        passed.filter_map(|it| ends.arrival_of(it.from.root)).for_each(|it| is_needed[it] = true);
    }
    let earlier = Lists::grouping(is_needed.len(), &links);
    let mut open = Vec::from_iter(is_needed.ids().filter(|arrival| is_needed[*arrival]));
    while let Some(arrival) = open.pop() {
        let new =
            earlier[arrival].iter().filter(|it| !core::mem::replace(&mut is_needed[**it], true));
        open.extend(new);
    }
    is_needed
}
