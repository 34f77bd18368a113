//! Turns a function of regalloc2's into one of ours, with the same numbers.
//!
//! Most operands translate directly. These do not:
//!
//! | In regalloc2 | Here |
//! |---|---|
//! | A late use that a definition reuses | A plain use |
//! | A cold block | A frequency |
//! | Clobbers, which no definition may be in | Dead fixed definitions, if one could be |
//! | A fixed register that is not allocatable, with no value | Left out |
//! | An entry that is not block 0, or that has predecessors | A new block 0, which jumps to it |

use super::Error;
use super::file::{self, Class, File};
use crate::lists::{Id, IdVec, Lists};
use crate::{Access, Block, Constraint, Function, Inst, Insts, Operand, Value};
use ::regalloc2::{self as ra2, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, VReg};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::UnitSet;

/// How often a cold block is taken to run.
const COLD: f32 = 0.001;

/// Where an operand of regalloc2's finds its register.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// At this position among our operands.
    Operand(u32),
    Fixed(PReg),
}

#[derive(Debug, Default)]
pub(super) struct Input {
    /// A virtual register that nothing names has no class.
    classes: IdVec<Value, Option<Class>>,
    vreg_count: usize,
    blocks: IdVec<Block, BlockData>,
    successors: Vec<Block>,
    /// For each of the successors, a range of `values`.
    arguments: Vec<Range<usize>>,
    values: Vec<Value>,
    labelled: Vec<Value>,
    operands: Lists<Inst, Operand<File>>,
    pub origins: Lists<Inst, Origin>,
    /// Positions in `clobber_sets`.
    clobbers: IdVec<Inst, Option<u32>>,
    clobber_sets: Vec<(PRegSet, UnitSet<File>)>,
    /// The operands of the instruction that is being read.
    pending: Vec<Operand<File>>,
}

#[derive(Clone, Debug)]
struct BlockData {
    insts: Insts,
    params: Range<usize>,
    successors: Range<usize>,
    is_cold: bool,
}

impl Input {
    /// Becomes `function`, and keeps its memory.
    pub fn read(
        &mut self,
        function: &impl ra2::Function,
        allocatable: PRegSet,
    ) -> Result<(), Error> {
        self.clear();
        self.vreg_count = function.num_vregs();
        for _ in 0..self.vreg_count {
            self.classes.push(None);
        }
        for inst in (0..function.num_insts()).map(ra2::Inst::new) {
            self.read_inst(function, inst, allocatable)?;
        }
        for &(vreg, ..) in function.debug_value_labels() {
            let value = self.value(vreg)?;
            self.labelled.push(value);
        }
        self.read_blocks(function)
    }

    pub fn reg_class(&self, value: Value) -> ra2::RegClass {
        file::preg(self.class(value).members()[0]).class()
    }

    fn clear(&mut self) {
        self.classes.clear();
        self.blocks.clear();
        self.successors.clear();
        self.arguments.clear();
        self.values.clear();
        self.labelled.clear();
        self.operands.clear();
        self.origins.clear();
        self.clobbers.clear();
        self.clobber_sets.clear();
        self.pending.clear();
    }

    fn read_blocks(&mut self, function: &impl ra2::Function) -> Result<(), Error> {
        let count = function.num_blocks();
        let entry = function.entry_block();
        let needs_entry =
            count > 0 && (entry.index() != 0 || !function.block_preds(entry).is_empty());
        // The block that makes way for a new entry goes last.
        let renamed = |block: ra2::Block| match block.index() {
            0 if needs_entry => Block::at(count),
            index => Block::at(index),
        };
        for block in (0..count).map(ra2::Block::new) {
            let range = function.block_insns(block);
            let insts = match range.len() {
                0 => Insts::default(),
                len => Insts::from(range.first().0..range.first().0 + len as u32),
            };
            let first = self.successors.len();
            for (nth, &to) in function.block_succs(block).iter().enumerate() {
                let branch = range.iter().next_back();
                let passed = branch.map(|branch| function.branch_blockparams(block, branch, nth));
                let arguments = self.read_values(passed.unwrap_or_default())?;
                self.successors.push(renamed(to));
                self.arguments.push(arguments);
            }
            let params = self.read_values(function.block_params(block))?;
            let (successors, is_cold) =
                (first..self.successors.len(), function.is_block_cold(block));
            self.blocks.push(BlockData { insts, params, successors, is_cold });
        }
        if needs_entry {
            self.add_entry(renamed(entry));
        }
        Ok(())
    }

    fn add_entry(&mut self, old_entry: Block) {
        let jump = self.clobbers.push(None);
        self.operands.close();
        let first = self.successors.len();
        self.successors.push(old_entry);
        self.arguments.push(0..0);
        let insts = Insts::from(jump.0..jump.0 + 1);
        let entry = BlockData { insts, params: 0..0, successors: first..first + 1, is_cold: false };
        let displaced = core::mem::replace(&mut self.blocks[Block(0)], entry);
        self.blocks.push(displaced);
    }

    fn read_values(&mut self, vregs: &[VReg]) -> Result<Range<usize>, Error> {
        let first = self.values.len();
        for &vreg in vregs {
            let value = self.value(vreg)?;
            self.values.push(value);
        }
        Ok(first..self.values.len())
    }

    #[inline]
    fn value(&mut self, vreg: VReg) -> Result<Value, Error> {
        let (value, class) = (Value::at(vreg.vreg()), file::class(vreg.class()));
        if vreg.vreg() < self.vreg_count && *self.classes[value].get_or_insert(class) == class {
            Ok(value)
        } else {
            Err(Error::BadVReg(vreg))
        }
    }

    fn read_inst(
        &mut self,
        function: &impl ra2::Function,
        inst: ra2::Inst,
        allocatable: PRegSet,
    ) -> Result<(), Error> {
        let theirs = function.inst_operands(inst);
        self.origins.extend(theirs.iter().map(|operand| match operand.as_fixed_nonallocatable() {
            Some(preg) => Origin::Fixed(preg),
            // Until it has been read, a reuse of it is a tie to nothing, which the allocator reports.
            None => Origin::Operand(u32::MAX),
        }));
        self.origins.close();

        // The uses go first, so that a reuse knows where its use is.
        for kind in [OperandKind::Use, OperandKind::Def] {
            for (nth, &operand) in theirs.iter().enumerate() {
                if operand.kind() != kind || operand.as_fixed_nonallocatable().is_some() {
                    continue;
                }
                let ours = self.operand(operand, inst)?;
                let may_repeat = kind == OperandKind::Def && function.allow_multiple_vreg_defs();
                let twin = self.pending.iter().position(|earlier| may_repeat && *earlier == ours);
                let position = twin.unwrap_or(self.pending.len());
                if twin.is_none() {
                    self.pending.push(ours);
                }
                self.origins[Inst(inst.0)][nth] = Origin::Operand(position as u32);
            }
        }
        self.read_clobbers(function.inst_clobbers(inst), allocatable);
        self.operands.extend(self.pending.drain(..));
        self.operands.close();
        Ok(())
    }

    #[inline]
    fn operand(&mut self, theirs: ra2::Operand, inst: ra2::Inst) -> Result<Operand<File>, Error> {
        let value = self.value(theirs.vreg())?;
        let ours = match (theirs.kind(), theirs.pos()) {
            (OperandKind::Use, OperandPos::Early) => Operand::read(value),
            (OperandKind::Use, OperandPos::Late) => Operand::late_read(value),
            (OperandKind::Def, OperandPos::Early) => Operand::early_def(value),
            (OperandKind::Def, OperandPos::Late) => Operand::def(value),
        };
        Ok(match theirs.constraint() {
            OperandConstraint::Reg => ours,
            OperandConstraint::Any => ours.or_slot(),
            OperandConstraint::Stack => ours.in_slot(),
            OperandConstraint::FixedReg(preg) => ours.fixed(file::reg(preg)),
            OperandConstraint::Limit(limit) => ours.within(file::limited(theirs.class(), limit)),
            OperandConstraint::Reuse(nth) => match self.origins[Inst(inst.0)].get(nth) {
                Some(&Origin::Operand(position)) => {
                    let reused = self.pending.get_mut(position as usize);
                    if let Some(reused) = reused.filter(|reused| reused.access == Access::LateUse) {
                        reused.access = Access::Use;
                    }
                    ours.tied(position as usize)
                }
                _ => ours.tied(usize::MAX),
            },
        })
    }

    #[inline]
    fn read_clobbers(&mut self, clobbers: PRegSet, allocatable: PRegSet) {
        if clobbers == PRegSet::empty() {
            self.clobbers.push(None);
            return;
        }
        let known = self.clobber_sets.iter().rposition(|(set, _)| *set == clobbers);
        self.clobbers.push(Some(known.unwrap_or(self.clobber_sets.len()) as u32));
        if known.is_none() {
            self.clobber_sets.push((clobbers, file::units(clobbers)));
        }

        let mut unclaimed = clobbers & allocatable;
        let mut has_choice = false;
        for def in self.pending.iter().filter(|operand| operand.is_def()) {
            let placed = match def.constraint {
                Constraint::Tied(position) => self.pending.get(position).unwrap_or(def),
                _ => def,
            };
            match placed.constraint {
                Constraint::Fixed(reg) => unclaimed.remove(file::preg(reg)),
                Constraint::Slot => {}
                _ => has_choice = true,
            }
        }
        if has_choice {
            for preg in unclaimed {
                let dead = self.classes.push(Some(file::class(preg.class())));
                self.pending.push(Operand::def(dead).fixed(file::reg(preg)));
            }
        }
    }
}

impl Function<File> for Input {
    fn value_count(&self) -> usize {
        self.classes.len()
    }

    fn inst_count(&self) -> usize {
        self.clobbers.len()
    }

    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn class(&self, value: Value) -> Class {
        self.classes[value].unwrap_or(Class::Int)
    }

    fn insts(&self, block: Block) -> Insts {
        self.blocks[block].insts.clone()
    }

    fn params(&self, block: Block) -> &[Value] {
        &self.values[self.blocks[block].params.clone()]
    }

    fn successors(&self, block: Block) -> &[Block] {
        &self.successors[self.blocks[block].successors.clone()]
    }

    fn arguments(&self, block: Block, nth: usize) -> &[Value] {
        &self.values[self.arguments[self.blocks[block].successors.start + nth].clone()]
    }

    fn operands(&self, inst: Inst) -> &[Operand<File>] {
        &self.operands[inst]
    }

    fn frequency(&self, block: Block) -> Option<f32> {
        self.blocks[block].is_cold.then_some(COLD)
    }

    fn labelled(&self) -> &[Value] {
        &self.labelled
    }

    fn clobbers(&self, inst: Inst) -> Option<&UnitSet<File>> {
        Some(&self.clobber_sets[self.clobbers[inst]? as usize].1)
    }
}
