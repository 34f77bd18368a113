//! Where each value is used, where it is live, and which clobbers it lives through.

use crate::Value;
use crate::flow::{LoopId, NodeId};
use crate::lists::{IdVec, Lists, ids};
use crate::program::{OpId, Program};
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::{RegisterFile, UnitSet};

/// How many of the sets of clobbers steer values away. The others only move them when they come.
const STEERING: usize = 4;

const NEVER: OpId = OpId(u32::MAX);

/// One of those sets. The lower it is, the larger the set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hazard(u8);

/// Where a value is defined.
#[derive(Clone, Copy, Default)]
pub(crate) struct Def {
    pub node: NodeId,
    /// For a parameter, the first of its block.
    pub op: OpId,
    pub is_param: bool,
}

pub(crate) struct Liveness<'f, F: RegisterFile> {
    pub defs: IdVec<Value, Def>,
    /// In order. An argument counts as a use by its branch.
    pub uses: Lists<Value, OpId>,
    /// In order, and without the block's own parameters.
    pub live_in: Lists<NodeId, Value>,
    /// The values that each op is the last to read.
    pub kills: Lists<OpId, Value>,
    /// The worst that each value lives through.
    pub crosses: IdVec<Value, Option<Hazard>>,
    /// The worst that is in each loop.
    pub in_loop: IdVec<LoopId, Option<Hazard>>,
    hazards: Vec<&'f UnitSet<F>>,
}

impl<'f, F: RegisterFile> Liveness<'f, F> {
    pub fn of(program: &Program<'f, F>) -> Self {
        let values = program.value_count();
        let mut defs = IdVec::filled(values, Def::default());
        let mut uses =
            Vec::with_capacity(program.needs.items().len() + program.passed.items().len());
        // Each is a value that is live into a block, which is not yet known of the blocks before.
        let mut seeds = Vec::with_capacity(uses.capacity());
        for (node, ops) in program.ops_of.iter() {
            let def = Def { node, op: ops.start, is_param: true };
            program.params(node).iter().for_each(|param| defs[*param] = def);
            let mut note = |value, op, defs: &IdVec<Value, Def>| {
                uses.push((value, op));
                seeds.extend((defs[value].node != node).then_some((value, node)));
            };
            for op in ids(ops.clone()) {
                program.reads(op).for_each(|value| note(value, op, &defs));
                program.writes(op).for_each(|it| defs[it] = Def { node, op, is_param: false });
            }
            passed_by(program, node).for_each(|value| note(value, program.last_op(node), &defs));
        }
        let mut liveness = Self {
            live_in: live_in(program, &defs, &Lists::grouping(values, &seeds)),
            uses: Lists::grouping(values, &uses),
            defs,
            kills: Lists::with_capacity(0, 0),
            crosses: IdVec::filled(values, None),
            in_loop: IdVec::filled(program.flow.loops.len(), None),
            hazards: hazards(program),
        };
        liveness.walk_backwards(program);
        liveness
    }

    #[inline]
    pub fn units(&self, hazard: Hazard) -> &'f UnitSet<F> {
        self.hazards[usize::from(hazard.0)]
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        !self.uses[value].is_empty()
    }

    /// The values that are live after the branch of `node`, some perhaps twice.
    pub fn live_out(&self, program: &Program<'_, F>, node: NodeId) -> impl Iterator<Item = Value> {
        let edges = ids(program.flow.nodes[node].edges.clone());
        let onward = edges.flat_map(|edge| &self.live_in[program.flow.edges[edge].to]);
        onward.copied().chain(passed_by(program, node))
    }

    fn walk_backwards(&mut self, program: &Program<'f, F>) {
        let mut kills = Vec::with_capacity(program.value_count());
        // For each value, the last block in which it was seen to be live, and up to which op.
        let mut ends = IdVec::filled(program.value_count(), (NodeId(u32::MAX), OpId(0)));
        let mut crosses = core::mem::take(&mut self.crosses);
        for (node, ops) in program.ops_of.iter() {
            self.live_out(program, node).for_each(|value| ends[value] = (node, ops.end));
            // For each hazard, the next op that has it.
            let mut next = [NEVER; STEERING];
            let mut start = |value, (live_in, end): (NodeId, OpId), next: &[OpId; STEERING]| {
                let worst = next.iter().position(|op| live_in == node && *op < end);
                crosses[value] = worse(crosses[value], worst.map(|at| Hazard(at as u8)));
            };
            for op in ids(ops.clone()).rev() {
                if next != [NEVER; STEERING] {
                    program.writes(op).for_each(|value| start(value, ends[value], &next));
                }
                if let Some(at) = program.ops[op].clobbers.and_then(|it| find(&self.hazards, it)) {
                    next[at] = op;
                }
                for value in program.reads(op) {
                    if ends[value].0 != node {
                        ends[value] = (node, op);
                        kills.push((op, value));
                    }
                }
            }
            let Some(worst) = next.iter().position(|op| *op < ops.end) else { continue };
            let arriving = self.live_in[node].iter().chain(program.params(node));
            arriving.for_each(|value| start(*value, ends[*value], &next));
            if let Some(within) = program.flow.nodes[node].within {
                self.in_loop[within] = worse(self.in_loop[within], Some(Hazard(worst as u8)));
            }
        }
        for (inner, parent) in
            program.flow.loops.iter().filter_map(|(id, it)| Some((id, it.parent?)))
        {
            self.in_loop[parent] = worse(self.in_loop[parent], self.in_loop[inner]);
        }
        self.crosses = crosses;
        self.kills = Lists::grouping(program.ops.len(), &kills);
    }
}

#[inline]
pub(crate) fn worse(one: Option<Hazard>, other: Option<Hazard>) -> Option<Hazard> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        _ => one.or(other),
    }
}

fn passed_by<F: RegisterFile>(
    program: &Program<'_, F>,
    node: NodeId,
) -> impl Iterator<Item = Value> {
    let edges = ids(program.flow.nodes[node].edges.clone());
    edges.flat_map(|edge| &program.passed[edge]).map(|feed| feed.from.root)
}

/// Walks back from each use to the definition.
fn live_in<F: RegisterFile>(
    program: &Program<'_, F>,
    defs: &IdVec<Value, Def>,
    seeds: &Lists<Value, NodeId>,
) -> Lists<NodeId, Value> {
    let flow = &program.flow;
    let mut pairs = Vec::with_capacity(16 * flow.nodes.len());
    let mut last_seen = IdVec::filled(flow.nodes.len(), None);
    let mut open = Vec::<NodeId>::new();
    for (value, def) in defs.iter() {
        open.extend(&seeds[value]);
        while let Some(node) = open.pop() {
            if node != def.node && last_seen[node].replace(value) != Some(value) {
                pairs.push((node, value));
                open.extend(flow.edges_into[node].iter().map(|edge| flow.edges[*edge].from));
            }
        }
    }
    Lists::grouping(flow.nodes.len(), &pairs)
}

/// The largest sets of clobbers, the largest first.
fn hazards<'f, F: RegisterFile>(program: &Program<'f, F>) -> Vec<&'f UnitSet<F>> {
    let mut hazards = Vec::new();
    for clobbers in program.ops.iter().filter_map(|(_, op)| op.clobbers) {
        if find(&hazards, clobbers).is_none() {
            hazards.push(clobbers);
            hazards.sort_by_key(|it| Reverse(it.count()));
            hazards.truncate(STEERING);
        }
    }
    hazards
}

#[inline]
fn find<F: RegisterFile>(hazards: &[&UnitSet<F>], clobbers: &UnitSet<F>) -> Option<usize> {
    hazards.iter().position(|it| core::ptr::eq(*it, clobbers) || *it == clobbers)
}
