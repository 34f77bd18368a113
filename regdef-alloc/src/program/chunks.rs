//! Cuts the blocks into chunks, and links those up.
//!
//! Each op has two *points*: it reads at the first, and writes at the second. A chunk has few enough
//! ops that a set of its points is one word, so a test for interference is one `and`.

use super::{OpId, Program};
use crate::flow::{EdgeId, NodeId};
use crate::lists::{IdVec, Lists, id, ids};
use crate::values::Feed;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::RegisterFile;

id!(pub(crate) ChunkId);
id!(pub(crate) LinkId);
id! {
    /// The links out of one fork, or into one join. A value is planned in one place on all of them,
    /// so its moves lie within chunks, where each has a known frequency.
    pub(crate) BundleId
}

/// A set of the points of one chunk, the first in the lowest bit.
pub(crate) type Points = u64;

const MOST_OPS: u32 = Points::BITS / 2;

/// What a step costs for its size alone, where one that runs as often as the entry costs 1.
const SIZE: f32 = 0.04;

/// The points before `point`.
#[inline]
pub(crate) fn below(point: u32) -> Points {
    !Points::MAX.unbounded_shl(point)
}

pub(crate) struct Chunk {
    pub node: NodeId,
    pub ops: Range<OpId>,
    pub links: Range<LinkId>,
    /// What a step here costs.
    pub weight: f32,
    pub entry: BundleId,
    pub exit: Exit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Return,
    /// To one chunk.
    Jump(BundleId),
    Fork(BundleId),
}

/// An edge, or the step from one chunk of a block to the next.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub from: ChunkId,
    pub to: ChunkId,
    /// The chunk whose branch has switched off the lanes that take it.
    pub waits_at: Option<ChunkId>,
}

impl Chunk {
    /// The point at which `op` reads.
    #[inline]
    pub fn point(&self, op: OpId) -> u32 {
        2 * (op.0 - self.ops.start.0)
    }

    #[inline]
    pub fn op_at(&self, point: u32) -> OpId {
        OpId(self.ops.start.0 + point / 2)
    }

    /// How many points it has.
    #[inline]
    pub fn len(&self) -> u32 {
        self.point(self.ops.end)
    }

    #[inline]
    pub fn last_op(&self) -> OpId {
        OpId(self.ops.end.0 - 1)
    }
}

impl<F: RegisterFile> Program<'_, F> {
    /// How many bundles there may be.
    pub fn bundle_count(&self) -> usize {
        2 * self.chunks.len()
    }

    /// What a step on `link` costs.
    #[inline]
    pub fn weight_of(&self, link: LinkId) -> f32 {
        let Link { from, to, .. } = self.links[link];
        self.chunks[if self.is_join(to) { from } else { to }].weight
    }

    /// Adds the chunks of `node`. The short one comes first, so that a fork stays with its branch.
    pub(super) fn add_chunks(&mut self, node: NodeId) {
        let (flow, ops) = (&self.flow, self.ops_of[node].clone());
        // The first step in a block that only splits an edge costs a jump too.
        let leaves_a_fork =
            |edge: EdgeId| ids(flow.nodes[flow.edges[edge].from].edges.clone()).len() > 1;
        let splits_edge = ops.end.0 - ops.start.0 == 1
            && matches!(flow.edges_into[node], [edge] if leaves_a_fork(edge))
            && ids(flow.nodes[node].edges.clone()).any(|edge| !flow.is_resolved_at_target(edge));
        let weight = (flow.nodes[node].frequency + SIZE) * if splits_edge { 2.0 } else { 1.0 };
        let first = self.chunks.end();
        let mut start = ops.start;
        while start < ops.end {
            let end = OpId(start.0 + (ops.end.0 - start.0 - 1) % MOST_OPS + 1);
            let (links, entry, exit) = (LinkId(0)..LinkId(0), BundleId(0), Exit::Return);
            self.chunks.push(Chunk { node, ops: start..end, links, weight, entry, exit });
            start = end;
        }
        self.chunks_of.push(first..self.chunks.end());
    }

    /// Links the chunks, given what each edge passes.
    pub(super) fn link(&mut self, passed: &Lists<EdgeId, Feed<F>>) {
        self.links =
            IdVec::with_capacity(self.flow.edges.len() + self.chunks.len() - self.flow.nodes.len());
        self.passed = Lists::with_capacity(self.chunks.len() * 2, passed.items().len());
        for from in self.chunks.ids() {
            let (node, first) = (self.chunks[from].node, self.links.end());
            let next = ChunkId(from.0 + 1);
            let last_chunk = |fork: NodeId| ChunkId(self.chunks_of[fork].end.0 - 1);
            if next < self.chunks_of[node].end {
                // In a block that splits a waiting edge, the lanes wait all through.
                let onward = ids(self.flow.nodes[node].edges.clone()).next();
                let fork = onward
                    .and_then(|edge| self.flow.edges[edge].waits_at)
                    .filter(|fork| *fork != node);
                self.links.push(Link { from, to: next, waits_at: fork.map(last_chunk) });
                self.passed.close();
            } else {
                for edge in ids(self.flow.nodes[node].edges.clone()) {
                    let to = self.chunks_of[self.flow.edges[edge].to].start;
                    self.links.push(Link {
                        from,
                        to,
                        waits_at: self.flow.edges[edge].waits_at.map(last_chunk),
                    });
                    self.passed.extend(passed[edge].iter().copied());
                    self.passed.close();
                }
            }
            self.chunks[from].links = first..self.links.end();
        }
        let pairs = Vec::from_iter(self.links.iter().map(|(id, link)| (link.to, id)));
        self.links_into = Lists::grouping(self.chunks.len(), &pairs);
        for link in self.links.ids() {
            let Link { from, to, waits_at } = self.links[link];
            let is_fork = ids(self.chunks[from].links.clone()).nth(1).is_some();
            // Nothing can move between a divergent branch and its rejoin, so those share a bundle.
            let wait = waits_at
                .or(is_fork.then_some(from))
                .and_then(|fork| self.flow.nodes[self.chunks[fork].node].wait);
            let bundle = BundleId(match wait {
                Some(wait) => 2 * self.chunks_of[wait.rejoin].start.0,
                None if self.is_join(to) => 2 * to.0,
                None => 2 * from.0 + 1,
            });
            self.chunks[from].exit = if is_fork { Exit::Fork(bundle) } else { Exit::Jump(bundle) };
            self.chunks[to].entry = bundle;
        }
    }
}
