//! Random functions, with every kind of operand, on any flow graph.
//!
//! Each instruction is made from registers that would serve it, so each function has an allocation.

use crate::dice::Dice;
use regdef::UnitSet;
use regdef::prelude::*;
use regdef_alloc::{Access, Block, Body, Function, Machine, Operand, Value};

/// A machine, and what functions for it are made of.
pub struct Target<F: RegisterFile> {
    pub machine: Machine<F>,
    /// The classes of values, each with the registers that the machine can give them.
    pub classes: Vec<(F::Class, Vec<F::Reg>)>,
    /// What a call changes.
    pub clobbers: UnitSet<F>,
    pub has_constants: bool,
    /// Whether a function may have so many locals that its slots need addresses.
    pub has_far_slots: bool,
}

impl<F: RegisterFile> Target<F> {
    /// Leaves out each class that the machine has no register for.
    pub fn new(machine: Machine<F>, classes: &[F::Class], clobbers: UnitSet<F>) -> Self {
        let regs = |class: F::Class| {
            let order = class.order_in(machine.mode()).iter().copied();
            Vec::from_iter(
                order.filter(|it| !machine.reserved().overlaps(*it) && !it.is_constant()),
            )
        };
        let mut classes = Vec::from_iter(classes.iter().map(|class| (*class, regs(*class))));
        classes.retain(|(_, regs)| !regs.is_empty());
        Self { machine, classes, clobbers, has_constants: true, has_far_slots: false }
    }
}

struct Generator<'a, F: RegisterFile> {
    target: &'a Target<F>,
    dice: &'a mut Dice,
    body: Body<F>,
    /// The values that are defined on every path to here.
    known: Vec<Value>,
    /// How far back in those a use tends to reach.
    reach: usize,
}

/// A function of up to `most_blocks` blocks, and as many again that split its edges.
pub fn function<F: RegisterFile>(
    target: &Target<F>,
    dice: &mut Dice,
    most_blocks: usize,
) -> Body<F> {
    let successors = flow_graph(dice, most_blocks);
    let dominators = dominators(&successors);
    let reach = dice.pick(&[3, 8, 30]);
    let mut it = Generator { target, dice, body: Body::new(), known: Vec::new(), reach };
    let mut blocks = vec![Block(0)];
    for _ in 1..successors.len() {
        let params = Vec::from_iter((0..it.dice.below(5)).map(|_| it.new_value(None)));
        blocks.push(it.body.block(params));
    }
    let mut defined = Vec::<Vec<Value>>::new();
    for (at, &block) in blocks.iter().enumerate() {
        it.body.start(block);
        it.known = dominators[at]
            .iter()
            .filter(|it| **it < at)
            .flat_map(|it| &defined[*it])
            .copied()
            .collect();
        let inherited = it.known.len();
        it.known.extend(it.body.params(block));
        (0..it.dice.below(12)).for_each(|_| it.instruction());
        let targets = Vec::from_iter(successors[at].iter().map(|to| blocks[*to]));
        let own = it.branch(&targets);
        defined.push(it.known[inherited..own].to_vec());
    }
    if it.dice.chance(40) {
        for block in (0..it.body.block_count() as u32).map(Block) {
            it.body.set_frequency(block, it.dice.pick(&[0.0, 0.01, 0.5, 1.0, 30.0, 1e9]));
        }
    }
    for &value in defined.iter().flatten() {
        if it.dice.chance(15) {
            it.body.label(value);
        }
    }
    if target.has_far_slots {
        it.body.reserve_stack(it.dice.pick(&[0, 0, 1000, 2040, 4090, 66_000]));
    }
    it.body
}

fn is_scalable<C: RegisterClass>(class: C) -> bool {
    class.members()[0].is_scalable()
}

/// Each block is reached from an earlier one, and may lead anywhere but to the entry. A few switch.
fn flow_graph(dice: &mut Dice, most_blocks: usize) -> Vec<Vec<usize>> {
    let len = 1 + dice.below(most_blocks);
    let mut successors = vec![Vec::new(); len];
    for block in 1..len {
        successors[if dice.chance(70) { block - 1 } else { dice.below(block) }].push(block);
        if dice.chance(50) {
            successors[block].push(1 + dice.below(len - 1));
        }
        if dice.chance(6) {
            successors[block].extend((0..3 + dice.below(10)).map(|_| 1 + dice.below(len - 1)));
        }
    }
    successors
}

fn dominators(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let is_reached_without = |block: usize, avoided: usize| {
        let mut reached = Vec::from_iter((avoided != 0).then_some(0));
        let mut at = 0;
        while let Some(&from) = reached.get(at) {
            for to in &successors[from] {
                reached.extend(Some(*to).filter(|to| *to != avoided && !reached.contains(to)));
            }
            at += 1;
        }
        reached.contains(&block)
    };
    let of = |block| (0..successors.len()).filter(|it| !is_reached_without(block, *it)).collect();
    (0..successors.len()).map(of).collect()
}

impl<F: RegisterFile> Generator<'_, F> {
    fn any_class(&mut self) -> F::Class {
        self.target.classes[self.dice.below(self.target.classes.len())].0
    }

    fn is_vector(&self, class: F::Class) -> bool {
        let moves = self.target.machine.mover().instructions();
        let masked = moves.filter(|by| by.mask().is_some() && !by.is_lossy());
        let first = self.regs(class)[0];
        let mut written = masked.filter_map(|by| by.dst().class());
        written.any(|class| class.members().iter().any(|reg| reg.overlaps(first)))
    }

    fn class_like(&mut self, class: F::Class) -> Option<F::Class> {
        self.class_of_width(class.bits(), is_scalable(class))
    }

    fn class_for_part(&mut self, idx: F::SubIdx) -> Option<F::Class> {
        self.class_of_width(idx.bits(), idx.is_scalable())
    }

    fn class_of_width(&mut self, bits: u32, scales: bool) -> Option<F::Class> {
        let classes = self.target.classes.iter().map(|(class, _)| *class);
        let classes =
            Vec::from_iter(classes.filter(|it| (it.bits(), is_scalable(*it)) == (bits, scales)));
        (!classes.is_empty()).then(|| self.dice.pick(&classes))
    }

    fn regs(&self, class: F::Class) -> &[F::Reg] {
        &self.target.classes.iter().find(|(its, _)| *its == class).unwrap().1
    }

    fn new_value(&mut self, class: Option<F::Class>) -> Value {
        let class = class.unwrap_or_else(|| self.any_class());
        self.body.value(class)
    }

    /// A known value of `class` or of any, which is defined here if there is none.
    fn old_value(&mut self, class: Option<F::Class>) -> Value {
        let fits = |value: &Value| class.is_none_or(|class| self.body.class(*value) == class);
        let reach = if self.dice.chance(85) { self.reach } else { usize::MAX };
        let values = Vec::from_iter(self.known.iter().rev().copied().filter(fits).take(reach));
        if !values.is_empty() {
            return self.dice.pick(&values);
        }
        let value = self.new_value(class);
        self.body.push([Operand::def(value)]);
        self.known.push(value);
        value
    }

    /// An index that all the registers of `class` have.
    fn part_of(&mut self, class: F::Class) -> Option<F::SubIdx> {
        let regs = self.regs(class);
        let all = regs[0].sub_regs().map(|(idx, _)| idx).filter(|_| class.bits() == regs[0].bits());
        let shared =
            Vec::from_iter(all.filter(|idx| regs.iter().all(|it| it.sub_reg(*idx).is_some())));
        (!shared.is_empty()).then(|| self.dice.pick(&shared))
    }

    fn instruction(&mut self) {
        let known = match self.dice.below(22) {
            0 | 1 => self.extract(),
            2 | 3 => self.build(),
            4 => self.copy(),
            5 => self.constant(),
            6 => self.rematerialisable(),
            7 => self.insert(),
            _ => None,
        };
        match known {
            Some(value) => self.known.push(value),
            None => self.plain(),
        }
    }

    fn constant(&mut self) -> Option<Value> {
        let class = Some(self.any_class())
            .filter(|class| self.target.has_constants && !is_scalable(*class))?;
        let value = self.new_value(Some(class));
        let bits = u128::MAX / 3 / (1 + self.dice.below(9) as u128);
        self.body.constant(value, bits >> 128u32.saturating_sub(class.bits()));
        Some(value)
    }

    fn rematerialisable(&mut self) -> Option<Value> {
        let value = self.new_value(None);
        self.body.rematerialisable(value);
        Some(value)
    }

    fn copy(&mut self) -> Option<Value> {
        let src = self.old_value(None);
        let class = self.class_like(self.body.class(src));
        let dst = self.new_value(class);
        self.body.copy(dst, src);
        Some(dst)
    }

    fn extract(&mut self) -> Option<Value> {
        let src = self.old_value(None);
        let idx = self.part_of(self.body.class(src))?;
        let class = self.class_for_part(idx)?;
        let dst = self.new_value(Some(class));
        self.body.extract(dst, src, idx);
        Some(dst)
    }

    /// The indices that all the registers of `class` are made of.
    fn parts_of(&self, class: F::Class) -> Option<Vec<F::SubIdx>> {
        let regs = self.regs(class);
        let indices = Vec::from_iter(regs[0].parts().map(|(idx, _)| idx));
        let is_whole = indices.iter().map(|idx| idx.bits()).sum::<u32>() == class.bits();
        let is_shared = regs.iter().all(|it| indices.iter().all(|idx| it.sub_reg(*idx).is_some()));
        (is_whole && is_shared).then_some(indices)
    }

    fn insert(&mut self) -> Option<Value> {
        let tuple = self.old_value(None);
        let class = self.body.class(tuple);
        let indices =
            self.parts_of(class).filter(|_| self.regs(class)[0].bits() == class.bits())?;
        let idx =
            Some(self.dice.pick(&indices)).filter(|idx| idx.is_scalable() == is_scalable(class))?;
        let of_part = self.class_for_part(idx)?;
        let (part, dst) = (self.old_value(Some(of_part)), self.new_value(Some(class)));
        self.body.insert(dst, tuple, idx, part);
        Some(dst)
    }

    fn build(&mut self) -> Option<Value> {
        let class = self.any_class();
        let indices = self.parts_of(class)?;
        let mut parts = Vec::new();
        for idx in indices {
            let class = self.class_for_part(idx)?;
            parts.push((idx, self.old_value(Some(class))));
        }
        let dst = self.new_value(Some(class));
        self.body.build(dst, parts);
        Some(dst)
    }

    /// Gives `operand` a register that overlaps none of `taken`, and perhaps a constraint that this
    /// meets.
    fn constrain(
        &mut self,
        mut operand: Operand<F>,
        taken: &[F::Reg],
        fixed: usize,
    ) -> Option<(Operand<F>, F::Reg)> {
        let class = self.body.class(operand.value);
        let is_free = |reg: &F::Reg| !taken.iter().any(|it| it.overlaps(*reg));
        let free = Vec::from_iter(self.regs(class).iter().copied().filter(is_free).take(8));
        let whole = (!free.is_empty()).then(|| self.dice.pick(&free))?;
        let mut named = whole;
        if let Some(idx) = self.dice.chance(20).then(|| self.part_of(class)).flatten() {
            operand = operand.part(idx);
            named = whole.sub_reg(idx)?;
        }
        let holders = self.target.classes.iter().filter(|(_, regs)| regs.contains(&named));
        let holders = Vec::from_iter(holders.map(|(class, _)| *class));
        // Twins have the same part, so that does not say which of them is meant.
        let is_clear =
            operand.part.is_none_or(|idx| named.matching_super_reg(idx, class) == Some(whole));
        operand = match self.dice.below(100) {
            _ if holders.is_empty() || !is_clear => operand,
            roll if roll < fixed => operand.fixed(named),
            roll if roll < fixed + 15 => operand.within(self.dice.pick(&holders)),
            roll if roll < fixed + 22 => operand.or_slot(),
            _ => operand,
        };
        Some((operand, whole))
    }

    fn plain(&mut self) {
        let is_call = self.dice.chance(12);
        let fixed = if is_call { 90 } else { 8 };
        let mut operands = Vec::new();
        let (mut early, mut late) = (Vec::new(), Vec::<F::Reg>::new());
        let clobbers = match (is_call, self.dice.chance(8)) {
            (true, _) => Some(self.target.clobbers),
            (_, true) => {
                let class = self.any_class();
                Some([self.regs(class)[0]].into())
            }
            _ => None,
        };
        for _ in 0..self.dice.below(if is_call { 6 } else { 4 }) {
            let value = if self.dice.chance(4) { self.undefined() } else { self.old_value(None) };
            let Some((mut operand, reg)) = self.constrain(Operand::read(value), &early, fixed)
            else {
                continue;
            };
            if self.dice.chance(10) && !clobbers.is_some_and(|units| units.overlaps(reg)) {
                operand.access = Access::LateUse;
                late.push(reg);
            }
            operands.push(operand);
            early.push(reg);
        }
        for _ in 0..self.dice.pick(&[0, 1, 1, 1, 1, 2, 3]) {
            let Some((def, reg)) = self.def(&operands, &early, &late, fixed) else { continue };
            operands.push(def);
            late.push(reg);
            self.known.push(def.value);
        }
        for _ in 0..self.dice.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 3]) {
            let kinds: [fn(Value) -> Operand<F>; 4] =
                [Operand::read, Operand::late_read, Operand::def, Operand::early_def];
            let new = self.dice.pick(&kinds);
            let is_def = new(Value(0)).is_def();
            // What this instruction defines is known already, and it cannot read that.
            let is_own =
                |value: &Value| operands.iter().any(|own| own.is_def() && own.value == *value);
            let old = self.known.iter().copied().rfind(|value| !is_own(value));
            let Some(value) = (if is_def { Some(self.new_value(None)) } else { old }) else {
                continue;
            };
            let class = self.body.class(value);
            if self.regs(class)[0].bits() == class.bits()
                && self.has_memory(class)
                && !is_scalable(class)
            {
                operands.push(new(value).in_slot());
                self.known.extend(is_def.then_some(value));
            }
        }
        match clobbers {
            Some(clobbers) => self.body.push_clobbering(operands, &clobbers),
            None => self.body.push(operands),
        };
    }

    /// A wave's scalars are spilled to lanes, which no operand can name.
    fn has_memory(&self, class: F::Class) -> bool {
        let mut lane_writes = self
            .target
            .machine
            .mover()
            .instructions()
            .filter(|by| by.lanes().is_some_and(|lanes| lanes.are_written));
        !lane_writes.any(|by| {
            by.src().class().is_some_and(|scalars| {
                scalars.members().iter().any(|reg| reg.overlaps(self.regs(class)[0]))
            })
        })
    }

    /// It is for one use, since a run cannot say what a copy of it should hold.
    fn undefined(&mut self) -> Value {
        let value = self.new_value(None);
        self.body.undefined(value);
        value
    }

    /// `early` has the registers of the uses, and `late` those of the late ones and the definitions so far.
    fn def(
        &mut self,
        operands: &[Operand<F>],
        early: &[F::Reg],
        late: &[F::Reg],
        fixed: usize,
    ) -> Option<(Operand<F>, F::Reg)> {
        let is_early = self.dice.chance(15);
        let def = if is_early { Operand::early_def } else { Operand::def };
        if early.is_empty() || self.dice.chance(75) {
            let value = self.new_value(None);
            return self.constrain(
                def(value),
                &[late, if is_early { early } else { &[] }].concat(),
                fixed,
            );
        }
        let at = self.dice.below(early.len());
        let used = operands[at];
        let class = self.body.class(used.value);
        let reg = Some(early[at]).filter(|reg| !late.iter().any(|it| it.overlaps(*reg)))?;
        let Some(idx) = used.part else {
            return Some((def(self.new_value(Some(class))).tied(at), reg));
        };
        if self.dice.chance(50) {
            return Some((def(self.new_value(Some(class))).part(idx).tied(at), reg));
        }
        let part = reg.sub_reg(idx)?;
        let (class, _) = self
            .target
            .classes
            .iter()
            .find(|(it, regs)| it.bits() == idx.bits() && regs.contains(&part))?;
        Some((def(self.new_value(Some(*class))).tied(at), reg))
    }

    /// Ends the block. Gives how many of the known values are its own, or were before it.
    fn branch(&mut self, targets: &[Block]) -> usize {
        if let [only] = targets {
            self.jump(*only);
            return self.known.len();
        }
        self.plain();
        let own = self.known.len();
        let middles = Vec::from_iter(targets.iter().map(|_| {
            let passed = self.known.last().copied().filter(|_| self.dice.chance(30));
            let param = passed.map(|value| self.new_value(Some(self.body.class(value))));
            let middle = self.body.block(param);
            self.body.edge(middle, passed);
            middle
        }));
        for (&middle, &to) in middles.iter().zip(targets) {
            self.body.start(middle);
            self.known.extend(self.body.params(middle));
            self.jump(to);
            self.known.truncate(own);
        }
        own
    }

    fn jump(&mut self, to: Block) {
        let params = self.body.params(to).to_vec();
        let arguments = Vec::from_iter(params.into_iter().map(|param| {
            let own = self.body.class(param);
            let class = if self.dice.chance(90) { Some(own) } else { self.class_like(own) };
            let argument = self.old_value(class);
            if self.is_vector(own) || !self.is_vector(self.body.class(argument)) {
                return argument;
            }
            // No edge takes a vector value to a scalar.
            let scalar = self.new_value(Some(own));
            self.body.copy(scalar, argument);
            scalar
        }));
        let temporary = self.dice.chance(15).then(|| Operand::def(self.new_value(None)));
        self.body.push(temporary);
        self.body.edge(to, arguments);
    }
}
