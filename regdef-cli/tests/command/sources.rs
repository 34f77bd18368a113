use crate::run::{piped, regdef, sample};
use crate::seeded;
use proptest::prelude::*;

const DUMP: &[&str] = &["dump", "-"];

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = sample("gpu.rs");
    let called = |name: &str| clean.replace("regdef::register_file", name);
    let body = clean.trim().trim_start_matches("regdef::register_file! {").trim_end_matches('}');
    let deep = format!("const X: u8 = {}1{};", "(".repeat(50_000), ")".repeat(50_000));
    let forms = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("    ", "\t"),
        format!("// Größe, 寄存器, 🦀\n{clean}"),
        format!("#!/usr/bin/env -S cargo \\ 'script\n{clean}"),
        format!("#![no_std] mod a {{ pub mod b {{ {clean} }} }}"),
        format!("impl T {{ fn f<'a>() {{ let _ = || {{ {clean} }}; }} }}"),
        called("::renamed::register_file"),
        format!("use regdef::register_file; {}", called("register_file")),
        format!("{} use regdef::{{prelude::*, register_file as file}};", called("file")),
        format!("regdef::register_file!({body});"),
        format!("macro_rules! declare {{ () => {{ {clean} }} }}"),
        format!("macro_rules! m {{ ($n:ident) => {{ register_file! {{ struct $n; }} }} }} {clean}"),
        format!("/* register_file! {{}} */ const S: &str = \"register_file! {{\"; {clean}"),
        format!("/// ```\n/// register_file! {{ struct Doc; }}\n/// ```\nfn f() {{}} {clean}"),
        format!("{deep} {clean}"),
        format!("{}{clean}{}", "mod m {".repeat(50_000), "}".repeat(50_000)),
    ];
    let expected = regdef(&["dump", "gpu.rs"]).success();
    for (at, form) in forms.iter().enumerate() {
        assert!(piped(form, DUMP).success() == expected, "form {at}");
    }
}

#[test]
fn a_line_break_in_a_string_is_a_line_feed_as_in_rustc() {
    let block = "register_file! { struct F; reg R { bits = 1, asm = \"a\r\nb\" } }";
    assert_eq!(piped(block, DUMP).json()["registers"][0]["asm"], "a\nb");
}

#[test]
fn name_picks_a_block_by_its_struct_or_its_line() {
    let blocks = "mod a { register_file! { struct F; reg A { bits = 1 } } }
        mod b { register_file! { pub(crate) struct F; reg B { bits = 1 } } }
        register_file! { #[doc = \"struct F\"] struct G; reg C { bits = 1 } }";
    for (name, reg) in [("1", "A"), ("2", "B"), ("G", "C")] {
        let facts = piped(blocks, &["dump", "-", "--name", name]).json();
        assert_eq!(facts["registers"][0]["name"], reg);
    }
    piped(blocks, &["dump", "-", "--name", "F"]).assert_refused("`F` on line 1, `F` on line 2\n");
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let utf16: Vec<_> = sample("gpu.rs").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], _); 13] = [
        (b"", "has no `register_file!` block"),
        (b"mod registers; // register_file!", "`mod` items are not followed"),
        (b"include \"llvm/Target/Target.td\"\ndef R0 : Register<\"r0\">;", "is TableGen"),
        (b"{\n  \"!instanceof\": {} }", "is JSON"),
        (b"// Old.\rregister_file! { struct F; }\r", "a carriage return alone"),
        (&utf16, "is UTF-16"),
        (b"\xfe\xff\0r", "is UTF-16"),
        (b"\n// Gr\xf6\xdfe", "line 2 has a byte of another encoding"),
        (b"register_file! { struct F;", "this `{` is never closed"),
        (b"register_file! { struct F; ]", "this `]` does not match"),
        (b"register_file! { reg R { asm = \"r } }", "this string is never closed"),
        ("register_file! { reg R { asm = “r” } }".as_bytes(), "no Rust token starts with this `“`"),
        (b"macro_rules! m { ($n:ident) => { register_file! { struct $n; } } }", "`$` variables"),
    ];
    for (input, cause) in cases {
        piped(input, DUMP).assert_refused(cause);
    }
}

#[test]
fn a_block_that_cannot_be_read_is_never_skipped_in_silence() {
    let template = "register_file! { struct $name; }";
    let plain = "register_file! { struct F; }";
    let run = piped(format!("macro_rules! m {{ () => {{ {template} }} }} {plain}"), DUMP);
    assert!(run.stderr.contains("so it is skipped") && run.status == Some(0), "{}", run.stderr);
    let run = piped(format!("macro_rules! m {{}} {template} {plain}"), &["check", "-"]);
    assert_eq!(run.status, Some(1));
}

#[test]
fn deep_nesting_inside_a_block_is_an_error() {
    let open = "(".repeat(50_000);
    let close = ")".repeat(50_000);
    let block = format!("register_file! {{ struct F; reg R {{ bits = {open}1{close} }} }}");
    piped(block, &["check", "-"]).assert_refused("has 1 error");
}

#[test]
fn every_shipped_target_is_free_of_errors_and_warnings() {
    for (name, _) in regdef_targets::SOURCES {
        assert!(regdef(&["check", name]).success().contains("no errors, 0 warnings"), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_damaged_file_never_crashes(
        at: prop::sample::Index,
        removed in 0..12usize,
        inserted in "[]\\[{}()\"'\\\\/*#!$~,;=.a0é寄\t\r\n ]{0,3}",
    ) {
        let mut text = sample("gpu.rs");
        let start = at.index(text.len());
        text.replace_range(start..text.len().min(start + removed), &inserted);
        let run = piped(&text, &["check", "-"]);
        prop_assert_eq!(run.status, Some(run.stderr.contains("error: ").into()), "{}", run.stderr);
    }
}
