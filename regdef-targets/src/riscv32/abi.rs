//! The soft-float convention of 32-bit RISC-V.

use super::Reg::*;
use super::{RiscV32, Set};
use regdef::calls::{
    Bank, Convention, Cut, DataModel, Passing, Rule, Scalar, Shortage, Stack, Variadic,
};

const TYPES: DataModel = DataModel {
    lacks: &[Scalar::I128, Scalar::U128, Scalar::F80],
    vector_bytes: &[8, 16],
    ..DataModel::new(4, 16)
};

const WORDS: Rule = Rule::new(Cut::Words).up_to(8).or(Shortage::Split);
const REFERENCE: Rule = Rule::new(Cut::Reference);

const ARGUMENTS: Passing<RiscV32> = Passing {
    rules: &[WORDS, REFERENCE],
    integers: Bank { bytes4: Set::Arguments.members(), ..Bank::EMPTY },
    extend_to: 4,
    ..Passing::WORDS
};

/// ILP32, for the base `I`. It passes floats as integers, and keeps no float register.
pub const ILP32: Convention<RiscV32> = Convention {
    arguments: ARGUMENTS,
    results: ARGUMENTS,
    variadic: Some(Variadic { unnamed: Some(&[WORDS.aligned(), REFERENCE]), ..Variadic::USUAL }),
    stack: Stack::new(4, 16),
    saved: &[X1, X8, X9, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27],
    fixed: &[X2, X3, X4],
    reserved: Set::Reserved.members(),
    ..Convention::new("ILP32", TYPES)
};
