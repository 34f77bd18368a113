//! Random kernels, with nested divergent branches and loops.

use super::model::{Input, Kernel, Meaning};
use crate::dice::Dice;
use regdef::UnitSet;
use regdef_alloc::{Block, Body, Function, Inst, Operand, Value};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Kind, SubIdx, Subtarget, Wave};
use std::collections::HashMap;

/// A function, and what those of its instructions do that work on masks.
pub struct Draft {
    pub body: Body<Amdgpu>,
    meanings: HashMap<Inst, Meaning>,
    pub wave: Wave,
    /// Whether the body says which of its edges wait.
    is_declared: bool,
}

const MASK_AND_USE: [Input; 2] = [Input::Mask, Input::Operand(0)];

impl Draft {
    pub fn new(wave: Wave, is_declared: bool) -> Self {
        Self { body: Body::new(), meanings: HashMap::new(), wave, is_declared }
    }

    /// The first instruction at which a lane of the model reads a wrong value.
    pub fn first_difference(
        &self,
        allocation: &regdef_alloc::Allocation<Amdgpu>,
        seed: u64,
    ) -> Option<Inst> {
        let meaning = |inst| self.meanings.get(&inst).copied().unwrap_or(Meaning::Hash);
        Kernel { function: &self.body, meaning: &meaning, wave: self.wave }
            .first_difference(allocation, seed)
    }

    pub fn define(&mut self, class: Class, uses: &[Value]) -> Value {
        self.push(Meaning::Hash, uses, Some(class))[0]
    }

    fn mask_class(&self) -> Class {
        if self.wave == Wave::W64 { Class::SGPR_64 } else { Class::SGPR_32 }
    }

    fn push(&mut self, meaning: Meaning, uses: &[Value], class: Option<Class>) -> Vec<Value> {
        let defs = Vec::from_iter(class.map(|class| self.body.value(class)));
        let operands =
            uses.iter().copied().map(Operand::read).chain(defs.iter().copied().map(Operand::def));
        let inst = match meaning {
            Meaning::SetMask(..) => {
                self.body.push_clobbering(operands, &UnitSet::from([self.wave.exec()]))
            }
            _ => self.body.push(operands),
        };
        self.meanings.insert(inst, meaning);
        defs
    }

    pub fn compare(&mut self, uses: &[Value]) -> Value {
        self.push(Meaning::Compare, uses, Some(self.mask_class()))[0]
    }

    fn logic(&mut self, logic: fn(u64, u64) -> u64, inputs: [Input; 2], uses: &[Value]) -> Value {
        self.push(Meaning::Logic(logic, inputs), uses, Some(self.mask_class()))[0]
    }

    /// Keeps the lanes of `condition`, and gives the mask as it was.
    pub fn narrow(&mut self, condition: Value) -> Value {
        self.push(
            Meaning::SetMask(|a, b| a & b, MASK_AND_USE),
            &[condition],
            Some(self.mask_class()),
        )[0]
    }

    /// Switches the lanes of `saved` on, and gives the mask as it was.
    pub fn restore(&mut self, saved: Value) -> Value {
        self.push(Meaning::SetMask(|a, b| a | b, MASK_AND_USE), &[saved], Some(self.mask_class()))
            [0]
    }

    fn switch_off(&mut self, lanes: Value) {
        self.push(Meaning::SetMask(|a, b| a & !b, MASK_AND_USE), &[lanes], None);
    }

    pub fn jump(&mut self, to: Block, arguments: &[Value]) {
        self.body.push([]);
        self.body.edge(to, arguments.iter().copied());
    }

    pub fn waiting_edge(&mut self, to: Block, arguments: &[Value]) {
        let arguments = arguments.iter().copied();
        if self.is_declared {
            self.body.waiting_edge(to, arguments)
        } else {
            self.body.edge(to, arguments)
        }
    }

    /// Ends a divergent branch, whose waiting lanes take `arguments` to `join`. It starts the other arm.
    pub fn diverge(&mut self, join: Block, arguments: &[Value]) {
        let [arm, skip] = [(); 2].map(|()| self.body.block([]));
        self.body.edge(arm, []);
        self.waiting_edge(skip, &[]);
        self.body.start(skip);
        self.jump(join, arguments);
        self.body.start(arm);
    }
}

struct Generator<'a> {
    draft: Draft,
    dice: &'a mut Dice,
    classes: Vec<Class>,
    /// The values that are defined on every path to here.
    known: Vec<Value>,
}

/// The same dice give the same instructions, whether or not it `is_declared`.
pub fn kernel(subtarget: Subtarget, dice: &mut Dice, is_declared: bool) -> Draft {
    let vectors = [32, 32, 32, 64, 64, 128].map(|bits| subtarget.class(Kind::Vgpr, bits));
    let others = [Class::VGPR_16, Class::SGPR_32, Class::SGPR_32, Class::SGPR_64, Class::SGPR_128];
    let classes = vectors.into_iter().flatten().chain(others).collect();
    let mut generator = Generator {
        draft: Draft::new(subtarget.wave(), is_declared),
        dice,
        classes,
        known: Vec::new(),
    };
    generator.draft.body.push([]);
    generator.statements(3);
    generator.plain();
    for value in generator.known.clone() {
        if generator.dice.chance(25) {
            generator.draft.body.push([Operand::read(value)]);
        }
        if generator.dice.chance(10) {
            generator.draft.body.label(value);
        }
    }
    generator.draft.body.push([]);
    generator.draft.body.reserve_stack(generator.dice.pick(&[0, 0, 4080]));
    generator.draft
}

impl Generator<'_> {
    fn class(&self, value: Value) -> Class {
        self.draft.body.class(value)
    }

    /// A known value that `suits`, or else a new one of `class`.
    fn old_value(&mut self, class: Class, suits: impl Fn(Class) -> bool) -> Value {
        let fit = Vec::from_iter(
            self.known.iter().rev().copied().filter(|value| suits(self.class(*value))).take(10),
        );
        if !fit.is_empty() {
            return self.dice.pick(&fit);
        }
        self.known.push(self.draft.define(class, &[]));
        self.known[self.known.len() - 1]
    }

    fn any_value(&mut self) -> Value {
        self.old_value(Class::VGPR_32, |_| true)
    }

    /// One that can be copied to `class`. A scalar can be copied to a vector.
    fn source_for(&mut self, class: Class) -> Value {
        let may_cross = class.is(Kind::Vgpr) && self.dice.chance(15);
        self.old_value(class, |other| other == class || may_cross && other.bits() == class.bits())
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..2 + self.dice.below(6) {
            match self.dice.below(if depth == 0 { 12 } else { 18 }) {
                0 | 1 => self.build(),
                2 => self.extract(),
                3 => self.copy(),
                12 | 13 => self.branch(depth - 1, false),
                14 => self.branch(depth - 1, true),
                15 => self.repeat(depth - 1),
                16 => self.uniform_branch(depth - 1),
                17 => self.shared_join(depth - 1),
                _ => self.plain(),
            }
        }
    }

    fn plain(&mut self) {
        let mut operands = Vec::new();
        for _ in 0..self.dice.below(4) {
            let value = self.any_value();
            let words = self.class(value).bits() as usize / 32;
            let part = (words > 1 && self.dice.chance(40)).then(|| word(self.dice.below(words)));
            operands.push(part.into_iter().fold(Operand::read(value), Operand::part));
        }
        let is_tied =
            operands.first().is_some_and(|first| first.part.is_none()) && self.dice.chance(15);
        let class =
            if is_tied { self.class(operands[0].value) } else { self.dice.pick(&self.classes) };
        let value = self.draft.body.value(class);
        operands.push(if is_tied { Operand::def(value).tied(0) } else { Operand::def(value) });
        self.draft.body.push(operands);
        self.known.push(value);
    }

    /// The class of the members of `class`, and their indices.
    fn members(class: Class) -> (Class, Vec<SubIdx>) {
        match (class.bits(), class.is(Kind::Vgpr)) {
            (32, true) => (Class::VGPR_16, vec![SubIdx::lo16, SubIdx::hi16]),
            (..=32, _) => (class, Vec::new()),
            (bits, is_vector) => (
                if is_vector { Class::VGPR_32 } else { Class::SGPR_32 },
                (0..bits as usize / 32).map(word).collect(),
            ),
        }
    }

    fn build(&mut self) {
        let class = self.dice.pick(&self.classes);
        let (member, mut indices) = Self::members(class);
        indices.retain(|_| self.dice.chance(90));
        let parts = Vec::from_iter(indices.into_iter().map(|idx| (idx, self.source_for(member))));
        let tuple = self.draft.body.value(class);
        self.draft.body.build(tuple, parts);
        self.known.push(tuple);
    }

    fn extract(&mut self) {
        let tuple = self.any_value();
        let (member, indices) = Self::members(self.class(tuple));
        if !indices.is_empty() {
            let part = self.draft.body.value(member);
            self.draft.body.extract(part, tuple, self.dice.pick(&indices));
            self.known.push(part);
        }
    }

    fn copy(&mut self) {
        let class = self.dice.pick(&self.classes);
        let (source, value) = (self.source_for(class), self.draft.body.value(class));
        match self.dice.below(4) {
            0 => self.draft.body.constant(value, 0x1234 + self.dice.below(3) as u128),
            1 => self.draft.body.rematerialisable(value),
            _ => self.draft.body.copy(value, source),
        };
        self.known.push(value);
    }

    fn params(&mut self) -> Vec<Value> {
        let classes =
            Vec::from_iter((0..self.dice.below(4)).map(|_| self.dice.pick(&self.classes)));
        classes.into_iter().map(|class| self.draft.body.value(class)).collect()
    }

    fn arguments(&mut self, params: &[Value]) -> Vec<Value> {
        params.iter().map(|param| self.source_for(self.class(*param))).collect()
    }

    fn condition(&mut self) -> Value {
        let value = self.any_value();
        self.draft.compare(&[value])
    }

    /// Statements that end with a jump to `join`. What they define is forgotten.
    fn arm(&mut self, depth: usize, join: Block, params: &[Value]) {
        let outside = self.known.len();
        self.statements(depth);
        let arguments = self.arguments(params);
        self.draft.jump(join, &arguments);
        self.known.truncate(outside);
    }

    fn start_join(&mut self, join: Block, params: Vec<Value>) {
        self.draft.body.start(join);
        self.known.extend(params);
    }

    /// An `if`. The wave runs an `else` after it, with the lanes that have waited.
    fn branch(&mut self, depth: usize, has_else: bool) {
        let (condition, params) = (self.condition(), self.params());
        let (arguments, join) = (self.arguments(&params), self.draft.body.block(params.clone()));
        let saved = self.draft.narrow(condition);
        self.draft.diverge(join, &arguments);
        self.arm(depth, join, &params);
        self.start_join(join, params);
        let done = self.draft.restore(saved);
        if has_else {
            let params = self.params();
            let (arguments, join) =
                (self.arguments(&params), self.draft.body.block(params.clone()));
            self.draft.switch_off(done);
            self.draft.diverge(join, &arguments);
            self.arm(depth, join, &params);
            self.start_join(join, params);
            self.draft.restore(done);
        }
    }

    /// Two nested `if`s, whose lanes all wait for one block.
    fn shared_join(&mut self, depth: usize) {
        let (condition, params) = (self.condition(), self.params());
        let (arguments, join) = (self.arguments(&params), self.draft.body.block(params.clone()));
        let (saved, outside) = (self.draft.narrow(condition), self.known.len());
        self.draft.diverge(join, &arguments);
        self.statements(depth);
        let (condition, arguments) = (self.condition(), self.arguments(&params));
        self.draft.narrow(condition);
        self.draft.diverge(join, &arguments);
        self.arm(depth, join, &params);
        self.known.truncate(outside);
        self.start_join(join, params);
        self.draft.restore(saved);
    }

    fn uniform_branch(&mut self, depth: usize) {
        let params = self.params();
        let join = self.draft.body.block(params.clone());
        self.draft.body.push([]);
        let arms = [(); 2].map(|()| self.draft.body.block([]));
        arms.iter().for_each(|arm| self.draft.body.edge(*arm, []));
        for arm in arms {
            self.draft.body.start(arm);
            self.arm(depth, join, &params);
        }
        self.start_join(join, params);
    }

    /// A loop that each lane leaves when it will. All that it defines is known after it.
    fn repeat(&mut self, depth: usize) {
        let params = self.params();
        let [none, left] = [(); 2].map(|()| self.draft.body.value(self.draft.mask_class()));
        let header = self.draft.body.block([&params[..], &[left]].concat());
        let arguments = self.arguments(&params);
        self.draft.body.constant(none, 0);
        self.draft.jump(header, &[&arguments[..], &[none]].concat());
        self.start_join(header, params.clone());
        self.statements(depth);
        let (results, again) = (self.params(), self.arguments(&params));
        let (passed, leaving) = (self.arguments(&results), self.condition());
        let left = self.draft.logic(
            |a, b| a | b,
            [Input::Operand(0), Input::Operand(1)],
            &[leaving, left],
        );
        self.draft.switch_off(left);
        let (back, exit) = (self.draft.body.block([]), self.draft.body.block(results.clone()));
        self.draft.body.edge(back, []);
        self.draft.waiting_edge(exit, &passed);
        self.draft.body.start(back);
        self.draft.jump(header, &[&again[..], &[left]].concat());
        self.start_join(exit, results);
        self.draft.restore(left);
    }
}

fn word(nth: usize) -> SubIdx {
    [SubIdx::sub0, SubIdx::sub1, SubIdx::sub2, SubIdx::sub3][nth]
}

/// A kernel's machine, with so few registers that the random ones spill both kinds.
pub fn machine(subtarget: Subtarget, is_tight: bool) -> regdef_alloc::Machine<Amdgpu> {
    let machine = subtarget.machine(amdgpu::Function::kernel(1)).unwrap();
    let budgets = [(Class::VGPR_32, 18), (Class::AGPR_32, 5), (Class::SGPR_32, 16)];
    budgets
        .into_iter()
        .filter(|_| is_tight)
        .fold(machine, |machine, (class, count)| machine.with_budget(class, count))
}
