//! Measures the allocator beside regalloc2 and `llc-22`. See `docs/performance.md`.
//!
//! An argument of `scalar`, `kernels` or `scaling` picks one part.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/dice.rs"]
mod dice;
mod heap;
mod kernels;
mod llc;
mod peer;
mod scalar;
#[allow(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../timing/mod.rs"]
mod timing;
#[path = "../../scripts/tool.rs"]
mod tool;

use peer::Peer;
use regalloc2::{Algorithm, Ctx, RegallocOptions};
use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;
use regdef_alloc::{Allocator, Body, Function, Inst, Machine, check};
use regdef_targets::{amdgpu, riscv};
use timing::settled;

fn riscv() -> Machine<riscv::RiscV> {
    let moves = riscv::moves::all().map(Instruction::with_far_reach);
    Machine::new(Mover::new(moves, riscv::Mode::DEFAULT)).with_convention(&riscv::abi::LP64D)
}

/// A step in a loop counts ten times.
fn scalar() {
    let machine = riscv();
    let mut allocator = Allocator::new(&machine);
    let environment = peer::environment();
    println!(
        "RISC-V, 40 functions of 500 instructions a row. Each pair is regdef's, and that over Ion's and fastalloc's"
    );
    println!(
        "{:>9} {:>6} {:>12} {:>7} {:>10} {:>14} {:>7} {:>10}",
        "variables",
        "calls",
        "ns an inst",
        "Ion",
        "fastalloc",
        "weighted steps",
        "Ion",
        "fastalloc"
    );
    for (variables, calls) in [(8, 0), (8, 5), (16, 5), (24, 2), (32, 0), (32, 5), (48, 10)] {
        let functions =
            Vec::from_iter((0..40).map(|seed| scalar::function(seed, 500, variables, calls)));
        let insts: usize = functions.iter().map(|it| it.body.inst_count()).sum();
        let time = settled(&functions, |it| allocator.run(&it.body).unwrap().steps().len() as u64);
        let mut cost = 0;
        for scalar::Scalar { body, depths } in &functions {
            let allocation = allocator.run(body).unwrap();
            let steps = (0..).map(|inst| allocation.before(Inst(inst)).len() as u64);
            cost += depths
                .iter()
                .zip(steps)
                .map(|(depth, steps)| steps * 10u64.pow(*depth))
                .sum::<u64>();
        }
        check(&machine, &functions[0].body, &allocator.run(&functions[0].body).unwrap()).unwrap();

        let peers = Vec::from_iter(functions.iter().map(|it| Peer::of(&it.body, &environment)));
        let [ion, fast] = [Algorithm::Ion, Algorithm::Fastalloc].map(|algorithm| {
            let options = RegallocOptions { algorithm, ..Default::default() };
            let mut context = Ctx::default();
            let mut run = |peer: &Peer, depths: Option<&[u32]>| {
                let output = regalloc2::run_with_ctx(
                    peer,
                    environment.machine_env(),
                    &options,
                    &mut context,
                )
                .unwrap();
                let weights = |depths: &[u32]| {
                    output.edits.iter().map(|(at, _)| 10u64.pow(depths[at.inst().index()])).sum()
                };
                depths.map_or(0, weights)
            };
            let its_cost: u64 =
                peers.iter().zip(&functions).map(|(peer, it)| run(peer, Some(&it.depths))).sum();
            (time / settled(&peers, |peer| run(peer, None)), cost as f64 / its_cost as f64)
        });
        let each = time * functions.len() as f64 / insts as f64;
        println!(
            "{variables:>9} {calls:>5}% {each:>12.0} {:>7.2} {:>10.2} {cost:>14} {:>7.2} {:>10.2}",
            ion.0, fast.0, ion.1, fast.1
        );
    }
}

fn kernels() {
    let mover = kernels::mover();
    println!(
        "\ngfx900. Moves and spills with the peak demand and with a quarter more; VGPRs and moves with all 256"
    );
    println!(
        "{:<12}{:>6}{:>6}{:>16}{:>16}{:>16}{:>16}",
        "", "insts", "peak", "at the peak", "a quarter more", "regdef", "llc-22"
    );
    let random = (0..12).map(|seed| ("random", kernels::random(seed, 600)));
    for (name, kernel) in random.chain(kernels::written_out()) {
        let peak = kernels::peak_demand(&kernel);
        print!("{name:<12}{:>6}{peak:>6}", kernel.inst_count());
        for budget in [peak, peak + peak / 4] {
            let (machine, allocation) = kernels::allocate(&mover, &kernel, budget);
            check(&machine, &kernel, &allocation).unwrap();
            let (moves, spills) = kernels::moves_and_spills(&allocation);
            print!("{moves:>10}{spills:>6}");
        }
        let (_, roomy) = kernels::allocate(&mover, &kernel, 256);
        let last =
            amdgpu::Class::VGPR_32.members().iter().rposition(|it| roomy.used().overlaps(*it));
        let llc::Outcome { vgprs, moves } = llc::allocate(&kernel);
        println!(
            "{:>10}{:>6}{vgprs:>10}{moves:>6}",
            last.map_or(0, |it| it + 1),
            roomy.steps().len()
        );
    }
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
        "{name:<8}{:>10.1}{:>8.1}{:>10.0}{:>8.1}",
        large.0 / 1e6,
        ratios.0,
        large.1 / 1024.0,
        ratios.1
    );
}

fn scaling() {
    println!(
        "\n20,000 instructions, and that over 2,000\n{:>18}{:>8}{:>10}{:>8}",
        "ms", "ratio", "KiB", "ratio"
    );
    scale("RISC-V", &riscv(), |seed, insts| scalar::function(seed, insts, 32, 5).body);
    scale("gfx900", &Machine::new(kernels::mover()), kernels::random);
}

fn main() {
    let picked = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for (name, part) in [("scalar", scalar as fn()), ("kernels", kernels), ("scaling", scaling)] {
        if picked.is_empty() || picked.iter().any(|it| it == name) {
            part();
        }
    }
}
