//! Holds the importer's warnings about indices against what `llvm-tblgen` infers.

use crate::facts::Facts;
use crate::tools::Workshop;
use std::collections::{BTreeMap, BTreeSet};

/// What lies at each index of each register.
fn answers(facts: &Facts) -> BTreeMap<(&str, &str), &str> {
    let of_each = facts.registers.iter().flat_map(|reg| {
        reg.subregs.iter().map(|(index, sub)| {
            ((&*facts.indices[*index].name, &*reg.name), &*facts.registers[*sub].name)
        })
    });
    of_each.collect()
}

/// Asserts that the last import warned of just the look-ups that differ, and gives their number.
pub fn assert_all_warned_of(workshop: &Workshop, llvm: &Facts, ours: &Facts) -> usize {
    let records = workshop.read("records.json");
    let warnings = workshop.regdef(&["import", "--verbose", "records.json"]).stderr;
    let warnings = String::from_utf8(warnings).unwrap();
    let is_compared = |index: &str| {
        let is_declared = records.contains(&format!("\"!name\":\"{index}\""));
        let was_split = warnings.contains(&format!(") from {index}"));
        is_declared && !was_split && ours.indices.iter().any(|it| it.name == index)
    };
    let compared: BTreeSet<&str> =
        llvm.indices.iter().map(|it| &*it.name).filter(|it| is_compared(it)).collect();

    let kept = ours.by_name();
    let mut theirs = answers(llvm);
    theirs.retain(|(_, reg), sub| kept.contains_key(reg) && kept.contains_key(sub));
    let mine = answers(ours);
    let pairs = theirs.keys().chain(mine.keys()).filter(|(index, _)| compared.contains(index));
    let differing: BTreeSet<_> =
        pairs.filter(|it| theirs.get(it) != mine.get(it)).copied().collect();

    let lines = warnings.lines().filter_map(|line| line.strip_prefix("warning: an index gives "));
    let subjects = lines.flat_map(|line| line.split_once(": ").unwrap().1.split("), "));
    let pairs = subjects.map(|it| it.split_once(" (").unwrap().0.split_once(" of ").unwrap());
    let warned: BTreeSet<_> = pairs.filter(|(index, _)| compared.contains(index)).collect();
    let wrong: Vec<_> = warned.symmetric_difference(&differing).collect();
    assert!(wrong.is_empty(), "{wrong:?} in {}{warnings}", workshop.read("imported.rs"));
    differing.len()
}
