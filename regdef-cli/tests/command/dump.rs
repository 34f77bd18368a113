use crate::run::{piped, regdef};
use crate::{list, machine, named, number, seeded};
use insta::assert_snapshot;
use proptest::prelude::*;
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
    for source in ["gpu.rs", "machine.rs", "operands.rs"] {
        collect_types(String::new(), &regdef(&["dump", source]).json(), &mut types);
    }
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
fn views_behaviour_existence_and_data() {
    let facts = regdef(&["dump", "machine.rs", "--mode", "Base=Small"]).json();
    let id = |name: &str| list(&facts["registers"]).iter().position(|reg| reg["name"] == name);
    let slices = json!([
        { "in_view": [0, 2], "in_owner": [25, 27] },
        { "in_view": [2, 8], "in_owner": [10, 16] },
    ]);
    for (kind, name, field, value) in [
        ("registers", "IT", "view", json!({ "owner": id("PSR"), "slices": slices })),
        ("registers", "PSR", "reset", json!([[24, 25]])),
        ("registers", "PSR", "writable", json!([[0, 16], [24, 32]])),
        ("registers", "Thumb", "writable", json!([])),
        ("registers", "H3", "write", json!("sign")),
        ("registers", "H3", "above", json!({ "holder": id("R3"), "start": 16 })),
        ("registers", "R1", "exists", json!(true)),
        ("registers", "R2_R3", "exists", json!(false)),
        ("registers", "Acc", "big_endian", json!(true)),
        ("registers", "Acc", "also", json!(["p0"])),
        ("registers", "R2", "data", json!({ "gdb": "Some(16 + 2)" })),
        ("classes", "Flag", "data", json!({ "bank": "Bank::Status" })),
        ("classes", "Flag", "covered", json!(false)),
        ("classes", "Pair", "covered", json!(true)),
    ] {
        assert_eq!(named(&facts, kind, name)[field], value, "{field} of {name}");
    }
}

#[test]
fn the_sigil_forms_and_times_scale() {
    let facts = regdef(&["dump", "operands.rs"]).json();
    let id = |name: &str| list(&facts["registers"]).iter().position(|reg| reg["name"] == name);
    assert_eq!(facts["sigil"], "%");
    assert_eq!(named(&facts, "registers", "D1")["also"], json!(["%d1", "f1", "%f1"]));
    assert_eq!(named(&facts, "registers", "Length")["times_scale"], true);
    assert_eq!(named(&facts, "classes", "Double")["forms"][1]["asm"][3], "<b>3");
    let written =
        [("Q0", "{d0-d1}"), ("D1_D2", "{d1-d2}"), ("Q1", "{d2-d3}"), ("D3_D0", "{d3, d0}")];
    let range = json!({
        "name": "range",
        "form": "range",
        "of": (["D0", "D1", "D2", "D3"].map(id)),
        "suffix": "[]",
        "written": written.map(|(name, text)| (id(name), text)),
    });
    assert_eq!(named(&facts, "classes", "Pair")["forms"][0], range);
}

#[test]
fn x86_lists_its_spellings_with_the_sigil() {
    let facts = regdef(&["dump", "x86_64"]).json();
    for reg in list(&facts["registers"]).iter().filter(|reg| reg["also"].is_array()) {
        assert_eq!(reg["also"][0], format!("%{}", reg["asm"].as_str().unwrap()));
    }
    assert_eq!(named(&facts, "registers", "RAX")["also"], json!(["%rax"]));
    assert_eq!(named(&facts, "registers", "DR1")["also"], json!(["%dr1", "db1", "%db1"]));
}

#[test]
fn a_lent_spelling_that_another_register_has_is_left_out() {
    let block = r#"register_file! { struct F; index b[0..2] { bits = 8, offset = 8 * n }
        reg B[0..2] { bits = 8 } reg W { parts(b0 = B0, b1 = B1) }
        tuple T { of = B, size = 2, index = b, asm = "b0", also = ["w", "pair"] } }"#;
    let facts = piped(block, &["dump", "-"]).json();
    assert_eq!(named(&facts, "registers", "W")["also"], json!(["pair"]));
}

/// For each bit of a register, the register with storage and the position there that it is, if any.
fn bits_of(facts: &Value, name: &str) -> Vec<Option<(String, usize)>> {
    let reg = named(facts, "registers", name);
    let Some(slices) = reg["view"]["slices"].as_array() else {
        return (0..number(&reg["size"])).map(|at| Some((name.into(), at))).collect();
    };
    let owner = facts["registers"][number(&reg["view"]["owner"])]["name"].as_str().unwrap();
    let range = |ends: &Value| number(&ends[0])..number(&ends[1]);
    let mut bits = vec![None; number(&reg["size"])];
    for slice in slices {
        for (at, in_owner) in range(&slice["in_view"]).zip(range(&slice["in_owner"])) {
            bits[at] = Some((owner.into(), in_owner));
        }
    }
    bits
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn random_views_have_the_bits_that_they_picked((file, machine) in machine::both()) {
        let facts = piped(format!("register_file! {{ {} }}", file.block()), &["dump", "-"]).json();
        for (at, view) in machine.views.iter().enumerate() {
            let from = bits_of(&facts, &view.named);
            let picked = view.positions.iter().map(|at| from[(*at)? as usize].clone());
            prop_assert_eq!(bits_of(&facts, &format!("V{at}")), Vec::from_iter(picked));
        }
    }
}

#[test]
fn selections_and_tiles() {
    let block = "register_file! { struct F; reg Flag { bits = 1 } reg R { bits = 8 }
        reg SP { bits = 8, by = Flag, selects = [None, R] } reg Tile { bits = 8, scalable, squared } }";
    let facts = piped(block, &["dump", "-"]).json();
    let sp = named(&facts, "registers", "SP");
    assert_eq!(
        [&sp["by"], &sp["selects"], &sp["aliases"]],
        [&json!([0]), &json!([null, 1]), &json!([1])]
    );
    assert_eq!(named(&facts, "registers", "Tile")["squared"], true);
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
    assert_eq!(compare("registers", &["subregs"]), 296);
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

    // What LLVM declares as aliases are views here.
    let aliases = |facts, name| by_name(facts, named(facts, "registers", name), &["aliases"]);
    let names = list(&ours["registers"]).iter().map(|reg| reg["name"].as_str().unwrap());
    let shared: Vec<_> =
        names.filter(|name| aliases(&ours, name) != aliases(&llvm, name)).collect();
    assert_eq!(shared, ["FPSCR_NZCV", "FPSCR_RM", "FPSCR"]);
}

#[test]
fn a_loop_runs_over_a_reordered_list_of_names() {
    let source = "register_file! { struct F; reg R[0..2] { bits = 8 }
        let names = [A, B, C, D].rotate_left(1);
        for x in names[1..].rev() { reg x { bits = 8 } }
        for (x, y) in [(E, G), (H, I)].rev() { reg x~y { bits = 8 } }
        set Members { regs = [R, A].rev() } }";
    let dump = piped(source, &["dump", "-"]).json();
    let names = list(&dump["registers"]).iter().map(|reg| reg["name"].as_str().unwrap());
    assert_eq!(Vec::from_iter(names), ["R0", "R1", "A", "D", "C", "HI", "EG"]);
    assert_eq!(dump["sets"]["Members"], json!([2, 1, 0]));
}
