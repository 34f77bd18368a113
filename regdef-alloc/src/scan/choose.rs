//! Chooses one register: the best that is free, or the cheapest to clear.

use super::{History, Scan};
use crate::Value;
use crate::lists::Id;
use crate::pools::{Nth, Pool};
use crate::wishes::Wish;
use regdef::{Register, RegisterFile, UnitSet};

/// How far a chain of wishes is followed.
const LONGEST_CHAIN: u32 = 6;

// What speaks against a free register. Each outweighs all below it.
const CLOBBERED: u32 = 16;
const UNSUITED: u32 = 8;
const PROMISED: u32 = 4;
const UNSPENT: u32 = 2;
const FIXED_ELSEWHERE: u32 = 1;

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
        let suited = match self.wishes.of[value] {
            Wish::Within(narrower) => Some(&self.pools[narrower]),
            _ => None,
        };
        let mut lowest = if best.is_some() { CLOBBERED } else { u32::MAX };
        for &reg in pool.regs.iter().filter(|reg| !self.board.taken.overlaps(**reg)) {
            let mut score = if is_clobbered(reg) { CLOBBERED } else { 0 };
            if score >= lowest {
                continue;
            }
            score += UNSUITED * u32::from(suited.is_some_and(|pool| !pool.contains(reg)));
            score += PROMISED * u32::from(self.promised.overlaps(reg));
            score += UNSPENT * u32::from(self.unspent.overlaps(reg));
            score += FIXED_ELSEWHERE * u32::from(self.wishes.fixed.overlaps(reg));
            if score < lowest && is_allowed(self, reg) {
                (best, lowest) = (Some(reg), score);
                if score == 0 {
                    break;
                }
            }
        }
        best
    }

    /// The register that `value` wishes for. The first part of a tuple chooses for all of it.
    fn wished(&mut self, value: Value, chain: u32) -> Option<F::Reg> {
        if let Some(planned) = self.notes[value].planned {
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
        if self.notes[tuple].planned.is_none() {
            let pool = &self.pools[self.program.pool_of(tuple)];
            // What it wishes for may well be free by the time that it is built.
            let wished = self.wished(tuple, chain).filter(|reg| pool.contains(*reg));
            let shunned = self.shunned_by(tuple);
            let rank = |reg: &&F::Reg| {
                (shunned.is_some_and(|it| it.overlaps(**reg)), self.promised.overlaps(**reg))
            };
            let free = pool.regs.iter().filter(|reg| !self.board.taken.overlaps(**reg));
            let reg = wished.or_else(|| free.min_by_key(rank).copied())?;
            self.promised.insert(reg);
            self.notes[tuple].planned = Some(reg);
        }
        self.notes[tuple].planned
    }

    /// Notes that `value` is defined in `reg`, for the values that wish to be with it.
    #[inline]
    pub(super) fn note_home(&mut self, value: Value, reg: F::Reg) {
        let notes = &mut self.notes[value];
        notes.history = History::Defined;
        if let Some(planned) = notes.planned.replace(reg) {
            self.promised.remove(planned);
        }
        self.unspent.remove(reg);
        match self.wishes.of[value] {
            Wish::Like(other) => _ = self.notes[other].planned.get_or_insert(reg),
            Wish::PartOf(tuple, idx) if self.notes[tuple].planned.is_none() => {
                let class = self.program.values.infos[tuple].class;
                self.notes[tuple].planned = reg.matching_super_reg(idx, class);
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
