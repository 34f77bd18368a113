//! Exports register files, and compares what `llvm-tblgen` infers with what regdef does.

use crate::facts::{Class, Facts, NameSet, structural_differences};
use crate::random;
use crate::tools::Workshop;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use std::collections::BTreeSet;

const FILES: usize = 400;

/// How closely the two must agree on one file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Agreement {
    /// Two registers have the same storage. LLVM refuses that unless one is not `CoveredBySubRegs`,
    /// and then misses it as a sub-register. It must find nothing that regdef does not.
    Structure,
    /// Of two classes that meet, one spills more and the other is more aligned. LLVM gives what
    /// they share the slot of one, and regdef a slot that suits both. The rest must be the same.
    Members,
    /// Sub-registers, and the members and spill slots of all classes.
    Everything,
}

fn has_crossed_slots(facts: &Facts) -> bool {
    let cross = |a: &Class, b: &Class| {
        let meet = a.members.iter().any(|member| b.members.contains(member));
        meet && a.spill_size > b.spill_size && a.spill_align < b.spill_align
    };
    facts.classes.iter().any(|a| facts.classes.iter().any(|b| cross(a, b)))
}

fn class_keys(facts: &Facts, with_slots: bool) -> BTreeSet<(NameSet<'_>, Option<(u32, u32)>)> {
    let slot = |class: &Class| with_slots.then_some((class.spill_size, class.spill_align));
    let keys = facts.classes.iter().map(|class| (facts.names(&class.members), slot(class)));
    keys.filter(|(members, _)| !members.is_empty()).collect()
}

/// Exports `source`, and gives how closely LLVM had to agree and where it did not.
fn compare(workshop: &Workshop, source: &str) -> (Agreement, Vec<String>) {
    let warnings = workshop.regdef(&["export", source, "-o", "exported.td"]).stderr;
    let ours = workshop.dump(source);
    let agreement = match String::from_utf8_lossy(&warnings).contains("the same storage") {
        true => Agreement::Structure,
        false if has_crossed_slots(&ours) => Agreement::Members,
        false => Agreement::Everything,
    };
    let mut llvm = match workshop.infer("exported.td") {
        Ok(llvm) => llvm,
        Err(errors) => return (agreement, vec![errors]),
    };
    llvm.registers.iter_mut().for_each(|reg| reg.artificial = reg.name == "Placeholder");
    let mut found = structural_differences(&llvm, &ours);
    if agreement != Agreement::Structure {
        let theirs = llvm.by_name();
        let differing = ours
            .registers
            .iter()
            .filter(|reg| ours.sub_regs(reg) != llvm.sub_regs(theirs[&*reg.name]));
        found.extend(differing.map(|reg| format!("{} has other sub-registers", reg.name)));
        let with_slots = agreement == Agreement::Everything;
        let theirs = class_keys(&llvm, with_slots);
        let mine = class_keys(&ours, with_slots);
        found.extend(theirs.difference(&mine).map(|key| format!("only LLVM has {key:?}")));
        found.extend(mine.difference(&theirs).map(|key| format!("only regdef has {key:?}")));
    }
    (agreement, found)
}

fn random_sources() -> impl Iterator<Item = String> {
    let mut runner = TestRunner::deterministic();
    std::iter::repeat_with(move || {
        let block = random::file().new_tree(&mut runner).unwrap().current().block();
        format!("regdef::register_file! {{\n{block}}}\n")
    })
}

#[test]
fn llvm_infers_the_same_from_random_files() {
    let workshop = Workshop::without_intrinsics();
    let mut agreements = vec![];
    let mut failures = vec![];
    for source in random_sources().take(FILES) {
        workshop.write("random.rs", &source);
        let (agreement, found) = compare(&workshop, "random.rs");
        agreements.push(agreement);
        failures.extend((!found.is_empty()).then(|| format!("{}\nin {source}", found.join("\n"))));
    }
    let count = |wanted| agreements.iter().filter(|it| **it == wanted).count();
    for agreement in [Agreement::Everything, Agreement::Members, Agreement::Structure] {
        println!("{agreement:?}: {} files", count(agreement));
    }
    assert!(failures.is_empty(), "{} files differ:\n{}", failures.len(), failures.join("\n"));
    assert!(count(Agreement::Everything) > FILES / 2, "the exceptions have become the rule");
}

#[test]
fn random_files_come_back_from_tablegen() {
    let workshop = Workshop::without_intrinsics();
    for source in random_sources().take(FILES / 4) {
        workshop.write("random.rs", &source);
        workshop.regdef(&["export", "random.rs", "-o", "exported.td"]);
        let found = structural_differences(
            &workshop.infer("exported.td").unwrap(),
            &workshop.import("exported.td"),
        );
        assert!(found.is_empty(), "{found:?} in {source}");
    }
}

#[test]
fn llvm_infers_the_same_from_shipped_targets() {
    let workshop = Workshop::without_intrinsics();
    for target in ["aarch64", "arm", "r600", "riscv", "x86_64"] {
        assert_eq!(compare(&workshop, target).1, [""; 0], "in {target}");
    }
}

#[test]
fn no_exported_name_clashes_with_one_of_llvms() {
    let workshop = Workshop::new();
    workshop.write("empty.td", "include \"llvm/Target/Target.td\"");
    let json = workshop.tblgen(&["--dump-json", "empty.td"]).unwrap().stdout;
    let records: std::collections::BTreeMap<String, serde::de::IgnoredAny> =
        serde_json::from_slice(&json).unwrap();
    // Of the thousands of intrinsics and nameless records, which go by their prefixes, a few will
    // do.
    let is_plain = |name: &&String| !name.starts_with("int_") && !name.starts_with("anonymous_");
    let names = records.keys().filter(is_plain).filter(|name| !name.starts_with('!'));
    let names = names.map(String::as_str).chain(["int_trap", "anonymous_1", "def", "größe"]);
    let regs: String = names.map(|name| format!("reg r#{name} {{ bits = 8 }}\n")).collect();
    workshop.write("names.rs", &format!("regdef::register_file! {{ struct Names; {regs} }}"));
    workshop.regdef(&["export", "names.rs", "-o", "names.td"]);
    workshop.tblgen(&["-gen-register-info", "names.td", "-o", "Out.inc"]).unwrap();
}
