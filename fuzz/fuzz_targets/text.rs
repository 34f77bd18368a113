//! Reads any text as a function. It must give an error on one of its lines, or a function that prints
//! and reads again the same. If the allocator takes that, the checker must take the result.

#![no_main]

use regdef::moves::Mover;
use regdef_alloc::{Allocator, Body, Function, Listing, Machine, check};
use regdef_targets::arm::{Arm, Mode, abi, moves};
use std::sync::LazyLock;

/// A few bytes can name millions of values, which would only make each run slow.
const MOST_VALUES: usize = 10_000;

static MACHINE: LazyLock<Machine<Arm>> = LazyLock::new(|| {
    let mover = Mover::new(moves::all(Mode::DEFAULT), Mode::DEFAULT);
    Machine::new(mover).with_convention(&abi::AAPCS_VFP)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let body = match text.parse::<Body<Arm>>() {
        Ok(body) if body.value_count() > MOST_VALUES => return,
        Ok(body) => body,
        Err(error) => {
            assert!((1..=text.split(['\r', '\n']).count()).contains(&error.line), "{error}");
            return;
        }
    };
    let listing = match Allocator::new(&MACHINE).run(&body) {
        Ok(allocation) => {
            let listing = Listing::new(&body).with_allocation(&allocation).to_string();
            assert_eq!(check(&MACHINE, &body, &allocation), Ok(()), "{listing}");
            listing
        }
        Err(error) => Listing::new(&body).with_error(&error).to_string(),
    };
    let again: Body<Arm> = listing.parse().unwrap_or_else(|error| panic!("{error}\n{listing}"));
    assert_eq!(again.to_string(), body.to_string());
});
