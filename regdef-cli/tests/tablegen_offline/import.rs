use crate::records::{Records, dag, def, defs};
use crate::regdef;
use insta::assert_snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The imported source, which must compile without a warning, and its dump.
pub fn import(records: &Records, flags: &[&str]) -> (String, Value) {
    let run = regdef("import", &records.json(), flags);
    assert_eq!(run.status, Some(0), "{}", run.errors);
    assert_eq!(run.errors.matches("warning: ").count(), run.out.matches("// Note: ").count());
    let dump = regdef("dump", run.out.as_bytes(), &[]);
    assert_eq!((dump.status, &*dump.errors), (Some(0), ""), "{}", run.out);
    (run.out, serde_json::from_str(&dump.out).unwrap())
}

fn error(input: &[u8], flags: &[&str]) -> String {
    let run = regdef("import", input, flags);
    assert_eq!((run.status, &*run.out), (Some(1), ""));
    run.errors
}

fn eight_registers() -> Records {
    let mut records = Records::default();
    records.add("Instruction", "ADD", json!({ "Pattern": [dag("(set R0 (add R1 R2))")] }));
    records.regs("R0 R1 R2 R3 R4 R5 R6 R7").class("GPR", 32, r#"(sequence "R%u" 0 7)"#);
    records
}

#[test]
fn set_operators_give_llvms_members_in_order() {
    let cases = [
        ("(add R3 R1 (add R3 R2))", &[3, 1, 2][..]),
        ("(sub GPR R0 (add R2 R7))", &[1, 3, 4, 5, 6]),
        ("(and GPR (add R5 R1))", &[1, 5]),
        ("(shl GPR 6)", &[6, 7]),
        ("(trunc GPR 2)", &[0, 1]),
        ("(rotl (trunc GPR 3) 4)", &[1, 2, 0]),
        ("(rotr (trunc GPR 3) 1)", &[2, 0, 1]),
        ("(decimate GPR 3)", &[0, 3, 6]),
        ("(interleave (trunc GPR 3) (add R7 R0))", &[0, 7, 1, 2]),
        (r#"(sequence "R%u" 7 2 2)"#, &[7, 5, 3]),
        ("(shl GPR 9)", &[]),
    ];
    let mut records = eight_registers();
    for (at, (members, _)) in cases.iter().enumerate() {
        records.class(&format!("C{at}"), 32, members);
    }
    let (_, dump) = import(&records, &[]);
    for (at, (members, wanted)) in cases.iter().enumerate() {
        assert_eq!(dump["classes"][at + 1]["members"], json!(wanted), "{members}");
    }
}

#[test]
fn regular_runs_fold_into_families_and_tuples() {
    let mut records = eight_registers();
    records.add("Target", "Toy", json!({})).add("RegAltNameIndex", "Roles", json!({}));
    for (n, role) in ["zero", "ra", "a0", "a1", "a2", "a3", "t0", "t1"].into_iter().enumerate() {
        let name = &format!("R{n}");
        records.set(name, "HWEncoding", json!([n & 1, n >> 1 & 1, n >> 2, null]));
        records.set(name, "DwarfNumbers", json!([16 + n, -2])).set(
            name,
            "CostPerUse",
            json!([n / 6]),
        );
        records.set(name, "AltNames", json!([role])).set(name, "RegAltNameIndices", defs("Roles"));
    }
    records.index("sub0", 32, 0).index("sub1", 32, 32).index("sub2", 32, 64);
    records.index("low", 64, 0).index("high", 64, 64).index("top", 32, 96);
    records.set("top", "ComposedOf", defs("high sub1")).regs("F00 F01 F02");
    records.tuples("Pairs", "sub0 sub1", &["(decimate GPR 2)", "(decimate (shl GPR 1) 2)"]);
    records.set("Pairs", "RegAsmNames", json!(["r[0:1]", "r[2:3]", "r[4:5]", "r[6:7]"]));
    records.tuples("Quads", "low high", &["Pairs", "(rotl Pairs 1)"]);
    records.tuples("Spaced", "sub0 sub2", &["GPR", "(shl GPR 2)"]);
    records.tuples("Mixed", "sub0 sub1", &[r#"(sequence "F%02u" 0 2)"#, "(shl GPR 3)"]);
    records.class("Wide", 64, "(add Pairs Spaced Mixed)").class("Wider", 128, "Quads");
    records.set("GPR", "AltOrders", json!([dag("(rotl GPR 2)")])).set("Wider", "CopyCost", -1);
    records.add("CalleeSavedRegs", "Saved", json!({ "SaveList": dag("(sub GPR R3)") }));
    assert_snapshot!(import(&records, &[]).0);
}

#[test]
fn indices_that_cannot_be_true_are_laid_out() {
    let mut records = Records::default();
    records.index("lo", 32, 0).index("hi", 32, 32).index("a", -1, -1).index("b", -1, -1);
    records.index("left", 16, 0).index("right", 16, 0).regs("LO HI LO_64 HI_64 KA KB EA EB");
    records.whole("ACC", "lo hi", "LO HI").whole("Twin", "lo hi", "LO HI");
    records.whole("ACC_64", "lo hi", "LO_64 HI_64").whole("K", "a b", "KA KB");
    records.whole("E", "left right", "EA EB").whole("Nested", "a lo b", "ACC LO E");
    records.class("Longs", 64, "(add ACC Twin LO_64 HI_64)").class("Huge", 128, "ACC_64");
    assert_snapshot!(import(records.class("Masks", 16, "K"), &[]).0);
}

#[test]
fn artificial_registers_go_and_their_overlaps_stay() {
    let mut records = Records::default();
    records.index("lo", 16, 0).index("hi", 16, 16).index("body", 32, 0).index("rest", -1, 32);
    records.regs("AL BL Shared Hidden Other").whole("A", "lo hi", "AL Shared");
    records.whole("B", "lo hi", "BL Shared").whole("Z", "body rest", "A Hidden");
    records.set("Shared", "isArtificial", 1).set("Hidden", "isArtificial", 1);
    records.set("Other", "Aliases", defs("Hidden")).class("Dummies", 16, "Shared");
    assert_snapshot!(import(records.class("Words", 32, "(add A B Z Other)"), &[]).0);
}

#[test]
fn constancy_spreads_with_a_note_where_tablegen_has_none() {
    let mut records = Records::default();
    records.index("lo", 32, 0).index("hi", 32, 32).regs("ZA ZB Half Plain");
    records.whole("Both", "lo hi", "ZB ZA").whole("Zero", "lo hi", "Half ZA");
    records.tuples("Pairs", "lo hi", &["(add ZA Plain)", "(add ZB ZA)"]);
    for name in ["ZA", "ZB", "Zero"] {
        records.set(name, "isConstant", 1);
    }
    let (source, dump) = import(records.class("Words", 32, "(add ZA ZB Half Plain)"), &[]);
    let constants =
        dump["registers"].as_array().unwrap().iter().filter(|it| it["constant"] == true);
    let constants: Vec<_> = constants.map(|reg| &reg["name"]).collect();
    assert_eq!(constants, ["ZA", "ZB", "Half", "Both", "Zero", "ZA_ZB"]);
    assert!(source.contains("became constant: Half, Both."), "{source}");
}

#[test]
fn names_that_a_block_cannot_have_are_changed() {
    let mut records = eight_registers();
    records.regs("R type self n count count_ 7up a.b").set("type", "AsmName", "{\"\\}");
    records.index("lo", 32, 0).index("hi", 32, 32).regs("R0_R1");
    records.tuples("Pairs", "lo hi", &["(add R0 R2)", "(add R1 R3)"]);
    records.tuples("Again", "lo hi", &["R2", "R3"]).class("Wide", 64, "(add Again Pairs)");
    records.class("bits", 32, "(add R type self n count count_ 7up a.b)");
    assert_snapshot!(import(records.add("Target", "Reg", json!({})), &[]).0);
}

#[test]
fn one_hardware_mode_is_taken() {
    let mut records = eight_registers();
    for (mode, bits) in [("DefaultMode", 32), ("Wide", 64)] {
        records.add("HwMode", mode, json!({})).add(
            "ValueType",
            &format!("i{bits}"),
            json!({ "Size": bits }),
        );
    }
    let choices = json!({ "Modes": defs("DefaultMode Wide"), "Objects": defs("i32 i64") });
    records.add("HwModeSelect ValueType", "Word", choices);
    records.add(
        "RegInfo",
        "Slot",
        json!({ "RegSize": 64, "SpillSize": 128, "SpillAlignment": 16 }),
    );
    records.add(
        "RegInfoByHwMode",
        "Slots",
        json!({ "Modes": defs("Wide"), "Objects": defs("Slot") }),
    );
    records.set("GPR", "Size", 0).set("GPR", "RegTypes", defs("Word")).set(
        "GPR",
        "RegInfos",
        def("Slots"),
    );
    assert!(import(&records, &[]).0.contains("reg R[0..8] { bits = 32 }"));
    assert_snapshot!(import(&records, &["--hw-mode", "Wide"]).0);
    assert!(
        error(&records.json(), &["--hw-mode", "W"]).contains("the modes are DefaultMode, Wide")
    );
}

#[test]
fn byte_order_marks_and_utf16_change_nothing() {
    let mut records = eight_registers();
    let json = records.set("R0", "AsmName", "größe🦀").json();
    let text = format!("\u{feff}{}\r\n", String::from_utf8_lossy(&json));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let clean = regdef("import", &json, &[]);
    assert!(clean.out.contains("größe🦀"));
    for saved in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(regdef("import", &saved, &[]), clean);
    }
}

#[test]
fn other_files_are_told_apart() {
    let json = eight_registers().json();
    let inputs: [&[u8]; 8] = [
        b"",
        b"// A target.\ninclude \"llvm/Target/Target.td\"\n",
        b"------------- Classes -----------------\nclass Register {",
        b"\x7fELF\xff",
        br#"{ "name": "left-pad", "version": 1.5 }"#,
        b"{ nonsense }",
        &json[..json.len() / 2],
        &Records::default().json(),
    ];
    assert_snapshot!(inputs.map(|input| error(input, &[])).join("\n"));
}

#[test]
fn mistakes_in_the_records_name_the_record() {
    let mistakes: [fn(&mut Records) -> &mut Records; 8] = [
        |it| it.class("C", 32, "(add R0 C)"),
        |it| it.class("C", 32, "(mul GPR GPR)"),
        |it| it.class("C", 32, "(decimate GPR 0)"),
        |it| it.class("C", 32, r#"(sequence "R%u" 0 9223372036854775807)"#),
        |it| it.class("C", i64::MAX, "GPR"),
        |it| it.whole("W", "", "R0"),
        |it| it.index("lo", 32, 0).whole("W", "lo", "W"),
        |it| it.index("lo", 32, 0).tuples("T", "lo", &["GPR", "T"]),
    ];
    let errors = mistakes.map(|mistake| error(&mistake(&mut eight_registers()).json(), &[]));
    assert_snapshot!(errors.join("\n"));
}

proptest! {
    #![proptest_config(Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Sizes, offsets and parts are at random, so nearly every index contradicts its use.
    #[test]
    fn any_registers_keep_their_overlaps(
        indices in vec((-1..5i64, -1..5i64), 4),
        regs in vec((vec((0..4usize, 0..99usize), 0..4), 0..2, 0..5, 0..60usize, 0..6i64), 2..14),
    ) {
        let mut records = Records::default();
        for (at, (size, offset)) in indices.iter().enumerate() {
            records.index(&format!("sub{at}"), 8 * size, 8 * offset);
        }
        // Each register with everything below it, and LLVM's units: leaves and alias pairs.
        let mut below = Vec::<BTreeSet<usize>>::new();
        let mut units = Vec::new();
        for (id, (parts, is_covered, kind, alias, size)) in regs.iter().enumerate() {
            let name = &format!("R{id}");
            let parts = if id < 3 { &[][..] } else { parts };
            let at: String = parts.iter().map(|(index, _)| format!("sub{index} ")).collect();
            let names: String = parts.iter().map(|(_, part)| format!("R{} ", part % id)).collect();
            records.whole(name, &at, &names).set(name, "CoveredBySubRegs", *is_covered);
            records.set(name, "isArtificial", i32::from(*kind == 0 && id > 0));
            records.class(&format!("C{id}"), 16 * size, name);
            below.push(parts.iter().flat_map(|(_, part)| below[part % id].clone()).chain([id]).collect());
            units.extend(parts.is_empty().then_some([id, id]));
            if *alias < id {
                records.set(name, "Aliases", defs(&format!("R{alias}")));
                units.push([id, *alias]);
            }
        }
        let (source, dump) = import(&records, &[]);
        let imported = dump["registers"].as_array().unwrap();
        let id = |reg: &Value| reg["name"].as_str().unwrap()[1..].parse::<usize>().unwrap();
        let has = |reg: &Value, unit: &[usize; 2]| unit.iter().any(|it| below[id(reg)].contains(it));
        for (a, b) in imported.iter().flat_map(|a| imported.iter().map(move |b| (a, b))) {
            let ours = a["units"].as_array().unwrap();
            let others = b["units"].as_array().unwrap();
            let wanted = units.iter().any(|unit| has(a, unit) && has(b, unit));
            let found = ours.iter().any(|unit| others.contains(unit));
            prop_assert_eq!(found, wanted, "R{} and R{} in {}", id(a), id(b), source);
        }
    }
}
