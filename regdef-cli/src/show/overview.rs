//! A whole file at a glance.

use super::{existence, name, runs};
use crate::sheet::{Sheet, grouped};
use crate::source::{self, Opened};
use regdef_compiler::runtime::{Class, Loaded, Reg, Set, SubIdx};
use regdef_core::operands;
use regdef_core::prelude::*;
use regdef_core::views::View;
use std::collections::HashMap;

/// The room for a list of registers, in the last column of a table.
const LIST_WIDTH: usize = 56;

/// How many of each thing the loaded file has.
pub fn counts(sheet: &mut Sheet) {
    let split = |all: usize, inferred: usize| {
        format!("{} declared, {} inferred", grouped(all - inferred), grouped(inferred))
    };
    let units = Reg::all().iter().filter_map(|reg| reg.units().last()).max();
    let indices = SubIdx::all().iter().filter(|idx| idx.is_inferred());
    let classes = Class::all().iter().filter(|class| class.is_inferred());
    sheet.fact("registers", grouped(Reg::count()));
    sheet.fact("units", grouped(units.map_or(0, |last| last.id() as usize + 1)));
    sheet.fact("indices", split(SubIdx::count(), indices.count()));
    sheet.fact("classes", split(Class::count(), classes.count()));
    sheet.fact("sets", grouped(Set::count()));
}

pub(super) fn describe(file: &Opened, sheet: &mut Sheet) {
    let header = &file.compiled.file;
    sheet.heading(&header.name, &format!(" at {}", file.files.place(header.span.first)));
    sheet.docs(&source::docs(header));
    sheet.blank();
    sheet.list("extends", file.bases.iter().map(|base| file.files.describe(*base)));
    counts(sheet);
    for (mode, (_, chosen)) in file.compiled.modes().list.iter().zip(file.mode_values()) {
        let values = mode.values.iter().map(|value| {
            format!("{}{}", value.name, if *value.name == *chosen { " (shown)" } else { "" })
        });
        sheet.list(&format!("mode {}", mode.variant.name), values);
    }
    existence::of_list(file, Reg::all(), sheet);
    sheet.list("flags", file.compiled.flags().iter().map(|flag| &flag.name));
    sheet.list("roles", file.roles().map(|(role, reg)| format!("{role} = {reg:?}")));
    sheet.optional("sigil", operands::sigil::<Loaded>());
    let indices: Vec<_> = SubIdx::all().iter().filter(|idx| !idx.is_inferred()).collect();
    sheet.list("index names", runs::of(&indices));

    registers(file, sheet);
    views(sheet);
    let classes = Class::all().iter().filter(|class| !class.is_inferred());
    let classes = classes.map(|class| row(name(class), class.bits().to_string(), class.members()));
    section(sheet, "Classes", ["name", "bits", "count", "members"], classes.collect());
    let sets = Set::all().iter().map(|set| {
        let members = &file.compiled.listed_in(*set, file.mode);
        [name(set), grouped(members.len()), runs::brief(members, LIST_WIDTH)]
    });
    section(sheet, "Sets", ["name", "count", "members"], sets.collect());
}

/// A row for each family and tuple, and then the registers that stand alone, by width.
fn registers(file: &Opened, sheet: &mut Sheet) {
    let key = |reg: Reg| (file.compiled.item_of_reg(reg).name, reg.bits());
    let (families, singles): (Vec<_>, Vec<_>) =
        group(Reg::all().iter().copied(), key).into_iter().partition(|(_, regs)| regs.len() > 1);
    let rows =
        families.iter().map(|((item, bits), regs)| row(item.to_string(), bits.to_string(), regs));
    section(sheet, "Families and tuples", ["name", "bits", "count", "registers"], rows.collect());

    let mut singles = group(singles.into_iter().flat_map(|(_, regs)| regs), Reg::bits);
    singles.sort();
    if !singles.is_empty() {
        sheet.heading("Single registers", "");
    }
    singles.iter().for_each(|(bits, regs)| sheet.list(&format!("{bits}-bit"), runs::of(regs)));
}

/// A row for each register that has views.
fn views(sheet: &mut Sheet) {
    let owner = |reg: Reg| View::of(reg).map(|view| view.owner());
    let rows = group(Reg::all().iter().copied(), owner).into_iter().filter_map(|(owner, views)| {
        Some([name(owner?), grouped(views.len()), runs::brief(&views, LIST_WIDTH)])
    });
    section(sheet, "Views", ["owner", "count", "views"], rows.collect());
}

/// The registers with each key, in the order in which the keys first appear.
fn group<K: Clone + Eq + std::hash::Hash>(
    regs: impl Iterator<Item = Reg>,
    key: impl Fn(Reg) -> K,
) -> Vec<(K, Vec<Reg>)> {
    let mut groups = Vec::new();
    let mut positions = HashMap::new();
    for reg in regs {
        let at = *positions.entry(key(reg)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[at].1.push(reg);
    }
    groups
}

fn row(name: String, bits: String, regs: &[Reg]) -> [String; 4] {
    [name, bits, grouped(regs.len()), runs::brief(regs, LIST_WIDTH)]
}

fn section<const N: usize>(
    sheet: &mut Sheet,
    title: &str,
    columns: [&str; N],
    rows: Vec<[String; N]>,
) {
    if !rows.is_empty() {
        sheet.heading(title, "");
        sheet.table(columns, &rows);
    }
}
