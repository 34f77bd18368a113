//! All about one register.

use super::{class_names, declaration, diagram, name, runs};
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use regdef_compiler::runtime::{Class, Loaded, Reg, Set};
use regdef_core::prelude::*;
use regdef_core::tables::HasTables;

pub(super) fn describe(file: &Opened, reg: Reg, sheet: &mut Sheet) {
    let compiled = &file.compiled;
    let mode = file.mode;
    let kind = if reg.is_scalable() { "a scalable register of at least" } else { "a register of" };
    sheet.heading(&name(reg), &format!(": {kind} {}", counted(reg.bits() as usize, "bit")));
    declaration(file, &compiled.item_of_reg(reg), sheet);
    let further_names = compiled.further_names().into_iter().filter(|(_, same)| *same == reg);
    sheet.list("also named", further_names.map(|(name, _)| runs::shortened(name)));
    // Where there is no spelling, `display_in` falls back on the name.
    let is_spelled = Loaded::spellings().has(reg.id(), mode.id());
    sheet.list("spelling", is_spelled.then(|| reg.display_in(mode)));
    sheet.list("also parsed", compiled.further_spellings(reg));
    sheet.optional("encoding", reg.encoding_in(mode).map(|code| format!("{code} ({code:#x})")));
    sheet.optional("DWARF", reg.dwarf_in(mode));
    sheet.optional("cost", Some(reg.cost_in(mode)).filter(|cost| *cost != 0));
    sheet.optional("constant", reg.is_constant().then_some("yes"));
    sheet.list("flags", file.flag_names(reg.flags()));

    sheet.list("classes", class_names(Class::all().iter().copied().filter(|c| c.contains(reg))));
    sheet.optional("minimal class", reg.minimal_class().map(name));
    sheet.list("sets", Set::all().iter().filter(|set| set.contains_in(reg, mode)).map(name));

    let others = reg.aliases().filter(|other| !reg.has_sub_reg(*other));
    let (holders, others): (Vec<_>, Vec<_>) = others.partition(|other| other.has_sub_reg(reg));
    sheet.list("part of", runs::of(&holders));
    sheet.list("also overlaps", runs::of(&others));
    if reg.aliases().len() == 0 {
        sheet.fact("overlaps", "nothing");
    }
    if reg.parts().len() > 0 {
        diagram::of_register(file, reg, sheet);
    }
}
