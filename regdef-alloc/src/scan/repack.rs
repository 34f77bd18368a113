//! The fallbacks for an op that local changes cannot serve: packing a fragmented bank again, and an
//! exhaustive search for the op's registers.

use super::Scan;
use super::solve::{Cause, Task};
use crate::Value;
use crate::pools::Pool;
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::{Register, RegisterFile, UnitSet};

/// The search for an op's claims gives up after looking at this many.
const MOST_TRIES: u32 = 200_000;

impl<'a, F: RegisterFile> Scan<'a, F> {
    /// The pools of the values that the op has evicted, and that are dear to lose.
    fn evicted(&self, task: &Task<'_, F>) -> impl Iterator<Item = (Value, &'a Pool<F>)> {
        let is_evicted = |value: &Value| {
            self.residents.was(*value).is_some()
                && self.residents.now(*value).is_none()
                && !task.kills.contains(value)
        };
        let values = self.residents.touched.iter().copied().filter(is_evicted);
        values.map(|value| (value, &self.pools[self.program.pool_of(value)]))
    }

    /// Whether a value that has never been spilled was evicted only because the free registers lie
    /// apart.
    pub(super) fn would_fit_if_packed(&self, task: &Task<'_, F>) -> bool {
        let is_dear = |(value, _): &(Value, _)| {
            !self.notes[*value].is_spilled
                && !self.program.is_rematerialised(*value)
                && !self.is_firm(*value)
        };
        let Some((_, of_value)) = self.evicted(task).find(is_dear) else { return false };
        let of_needs = task.needs.iter().map(|need| &self.pools[need.pool]);
        let rivals =
            of_needs.chain([of_value]).filter(|pool| pool.units.intersects(&of_value.units));
        let Some(pool) =
            rivals.max_by_key(|pool| pool.grains.len()).filter(|pool| !pool.grains.is_empty())
        else {
            return false;
        };
        let is_claimed = |grain: F::Reg, is_late: bool| {
            self.claims.iter().zip(task.needs).any(|(claim, need)| {
                let is_then = if is_late { need.is_late() } else { need.is_early() };
                is_then && claim.is_some_and(|claim| claim.reg.overlaps(grain))
            })
        };
        let at_start = self.room_in(pool, |grain| !is_claimed(grain, false));
        let at_end =
            self.room_in(pool, |grain| !is_claimed(grain, true) && !task.is_clobbered(grain));
        let evicted = self.evicted(task).filter(|(_, other)| other.units.intersects(&pool.units));
        evicted.map(|(_, other)| i64::from(other.bits)).sum::<i64>() <= at_start.min(at_end)
    }

    /// Packs the values of the crowded bank together, and tells whether none then had to be evicted.
    pub(super) fn repack(&mut self, task: &Task<'_, F>) -> bool {
        let bank = self.evicted(task).fold(UnitSet::<F>::EMPTY, |all, (_, pool)| all | pool.units);
        // Sliding them down leaves the lowest in place, but only sorting them suits alignment.
        [false, true].into_iter().any(|is_by_width| {
            self.start_again(task);
            self.pack(task, &bank, is_by_width).is_some()
        })
    }

    fn pack(&mut self, task: &Task<'_, F>, bank: &UnitSet<F>, is_by_width: bool) -> Option<()> {
        let mut homes = Vec::from_iter(self.residents.values.iter().filter_map(|value| {
            Some((*value, self.residents.now(*value).filter(|home| bank.overlaps(*home))?))
        }));
        for &(value, _) in &homes {
            self.residents.release(value);
        }
        homes.sort_by_key(|(_, home)| {
            (Reverse(is_by_width.then(|| home.bits())), lowest_unit(*home))
        });
        self.claim_fixed(task).ok()?;
        for (value, _) in homes {
            let pool = &self.pools[self.program.pool_of(value)];
            let home = self.lowest_free(pool, |reg| self.can_live_in(task, value, reg))?;
            self.residents.assign(value, home);
        }
        self.leave_clobbers(task);
        for at in 0..task.needs.len() {
            // One that dies has been released, and another may have been packed over it.
            let home = |value| {
                let was = self.residents.was(value)?;
                self.residents
                    .now(value)
                    .or(Some(was).filter(|was| !self.residents.taken.overlaps(*was)))
            };
            self.claims[at] = self.claims[at].or_else(|| self.in_place(task, at, home));
        }
        while let Some(at) = self.next_need(task) {
            let need = &task.needs[at];
            let suits = |reg| self.suits_claims(task, need, self.claim_of(need, reg));
            let anew =
                || Some(self.claim_of(need, self.lowest_free(&self.pools[need.pool], suits)?));
            self.claims[at] = Some(self.beside_another(task, need).or_else(anew)?);
        }
        // A claim may be anchored in a value's new home, so none must move again.
        self.displaced.is_empty().then_some(())
    }

    fn lowest_free(&self, pool: &Pool<F>, is_allowed: impl Fn(F::Reg) -> bool) -> Option<F::Reg> {
        let free = pool.regs.iter().copied().filter(|reg| !self.residents.taken.overlaps(*reg));
        free.filter(|reg| is_allowed(*reg)).min_by_key(|reg| lowest_unit(*reg))
    }

    /// Finds claims that suit one another, whatever is in their way, or gives the value
    /// that it could never get past.
    pub(super) fn solve_exhaustively(&mut self, task: &Task<'_, F>) -> Result<(), Value> {
        // The widest needs are as a rule the hardest to serve, but so are those with little choice.
        self.search(task, false).or_else(|value| self.search(task, true).map_err(|_| value))
    }

    fn search(&mut self, task: &Task<'_, F>, is_by_choice: bool) -> Result<(), Value> {
        self.start_again(task);
        let mut order = Vec::from_iter(0..task.needs.len());
        order.sort_by_key(|at| {
            let need = &task.needs[*at];
            let pool = &self.pools[need.pool];
            (
                !pool.is_fixed,
                is_by_choice.then_some(pool.fits),
                Reverse(pool.bits),
                !(need.is_early() && need.is_late()),
                pool.regs.len(),
            )
        });
        // For each need on the path, the claims that it has yet to try, the next one last.
        let mut untried = Vec::<Vec<_>>::new();
        let mut tries = 0;
        let mut depth = 0;
        let mut deepest = 0;
        while let Some(&at) = order.get(depth) {
            let need = &task.needs[at];
            self.claims[at] = None;
            if untried.len() == depth {
                let mut regs = self.pools[need.pool].regs.clone();
                regs.sort_by_key(|reg| Reverse(lowest_unit(*reg)));
                tries += regs.len() as u32;
                let anew = regs.into_iter().map(|reg| self.claim_of(need, reg));
                untried.push(anew.chain(self.beside_another(task, need)).collect());
            }
            let mut left = core::iter::from_fn(|| untried[depth].pop());
            self.claims[at] = left.find(|claim| self.suits_claims(task, need, *claim));
            if self.claims[at].is_some() {
                depth += 1;
                deepest = deepest.max(depth);
            } else if depth == 0 || tries > MOST_TRIES {
                return Err(task.needs[order[deepest]].named);
            } else {
                untried.pop();
                depth -= 1;
            }
        }
        for at in order {
            if let Some(claim) = self.claims[at] {
                self.take(task, at, claim, Cause::InTheWay);
            }
        }
        self.leave_clobbers(task);
        self.reassign(task);
        Ok(())
    }
}

fn lowest_unit<R: Register>(reg: R) -> u32 {
    reg.units().next().expect("every register should have a unit").id()
}
