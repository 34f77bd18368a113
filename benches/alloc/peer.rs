//! A function of ours, as regalloc2 takes it. It is converted before any clock starts.

use regalloc2 as ra;
use regdef::adapters::regalloc2::Environment;
use regdef_alloc::{Block, Body, Constraint, Function, Inst, Value};
use regdef_targets::riscv::{Class, Mode, RiscV, abi};

pub fn environment() -> Environment<RiscV> {
    let builder = Environment::builder(Mode::DEFAULT).convention(&abi::LP64D);
    builder
        .class(ra::RegClass::Int, Class::GPR)
        .class(ra::RegClass::Float, Class::FPR64)
        .build()
        .unwrap()
}

pub struct Peer {
    blocks: Vec<PeerBlock>,
    insts: Vec<PeerInst>,
    values: usize,
}

struct PeerBlock {
    insts: ra::InstRange,
    params: Vec<ra::VReg>,
    successors: Vec<ra::Block>,
    predecessors: Vec<ra::Block>,
    arguments: Vec<Vec<ra::VReg>>,
}

#[derive(Default)]
struct PeerInst {
    operands: Vec<ra::Operand>,
    clobbers: ra::PRegSet,
    is_branch: bool,
    is_return: bool,
}

impl Peer {
    pub fn of(body: &Body<RiscV>, environment: &Environment<RiscV>) -> Self {
        let vreg = |value: &Value| {
            let class = if body.class(*value) == Class::GPR {
                ra::RegClass::Int
            } else {
                ra::RegClass::Float
            };
            ra::VReg::new(value.0 as usize, class)
        };
        let mut insts = Vec::from_iter((0..body.inst_count() as u32).map(Inst).map(|inst| {
            let mut new = PeerInst::default();
            new.clobbers =
                body.clobbers(inst).map_or(new.clobbers, |it| environment.overlapping(*it));
            for operand in body.operands(inst) {
                let value = vreg(&operand.value);
                let fixed = if let Constraint::Fixed(reg) = operand.constraint {
                    environment.preg(reg)
                } else {
                    None
                };
                new.operands.push(match (operand.is_def(), fixed) {
                    (false, None) => ra::Operand::reg_use(value),
                    (false, Some(reg)) => ra::Operand::reg_fixed_use(value, reg),
                    (true, None) => ra::Operand::reg_def(value),
                    (true, Some(reg)) => {
                        new.clobbers.remove(reg);
                        ra::Operand::reg_fixed_def(value, reg)
                    }
                });
            }
            new
        }));
        // regalloc2 numbers blocks in the order of their instructions.
        let mut order = Vec::from_iter((0..body.block_count() as u32).map(Block));
        order.sort_by_key(|block| body.insts(*block).start);
        let renamed = |block: &Block| {
            ra::Block::new(
                order.partition_point(|it| body.insts(*it).start < body.insts(*block).start),
            )
        };
        let mut blocks = Vec::from_iter(order.iter().map(|&block| {
            let [start, end] = [body.insts(block).start, body.insts(block).end]
                .map(|it| ra::Inst::new(it.0 as usize));
            let successors = body.successors(block);
            insts[end.index() - 1].is_return = successors.is_empty();
            insts[end.index() - 1].is_branch = !successors.is_empty();
            PeerBlock {
                insts: ra::InstRange::new(start, end),
                params: body.params(block).iter().map(vreg).collect(),
                successors: successors.iter().map(renamed).collect(),
                predecessors: Vec::new(),
                arguments: (0..successors.len())
                    .map(|nth| body.arguments(block, nth).iter().map(vreg).collect())
                    .collect(),
            }
        }));
        for from in 0..blocks.len() {
            for to in blocks[from].successors.clone() {
                blocks[to.index()].predecessors.push(ra::Block::new(from));
            }
        }
        Self { blocks, insts, values: body.value_count() }
    }
}

impl ra::Function for Peer {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    fn entry_block(&self) -> ra::Block {
        ra::Block::new(0)
    }

    fn block_insns(&self, block: ra::Block) -> ra::InstRange {
        self.blocks[block.index()].insts
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[ra::VReg] {
        &self.blocks[block.index()].params
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, nth: usize) -> &[ra::VReg] {
        &self.blocks[block.index()].arguments[nth]
    }

    fn is_ret(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].is_return
    }

    fn is_branch(&self, inst: ra::Inst) -> bool {
        self.insts[inst.index()].is_branch
    }

    fn inst_operands(&self, inst: ra::Inst) -> &[ra::Operand] {
        &self.insts[inst.index()].operands
    }

    fn inst_clobbers(&self, inst: ra::Inst) -> ra::PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn spillslot_size(&self, _: ra::RegClass) -> usize {
        1
    }
}
