//! The gimli adapter.

use crate::support::{load, machine, seeded};
use proptest::prelude::*;
use regdef::adapters::gimli::{Error, from_gimli, pieces, to_gimli};
use regdef::prelude::*;
use regdef::views::View;
use regdef_compiler::runtime;
use regdef_targets::{aarch64, amdgpu, arm, riscv, x86_64};

regdef::register_file! {
    struct Odd;
    mode Flavour { Small, Large }
    index byte[0..4] { bits = 8, offset = 8 * n }
    reg B[0..2] { bits = 8, dwarf = match Flavour { Small => 65_534 + n, Large => 0x30000 + n } }
    reg Holed { bits = 32, parts(byte1 = B0, byte2 = B1) }
    reg Lone { bits = 8 }
}

/// Each piece's number, offset and size.
fn location<R: Register>(reg: R) -> Vec<(Option<u16>, u32, u32)> {
    let pieces = pieces(reg, Default::default()).unwrap();
    pieces.map(|piece| (piece.register.map(|it| it.0), piece.offset, piece.bits)).collect()
}

#[test]
fn a_part_is_found_in_the_register_that_holds_it() {
    assert_eq!(location(x86_64::Reg::AH), [(Some(0), 8, 8)]);
    assert_eq!(location(x86_64::Reg::R9D), [(Some(9), 0, 32)]);
    assert_eq!(location(riscv::Reg::X5_H), [(Some(5), 0, 16)]);
}

#[test]
fn the_halves_of_a_mask_of_64_lanes_lie_in_the_whole() {
    assert_eq!(location(amdgpu::Reg::EXEC_LO), [(Some(17), 0, 32)]);
    assert_eq!(location(amdgpu::Reg::EXEC_HI), [(Some(17), 32, 32)]);
    assert_eq!(location(amdgpu::Reg::VCC_LO), [(Some(768), 0, 32)]);
    assert_eq!(location(amdgpu::Reg::VCC_HI), [(Some(768), 32, 32)]);
}

#[test]
fn in_waves_of_32_the_high_half_of_a_mask_has_no_location() {
    let mode = amdgpu::Mode::DEFAULT.with_wave(amdgpu::Wave::W32);
    let of_exec = pieces(amdgpu::Reg::EXEC, mode).unwrap();
    assert!(
        of_exec
            .map(|piece| (piece.register.map(|it| it.0), piece.bits))
            .eq([(Some(1), 32), (None, 32)])
    );
    assert!(pieces(amdgpu::Reg::VCC_HI, mode).is_err());
}

#[test]
fn a_tuple_is_made_of_its_members() {
    assert_eq!(location(arm::Reg::Q1), [(Some(258), 0, 64), (Some(259), 0, 64)]);
    assert_eq!(location(arm::Reg::D0_D2), [(Some(256), 0, 64), (Some(258), 0, 64)]);
    assert_eq!(location(aarch64::Reg::D31_D0), [(Some(95), 0, 64), (Some(64), 0, 64)]);
}

#[test]
fn bits_that_no_number_covers_are_an_empty_piece() {
    assert_eq!(location(aarch64::Reg::LR_XZR), [(Some(30), 0, 64), (None, 0, 64)]);
    let low = (Some(65_534), 0, 8);
    let high = (Some(65_535), 0, 8);
    assert_eq!(location(Reg::Holed), [(None, 0, 8), low, high, (None, 0, 8)]);
}

#[test]
fn a_number_past_16_bits_is_refused_and_never_cut() {
    let large = Mode::DEFAULT.with_flavour(Flavour::Large);
    let error = Error::TooLarge(Reg::B0, 0x30000);
    assert_eq!(to_gimli(Reg::B0, large), Err(error));
    assert_eq!(pieces(Reg::Holed, large).unwrap_err(), error);
    assert_eq!(error.to_string(), "the DWARF number of `B0`, 196608, does not fit gimli's 16 bits");
    assert_eq!(from_gimli::<Reg>(gimli::Register(0), large), None);
    assert_eq!(from_gimli(gimli::Register(u16::MAX), Mode::DEFAULT), Some(Reg::B1));
}

#[test]
fn what_has_no_location_is_refused() {
    assert_eq!(to_gimli(Reg::Holed, Mode::DEFAULT), Err(Error::NoNumber(Reg::Holed)));
    assert_eq!(pieces(Reg::Lone, Mode::DEFAULT).unwrap_err(), Error::NoNumber(Reg::Lone));
    let group = riscv::Reg::V8M2;
    assert_eq!(pieces(group, riscv::Mode::DEFAULT).unwrap_err(), Error::Scalable(group));
    assert_eq!(location(riscv::Reg::V8), [(Some(104), 0, 64)]);
}

/// The address of each bit of `reg`, unless a view reads it as zero.
fn addresses<R: Register>(reg: R) -> Vec<Option<u32>> {
    let mut storage = reg.storage().flatten();
    let is_real =
        |at| View::of(reg).is_none_or(|view| view.slices().any(|it| it.in_view.contains(&at)));
    (0..reg.bits()).map(|at| is_real(at).then(|| storage.next().unwrap())).collect()
}

/// Follows every piece of every register bit by bit.
fn assert_pieces_hold_the_bits<R: Register>() {
    for &reg in R::all() {
        let numbered = reg.aliases().chain([reg]).filter(|it| it.dwarf().is_some());
        let holders: Vec<_> = numbered.map(|it| (it.dwarf(), addresses(it))).collect();
        let is_held =
            |bit: &Option<u32>| bit.is_some() && holders.iter().any(|it| it.1.contains(bit));
        let bits = addresses(reg);
        let mut rest = &bits[..];
        match pieces(reg, Default::default()) {
            Ok(pieces) => pieces.for_each(|piece| {
                let covered = rest.split_off(..piece.bits as usize).unwrap();
                let Some(number) = piece.register else {
                    return assert!(!covered.iter().any(is_held), "{reg:?} {piece:?}");
                };
                let mut named = holders.iter().filter(|it| it.0 == Some(number.0.into()));
                let offset = piece.offset as usize;
                let holds = |held: &[Option<u32>]| {
                    held.get(offset..).is_some_and(|it| it.starts_with(covered))
                };
                assert!(named.any(|it| holds(&it.1)), "{reg:?} {piece:?}");
            }),
            Err(Error::Scalable(_)) if reg.is_scalable() && reg.dwarf().is_none() => continue,
            Err(_) if !bits.iter().any(is_held) => continue,
            Err(error) => panic!("{error}"),
        }
        assert!(rest.is_empty(), "{reg:?}");
    }
}

#[test]
fn the_targets_pieces_hold_their_registers_bits() {
    assert_pieces_hold_the_bits::<arm::Reg>();
    assert_pieces_hold_the_bits::<aarch64::Reg>();
    assert_pieces_hold_the_bits::<riscv::Reg>();
    assert_pieces_hold_the_bits::<x86_64::Reg>();
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn pieces_hold_their_registers_bits(file in machine::file()) {
        load(&file.block());
        assert_pieces_hold_the_bits::<runtime::Reg>();
    }
}
