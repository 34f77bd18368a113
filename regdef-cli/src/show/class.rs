//! All about one class.

use super::{class_names, declaration, existence, name, runs};
use crate::hierarchy::{self, Hierarchy};
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use crate::{operands, phrases};
use regdef_compiler::runtime::{Class, ClassKeys, SubIdx};
use regdef_core::prelude::*;

pub(super) fn describe(file: &Opened, class: Class, sheet: &mut Sheet) {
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
    } = file.compiled.class_keys(class, file.mode);
    let kind = if class.is_inferred() { "an inferred class" } else { "a class" };
    sheet.heading(&name(class), &format!(": {kind} of {}", counted(regs.len(), "register")));
    match file.compiled.item_of_class(class) {
        Some(item) => declaration(file, &item, sheet),
        None => sheet.blank(),
    }
    sheet.optional("inferred as", class.derivation());
    sheet.list("members", runs::of(&regs));
    if let Some(order) = order {
        sheet.list("order", if order.is_empty() { vec!["empty".into()] } else { runs::of(&order) });
    }
    existence::of_list(file, &regs, sheet);
    sheet.lines("forms", operands::forms(file, class, &forms));
    sheet.fact("bits", format!("{bits}; spills {spill_bits}, aligned to {align}"));
    sheet.list("types", types.iter().map(name));
    sheet.list("flags", file.flag_names(flags));
    sheet.fact("allocatable", if allocatable { "yes" } else { "no" });
    let copy_cost = copy_cost.map(|cost| cost.to_string());
    sheet.fact("copy cost", copy_cost.as_deref().unwrap_or("cannot be copied"));
    sheet.optional("priority", Some(priority).filter(|priority| *priority != 0));
    sheet.list("data", phrases::data(&data));
    sheet.fact("weight", class.weight());
    sheet.list("pressure sets", class.pressure_sets().map(|set| name(set.class())));

    let hierarchy = Hierarchy::new();
    let is_other = |other: &Class| *other != class;
    sheet.list("signature", hierarchy::equals(class).map(name));
    sheet.list("nearest super", hierarchy.parents(class, |_| true).into_iter().map(name));
    sheet.list("nearest sub", hierarchy.children(class).into_iter().map(name));
    sheet.list("super-classes", class_names(class.super_classes().filter(is_other)));
    sheet.list("sub-classes", class_names(class.sub_classes().filter(is_other)));
    sheet.list("parts", parts(class));
}

/// For each index of the members' direct parts, the class that holds what lies there.
fn parts(class: Class) -> Vec<String> {
    let mut indices: Vec<SubIdx> =
        class.members().iter().flat_map(|reg| reg.parts()).map(|(idx, _)| idx).collect();
    indices.sort();
    indices.dedup();
    let alike = indices.chunk_by(|a, b| class.sub_reg_class(*a) == class.sub_reg_class(*b));
    let entries = alike.map(|indices| {
        let holder = class.sub_reg_class(indices[0]).map_or("no single class".into(), name);
        format!("{} in {holder}", runs::of(indices).join(" and "))
    });
    entries.collect()
}
