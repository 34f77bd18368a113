//! The conventions of System V and of Windows.

use super::Reg::*;
use super::{Abi, Gprs, Mode, Reg, Set, X86_64};
use regdef::calls::{
    Bank, BitFields, Convention, Cut, DataModel, Form, Passing, Record, Rule, Scalar, Stack,
    TypeKind, Variadic,
};

// With APX, so that the lists have every register.
const UNIX: Mode = Mode::DEFAULT.with_gprs(Gprs::Apx);
const WINDOWS: Mode = UNIX.with_abi(Abi::Windows);

const STACK: Stack = Stack { pushed: 8, record: Some(Record::AtPointer), ..Stack::new(8, 16) };

const RESERVED_WITH_RBP: [Reg; Set::Reserved.members_in(UNIX).len() + 1] = {
    let listed = Set::Reserved.members_in(UNIX);
    let mut regs = [RBP; Set::Reserved.members_in(UNIX).len() + 1];
    regs.split_at_mut(listed.len()).0.copy_from_slice(listed);
    regs
};

// The first two rules are what the third would make of the commonest values, only sooner.
const EIGHTBYTES: &[Rule] = &[
    Rule::new(Cut::Words).only(&[TypeKind::Integer]),
    Rule::new(Cut::Float).only(&[TypeKind::Float]).up_to(8),
    Rule::new(Cut::Eightbytes),
];

/// That of Linux and the BSDs, on a processor without AVX.
///
/// A narrow argument is extended to 32 bits. The standard does not ask for that, but code from
/// Clang relies on it.
pub const SYSV: Convention<X86_64> = Convention {
    arguments: Passing {
        rules: EIGHTBYTES,
        integers: Bank { bytes8: Set::Arguments.members_in(UNIX), ..Bank::EMPTY },
        floats: Bank { bytes16: Set::FloatArguments.members_in(UNIX), ..Bank::EMPTY },
        extend_to: 4,
        ..Passing::WORDS
    },
    results: Passing {
        rules: EIGHTBYTES,
        integers: Bank { bytes8: &[RAX, RDX], ..Bank::EMPTY },
        floats: Bank { bytes16: &[XMM0, XMM1], ..Bank::EMPTY },
        extended: &[ST0, ST1],
        ..Passing::WORDS
    },
    returned_address: Some(RAX),
    variadic: Some(Variadic { float_count: Some(AL), ..Variadic::USUAL }),
    stack: Stack { max_argument_align: u32::MAX, ..STACK },
    saved: &[FPCW, MXCSR_CONTROL, R15, R14, R13, R12, RBX, RBP],
    fixed: &[RSP],
    reserved: Set::Reserved.members_in(UNIX),
    ..Convention::new(
        "System V x86-64",
        // Compilers do not agree on vectors of one lane.
        DataModel { lacks: &[], vector_bytes: &[8, 16], min_lanes: 2, ..DataModel::new(8, 64) },
    )
};

/// System V with AVX. An unnamed vector of over 16 bytes goes on the stack.
pub const SYSV_AVX: Convention<X86_64> = Convention {
    name: "System V x86-64 with AVX",
    types: DataModel { vector_bytes: &[8, 16, 32], ..SYSV.types },
    arguments: Passing {
        floats32: &[YMM0, YMM1, YMM2, YMM3, YMM4, YMM5, YMM6, YMM7],
        ..SYSV.arguments
    },
    results: Passing { floats32: &[YMM0], ..SYSV.results },
    variadic: Some(Variadic {
        unnamed: Some(&[Rule::new(Cut::Eightbytes).up_to(16)]),
        ..SYSV.variadic.unwrap()
    }),
    ..SYSV
};

/// System V with AVX-512.
pub const SYSV_AVX512: Convention<X86_64> = Convention {
    name: "System V x86-64 with AVX-512",
    types: DataModel { vector_bytes: &[8, 16, 32, 64], ..SYSV.types },
    arguments: Passing {
        floats64: &[ZMM0, ZMM1, ZMM2, ZMM3, ZMM4, ZMM5, ZMM6, ZMM7],
        ..SYSV_AVX.arguments
    },
    results: Passing { floats64: &[ZMM0], ..SYSV_AVX.results },
    ..SYSV_AVX
};

/// That of macOS. It extends a narrow result too, and keeps `rbp` for the frame pointer.
pub const MACOS: Convention<X86_64> = Convention {
    name: "macOS x86-64",
    types: DataModel { lacks: &[Scalar::F128], ..SYSV.types },
    arguments: Passing { splits_f80: true, ..SYSV.arguments },
    results: Passing { splits_f80: true, extend_to: 4, ..SYSV.results },
    stack: Stack { demands_record: true, ..SYSV.stack },
    reserved: &RESERVED_WITH_RBP,
    ..SYSV
};

const FLOAT: Rule = Rule::new(Cut::Float).only(&[TypeKind::Float]);
const WORD: Rule = Rule::new(Cut::Words).up_to(8).powers_of_two();

/// That of Windows and UEFI. Pass an `__m64` as a `u64`.
///
/// Microsoft's compiler has no `i128`, so that is passed as Clang and GCC pass it.
pub const WIN64: Convention<X86_64> = Convention {
    arguments: Passing {
        rules: &[FLOAT, WORD, Rule::new(Cut::Reference)],
        integers: Bank { bytes8: Set::Arguments.members_in(WINDOWS), ..Bank::EMPTY },
        floats: Bank { bytes16: Set::FloatArguments.members_in(WINDOWS), ..Bank::EMPTY },
        shares_positions: true,
        ..Passing::WORDS
    },
    results: Passing {
        rules: &[FLOAT, WORD, FLOAT.only(&[TypeKind::Integer, TypeKind::Vector])],
        integers: Bank { bytes8: &[RAX], ..Bank::EMPTY },
        floats: Bank { bytes16: &[XMM0], ..Bank::EMPTY },
        ..Passing::WORDS
    },
    returned_address: Some(RAX),
    variadic: Some(Variadic { mirrors_floats: true, ..Variadic::USUAL }),
    stack: Stack {
        shadow: 32,
        copy_align: 16,
        guard_bytes: Some(4096),
        opens_at_once: true,
        ..STACK
    },
    saved: &[
        XMM6,
        XMM7,
        XMM8,
        XMM9,
        XMM10,
        XMM11,
        XMM12,
        XMM13,
        XMM14,
        XMM15,
        FPCW,
        MXCSR_CONTROL,
        R31,
        R30,
        R15,
        R14,
        R13,
        R12,
        RDI,
        RSI,
        RBX,
        RBP,
    ],
    fixed: &[RSP],
    reserved: Set::Reserved.members_in(WINDOWS),
    ..Convention::new(
        "Windows x64",
        DataModel {
            lacks: &[Scalar::F80, Scalar::F128],
            vector_bytes: &[16],
            refuses: &[Form::Empty, Form::PackedBitField, Form::PackedAligned],
            bit_fields: BitFields::Microsoft,
            ..DataModel::new(8, 16)
        },
    )
};
