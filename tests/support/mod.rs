//! What several test programs share.

#![allow(dead_code, reason = "each test program uses only some of this")]

pub mod dice;
pub mod machine;
pub mod random;
pub mod stack;
pub mod targets;

use regdef_compiler::{Compiled, runtime};
use std::fmt::Write;

/// Compiles `block`, and makes it the file that `runtime::Loaded` stands for on this thread.
#[track_caller]
pub fn load(block: &str) -> Compiled {
    let compiled = regdef_compiler::compile(block.parse().unwrap()).unwrap_or_else(|rejected| {
        let errors: Vec<_> = rejected.diagnostics.iter().map(ToString::to_string).collect();
        panic!("{}\nin\n{block}", errors.join("\n"))
    });
    runtime::load(&compiled);
    compiled
}

/// How many of a `full` number of seeded cases to try: the percentage in `SAMPLE`, or else a
/// quarter. CI tries all.
pub fn sample(full: u32) -> u32 {
    let percent = std::env::var("SAMPLE").map_or(25, |percent| percent.parse().unwrap());
    (full * percent).div_ceil(100)
}

/// The settings of a property test: the same [`sample`] of `cases` on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0x7265_6764_6566);
    proptest::test_runner::Config {
        cases: sample(cases),
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

impl random::File {
    /// The block, with one more class for each family and tuple, so that most splits and copies have
    /// pieces to choose from.
    pub fn block_with_whole_classes(&self) -> String {
        let mut block = self.block();
        for line in self.block().lines() {
            let words = Vec::from_iter(line.trim().split([' ', '[']));
            if let ["reg" | "tuple", name, ..] = words[..] {
                writeln!(block, "class Every{name} {{ regs = {name} }}").unwrap();
            }
        }
        block
    }
}
