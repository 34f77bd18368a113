use crate::run::regdef;
use crate::{list, named, number};
use insta::assert_snapshot;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Adds the JSON types that occur at each path.
fn collect_types(path: String, value: &Value, types: &mut BTreeMap<String, BTreeSet<&str>>) {
    let name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(values) => {
            return values
                .iter()
                .for_each(|value| collect_types(format!("{path}[]"), value, types));
        }
        Value::Object(fields) => {
            let field = |(key, value)| collect_types(format!("{path}.{key}"), value, types);
            return fields.iter().for_each(field);
        }
    };
    types.entry(path).or_default().insert(name);
}

#[test]
fn fields() {
    let mut types = BTreeMap::new();
    collect_types(String::new(), &regdef(&["dump", "gpu.rs"]).json(), &mut types);
    let line = |(path, types)| format!("{path}: {}\n", Vec::from_iter(types).join(" or "));
    assert_snapshot!(types.into_iter().map(line).collect::<String>());
}

#[test]
fn values() {
    let facts = regdef(&["dump", "gpu.rs"]).json();
    let entries = [
        ("indices", "sub1"),
        ("indices", "sub0_sub2"),
        ("registers", "VGPR9"),
        ("registers", "VCC"),
        ("registers", "NULL"),
        ("classes", "VGPR_32"),
        ("classes", "SReg_64"),
        ("classes", "Flag"),
        ("pressure_sets", "VGPR_32"),
    ];
    let lines = entries.map(|(kind, name)| named(&facts, kind, name).to_string());
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn modes_combine() {
    let facts = regdef(&["dump", "gpu.rs", "--mode", "Wave=W32", "--mode=Syntax=Percent"]).json();
    assert_eq!(facts["modes"], json!({ "Wave": "W32", "Syntax": "Percent" }));
    assert_eq!(named(&facts, "registers", "VGPR1")["dwarf"], 1537);
    assert_eq!(named(&facts, "registers", "SGPR1")["asm"], "%s1");
    assert_eq!(list(&named(&facts, "classes", "VGPR_32")["order"]).len(), 8);
    assert_eq!(facts["sets"]["CalleeSaved"], json!([4, 5, 6, 7]));
    assert_eq!(facts, regdef(&["dump", "gpu.rs", "--mode", "Syntax=Percent,Wave=W32"]).json());
}

/// The values in `entry` that do not depend on how things are numbered, and its references by name.
fn by_name(facts: &Value, entry: &Value, keys: &[&str]) -> Vec<Value> {
    let name = |kind: &str, at: &Value| facts[kind][number(at)]["name"].to_string();
    let value = |key: &&str| match (*key, &entry[key]) {
        ("subregs", pairs) => {
            json!(BTreeSet::from_iter(list(pairs).iter().map(|pair| name("registers", &pair[1]))))
        }
        ("members" | "aliases", Value::Array(regs)) if !regs.is_empty() => {
            regs.iter().map(|reg| name("registers", reg)).collect()
        }
        ("aliases", _) => Value::Null,
        (_, value) => value.clone(),
    };
    keys.iter().map(value).collect()
}

#[test]
fn arm_is_written_as_in_the_facts_from_llvm() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/parity/llvm-22/arm.json.xz");
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut &std::fs::read(path).unwrap()[..], &mut text).unwrap();
    let llvm: Value = serde_json::from_slice(&text).unwrap();
    let ours = regdef(&["dump", "arm"]).json();

    let compare = |kind: &str, keys: &[&str]| {
        // LLVM's `DQuadSpc` holds the wrong tuples, and inferred things have other names there.
        let is_compared = |entry: &&Value| entry["inferred"] != true && entry["name"] != "DQuadSpc";
        let compared = list(&ours[kind]).iter().filter(is_compared).inspect(|entry| {
            let theirs = named(&llvm, kind, entry["name"].as_str().unwrap());
            assert_eq!(by_name(&ours, entry, keys), by_name(&llvm, theirs, keys), "{theirs}");
        });
        compared.count()
    };
    assert_eq!(compare("registers", &["subregs", "aliases"]), 296);
    assert_eq!(compare("indices", &["size", "offset"]), 32);
    let keys = ["members", "size", "spill_size", "spill_align", "copy_cost", "allocatable"];
    assert_eq!(compare("classes", &keys), 46);

    let differing = |key: &str| {
        let names = list(&ours["registers"]).iter().map(|reg| reg["name"].as_str().unwrap());
        let value = |facts, name| &named(facts, "registers", name)[key];
        names.filter(|name| value(&ours, name) != value(&llvm, name)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(differing("encoding"), "SPSR ITSTATE FPSCR_NZCV FPSCR_RM VPR FPSCR RA_AUTH_CODE");
    assert_eq!(differing("dwarf"), "ZR SPSR");
}
