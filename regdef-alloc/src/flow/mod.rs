//! Checks the control flow, and puts the blocks in the order that the later passes walk.
//!
//! A block comes after all that lead to it, but for those that do by going round a loop. A loop's
//! blocks come together. A block in that order is a *node*.

mod dominators;
mod order;
mod rules;

use crate::lists::{IdVec, Lists, id};
use crate::trace::trace;
use crate::{Block, Error, Function, Inst, Insts};
use alloc::vec::Vec;
use core::ops::Range;
use order::{Graph, Nest};
use regdef::RegisterFile;

id!(pub(crate) NodeId);
id!(pub(crate) EdgeId);
id!(pub(crate) LoopId);

/// A loop is taken to go round this often.
const TRIPS: u64 = 10;

pub(crate) struct Flow {
    pub nodes: IdVec<NodeId, Node>,
    pub edges: IdVec<EdgeId, Edge>,
    /// An inner loop comes before those around it.
    pub loops: IdVec<LoopId, Loop>,
    pub edges_into: Lists<NodeId, EdgeId>,
}

pub(crate) struct Node {
    pub block: Block,
    pub insts: Insts,
    pub edges: Range<EdgeId>,
    /// The innermost loop that has it.
    pub within: Option<LoopId>,
    /// How often it is taken to run.
    pub weight: u64,
    /// The nodes that it dominates, as positions in a walk of the dominator tree.
    dominated: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
}

#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub header: NodeId,
    pub last: NodeId,
    pub parent: Option<LoopId>,
}

impl Node {
    pub fn branch(&self) -> Inst {
        Inst(self.insts.end.0 - 1)
    }
}

impl Flow {
    pub fn of<F: RegisterFile>(function: &dyn Function<F>) -> Result<Self, Error<F>> {
        rules::check_blocks(function)?;
        let graph = Graph::of(function)?;
        let nest = Nest::of(&graph);
        let order = graph.order(function, &nest);
        let mut node_of = IdVec::filled(order.len(), NodeId(0));
        order.iter().for_each(|(node, block)| node_of[*block] = node);

        let mut edges = IdVec::with_capacity(2 * order.len());
        let mut nodes = IdVec::with_capacity(order.len());
        let mut loops = IdVec::<LoopId, _>::from_iter(nest.loops.iter().map(|(_, it)| Loop {
            header: node_of[it.header],
            last: node_of[it.header],
            parent: it.parent,
        }));
        for (from, &block) in order.iter() {
            let first = edges.end();
            for to in function.successors(block) {
                edges.push(Edge { from, to: node_of[*to] });
            }
            let within = nest.innermost[block];
            within.into_iter().for_each(|it| loops[it].last = loops[it].last.max(from));
            let weight = TRIPS.pow(nest.depth(block).min(6));
            trace!("{block} is visited next, and is taken to run {weight} times");
            let insts = function.insts(block);
            let edges = first..edges.end();
            nodes.push(Node { block, insts, edges, within, weight, dominated: 0..0 });
        }
        for inner in loops.ids() {
            let Loop { last, parent, .. } = loops[inner];
            parent.into_iter().for_each(|it| loops[it].last = loops[it].last.max(last));
        }
        let pairs = Vec::from_iter(edges.iter().map(|(id, edge): (EdgeId, &Edge)| (edge.to, id)));
        let edges_into = Lists::grouping(nodes.len(), &pairs);
        let mut flow = Self { nodes, edges, loops, edges_into };
        flow.check_edges(function)?;
        flow.find_dominators();
        Ok(flow)
    }

    #[inline]
    pub fn dominates(&self, one: NodeId, other: NodeId) -> bool {
        self.nodes[one].dominated.contains(&self.nodes[other].dominated.start)
    }

    /// Whether the moves of `edge` go at the start of its target, and not before its branch.
    pub fn is_resolved_at_target(&self, edge: EdgeId) -> bool {
        self.edges_into[self.edges[edge].to].len() == 1
    }

    /// The loop whose header `node` is.
    pub fn loop_at(&self, node: NodeId) -> Option<LoopId> {
        self.nodes[node].within.filter(|it| self.loops[*it].header == node)
    }
}
