//! What the page knows of a file. Registers, indices and classes are referred to by id.

use super::layout::{self, Bank};
use crate::dump::ids;
use crate::hierarchy::{self, Hierarchy};
use crate::operands::{self, Operands};
use crate::phrases;
use crate::source::{self, Opened};
use regdef_compiler::runtime::{
    Class, ClassKeys, FormKeys, Loaded, Mode, Reg, RegKeys, Set, SubIdx,
};
use regdef_core::prelude::*;
use regdef_core::tables::{HasTables, Layout};
use serde::{Serialize, Serializer};
use std::collections::HashMap;
use std::hash::Hash;

#[derive(Serialize)]
pub struct Data<'a> {
    docs: String,
    modes: Vec<(&'a str, &'a str)>,
    sigil: Option<char>,
    indices: Vec<String>,
    /// Where each index starts, unless it is scattered.
    offsets: Vec<Option<u32>>,
    /// Each `prefix`, with the cells of the runs of ranges that it spells.
    ranges: Vec<(String, Vec<[u32; 6]>)>,
    /// The name and docs of each item that declares registers.
    items: Vec<(String, String)>,
    /// Lists of sub-registers, each an index and the distance of its id from that of the whole.
    /// A family shares one, which keeps half a million pairs out of the page for AMDGPU.
    shapes: Vec<Vec<(u16, i32)>>,
    /// Lists of further facts about a register. Most registers share the empty one.
    facts: Vec<Facts>,
    registers: Vec<RegisterData>,
    classes: Vec<ClassData>,
    sets: Vec<SetData>,
    banks: Vec<Bank>,
}

#[derive(Serialize)]
struct RegisterData {
    name: String,
    asm: String,
    /// Its further names and spellings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<String>,
    item: usize,
    bits: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    scalable: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    big_endian: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dwarf: Option<u32>,
    /// Whether the chosen mode lacks it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lacking: bool,
    /// The register that it is a view of.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<u16>,
    facts: usize,
    shape: usize,
    units: Vec<Run>,
}

/// Labels, each with its text.
type Facts = Vec<(&'static str, String)>;

/// The lists whose entries registers share.
#[derive(Default)]
struct Shared {
    items: Distinct<(String, String)>,
    shapes: Distinct<Vec<(u16, i32)>>,
    facts: Distinct<Facts>,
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
    facts: Facts,
    members: Vec<Run>,
    equals: Vec<u16>,
    /// The classes just above it.
    parents: Vec<u16>,
    /// Those that would be, if there were no inferred classes.
    declared_parents: Vec<u16>,
    /// For the search, which leaves out inferred classes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forms: Vec<FormData>,
}

#[derive(Serialize)]
struct FormData {
    braced: bool,
    of: Vec<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    asm: Vec<String>,
    suffix: Option<String>,
    /// Each member that it fits, the positions in `of` of what is written, and its text.
    rows: Vec<(u16, Vec<u32>, String)>,
}

#[derive(Serialize)]
struct SetData {
    name: String,
    docs: String,
    members: Vec<Run>,
}

/// Evenly spaced numbers.
struct Run {
    first: i64,
    count: i64,
    step: i64,
}

/// As an array, since names would make up most of the page.
impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.first, self.count, self.step].serialize(serializer)
    }
}

impl<'a> Data<'a> {
    pub fn of(file: &'a Opened) -> Self {
        let compiled = &file.compiled;
        let mode = file.mode;
        let mut shared = Shared::default();
        let operands = Operands::new(mode);
        let mut registers: Vec<_> =
            Reg::all().iter().map(|reg| register(file, *reg, &operands, &mut shared)).collect();
        for (name, reg) in compiled.further_names() {
            registers[usize::from(reg.id())].also.push(name.into());
        }
        let set = |set: &Set| SetData {
            name: format!("{set:?}"),
            docs: source::docs(&compiled.item_of_set(*set)),
            members: runs(ids(&file.compiled.listed_in(*set, mode))),
        };
        let hierarchy = Hierarchy::new();
        Self {
            docs: source::docs(&compiled.file),
            modes: file.mode_values(),
            sigil: regdef_core::operands::sigil::<Loaded>(),
            indices: SubIdx::all().iter().map(|idx| format!("{idx:?}")).collect(),
            offsets: SubIdx::all().iter().map(|idx| idx.offset()).collect(),
            ranges: ranges(),
            items: shared.items.into_list(),
            shapes: shared.shapes.into_list(),
            facts: shared.facts.into_list(),
            registers,
            classes: Class::all().iter().map(|each| class(file, *each, &hierarchy)).collect(),
            sets: Set::all().iter().map(set).collect(),
            banks: layout::banks(),
        }
    }
}

fn ranges() -> Vec<(String, Vec<[u32; 6]>)> {
    let table = Loaded::ranges();
    let of_prefix = |at| {
        let prefix = table.prefixes.row(at).of(table.prefixes.cells.bytes);
        let mut runs = table.runs.row(at);
        (String::from_utf8_lossy(prefix).into(), std::iter::from_fn(|| runs.take()).collect())
    };
    (0..table.count.only() as usize).map(of_prefix).collect()
}

fn register(file: &Opened, reg: Reg, operands: &Operands, shared: &mut Shared) -> RegisterData {
    let RegKeys {
        bits,
        asm: _,
        also,
        encoding,
        dwarf,
        also_dwarf: _,
        cost: _,
        flags: _,
        constant,
        scalable,
        squared,
        lent,
        big_endian,
        exists,
        view,
        selection,
        reset,
        writable,
        write,
        times_scale,
        data,
    } = file.compiled.reg_keys(reg, file.mode);
    let facts = known([
        ("as an operand", lines(operands.writings(reg))),
        ("field", phrases::field(reg)),
        ("fields", lines(phrases::fields(reg))),
        ("its bits", view.as_ref().and_then(|view| lines(phrases::slices(view, bits)))),
        ("stands for", selection.and_then(|it| lines(phrases::choices(it)))),
        ("constant", constant.then(|| "yes".into())),
        ("big-endian", big_endian.then(|| "yes".into())),
        ("reset", phrases::reset(reset)),
        ("times scale", times_scale.then(|| phrases::TIMES_SCALE.into())),
        ("squared", squared.then(|| phrases::SQUARED.into())),
        ("writable", phrases::writable(writable, constant)),
        ("write", phrases::write(reg, write)),
        ("data", lines(phrases::data(&data))),
    ]);
    let item = file.compiled.item_of_reg(reg);
    let distance = |sub: Reg| i32::from(sub.id()) - i32::from(reg.id());
    let shape = reg.sub_regs().map(|(idx, sub)| (idx.id(), distance(sub))).collect();
    RegisterData {
        name: format!("{reg:?}"),
        asm: reg.display_in(file.mode).to_string(),
        also: file.further_spellings(reg, also, lent),
        item: shared.items.position((item.name.to_string(), source::docs(&item))),
        bits,
        scalable,
        big_endian,
        encoding,
        dwarf,
        lacking: !exists,
        owner: view.map(|view| view.owner().id()),
        facts: shared.facts.position(facts),
        shape: shared.shapes.position(shape),
        units: runs(reg.units().map(|unit| unit.id())),
    }
}

fn known(facts: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Facts {
    facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

fn lines(phrases: Vec<String>) -> Option<String> {
    (!phrases.is_empty()).then(|| phrases.join("\n"))
}

fn class(file: &Opened, class: Class, hierarchy: &Hierarchy) -> ClassData {
    let docs = file.compiled.item_of_class(class).map(|item| source::docs(&item));
    let why = class.derivation().map(|why| format!("Inferred as {why}."));
    let ClassKeys { data, forms, .. } = file.compiled.class_keys(class, file.mode);
    ClassData {
        name: format!("{class:?}"),
        docs: docs.or(why).unwrap_or_default(),
        inferred: class.is_inferred(),
        bits: class.bits(),
        spill: class.spill_bits(),
        align: class.align(),
        allocatable: class.is_allocatable(),
        facts: known([
            ("forms", lines(operands::forms(file, class, &forms))),
            ("data", lines(phrases::data(&data))),
        ]),
        members: runs(ids(class.members())),
        equals: hierarchy::equals(class).map(Class::id).collect(),
        parents: ids(&hierarchy.parents(class, |_| true)),
        declared_parents: ids(&hierarchy.parents(class, |parent| !parent.is_inferred())),
        forms: match class.is_inferred() {
            true => Vec::new(),
            false => forms.iter().map(|keys| form(class, keys, file.mode)).collect(),
        },
    }
}

fn form(class: Class, keys: &FormKeys, mode: Mode) -> FormData {
    let FormKeys { name: _, form, of, asm, suffix, rows } = keys;
    let row = |(reg, positions): &(Reg, Vec<u32>)| {
        (reg.id(), positions.clone(), operands::written(class, keys, *reg, mode))
    };
    FormData {
        braced: matches!(form, Layout::List | Layout::Range),
        of: ids(of),
        asm: asm.clone(),
        suffix: suffix.clone(),
        rows: rows.iter().map(row).collect(),
    }
}

fn runs(numbers: impl IntoIterator<Item = impl Into<i64>>) -> Vec<Run> {
    let mut runs = Vec::new();
    for number in numbers.into_iter().map(Into::into) {
        match runs.last_mut() {
            Some(run @ Run { count: 1, .. }) => {
                run.step = number - run.first;
                run.count += 1;
            }
            Some(run) if number == run.first + run.count * run.step => run.count += 1,
            _ => runs.push(Run { first: number, count: 1, step: 1 }),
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
