//! The conventions of 64-bit RISC-V.

use super::Reg::*;
use super::{RiscV, Set};
use regdef::calls::{
    Bank, Convention, Cut, DataModel, Passing, Record, Rule, Shortage, Stack, TypeKind, Variadic,
};

const WORDS: Rule = Rule::new(Cut::Words).up_to(16).or(Shortage::Split);
const REFERENCE: Rule = Rule::new(Cut::Reference);

const ARGUMENTS: Passing<RiscV> = Passing {
    rules: &[
        Rule::new(Cut::Float).only(&[TypeKind::Float]).or(Shortage::NextRule),
        Rule::new(Cut::Fields).only(&[TypeKind::Aggregate]).or(Shortage::NextRule),
        WORDS,
        REFERENCE,
    ],
    integers: Bank { bytes8: Set::Arguments.members(), ..Bank::EMPTY },
    floats: Bank {
        bytes2: &[F10_H, F11_H, F12_H, F13_H, F14_H, F15_H, F16_H, F17_H],
        bytes4: &[F10_F, F11_F, F12_F, F13_F, F14_F, F15_F, F16_F, F17_F],
        bytes8: Set::FloatArguments.members(),
        ..Bank::EMPTY
    },
    extend_to: 8,
    sign_extends_u32: true,
    ..Passing::WORDS
};

/// LP64D. Its vectors are those of fixed size, which it passes in integer registers.
///
/// A narrow float must have ones above it in its register, as any write of `F10_F` or `F10_H`
/// leaves it.
pub const LP64D: Convention<RiscV> = Convention {
    arguments: ARGUMENTS,
    results: ARGUMENTS,
    variadic: Some(Variadic { unnamed: Some(&[WORDS.aligned(), REFERENCE]), ..Variadic::USUAL }),
    stack: Stack { record: Some(Record::BelowPointer), ..Stack::new(8, 16) },
    saved: Set::CalleeSaved.members(),
    fixed: &[X2, X3, X4],
    reserved: Set::Reserved.members(),
    ..Convention::new(
        "LP64D",
        DataModel { vector_bytes: &[8, 16, 32, 64], ..DataModel::new(8, 64) },
    )
};

const SOFT: Passing<RiscV> =
    Passing { rules: &[WORDS, REFERENCE], floats: Bank::EMPTY, ..ARGUMENTS };

/// LP64. It passes floats as integers, and keeps no float register.
pub const LP64: Convention<RiscV> = Convention {
    name: "LP64",
    arguments: SOFT,
    results: SOFT,
    saved: &[X1, X8, X9, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27],
    ..LP64D
};
