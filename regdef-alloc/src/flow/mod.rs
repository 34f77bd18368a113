//! Checks the control flow, orders the blocks, and finds their dominators and frequencies.
//!
//! A block comes after all that lead to it, but for those that do by going round a loop. A loop's
//! blocks come together. A block in that order is a *node*.

mod divergence;
mod dominators;
mod frequency;
mod order;
mod rules;

pub(crate) use divergence::{Wait, writes_mask};

use crate::lists::{IdVec, Lists, id};
use crate::values::Point;
use crate::{Block, Error, Function, Inst, Insts};
use alloc::vec::Vec;
use core::ops::Range;
use order::{Graph, Nest};
use regdef::{RegisterFile, UnitSet};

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
    /// Where its branch has lanes wait, if that diverges.
    pub wait: Option<Wait>,
    /// The last instruction at whose start lanes are waiting for it.
    pub waits_until: Option<Inst>,
    /// The nodes that it dominates, as positions in a walk of the dominator tree.
    dominated: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    /// The fork that has switched off the lanes that take it.
    pub waits_at: Option<NodeId>,
}

impl Node {
    pub fn branch(&self) -> Inst {
        Inst(self.insts.end.0 - 1)
    }
}

impl Flow {
    pub fn of<F: RegisterFile>(
        function: &dyn Function<F>,
        mask: Option<&UnitSet<F>>,
    ) -> Result<Self, Error<F>> {
        rules::check_blocks(function)?;
        let graph = Graph::of(function)?;
        let nest = Nest::of(&graph);
        let order = graph.order(function, &nest);
        let mut node_of = IdVec::filled(order.len(), NodeId(0));
        for (node, &block) in order.iter() {
            node_of[block] = node;
        }

        let mut edges = IdVec::with_capacity(2 * order.len());
        let mut nodes = IdVec::with_capacity(order.len());
        for (from, &block) in order.iter() {
            let first = edges.end();
            for to in function.successors(block) {
                edges.push(Edge { from, to: node_of[*to], waits_at: None });
            }
            let (insts, edges) = (function.insts(block), first..edges.end());
            nodes.push(Node {
                block,
                insts,
                edges,
                frequency: 0.0,
                wait: None,
                waits_until: None,
                dominated: 0..0,
            });
        }
        let pairs = Vec::from_iter(edges.iter().map(|(id, edge): (EdgeId, &Edge)| (edge.to, id)));
        let edges_into = Lists::grouping(nodes.len(), &pairs);
        let mut flow = Self { nodes, edges, edges_into };
        flow.check_edges(function)?;
        flow.find_waits(function, mask)?;
        flow.find_dominators();
        flow.find_frequencies(function, mask, &nest)?;
        Ok(flow)
    }

    #[inline]
    pub fn dominates(&self, one: NodeId, other: NodeId) -> bool {
        self.nodes[one].dominated.contains(&self.nodes[other].dominated.start)
    }

    /// Just after the branch of `node`.
    pub fn end_of(&self, node: NodeId) -> Point {
        Point { node, next: self.nodes[node].insts.end }
    }

    /// Whether the moves of `edge` go at the start of its target, and not before its branch.
    pub fn is_resolved_at_target(&self, edge: EdgeId) -> bool {
        self.edges_into[self.edges[edge].to].len() == 1
    }
}
