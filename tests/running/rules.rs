//! What writes do, in cases whose answers are in the machines' manuals.

use crate::scale;
use regdef::machine::Machine;
use regdef_targets::{aarch64, riscv, riscv32, x86_64};

#[test]
fn a_write_of_the_low_word_clears_the_high_one() {
    use x86_64::Reg::{AH, AX, EAX, RAX};
    let mut x86 = Machine::<x86_64::X86_64>::new();
    let after = [AH, AX, EAX].map(|reg| {
        x86.write(RAX, -1);
        x86.write(reg, 1);
        x86.read::<u64>(RAX)
    });
    assert_eq!(after, [0xffff_ffff_ffff_01ff, 0xffff_ffff_ffff_0001, 1]);

    let mut arm = Machine::<aarch64::AArch64>::new();
    arm.write(aarch64::Reg::X0, -1);
    arm.write(aarch64::Reg::W0, 1);
    assert_eq!(arm.read::<u64>(aarch64::Reg::X0), 1);
}

#[test]
fn a_zero_register_stays_zero_however_it_is_written() {
    use aarch64::{Class, Reg};
    let mut cpu = Machine::<aarch64::AArch64>::new();
    cpu.write(Reg::XZR, 7);
    cpu.write_raw(Reg::WZR, 7);
    cpu.write_zero_extended(Reg::WZR, 7);
    cpu.write_encoded(Class::GPR64, 31, 7);
    assert_eq!(cpu, Machine::new());

    cpu.write_encoded(Class::GPR64sp, 31, 7);
    assert_eq!([Class::GPR64, Class::GPR64sp].map(|it| cpu.read_encoded::<u64>(it, 31)), [0, 7]);
}

#[test]
fn only_a_raw_write_changes_bits_that_are_not_writable() {
    regdef::register_file! {
        struct GameBoy;
        reg F { bits = 8, writable = 0xf0 }
    }
    let mut cpu = Machine::<GameBoy>::new();
    cpu.write(Reg::F, 0xff);
    assert_eq!(cpu.read::<u8>(Reg::F), 0xf0);
    cpu.write_raw(Reg::F, 0x0f);
    cpu.write(Reg::F, 0x10);
    assert_eq!(cpu.read::<u8>(Reg::F), 0x1f);
}

#[test]
fn sse_keeps_the_upper_lanes_and_vex_clears_them() {
    use x86_64::Reg::{XMM1, ZMM1};
    let mut cpu = Machine::<x86_64::X86_64>::new();
    let mut lanes = [0; 64];
    cpu.write(ZMM1, -1);
    cpu.write(XMM1, 0);
    cpu.read_bytes(ZMM1, &mut lanes);
    assert_eq!((&lanes[..16], &lanes[16..]), (&[0; 16][..], &[0xff; 48][..]));
    cpu.write_zero_extended(XMM1, 0);
    assert_eq!(cpu, Machine::new());
}

#[test]
fn risc_v_extends_signs_and_boxes_floats() {
    use riscv::Reg::{F1_D, F1_F, X5, X5_W};
    let mut hart = Machine::<riscv::RiscV>::new();
    hart.write(X5_W, 0x8000_0000_u32);
    hart.write(F1_F, 1f32.to_bits());
    let values = [X5, F1_D].map(|reg| hart.read::<u64>(reg));
    assert_eq!(values, [0xffff_ffff_8000_0000, 0xffff_ffff_3f80_0000]);
}

#[test]
fn a_csr_is_reached_by_its_number() {
    use riscv32::{Class, Reg};
    let mut hart = Machine::<riscv32::RiscV32>::new();
    hart.write_encoded(Class::CSR, 0x002, 0xff);
    assert_eq!(hart.read::<u32>(Reg::FCSR), 0xe0);
    assert_eq!(hart.read_encoded::<u32>(Class::CSR, 0x301) >> 30, 1);
}

#[test]
fn an_encoding_that_no_member_has_reads_zero_and_takes_no_write() {
    let mut cpu = Machine::<riscv32::RiscV32>::new();
    for encoding in [32, u32::MAX] {
        cpu.write_encoded(riscv32::Class::GPR, encoding, -1);
        assert_eq!(cpu.read_encoded::<u32>(riscv32::Class::GPR, encoding), 0);
    }
    assert_eq!(cpu, Machine::new());
}

#[test]
fn a_neon_write_clears_the_rest_of_a_long_vector() {
    use aarch64::Reg::{P0, S3, Z3, Z3_Z4};
    let mut cpu = Machine::<aarch64::AArch64, _>::on_heap(scale(4));
    assert_eq!([S3, Z3, Z3_Z4, P0].map(|reg| cpu.bits(reg)), [32, 512, 1024, 64]);
    cpu.write(Z3_Z4, -1);
    cpu.write(S3, 1);
    let mut bytes = [0; 128];
    cpu.read_bytes(Z3_Z4, &mut bytes);
    assert_eq!((bytes[0], &bytes[1..64], &bytes[64..]), (1, &[0; 63][..], &[0xff; 64][..]));
}

#[test]
fn the_registers_that_tell_the_vector_length_follow_the_scale() {
    let mut hart = Machine::<riscv::RiscV, _>::on_heap(scale(2));
    hart.reset();
    assert_eq!(8 * hart.read::<u32>(riscv::Reg::VLENB), 128);
    let cpu = Machine::<aarch64::AArch64, _>::on_heap(scale(3));
    assert_eq!(64 * cpu.read::<u32>(aarch64::Reg::VG), 384);
}

#[test]
fn debug_shows_the_outermost_registers_that_are_not_zero() {
    let mut cpu = Machine::<aarch64::AArch64>::new();
    cpu.write(aarch64::Reg::W1, 42);
    assert_eq!(format!("{cpu:?}"), "{X1: 0x2a, PSTATE: 0x3c5, VG: 0x2}");
}
