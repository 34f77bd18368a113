//! Times LLVM's register allocation, by `llc`'s own report.

use crate::tools;
use anyhow::{Result, ensure};
use std::process::Command;
use std::time::Duration;

/// The passes that lead from SSA to registers, which is what regdef's allocator does.
const PASSES: [&str; 15] = [
    "Eliminate PHI nodes",
    "Two-Address instruction pass",
    "Slot index numbering",
    "Live Interval Analysis",
    "Register Coalescer",
    "Rename Disconnected Subregister Components",
    "Live Stack Slot Analysis",
    "Virtual Register Map",
    "Live Register Matrix",
    "Bundle Machine CFG Edges",
    "Spill Code Placement Analysis",
    "Machine Block Frequency Analysis",
    "Greedy Register Allocator",
    "Basic Register Allocator",
    "Virtual Register Rewriter",
];

/// The processor time of those passes in a run of `llc`, which must start and stop around them.
pub fn allocation_time(llc: &mut Command) -> Result<Duration> {
    let output = tools::run(llc.args(["-time-passes", "-o", "/dev/null"]))?;
    let seconds = seconds_in(&String::from_utf8_lossy(&output.stderr));
    ensure!(!seconds.is_empty(), "llc's report has none of the allocator's passes");
    Ok(Duration::from_secs_f64(seconds.iter().sum()))
}

/// A line has up to four times, each with its share in parentheses, and then a name. The last is
/// the wall's, and the one before is the sum of the user's and the system's.
fn seconds_in(report: &str) -> Vec<f64> {
    let seconds = report.lines().filter_map(|line| {
        let columns = Vec::from_iter(line.split("%)").map(str::trim));
        let [.., processor, _, name] = columns[..] else { return None };
        let is_counted = PASSES.iter().any(|pass| name.starts_with(pass));
        processor.split(' ').next().filter(|_| is_counted)?.parse::<f64>().ok()
    });
    seconds.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_allocators_passes_count() {
        let report = "\
            0.5000 ( 35.8%)   0.2500 ( 11.5%)   0.7500 ( 33.8%)   9.0000 ( 33.8%)  Greedy Register Allocator #2
            1.0000 ( 24.9%)   1.0000 ( 39.4%)   2.0000 ( 26.1%)   2.0000 ( 26.1%)  MIR Printing Pass
            0.1250 (  7.3%)   0.1250 (  7.4%)   3.0000 (  7.4%)  Register Coalescer";
        assert_eq!(super::seconds_in(report), [0.75, 0.125]);
    }
}
