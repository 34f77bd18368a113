//! The Procedure Call Standard for the Arm 64-bit Architecture, and its variants.

use super::Reg::*;
use super::{AArch64, Reg, Set};
use regdef::calls::{
    Bank, BitFields, Convention, Cut, DataModel, Form, Passing, Record, Rule, Scalar, Shortage,
    Stack, TypeKind, Variadic,
};

const TYPES: DataModel = DataModel { vector_bytes: &[8, 16, 32, 64], ..DataModel::new(8, 16) };

const RESERVED_WITH_X18: &[Reg] = &[XZR, X18, FP, FFR, VG, FPCR, FPSR, FPMR, ZA, ZT0];

const STACK: Stack = Stack { record: Some(Record::AtPointer), ..Stack::new(8, 16) };

const FLOAT: Rule =
    Rule::new(Cut::Float).only(&[TypeKind::Float, TypeKind::Vector]).or(Shortage::Close);
const HOMOGENEOUS: Rule = Rule::new(Cut::Homogeneous { members: 4, min_bytes: 2 })
    .only(&[TypeKind::Aggregate])
    .or(Shortage::Close);
const WORDS: Rule = Rule::new(Cut::Words).up_to(16).or(Shortage::Close);
const REFERENCE: Rule = Rule::new(Cut::Reference);

const STANDARD: Passing<AArch64> = Passing {
    rules: &[FLOAT, HOMOGENEOUS, WORDS.aligned(), REFERENCE],
    integers: Bank { bytes8: Set::Arguments.members(), ..Bank::EMPTY },
    floats: Bank {
        bytes2: &[H0, H1, H2, H3, H4, H5, H6, H7],
        bytes4: &[S0, S1, S2, S3, S4, S5, S6, S7],
        bytes8: &[D0, D1, D2, D3, D4, D5, D6, D7],
        bytes16: Set::FloatArguments.members(),
        ..Bank::EMPTY
    },
    ..Passing::WORDS
};

/// The standard, as Linux follows it. It allocates `x18`.
pub const AAPCS64: Convention<AArch64> = Convention {
    arguments: STANDARD,
    results: STANDARD,
    result_address: Some(X8),
    variadic: Some(Variadic::USUAL),
    stack: STACK,
    saved: Set::CalleeSaved.members(),
    fixed: &[SP],
    reserved: Set::Reserved.members(),
    ..Convention::new(
        "AAPCS64",
        DataModel { bit_fields: BitFields::Arm, passes_natural_align: true, ..TYPES },
    )
};

/// The standard on a platform that keeps `x18` for itself, as Android and Fuchsia do.
pub const AAPCS64_X18: Convention<AArch64> =
    Convention { name: "AAPCS64 without x18", reserved: RESERVED_WITH_X18, ..AAPCS64 };

const AS_IF_ON_THE_STACK: &[Rule] = &[WORDS.aligned().or(Shortage::Split), REFERENCE];

/// That of Windows. It keeps `x18` for the platform, and a variadic call has no argument in a float
/// register.
pub const WINDOWS: Convention<AArch64> = Convention {
    name: "Windows on AArch64",
    types: DataModel {
        lacks: &[Scalar::F80, Scalar::F128],
        // The address of a C++ class that is returned goes elsewhere than that of a large struct.
        refuses: &[Form::Empty, Form::PackedBitField, Form::PackedAligned, Form::InMemory],
        bit_fields: BitFields::Microsoft,
        ..TYPES
    },
    variadic: Some(Variadic {
        named: Some(AS_IF_ON_THE_STACK),
        unnamed: Some(AS_IF_ON_THE_STACK),
        ..Variadic::USUAL
    }),
    stack: Stack { demands_record: true, guard_bytes: Some(4096), ..STACK },
    saved: &[
        X19, X20, X21, X22, X23, X24, X25, X26, X27, X28, FP, LR, D8, D9, D10, D11, D12, D13, D14,
        D15, FPCR,
    ],
    ..AAPCS64_X18
};

const PACKED: Passing<AArch64> = Passing {
    rules: &[
        FLOAT.packed(),
        HOMOGENEOUS.packed(),
        WORDS.only(&[TypeKind::Integer]).packed(),
        WORDS,
        REFERENCE,
    ],
    extend_to: 4,
    ..STANDARD
};

/// Apple's. It packs the stack, extends narrow integers, starts a pair at any register, passes
/// every unnamed argument on the stack, and keeps `x18` for the platform.
pub const APPLE: Convention<AArch64> = Convention {
    name: "Apple's AAPCS64",
    types: DataModel { lacks: &[Scalar::F80, Scalar::F128], ..TYPES },
    arguments: PACKED,
    results: PACKED,
    variadic: Some(Variadic {
        unnamed: Some(&[HOMOGENEOUS.on_stack(), WORDS.on_stack(), REFERENCE]),
        ..Variadic::USUAL
    }),
    stack: Stack { demands_record: true, ..STACK },
    ..AAPCS64_X18
};
