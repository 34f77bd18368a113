//! Splits a live range that no one register serves well.
//!
//! The range is a graph. Its sites are the edges, and they meet at bundles and at definitions. Each
//! of those vertices gets a register or memory, so that the moves, loads and stores in the sites
//! cost the least. A round tries two new registers beside the best answer so far: first those that
//! are free the most and that the hints name, and then those that would help where it still costs.

use super::hints::Onward;
use super::sites::{Reach, Site};
use super::{Planner, SAVE, Whole};
use crate::labelling::{Labelling, Vertex};
use crate::lists::{Id, IdVec};
use crate::liveness::Start;
use crate::program::Exit;
use crate::trace::trace;
use alloc::vec::Vec;
use regdef::RegisterFile;

/// Memory, the answer so far, and two registers.
const LABELS: usize = 4;

/// How many rounds may follow the first.
const LATER_ROUNDS: usize = 2;

/// No round is spent on a gain smaller than this, or than this share of the cost.
const NEGLIGIBLE: f32 = 0.05;

/// So many sites, the costliest, are asked first about a register: they soon rule most out.
const FIRST_ASKED: usize = 32;

/// The memory that splitting keeps from one range to the next.
pub(super) struct Splitter<R> {
    labelling: Labelling<LABELS>,
    /// For each bundle and then each op, the vertex that it is in the range at hand.
    vertices: Vec<Option<Vertex>>,
    keys: IdVec<Vertex, usize>,
    /// The vertices at which each site starts and ends.
    ends: Vec<[Option<Vertex>; 2]>,
    /// Positions of sites, each with what is at stake there.
    stakes: Vec<(usize, f32)>,
    best: Answer<R>,
    trial: Answer<R>,
}

struct Answer<R> {
    /// `None` is memory.
    regs: IdVec<Vertex, Option<R>>,
    /// The cost of each site.
    costs: Vec<f32>,
    /// The sum of the costs, plus the price of each callee-saved register that it is the first to
    /// use.
    total: f32,
}

impl<R> Default for Splitter<R> {
    fn default() -> Self {
        let (labelling, vertices, keys, ends, stakes) = Default::default();
        let answer = || Answer { regs: IdVec::default(), costs: Vec::new(), total: 0.0 };
        Self { labelling, vertices, keys, ends, stakes, best: answer(), trial: answer() }
    }
}

impl<F: RegisterFile> Planner<'_, '_, F> {
    /// Whether a split could cost less than `whole`. A split costs at least a step in the coldest
    /// site, and does not weigh what a gather would move.
    pub(super) fn could_split_beat(&self, whole: Whole<F::Reg>) -> bool {
        let cost = self.price(whole.reg) + self.missed(whole.reg);
        let sites = &self.range.sites;
        cost > NEGLIGIBLE
            && sites.len() > 1
            && sites.iter().any(|site| site.weight < cost)
            && (!self.range.has_lanes() || self.program.tuples.is_empty())
    }

    /// Places the range at hand: in `whole`, unless a split costs less.
    pub(super) fn split(&mut self, whole: Option<Whole<F::Reg>>, splitter: &mut Splitter<F::Reg>) {
        let mut search = Search { planner: self, state: splitter };
        search.find_graph();
        search.run(whole.map(|whole| whole.reg));
        trace!("{} is split, at a cost of {}", self.range.leader, splitter.best.total);
        for (nth, ends) in splitter.ends.iter().enumerate() {
            let site = &self.range.sites[nth];
            let [head, tail] = self.reaches(site, *ends, &splitter.best);
            if head.reg.is_some() || tail.reg.is_some() {
                self.take(nth, [head.reg, tail.reg], self.cover(site, head, tail));
            }
        }
    }

    #[inline(always)]
    fn reach(&self, site: &Site<F>, reg: Option<F::Reg>) -> Reach<F::Reg> {
        site.reach(reg, reg.map_or(0, |reg| self.blocked(site, reg)))
    }

    #[inline(always)]
    fn reaches(
        &self,
        site: &Site<F>,
        [entry, exit]: [Option<Vertex>; 2],
        answer: &Answer<F::Reg>,
    ) -> [Reach<F::Reg>; 2] {
        let (first, last) =
            (entry.and_then(|end| answer.regs[end]), exit.and_then(|end| answer.regs[end]));
        let head = self.reach(site, first);
        [head, if first == last { head } else { self.reach(site, last) }]
    }
}

struct Search<'s, 'a, 'f, F: RegisterFile> {
    planner: &'s Planner<'a, 'f, F>,
    state: &'s mut Splitter<F::Reg>,
}

impl<F: RegisterFile> Search<'_, '_, '_, F> {
    fn find_graph(&mut self) {
        let (program, state) = (self.planner.program, &mut *self.state);
        state.vertices.resize(program.bundle_count() + program.ops.len(), None);
        for (_, key) in state.keys.iter() {
            state.vertices[*key] = None;
        }
        state.keys.clear();
        state.ends.clear();
        state.best.total = f32::INFINITY;
        for site in &self.planner.range.sites {
            let chunk = &program.chunks[site.chunk];
            let of_op = |point| program.bundle_count() + chunk.op_at(point).position();
            let entry = match site.start {
                Start::LiveIn | Start::Param => Some(chunk.entry.position()),
                Start::Def => Some(of_op(site.live.trailing_zeros())),
                Start::Absent => None,
            };
            let exit = match (site.onward, chunk.exit) {
                (Onward::ByOp, _) => Some(of_op(site.live.ilog2())),
                (Onward::ByEdge, Exit::Jump(bundle) | Exit::Fork(bundle)) => {
                    Some(bundle.position())
                }
                _ => None,
            };
            let mut vertex =
                |key: usize| *state.vertices[key].get_or_insert_with(|| state.keys.push(key));
            state.ends.push([entry.map(&mut vertex), exit.map(&mut vertex)]);
        }
    }

    fn run(&mut self, whole: Option<F::Reg>) {
        let planner = self.planner;
        let hinted =
            planner.hinted().filter(|reg| planner.pools[planner.range.pool].contains(*reg));
        if whole.is_some_and(|reg| planner.price(reg) == 0.0) {
            self.try_only(whole);
            if hinted != whole {
                self.round([hinted, None]);
            }
            return;
        }
        // A callee-saved register is paid for once, and not at each site. So one round tries only
        // registers that cost nothing, and a second tries one that must be saved.
        self.try_only(None);
        let [free, priced] = self.least_blocked();
        let second =
            hinted.filter(|_| hinted != free).or_else(|| self.most_helpful([free, None])[0]);
        self.round([free, second]);
        if self.state.best.total == 0.0 {
            return;
        }
        if whole.is_some() {
            self.try_only(whole);
        }
        if let Some(priced) = whole.or(priced).filter(|_| self.state.best.total > SAVE) {
            self.round([Some(priced), hinted.or(free)]);
        }
        let mut tried = [free, second];
        for _ in 0..LATER_ROUNDS {
            tried = self.most_helpful(tried);
            if tried[0].is_none() || !self.round(tried) {
                break;
            }
        }
    }

    /// Lists the sites that have something at `stake`.
    fn list_stakes(&mut self, stake: impl Fn(&Site<F>, f32) -> f32) {
        let Splitter { stakes, best, .. } = &mut *self.state;
        let sites = self.planner.range.sites.iter().zip(&best.costs);
        stakes.clear();
        stakes.extend(
            sites
                .map(|(site, cost)| stake(site, *cost))
                .enumerate()
                .filter(|(_, stake)| *stake > 0.0),
        );
        if stakes.len() > FIRST_ASKED {
            stakes.select_nth_unstable_by(FIRST_ASKED, |a, b| {
                b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
            });
        }
    }

    /// What is at stake in the listed sites in which `reg` is blocked, up to `limit`.
    #[inline]
    fn loss(&self, reg: F::Reg, mut loss: f32, limit: f32) -> f32 {
        for &(nth, stake) in &self.state.stakes {
            if loss >= limit {
                break;
            }
            if self.planner.blocked(&self.planner.range.sites[nth], reg) != 0 {
                loss += stake;
            }
        }
        loss
    }

    /// The register that is blocked the least among those that cost nothing to use, and one that
    /// does better at a price.
    fn least_blocked(&mut self) -> [Option<F::Reg>; 2] {
        let planner = self.planner;
        let stake = |site: &Site<F>, _| match (site.crowded, site.is_passing) {
            (0, true) => site.weight / 2.0,
            (0, false) => site.weight * 2.0,
            // No register is free there.
            _ => 0.0,
        };
        self.list_stakes(stake);
        let mut best = [(None, f32::INFINITY); 2];
        for &reg in &planner.pools[planner.range.pool].regs {
            let best = &mut best[usize::from(planner.price(reg) > 0.0)];
            let loss = self.loss(reg, planner.missed(reg), best.1);
            if loss < best.1 {
                *best = (Some(reg), loss);
            }
        }
        [best[0].0, best[1].0.filter(|_| best[1].1 < best[0].1)]
    }

    /// The two registers that are free in the costliest of the sites where the first that was `tried`
    /// is not.
    fn most_helpful(&mut self, tried: [Option<F::Reg>; 2]) -> [Option<F::Reg>; 2] {
        let planner = self.planner;
        let is_new = |site: &Site<F>| {
            site.crowded == 0 && tried[0].is_none_or(|reg| planner.blocked(site, reg) != 0)
        };
        self.list_stakes(|site, cost| if cost > 0.0 && is_new(site) { cost } else { 0.0 });
        let all: f32 = self.state.stakes.iter().map(|(_, stake)| stake).sum();
        let mut best = [(None, all - NEGLIGIBLE * self.state.best.total.max(1.0)); 2];
        for &reg in planner.pools[planner.range.pool]
            .regs
            .iter()
            .filter(|reg| !tried.contains(&Some(**reg)))
        {
            let loss = self.loss(reg, planner.price(reg), best[1].1);
            // Two that lose the same are likely to be free in the same sites.
            if loss < best[0].1 {
                best = [(Some(reg), loss), best[0]];
            } else if loss > best[0].1 && loss < best[1].1 {
                best[1] = (Some(reg), loss);
            }
        }
        [best[0].0, best[1].0]
    }

    /// Tries `reg` at every vertex.
    fn try_only(&mut self, reg: Option<F::Reg>) {
        self.state.trial.regs.refill(self.state.keys.len(), reg);
        self.judge();
    }

    /// Tries the best mix of the answer so far with memory and `new`. Tells whether that is better.
    fn round(&mut self, new: [Option<F::Reg>; 2]) -> bool {
        let planner = self.planner;
        let Splitter { labelling, keys, ends, best, trial, .. } = &mut *self.state;
        labelling.reset(keys.len());
        for (site, &[entry, exit]) in planner.range.sites.iter().zip(&*ends) {
            let memory = site.reach(None, 0);
            let [head, tail] = planner.reaches(site, [entry, exit], best);
            let (first, second) = (planner.reach(site, new[0]), planner.reach(site, new[1]));
            let (heads, tails) = ([memory, head, first, second], [memory, tail, first, second]);
            let (mut at_entry, mut at_exit) = ([0.0; LABELS], [0.0; LABELS]);
            for label in 0..LABELS {
                if !site.can_start_in(heads[label]) {
                    at_entry[label] = f32::INFINITY;
                } else if exit.is_none() {
                    at_entry[label] = planner.cost(site, heads[label], memory);
                }
                if !site.can_end_in(tails[label]) {
                    at_exit[label] = f32::INFINITY;
                } else if entry.is_none() {
                    at_exit[label] = planner.cost(site, memory, tails[label]);
                }
            }
            for (end, costs) in [(entry, at_entry), (exit, at_exit)] {
                if let Some(vertex) = end {
                    labelling.add_costs(vertex, costs);
                }
            }
            if let (Some(from), Some(to)) = (entry, exit) {
                let mut costs = [[0.0; LABELS]; LABELS];
                for (row, head) in costs.iter_mut().zip(heads) {
                    for (cost, tail) in row.iter_mut().zip(tails) {
                        *cost = planner.cost(site, head, tail);
                    }
                }
                labelling.add_edge(from, to, &costs);
            }
        }
        labelling.solve();
        trial.regs.clear();
        for (vertex, &reg) in best.regs.iter() {
            trial.regs.push([None, reg, new[0], new[1]][labelling.label(vertex)]);
        }
        self.judge()
    }

    /// Keeps the trial, if it is the best so far.
    fn judge(&mut self) -> bool {
        let planner = self.planner;
        let Splitter { ends, best, trial, .. } = &mut *self.state;
        trial.costs.clear();
        for (site, ends) in planner.range.sites.iter().zip(&*ends) {
            let [head, tail] = planner.reaches(site, *ends, trial);
            trial.costs.push(planner.cost(site, head, tail));
        }
        trial.total = trial.costs.iter().sum();
        let mut unspent = planner.plan.unspent;
        for reg in trial.regs.iter().filter_map(|(_, reg)| *reg) {
            if unspent.overlaps(reg) {
                unspent.remove(reg);
                trial.total += SAVE;
            }
        }
        let is_better = trial.total < best.total || best.total == f32::INFINITY;
        if is_better {
            core::mem::swap(best, trial);
        }
        is_better
    }
}
