//! Decides where each group is over its life: in which register, or in memory.
//!
//! Groups choose in order of priority, the most used for their size first, and none is displaced
//! afterwards. One that finds a register free all through takes it, unless a [`split`] costs less. The
//! *temporaries*, which live within one chunk and through no call, go last and fill the gaps: the
//! count of [`pressure`] has kept room for them, and for every operand.
//!
//! The plan is not trusted for correctness. The scan follows it where it can, and repairs it.

mod hints;
mod occupancy;
mod pressure;
mod sites;
mod split;

pub(crate) use occupancy::Occupancy;

use crate::Value;
use crate::coalesce::Groups;
use crate::lists::{IdVec, ids};
use crate::liveness::{Liveness, SegmentId, Start};
use crate::pools::{PoolId, Pools};
use crate::program::Program;
use crate::trace::trace;
use alloc::vec::Vec;
use core::cmp::Reverse;
use hints::Hints;
use pressure::Pressure;
use regdef::UnitSet;
use regdef::prelude::*;
use sites::{Cover, LiveRange};
use split::Splitter;

/// What the first use of a callee-saved register costs, beside a step that runs once a call.
const SAVE: f32 = 1.0;

/// What a unit of a register's `cost` adds to each use.
const COSTLY: f32 = 0.02;

/// Just enough to keep a group off the register of a fixed operand, which another may want.
const CONTESTED: f32 = 1e-5;

/// So many points are added to each group's size, so that the shortest do not always go first.
const SHORT: u32 = 50;

/// Where a segment is to be: in `head`, then in memory, then in `tail`. Any of those may be empty.
#[derive(Clone, Copy)]
pub(crate) struct Placement<R> {
    pub head: Option<R>,
    pub tail: Option<R>,
    head_end: u8,
    pub tail_start: u8,
}

impl<R: Copy> Placement<R> {
    const IN_MEMORY: Self = Self { head: None, tail: None, head_end: 0, tail_start: u8::MAX };

    #[inline]
    pub fn at(&self, point: u32) -> Option<R> {
        match point {
            _ if point >= self.tail_start.into() => self.tail,
            _ if point < self.head_end.into() => self.head,
            _ => None,
        }
    }
}

pub(crate) struct Plan<'f, F: RegisterFile> {
    pub placements: IdVec<SegmentId, Placement<F::Reg>>,
    pub occupancy: Occupancy<'f, F>,
    /// Registers that nothing has been given, and whose first use costs a save or may cost a wave.
    pub unspent: UnitSet<F>,
    /// The pools for which the plan is only advice. They have room for all their tuples at every
    /// point, but one of those found no register, so the scan must pack them as it goes.
    loose: Vec<PoolId>,
    pressure: Pressure,
}

impl<F: RegisterFile> Plan<'_, F> {
    /// The position of the machine's first level of occupancy that has room for all that is live at once.
    pub fn best_level(
        &self,
        program: &Program<'_, F>,
        liveness: &Liveness,
        pools: &Pools<'_, F>,
    ) -> usize {
        let peaks = self.pressure.peaks(program, liveness);
        let is_too_small = |level: &&UnitSet<F>| {
            peaks.iter().any(|(pool, peak)| {
                pools[*pool].regs.iter().filter(|reg| !level.overlaps(**reg)).count() < *peak
            })
        };
        pools.machine.levels.iter().take_while(is_too_small).count()
    }

    #[inline]
    pub fn is_firm(&self, pool: PoolId) -> bool {
        !self.loose.contains(&pool)
    }

    #[inline]
    pub fn is_all_firm(&self) -> bool {
        self.loose.is_empty()
    }
}

struct Planner<'a, 'f, F: RegisterFile> {
    program: &'a Program<'f, F>,
    liveness: &'a Liveness,
    groups: &'a Groups<F>,
    pools: &'a Pools<'a, F>,
    hints: Hints<F>,
    /// If the machine does better with few registers, those that nothing has been given.
    untouched: UnitSet<F>,
    /// The live range of the group at hand.
    range: LiveRange<F>,
    plan: Plan<'f, F>,
}

/// A register for all of a group, and what that costs.
#[derive(Clone, Copy)]
struct Whole<R> {
    reg: R,
    cost: f32,
}

/// What decides when a group chooses.
#[derive(Clone, Copy)]
struct Entry {
    leader: Value,
    /// Tuples go before what would fragment their registers.
    width: u32,
    priority: f32,
}

pub(crate) fn run<'f, F: RegisterFile>(
    program: &Program<'f, F>,
    liveness: &Liveness,
    groups: &Groups<F>,
    pools: &mut Pools<'_, F>,
) -> Plan<'f, F> {
    let pressure = Pressure::new(program, liveness, groups, pools);
    let pools = &*pools;
    let mut occupancy = Occupancy::new(program, pressure.columns(pools), &pools.allocatable);
    let hints = Hints::of(program, liveness, groups, pools, &mut occupancy);
    let placements = IdVec::filled(liveness.segments.len(), Placement::IN_MEMORY);
    let plan =
        Plan { placements, occupancy, unspent: pools.machine.saved, loose: Vec::new(), pressure };
    let untouched =
        if pools.machine.levels.is_empty() { UnitSet::EMPTY } else { pools.allocatable };
    let range = LiveRange::new();
    let mut planner = Planner { program, liveness, groups, pools, hints, untouched, range, plan };
    let (lasting, temporaries) = planner.queue();
    let mut splitter = Splitter::default();
    for entry in lasting {
        planner.place(entry.leader, &mut splitter);
    }
    for leader in temporaries {
        planner.place_temporary(leader);
    }
    planner.plan.unspent |= planner.untouched;
    planner.plan
}

impl<F: RegisterFile> Planner<'_, '_, F> {
    /// The groups that last and the temporaries, each in order. It also counts the pressure.
    fn queue(&mut self) -> (Vec<Entry>, Vec<Value>) {
        let Self { program, liveness, groups, .. } = *self;
        let mut lasting = Vec::new();
        let mut temporaries = Vec::with_capacity(program.value_count());
        let mut is_temporary = IdVec::filled(program.value_count(), false);
        for leader in program.values.infos.ids().filter(|value| groups.leader(*value) == *value) {
            let mut ranges = groups.members(leader).map(|member| liveness.range(member));
            let Some(own) = ranges.find(|range| !range.is_empty()) else { continue };
            let is_local_remat = program.is_rematerialised(leader) && own.end.0 == own.start.0 + 1;
            if is_local_remat
                || liveness.is_demoted[leader]
                || self.pools[groups.pool(leader)].is_fixed
            {
                continue;
            }
            let (mut weight, mut size, mut is_local, mut is_hinted) = (0.0, 0, true, false);
            let mut end = 0;
            for id in groups.members(leader).flat_map(|member| ids(liveness.range(member))) {
                let segment = &liveness.segments[id];
                end =
                    end.max(2 * program.chunks[segment.chunk].ops.start.0 + u32::from(segment.to));
                let accesses = segment.uses.count_ones() + u32::from(segment.start == Start::Def);
                weight += accesses as f32 * program.chunks[segment.chunk].weight;
                size += u32::from(segment.to - segment.from);
                is_hinted |= !self.hints.of[id].is_empty();
                is_local &= segment.start == Start::Def
                    && !segment.outlasts()
                    && segment.points()
                        & !segment.defs()
                        & self.plan.occupancy.calls(segment.chunk)
                        == 0;
            }
            let bank = self.plan.pressure.bank(groups.pool(leader));
            if is_local && !bank.has_tuples {
                let first = &liveness.segments[own.start];
                temporaries.push((!is_hinted, first.chunk, first.from, leader));
                for member in groups.members(leader) {
                    is_temporary[member] = true;
                }
                continue;
            }
            let width = if bank.has_tuples { self.pools[groups.pool(leader)].bits } else { 0 };
            let (width, priority) = if bank.has_tuples && !bank.is_tight && !program.has_calls {
                // All should fit. Packed in the order of their ends, the ranges leave few gaps.
                let is_fixed = is_hinted && self.is_fixed_anywhere(leader);
                (if is_fixed { u32::MAX } else { width }, end as f32)
            } else {
                // What is rematerialised needs no store, so it loses less without a register.
                let share = if program.is_rematerialised(leader) { 0.5 } else { 1.0 };
                (width, share * weight / (size + SHORT) as f32)
            };
            lasting.push(Entry { leader, width, priority });
        }
        self.plan.pressure.count(program, liveness, &is_temporary);
        // A float that is not negative is ordered as its bits are.
        lasting.sort_by_key(|entry| Reverse((entry.width, entry.priority.to_bits())));
        temporaries.sort_unstable();
        (lasting, temporaries.into_iter().map(|(.., leader)| leader).collect())
    }

    fn is_fixed_anywhere(&self, leader: Value) -> bool {
        let members = self.groups.members(leader);
        let mut segments = members.flat_map(|member| ids(self.liveness.range(member)));
        segments.any(|id| self.hints.of[id].iter().any(|hint| hint.is_fixed(self.pools)))
    }

    fn place(&mut self, leader: Value, splitter: &mut Splitter<F::Reg>) {
        self.gather(leader, true);
        // What is rematerialised is made late, so it has no use for one register all through.
        let whole = if self.range.is_rematerialised { None } else { self.cheapest_whole() };
        let bank = self.plan.pressure.bank(self.range.pool);
        let is_only_fragmented = || {
            bank.has_tuples
                && !bank.is_tight
                && !self.range.is_rematerialised
                && !self.range.crosses_calls()
        };
        if whole.is_none() && is_only_fragmented() {
            trace!("{leader} finds no register, so the plan for its bank is only advice");
            if self.plan.is_firm(self.range.pool) {
                self.plan.loose.extend(&bank.pools);
            }
            return;
        }
        match whole {
            Some(whole) if !self.could_split_beat(whole) => self.take_whole(whole.reg),
            _ => self.split(whole, splitter),
        }
    }

    fn place_temporary(&mut self, leader: Value) {
        self.gather(leader, false);
        if let Some(whole) = self.cheapest_whole() {
            self.take_whole(whole.reg);
        }
    }

    /// What it costs to be the first to use `reg`.
    #[inline]
    fn price(&self, reg: F::Reg) -> f32 {
        if self.plan.unspent.overlaps(reg) { SAVE } else { 0.0 }
    }

    /// The register that is free all through the range at hand, and costs the least.
    fn cheapest_whole(&self) -> Option<Whole<F::Reg>> {
        let pool = &self.pools[self.range.pool];
        if self.range.sites.iter().any(|site| site.crowded != 0) {
            return None;
        }
        let is_free = |reg| self.range.sites.iter().all(|site| self.blocked(site, reg) == 0);
        let mut best = None::<Whole<F::Reg>>;
        let hinted = self.hinted().filter(|reg| pool.contains(*reg));
        if let Some(reg) = hinted.filter(|reg| is_free(*reg)) {
            let cost = self.price(reg) + self.missed(reg);
            if cost == 0.0 {
                return Some(Whole { reg, cost });
            }
            best = Some(Whole { reg, cost });
        }
        // With a hint for one register that is not to be had, no other costs less than this.
        let mut for_one = self.range.hints.iter().filter(|hint| hint.reg().is_some());
        let floor = match (for_one.next(), for_one.next()) {
            (Some(hint), None) => hint.weight,
            _ => 0.0,
        };
        for (&reg, &extra) in pool.regs.iter().zip(&pool.extra_costs) {
            let is_contested =
                self.pools.machine.levels.is_empty() && self.hints.fixed.overlaps(reg);
            let cost = self.price(reg)
                + f32::from(extra) * COSTLY * self.range.weight
                + if is_contested { CONTESTED } else { 0.0 };
            if best.is_some_and(|best| best.cost <= cost) || !is_free(reg) {
                continue;
            }
            let cost = cost + self.missed(reg);
            if best.is_none_or(|best| cost < best.cost) {
                best = Some(Whole { reg, cost });
            }
            if cost <= floor {
                break;
            }
        }
        best
    }

    fn take_whole(&mut self, reg: F::Reg) {
        trace!("{} is planned in {reg}", self.range.leader);
        for at in 0..self.range.sites.len() {
            let live = self.range.sites[at].live;
            self.take(at, [Some(reg); 2], Cover { head: live, tail: live, cost: 0.0 });
        }
    }

    /// Gives a site the registers for its head and its tail.
    #[inline]
    fn take(&mut self, at: usize, regs: [Option<F::Reg>; 2], cover: Cover) {
        let site = &self.range.sites[at];
        let [head, tail] = [(regs[0], cover.head), (regs[1], cover.tail)].map(|(reg, points)| {
            let reg = site.within(reg.filter(|_| points != 0)?)?;
            self.plan.occupancy.reserve(site.chunk, self.pools.columns(reg), points);
            self.plan.unspent.remove(reg);
            self.untouched.remove(reg);
            Some(reg)
        });
        if let Some(room) = site.room {
            self.plan.pressure.take(room, (cover.head | cover.tail) & !site.operands, site.load);
        }
        let head_end = (u64::BITS - cover.head.leading_zeros()) as u8;
        let tail_start = if tail.is_some() { cover.tail.trailing_zeros() as u8 } else { u8::MAX };
        debug_assert_eq!(
            (cover.head | cover.tail) & !site.live,
            0,
            "a site should take only its points"
        );
        self.plan.placements[site.segment] = Placement { head, tail, head_end, tail_start };
    }
}
