//! The page as a file. `tests/browser` tests what it does.

use crate::run::{piped, regdef, sample};
use crate::{list, machine, named, number, random, seeded};
use proptest::prelude::*;
use serde_json::Value;
use std::collections::BTreeSet;

fn data(source: &str) -> Value {
    data_in(&piped(source, &["map", "-", "-o", "-"]).success())
}

fn data_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// For each register, its bank and the columns that its bar covers.
fn columns_of_bars(data: &Value) -> Vec<BTreeSet<(usize, usize)>> {
    let mut found = vec![BTreeSet::new(); list(&data["registers"]).len()];
    for (at, bank) in list(&data["banks"]).iter().enumerate() {
        for track in list(&bank["rows"]).iter().flat_map(|row| list(&row["tracks"])) {
            let mut free_from = 0;
            for bar in list(track) {
                let columns = &mut found[number(&bar[0])];
                assert!(columns.is_empty(), "{bar} is drawn twice");
                for stretch in list(&bar[1]) {
                    assert!(number(&stretch[0]) >= free_from, "{bar} runs into another");
                    free_from = number(&stretch[1]);
                    columns.extend((number(&stretch[0])..free_from).map(|column| (at, column)));
                }
            }
        }
    }
    found
}

fn assert_drawn_truly(source: &str) {
    assert_agree(&data(source), &piped(source, &["dump", "-"]).json());
}

/// Each bar is as wide as the bits of its register, and two share a column exactly if they share storage.
fn assert_agree(data: &Value, facts: &Value) {
    let bars = columns_of_bars(data);
    let registers = list(&facts["registers"]);
    let within = |id: usize| {
        let subs = list(&registers[id]["subregs"]).iter().map(|pair| number(&pair[1]));
        subs.chain([id]).collect::<BTreeSet<_>>()
    };
    let within: Vec<_> = (0..registers.len()).map(within).collect();
    let units = |reg: &Value| BTreeSet::from_iter(list(&reg["units"]).iter().map(number));
    let units: Vec<_> = registers.iter().map(units).collect();
    let is_view: Vec<_> = registers.iter().map(|reg| reg["view"].is_object()).collect();
    for (id, bar) in bars.iter().enumerate() {
        let width = |&(bank, at): &(usize, usize)| number(&data["banks"][bank]["columns"][at]);
        assert_eq!(bar.iter().map(width).sum::<usize>(), real_bits(&registers[id]));
        for other in 0..id {
            // Other registers may share the unit of an alias pair, which holds no bits.
            let held = if is_view[id] || is_view[other] { &units } else { &within };
            let are_apart = held[id].is_disjoint(&held[other]);
            assert_eq!(bar.is_disjoint(&bars[other]), are_apart, "registers {id} and {other}");
        }
    }
}

fn real_bits(register: &Value) -> usize {
    let len = |slice: &Value| number(&slice["in_owner"][1]) - number(&slice["in_owner"][0]);
    match register["view"]["slices"].as_array() {
        Some(slices) => slices.iter().map(len).sum(),
        None => number(&register["size"]),
    }
}

#[test]
fn bars_lie_over_their_storage() {
    assert_drawn_truly(&sample("gpu.rs"));
    assert_drawn_truly(&sample("machine.rs"));
    for (name, _) in regdef_targets::SOURCES.iter().filter(|(name, _)| *name != "amdgpu") {
        let page = regdef(&["map", name, "-o", "-"]).success();
        assert_agree(&data_in(&page), &regdef(&["dump", name]).json());
    }
}

#[test]
fn aliases_share_no_column() {
    assert_drawn_truly(crate::aliases::BLOCK);
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn so_do_those_of_random_files(file in prop_oneof![random::file(), machine::file()]) {
        assert_drawn_truly(&format!("register_file! {{ {} }}", file.block()));
    }
}

#[test]
fn parents_are_the_nearest_super_classes() {
    let data = data(
        "register_file! { struct F; reg R[0..4] { bits = 8 }
            class Zero { regs = R[0] } class Low { regs = R[..2] } class Same { regs = Low }
            class Even { regs = R.step_by(2) } class All { regs = R } }",
    );
    let parents = |name: &str| {
        let ids = list(&named(&data, "classes", name)["parents"]).iter();
        ids.map(|id| data["classes"][number(id)]["name"].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(parents("Zero"), ["Low", "Same", "Even"]);
    assert_eq!(parents("Same"), ["All"]);
    assert!(parents("All").is_empty());
}

#[test]
fn markup_in_a_file_cannot_end_the_data() {
    assert_eq!(data(&sample("markup.rs"))["registers"][0]["asm"], "</script><b>");
    let page = regdef(&["map", "markup.rs", "-o", "-"]).success();
    assert!(!page.contains("<b>") && !page.contains("<!--"));
}

#[test]
fn the_page_is_the_same_every_time_and_names_no_address() {
    let page = || regdef(&["map", "gpu.rs", "-o", "-"]).success();
    assert!(page() == page() && !page().contains("://"));
}
