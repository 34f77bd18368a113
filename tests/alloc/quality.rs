//! The goals for AMDGPU kernels, which depend on no clock.

use crate::kernels::{self, allocate, moves_and_spills, peak_demand};
use regdef_alloc::{Function, check};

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
