//! A copy of one of Cranelift's functions. Both allocators are timed on it, so that they meet the
//! same accessors, and none of the compiler's other work.

use regalloc2::{Block, Function, Inst, InstRange, MachineEnv, Operand, PRegSet, RegClass, VReg};
use std::ops::Range;

pub struct Snapshot {
    pub env: MachineEnv,
    entry: Block,
    blocks: Vec<BlockData>,
    insts: Vec<InstData>,
    operands: Vec<Operand>,
    vreg_count: usize,
    labels: Vec<(VReg, Inst, Inst, u32)>,
    slot_sizes: [usize; 3],
    is_slot_named_by_last: bool,
    allows_multiple_defs: bool,
}

struct BlockData {
    insts: InstRange,
    params: Vec<VReg>,
    successors: Vec<Block>,
    arguments: Vec<Vec<VReg>>,
    predecessors: Vec<Block>,
    is_cold: bool,
}

struct InstData {
    operands: Range<usize>,
    clobbers: PRegSet,
    is_ret: bool,
    is_branch: bool,
}

impl Snapshot {
    pub fn of(function: &dyn Function, env: &MachineEnv) -> Self {
        let block = |block| {
            let (insts, successors) = (function.block_insns(block), function.block_succs(block));
            let arguments = |nth| function.branch_blockparams(block, insts.last(), nth).into();
            BlockData {
                insts,
                params: function.block_params(block).into(),
                successors: successors.into(),
                arguments: (0..successors.len()).map(arguments).collect(),
                predecessors: function.block_preds(block).into(),
                is_cold: function.is_block_cold(block),
            }
        };
        let mut operands = Vec::new();
        let inst = |inst| {
            let first = operands.len();
            operands.extend(function.inst_operands(inst));
            InstData {
                operands: first..operands.len(),
                clobbers: function.inst_clobbers(inst),
                is_ret: function.is_ret(inst),
                is_branch: function.is_branch(inst),
            }
        };
        // Cranelift panics if it is asked about a class that the processor lacks.
        let has = |class| PRegSet::from(env).into_iter().any(|preg| preg.class() == class);
        let slot_size = |class| if has(class) { function.spillslot_size(class) } else { 1 };
        Self {
            env: env.clone(),
            entry: function.entry_block(),
            blocks: (0..function.num_blocks()).map(Block::new).map(block).collect(),
            insts: (0..function.num_insts()).map(Inst::new).map(inst).collect(),
            operands,
            vreg_count: function.num_vregs(),
            labels: function.debug_value_labels().into(),
            slot_sizes: [RegClass::Int, RegClass::Float, RegClass::Vector].map(slot_size),
            is_slot_named_by_last: function.multi_spillslot_named_by_last_slot(),
            allows_multiple_defs: function.allow_multiple_vreg_defs(),
        }
    }

    /// How many loops each block is in. Wasm's loops have one entry, and Cranelift numbers the blocks
    /// in reverse postorder, so only an edge that closes a loop leads to a lower number.
    pub fn loop_depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.blocks.len()];
        let mut last_header = vec![None; self.blocks.len()];
        for (header, data) in self.blocks.iter().enumerate() {
            let mut open =
                Vec::from_iter(data.predecessors.iter().filter(|from| from.index() >= header));
            while let Some(block) = open.pop().map(|block| block.index()) {
                if last_header[block].replace(header) != Some(header) {
                    depths[block] += 1;
                    open.extend(self.blocks[block].predecessors.iter().filter(|_| block != header));
                }
            }
        }
        depths
    }
}

impl Function for Snapshot {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        self.entry
    }

    fn block_insns(&self, block: Block) -> InstRange {
        self.blocks[block.index()].insts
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
        self.insts[inst.index()].is_ret
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.insts[inst.index()].is_branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, nth: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments[nth]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst.index()].operands.clone()]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.vreg_count
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.labels
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        self.slot_sizes[class as usize]
    }

    fn multi_spillslot_named_by_last_slot(&self) -> bool {
        self.is_slot_named_by_last
    }

    fn allow_multiple_vreg_defs(&self) -> bool {
        self.allows_multiple_defs
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
