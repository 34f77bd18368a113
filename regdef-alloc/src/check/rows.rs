//! Says which bits a value has, and where a register or a slot keeps them.
//!
//! A copy defines no new bits: its value is spelled in those of its sources. So a value is a row of
//! [`Bits`].

use super::CheckErrorKind;
use super::cells::{Cell, members};
use super::facts::Prover;
use super::rules::is_zero;
use super::steps::{Bits, Known, constant_cells};
use crate::{Inst, Kind, Location, Operand, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use regdef::behaviour::{self, is_tuple};
use regdef::moves::{Slot, Source};
use regdef::prelude::*;

/// `None` stands for bits that nothing defines, which any will do for.
pub(super) type Row = Vec<Option<Bits>>;

impl<F: RegisterFile> Prover<'_, F> {
    /// Whether `place` has all of `value`, whatever lies above it.
    pub(super) fn holds(&mut self, known: &Known, place: Source<F>, value: Value) -> bool {
        let constant = match place {
            Source::Constant(bits) => Some(bits),
            Source::Reg(reg) if is_zero(self.machine, reg) => Some(0),
            Source::Reg(reg) if reg.is_constant() => behaviour::reset(reg).to_u128(),
            _ => None,
        };
        if let Some(constant) = constant {
            let mut cells =
                self.row(value).into_iter().zip(constant_cells(constant, self.cutter.bits));
            return cells.all(|(bits, given)| bits.is_none_or(|bits| bits == given));
        }
        let wanted = match place {
            Source::Reg(reg) => Some(self.placed(value, reg))
                .filter(|_| reg.bits() >= self.function.class(value).bits()),
            Source::Slot(slot) => self.stored(value, slot),
            Source::Constant(_) => None,
        };
        wanted.is_some_and(|cells| cells.iter().all(|(cell, bits)| known.has(*cell, *bits)))
    }

    /// Whether a value, or its part, is where `location` says.
    pub(super) fn is_at(&mut self, known: &Known, location: &Location<F>) -> bool {
        let Location { value, place, part, lane, .. } = *location;
        if (part, lane) == (None, None) {
            return self.holds(known, place, value);
        }
        let Some((whole, sub)) = self.sample(value, part) else { return false };
        let placed = BTreeMap::from_iter(self.placed(value, whole));
        let own = match place {
            Source::Slot(slot) if slot.is_scalable => self.cutter.as_stored(sub),
            _ => self.cutter.of_reg(sub),
        };
        let cells = match (place, lane) {
            (Source::Reg(reg), Some(lane)) => self.cutter.of_lanes(reg, lane, sub.bits()),
            _ => self.cutter.of(place),
        };
        cells.len() >= own.len()
            && cells
                .into_iter()
                .zip(own)
                .all(|(cell, its)| placed.get(&its).is_none_or(|bits| known.has(cell, *bits)))
    }

    /// Whether `bits` are those of a vector value, if they are a value's.
    pub(super) fn is_vector(&self, bits: Bits) -> Option<bool> {
        let Bits::Of { value, .. } = bits else { return None };
        Some(self.lanes.is_vector(self.function, value))
    }

    /// Gives `value` its `row`. Where that crosses between scalar and vector, its bits are new ones: a
    /// lane keeps what it was given, though the wave goes on to give the scalar another value.
    pub(super) fn adopt(&mut self, value: Value, mut row: Row, known: &mut Known) {
        let is_vector = self.lanes.is_vector(self.function, value);
        for (position, bits) in row.iter_mut().enumerate() {
            let Some(old) = bits.take_if(|bits| self.is_vector(*bits) == Some(!is_vector)) else {
                continue;
            };
            let new = *bits.insert(Bits::Of { value, position });
            let is_of_its_kind =
                |cell: &Cell| !is_vector || cell.is_on_stack() || self.vector_cells.contains(cell);
            for (_, held) in known.0.iter_mut().filter(|(cell, held)| {
                held.contains(&old) && !held.contains(&new) && is_of_its_kind(cell)
            }) {
                held.push(new);
            }
        }
        self.rows.insert(value, row);
    }

    fn row(&mut self, value: Value) -> Row {
        self.copied(value, &[Operand::read(value)])
    }

    /// The cells of `slot` in which `value` has bits that something defines, unless it is too small.
    /// The bits that it has in each member of a tuple start at a byte.
    pub(super) fn stored(&mut self, value: Value, slot: Slot) -> Option<Vec<(Cell, Bits)>> {
        let (reg, _) = self.sample(value, None)?;
        let placed = BTreeMap::from_iter(self.placed(value, reg));
        let layout = self.cutter.layout(reg, self.function.class(value).bits());
        let mut row = Row::new();
        for member in members(reg) {
            let cells = match slot.is_scalable {
                true => self.cutter.as_stored(member),
                false => self.cutter.of_reg(member),
            };
            let cells = cells.into_iter().filter(|cell| layout.contains(cell));
            row.resize(row.len().next_multiple_of(self.cutter.count(8).max(1)), None);
            row.extend(cells.map(|cell| placed.get(&cell).copied()));
        }
        let cells = self.cutter.of(slot.into());
        let fits = row.len() <= cells.len();
        fits.then(|| {
            cells.into_iter().zip(row).filter_map(|(cell, bits)| Some((cell, bits?))).collect()
        })
    }

    /// Checks that `reg` has `value`, or its `part`.
    pub(super) fn read(
        &mut self,
        known: &Known,
        reg: F::Reg,
        value: Value,
        part: Option<F::SubIdx>,
    ) -> Result<(), CheckErrorKind> {
        let wanted = match part {
            None => self.placed(value, reg),
            Some(_) => {
                let (whole, sub) = self.sample(value, part).ok_or(CheckErrorKind::Constraint)?;
                let in_whole = BTreeMap::from_iter(self.placed(value, whole));
                let pairs = self.cutter.of_reg(reg).into_iter().zip(self.cutter.of_reg(sub));
                pairs.filter_map(|(cell, its)| Some((cell, *in_whole.get(&its)?))).collect()
            }
        };
        if !wanted.iter().all(|(cell, bits)| known.has(*cell, *bits)) {
            return Err(CheckErrorKind::WrongValue);
        }
        let effects = self.cutter.effects(reg);
        let mut promised = effects
            .fills
            .iter()
            .filter(|fill| part.is_none() && self.exemptions.has(value, fill.rule));
        if promised.all(|fill| known.is_filled(fill, &self.cutter)) {
            Ok(())
        } else {
            Err(CheckErrorKind::NotExtended)
        }
    }

    /// The cells of `reg` in which `value` has bits that something defines, with those bits.
    pub(super) fn placed(&mut self, value: Value, reg: F::Reg) -> Vec<(Cell, Bits)> {
        let cells = self.cutter.layout(reg, self.function.class(value).bits());
        let bits = |position: usize| match self.rows.get(&value) {
            Some(row) => row.get(position).copied().flatten(),
            None => Some(Bits::Of { value, position }),
        };
        cells
            .iter()
            .enumerate()
            .filter_map(|(position, cell)| Some((*cell, bits(position)?)))
            .collect()
    }

    /// A member of the class of `value` that has `part`, and that part or else itself.
    fn sample(&self, value: Value, part: Option<F::SubIdx>) -> Option<(F::Reg, F::Reg)> {
        let mut members = self.function.class(value).members().iter();
        members.find_map(|&reg| Some((reg, part.map_or(Some(reg), |idx| reg.sub_reg(idx))?)))
    }

    /// Spells the value of a copy or a constant. Its sources have been spelled on the way here.
    pub(super) fn spell(&mut self, inst: Inst, operands: &[Operand<F>], known: &mut Known) {
        for def in operands.iter().filter(|operand| operand.is_def()) {
            let mut row = self.copied(def.value, operands);
            if let Kind::Constant(constant) = self.function.kind(inst) {
                row =
                    constant_cells(constant, self.cutter.bits).take(row.len()).map(Some).collect();
            }
            self.adopt(def.value, row, known);
        }
    }

    /// The row of `value`, if it is made of the uses among `operands`.
    pub(super) fn copied(&mut self, value: Value, operands: &[Operand<F>]) -> Row {
        let bits = self.function.class(value).bits();
        let len =
            self.sample(value, None).map_or(0, |(reg, _)| self.cutter.layout(reg, bits).len());
        let mut row = vec![None; len];
        for source in operands.iter().filter(|operand| !operand.is_def()) {
            let sides = [(value, source.at), (source.value, source.part)];
            let [Some(dst), Some(src)] = sides.map(|(value, part)| self.sample(value, part)) else {
                continue;
            };
            let is_spread = |(value, (whole, _)): (Value, (F::Reg, F::Reg))| {
                is_tuple(whole) && whole.bits() > self.function.class(value).bits()
            };
            // Members go to members if either side has bits in each. Otherwise the low bits go.
            let mut pairs = vec![(dst.1, src.1)];
            if [(value, dst), (source.value, src)].into_iter().any(is_spread)
                && members(dst.1).len() == members(src.1).len()
            {
                pairs = members(dst.1).into_iter().zip(members(src.1)).collect();
            }
            let dst_cells = self.cutter.layout(dst.0, bits);
            let src_cells = self.cutter.layout(src.0, self.function.class(source.value).bits());
            let given = BTreeMap::from_iter(self.placed(source.value, src.0));
            for ((to, from), is_hidden) in
                pairs.into_iter().flat_map(|pair| [(pair, false), (pair, true)])
            {
                let [to, from] = [to, from].map(|reg| {
                    self.cutter
                        .of_reg(reg)
                        .into_iter()
                        .filter(move |cell| cell.is_hidden() == is_hidden)
                });
                let positions = to.filter_map(|cell| dst_cells.iter().position(|its| *its == cell));
                for (position, cell) in positions.zip(from.filter(|cell| src_cells.contains(cell)))
                {
                    if let Some(place) = row.get_mut(position) {
                        *place = given.get(&cell).copied();
                    }
                }
            }
        }
        row
    }

    /// What is known once each parameter has become its row, all at once.
    pub(super) fn pass(&self, known: &Known, passed: &[(Value, Row)]) -> Known {
        let mut heirs = BTreeMap::<Bits, Vec<Bits>>::new();
        let mut undefined = Vec::new();
        for &(value, ref row) in passed {
            for (position, bits) in row.iter().enumerate() {
                let list = bits.map_or(&mut undefined, |bits| heirs.entry(bits).or_default());
                list.push(Bits::Of { value, position });
            }
        }
        let params = BTreeSet::from_iter(passed.iter().map(|(param, _)| *param));
        let is_stale =
            |bits: &Bits| matches!(bits, Bits::Of { value, .. } if params.contains(value));
        let renamed = |held: &Vec<Bits>| {
            let inherited = held.iter().filter_map(|bits| heirs.get(bits)).flatten();
            held.iter().filter(|bits| !is_stale(bits)).chain(inherited).copied().collect()
        };
        let mut after = Known(known.0.iter().map(|(cell, held)| (*cell, renamed(held))).collect());
        // Any cell will do for bits that nothing defines.
        if !undefined.is_empty() {
            for &cell in &self.cutter.all {
                after.0.entry(cell).or_default().extend(&undefined);
            }
        }
        after
    }
}
