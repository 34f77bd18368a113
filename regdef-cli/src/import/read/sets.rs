//! Evaluates set expressions and `RegisterTuples`, which TableGen's JSON leaves as written.
//!
//! In `(add R0, GPR, Pairs)`, each name stands for registers: one, a class's members, or tuples,
//! which come into being when their record is first expanded.

use super::indices::Indices;
use super::operators;
use super::registers::Registers;
use crate::import::error::{Result, in_innermost_record, in_record};
use crate::import::records::{Record, Records, Value};
use crate::import::target::{Part, RegId};
use std::collections::HashMap;

/// How deep operators, and sets that name sets, may nest.
const MAX_DEPTH: usize = 500;

pub struct Evaluator<'a> {
    records: &'a Records,
    indices: &'a Indices<'a>,
    registers: &'a mut Registers,
    expansions: HashMap<&'a str, Expansion>,
    depth: usize,
}

/// How far the members of a named set have been worked out.
enum Expansion {
    Begun,
    Done(Vec<RegId>),
}

impl<'a> Evaluator<'a> {
    pub fn new(records: &'a Records, indices: &'a Indices, registers: &'a mut Registers) -> Self {
        Self { records, indices, registers, expansions: HashMap::new(), depth: 0 }
    }

    /// The registers that `name` stands for.
    pub fn expand(&mut self, name: &str) -> Result<Vec<RegId>> {
        let Some(record) = self.records.get(name).filter(|record| !record.is_a("Register")) else {
            return self.registers.id(name).map(|reg| vec![reg]).ok_or_else(|| no_set(name));
        };
        match self.expansions.get(name) {
            Some(Expansion::Done(regs)) => Ok(regs.clone()),
            Some(Expansion::Begun) => Err(format!("`{name}` is defined by itself")),
            None => {
                self.expansions.insert(&record.name, Expansion::Begun);
                let regs = self.members_of(record)?;
                self.expansions.insert(&record.name, Expansion::Done(regs.clone()));
                Ok(regs)
            }
        }
    }

    fn members_of(&mut self, record: &Record) -> Result<Vec<RegId>> {
        let regs = if record.is_a("RegisterClass") {
            self.evaluate(record.get("MemberList"))
        } else if record.is_a("CalleeSavedRegs") {
            self.evaluate(record.get("SaveList"))
        } else if record.is_a("RegisterTuples") {
            self.make_tuples(record)
        } else {
            return Err(no_set(&record.name));
        };
        regs.map_err(|cause| in_innermost_record(&record.name, cause))
    }

    /// The registers of a set expression, in order and without repeats.
    pub fn evaluate(&mut self, set: &Value) -> Result<Vec<RegId>> {
        if self.depth == MAX_DEPTH {
            return Err(format!("sets nest more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let regs = match set {
            Value::Def(name) => self.expand(name),
            Value::List(sets) => operators::apply("add", sets, self),
            Value::Dag { operator, arguments } => operators::apply(operator, arguments, self),
            _ => Err("a set holds something that is no register, list or operator".into()),
        };
        self.depth -= 1;
        regs
    }

    /// The same, for a set that is written in `record`.
    pub fn evaluate_in(&mut self, record: &Record, set: &Value) -> Result<Vec<RegId>> {
        self.evaluate(set).map_err(|cause| in_record(&record.name, cause))
    }

    pub fn evaluate_each(&mut self, sets: &[Value]) -> Result<Vec<Vec<RegId>>> {
        sets.iter().map(|set| self.evaluate(set)).collect()
    }

    /// Zips the lists of a `RegisterTuples` into new registers, until the shortest ends.
    fn make_tuples(&mut self, record: &Record) -> Result<Vec<RegId>> {
        let lists = self.evaluate_each(record.list("SubRegs"))?;
        let indices = self.indices.of_parts(record, lists.len())?;
        let spellings = record.list("RegAsmNames");
        let mut made = Vec::new();
        for row in 0..lists.iter().map(Vec::len).min().unwrap_or(0) {
            let parts = indices.iter().zip(&lists).map(|(&index, it)| Part { index, reg: it[row] });
            let asm = spellings.get(row).and_then(Value::text).unwrap_or_default();
            made.push(self.registers.add_tuple(parts.collect(), asm, &record.name)?);
        }
        Ok(made)
    }
}

fn no_set(name: &str) -> String {
    format!("`{name}` is no register, class or tuple")
}
