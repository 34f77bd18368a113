//! `regdef show`: an overview of a file, or all about one thing in it.

mod class;
mod diagram;
mod existence;
mod index;
mod operand;
mod overview;
mod register;
mod runs;

pub use overview::counts;

use crate::failure::{Failure, Result};
use crate::operands::{ByClass, Operands};
use crate::sheet::{Sheet, counted};
use crate::source::{self, Opened};
use regdef_compiler::Variant;
use regdef_compiler::diagnostics::did_you_mean;
use regdef_compiler::runtime::{Class, Reg, Set, SubIdx};
use regdef_core::prelude::*;
use regdef_core::{ParseError, ParseErrorKind};
use std::fmt::Debug;

/// Something to describe.
#[derive(Clone)]
enum Item {
    Reg(Reg),
    Class(Class),
    Index(SubIdx),
    Set(Set),
    /// The registers that the text stands for as an operand.
    Operand(Vec<ByClass<Reg>>),
}

/// Describes whatever is called `name`, or else the whole file.
pub fn sheet(file: &Opened, name: Option<&str>) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    let Some(name) = name else {
        overview::describe(file, &mut sheet);
        return Ok(sheet);
    };
    for item in find(file, name)? {
        match item {
            Item::Reg(reg) => register::describe(file, reg, &mut sheet),
            Item::Class(class) => class::describe(file, class, &mut sheet),
            Item::Index(idx) => index::describe(file, idx, &mut sheet),
            Item::Set(set) => describe_set(file, set, &mut sheet),
            Item::Operand(readings) => operand::describe(name, &readings, &mut sheet),
        }
    }
    Ok(sheet)
}

/// Tries names, then spellings, then names in any letter case, then operands. An index may share a
/// name with something else, and classes may differ on an operand, so there can be several answers.
fn find(file: &Opened, wanted: &str) -> Result<Vec<Item>> {
    fn named<T: Enumerated>(wrap: fn(T) -> Item) -> impl Iterator<Item = (String, Item)> {
        T::all().iter().map(move |value| (name(*value), wrap(*value)))
    }
    let further = file.compiled.further_names().into_iter();
    let items: Vec<_> = named(Item::Reg)
        .chain(further.map(|(name, reg)| (name.into(), Item::Reg(reg))))
        .chain(named(Item::Class))
        .chain(named(Item::Index))
        .chain(named(Item::Set))
        .collect();
    let matching = |is_same: fn(&str, &str) -> bool| {
        let found = items.iter().filter(|(name, _)| is_same(name, wanted));
        Some(Vec::from_iter(found.map(|(_, item)| item.clone()))).filter(|found| !found.is_empty())
    };
    if let Some(found) = matching(|name, wanted| name == wanted) {
        return Ok(found);
    }
    let readings = Operands::new(file.mode).readings(wanted);
    match Reg::parse_in(wanted, file.mode) {
        Ok(reg) if readings.iter().all(|it| it.value == reg) => Ok(vec![Item::Reg(reg)]),
        Ok(reg) => Ok(vec![Item::Reg(reg), Item::Operand(readings)]),
        Err(error) => matching(str::eq_ignore_ascii_case)
            .or_else(|| as_operand(readings))
            .ok_or_else(|| not_found(file, wanted, error, items.iter().map(|(name, _)| &**name))),
    }
}

fn as_operand(readings: Vec<ByClass<Reg>>) -> Option<Vec<Item>> {
    let regs = Vec::from_iter(readings.iter().map(|it| Item::Reg(it.value)));
    (!regs.is_empty()).then(|| [Item::Operand(readings)].into_iter().chain(regs).collect())
}

fn not_found<'a>(
    file: &Opened,
    wanted: &str,
    error: ParseError,
    names: impl Iterator<Item = &'a str>,
) -> Failure {
    let in_family = Reg::all().iter().find(|reg| *file.compiled.item_of_reg(**reg).name == *wanted);
    let help = match (in_family, error.kind(), wanted.parse::<Reg>()) {
        (Some(reg), ..) => format!("`{wanted}` stands for several registers: try `{reg:?}`"),
        (_, _, Ok(reg)) => format!("it spells `{reg:?}` in another mode: see `--mode`"),
        (_, ParseErrorKind::Unknown, _) => operand::mistake(wanted, file.mode)
            .map(|mistake| mistake.to_string())
            .or_else(|| did_you_mean(wanted, names))
            .unwrap_or_else(|| "leave out the name to see what there is".into()),
        _ => error.to_string(),
    };
    let owner = &file.compiled.file.name;
    let wanted = wanted.escape_debug();
    Failure::new(format!("`{owner}` has no register, class, index or set `{wanted}`")).help(help)
}

fn describe_set(file: &Opened, set: Set, sheet: &mut Sheet) {
    let members = &file.compiled.listed_in(set, file.mode);
    sheet.heading(&name(set), &format!(": a set of {}", counted(members.len(), "register")));
    declaration(file, &file.compiled.item_of_set(set), sheet);
    sheet.list("members", runs::of(members));
    existence::of_list(file, members, sheet);
}

/// An item's docs, and where it is written.
fn declaration(file: &Opened, item: &Variant, sheet: &mut Sheet) {
    sheet.docs(&source::docs(item));
    sheet.blank();
    sheet.fact("declared", file.files.place(item.span.first));
}

fn name(value: impl Debug) -> String {
    format!("{value:?}")
}

/// The names of the declared classes, and the number of the others, which may be hundreds.
fn class_names(classes: impl Iterator<Item = Class>) -> Vec<String> {
    let (inferred, declared): (Vec<_>, Vec<_>) = classes.partition(|class| class.is_inferred());
    let others = (!inferred.is_empty()).then(|| format!("{} inferred", inferred.len()));
    declared.into_iter().map(name).chain(others).collect()
}
