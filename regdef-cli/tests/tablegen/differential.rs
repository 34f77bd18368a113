//! Exports register files, and compares what `llvm-tblgen` infers with what regdef does.

use crate::facts::{Class, Facts, NameSet, Register, structural_differences};
use crate::tools::Workshop;
use crate::{look_ups, machine, random};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use std::collections::BTreeSet;

const FILES: usize = 400;

/// How closely the two must agree on one file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Agreement {
    /// LLVM must find nothing that regdef does not, where it cannot find the same:
    /// - Two registers have the same storage. LLVM refuses that unless one is not
    ///   `CoveredBySubRegs`, and then misses it as a sub-register.
    /// - A class holds a register that is not covered, in which LLVM infers nothing.
    /// - A class has members in which LLVM gives one index two meanings.
    Structure,
    /// Of two classes that meet, one spills more and the other is more aligned. LLVM gives what
    /// they share the slot of one, and regdef a slot that suits both. The rest must be the same.
    Members,
    /// Sub-registers, but for those that the export warns of, and the members and spill slots of
    /// all classes.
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

/// The registers that LLVM has other sub-registers for.
fn with_other_sub_regs<'a>(llvm: &Facts, ours: &'a Facts) -> NameSet<'a> {
    let theirs = llvm.by_name();
    let differs = |reg: &&Register| ours.sub_regs(reg) != llvm.sub_regs(theirs[&*reg.name]);
    ours.registers.iter().filter(differs).map(|reg| &*reg.name).collect()
}

/// Whether some members have an index, and others have it or lack it only because LLVM hands a part's
/// indices on to the whole, wherever that part lies. It then gives that part of a part no other.
fn has_ambiguous_index(class: &Class, llvm: &Facts, ours: &Facts) -> bool {
    let theirs = llvm.by_name();
    let members = || class.members.iter().map(|id| &ours.registers[*id]);
    let of_any: NameSet = members().flat_map(|reg| ours.index_names(reg)).collect();
    let in_llvm = |reg: &Register| llvm.index_names(theirs[&*reg.name]);
    let of_any_in_llvm: NameSet = members().flat_map(in_llvm).collect();
    let is_handed_on = |reg: &Register, (index, sub): &(usize, usize)| {
        let sub = &ours.registers[*sub].name;
        let its =
            theirs[&*reg.name].subregs.iter().find(|(_, it)| llvm.registers[*it].name == *sub);
        its.is_some_and(|(other, _)| llvm.indices[*other].name != ours.indices[*index].name)
            && of_any_in_llvm.contains(&*ours.indices[*index].name)
    };
    members().any(|reg| {
        let only_in_llvm = &in_llvm(reg) - &ours.index_names(reg);
        !only_in_llvm.is_disjoint(&of_any) || reg.subregs.iter().any(|it| is_handed_on(reg, it))
    })
}

/// Exports `source`, and gives how closely LLVM had to agree and where it did not.
fn compare(workshop: &Workshop, source: &str) -> (Agreement, Vec<String>) {
    let warnings = workshop.regdef(&["export", source, "-o", "exported.td"]).stderr;
    let warnings = String::from_utf8_lossy(&warnings);
    let ours = workshop.dump(source);
    let mut llvm = match workshop.infer("exported.td") {
        Ok(llvm) => llvm,
        Err(errors) => return (Agreement::Structure, vec![errors]),
    };
    llvm.registers.iter_mut().for_each(|reg| reg.artificial = reg.name == "Placeholder");

    let theirs = llvm.by_name();
    let is_warned_of = |name: &&str| !theirs[name].covered && warnings.contains("span parts");
    let (excused, differing): (NameSet, NameSet) =
        with_other_sub_regs(&llvm, &ours).into_iter().partition(is_warned_of);
    let cannot_agree = |class: &Class| {
        !ours.names(&class.members).is_disjoint(&excused)
            || has_ambiguous_index(class, &llvm, &ours)
    };
    let has_twins = warnings.contains("the same storage");
    let agreement = if has_twins || ours.classes.iter().any(cannot_agree) {
        Agreement::Structure
    } else if has_crossed_slots(&ours) {
        Agreement::Members
    } else {
        Agreement::Everything
    };

    let mut found = structural_differences(&llvm, &ours);
    if agreement != Agreement::Structure {
        found.extend(differing.iter().map(|name| format!("{name} has other sub-registers")));
        let with_slots = agreement == Agreement::Everything;
        let theirs = class_keys(&llvm, with_slots);
        let mine = class_keys(&ours, with_slots);
        found.extend(theirs.difference(&mine).map(|key| format!("only LLVM has {key:?}")));
        found.extend(mine.difference(&theirs).map(|key| format!("only regdef has {key:?}")));
    }
    (agreement, found)
}

fn sources(files: impl Strategy<Value = random::File>) -> impl Iterator<Item = String> {
    let mut runner = TestRunner::deterministic();
    std::iter::repeat_with(move || {
        let block = files.new_tree(&mut runner).unwrap().current().block();
        format!("regdef::register_file! {{\n{block}}}\n")
    })
}

#[test]
fn llvm_infers_the_same_from_random_files() {
    let workshop = Workshop::without_intrinsics();
    let mut agreements = vec![];
    let mut failures = vec![];
    for source in sources(random::file()).take(FILES) {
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
fn llvm_finds_the_same_overlaps_of_random_views() {
    let workshop = Workshop::without_intrinsics();
    for source in sources(machine::file()).take(FILES / 4) {
        workshop.write("random.rs", &source);
        assert_eq!(compare(&workshop, "random.rs").1, [""; 0], "in {source}");
    }
}

#[test]
fn random_files_come_back_from_tablegen() {
    let workshop = Workshop::without_intrinsics();
    let mut changed_look_ups = 0;
    for source in sources(random::file()).take(FILES / 4) {
        workshop.write("random.rs", &source);
        workshop.regdef(&["export", "random.rs", "-o", "exported.td"]);
        let imported = workshop.import("exported.td");
        let llvm = workshop.infer("exported.td").unwrap();
        let found = structural_differences(&llvm, &imported);
        assert!(found.is_empty(), "{found:?} in {source}");
        changed_look_ups += look_ups::assert_all_warned_of(&workshop, &llvm, &imported);
    }
    assert!(changed_look_ups > 0, "no file tries the warnings");
}

#[test]
fn any_spelling_comes_back_from_tablegen() {
    let workshop = Workshop::without_intrinsics();
    let spelling = "\ra\r\n\t\"\\\r";
    let items = format!("struct Odd; reg R {{ bits = 8, asm = {spelling:?} }}");
    workshop.write("odd.rs", &format!("regdef::register_file! {{ {items} }}"));
    workshop.regdef(&["export", "odd.rs", "-o", "exported.td"]);
    assert_eq!(workshop.import("exported.td").by_name()["R"].asm.as_deref(), Some(spelling));
}

#[test]
fn llvm_infers_the_same_from_shipped_targets() {
    let workshop = Workshop::without_intrinsics();
    for (target, _) in regdef_targets::SOURCES.iter().filter(|(name, _)| *name != "amdgpu") {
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
