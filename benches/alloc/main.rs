//! Measures how the allocator's time and memory grow with a function. See `docs/performance.md`.
//!
//! `benches/programs` measures its code and its speed, on real programs.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/dice.rs"]
mod dice;
mod heap;
#[allow(dead_code, reason = "the tests use the rest")]
mod kernels;
#[allow(dead_code, reason = "the tests use the rest")]
mod scalar;
mod shapes;
#[path = "../timing/mod.rs"]
mod timing;

use regdef::moves::Mover;
use regdef::prelude::*;
use regdef_alloc::{Allocator, Body, Machine};
use regdef_targets::riscv;
use std::env;
use std::process::Command;
use std::time::Instant;
use timing::Spread;

const SIZES: [usize; 2] = [2_000, 20_000];
const RUNS: u64 = 15;

/// Prints the median of the milliseconds that a function takes, the KiB of the first, and the
/// range of the milliseconds.
fn measure<F: RegisterFile>(machine: &Machine<F>, make: impl Fn(u64) -> Body<F>) {
    let mut allocator = Allocator::new(machine);
    let functions = Vec::from_iter((0..RUNS).map(make));
    let Spread { median, least, most } = Spread::from_iter(functions.iter().map(|function| {
        let start = Instant::now();
        allocator.run(function).unwrap();
        start.elapsed().as_secs_f64() * 1e3
    }));
    let peak = heap::peak_of(|| drop(allocator.run(&functions[0])));
    println!("{median} {} {least} {most}", peak / 1024);
}

fn measure_row(row: usize, size: usize) {
    let mover = Mover::new(riscv::moves::all(), riscv::Mode::DEFAULT);
    let riscv = Machine::new(mover).with_convention(&riscv::abi::LP64D);
    match row {
        0 => measure(&riscv, |seed| scalar::function(seed, size, 32, 5).body),
        1 => measure(&Machine::new(kernels::mover()), |seed| kernels::random(seed, size)),
        _ => measure(&riscv, |_| shapes::ALL[row - 2].1(size)),
    }
}

/// Each measurement has a process to itself. Once glibc has freed a large block it keeps more memory, so
/// a small function that follows a large one would be spared its page faults.
fn in_a_process(row: usize, size: usize) -> Vec<f64> {
    let arguments = [row, size].map(|number| number.to_string());
    let output = Command::new(env::current_exe().unwrap()).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.split_whitespace().map(|figure| figure.parse().unwrap()).collect()
}

fn main() {
    if let [row, size] = Vec::from_iter(env::args().filter_map(|it| it.parse().ok()))[..] {
        return measure_row(row, size);
    }
    println!(
        "A size of 20,000, and that over 2,000\n{:>58}{:>8}{:>10}{:>8}",
        "ms", "ratio", "KiB", "ratio"
    );
    let names = ["RISC-V", "gfx900"].into_iter().chain(shapes::ALL.map(|(name, _)| name));
    for (row, name) in names.enumerate() {
        let [small, large] = SIZES.map(|size| in_a_process(row, size));
        let (time, memory) =
            (Spread { median: large[0], least: large[2], most: large[3] }, large[1]);
        println!(
            "{name:<40}{time:>18.0}{:>8.1}{memory:>10.0}{:>8.1}",
            time.median / small[0],
            memory / small[1]
        );
    }
}
