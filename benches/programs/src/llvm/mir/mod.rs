//! Reads and writes LLVM's machine IR, as `llc` prints it.

mod header;
mod instruction;

pub use header::{Header, field};
pub use instruction::{Instruction, Label, Name, Operand, RegOperand, VReg};

use anyhow::{Context, Result};
use std::fmt;

pub struct Module {
    /// The first YAML document, which is the LLVM IR.
    pub ir: String,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub header: Header,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Label,
    /// What follows its number: the name of its block in the LLVM IR, and its attributes.
    pub title: String,
    /// Each with its probability, as in `(0x40000000)`.
    pub successors: Vec<(Label, String)>,
    /// Registers, without their `$`.
    pub live_ins: Vec<String>,
    pub insts: Vec<Instruction>,
}

impl Module {
    pub fn parse(text: &str) -> Result<Self> {
        let mut documents = text.split_terminator("\n...\n");
        let ir = documents.next().context("the file is empty")?.into();
        Ok(Self { ir, functions: documents.map(Function::parse).collect::<Result<_>>()? })
    }
}

impl Function {
    fn parse(document: &str) -> Result<Self> {
        let document =
            document.strip_prefix("---\n").context("a function should start with `---`")?;
        let body_at = document.find("\nbody:").context("a function has no body")? + 1;
        let header = Header::parse(&document[..body_at])?;
        let name = header.get("name").trim().trim_matches('\'').to_string();
        let mut blocks = Vec::new();
        for line in document[body_at..].lines().skip(1).map(str::trim) {
            read_line(line, &mut blocks).with_context(|| format!("in {name}, at `{line}`"))?;
        }
        Ok(Self { name, header, blocks })
    }

    pub fn insts(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.blocks.iter_mut().flat_map(|block| &mut block.insts)
    }
}

fn read_line(line: &str, blocks: &mut Vec<Block>) -> Result<()> {
    if line.is_empty() || line.starts_with(';') {
        return Ok(());
    }
    if let Some(title) = line.strip_prefix("bb.").and_then(|rest| rest.strip_suffix(':')) {
        let digits = title.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(title.len());
        let label = Label(title[..digits].parse()?);
        blocks.push(Block { title: title[digits..].into(), ..Block::new(label) });
        return Ok(());
    }
    let block = blocks.last_mut().context("it is in no block")?;
    let items =
        |list: &str| Vec::from_iter(list.split_terminator(',').map(|item| item.trim().to_string()));
    if let Some(list) = line.strip_prefix("successors:") {
        for item in items(list) {
            let (label, probability) = item.split_at(item.find('(').unwrap_or(item.len()));
            block.successors.push((
                Label::parse(label).context("a successor is no block")?,
                probability.into(),
            ));
        }
    } else if let Some(list) = line.strip_prefix("liveins:") {
        let name = |item: &String| item.trim_start_matches('$').split(':').next().map(String::from);
        block.live_ins.extend(items(list).iter().filter_map(name));
    } else {
        block.insts.push(Instruction::parse(line)?);
    }
    Ok(())
}

impl Block {
    pub fn new(label: Label) -> Self {
        Self {
            label,
            title: String::new(),
            successors: Vec::new(),
            live_ins: Vec::new(),
            insts: Vec::new(),
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n...", self.ir)?;
        self.functions.iter().try_for_each(|function| function.fmt(f))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "---\n{}body: |", self.header)?;
        for block in &self.blocks {
            writeln!(f, "  bb.{}{}:", block.label.0, block.title)?;
            // With no such line, LLVM would guess that the block falls through.
            let successors = block.successors.iter().map(|(label, odds)| format!(" {label}{odds}"));
            writeln!(f, "    successors:{}", Vec::from_iter(successors).join(","))?;
            if !block.live_ins.is_empty() {
                writeln!(f, "    liveins: ${}", block.live_ins.join(", $"))?;
            }
            block.insts.iter().try_for_each(|inst| writeln!(f, "    {inst}"))?;
        }
        writeln!(f, "...")
    }
}
