//! Lists of the registers that a value or an operand can get, each worked out once.

mod members;

pub(crate) use members::Span;

use crate::Machine;
use crate::lists::{IdVec, Lists, id};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, Range};
use members::MemberPool;
use regdef::prelude::*;
use regdef::{RegSet, UnitSet, behaviour, existence};

id!(pub(crate) PoolId);
id! {
    /// A position in a pool.
    pub(crate) Nth
}

/// A unit that is the first of some register that can be allocated, by its position among those.
/// Registers that overlap share one, and have far fewer of them than of units.
pub(crate) type Column = u16;

#[derive(Debug)]
pub(crate) struct Pool<F: RegisterFile> {
    /// In the order in which they are taken.
    pub regs: Vec<F::Reg>,
    /// How much more each one's `cost` is than the least.
    pub extra_costs: Vec<u16>,
    /// The ids of each one's units.
    pub units_of: Lists<Nth, u32>,
    pub units: UnitSet<F>,
    /// The parts into which narrower values can break them. It is empty if they have none.
    pub grains: Vec<F::Reg>,
    /// The width of the first.
    pub bits: u32,
    /// Whether it is the one register of a fixed operand.
    pub is_fixed: bool,
    pub is_scalable: bool,
    /// Whether they have a value in each lane of a wave, and whether only some of them do.
    pub is_vector: bool,
    pub is_mixed: bool,
    /// How many of them can be in use at once.
    pub fits: u32,
    /// The range of columns that its registers cover.
    pub columns: Range<Column>,
    set: RegSet<F>,
    /// The first pool that has the same registers.
    twin: PoolId,
    /// The members of each register, once [`Pools::members`] has worked them out.
    members: Option<Vec<MemberPool<F>>>,
    origin: Origin<F>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin<F: RegisterFile> {
    Nothing,
    Class(F::Class),
    Fixed(F::Reg),
    Narrowed(PoolId, Filter<F>),
    PartsOf(PoolId, F::SubIdx),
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
    /// What no value gets, though the machine does not reserve it.
    pub withheld: UnitSet<F>,
    /// The storage of all that could be allocated.
    pub allocatable: UnitSet<F>,
    list: IdVec<PoolId, Pool<F>>,
    known: BTreeMap<Origin<F>, PoolId>,
    /// By class id, since this is asked for each value.
    of_class: Vec<Option<PoolId>>,
    /// The members of all the classes that can be allocated.
    rivals: RegSet<F>,
    /// The storage that some move names.
    reached: UnitSet<F>,
    /// By unit id.
    column_of: Vec<Option<Column>>,
    /// By register id, a range of `columns`. Only those in a pool have theirs.
    columns_of: Vec<Range<u32>>,
    columns: Vec<Column>,
    displaced: BTreeMap<(PoolId, PoolId), [u32; 2]>,
    classes_of_parts: BTreeMap<(PoolId, F::SubIdx), Option<F::Class>>,
    refuges: BTreeMap<PoolId, Option<PoolId>>,
}

impl<F: RegisterFile> Pool<F> {
    #[inline]
    pub fn contains(&self, reg: F::Reg) -> bool {
        self.set.contains(reg)
    }

    #[inline]
    pub fn has_all(&self, other: &Self) -> bool {
        self.twin == other.twin
            || self.regs.len() >= other.regs.len() && other.set.is_subset(&self.set)
    }

    /// How many columns it spans.
    pub fn width(&self) -> usize {
        self.columns.len()
    }
}

impl<'a, F: RegisterFile> Pools<'a, F> {
    pub fn new(machine: &'a Machine<F>) -> Self {
        let declared =
            F::Class::all().iter().filter(|class| !class.is_inferred() && class.is_allocatable());
        let orders = declared.flat_map(|class| class.order_in(machine.mode()));
        let rivals = RegSet::from_iter(orders.copied());
        let free = rivals.iter().filter(|reg| !machine.reserved().overlaps(*reg));
        let mut column_of = vec![None; UnitSet::<F>::all().count()];
        for unit in rivals.iter().filter_map(|reg| reg.units().next()) {
            column_of[unit.id() as usize] = Some(0);
        }
        for (column, number) in column_of.iter_mut().flatten().zip(0..=Column::MAX) {
            *column = number;
        }
        let sides = machine.mover().instructions().flat_map(|by| [by.dst(), by.src()]);
        let mut classes = Vec::from_iter(sides.filter_map(|side| side.class()));
        classes.sort_unstable();
        classes.dedup();
        let reached = classes.iter().flat_map(|class| class.members()).copied().collect();
        Self::empty(machine, free.collect(), rivals, reached, column_of)
    }

    /// The pools of the same machine, with none of `withheld`.
    pub fn without(&self, withheld: UnitSet<F>) -> Self {
        let Self { machine, rivals, reached, .. } = *self;
        Self {
            withheld,
            ..Self::empty(
                machine,
                self.allocatable - withheld,
                rivals,
                reached,
                self.column_of.clone(),
            )
        }
    }

    fn empty(
        machine: &'a Machine<F>,
        allocatable: UnitSet<F>,
        rivals: RegSet<F>,
        reached: UnitSet<F>,
        column_of: Vec<Option<Column>>,
    ) -> Self {
        Self {
            machine,
            withheld: UnitSet::EMPTY,
            allocatable,
            list: IdVec::default(),
            known: BTreeMap::new(),
            of_class: vec![None; F::Class::count()],
            rivals,
            reached,
            column_of,
            columns_of: vec![0..0; F::Reg::count()],
            columns: Vec::new(),
            displaced: BTreeMap::new(),
            classes_of_parts: BTreeMap::new(),
            refuges: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn of_class(&mut self, class: F::Class) -> PoolId {
        let at = usize::from(class.id());
        let pool = self.of_class[at].unwrap_or_else(|| self.find(Origin::Class(class)));
        *self.of_class[at].insert(pool)
    }

    /// The pool of just `reg`. It is empty if the mode lacks that.
    pub fn fixed(&mut self, reg: F::Reg) -> PoolId {
        self.find(Origin::Fixed(reg))
    }

    /// How many pools there are so far.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// The columns of a register that is in some pool.
    #[inline]
    pub fn columns(&self, reg: F::Reg) -> &[Column] {
        let range = &self.columns_of[usize::from(reg.id())];
        &self.columns[range.start as usize..range.end as usize]
    }

    /// How many registers of `measure` cannot be in use while all of `pool` is, and while its first is.
    pub fn displaced(&mut self, measure: PoolId, pool: PoolId) -> [u32; 2] {
        let (regs, theirs) = (&self.list[measure].regs, &self.list[pool]);
        let count =
            |units: UnitSet<F>| fits::<F>(regs.iter().copied().filter(|reg| units.overlaps(*reg)));
        let counts = || [theirs.units, theirs.regs.iter().take(1).copied().collect()].map(count);
        *self.displaced.entry((measure, pool)).or_insert_with(counts)
    }

    /// The smallest class from which the part at `idx` of each register of `pool` can be allocated.
    pub fn class_of_parts(&mut self, pool: PoolId, idx: F::SubIdx) -> Option<F::Class> {
        if let Some(known) = self.classes_of_parts.get(&(pool, idx)) {
            return *known;
        }
        let part = self[pool].regs[0].sub_reg(idx)?;
        let suits = |class: &F::Class| {
            class.is_allocatable() && class.bits() == part.bits() && class.contains(part)
        };
        let mut classes = Vec::from_iter(F::Class::all().iter().copied().filter(suits));
        classes.sort_by_key(|class| (class.is_inferred(), class.members().len()));
        let class = classes.into_iter().find(|class| {
            let parts = self.of_class(*class);
            self.narrowed(pool, Filter::PartInPool(idx, parts)) == pool
        });
        self.classes_of_parts.insert((pool, idx), class);
        class
    }

    /// Those of `pool` that pass `filter`. If all do, it is `pool` itself.
    pub fn narrowed(&mut self, pool: PoolId, filter: Filter<F>) -> PoolId {
        self.find(Origin::Narrowed(pool, filter))
    }

    /// The part at `idx` of each register of `pool`.
    pub fn parts_of(&mut self, pool: PoolId, idx: F::SubIdx) -> PoolId {
        self.find(Origin::PartsOf(pool, idx))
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
            Origin::Fixed(_) | Origin::PartsOf(..) => self[pool].contains(reg),
            Origin::Narrowed(wider, filter) => self.admits(wider, reg) && self.passes(reg, filter),
        }
    }

    fn passes(&self, reg: F::Reg, filter: Filter<F>) -> bool {
        match filter {
            Filter::Bits(bits) => reg.bits() == bits,
            Filter::In(class) => class.contains(reg),
            Filter::InPool(pool) => self[pool].contains(reg),
            Filter::Has(idx) => reg.sub_reg(idx).is_some(),
            Filter::PartIn(idx, class) => reg.sub_reg(idx).is_some_and(|part| class.contains(part)),
            Filter::PartInPool(idx, pool) => {
                reg.sub_reg(idx).is_some_and(|part| self[pool].contains(part))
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
            _ => {
                let columns = self.add_columns(&regs);
                let twin = self.list.ids().find(|other| self[*other].regs == regs);
                let twin = twin.unwrap_or(self.list.end());
                self.list.push(Pool::new(regs, columns, origin, twin, self.machine))
            }
        };
        self.known.insert(origin, pool);
        pool
    }

    /// Finds the columns of each of `regs`, and gives the range of them all.
    fn add_columns(&mut self, regs: &[F::Reg]) -> Range<Column> {
        for &reg in regs {
            let known = &mut self.columns_of[usize::from(reg.id())];
            if known.start == known.end {
                let first = self.columns.len() as u32;
                self.columns
                    .extend(reg.units().filter_map(|unit| self.column_of[unit.id() as usize]));
                *known = first..self.columns.len() as u32;
            }
        }
        let all = || regs.iter().flat_map(|reg| self.columns(*reg)).copied();
        all().min().unwrap_or(0)..all().max().map_or(0, |last| last.saturating_add(1))
    }

    fn regs_of(&self, origin: Origin<F>) -> Vec<F::Reg> {
        let mode = self.machine.mode();
        match origin {
            Origin::Nothing => Vec::new(),
            Origin::Class(class) => {
                let order = class.order_in(mode).iter().copied().filter(|_| class.is_allocatable());
                let barred = *self.machine.reserved() | self.withheld;
                let free = order.filter(|reg| !barred.overlaps(*reg));
                let mut regs = Vec::from_iter(free.filter(|reg| self.can_hold_a_value(*reg)));
                // A class that has no moves at all is for values that need none.
                if regs.iter().any(|reg| self.is_reached(*reg)) {
                    regs.retain(|reg| self.is_reached(*reg));
                }
                regs.sort_by_key(|reg| (self.machine.saved.overlaps(*reg), reg.cost_in(mode)));
                regs
            }
            Origin::Fixed(reg) => Vec::from_iter(existence::exists_in(reg, mode).then_some(reg)),
            Origin::Narrowed(wider, filter) => {
                self[wider].regs.iter().copied().filter(|reg| self.passes(*reg, filter)).collect()
            }
            Origin::PartsOf(wholes, idx) => {
                let mut seen = RegSet::<F>::EMPTY;
                let parts = self[wholes].regs.iter().filter_map(|whole| whole.sub_reg(idx));
                parts.filter(|part| seen.insert(*part)).collect()
            }
        }
    }

    /// Whether some move names some of each part of `reg`.
    fn is_reached(&self, reg: F::Reg) -> bool {
        self.reached.overlaps(reg) && reg.parts().all(|(_, part)| self.reached.overlaps(part))
    }

    /// Whether `reg` keeps all that is written to it, and no write of it or a part of it harms
    /// another part or another value.
    fn can_hold_a_value(&self, reg: F::Reg) -> bool {
        let spares_neighbours = |written: F::Reg| {
            behaviour::above(written).is_none_or(|above| {
                let mut neighbours = above.holder.sub_regs().map(|(_, sub)| sub);
                !neighbours.any(|other| !other.overlaps(reg) && self.rivals.contains(other))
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
    fn new(
        regs: Vec<F::Reg>,
        columns: Range<Column>,
        origin: Origin<F>,
        twin: PoolId,
        machine: &Machine<F>,
    ) -> Self {
        let mode = machine.mode();
        let is_vector =
            |reg: &&F::Reg| machine.wave.as_ref().is_some_and(|wave| wave.vector.overlaps(**reg));
        let vectors = regs.iter().filter(is_vector).count();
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
        let costs = || regs.iter().map(|reg| reg.cost_in(mode));
        let least = costs().min().unwrap_or(0);
        Self {
            extra_costs: costs()
                .map(|cost| u16::try_from(cost - least).unwrap_or(u16::MAX))
                .collect(),
            is_scalable: regs.iter().any(|reg| reg.is_scalable()),
            fits: fits::<F>(regs.iter().copied()),
            columns,
            units_of,
            units: regs.iter().copied().collect(),
            grains,
            bits: regs.first().map_or(0, |reg| reg.bits()),
            is_fixed: matches!(origin, Origin::Fixed(_)),
            is_vector: vectors > 0,
            is_mixed: (1..regs.len()).contains(&vectors),
            set: regs.iter().copied().collect(),
            twin,
            members: None,
            regs,
            origin,
        }
    }
}

/// How many of `regs` can be in use at once, if the lowest are taken first.
fn fits<F: RegisterFile>(regs: impl Iterator<Item = F::Reg>) -> u32 {
    let mut regs = Vec::from_iter(regs);
    regs.sort_by_key(|reg| reg.units().last());
    let (mut taken, mut count) = (UnitSet::<F>::EMPTY, 0);
    for reg in regs {
        if !taken.overlaps(reg) {
            taken.insert(reg);
            count += 1;
        }
    }
    count
}

fn add_grains<R: Register>(reg: R, grains: &mut Vec<R>) {
    match reg.parts().len() {
        0 | 1 => grains.push(reg),
        _ => {
            for (_, part) in reg.parts() {
                add_grains(part, grains);
            }
        }
    }
}

impl<F: RegisterFile> Index<PoolId> for Pools<'_, F> {
    type Output = Pool<F>;

    #[inline]
    fn index(&self, id: PoolId) -> &Pool<F> {
        &self.list[id]
    }
}
