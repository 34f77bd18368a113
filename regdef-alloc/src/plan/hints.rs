//! Finds what each segment costs in the wrong register, and how a group's segments connect.

use super::Occupancy;
use crate::coalesce::{Groups, move_cost};
use crate::lists::{IdVec, Lists, ids};
use crate::liveness::{Liveness, SegmentId};
use crate::pools::{PoolId, Pools};
use crate::program::{Points, Program, Storage};
use crate::values::{Feed, Piece};
use alloc::vec::Vec;
use regdef::{RegisterFile, UnitSet};

/// A move that is needed at some points, unless `piece` is then where it is wanted.
#[derive(Clone, Copy)]
pub(super) struct Hint<F: RegisterFile> {
    pub piece: Piece<F>,
    pub points: Points,
    pub weight: f32,
    pub wanted: Wanted<F>,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted<F: RegisterFile> {
    /// An operand is kept to these registers.
    In(PoolId),
    /// It could not be coalesced with this, but may still find itself in the same register.
    Beside { piece: Piece<F>, segment: SegmentId, point: u8, is_on_edge: bool },
}

impl<F: RegisterFile> Hint<F> {
    pub fn is_fixed(&self, pools: &Pools<'_, F>) -> bool {
        matches!(self.wanted, Wanted::In(pool) if pools[pool].is_fixed)
    }
}

/// How a group goes on from the end of a segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Onward {
    Nowhere,
    /// As the value that its last op defines.
    ByOp,
    /// In a successor, as itself or as a parameter.
    ByEdge,
}

pub(super) struct Hints<F: RegisterFile> {
    pub of: Lists<SegmentId, Hint<F>>,
    pub onward: IdVec<SegmentId, Onward>,
    /// The registers of all fixed operands.
    pub fixed: UnitSet<F>,
}

impl<F: RegisterFile> Hints<F> {
    /// Finds the hints of every segment, and reserves the registers of the fixed operands in
    /// `occupancy`.
    pub fn of(
        program: &Program<'_, F>,
        liveness: &Liveness,
        groups: &Groups<F>,
        pools: &Pools<'_, F>,
        occupancy: &mut Occupancy<'_, F>,
    ) -> Self {
        let mut hints = Vec::new();
        let mut fixed = UnitSet::EMPTY;
        for (id, chunk) in program.chunks.iter() {
            for op in ids(chunk.ops.clone()) {
                for need in program.needs[op].iter().filter(|need| need.storage == Storage::Reg) {
                    let pool = &pools[need.pool];
                    let points = (Points::from(need.is_early())
                        | Points::from(need.is_late()) << 1)
                        << chunk.point(op);
                    if pool.is_fixed {
                        fixed.insert(pool.regs[0]);
                        occupancy.reserve(id, pools.columns(pool.regs[0]), points);
                    }
                    for piece in need.reads.into_iter().chain(need.writes.map(Piece::whole)) {
                        let own = program.pool_of(piece.root);
                        if pool.is_fixed
                            || piece.is_whole() && need.pool != own && !pool.has_all(&pools[own])
                        {
                            let weight =
                                chunk.weight * move_cost(program.values.infos[piece.root].class);
                            let hint =
                                Hint { piece, points, weight, wanted: Wanted::In(need.pool) };
                            hints.push((liveness.segment(piece.root, id), hint));
                        }
                    }
                }
            }
        }

        let by_edge = |is_live_out| if is_live_out { Onward::ByEdge } else { Onward::Nowhere };
        let mut onward = IdVec::from_iter(
            liveness.segments.iter().map(|(_, segment)| by_edge(segment.is_live_out)),
        );
        for affinity in &groups.affinities {
            let Feed { from, to } = affinity.feed;
            let [source, target] = [affinity.from, affinity.to].map(|id| &liveness.segments[id]);
            let chunk = &program.chunks[source.chunk];
            let read_at = affinity.op.map_or(source.to - 1, |op| chunk.point(op) as u8);
            let ends_there =
                affinity.op.is_none() || !source.outlasts() && source.to == read_at + 1;
            if groups.leader(from.root) == groups.leader(to.root) {
                if ends_there {
                    onward[affinity.from] =
                        if affinity.op.is_some() { Onward::ByOp } else { Onward::ByEdge };
                }
            } else if ends_there && !program.is_rematerialised(from.root) {
                let sides = [(from, affinity.from, read_at), (to, affinity.to, target.from)];
                for [(own, at, own_point), (piece, segment, point)] in [sides, [sides[1], sides[0]]]
                {
                    let wanted =
                        Wanted::Beside { piece, segment, point, is_on_edge: affinity.op.is_none() };
                    hints.push((
                        at,
                        Hint {
                            piece: own,
                            points: 1 << own_point,
                            weight: affinity.weight,
                            wanted,
                        },
                    ));
                }
            }
        }
        Self { of: Lists::grouping(liveness.segments.len(), &hints), onward, fixed }
    }
}
