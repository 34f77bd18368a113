//! The offsets that a JIT compiles in.

use crate::scale;
use regdef::machine::{Machine, Scale, place};
use regdef::prelude::*;
use regdef_targets::{aarch64, arm, riscv, x86_64_system};

/// Gives how many registers have a place.
fn check_places<F: RegisterFile>(scale: Scale) -> usize {
    let mut machine = Machine::<F, _>::on_heap(scale);
    for (at, byte) in machine.as_bytes_mut().iter_mut().enumerate() {
        *byte = (at % 251) as u8;
    }
    let placed = F::Reg::all().iter().filter_map(|reg| Some((*reg, place(*reg, scale)?)));
    let check = |(reg, place): &(F::Reg, regdef::machine::Place)| {
        let mut value = vec![0; machine.bits(*reg) / 8];
        machine.read_bytes(*reg, &mut value);
        let bytes = machine.as_bytes();
        assert_eq!(value, [&bytes[place.bytes.clone()], &bytes[place.hidden.clone()]].concat());
    };
    placed.inspect(check).count()
}

#[test]
fn the_bytes_at_a_place_are_the_value() {
    assert!(check_places::<arm::Arm>(Scale::ONE) > 150);
    assert!(check_places::<x86_64_system::X86_64System>(Scale::ONE) > 300);
    assert!(check_places::<aarch64::AArch64>(scale(3)) > 300);
    assert!(check_places::<riscv::RiscV>(scale(4)) > 250);
}

#[test]
fn scattered_registers_and_single_bits_have_no_place() {
    let places = [arm::Reg::D0_D2, arm::Reg::ITSTATE, arm::Reg::APSR].map(|it| place(it, scale(1)));
    assert_eq!(places, [None, None, None]);
    assert_eq!(place(x86_64_system::Reg::CF, Scale::ONE), None);
}

#[test]
fn only_hidden_bytes_depend_on_the_scale() {
    let [least, longer] = [1, 4].map(|times| place(aarch64::Reg::Z7, scale(times)).unwrap());
    assert_eq!((least.bytes.len(), least.hidden.len(), longer.hidden.len()), (16, 0, 48));
    assert_eq!(least.bytes, longer.bytes);
}

#[test]
fn a_register_is_aligned_to_its_size_in_memory() {
    use x86_64_system::Reg::{MXCSR, R9, TMM1, ZMM5};
    let cpu = Machine::<x86_64_system::X86_64System>::new();
    for (reg, alignment) in [(MXCSR, 4), (R9, 8), (ZMM5, 64), (TMM1, 64)] {
        let bytes = &cpu.as_bytes()[place(reg, Scale::ONE).unwrap().bytes];
        assert_eq!(bytes.as_ptr().addr() % alignment, 0, "{reg:?}");
    }
}
