//! A function of regalloc2's, and random ones for random environments.

use crate::dice::Dice;
use regalloc2::{Block, Function, Inst, InstRange, MachineEnv, Operand, PReg, PRegSet, RegClass};
use regalloc2::{OperandConstraint as Constraint, OperandKind, OperandPos, VReg};

const CLASSES: [RegClass; 3] = [RegClass::Int, RegClass::Float, RegClass::Vector];

#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub entry: usize,
    pub blocks: Vec<BlockData>,
    pub insts: Vec<(Vec<Operand>, PRegSet)>,
    pub vreg_count: usize,
    pub labels: Vec<(VReg, Inst, Inst, u32)>,
    pub is_slot_named_by_last: bool,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub insts: std::ops::Range<usize>,
    pub params: Vec<VReg>,
    pub successors: Vec<Block>,
    pub predecessors: Vec<Block>,
    /// For its only successor.
    pub arguments: Vec<VReg>,
}

impl Sample {
    /// One block of these instructions.
    pub fn straight(insts: &[&[Operand]]) -> Self {
        Self {
            blocks: vec![BlockData { insts: 0..insts.len(), ..BlockData::default() }],
            insts: insts.iter().map(|operands| (operands.to_vec(), PRegSet::empty())).collect(),
            vreg_count: 64,
            ..Self::default()
        }
    }

    /// The same instructions, in blocks whose numbers are higher by `count`, and wrap around.
    pub fn rotated(mut self, count: usize) -> Self {
        let len = self.blocks.len();
        for data in &mut self.blocks {
            for block in data.successors.iter_mut().chain(&mut data.predecessors) {
                *block = Block::new((block.index() + count) % len);
            }
        }
        self.blocks.rotate_right(count % len);
        Self { entry: (self.entry + count) % len, ..self }
    }

    fn ending_with(&self, inst: Inst) -> Option<&BlockData> {
        self.blocks.iter().find(|block| block.insts.end == inst.index() + 1)
    }
}

impl Function for Sample {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(self.entry)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let insts = &self.blocks[block.index()].insts;
        InstRange::new(Inst::new(insts.start), Inst::new(insts.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].params
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.ending_with(inst).is_some_and(|block| block.successors.is_empty())
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.ending_with(inst).is_some_and(|block| !block.successors.is_empty())
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.insts[inst.index()].0
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.insts[inst.index()].1
    }

    fn num_vregs(&self) -> usize {
        self.vreg_count
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.labels
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        [1, 2, 4][class as usize]
    }

    fn multi_spillslot_named_by_last_slot(&self) -> bool {
        self.is_slot_named_by_last
    }

    fn allow_multiple_vreg_defs(&self) -> bool {
        true
    }
}

/// An environment with these integer registers, all preferred.
pub fn env_of(numbers: impl IntoIterator<Item = usize>) -> MachineEnv {
    let ints = numbers.into_iter().map(|number| PReg::new(number, RegClass::Int)).collect();
    MachineEnv {
        preferred_regs_by_class: [ints, PRegSet::empty(), PRegSet::empty()],
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

/// Number 62 of each class is left for operands that are not allocatable.
pub fn random_env(dice: &mut Dice) -> MachineEnv {
    let mut env = env_of([]);
    for class in CLASSES {
        let mut pregs = Vec::from_iter((0..62).map(|number| PReg::new(number, class)));
        dice.shuffle(&mut pregs);
        for preg in pregs.split_off(62 - dice.pick(&[2, 3, 4, 9])) {
            let sets = match dice.chance(70) {
                true => &mut env.preferred_regs_by_class,
                false => &mut env.non_preferred_regs_by_class,
            };
            sets[class as usize].add(preg);
        }
        env.scratch_by_class[class as usize] = pregs.pop().filter(|_| dice.chance(50));
        env.fixed_stack_slots.extend(&pregs[..dice.below(3)]);
    }
    env
}

struct Generator<'a> {
    env: &'a MachineEnv,
    dice: &'a mut Dice,
    sample: Sample,
}

/// A chain of joins. Each leads to the next, and may go back to any.
pub fn random(env: &MachineEnv, dice: &mut Dice) -> Sample {
    let joins = 1 + dice.below(5);
    // Join `n` is `3 * n`. The two after it are its edges, but the last join has none.
    let mut blocks = vec![BlockData::default(); 3 * joins - 2];
    let mut bodies = vec![Vec::new(); blocks.len()];

    let mut generator = Generator { env, dice, sample: Sample::default() };
    let mut known = Vec::new();
    // Where one class is crowded and another is not, the mover is tempted to park values there.
    let crowded = generator.dice.pick(&[&CLASSES[..], &CLASSES[..1], &CLASSES[1..2]]);
    for at in (0..blocks.len()).step_by(3) {
        let count = if at == 0 { 0 } else { generator.dice.below(12) };
        blocks[at].params =
            (0..count).map(|nth| generator.vreg(crowded[nth % crowded.len()])).collect();
    }
    for at in (0..blocks.len()).step_by(3) {
        known.extend(&blocks[at].params);
        for class in CLASSES {
            known.push(generator.vreg(class));
            bodies[at].push((vec![Operand::reg_def(known[known.len() - 1])], PRegSet::empty()));
        }
        bodies[at].extend((0..1 + generator.dice.below(12)).map(|_| generator.inst(&mut known)));
        if at + 1 == blocks.len() {
            break;
        }
        bodies[at].extend(
            blocks[at]
                .params
                .iter()
                .map(|param| (vec![Operand::reg_use(*param)], PRegSet::empty())),
        );
        let back = 3 * generator.dice.below(at / 3 + 2);
        for (edge, to) in [(at + 1, at + 3), (at + 2, back)] {
            let pick = |param: &VReg| generator.known(&known, param.class());
            blocks[edge].arguments = blocks[to].params.iter().map(pick).collect();
            if to <= at && generator.dice.chance(70) {
                blocks[edge].arguments = generator.permuted(&blocks[to].params);
            }
            bodies[edge].push((Vec::new(), PRegSet::empty()));
            for (from, to) in [(at, edge), (edge, to)] {
                blocks[from].successors.push(Block::new(to));
                blocks[to].predecessors.push(Block::new(from));
            }
        }
    }
    let mut sample = generator.sample;
    for (block, body) in blocks.into_iter().zip(bodies) {
        let first = sample.insts.len();
        sample.insts.extend(body);
        sample.blocks.push(BlockData { insts: first..sample.insts.len(), ..block });
    }
    Sample { is_slot_named_by_last: dice.chance(50), ..sample }
}

impl Generator<'_> {
    fn vreg(&mut self, class: RegClass) -> VReg {
        self.sample.vreg_count += 1;
        VReg::new(self.sample.vreg_count - 1, class)
    }

    fn known(&mut self, known: &[VReg], class: RegClass) -> VReg {
        self.dice.pick(&Vec::from_iter(known.iter().copied().filter(|vreg| vreg.class() == class)))
    }

    /// `vregs`, where some have changed places with another of their class.
    fn permuted(&mut self, vregs: &[VReg]) -> Vec<VReg> {
        let mut vregs = vregs.to_vec();
        for at in 0..vregs.len() {
            let other = self.dice.below(at + 1);
            if vregs[at].class() == vregs[other].class() {
                vregs.swap(at, other);
            }
        }
        vregs
    }

    /// Each operand is made from a register of its own that would serve it, so all fit.
    fn inst(&mut self, known: &mut Vec<VReg>) -> (Vec<Operand>, PRegSet) {
        let stack = &self.env.fixed_stack_slots;
        let mut free = Vec::from_iter(PRegSet::from(self.env).into_iter().chain(stack.clone()));
        self.dice.shuffle(&mut free);
        let mut operands = Vec::new();
        for preg in free.split_off(free.len() - self.dice.below(6)) {
            let constraint = match self.dice.below(6) {
                _ if stack.contains(&preg) => Constraint::FixedReg(preg),
                0 | 1 => Constraint::FixedReg(preg),
                2 => Constraint::Limit((preg.hw_enc() + 1).next_power_of_two()),
                3 => Constraint::Any,
                _ => Constraint::Reg,
            };
            let (kind, vreg) = match self.dice.chance(60) {
                true => (OperandKind::Use, self.known(known, preg.class())),
                false => (OperandKind::Def, self.vreg(preg.class())),
            };
            let pos = self.dice.pick(&[OperandPos::Early, OperandPos::Late]);
            let operand = Operand::new(vreg, constraint, kind, pos);
            operands.push(operand);
            let is_reusable = (kind, pos) == (OperandKind::Use, OperandPos::Early);
            if is_reusable && !stack.contains(&preg) && self.dice.chance(30) {
                operands.push(Operand::reg_reuse_def(self.vreg(preg.class()), operands.len() - 1));
            } else if self.dice.chance(10) {
                operands.push(operand);
            }
        }
        if self.dice.chance(10) {
            operands.push(Operand::fixed_nonallocatable(PReg::new(62, self.dice.pick(&CLASSES))));
        }
        let defs = operands.iter().filter(|operand| operand.kind() == OperandKind::Def);
        known.extend(defs.map(|def| def.vreg()));
        let percent = self.dice.pick(&[0, 0, 0, 50, 100]);
        (operands, self.dice.some(&free, percent).into_iter().collect())
    }
}
