//! Runs `regdef` as a user does. `INSTA_UPDATE=always cargo test` rewrites the snapshots.

mod aliases;
mod check;
#[cfg(unix)]
mod destinations;
mod dump;
mod extension;
mod gdb;
#[path = "../../../tests/support/machine.rs"]
mod machine;
mod map;
mod output;
#[path = "../../../tests/support/random.rs"]
mod random;
mod run;
mod show;
mod sources;
mod usage;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The entry of `facts[kind]` that has this name.
fn named<'a>(facts: &'a Value, kind: &str, name: &str) -> &'a Value {
    list(&facts[kind]).iter().find(|entry| entry["name"] == name).unwrap()
}
