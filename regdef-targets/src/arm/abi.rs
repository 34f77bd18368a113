//! The Procedure Call Standard for the Arm Architecture.

use super::Reg::*;
use super::{Arm, Set};
use regdef::calls::{
    Bank, BitFields, Convention, Cut, DataModel, Passing, Record, Rule, Scalar, Shortage, Stack,
    TypeKind, Variadic,
};

const TYPES: DataModel = DataModel {
    lacks: &[Scalar::I128, Scalar::U128, Scalar::F80, Scalar::F128],
    vector_bytes: &[8, 16],
    bit_fields: BitFields::Arm,
    passes_natural_align: true,
    ..DataModel::new(4, 8)
};

const CORE: Passing<Arm> = Passing {
    integers: Bank { bytes4: Set::Arguments.members(), ..Bank::EMPTY },
    extend_to: 4,
    ..Passing::WORDS
};
const WORDS: Rule = Rule::new(Cut::Words).aligned().or(Shortage::Split);
const PLAIN_RESULT: Rule = WORDS.only(&[TypeKind::Integer, TypeKind::Float, TypeKind::Vector]);

/// The base standard, which passes floats and vectors in core registers.
pub const AAPCS: Convention<Arm> = Convention {
    arguments: Passing { rules: &[WORDS], ..CORE },
    results: Passing { rules: &[PLAIN_RESULT, WORDS.up_to(4)], ..CORE },
    variadic: Some(Variadic::USUAL),
    stack: Stack { record: Some(Record::AtPointer), ..Stack::new(4, 8) },
    saved: &[D8, D9, D10, D11, D12, D13, D14, D15, R4, R5, R6, R7, R8, R9, R10, R11, LR],
    fixed: &[SP],
    reserved: Set::Reserved.members(),
    ..Convention::new("AAPCS", TYPES)
};

const VFP: Passing<Arm> = Passing {
    floats: Bank {
        bytes4: &[S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, S12, S13, S14, S15],
        bytes8: Set::FloatArguments.members(),
        bytes16: &[Q0, Q1, Q2, Q3],
        ..Bank::EMPTY
    },
    ..CORE
};
const FLOAT: Rule =
    Rule::new(Cut::Float).only(&[TypeKind::Float, TypeKind::Vector]).or(Shortage::Close);
const HOMOGENEOUS: Rule = Rule::new(Cut::Homogeneous { members: 4, min_bytes: 4 })
    .only(&[TypeKind::Aggregate])
    .or(Shortage::Close);

/// The hard-float variant. A variadic call follows the base standard throughout.
pub const AAPCS_VFP: Convention<Arm> = Convention {
    name: "AAPCS-VFP",
    arguments: Passing { rules: &[FLOAT, HOMOGENEOUS, WORDS], ..VFP },
    results: Passing { rules: &[FLOAT, HOMOGENEOUS, PLAIN_RESULT, WORDS.up_to(4)], ..VFP },
    variadic: Some(Variadic {
        named: Some(AAPCS.arguments.rules),
        unnamed: Some(AAPCS.arguments.rules),
        results: Some(AAPCS.results.rules),
        ..Variadic::USUAL
    }),
    ..AAPCS
};
