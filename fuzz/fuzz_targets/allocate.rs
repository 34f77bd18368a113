//! Allocates functions that the fuzzer's bytes choose. Each must be allocated, pass the checker, and
//! run as the interpreter or the model of a wave does. Nonsense may be refused instead.

#![no_main]
#![allow(dead_code, reason = "the tests use the rest")]

#[path = "../../tests/alloc/generate.rs"]
mod generate;
#[path = "../../tests/alloc/machines.rs"]
mod machines;
#[path = "../../tests/alloc/nonsense.rs"]
mod nonsense;
#[path = "../../tests/alloc/run.rs"]
mod run;
#[path = "../../tests/alloc/wave"]
mod wave {
    pub mod generate;
    pub mod model;
}
#[path = "../../tests/support"]
mod support {
    pub mod stack;
}

use dice::Dice;
use generate::Target;
use regdef::RegisterFile;
use regdef_alloc::{Allocator, check};
use std::sync::LazyLock;

/// Stands in for the tests' dice. Each throw takes a byte, and then zeros.
mod dice {
    pub struct Dice(pub std::vec::IntoIter<u8>);

    impl Dice {
        pub fn below(&mut self, count: usize) -> usize {
            usize::from(self.0.next().unwrap_or(0)) % count
        }

        pub fn chance(&mut self, percent: usize) -> bool {
            self.below(100) < percent
        }

        pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
            items[self.below(items.len())]
        }
    }
}

fn allocate<F: RegisterFile>(
    target: &Target<F>,
    allocator: &mut Allocator<'_, F>,
    dice: &mut Dice,
) {
    let function = generate::function(target, dice, 8);
    let allocation = allocator.run(&function);
    let allocation =
        allocation.unwrap_or_else(|it| panic!("{it}\n{}", run::listing(&function, None)));
    let listing = || run::listing(&function, Some(&allocation));
    assert_eq!(check(&target.machine, &function, &allocation), Ok(()), "{}", listing());
    assert_eq!(run::first_difference(&function, &allocation, 1), None, "{}", listing());
}

type Job = Box<dyn FnMut(&mut Dice)>;

fn jobs<F: RegisterFile>(make: impl Fn(bool) -> Target<F>) -> [Job; 2] {
    [false, true].map(|is_tight| -> Job {
        let target: &Target<F> = Box::leak(Box::new(make(is_tight)));
        let mut allocator = Allocator::new(&target.machine);
        Box::new(move |dice| allocate(target, &mut allocator, dice))
    })
}

fn kernel_jobs(processor: &str) -> [Job; 2] {
    let subtarget = processor.parse().unwrap();
    [false, true].map(|is_tight| -> Job {
        let machine = &*Box::leak(Box::new(wave::generate::machine(subtarget, is_tight)));
        let mut allocator = Allocator::new(machine);
        Box::new(move |dice| {
            let draft = wave::generate::kernel(subtarget, dice, true);
            let allocation = allocator.run(&draft.body);
            let allocation = allocation.unwrap_or_else(|it| panic!("{it}\n{}", draft.body));
            let listing = || run::listing(&draft.body, Some(&allocation));
            assert_eq!(check(machine, &draft.body, &allocation), Ok(()), "{}", listing());
            assert_eq!(draft.first_difference(&allocation, 1), None, "{}", listing());
        })
    })
}

fn refuse_or_allocate(dice: &mut Dice) {
    static TARGET: LazyLock<Target<machines::z80::Z80>> =
        LazyLock::new(|| machines::z80::target(false));
    let function = nonsense::function(dice);
    if let Ok(allocation) = Allocator::new(&TARGET.machine).run(&function) {
        let verdict = check(&TARGET.machine, &function, &allocation);
        assert_eq!(verdict, Ok(()), "{}", run::listing(&function, Some(&allocation)));
    }
}

thread_local! {
    static JOBS: std::cell::RefCell<Vec<Job>> = {
        let all = [
            jobs(machines::z80::target),
            jobs(machines::arm),
            jobs(machines::aarch64),
            jobs(machines::x86_64),
            jobs(machines::riscv),
            jobs(machines::sve),
            jobs(machines::rvv),
            jobs(|is_tight| machines::amdgpu("gfx900", is_tight)),
            jobs(|is_tight| machines::amdgpu("gfx90a", is_tight)),
            kernel_jobs("gfx900"),
            kernel_jobs("gfx90a"),
            kernel_jobs("gfx1100"),
        ];
        Vec::from_iter(all.into_iter().flatten().chain([Box::new(refuse_or_allocate) as Job])).into()
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice(Vec::from(bytes).into_iter());
    JOBS.with_borrow_mut(|jobs| {
        let nth = dice.below(jobs.len());
        jobs[nth](&mut dice);
    });
});
