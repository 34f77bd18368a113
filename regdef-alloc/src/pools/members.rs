//! How the registers of a pool fall into members, and which other pool could stand in for it.

use super::{Filter, PoolId, Pools};
use crate::layout::is_made_of_members;
use alloc::vec::Vec;
use regdef::behaviour;
use regdef::moves::{Place, Side, Slot, Source, Spare, Transfer};
use regdef::prelude::*;

/// A member's index in its tuple, and the class and the pool that it has by itself.
pub(crate) type MemberPool<F> = (<F as RegisterFile>::SubIdx, <F as RegisterFile>::Class, PoolId);

/// Where a part of a tuple lies among its members, which are named by their positions.
pub(crate) enum Span<F: RegisterFile> {
    /// It is this one, or a part of it.
    Inside(usize, Option<F::SubIdx>),
    /// It is made of these, each at an index of its own.
    Several(Vec<(usize, F::SubIdx)>),
}

impl<F: RegisterFile> Pools<'_, F> {
    /// The members of each register of `pool`. It has none unless they are all of it, and the machine
    /// can allocate, move and spill each by itself.
    #[inline]
    pub fn members(&mut self, pool: PoolId) -> &[MemberPool<F>] {
        if self[pool].members.is_none() {
            self.list[pool].members = Some(self.find_members(pool).unwrap_or_default());
        }
        self[pool].members.as_deref().unwrap_or_default()
    }

    fn find_members(&mut self, pool: PoolId) -> Option<Vec<MemberPool<F>>> {
        let whole =
            *self[pool].regs.first().filter(|_| !self[pool].is_fixed && !self[pool].is_scalable)?;
        // A write of one must leave the others alone, and all of them must come to a write of the whole.
        let is_apart = |part| {
            is_made_of_members(whole, part)
                || behaviour::above(whole).or(behaviour::above(part)).is_none()
        };
        let is_divided = whole.parts().len() > 1
            && whole.parts().map(|(idx, _)| idx.bits()).sum::<u32>() == whole.bits()
            && whole.parts().all(|(_, part)| is_apart(part));
        let member = |(idx, part): (F::SubIdx, F::Reg)| {
            let class = self.class_of_parts(pool, idx)?;
            let own = self.of_class(class);
            self.can_move(own, part).then_some((idx, class, own))
        };
        if is_divided { whole.parts().map(member).collect() } else { None }
    }

    /// Whether `reg` of `pool` can be copied to another, and be spilled if anything can.
    fn can_move(&self, pool: PoolId, reg: F::Reg) -> bool {
        let mover = self.machine.mover();
        let spare = Spare::NONE.with_scratch(self.allocatable).with_stack(1 << 8..1 << 9);
        let has_plan = |dst: Place<F>, src: Source<F>| {
            mover.plan(&[Transfer::new(dst, src).with_bits(reg.bits())], &spare).is_ok()
        };
        let slot = Slot::new(0, reg.bits().div_ceil(8));
        let other = self[pool].regs.iter().find(|other| !other.overlaps(reg));
        let has_stack = mover.instructions().any(|by| by.dst() == Side::Slot);
        other.is_some_and(|other| has_plan((*other).into(), reg.into()))
            && (!has_stack
                || has_plan(slot.into(), reg.into()) && has_plan(reg.into(), slot.into()))
    }

    /// Where the part at `idx` lies among the [`members`](Self::members) of `pool`, unless it straddles them.
    pub fn span(&mut self, pool: PoolId, idx: F::SubIdx) -> Option<Span<F>> {
        let whole = self[pool].regs[0];
        let (part, members) = (whole.sub_reg(idx)?, self.members(pool));
        let position = |reg| members.iter().position(|(idx, ..)| whole.sub_reg(*idx) == Some(reg));
        if let Some(nth) = position(part) {
            return Some(Span::Inside(nth, None));
        }
        let inside = |(nth, (idx, _, pool)): (usize, &MemberPool<F>)| {
            Some((nth, whole.sub_reg(*idx)?.sub_reg_index(part)?, *pool))
        };
        if let Some((nth, idx, own)) = members.iter().enumerate().find_map(inside) {
            return (self.narrowed(own, Filter::Has(idx)) == own)
                .then_some(Span::Inside(nth, Some(idx)));
        }
        let all = part
            .parts()
            .map(|(idx, reg)| Some((position(reg)?, idx)))
            .collect::<Option<Vec<_>>>()?;
        (all.iter().map(|(_, idx)| idx.bits()).sum::<u32>() == part.bits())
            .then_some(Span::Several(all))
    }

    /// Vector registers of another bank, which those of `pool` can be moved to and from directly.
    pub fn refuge(&mut self, pool: PoolId) -> Option<PoolId> {
        if let Some(known) = self.refuges.get(&pool) {
            return *known;
        }
        let (own, mode) = (self[pool].regs[0], self.machine.mode());
        let wave = self.machine.wave.as_ref().filter(|_| self[pool].is_vector)?;
        let mover = self.machine.mover();
        let is_direct = |dst, src| mover.plan(&[Transfer::new(dst, src)], &Spare::NONE).is_ok();
        let suits = |class: &F::Class| {
            let is_of_another_bank =
                |reg: &F::Reg| wave.vector.overlaps(*reg) && !self[pool].units.overlaps(*reg);
            let order = class.order_in(mode);
            class.is_allocatable()
                && !class.is_inferred()
                && class.bits() == own.bits()
                && order.iter().all(is_of_another_bank)
                && order.first().is_some_and(|reg| is_direct(*reg, own) && is_direct(own, *reg))
        };
        let class = F::Class::all()
            .iter()
            .copied()
            .filter(suits)
            .max_by_key(|class| class.order_in(mode).len());
        let refuge = class.map(|class| self.of_class(class));
        self.refuges.insert(pool, refuge);
        refuge
    }
}
