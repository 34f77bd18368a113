//! Random functions are allocated, pass the checker, and run as the interpreter does.

use crate::dice::Dice;
use crate::generate::{self, Target};
use crate::run::{first_difference, listing};
use crate::{machines, support};
use proptest::prelude::*;
use regdef::UnitSet;
use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;
use regdef_alloc::{Allocator, Machine, check};
use regdef_compiler::runtime::Loaded;

/// Gives how many steps the functions needed.
fn try_seeds<F: RegisterFile>(target: &Target<F>, seeds: std::ops::Range<u64>) -> usize {
    let mut allocator = Allocator::new(&target.machine);
    let mut steps = 0;
    for seed in seeds {
        let function = generate::function(target, &mut Dice(seed), 1 + seed as usize % 7);
        let allocation = allocator.run(&function);
        let allocation = allocation
            .unwrap_or_else(|it| panic!("seed {seed}: {it}\n{}", listing(&function, None)));
        let story = || format!("seed {seed}\n{}", listing(&function, Some(&allocation)));
        check(&target.machine, &function, &allocation)
            .unwrap_or_else(|it| panic!("{it}, {}", story()));
        assert_eq!(first_difference(&function, &allocation, seed), None, "{}", story());
        steps += allocation.steps().len();
    }
    steps
}

fn try_target<F: RegisterFile>(target: impl Fn(bool) -> Target<F>, full: u32) {
    let count = support::sample(full).into();
    let [roomy, tight] = [false, true].map(|is_tight| try_seeds(&target(is_tight), 0..count));
    assert!(roomy > 0 && tight > 0, "{roomy} and {tight} steps");
}

#[test]
fn arm() {
    try_target(machines::arm, 30);
}

#[test]
fn aarch64() {
    try_target(machines::aarch64, 30);
}

#[test]
fn x86_64() {
    try_target(machines::x86_64, 30);
}

/// The interpreter takes a value for the low bits of its register, so only the checker judges these.
#[test]
fn mask_pairs() {
    use regdef_targets::x86_64::{Class::*, abi::SYSV, moves};
    let mode = FileMode::DEFAULT;
    let machine = Machine::new(Mover::new(moves::all(moves::Vectors::Avx512), mode));
    let classes = [VK16PAIR, VK16PAIR, VK16, VK32, VK64, GR32, GR64];
    let target = Target::new(machine.with_convention(&SYSV), &classes, SYSV.clobbers(mode));
    let mut allocator = Allocator::new(&target.machine);
    for seed in 0..support::sample(60).into() {
        let function = generate::function(&target, &mut Dice(seed), 4);
        let allocation = allocator.run(&function).unwrap();
        let verdict = check(&target.machine, &function, &allocation);
        assert_eq!(verdict, Ok(()), "seed {seed}\n{}", listing(&function, Some(&allocation)));
    }
}

#[test]
fn riscv() {
    try_target(machines::riscv, 30);
}

#[test]
fn sve() {
    try_target(machines::sve, 15);
}

#[test]
fn rvv() {
    try_target(machines::rvv, 15);
}

#[test]
fn gfx900() {
    try_target(|is_tight| machines::amdgpu("gfx900", is_tight), 12);
}

#[test]
fn gfx90a() {
    try_target(|is_tight| machines::amdgpu("gfx90a", is_tight), 12);
}

#[test]
fn z80() {
    try_target(machines::z80::target, 100);
}

#[test]
fn the_result_depends_on_nothing_that_came_before() {
    let target = machines::z80::target(false);
    let mut used = Allocator::new(&target.machine);
    for seed in 0..20 {
        let function = generate::function(&target, &mut Dice(seed), 6);
        let [one, other] =
            [&mut used, &mut Allocator::new(&target.machine)].map(|it| it.run(&function).unwrap());
        assert_eq!(listing(&function, Some(&one)), listing(&function, Some(&other)));
    }
}

/// Each family and tuple of the loaded file whose members have a fixed size and no alias among their
/// own parts. Only the narrowest registers have instructions, and a few others by chance.
fn random_target(dice: &mut Dice) -> Target<Loaded> {
    type Class = <Loaded as RegisterFile>::Class;
    let is_plain = |reg: &<Loaded as RegisterFile>::Reg| {
        let parts = Vec::from_iter(reg.parts().map(|(_, part)| part));
        !reg.is_scalable() && parts.iter().all(|a| parts.iter().all(|b| a == b || !a.overlaps(*b)))
    };
    let mut classes = Class::all().to_vec();
    classes.retain(|it| format!("{it:?}").starts_with("Every") && !it.is_inferred());
    classes.retain(|it| !it.members().is_empty() && it.members().iter().all(is_plain));
    let mut moves = Vec::new();
    for &class in &classes {
        let is_needed = class.members()[0].parts().len() < 2;
        let offered = [
            Instruction::copy(class, class, "mov {dst}, {src}"),
            Instruction::load(class, "load {dst}, {src}"),
            Instruction::store(class, "store {dst}, {src}"),
            Instruction::constant(class, "set {dst}, {src}"),
        ];
        moves.extend(dice.some(&offered, if is_needed { 100 } else { 30 }));
        moves.extend(dice.some(&[Instruction::swap(class, "swap {dst}, {src}")], 30));
    }
    let first_members = Vec::from_iter(classes.iter().map(|class| class.members()[0]));
    let machine = Machine::new(Mover::new(moves, FileMode::DEFAULT));
    let machine = machine.with_reserved(&dice.some(&first_members, 15)[..]);
    Target::new(machine, &classes, UnitSet::from(&dice.some(&first_members, 50)[..]))
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..support::seeded(30) })]

    #[test]
    fn random_files(file in support::random::file(), seed in 0..1u64 << 32) {
        support::load(&file.block_with_whole_classes());
        let target = random_target(&mut Dice(seed));
        if !target.classes.is_empty() {
            try_seeds(&target, seed..seed + 2);
        }
    }
}
