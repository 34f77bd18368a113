//! A 32-bit PowerPC, whose manual counts bits, fields and pairs from the highest.

use regdef::{State, from_base_and_count, to_base_and_count};

regdef::register_file! {
    struct PowerPc;

    index word[0..2] { bits = 32, offset = 32 * n }

    reg R[0..32] { bits = 32, encoding = n, dwarf = n }
    tuple Pairs { of = R, size = 2, stride = 2, index = word, big_endian }

    reg Condition { bits = 32, asm = "cr" }
    reg CR[0..8] { view = Condition.bits(28 - 4 * n..32 - 4 * n), encoding = n }
    for (nth, bit) in [(0, LT), (1, GT), (2, EQ), (3, SO)] {
        reg bit[0..8] { name = "CR{n}{bit}", view = CR[n].bits(3 - nth), encoding = 4 * n + nth }
    }

    reg XER { bits = 32, writable = 0xe000_007f }
    reg Carry { view = XER.bits(29) }
    reg LR { bits = 32 }

    roles { stack_pointer = R1, return_address = LR }
    class Gpr { regs = R }
    class Pair { regs = Pairs }
    class Field { regs = CR, spill_bits = 32 }
    class Bit { regs = interleave(LT, GT, EQ, SO), spill_bits = 32 }
}

#[test]
fn a_pair_goes_by_its_first_member_which_is_the_high_half() {
    let mut state = State::<PowerPc>::new();
    state.set(Reg::R4_R5, 0x1111_1111_2222_2222).unwrap();
    assert_eq!(state.get(Reg::R4), Ok(0x1111_1111));
    assert_eq!((Reg::R4_R5.encoding(), Class::Pair.by_encoding(4)), (Some(4), Some(Reg::R4_R5)));
    assert_eq!(to_base_and_count(Reg::R4_R5, Class::Gpr), Some((Reg::R4, 2)));
    assert_eq!(from_base_and_count(Reg::R4, 2, Class::Gpr), Some(Reg::R4_R5));
    assert_eq!("[r4, r5]".parse(), Ok(Reg::R4_R5));
    assert!("[r5, r4]".parse::<Reg>().is_err());
}

#[test]
fn field_0_and_its_first_bit_are_the_highest() {
    let mut state = State::<PowerPc>::new();
    state.set(Reg::CR0LT, 1).unwrap();
    state.set(Reg::CR7, 0b0010).unwrap();
    assert_eq!(state.get(Reg::Condition), Ok(0x8000_0002));
    assert_eq!(state.get(Class::Bit.by_encoding(30).unwrap()), Ok(1));
    assert!(Reg::CR1.aliases().eq([
        Reg::Condition,
        Reg::CR1LT,
        Reg::CR1GT,
        Reg::CR1EQ,
        Reg::CR1SO
    ]));
}

#[test]
fn a_field_is_spilled_and_copied_whole() {
    let pieces = regdef::split(Reg::CR3, &[Class::Bit, Class::Field]).unwrap();
    assert!(pieces.map(|piece| piece.reg).eq([Reg::CR3]));
    let moves = [regdef::Move::within(Class::Field)];
    let steps = regdef::Copier::new(&moves).copy(Reg::CR1, Reg::CR0).unwrap();
    assert!(steps.map(|step| step.to_string()).eq(["cr1 <- cr0"]));
}

#[test]
fn fields_and_bits_compete_for_the_same_storage() {
    let mut pressure = regdef::Pressure::<PowerPc>::new(&regdef::UnitSet::EMPTY);
    (0..7).for_each(|_| pressure.add_value(Class::Field));
    assert!(pressure.fits(Class::Field));
    pressure.add_value(Class::Bit);
    assert!(pressure.fits(Class::Bit) && !pressure.fits(Class::Field));
}
