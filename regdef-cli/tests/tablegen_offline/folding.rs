//! That an import reads as a person would have written it.

use crate::import::import;
use crate::records::Records;
use serde_json::json;

/// `count` registers of 8 bits, from `{stem}0` on.
fn family(records: &mut Records, stem: &str, count: usize) {
    (0..count).for_each(|n| _ = records.regs(&format!("{stem}{n}")));
    records.class(&format!("All{stem}"), 8, &format!(r#"(sequence "{stem}%u" 0 {})"#, count - 1));
}

/// Asserts that the block has each of `items`, however its lines are broken.
fn assert_has(records: &Records, items: &[&str]) {
    let (source, _) = import(records, &[]);
    let flat = Vec::from_iter(source.split_whitespace()).join(" ").replace(", }", " }");
    for item in items {
        assert!(flat.contains(item), "no `{item}` in {source}");
    }
}

#[test]
fn alternative_names_fold_with_their_family() {
    let mut records = Records::default();
    family(&mut records, "M", 40);
    family(&mut records, "R", 16);
    for n in 0..40 {
        records.set(
            &format!("M{n}"),
            "AltNames",
            json!([format!("mem{n}"), format!("@{}", 2 * n)]),
        );
    }
    for (name, role) in [("R13", "stack"), ("R14", "link"), ("R15", "counter")] {
        records.set(name, "AltNames", json!([role]));
    }
    let items = [
        r#"reg M[0..40] { bits = 8, also = ["mem{n}", "@{2 * n}"] }"#,
        "reg R[0..13] { bits = 8 }",
        r#"reg R[13..16] { bits = 8, also = ["stack", "link", "counter"][n - 13] }"#,
    ];
    assert_has(&records, &items);
}

#[test]
fn a_jump_in_the_numbers_makes_two_items() {
    let mut records = Records::default();
    family(&mut records, "V", 32);
    for n in 0..32 {
        records.set(&format!("V{n}"), "DwarfNumbers", json!([if n < 16 { n } else { n + 50 }]));
    }
    let items =
        ["reg V[0..16] { bits = 8, dwarf = n }", "reg V[16..32] { bits = 8, dwarf = n + 50 }"];
    assert_has(&records, &items);
}

#[test]
fn even_and_odd_pairs_are_two_items() {
    let mut records = Records::default();
    family(records.index("lo", 8, 0).index("hi", 8, 8), "B", 16);
    for low in [0, 2, 4, 6, 8, 10, 12, 14, 3, 5, 7] {
        let high = low + 1;
        let name = &format!("W{high}_{low}");
        records.whole(name, "lo hi", &format!("B{low} B{high}"));
        records.set(name, "AsmName", format!("b{high}:{low}"));
    }
    let keys = r#"size = 2, stride = 2, index = [lo, hi], name = "W{last}_{first}", asm = "b{last}:{first}" }"#;
    assert_has(&records, &[&format!("{{ of = B, {keys}"), &format!("{{ of = B[3..9], {keys}")]);
}

#[test]
fn a_repeated_list_is_bound_once_under_a_free_name() {
    let mut records = Records::default();
    family(&mut records, "A", 6);
    family(&mut records, "B", 6);
    for (n, role) in ["zero", "link", "stack", "global", "thread", "frame"].iter().enumerate() {
        records.set(&format!("A{n}"), "AsmName", *role).set(&format!("B{n}"), "AsmName", *role);
    }
    let items = [
        r#"let spellings_2 = ["zero", "link", "stack", "global", "thread", "frame"];"#,
        "reg A[0..6] { bits = 8, asm = spellings_2 }",
        "reg B[0..6] { bits = 8, asm = spellings_2 }",
    ];
    assert_has(records.class("spellings", 8, "A0"), &items);
}

#[test]
fn pairs_that_are_numbered_by_their_high_half_are_big_endian() {
    let mut records = Records::default();
    family(records.index("half0", 8, 0).index("half1", 8, 8), "R", 8);
    (0..8).for_each(|n| _ = records.set(&format!("R{n}"), "HWEncoding", n));
    records.tuples("Pairs", "half1 half0", &["(decimate AllR 2)", "(decimate (shl AllR 1) 2)"]);
    assert_has(
        &records,
        &["tuple Pairs { of = R, size = 2, stride = 2, index = half, big_endian }"],
    );
}

#[test]
fn only_a_very_long_list_of_a_tuple_becomes_an_if() {
    let mut records = Records::default();
    family(records.index("lo", 8, 0).index("hi", 8, 8), "R", 100);
    let names = (0..99).map(|n| if n < 97 { format!("p{n}") } else { "xy"[n - 97..].into() });
    records.tuples("Pairs", "lo hi", &["AllR", "(shl AllR 1)"]);
    records.set("Pairs", "RegAsmNames", Vec::from_iter(names));
    assert_has(&records, &[r#"asm = if n < 97 { "p{first}" } else { ["xy", "y"][n - 97] }"#]);
}
