use crate::checks::{self, names};
use crate::compare::{Kind, Options, assert_spellings_parse, differences};
use crate::facts::Facts;
use regdef_targets::r600::{R600, Reg, Set};
use std::collections::BTreeSet;

#[test]
fn differs_from_llvm_only_in_its_constants_and_the_heads_of_its_queues() {
    use Reg::*;
    checks::assert_pinned(
        &differences::<R600>(&Facts::of("r600"), Options::default()),
        &[
            (Kind::Constant, names([ZERO, ONE, NEG_ONE, ONE_INT, HALF, NEG_HALF])),
            (Kind::Overlap, names([OQA, OQB, OQAP, OQBP])),
        ],
    );
}

#[test]
fn reserved_registers_are_llvms() {
    let facts = Facts::of("r600");
    let ours: BTreeSet<Reg> = Set::Reserved.members().iter().copied().collect();
    assert_eq!(ours, facts.regs(&facts.reserved).into_iter().collect());
}

#[test]
fn spellings_parse_back() {
    assert_spellings_parse::<R600>();
}
