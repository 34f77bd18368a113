//! Pins what the shipped targets cost, keeps two lists in step with the code that they mirror, and
//! holds the sources to their rules.

#[path = "tables/sources.rs"]
mod sources;
mod support;

use regdef_compiler::diagnostics::Lint;
use regdef_compiler::limits;
use regdef_compiler::names::Namespace;

#[test]
fn each_target_has_no_warning_and_stays_within_its_bytes() {
    let bounds = [
        ("aarch64", 276_300),
        ("aarch64_system", 420_600),
        ("amdgpu", 1_586_400),
        ("arm", 73_900),
        ("cortex_m", 34_700),
        ("r600", 63_200),
        ("riscv", 107_800),
        ("riscv32", 167_500),
        ("riscv_system", 134_400),
        ("x86_64", 39_300),
        ("x86_64_system", 47_900),
    ];
    assert!(
        bounds
            .iter()
            .map(|(name, _)| name)
            .eq(regdef_targets::SOURCES.iter().map(|(name, _)| name))
    );
    for (target, bound) in bounds {
        let compiled =
            regdef_compiler::compile_layers(&support::targets::layers(target)).ok().unwrap();
        let bytes: usize = compiled.table_sizes().iter().map(|(_, size)| size).sum();
        assert!(bytes <= bound, "{target} has {bytes} bytes of tables");
        assert!(compiled.warnings.is_empty(), "{target}: {}", compiled.warnings[0]);
    }
}

#[test]
fn nothing_can_take_the_name_of_a_generated_function() {
    for (namespace, file) in [
        (Namespace::Reg, "queries/register"),
        (Namespace::Class, "queries/class"),
        (Namespace::SubIdx, "queries/index"),
        (Namespace::Set, "queries/set"),
        (Namespace::Variant, "enums"),
        (Namespace::Flags, "flags"),
        (Namespace::Mode, "modes"),
    ] {
        let path = format!("{}/regdef-core/src/expansion/{file}.rs", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).unwrap();
        let starts = ["$($qualifier)* fn ", "pub const fn ", "pub fn "];
        let heads = source
            .lines()
            .filter_map(|line| starts.iter().find_map(|it| line.trim().strip_prefix(it)));
        let names = Vec::from_iter(heads.filter_map(|head| head.split(['(', '<']).next()));
        assert!(!names.is_empty());
        for name in names.iter().filter(|name| !name.starts_with('$')) {
            assert!(namespace.is_reserved(name), "{namespace:?}::{name}");
        }
    }
}

#[test]
fn the_manual_lists_every_lint_and_limit() {
    let page = include_str!("../docs/errors.md");
    Lint::ALL
        .iter()
        .for_each(|lint| assert!(page.contains(&format!("| `{}` |", lint.name())), "{lint:?}"));
    limits::ALL.iter().for_each(|limit| assert!(page.contains(&format!("| {limit} |")), "{limit}"));
}
