//! Reads the text form into a [`Body`].
//!
//! It checks only that the text names things that exist. Whether the function keeps the rules of
//! [`Function`](crate::Function) is for the allocator to say, so that a faulty one can be stored too.

use super::line::{Line, id_in};
use super::{TextError, VERSION, storage};
use crate::{Block, Body, Kind, Operand, Value};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;
use core::str::FromStr;
use regdef::{RegisterFile, UnitSet};

/// Values keep their numbers, so without a limit one line could ask for gigabytes.
const MOST_VALUES: u32 = 1 << 24;

/// Reads the text form, which a [`Listing`](crate::Listing) prints.
impl<F: RegisterFile> FromStr for Body<F> {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        // A lone carriage return ends a line too, or a comment would swallow the code after it.
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let lines = (1..).zip(lines).map(|(number, line)| Line::new(number, line));
        let mut lines = lines.filter(|line| !line.is_done());

        let mut parser = Parser::default();
        let mut first = lines.next().unwrap_or(Line::new(1, ""));
        read_version(&mut first)?;
        for mut line in lines {
            parser.line(&mut line)?;
            expect_end(&line)?;
        }
        if parser.blocks.is_empty() {
            return Err(first.error("no block follows: a function starts with `block0:`"));
        }
        parser.check_blocks()?;
        parser.check_values()?;
        Ok(parser.finish())
    }
}

fn read_version(line: &mut Line<'_>) -> Result<(), TextError> {
    if !line.eat("version") {
        return Err(line.expected(format_args!("`version {VERSION}`")));
    }
    match line.number("the number of a version")? {
        VERSION => expect_end(line),
        other => Err(line.error(format_args!(
            "this is version {other} of the text form, and this regdef-alloc reads version {VERSION}"
        ))),
    }
}

fn expect_end(line: &Line<'_>) -> Result<(), TextError> {
    if line.is_done() { Ok(()) } else { Err(line.expected("the end of the line")) }
}

#[derive(Default)]
struct Parser<'a, F: RegisterFile> {
    stack: Option<u32>,
    labelled: Vec<Value>,
    clobbers: BTreeMap<&'a str, UnitSet<F>>,
    values: BTreeMap<Value, ValueText<F>>,
    /// In the order of the text.
    blocks: Vec<BlockText<F>>,
    labels: BTreeSet<Block>,
}

struct ValueText<F: RegisterFile> {
    class: Option<F::Class>,
    /// The line that gives its class, or until then the first that names it.
    line: usize,
}

struct BlockText<F: RegisterFile> {
    block: Block,
    line: usize,
    params: Vec<Value>,
    frequency: Option<f32>,
    insts: Vec<InstText<F>>,
    edges: Vec<EdgeText>,
}

struct InstText<F: RegisterFile> {
    kind: Kind,
    operands: Vec<Operand<F>>,
    clobbers: Option<UnitSet<F>>,
}

struct EdgeText {
    to: Block,
    line: usize,
    arguments: Vec<Value>,
    is_waiting: bool,
}

impl<'a, F: RegisterFile> Parser<'a, F> {
    fn line(&mut self, line: &mut Line<'a>) -> Result<(), TextError> {
        if line.eat("stack") {
            if self.stack.replace(line.number("a number of bytes below 2^32")?).is_some() {
                return Err(line.error("`stack` is given twice"));
            }
        } else if line.eat("labelled") {
            let values = self.values(line)?;
            self.labelled.extend(values);
        } else if line.eat("frequency") {
            let number = line.float()?;
            if self.current(line)?.frequency.replace(number).is_some() {
                return Err(line.error("`frequency` is given twice"));
            }
        } else if line.eat("clobbers") {
            self.clobber_set(line)?;
        } else if line.peek().starts_with("block") {
            self.label(line)?;
        } else if line.eat("edge") {
            let to = Block(line.id("block", "a block")?);
            let (arguments, is_waiting) = (self.values(line)?, line.eat("waiting"));
            let edges = &mut self.current(line)?.edges;
            if is_waiting && edges.iter().any(|edge| edge.is_waiting) {
                return Err(line.error("the block has a waiting edge already"));
            }
            edges.push(EdgeText { to, line: line.number, arguments, is_waiting });
        } else {
            let inst = self.inst(line)?;
            let block = self.current(line)?;
            if !block.edges.is_empty() {
                return Err(line.error("an instruction follows an edge: start a new block first"));
            }
            block.insts.push(inst);
        }
        Ok(())
    }

    fn current(&mut self, line: &Line<'_>) -> Result<&mut BlockText<F>, TextError> {
        self.blocks.last_mut().ok_or_else(|| line.error("this is in no block: start `block0:`"))
    }

    fn clobber_set(&mut self, line: &mut Line<'a>) -> Result<(), TextError> {
        let is_name = |word: &&str| word.starts_with(char::is_alphabetic);
        let name = line.word("a name for the set", |word| Some(word).filter(is_name))?;
        line.expect("=")?;
        let terms = line.list("", storage::read_term)?;
        let set = terms.into_iter().fold(UnitSet::EMPTY, |set, term| set | term);
        if self.clobbers.insert(name, set).is_some() {
            return Err(line.error(format_args!("there are two sets named `{name}`")));
        }
        Ok(())
    }

    fn label(&mut self, line: &mut Line<'_>) -> Result<(), TextError> {
        let block = Block(line.id("block", "a block")?);
        let params = self.values(line)?;
        line.expect(":")?;
        if !self.labels.insert(block) {
            return Err(line.error(format_args!("{block} is started twice")));
        }
        let (insts, edges) = (Vec::new(), Vec::new());
        self.blocks.push(BlockText {
            block,
            line: line.number,
            params,
            frequency: None,
            insts,
            edges,
        });
        Ok(())
    }

    fn inst(&mut self, line: &mut Line<'_>) -> Result<InstText<F>, TextError> {
        let has_label = id_in(line.peek(), "inst").is_some();
        if has_label {
            line.take();
            line.expect(":")?;
        }
        let kind = if line.eat("op") {
            Kind::Plain
        } else if line.eat("copy") {
            Kind::Copy
        } else if line.eat("remat") {
            Kind::Rematerialisable
        } else if line.eat("constant") {
            Kind::Constant(line.number("the constant's bits, as a number from 0 to 2^128 - 1")?)
        } else if has_label {
            return Err(line.expected("`op`, `copy`, `constant` or `remat`"));
        } else {
            return Err(line.expected(
                "an instruction, `edge`, `frequency`, `stack`, `labelled`, `clobbers` or a block",
            ));
        };
        let mut inst = InstText { kind, operands: Vec::new(), clobbers: None };
        line.list("", |line| {
            if !line.eat("clobbers") {
                inst.operands.push(self.operand(line)?);
                return Ok(());
            }
            let what = "a set that an earlier line names, as in `clobbers c0 = ..`";
            let set = line.word(what, |name| self.clobbers.get(name))?;
            inst.clobbers = Some(inst.clobbers.unwrap_or(UnitSet::EMPTY) | *set);
            Ok(())
        })?;
        Ok(inst)
    }

    fn operand(&mut self, line: &mut Line<'_>) -> Result<Operand<F>, TextError> {
        let new =
            line.word("`use`, `late_use`, `def`, `early_def` or `clobbers`", |word| match word {
                "use" => Some(Operand::read as fn(Value) -> Operand<F>),
                "late_use" => Some(Operand::late_read),
                "def" => Some(Operand::def),
                "early_def" => Some(Operand::early_def),
                _ => None,
            })?;
        let mut operand = new(self.value(line)?);
        while !line.is_done() && line.peek() != "," {
            let key =
                line.word("`,`, `fixed`, `within`, `tied`, `slot`, `part` or `at`", |word| {
                    ["fixed", "within", "tied", "slot", "part", "at"]
                        .into_iter()
                        .find(|key| *key == word)
                })?;
            line.expect("=")?;
            operand = match key {
                "fixed" => operand.fixed(line.reg()?),
                "within" => operand.within(line.name("a class")?),
                "tied" => operand.tied(line.number("the position of an operand")?),
                "slot" => line.word("`must` or `may`", |word| match word {
                    "must" => Some(operand.in_slot()),
                    "may" => Some(operand.or_slot()),
                    _ => None,
                })?,
                "part" if operand.part.is_none() => operand.part(line.name("an index")?),
                "at" if operand.at.is_none() => operand.at(line.name("an index")?),
                _ => return Err(line.error(format_args!("`{key}` is given twice"))),
            };
        }
        Ok(operand)
    }

    /// The values between parentheses, if there are any.
    fn values(&mut self, line: &mut Line<'_>) -> Result<Vec<Value>, TextError> {
        if line.eat("(") { line.list(")", |line| self.value(line)) } else { Ok(Vec::new()) }
    }

    fn value(&mut self, line: &mut Line<'_>) -> Result<Value, TextError> {
        let value = Value(line.id("v", "a value")?);
        if value.0 >= MOST_VALUES {
            return Err(line.error(format_args!("{value} is past the last, v{}", MOST_VALUES - 1)));
        }
        let class = if line.eat(":") { Some(line.name("a class")?) } else { None };
        let here = || ValueText { class, line: line.number };
        let known = self.values.entry(value).or_insert_with(here);
        match (known.class, class) {
            (Some(old), Some(new)) if old != new => {
                let at = known.line;
                return Err(line.error(format_args!("{value} is of `{old:?}` on line {at}")));
            }
            (None, Some(_)) => *known = here(),
            _ => {}
        }
        Ok(value)
    }

    fn check_blocks(&self) -> Result<(), TextError> {
        let gap = (0..self.blocks.len() as u32).map(Block).find(|at| !self.labels.contains(at));
        for text in &self.blocks {
            if let Some(edge) = text.edges.iter().find(|edge| !self.labels.contains(&edge.to)) {
                let message = format!("the function has no {}", edge.to);
                return Err(TextError { line: edge.line, message });
            }
            if let Some(gap) = gap.filter(|gap| *gap < text.block) {
                let message = format!("{gap} is missing: number the blocks from 0, with no gaps");
                return Err(TextError { line: text.line, message });
            }
        }
        Ok(())
    }

    fn check_values(&self) -> Result<(), TextError> {
        let unknown = self.values.iter().filter(|(_, text)| text.class.is_none());
        let Some((value, text)) = unknown.min_by_key(|(_, text)| text.line) else { return Ok(()) };
        let message = format!("{value} has no class: define it, as in `def {value}:Class`");
        Err(TextError { line: text.line, message })
    }

    fn finish(self) -> Body<F> {
        let mut body = Body::new();
        body.reserve_stack(self.stack.unwrap_or(0));
        for (&value, text) in &self.values {
            let class = text.class.expect("each value should have been given a class");
            // Nothing names the values in a gap, so any class will do for them.
            while body.value(class) < value {}
        }
        for value in self.labelled {
            body.label(value);
        }
        for _ in 1..self.blocks.len() {
            body.block([]);
        }
        for text in self.blocks {
            body.start(text.block);
            body.set_params(text.block, text.params);
            if let Some(frequency) = text.frequency {
                body.set_frequency(text.block, frequency);
            }
            for InstText { kind, operands, clobbers } in text.insts {
                let inst = body.push_kind(kind, operands);
                if let Some(clobbers) = clobbers {
                    body.set_clobbers(inst, &clobbers);
                }
            }
            for edge in text.edges {
                match edge.is_waiting {
                    true => body.waiting_edge(edge.to, edge.arguments),
                    false => body.edge(edge.to, edge.arguments),
                }
            }
        }
        body
    }
}
