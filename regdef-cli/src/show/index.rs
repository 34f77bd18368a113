//! All about one sub-register index.

use super::{class_names, declaration, name, runs};
use crate::phrases;
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use regdef_compiler::runtime::{Class, IndexKeys, Reg, SubIdx};
use regdef_core::prelude::*;

pub(super) fn describe(file: &Opened, idx: SubIdx, sheet: &mut Sheet) {
    // Its ranges below say where it lies, even if it is scattered.
    let IndexKeys { bits, offset: _, scalable } = file.compiled.index_keys(idx);
    let kind = if idx.is_inferred() { "an inferred index" } else { "an index" };
    let at_least = if scalable { "at least " } else { "" };
    let bits = counted(bits as usize, "bit");
    sheet.heading(&name(idx), &format!(": {kind} of {at_least}{bits}"));
    match file.compiled.item_of_index(idx) {
        Some(item) => declaration(file, &item, sheet),
        None => sheet.blank(),
    }
    sheet.fact("bits", phrases::bit_ranges(&idx.ranges().collect::<Vec<_>>()));
    sheet.fact("lanes", format!("{:#x}", idx.lanes()));

    let holders: Vec<_> = Reg::all().iter().filter(|reg| reg.sub_reg(idx).is_some()).collect();
    let example = holders.first().and_then(|whole| {
        let part = name(whole.sub_reg(idx)?);
        let whole = name(whole);
        Some(format!("{} in {}", runs::shortened(&part), runs::shortened(&whole)))
    });
    sheet.fact("found in", counted(holders.len(), "register"));
    sheet.list("registers", runs::of(&holders));
    sheet.optional("for example", example);
    let have_it = |class: &Class| {
        let members = class.members();
        !members.is_empty() && members.iter().all(|reg| reg.sub_reg(idx).is_some())
    };
    sheet.list("in all of", class_names(Class::all().iter().copied().filter(have_it)));
    let declared = SubIdx::all().iter().filter(|inner| !inner.is_inferred());
    let composed =
        declared.filter_map(|inner| Some(format!("then {inner:?} is {:?}", idx.compose(*inner)?)));
    sheet.list("composed", composed);
}
