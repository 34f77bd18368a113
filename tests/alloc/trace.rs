//! The trace of the allocator's decisions.

use crate::machines::z80::{self, Z80};
use regdef_alloc::{Allocator, Body};
use std::cell::RefCell;

thread_local!(static HEARD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) });

/// Hears only a thread that asks, since the other tests run beside this one.
struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        HEARD.with_borrow_mut(|heard| {
            if let Some(lines) = heard {
                lines.push(format!("{}: {}", record.target(), record.args()));
            }
        });
    }

    fn flush(&self) {}
}

#[test]
fn the_trace_follows_a_value_through_a_spill() {
    let body: Body<Z80> = "version 1
        clobbers all = A, BC, DE, HL
        block0:
            op def v0:Byte fixed=B
            op clobbers all
            op use v0 fixed=A"
        .parse()
        .unwrap();
    let machine = z80::target(false).machine;
    log::set_logger(&Listener).unwrap();
    HEARD.set(Some(Vec::new()));
    log::set_max_level(log::LevelFilter::Trace);
    Allocator::new(&machine).run(&body).unwrap();
    log::set_max_level(log::LevelFilter::Off);

    let heard = HEARD.take().unwrap();
    assert!(heard.iter().all(|line| line.starts_with("regdef_alloc::")), "{heard:#?}");
    for said in ["inst0 defines v0 in b", "v0 in b is evicted", "inst2 reads v0 in a", "is stored"]
    {
        assert!(heard.iter().any(|line| line.contains(said)), "{said}: {heard:#?}");
    }
}
