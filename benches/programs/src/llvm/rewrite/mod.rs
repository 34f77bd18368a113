//! Writes an allocation back as machine IR, in the state in which LLVM's own allocator leaves it.

mod edges;
mod liveness;
mod steps;

use super::allocate::Job;
use super::convert::{Source, WidenedDef};
use super::facts::{Facts, name_of};
use super::mir::{self, Instruction, Label, Name, Operand, RegOperand, field};
use anyhow::{Context, Result};
use regdef::prelude::*;
use regdef::{UnitSet, moves};
use regdef_alloc::{Allocation, Block, Edit, Function, Inst, Kind};
use steps::Frame;

/// A target whose code can be written back.
pub trait Writable: RegisterFile {
    /// The opcode of a plain jump.
    const JUMP: &str;
    /// The classes whose members a block lists as live into it, the widest first.
    const LIVE_IN_CLASSES: &[Self::Class];
    const STACK_ALIGN: u32;
    /// What LLVM must be told of a slot's memory.
    const SLOT_SUFFIX: &str = "";

    /// How to write a step of `by` in machine IR, if that is known.
    fn spelling(by: &moves::Instruction<Self>) -> Option<Spelling>;

    /// The machine IR that puts `bits` in a general register, after its `=`.
    fn constant(bits: u128, _width: u32) -> String {
        (bits as i32).to_string()
    }
}

/// How a step is written in machine IR.
pub struct Spelling {
    /// `{dst}` and `{src}` are registers, `{dst.0}` is a part and `{lane}` a lane. `{constant}` is what
    /// [`Writable::constant`] gives. `{slot}` is a stack object, and `{offset}` a distance into it.
    pub text: String,
    /// The bytes of one step of that distance.
    pub scale: u32,
}

impl Spelling {
    pub fn of(text: &str) -> Option<Self> {
        Self::scaled(text, 1)
    }

    pub fn scaled(text: &str, scale: u32) -> Option<Self> {
        Some(Self { text: text.into(), scale })
    }
}

pub fn rewrite<C: Writable>(
    job: &Job<'_, C>,
    allocation: &Allocation<C>,
    facts: &Facts<C>,
    reserved: &UnitSet<C>,
) -> Result<mir::Function> {
    let (old, body) = (job.function, &job.converted.body);
    let mut new =
        mir::Function { name: old.name.clone(), header: old.header.clone(), blocks: Vec::new() };
    let frame = Frame::add_to(&mut new.header, allocation, C::STACK_ALIGN)?;
    let code = |block: Block| -> Result<Vec<Instruction>> {
        let mut code = Vec::new();
        for inst in body.insts(block) {
            let source = |inst: Inst| &job.converted.sources[inst.0 as usize];
            for edit in allocation.edits(inst) {
                match edit {
                    Edit::Step(step) => code.push(frame.write(&step)?),
                    Edit::Rematerialise { inst, reg } => {
                        code.extend(with_registers(source(inst), &[reg])?)
                    }
                    other => unreachable!("{other:?}"),
                }
            }
            if body.kind(inst) == Kind::Plain {
                code.extend(with_registers(source(inst), allocation.regs(inst))?);
            }
        }
        Ok(code)
    };

    let mut splits = Vec::new();
    for (block, old_block) in (0..).map(Block).zip(&old.blocks) {
        new.blocks.push(mir::Block { insts: code(block)?, ..old_block.clone() });
        for (&to, (label, _)) in body.successors(block).iter().zip(&old_block.successors) {
            let has_steps = body.insts(to).any(|inst| allocation.edits(inst).next().is_some());
            if has_steps && job.converted.splits_an_edge(to) {
                splits.push(edges::Split { from: old_block.label, to: *label, code: code(to)? });
            }
        }
    }
    edges::split(&mut new, splits, facts)?;
    liveness::update(&mut new, facts, reserved)?;
    leave_ssa(&mut new.header)?;
    Ok(new)
}

/// The machine instructions of `source`, whose operands got `regs`.
fn with_registers<F: RegisterFile>(
    source: &Source<F>,
    regs: &[F::Reg],
) -> Result<Vec<Instruction>> {
    let mut insts = source.insts.clone();
    for inst in &mut insts {
        for operand in inst.regs_mut() {
            if let Some(position) = operand.vreg() {
                let reg = regs[position.0 as usize];
                operand.name = Name::Physical(name_of(reg));
                operand.is_renamable = !reg.is_constant();
            }
        }
        // Without it, a later pass would take `mov w0, w0` for a copy that does nothing.
        for &WidenedDef { position, idx, class } in &source.widened {
            let whole =
                regs[position].matching_super_reg(idx, class).context("a part has no whole")?;
            let def = RegOperand {
                is_def: true,
                is_implicit: true,
                ..RegOperand::physical(&name_of(whole))
            };
            inst.operands.push(Operand::Reg(def));
        }
    }
    Ok(insts)
}

fn leave_ssa(header: &mut mir::Header) -> Result<()> {
    let arguments = header.items("liveins").into_iter();
    let arguments = arguments.map(|item| Ok(format!("reg: {}", field(item, "reg")?)));
    header.set_items("liveins", &arguments.collect::<Result<Vec<_>>>()?);
    header.set_items("registers", &[]);
    for (key, value) in [("isSSA", false), ("noPhis", true), ("noVRegs", true)] {
        header.set(key, format!(" {value}\n"));
    }
    Ok(())
}

/// A number that no block of `function` has.
fn unused_label(function: &mir::Function) -> Label {
    Label(function.blocks.iter().map(|block| block.label.0 + 1).max().unwrap_or(0))
}
