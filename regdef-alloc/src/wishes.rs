//! Where each value would like to be, so that what follows it needs no move.

use crate::Value;
use crate::lists::{IdVec, Lists, ids};
use crate::liveness::{Hazard, Liveness, worse};
use crate::pools::{PoolId, Pools};
use crate::program::{Feed, OpId, Program};
use alloc::vec::Vec;
use regdef::{RegisterFile, UnitSet};

#[derive(Clone, Copy)]
pub(crate) enum Wish<F: RegisterFile> {
    None,
    /// An operand is fixed there.
    Reg(F::Reg),
    /// Where this value will be, which is a copy of it or overwrites it.
    Like(Value),
    /// In the tuple that will be built of it.
    PartOf(Value, F::SubIdx),
    /// An operand is kept to these.
    Within(PoolId),
}

pub(crate) struct Wishes<F: RegisterFile> {
    pub of: IdVec<Value, Wish<F>>,
    /// One value of each *web*: of the parameters and arguments that edges link. All of a web had
    /// better be in one register.
    pub web: IdVec<Value, Value>,
    /// Whether each value's web has another.
    pub is_in_web: IdVec<Value, bool>,
    /// For a web of several values, the ops that define some, in order. A parameter has none.
    pub web_defs: Lists<Value, OpId>,
    /// The worst that each value lives through, or a value that it is to be with.
    pub shuns: IdVec<Value, Option<Hazard>>,
    /// The registers of all fixed operands, which other values had better leave free.
    pub fixed: UnitSet<F>,
}

impl<F: RegisterFile> Wishes<F> {
    /// Goes backwards, so that the first use has the last word.
    pub fn of(program: &Program<'_, F>, liveness: &Liveness<'_, F>, pools: &Pools<'_, F>) -> Self {
        let web = webs(program, liveness);
        let is_in_web = linked(&web);
        let defs = program.ops.ids().flat_map(|op| program.writes(op).map(move |it| (it, op)));
        let web_defs = defs.filter(|(it, _)| is_in_web[*it]).map(|(it, op)| (web[it], op));
        let mut wishes = Self {
            of: IdVec::filled(program.value_count(), Wish::None),
            web_defs: Lists::grouping(web.len(), &Vec::from_iter(web_defs)),
            is_in_web,
            web,
            shuns: liveness.crosses.clone(),
            fixed: UnitSet::EMPTY,
        };
        for (node, ops) in program.ops_of.iter().rev() {
            let edges = ids(program.flow.nodes[node].edges.clone());
            for Feed { from, to } in edges.flat_map(|edge| &program.passed[edge]) {
                wishes.shuns[from.root] = worse(wishes.shuns[from.root], wishes.shuns[to.root]);
            }
            for op in ids(ops.clone()).rev() {
                let dies = |value| liveness.kills[op].contains(&value);
                let feeds = program.feeds[op].iter().filter(|feed| dies(feed.from.root));
                feeds.for_each(|feed| wishes.follow(feed));
                for need in &program.needs[op] {
                    let pool = &pools[need.pool];
                    if pool.is_fixed {
                        wishes.fixed.insert(pool.regs[0]);
                    }
                    let Some(read) = need.reads.filter(|piece| piece.is_whole()) else { continue };
                    let wish = &mut wishes.of[read.root];
                    match need.writes {
                        _ if pool.is_fixed && dies(read.root) => *wish = Wish::Reg(pool.regs[0]),
                        _ if pool.is_fixed => wish.fill(Wish::Reg(pool.regs[0])),
                        _ if need.pool != program.pool_of(read.root) => {
                            wish.fill(Wish::Within(need.pool));
                        }
                        Some(def) if dies(read.root) => wishes.liken(read.root, def),
                        _ => {}
                    }
                }
            }
        }
        wishes
    }

    fn follow(&mut self, feed: &Feed<F>) {
        let Feed { from, to } = *feed;
        match to.path[0] {
            _ if !from.is_whole() || from.root == to.root => {}
            Some(idx) => self.of[from.root] = Wish::PartOf(to.root, idx),
            None => self.liken(from.root, to.root),
        }
    }

    fn liken(&mut self, value: Value, other: Value) {
        self.of[value] = Wish::Like(other);
        self.shuns[value] = worse(self.shuns[value], self.shuns[other]);
    }
}

/// An argument that lives on beside its parameter cannot have its register, so it stays apart.
fn webs<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness<'_, F>,
) -> IdVec<Value, Value> {
    fn root(parents: &mut IdVec<Value, Value>, mut value: Value) -> Value {
        while parents[value] != value {
            parents[value] = parents[parents[value]];
            value = parents[value];
        }
        value
    }
    let mut parents = IdVec::from_iter(program.values.infos.ids());
    for (id, edge) in program.flow.edges.iter() {
        for Feed { from, to } in &program.passed[id] {
            if from.is_whole() && liveness.live_in[edge.to].binary_search(&from.root).is_err() {
                let [argument, param] = [from.root, to.root].map(|it| root(&mut parents, it));
                parents[argument.max(param)] = argument.min(param);
            }
        }
    }
    parents.ids().for_each(|value| parents[value] = root(&mut parents, value));
    parents
}

/// Whether each value is in a web with another.
fn linked(web: &IdVec<Value, Value>) -> IdVec<Value, bool> {
    let mut is_linked = IdVec::filled(web.len(), false);
    for (value, &web) in web.iter().filter(|(value, web)| value != *web) {
        is_linked[value] = true;
        is_linked[web] = true;
    }
    is_linked
}

impl<F: RegisterFile> Wish<F> {
    /// Becomes `weak`, unless it is a wish already.
    fn fill(&mut self, weak: Self) {
        if let Self::None = self {
            *self = weak;
        }
    }
}
