//! Which block a base's path leads to, and what is said when it leads to none.

use crate::run::{Run, piped, regdef};
use crate::{list, named};
use insta::assert_snapshot;
use std::fs;

/// Writes out `base!(Name, Reg)`, a block with one register, and `mine!(path)`, which extends.
fn expanded(text: &str) -> String {
    let mut text = text.to_owned();
    while let Some(start) = text.find("base!(").or(text.find("mine!(")) {
        let end = start + text[start..].find(')').unwrap();
        let inside = &text[start + "base!(".len()..end];
        let block = match inside.split_once(", ") {
            Some((name, reg)) => {
                format!("#[extensible] pub struct {name}; reg {reg} {{ bits = 1 }}")
            }
            None => format!("struct Mine: {inside};"),
        };
        text.replace_range(start..=end, &format!("register_file! {{ {block} }}"));
    }
    text
}

fn dump(text: &str) -> Run {
    piped(expanded(text), &["dump", "-", "--name", "Mine"])
}

fn has(facts: &serde_json::Value, reg: &str) -> bool {
    list(&facts["registers"]).iter().any(|it| it["name"] == reg)
}

#[test]
fn a_shipped_target_is_found_under_any_of_its_paths() {
    let expected = regdef(&["dump", "r600"]).json();
    for text in [
        "mine!(regdef_targets::r600::R600)",
        "mod regdef_targets {} mine!(::regdef_targets::r600::R600)",
        "use regdef_targets::r600::R600; mine!(R600)",
        "use regdef_targets::{arm::Arm, r600::{self as gpu, Reg}}; mine!(gpu::R600)",
        "use regdef_targets::r600::{self}; mine!(r600::R600)",
        "use r600::*; use other::*; use regdef_targets::*; mine!(R600)",
        "extern crate regdef_targets as t; mod a { mine!(crate::t::r600::R600) }",
        "use regdef_targets; mod a { base!(R600, Wrong) } mine!(regdef_targets::r600::R600)",
        "use regdef_targets::r600::R600 as Arm; fn f() { mine!(Arm) }",
        "macro_rules! m { () => { mine!(regdef_targets::r600::R600) } }",
    ] {
        assert!(dump(text).json()["registers"] == expected["registers"], "{text}");
    }
}

#[test]
fn a_path_leads_to_the_block_that_rust_means() {
    for text in [
        "mod a { base!(F, Wrong) } mod b { base!(F, Right) } mine!(b::F)",
        "mine!(self::r#b::F) mod b { base!(F, Right) pub mod b { base!(F, Wrong) } }",
        "base!(F, Right) mod a { mod x { base!(F, Wrong) } mine!(super::F) }",
        "base!(F, Right) mod a { base!(F, Wrong) mod b { mine!(super::super::F) } }",
        "base!(F, Wrong) mod a { base!(F, Right) fn f() { mine!(F) } }",
        "base!(F, Right) mod a { base!(F, Wrong) fn f() { mine!(crate::F) } }",
        "mod a { base!(F, Wrong) } mod b { base!(G, Right) } use a::*; use b::G as F; mine!(F)",
        "mod a { base!(F, Right) } mod b { pub use crate::a::*; } use a::*; use b::*; mine!(F)",
        "mod a { base!(F, Right) pub use super::*; } pub use a::*; mod b { use super::*; mine!(F) }",
        "mod a { mod x { base!(F, Wrong) } use x::F; } mod b { base!(F, Right) }
         use a::*; use b::*; mine!(F)",
        "mod a { pub(super) mod b { base!(F, Right) } } mine!(a::b::F)",
        "fn f() { base!(F, Wrong) } base!(F, Right) fn g() { mine!(F) }",
        "mod arm { base!(Arm, Right) } mine!(crate::arm::Arm)",
        "mod regdef_targets { pub mod arm { base!(Arm, Right) } } mine!(regdef_targets::arm::Arm)",
    ] {
        let facts = dump(text).json();
        assert!(has(&facts, "Right") && list(&facts["registers"]).len() == 1, "{text}");
    }
}

#[test]
fn a_path_that_may_mean_something_else_is_refused() {
    for (text, cause) in [
        ("mine!(Arm)", "has no `Arm` there"),
        ("mine!(crate::arm::Arm)", "such as `regdef_targets::arm::Arm`"),
        ("mod arm; mine!(arm::Arm)", "it is in another file"),
        ("use mine::arm::Arm; mine!(Arm)", "has no `mine` there"),
        ("use other as regdef_targets; mine!(regdef_targets::arm::Arm)", "has no `other` there"),
        ("use regdef_targets::arm::*; struct Arm; mine!(Arm)", "not a `register_file!` block"),
        ("use regdef_targets::arm::*; use other::Arm; mine!(Arm)", "has no `other` there"),
        ("base!(F, A) mod a { mine!(F) }", "does not lead to `F` on line 1"),
        ("mod a { base!(F, A) } mine!(other::a::F)", "has no `other` there"),
        ("mod a { base!(F, A) } mine!(super::a::F)", "it is in another file"),
        ("mod a { mod b { base!(F, A) } } mine!(a::b::F)", "`b` is private"),
        (
            "mod a { base!(F, A) } mod b { base!(F, B) } use a::*; use b::*; mine!(F)",
            "two meanings",
        ),
        ("#[cfg(a)] base!(F, A) #[cfg(b)] base!(F, B) mod m { mine!(super::F) }", "two meanings"),
        ("base!(F, A) macro_rules! m { () => { mine!(F) } }", "where the `macro_rules!` is called"),
        ("use a as b; use b as a; mine!(a)", "cannot read the base `a`"),
        ("mine!(regdef_targets::amdgup::Amdgpu)", "did you mean `amdgpu`?"),
        ("mine!(regdef_targets::arm::ARM)", "it has `Arm`"),
        ("mine!(regdef_targets::arm)", "not a `register_file!` block"),
        ("mine!(Mine)", "`Mine` extends itself\n"),
    ] {
        dump(text).assert_refused(cause);
    }
}

#[test]
fn crate_means_the_root_of_the_crate_that_the_file_lies_in() {
    let package = tempfile::tempdir().unwrap();
    let dump_at = |path: &str, base: &str| {
        let path = package.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, expanded(&format!("mod a {{ base!(F, A) }} mine!({base})"))).unwrap();
        regdef(&["dump", path.to_str().unwrap(), "--name", "Mine"])
    };
    fs::write(package.path().join("Cargo.toml"), "").unwrap();
    for (path, base) in [
        ("src/lib.rs", "crate::a::F"),
        ("src/bin/tool.rs", "crate::a::F"),
        ("examples/demo.rs", "crate::a::F"),
        ("src/cpu/regs.rs", "crate::cpu::regs::a::F"),
        ("src/cpu/regs.rs", "super::super::cpu::regs::a::F"),
        ("src/cpu/mod.rs", "crate::cpu::a::F"),
    ] {
        assert!(has(&dump_at(path, base).json(), "A"), "{path}: {base}");
    }
    dump_at("src/regs.rs", "crate::a::F").assert_refused("it is in another file");
}

#[test]
fn a_chain_has_the_items_and_parameters_of_every_link() {
    let facts = regdef(&["dump", "extensions.rs", "--name", "Board"]).json();
    assert_eq!(named(&facts, "registers", "X3")["size"], 32);
    assert_eq!(named(&facts, "registers", "PC")["size"], 32);
    assert_eq!(list(&named(&facts, "classes", "Even")["members"]).len(), 2);
    let summary = regdef(&["check", "extensions.rs"]).success();
    assert!(summary.contains("Small at extensions.rs:16, Core at extensions.rs:4\n"), "{summary}");
}

#[test]
fn what_lies_in_a_base_is_shown_in_its_source() {
    let (_, arm) = regdef_targets::SOURCES.iter().find(|(name, _)| *name == "arm").unwrap();
    let (above, line) = arm.lines().enumerate().find(|(_, it)| it.contains("index gsub_")).unwrap();
    let place = format!("arm/registers.rs:{}", above + 1);
    let shown = regdef(&["show", "extensions.rs", "--name", "Mine", "gsub_0"]).success();
    assert!(shown.contains(&place), "{shown}");

    let twice = "register_file! { struct Mine: regdef_targets::arm::Arm;
        index gsub_0 { bits = 8, offset = 0 } }";
    for words in [&place, line, "<stdin>:2:15"] {
        piped(twice, &["check", "-"]).assert_refused(words);
    }
}

#[test]
fn errors() {
    let texts = [
        "mod a { register_file! { pub struct F; } }\nmine!(a::F)",
        "mod a { register_file! { #[extensible] pub struct A: crate::B; } }
register_file! { #[extensible] pub struct B: a::A; }",
        "mine!(a::F)
mod a { register_file! { #[extensible] pub struct F; reg R { bitz = 1 } } }",
        "mod a { register_file! { #[extensible] pub struct F; param w = 1; reg R { bits = w } } }
register_file! { struct Mine: a::F(w = 0); }",
        "#[cfg(a)] mod a { base!(F, A) }\n#[cfg(b)] mod a { base!(F, B) }\nmine!(a::F)",
        "mine!(chips::z80::Z80)",
    ];
    let errors = texts.map(|text| piped(expanded(text), &["check", "-"]).stderr);
    assert_snapshot!(errors.join("\n----\n\n"));
}

#[test]
fn many_imports_end() {
    let globs: String = (0..100).map(|n| format!("use m{n}::*;")).collect();
    assert!(has(&dump(&format!("{globs} mod m7 {{ base!(F, A) }} mine!(F)")).json(), "A"));
    let renames: String = (0..5000).map(|n| format!("use F{} as F{n};", n + 1)).collect();
    dump(&format!("{renames} mine!(F0)")).assert_refused("too many imports");
    let nested = format!("use {}F{};", "a::{".repeat(20_000), "}".repeat(20_000));
    dump(&format!("{nested} mine!(F)")).assert_refused("cannot read the base");
}

/// The command takes this for granted, and so spares compiling each base on its own.
#[test]
fn every_shipped_target_is_extensible() {
    for (name, text) in regdef_targets::SOURCES {
        let blocks = text.matches("register_file! {").count();
        let marks = text.lines().filter(|line| line.trim() == "#[extensible]").count();
        assert_eq!((marks, blocks > 0), (blocks, true), "{name}");
    }
}
