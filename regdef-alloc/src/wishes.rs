//! Where each value would like to be, so that what follows it needs no move.

use crate::Value;
use crate::lists::{IdVec, ids};
use crate::liveness::{Hazard, Liveness, worse};
use crate::pools::{PoolId, Pools};
use crate::program::{Feed, Program};
use regdef::{RegisterFile, UnitSet};

#[derive(Clone, Copy)]
pub(crate) enum Wish<F: RegisterFile> {
    None,
    /// An operand is fixed there.
    Reg(F::Reg),
    /// Where this value will be: a parameter that it is passed to, or what overwrites it.
    Like(Value),
    /// In the tuple that will be built of it.
    PartOf(Value, F::SubIdx),
    /// An operand is kept to these.
    Within(PoolId),
}

pub(crate) struct Wishes<F: RegisterFile> {
    pub of: IdVec<Value, Wish<F>>,
    /// The worst that each value lives through, or the value that it is to be like.
    pub shuns: IdVec<Value, Option<Hazard>>,
    /// The registers of all fixed operands, which other values had better leave free.
    pub fixed: UnitSet<F>,
}

impl<F: RegisterFile> Wishes<F> {
    /// Goes backwards, so that the first use has the last word.
    pub fn of(program: &Program<'_, F>, liveness: &Liveness<'_, F>, pools: &Pools<'_, F>) -> Self {
        let mut wishes = Self {
            of: IdVec::filled(program.value_count(), Wish::None),
            shuns: liveness.crosses.clone(),
            fixed: UnitSet::EMPTY,
        };
        for (node, ops) in program.ops_of.iter().rev() {
            let edges = ids(program.flow.nodes[node].edges.clone());
            edges.flat_map(|edge| &program.passed[edge]).for_each(|feed| wishes.follow(feed));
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

impl<F: RegisterFile> Wish<F> {
    /// Becomes `weak`, unless it is a wish already.
    fn fill(&mut self, weak: Self) {
        if let Self::None = self {
            *self = weak;
        }
    }
}
