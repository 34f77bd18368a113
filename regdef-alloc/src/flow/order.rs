//! Finds the loops, and orders the blocks so that each loop's come together.

use super::NodeId;
use crate::lists::{IdVec, Lists, id};
use crate::{Block, Error, ErrorKind, Function};
use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::RegisterFile;

id!(pub(super) LoopId);

/// The blocks in reverse postorder. An edge that does not go up in rank goes round a loop.
pub(super) struct Graph {
    by_rank: Vec<Block>,
    ranks: IdVec<Block, u32>,
    predecessors: Lists<Block, Block>,
}

impl Graph {
    pub fn of<F: RegisterFile>(function: &dyn Function<F>) -> Result<Self, Error<F>> {
        let len = function.block_count();
        let mut is_seen = IdVec::filled(len, false);
        let mut by_rank = Vec::with_capacity(len);
        let mut pairs = Vec::with_capacity(2 * len);
        let mut path = vec![(Block(0), function.successors(Block(0)))];
        is_seen[Block(0)] = true;
        while let Some((block, unvisited)) = path.pop() {
            // From the last, so that the first successor comes first.
            let Some((&next, rest)) = unvisited.split_last() else {
                by_rank.push(block);
                continue;
            };
            path.push((block, rest));
            pairs.push((next, block));
            if !core::mem::replace(&mut is_seen[next], true) {
                path.push((next, function.successors(next)));
            }
        }
        if let Some(block) = is_seen.ids().find(|block| !is_seen[*block]) {
            return Err(ErrorKind::Unreachable(block).at(function.insts(block).start));
        }
        by_rank.reverse();
        let mut ranks = IdVec::filled(len, 0);
        for (&block, rank) in by_rank.iter().zip(0..) {
            ranks[block] = rank;
        }
        Ok(Self { by_rank, ranks, predecessors: Lists::grouping(len, &pairs) })
    }

    /// Of the blocks that wait for no other, the one that is deepest in an open loop is next.
    pub fn order<F: RegisterFile>(
        &self,
        function: &dyn Function<F>,
        nest: &Nest,
    ) -> IdVec<NodeId, Block> {
        let is_forward = |from: Block, to: Block| self.ranks[from] < self.ranks[to];
        let awaited =
            |to| self.predecessors[to].iter().filter(|from| is_forward(**from, to)).count();
        let mut awaited = IdVec::<Block, _>::from_iter(self.ranks.ids().map(awaited));
        let mut order = IdVec::with_capacity(self.by_rank.len());
        let mut ready = BinaryHeap::from([(0, Reverse(0))]);
        while let Some((_, Reverse(rank))) = ready.pop() {
            let block = self.by_rank[rank as usize];
            order.push(block);
            for &to in function.successors(block).iter().filter(|to| is_forward(block, **to)) {
                awaited[to] -= 1;
                if awaited[to] == 0 {
                    let opens_loop =
                        nest.innermost[to].is_some_and(|id| nest.loops[id].header == to);
                    ready.push((nest.depth(to) - u32::from(opens_loop), Reverse(self.ranks[to])));
                }
            }
        }
        order
    }
}

/// Which blocks are in which loops. Where a loop has several ways in, this is only a guess.
pub(super) struct Nest {
    pub loops: IdVec<LoopId, Found>,
    pub innermost: IdVec<Block, Option<LoopId>>,
}

pub(super) struct Found {
    pub header: Block,
    pub parent: Option<LoopId>,
    pub depth: u32,
}

impl Nest {
    pub fn of(graph: &Graph) -> Self {
        let mut loops = IdVec::<LoopId, Found>::default();
        let mut innermost = IdVec::filled(graph.by_rank.len(), None);
        // For each loop, one around it: a short cut to the outermost that is known.
        let mut around = IdVec::<LoopId, LoopId>::default();
        let mut open = Vec::<Block>::new();
        for &header in graph.by_rank.iter().rev() {
            let is_inside = |block: &&Block| graph.ranks[**block] >= graph.ranks[header];
            open.extend(graph.predecessors[header].iter().filter(is_inside));
            if open.is_empty() {
                continue;
            }
            let this = loops.push(Found { header, parent: None, depth: 1 });
            around.push(this);
            innermost[header] = Some(this);
            while let Some(mut block) = open.pop() {
                if let Some(inner) = innermost[block] {
                    let mut outermost = inner;
                    while around[outermost] != outermost {
                        outermost = core::mem::replace(&mut around[outermost], this);
                    }
                    if outermost == this {
                        continue;
                    }
                    around[outermost] = this;
                    loops[outermost].parent = Some(this);
                    block = loops[outermost].header;
                }
                innermost[block].get_or_insert(this);
                open.extend(graph.predecessors[block].iter().filter(is_inside));
            }
        }
        for id in loops.ids().rev() {
            loops[id].depth += loops[id].parent.map_or(0, |parent| loops[parent].depth);
        }
        Self { loops, innermost }
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }
}
