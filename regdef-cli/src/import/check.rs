//! Compiles the block, and checks that it says what TableGen said.
//!
//! Folding finds formulas and short set expressions, and any could be subtly wrong. The compiler
//! shares no code with it, so what it makes of the block is a fair test.

use super::error::{Result, with_help};
use super::layout::Layout;
use super::target::{IndexId, Numbers, Reg, RegId, Target};
use crate::ids::IdVec;
use crate::notes::Notes;
use regdef_compiler::{Compiled, runtime};
use regdef_core::{Enumerated, NamedSet, Register, RegisterClass};
use std::collections::HashSet;

pub fn compile(block: &str) -> Result<Compiled> {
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
) -> Result<()> {
    runtime::load(compiled);
    let constants = constants(target, layout);
    if let Some(name) = first_difference(target, layout, &constants) {
        let cause = format!("the imported `{name}` would differ from TableGen's");
        return Err(with_help(&cause, "this is a fault in regdef; please report it with the JSON"));
    }
    note_missing_indices(target, layout, notes);
    note_new_constants(target, &constants, notes);
    Ok(())
}

/// Which registers a block makes constant: those that say so, their parts, and whatever is made
/// only of constants.
fn constants(target: &Target, layout: &Layout) -> IdVec<RegId, bool> {
    let mut constants = target.regs.map(|reg| reg.is_constant);
    for (id, _) in target.regs.entries().filter(|(_, reg)| reg.is_constant) {
        target.closure(id).into_iter().for_each(|inside| constants[inside] = true);
    }
    for &id in target.parts_first.iter().filter(|id| !layout.outlines[**id].has_own_storage) {
        constants[id] |= target.regs[id].part_regs().all(|part| constants[part]);
    }
    constants
}

fn note_new_constants(target: &Target, constants: &IdVec<RegId, bool>, notes: &mut Notes) {
    for (id, reg) in target.regs.entries() {
        // In TableGen too, a tuple of constants is constant.
        if constants[id] && !reg.is_constant && reg.hints.made_by.is_none() {
            let cause = "parts of constants, and registers made only of them, became constant";
            notes.add(cause, &reg.name);
        }
    }
}

fn note_missing_indices(target: &Target, layout: &Layout, notes: &mut Notes) {
    let used: HashSet<IndexId> = layout.places.iter().map(|place| place.index).collect();
    for (id, index) in target.indices.entries() {
        if !used.contains(&id) && runtime::SubIdx::from_name(&index.name).is_none() {
            let cause =
                "indices that hold no direct part are left out, or inferred by another name";
            notes.add(cause, &index.name);
        }
    }
}

/// The name of something that the loaded file lacks or has otherwise.
fn first_difference<'a>(
    target: &'a Target,
    layout: &Layout,
    constants: &IdVec<RegId, bool>,
) -> Option<&'a str> {
    let mut loaded = IdVec::default();
    for reg in target.regs.iter() {
        // A tuple that turned out to be another register is found too, but has the other's name.
        match runtime::Reg::from_name(&reg.name).filter(|found| format!("{found:?}") == reg.name) {
            Some(found) => loaded.push(found),
            None => return Some(&reg.name),
        };
    }
    let comparison = Comparison { target, layout, constants, loaded };
    let has_more = runtime::Reg::count() != target.regs.len();
    comparison
        .differing_reg()
        .or_else(|| comparison.differing_class())
        .or_else(|| comparison.differing_set())
        .or(has_more.then_some(&target.name))
}

struct Comparison<'a, 'b> {
    target: &'a Target,
    layout: &'b Layout,
    constants: &'b IdVec<RegId, bool>,
    /// What each register became.
    loaded: IdVec<RegId, runtime::Reg>,
}

impl<'a> Comparison<'a, '_> {
    fn differing_reg(&self) -> Option<&'a str> {
        let differing = self.target.regs.ids().find(|id| !self.is_same_reg(*id))?;
        Some(&self.target.regs[differing].name)
    }

    /// Compares a register in the default mode.
    fn is_same_reg(&self, id: RegId) -> bool {
        let reg = &self.target.regs[id];
        let Reg {
            name: _,
            spellings: _,
            also: _,
            numbers,
            parts,
            aliases,
            is_constant: _,
            hints: _,
        } = reg;
        let Numbers { encoding, dwarf, costs } = numbers;
        let found = self.loaded[id];
        found.parts().map(|(_, part)| part).eq(parts.iter().map(|part| self.loaded[part.reg]))
            && aliases.iter().all(|alias| found.overlaps(self.loaded[*alias]))
            && u64::from(found.bits()) == self.layout.outlines[id].bits
            && found.encoding().unwrap_or(0) == *encoding
            && found.dwarf() == dwarf.first()
            && found.cost() == costs.first().unwrap_or(0)
            && found.is_constant() == self.constants[id]
            && found.to_string() == reg.asm()
    }

    fn differing_class(&self) -> Option<&'a str> {
        let differing = self.target.classes.iter().find(|class| {
            let found = runtime::Class::from_name(&class.name);
            !found.is_some_and(|found| self.are_same(&class.members, found.members()))
        });
        Some(&differing?.name)
    }

    fn differing_set(&self) -> Option<&'a str> {
        let differing = self.target.sets.iter().find(|set| {
            let found = runtime::Set::from_name(&set.name);
            !found.is_some_and(|found| self.are_same(&set.members, found.members()))
        });
        Some(&differing?.name)
    }

    fn are_same(&self, wanted: &[RegId], found: &[runtime::Reg]) -> bool {
        wanted.iter().map(|reg| &self.loaded[*reg]).eq(found)
    }
}
