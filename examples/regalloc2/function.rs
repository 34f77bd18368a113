//! The least that regalloc2 can work on: a function of one block.

use regalloc2::checker::Checker;
use regalloc2::{
    Algorithm, Block, Inst, InstRange, MachineEnv, Operand, Output, PRegSet, RegClass,
    RegallocOptions, VReg,
};

pub struct Instruction {
    pub opcode: &'static str,
    pub operands: Vec<Operand>,
    pub clobbers: PRegSet,
}

/// Its last instruction is its return.
#[derive(Default)]
pub struct Function {
    pub instructions: Vec<Instruction>,
    value_count: usize,
}

impl Function {
    pub fn new_value(&mut self, kind: RegClass) -> VReg {
        self.value_count += 1;
        VReg::new(self.value_count - 1, kind)
    }

    pub fn push(&mut self, opcode: &'static str, operands: &[Operand]) -> &mut Instruction {
        let operands = operands.to_vec();
        let clobbers = PRegSet::empty();
        self.instructions.push(Instruction { opcode, operands, clobbers });
        self.instructions.last_mut().expect("one was just pushed")
    }

    /// Allocates registers, and has regalloc2's checker prove that every operand gets its value.
    pub fn allocate(&self, env: &MachineEnv, algorithm: Algorithm) -> Result<Output, String> {
        let options = RegallocOptions { algorithm, validate_ssa: true, ..Default::default() };
        let output = regalloc2::run(self, env, &options).map_err(|error| error.to_string())?;
        let mut checker = Checker::new(self, env);
        checker.prepare(&output);
        checker.run().map_err(|errors| format!("{errors:?}"))?;
        Ok(output)
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        1
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, _: Block) -> InstRange {
        InstRange::new(Inst::new(0), Inst::new(self.instructions.len()))
    }

    fn block_succs(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_preds(&self, _: Block) -> &[Block] {
        &[]
    }

    fn block_params(&self, _: Block) -> &[VReg] {
        &[]
    }

    fn is_ret(&self, inst: Inst) -> bool {
        inst.index() + 1 == self.instructions.len()
    }

    fn is_branch(&self, _: Inst) -> bool {
        false
    }

    fn branch_blockparams(&self, _: Block, _: Inst, _: usize) -> &[VReg] {
        &[]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.instructions[inst.index()].operands
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.instructions[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.value_count
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
