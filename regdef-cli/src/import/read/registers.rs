//! Reads the `Register` records, and adds the registers that a `RegisterTuples` stands for.

use super::indices::Indices;
use crate::ids::{Id, IdVec};
use crate::import::error::{Result, in_record};
use crate::import::records::{Record, Records, Value};
use crate::import::target::{Alternatives, Hints, Numbers, Part, Reg, RegId, joined_name};
use regdef_compiler::limits::REGISTERS;
use std::collections::{HashMap, HashSet};

/// It ends a circle of `FallbackRegAltNameIndex`es.
const MAX_FALLBACKS: usize = 64;

#[derive(Default)]
pub struct Registers {
    pub list: IdVec<RegId, Reg>,
    /// Of tuples with one name, the first.
    by_name: HashMap<String, RegId>,
}

/// The `RegAltNameIndex`es in which some register has a spelling.
pub fn used_alt_names(records: &Records) -> Vec<&Record> {
    let regs = records.all("Register");
    let mut alt_names = records.all("RegAltNameIndex");
    alt_names.retain(|set| regs.iter().any(|reg| alt_name(reg, set).is_some()));
    alt_names
}

impl Registers {
    pub fn read(records: &Records, alt_names: &[&Record], indices: &Indices) -> Result<Self> {
        let mut registers = Self::default();
        let all = records.all("Register");
        for record in &all {
            registers.add(unlinked(registers.next_id(), record, records, alt_names))?;
        }
        // Only now has every register an id.
        for (id, record) in registers.list.ids().zip(all) {
            registers.link(id, record, indices).map_err(|cause| in_record(&record.name, cause))?;
        }
        Ok(registers)
    }

    pub fn id(&self, name: &str) -> Option<RegId> {
        self.by_name.get(name).copied()
    }

    fn next_id(&self) -> RegId {
        RegId::at(self.list.len())
    }

    fn add(&mut self, reg: Reg) -> Result<RegId> {
        if self.list.len() == REGISTERS.max {
            return Err(format!("the target is past the limit of {REGISTERS}"));
        }
        let name = reg.name.clone();
        let id = self.list.push(reg);
        self.by_name.entry(name).or_insert(id);
        Ok(id)
    }

    /// Gives a register its parts and aliases.
    fn link(&mut self, id: RegId, record: &Record, indices: &Indices) -> Result<()> {
        let parts = self.listed(record, "SubRegs")?;
        self.list[id].aliases = self.listed(record, "Aliases")?;
        let indices = indices.of_parts(record, parts.len())?;
        let parts = indices.into_iter().zip(parts).map(|(index, reg)| Part { index, reg });
        self.list[id].parts = parts.collect();
        Ok(())
    }

    fn listed(&self, record: &Record, field: &str) -> Result<Vec<RegId>> {
        let ids: Option<_> = record.list(field).iter().map(|reg| self.id(reg.def()?)).collect();
        ids.ok_or_else(|| format!("`{field}` holds something that is no register"))
    }

    /// The tuple of `parts` that the record `made_by` makes. Most of it is as in its first part.
    pub fn add_tuple(&mut self, parts: Vec<Part>, asm: &str, made_by: &str) -> Result<RegId> {
        let name = joined_name(&self.list, &parts);
        // Lists that overlap make some tuples twice. Any other clash of names is settled later.
        if let Some(known) = self.id(&name).filter(|known| self.list[*known].parts == parts) {
            return Ok(known);
        }
        let first = &self.list[parts[0].reg];
        self.add(Reg {
            name,
            spellings: vec![asm.into(); first.spellings.len()],
            also: Vec::new(),
            numbers: Numbers {
                encoding: first.numbers.encoding,
                dwarf: Alternatives::default(),
                costs: first.numbers.costs.clone(),
            },
            parts,
            aliases: Vec::new(),
            is_constant: false,
            hints: Hints {
                read_as: self.next_id(),
                is_covered: true,
                is_artificial: first.hints.is_artificial,
                made_by: Some(made_by.into()),
                artificial_end: None,
                starts_with_constant: first.is_constant_in_llvm(),
                must_stay_apart: false,
            },
        })
    }
}

/// A register, without its parts and aliases.
fn unlinked(id: RegId, record: &Record, records: &Records, alt_names: &[&Record]) -> Reg {
    Reg {
        name: record.name.clone(),
        spellings: spellings(record, records, alt_names),
        also: unprinted_spellings(record),
        numbers: Numbers {
            encoding: record.number("HWEncoding").unwrap_or(0) as u32,
            dwarf: alternatives(dwarf_source(record, records), "DwarfNumbers"),
            costs: alternatives(record, "CostPerUse"),
        },
        parts: Vec::new(),
        aliases: Vec::new(),
        is_constant: record.is_set("isConstant"),
        hints: Hints {
            read_as: id,
            is_covered: record.is_set("CoveredBySubRegs"),
            is_artificial: record.is_set("isArtificial"),
            made_by: None,
            artificial_end: None,
            starts_with_constant: false,
            must_stay_apart: false,
        },
    }
}

/// The register at the end of a chain of `DwarfRegAlias`es, which may lead in a circle.
fn dwarf_source<'a>(mut reg: &'a Record, records: &'a Records) -> &'a Record {
    let mut seen = HashSet::new();
    while let Some(next) = records.follow(reg.get("DwarfAlias"))
        && seen.insert(&next.name)
    {
        reg = next;
    }
    reg
}

/// A list of numbers, in which a negative one stands for none.
fn alternatives(record: &Record, field: &str) -> Alternatives {
    Alternatives(record.list(field).iter().map(|number| number.int()?.try_into().ok()).collect())
}

/// The `AsmName`, then the spelling in each of `alt_names` or in what that falls back on.
fn spellings(reg: &Record, records: &Records, alt_names: &[&Record]) -> Vec<String> {
    let asm = reg.get("AsmName").text().unwrap_or_default();
    let fallback = |set: &&Record| records.follow(set.get("FallbackRegAltNameIndex"));
    let alternatives = alt_names.iter().map(|set| {
        let mut sets = std::iter::successors(Some(*set), fallback).take(MAX_FALLBACKS);
        sets.find_map(|set| alt_name(reg, set)).unwrap_or(asm)
    });
    [asm].into_iter().chain(alternatives).map(String::from).collect()
}

/// The `AltNames` past those that have a `RegAltNameIndex`.
fn unprinted_spellings(reg: &Record) -> Vec<String> {
    let unprinted = reg.list("AltNames").iter().skip(reg.list("RegAltNameIndices").len());
    unprinted.filter_map(Value::text).filter(|text| !text.is_empty()).map(String::from).collect()
}

/// The spelling that `reg` has in a set of alternative names.
fn alt_name<'a>(reg: &'a Record, set: &Record) -> Option<&'a str> {
    let at = reg.list("RegAltNameIndices").iter().position(|it| it.def() == Some(&set.name))?;
    reg.list("AltNames").get(at)?.text().filter(|text| !text.is_empty())
}
