//! Gives a block of its own to each edge that got steps.

use super::{Writable, unused_label};
use crate::llvm::facts::Facts;
use crate::llvm::mir::{Block, Function, Instruction, Label, Operand};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;

const ADDRESS_TAKEN: &str = "ir-block-address-taken";

pub struct Split {
    pub from: Label,
    pub to: Label,
    pub code: Vec<Instruction>,
}

fn jump<F: Writable>(to: Label) -> Result<Instruction> {
    Instruction::parse(&format!("{} {to}", F::JUMP))
}

/// Each new block follows the one that its edge leaves, as LLVM's own do.
pub fn split<F: Writable>(
    function: &mut Function,
    splits: Vec<Split>,
    facts: &Facts<F>,
) -> Result<()> {
    let positions: HashMap<Label, usize> =
        function.blocks.iter().map(|block| block.label).zip(0..).collect();
    let mut added = vec![Vec::new(); function.blocks.len()];
    for (label, Split { from, to, mut code }) in (unused_label(function).0..).map(Label).zip(splits)
    {
        let (from, target) = (positions[&from], positions[&to]);
        let last = function.blocks[from].insts.last();
        if !last.map_or(Ok(false), |last| facts.opcode(last).map(|opcode| opcode.is_barrier))? {
            let next = function.blocks.get(from + 1).map(|next| next.label);
            let block = &mut function.blocks[from];
            if let Some(next) =
                next.filter(|next| block.successors.iter().any(|(to, _)| to == next))
            {
                block.insts.push(jump::<F>(next)?);
            }
        }
        code.push(jump::<F>(to)?);
        let mut block = Block {
            successors: vec![(to, String::new())],
            live_ins: function.blocks[target].live_ins.clone(),
            insts: code,
            ..Block::new(label)
        };
        if !retarget(function, from, to, label)? {
            block.title = take_address(function, target)?;
        }
        added[from].push(block);
    }
    let old = std::mem::take(&mut function.blocks).into_iter().zip(added);
    function.blocks = old.flat_map(|(block, added)| [block].into_iter().chain(added)).collect();
    Ok(())
}

/// The jump table that `block` ends with.
fn jump_table(block: &Block) -> Option<usize> {
    let texts = block.insts.iter().flat_map(Instruction::texts);
    texts.filter_map(|text| text.strip_prefix("%jump-table.")?.parse().ok()).last()
}

/// Has the block at `from` lead to `new` in place of `old`. Tells whether anything named `old`.
fn retarget(function: &mut Function, from: usize, old: Label, new: Label) -> Result<bool> {
    let mut is_named = false;
    if let Some(table) = jump_table(&function.blocks[from]) {
        let users = function.blocks.iter().filter(|block| jump_table(block) == Some(table));
        ensure!(users.count() == 1, "two blocks share a jump table, so its edges cannot be split");
        is_named = function.header.retarget_jump_table(table, old, new);
    }
    let block = &mut function.blocks[from];
    for operand in block.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
        if *operand == Operand::Block(old) {
            *operand = Operand::Block(new);
            is_named = true;
        }
    }
    for (to, _) in block.successors.iter_mut().filter(|(to, _)| *to == old) {
        *to = new;
    }
    Ok(is_named)
}

/// A computed `goto` leads wherever the label's address does. This takes that address from the block
/// at `target`, and gives the title for a block that is to have it.
fn take_address(function: &mut Function, target: usize) -> Result<String> {
    let names_a_block = |inst: &Instruction| {
        inst.operands.iter().any(|operand| matches!(operand, Operand::Block(_)))
    };
    let is_computed = |block: &&Block| {
        block.successors.len() > 1
            && jump_table(block).is_none()
            && !block.insts.iter().any(names_a_block)
    };
    let count = function.blocks.iter().filter(is_computed).count();
    ensure!(count == 1, "it has {count} computed gotos, and the edges of only one can be split");

    let title = &mut function.blocks[target].title;
    let unsplittable = "an edge needs steps, and nothing says how it is taken";
    let (name, attributes) = title.split_once(" (").context(unsplittable)?;
    let (moved, kept): (Vec<_>, Vec<_>) = attributes
        .trim_end_matches(')')
        .split(", ")
        .partition(|text| text.starts_with(ADDRESS_TAKEN));
    let new = format!(" ({})", moved.first().context(unsplittable)?);
    *title = if kept.is_empty() { name.into() } else { format!("{name} ({})", kept.join(", ")) };
    Ok(new)
}
