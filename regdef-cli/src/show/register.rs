//! All about one register.

use super::{class_names, declaration, diagram, name, runs};
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use regdef_compiler::runtime::{Class, Reg, RegKeys, Set};
use regdef_core::prelude::*;

pub(super) fn describe(file: &Opened, reg: Reg, sheet: &mut Sheet) {
    let compiled = &file.compiled;
    let mode = file.mode;
    let RegKeys {
        bits,
        asm,
        also,
        encoding,
        dwarf,
        also_dwarf,
        cost,
        flags,
        constant,
        scalable,
        lent: _,
        big_endian: _,
        exists: _,
        view: _,
        reset: _,
        writable: _,
        write: _,
        data: _,
    } = compiled.reg_keys(reg, mode);
    let kind = if scalable { "a scalable register of at least" } else { "a register of" };
    sheet.heading(&name(reg), &format!(": {kind} {}", counted(bits as usize, "bit")));
    declaration(file, &compiled.item_of_reg(reg), sheet);
    let further_names = compiled.further_names().into_iter().filter(|(_, same)| *same == reg);
    sheet.list("also named", further_names.map(|(name, _)| runs::shortened(name)));
    sheet.list("spelling", asm);
    sheet.list("also parsed", also);
    sheet.optional("encoding", encoding.map(|code| format!("{code} ({code:#x})")));
    sheet.optional("DWARF", dwarf);
    sheet.optional("also DWARF", also_dwarf);
    sheet.optional("cost", Some(cost).filter(|cost| *cost != 0));
    sheet.optional("constant", constant.then_some("yes"));
    sheet.list("flags", file.flag_names(flags));
    sheet.list("roles", file.roles().filter(|(_, holder)| *holder == reg).map(|(role, _)| role));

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
