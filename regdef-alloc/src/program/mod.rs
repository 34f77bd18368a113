//! The function as the later passes see it: one list of *ops*, each with its [`Need`]s, in
//! [`Chunk`]s.
//!
//! An op is an instruction, or a copy that the allocator adds. Aliases are gone, and each constraint
//! has become a pool. A tied definition and its use are one need.

mod chunks;
mod lower;
mod operands;

pub(crate) use chunks::{Chunk, ChunkId, Exit, Link, LinkId, Points, below};

use crate::flow::{Flow, NodeId};
use crate::lists::{IdVec, Lists, id};
use crate::pools::PoolId;
use crate::values::{Feed, Piece, Values};
use crate::{Function, Inst, Value};
use core::ops::Range;
use regdef::{RegisterFile, UnitSet};

id!(pub(crate) OpId);

/// One register, or slot, that an op must be given.
#[derive(Clone, Copy)]
pub(crate) struct Need<F: RegisterFile> {
    /// What it must hold when the op starts.
    pub reads: Option<Piece<F>>,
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
        self.reads.is_some() || self.is_early_def
    }

    /// Whether it is in use when the op ends.
    #[inline]
    pub fn is_late(&self) -> bool {
        self.writes.is_some() || self.is_late_use
    }

    /// The value that it writes, or else the one that it reads.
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

pub(crate) struct Op<'f, F: RegisterFile> {
    /// Its own instruction, or the next if the allocator has added it.
    pub inst: Inst,
    pub kind: OpKind,
    pub clobbers: Option<&'f UnitSet<F>>,
    /// The value that can be rematerialised from here on.
    pub announces: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpKind {
    Plain,
    /// The allocator carries it out.
    Copy,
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
    pub chunks: IdVec<ChunkId, Chunk>,
    pub chunks_of: IdVec<NodeId, Range<ChunkId>>,
    /// In order of their sources.
    pub links: IdVec<LinkId, Link>,
    pub links_into: Lists<ChunkId, LinkId>,
    /// Each link's arguments, and the parameters that they go to. Those all have uses.
    pub passed: Lists<LinkId, Feed<F>>,
    /// Whether the function may call.
    pub has_clobbers: bool,
}

impl<'f, F: RegisterFile> Program<'f, F> {
    pub fn params(&self, chunk: ChunkId) -> &'f [Value] {
        let node = self.chunks[chunk].node;
        let is_first = self.chunks_of[node].start == chunk;
        if is_first { self.function.params(self.flow.nodes[node].block) } else { &[] }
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
