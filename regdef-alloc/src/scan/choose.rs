//! Chooses one register: the best that is free, or the cheapest to clear.

use super::{History, Scan};
use crate::Value;
use crate::lists::Id;
use crate::pools::{Nth, Pool};
use crate::program::OpId;
use crate::wishes::Wish;
use core::cmp::Reverse;
use regdef::{Register, RegisterFile, UnitSet};

/// How far a chain of wishes is followed.
const LONGEST_CHAIN: u32 = 6;

/// What is to become of the values in a register that is cleared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clearing {
    /// There is room to move them, if each is narrower than this.
    Move { under: u32 },
    /// They are likely to be evicted, if that costs less than this.
    Evict { under: u64 },
}

impl<'a, F: RegisterFile> Scan<'a, F> {
    /// What `value` should not overlap, since it would have to leave.
    #[inline]
    pub(super) fn shunned_by(&self, value: Value) -> Option<&'a UnitSet<F>> {
        self.wishes.shuns[value].map(|hazard| self.liveness.units(hazard))
    }

    /// The best register of `pool` for `value` that is free and `is_allowed`. A `hint` goes before
    /// the value's own wish.
    #[inline]
    pub(super) fn best_free(
        &mut self,
        value: Value,
        pool: &Pool<F>,
        hint: Option<F::Reg>,
        is_allowed: impl Fn(&Self, F::Reg) -> bool,
    ) -> Option<F::Reg> {
        let shunned = self.shunned_by(value);
        let is_clobbered = |reg: F::Reg| shunned.is_some_and(|units| units.overlaps(reg));
        let mut best = None;
        for is_hint in [true, false] {
            let wished = if is_hint { hint } else { self.wished(value, LONGEST_CHAIN) };
            let is_free = |reg: &F::Reg| !self.board.taken.overlaps(*reg) && is_allowed(self, *reg);
            match wished.filter(|reg| pool.contains(*reg)).filter(is_free) {
                Some(reg) if !is_clobbered(reg) => return Some(reg),
                wished => best = best.or(wished),
            }
        }
        let suits = |it: &Self, reg| pool.contains(reg) && is_allowed(it, reg);
        if let Wish::Within(narrower) = self.wishes.of[value]
            && let Some(reg) = self.first_clear(&self.pools[narrower], shunned, suits)
        {
            return Some(reg);
        }
        let clear = self.first_clear(pool, shunned, &is_allowed).or(best);
        clear.or_else(|| shunned.and_then(|_| self.first_clear(pool, None, is_allowed)))
    }

    /// The first register of `pool` that is free, is not `shunned` and `is_allowed`. It is, in falling
    /// order of concern, not promised, no new one to save, and not that of a fixed operand.
    #[inline]
    fn first_clear(
        &self,
        pool: &Pool<F>,
        shunned: Option<&UnitSet<F>>,
        is_allowed: impl Fn(&Self, F::Reg) -> bool,
    ) -> Option<F::Reg> {
        let mut closed = self.board.taken;
        shunned.into_iter().for_each(|units| closed |= *units);
        let is_open =
            |reg: F::Reg, closed: &UnitSet<F>| !closed.overlaps(reg) && is_allowed(self, reg);
        let first_outside = |from: usize, closed: &UnitSet<F>| {
            let rest = if pool.units.is_subset(closed) { &[] } else { &pool.regs[from..] };
            Some(from + rest.iter().position(|reg| is_open(*reg, closed))?)
        };
        let unpromised = closed | self.promises.units;
        let Some(mut nth) = first_outside(0, &unpromised) else {
            // The one that is wanted last is the likeliest to be free again by then.
            let rest = &pool.regs[first_outside(0, &closed)?..];
            let open = rest.iter().copied().filter(|reg| is_open(*reg, &closed));
            return open.min_by_key(|reg| Reverse(self.due(*reg)));
        };
        closed = unpromised;
        // Each concern is heeded if that leaves a register, given those before it.
        for concern in [&self.unspent, &self.wishes.fixed] {
            let narrower = closed | *concern;
            let found = if concern.overlaps(pool.regs[nth]) {
                first_outside(nth, &narrower)
            } else {
                Some(nth)
            };
            if let Some(found) = found {
                (nth, closed) = (found, narrower);
            }
        }
        Some(pool.regs[nth])
    }

    /// The next op that has been promised some of `reg`.
    fn due(&self, reg: F::Reg) -> Option<OpId> {
        let next_def = |web: Value| {
            let defs = &self.wishes.web_defs[web];
            let next = defs.get(defs.partition_point(|op| *op < self.next_op));
            // A tuple that is being built may be in no web.
            next.copied().unwrap_or(self.liveness.defs[web].op)
        };
        self.promises.webs_at(reg).map(next_def).min()
    }

    /// Where the web of `value` is expected to be.
    #[inline]
    pub(super) fn planned(&self, value: Value) -> Option<F::Reg> {
        self.notes[self.wishes.web[value]].planned
    }

    #[inline]
    pub(super) fn planned_mut(&mut self, value: Value) -> &mut Option<F::Reg> {
        &mut self.notes[self.wishes.web[value]].planned
    }

    /// Has the web of `value` expected in `reg`, and keeps that for it while more of it is to come.
    #[inline]
    pub(super) fn expect(&mut self, value: Value, reg: F::Reg) {
        let web = self.wishes.web[value];
        let was_planned = self.planned_mut(value).replace(reg).is_some();
        if self.wishes.web_defs[web].last() >= Some(&self.next_op) {
            self.promises.make(web, reg);
        } else if was_planned {
            self.promises.withdraw(web);
        }
    }

    /// The register that `value` wishes for. The first part of a tuple chooses for all of it.
    fn wished(&mut self, value: Value, chain: u32) -> Option<F::Reg> {
        if let Some(planned) = self.planned(value) {
            return Some(planned);
        }
        match self.wishes.of[value] {
            Wish::Reg(reg) => Some(reg),
            Wish::Like(other) => self.wished(other, chain.checked_sub(1)?),
            Wish::PartOf(tuple, idx) => self.plan(tuple, chain.checked_sub(1)?)?.sub_reg(idx),
            Wish::Within(_) | Wish::None => None,
        }
    }

    fn plan(&mut self, tuple: Value, chain: u32) -> Option<F::Reg> {
        if self.planned(tuple).is_none() {
            let pool = &self.pools[self.program.pool_of(tuple)];
            // What it wishes for may well be free by the time that it is built.
            let wished = self.wished(tuple, chain).filter(|reg| pool.contains(*reg));
            let shunned = self.shunned_by(tuple);
            let rank = |reg: &&F::Reg| {
                (shunned.is_some_and(|it| it.overlaps(**reg)), self.promises.units.overlaps(**reg))
            };
            let free = pool.regs.iter().filter(|reg| !self.board.taken.overlaps(**reg));
            let reg = wished.or_else(|| free.min_by_key(rank).copied())?;
            if self.liveness.is_used(tuple) {
                self.promises.make(self.wishes.web[tuple], reg);
            }
            *self.planned_mut(tuple) = Some(reg);
        }
        self.planned(tuple)
    }

    /// Notes that `value` is defined in `reg`, for the values that wish to be with it.
    #[inline]
    pub(super) fn note_home(&mut self, value: Value, reg: F::Reg) {
        self.notes[value].history = History::Defined;
        // Only a parameter leads its web to another register.
        let is_followed = self.liveness.defs[value].is_param || !self.wishes.is_in_web[value];
        self.expect(value, self.planned(value).filter(|_| !is_followed).unwrap_or(reg));
        self.unspent.remove(reg);
        match self.wishes.of[value] {
            Wish::Like(other) => _ = self.planned_mut(other).get_or_insert(reg),
            Wish::PartOf(tuple, idx) if self.planned(tuple).is_none() => {
                let class = self.program.values.infos[tuple].class;
                *self.planned_mut(tuple) = reg.matching_super_reg(idx, class);
            }
            _ => {}
        }
    }

    /// The register of `pool` that `is_allowed`, and is the cheapest to clear in this way.
    pub(super) fn cheapest(
        &mut self,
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
                let owner = self.board.owner(unit);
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
    fn clearing_cost(&mut self, value: Value, clearing: Clearing) -> u64 {
        match clearing {
            Clearing::Evict { .. } => self.eviction_cost(value),
            Clearing::Move { under } => {
                let bits = self.pools[self.program.pool_of(value)].bits;
                // A wide value is likely to push others aside in its turn.
                if bits < under { u64::from(bits) * u64::from(256 + bits) } else { u64::MAX }
            }
        }
    }

    /// How many bits of `pool` no value has, or has been promised by the op at hand.
    pub(super) fn room_in(&self, pool: &Pool<F>, is_open: impl Fn(F::Reg) -> bool) -> i64 {
        let free =
            pool.grains.iter().filter(|it| !self.board.taken.overlaps(**it) && is_open(**it));
        let waiting = self.homeless.iter().map(|it| &self.pools[self.program.pool_of(it.value)]);
        let rivals = waiting.filter(|other| other.units.intersects(&pool.units));
        free.map(|grain| i64::from(grain.bits())).sum::<i64>()
            - rivals.map(|other| i64::from(other.bits)).sum::<i64>()
    }
}
