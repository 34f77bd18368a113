//! All about one register.

use super::{class_names, declaration, diagram, existence, name, runs};
use crate::operands::Operands;
use crate::phrases;
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use regdef_compiler::runtime::{Class, Reg, RegKeys, Set};
use regdef_core::prelude::*;
use regdef_core::views::View;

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
    } = compiled.reg_keys(reg, mode);
    let kind = if scalable { "a scalable register of at least" } else { "a register of" };
    let owner = view.as_ref().map(View::owner);
    let whose = owner.map_or(String::new(), |owner| format!(", and a view of {owner:?}"));
    sheet.heading(&name(reg), &format!(": {kind} {}{whose}", counted(bits as usize, "bit")));
    declaration(file, &compiled.item_of_reg(reg), sheet);
    existence::of_register(file, reg, exists, sheet);
    sheet.optional("field", phrases::field(reg));
    sheet.list("its bits", view.iter().flat_map(|view| phrases::slices(view, bits)));
    sheet.lines("stands for", selection.map(phrases::choices).unwrap_or_default());
    let further_names = compiled.further_names().into_iter().filter(|(_, same)| *same == reg);
    sheet.list("also named", further_names.map(|(name, _)| runs::shortened(name)));
    sheet.list("spelling", asm);
    sheet.list("also parsed", file.further_spellings(reg, also, lent));
    sheet.lines("as an operand", Operands::new(mode).writings(reg));
    sheet.optional("encoding", encoding.map(|code| format!("{code} ({code:#x})")));
    sheet.optional("DWARF", dwarf);
    sheet.optional("also DWARF", also_dwarf);
    sheet.optional("cost", Some(cost).filter(|cost| *cost != 0));
    sheet.optional("constant", constant.then_some("yes"));
    sheet.optional("big-endian", big_endian.then_some("yes"));
    sheet.optional("reset", phrases::reset(reset));
    sheet.optional("times scale", times_scale.then_some(phrases::TIMES_SCALE));
    sheet.optional("squared", squared.then_some(phrases::SQUARED));
    sheet.optional("writable", phrases::writable(writable, constant));
    sheet.optional("write", phrases::write(reg, write));
    sheet.list("data", phrases::data(&data));
    sheet.list("flags", file.flag_names(flags));
    sheet.list("roles", file.roles().filter(|(_, holder)| *holder == reg).map(|(role, _)| role));

    sheet.list("classes", class_names(Class::all().iter().copied().filter(|c| c.contains(reg))));
    sheet.optional("minimal class", reg.minimal_class().map(name));
    sheet.list(
        "sets",
        Set::all()
            .iter()
            .filter(|set| file.compiled.listed_in(**set, mode).contains(&reg))
            .map(name),
    );
    relatives(file, reg, view.as_ref(), sheet);
}

/// Lists and draws the registers that `reg` overlaps.
fn relatives(file: &Opened, reg: Reg, view: Option<&View<Reg>>, sheet: &mut Sheet) {
    let is_inside = |other: Reg| other == reg || reg.has_sub_reg(other);
    let is_own_view = |other: &Reg| View::of(*other).is_some_and(|view| is_inside(view.owner()));
    let owner = view.map(View::owner);
    let others = reg.aliases().filter(|other| !is_inside(*other) && Some(*other) != owner);
    let (holders, others): (Vec<_>, Vec<_>) = others.partition(|other| other.has_sub_reg(reg));
    let (views, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_own_view);
    sheet.list("part of", runs::of(&holders));
    sheet.list("views", runs::of(&views));
    sheet.list("also overlaps", runs::of(&others));
    if reg.aliases().len() == 0 {
        sheet.fact("overlaps", "nothing");
    }
    if let Some(owner) = owner {
        diagram::of_view(reg, owner, sheet);
    } else if reg.parts().len() > 0 || !views.is_empty() {
        diagram::of_register(file, reg, &views, sheet);
    }
}
