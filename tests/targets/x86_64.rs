use crate::probes::{above, assert_shares, lacking, names, reset, writable};
use regdef::behaviour::{self, Write};
use regdef_targets::x86_64::Reg::*;
use regdef_targets::x86_64::{Class, Gprs, Mode, Reg, SubIdx};

#[test]
fn the_views_of_the_flags_are_their_bits() {
    assert_shares(RFLAGS, 0xffff_ffff, EFLAGS, 0xffff_ffff);
    assert_shares(RFLAGS, 0xffff_ffff, _EFLAGS, 0xffff_ffff);
    assert_shares(RFLAGS, 0x400, DF, 1);
    assert_shares(EFLAGS, 0x400, DF, 1);
}

#[test]
fn two_debug_registers_are_old_names_of_the_next_two() {
    let all = u64::MAX.into();
    assert_shares(DR6, all, DR4, all);
    assert_shares(DR7, all, DR5, all);
}

#[test]
fn only_a_write_of_32_bits_clears_the_rest_of_a_general_register() {
    for &whole in Class::GR64.members().iter().filter(|reg| **reg != RIP) {
        let low = whole.sub_reg(SubIdx::sub_32bit).unwrap();
        assert_eq!((behaviour::write(low), above(low)), (Write::Zero, Some((whole, 32))));
        assert!(low.sub_regs().all(|(_, narrower)| above(narrower).is_none()), "{low}");
    }
    assert_eq!([IP, EIP].map(above), [Some((RIP, 16)), Some((RIP, 32))]);
}

#[test]
fn a_vector_that_sse_cannot_name_clears_the_bits_above_it() {
    assert_eq!([XMM0, XMM15, ZMM0].map(above), [None; 3]);
    assert_eq!([XMM16, YMM0].map(above), [Some((ZMM16, 128)), Some((ZMM0, 256))]);
    assert_eq!([XMM16, YMM0].map(behaviour::write), [Write::Zero; 2]);
}

#[test]
fn status_and_control_have_fixed_bits() {
    // What each reads after a write of zeros, and after one of ones.
    let extremes = |reg| [reset(reg) & !writable(reg), reset(reg) | writable(reg)];
    let reserved_flags = 1 << 3 | 1 << 5 | 1 << 15;
    assert_eq!(extremes(RFLAGS), [2, 0x3f_ffff & !reserved_flags]);
    assert_eq!(extremes(EFLAGS), extremes(RFLAGS));
    assert_eq!(extremes(FPCW), [0x40, 0x1f7f]);
    assert_eq!(extremes(MXCSR), [0, 0x2_ffff]);
    assert_eq!(extremes(CR0), [0x10, 0xe005_003f]);
    assert_eq!(extremes(CR8), [0, 0xf]);
    assert_eq!([DR6, DR4].map(extremes), [[0xfffe_07f0, 0xffff_efff]; 2]);
    assert_eq!([DR7, DR5].map(extremes), [[0x400, 0xffff_2fff]; 2]);
    assert_eq!(extremes(DR3), [0, u64::MAX.into()]);
}

#[test]
fn floating_point_starts_with_its_exceptions_masked() {
    assert_eq!([FPCW, FPSW, MXCSR].map(reset), [0x37f, 0, 0x1f80]);
}

#[test]
fn only_apx_has_the_upper_sixteen_registers() {
    let apx = Mode::DEFAULT.with_gprs(Gprs::Apx);
    for class in [Class::GR8, Class::GR16, Class::GR32, Class::GR64] {
        let count = |mode| class.order_in(mode).len();
        assert_eq!(count(apx) - count(Mode::DEFAULT), 16, "{class:?}");
    }
    let faulting = "CR1 CR5 CR6 CR7 CR9 CR10 CR11 CR12 CR13 CR14 CR15 \
                    DR8 DR9 DR10 DR11 DR12 DR13 DR14 DR15";
    assert_eq!(names(lacking::<Reg>(apx)), faulting);
}
