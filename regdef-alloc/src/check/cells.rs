//! Cuts the registers and the stack into cells, so finely that nothing is ever a part of one.

use super::rules::insts;
use crate::{Allocation, Function, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec::Vec;
use regdef::moves::Source;
use regdef::prelude::*;
use regdef::{UnitSet, behaviour};

/// The address of a cell's lowest bit. The stack's follow those of all registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell(u64);

const STACK: u64 = 1 << 32;

/// What some clobbers do.
#[derive(Default)]
pub(super) struct Damage {
    pub lost: BTreeSet<Cell>,
    /// These keep their visible bits, but not the hidden ones that go with them.
    pub shortened: BTreeSet<Cell>,
}

pub(super) struct Cutter<F: RegisterFile> {
    /// The width of a cell.
    pub bits: u32,
    /// Every cell that an operand or a step names.
    pub all: BTreeSet<Cell>,
    damages: Vec<(UnitSet<F>, Rc<Damage>)>,
    side_effects: BTreeMap<F::Reg, Rc<Damage>>,
}

impl<F: RegisterFile> Cutter<F> {
    pub fn new(function: &dyn Function<F>, allocation: &Allocation<F>) -> Self {
        let mut edges = 32;
        let mut regs = BTreeSet::new();
        for step in allocation.steps() {
            edges |= step.by.bits();
            for operand in [step.dst.into(), step.src] {
                match operand {
                    Source::Reg(reg) => _ = regs.insert(reg),
                    Source::Slot(slot) => edges |= (slot.offset | slot.bytes) << 3,
                    Source::Constant(_) => {}
                }
            }
        }
        for inst in insts(function) {
            regs.extend(allocation.regs(inst));
            let parts = function.operands(inst).iter().flat_map(|it| [it.part, it.at]).flatten();
            edges =
                parts.flat_map(|idx| idx.ranges()).fold(edges, |all, it| all | it.start | it.end);
        }
        for value in (0..function.value_count() as u32).map(Value) {
            edges |= function.class(value).bits();
        }
        edges =
            regs.iter().flat_map(|it| it.storage()).fold(edges, |all, it| all | it.start | it.end);
        let mut cutter = Self {
            bits: 1 << edges.trailing_zeros(),
            all: BTreeSet::new(),
            damages: Vec::new(),
            side_effects: BTreeMap::new(),
        };
        let written = allocation.steps().iter().map(|step| step.dst.into());
        cutter.all =
            written.chain(regs.into_iter().map(Source::Reg)).flat_map(|it| cutter.of(it)).collect();
        cutter
    }

    pub fn count(&self, bits: u32) -> usize {
        (bits / self.bits) as usize
    }

    pub fn of_reg(&self, reg: F::Reg) -> Vec<Cell> {
        self.touched(reg.storage().flatten())
    }

    pub fn of(&self, operand: Source<F>) -> Vec<Cell> {
        match operand {
            Source::Reg(reg) => self.of_reg(reg),
            Source::Slot(slot) => {
                let addresses = 8 * u64::from(slot.offset)..8 * slot.end();
                addresses.step_by(self.bits as usize).map(|it| Cell(STACK + it)).collect()
            }
            Source::Constant(_) => Vec::new(),
        }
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
            reg.storage().flatten().filter(|bit| !in_parts.iter().any(|it| it.contains(bit))),
        )
    }

    /// For each cell of the part at `idx` of a member of `class`, its position in the member.
    pub fn positions(&self, class: F::Class, idx: F::SubIdx) -> Vec<usize> {
        let pairs = class.members().iter().filter_map(|reg| Some((*reg, reg.sub_reg(idx)?)));
        let position = |whole: F::Reg, cell| self.of_reg(whole).iter().position(|it| *it == cell);
        let all = pairs.take(1).flat_map(|(whole, part)| {
            self.of_reg(part).into_iter().filter_map(move |cell| position(whole, cell))
        });
        all.collect()
    }

    /// What a write of `reg` does to other registers: those above it, and its declared aliases.
    pub fn side_effects(&mut self, reg: F::Reg) -> Rc<Damage> {
        if let Some(known) = self.side_effects.get(&reg) {
            return known.clone();
        }
        let mut damage = Damage::default();
        let family = Vec::from_iter(reg.sub_regs().map(|(_, sub)| sub).chain([reg]));
        for &written in &family {
            let Some(above) = behaviour::above(written) else { continue };
            // Where a wider part of the same holder is written too, its rule is the one that counts.
            let is_inner = |it: &F::Reg| {
                it.has_sub_reg(written) && (*it == above.holder || above.holder.has_sub_reg(*it))
            };
            if !family.iter().any(is_inner) {
                damage.lost.extend(
                    self.touched(above.holder.storage().flatten().skip(above.start as usize)),
                );
                damage.shortened.extend(self.of_reg(above.holder));
            }
        }
        let shares_bits = |other: F::Reg| {
            other.storage().any(|a| reg.storage().any(|b| a.start < b.end && b.start < a.end))
        };
        for alias in reg.aliases().filter(|alias| !shares_bits(*alias)) {
            let is_through_a_part = alias.parts().any(|(_, part)| part.overlaps(reg));
            damage.lost.extend(self.own_cells(alias).into_iter().filter(|_| !is_through_a_part));
        }
        self.side_effects.entry(reg).or_insert(Rc::new(damage)).clone()
    }

    /// What is lost of the storage that is `used`, if `clobbers` change.
    pub fn damage(&mut self, clobbers: &UnitSet<F>, used: &UnitSet<F>) -> Rc<Damage> {
        if let Some((_, known)) = self.damages.iter().find(|(units, _)| units == clobbers) {
            return known.clone();
        }
        let mut damage = Damage::default();
        for &reg in F::Reg::all().iter().filter(|it| clobbers.overlaps(**it) && used.overlaps(**it))
        {
            let in_parts = |unit| reg.parts().any(|(_, part)| part.units().any(|it| it == unit));
            if !reg.units().any(|unit| clobbers.contains(unit) && !in_parts(unit)) {
                continue;
            }
            damage.lost.extend(self.own_cells(reg));
            damage.shortened.extend(self.of_reg(reg).into_iter().filter(|_| reg.is_scalable()));
        }
        let damage = Rc::new(damage);
        self.damages.push((*clobbers, damage.clone()));
        damage
    }
}
