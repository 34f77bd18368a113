//! Compiles the block, and checks that it says what TableGen said.

use super::layout::Layout;
use super::notes::Notes;
use super::records::help;
use super::target::{RegId, Target};
use regdef_compiler::{Compiled, runtime};
use regdef_core::{Enumerated, NamedSet, Register, RegisterClass};
use std::collections::HashSet;

pub fn compile(block: &str) -> Result<Compiled, String> {
    let refused = |cause: &dyn std::fmt::Display| {
        format!("this target cannot be written as a register file: {cause}")
    };
    let tokens = block.parse().map_err(|error| refused(&error))?;
    regdef_compiler::compile(tokens).map_err(|rejected| {
        let error = rejected.diagnostics.iter().find(|it| it.lint.is_none());
        error.map_or_else(|| refused(&"it does not compile"), |error| refused(error))
    })
}

/// Fails if folding changed anything, and notes the indices that went missing.
pub fn compare(
    compiled: &Compiled,
    target: &Target,
    layout: &Layout,
    notes: &mut Notes,
) -> Result<(), String> {
    runtime::load(compiled);
    if let Some(name) = first_difference(target, layout) {
        let cause = format!("the imported `{name}` would differ from TableGen's");
        return Err(help(&cause, "this is a fault in regdef; please report it with the JSON"));
    }
    let used: HashSet<usize> = layout.places.iter().map(|place| place.index).collect();
    for (id, index) in target.indices.iter().enumerate() {
        if !used.contains(&id) && runtime::SubIdx::from_name(&index.name).is_none() {
            let cause =
                "indices that hold no direct part are left out, or inferred by another name";
            notes.add(cause, &index.name);
        }
    }
    Ok(())
}

fn first_difference<'a>(target: &'a Target, layout: &Layout) -> Option<&'a str> {
    let mut regs = Vec::new();
    for reg in &target.regs {
        match runtime::Reg::from_name(&reg.name).filter(|found| format!("{found:?}") == reg.name) {
            Some(found) => regs.push(found),
            None => return Some(&reg.name),
        }
    }
    let listed = |ids: &[RegId]| ids.iter().map(|id| regs[*id]).collect::<Vec<_>>();
    for ((reg, found), shape) in target.regs.iter().zip(&regs).zip(&layout.shapes) {
        let first = |numbers: &[Option<u32>]| numbers.first().copied().flatten();
        let is_same =
            found.parts().map(|(_, part)| part).eq(reg.parts.iter().map(|it| regs[it.reg]))
                && reg.aliases.iter().all(|alias| found.overlaps(regs[*alias]))
                && u64::from(found.bits()) == shape.bits
                && found.encoding().unwrap_or(0) == reg.encoding
                && found.dwarf() == first(&reg.dwarf)
                && found.cost() == first(&reg.costs).unwrap_or(0)
                && found.is_constant() == reg.is_constant
                && found.to_string() == reg.spellings[0];
        if !is_same {
            return Some(&reg.name);
        }
    }
    let classes = target.classes.iter().map(|class| {
        (&class.name, &class.members, runtime::Class::from_name(&class.name).map(|it| it.members()))
    });
    let sets = target.sets.iter().map(|set| {
        (&set.name, &set.members, runtime::Set::from_name(&set.name).map(|it| it.members()))
    });
    let wrong = classes.chain(sets).find(|(_, wanted, found)| *found != Some(&listed(wanted)));
    let has_more = runtime::Reg::count() != regs.len();
    wrong.map(|(name, ..)| &**name).or(has_more.then_some(&target.name))
}
