//! Dialects, and prefixes against iced-x86's decoder. That has no REX2, which `tests/assemblers`
//! holds against `llvm-mc`.

use iced_x86::{Decoder, DecoderOptions};
use regdef_targets::x86_64::operands::*;
use regdef_targets::x86_64::{Class, Mode, Reg};
use regdef_targets::x86_64_system as system;

/// The register in ModRM's `reg`, if the instruction is one. It stores that to `(%rax)`.
fn decoded(opcode: &[u8], prefix: Prefix, number: u8) -> Option<Reg> {
    let rex = (prefix == Prefix::Rex).then_some(0x40 | (number >> 3) << 2);
    let bytes = [rex.as_slice(), opcode, &[(number & 7) << 3]].concat();
    let instruction = Decoder::new(64, &bytes, DecoderOptions::NONE).decode();
    (!instruction.is_invalid())
        .then(|| format!("{:?}", instruction.op1_register()).parse().unwrap())
}

const FIELDS: [(Prefix, u8); 2] = [(Prefix::None, 8), (Prefix::Rex, 16)];

#[test]
fn byte_register_4_is_spl_with_rex_and_ah_without() {
    let prefixes = [Prefix::None, Prefix::Rex, Prefix::Rex2];
    assert_eq!(prefixes.map(|it| byte_register(4, it)), [Reg::AH, Reg::SPL, Reg::SPL].map(Some));
    assert_eq!(prefixes.map(|it| byte_register(31, it)), [None, None, Some(Reg::R31B)]);
    assert_eq!(prefixes.map(|it| byte_register(32, it)), [None; 3]);
}

#[test]
fn byte_registers_are_those_that_are_decoded() {
    for (prefix, count) in FIELDS {
        for number in 0..count {
            assert_eq!(byte_register(number.into(), prefix), decoded(&[0x88], prefix, number));
        }
        assert_eq!(byte_register(count.into(), prefix), None);
    }
}

#[test]
fn a_prefix_can_name_what_is_decoded_under_it() {
    for (class, opcode) in [
        (Class::GR8, &[0x88][..]),
        (Class::GR32, &[0x89]),
        (Class::SEGMENT_REG, &[0x8c]),
        (Class::VR128X, &[0x0f, 0x11]),
        (Class::VR64, &[0x0f, 0x7f]),
    ] {
        let [without, with]: [Vec<_>; 2] = FIELDS.map(|(prefix, count)| {
            (0..count).filter_map(|number| decoded(opcode, prefix, number)).collect()
        });
        for &reg in class.members() {
            let (without, with) = (without.contains(&reg), with.contains(&reg));
            assert_eq!([Prefix::None, Prefix::Rex].map(|it| it.can_name(reg)), [without, with]);
            assert_eq!(forbids_rex(reg), without && !with, "{reg}");
            assert_eq!(needs_rex(reg), !without && Prefix::Rex2.can_name(reg), "{reg}");
        }
    }
}

#[test]
fn no_prefix_names_what_takes_vex_or_has_no_field() {
    for reg in [Reg::XMM16, Reg::YMM0, Reg::ZMM8, Reg::K1, Reg::K2_K3, Reg::TMM0, Reg::RIP] {
        assert_eq!((least_prefix(reg), needs_rex(reg), forbids_rex(reg)), (None, false, false));
    }
}

#[test]
fn each_dialect_reads_only_its_own_text() {
    let dialects = [att, intel].map(|dialect| dialect(Class::GR64, Mode::DEFAULT));
    assert_eq!(dialects.map(|it| it.display(Reg::R9).to_string()), ["%r9", "r9"]);
    assert_eq!(dialects.map(|it| it.read("%r9").is_ok()), [true, false]);
    assert_eq!(dialects.map(|it| it.read("r9").is_ok()), [false, true]);
}

#[test]
fn an_extension_has_the_dialects_and_converts_for_the_rest() {
    let sil = att(system::Class::GR8, system::Mode::DEFAULT).read("%sil").unwrap().reg;
    assert!(sil.to_base().is_some_and(needs_rex));
    assert_eq!(byte_register(6, Prefix::Rex).map(system::Reg::from_base), Some(sil));
}
