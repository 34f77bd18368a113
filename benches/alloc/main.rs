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
#[allow(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../timing/mod.rs"]
mod timing;

use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;
use regdef_alloc::{Allocator, Body, Machine};
use regdef_targets::riscv;
use timing::settled;

fn riscv() -> Machine<riscv::RiscV> {
    let moves = riscv::moves::all().map(Instruction::with_far_reach);
    Machine::new(Mover::new(moves, riscv::Mode::DEFAULT)).with_convention(&riscv::abi::LP64D)
}

fn scale<F: RegisterFile>(name: &str, machine: &Machine<F>, make: impl Fn(u64, usize) -> Body<F>) {
    let mut allocator = Allocator::new(machine);
    let [small, large] = [2_000, 20_000].map(|insts| {
        let functions = Vec::from_iter((0..4).map(|seed| make(seed, insts)));
        let time = settled(&functions, |it| allocator.run(it).unwrap().steps().len() as u64);
        (time, heap::peak_of(|| drop(allocator.run(&functions[0]))) as f64)
    });
    let ratios = (large.0 / small.0, large.1 / small.1);
    println!(
        "{name:<40}{:>10.1}{:>8.1}{:>10.0}{:>8.1}",
        large.0 / 1e6,
        ratios.0,
        large.1 / 1024.0,
        ratios.1
    );
}

fn main() {
    println!(
        "A size of 20,000, and that over 2,000\n{:>50}{:>8}{:>10}{:>8}",
        "ms", "ratio", "KiB", "ratio"
    );
    scale("RISC-V", &riscv(), |seed, insts| scalar::function(seed, insts, 32, 5).body);
    scale("gfx900", &Machine::new(kernels::mover()), kernels::random);
    for (name, shape) in shapes::ALL {
        scale(name, &riscv(), |_, size| shape(size));
    }
}
