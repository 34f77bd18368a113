//! Runs a function twice: on its values, and as it was allocated, on a `State` with a stack.
//!
//! A plain instruction has no meaning but this: what it writes, and where it branches, is a hash of
//! all that it and those before it have read.

use crate::support::stack::Stacked;
use regdef::State;
use regdef::moves::Place;
use regdef::prelude::*;
use regdef_alloc::{
    Allocation, Block, Constraint, Edit, Function, Inst, Kind, Listing, Operand, Value,
};
use std::collections::{BTreeMap, BTreeSet};

/// A function may loop for ever.
const MOST_BLOCKS: usize = 24;

/// What a run keeps its values in.
trait Memory<F: RegisterFile> {
    /// Does what comes before `inst`, and all of it unless it is plain.
    fn prepare(&mut self, inst: Inst);
    /// With `is_whole`, all of the value, though the operand names a part.
    fn read(&self, inst: Inst, position: usize, is_whole: bool) -> Vec<u8>;
    fn clobber(&mut self, inst: Inst);
    fn write(&mut self, inst: Inst, position: usize, bytes: &[u8]);
    fn pass(&mut self, arguments: &[Value], params: &[Value]);
}

/// The hash after each plain instruction.
fn trace<F: RegisterFile>(
    function: &dyn Function<F>,
    memory: &mut dyn Memory<F>,
    seed: u64,
) -> Vec<(Inst, u64)> {
    let mix = |hash: u64, byte: u8| {
        (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    };
    let mut trace = Vec::new();
    let mut hash = seed;
    let mut undefined = BTreeSet::new();
    let mut block = Block(0);
    for _ in 0..MOST_BLOCKS {
        for inst in function.insts(block) {
            memory.prepare(inst);
            if let (Kind::Copy, [def]) = (function.kind(inst), function.operands(inst)) {
                undefined.insert(def.value);
            }
            if function.kind(inst) != Kind::Plain {
                continue;
            }
            let operands = function.operands(inst);
            for at in (0..operands.len()).filter(|at| !operands[*at].is_def()) {
                let keeps =
                    |def: &Operand<F>| def.constraint == Constraint::Tied(at) && def.part.is_some();
                if !undefined.contains(&operands[at].value) {
                    hash = memory
                        .read(inst, at, operands.iter().any(keeps))
                        .into_iter()
                        .fold(hash, mix);
                }
            }
            memory.clobber(inst);
            for (at, def) in operands.iter().enumerate().filter(|(_, it)| it.is_def()) {
                let byte = |_| {
                    hash = mix(hash, 1);
                    hash as u8
                };
                memory.write(
                    inst,
                    at,
                    &Vec::from_iter((0..function.class(def.value).bits() / 8).map(byte)),
                );
            }
            hash = mix(hash, 0);
            trace.push((inst, hash));
        }
        let successors = function.successors(block);
        let Some(nth) = (hash as usize >> 8).checked_rem(successors.len()) else { break };
        memory.pass(function.arguments(block, nth), function.params(successors[nth]));
        block = successors[nth];
    }
    trace
}

/// What a rematerialisable instruction gives.
fn made_by<F: RegisterFile>(function: &dyn Function<F>, inst: Inst) -> Vec<u8> {
    let bytes = function.class(function.operands(inst)[0].value).bits() / 8;
    (0..bytes).map(|at| (inst.0 * 37 + at * 11 + 1) as u8).collect()
}

struct Interpreter<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    values: BTreeMap<Value, Vec<u8>>,
    /// Where parts are taken and put together.
    bench: State<F>,
}

impl<F: RegisterFile> Interpreter<'_, F> {
    /// A register of the class of `value` that has `idx`, and that part.
    fn sample(&self, value: Value, idx: F::SubIdx) -> (F::Reg, F::Reg) {
        let mut members = self.function.class(value).members().iter();
        members.find_map(|reg| Some((*reg, reg.sub_reg(idx)?))).unwrap()
    }

    fn part(&self, value: Value, part: Option<F::SubIdx>) -> Vec<u8> {
        let Some(idx) = part else { return self.values[&value].clone() };
        let (whole, part) = self.sample(value, idx);
        let mut bench = self.bench.clone();
        let mut bytes = vec![0; idx.bits() as usize / 8];
        bench.write(whole, &self.values[&value]).unwrap();
        bench.read(part, &mut bytes).unwrap();
        bytes
    }
}

impl<F: RegisterFile> Memory<F> for Interpreter<'_, F> {
    fn prepare(&mut self, inst: Inst) {
        let kind = self.function.kind(inst);
        let Some((def, uses)) =
            self.function.operands(inst).split_first().filter(|_| kind != Kind::Plain)
        else {
            return;
        };
        let mut bytes = match kind {
            Kind::Constant(bits) => bits.to_le_bytes().to_vec(),
            Kind::Rematerialisable => made_by(self.function, inst),
            _ => Vec::new(),
        };
        bytes.resize(self.function.class(def.value).bits() as usize / 8, 0);
        for source in uses {
            let read = self.part(source.value, source.part);
            match source.at.map(|idx| self.sample(def.value, idx)) {
                Some((whole, part)) => {
                    self.bench.write(whole, &bytes).unwrap();
                    self.bench.write(part, &read).unwrap();
                    self.bench.read(whole, &mut bytes).unwrap();
                }
                None => bytes = read,
            }
        }
        self.values.insert(def.value, bytes);
    }

    fn read(&self, inst: Inst, position: usize, is_whole: bool) -> Vec<u8> {
        let operand = self.function.operands(inst)[position];
        self.part(operand.value, operand.part.filter(|_| !is_whole))
    }

    fn clobber(&mut self, _: Inst) {}

    fn write(&mut self, inst: Inst, position: usize, bytes: &[u8]) {
        self.values.insert(self.function.operands(inst)[position].value, bytes.to_vec());
    }

    fn pass(&mut self, arguments: &[Value], params: &[Value]) {
        let passed = Vec::from_iter(arguments.iter().map(|value| self.values[value].clone()));
        self.values.extend(params.iter().copied().zip(passed));
    }
}

struct Processor<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    allocation: &'a Allocation<F>,
    machine: Stacked<F>,
    /// The registers that the code uses, and that have bits which are in no part.
    leaves: Vec<F::Reg>,
}

impl<F: RegisterFile> Processor<'_, F> {
    fn place(&self, inst: Inst, position: usize) -> Place<F> {
        self.allocation.places(inst).nth(position).unwrap()
    }

    fn whole(&self, inst: Inst, position: usize) -> Place<F> {
        let operand = self.function.operands(inst)[position];
        let class = self.function.class(operand.value);
        match (self.place(inst, position), operand.part) {
            (Place::Reg(reg), Some(idx)) => reg.matching_super_reg(idx, class).unwrap().into(),
            (place, _) => place,
        }
    }
}

impl<F: RegisterFile> Memory<F> for Processor<'_, F> {
    fn prepare(&mut self, inst: Inst) {
        for edit in self.allocation.edits(inst) {
            match edit {
                Edit::Step(step) => self.machine.run(&step),
                Edit::Rematerialise { inst, reg } => {
                    self.machine.write(reg.into(), &made_by(self.function, inst));
                }
                other => unreachable!("{other:?}"),
            }
        }
    }

    fn read(&self, inst: Inst, position: usize, is_whole: bool) -> Vec<u8> {
        let operand = self.function.operands(inst)[position];
        match operand.part.filter(|_| !is_whole) {
            Some(idx) => self.machine.read(self.place(inst, position).into(), idx.bits()),
            None => self
                .machine
                .read(self.whole(inst, position).into(), self.function.class(operand.value).bits()),
        }
    }

    fn clobber(&mut self, inst: Inst) {
        let Some(clobbers) = self.function.clobbers(inst) else { return };
        for &reg in &self.leaves {
            let part = reg.parts().next().map(|(_, part)| part);
            let is_own = |unit| !part.is_some_and(|part| part.units().any(|it| it == unit));
            if reg.units().any(|unit| clobbers.contains(unit) && is_own(unit)) {
                self.machine.spoil(reg, part.map_or(0, |part| part.bits()));
            }
        }
    }

    fn write(&mut self, inst: Inst, position: usize, bytes: &[u8]) {
        self.machine.write(self.whole(inst, position), bytes);
    }

    fn pass(&mut self, _: &[Value], _: &[Value]) {}
}

/// The first instruction at which the allocated code reads what the interpreter does not.
pub fn first_difference<F: RegisterFile>(
    function: &dyn Function<F>,
    allocation: &Allocation<F>,
    seed: u64,
) -> Option<Inst> {
    let mut interpreter = Interpreter { function, values: BTreeMap::new(), bench: State::new() };
    let is_leaf = |reg: &F::Reg| reg.parts().len() < 2 && allocation.used().covers(*reg);
    let leaves = F::Reg::all().iter().copied().filter(is_leaf).collect();
    let end = allocation.scalable_stack().map_or(allocation.stack().end.into(), |area| area.end());
    let machine = Stacked::new(seed, end as usize);
    let mut processor = Processor { function, allocation, machine, leaves };
    let expected = trace(function, &mut interpreter, seed);
    let found = trace(function, &mut processor, seed);
    expected.iter().zip(&found).find(|(a, b)| a != b).map(|(a, _)| a.0)
}

/// The function with its registers and steps, for the message of a test that fails.
pub fn listing<F: RegisterFile>(
    function: &dyn Function<F>,
    allocation: Option<&Allocation<F>>,
) -> String {
    let listing = Listing::new(function);
    allocation.map_or(listing.clone(), |allocation| listing.with_allocation(allocation)).to_string()
}
