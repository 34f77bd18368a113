//! Reads the answers that `scripts/record-amdgpu` wrote.

use regdef_targets::amdgpu::{Reg, Subtarget, Wave};
use std::collections::HashSet;
use std::path::Path;

/// Reads a processor's name, and perhaps a comma and one of LLVM's features.
pub fn subtarget(name: &str) -> Subtarget {
    let (processor, feature) = name.split_once(',').unwrap_or((name, ""));
    let subtarget: Subtarget = processor.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
    match feature {
        "" => subtarget,
        "+wavefrontsize64" => subtarget.with_wave(Wave::W64).unwrap(),
        "-xnack" => subtarget.without_xnack(),
        "-trap-handler" => subtarget.without_trap_handler(),
        _ => panic!("unknown feature in {name}"),
    }
}

pub fn reg(text: &str) -> Reg {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Calls `check` with each subtarget and each of its lines on `topic`.
pub fn for_each_line(topic: &str, mut check: impl FnMut(Subtarget, &str)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/amdgpu/llvm-22");
    let text = std::fs::read_to_string(folder.join(format!("{topic}.txt"))).unwrap();
    let mut seen = HashSet::new();
    for section in text.split("# ").skip(1) {
        let (names, answers) = section.split_once('\n').unwrap();
        assert!(!answers.trim().is_empty(), "{topic} has no answers for {names}");
        seen.extend(names.split(' '));
        // Many names stand for one subtarget.
        for subtarget in names.split(' ').map(subtarget).collect::<HashSet<_>>() {
            answers.lines().for_each(|line| check(subtarget, line));
        }
    }
    for name in ["tahiti", "tonga", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1200"] {
        assert!(seen.contains(name), "{topic} has no answers for {name}");
    }
}
