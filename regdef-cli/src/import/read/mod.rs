//! Makes a [`Target`] of the records.
//!
//! Each kind of record refers to the kinds before it, so they are read in order: indices,
//! registers, tuples, classes, and lists of callee-saved registers.

mod classes;
mod indices;
mod operators;
mod order;
mod registers;
mod sets;
mod sizes;

pub use sizes::DEFAULT_HW_MODE;

use super::error::{Result, with_help};
use super::records::{Record, Records, Value};
use super::target::{RegId, Set, Target};
use crate::notes::Notes;
use indices::Indices;
use registers::Registers;
use sets::Evaluator;
use sizes::HwMode;
use std::collections::HashSet;

pub fn target(records: &Records, hw_mode: &str, notes: &mut Notes) -> Result<Target> {
    if records.all("Register").is_empty() {
        let next_step = "dump the target's main `.td` file, which includes its registers";
        return Err(with_help("these records define no `Register`", next_step));
    }
    let hw_mode = HwMode::find(records, hw_mode)?;
    let mut target = read(records, hw_mode, notes)
        .map_err(|cause| with_help(&cause, "mend the TableGen source, and dump it again"))?;
    target.parts_first = order::parts_first(&target.regs)?;
    note_alt_names_of_tuples(&target, notes);
    assert_read(&target);
    Ok(target)
}

/// Everything but the order of the registers.
fn read(records: &Records, hw_mode: HwMode, notes: &mut Notes) -> Result<Target> {
    let indices = Indices::read(records, hw_mode, notes)?;
    let alt_names = registers::used_alt_names(records);
    let mut registers = Registers::read(records, &alt_names, &indices)?;
    let mut evaluator = Evaluator::new(records, &indices, &mut registers);
    // Tuples are registers even if no class holds them.
    for tuples in records.all("RegisterTuples") {
        evaluator.expand(&tuples.name)?;
    }
    let classes = classes::read(records, hw_mode, &mut evaluator, notes)?;
    let mut sets = Vec::new();
    for record in records.all("CalleeSavedRegs") {
        sets.extend(saved_sets(record, &mut evaluator)?);
    }
    Ok(Target {
        name: records.all("Target").first().map_or("Registers", |target| &target.name).into(),
        indices: indices.list,
        regs: registers.list,
        classes,
        sets,
        alt_names: alt_names.iter().map(|record| record.name.clone()).collect(),
        parts_first: Vec::new(),
    })
}

/// The registers that a `CalleeSavedRegs` saves, and any that it preserves without saving.
fn saved_sets(record: &Record, evaluator: &mut Evaluator) -> Result<Vec<Set>> {
    let mut sets =
        vec![Set { name: record.name.clone(), members: evaluator.expand(&record.name)? }];
    if let others @ Value::Dag { .. } = record.get("OtherPreserved") {
        let name = format!("{}_OtherPreserved", record.name);
        sets.push(Set { name, members: evaluator.evaluate_in(record, others)? });
    }
    Ok(sets)
}

/// LLVM copies the alternative names of a tuple's first part to the tuple.
fn note_alt_names_of_tuples(target: &Target, notes: &mut Notes) {
    for reg in target.regs.iter() {
        let Some(made_by) = &reg.hints.made_by else { continue };
        let first = &target.regs[reg.parts[0].reg];
        if first.spellings.iter().any(|spelling| spelling != first.asm()) {
            notes.add("tuples do not take the alternative names of their first parts, in", made_by);
        }
    }
}

fn assert_read(target: &Target) {
    for reg in target.regs.iter() {
        assert_eq!(reg.spellings.len(), 1 + target.alt_names.len(), "spellings of {}", reg.name);
    }
    let has_no_repeats = |regs: &Vec<RegId>| HashSet::<_>::from_iter(regs).len() == regs.len();
    for class in target.classes.iter() {
        let mut lists = class.alt_orders.iter().chain([&class.members]);
        assert!(lists.all(has_no_repeats), "{} repeats a register", class.name);
    }
    for set in &target.sets {
        assert!(has_no_repeats(&set.members), "{} repeats a register", set.name);
    }
}
