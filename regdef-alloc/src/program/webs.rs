//! Chooses the tuples to [cut](super::tuples). Those that are copied to one another form a *web*, and
//! are cut together, so that their members can be coalesced one by one.

use super::lower::Lowering;
use crate::Value;
use crate::layout::is_spread;
use crate::lists::{IdVec, ids};
use crate::pools::Filter;
use crate::values::{Feed, Info, Piece, Remat};
use alloc::vec::Vec;
use regdef::prelude::*;

/// A forest, in which each value leads to the one that names its web.
struct Webs(IdVec<Value, Value>);

impl Webs {
    fn find(&mut self, mut value: Value) -> Value {
        while self.0[value] != value {
            self.0[value] = self.0[self.0[value]];
            value = self.0[value];
        }
        value
    }
}

impl<F: RegisterFile> Lowering<'_, '_, '_, F> {
    pub(super) fn choose_tuples(&mut self) -> Vec<Value> {
        let program = &self.program;
        let feeds =
            Vec::from_iter(program.feeds.items().iter().chain(self.on_edges.items()).copied());
        let read = program.needs.items().iter().filter_map(|need| need.reads);
        let pieces = read.chain(feeds.iter().flat_map(|feed| [feed.from, feed.to]));
        let mut named =
            Vec::from_iter(pieces.filter(|piece| !piece.is_whole()).map(|piece| piece.root));
        named.retain(|root| self.is_divisible(*root));
        if named.is_empty() {
            return named;
        }

        let mut webs = Webs(self.program.values.infos.ids().collect());
        for Feed { from, to } in feeds {
            if self.spans_members(from) && self.spans_members(to) {
                let [one, other] = [from, to].map(|piece| webs.find(piece.root));
                webs.0[one] = other;
            }
        }
        let mut is_cut = IdVec::filled(self.program.value_count(), false);
        for root in named {
            is_cut[webs.find(root)] = true;
        }
        for root in self.must_stay_whole() {
            is_cut[webs.find(root)] = false;
        }
        let mut is_chosen = IdVec::from_iter(is_cut.ids().map(|value| is_cut[webs.find(value)]));
        // No op can follow a branch, to take apart what that defines.
        for (_, ops) in self.program.ops_of.iter() {
            if let Some(last) = ids(ops.clone()).next_back() {
                for value in self.program.needs[last].iter().filter_map(|need| need.writes) {
                    is_chosen[value] = false;
                }
            }
        }
        is_chosen.ids().filter(|value| is_chosen[*value]).collect()
    }

    /// The parameters with an argument that does not fall into their members, the values that are
    /// themselves one member of a tuple, and the roots of labelled values that straddle their members.
    fn must_stay_whole(&mut self) -> Vec<Value> {
        let mut roots = Vec::new();
        for Feed { from, to } in self.on_edges.items().to_vec() {
            let pool = self.program.pool_of(to.root);
            let is_same = from.is_whole()
                && self.program.values.infos[from.root].class
                    == self.program.values.infos[to.root].class
                && self.program.pool_of(from.root) == pool;
            if !is_same && self.is_divisible(to.root) {
                let members = self.pools.members(pool).to_vec();
                if !self.are_alike(from, to)
                    || members.iter().any(|(idx, ..)| self.part_of(from, *idx).is_none())
                {
                    roots.push(to.root);
                }
            }
        }
        for Feed { from, to } in self.program.feeds.items().to_vec() {
            if from.is_whole()
                && !to.is_whole()
                && self.is_divisible(to.root)
                && !self.spans_members(to)
            {
                roots.push(from.root);
            }
        }
        for at in 0..self.program.values.labels.len() {
            let piece = self.program.values.labels[at].piece;
            let pool = self.program.pool_of(piece.root);
            if !piece.is_whole()
                && self.is_divisible(piece.root)
                && piece.idx().flatten().and_then(|idx| self.pools.span(pool, idx)).is_none()
            {
                roots.push(piece.root);
            }
        }
        roots
    }

    #[inline]
    pub(super) fn is_divisible(&mut self, value: Value) -> bool {
        self.program.values.is_divisible(value, self.pools)
    }

    /// Whether `piece` is more than one member of a tuple that could be cut.
    fn spans_members(&mut self, piece: Piece<F>) -> bool {
        let pool = self.program.pool_of(piece.root);
        self.is_divisible(piece.root)
            && self
                .pools
                .members(pool)
                .iter()
                .all(|(idx, ..)| idx.bits() < self.program.values.bits_of(piece))
    }

    /// Whether the two have as many bits, and those lie together.
    pub(super) fn are_alike(&self, one: Piece<F>, other: Piece<F>) -> bool {
        let values = &self.program.values;
        values.bits_of(one) == values.bits_of(other)
            && [one, other].iter().all(|piece| !is_spread(values.infos[piece.root].class))
    }

    /// The part at `idx` of `piece`, if it has one wherever its root is. What only the back end can
    /// make has none, since that is made whole.
    pub(super) fn part_of(&mut self, piece: Piece<F>, idx: F::SubIdx) -> Option<Piece<F>> {
        let Info { pool, remat: None | Some(Remat::Constant(_)), .. } =
            self.program.values.infos[piece.root]
        else {
            return None;
        };
        piece.within(self.pools[pool].regs[0])?.sub_reg(idx)?;
        let idx = piece.idx()?.map_or(Some(idx), |outer| outer.compose(idx))?;
        let is_member = self.pools.members(pool).iter().any(|(its, ..)| *its == idx);
        (is_member || self.pools.narrowed(pool, Filter::Has(idx)) == pool)
            .then(|| Piece::whole(piece.root).then(Some(idx)))
    }
}
