//! On a small file, a `Mover` refuses only what has no plan, as a search of its own finds.

use crate::dice::Dice;
use regdef::moves::{Instruction, Mover, Place, Side, Slot, Source, Spare, Step, Transfer};
use std::collections::{BTreeMap, HashSet};

regdef::register_file! {
    struct Small;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg A[0..4] { bits = 8 }
    reg B[0..2] { bits = 8 }
    tuple Pairs { of = A, size = 2, index = half }
    class Main { regs = A }
    class First { regs = A[..2] }
    class Other { regs = B }
    class Pair { regs = Pairs }
    class EvenPair { regs = Pairs.step_by(2) }
}

/// The bytes of the registers, and then those of the stack.
type Bytes = [u8; 8];
const STACK: usize = 6;
const CONSTANT: u8 = 99;

fn bytes_of(operand: Source<Small>) -> Vec<usize> {
    match operand {
        Source::Reg(reg) => {
            reg.storage().flatten().step_by(8).map(|bit| bit as usize / 8).collect()
        }
        Source::Slot(slot) => {
            (slot.offset as usize..slot.end() as usize).map(|at| STACK + at).collect()
        }
        Source::Constant(_) => Vec::new(),
    }
}

/// An instruction with its operands. One that reads nothing writes the constant.
struct Action {
    dsts: Vec<usize>,
    srcs: Vec<usize>,
    is_swap: bool,
}

impl Action {
    fn of(step: &Step<Small>) -> Self {
        Self {
            dsts: bytes_of(step.dst.into()),
            srcs: bytes_of(step.src),
            is_swap: step.by.is_swap(),
        }
    }

    fn apply(&self, before: Bytes) -> Bytes {
        let mut after = before;
        for (nth, &dst) in self.dsts.iter().enumerate() {
            after[dst] = self.srcs.get(nth).map_or(CONSTANT, |src| before[*src]);
            if self.is_swap {
                after[self.srcs[nth]] = before[dst];
            }
        }
        after
    }

    fn writes_only(&self, writable: &[usize]) -> bool {
        let mut written = self.dsts.iter().chain(self.srcs.iter().filter(|_| self.is_swap));
        written.all(|byte| writable.contains(byte))
    }
}

fn actions(instruction: &Instruction<Small>) -> Vec<Action> {
    let len = instruction.bits() / 8;
    let choices = |operand| match operand {
        Side::<Small>::Reg(class) => class.members().iter().map(|reg| (*reg).into()).collect(),
        Side::Slot => (0..=2 - len).map(|offset| Slot::new(offset, len).into()).collect(),
        _ => vec![Source::Constant(0)],
    };
    let mut actions = Vec::new();
    for dst in choices(instruction.dst()) {
        for src in choices(instruction.src()) {
            let (dsts, srcs) = (bytes_of(dst), bytes_of(src));
            if !dsts.iter().any(|byte| srcs.contains(byte)) {
                actions.push(Action { dsts, srcs, is_swap: instruction.is_swap() });
            }
        }
    }
    actions
}

const START: Bytes = [0, 1, 2, 3, 4, 5, 6, 7];

fn has_plan(actions: &[Action], goals: &BTreeMap<usize, u8>) -> bool {
    let mut seen = HashSet::from([START]);
    let mut open = vec![START];
    while let Some(bytes) = open.pop() {
        if goals.iter().all(|(at, goal)| bytes[*at] == *goal) {
            return true;
        }
        let keeps_values = |it: &Bytes| goals.values().all(|v| *v == CONSTANT || it.contains(v));
        let next = actions.iter().map(|action| action.apply(bytes)).filter(keeps_values);
        open.extend(next.filter(|next| seen.insert(*next)));
    }
    false
}

#[test]
fn a_refusal_means_that_there_is_no_plan() {
    use Class::*;
    let mut all = vec![
        Instruction::constant(First, "set"),
        Instruction::copy(Other, First, "out"),
        Instruction::copy(Main, Other, "in"),
        Instruction::copy(First, Main, "gather"),
    ];
    for class in [Main, First, Other, Pair, EvenPair] {
        all.push(Instruction::copy(class, class, "mov"));
        all.push(Instruction::swap(class, "swap"));
        all.push(Instruction::load(class, "load"));
        all.push(Instruction::store(class, "store"));
    }
    let singles = [Main.members(), Other.members()].concat();
    let place = |dice: &mut Dice, is_pair| match (is_pair, dice.chance(20)) {
        (true, true) => Place::Slot(Slot::new(0, 2)),
        (true, false) => dice.pick(Pair.members()).into(),
        (false, true) => Slot::new(dice.below(2) as u32, 1).into(),
        (false, false) => dice.pick(&singles).into(),
    };
    let mut dice = Dice(17);
    let mut planned = 0;
    let mut refused = 0;
    for _ in 0..500 {
        let instructions = dice.some(&all, 40);
        let mut goals = BTreeMap::new();
        let mut transfers = Vec::new();
        for _ in 0..1 + dice.below(4) {
            let is_pair = dice.chance(30);
            let dst = place(&mut dice, is_pair);
            let is_constant = !is_pair && dice.chance(10);
            let src = if is_constant {
                Source::Constant(CONSTANT.into())
            } else {
                place(&mut dice, is_pair).into()
            };
            let dsts = bytes_of(dst.into());
            if !dsts.iter().any(|byte| goals.contains_key(byte)) {
                let values = bytes_of(src).into_iter().map(|at| at as u8).chain([CONSTANT]);
                goals.extend(dsts.into_iter().zip(values));
                transfers.push(Transfer::new(dst, src));
            }
        }
        let scratch = dice.some(&singles, 15);
        let stack = 0..dice.below(3) as u32;
        let spare_bytes = scratch.iter().flat_map(|reg| bytes_of((*reg).into()));
        let mut writable =
            Vec::from_iter(spare_bytes.chain(stack.clone().map(|at| STACK + at as usize)));
        writable.retain(|byte| !transfers.iter().any(|it| bytes_of(it.src).contains(byte)));
        writable.extend(goals.keys());

        let spare = Spare::NONE.with_scratch(&scratch[..]).with_stack(stack);
        let story = format!("{transfers:?} with {spare:?} by {instructions:?}");
        match Mover::new(instructions.iter().copied(), Mode::DEFAULT).plan(&transfers, &spare) {
            Ok(steps) => {
                planned += 1;
                let actions = Vec::from_iter(steps.iter().map(Action::of));
                assert!(actions.iter().all(|action| action.writes_only(&writable)), "{story}");
                let end = actions.iter().fold(START, |bytes, action| action.apply(bytes));
                assert!(goals.iter().all(|(at, goal)| end[*at] == *goal), "{story}");
            }
            Err(error) => {
                refused += 1;
                let actions = instructions.iter().flat_map(actions);
                let mut legal =
                    Vec::from_iter(actions.filter(|action| action.writes_only(&writable)));
                // A load may read only the stack that the request names.
                let named = transfers.iter().flat_map(|it| bytes_of(it.src));
                let readable = Vec::from_iter(named.chain(0..STACK).chain(writable));
                legal.retain(|action| action.srcs.iter().all(|byte| readable.contains(byte)));
                assert!(!has_plan(&legal, &goals), "{error}: {story}");
            }
        }
    }
    assert!(planned > 130 && refused > 130, "{planned} planned, {refused} refused");
}
