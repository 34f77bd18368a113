//! AMDGPU kernels, for whole waves. The judge is a model of one.

mod cases;
mod generate;
mod model;

use crate::dice::Dice;
use crate::run::listing;
use crate::support;
use generate::Draft;
use regdef::moves::{Instruction, Mover, Side};
use regdef_alloc::{Allocation, Allocator, CheckErrorKind, ErrorKind, Machine, check};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Reg, Subtarget};

fn subtarget(name: &str) -> Subtarget {
    name.parse().unwrap()
}

/// Allocates `draft`, which must pass the checker and run on the model.
fn prove(
    allocator: &mut Allocator<'_, Amdgpu>,
    machine: &Machine<Amdgpu>,
    draft: &Draft,
) -> Allocation<Amdgpu> {
    let allocation =
        allocator.run(&draft.body).unwrap_or_else(|error| panic!("{error}\n{}", draft.body));
    let story = || listing(&draft.body, Some(&allocation));
    assert_eq!(check(machine, &draft.body, &allocation), Ok(()), "{}", story());
    // Occupancy follows from that, and so does the choice of registers for lanes.
    let mut sources = allocation.steps().iter().filter_map(|step| step.src.reg());
    assert!(sources.all(|reg| allocation.used().covers(reg)), "{}", story());
    for seed in 0..3 {
        assert_eq!(draft.first_difference(&allocation, seed), None, "{}", story());
    }
    allocation
}

/// A machine whose moves only say that they read `exec`. For it, the allocator sees one lane.
fn one_lane_machine(like: &Machine<Amdgpu>) -> Machine<Amdgpu> {
    let unmasked = |by: &Instruction<Amdgpu>| {
        let plain = match (by.dst(), by.src()) {
            (Side::Reg(class), _) if by.is_swap() => Instruction::swap(class, by.text()),
            (Side::Reg(dst), Side::Reg(src)) => Instruction::copy(dst, src, by.text()),
            (Side::Reg(dst), Side::Slot) => Instruction::load(dst, by.text()),
            (Side::Reg(dst), _) => Instruction::constant(dst, by.text()),
            (_, src) => Instruction::store(src.class().unwrap(), by.text()),
        };
        let plain = plain.with_bits(by.bits()).reading(&Vec::from_iter(by.implicit()));
        if by.is_lossy() { plain.lossy() } else { plain }
    };
    let moves = like.mover().instructions().filter(|by| by.lanes().is_none()).map(unmasked);
    Machine::new(Mover::new(moves, like.mode())).with_reserved(*like.reserved())
}

fn try_kernels(name: &str) {
    let subtarget = subtarget(name);
    let (mut in_lanes, mut in_memory) = (0, 0);
    for is_tight in [false, true] {
        let machine = generate::machine(subtarget, is_tight);
        let mut allocator = Allocator::new(&machine);
        for seed in 0..support::sample(if is_tight { 48 } else { 16 }).into() {
            let allocation = prove(
                &mut allocator,
                &machine,
                &generate::kernel(subtarget, &mut Dice(seed), true),
            );
            in_lanes += allocation.lane_registers().len();
            in_memory += allocation.stack().len();
        }
    }
    assert!(in_lanes > 0 && in_memory > 0, "{in_lanes} registers of lanes, and {in_memory} bytes");
}

#[test]
fn random_kernels_on_gfx900() {
    try_kernels("gfx900");
}

#[test]
fn random_kernels_on_gfx90a() {
    try_kernels("gfx90a");
}

#[test]
fn random_kernels_on_gfx1100() {
    try_kernels("gfx1100");
}

#[test]
fn the_model_and_the_checker_catch_an_allocator_that_sees_one_lane() {
    let subtarget = subtarget("gfx900");
    let machine = generate::machine(subtarget, true);
    let naive = one_lane_machine(&machine);
    let mut allocator = Allocator::new(&naive);
    let mut caught = 0;
    for seed in 0..8 {
        let [declared, bare] =
            [true, false].map(|it| generate::kernel(subtarget, &mut Dice(seed), it));
        let allocation = allocator.run(&bare.body).unwrap();
        if (0..3).any(|seed| declared.first_difference(&allocation, seed).is_some()) {
            caught += 1;
            let kind = check(&machine, &declared.body, &allocation).unwrap_err().kind;
            assert!(matches!(kind, CheckErrorKind::Lanes | CheckErrorKind::WrongValue), "{kind:?}");
        }
    }
    assert!(caught >= 4, "only {caught} of 8");
}

#[test]
fn a_kernel_that_does_not_say_how_it_diverges_is_right_or_refused() {
    let subtarget = subtarget("gfx900");
    let machine = generate::machine(subtarget, false);
    let mut allocator = Allocator::new(&machine);
    let (mut right, mut refused) = (0, 0);
    for seed in 0..24 {
        let [declared, bare] =
            [true, false].map(|it| generate::kernel(subtarget, &mut Dice(seed), it));
        match allocator.run(&bare.body) {
            Ok(allocation) => {
                assert_eq!(check(&machine, &bare.body, &allocation), Ok(()));
                assert_eq!(declared.first_difference(&allocation, seed), None);
                right += 1;
            }
            Err(error) => {
                assert!(matches!(error.kind, ErrorKind::UndeclaredDivergence(_)), "{error}");
                refused += 1;
            }
        }
    }
    assert!(right > 0 && refused > 0, "{right} right, and {refused} refused");
}
