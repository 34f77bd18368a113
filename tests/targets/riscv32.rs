use crate::probes::{above, assert_shares, lacking, names, reset, writable};
use crate::riscv_system::FIELDS;
use regdef::behaviour::{Write, write};
use regdef::roles::Role;
use regdef_targets::riscv32::Reg::{self, *};
use regdef_targets::riscv32::{Base, Class, Mode, Set};
use regdef_targets::{riscv, riscv_system};

const ALL: u128 = u32::MAX as u128;
const EMBEDDED: Mode = Mode::DEFAULT.with_base(Base::E);

#[test]
fn integer_registers_and_csrs_have_32_bits() {
    for reg in [Class::GPR.members(), Class::CSR.members(), &[PC]].concat() {
        assert_eq!(reg.bits(), 32, "{reg:?}");
    }
    assert_eq!([X10_X11, X0_Pair, F0_D].map(Reg::bits), [64; 3]);
}

#[test]
fn only_a_half_is_narrower_than_its_register() {
    assert_eq!((write(X10_H), above(X10_H)), (Write::Sign, Some((X10, 16))));
    assert_eq!([X10_W, X10].map(above), [None; 2]);
    assert_shares(X10, ALL, X10_W, ALL);
    assert_shares(X10_X11, ALL << 32, X11, ALL);
}

#[test]
fn the_fields_above_bit_35_of_mstatus_are_in_mstatush() {
    for (field, mask) in FIELDS {
        let ones = mask >> mask.trailing_zeros();
        match (Reg::try_from_base(field), mask.trailing_zeros()) {
            (Some(field), ..32) => assert_shares(MSTATUS, mask, field, ones),
            (None, 32..36) => {}
            (Some(field), 36..63) => assert_shares(MSTATUSH, mask >> 32, field, ones),
            (Some(field), 63) => assert_shares(MSTATUS, 1 << 31, field, ones),
            other => panic!("{field:?} is {other:?}"),
        }
    }
    assert_shares(MSTATUS, 0x818d_e762, SSTATUS, 0x818d_e762);
}

#[test]
fn what_lies_at_the_top_of_a_register_moves_down() {
    assert_eq!([VTYPE, MSTATUS].map(reset), [1 << 31, 0]);
    assert_eq!(reset(MISA) >> 30, 1);
    assert_eq!([VTYPE, SSP, PC].map(writable), [1 << 31 | 0xff, ALL - 3, ALL - 1]);
    assert_eq!([PMPADDR0, PMPCFG1, MSTATUSH].map(writable), [ALL, 0x9f9f_9f9f, 0]);
}

#[test]
fn each_half_of_a_users_counter_is_the_machines() {
    let counter = |number| Class::CSR.by_encoding(number).unwrap();
    for k in (0..32).filter(|k| *k != 1) {
        assert_shares(counter(0xb80 + k), ALL, counter(0xc80 + k), ALL);
        assert!(!counter(0xc80 + k).overlaps(counter(0xb00 + k)));
        assert_eq!([0xb80, 0xc80].map(|first| writable(counter(first + k))), [ALL, 0]);
    }
}

#[test]
fn rv32e_lacks_the_upper_integer_registers_and_all_that_overlaps_them() {
    assert_eq!(lacking::<Reg>(Mode::DEFAULT), []);
    let upper: Vec<_> = (16..32).map(|n| Class::GPR.by_encoding(n).unwrap()).collect();
    let overlapping = Reg::all().iter().filter(|reg| upper.iter().any(|it| it.overlaps(**reg)));
    assert_eq!(names(lacking::<Reg>(EMBEDDED)), names(overlapping.copied()));
    assert_eq!(Class::GPR.order_in(EMBEDDED).len(), 16);
}

#[test]
fn ilp32e_passes_six_integers_and_no_floats() {
    assert_eq!(Set::Arguments.members_in(EMBEDDED), [X10, X11, X12, X13, X14, X15]);
    assert_eq!(Set::FloatArguments.members_in(EMBEDDED), []);
    assert_eq!([Set::Arguments, Set::FloatArguments].map(|set| set.members().len()), [8; 2]);
}

#[test]
fn it_has_every_role() {
    let roles: Vec<_> = Role::ALL.iter().map(|role| role.reg_in(EMBEDDED)).collect();
    assert_eq!(roles, [X2, X8, X1, PC].map(Some));
}

#[test]
fn it_has_all_of_rv64_but_the_fields_that_choose_a_width() {
    const A0: Option<Reg> = Reg::try_from_base(riscv_system::Reg::from_base(riscv::Reg::X10));
    assert_eq!(A0, Some(X10));

    let mut lost = Vec::new();
    for &old in riscv_system::Reg::all() {
        let Some(new) = Reg::try_from_base(old) else {
            lost.push(old);
            continue;
        };
        assert_eq!((new.to_base(), new.to_string()), (Some(old), old.to_string()));
        assert_eq!((new.encoding(), new.dwarf()), (old.encoding(), old.dwarf()), "{old:?}");
    }
    assert_eq!(names(lost), "MSTATUS_UXL MSTATUS_SXL");
    assert_eq!(Class::try_from_base(riscv_system::Class::GPRC), Some(Class::GPRC));
    assert_eq!(MSTATUSH.to_base(), None);
}
