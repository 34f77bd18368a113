use crate::checks::{self, names};
use crate::compare::{Kind, Options, differences};
use crate::facts::Facts;
use regdef::{RegisterFile, UnitSet};
use regdef_targets::riscv::{Class, Convention, Mode, Naming, Reg, RiscV, Set, SubIdx};

pub fn options<F: RegisterFile>() -> Options<F> {
    Options { is_left_out: |name| name == "anonymous_15213", ..Options::default() }
}

/// What differs on purpose, at either width.
pub fn departures() -> Vec<(Kind, Vec<String>)> {
    use Reg::*;
    let groups = [Class::VRM2, Class::VRM4, Class::VRM8].map(Class::members).concat();
    let csrs = [FCSR, FFLAGS, FRM, VL, VTYPE, VXRM, VXSAT, SSP];
    vec![
        (Kind::Register, names([VXCSR])),
        (Kind::Dwarf, names(groups)),
        (Kind::Dwarf, names(csrs)),
        (Kind::Encoding, names(csrs)),
        (Kind::Encoding, names([VLENB])),
        (Kind::Constant, names([DUMMY_REG_PAIR_WITH_X0, X0_Pair])),
        (Kind::Overlap, names([FCSR, FFLAGS, FRM])),
    ]
}

#[test]
fn differs_from_llvm_only_in_the_csrs_the_numbers_of_groups_and_the_zero_pair() {
    checks::assert_pinned(&differences::<RiscV>(&Facts::of("riscv"), options()), &departures());
    assert_eq!(Reg::from_dwarf(104), Some(Reg::V8));
}

/// LLVM reserves the fields of `fcsr`, and does not know that it overlaps them.
pub fn with_fcsr_reserved(mut facts: Facts) -> Facts {
    facts.reserved.extend(facts.registers.iter().position(|reg| reg.name == "FCSR"));
    facts
}

#[test]
fn callee_saved_and_reserved_registers_are_llvms() {
    let facts = Facts::of("riscv");
    for (convention, name) in
        [(Convention::Base, "CSR_ILP32D_LP64D"), (Convention::Vector, "CSR_ILP32D_LP64D_V")]
    {
        let mode = Mode::DEFAULT.with_convention(convention);
        checks::assert_preserves(&facts, name, Set::CalleeSaved.members_in(mode));
    }
    let facts = with_fcsr_reserved(facts);
    // LLVM has only the fields of `vcsr`.
    let theirs = facts.regs(&facts.reserved).into_iter().chain([Reg::VXCSR]);
    assert_eq!(UnitSet::from(Set::Reserved.members()).overlapping_regs(), theirs.collect());
}

#[test]
fn indices_compose() {
    checks::assert_indices_compose::<RiscV>();
}

#[test]
fn a_group_and_the_segment_tuple_with_its_storage_are_twins() {
    let group = Reg::V8M2;
    let tuple = Reg::V8_V9;
    assert!(group != tuple && group.units().eq(tuple.units()));
    assert!(!group.has_sub_reg(tuple) && !tuple.has_sub_reg(group));
    assert_eq!(Reg::V8M4.sub_reg_index(group), Some(SubIdx::sub_vrm2_0));
    assert_eq!(Reg::V8M4.sub_reg_index(tuple), Some(SubIdx::sub_vrm1_0_sub_vrm1_1));
}

#[test]
fn numeric_names_are_the_encodings() {
    let numeric = Mode::DEFAULT.with_naming(Naming::Numeric);
    for (letter, classes) in [
        ('x', [Class::GPR, Class::GPRF32, Class::GPRF16, Class::GPRPair]),
        ('f', [Class::FPR16, Class::FPR32, Class::FPR64, Class::FPR128]),
        ('v', [Class::VR, Class::VRM8, Class::VRN3M1, Class::VRN2M4]),
    ] {
        for (class, reg) in classes.iter().flat_map(|it| it.members().iter().map(|reg| (*it, *reg)))
        {
            let text = format!("{letter}{}", reg.encoding().unwrap());
            assert_eq!(reg.display_in(numeric).to_string(), text);
            assert_eq!(class.parse(&text), Ok(reg));
            assert_eq!(class.parse(&reg.to_string()), Ok(reg));
        }
    }
}

#[test]
fn a_shared_spelling_gives_the_usual_view() {
    checks::assert_parses(&[
        ("zero", Reg::X0),
        ("fp", Reg::X8),
        ("x10", Reg::X10),
        ("fa0", Reg::F10_D),
        ("f31", Reg::F31_D),
        ("v8", Reg::V8),
    ]);
}
