//! Serves the needs that gather the members of a tuple. Such a claim takes only the lanes of those.

use super::solve::{Cause, Claim, Task};
use super::{Move, Scan, Target};
use crate::Value;
use crate::program::Need;
use crate::values::Feed;
use regdef::{Register, RegisterFile};

impl<'a, F: RegisterFile> Scan<'a, F> {
    /// Each member that `need` gathers, with its lane of `reg`.
    #[inline]
    pub(super) fn lanes_of(
        &self,
        need: &Need<F>,
        reg: F::Reg,
    ) -> impl Iterator<Item = (Value, F::Reg)> + use<'a, F> {
        self.program
            .gathered(need)
            .iter()
            .filter_map(move |member| Some((member.value, reg.sub_reg(member.idx)?)))
    }

    /// The register of its pool in which `need` finds each member, if those are in their `home`s.
    #[inline]
    pub(super) fn gathered_in(
        &self,
        need: &Need<F>,
        home: impl Fn(Value) -> Option<F::Reg>,
    ) -> Option<F::Reg> {
        let first = self.program.gathered(need).first()?;
        let reg = self.holder(need, first.idx, home(first.value)?)?;
        self.lanes_of(need, reg).all(|(value, lane)| home(value) == Some(lane)).then_some(reg)
    }

    /// The register of the pool of `need` that has `part` at `idx`.
    #[inline]
    fn holder(&self, need: &Need<F>, idx: F::SubIdx, part: F::Reg) -> Option<F::Reg> {
        let (pool, class) = (&self.pools[need.pool], self.program.values.infos[need.named].class);
        let of_class = part.matching_super_reg(idx, class).filter(|reg| pool.contains(*reg));
        of_class.or_else(|| {
            part.super_regs().find(|reg| pool.contains(*reg) && reg.sub_reg(idx) == Some(part))
        })
    }

    /// Whether two claims that overlap want the same wherever they do. One of them gathers.
    pub(super) fn agree(&self, mut claims: [(&Need<F>, Claim<F::Reg>); 2]) -> bool {
        claims.sort_by_key(|(need, _)| !need.is_gather());
        let [(gather, ours), (other, theirs)] = claims;
        self.lanes_of(gather, ours.reg).all(|(value, lane)| match other.reads {
            Some(piece) => {
                !lane.overlaps(theirs.reg) || (piece.root, theirs.anchor) == (value, Some(lane))
            }
            None => self
                .lanes_of(other, theirs.reg)
                .all(|its| !lane.overlaps(its.1) || its == (value, lane)),
        })
    }

    /// Gives need `at` the register that takes the fewest moves, and of those the one that is planned.
    pub(super) fn claim_gather(&mut self, task: &Task<'_, F>, at: usize) -> Option<()> {
        let need = &task.needs[at];
        let cost = |reg: F::Reg| {
            let (mut moves, mut strays) = (0, 0);
            for (value, lane) in self.lanes_of(need, reg) {
                let owner = lane.units().find_map(|unit| self.residents.owner(unit.id()));
                let in_the_way = owner.filter(|owner| *owner != value);
                // A wide value is likely to push others aside in its turn.
                moves += in_the_way
                    .map_or(0, |owner| if self.residents.now(owner) == Some(lane) { 1 } else { 2 });
                moves += u32::from(self.residents.was(value) != Some(lane));
                strays += u32::from(self.planned(value, 0) != Some(lane));
            }
            (moves, self.unspent.overlaps(reg), strays)
        };
        let suits = |reg: &F::Reg| self.suits_claims(task, need, Claim { reg: *reg, anchor: None });
        let reg = self.pools[need.pool]
            .regs
            .iter()
            .copied()
            .filter(suits)
            .min_by_key(|reg| cost(*reg))?;
        self.take(task, at, Claim { reg, anchor: None }, Cause::InTheWay);
        Some(())
    }

    /// Lets the members that live on stay in their lanes of `reg`, unless they have a better place.
    pub(super) fn keep_gathered(&mut self, task: &Task<'_, F>, need: &Need<F>, reg: F::Reg) {
        for (value, lane) in self.lanes_of(need, reg) {
            let is_better =
                self.residents.now(value).is_none() || self.planned(value, 1) == Some(lane);
            if is_better
                && !task.kills.contains(&value)
                && !self.residents.taken.overlaps(lane)
                && self.pools[self.program.pool_of(value)].contains(lane)
                && self.can_live_in(task, value, lane)
            {
                self.displaced.retain(|other| other.value != value);
                self.residents.release(value);
                self.residents.assign(value, lane);
            }
        }
    }

    /// Notes how each lane that is read gets its member, unless that is at home there.
    pub(super) fn note_gathers(&mut self, task: &Task<'_, F>) {
        for (at, need) in task.needs.iter().enumerate().filter(|(_, need)| need.is_gather()) {
            for (value, lane) in self.lanes_of(need, self.claimed(at)) {
                let (from, to) = (self.residents.was(value), Target::Temporary(lane));
                let is_filled = from == Some(lane)
                    || self.residents.now(value) == Some(lane)
                    || self.out.moves.open().iter().any(|step| step.to == to);
                if !is_filled {
                    self.out.moves.push(Move { feed: Feed::of(value), from, to });
                    self.unspent.remove(lane);
                }
            }
        }
    }
}
