//! Prints a function, with its allocation or an error in comments.

use super::{VERSION, storage};
use crate::lists::{Id, IdVec, ids};
use crate::{Access, Allocation, Block, Body, CheckError, Constraint, Edit, Error, Function};
use crate::{Inst, Kind, Operand, Value};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};
use regdef::{RegisterFile, UnitSet};

/// Where the comments beside the instructions start.
const COLUMN: usize = 64;

/// Displays any [`Function`] in the text form, even one that the allocator refuses.
///
/// All that the `with_` methods add goes in comments, so the text still parses to the same [`Body`].
#[derive(Clone)]
#[must_use]
pub struct Listing<'a, F: RegisterFile> {
    function: &'a dyn Function<F>,
    allocation: Option<&'a Allocation<F>>,
    comments: Option<&'a dyn Fn(Inst) -> String>,
    errors: Vec<(Option<Inst>, String)>,
}

impl<'a, F: RegisterFile> Listing<'a, F> {
    /// A listing of `function` alone.
    pub fn new(function: &'a dyn Function<F>) -> Self {
        Self { function, allocation: None, comments: None, errors: Vec::new() }
    }

    /// The same listing, with each instruction's registers beside it and its steps above it.
    pub fn with_allocation(self, allocation: &'a Allocation<F>) -> Self {
        Self { allocation: Some(allocation), ..self }
    }

    /// The same listing, with a comment beside each instruction, such as its opcode.
    pub fn with_comments(self, comments: &'a dyn Fn(Inst) -> String) -> Self {
        Self { comments: Some(comments), ..self }
    }

    /// The same listing, with `error` under its instruction, or at the top if it has none.
    pub fn with_error(mut self, error: &Error<F>) -> Self {
        self.errors.push((error.inst, error.to_string()));
        self
    }

    /// The same listing, with the checker's `error` under its instruction.
    pub fn with_check_error(mut self, error: &CheckError) -> Self {
        self.errors.push((Some(error.inst), error.to_string()));
        self
    }
}

impl<F: RegisterFile> fmt::Debug for Listing<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<F: RegisterFile> fmt::Display for Listing<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::new(self).function(f)
    }
}

/// Writes its [`Listing`], which `str::parse` reads again.
impl<F: RegisterFile> fmt::Display for Body<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Listing::new(self).fmt(f)
    }
}

struct Printer<'a, F: RegisterFile> {
    listing: &'a Listing<'a, F>,
    function: &'a dyn Function<F>,
    /// In the order of their instructions, which so keep their numbers when they are parsed.
    blocks: Vec<Block>,
    clobbers: Vec<&'a UnitSet<F>>,
    is_defined: IdVec<Value, bool>,
}

impl<'a, F: RegisterFile> Printer<'a, F> {
    fn new(listing: &'a Listing<'a, F>) -> Self {
        let function = listing.function;
        let mut blocks = Vec::from_iter(ids(Block(0)..Block::at(function.block_count())));
        blocks.sort_by_key(|block| function.insts(*block).start);
        let mut clobbers = Vec::new();
        let mut is_defined = IdVec::filled(function.value_count(), false);
        let mut define = |value: Value| {
            if value.position() < function.value_count() {
                is_defined[value] = true;
            }
        };
        for &block in &blocks {
            for &param in function.params(block) {
                define(param);
            }
            for inst in existing_insts(function, block) {
                for def in function.operands(inst).iter().filter(|operand| operand.is_def()) {
                    define(def.value);
                }
                clobbers.extend(function.clobbers(inst).filter(|set| !clobbers.contains(set)));
            }
        }
        Self { listing, function, blocks, clobbers, is_defined }
    }

    fn function(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (inst, error) in &self.listing.errors {
            if !inst.is_some_and(|inst| self.is_listed(inst)) {
                writeln!(f, "; error: {error}")?;
            }
        }
        writeln!(f, "version {VERSION}")?;
        if self.function.reserved_stack() > 0 {
            writeln!(f, "stack {}", self.function.reserved_stack())?;
        }
        if !self.function.labelled().is_empty() {
            writeln!(f, "labelled{}", self.values(self.function.labelled(), false))?;
        }
        for (nth, set) in self.clobbers.iter().enumerate() {
            let line = format!("clobbers c{nth} = {}", storage::terms(set).join(", "));
            writeln!(f, "{}", line.trim_end())?;
        }
        self.blocks.iter().try_for_each(|block| self.block(*block, f))
    }

    fn is_listed(&self, inst: Inst) -> bool {
        let mut blocks = self.blocks.iter();
        blocks.any(|block| existing_insts(self.function, *block).any(|listed| listed == inst))
    }

    fn block(&self, block: Block, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{block}{}:", self.values(self.function.params(block), true))?;
        if let Some(frequency) = self.function.frequency(block) {
            writeln!(f, "    frequency {frequency}")?;
        }
        for inst in existing_insts(self.function, block) {
            self.inst(inst, f)?;
        }
        for (nth, to) in self.function.successors(block).iter().enumerate() {
            let arguments = self.values(self.function.arguments(block, nth), false);
            let is_waiting = self.function.waiting_successor(block) == Some(nth);
            writeln!(f, "    edge {to}{arguments}{}", if is_waiting { " waiting" } else { "" })?;
        }
        Ok(())
    }

    fn inst(&self, inst: Inst, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The allocation of another function is a fault that the checker reports.
        let allocation = self.listing.allocation.filter(|made| made.spans.get(inst).is_some());
        let mut comments = Vec::new();
        if let Some(allocation) = allocation {
            for edit in allocation.edits(inst) {
                let text = match edit {
                    Edit::Step(step) => step.to_string(),
                    Edit::Rematerialise { inst, reg } => format!("{inst} again, in {reg}"),
                };
                writeln!(f, "{:COLUMN$} ; + {}", "", one_line(&text))?;
            }
            let regs = allocation.places(inst).map(|place| place.to_string());
            comments.push(Vec::from_iter(regs).join(", "));
        }
        comments.extend(self.listing.comments.map(|comment| comment(inst)));
        comments.retain(|comment| !comment.is_empty());

        let code = self.code(inst)?;
        if comments.is_empty() {
            writeln!(f, "{code}")?;
        } else {
            writeln!(f, "{code:COLUMN$} ; {}", one_line(&comments.join(" ; ")))?;
        }
        for (_, error) in self.listing.errors.iter().filter(|(at, _)| *at == Some(inst)) {
            writeln!(f, "    ; ^ error: {error}")?;
        }
        Ok(())
    }

    fn code(&self, inst: Inst) -> Result<String, fmt::Error> {
        let mut code = format!("    {inst}: ");
        match self.function.kind(inst) {
            Kind::Plain => code += "op",
            Kind::Copy => code += "copy",
            Kind::Rematerialisable => code += "remat",
            Kind::Constant(bits) => write!(code, "constant {bits:#x}")?,
        }
        let mut separator = " ";
        for operand in self.function.operands(inst) {
            code += core::mem::replace(&mut separator, ", ");
            self.operand(operand, &mut code)?;
        }
        let clobbers = self.function.clobbers(inst);
        if let Some(nth) = self.clobbers.iter().position(|set| Some(*set) == clobbers) {
            write!(code, "{separator}clobbers c{nth}")?;
        }
        Ok(code)
    }

    fn operand(&self, operand: &Operand<F>, code: &mut String) -> fmt::Result {
        let access = match operand.access {
            Access::Use => "use",
            Access::LateUse => "late_use",
            Access::Def => "def",
            Access::EarlyDef => "early_def",
        };
        write!(code, "{access} {}", self.value(operand.value, operand.is_def()))?;
        if let Some(idx) = operand.part {
            write!(code, " part={idx:?}")?;
        }
        if let Some(idx) = operand.at {
            write!(code, " at={idx:?}")?;
        }
        match operand.constraint {
            Constraint::Any => Ok(()),
            Constraint::Class(class) => write!(code, " within={class:?}"),
            Constraint::Fixed(reg) => write!(code, " fixed={reg:?}"),
            Constraint::Tied(position) => write!(code, " tied={position}"),
            Constraint::Slot => write!(code, " slot=must"),
            Constraint::RegOrSlot => write!(code, " slot=may"),
            // Which they were is lost, and any two are the same error.
            Constraint::Several => write!(code, " tied=0 tied=0"),
        }
    }

    fn values(&self, values: &[Value], are_defs: bool) -> String {
        if values.is_empty() {
            return String::new();
        }
        let names = Vec::from_iter(values.iter().map(|value| self.value(*value, are_defs)));
        format!("({})", names.join(", "))
    }

    /// A value's class stands at its definition, or at its uses if it has none.
    fn value(&self, value: Value, is_def: bool) -> String {
        match self.is_defined.get(value) {
            Some(is_defined) if is_def || !is_defined => {
                format!("{value}:{:?}", self.function.class(value))
            }
            _ => value.to_string(),
        }
    }
}

/// A faulty block may claim instructions past the last.
fn existing_insts<F: RegisterFile>(
    function: &dyn Function<F>,
    block: Block,
) -> impl Iterator<Item = Inst> {
    function.insts(block).take_while(|inst| inst.position() < function.inst_count())
}

/// A second line of a comment would be read as code.
fn one_line(comment: &str) -> String {
    comment.replace(['\r', '\n'], " ")
}
