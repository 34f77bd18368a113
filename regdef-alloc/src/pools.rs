//! Lists of the registers that a value or an operand can get, each worked out once.

use crate::Machine;
use crate::lists::{IdVec, Lists, id};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Index;
use regdef::prelude::*;
use regdef::{RegSet, UnitSet, behaviour, existence};

id!(pub(crate) PoolId);
id! {
    /// A position in a pool.
    pub(crate) Nth
}

#[derive(Debug)]
pub(crate) struct Pool<F: RegisterFile> {
    /// In the order in which they are taken.
    pub regs: Vec<F::Reg>,
    /// The ids of each one's units.
    pub units_of: Lists<Nth, u32>,
    pub units: UnitSet<F>,
    /// The parts into which narrower values can break them. It is empty if they have none.
    pub grains: Vec<F::Reg>,
    /// The width of the first.
    pub bits: u32,
    /// Whether it is the one register of a fixed operand.
    pub is_fixed: bool,
    members: RegSet<F>,
    origin: Origin<F>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin<F: RegisterFile> {
    Nothing,
    Class(F::Class),
    Fixed(F::Reg),
    Narrowed(PoolId, Filter<F>),
}

/// A test of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Filter<F: RegisterFile> {
    Bits(u32),
    In(F::Class),
    InPool(PoolId),
    Has(F::SubIdx),
    PartIn(F::SubIdx, F::Class),
    PartInPool(F::SubIdx, PoolId),
}

#[derive(Debug)]
pub(crate) struct Pools<'a, F: RegisterFile> {
    pub machine: &'a Machine<F>,
    /// The storage of all that could be allocated.
    pub allocatable: UnitSet<F>,
    list: IdVec<PoolId, Pool<F>>,
    known: BTreeMap<Origin<F>, PoolId>,
    /// By class id, since this is asked for each value.
    of_class: Vec<Option<PoolId>>,
    /// The members of all the classes that can be allocated.
    rivals: RegSet<F>,
}

impl<F: RegisterFile> Pool<F> {
    #[inline]
    pub fn contains(&self, reg: F::Reg) -> bool {
        self.members.contains(reg)
    }
}

impl<'a, F: RegisterFile> Pools<'a, F> {
    pub fn new(machine: &'a Machine<F>) -> Self {
        let declared = F::Class::all().iter().filter(|it| !it.is_inferred() && it.is_allocatable());
        let orders = declared.flat_map(|class| class.order_in(machine.mode()));
        let rivals = RegSet::from_iter(orders.copied());
        let free = rivals.iter().filter(|reg| !machine.reserved().overlaps(*reg));
        Self {
            machine,
            allocatable: free.collect(),
            list: IdVec::default(),
            known: BTreeMap::new(),
            of_class: vec![None; F::Class::count()],
            rivals,
        }
    }

    #[inline]
    pub fn of_class(&mut self, class: F::Class) -> PoolId {
        let at = usize::from(class.id());
        let pool = self.of_class[at].unwrap_or_else(|| self.find(Origin::Class(class)));
        *self.of_class[at].insert(pool)
    }

    /// It is empty if the mode lacks `reg`.
    pub fn fixed(&mut self, reg: F::Reg) -> PoolId {
        self.find(Origin::Fixed(reg))
    }

    /// Those of `pool` that pass `filter`. If all do, it is `pool` itself.
    pub fn narrowed(&mut self, pool: PoolId, filter: Filter<F>) -> PoolId {
        self.find(Origin::Narrowed(pool, filter))
    }

    pub fn none(&mut self) -> PoolId {
        self.find(Origin::Nothing)
    }

    /// Those of `pool` that a value with the pool `of_value` can be in.
    pub fn common(&mut self, pool: PoolId, of_value: PoolId) -> PoolId {
        match self[pool].origin {
            _ if pool == of_value => pool,
            Origin::Fixed(reg) if self.admits(of_value, reg) && !reg.is_constant() => pool,
            _ => self.narrowed(pool, Filter::InPool(of_value)),
        }
    }

    /// Whether `reg` would be in `pool`, if the machine could allocate every member of a class.
    pub fn admits(&self, pool: PoolId, reg: F::Reg) -> bool {
        match self[pool].origin {
            Origin::Nothing => false,
            Origin::Class(class) => class.contains(reg),
            Origin::Fixed(fixed) => fixed == reg,
            Origin::Narrowed(wider, filter) => self.admits(wider, reg) && self.passes(reg, filter),
        }
    }

    fn passes(&self, reg: F::Reg, filter: Filter<F>) -> bool {
        match filter {
            Filter::Bits(bits) => reg.bits() == bits,
            Filter::In(class) => class.contains(reg),
            Filter::InPool(pool) => self[pool].contains(reg),
            Filter::Has(idx) => reg.sub_reg(idx).is_some(),
            Filter::PartIn(idx, class) => reg.sub_reg(idx).is_some_and(|it| class.contains(it)),
            Filter::PartInPool(idx, pool) => {
                reg.sub_reg(idx).is_some_and(|it| self[pool].contains(it))
            }
        }
    }

    fn find(&mut self, origin: Origin<F>) -> PoolId {
        if let Some(known) = self.known.get(&origin) {
            return *known;
        }
        let regs = self.regs_of(origin);
        let pool = match origin {
            Origin::Narrowed(wider, _) if self[wider].regs.len() == regs.len() => wider,
            _ => self.list.push(Pool::new(regs, origin)),
        };
        self.known.insert(origin, pool);
        pool
    }

    fn regs_of(&self, origin: Origin<F>) -> Vec<F::Reg> {
        let mode = self.machine.mode();
        match origin {
            Origin::Nothing => Vec::new(),
            Origin::Class(class) => {
                let order = class.order_in(mode).iter().copied().filter(|_| class.is_allocatable());
                let free = order.filter(|reg| !self.machine.reserved().overlaps(*reg));
                let mut regs = Vec::from_iter(free.filter(|reg| self.can_hold_a_value(*reg)));
                regs.sort_by_key(|reg| self.machine.saved.overlaps(*reg));
                regs
            }
            Origin::Fixed(reg) => Vec::from_iter(existence::exists_in(reg, mode).then_some(reg)),
            Origin::Narrowed(wider, filter) => {
                self[wider].regs.iter().copied().filter(|reg| self.passes(*reg, filter)).collect()
            }
        }
    }

    /// Whether `reg` keeps all that is written to it, and no write of it or a part of it harms
    /// another part or another value.
    fn can_hold_a_value(&self, reg: F::Reg) -> bool {
        let spares_neighbours = |written: F::Reg| {
            behaviour::above(written).is_none_or(|above| {
                let mut neighbours = above.holder.sub_regs().map(|(_, sub)| sub);
                !neighbours.any(|it| !it.overlaps(reg) && self.rivals.contains(it))
            })
        };
        let parts = || reg.parts().map(|(_, part)| part);
        let has_aliased_parts =
            parts().enumerate().any(|(at, one)| parts().take(at).any(|other| one.overlaps(other)));
        behaviour::writable(reg).is_full()
            && !has_aliased_parts
            && parts().chain([reg]).all(spares_neighbours)
    }
}

impl<F: RegisterFile> Pool<F> {
    fn new(regs: Vec<F::Reg>, origin: Origin<F>) -> Self {
        let mut units_of = Lists::with_capacity(regs.len(), 0);
        let mut grains = Vec::new();
        for &reg in &regs {
            units_of.extend(reg.units().map(|unit| unit.id()));
            units_of.close();
            if reg.parts().len() > 1 {
                add_grains(reg, &mut grains);
            }
        }
        grains.sort_unstable();
        grains.dedup();
        Self {
            units_of,
            units: regs.iter().copied().collect(),
            grains,
            bits: regs.first().map_or(0, |reg| reg.bits()),
            is_fixed: matches!(origin, Origin::Fixed(_)),
            members: regs.iter().copied().collect(),
            regs,
            origin,
        }
    }
}

fn add_grains<R: Register>(reg: R, grains: &mut Vec<R>) {
    match reg.parts().len() {
        0 | 1 => grains.push(reg),
        _ => reg.parts().for_each(|(_, part)| add_grains(part, grains)),
    }
}

impl<F: RegisterFile> Index<PoolId> for Pools<'_, F> {
    type Output = Pool<F>;

    #[inline]
    fn index(&self, id: PoolId) -> &Pool<F> {
        &self.list[id]
    }
}
