//! A machine's values, as people read them.

use regdef::machine::{Machine, outermost};

regdef::register_file! {
    struct Sm83;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg F { bits = 8, writable = 0xf0 }
    reg A { bits = 8 }
    reg AF { parts(half0 = F, half1 = A) }
    reg ZF { bits = 1, view = F.bits(7) }
    reg CF { bits = 8, view = F.masked(0x10) }
    reg SP { bits = 16 }
    reg Wide { bits = 523 }
    reg Zero { bits = 8, constant }
}

#[test]
fn a_dump_has_every_byte_of_each_outermost_register_and_its_views() {
    let mut cpu = Machine::<Sm83>::new();
    cpu.write(Reg::AF, 0x011f);
    cpu.write(Reg::Wide, -2);
    assert!(outermost::<Sm83>().eq([Reg::AF, Reg::SP, Reg::Wide]));
    let wide = format!("7{}fe", "ff".repeat(64));
    assert_eq!(cpu.to_string(), format!("af 0x0110 zf=0x0 cf=0x10\nsp 0x0000\nwide 0x0{wide}\n"));
    assert_eq!(format!("{cpu:?}"), format!("{{AF: 0x110, Wide: 0x{wide}}}"));
}

#[test]
fn a_flag_is_true_wherever_its_bit_lies() {
    let mut cpu = Machine::<Sm83>::new();
    cpu.write(Reg::F, 0x10_usize);
    assert_eq!([Reg::ZF, Reg::CF].map(|flag| cpu.read::<bool>(flag)), [false, true]);
    cpu.write(Reg::ZF, true);
    assert_eq!((cpu.read::<bool>(Reg::ZF), cpu.read::<usize>(Reg::AF)), (true, 0x90));
}
