//! Tests the running machine: against a naive model, and as an emulator or a JIT uses it.

#[path = "../support/mod.rs"]
mod support;

mod dump;
mod naive;
mod numbers;
mod places;
mod properties;
mod rules;
mod saved;
mod selected;
mod storage;

use regdef::machine::Scale;

fn scale(times: u32) -> Scale {
    Scale::new(times).unwrap()
}
