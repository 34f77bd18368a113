//! The function as the later passes see it: one list of *ops*, each with its [`Need`]s, in
//! [`Chunk`]s.
//!
//! An op is an instruction, or a copy that the allocator adds. Aliases are gone, and each constraint
//! has become a pool. A tied definition and its use are one need.

mod chunks;
mod crossings;
mod lower;
mod operands;
mod prune;
mod tuples;
mod webs;

pub(crate) use chunks::{Chunk, ChunkId, Exit, Link, LinkId, Points, below};
pub(crate) use tuples::Member;

use crate::flow::{EdgeId, Flow, NodeId};
use crate::lists::{IdVec, Lists, id};
use crate::pools::PoolId;
use crate::values::{Feed, Piece, Values};
use crate::{Function, Inst, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::{RegisterFile, UnitSet};

id!(pub(crate) OpId);

/// One register, or slot, that an op must be given.
#[derive(Clone, Copy)]
pub(crate) struct Need<F: RegisterFile> {
    /// What it must hold when the op starts.
    pub reads: Option<Piece<F>>,
    /// Or else the members that it must have in its lanes, as a range of the program's.
    gathers: [u32; 2],
    /// What it holds when the op ends.
    pub writes: Option<Value>,
    /// Whether it is written while the op still reads others.
    pub is_early_def: bool,
    /// Whether it is read when the op has written others.
    pub is_late_use: bool,
    pub storage: Storage,
    pub pool: PoolId,
    /// The value that an error names.
    pub named: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Reg,
    Either,
    Slot,
}

impl<F: RegisterFile> Need<F> {
    pub fn def(value: Value, pool: PoolId) -> Self {
        Self {
            reads: None,
            gathers: [0; 2],
            writes: Some(value),
            is_early_def: false,
            is_late_use: false,
            storage: Storage::Reg,
            pool,
            named: value,
        }
    }

    /// Whether it is in use when the op starts.
    #[inline]
    pub fn is_early(&self) -> bool {
        self.reads.is_some() || self.is_gather() || self.is_early_def
    }

    #[inline]
    pub fn is_gather(&self) -> bool {
        self.gathers[0] < self.gathers[1]
    }

    /// Whether it is in use when the op ends.
    #[inline]
    pub fn is_late(&self) -> bool {
        self.writes.is_some() || self.is_late_use
    }

    /// The value that it writes, or else the one that it reads. One that gathers has neither.
    #[inline]
    pub fn value(&self) -> Value {
        self.writes.or(self.reads.map(|piece| piece.root)).expect("a need should read or write")
    }
}

/// Where an operand finds its register.
#[derive(Clone, Copy)]
pub(crate) enum Report<F: RegisterFile> {
    /// At a position among the op's needs.
    Need { position: u32, part: Option<F::SubIdx> },
    /// It needs none, since this one always has its value.
    Always(F::Reg),
}

#[derive(Clone, Copy)]
pub(crate) struct Op<'f, F: RegisterFile> {
    /// Its instruction. An op that the allocator has added has the instruction that follows it.
    pub inst: Inst,
    pub kind: OpKind,
    pub clobbers: Option<&'f UnitSet<F>>,
    /// The value that can be rematerialised from here on.
    pub announces: Option<Value>,
}

impl<F: RegisterFile> Op<'_, F> {
    /// One that the allocator adds before `inst`.
    fn copy(inst: Inst) -> Self {
        Self { inst, kind: OpKind::Copy, clobbers: None, announces: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpKind {
    Plain,
    /// The allocator carries it out.
    Copy,
    /// It copies its first need to its second, of which one is scalar and one vector.
    Crossing,
    /// It does nothing. It stands before a fork, as the place for the moves that all arms share.
    Fork,
    /// It jumps to a join, and has temporaries or clobbers, which the join must leave room for.
    Jump,
}

pub(crate) struct Program<'f, F: RegisterFile> {
    pub function: &'f dyn Function<F>,
    pub flow: Flow,
    pub values: Values<F>,
    pub ops: IdVec<OpId, Op<'f, F>>,
    pub needs: Lists<OpId, Need<F>>,
    pub reports: Lists<OpId, Report<F>>,
    pub feeds: Lists<OpId, Feed<F>>,
    ops_of: IdVec<NodeId, Range<OpId>>,
    params: Lists<NodeId, Value>,
    /// The members of the tuples that are cut, and the members that needs gather.
    members: Vec<Member<F>>,
    /// Each tuple that is cut, with its range of the members.
    pub tuples: Vec<(Value, Range<u32>)>,
    pub chunks: IdVec<ChunkId, Chunk>,
    pub chunks_of: IdVec<NodeId, Range<ChunkId>>,
    /// In order of their sources.
    pub links: IdVec<LinkId, Link>,
    pub links_into: Lists<ChunkId, LinkId>,
    /// Each link's arguments, and the parameters that they go to. Those all have uses.
    pub passed: Lists<LinkId, Feed<F>>,
    /// Whether the function may call.
    pub has_calls: bool,
}

/// The ops as they were, while they are written again.
struct Code<'f, F: RegisterFile> {
    ops: IdVec<OpId, Op<'f, F>>,
    needs: Lists<OpId, Need<F>>,
    reports: Lists<OpId, Report<F>>,
    feeds: Lists<OpId, Feed<F>>,
    ops_of: IdVec<NodeId, Range<OpId>>,
    params: Lists<NodeId, Value>,
    on_edges: Lists<EdgeId, Feed<F>>,
}

impl<F: RegisterFile> Program<'_, F> {
    pub fn params(&self, chunk: ChunkId) -> &[Value] {
        let node = self.chunks[chunk].node;
        let is_first = self.chunks_of[node].start == chunk;
        if is_first { &self.params[node] } else { &[] }
    }

    #[inline]
    pub fn members_in(&self, range: &Range<u32>) -> &[Member<F>] {
        &self.members[range.start as usize..range.end as usize]
    }

    /// The members that `need` gathers, if any.
    #[inline]
    pub fn gathered(&self, need: &Need<F>) -> &[Member<F>] {
        self.members_in(&(need.gathers[0]..need.gathers[1]))
    }

    #[inline]
    pub fn for_each_read(&self, need: &Need<F>, mut visit: impl FnMut(Value)) {
        match need.reads {
            Some(piece) => visit(piece.root),
            None => {
                for member in self.gathered(need) {
                    visit(member.value);
                }
            }
        }
    }

    /// Whether `op` is the last of its instruction, and so the instruction itself.
    #[inline]
    pub fn ends_inst(&self, op: OpId) -> bool {
        self.ops.get(OpId(op.0 + 1)).is_none_or(|next| next.inst != self.ops[op].inst)
    }

    #[inline]
    pub fn is_vector(&self, value: Value) -> bool {
        self.values.infos[value].is_vector
    }

    /// Whether `value` must stay where it is along `link`, since its lanes are waiting.
    #[inline]
    pub fn is_pinned(&self, value: Value, link: LinkId) -> bool {
        self.links[link].waits_at.is_some() && self.is_vector(value)
    }

    pub fn value_count(&self) -> usize {
        self.values.infos.len()
    }

    #[inline]
    pub fn pool_of(&self, value: Value) -> PoolId {
        self.values.infos[value].pool
    }

    /// Whether `value` is made where it is needed, and so has no slot.
    #[inline]
    pub fn is_rematerialised(&self, value: Value) -> bool {
        self.values.infos[value].remat.is_some()
    }

    /// Whether `point` of `chunk` is one of its block's last op. Nothing can follow that.
    pub fn is_branch(&self, chunk: ChunkId, point: u32) -> bool {
        let here = &self.chunks[chunk];
        here.op_at(point) == here.last_op() && self.chunks_of[here.node].end.0 == chunk.0 + 1
    }

    #[inline]
    pub fn is_join(&self, chunk: ChunkId) -> bool {
        self.links_into[chunk].len() > 1
    }
}
