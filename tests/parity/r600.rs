use crate::compare::{Options, assert_differences, assert_spellings_parse, differences};
use crate::facts::Facts;
use regdef_targets::r600::{R600, Reg, Set};
use std::collections::BTreeSet;

#[test]
fn does_not_differ_from_llvm() {
    assert_differences(&differences::<R600>(&Facts::of("r600"), Options::default()), &[]);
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
