//! Follows every path, and knows of each cell what it is sure to hold.
//!
//! A use is right if each cell of its register is known to hold its own [`Bits`]. Where paths meet, a
//! cell keeps what it holds along all of them.

use super::cells::{Cell, Cutter};
use super::extension::Exemptions;
use super::rows::Row;
use super::rules::{is_zero, whole};
use super::steps::{Bits, Known, constant_cells};
use super::wave::Lanes;
use super::{CheckError, CheckErrorKind};
use crate::{
    Allocation, Block, Constraint, Edit, Function, Inst, Kind, Location, Machine, Operand, Value,
};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use regdef::moves::{Instruction, Place};
use regdef::prelude::*;
use regdef::{UnitSet, behaviour};

/// A register that steps read implicitly.
struct Implicit<F: RegisterFile> {
    reg: F::Reg,
    cells: Vec<Cell>,
    /// If a setup writes it, all that this writes.
    setup: Option<UnitSet<F>>,
    /// Whether only loads and stores read it, so that it says where the slots are.
    is_base: bool,
}

pub(super) struct Prover<'a, F: RegisterFile> {
    pub machine: &'a Machine<F>,
    pub function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    /// Where each instruction is said to find the labelled values.
    locations: BTreeMap<Inst, Vec<&'a Location<F>>>,
    pub lanes: &'a Lanes<F>,
    /// The cells of the vector registers that the code names.
    pub vector_cells: BTreeSet<Cell>,
    pub cutter: Cutter<F>,
    pub exemptions: Exemptions,
    pub rows: BTreeMap<Value, Row>,
    implicit: Vec<Implicit<F>>,
    /// Each instruction that a step has, and the cells that it reads implicitly.
    reads: Vec<(Instruction<F>, Vec<Cell>)>,
}

pub(super) fn check<F: RegisterFile>(
    machine: &Machine<F>,
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
    lanes: &Lanes<F>,
) -> Result<(), CheckError> {
    let mut prover = Prover::new(machine, function, allocation, lanes);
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
    for &to in
        (0..function.block_count() as u32).flat_map(|block| function.successors(Block(block)))
    {
        *ways_in.entry(to).or_default() += 1;
    }
    // What is known only ever shrinks, so a use that fails now fails in the end.
    while let Some(block) = open.pop_first() {
        let mut known = at_start[&block].clone();
        for inst in function.insts(block) {
            prover.run(inst, &mut known)?;
        }
        for (nth, &to) in function.successors(block).iter().enumerate() {
            let passed = function.arguments(block, nth).iter().zip(function.params(to));
            let passed = Vec::from_iter(passed.map(|(&argument, &param)| {
                (param, prover.copied(param, &[Operand::read(argument)]))
            }));
            let arriving = if ways_in[&to] == 1 {
                // Its parameters are only copies.
                let mut known = known.clone();
                for (param, row) in passed {
                    prover.adopt(param, row, &mut known);
                }
                known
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
        machine: &'a Machine<F>,
        function: &'a dyn Function<F>,
        allocation: &'a Allocation<F>,
        lanes: &'a Lanes<F>,
    ) -> Self {
        let mode = machine.mode();
        let mut used = Vec::new();
        for step in allocation.steps() {
            if !used.contains(&step.by) {
                used.push(step.by);
            }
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
                is_base: readers().all(|by| by.has_slot()),
            }
        });
        let implicit = implicit.collect();
        let cells =
            |by: Instruction<F>| by.reads(mode).flat_map(|reg| cutter.of_reg(reg)).collect();
        let reads = used.into_iter().map(|by| (by, cells(by))).collect();
        let (exemptions, rows) = (Exemptions::of(function), BTreeMap::new());
        let mut locations = BTreeMap::<Inst, Vec<_>>::new();
        for location in allocation.locations() {
            for inst in location.insts.clone() {
                locations.entry(inst).or_default().push(location);
            }
        }
        let named = lanes.vector & *allocation.used();
        let vectors =
            F::Reg::all().iter().filter(|reg| named.overlaps(**reg) && !behaviour::is_tuple(**reg));
        let vector_cells = vectors.flat_map(|reg| cutter.of_reg(*reg)).collect();
        Self {
            machine,
            function,
            allocation,
            locations,
            lanes,
            vector_cells,
            cutter,
            exemptions,
            rows,
            implicit,
            reads,
        }
    }

    fn run(&mut self, inst: Inst, known: &mut Known) -> Result<(), CheckError> {
        for edit in self.allocation.edits(inst) {
            self.edit(edit, known).map_err(|kind| CheckError { kind, inst, value: None })?;
        }
        for location in self.locations.get(&inst).cloned().unwrap_or_default() {
            if !self.is_at(known, location) {
                return Err(CheckError {
                    kind: CheckErrorKind::Location,
                    inst,
                    value: Some(location.value),
                });
            }
        }
        if self.lanes.rejoins.contains(&inst) {
            // The lanes that have waited have an older copy of a scalar than the wave.
            for &cell in &self.vector_cells {
                known.retain(cell, |bits| self.is_vector(*bits) != Some(false));
            }
        }
        let operands = self.function.operands(inst);
        match self.function.kind(inst) {
            Kind::Plain => {}
            Kind::Rematerialisable => return Ok(()),
            Kind::Copy | Kind::Constant(_) => {
                self.spell(inst, operands, known);
                return Ok(());
            }
        }
        let places = self.allocation.places(inst);
        for (at, (operand, place)) in operands.iter().zip(places.clone()).enumerate() {
            let verdict = match place {
                _ if operand.is_def() => Ok(()),
                Place::Reg(reg) if !reg.is_constant() && !is_zero(self.machine, reg) => {
                    // A definition of a part keeps the rest of what it is tied to.
                    let is_kept = |def: &Operand<F>| {
                        def.constraint == Constraint::Tied(at) && def.part.is_some()
                    };
                    let all =
                        whole(self.function, operand, reg).filter(|_| operands.iter().any(is_kept));
                    let (reg, part) = all.map_or((reg, operand.part), |all| (all, None));
                    self.read(known, reg, operand.value, part)
                }
                _ if operand.part.is_none() && self.holds(known, place.into(), operand.value) => {
                    Ok(())
                }
                _ => Err(CheckErrorKind::WrongValue),
            };
            verdict.map_err(|kind| CheckError { kind, inst, value: Some(operand.value) })?;
        }
        let clobbers = self.function.clobbers(inst);
        if let Some(clobbers) = clobbers {
            known.apply_damage(&self.cutter.damage(clobbers, self.allocation.used()));
        }
        let mut defined = UnitSet::<F>::EMPTY;
        for (operand, mut place) in
            operands.iter().zip(places).filter(|(operand, _)| operand.is_def())
        {
            if let Place::Reg(reg) = &mut place {
                *reg = whole(self.function, operand, *reg).unwrap_or(*reg);
                defined.insert(*reg);
            }
            self.define(operand.value, place, known);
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

    fn edit(&mut self, edit: Edit<F>, known: &mut Known) -> Result<(), CheckErrorKind> {
        match edit {
            Edit::Step(step) => {
                let reads = self.reads.iter().find(|(by, _)| *by == step.by);
                known.step(&step, reads.map_or(&[][..], |(_, cells)| cells), &mut self.cutter)?;
                // The first active lane may not be one that a scalar was ever copied to.
                if step.by.is_lossy() && !self.lanes.has_one_mask {
                    for cell in self.cutter.of(step.dst.into()) {
                        known.retain(cell, |bits| self.is_vector(*bits) == Some(true));
                    }
                }
                Ok(())
            }
            Edit::Rematerialise { inst, reg } => {
                self.define(self.function.operands(inst)[0].value, reg.into(), known);
                Ok(())
            }
        }
    }

    fn define(&mut self, value: Value, place: Place<F>, known: &mut Known) {
        if let Some(reg) = place.reg().filter(|reg| reg.is_constant()) {
            // What is written there is lost, so the value is the register's own.
            let bits =
                constant_cells(behaviour::reset(reg).to_u128().unwrap_or(0), self.cutter.bits);
            let len = self.cutter.layout(reg, self.function.class(value).bits()).len();
            self.rows.insert(value, bits.clone().take(len).map(Some).collect());
            for (cell, bits) in self.cutter.of_reg(reg).into_iter().zip(bits) {
                known.add(cell, bits);
            }
            return;
        }
        let cells = match place {
            Place::Reg(reg) => self.placed(value, reg),
            Place::Slot(slot) => self.stored(value, slot).unwrap_or_default(),
        };
        known.write(
            place,
            cells.into_iter().map(|(cell, bits)| (cell, vec![bits])),
            &mut self.cutter,
        );
    }
}
