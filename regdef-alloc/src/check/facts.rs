//! Follows every path, and knows of each cell what it is sure to hold.
//!
//! A copy defines no new bits: its value is spelled in those of its sources. So a value is a row of
//! [`Bits`], and a use is right if each cell of its register is known to hold its own. Where paths
//! meet, a cell keeps what it holds along all of them.

use super::cells::{Cell, Cutter, Damage};
use super::rules::whole;
use super::{CheckError, CheckErrorKind};
use crate::{Allocation, Block, Constraint, Function, Inst, Kind, Operand, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use regdef::moves::{Place, Source, Step};
use regdef::prelude::*;

/// As much of a value as a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Bits {
    /// The cell at this position of a plain definition or a parameter.
    Of {
        value: Value,
        position: usize,
    },
    Constant(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Holding {
    /// Several, since a parameter is also its argument.
    bits: Vec<Bits>,
    /// Whether it has the hidden bits that go with them, too.
    is_entire: bool,
}

type Known = BTreeMap<Cell, Holding>;

/// `None` stands for bits that nothing defines, which any will do for.
type Row = Vec<Option<Bits>>;

struct Prover<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    cutter: Cutter<F>,
    rows: BTreeMap<Value, Row>,
}

pub(super) fn check<F: RegisterFile>(
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
) -> Result<(), CheckError> {
    let cutter = Cutter::new(function, allocation);
    let mut prover = Prover { function, allocation, cutter, rows: BTreeMap::new() };
    let mut at_start = BTreeMap::from([(Block(0), Known::new())]);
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
            let arguments = function.arguments(block, nth);
            let arriving = if ways_in[&to] == 1 {
                // Its parameters are only copies.
                for (&argument, &param) in arguments.iter().zip(function.params(to)) {
                    prover.rows.insert(param, prover.row(argument, None));
                }
                known.clone()
            } else {
                prover.pass(&known, arguments, function.params(to))
            };
            let before = at_start.remove(&to);
            let after = before.as_ref().map_or_else(|| arriving.clone(), |it| meet(it, &arriving));
            if before.as_ref() != Some(&after) {
                open.insert(to);
            }
            at_start.insert(to, after);
        }
    }
    Ok(())
}

fn meet(one: &Known, other: &Known) -> Known {
    let common = one.iter().filter_map(|(cell, ours)| {
        let theirs = other.get(cell)?;
        let bits = Vec::from_iter(ours.bits.iter().copied().filter(|it| theirs.bits.contains(it)));
        let is_entire = ours.is_entire && theirs.is_entire;
        (!bits.is_empty()).then_some((*cell, Holding { bits, is_entire }))
    });
    common.collect()
}

impl<F: RegisterFile> Prover<'_, F> {
    fn run(&mut self, inst: Inst, known: &mut Known) -> Result<(), CheckError> {
        self.allocation.before(inst).iter().for_each(|step| self.step(step, known));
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
            if !self.holds(known, reg, &self.row(operand.value, part)) {
                let kind = CheckErrorKind::WrongValue;
                return Err(CheckError { kind, inst, value: Some(operand.value) });
            }
        }
        if let Some(clobbers) = self.function.clobbers(inst) {
            suffer(known, &self.cutter.damage(clobbers, self.allocation.used()));
        }
        for (operand, &reg) in operands.iter().zip(regs).filter(|(operand, _)| operand.is_def()) {
            let reg = whole(self.function, operand, reg).unwrap_or(reg);
            let row = self.row(operand.value, None).into_iter().flatten();
            let holdings = row.map(|bits| Some(Holding { bits: vec![bits], is_entire: true }));
            self.write(known, reg.into(), holdings.collect());
        }
        Ok(())
    }

    fn holds(&self, known: &Known, reg: F::Reg, row: &Row) -> bool {
        let needs_hidden_bits = reg.is_scalable() && self.cutter.count(reg.bits()) == row.len();
        self.cutter.of_reg(reg).iter().zip(row).all(|(cell, bits)| {
            bits.is_none_or(|bits| {
                let is_enough = |it: &Holding| it.is_entire || !needs_hidden_bits;
                known.get(cell).is_some_and(|it| it.bits.contains(&bits) && is_enough(it))
            })
        })
    }

    /// The bits of `value`, or of its `part`.
    fn row(&self, value: Value, part: Option<F::SubIdx>) -> Row {
        let class = self.function.class(value);
        let own = || {
            (0..self.cutter.count(class.bits())).map(|position| Some(Bits::Of { value, position }))
        };
        let row = self.rows.get(&value).cloned().unwrap_or_else(|| own().collect());
        let Some(idx) = part else { return row };
        self.cutter.positions(class, idx).into_iter().map(|it| *row.get(it)?).collect()
    }

    fn constant(&self, constant: u128, len: usize) -> impl Iterator<Item = Bits> + use<F> {
        let width = self.cutter.bits;
        let mask = u32::MAX >> (32 - width);
        (0..len as u32)
            .map(move |at| Bits::Constant(constant.unbounded_shr(at * width) as u32 & mask))
    }

    /// Spells the value of a copy or a constant. Its sources have been spelled on the way here.
    fn spell(&mut self, inst: Inst, operands: &[Operand<F>]) {
        for def in operands.iter().filter(|operand| operand.is_def()) {
            let class = self.function.class(def.value);
            let len = self.cutter.count(class.bits());
            let mut row = match self.function.kind(inst) {
                Kind::Constant(constant) => self.constant(constant, len).map(Some).collect(),
                _ => vec![None; len],
            };
            for source in operands.iter().filter(|operand| !operand.is_def()) {
                let positions = source
                    .at
                    .map_or_else(|| (0..len).collect(), |it| self.cutter.positions(class, it));
                for (position, bits) in
                    positions.into_iter().zip(self.row(source.value, source.part))
                {
                    row.get_mut(position).into_iter().for_each(|it| *it = bits);
                }
            }
            self.rows.insert(def.value, row);
        }
    }

    fn step(&mut self, step: &Step<F>, known: &mut Known) {
        let len = self.cutter.count(step.by.bits());
        let is_entire = |it| matches!(it, Source::<F>::Reg(reg) if reg.is_scalable() && reg.bits() == step.by.bits());
        let stays_entire = is_entire(step.src) && is_entire(step.dst.into());
        let read = |operand| match operand {
            Source::Constant(constant) => {
                let holding = |bits| Some(Holding { bits: vec![bits], is_entire: false });
                self.constant(constant, len).map(holding).collect()
            }
            _ => {
                let holdings =
                    self.cutter.of(operand).into_iter().take(len).map(|it| known.get(&it).cloned());
                let weaken =
                    |it: Holding| Holding { is_entire: it.is_entire && stays_entire, ..it };
                Vec::from_iter(holdings.map(|it| it.map(weaken)))
            }
        };
        let mut writes = vec![(step.dst, read(step.src))];
        if let (true, Source::Reg(other)) = (step.by.is_swap(), step.src) {
            writes.push((other.into(), read(step.dst.into())));
        }
        for (place, holdings) in writes {
            let wider = step.by.spoils().zip(place.reg()).and_then(|(it, reg)| it.starting_at(reg));
            wider.into_iter().for_each(|reg| self.write(known, reg.into(), Vec::new()));
            self.write(known, place, holdings);
        }
    }

    /// The first cells of `place` get `holdings`, and the rest are lost.
    fn write(&mut self, known: &mut Known, place: Place<F>, holdings: Vec<Option<Holding>>) {
        if let Place::Reg(reg) = place {
            suffer(known, &self.cutter.side_effects(reg));
        }
        let mut holdings = holdings.into_iter();
        for cell in self.cutter.of(place.into()) {
            match holdings.next().flatten() {
                Some(holding) if !place.reg().is_some_and(|reg| reg.is_constant()) => {
                    known.insert(cell, holding)
                }
                _ => known.remove(&cell),
            };
        }
    }

    /// What is known once `params` have become `arguments`, all at once.
    fn pass(&self, known: &Known, arguments: &[Value], params: &[Value]) -> Known {
        let mut heirs = BTreeMap::<Bits, Vec<Bits>>::new();
        let mut undefined = Vec::new();
        for (&argument, &value) in arguments.iter().zip(params) {
            for (position, bits) in self.row(argument, None).into_iter().enumerate() {
                let list = bits.map_or(&mut undefined, |bits| heirs.entry(bits).or_default());
                list.push(Bits::Of { value, position });
            }
        }
        let is_stale = |it: &Bits| matches!(it, Bits::Of { value, .. } if params.contains(value));
        let renamed = |holding: &Holding| {
            let kept = holding.bits.iter().filter(|it| !is_stale(it));
            let inherited = holding.bits.iter().filter_map(|it| heirs.get(it)).flatten();
            Holding { bits: kept.chain(inherited).copied().collect(), ..*holding }
        };
        let mut after = Known::from_iter(known.iter().map(|(cell, it)| (*cell, renamed(it))));
        // Any cell will do for bits that nothing defines.
        for &cell in self.cutter.all.iter().filter(|_| !undefined.is_empty()) {
            let nothing = Holding { bits: Vec::new(), is_entire: true };
            after.entry(cell).or_insert(nothing).bits.extend(&undefined);
        }
        after
    }
}

fn suffer(known: &mut Known, damage: &Damage) {
    damage.lost.iter().for_each(|cell| _ = known.remove(cell));
    for cell in &damage.shortened {
        known.get_mut(cell).into_iter().for_each(|holding| holding.is_entire = false);
    }
}
