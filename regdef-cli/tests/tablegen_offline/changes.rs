//! What an import keeps, and that it warns of whatever it changes.

use crate::import::import;
use crate::records::{Records, def, defs};
use crate::regdef;
use serde_json::{Value, json};

fn register<'a>(dump: &'a Value, name: &str) -> &'a Value {
    dump["registers"].as_array().unwrap().iter().find(|reg| reg["name"] == name).unwrap()
}

fn overlap(dump: &Value, a: &str, b: &str) -> bool {
    let units = |name| register(dump, name)["units"].as_array().unwrap();
    units(a).iter().any(|unit| units(b).contains(unit))
}

/// The subjects of the warning that has `words` in its cause.
fn warned(records: &Records, words: &str) -> Option<String> {
    let errors = regdef("import", &records.json(), &["--verbose"]).errors;
    let line = errors.lines().find(|line| line.contains(words))?;
    Some(line.rsplit_once(": ").unwrap().1.into())
}

#[test]
fn dwarf_aliases_are_followed_to_their_end() {
    let mut records = Records::default();
    records.regs("A B C D Ring").set("A", "DwarfNumbers", json!([7]));
    for (name, alias) in [("B", "A"), ("C", "B"), ("D", "C"), ("Ring", "Ring")] {
        records.set(name, "DwarfAlias", def(alias));
    }
    let (_, dump) = import(&records, &[]);
    let numbers = ["A", "B", "C", "D", "Ring"].map(|name| register(&dump, name)["dwarf"].as_u64());
    assert_eq!(numbers, [Some(7), Some(7), Some(7), Some(7), None]);
}

#[test]
fn a_tuple_is_constant_only_if_all_its_parts_are() {
    let mut records = Records::default();
    records.index("lo", 32, 0).index("hi", 32, 32).regs("Zero One Free");
    records.set("Zero", "isConstant", 1).set("One", "isConstant", 1);
    records.tuples("Pairs", "lo hi", &["(add Zero One Free)", "(add One Free Zero)"]);
    let (_, dump) = import(&records, &[]);
    let constant = ["Zero_One", "One_Free", "Free"].map(|it| &register(&dump, it)["constant"]);
    assert_eq!(constant, [true, false, false]);
    assert_eq!(warned(&records, "are not constant").unwrap(), "One_Free");
}

#[test]
fn an_index_that_changes_its_meaning_is_a_warning() {
    let mut records = Records::default();
    records.index("byte", 8, 0).index("high", 16, 16).index("low", 16, 0).regs("B0 B1");
    records.whole("W0", "byte", "B0").whole("W1", "byte", "B1").class("Words", 16, "(add W0 W1)");
    records.whole("Pair", "high low", "W0 W1").whole("Wide", "high", "W0");
    assert_eq!(warned(&records, "another register").unwrap(), "byte of Pair (B1, not B0)");
    assert_eq!(warned(&records, "gives nothing").unwrap(), "byte of Wide (B0)");

    records.whole("Pair", "low high", "W0 W1").whole("Wide", "low", "W0");
    assert_eq!(warned(&records, "an index gives"), None);
}

#[test]
fn an_artificial_register_that_is_only_an_operand_stays() {
    let mut records = Records::default();
    records.index("lo", 16, 0).index("hi", 16, 16).regs("Low Filler Queue Unused");
    records.whole("Word", "lo hi", "Low Filler").set("Queue", "HWEncoding", 200);
    for name in ["Filler", "Queue", "Unused"] {
        records.set(name, "isArtificial", 1);
    }
    records.class("Sources", 32, "(add Word Queue)").class("Halves", 16, "(add Low Filler)");
    let (source, dump) = import(&records, &[]);
    assert!(source.contains("class Sources { regs = Word | Queue }"), "{source}");
    assert_eq!(register(&dump, "Queue")["encoding"], 200);
    assert_eq!(warned(&records, "are left out, and their").unwrap(), "Filler, Unused");
}

#[test]
fn each_guess_at_a_width_is_a_warning() {
    let mut records = Records::default();
    records.add("ValueType", "untyped", json!({})).add("ValueType", "i64", json!({ "Size": 64 }));
    records.add("ValueType", "nxv2i32", json!({ "Size": 64, "isScalable": 1 }));
    records.index("low", 32, 0).index("a", -1, -1).index("b", -1, -1).index("far", -1, 32);
    records
        .regs("W Mask Tile Sure KA KB V Beyond")
        .whole("X", "low", "W")
        .whole("K", "a b", "KA KB");
    records.whole("Z", "low far", "V Beyond").set("Beyond", "isArtificial", 1);
    records.whole("Bare", "low", "W").set("Bare", "CoveredBySubRegs", 0);
    records.class("Fixed", 64, "(add X Mask)").class("Plain", 64, "Sure").class("Zs", 32, "Z");
    records.class("Tiles", 512, "Tile").set("Tiles", "RegTypes", defs("untyped"));
    records.class("Ks", 64, "K").set("Ks", "RegTypes", defs("nxv2i32"));
    for (words, subjects) in [
        ("unlike registers", "Mask"),
        ("no class has a value type", "Tile"),
        ("an equal share", "KA, KB"),
        ("that of the parts", "Bare"),
        ("`scalable` is a guess", "Z"),
        ("the width is fixed", "K"),
    ] {
        assert_eq!(warned(&records, words).as_deref(), Some(subjects), "{words}");
    }
}

/// `R0` to `R2` with their triple, and `Other`, which aliases `Inner`.
fn with_alias_of_inner(indices: &str, parts: &str) -> Records {
    let mut records = Records::default();
    records.index("a", 32, 0).index("b", 32, 32).index("c", 32, 64).regs("R0 R1 R2 Other");
    records.whole("Triple", "a b c", "R0 R1 R2").whole("Inner", indices, parts);
    records.set("Other", "Aliases", defs("Inner"));
    records
}

#[test]
fn a_register_that_is_more_than_its_parts_keeps_its_alias_to_itself() {
    for (indices, parts) in [("a", "R1"), ("a b", "R1 R2")] {
        let mut records = with_alias_of_inner(indices, parts);
        let (_, dump) = import(records.set("Inner", "CoveredBySubRegs", 0), &[]);
        assert!(overlap(&dump, "Inner", "Other") && !overlap(&dump, "Triple", "Other"));
        assert_eq!(warned(&records, "`scalable` is a guess").unwrap(), "Inner");
    }
}

#[test]
fn an_overlap_that_llvm_misses_is_a_warning() {
    let records = with_alias_of_inner("a b", "R1 R2");
    assert!(overlap(&import(&records, &[]).1, "Triple", "Other"));
    assert_eq!(warned(&records, "LLVM misses").unwrap(), "Other with Triple");
}

#[test]
fn a_spaced_tuple_keeps_its_alternative_names() {
    let mut records = Records::default();
    records.index("a", 32, 0).index("c", 32, 64).regs("R0 R1 R2 R3");
    records.whole("Even", "a c", "R0 R2").set("Even", "AltNames", json!(["e"]));
    let (_, dump) = import(&records, &[]);
    assert_eq!(register(&dump, "Even")["also"], json!(["e"]));
    assert_eq!(register(&dump, "Even")["size"], 64);
}

#[test]
fn a_long_warning_shows_each_family_in_a_few_lines() {
    let mut records = Records::default();
    (0..300).for_each(|n| _ = records.regs(&format!("Scratch{n}")));
    let (source, _) = import(records.regs("Last"), &[]);
    assert!(source.lines().take_while(|line| line.starts_with("//")).count() <= 7, "{source}");
    assert!(source.contains("Last and 293 more"), "{source}");
    assert_eq!(warned(&records, "is a guess").unwrap().split(", ").count(), 301);
}
