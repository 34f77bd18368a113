//! The live range of the group at hand, and what each of its segments costs in given registers.
//!
//! A segment has one register for its *head* and one for its *tail*, or memory for either. It stays
//! in the first as long as that is free, and takes the second as late as its hints allow. If the two do
//! not meet, it goes through memory in between.

use super::Planner;
use super::hints::{Onward, Wanted};
use super::pressure::RoomId;
use crate::Value;
use crate::coalesce::move_cost;
use crate::lists::ids;
use crate::liveness::{SegmentId, Start};
use crate::pools::PoolId;
use crate::program::{ChunkId, Exit, Points, below};
use crate::values::Piece;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::prelude::*;

/// What a load or a store costs, beside a move.
const MEMORY: f32 = 1.05;

/// What a rematerialisation costs. It is a little less than a move, since it frees a register.
const REMAT: f32 = 0.99;

/// The points at which ops read.
const EARLY: Points = Points::MAX / 3;

pub(super) struct LiveRange<F: RegisterFile> {
    pub leader: Value,
    pub pool: PoolId,
    pub sites: Vec<Site<F>>,
    pub hints: Vec<SiteHint<F>>,
    /// The sum of the weights of its uses and definitions.
    pub weight: f32,
    /// What it costs to store it at every definition, which serves for any number of spills.
    pub stores: f32,
    pub is_rematerialised: bool,
}

/// A segment, with all that its costs depend on.
pub(super) struct Site<F: RegisterFile> {
    pub segment: SegmentId,
    pub chunk: ChunkId,
    lane: Option<F::SubIdx>,
    pub weight: f32,
    move_cost: f32,
    pub live: Points,
    /// Where it is read or written in a register.
    pub operands: Points,
    /// Where it is read, but not by a fixed operand.
    pub plain_uses: Points,
    /// The clobbers that it lives through.
    crossed: Points,
    /// Where its bank has no room for it.
    pub crowded: Points,
    pub room: Option<RoomId>,
    pub load: i32,
    pub start: Start,
    pub onward: Onward,
    /// Whether the group only passes through it.
    pub is_passing: bool,
    /// What a register must have free to be its head, and its tail.
    first: Points,
    last: Points,
    hints: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct SiteHint<F: RegisterFile> {
    lane: Option<F::SubIdx>,
    piece: Piece<F>,
    points: Points,
    pub weight: f32,
    target: Target<F::Reg>,
}

#[derive(Clone, Copy)]
enum Target<R> {
    /// The register of a fixed operand, which is reserved for it at those points.
    Fixed(R),
    Reg(R),
    Pool(PoolId),
    AnyReg,
}

impl<F: RegisterFile> SiteHint<F> {
    /// The one register that it wants its piece in.
    #[inline]
    pub fn reg(&self) -> Option<F::Reg> {
        match self.target {
            Target::Fixed(reg) | Target::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// Where its piece is, if the group is in `reg`.
    #[inline]
    fn within(&self, reg: F::Reg) -> Option<F::Reg> {
        self.piece.within(self.lane.map_or(Some(reg), |idx| reg.sub_reg(idx))?)
    }
}

/// How far a register, or memory, can serve a site from each of its ends.
#[derive(Clone, Copy)]
pub(super) struct Reach<R> {
    pub reg: Option<R>,
    head: Points,
    tail: Points,
}

/// The points that a site takes in its head's register and in its tail's, and what that costs.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub head: Points,
    pub tail: Points,
    pub cost: f32,
}

impl<F: RegisterFile> LiveRange<F> {
    pub fn new() -> Self {
        Self {
            leader: Value(0),
            pool: PoolId(0),
            sites: Vec::new(),
            hints: Vec::new(),
            weight: 0.0,
            stores: 0.0,
            is_rematerialised: false,
        }
    }

    pub fn has_lanes(&self) -> bool {
        self.sites.iter().any(|site| site.lane.is_some())
    }

    pub fn crosses_calls(&self) -> bool {
        self.sites.iter().any(|site| site.crossed != 0)
    }

    #[inline]
    fn hints_of(&self, site: &Site<F>) -> &[SiteHint<F>] {
        &self.hints[site.hints.start as usize..site.hints.end as usize]
    }
}

impl<F: RegisterFile> Site<F> {
    #[inline]
    pub fn within(&self, reg: F::Reg) -> Option<F::Reg> {
        self.lane.map_or(Some(reg), |idx| reg.sub_reg(idx))
    }

    #[inline]
    pub fn reach(&self, reg: Option<F::Reg>, blocked: Points) -> Reach<F::Reg> {
        let blocked = if reg.is_some() { blocked } else { self.live };
        let head = self.live & below(blocked.trailing_zeros());
        Reach { reg, head, tail: self.live & !below(Points::BITS - blocked.leading_zeros()) }
    }

    /// The last point before which it can move out of the register of its head.
    #[inline]
    fn latest_move(&self, head: Reach<F::Reg>) -> u32 {
        let (reach, limit) = (Points::BITS - head.head.leading_zeros(), self.last.trailing_zeros());
        if reach >= limit { limit } else { reach & !1 }
    }

    #[inline]
    pub fn can_start_in(&self, reach: Reach<F::Reg>) -> bool {
        reach.reg.is_none() || self.first & !reach.head == 0
    }

    #[inline]
    pub fn can_end_in(&self, reach: Reach<F::Reg>) -> bool {
        reach.reg.is_none() || self.last & !reach.tail == 0
    }
}

impl<F: RegisterFile> Planner<'_, '_, F> {
    /// Makes the group of `leader` the one at hand. A temporary is counted already.
    pub(super) fn gather(&mut self, leader: Value, needs_room: bool) {
        let Self { program, liveness, groups, .. } = *self;
        let range = &mut self.range;
        range.sites.clear();
        range.hints.clear();
        (range.leader, range.pool) = (leader, groups.pool(leader));
        (range.weight, range.stores) = (0.0, 0.0);
        range.is_rematerialised = program.is_rematerialised(leader);
        for member in groups.members(leader) {
            for segment in ids(liveness.range(member)) {
                self.add_site(segment, needs_room);
            }
        }
    }

    #[inline]
    fn add_site(&mut self, id: SegmentId, needs_room: bool) {
        let segment = &self.liveness.segments[id];
        let chunk = &self.program.chunks[segment.chunk];
        let (live, defs, lane) =
            (segment.points(), segment.defs(), self.groups.lane(segment.value));
        let operands = segment.uses | defs;
        let pool = self.program.pool_of(segment.value);
        let room = if needs_room { self.plan.pressure.room(segment.chunk, pool) } else { None };
        let crowded =
            room.map_or(0, |(room, load)| self.plan.pressure.crowded(room, live & !operands, load));

        let first_hint = self.range.hints.len() as u32;
        let mut plain_uses = segment.uses;
        for hint in &self.hints.of[id] {
            let target = match hint.wanted {
                Wanted::In(pool) if self.pools[pool].is_fixed => {
                    plain_uses &= !hint.points;
                    Target::Fixed(self.pools[pool].regs[0])
                }
                Wanted::In(pool) => Target::Pool(pool),
                Wanted::Beside { piece, segment, point, is_on_edge } => {
                    let planned = self.plan.placements[segment].at(point.into());
                    match planned.and_then(|home| piece.within(home)) {
                        Some(reg) if self.pools[pool].units.overlaps(reg) => Target::Reg(reg),
                        _ if is_on_edge => Target::AnyReg,
                        _ => continue,
                    }
                }
            };
            let (piece, points, weight) = (hint.piece, hint.points & live, hint.weight);
            self.range.hints.push(SiteHint { lane, piece, points, weight, target });
        }

        let onward = self.hints.onward[id];
        let end = u32::from(segment.to) - 1;
        // The moves before a jump come after all else. Any others come before the last op.
        let is_jump = onward == Onward::ByEdge && matches!(chunk.exit, Exit::Jump(_));
        self.range.weight += chunk.weight * (operands & (EARLY | defs)).count_ones() as f32;
        if segment.start == Start::Def {
            self.range.stores += chunk.weight;
        }
        self.range.sites.push(Site {
            segment: id,
            chunk: segment.chunk,
            lane,
            weight: chunk.weight,
            move_cost: move_cost(self.program.values.infos[segment.value].class),
            live,
            operands,
            plain_uses,
            crossed: live & !defs & self.plan.occupancy.calls(segment.chunk),
            crowded,
            room: room.map(|(room, _)| room),
            load: room.map_or(0, |(_, load)| load),
            start: segment.start,
            onward,
            is_passing: operands == 0
                && onward == Onward::ByEdge
                && self.range.hints.len() == first_hint as usize,
            first: defs | 1 << segment.from,
            last: live & !below(if is_jump { end } else { end & !1 }),
            hints: first_hint..self.range.hints.len() as u32,
        });
    }

    /// The points at which a site cannot be in its lane of `reg`.
    #[inline]
    pub(super) fn blocked(&self, site: &Site<F>, reg: F::Reg) -> Points {
        let Some(own) = site.within(reg) else { return site.live };
        let occupancy = &self.plan.occupancy;
        let mut taken = occupancy.taken(site.chunk, self.pools.columns(own)) & site.live;
        if taken != 0 {
            for hint in self.range.hints_of(site) {
                if matches!(hint.target, Target::Fixed(fixed) if hint.within(reg) == Some(fixed)) {
                    taken &= !hint.points;
                }
            }
        }
        if site.crossed != 0 {
            taken |= site.crossed & occupancy.clobbered(site.chunk, own);
        }
        taken | site.crowded
    }

    #[inline]
    fn is_missed(&self, hint: &SiteHint<F>, reg: F::Reg) -> bool {
        match hint.target {
            Target::Fixed(wanted) | Target::Reg(wanted) => hint.within(reg) != Some(wanted),
            Target::Pool(pool) => {
                !hint.within(reg).is_some_and(|reg| self.pools[pool].contains(reg))
            }
            Target::AnyReg => false,
        }
    }

    /// What the hints cost, if the group is in `reg` all through.
    #[inline]
    pub(super) fn missed(&self, reg: F::Reg) -> f32 {
        let missed = self.range.hints.iter().filter(|hint| self.is_missed(hint, reg));
        missed.fold(0.0, |sum, hint| sum + hint.weight)
    }

    /// The register that meets the heaviest hint for one.
    pub(super) fn hinted(&self) -> Option<F::Reg> {
        let hints = self.range.hints.iter().filter(|hint| hint.reg().is_some());
        let hint = hints.max_by(|a, b| a.weight.total_cmp(&b.weight))?;
        if hint.lane.is_none() && hint.piece.is_whole() {
            return hint.reg();
        }
        self.pools[self.range.pool].regs.iter().copied().find(|reg| hint.within(*reg) == hint.reg())
    }

    /// How a site is served by a `head` and a `tail`. If it leads nowhere, its tail is memory.
    pub(super) fn cover(&self, site: &Site<F>, head: Reach<F::Reg>, tail: Reach<F::Reg>) -> Cover {
        let range = &self.range;
        let moves = site.weight * site.move_cost;
        // The tail's register can be taken before any op from `earliest` to `latest`.
        let latest = site.latest_move(head);
        let earliest = tail.tail.trailing_zeros();
        let mut cover = if head.head == site.live
            && (site.onward == Onward::Nowhere || head.reg == tail.reg)
        {
            Cover {
                head: site.live,
                tail: if tail.reg.is_some() { site.live } else { 0 },
                cost: 0.0,
            }
        } else if head.head != 0
            && earliest <= latest
            && (site.start != Start::Def || site.first & !below(latest) == 0)
        {
            let is_wanted = |hint: &&SiteHint<F>| {
                hint.points & !below(earliest.next_multiple_of(2)) != 0
                    && hint.points & site.first == 0
                    && hint.reg().is_some()
                    && tail.reg.is_some_and(|reg| !self.is_missed(hint, reg))
            };
            let wanted = range.hints_of(site).iter().find(is_wanted);
            let cut = wanted.map_or(latest, |hint| latest.min(hint.points.trailing_zeros() & !1));
            Cover {
                head: site.live & below(cut) | site.first,
                tail: site.live & !below(cut),
                cost: moves,
            }
        } else {
            self.through_memory(site, head, tail)
        };
        for hint in range.hints_of(site) {
            let is_in = |points: Points| hint.points & !points == 0;
            let is_at_start = hint.points & site.first != 0;
            let reg = match (is_in(cover.head), is_in(cover.tail)) {
                (true, false) => head.reg,
                (true, true) if is_at_start => head.reg,
                (_, true) => tail.reg,
                _ => None,
            };
            cover.cost += match reg {
                Some(reg) if self.is_missed(hint, reg) => hint.weight,
                // The definition's store, and a plain use's load, are counted already.
                None if hint.points & site.plain_uses == 0
                    && !(is_at_start && site.start == Start::Def) =>
                {
                    hint.weight * self.load_cost()
                }
                _ => 0.0,
            };
        }
        cover
    }

    #[inline]
    fn load_cost(&self) -> f32 {
        if self.range.is_rematerialised { REMAT } else { MEMORY }
    }

    #[inline]
    fn through_memory(&self, site: &Site<F>, head: Reach<F::Reg>, tail: Reach<F::Reg>) -> Cover {
        // Each register is given up where no operand needs it.
        let kept = head.head & (site.operands | site.first);
        let in_head = site.live & below(Points::BITS - kept.leading_zeros());
        let wanted = tail.tail & !in_head & site.operands | tail.tail & site.last;
        let in_tail = tail.tail & !below(wanted.trailing_zeros());

        // One load serves the uses up to the next call, or the next point with no room.
        let mut loads = u32::from(tail.reg.is_some());
        let mut uses = site.plain_uses & !in_head & !in_tail;
        while uses != 0 {
            loads += 1;
            let barriers = (site.crossed | site.crowded) & !below(uses.trailing_zeros() + 1);
            uses &= !below(barriers.trailing_zeros());
        }
        let is_stored = (head.reg.is_some() || site.start == Start::Def)
            && (site.onward == Onward::ByEdge || in_head != site.live);
        let store = if is_stored { self.store_cost(site) } else { 0.0 };
        let cost = loads as f32 * site.weight * self.load_cost() * site.move_cost + store;
        Cover { head: in_head, tail: in_tail, cost }
    }

    /// What [`cover`](Self::cover) would cost. Most sites are only passed through, and get a short cut.
    #[inline(always)]
    pub(super) fn cost(&self, site: &Site<F>, head: Reach<F::Reg>, tail: Reach<F::Reg>) -> f32 {
        if !site.is_passing {
            return self.cover(site, head, tail).cost;
        }
        let moving = site.weight * site.move_cost;
        let (loading, storing) = (moving * self.load_cost(), self.store_cost(site));
        match (head.reg, tail.reg) {
            (None, None) => 0.0,
            (None, Some(_)) => loading,
            (Some(_), None) => storing,
            (from, to) if from == to && head.head == site.live => 0.0,
            _ if head.head != 0 && tail.tail.trailing_zeros() <= site.latest_move(head) => moving,
            _ => storing + loading,
        }
    }

    /// A store costs no more than storing at every definition.
    #[inline]
    fn store_cost(&self, site: &Site<F>) -> f32 {
        site.weight.min(self.range.stores) * MEMORY * site.move_cost
    }
}
