use crate::probes::{above, reset, writable};
use regdef::behaviour::{self, Write};
use regdef_targets::aarch64::Class;
use regdef_targets::aarch64::Reg::*;

#[test]
fn a_write_of_a_low_half_clears_the_high_one() {
    let wholes = Class::GPR64sp.members();
    for (&low, &whole) in Class::GPR32sp.members().iter().zip(wholes) {
        assert_eq!((behaviour::write(low), above(low)), (Write::Zero, Some((whole, 32))));
    }
}

#[test]
fn a_scalar_or_neon_write_clears_the_rest_of_the_scalable_vector() {
    for class in [Class::FPR8, Class::FPR16, Class::FPR32, Class::FPR64, Class::FPR128] {
        for (&low, &whole) in class.members().iter().zip(Class::ZPR.members()) {
            assert_eq!(behaviour::write(low), Write::Zero, "{low}");
            assert_eq!(above(low), Some((whole, class.bits())));
        }
    }
    assert_eq!([Z0, PN0, ZAQ0].map(above), [None; 3]);
}

#[test]
fn the_zero_register_stays_zero() {
    assert_eq!([XZR, WZR].map(|zero| (reset(zero), writable(zero))), [(0, 0); 2]);
}

#[test]
fn reserved_bits_cannot_be_written() {
    let masks = [0xf000_0000, 0x07ff_bf07, 0xf800_009f, 0x3f_ff7f_c1ff];
    assert_eq!([NZCV, FPCR, FPSR, FPMR].map(writable), masks);
}

#[test]
fn the_vector_length_starts_as_that_of_a_state() {
    assert_eq!(reset(VG) * 64, Z0.bits().into());
}
