//! What the page knows of a file. Registers, indices and classes are referred to by id.

use super::layout::{self, Bank};
use crate::dump::ids;
use crate::hierarchy::{self, Hierarchy};
use crate::source::{self, Opened};
use regdef_compiler::runtime::{Class, Reg, Set, SubIdx};
use regdef_core::prelude::*;
use serde::Serialize;
use std::collections::HashMap;
use std::hash::Hash;

#[derive(Serialize)]
pub struct Data<'a> {
    docs: String,
    modes: Vec<(&'a str, &'a str)>,
    indices: Vec<String>,
    /// The name and docs of each item that declares registers.
    items: Vec<(String, String)>,
    /// Lists of sub-registers, each an index and the distance of its id from that of the whole.
    /// A family shares one, which keeps half a million pairs out of the page for AMDGPU.
    shapes: Vec<Vec<(u16, i32)>>,
    registers: Vec<RegisterData<'a>>,
    classes: Vec<ClassData>,
    sets: Vec<SetData>,
    banks: Vec<Bank>,
}

#[derive(Serialize)]
struct RegisterData<'a> {
    name: String,
    asm: String,
    /// Its further names and spellings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<&'a str>,
    item: usize,
    bits: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    scalable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dwarf: Option<u32>,
    shape: usize,
    units: Vec<Run>,
}

#[derive(Serialize)]
struct ClassData {
    name: String,
    /// Its docs, or why it was inferred.
    docs: String,
    inferred: bool,
    bits: u32,
    spill: u32,
    align: u32,
    allocatable: bool,
    members: Vec<Run>,
    equals: Vec<u16>,
    /// The classes just above it.
    parents: Vec<u16>,
    /// Those that would be, if there were no inferred classes.
    declared_parents: Vec<u16>,
}

#[derive(Serialize)]
struct SetData {
    name: String,
    docs: String,
    members: Vec<Run>,
}

/// Evenly spaced numbers: the first, how many there are, and the step.
#[derive(Serialize)]
struct Run(i64, i64, i64);

impl<'a> Data<'a> {
    pub fn of(file: &'a Opened) -> Self {
        let (compiled, mode) = (&file.compiled, file.mode);
        let (mut items, mut shapes) = (Distinct::default(), Distinct::default());
        let mut register = |reg: Reg| {
            let item = compiled.item_of_reg(reg);
            let distance = |sub: Reg| i32::from(sub.id()) - i32::from(reg.id());
            let shape = reg.sub_regs().map(|(idx, sub)| (idx.id(), distance(sub))).collect();
            RegisterData {
                name: format!("{reg:?}"),
                asm: reg.display_in(mode).to_string(),
                also: compiled.further_spellings(reg).collect(),
                item: items.position((item.name.to_string(), source::docs(&item))),
                bits: reg.bits(),
                scalable: reg.is_scalable(),
                encoding: reg.encoding_in(mode),
                dwarf: reg.dwarf_in(mode),
                shape: shapes.position(shape),
                units: runs(reg.units().map(|unit| unit.id())),
            }
        };
        let mut registers: Vec<_> = Reg::all().iter().map(|reg| register(*reg)).collect();
        for (name, reg) in compiled.further_names() {
            registers[usize::from(reg.id())].also.push(name);
        }
        let set = |set: &Set| SetData {
            name: format!("{set:?}"),
            docs: source::docs(&compiled.item_of_set(*set)),
            members: runs(ids(set.members_in(mode))),
        };
        let hierarchy = Hierarchy::new();
        Self {
            docs: source::docs(&compiled.file),
            modes: file.mode_values(),
            indices: SubIdx::all().iter().map(|idx| format!("{idx:?}")).collect(),
            items: items.into_list(),
            shapes: shapes.into_list(),
            registers,
            classes: Class::all().iter().map(|each| class(file, *each, &hierarchy)).collect(),
            sets: Set::all().iter().map(set).collect(),
            banks: layout::banks(),
        }
    }
}

fn class(file: &Opened, class: Class, hierarchy: &Hierarchy) -> ClassData {
    let docs = file.compiled.item_of_class(class).map(|item| source::docs(&item));
    let why = class.derivation().map(|why| format!("Inferred as {why}."));
    ClassData {
        name: format!("{class:?}"),
        docs: docs.or(why).unwrap_or_default(),
        inferred: class.is_inferred(),
        bits: class.bits(),
        spill: class.spill_bits(),
        align: class.align(),
        allocatable: class.is_allocatable(),
        members: runs(ids(class.members())),
        equals: hierarchy::equals(class).map(Class::id).collect(),
        parents: ids(&hierarchy.parents(class, |_| true)),
        declared_parents: ids(&hierarchy.parents(class, |parent| !parent.is_inferred())),
    }
}

fn runs(numbers: impl IntoIterator<Item = impl Into<i64>>) -> Vec<Run> {
    let mut runs = Vec::new();
    for number in numbers.into_iter().map(Into::into) {
        match runs.last_mut() {
            Some(Run(first, count @ 1, step)) => (*count, *step) = (2, number - *first),
            Some(Run(first, count, step)) if number == *first + *count * *step => *count += 1,
            _ => runs.push(Run(number, 1, 1)),
        }
    }
    runs
}

/// Numbers values in the order in which they first appear.
#[derive(Default)]
struct Distinct<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Distinct<T> {
    fn position(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_by_key(|(_, position)| *position);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}
