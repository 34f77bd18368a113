//! The conventions of 32-bit RISC-V.

use super::Reg::*;
use super::{RiscV32, Set};
use regdef::calls::{
    Bank, Convention, Cut, DataModel, Passing, Record, Rule, Scalar, Shortage, Stack, TypeKind,
    Variadic,
};

const TYPES: DataModel = DataModel {
    lacks: &[Scalar::I128, Scalar::U128, Scalar::F80],
    vector_bytes: &[8, 16, 32, 64],
    ..DataModel::new(4, 64)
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
    stack: Stack { record: Some(Record::BelowPointer), ..Stack::new(4, 16) },
    saved: &[X1, X8, X9, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27],
    fixed: &[X2, X3, X4],
    reserved: Set::Reserved.members(),
    ..Convention::new("ILP32", TYPES)
};

const SINGLES: Passing<RiscV32> = Passing {
    rules: &[
        Rule::new(Cut::Float).only(&[TypeKind::Float]).or(Shortage::NextRule),
        Rule::new(Cut::Fields).only(&[TypeKind::Aggregate]).or(Shortage::NextRule),
        WORDS,
        REFERENCE,
    ],
    floats: Bank {
        bytes2: &[F10_H, F11_H, F12_H, F13_H, F14_H, F15_H, F16_H, F17_H],
        bytes4: &[F10_F, F11_F, F12_F, F13_F, F14_F, F15_F, F16_F, F17_F],
        ..Bank::EMPTY
    },
    ..ARGUMENTS
};

/// ILP32F. It passes a float of up to 32 bits in a float register, and keeps only so many bits of one.
pub const ILP32F: Convention<RiscV32> = Convention {
    name: "ILP32F",
    arguments: SINGLES,
    results: SINGLES,
    saved: &[
        X1, X8, X9, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27, F8_F, F9_F, F18_F, F19_F,
        F20_F, F21_F, F22_F, F23_F, F24_F, F25_F, F26_F, F27_F,
    ],
    ..ILP32
};

const DOUBLES: Passing<RiscV32> =
    Passing { floats: Bank { bytes8: Set::FloatArguments.members(), ..SINGLES.floats }, ..SINGLES };

/// ILP32D, which does the same for doubles.
pub const ILP32D: Convention<RiscV32> = Convention {
    name: "ILP32D",
    arguments: DOUBLES,
    results: DOUBLES,
    saved: Set::CalleeSaved.members(),
    ..ILP32
};
