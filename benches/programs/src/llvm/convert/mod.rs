//! Turns a function of SSA machine IR into a [`Body`].
//!
//! | In machine IR | In the body |
//! |---|---|
//! | `%7`, and the block that comes seventh | `v7`, `block7` |
//! | `PHI` | A parameter. Each edge that has no place for moves gets a block. |
//! | `COPY`, `REG_SEQUENCE` and their kin, and moves of an immediate | Copies and constants: see `pseudos` |
//! | An instruction that LLVM would rematerialise, and that reads no register | A rematerialisable one |
//! | A register that could be allocated, such as `$x0` at a call | A value, with fixed operands |
//! | Any other register, such as the flags | Nothing |
//! | A block's terminators | One instruction |

mod operands;
mod pseudos;
mod widening;

use super::facts::Facts;
use super::mir::{self, Instruction, Label, Operand as MirOperand, VReg};
use anyhow::{Context, Result, ensure};
use regdef::UnitSet;
use regdef::prelude::*;
use regdef_alloc::{Block, Body, Function, Inst, Operand, Value};
use std::collections::HashMap;
use widening::Widened;

/// What a target's machine IR means, beyond LLVM's facts.
#[derive(Clone, Copy)]
pub struct Dialect<F: RegisterFile> {
    /// The value that an instruction makes, if that is all it does and it is a number.
    pub constant_of: fn(&Instruction) -> Option<i64>,
    /// On a GPU: the mask of the active lanes, and the successor of a block whose lanes wait.
    pub mask: Option<F::Reg>,
    pub waiting_successor: fn(&mir::Block) -> Option<Label>,
}

pub struct Converted<F: RegisterFile> {
    pub body: Body<F>,
    /// By instruction.
    pub sources: Vec<Source<F>>,
    /// How many blocks the machine IR has. The others split its edges.
    own_blocks: usize,
}

impl<F: RegisterFile> Converted<F> {
    pub fn splits_an_edge(&self, block: Block) -> bool {
        block.0 as usize >= self.own_blocks
    }

    /// Gives the blocks of `function` their `frequencies`, and those that split its edges their shares.
    pub fn set_frequencies(&mut self, function: &mir::Function, frequencies: &[f32]) -> Result<()> {
        for ((block, own), &frequency) in (0..).map(Block).zip(&function.blocks).zip(frequencies) {
            self.body.set_frequency(block, frequency);
            for (to, (_, odds)) in
                self.body.successors(block).to_vec().into_iter().zip(&own.successors)
            {
                // LLVM writes them as fractions of 2^31, unless it has none.
                let share = match odds.strip_prefix("(0x").and_then(|odds| odds.strip_suffix(')')) {
                    Some(hex) => u32::from_str_radix(hex, 16)? as f32 / (1u32 << 31) as f32,
                    None => 1.0 / own.successors.len() as f32,
                };
                if self.splits_an_edge(to) {
                    self.body.set_frequency(to, frequency * share);
                }
            }
        }
        Ok(())
    }
}

/// The machine instructions that one of the body's stands for.
#[derive(Default)]
pub struct Source<F: RegisterFile> {
    /// In a plain one, the number of each virtual register is a position among the operands.
    pub insts: Vec<Instruction>,
    pub widened: Vec<WidenedDef<F>>,
    /// For the reader of a listing.
    pub comment: String,
}

/// A definition that names the part at `idx`, and writes a whole member of `class`.
pub struct WidenedDef<F: RegisterFile> {
    pub position: usize,
    pub idx: F::SubIdx,
    pub class: F::Class,
}

struct Converter<'a, F: RegisterFile> {
    facts: &'a Facts<F>,
    reserved: &'a UnitSet<F>,
    dialect: Dialect<F>,
    function: &'a mir::Function,
    classes: HashMap<VReg, &'a str>,
    defs: HashMap<VReg, &'a Instruction>,
    blocks: HashMap<Label, Block>,
    widened: HashMap<VReg, Widened<F>>,
    /// The values that the block has put in physical registers.
    held: Vec<(F::Reg, Value)>,
    out: Converted<F>,
}

pub fn convert<F: RegisterFile>(
    function: &mir::Function,
    facts: &Facts<F>,
    reserved: &UnitSet<F>,
    dialect: Dialect<F>,
) -> Result<Converted<F>> {
    let mut defs = HashMap::new();
    for inst in function.insts() {
        let defined = inst.regs().filter(|(_, reg)| reg.is_def);
        defs.extend(defined.filter_map(|(_, reg)| Some((reg.vreg()?, inst))));
    }
    let mut converter = Converter {
        facts,
        reserved,
        dialect,
        function,
        classes: function.header.classes()?,
        defs,
        blocks: (0..).zip(&function.blocks).map(|(at, block)| (block.label, Block(at))).collect(),
        widened: HashMap::new(),
        held: Vec::new(),
        out: Converted {
            body: Body::new(),
            sources: Vec::new(),
            own_blocks: function.blocks.len(),
        },
    };
    converter.declare()?;
    converter.find_widened()?;
    let mut predecessors = HashMap::<Label, usize>::new();
    for (label, _) in function.blocks.iter().flat_map(|block| &block.successors) {
        *predecessors.entry(*label).or_default() += 1;
    }
    for block in &function.blocks {
        converter.block(block, &predecessors)?;
    }
    Ok(converter.out)
}

fn phis(block: &mir::Block) -> impl Iterator<Item = &Instruction> {
    block.insts.iter().take_while(|inst| inst.opcode == "PHI")
}

impl<'a, F: RegisterFile> Converter<'a, F> {
    /// Makes the values and the blocks that machine IR has too.
    fn declare(&mut self) -> Result<()> {
        let count = self.classes.keys().map(|vreg| vreg.0 + 1).max().unwrap_or(0);
        for vreg in (0..count).map(VReg) {
            // LLVM leaves registers behind that nothing defines, some of them with no class.
            let class =
                if self.defs.contains_key(&vreg) { self.class(vreg)? } else { F::Class::all()[0] };
            self.out.body.value(class);
        }
        for block in self.function.blocks.iter().skip(1) {
            let params = phis(block)
                .map(|phi| Ok(value_of(phi.reg(0)?.vreg().context("a PHI is not SSA")?)));
            self.out.body.block(params.collect::<Result<Vec<_>>>()?);
        }
        Ok(())
    }

    fn class_name(&self, vreg: VReg) -> &'a str {
        self.classes.get(&vreg).copied().unwrap_or("_")
    }

    fn class(&self, vreg: VReg) -> Result<F::Class> {
        let name = self.class_name(vreg);
        self.facts.class(name).with_context(|| format!("regdef has no class like {name}"))
    }

    fn block(&mut self, block: &'a mir::Block, predecessors: &HashMap<Label, usize>) -> Result<()> {
        let here = self.blocks[&block.label];
        self.out.body.start(here);
        self.held.clear();
        if here == Block(0) {
            self.arguments(block)?;
        }
        let insts = &block.insts[phis(block).count()..];
        let is_terminator = |inst| self.facts.opcode(inst).is_ok_and(|opcode| opcode.is_terminator);
        let (middle, terminators) =
            insts.split_at(insts.iter().position(is_terminator).unwrap_or(insts.len()));
        for inst in middle {
            self.inst(inst).with_context(|| format!("at `{inst}`"))?;
        }

        let is_bare =
            block.successors.len() == 1 && !terminators.iter().any(|inst| self.has_operands(inst));
        let is_split = |to: &Label| !is_bare && predecessors[to] > 1;
        // No copy can be made for lanes that are waiting, so their arguments are put together early too.
        let waiting = (self.dialect.waiting_successor)(block);
        let mut early = HashMap::new();
        for (to, _) in
            block.successors.iter().filter(|(to, _)| !is_split(to) || Some(*to) == waiting)
        {
            early.insert(*to, self.passed(block.label, *to)?);
        }
        self.plain(terminators).with_context(|| format!("at the end of {}", block.label))?;
        let mut split = Vec::new();
        for (to, _) in &block.successors {
            let (next, arguments) = if is_split(to) {
                let is_new = split.iter().all(|(_, other)| other != to);
                ensure!(is_new, "{} has two edges to {to}", block.label);
                split.push((self.out.body.block([]), *to));
                (split[split.len() - 1].0, Vec::new())
            } else {
                (self.blocks[to], early[to].clone())
            };
            let edge = if Some(*to) == waiting { Body::waiting_edge } else { Body::edge };
            edge(&mut self.out.body, next, arguments);
        }
        let first = self.out.body.insts(here).start;
        let comment = &mut self.out.sources[first.0 as usize].comment;
        *comment = format!("bb.{}{}: {comment}", block.label.0, block.title);

        for (edge, to) in split {
            self.out.body.start(edge);
            let arguments = early.remove(&to).map_or_else(|| self.passed(block.label, to), Ok)?;
            self.plain(&[])?;
            self.out.body.edge(self.blocks[&to], arguments);
        }
        Ok(())
    }

    /// Defines the registers that are live into the function.
    fn arguments(&mut self, entry: &mir::Block) -> Result<()> {
        let regs = Vec::from_iter(entry.live_ins.iter().filter_map(|name| self.allocatable(name)));
        let mut operands = Vec::new();
        for &reg in regs
            .iter()
            .filter(|reg| !regs.iter().any(|wider| wider.has_sub_reg(**reg) && wider != *reg))
        {
            operands.push(Operand::def(self.hold(reg)?).fixed(reg));
        }
        let inst = self.out.body.push(operands);
        self.note(inst, Source::default());
        Ok(())
    }

    /// What the PHIs of `to` take from `from`. It defines any that are undefined.
    fn passed(&mut self, from: Label, to: Label) -> Result<Vec<Value>> {
        let mut arguments = Vec::new();
        for phi in phis(&self.function.blocks[self.blocks[&to].0 as usize]) {
            let at = phi.operands.iter().position(|operand| *operand == MirOperand::Block(from));
            let source =
                phi.reg(at.with_context(|| format!("`{phi}` takes nothing from {from}"))? - 1)?;
            let class = self.class(phi.reg(0)?.vreg().context("a PHI is not SSA")?)?;
            let read = self.read(source)?;
            match read {
                Some(read)
                    if read.part.is_none()
                        && self.out.body.class(read.value).bits() == class.bits() =>
                {
                    arguments.push(read.value);
                }
                _ => {
                    let argument = self.out.body.value(class);
                    self.assemble(argument, Vec::from_iter(read), phi)?;
                    arguments.push(argument);
                }
            }
        }
        Ok(arguments)
    }

    fn note(&mut self, inst: Inst, source: Source<F>) {
        assert_eq!(
            inst.0 as usize,
            self.out.sources.len(),
            "each instruction should have a source"
        );
        self.out.sources.push(source);
    }
}

fn value_of(vreg: VReg) -> Value {
    Value(vreg.0)
}
