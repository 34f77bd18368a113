//! The Game Boy's processor, whose flags are the high bits of `F`.

use regdef::behaviour;
use regdef::roles::Role;
use regdef::{State, UnitSet};

regdef::register_file! {
    struct GameBoy;

    index lo { bits = 8, offset = 0 }
    index hi { bits = 8, offset = 8 }

    // The reset values are those that the first model's boot program leaves.
    for (code, high, low, value) in [(0, B, C, 0x0013), (1, D, E, 0x00d8), (2, H, L, 0x014d)] {
        reg high { bits = 8, encoding = 2 * code }
        reg low { bits = 8, encoding = 2 * code + 1 }
        reg high~low { parts(lo = low, hi = high), encoding = code, reset = value }
    }
    reg A { bits = 8, encoding = 7 }
    reg F { bits = 8, writable = 0xf0 }
    reg AF { parts(lo = F, hi = A), reset = 0x01b0 }
    reg SP { bits = 16, encoding = 3, reset = 0xfffe }
    reg PC { bits = 16, reset = 0x0100 }

    for (bit, flag) in [(7, Zero), (6, Subtract), (5, HalfCarry), (4, Carry)] {
        reg flag { view = F.bits(bit) }
    }

    roles { stack_pointer = SP, program_counter = PC }
    class Byte { regs = [B, C, D, E, H, L, A] }
    class Word { regs = [BC, DE, HL, SP] }
}

#[test]
fn a_flag_is_a_bit_of_f() {
    let mut state = State::<GameBoy>::new();
    state.set(Reg::AF, 0x1290).unwrap();
    state.set(Reg::HalfCarry, 1).unwrap();
    let flags = [Reg::Zero, Reg::Subtract, Reg::HalfCarry, Reg::Carry];
    assert_eq!(flags.map(|flag| state.get(flag).unwrap()), [1, 0, 1, 1]);
    assert_eq!(format!("{state:?}"), "{A: 0x12, F: 0xb0}");
}

#[test]
fn writing_one_flag_leaves_the_others_alive() {
    let written = UnitSet::from([Reg::Carry]);
    assert!(written.overlapping_regs().iter().eq([Reg::F, Reg::AF, Reg::Carry]));
    assert_eq!(format!("{written:?}"), "{Carry}");
    assert!(!Reg::F.has_sub_reg(Reg::Carry) && SubIdx::count() == 2);
}

#[test]
fn the_low_bits_of_f_cannot_be_written() {
    assert_eq!(behaviour::writable(Reg::AF).to_u128(), Some(0xfff0));
    assert!(behaviour::writable(Reg::Carry).is_full());
}

#[test]
fn reset_values_reach_parts_and_flags() {
    let pc = Role::ProgramCounter.reg().unwrap();
    let regs = [Reg::H, Reg::L, Reg::Zero, Reg::Subtract, pc];
    assert_eq!(regs.map(|reg| behaviour::reset(reg).to_u128().unwrap()), [1, 0x4d, 1, 0, 0x100]);
}
