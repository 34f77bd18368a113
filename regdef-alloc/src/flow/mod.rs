//! Checks the control flow, orders the blocks, and finds their dominators and frequencies.
//!
//! A block comes after all that lead to it, but for those that do by going round a loop. A loop's
//! blocks come together. A block in that order is a *node*.

mod dominators;
mod frequency;
mod order;
mod rules;

use crate::lists::{IdVec, Lists, id};
use crate::{Block, Error, Function, Inst, Insts};
use alloc::vec::Vec;
use core::ops::Range;
use order::{Graph, Nest};
use regdef::RegisterFile;

id!(pub(crate) NodeId);
id!(pub(crate) EdgeId);

pub(crate) struct Flow {
    pub nodes: IdVec<NodeId, Node>,
    pub edges: IdVec<EdgeId, Edge>,
    pub edges_into: Lists<NodeId, EdgeId>,
}

pub(crate) struct Node {
    pub block: Block,
    pub insts: Insts,
    pub edges: Range<EdgeId>,
    /// How often it runs for each run of the entry.
    pub frequency: f32,
    /// The nodes that it dominates, as positions in a walk of the dominator tree.
    dominated: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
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
        for (from, &block) in order.iter() {
            let first = edges.end();
            for to in function.successors(block) {
                edges.push(Edge { from, to: node_of[*to] });
            }
            let (insts, edges) = (function.insts(block), first..edges.end());
            nodes.push(Node { block, insts, edges, frequency: 0.0, dominated: 0..0 });
        }
        let pairs = Vec::from_iter(edges.iter().map(|(id, edge): (EdgeId, &Edge)| (edge.to, id)));
        let edges_into = Lists::grouping(nodes.len(), &pairs);
        let mut flow = Self { nodes, edges, edges_into };
        flow.check_edges(function)?;
        flow.find_dominators();
        flow.find_frequencies(function, &nest)?;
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
}
