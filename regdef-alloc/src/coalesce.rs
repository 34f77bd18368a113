//! Puts values that should share a register in one *group*, so that no move is needed between them.
//!
//! Each argument, copy and tie is an [`Affinity`]. The heaviest go first, and each merges two groups
//! unless their live ranges interfere. A group is planned as one, in registers as wide as its widest
//! member. A narrower member has a *lane* there, and only members whose lanes overlap can interfere.
//!
//! ```text
//! v2 = build v0 at sub0, v1 at sub1; jump block1(v2)      block1(v3):
//! one group: v2 and v3 are all of it, v0 has the lane sub0, and v1 the lane sub1
//! ```
//!
//! The members of a tuple that is cut start in one group. Copies of one value do not interfere either:
//! where two overlap in one lane, the later is dropped, and its uses read the earlier. So a value lives
//! on in a tuple that was built from it.

use crate::Value;
use crate::lists::{IdVec, ids};
use crate::liveness::{Liveness, SegmentId};
use crate::pools::{Filter, PoolId, Pools};
use crate::program::{OpId, Program};
use crate::slots::Shape;
use crate::trace::trace;
use crate::values::{Feed, Piece};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use regdef::prelude::*;

/// Two places that cost a move unless they are one.
#[derive(Clone, Copy)]
pub(crate) struct Affinity<F: RegisterFile> {
    pub feed: Feed<F>,
    pub from: SegmentId,
    pub to: SegmentId,
    /// The copy or the tied instruction. An edge has none.
    pub op: Option<OpId>,
    pub weight: f32,
    /// Whether its lanes are waiting, so that no move could be made.
    is_forced: bool,
}

#[derive(Clone, Copy)]
struct Member<F: RegisterFile> {
    /// The member that names the group, and has its `pool` and `size`.
    leader: Value,
    /// The members form a ring.
    next: Value,
    lane: Option<F::SubIdx>,
    pool: PoolId,
    /// How many members and segments it has.
    size: (u32, u32),
}

pub(crate) struct Groups<F: RegisterFile> {
    members: IdVec<Value, Member<F>>,
    pub affinities: Vec<Affinity<F>>,
}

struct Coalescer<'a, 'm, F: RegisterFile> {
    liveness: &'a Liveness,
    pools: &'a mut Pools<'m, F>,
    groups: Groups<F>,
    /// Large groups that interfere, so that they are compared only once.
    rivals: BTreeSet<(Value, Value)>,
    /// What each value is a copy of. It is empty if the function has no copies, or has a demoted
    /// value.
    origins: IdVec<Value, Origin>,
    /// Copies that are to be dropped, each with an earlier one that is live where it is made.
    twins: Vec<(Value, Value)>,
}

/// What a value is a copy of, through any number of others, and the op that makes it of that.
#[derive(Clone, Copy)]
struct Origin {
    value: Value,
    copied_by: Option<OpId>,
    /// The pool of the copy itself, and not that of `value`.
    pool: PoolId,
}

/// How one group would lie in another.
#[derive(Clone, Copy)]
struct Nesting<R> {
    outer: Value,
    inner: Value,
    /// One register of the outer group, and where the inner would be in it.
    sample: R,
    place: R,
}

/// A group with more segments than this is a large one.
const LARGE: u32 = 64;

impl<F: RegisterFile> Groups<F> {
    /// If it drops any copies from `program`, it finds the `liveness` again.
    pub fn of(
        program: &mut Program<'_, F>,
        liveness: &mut Liveness,
        pools: &mut Pools<'_, F>,
    ) -> Self {
        let (groups, origins) = (Self::of_tuples(program, liveness), origins(program, liveness));
        let mut all = affinities(program, liveness);
        all.sort_by(|a, b| b.is_forced.cmp(&a.is_forced).then(b.weight.total_cmp(&a.weight)));
        let mut coalescer = Coalescer {
            liveness,
            pools,
            groups,
            rivals: BTreeSet::new(),
            origins,
            twins: Vec::new(),
        };
        for affinity in &all {
            let Feed { from, to } = affinity.feed;
            let can_merge =
                |value| !liveness.is_demoted[value] && !program.is_rematerialised(value);
            if can_merge(from.root) && can_merge(to.root) && coalescer.merge(from, to).is_some() {
                trace!("{} and {} are coalesced", from.root, to.root);
            }
        }
        let Coalescer { groups, origins, mut twins, .. } = coalescer;
        if !twins.is_empty() {
            twins.sort_unstable_by_key(|(later, _)| origins[*later].copied_by);
            let mut originals = IdVec::from_iter(origins.ids());
            for (later, earlier) in twins {
                originals[later] = originals[earlier];
                trace!("{later} is not made, since {} will do", originals[later]);
            }
            program.use_originals(&originals);
            *liveness = Liveness::of(program, pools);
            all = affinities(program, liveness);
        }
        Self { affinities: all, ..groups }
    }

    /// Each value by itself, but for the members of a tuple that is cut.
    fn of_tuples(program: &Program<'_, F>, liveness: &Liveness) -> Self {
        let alone = |value| {
            let size = (1, ids(liveness.range(value)).len() as u32);
            Member { leader: value, next: value, lane: None, pool: program.pool_of(value), size }
        };
        let mut members = IdVec::from_iter(program.values.infos.ids().map(alone));
        for &(tuple, ref range) in &program.tuples {
            for part in program.members_in(range) {
                let (own, whole) = (members[part.value], members[tuple]);
                if own.size.1 > 0 && !liveness.is_demoted[part.value] {
                    members[part.value] =
                        Member { leader: tuple, next: whole.next, lane: Some(part.idx), ..own };
                    members[tuple] = Member {
                        next: part.value,
                        size: (whole.size.0 + 1, whole.size.1 + own.size.1),
                        ..whole
                    };
                }
            }
        }
        Self { members, affinities: Vec::new() }
    }

    #[inline]
    pub fn leader(&self, value: Value) -> Value {
        self.members[value].leader
    }

    /// The registers that suit every member of the group of `value`.
    #[inline]
    pub fn pool(&self, value: Value) -> PoolId {
        self.members[self.leader(value)].pool
    }

    #[inline]
    pub fn lane(&self, value: Value) -> Option<F::SubIdx> {
        self.members[value].lane
    }

    /// Where `value` is, if its group is in `reg`.
    #[inline]
    pub fn within(&self, value: Value, reg: F::Reg) -> Option<F::Reg> {
        self.lane(value).map_or(Some(reg), |idx| reg.sub_reg(idx))
    }

    /// The members of the group of `value`, starting with it.
    #[inline]
    pub fn members(&self, value: Value) -> impl Iterator<Item = Value> + Clone {
        let next =
            move |member: &Value| Some(self.members[*member].next).filter(|next| *next != value);
        core::iter::successors(Some(value), next)
    }
}

fn origins<F: RegisterFile>(program: &Program<'_, F>, liveness: &Liveness) -> IdVec<Value, Origin> {
    // To drop a copy makes a range longer, which could then be demoted though it is in a group.
    if program.feeds.items().is_empty()
        || liveness.is_demoted.iter().any(|(_, is_demoted)| *is_demoted)
    {
        return IdVec::default();
    }
    let itself = |value| Origin { value, copied_by: None, pool: program.pool_of(value) };
    let mut origins = IdVec::from_iter(program.values.infos.ids().map(itself));
    let shape = |piece: Piece<F>| {
        piece.is_whole().then(|| Shape::of(program.values.infos[piece.root].class))
    };
    for op in program.ops.ids() {
        for &Feed { from, to } in &program.feeds[op] {
            if to.is_whole() && shape(from) == shape(to) {
                let value = origins[from.root].value;
                origins[to.root] = Origin { value, copied_by: Some(op), ..origins[to.root] };
            }
        }
    }
    origins
}

fn affinities<F: RegisterFile>(program: &Program<'_, F>, liveness: &Liveness) -> Vec<Affinity<F>> {
    let mut all = Vec::with_capacity(program.passed.items().len() + program.feeds.items().len());
    let mut add = |feed: Feed<F>, chunks: [_; 2], op, weight: f32, is_forced| {
        let [from, to] = [(feed.from, chunks[0]), (feed.to, chunks[1])]
            .map(|(piece, chunk)| liveness.segment(piece.root, chunk));
        let weight = weight * move_cost(program.values.infos[feed.to.root].class);
        all.push(Affinity { feed, from, to, op, weight, is_forced });
    };
    for (id, chunk) in program.chunks.iter() {
        for op in ids(chunk.ops.clone()) {
            let tied = program.needs[op].iter().filter_map(|need| {
                Some(Feed { from: need.reads?, to: Piece::whole(need.writes?) })
            });
            for feed in program.feeds[op].iter().copied().chain(tied) {
                add(feed, [id, id], Some(op), chunk.weight, false);
            }
        }
        for link in ids(chunk.links.clone()) {
            for &feed in &program.passed[link] {
                let is_forced = program.is_pinned(feed.to.root, link);
                add(feed, [id, program.links[link].to], None, program.weight_of(link), is_forced);
            }
        }
    }
    all
}

/// What a move within `class` costs, beside one that is a single instruction.
#[inline]
pub(crate) fn move_cost<C: RegisterClass>(class: C) -> f32 {
    /// With no copy, a move is a store and a load at best.
    const WITHOUT_COPY: f32 = 4.0;
    class.copy_cost().map_or(WITHOUT_COPY, |cost| cost.max(1) as f32)
}

impl<F: RegisterFile> Coalescer<'_, '_, F> {
    /// Merges the groups of two pieces so that those are in one place, if it can.
    fn merge(&mut self, one: Piece<F>, other: Piece<F>) -> Option<()> {
        let groups = &self.groups;
        let [a, b] = [one, other].map(|piece| groups.leader(piece.root));
        let pair = (a.min(b), a.max(b));
        if a == b || self.rivals.contains(&pair) {
            return None;
        }
        let rank = |leader| (self.pools[groups.pool(leader)].bits, groups.members[leader].size);
        let (outer, inner) = if rank(a) >= rank(b) { (one, other) } else { (other, one) };
        let nesting = self.nest(outer, inner)?;
        let pool = self.common_pool(nesting)?;
        let Nesting { outer, inner, sample, place } = nesting;
        let mut twins = Vec::new();
        if self.interfere(nesting, &mut twins) {
            if self.groups.members[inner].size.1.min(self.groups.members[outer].size.1) > LARGE {
                self.rivals.insert(pair);
            }
            return None;
        }

        let groups = &mut self.groups;
        let lane = |groups: &Groups<F>, member| match groups.within(member, place)? {
            whole if whole == sample => Some(None),
            part => sample.sub_reg_index(part).map(Some),
        };
        if place != sample && groups.members(inner).any(|member| lane(groups, member).is_none()) {
            return None;
        }
        let mut member = inner;
        for _ in 0..groups.members[inner].size.0 {
            if place != sample {
                groups.members[member].lane = lane(groups, member)?;
            }
            groups.members[member].leader = outer;
            member = groups.members[member].next;
        }
        let (kept, lost) = (groups.members[outer], groups.members[inner]);
        let size = (kept.size.0 + lost.size.0, kept.size.1 + lost.size.1);
        groups.members[outer] = Member { next: lost.next, pool, size, ..kept };
        groups.members[inner].next = kept.next;
        self.twins.extend(twins);
        Some(())
    }

    fn nest(&self, outer: Piece<F>, inner: Piece<F>) -> Option<Nesting<F::Reg>> {
        let groups = &self.groups;
        let locate = |piece: Piece<F>, reg| piece.within(groups.within(piece.root, reg)?);
        let [wide, narrow] = [outer, inner].map(|piece| &self.pools[groups.pool(piece.root)]);
        if wide.is_fixed || narrow.is_fixed {
            return None;
        }
        let sample = wide.regs[0];
        let target = locate(outer, sample)?;
        let parts = sample.sub_regs().map(|(_, part)| part);
        let mut places = [target, sample].into_iter().chain(parts);
        let place = places
            .find(|place| place.bits() == narrow.bits && locate(inner, *place) == Some(target))?;
        let [outer, inner] = [outer, inner].map(|piece| groups.leader(piece.root));
        Some(Nesting { outer, inner, sample, place })
    }

    /// The registers that suit both groups, unless that would leave one of them too few.
    fn common_pool(&mut self, nesting: Nesting<F::Reg>) -> Option<PoolId> {
        let [wide, narrow] = [nesting.outer, nesting.inner].map(|leader| self.groups.pool(leader));
        let (filter, had) = match nesting.place == nesting.sample {
            true if wide == narrow => return Some(wide),
            true => (Filter::InPool(narrow), self.pools[narrow].regs.len()),
            false => (Filter::PartInPool(nesting.sample.sub_reg_index(nesting.place)?, narrow), 0),
        };
        let common = self.pools.narrowed(wide, filter);
        let [left, wide] = [common, wide].map(|pool| self.pools[pool].regs.len());
        (2 * left >= wide.max(had)).then_some(common)
    }

    /// The two values, the later first, if they are copies of one, and the earlier is always where
    /// the later could be. A use may count on that, as for a part that only some registers have.
    fn as_twins(&self, one: Value, other: Value) -> Option<(Value, Value)> {
        let (ours, theirs) = (self.origins.get(one)?, self.origins[other]);
        let is_later = (ours.copied_by, one) > (theirs.copied_by, other);
        let (later, earlier) = if is_later { (one, other) } else { (other, one) };
        let pool = |value| &self.pools[self.origins[value].pool];
        (ours.value == theirs.value && pool(later).has_all(pool(earlier)))
            .then_some((later, earlier))
    }

    /// Whether the live ranges of the two groups interfere. Two copies of one value do not count,
    /// and are added to `twins`.
    fn interfere(&self, nesting: Nesting<F::Reg>, twins: &mut Vec<(Value, Value)>) -> bool {
        let Nesting { outer, inner, sample, place } = nesting;
        let (groups, liveness) = (&self.groups, self.liveness);
        let lane = |value| {
            groups.within(value, if groups.leader(value) == outer { sample } else { place })
        };
        let [small, large] = match groups.members[inner].size.1 <= groups.members[outer].size.1 {
            true => [inner, outer],
            false => [outer, inner],
        };
        let mut segments = groups.members(small).flat_map(|member| ids(liveness.range(member)));
        segments.any(|id| {
            let ours = &liveness.segments[id];
            let clashes = |id: SegmentId| {
                let theirs = &liveness.segments[id];
                if theirs.from >= ours.to
                    || ours.from >= theirs.to
                    || groups.leader(theirs.value) != large
                {
                    return false;
                }
                let Some((a, b)) = lane(ours.value).zip(lane(theirs.value)) else { return true };
                match self.as_twins(ours.value, theirs.value).filter(|_| a == b) {
                    Some(pair) => twins.push(pair),
                    None => return a.overlaps(b),
                }
                false
            };
            // Look through the chunk's segments or the group's members, whichever are fewer.
            let neighbours = &liveness.in_chunk[ours.chunk];
            if neighbours.len() <= 4 * groups.members[large].size.0 as usize {
                neighbours.iter().copied().any(clashes)
            } else {
                groups
                    .members(large)
                    .filter_map(|member| liveness.find(member, ours.chunk))
                    .any(clashes)
            }
        })
    }
}
