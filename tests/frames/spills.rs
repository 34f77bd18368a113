//! Random functions that read values from one stream, keep them across calls and round a loop, and
//! write them to another.

use crate::cpu::{Cpu, line, run};
use crate::dice::Dice;
use regdef::UnitSet;
use regdef::moves::{Source, Transfer};
use regdef::prelude::*;
use regdef_alloc::{Allocation, Allocator, Block, Body, Function, Inst, Machine, Operand, Value};
use std::collections::HashMap;
use std::fs;

const FUNCTIONS: usize = 60;
const ROUNDS: u128 = 3;
const INPUT_BYTES: usize = 1 << 20;

pub struct Target<'a, F: RegisterFile> {
    pub classes: &'a [F::Class],
    /// Every second function has only these.
    pub budgets: &'a [(F::Class, usize)],
    /// The position in the input, that in the output, the count of rounds, and any that the texts change.
    pub own: &'a [F::Reg],
    /// How a member of a class is read from the input, and written to the output.
    pub accesses: &'a [(F::Class, &'a str, &'a str)],
    /// Jumps to `$` after the last round.
    pub count_down: &'a str,
    /// Changes all that a call may.
    pub spoil: &'a str,
}

#[derive(Clone, Copy)]
enum Op<F: RegisterFile> {
    Read(Value),
    Write(Value),
    Call,
    Extract { dst: Value, src: Value, idx: F::SubIdx },
    Insert { dst: Value, src: Value, idx: F::SubIdx, part: Value },
    CountDown,
    Jump,
    Return,
}

/// Its blocks are the entry, the loop, the way back, and the exit.
struct Draft<F: RegisterFile> {
    body: Body<F>,
    ops: HashMap<Inst, Op<F>>,
    known: Vec<Value>,
}

const LOOP: Block = Block(1);
const BACK: Block = Block(2);
const EXIT: Block = Block(3);

fn members<R: Register>(reg: R) -> Vec<R> {
    match reg.parts().len() > 1 {
        true => reg.parts().flat_map(|(_, part)| members(part)).collect(),
        false => vec![reg],
    }
}

fn bytes<R: Register>(reg: R, scale: u32) -> usize {
    (reg.bits() / 8 * if reg.is_scalable() { scale } else { 1 }) as usize
}

/// Where each byte of the part at `idx` is in a value of `class`.
fn positions<C: RegisterClass>(
    class: C,
    idx: <C::File as RegisterFile>::SubIdx,
    scale: u32,
) -> Vec<usize> {
    let whole = members(class.members()[0]);
    let of_member = |member| {
        let nth = whole.iter().position(|own| own.overlaps(member)).unwrap();
        let start: usize = whole[..nth].iter().map(|own| bytes(*own, scale)).sum();
        start..start + bytes(member, scale)
    };
    members(class.members()[0].sub_reg(idx).unwrap()).into_iter().flat_map(of_member).collect()
}

impl<F: RegisterFile> Draft<F> {
    fn new(cpu: &Cpu<F>, target: &Target<F>, dice: &mut Dice) -> Self {
        let clobbers = cpu.convention.clobbers(cpu.mode());
        let mut draft = Self { body: Body::new(), ops: HashMap::new(), known: Vec::new() };
        draft.body.reserve_stack(dice.pick(&[0, 0, 1000, 2040, 4090, 70_000]));
        let count = dice.pick(&[3, 12, 50]);
        let first = Vec::from_iter((0..count).map(|_| draft.read(dice.pick(target.classes))));
        draft.add_ops(target, &clobbers, dice);
        let params = Vec::from_iter(first.iter().map(|it| draft.body.value(draft.body.class(*it))));
        assert_eq!(
            [&params[..], &[], &[]].map(|it| draft.body.block(it.to_vec())),
            [LOOP, BACK, EXIT]
        );
        draft.end(Op::Jump, &[(LOOP, &first)]);

        draft.body.start(LOOP);
        draft.known.retain(|_| dice.chance(30));
        draft.known.extend(&params);
        draft.add_ops(target, &clobbers, dice);
        draft.end(Op::CountDown, &[(BACK, &[]), (EXIT, &[])]);

        draft.body.start(BACK);
        let next = Vec::from_iter(
            params.iter().map(|it| draft.known_of(draft.body.class(*it), dice).unwrap()),
        );
        draft.end(Op::Jump, &[(LOOP, &next)]);

        draft.body.start(EXIT);
        for value in draft.known.clone() {
            draft.write(value);
        }
        draft.end(Op::Return, &[]);
        draft
    }

    fn known_of(&self, class: F::Class, dice: &mut Dice) -> Option<Value> {
        let alike =
            Vec::from_iter(self.known.iter().copied().filter(|it| self.body.class(*it) == class));
        (!alike.is_empty()).then(|| dice.pick(&alike))
    }

    fn read(&mut self, class: F::Class) -> Value {
        let value = self.body.value(class);
        self.ops.insert(self.body.push([Operand::def(value)]), Op::Read(value));
        self.known.push(value);
        value
    }

    fn write(&mut self, value: Value) {
        self.ops.insert(self.body.push([Operand::read(value)]), Op::Write(value));
    }

    fn end(&mut self, op: Op<F>, edges: &[(Block, &[Value])]) {
        self.ops.insert(self.body.push([]), op);
        for (to, arguments) in edges {
            self.body.edge(*to, arguments.iter().copied());
        }
    }

    fn add_ops(&mut self, target: &Target<F>, clobbers: &UnitSet<F>, dice: &mut Dice) {
        for _ in 0..dice.below(25) {
            match dice.below(10) {
                0 => _ = self.ops.insert(self.body.push_clobbering([], clobbers), Op::Call),
                1 | 2 => _ = self.read(dice.pick(target.classes)),
                3..=6 => _ = self.extract_or_insert(target, dice),
                _ => self.write(dice.pick(&self.known)),
            }
        }
    }

    fn extract_or_insert(&mut self, target: &Target<F>, dice: &mut Dice) -> Option<()> {
        let src = dice.pick(&self.known);
        let of_src = self.body.class(src);
        let sample = of_src.members()[0];
        let parts = sample.sub_regs().filter_map(|(idx, part)| {
            let is_shared = of_src.members().iter().all(|whole| whole.sub_reg(idx).is_some());
            let class = target.classes.iter().find(|class| class.contains(part) && is_shared)?;
            Some((idx, *class, members(sample).contains(&members(part)[0])))
        });
        let parts = Vec::from_iter(parts);
        let (idx, class, is_of_members) = (!parts.is_empty()).then(|| dice.pick(&parts))?;
        let (inst, op, dst);
        if is_of_members && dice.chance(40) {
            let part = self.known_of(class, dice)?;
            dst = self.body.value(of_src);
            (inst, op) =
                (self.body.insert(dst, src, idx, part), Op::Insert { dst, src, idx, part });
        } else {
            dst = self.body.value(class);
            (inst, op) = (self.body.extract(dst, src, idx), Op::Extract { dst, src, idx });
        }
        self.ops.insert(inst, op);
        self.known.push(dst);
        Some(())
    }

    /// What it writes.
    fn interpret(&self, mut input: &[u8], scale: u32) -> Vec<u8> {
        let (body, mut output, mut values) = (&self.body, Vec::new(), HashMap::<_, Vec<u8>>::new());
        let rounds = (1..ROUNDS).flat_map(|_| [LOOP, BACK]);
        for block in [Block(0)].into_iter().chain(rounds).chain([LOOP, EXIT]) {
            for inst in body.insts(block) {
                match self.ops[&inst] {
                    Op::Read(value) => {
                        let len = bytes(body.class(value).members()[0], scale);
                        values.insert(value, input.split_off(..len).unwrap().to_vec());
                    }
                    Op::Write(value) => output.extend(&values[&value]),
                    Op::Extract { dst, src, idx } => {
                        let positions = positions(body.class(src), idx, scale).into_iter();
                        values.insert(dst, positions.map(|at| values[&src][at]).collect());
                    }
                    Op::Insert { dst, src, idx, part } => {
                        let mut whole = values[&src].clone();
                        for (at, byte) in
                            positions(body.class(src), idx, scale).into_iter().zip(&values[&part])
                        {
                            whole[at] = *byte;
                        }
                        values.insert(dst, whole);
                    }
                    Op::Jump => {
                        let passed = Vec::from_iter(
                            body.arguments(block, 0).iter().map(|it| values[it].clone()),
                        );
                        values.extend(body.params(LOOP).iter().copied().zip(passed));
                    }
                    Op::Call | Op::CountDown | Op::Return => {}
                }
            }
        }
        output
    }

    fn assembly(
        &self,
        name: &str,
        cpu: &Cpu<F>,
        target: &Target<F>,
        allocation: &Allocation<F>,
    ) -> String {
        let mut needs = allocation.needs();
        needs.used.extend(target.own.iter().copied());
        let frame = cpu.convention.frame(&needs, cpu.mode()).unwrap();
        let copy =
            |dst: F::Reg, src: Source<F>| cpu.transfer(Transfer::new(dst, src), UnitSet::EMPTY);
        let label = |block: Block| format!("{name}_{block}");
        let mut text = format!(".globl {name}\n.type {name}, %function\n{name}:\n");
        text.extend(frame.prologue().map(|step| cpu.step(step)));
        let firsts =
            [cpu.arguments()[0].into(), cpu.arguments()[1].into(), Source::Constant(ROUNDS)];
        text.extend(target.own.iter().zip(firsts).map(|(reg, first)| copy(*reg, first)));
        for block in [Block(0), LOOP, BACK, EXIT] {
            text += &line("$:", label(block));
            for inst in self.body.insts(block) {
                for step in allocation.before(inst) {
                    text += &format!("{step}\n");
                    if step.by.is_indirect() && cpu.has_ehabi {
                        text += &(line(cpu.jump, "1f") + "1:\n");
                    }
                }
                let access = |is_write: bool| {
                    let of_member = |member| {
                        let found =
                            target.accesses.iter().find(|(class, ..)| class.contains(member));
                        let (_, read, write) = found.unwrap();
                        line(if is_write { write } else { read }, member)
                    };
                    String::from_iter(members(allocation.regs(inst)[0]).into_iter().map(of_member))
                };
                text += &match self.ops[&inst] {
                    Op::Read(_) => access(false),
                    Op::Write(_) => access(true),
                    Op::Call => line(cpu.call, "spoil"),
                    Op::CountDown => line(target.count_down, label(EXIT)),
                    Op::Jump => line(cpu.jump, label(LOOP)),
                    Op::Return => {
                        let epilogue =
                            String::from_iter(frame.epilogue().map(|step| cpu.step(step)));
                        copy(cpu.arguments()[0], target.own[1].into()) + &epilogue
                    }
                    Op::Extract { .. } | Op::Insert { .. } => String::new(),
                };
            }
        }
        text
    }
}

pub fn check<F: RegisterFile>(cpu: &Cpu<F>, target: &Target<F>) {
    let roomy =
        Machine::new(cpu.mover.clone()).with_convention(&cpu.convention).with_reserved(target.own);
    let tight = target
        .budgets
        .iter()
        .fold(roomy.clone(), |it, (class, count)| it.with_budget(*class, *count));
    let dice = &mut Dice(99);
    let drafts = Vec::from_iter((0..FUNCTIONS).map(|_| Draft::new(cpu, target, dice)));
    let names = Vec::from_iter((0..FUNCTIONS).map(|nth| format!("f{nth}")));
    let (mut code, mut far, mut scalable) = (target.spoil.to_string(), 0, 0);
    for ((draft, name), machine) in drafts.iter().zip(&names).zip([&roomy, &tight].iter().cycle()) {
        let allocation = Allocator::new(machine).run(&draft.body);
        let allocation =
            allocation.unwrap_or_else(|error| panic!("{name}: {error}\n{}", draft.body));
        assert_eq!(regdef_alloc::check(machine, &draft.body, &allocation), Ok(()), "{name}");
        let is_far =
            |step: &regdef::moves::Step<F>| step.base.is_some() && !step.by.has_scalable_slot();
        far += usize::from(allocation.steps().iter().any(is_far));
        scalable += usize::from(allocation.scalable_stack().is_some());
        code += &draft.assembly(name, cpu, target, &allocation);
    }
    assert!(
        far > FUNCTIONS / 4 && (scalable > FUNCTIONS / 2 || cpu.grow_scalable.is_none()),
        "{far}, {scalable}"
    );

    let driver = format!(
        "char *{}(char *, char *);\nchar *(*functions[])(char *, char *) = {{{}}};\n{}",
        names.join("(char *, char *), *"),
        names.join(", "),
        include_str!("spills.c"),
    );
    let folder = cpu.build("spills", &code, &driver);
    let input = Vec::from_iter((0..INPUT_BYTES).map(|_| dice.below(256) as u8));
    fs::write(folder.join("input"), &input).unwrap();
    for &(emulator, scale) in cpu.emulators {
        let output = run(&folder, emulator, scale);
        let mut printed = &output.stdout[..];
        for (draft, name) in drafts.iter().zip(&names) {
            let expected = draft.interpret(&input, scale);
            let is_right = printed.split_off(..expected.len()) == Some(&expected[..]);
            assert!(is_right, "{name} at scale {scale} in {}: {}", folder.display(), output.status);
        }
        assert!(printed.is_empty() && output.status.success());
    }
}
