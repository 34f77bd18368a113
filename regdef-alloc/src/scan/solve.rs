//! Finds the registers of one op, and new ones for the values that are in their way.
//!
//! Each need *claims* a register for the start of the op, for its end, or for both. The values that
//! die have been released by then. Those that live on stay clear of every claim, but one that reads
//! them where they are. One that must leave its register is *displaced* until it finds another, and
//! is evicted if it does not.

use super::Scan;
use super::choose::Clearing;
use crate::Value;
use crate::program::{Need, below};
use crate::values::{Feed, Piece};
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::{Register, RegisterFile, UnitSet};

/// A displaced value takes the register of another only if that is this many times cheaper to evict,
/// since it also costs a move.
const WORTH_A_MOVE: u64 = 8;

#[derive(Clone, Copy)]
pub(super) struct Task<'a, F: RegisterFile> {
    pub needs: &'a [Need<F>],
    pub feeds: &'a [Feed<F>],
    pub kills: &'a [Value],
    pub clobbers: Option<&'a UnitSet<F>>,
}

impl<F: RegisterFile> Task<'_, F> {
    #[inline]
    pub fn is_clobbered(&self, reg: F::Reg) -> bool {
        self.clobbers.is_some_and(|units| units.overlaps(reg))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Claim<R> {
    pub reg: R,
    /// For one that reads: a register that has all of the root, with the piece at `reg`.
    pub anchor: Option<R>,
}

#[derive(Clone, Copy)]
pub(super) struct Displaced {
    pub value: Value,
    pub cause: Cause,
}

/// Why a value must leave its register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// It is in the way, and may push others aside in its turn.
    InTheWay,
    /// It is the cheapest to evict, and so takes only a free register.
    Victim,
}

impl<F: RegisterFile> Scan<'_, F> {
    /// Fills `claims`, or gives the value for which there is no register.
    #[inline]
    pub(super) fn solve(&mut self, task: &Task<'_, F>) -> Result<(), Value> {
        let Ok(has_evicted) = self.solve_locally(task) else {
            return self.solve_exhaustively(task);
        };
        if has_evicted && self.would_fit_if_packed(task) && !self.repack(task) {
            self.start_again(task);
            self.solve_locally(task)?;
        }
        Ok(())
    }

    pub(super) fn start_again(&mut self, task: &Task<'_, F>) {
        self.residents.roll_back(|value| task.kills.contains(&value));
        self.displaced.clear();
        self.claims.fill(None);
    }

    #[inline]
    pub(super) fn claimed(&self, at: usize) -> F::Reg {
        self.claims[at].expect("a solved op should have a claim for each need").reg
    }

    /// Serves each need in turn, with as little change as it can. Tells whether it evicted.
    #[inline]
    fn solve_locally(&mut self, task: &Task<'_, F>) -> Result<bool, Value> {
        self.claims.clear();
        self.claims.resize(task.needs.len(), None);
        self.claim_fixed(task)?;
        for at in 0..task.needs.len() {
            if self.claims[at].is_none() {
                self.claims[at] = self.in_place(task, at, |value| self.residents.was(value));
            }
        }
        self.leave_clobbers(task);
        while let Some(at) = self.next_need(task) {
            self.claim_any(task, at).ok_or(task.needs[at].named)?;
        }
        Ok(!self.displaced.is_empty() && self.reassign(task))
    }

    #[inline]
    pub(super) fn claim_fixed(&mut self, task: &Task<'_, F>) -> Result<(), Value> {
        for (at, need) in task.needs.iter().enumerate() {
            let pool = &self.pools[need.pool];
            if pool.is_fixed {
                let claim = self.claim_of(need, pool.regs[0]);
                if !self.suits_claims(task, need, claim) {
                    return Err(need.named);
                }
                self.take(task, at, claim, Cause::InTheWay);
            }
        }
        Ok(())
    }

    /// The claim of need `at` on what it reads, if that can stay in its `home`.
    #[inline]
    pub(super) fn in_place(
        &self,
        task: &Task<'_, F>,
        at: usize,
        home: impl Fn(Value) -> Option<F::Reg>,
    ) -> Option<Claim<F::Reg>> {
        let need = &task.needs[at];
        if need.is_gather() {
            let claim = Claim { reg: self.gathered_in(need, home)?, anchor: None };
            return self.suits_claims(task, need, claim).then_some(claim);
        }
        let piece = need.reads?;
        let anchor = home(piece.root)?;
        let claim = Claim { reg: piece.within(anchor)?, anchor: Some(anchor) };
        let would_overwrite = need.writes.is_some() && !task.kills.contains(&piece.root);
        let can_stay = !would_overwrite
            && self.pools[need.pool].contains(claim.reg)
            && self.suits_claims(task, need, claim);
        can_stay.then_some(claim)
    }

    /// The unclaimed need that has the least choice.
    #[inline]
    pub(super) fn next_need(&self, task: &Task<'_, F>) -> Option<usize> {
        let open = (0..task.needs.len()).filter(|at| self.claims[*at].is_none());
        open.min_by_key(|at| {
            let need = &task.needs[*at];
            let pool = &self.pools[need.pool];
            (!need.is_early(), !need.is_late(), Reverse(pool.bits), pool.regs.len())
        })
    }

    #[inline]
    pub(super) fn claim_of(&self, need: &Need<F>, reg: F::Reg) -> Claim<F::Reg> {
        let anchor = need.reads.and_then(|piece| match piece.is_whole() {
            true => Some(reg),
            false => self.residents.was(piece.root).filter(|home| piece.within(*home) == Some(reg)),
        });
        Claim { reg, anchor }
    }

    /// Whether `need` can have `claim` beside the claims that there are.
    #[inline]
    pub(super) fn suits_claims(
        &self,
        task: &Task<'_, F>,
        need: &Need<F>,
        claim: Claim<F::Reg>,
    ) -> bool {
        if need.is_late_use && task.is_clobbered(claim.reg) {
            return false;
        }
        self.claims.iter().zip(task.needs).all(|(other, its)| {
            let Some(other) = other.filter(|other| other.reg.overlaps(claim.reg)) else {
                return true;
            };
            let hold_the_same = need.reads.zip(its.reads).is_some_and(|(ours, theirs)| {
                let is_anchored = claim.anchor.is_some() && claim.anchor == other.anchor;
                ours.root == theirs.root
                    && (is_anchored || ours == theirs && claim.reg == other.reg)
            });
            let hold_the_same = hold_the_same
                || (need.is_gather() || its.is_gather())
                    && self.agree([(need, claim), (its, other)]);
            let can_share = hold_the_same && !need.is_early_def && !its.is_early_def;
            let are_late_uses = need.is_late_use && its.is_late_use;
            (!(need.is_late() && its.is_late()) || are_late_uses)
                && (!(need.is_early() && its.is_early()) || can_share)
        })
    }

    /// Whether `value` could live through the op in `home`, if no other value were there.
    #[inline]
    pub(super) fn can_live_in(&self, task: &Task<'_, F>, value: Value, home: F::Reg) -> bool {
        let mut claims = self.claims.iter().zip(task.needs);
        !task.is_clobbered(home)
            && claims.all(|(claim, need)| {
                claim.is_none_or(|claim| self.leaves_alone(need, claim, value, home))
            })
    }

    fn claim_any(&mut self, task: &Task<'_, F>, at: usize) -> Option<()> {
        let need = &task.needs[at];
        let pool = &self.pools[need.pool];
        if need.is_gather() {
            return self.claim_gather(task, at);
        }
        if let Some(claim) = self.beside_another(task, need) {
            self.claims[at] = Some(claim);
            return Some(());
        }
        let suits = |scan: &Self, reg| scan.suits_claims(task, need, scan.claim_of(need, reg));
        let value = need.value();
        let hint = self.hint(task, need);
        // What the plan has given to this value is taken from any that only lingers there.
        let is_own = need.writes.is_some()
            || need.reads == Some(Piece::whole(value)) && self.residents.was(value).is_none();
        let planned = self.planned(value, need.writes.is_some().into()).filter(|reg| {
            is_own
                && hint.is_none()
                && self.is_firm(value)
                && pool.contains(*reg)
                && suits(self, *reg)
        });
        if let Some(reg) = planned.or_else(|| self.best_free(value, pool, hint, suits)) {
            self.take(task, at, self.claim_of(need, reg), Cause::InTheWay);
            return Some(());
        }
        let has_room = !pool.grains.is_empty()
            && self.room_in(pool, |grain| suits(self, grain)) >= pool.bits.into();
        let (clearing, cause) = match has_room {
            true => (Clearing::Move { under: u32::MAX }, Cause::InTheWay),
            false => (Clearing::Evict { under: u64::MAX }, Cause::Victim),
        };
        let reg = self.cheapest(pool, clearing, suits)?;
        self.take(task, at, self.claim_of(need, reg), cause);
        Some(())
    }

    /// The claim of a use on what another claim holds already.
    #[inline]
    pub(super) fn beside_another(
        &self,
        task: &Task<'_, F>,
        need: &Need<F>,
    ) -> Option<Claim<F::Reg>> {
        let piece = need.reads.filter(|_| need.writes.is_none())?;
        self.claims.iter().zip(task.needs).find_map(|(other, its)| {
            let claim = match (*other)? {
                same if its.reads == Some(piece) => same,
                whole if its.reads == Some(Piece::whole(piece.root)) => {
                    Claim { reg: piece.within(whole.reg)?, ..whole }
                }
                _ => return None,
            };
            let fits = self.pools[need.pool].contains(claim.reg);
            (fits && self.suits_claims(task, need, claim)).then_some(claim)
        })
    }

    /// The register in which a copy would have the most in place. Unless that is all of it, a plan
    /// knows better.
    fn hint(&self, task: &Task<'_, F>, need: &Need<F>) -> Option<F::Reg> {
        let value = need.writes.filter(|_| !task.feeds.is_empty())?;
        let class = self.program.values.infos[value].class;
        let feeds = || task.feeds.iter().filter(|feed| feed.to.root == value);
        let source = |feed: &Feed<F>| feed.from.within(self.residents.was(feed.from.root)?);
        let homes = feeds().filter_map(|feed| match feed.to.path[0] {
            Some(idx) => source(feed)?.matching_super_reg(idx, class),
            None => source(feed),
        });
        let free = homes.filter(|home| !self.residents.taken.overlaps(*home));
        let in_place =
            |home: &F::Reg| feeds().filter(|feed| feed.to.within(*home) == source(feed)).count();
        let best =
            free.filter(|home| self.pools[need.pool].contains(*home)).max_by_key(in_place)?;
        (in_place(&best) == feeds().count() || self.planned(value, 1).is_none()).then_some(best)
    }

    /// Gives need `at` its `claim`, and makes displaced whoever is in the way.
    #[inline]
    pub(super) fn take(
        &mut self,
        task: &Task<'_, F>,
        at: usize,
        claim: Claim<F::Reg>,
        cause: Cause,
    ) {
        let need = &task.needs[at];
        self.claims[at] = Some(claim);
        if self.residents.taken.overlaps(claim.reg) {
            for unit in claim.reg.units() {
                if let Some(value) = self.residents.owner(unit.id())
                    && let Some(home) = self.residents.now(value)
                    && !self.leaves_alone(need, claim, value, home)
                {
                    self.displace(value, cause);
                }
            }
        }
        self.keep_gathered(task, need, claim.reg);
        // What is loaded for this op stays for the next ones.
        if let Some(Piece { root, path: [None, _] }) = need.reads
            && self.residents.was(root).or(self.residents.now(root)).is_none()
            && !task.kills.contains(&root)
            && self.pools[self.program.pool_of(root)].contains(claim.reg)
            && self.can_live_in(task, root, claim.reg)
        {
            self.residents.assign(root, claim.reg);
        }
    }

    /// Displaces whatever is in `reg`.
    pub(super) fn clear(&mut self, reg: F::Reg, cause: Cause) {
        for unit in reg.units() {
            if let Some(value) = self.residents.owner(unit.id()) {
                self.displace(value, cause);
            }
        }
    }

    fn displace(&mut self, value: Value, cause: Cause) {
        self.residents.release(value);
        // One that was only just loaded loses nothing.
        if self.residents.was(value).is_some() {
            self.displaced.push(Displaced { value, cause });
        }
    }

    #[inline]
    pub(super) fn leave_clobbers(&mut self, task: &Task<'_, F>) {
        if task.clobbers.is_some_and(|units| units.intersects(&self.residents.taken)) {
            for at in (0..self.residents.values.len()).rev() {
                let value = self.residents.values[at];
                if self.residents.now(value).is_some_and(|home| task.is_clobbered(home)) {
                    self.displace(value, Cause::InTheWay);
                }
            }
        }
    }

    /// Finds registers for the displaced, the widest and then the dearest first. Tells whether any
    /// had to be evicted.
    pub(super) fn reassign(&mut self, task: &Task<'_, F>) -> bool {
        let mut has_evicted = false;
        let mut settled = Vec::new();
        let mut sorted = 0;
        loop {
            if self.displaced.len() > sorted.max(1) {
                let mut displaced = core::mem::take(&mut self.displaced);
                displaced.sort_by_cached_key(|entry| {
                    (
                        self.pools[self.program.pool_of(entry.value)].bits,
                        self.eviction_cost(entry.value),
                    )
                });
                self.displaced = displaced;
            }
            let Some(next) = self.displaced.pop() else { return has_evicted };
            sorted = self.displaced.len();
            let Some((reg, cause)) = self.find_home(task, next, &settled) else {
                has_evicted = true;
                continue;
            };
            self.clear(reg, cause);
            self.residents.assign(next.value, reg);
            settled.push(reg);
        }
    }

    /// A register for one of the displaced, and why those that are in it must leave. None of
    /// `settled` is cleared again, so that this comes to an end.
    fn find_home(
        &mut self,
        task: &Task<'_, F>,
        displaced: Displaced,
        settled: &[F::Reg],
    ) -> Option<(F::Reg, Cause)> {
        let Displaced { value, cause } = displaced;
        let pool = &self.pools[self.program.pool_of(value)];
        let can_live = |scan: &Self, reg| scan.can_live_in(task, value, reg);
        let can_clear = |scan: &Self, reg: F::Reg| {
            can_live(scan, reg) && !settled.iter().any(|other| other.overlaps(reg))
        };
        let is_clobbered = self.residents.was(value).is_some_and(|home| task.is_clobbered(home));
        let planned = self.planned(value, 1);
        if self.is_firm(value) {
            if let Some(reg) =
                planned.filter(|reg| can_clear(self, *reg) && cause == Cause::InTheWay)
            {
                return Some((reg, Cause::InTheWay));
            }
            if planned.is_none() && (is_clobbered || pool.grains.is_empty())
                || self.wanted_points(value) == 0
            {
                return Some((self.refuge(task, value)?, Cause::InTheWay));
            }
        } else if is_clobbered && planned.is_none() {
            return None;
        }
        if let Some(reg) = self.best_free(value, pool, None, can_live) {
            return Some((reg, Cause::InTheWay));
        }
        if cause == Cause::Victim {
            return None;
        }
        if !pool.grains.is_empty()
            && self.room_in(pool, |grain| can_live(self, grain)) >= pool.bits.into()
            && let Some(reg) = self.cheapest(pool, Clearing::Move { under: pool.bits }, can_clear)
        {
            return Some((reg, Cause::InTheWay));
        }
        let under = self.eviction_cost(value) / WORTH_A_MOVE;
        Some((self.cheapest(pool, Clearing::Evict { under }, can_clear)?, Cause::Victim))
    }

    /// A free register for a value that the plan has in memory by now, if a move there saves a step.
    fn refuge(&self, task: &Task<'_, F>, value: Value) -> Option<F::Reg> {
        let points = self.wanted_points(value);
        if points == 0 || self.program.is_rematerialised(value) {
            return None;
        }
        let pool = &self.pools[self.program.pool_of(value)];
        let is_open = |reg: F::Reg, points| {
            pool.contains(reg)
                && !self.residents.taken.overlaps(reg)
                && !self.unspent.overlaps(reg)
                && self.conflicts(reg, points) == 0
                && self.can_live_in(task, value, reg)
        };
        let upcoming =
            self.upcoming(value).filter(|(reg, from)| is_open(*reg, points & below(*from)));
        // If it is in its slot, one load is no worse than one move.
        let any = || pool.regs.iter().copied().find(|reg| is_open(*reg, points));
        upcoming.map(|(reg, _)| reg).or_else(|| any().filter(|_| !self.notes[value].is_spilled))
    }

    /// Whether `claim` lets `value` be in `home` all through the op.
    #[inline]
    fn leaves_alone(
        &self,
        need: &Need<F>,
        claim: Claim<F::Reg>,
        value: Value,
        home: F::Reg,
    ) -> bool {
        if !claim.reg.overlaps(home) {
            return true;
        }
        if need.is_gather() {
            return self
                .lanes_of(need, claim.reg)
                .all(|(member, lane)| !lane.overlaps(home) || (member, lane) == (value, home));
        }
        need.writes.is_none()
            && need.reads.is_some_and(|piece| piece.root == value)
            && claim.anchor == Some(home)
    }
}
