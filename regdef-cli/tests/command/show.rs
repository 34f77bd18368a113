use crate::run::{piped, regdef, transcript};
use crate::{list, machine, seeded};
use insta::assert_snapshot;
use proptest::prelude::*;

#[test]
fn overview() {
    assert_snapshot!(transcript(&["show gpu.rs --mode Wave=W32"]));
}

#[test]
fn registers() {
    assert_snapshot!(transcript(&[
        "show gpu.rs VGPR9",
        "show gpu.rs v[0:3]",
        "show gpu.rs VGPR0_VGPR2",
        "show gpu.rs VCC_LO_VCC_HI",
        "show gpu.rs OFF",
        "show gpu.rs %s4 --mode syntax=percent",
        "show markup.rs B",
    ]));
}

#[test]
fn classes_indices_and_sets() {
    assert_snapshot!(transcript(&[
        "show gpu.rs VGPR_32",
        "show gpu.rs VReg_64",
        "show gpu.rs VReg_64_with_sub0_in_VGPR_Lo8",
        "show gpu.rs flag",
        "show gpu.rs sub1",
        "show gpu.rs sub0_sub2",
        "show gpu.rs CalleeSaved",
        "show gpu.rs CalleeSaved --mode Wave=W32",
    ]));
}

#[test]
fn views_behaviour_and_data() {
    assert_snapshot!(transcript(&[
        "show machine.rs IT",
        "show machine.rs FRM",
        "show machine.rs PSR",
        "show machine.rs Acc",
        "show machine.rs Middle",
        "show machine.rs H2",
        "show machine.rs Ones",
        "show machine.rs Flag",
    ]));
}

#[test]
fn what_a_mode_lacks() {
    assert_snapshot!(transcript(&[
        "show machine.rs --mode Base=Small,Float=Soft",
        "show machine.rs R2_R3 --mode Base=Small",
        "show machine.rs Gpr --mode Base=Small",
        "show machine.rs Saved --mode Base=Small",
    ]));
}

#[test]
fn operands() {
    assert_snapshot!(transcript(&[
        "show operands.rs {%D3[1]-%F0[1]}",
        "show operands.rs <b>2.8b",
        "show operands.rs Q0",
        "show operands.rs Pair",
        "show operands.rs Length",
        "show operands.rs {d0,d2}",
        "show operands.rs {d0-d2}",
        "show operands.rs {d0",
    ]));
}

#[test]
fn real_operands_are_found_as_their_classes() {
    for (target, text, found) in [
        ("arm", "{d0, d1}", "Q0 as DPair"),
        ("arm", "{d0-d3}", "Q0_Q1 as DQuad"),
        ("aarch64", "{ v30.4s - v1.4s }", "Q30_Q31_Q0_Q1 as QQQQ"),
        ("aarch64", "x0, x1", "X0_X1 as XSeqPairsClass"),
        ("aarch64", "v0.4s", "Q0 as FPR128"),
        ("riscv", "v8", "V8M2 as VRM2"),
        ("x86_64", "%rax", "RAX: a register"),
    ] {
        let shown = regdef(&["show", target, text]).success();
        assert!(shown.contains(found), "{shown}");
    }
}

#[test]
fn a_view_of_a_scattered_sub_register_is_drawn_where_its_bits_lie() {
    let block = "register_file! { struct F; index b[0..3] { bits = 8, offset = 8 * n }
        reg B[0..3] { bits = 8 } reg Ends { parts(b0 = B0, b1 = B2) }
        reg All { parts(b0 = B0, b1 = B1, b2 = B2) } reg V { view = Ends.bits(6..11) } }";
    let shown = piped(block, &["show", "-", "All"]).success();
    assert!(shown.lines().last().unwrap().contains(" 6..8, 16..19 "), "{shown}");
}

#[test]
fn a_selected_register_says_what_it_stands_for() {
    let block = "register_file! { struct F; reg Bank { bits = 4 } reg Flag { bits = 1 } reg R[0..2] { bits = 8 }
        reg SP { bits = 8, by = [Flag, Bank], selects = if Bank == 2 { R0 } else if Bank < 6 { R1 } else { None } } }";
    let shown = piped(block, &["show", "-", "SP"]).success();
    for line in [
        "R0 if Flag = 0 and Bank = 2, or Flag = 1 and Bank = 2\n",
        "or in 6 more cases\n",
        "nothing otherwise\n",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
    assert!(piped(block, &["map", "-", "--output", "-"]).success().contains("nothing otherwise"));
}

#[test]
fn unknown_names() {
    assert_snapshot!(transcript(&[
        "show gpu.rs CaleeSaved",
        "show gpu.rs SGPR",
        "show gpu.rs v[3:2]",
        "show gpu.rs v[0:2]",
        "show gpu.rs %s4",
        "show gpu.rs nothing_like_it",
    ]));
}

#[test]
fn a_name_of_both_a_register_and_an_index_shows_both() {
    let block = "register_file! { struct F; index LO { bits = 1, offset = 0 }
        reg LO { bits = 1 } reg W { bits = 4_000_000, parts(LO = LO) } }";
    let shown = piped(block, &["show", "-", "LO"]).success();
    assert!(shown.contains("LO: a register of 1 bit") && shown.contains("LO: an index of 1 bit"));
    assert!(piped(block, &["show", "-", "W"]).success().contains("1..4000000"));
}

#[test]
fn a_file_with_nothing_in_it_works_with_every_command() {
    for args in [&["check", "-"][..], &["show", "-"], &["dump", "-"], &["map", "-", "-o", "-"]] {
        assert!(piped("register_file! { struct Empty; }", args).success().contains("Empty"));
    }
}

#[test]
fn the_widest_register_of_amdgpu_is_drawn_whole() {
    let shown = regdef(&["show", "amdgpu", "v[0:31]"]).success();
    assert_eq!(shown.lines().filter(|line| line.contains("─VGPR")).count(), 96);
    assert!(shown.lines().skip(1).all(|line| line.chars().count() <= 100), "{shown}");
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn anything_that_the_dump_names_can_be_shown(file in machine::file(), at: prop::sample::Index) {
        let source = format!("register_file! {{ {} }}", file.block());
        let facts = piped(&source, &["dump", "-"]).json();
        for entries in ["registers", "classes", "indices"].map(|kind| list(&facts[kind])) {
            if !entries.is_empty() {
                let name = at.get(entries)["name"].as_str().unwrap();
                let shown = piped(&source, &["show", "-", name]).success();
                prop_assert!(shown.starts_with(&format!("{name}: ")), "{}", shown);
            }
        }
    }
}
