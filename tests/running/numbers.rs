//! Signed integers and floats in registers of every width.

use regdef::machine::Machine;

regdef::register_file! {
    struct Cpu;
    index low { bits = 32, offset = 0 }
    reg Byte { bits = 8, encoding = 0 }
    reg Field { view = Byte.bits(2..5) }
    reg Single { bits = 32, encoding = 1, write = ones }
    reg Double { bits = 64, parts(low = Single) }
    reg Vector { bits = 256 }
    class Small { regs = Byte | Single, bits = 32 }
}

#[test]
fn a_signed_read_extends_the_registers_own_sign() {
    let mut cpu = Machine::<Cpu>::new();
    cpu.write(Reg::Byte, 0b1001_0100);
    assert_eq!((cpu.read::<i8>(Reg::Byte), cpu.read::<i64>(Reg::Byte)), (-108, -108));
    assert_eq!((cpu.read::<i32>(Reg::Field), cpu.read::<u32>(Reg::Field)), (-3, 5));
    cpu.write(Reg::Single, 0x7fff_ff80);
    assert_eq!(
        [0, 1, 2].map(|it| cpu.read_encoded::<i64>(Class::Small, it)),
        [-108, 0x7fff_ff80, 0]
    );
    assert_eq!(cpu.read::<i8>(Reg::Single), -128);
    cpu.write(Reg::Vector, -2);
    assert_eq!(cpu.read::<i128>(Reg::Vector), -2);
}

#[test]
fn a_float_is_its_bits() {
    let mut cpu = Machine::<Cpu>::new();
    cpu.write(Reg::Single, -1.5_f32);
    assert_eq!(
        (cpu.read::<u64>(Reg::Double), cpu.read::<f32>(Reg::Double)),
        (0xffff_ffff_bfc0_0000, -1.5)
    );
    cpu.write(Reg::Vector, -2.0);
    let mut bytes = [1; 32];
    cpu.read_bytes(Reg::Vector, &mut bytes);
    assert_eq!((cpu.read::<f64>(Reg::Vector), bytes[7], &bytes[8..]), (-2.0, 0xc0, &[0; 24][..]));
    let signalling = 0x7fa0_0001;
    cpu.write(Reg::Single, f32::from_bits(signalling));
    assert_eq!(cpu.read::<f32>(Reg::Single).to_bits(), signalling);
}

/// A literal is an `f64` unless it says otherwise, and half of its bits would be no number.
#[test]
fn a_double_is_rounded_to_a_register_of_32_bits() {
    let mut cpu = Machine::<Cpu>::new();
    cpu.write(Reg::Single, 0.1);
    assert_eq!((cpu.read::<f32>(Reg::Single), cpu.read::<f64>(Reg::Single)), (0.1, 0.1_f32.into()));
    cpu.write_raw(Reg::Single, 2.0);
    assert_eq!(cpu.read_encoded::<f64>(Class::Small, 1), 2.0);
}
