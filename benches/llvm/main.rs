//! Measures regdef beside LLVM 22 in one run, and prints the ratios. See `docs/performance.md`.
//!
//! `cargo bench --bench llvm -- queries` runs one part: `queries`, `tables` or `builds`.

mod builds;
mod peer;
mod queries;
mod tables;
#[path = "../timing/mod.rs"]
mod timing;

#[expect(dead_code, reason = "only the structs are needed here")]
#[path = "../../regdef-cli/tests/tablegen/facts.rs"]
mod facts;
#[path = "../../regdef-cli/tests/tablegen/rebuild.rs"]
mod rebuild;

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: [(&str, fn()); 3] =
        [("queries", queries::run), ("tables", tables::run), ("builds", builds::run)];
    for (name, run) in parts {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}
