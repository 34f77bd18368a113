//! Makes a [`Target`] of the records.

use super::notes::Notes;
use super::operators::Evaluator;
use super::records::{Record, Records, Value, help};
use super::target::{Class, Index, Part, Reg, RegId, Set, Target};
use regdef_compiler::limits::REGISTER_BITS;

pub const DEFAULT_HW_MODE: &str = "DefaultMode";

struct Reader<'a> {
    records: &'a Records,
    sets: Evaluator<'a>,
    hw_mode: &'a str,
    notes: &'a mut Notes,
}

pub fn target(records: &Records, hw_mode: &str, notes: &mut Notes) -> Result<Target, String> {
    if records.all("Register").is_empty() {
        let next_step = "dump the target's main `.td` file, which includes its registers";
        return Err(help("these records define no `Register`", next_step));
    }
    let modes: Vec<&str> = records.all("HwMode").iter().map(|mode| &*mode.name).collect();
    if hw_mode != DEFAULT_HW_MODE && !modes.contains(&hw_mode) {
        let next_step = format!("the modes are {}", modes.join(", "));
        return Err(help(&format!("there is no hardware mode `{hw_mode}`"), &next_step));
    }
    let mut reader = Reader { records, sets: Evaluator::new(records), hw_mode, notes };
    reader.read().map_err(|cause| help(&cause, "mend the TableGen source, and dump it again"))?;
    let name = records.all("Target").first().map_or("Registers", |target| &target.name).into();
    Ok(Target { name, ..reader.sets.target })
}

/// A size in bits. TableGen writes 0 or -1 for one that it does not know.
fn size(record: &Record, field: &str) -> Result<Option<u64>, String> {
    Ok(position(record, field)?.filter(|bits| *bits > 0))
}

fn position(record: &Record, field: &str) -> Result<Option<u64>, String> {
    match record.number(field) {
        Some(bits) if bits > REGISTER_BITS.max as u64 => {
            Err(format!("the `{field}` of `{}` is past the limit of {REGISTER_BITS}", record.name))
        }
        bits => Ok(bits),
    }
}

fn numbers(record: &Record, field: &str) -> Vec<Option<u32>> {
    record.list(field).iter().map(|number| number.int()?.try_into().ok()).collect()
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Result<(), String> {
        self.read_indices()?;
        self.read_registers()?;
        for tuples in self.records.all("RegisterTuples") {
            self.sets.expand(&tuples.name)?;
        }
        // `base_class` is the first declared, so those that LLVM ranks come first.
        let (mut classes, categories) =
            (self.records.all("RegisterClass"), self.records.all("RegisterCategory"));
        classes.sort_by_key(|class| class.get("BaseClassOrder").int().unwrap_or(i64::MAX));
        for record in classes {
            let class = self.class(record, &categories)?;
            self.sets.target.classes.push(class);
        }
        for record in self.records.all("CalleeSavedRegs") {
            let (name, members) = (record.name.clone(), self.sets.expand(&record.name)?);
            self.sets.target.sets.push(Set { name, members });
            if let others @ Value::Dag(..) = record.get("OtherPreserved") {
                let name = format!("{}_OtherPreserved", record.name);
                let members = self.set_in(record, others)?;
                self.sets.target.sets.push(Set { name, members });
            }
        }
        Ok(())
    }

    fn set_in(&mut self, record: &Record, set: &Value) -> Result<Vec<RegId>, String> {
        self.sets.evaluate(set).map_err(|error| format!("in `{}`: {error}", record.name))
    }

    /// What a `HwModeSelect` holds for the chosen mode, or else for the default one.
    fn select(&mut self, choices: Option<&'a Record>) -> Option<&'a Record> {
        let choices = choices?;
        let modes = || choices.list("Modes").iter().filter_map(Value::def);
        for other in modes().filter(|mode| *mode != self.hw_mode) {
            let cause = format!(
                "sizes and types are those of `{}`; `--hw-mode` takes another mode",
                self.hw_mode
            );
            self.notes.add(&cause, other);
        }
        let find = |wanted| modes().position(|mode| mode == wanted);
        let at = find(self.hw_mode).or_else(|| find(DEFAULT_HW_MODE))?;
        self.records.follow(choices.list("Objects").get(at)?)
    }

    fn read_indices(&mut self) -> Result<(), String> {
        let records = self.records.all("SubRegIndex");
        self.sets.index_ids = records.iter().map(|index| &*index.name).zip(0..).collect();
        for record in records {
            let ranges = self.records.follow(record.get("SubRegRanges"));
            let range = self.select(ranges).unwrap_or(record);
            let id = |index: &Value| self.sets.index_ids.get(index.def()?).copied();
            let composed: Vec<usize> = record.list("ComposedOf").iter().filter_map(id).collect();
            self.sets.target.indices.push(Index {
                name: record.name.clone(),
                size: size(range, "Size")?,
                offset: position(range, "Offset")?,
                composed_of: composed.try_into().ok(),
            });
        }
        Ok(())
    }

    fn read_registers(&mut self) -> Result<(), String> {
        let (records, mut alt_names) =
            (self.records.all("Register"), self.records.all("RegAltNameIndex"));
        alt_names.retain(|set| records.iter().any(|reg| alt_name(reg, set).is_some()));
        self.sets.target.alt_names = alt_names.iter().map(|set| set.name.clone()).collect();
        for record in &records {
            let reg = self.register(record, &alt_names);
            self.sets.add(reg)?;
        }
        for (id, record) in records.iter().enumerate() {
            let blame = |error| format!("in `{}`: {error}", record.name);
            let regs = |field: &str| {
                let id = |reg: &Value| self.sets.reg_ids.get(reg.def()?).copied();
                let ids: Option<Vec<RegId>> = record.list(field).iter().map(id).collect();
                ids.ok_or_else(|| blame(format!("`{field}` holds something that is no register")))
            };
            let (parts, aliases) = (regs("SubRegs")?, regs("Aliases")?);
            let indices = self.sets.indices(record, parts.len()).map_err(blame)?;
            let reg = &mut self.sets.target.regs[id];
            reg.parts =
                indices.into_iter().zip(parts).map(|(index, reg)| Part { index, reg }).collect();
            reg.aliases = aliases;
        }
        Ok(())
    }

    /// A register, without what refers to others.
    fn register(&self, record: &Record, alt_names: &[&Record]) -> Reg {
        let asm = record.get("AsmName").text().unwrap_or_default();
        let spelling = |set: &&Record| {
            let fallback = |set: &&Record| self.records.follow(set.get("FallbackRegAltNameIndex"));
            // The bound ends a circle of fallbacks.
            let sets = std::iter::successors(Some(*set), fallback).take(64);
            sets.filter_map(|set| alt_name(record, set)).next().unwrap_or(asm)
        };
        let unprinted = record.list("AltNames").iter().skip(record.list("RegAltNameIndices").len());
        let also = unprinted.filter_map(Value::text).filter(|text| !text.is_empty());
        let dwarf_twin = self.records.follow(record.get("DwarfAlias"));
        Reg {
            name: record.name.clone(),
            spellings: [asm]
                .into_iter()
                .chain(alt_names.iter().map(spelling))
                .map(Into::into)
                .collect(),
            also: also.map(Into::into).collect(),
            encoding: record.number("HWEncoding").unwrap_or(0) as u32,
            dwarf: numbers(dwarf_twin.unwrap_or(record), "DwarfNumbers"),
            costs: numbers(record, "CostPerUse"),
            is_covered: record.is_set("CoveredBySubRegs"),
            is_artificial: record.is_set("isArtificial"),
            is_constant: record.is_set("isConstant"),
            ..Reg::default()
        }
    }

    fn class(&mut self, record: &'a Record, categories: &[&Record]) -> Result<Class, String> {
        let (name, records) = (record.name.clone(), self.records);
        let mut types: Vec<&Record> = Vec::new();
        for listed in record.list("RegTypes").iter().filter_map(|name| records.follow(name)) {
            let chosen =
                if listed.is_a("HwModeSelect") { self.select(Some(listed)) } else { Some(listed) };
            let is_new = |new: &&Record| types.iter().all(|known| known.name != new.name);
            types.extend(chosen.filter(is_new));
        }
        let first_type = types.first().filter(|first| first.name != "untyped");
        let type_bits = first_type.map(|first| size(first, "Size")).transpose()?.flatten();
        let (bits, spill_bits, align) = match self.select(records.follow(record.get("RegInfos"))) {
            Some(info) => {
                (size(info, "RegSize")?, size(info, "SpillSize")?, size(info, "SpillAlignment")?)
            }
            None => (size(record, "Size")?.or(type_bits), None, size(record, "Alignment")?),
        };

        let target_flags = record.number("TSFlags").unwrap_or(0);
        let bit_flags = (0..64).filter(|bit| target_flags >> bit & 1 != 0);
        let categories = categories.iter().filter(|category| {
            category.list("Classes").iter().any(|class| class.def() == Some(&name))
        });
        let flags = bit_flags.map(|bit| format!("TS_FLAG_{bit}"));
        let flags = flags.chain(categories.map(|category| category.name.clone())).collect();

        let unmatched = [
            ("Weight", record.get("Weight").int().is_some()),
            ("GlobalPriority", record.is_set("GlobalPriority")),
        ];
        for (field, _) in unmatched.iter().filter(|(_, is_given)| *is_given) {
            self.notes.add(&format!("`{field}` has no counterpart, and is left out of"), &name);
        }
        let members = self.sets.expand(&name)?;
        let alt_orders = record.list("AltOrders").iter().map(|order| self.set_in(record, order));
        Ok(Class {
            members,
            alt_orders: alt_orders.collect::<Result<_, _>>()?,
            is_scalable: first_type.is_some_and(|first| first.is_set("isScalable")),
            types: types.iter().map(|it| it.name.clone()).filter(|it| it != "untyped").collect(),
            type_bits,
            bits,
            spill_bits,
            align,
            copy_cost: record.get("CopyCost").int().unwrap_or(1).try_into().ok(),
            priority: record.number("AllocationPriority").unwrap_or(0),
            is_allocatable: record.get("isAllocatable").int() != Some(0),
            flags,
            name,
        })
    }
}

/// The spelling that `reg` has in a set of alternative names.
fn alt_name<'a>(reg: &'a Record, set: &Record) -> Option<&'a str> {
    let at = reg.list("RegAltNameIndices").iter().position(|it| it.def() == Some(&set.name))?;
    reg.list("AltNames").get(at)?.text().filter(|text| !text.is_empty())
}
