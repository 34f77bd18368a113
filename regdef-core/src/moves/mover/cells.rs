//! Registers, slots and constants as rows of equally wide cells.
//!
//! With a grain of 16 bits, `D1 <- stack[8..16]` is four cells of storage that want four cells of
//! the stack. Cells know nothing of the registers that they came from, so it costs nothing more to
//! cut a tuple up, or to join neighbours.

use crate::behaviour::{self, Above};
use crate::moves::{Slot, Source};
use crate::queries::internals::Tables;
use crate::queries::nesting::{has_hidden_bits, holds, share_bits, whole_and_subs};
use crate::tables::HasTables;
use crate::views::Stretches;
use crate::{Register, RegisterFile};
use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cell {
    /// The storage that starts at this bit address.
    Storage(u32),
    /// All the hidden bits that the register with this id has of its own.
    Hidden(u16),
    /// The stack, from this bit of the byte at this offset.
    Stack { offset: u32, bit: u8 },
    /// These bits.
    Constant(u32),
}

impl Cell {
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Hidden(_))
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant(_))
    }
}

/// The width of a cell: a power of two at which everything in a plan starts and ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grain(u32);

impl Grain {
    pub const COARSEST: Self = Self(32);

    pub fn bits(self) -> u32 {
        self.0
    }

    /// How many cells `bits` bits are.
    pub fn count(self, bits: u32) -> usize {
        (bits / self.0) as usize
    }

    pub fn fit_bits(&mut self, bits: u32) {
        self.0 = 1 << (self.0 | bits).trailing_zeros();
    }

    /// Fits `reg`, and whatever else a write of it changes.
    pub fn fit_reg<R: Register>(&mut self, reg: R) {
        let mut fit = |reg: R, start: u32| {
            let edges = Stretches::of(reg).fold(start, |all, it| all | it.address | it.len);
            self.fit_bits(edges);
        };
        fit(reg, 0);
        side_effects(reg, &mut fit);
        if reg.is_scalable() {
            reg.sub_regs().for_each(|(_, sub)| fit(sub, 0));
        }
    }

    pub fn fit<F: RegisterFile>(&mut self, operand: Source<F>) {
        match operand {
            Source::Reg(reg) => self.fit_reg(reg),
            Source::Slot(slot) => self.fit_bits((slot.offset | slot.bytes) << 3),
            Source::Constant(_) => {}
        }
    }

    fn visible<R: Register>(self, reg: R) -> impl Iterator<Item = Cell> {
        reg.storage().flat_map(move |range| range.step_by(self.0 as usize)).map(Cell::Storage)
    }

    /// The cells of `reg`, the lowest first. Hidden bits follow the visible ones that they go with.
    pub fn of_reg<R: Register>(self, reg: R) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.count(reg.bits()));
        cells.extend(self.visible(reg));
        if reg.is_scalable() {
            let mut holders = Vec::from_iter(whole_and_subs(reg).filter(|it| has_hidden_bits(*it)));
            // Where several end together, each goes before the wider ones.
            holders.sort_by_key(|holder| usize::MAX - holder.sub_regs().len());
            for holder in holders {
                let last = self.visible(holder).last();
                let at = cells.iter().position(|cell| Some(*cell) == last);
                cells.insert(at.map_or(cells.len(), |at| at + 1), Cell::Hidden(holder.id()));
            }
        }
        cells
    }

    /// The cells of the first `bits` bits from `offset` on, or of as many as have an offset.
    pub fn of_stack(self, offset: u32, bits: u32) -> Vec<Cell> {
        let cell = |at: u32| {
            Some(Cell::Stack { offset: offset.checked_add(at / 8)?, bit: (at % 8) as u8 })
        };
        (0..bits).step_by(self.0 as usize).map_while(cell).collect()
    }

    pub fn of_slot(self, slot: Slot) -> Vec<Cell> {
        self.of_stack(slot.offset, 8 * slot.bytes)
    }

    pub fn of_constant(self, constant: u128, bits: u32) -> Vec<Cell> {
        let mask = u32::MAX >> (32 - self.0);
        let cell = |at| Cell::Constant(constant.unbounded_shr(at) as u32 & mask);
        (0..bits).step_by(self.0 as usize).map(cell).collect()
    }

    /// The number that `cells` start with, and how many of them it takes. It has at most `bits`.
    pub fn constant_of(self, cells: &[Cell], bits: u32) -> (u128, usize) {
        let mut constant = 0;
        let mut len = 0;
        for (cell, at) in cells.iter().zip((0..bits).step_by(self.0 as usize)) {
            match *cell {
                Cell::Constant(0) => {}
                Cell::Constant(value) if at < 128 => constant |= u128::from(value) << at,
                _ => break,
            }
            len += 1;
        }
        (constant, len)
    }

    /// The cells outside `reg` that any write of it changes.
    pub fn spoiled_by<R: Register>(self, reg: R) -> Vec<Cell> {
        let mut spoiled = Vec::new();
        side_effects(reg, &mut |other, start| {
            let below = Vec::from_iter(self.visible(other).take(self.count(start)));
            spoiled.extend(self.of_reg(other).into_iter().filter(|cell| !below.contains(cell)));
        });
        if !spoiled.is_empty() {
            let own = self.of_reg(reg);
            spoiled.retain(|cell| !own.contains(cell));
        }
        spoiled
    }
}

/// Visits each other register that a write of `reg` changes, with the position from which it does.
pub(super) fn side_effects<R: Register>(reg: R, visit: &mut dyn FnMut(R, u32)) {
    for_each_above(reg, &mut |above| visit(above.holder, above.start));
    if has_declared_alias(reg) {
        // The parts of a declared alias are no aliases, so one with parts is not all lost.
        let is_lost = |alias: &R| alias.parts().len() == 0 && !share_bits(*alias, reg);
        reg.aliases().filter(is_lost).for_each(|alias| visit(alias, 0));
    }
}

pub(super) fn has_declared_alias<R: Register>(reg: R) -> bool {
    reg.units().any(|unit| unit.id() >= Tables::<R::File>::units().bit_holding_count())
}

/// A tuple is written member by member. The rule of a part of any other register is not in play.
fn for_each_above<R: Register>(reg: R, visit: &mut dyn FnMut(Above<R>)) {
    if let Some(above) = behaviour::above(reg) {
        return visit(above);
    }
    for (_, part) in reg.parts() {
        for_each_above(part, &mut |above| {
            if !holds(above.holder, reg) {
                visit(above);
            }
        });
    }
}

/// A value for every cell, which starts as the default. It is a hash table, which `alloc` lacks.
pub(super) struct CellMap<T> {
    entries: Vec<Option<(Cell, T)>>,
    len: usize,
}

impl<T: Copy + Default> CellMap<T> {
    pub fn with_capacity(len: usize) -> Self {
        Self { entries: vec![None; (2 * len + 2).next_power_of_two()], len: 0 }
    }

    /// Where `cell` is, or would go.
    fn position(&self, cell: Cell) -> usize {
        let key = match cell {
            Cell::Storage(number) | Cell::Constant(number) => number.into(),
            Cell::Hidden(reg) => 1 << 40 | u64::from(reg),
            Cell::Stack { offset, bit } => 1 << 41 | u64::from(offset) << 3 | u64::from(bit),
        };
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = (hash >> (64 - self.entries.len().ilog2())) as usize;
        while self.entries[at].is_some_and(|(other, _)| other != cell) {
            at = (at + 1) & (self.entries.len() - 1);
        }
        at
    }

    pub fn get(&self, cell: Cell) -> T {
        self.entries[self.position(cell)].map(|(_, value)| value).unwrap_or_default()
    }

    pub fn get_mut(&mut self, cell: Cell) -> &mut T {
        if 2 * self.len >= self.entries.len() {
            let larger = Self::with_capacity(2 * self.len);
            for (cell, value) in core::mem::replace(self, larger).entries.into_iter().flatten() {
                *self.get_mut(cell) = value;
            }
        }
        let at = self.position(cell);
        self.len += usize::from(self.entries[at].is_none());
        &mut self.entries[at].get_or_insert((cell, T::default())).1
    }
}
