//! Our operands in real assemblers, and theirs in our reader.
//!
//! A target's module has *probes*: instructions with an `@` where an operand goes. Each member of
//! each declared class, in each of its forms, must be taken by a probe or left out for a reason.
//! `coverage.txt` pins how many are which.

mod aarch64;
mod amdgpu;
mod arm;
mod check;
mod lists;
mod moves;
mod probe;
mod riscv;
mod spellings;
mod suite;
mod target_ids;
#[path = "../../scripts/tool.rs"]
mod tool;
mod tools;
mod x86_64;

use regdef_targets::{self as targets, SOURCES};
use std::{env, fs, thread};
use suite::{Outcome, Suite};

fn r600() -> Outcome {
    let mut suite = Suite::<targets::r600::R600>::new();
    suite.leave_out("*", "LLVM has no assembler for R600");
    suite.run()
}

type Run = fn() -> Outcome;

/// A target's name, then any dialect.
const SUITES: &[(&str, Run)] = &[
    ("aarch64", aarch64::base),
    ("aarch64_system", aarch64::system),
    ("amdgpu", amdgpu::all),
    ("arm", arm::application),
    ("cortex_m", arm::microcontroller),
    ("r600", r600),
    ("riscv", riscv::base),
    ("riscv32", riscv::narrow),
    ("riscv_system", riscv::system),
    ("x86_64 AT&T", || x86_64::base(x86_64::ATT)),
    ("x86_64 Intel", || x86_64::base(x86_64::INTEL)),
    ("x86_64_system AT&T", || x86_64::system(x86_64::ATT)),
    ("x86_64_system Intel", || x86_64::system(x86_64::INTEL)),
];

#[test]
fn every_target_has_a_suite() {
    let mut names: Vec<_> = SUITES.iter().filter_map(|(name, _)| name.split(' ').next()).collect();
    names.dedup();
    assert!(SOURCES.iter().map(|(name, _)| *name).eq(names));
}

#[test]
fn every_operand_assembles_and_reads_back() {
    let running: Vec<_> = SUITES.iter().map(|(name, run)| (name, thread::spawn(*run))).collect();
    let mut coverage = String::new();
    let mut failures = Vec::new();
    for (name, suite) in running {
        let outcome = suite.join().unwrap();
        coverage += &format!("{name}: {}\n", outcome.coverage);
        println!("{name}: {}", outcome.coverage.lines().next().unwrap());
        failures.extend(outcome.failures.iter().take(20).map(|it| format!("{name}: {it}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    let pinned = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assemblers/coverage.txt");
    if env::var_os("OVERWRITE").is_some() {
        fs::write(pinned, &coverage).unwrap();
    }
    assert!(
        coverage == fs::read_to_string(pinned).unwrap(),
        "the coverage changed; if that is meant, run with OVERWRITE=1. It is now:\n{coverage}"
    );
}
