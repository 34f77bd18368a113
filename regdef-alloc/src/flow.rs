//! Checks the control flow, and puts the blocks in the order that the later passes walk.
//!
//! A block comes after all that lead to it, but for those that do by going round a loop. A loop's
//! blocks come together. A block in that order is a *node*.

use crate::lists::{Id, IdVec, Lists, id, ids};
use crate::{Block, Error, ErrorKind, Function, Inst, Insts};
use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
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
        check_blocks(function)?;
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

    fn check_edges<F: RegisterFile>(&self, function: &dyn Function<F>) -> Result<(), Error<F>> {
        for (_, node) in self.nodes.iter() {
            let branch = node.branch();
            let is_bare = function.successors(node.block).len() == 1
                && function.operands(branch).is_empty()
                && function.clobbers(branch).is_none();
            for (nth, edge) in ids(node.edges.clone()).enumerate() {
                let to = self.nodes[self.edges[edge].to].block;
                if !is_bare && !self.is_resolved_at_target(edge) {
                    return Err(ErrorKind::CriticalEdge(to).at(branch));
                }
                if function.arguments(node.block, nth).len() != function.params(to).len() {
                    return Err(ErrorKind::ArgumentCount(to).at(branch));
                }
            }
        }
        Ok(())
    }

    /// The method of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        let mut parents = IdVec::<NodeId, _>::filled(self.nodes.len(), None);
        parents[NodeId(0)] = Some(NodeId(0));
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for node in self.nodes.ids().skip(1) {
                let sources = self.edges_into[node].iter().map(|edge| self.edges[*edge].from);
                let common = sources.filter(|it| parents[*it].is_some()).reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later].unwrap_or_default();
                    }
                    a
                });
                has_changed |= core::mem::replace(&mut parents[node], common) != common;
            }
        }
        let parent = |node| parents[node].unwrap_or_default();
        let mut sizes = IdVec::filled(self.nodes.len(), 1);
        self.nodes.ids().rev().take(sizes.len() - 1).for_each(|it| sizes[parent(it)] += sizes[it]);
        // Each child takes the next positions of its parent's.
        let mut next = IdVec::filled(self.nodes.len(), 0);
        for node in self.nodes.ids() {
            let start = next[parent(node)];
            next[parent(node)] += sizes[node];
            next[node] = start + 1;
            self.nodes[node].dominated = start..start + sizes[node];
        }
    }
}

fn check_blocks<F: RegisterFile>(function: &dyn Function<F>) -> Result<(), Error<F>> {
    let blocks = ids(Block(0)..Block::at(function.block_count()));
    let mut ranges = Vec::from_iter(blocks.map(|block| (function.insts(block), block)));
    ranges.sort_unstable_by_key(|(insts, block)| (insts.start, *block));
    let mut free = Inst(0);
    for (insts, block) in ranges {
        if insts.len() == 0 || insts.start < free || insts.end.position() > function.inst_count() {
            return Err(ErrorKind::BadRange(block).alone());
        }
        free = insts.end;
        let branch = Inst(insts.end.0 - 1);
        for &to in function.successors(block) {
            if to.position() >= function.block_count() {
                return Err(ErrorKind::UnknownBlock(to).at(branch));
            } else if to == Block(0) {
                return Err(ErrorKind::BadEntry.at(branch));
            }
        }
    }
    if function.block_count() == 0 {
        return Err(ErrorKind::UnknownBlock(Block(0)).alone());
    }
    let entry = function.insts(Block(0)).start;
    function.params(Block(0)).first().map_or(Ok(()), |it| Err(ErrorKind::BadEntry.of(entry, *it)))
}

/// The blocks in reverse postorder. An edge that does not go up in rank goes round a loop.
struct Graph {
    by_rank: Vec<Block>,
    ranks: IdVec<Block, u32>,
    predecessors: Lists<Block, Block>,
}

impl Graph {
    fn of<F: RegisterFile>(function: &dyn Function<F>) -> Result<Self, Error<F>> {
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
        by_rank.iter().zip(0..).for_each(|(block, rank)| ranks[*block] = rank);
        Ok(Self { by_rank, ranks, predecessors: Lists::grouping(len, &pairs) })
    }

    /// Of the blocks that wait for no other, the one that is deepest in an open loop is next.
    fn order<F: RegisterFile>(
        &self,
        function: &dyn Function<F>,
        nest: &Nest,
    ) -> IdVec<NodeId, Block> {
        let is_forward = |from: Block, to: Block| self.ranks[from] < self.ranks[to];
        let awaited = |to| self.predecessors[to].iter().filter(|it| is_forward(**it, to)).count();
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
                        nest.innermost[to].is_some_and(|it| nest.loops[it].header == to);
                    ready.push((nest.depth(to) - u32::from(opens_loop), Reverse(self.ranks[to])));
                }
            }
        }
        order
    }
}

/// Which blocks are in which loops. Where a loop has several ways in, this is only a guess.
struct Nest {
    loops: IdVec<LoopId, Found>,
    innermost: IdVec<Block, Option<LoopId>>,
}

struct Found {
    header: Block,
    parent: Option<LoopId>,
    depth: u32,
}

impl Nest {
    fn of(graph: &Graph) -> Self {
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

    fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |it| self.loops[it].depth)
    }
}
