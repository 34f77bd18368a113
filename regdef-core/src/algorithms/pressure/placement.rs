//! Looks for registers for some values, moving those already placed out of the way.
//!
//! A value that finds no free member *claims* one that is in use. That evicts the values there,
//! which make claims in turn, until everyone has a place or the claims are taken back.
//!
//! Where registers only nest, as `w0` in `x0`, this is a bipartite matching: a register that led
//! nowhere once never will, so each is tried once and the answer is exact. Where one holds several
//! side by side, or aliases another, that shortcut can miss a way, and a second search tries
//! everything for a bounded number of steps.

use crate::collections::space::List;
use crate::queries::internals::{Tables, UnitSpace};
use crate::tables::HasTables;
use crate::{RegisterClass, RegisterFile, UnitSet};

/// The most claims that the second search makes.
const THOROUGH_CLAIMS: u32 = 1 << 14;

/// The most claims that wait on one another. Each takes a frame of the stack.
const DEEPEST: u32 = 256;

/// Some values of one class.
#[derive(Clone, Copy)]
pub(super) struct Demand<F: RegisterFile> {
    pub class: F::Class,
    pub count: u32,
}

/// Whether a value of `class` has a place beside `demands`, in what is not `blocked`. Those of the
/// demands that have no place themselves are left out.
pub(super) fn has_room<F: RegisterFile>(
    blocked: UnitSet<F>,
    demands: impl Iterator<Item = Demand<F>> + Clone,
    class: F::Class,
    mode: F::Mode,
) -> bool {
    let Some(&home) = class.order_in(mode).first() else { return false };
    let wanted = demands.clone().fold(1, |sum: u32, demand| sum.saturating_add(demand.count));
    let room = wanted.min(Tables::<F>::units().count()) as usize;
    List::lend::<UnitSpace<F>, _>(room, Value { class, home, claim: None }, |values| {
        let mut placement = Placement { values, mode, blocked, taken: blocked };
        demands.for_each(|demand| _ = placement.add(demand));
        placement.add(Demand { class, count: 1 })
    })
}

#[derive(Clone, Copy)]
struct Value<F: RegisterFile> {
    class: F::Class,
    home: F::Reg,
    /// Where it goes if the current search succeeds.
    claim: Option<F::Reg>,
}

/// Values whose homes overlap neither one another nor what is blocked.
struct Placement<'a, F: RegisterFile> {
    values: List<'a, Value<F>>,
    mode: F::Mode,
    blocked: UnitSet<F>,
    /// What is blocked, and the homes.
    taken: UnitSet<F>,
}

impl<F: RegisterFile> Placement<'_, F> {
    /// Places as many values of `demand` as it can, and tells whether that is all.
    fn add(&mut self, Demand { class, count }: Demand<F>) -> bool {
        let mut members = class.order_in(self.mode).iter().copied();
        (0..count).all(|_| {
            let free = members.find(|reg| !self.taken.overlaps(*reg));
            let Some(home) = free.or_else(|| self.make_room(class)) else { return false };
            self.values.push(Value { class, home, claim: None });
            self.taken.insert(home);
            true
        })
    }

    /// Frees a member of `class` by moving other values, if it can.
    fn make_room(&mut self, class: F::Class) -> Option<F::Reg> {
        let mut search = Search {
            values: &mut self.values,
            mode: self.mode,
            taken: &self.taken,
            claimed: self.blocked,
            strategy: Strategy::EachOnce { tried: UnitSet::EMPTY },
        };
        let freed = search.claim(class, None, DEEPEST).or_else(|| search.thoroughly(class))?;
        self.taken = self.blocked;
        for value in self.values.iter_mut() {
            value.home = value.claim.take().unwrap_or(value.home);
            self.taken.insert(value.home);
        }
        Some(freed)
    }
}

enum Strategy<F: RegisterFile> {
    EachOnce { tried: UnitSet<F> },
    Everything { claims_left: u32, was_cut_short: bool },
}

struct Search<'a, F: RegisterFile> {
    values: &'a mut [Value<F>],
    mode: F::Mode,
    taken: &'a UnitSet<F>,
    /// What is blocked, and the claims. None of them overlap.
    claimed: UnitSet<F>,
    strategy: Strategy<F>,
}

impl<F: RegisterFile> Search<'_, F> {
    /// Tries every way, those that move the fewest values first.
    fn thoroughly(&mut self, class: F::Class) -> Option<F::Reg> {
        let mut claims_left = THOROUGH_CLAIMS;
        for depth in 2..=DEEPEST {
            self.strategy = Strategy::Everything { claims_left, was_cut_short: false };
            let found = self.claim(class, None, depth);
            match self.strategy {
                Strategy::Everything { claims_left: left @ 1.., was_cut_short: true }
                    if found.is_none() =>
                {
                    claims_left = left
                }
                _ => return found,
            }
        }
        None
    }

    /// Claims a member of `class` for the value at `mover`, or for the new value, and then others
    /// for all that this evicts: `depth` claims at most. On failure, nothing is changed.
    fn claim(&mut self, class: F::Class, mover: Option<usize>, depth: u32) -> Option<F::Reg> {
        let taken = self.taken;
        let members = class.order_in(self.mode).iter().copied();
        let free = members.clone().filter(|reg| !taken.overlaps(*reg));
        for reg in free.chain(members.filter(|reg| taken.overlaps(*reg))) {
            if self.claimed.overlaps(reg) || !self.is_worth_a_try(class, reg) {
                continue;
            }
            self.claimed.insert(reg);
            mover.into_iter().for_each(|at| self.values[at].claim = Some(reg));
            if self.resettle(depth - 1) {
                return Some(reg);
            }
            mover.into_iter().for_each(|at| self.values[at].claim = None);
            self.claimed.remove(reg);
        }
        None
    }

    /// Finds places for the values whose homes are claimed.
    fn resettle(&mut self, depth: u32) -> bool {
        let is_evicted =
            |value: &Value<F>| value.claim.is_none() && self.claimed.overlaps(value.home);
        let Some(evicted) = self.values.iter().position(is_evicted) else { return true };
        if depth > 0 {
            return self.claim(self.values[evicted].class, Some(evicted), depth).is_some();
        }
        if let Strategy::Everything { was_cut_short, .. } = &mut self.strategy {
            *was_cut_short = true;
        }
        false
    }

    fn is_worth_a_try(&mut self, class: F::Class, reg: F::Reg) -> bool {
        // Taking the very home of a value of the same class would leave the same question.
        let is_alike = |value: &Value<F>| value.home == reg && value.class == class;
        if self.values.iter().any(is_alike) {
            return false;
        }
        match &mut self.strategy {
            Strategy::EachOnce { tried } => {
                let is_new = !tried.overlaps(reg);
                tried.extend(is_new.then_some(reg));
                is_new
            }
            Strategy::Everything { claims_left, .. } => {
                *claims_left = claims_left.saturating_sub(1);
                *claims_left > 0
            }
        }
    }
}
