//! Chooses one register: the planned one, the best that is free, or the cheapest to clear.

use super::Scan;
use crate::Value;
use crate::lists::Id;
use crate::liveness::Segment;
use crate::plan::Placement;
use crate::pools::{Nth, Pool};
use crate::program::{Points, below};
use regdef::{Register, RegisterFile};

/// Costs of eviction are fractions of this.
const SCALE: u64 = 1 << 40;

/// How many ops away a use is taken to be if it is in no later op, but round a loop.
const FAR: u64 = 1 << 10;

/// A value that the plan has in memory is this many times cheaper to evict.
const UNPLANNED: u64 = 1 << 12;

/// What is to become of the values in a register that is cleared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clearing {
    /// There is room to move them, if each is narrower than this.
    Move { under: u32 },
    /// They are likely to be evicted, if that costs less than this.
    Evict { under: u64 },
}

impl<'a, F: RegisterFile> Scan<'a, F> {
    #[inline]
    pub(super) fn segment(&self, value: Value) -> &'a Segment {
        &self.liveness.segments[self.notes[value].segment]
    }

    #[inline]
    pub(super) fn placement(&self, value: Value) -> &'a Placement<F::Reg> {
        &self.plan.placements[self.notes[value].segment]
    }

    #[inline]
    pub(super) fn is_firm(&self, value: Value) -> bool {
        self.plan.is_firm(self.program.pool_of(value))
    }

    /// Where `value` should be when the op at hand reads, or one point `later`.
    #[inline]
    pub(super) fn planned(&self, value: Value, later: u32) -> Option<F::Reg> {
        let planned = self.placement(value).at(self.point + later);
        if self.is_firm(value) {
            return planned;
        }
        let expected = self.notes[self.groups.leader(value)].expected;
        expected.and_then(|reg| self.groups.within(value, reg)).or(planned)
    }

    /// Notes that `value` is in `reg`, so that the rest of its group follows if no firm plan leads.
    #[inline]
    pub(super) fn note_home(&mut self, value: Value, reg: F::Reg) {
        if !self.is_firm(value) {
            let leader = self.groups.leader(value);
            let class = self.program.values.infos[leader].class;
            let lane = self.groups.lane(value);
            let whole = lane.map_or(Some(reg), |idx| reg.matching_super_reg(idx, class));
            let expected = &mut self.notes[leader].expected;
            // Only the start of a block leads a group to another register.
            *expected = if self.point == 0 { whole.or(*expected) } else { expected.or(whole) };
        }
    }

    /// The points after the op at hand for which `value` would like to keep a register: up to its last
    /// use, or until the plan gives it one.
    pub(super) fn wanted_points(&self, value: Value) -> Points {
        let (segment, placement) = (self.segment(value), self.placement(value));
        let end = match placement.tail {
            _ if !self.is_firm(value) => segment.to.into(),
            Some(_) if u32::from(placement.tail_start) > self.point => placement.tail_start.into(),
            Some(_) => segment.to.into(),
            None => Points::BITS - segment.uses.leading_zeros(),
        };
        segment.points() & below(end) & !below(self.point + 1)
    }

    /// Those of `points` at which `reg` is planned for another, or is clobbered.
    #[inline]
    pub(super) fn conflicts(&self, reg: F::Reg, points: Points) -> Points {
        let occupancy = &self.plan.occupancy;
        let mut conflicts = occupancy.taken(self.chunk, self.pools.columns(reg));
        // What the op at hand clobbers is for the caller to heed.
        if occupancy.calls(self.chunk) & points & !below(self.point + 2) != 0 {
            conflicts |= occupancy.clobbered(self.chunk, reg) & !below(self.point + 2);
        }
        conflicts & points
    }

    /// The best register of `pool` for `value` that is free and `is_allowed`. A `hint` goes before
    /// the plan.
    pub(super) fn best_free(
        &self,
        value: Value,
        pool: &Pool<F>,
        hint: Option<F::Reg>,
        is_allowed: impl Fn(&Self, F::Reg) -> bool,
    ) -> Option<F::Reg> {
        let is_open = |reg: F::Reg| !self.residents.taken.overlaps(reg) && is_allowed(self, reg);
        let suits = |reg: &F::Reg| pool.contains(*reg) && is_open(*reg);
        if let Some(reg) = hint.filter(suits).or_else(|| self.planned(value, 1).filter(suits)) {
            return Some(reg);
        }
        let points = self.wanted_points(value);
        let upcoming = self
            .upcoming(value)
            .filter(|(reg, from)| suits(reg) && self.conflicts(*reg, points & below(*from)) == 0);
        if let Some((reg, _)) = upcoming {
            return Some(reg);
        }
        if let Some(reg) = self.start_tuple(value).filter(suits) {
            return Some(reg);
        }
        // Take one that costs no save, and of those the one that is left alone the longest.
        let mut best = None;
        for reg in pool.regs.iter().copied().filter(|reg| is_open(*reg)) {
            let rank = (!self.unspent.overlaps(reg), self.conflicts(reg, points).trailing_zeros());
            if best.is_none_or(|(_, its)| rank > its) {
                best = Some((reg, rank));
            }
            if rank == (true, Points::BITS) {
                break;
            }
        }
        best.map(|(reg, _)| reg)
    }

    /// The register that `value` is next to be in, by a fixed use or by the plan, and from which point.
    pub(super) fn upcoming(&self, value: Value) -> Option<(F::Reg, u32)> {
        let placement = self.placement(value);
        let planned = placement.tail.map(|reg| (reg, placement.tail_start.into()));
        let next = (self.segment(value).uses & !below(self.point + 2)).trailing_zeros();
        if next >= planned.map_or(Points::BITS, |(_, from)| from) {
            return planned;
        }
        let needs = &self.program.needs[self.program.chunks[self.chunk].op_at(next)];
        let reads = needs.iter().filter(|need| need.reads.is_some_and(|piece| piece.root == value));
        let fixed = reads.map(|need| &self.pools[need.pool]).find(|pool| pool.is_fixed);
        fixed.map(|pool| (pool.regs[0], next)).or(planned)
    }

    /// For the first part of a tuple that has no plan: its lane of a register that is all free.
    fn start_tuple(&self, value: Value) -> Option<F::Reg> {
        let idx = self.groups.lane(value).filter(|_| !self.is_firm(value))?;
        let wholes = self.pools[self.groups.pool(value)].regs.iter().copied();
        let free = wholes.filter(|reg| !self.residents.taken.overlaps(*reg));
        let points = !below(self.point + 1);
        free.min_by_key(|reg| core::cmp::Reverse(self.conflicts(*reg, points).trailing_zeros()))?
            .sub_reg(idx)
    }

    /// What it costs to evict `value`. That is more if its next use is near or it is wide, and less
    /// if it needs no store.
    pub(super) fn eviction_cost(&self, value: Value) -> u64 {
        let op = self.program.chunks[self.chunk].op_at(self.point);
        let uses = &self.liveness.uses[value];
        let next = uses.get(uses.partition_point(|used| used.op <= op));
        let distance = next.map_or(FAR, |used| u64::from(used.op.0 - op.0).min(FAR));
        let is_stored = self.notes[value].is_spilled || self.program.is_rematerialised(value);
        let bits = self.pools[self.program.pool_of(value)].bits.min(1 << 16);
        let cost = SCALE / distance * u64::from(bits) * if is_stored { 1 } else { 2 };
        if self.wanted_points(value) == 0 { cost / UNPLANNED } else { cost }
    }

    /// The register of `pool` that `is_allowed`, and is the cheapest to clear in this way.
    pub(super) fn cheapest(
        &self,
        pool: &Pool<F>,
        clearing: Clearing,
        is_allowed: impl Fn(&Self, F::Reg) -> bool,
    ) -> Option<F::Reg> {
        let mut best = None;
        let mut lowest = match clearing {
            Clearing::Move { .. } => u64::MAX,
            Clearing::Evict { under } => under,
        };
        for (nth, &reg) in pool.regs.iter().enumerate() {
            let mut cost = 0u64;
            let mut last = None;
            for &unit in &pool.units_of[Nth::at(nth)] {
                let owner = self.residents.owner(unit);
                if let Some(value) = owner.filter(|_| owner != last) {
                    cost = cost.saturating_add(self.clearing_cost(value, clearing));
                    last = owner;
                    if cost >= lowest {
                        break;
                    }
                }
            }
            if cost < lowest && is_allowed(self, reg) {
                (best, lowest) = (Some(reg), cost);
            }
        }
        best
    }

    #[inline]
    fn clearing_cost(&self, value: Value, clearing: Clearing) -> u64 {
        match clearing {
            Clearing::Evict { .. } => self.eviction_cost(value),
            Clearing::Move { .. } if self.wanted_points(value) == 0 => 1,
            Clearing::Move { under } => {
                let bits = self.pools[self.program.pool_of(value)].bits;
                // A wide value is likely to push others aside in its turn.
                if bits < under { u64::from(bits) * u64::from(256 + bits) } else { u64::MAX }
            }
        }
    }

    /// How many bits of `pool` no value has, or is waiting for.
    pub(super) fn room_in(&self, pool: &Pool<F>, is_open: impl Fn(F::Reg) -> bool) -> i64 {
        let free = pool
            .grains
            .iter()
            .filter(|grain| !self.residents.taken.overlaps(**grain) && is_open(**grain));
        let waiting =
            self.displaced.iter().map(|other| &self.pools[self.program.pool_of(other.value)]);
        let rivals = waiting.filter(|other| other.units.intersects(&pool.units));
        free.map(|grain| i64::from(grain.bits())).sum::<i64>()
            - rivals.map(|other| i64::from(other.bits)).sum::<i64>()
    }
}
