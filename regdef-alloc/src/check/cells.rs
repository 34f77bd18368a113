//! Cuts the registers and the stack into cells, so finely that nothing is ever a part of one.

use super::rules::insts;
use crate::{Allocation, Edit, Function, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::behaviour::{self, Write, is_tuple};
use regdef::moves::{Place, Source};
use regdef::prelude::*;

/// The address of a cell's lowest bit. The stack's follow those of all registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell(u64);

const STACK: u64 = 1 << 32;
/// The lanes of spilled scalars follow the stack.
const LANES: u64 = 1 << 40;
/// Added to the address of a cell of a scalable register, the hidden bits that go with it.
const HIDDEN: u64 = 1 << 48;

impl Cell {
    pub fn is_on_stack(self) -> bool {
        (STACK..LANES).contains(&self.0)
    }

    pub fn is_hidden(self) -> bool {
        self.0 >= HIDDEN
    }
}

/// What a write or some clobbers do to other storage.
#[derive(Default)]
pub(super) struct Damage {
    pub lost: BTreeSet<Cell>,
    /// Those of them that lie above a register that a callee saves. It restores that with a write.
    pub restored: BTreeSet<Cell>,
}

/// The cells above a register, and what a write of it leaves there.
pub(super) struct Fill {
    pub rule: Write,
    /// The register's own highest cell.
    pub top: Cell,
    pub cells: Vec<Cell>,
}

/// What a write of a register does beside it.
pub(super) struct Effects {
    pub damage: Damage,
    /// One for each member that has a rule.
    pub fills: Vec<Fill>,
}

pub(super) struct Cutter<F: RegisterFile> {
    /// The width of a cell.
    pub bits: u32,
    /// Every cell that an operand or a step names.
    pub all: BTreeSet<Cell>,
    damages: Vec<(UnitSet<F>, Rc<Damage>)>,
    effects: BTreeMap<F::Reg, Rc<Effects>>,
    layouts: BTreeMap<(F::Reg, u32), Rc<[Cell]>>,
}

/// The registers that a write of `reg` comes to, the lowest first: its members, or else itself.
pub(super) fn members<R: Register>(reg: R) -> Vec<R> {
    if !is_tuple(reg) {
        return vec![reg];
    }
    in_order(reg).flat_map(members).collect()
}

/// The parts of `reg`, the lowest first.
fn in_order<R: Register>(reg: R) -> impl Iterator<Item = R> {
    let mut parts = Vec::from_iter(reg.parts());
    parts.sort_by_key(|(idx, _)| idx.ranges().next().map(|range| range.start));
    parts.into_iter().map(|(_, part)| part)
}

/// How many bits `member` of `whole` has of a value of `bits` bits.
fn share<R: Register>(whole: R, member: R, bits: u32) -> u32 {
    (u64::from(member.bits()) * u64::from(bits)).div_ceil(whole.bits().into()) as u32
}

impl<F: RegisterFile> Cutter<F> {
    /// `implicit` are the registers that steps read without naming them.
    pub fn new(
        function: &dyn Function<F>,
        allocation: &Allocation<F>,
        implicit: &BTreeSet<F::Reg>,
    ) -> Self {
        let mut edges = 32;
        let mut regs = implicit.clone();
        let mut slots = BTreeSet::new();
        let mut classes = BTreeSet::from_iter(
            (0..function.value_count() as u32).map(|value| function.class(Value(value))),
        );
        for step in allocation.steps() {
            edges |= step.by.bits();
            regs.extend(step.temporary);
            classes
                .extend([step.by.dst(), step.by.src()].into_iter().filter_map(|side| side.class()));
            for operand in [step.dst.into(), step.src] {
                match operand {
                    Source::Reg(reg) => _ = regs.insert(reg),
                    Source::Slot(slot) => _ = slots.insert(slot),
                    Source::Constant(_) => {}
                }
            }
        }
        for inst in insts(function) {
            let rematerialised = allocation.edits(inst).filter_map(|edit| match edit {
                Edit::Rematerialise { reg, .. } => Some(Place::Reg(reg)),
                Edit::Step(_) => None,
            });
            for place in allocation.places(inst).chain(rematerialised) {
                match place {
                    Place::Reg(reg) => _ = regs.insert(reg),
                    Place::Slot(slot) => _ = slots.insert(slot),
                }
            }
            let parts = function
                .operands(inst)
                .iter()
                .flat_map(|operand| [operand.part, operand.at])
                .flatten();
            edges = parts
                .flat_map(|idx| idx.ranges())
                .fold(edges, |all, range| all | range.start | range.end);
        }
        for location in allocation.locations() {
            edges = location
                .part
                .iter()
                .flat_map(|idx| idx.ranges())
                .fold(edges, |all, range| all | range.start | range.end);
            match location.place {
                Source::Reg(reg) => _ = regs.insert(reg),
                Source::Slot(slot) => _ = slots.insert(slot),
                Source::Constant(_) => {}
            }
        }
        edges = slots
            .iter()
            .fold(edges, |all, slot| all | (slot.offset | slot.scaled_offset | slot.bytes) << 3);
        for class in classes {
            edges |= class.bits();
            if let Some(&whole) = class.members().first() {
                edges = members(whole)
                    .into_iter()
                    .fold(edges, |all, member| all | share(whole, member, class.bits()));
            }
        }
        for member in regs.iter().flat_map(|reg| members(*reg)) {
            let holder = behaviour::above(member).map_or(member, |above| above.holder);
            edges = member
                .storage()
                .chain(holder.storage())
                .fold(edges, |all, range| all | range.start | range.end);
        }
        let mut cutter = Self {
            bits: 1 << edges.trailing_zeros(),
            all: BTreeSet::new(),
            damages: Vec::new(),
            effects: BTreeMap::new(),
            layouts: BTreeMap::new(),
        };
        let named = slots.into_iter().map(Source::Slot).chain(regs.into_iter().map(Source::Reg));
        cutter.all = named.flat_map(|place| cutter.of(place)).collect();
        for (step, lane) in allocation.steps().iter().filter_map(|step| Some((step, step.lane?))) {
            for reg in [step.dst.reg(), step.src.reg()].into_iter().flatten() {
                cutter.all.extend(cutter.of_lanes(reg, lane, step.by.bits()));
            }
        }
        cutter
    }

    pub fn count(&self, bits: u32) -> usize {
        (bits / self.bits) as usize
    }

    /// The cell that follows `cell`.
    pub fn next(&self, cell: Cell) -> Cell {
        Cell(cell.0 + u64::from(self.bits))
    }

    /// The cells of `reg`, and then its hidden ones.
    pub fn of_reg(&self, reg: F::Reg) -> Vec<Cell> {
        let mut cells = self.touched(reg.storage().flatten());
        let fixed = reg.parts().map(|(_, part)| part).filter(|part| !part.is_scalable());
        let is_mixed = reg.parts().any(|(_, part)| part.is_scalable());
        let fixed = Vec::from_iter(fixed.filter(|_| is_mixed).flat_map(|part| self.of_reg(part)));
        let scalable = cells.iter().filter(|cell| reg.is_scalable() && !fixed.contains(cell));
        cells.extend(Vec::from_iter(scalable.map(|cell| Cell(cell.0 + HIDDEN))));
        cells
    }

    /// The cells of `bits` bits in the lanes of `reg`, from `lane` on.
    pub fn of_lanes(&self, reg: F::Reg, lane: u32, bits: u32) -> Vec<Cell> {
        let first = LANES + (u64::from(reg.id()) << 28) + u64::from(lane) * u64::from(reg.bits());
        (first..first + u64::from(bits)).step_by(self.bits as usize).map(Cell).collect()
    }

    /// The cells of `reg` in the order in which a scalable slot has them.
    pub fn as_stored(&self, reg: F::Reg) -> Vec<Cell> {
        match reg.parts().len() {
            0 | 1 => self.of_reg(reg),
            _ => in_order(reg).flat_map(|part| self.as_stored(part)).collect(),
        }
    }

    /// The stack is taken to be at scale 2, where a register has as many hidden bits as others.
    pub fn of(&self, operand: Source<F>) -> Vec<Cell> {
        match operand {
            Source::Reg(reg) => self.of_reg(reg),
            Source::Slot(slot) => {
                let start = u64::from(slot.offset) + u64::from(slot.scaled_offset);
                let bytes = u64::from(slot.bytes) << u8::from(slot.is_scalable);
                let addresses = 8 * start..8 * (start + bytes);
                addresses.step_by(self.bits as usize).map(|bit| Cell(STACK + bit)).collect()
            }
            Source::Constant(_) => Vec::new(),
        }
    }

    /// The cells in which `reg` keeps a value of a class of `bits` bits, in order. A narrow one has
    /// the low cells of each member.
    pub fn layout(&mut self, reg: F::Reg, bits: u32) -> Rc<[Cell]> {
        if let Some(known) = self.layouts.get(&(reg, bits)) {
            return known.clone();
        }
        let low =
            |member| self.of_reg(member).into_iter().take(self.count(share(reg, member, bits)));
        let cells = if bits < reg.bits() {
            members(reg).into_iter().flat_map(low).collect()
        } else {
            self.of_reg(reg)
        };
        self.layouts.entry((reg, bits)).or_insert(cells.into()).clone()
    }

    /// The cells that have any of the bits at `addresses`.
    fn touched(&self, addresses: impl Iterator<Item = u32>) -> Vec<Cell> {
        let mut cells = Vec::new();
        for cell in addresses.map(|address| Cell((address & !(self.bits - 1)).into())) {
            if cells.last() != Some(&cell) {
                cells.push(cell);
            }
        }
        cells
    }

    /// The cells with bits of `reg` that are in none of its parts.
    fn own_cells(&self, reg: F::Reg) -> Vec<Cell> {
        let in_parts = Vec::from_iter(reg.parts().flat_map(|(_, part)| part.storage()));
        self.touched(
            reg.storage().flatten().filter(|bit| !in_parts.iter().any(|range| range.contains(bit))),
        )
    }

    /// What a write of `reg` does to other registers: those above it, and its declared aliases.
    pub fn effects(&mut self, reg: F::Reg) -> Rc<Effects> {
        if let Some(known) = self.effects.get(&reg) {
            return known.clone();
        }
        let (mut damage, mut fills) = (Damage::default(), Vec::new());
        for member in members(reg) {
            let Some(above) = behaviour::above(member) else { continue };
            let mut below = self.of_reg(above.holder);
            let mut cells = below.split_off(self.count(above.start));
            damage.lost.extend(&cells);
            cells.retain(|cell| !cell.is_hidden());
            let rule = behaviour::write(member);
            fills.extend(below.last().map(|&top| Fill { rule, top, cells }));
        }
        let shares_bits = |other: F::Reg| {
            other.storage().any(|a| reg.storage().any(|b| a.start < b.end && b.start < a.end))
        };
        for alias in reg.aliases().filter(|alias| !shares_bits(*alias)) {
            let is_through_a_part = alias.parts().any(|(_, part)| part.overlaps(reg));
            damage.lost.extend(self.own_cells(alias).into_iter().filter(|_| !is_through_a_part));
        }
        self.effects.entry(reg).or_insert(Rc::new(Effects { damage, fills })).clone()
    }

    /// What is lost of the storage that is `used`, if `clobbers` change.
    pub fn damage(&mut self, clobbers: &UnitSet<F>, used: &UnitSet<F>) -> Rc<Damage> {
        if let Some((_, known)) = self.damages.iter().find(|(units, _)| units == clobbers) {
            return known.clone();
        }
        let mut damage = Damage::default();
        for &reg in
            F::Reg::all().iter().filter(|reg| clobbers.overlaps(**reg) && used.overlaps(**reg))
        {
            let in_parts = |unit| reg.parts().any(|(_, part)| part.units().any(|own| own == unit));
            if !reg.units().any(|unit| clobbers.contains(unit) && !in_parts(unit)) {
                continue;
            }
            damage.lost.extend(self.own_cells(reg));
            damage.lost.extend(self.of_reg(reg).into_iter().filter(|cell| cell.is_hidden()));
            let is_saved = |sub: F::Reg| !clobbers.overlaps(sub) && behaviour::above(sub).is_some();
            if reg.sub_regs().any(|(_, sub)| is_saved(sub)) {
                damage.restored.extend(self.own_cells(reg));
            }
        }
        let damage = Rc::new(damage);
        self.damages.push((*clobbers, damage.clone()));
        damage
    }
}
