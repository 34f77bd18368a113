use crate::probes::{above, assert_shares, reset, writable};
use regdef::behaviour::{Write, write};
use regdef_targets::riscv::Reg::*;
use regdef_targets::riscv::{Class, SubIdx};

#[test]
fn the_flags_and_the_rounding_mode_are_fields_of_fcsr() {
    assert_shares(FCSR, 0x1f, FFLAGS, 0x1f);
    assert_shares(FCSR, 0xe0, FRM, 0x07);
    assert!(!FFLAGS.overlaps(FRM));
    assert_eq!([FCSR, FFLAGS, FRM].map(|reg| reg.bits()), [64; 3]);
}

#[test]
fn a_narrow_result_fills_its_integer_register_with_its_sign() {
    for &whole in Class::GPRNoX0.members() {
        for (index, start) in [(SubIdx::sub_16, 16), (SubIdx::sub_32, 32)] {
            let part = whole.sub_reg(index).unwrap();
            assert_eq!((write(part), above(part)), (Write::Sign, Some((whole, start))));
        }
        // Its neighbour in a pair is not above it.
        assert_eq!(above(whole), None);
    }
}

#[test]
fn a_narrow_float_is_boxed_in_ones() {
    for &whole in Class::FPR128.members() {
        for (_, part) in whole.sub_regs() {
            assert_eq!((write(part), above(part)), (Write::Ones, Some((whole, part.bits()))));
        }
        assert_eq!((whole.sub_regs().len(), write(whole)), (3, Write::Keep));
    }
}

#[test]
fn no_write_changes_zero() {
    for zero in [X0_H, X0_W, X0, X0_Pair] {
        assert_eq!((reset(zero), writable(zero), above(zero)), (0, 0, None), "{zero:?}");
    }
}

#[test]
fn status_registers_keep_only_their_fields() {
    assert_eq!([FCSR, FFLAGS, FRM, VXRM, VXSAT].map(writable), [0xff, 0x1f, 7, 3, 1]);
    assert_eq!(writable(SSP), 0xffff_ffff_ffff_fff8);
    assert_eq!((reset(VTYPE), writable(VTYPE)), (1 << 63, 1 << 63 | 0xff));
}

#[test]
fn vlenb_is_the_length_that_vectors_are_declared_with() {
    assert_eq!((8 * reset(VLENB), writable(VLENB)), (V0.bits().into(), 0));
}
