//! Seeded functions: structured code over many variables, all of which go into the result.

use crate::backend::Target;
use crate::backend::ir::{Binary, Exit, Function, Label, Op, Ty, Var};
use crate::dice::Dice;
use regdef::RegisterFile;

const CALLEES: [&str; 8] = ["ash", "birch", "cedar", "elm", "fir", "larch", "oak", "yew"];
/// How deep loops and branches nest.
const DEPTH: usize = 3;

/// A function of the C side.
pub struct Callee {
    pub name: &'static str,
    pub params: Vec<Ty>,
    pub result: Ty,
}

/// An operation that makes a `to` of values of `from`.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    op: Op,
    to: Ty,
    from: Ty,
}

/// What a target's functions can be made of.
pub struct Menu {
    word: Ty,
    types: Vec<Ty>,
    /// Those that need no extension and no copy in memory, to be passed.
    passed: Vec<Ty>,
    recipes: Vec<Recipe>,
    pub callees: Vec<Callee>,
}

impl Menu {
    pub fn of<F: RegisterFile>(target: &Target<F>, dice: &mut Dice) -> Self {
        let types = Vec::from_iter(target.classes.iter().map(|(ty, _)| *ty));
        let passed = types.iter().copied().filter(|ty| (4..=16).contains(&ty.bytes())).collect();
        let mut recipes = Vec::new();
        for (&to, &from) in types.iter().flat_map(|to| types.iter().map(move |from| (to, from))) {
            let mut ops = vec![Op::Extend, Op::Convert, Op::Build, Op::Zip];
            ops.extend((0..from.bytes() / to.bytes()).map(Op::Part));
            if to == from {
                ops.extend([Binary::Add, Binary::Sub, Binary::Xor].map(Op::Binary));
            }
            ops.retain(|op| {
                target.is_copy(*op, to, from) || (target.select)(*op, to, from).is_some()
            });
            recipes.extend(ops.into_iter().map(|op| Recipe { op, to, from }));
        }
        let mut menu = Self { word: target.word, types, passed, recipes, callees: vec![] };
        for (nth, name) in CALLEES.into_iter().enumerate() {
            // The longest fill every argument register, and go on to the stack.
            let params = (0..=4 * nth).map(|_| dice.pick(&menu.passed)).collect();
            menu.callees.push(Callee {
                name,
                params,
                result: menu.passed[nth % menu.passed.len()],
            });
        }
        menu
    }

    pub fn function(&self, name: &str, dice: &mut Dice) -> Function {
        let params = Vec::from_iter((0..=dice.below(20)).map(|_| dice.pick(&self.passed)));
        let f = Function::new(name, &params);
        let mut writer = Writer { menu: self, dice, vars: f.params(Function::ENTRY) };
        writer.body(f)
    }

    fn has(&self, op: Op, to: Ty, from: Ty) -> bool {
        self.recipes.contains(&Recipe { op, to, from })
    }
}

struct Writer<'a> {
    menu: &'a Menu,
    dice: &'a mut Dice,
    /// The value that each variable has at this point. Each type has a variable.
    vars: Vec<Var>,
}

impl Writer<'_> {
    fn body(&mut self, mut f: Function) -> Function {
        for &ty in &self.menu.types {
            let value = self.constant(&mut f, ty);
            self.vars.push(value);
        }
        // ARM's `vldr` reaches only a kibibyte of the frame.
        let most_bytes = self.dice.below(280);
        while self.vars.iter().map(|var| f.ty(*var).bytes()).sum::<usize>() < most_bytes {
            let ty = self.dice.pick(&self.menu.types);
            let value = self.expression(&mut f, ty);
            self.vars.push(value);
        }
        for _ in 0..2 {
            self.statements(&mut f, DEPTH);
        }
        let zero = f.constant(self.menu.word, 0);
        let hash = self.vars.iter().fold(zero, |hash, var| self.absorb(&mut f, hash, *var));
        f.exit(Exit::Return(hash));
        f
    }

    fn statements(&mut self, f: &mut Function, depth: usize) {
        for _ in 0..=self.dice.below(6) {
            self.statement(f, depth);
        }
    }

    fn statement(&mut self, f: &mut Function, depth: usize) {
        match self.dice.below(12) {
            0 | 1 if depth > 0 => self.repeat(f, depth - 1),
            2 if depth > 0 => self.branch(f, depth - 1),
            6 if depth == 1 && self.dice.chance(40) => self.switch(f),
            3 => self.call(f),
            4 | 5 => self.exchange(f),
            _ => {
                let ty = self.dice.pick(&self.menu.types);
                let value = self.expression(f, ty);
                self.assign(f, value);
            }
        }
    }

    /// The variables that it does not carry start each round anew.
    fn repeat(&mut self, f: &mut Function, depth: usize) {
        let carried = self.dice.some(&Vec::from_iter(0..self.vars.len()), 60);
        let count = f.constant(self.menu.word, 2 + self.dice.below(2) as u128);
        f.repeat(count, &self.get(&carried), |f, params| {
            self.set(&carried, params);
            self.statements(f, depth);
            self.get(&carried)
        });
    }

    fn branch(&mut self, f: &mut Function, depth: usize) {
        let tested = self.var(f, self.menu.word);
        let bit = f.constant(self.menu.word, 1 << self.dice.below(8));
        let on = f.binary(Binary::And, tested, bit);
        let [nonzero, zero] = [f.block(&[]), f.block(&[])];
        f.exit(Exit::Branch { on, nonzero, zero });

        self.arms(f, &[nonzero, zero], |writer, f| writer.statements(f, depth));
    }

    fn switch(&mut self, f: &mut Function) {
        let tested = self.var(f, self.menu.word);
        let mask = f.constant(self.menu.word, 15);
        let on = f.binary(Binary::And, tested, mask);
        let arms = Vec::from_iter((0..8 + self.dice.below(9)).map(|_| f.block(&[])));
        f.exit(Exit::Switch { on, arms: arms.clone() });
        self.arms(f, &arms, |writer, f| writer.statement(f, 0));
    }

    /// Fills each of `arms`, and joins them.
    fn arms(&mut self, f: &mut Function, arms: &[Label], fill: impl Fn(&mut Self, &mut Function)) {
        let before = self.vars.clone();
        let ends = Vec::from_iter(arms.iter().map(|arm| {
            f.enter(*arm);
            self.vars.clone_from(&before);
            fill(self, f);
            let end = f.block(&[]);
            f.exit(Exit::Jump(end, vec![]));
            (end, self.vars.clone())
        }));
        let differs = |at: &usize| ends.iter().any(|(_, vars)| vars[*at] != self.vars[*at]);
        let differ = Vec::from_iter((0..before.len()).filter(differs));
        let join = f.block(&f.types_of(&self.get(&differ)));
        for (end, vars) in ends {
            f.enter(end);
            f.exit(Exit::Jump(join, differ.iter().map(|at| vars[*at]).collect()));
        }
        self.set(&differ, f.enter(join));
    }

    fn call(&mut self, f: &mut Function) {
        let callee = &self.menu.callees[self.dice.below(self.menu.callees.len())];
        let arguments = Vec::from_iter(callee.params.iter().map(|ty| self.var(f, *ty)));
        let result = f.push(callee.result, Op::Call(callee.name), &arguments);
        self.assign(f, result);
    }

    /// That makes a cycle among an edge's moves.
    fn exchange(&mut self, f: &Function) {
        let one = self.dice.below(self.vars.len());
        let other = self.position(f, f.ty(self.vars[one]));
        self.vars.swap(one, other);
    }

    /// Adds `value` to a variable where it can, so that few values go unseen.
    fn assign(&mut self, f: &mut Function, value: Var) {
        let ty = f.ty(value);
        let at = self.position(f, ty);
        let adds = self.menu.has(Op::Binary(Binary::Add), ty, ty) && self.dice.chance(60);
        self.vars[at] = if adds { f.binary(Binary::Add, self.vars[at], value) } else { value };
    }

    fn expression(&mut self, f: &mut Function, ty: Ty) -> Var {
        if self.dice.chance(10) {
            return self.constant(f, ty);
        }
        let recipes = Vec::from_iter(self.menu.recipes.iter().filter(|it| it.to == ty));
        let &Recipe { op, to, from } = self.dice.pick(&recipes);
        let count = match op {
            Op::Binary(_) => 2,
            Op::Build => to.bytes() / from.bytes(),
            _ => 1,
        };
        let args = Vec::from_iter((0..count).map(|_| self.var(f, from)));
        f.push(to, op, &args)
    }

    fn constant(&mut self, f: &mut Function, ty: Ty) -> Var {
        if ty == Ty::V256 {
            let halves = [(); 2].map(|()| self.constant(f, Ty::V128));
            return f.push(ty, Op::Build, &halves);
        }
        let bytes = value(self.dice, ty);
        f.constant(ty, bytes.iter().rfold(0, |high, byte| high << 8 | u128::from(*byte)))
    }

    /// Takes `var` apart down to words, and mixes each into `hash`.
    fn absorb(&self, f: &mut Function, hash: Var, var: Var) -> Var {
        let (ty, word) = (f.ty(var), self.menu.word);
        if ty == word {
            let odd = f.constant(word, 0x0100_0193);
            let spread = f.binary(Binary::Mul, hash, odd);
            return f.binary(Binary::Add, spread, var);
        }
        if self.menu.has(Op::Extend, word, ty) {
            let wide = f.push(word, Op::Extend, &[var]);
            return self.absorb(f, hash, wide);
        }
        let count = |part: Ty| ty.bytes() / part.bytes();
        let is_last = |it: &&Recipe| matches!(it.op, Op::Part(nth) if nth + 1 == count(it.to));
        let part = self.menu.recipes.iter().filter(|it| it.from == ty).find(is_last).unwrap().to;
        (0..count(part)).fold(hash, |hash, nth| {
            let piece = f.push(part, Op::Part(nth), &[var]);
            self.absorb(f, hash, piece)
        })
    }

    fn position(&mut self, f: &Function, ty: Ty) -> usize {
        self.dice
            .pick(&Vec::from_iter((0..self.vars.len()).filter(|at| f.ty(self.vars[*at]) == ty)))
    }

    fn var(&mut self, f: &Function, ty: Ty) -> Var {
        let at = self.position(f, ty);
        self.vars[at]
    }

    fn get(&self, positions: &[usize]) -> Vec<Var> {
        positions.iter().map(|at| self.vars[*at]).collect()
    }

    fn set(&mut self, positions: &[usize], values: Vec<Var>) {
        positions.iter().zip(values).for_each(|(at, value)| self.vars[*at] = value);
    }
}

/// Floats are of like sizes, so that a sum shows both of its terms.
pub fn value(dice: &mut Dice, ty: Ty) -> Vec<u8> {
    let float = (dice.below(1 << 30) as f64 - 5e8) / 7.0;
    match ty {
        Ty::F32 => (float as f32).to_le_bytes().into(),
        Ty::F64 => float.to_le_bytes().into(),
        _ => (0..ty.bytes()).map(|_| dice.below(256) as u8).collect(),
    }
}
