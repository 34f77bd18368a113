//! `regdef dump`: the whole file as JSON.
//!
//! The format is that of the facts read from LLVM, so one tool can compare the two. A number that
//! refers to a register, index or class is its position in that list, which is its id.

use crate::ids::IdVec;
use crate::rust_text;
use crate::source::Opened;
use regdef_compiler::Compiled;
use regdef_compiler::runtime::{
    Class, ClassKeys, Datum, FormKeys, IndexKeys, Loaded, Mode, Reg, RegKeys, Set, SubIdx,
};
use regdef_core::prelude::*;
use regdef_core::tables::Layout;
use regdef_core::views::{Slice, View};
use regdef_core::{PressureSet, UnitSet};
use regdef_core::{behaviour, operands};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;

/// How LLVM's facts say that a class's members cannot be copied.
const NO_COPY: u32 = 255;

#[derive(Serialize)]
struct Facts<'a> {
    name: &'a str,
    modes: BTreeMap<&'a str, &'a str>,
    flags: Vec<&'a str>,
    indices: Vec<IndexFacts>,
    registers: Vec<RegisterFacts<'a>>,
    classes: Vec<ClassFacts<'a>>,
    pressure_sets: Vec<PressureSetFacts>,
    sets: BTreeMap<String, Vec<u16>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    roles: BTreeMap<String, u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sigil: Option<char>,
}

#[derive(Serialize)]
struct IndexFacts {
    name: String,
    size: u32,
    offset: Option<u32>,
    ranges: Vec<[u32; 2]>,
    lanes: String,
    scalable: bool,
    inferred: bool,
}

#[derive(Serialize)]
struct RegisterFacts<'a> {
    name: String,
    asm: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<String>,
    size: u32,
    /// It is 0 where there is none, as in LLVM.
    encoding: u32,
    has_encoding: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    dwarf: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    also_dwarf: Option<u32>,
    cost: u32,
    constant: bool,
    scalable: bool,
    flags: u64,
    subregs: Vec<[u16; 2]>,
    units: Vec<u32>,
    aliases: Vec<u16>,
    minimal_class: Option<u16>,
    base_class: Option<u16>,
    exists: bool,
    big_endian: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<ViewFacts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by: Vec<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    selects: Vec<Option<u16>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    squared: bool,
    reset: Vec<[u32; 2]>,
    writable: Vec<[u32; 2]>,
    write: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    times_scale: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    above: Option<AboveFacts>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    data: BTreeMap<&'a str, String>,
}

#[derive(Serialize)]
struct ViewFacts {
    owner: u16,
    slices: Vec<SliceFacts>,
}

#[derive(Serialize)]
struct SliceFacts {
    in_view: [u32; 2],
    in_owner: [u32; 2],
}

#[derive(Serialize)]
struct AboveFacts {
    holder: u16,
    start: u32,
}

#[derive(Serialize)]
struct ClassFacts<'a> {
    name: String,
    size: u32,
    spill_size: u32,
    spill_align: u32,
    types: Vec<String>,
    copy_cost: u32,
    copyable: bool,
    allocatable: bool,
    priority: u32,
    flags: u64,
    covered: bool,
    inferred: bool,
    members: Vec<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<Vec<u16>>,
    subclasses: Vec<u16>,
    weight: u32,
    pressure_sets: Vec<u16>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    data: BTreeMap<&'a str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forms: Vec<FormFacts>,
}

#[derive(Serialize)]
struct FormFacts {
    name: &'static str,
    form: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    of: Vec<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    asm: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suffix: Option<String>,
    written: Vec<(u16, String)>,
}

#[derive(Serialize)]
struct PressureSetFacts {
    name: String,
    limit: u32,
}

/// The facts of the file, on one line.
pub fn json(file: &Opened) -> String {
    let compiled = &file.compiled;
    let mode = file.mode;
    let mut registers: IdVec<Reg, _> = Reg::all().iter().map(|reg| register(*reg, file)).collect();
    for [one, other] in compiled.alias_pairs() {
        registers[one].aliases.push(other.id());
        registers[other].aliases.push(one.id());
    }
    let set = |set: &Set| (format!("{set:?}"), ids(&compiled.listed_in(*set, mode)));
    let facts = Facts {
        name: &compiled.file.name,
        modes: file.mode_values().into_iter().collect(),
        flags: compiled.flags().iter().map(|flag| &*flag.name).collect(),
        indices: SubIdx::all().iter().map(|idx| index(*idx, compiled)).collect(),
        registers: registers.into_iter().collect(),
        classes: Class::all().iter().map(|each| class(*each, compiled, mode)).collect(),
        pressure_sets: PressureSet::all().map(pressure_set).collect(),
        sets: Set::all().iter().map(set).collect(),
        roles: file.roles().map(|(role, reg)| (role.to_string(), reg.id())).collect(),
        sigil: operands::sigil::<Loaded>(),
    };
    serde_json::to_string(&facts).expect("every key is a string") + "\n"
}

/// The id of each value.
pub fn ids(values: &[impl Enumerated]) -> Vec<u16> {
    values.iter().map(|value| value.id()).collect()
}

fn index(idx: SubIdx, compiled: &Compiled) -> IndexFacts {
    let IndexKeys { bits, offset, scalable } = compiled.index_keys(idx);
    IndexFacts {
        name: format!("{idx:?}"),
        size: bits,
        offset,
        ranges: idx.ranges().map(ends).collect(),
        lanes: format!("{:x}", idx.lanes()).to_uppercase(),
        scalable,
        inferred: idx.is_inferred(),
    }
}

fn register(reg: Reg, file: &Opened) -> RegisterFacts<'_> {
    let mode = file.mode;
    // As in LLVM's facts, every register has an `asm`, which is its name if it has no other.
    let RegKeys {
        bits,
        asm: _,
        also,
        encoding,
        dwarf,
        also_dwarf,
        cost,
        flags,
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
    } = file.compiled.reg_keys(reg, mode);
    // The direct parts come first, as in LLVM, so that a reader can tell them from the rest.
    let parts: Vec<_> = reg.parts().collect();
    let deeper = reg.sub_regs().filter(|sub| !parts.contains(sub));
    let subregs = parts.iter().copied().chain(deeper);
    RegisterFacts {
        name: format!("{reg:?}"),
        asm: reg.display_in(mode).to_string(),
        also: file.further_spellings(reg, also, lent),
        size: bits,
        encoding: encoding.unwrap_or(0),
        has_encoding: encoding.is_some(),
        dwarf,
        also_dwarf,
        cost,
        constant,
        scalable,
        flags: flags.bits(),
        subregs: subregs.map(|(idx, sub)| [idx.id(), sub.id()]).collect(),
        units: reg.units().map(|unit| unit.id()).collect(),
        aliases: Vec::new(),
        minimal_class: reg.minimal_class().map(Class::id),
        base_class: reg.base_class().map(Class::id),
        exists,
        big_endian,
        view: view.as_ref().map(view_facts),
        by: selection.iter().flat_map(|it| it.fields()).map(Reg::id).collect(),
        selects: selection.iter().flat_map(|it| it.choices()).map(|it| it.map(Reg::id)).collect(),
        squared,
        reset: reset.runs().map(ends).collect(),
        writable: writable.runs().map(ends).collect(),
        write: write.to_string(),
        times_scale,
        above: behaviour::above(reg)
            .map(|it| AboveFacts { holder: it.holder.id(), start: it.start }),
        data: columns(&data),
    }
}

fn view_facts(view: &View<Reg>) -> ViewFacts {
    let slice = |Slice { in_view, in_owner, .. }| SliceFacts {
        in_view: ends(in_view),
        in_owner: ends(in_owner),
    };
    ViewFacts { owner: view.owner().id(), slices: view.slices().map(slice).collect() }
}

fn ends(range: Range<u32>) -> [u32; 2] {
    [range.start, range.end]
}

fn columns<'a>(data: &[Datum<'a>]) -> BTreeMap<&'a str, String> {
    data.iter().map(|datum| (datum.column, rust_text::of(datum.value))).collect()
}

fn class(class: Class, compiled: &Compiled, mode: Mode) -> ClassFacts<'_> {
    let ClassKeys {
        regs,
        order,
        bits,
        spill_bits,
        align,
        types,
        copy_cost,
        priority,
        allocatable,
        flags,
        data,
        forms,
    } = compiled.class_keys(class, mode);
    ClassFacts {
        name: format!("{class:?}"),
        size: bits,
        spill_size: spill_bits,
        spill_align: align,
        types: types.iter().map(|value_type| format!("{value_type:?}")).collect(),
        copy_cost: copy_cost.unwrap_or(NO_COPY),
        copyable: copy_cost.is_some(),
        allocatable,
        priority,
        flags: flags.bits(),
        covered: regs.iter().all(|reg| compiled.is_only_parts(*reg)),
        inferred: class.is_inferred(),
        members: ids(&regs),
        order: order.as_deref().map(ids),
        subclasses: class.sub_classes().filter(|sub| *sub != class).map(Class::id).collect(),
        weight: class.weight(),
        pressure_sets: class.pressure_sets().map(PressureSet::id).collect(),
        data: columns(&data),
        forms: forms.into_iter().map(|keys| form(class, keys, mode)).collect(),
    }
}

fn form(class: Class, keys: FormKeys, mode: Mode) -> FormFacts {
    let text = |reg: Reg| (reg.id(), crate::operands::written(class, &keys, reg, mode));
    let written = keys.rows.iter().map(|(reg, _)| text(*reg)).collect();
    let FormKeys { name, form, of, asm, suffix, rows: _ } = keys;
    let of = if form == Layout::Plain { Vec::new() } else { ids(&of) };
    FormFacts { name, form: form.word(), of, asm, suffix, written }
}

/// No set of a file has a fixed meaning, so the limit is that with nothing reserved.
fn pressure_set(set: PressureSet<Loaded>) -> PressureSetFacts {
    PressureSetFacts { name: format!("{:?}", set.class()), limit: set.limit(&UnitSet::default()) }
}
