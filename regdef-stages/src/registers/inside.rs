//! Finds the registers that lie inside each one.
//!
//! One register is in another if it has fewer units, all of them the other's, or if it is declared
//! to be the whole of the other. Each register is filed under its lowest unit once it is done, so
//! the candidates for the next are those filed under any of its units.

use super::{Layout, Register};
use crate::collections::{Arrange, Run};
use crate::ids::{IdVec, RegId};
use crate::limits;

/// For each run of a candidate whose units are not one run.
const SCATTERED_RUN_STEPS: usize = 5;

/// What lies in one register.
pub(super) struct Found<'a> {
    /// Its sub-registers. Past the limit on indices, the list is cut one too long.
    pub subs: &'a [RegId],
    /// How many registers so far have the very same units.
    pub earlier_twins: u32,
    /// The work that this took.
    pub steps: usize,
}

/// A register that is done.
#[derive(Clone, Copy)]
struct Candidate {
    reg: RegId,
    unit_count: u32,
    /// The unit after its last.
    end: u32,
    is_one_run: bool,
}

pub(super) struct Search<'a> {
    regs: &'a IdVec<RegId, Register>,
    layout: &'a Layout,
    unit_counts: IdVec<RegId, u32>,
    /// For each unit, the registers so far whose lowest it is.
    starting_at: Vec<Vec<Candidate>>,
    /// Room for the sub-registers of one register.
    subs: Vec<RegId>,
}

impl<'a> Search<'a> {
    pub fn new(regs: &'a IdVec<RegId, Register>, layout: &'a Layout) -> Self {
        Self {
            regs,
            layout,
            unit_counts: layout.units.map(|runs| runs.iter().map(|run| run.len()).sum()),
            starting_at: vec![Vec::new(); layout.unit_count as usize],
            subs: vec![RegId(0); limits::INDICES.max + 1],
        }
    }

    /// The order in which registers must be asked for: each after all that can lie in it.
    pub fn smallest_first(&self) -> Vec<RegId> {
        let mut order = self.layout.parts_first.clone();
        order.arrange_by(|reg| self.unit_counts[*reg]);
        order
    }

    pub fn inside(&mut self, reg: RegId) -> Found<'_> {
        let runs = self.layout.units[reg].as_slice();
        // A view, which has no units yet, holds nothing and is in nothing.
        if runs.is_empty() {
            return Found { subs: &[], earlier_twins: 0, steps: 0 };
        }
        let mut tally = Tally {
            unit_count: self.unit_counts[reg],
            subs: &mut self.subs,
            count: 0,
            twins: 0,
            steps: 0,
        };
        for run in runs {
            let mut lists = &self.starting_at[run.positions()];
            while let [candidates, rest @ ..] = lists {
                tally.sift(candidates.as_slice(), run.end, runs, self.layout);
                lists = rest;
            }
        }
        // A register that only wraps another has as many units, and yet holds it.
        let mut wrapper = &self.regs[reg];
        while let [only] = wrapper.parts[..]
            && !wrapper.has_own_storage
        {
            tally.push(only.reg);
            wrapper = &self.regs[only.reg];
        }
        self.starting_at[runs[0].start as usize].push(Candidate {
            reg,
            unit_count: tally.unit_count,
            end: runs[runs.len() - 1].end,
            is_one_run: runs.len() == 1,
        });
        Found { subs: &tally.subs[..tally.count], earlier_twins: tally.twins, steps: tally.steps }
    }
}

/// What has been found so far in a register with `unit_count` units.
struct Tally<'a> {
    unit_count: u32,
    subs: &'a mut [RegId],
    count: usize,
    twins: u32,
    steps: usize,
}

impl Tally<'_> {
    /// Takes those `candidates` that lie within `runs`. They start in the run that ends at `end`.
    #[inline(always)]
    fn sift(&mut self, mut candidates: &[Candidate], end: u32, runs: &[Run], layout: &Layout) {
        self.steps += 1 + candidates.len();
        while let [candidate, rest @ ..] = candidates {
            let is_inside = candidate.end <= end
                || !candidate.is_one_run && self.is_within(&layout.units[candidate.reg], runs);
            if is_inside && candidate.unit_count == self.unit_count {
                self.twins += 1;
            } else if is_inside {
                self.push(candidate.reg);
            }
            candidates = rest;
        }
    }

    /// Whether each of the `inner` runs lies in one of the `outer`.
    fn is_within(&mut self, inner: &[Run], outer: &[Run]) -> bool {
        inner.iter().all(|run| {
            self.steps += SCATTERED_RUN_STEPS;
            run.is_within(outer)
        })
    }

    #[inline(always)]
    fn push(&mut self, sub: RegId) {
        if self.count < self.subs.len() {
            self.subs[self.count] = sub;
            self.count += 1;
        }
    }
}
