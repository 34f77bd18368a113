//! Follows every path, and knows of each cell what it is sure to hold.
//!
//! A copy defines no new bits: its value is spelled in those of its sources. So a value is a row of
//! [`Bits`], and a use is right if each cell of its register is known to hold its own. Where paths
//! meet, a cell keeps what it holds along all of them.

use super::cells::{Cell, Cutter, members};
use super::extension::Promises;
use super::rules::whole;
use super::steps::{Bits, Known, constant_cells};
use super::{CheckError, CheckErrorKind};
use crate::{Allocation, Block, Constraint, Function, Inst, Kind, Machine, Operand, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use regdef::UnitSet;
use regdef::behaviour::is_tuple;
use regdef::moves::{Instruction, Side};
use regdef::prelude::*;

/// `None` stands for bits that nothing defines, which any will do for.
type Row = Vec<Option<Bits>>;

/// A register that steps read implicitly.
struct Implicit<F: RegisterFile> {
    reg: F::Reg,
    cells: Vec<Cell>,
    /// If a setup writes it, all that this writes.
    setup: Option<UnitSet<F>>,
    /// Whether only loads and stores read it, so that it says where the slots are.
    is_base: bool,
}

struct Prover<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    cutter: Cutter<F>,
    promises: Promises,
    rows: BTreeMap<Value, Row>,
    implicit: Vec<Implicit<F>>,
    /// Each instruction that a step has, and the cells that it reads implicitly.
    reads: Vec<(Instruction<F>, Vec<Cell>)>,
}

pub(super) fn check<F: RegisterFile>(
    machine: &Machine<F>,
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
) -> Result<(), CheckError> {
    let mut prover = Prover::new(machine, function, allocation);
    let mut at_entry = Known::default();
    for Implicit { reg, cells, setup, .. } in &prover.implicit {
        let is_unset = setup.is_some() && machine.unset_at_entry.overlaps(*reg);
        for &cell in cells {
            at_entry.add(cell, if is_unset { Bits::Unset } else { Bits::Expected(cell) });
        }
    }
    let mut at_start = BTreeMap::from([(Block(0), at_entry)]);
    let mut open = BTreeSet::from([Block(0)]);
    let mut ways_in = BTreeMap::<Block, usize>::new();
    for &to in (0..function.block_count() as u32).flat_map(|it| function.successors(Block(it))) {
        *ways_in.entry(to).or_default() += 1;
    }
    // What is known only ever shrinks, so a use that fails now fails in the end.
    while let Some(block) = open.pop_first() {
        let mut known = at_start[&block].clone();
        function.insts(block).try_for_each(|inst| prover.run(inst, &mut known))?;
        for (nth, &to) in function.successors(block).iter().enumerate() {
            let passed = function.arguments(block, nth).iter().zip(function.params(to));
            let passed = Vec::from_iter(passed.map(|(&argument, &param)| {
                (param, prover.copied(param, &[Operand::read(argument)]))
            }));
            let arriving = if ways_in[&to] == 1 {
                // Its parameters are only copies.
                prover.rows.extend(passed);
                known.clone()
            } else {
                prover.pass(&known, &passed)
            };
            let before = at_start.remove(&to);
            let after = before.as_ref().unwrap_or(&arriving).meet(&arriving);
            if before.as_ref() != Some(&after) {
                open.insert(to);
            }
            at_start.insert(to, after);
        }
    }
    Ok(())
}

impl<'a, F: RegisterFile> Prover<'a, F> {
    fn new(
        machine: &Machine<F>,
        function: &'a dyn Function<F>,
        allocation: &'a Allocation<F>,
    ) -> Self {
        let mode = machine.mode();
        let mut used = Vec::new();
        for step in allocation.steps() {
            used.extend(Some(step.by).filter(|by| !used.contains(by)));
        }
        let regs =
            BTreeSet::from_iter(used.iter().flat_map(|by| by.reads(mode).chain(by.implicit())));
        let cutter = Cutter::new(function, allocation, &regs);
        let implicit = regs.into_iter().map(|reg| {
            let readers = || {
                machine
                    .mover()
                    .instructions()
                    .filter(move |by| by.implicit().any(|read| read == reg))
            };
            Implicit {
                reg,
                cells: cutter.of_reg(reg),
                setup: readers().find(|by| by.setup().is_some()).map(|by| by.implicit().collect()),
                is_base: readers().all(|by| by.dst() == Side::Slot || by.src() == Side::Slot),
            }
        });
        let implicit = implicit.collect();
        let cells =
            |by: Instruction<F>| by.reads(mode).flat_map(|reg| cutter.of_reg(reg)).collect();
        let reads = used.into_iter().map(|by| (by, cells(by))).collect();
        let (promises, rows) = (Promises::of(function), BTreeMap::new());
        Self { function, allocation, cutter, promises, rows, implicit, reads }
    }

    fn run(&mut self, inst: Inst, known: &mut Known) -> Result<(), CheckError> {
        for step in self.allocation.before(inst) {
            let reads = self
                .reads
                .iter()
                .find(|(by, _)| *by == step.by)
                .map_or(&[][..], |(_, cells)| cells);
            known.step(step, reads, &mut self.cutter).map_err(|kind| CheckError {
                kind,
                inst,
                value: None,
            })?;
        }
        let operands = self.function.operands(inst);
        if self.function.kind(inst) != Kind::Plain {
            self.spell(inst, operands);
            return Ok(());
        }
        let regs = self.allocation.regs(inst);
        for (at, (operand, &reg)) in
            operands.iter().zip(regs).enumerate().filter(|it| !it.1.0.is_def())
        {
            // A definition of a part keeps the rest of what it is tied to.
            let is_kept =
                |def: &Operand<F>| def.constraint == Constraint::Tied(at) && def.part.is_some();
            let all = whole(self.function, operand, reg).filter(|_| operands.iter().any(is_kept));
            let (reg, part) = all.map_or((reg, operand.part), |all| (all, None));
            let value = Some(operand.value);
            self.read(known, reg, operand.value, part).map_err(|kind| CheckError {
                kind,
                inst,
                value,
            })?;
        }
        let clobbers = self.function.clobbers(inst);
        if let Some(clobbers) = clobbers {
            known.suffer(&self.cutter.damage(clobbers, self.allocation.used()));
        }
        let mut defined = UnitSet::<F>::EMPTY;
        for (operand, &reg) in operands.iter().zip(regs).filter(|(operand, _)| operand.is_def()) {
            let reg = whole(self.function, operand, reg).unwrap_or(reg);
            let cells =
                self.placed(operand.value, reg).into_iter().map(|(cell, bits)| (cell, vec![bits]));
            known.write(reg.into(), cells, &mut self.cutter);
            defined.insert(reg);
        }
        for Implicit { reg, cells, setup, is_base } in &self.implicit {
            let clobbers = clobbers.filter(|units| units.overlaps(*reg));
            let is_changed = clobbers.is_some() || defined.overlaps(*reg);
            // The function answers for what it leaves there, but a call leaves a setup undone.
            let is_unset = !defined.overlaps(*reg)
                && setup.zip(clobbers).is_some_and(|(own, all)| !all.is_subset(&own));
            for &cell in cells {
                known.retain(cell, |bits| {
                    *bits != Bits::Unset && !(is_unset && *bits == Bits::Expected(cell))
                });
                if is_unset {
                    known.add(cell, Bits::Unset);
                } else if is_changed || setup.is_none() && !is_base {
                    known.add(cell, Bits::Expected(cell));
                }
            }
        }
        Ok(())
    }

    /// Checks that `reg` has `value`, or its `part`.
    fn read(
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
            .filter(|fill| part.is_none() && self.promises.has(value, fill.rule));
        if promised.all(|fill| known.is_filled(fill, &self.cutter)) {
            Ok(())
        } else {
            Err(CheckErrorKind::NotExtended)
        }
    }

    /// The cells of `reg` in which `value` has bits that something defines, with those bits.
    fn placed(&mut self, value: Value, reg: F::Reg) -> Vec<(Cell, Bits)> {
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
    fn spell(&mut self, inst: Inst, operands: &[Operand<F>]) {
        for def in operands.iter().filter(|operand| operand.is_def()) {
            let mut row = self.copied(def.value, operands);
            if let Kind::Constant(constant) = self.function.kind(inst) {
                row =
                    constant_cells(constant, self.cutter.bits).take(row.len()).map(Some).collect();
            }
            self.rows.insert(def.value, row);
        }
    }

    /// The row of `value`, if it is made of the uses among `operands`.
    fn copied(&mut self, value: Value, operands: &[Operand<F>]) -> Row {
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
    fn pass(&self, known: &Known, passed: &[(Value, Row)]) -> Known {
        let mut heirs = BTreeMap::<Bits, Vec<Bits>>::new();
        let mut undefined = Vec::new();
        for &(value, ref row) in passed {
            for (position, bits) in row.iter().enumerate() {
                let list = bits.map_or(&mut undefined, |bits| heirs.entry(bits).or_default());
                list.push(Bits::Of { value, position });
            }
        }
        let params = BTreeSet::from_iter(passed.iter().map(|(param, _)| *param));
        let is_stale = |it: &Bits| matches!(it, Bits::Of { value, .. } if params.contains(value));
        let renamed = |held: &Vec<Bits>| {
            let inherited = held.iter().filter_map(|bits| heirs.get(bits)).flatten();
            held.iter().filter(|bits| !is_stale(bits)).chain(inherited).copied().collect()
        };
        let mut after = Known(known.0.iter().map(|(cell, held)| (*cell, renamed(held))).collect());
        // Any cell will do for bits that nothing defines.
        for &cell in self.cutter.all.iter().filter(|_| !undefined.is_empty()) {
            after.0.entry(cell).or_default().extend(&undefined);
        }
        after
    }
}
