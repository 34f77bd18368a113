//! Random RISC-V functions of integers and doubles, with branches, nested loops and calls.
//!
//! Each is structured code over some variables, put in SSA form as it is made.

use crate::dice::Dice;
use regdef::UnitSet;
use regdef_alloc::{Block, Body, Function, Operand, Value};
use regdef_targets::riscv::{Class, Mode, Reg, RiscV, Set, abi};

pub struct Scalar {
    pub body: Body<RiscV>,
    /// For each instruction, how many loops are around it.
    pub depths: Vec<u32>,
}

struct Writer {
    dice: Dice,
    out: Scalar,
    clobbers: UnitSet<RiscV>,
    variables: Vec<Value>,
    /// How many instructions in a hundred are calls.
    calls: usize,
    depth: u32,
}

pub fn function(seed: u64, insts: usize, variables: usize, calls: usize) -> Scalar {
    let out = Scalar { body: Body::new(), depths: Vec::new() };
    let clobbers = abi::LP64D.clobbers(Mode::DEFAULT);
    let mut it = Writer { dice: Dice(seed), out, clobbers, variables: Vec::new(), calls, depth: 0 };
    it.variables.extend((0..4).map(|_| it.out.body.value(Class::GPR)));
    let arguments = it.variables.iter().zip(Set::Arguments.members());
    it.push(arguments.map(|(value, reg)| Operand::def(*value).fixed(*reg)).collect());
    for nth in 4..variables {
        let value =
            it.compute(if nth % 5 == 0 { Class::FPR64 } else { Class::GPR }, &[it.variables[0]]);
        it.variables.push(value);
    }
    it.statements(insts, &Vec::from_iter(0..variables));
    let result =
        it.variables.clone().into_iter().reduce(|sum, next| it.compute(Class::GPR, &[sum, next]));
    it.push(Vec::from_iter(result.map(|value| Operand::read(value).fixed(Reg::X10))));
    it.out
}

impl Writer {
    fn push(&mut self, operands: Vec<Operand<RiscV>>) {
        self.out.body.push(operands);
        self.out.depths.push(self.depth);
    }

    fn compute(&mut self, class: Class, uses: &[Value]) -> Value {
        let def = self.out.body.value(class);
        self.push(uses.iter().copied().map(Operand::read).chain([Operand::def(def)]).collect());
        def
    }

    /// Code of about `insts` instructions, which reads the `busy` variables most, and assigns only
    /// those.
    fn statements(&mut self, insts: usize, busy: &[usize]) {
        let end = self.out.depths.len() + insts;
        while let Some(left @ 1..) = end.checked_sub(self.out.depths.len()) {
            let size = 4 + self.dice.below(left.min(120));
            let mut fewer = self.dice.some(busy, 55);
            fewer.extend(fewer.is_empty().then_some(busy[0]));
            match self.dice.below(100) {
                0..12 if left > 8 && self.depth < 3 => self.repeat(size, &fewer),
                12..24 if left > 8 => self.choose(size / 2, &fewer),
                _ => {
                    let assigned = self.dice.pick(busy);
                    let class = self.out.body.class(self.variables[assigned]);
                    self.variables[assigned] = self.expression(class, 2, busy);
                }
            }
        }
    }

    fn expression(&mut self, class: Class, depth: u32, busy: &[usize]) -> Value {
        let operand = |it: &mut Self| match it.dice.below(100) {
            0..35 if depth > 0 => it.expression(class, depth - 1, busy),
            0..90 => it.variables[it.dice.pick(busy)],
            _ => it.dice.pick(&it.variables),
        };
        if !self.dice.chance(self.calls) {
            let uses = [operand(self), operand(self)];
            return self.compute(class, &uses);
        }
        let arguments = Vec::from_iter((0..self.dice.below(5)).map(|_| operand(self)));
        let mut integers = Set::Arguments.members().iter();
        let mut floats = Set::FloatArguments.members().iter();
        let mut operands = Vec::from_iter(arguments.into_iter().map(|value| {
            let regs =
                if self.out.body.class(value) == Class::GPR { &mut integers } else { &mut floats };
            Operand::read(value).fixed(*regs.next().unwrap())
        }));
        let result = self.out.body.value(class);
        operands.push(Operand::def(result).fixed(if class == Class::GPR {
            Reg::X10
        } else {
            Reg::F10_D
        }));
        self.out.body.push_clobbering(operands, &self.clobbers);
        self.out.depths.push(self.depth);
        result
    }

    /// A block with a parameter for each of the `assigned` variables.
    fn join(&mut self, assigned: &[usize]) -> Block {
        let body = &mut self.out.body;
        let params =
            Vec::from_iter(assigned.iter().map(|it| body.value(body.class(self.variables[*it]))));
        body.block(params)
    }

    fn jump(&mut self, to: Block, assigned: &[usize]) {
        self.push(Vec::new());
        self.out.body.edge(to, assigned.iter().map(|it| self.variables[*it]));
    }

    fn arrive(&mut self, block: Block, assigned: &[usize]) {
        self.out.body.start(block);
        assigned
            .iter()
            .zip(self.out.body.params(block))
            .for_each(|(it, param)| self.variables[*it] = *param);
    }

    fn branch(&mut self, busy: &[usize]) -> [Block; 2] {
        let tested = self.variables[self.dice.pick(busy)];
        self.push(vec![Operand::read(tested)]);
        [(); 2].map(|()| {
            let block = self.out.body.block([]);
            self.out.body.edge(block, []);
            block
        })
    }

    fn choose(&mut self, insts: usize, busy: &[usize]) {
        let join = self.join(busy);
        let before = self.variables.clone();
        for arm in self.branch(busy) {
            self.out.body.start(arm);
            self.variables.clone_from(&before);
            let size = self.dice.below(insts);
            self.statements(size, busy);
            self.jump(join, busy);
        }
        self.arrive(join, busy);
    }

    /// A loop that tests at its start, or at its end.
    fn repeat(&mut self, insts: usize, busy: &[usize]) {
        let header = self.join(busy);
        self.jump(header, busy);
        self.arrive(header, busy);
        self.depth += 1;
        let before_test = if self.dice.chance(50) { insts } else { 0 };
        self.statements(before_test, busy);
        let [turn, exit] = self.branch(busy);
        let at_exit = self.variables.clone();
        self.out.body.start(turn);
        self.statements(insts - before_test, busy);
        self.jump(header, busy);
        self.depth -= 1;
        self.out.body.start(exit);
        self.variables = at_exit;
    }
}
