//! What is known of each cell at one point, and what a step or a write does to that.

use super::CheckErrorKind;
use super::cells::{Cell, Cutter, Damage, Fill};
use crate::Value;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use regdef::behaviour::{Write, is_tuple};
use regdef::moves::{Place, Side, Slot, Source, Step};
use regdef::prelude::*;

/// Something that a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bits {
    /// The cell at this position of a plain definition or a parameter.
    Of {
        value: Value,
        position: usize,
    },
    Constant(u32),
    /// What a write leaves above a register, by the rule of that name. The sign is that of the cell
    /// below.
    Zeros,
    Ones,
    Sign,
    /// What steps that read this cell implicitly expect of it.
    Expected(Cell),
    /// The address of the slot with these two offsets, which fills a register.
    Address {
        offset: u32,
        scaled_offset: u32,
    },
    /// Nothing that the function can need, since a call has just returned.
    Unset,
}

impl Bits {
    fn address_of(Slot { offset, scaled_offset, .. }: Slot) -> Self {
        Self::Address { offset, scaled_offset }
    }

    fn of_rule(rule: Write) -> Self {
        match rule {
            Write::Zero => Self::Zeros,
            Write::Ones => Self::Ones,
            _ => Self::Sign,
        }
    }
}

/// What each cell is sure to hold. It may be several things, since a parameter is also its argument.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Known(pub BTreeMap<Cell, Vec<Bits>>);

impl Known {
    pub fn has(&self, cell: Cell, bits: Bits) -> bool {
        self.0.get(&cell).is_some_and(|held| held.contains(&bits))
    }

    pub fn add(&mut self, cell: Cell, bits: Bits) {
        if !self.has(cell, bits) {
            self.0.entry(cell).or_default().push(bits);
        }
    }

    /// Keeps what `cell` holds only if it `is_kept`.
    pub fn retain(&mut self, cell: Cell, is_kept: impl FnMut(&Bits) -> bool) {
        if let Some(held) = self.0.get_mut(&cell) {
            held.retain(is_kept);
        }
    }

    /// What holds on both ways.
    pub fn meet(&self, other: &Self) -> Self {
        let common = self.0.iter().filter_map(|(&cell, ours)| {
            let held = Vec::from_iter(ours.iter().copied().filter(|bits| other.has(cell, *bits)));
            (!held.is_empty()).then_some((cell, held))
        });
        Self(common.collect())
    }

    pub fn apply_damage(&mut self, damage: &Damage) {
        for &cell in &damage.lost {
            match damage.restored.contains(&cell) {
                true => {
                    self.retain(cell, |bits| matches!(bits, Bits::Zeros | Bits::Ones | Bits::Sign))
                }
                false => _ = self.0.remove(&cell),
            }
        }
    }

    fn constant(&self, cell: Cell) -> Option<u32> {
        self.0.get(&cell)?.iter().find_map(|bits| match bits {
            Bits::Constant(constant) => Some(*constant),
            _ => None,
        })
    }

    /// Adds what follows from a constant in `cell`, so that it meets a path on which a write's rule
    /// has left the same bits.
    fn infer_fills<F: RegisterFile>(&mut self, cell: Cell, cutter: &Cutter<F>) {
        let Some(constant) = self.constant(cell) else { return };
        let ones = u32::MAX >> (32 - cutter.bits);
        if constant == 0 {
            self.add(cell, Bits::Zeros);
        } else if constant == ones {
            self.add(cell, Bits::Ones);
        }
        let sign = if constant > ones / 2 { ones } else { 0 };
        if self.has(cutter.next(cell), Bits::Constant(sign)) {
            self.add(cutter.next(cell), Bits::Sign);
        }
    }

    /// Whether the cells of `fill` are as its rule says.
    pub fn is_filled<F: RegisterFile>(&self, fill: &Fill, cutter: &Cutter<F>) -> bool {
        let ones = u32::MAX >> (32 - cutter.bits);
        let sign = self.constant(fill.top).map(|top| if top > ones / 2 { ones } else { 0 });
        let constant = match fill.rule {
            Write::Zero => Some(0),
            Write::Ones => Some(ones),
            _ => sign,
        };
        fill.cells.iter().enumerate().all(|(nth, &cell)| {
            self.has(cell, Bits::of_rule(fill.rule))
                || constant.is_some_and(|constant| self.has(cell, Bits::Constant(constant)))
                || nth > 0 && self.has(cell, Bits::Sign)
        })
    }

    /// Writes `place`, and gives its `cells` what they are to hold. The rest of it is lost.
    pub fn write<F: RegisterFile>(
        &mut self,
        place: Place<F>,
        cells: impl IntoIterator<Item = (Cell, Vec<Bits>)>,
        cutter: &mut Cutter<F>,
    ) {
        for cell in cutter.of(place.into()) {
            self.0.remove(&cell);
            self.retain(cutter.next(cell), |bits| *bits != Bits::Sign);
        }
        if let Place::Reg(reg) = place {
            let effects = cutter.effects(reg);
            self.apply_damage(&effects.damage);
            for fill in &effects.fills {
                self.0
                    .extend(fill.cells.iter().map(|cell| (*cell, vec![Bits::of_rule(fill.rule)])));
            }
        }
        if !place.reg().is_some_and(|reg| reg.is_constant()) {
            self.0.extend(cells.into_iter().filter(|(_, held)| !held.is_empty()));
            for cell in cutter.of(place.into()) {
                self.infer_fills(cell, cutter);
            }
        }
    }

    /// Does `step`, which reads `implicit` too.
    pub fn step<F: RegisterFile>(
        &mut self,
        step: &Step<F>,
        implicit: &[Cell],
        cutter: &mut Cutter<F>,
    ) -> Result<(), CheckErrorKind> {
        let Step { dst, src, by, .. } = *step;
        if by.dst() == Side::Implicit {
            for cell in by.implicit().flat_map(|reg| cutter.of_reg(reg)) {
                if !self.has(cell, Bits::Unset) {
                    return Err(CheckErrorKind::Implicit);
                }
                self.add(cell, Bits::Expected(cell));
            }
            return Ok(());
        }
        if !implicit.iter().all(|cell| self.has(*cell, Bits::Expected(*cell))) {
            return Err(CheckErrorKind::Implicit);
        }
        if let Some(address) = step.slot().map(Bits::address_of) {
            if by.is_address() {
                if let Some(temporary) = step.temporary {
                    self.write(temporary.into(), [], cutter);
                }
                let cells = cutter.of(dst.into()).into_iter().map(|cell| (cell, vec![address]));
                self.write(dst, cells, cutter);
                return Ok(());
            }
            let mut cells = step.base.into_iter().flat_map(|base| cutter.of_reg(base));
            if !cells.all(|cell| self.has(cell, address)) {
                return Err(CheckErrorKind::Implicit);
            }
        }
        if let (Some(lanes), Some(lane), Place::Reg(dst), Source::Reg(src)) =
            (by.lanes(), step.lane, dst, src)
        {
            let held = |cells: Vec<Cell>| {
                Vec::from_iter(
                    cells.iter().map(|cell| self.0.get(cell).cloned().unwrap_or_default()),
                )
            };
            if lanes.are_written {
                let given = held(cutter.of_reg(src));
                self.0.extend(cutter.of_lanes(dst, lane, by.bits()).into_iter().zip(given));
            } else {
                let given = held(cutter.of_lanes(src, lane, by.bits()));
                self.write(dst.into(), cutter.of_reg(dst).into_iter().zip(given), cutter);
            }
            return Ok(());
        }
        let mut writes = vec![(dst, self.carried(step, dst, src, cutter))];
        if let Some(other) = src.place().filter(|_| by.is_swap()) {
            writes.push((other, self.carried(step, other, dst.into(), cutter)));
        }
        for (place, cells) in writes {
            if let Some(wider) =
                by.spoils().zip(place.reg()).and_then(|(class, reg)| class.starting_at(reg))
            {
                self.write(wider.into(), [], cutter);
            }
            self.write(place, cells, cutter);
        }
        Ok(())
    }

    /// What the cells of `dst` get, as `step` moves `src` there.
    fn carried<F: RegisterFile>(
        &self,
        step: &Step<F>,
        dst: Place<F>,
        src: Source<F>,
        cutter: &mut Cutter<F>,
    ) -> Vec<(Cell, Vec<Bits>)> {
        let by = step.by;
        if let Some(reg) = src.reg().filter(|reg| by.needs_extension(*reg))
            && !cutter.effects(reg).fills.iter().all(|fill| self.is_filled(fill, cutter))
        {
            return Vec::new();
        }
        let len = cutter.count(by.bits());
        let is_entire = |reg: Option<F::Reg>| {
            reg.is_some_and(|reg| reg.is_scalable() && reg.bits() == by.bits())
        };
        let [dsts, srcs] =
            [(dst.into(), by.dst()), (src, by.src())].map(|(operand, side)| match operand {
                Source::Reg(reg) if by.has_scalable_slot() => cutter.as_stored(reg),
                Source::Slot(_) if by.has_scalable_slot() => cutter.of(operand),
                // It takes a value of its class, unless it was given bits of its own.
                Source::Reg(reg) if is_tuple(reg) && by.is_by_member(side) => {
                    cutter.layout(reg, by.bits()).to_vec()
                }
                _ if is_entire(dst.reg()) && is_entire(src.reg()) => cutter.of(operand),
                _ => cutter.of(operand).into_iter().take(len).collect(),
            });
        let mut held = match src {
            Source::Constant(constant) => Vec::from_iter(
                constant_cells(constant, cutter.bits).take(len).map(|bits| vec![bits]),
            ),
            _ => srcs.iter().map(|cell| self.0.get(cell).cloned().unwrap_or_default()).collect(),
        };
        // The first cell has left the one whose sign it had.
        if let Some(first) = held.first_mut() {
            first.retain(|bits| *bits != Bits::Sign);
        }
        let mut cells = Vec::from_iter(dsts.into_iter().zip(held));
        if let Some(rule) = by.extension() {
            let rest = cutter.of(dst.into()).into_iter().skip(len).filter(|cell| !cell.is_hidden());
            cells.splice(..0, rest.map(|cell| (cell, vec![Bits::of_rule(rule)])));
        }
        cells
    }
}

/// `constant` in cells of `width` bits, without end.
pub(super) fn constant_cells(constant: u128, width: u32) -> impl Iterator<Item = Bits> + Clone {
    let mask = u32::MAX >> (32 - width);
    (0..).map(move |at| Bits::Constant(constant.unbounded_shr(at * width) as u32 & mask))
}
