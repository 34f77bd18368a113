//! The goals for the allocator's code, which depend on no clock.

use crate::kernels::{self, allocate, moves_and_spills, peak_demand};
use crate::scalar::{self, Scalar};
use regdef::moves::Mover;
use regdef_alloc::{Allocator, Function, Inst, Machine, check};
use regdef_targets::riscv;

#[test]
fn kernels_fit_their_peak_demand_and_hardly_move_with_a_quarter_more() {
    let mover = kernels::mover();
    let random = (0..3).map(|seed| ("random", kernels::random(seed, 300)));
    for (name, kernel) in random.chain(kernels::written_out()) {
        let peak = peak_demand(&kernel);
        let (machine, tight) = allocate(&mover, &kernel, peak);
        assert_eq!(check(&machine, &kernel, &tight), Ok(()), "{name}");
        assert_eq!(moves_and_spills(&tight).1, 0, "{name}");

        let (moves, spills) = moves_and_spills(&allocate(&mover, &kernel, peak + peak / 4).1);
        assert!(spills == 0 && 50 * moves < kernel.inst_count(), "{name}: {moves} moves");
    }
}

#[test]
fn variables_that_nearly_fill_the_registers_hardly_move_in_loops() {
    let mover = Mover::new(riscv::moves::all(), riscv::Mode::DEFAULT);
    let machine = Machine::new(mover).with_convention(&riscv::abi::LP64D);
    let mut in_loops = 0;
    for seed in 0..20 {
        let Scalar { body, depths } = scalar::function(seed, 500, 32, 0);
        let allocation = Allocator::new(&machine).run(&body).unwrap();
        let looped = (0..).zip(depths).filter(|(_, depth)| *depth > 0);
        in_loops += looped.map(|(inst, _)| allocation.before(Inst(inst)).len()).sum::<usize>();
    }
    assert!(in_loops <= 5, "{in_loops} steps");
}
