//! Runs a function twice: on its values, and as it was allocated, on a `State` with a stack.
//!
//! A plain instruction has no meaning but this: what it writes, and where it branches, is a hash of
//! all that it and those before it have read.

use crate::support::stack::Stacked;
use regdef::State;
use regdef::prelude::*;
use regdef_alloc::{Allocation, Block, Constraint, Function, Inst, Kind, Operand, Value};
use std::collections::BTreeMap;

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
    let mut block = Block(0);
    for _ in 0..MOST_BLOCKS {
        for inst in function.insts(block) {
            memory.prepare(inst);
            if function.kind(inst) != Kind::Plain {
                continue;
            }
            let operands = function.operands(inst);
            for at in (0..operands.len()).filter(|at| !operands[*at].is_def()) {
                let keeps =
                    |def: &Operand<F>| def.constraint == Constraint::Tied(at) && def.part.is_some();
                hash =
                    memory.read(inst, at, operands.iter().any(keeps)).into_iter().fold(hash, mix);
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
        let mut bytes =
            if let Kind::Constant(bits) = kind { bits.to_le_bytes().to_vec() } else { Vec::new() };
        bytes.resize(self.function.class(def.value).bits() as usize / 8, 0);
        for source in uses {
            let read = self.part(source.value, source.part);
            match source.at.map(|idx| self.sample(def.value, idx)) {
                Some((whole, part)) => {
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
    fn whole(&self, inst: Inst, position: usize) -> F::Reg {
        let operand = self.function.operands(inst)[position];
        let reg = self.allocation.regs(inst)[position];
        let class = self.function.class(operand.value);
        operand.part.map_or(reg, |idx| reg.matching_super_reg(idx, class).unwrap())
    }
}

impl<F: RegisterFile> Memory<F> for Processor<'_, F> {
    fn prepare(&mut self, inst: Inst) {
        self.allocation.before(inst).iter().for_each(|step| self.machine.run(step));
    }

    fn read(&self, inst: Inst, position: usize, is_whole: bool) -> Vec<u8> {
        let operand = self.function.operands(inst)[position];
        match operand.part.filter(|_| !is_whole) {
            Some(idx) => self.machine.read(self.allocation.regs(inst)[position].into(), idx.bits()),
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
        self.machine.write(self.whole(inst, position).into(), bytes);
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
    let machine = Stacked::new(seed, allocation.stack().end as usize);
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
    let mut lines = Vec::new();
    for block in (0..function.block_count() as u32).map(Block) {
        lines.push(format!("{block}{:?}:", function.params(block)));
        for inst in function.insts(block) {
            let steps = allocation.map_or(&[][..], |it| it.before(inst));
            lines.extend(steps.iter().map(|step| format!("        {step}")));
            let operands = function.operands(inst).iter().map(|it| {
                let Operand { value, access, constraint, part, at, .. } = it;
                let class = function.class(*value);
                format!("{access:?} {value}:{class:?} {constraint:?} {part:?} {at:?}")
                    .replace(" None", "")
                    .replace(" Any", "")
            });
            let regs = allocation.map_or(&[][..], |it| it.regs(inst));
            let clobbers = function.clobbers(inst).map_or(0, |it| it.count());
            let operands = Vec::from_iter(operands).join(", ");
            lines.push(format!(
                "    {inst} {:?} {operands} {regs:?} !{clobbers}",
                function.kind(inst)
            ));
        }
        for (nth, to) in function.successors(block).iter().enumerate() {
            lines.push(format!("    -> {to}{:?}", function.arguments(block, nth)));
        }
    }
    lines.join("\n")
}
