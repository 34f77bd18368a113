//! What the tests of several targets ask, beside the comparison.

use crate::compare::{Difference, Kind, assert_differences};
use crate::facts::Facts;
use regdef::UnitSet;
use regdef::prelude::*;
use std::collections::BTreeSet;

/// Asserts that `found` differs in exactly these subjects of each kind.
#[track_caller]
pub fn assert_pinned(found: &[Difference], pinned: &[(Kind, Vec<String>)]) {
    let each = pinned.iter().flat_map(|(kind, names)| names.iter().map(|name| (*kind, &**name)));
    assert_differences(found, &each.collect::<Vec<_>>());
}

pub fn names<R: Register>(regs: impl IntoIterator<Item = R>) -> Vec<String> {
    regs.into_iter().map(|reg| format!("{reg:?}")).collect()
}

/// Asserts that saving `saved` keeps what LLVM's `convention` does. LLVM lists constants too.
#[track_caller]
pub fn assert_preserves<R: Register>(facts: &Facts, convention: &str, saved: &[R]) {
    let ours = UnitSet::from(saved).covered_regs();
    let theirs = facts.regs::<R>(&facts.preserved[convention]);
    let theirs = theirs.into_iter().filter(|reg| !reg.is_constant());
    assert_eq!(ours, theirs.collect(), "{convention}");
}

/// Asserts that what overlaps `reserved` is what LLVM reserves.
#[track_caller]
pub fn assert_reserves<R: Register>(facts: &Facts, reserved: &[R]) {
    let ours = UnitSet::from(reserved).overlapping_regs();
    assert_eq!(ours, facts.regs::<R>(&facts.reserved).into_iter().collect());
}

/// Asserts that every part of a part is reached in one step by the composed index.
pub fn assert_indices_compose<F: RegisterFile>() {
    let mut uncomposed = BTreeSet::new();
    for whole in F::Reg::all() {
        for (outer, part) in whole.sub_regs() {
            for (inner, end) in part.sub_regs() {
                match outer.compose(inner) {
                    Some(both) => assert_eq!(whole.sub_reg(both), Some(end), "{whole:?} {both:?}"),
                    None => drop(uncomposed.insert((outer, inner))),
                }
            }
        }
    }
    assert!(uncomposed.is_empty(), "these do not compose: {uncomposed:?}");
}

#[track_caller]
pub fn assert_parses<R: Register>(spellings: &[(&str, R)]) {
    for (text, reg) in spellings {
        assert_eq!(text.parse(), Ok(*reg), "{text}");
    }
}
