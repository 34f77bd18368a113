use crate::checks::{self, names};
use crate::compare::{Kind, Options, differences};
use crate::facts::Facts;
use regdef_targets::aarch64::{AArch64, Class, Convention, Mode, Reg, Set, SubIdx};

#[test]
fn differs_from_llvm_only_in_the_places_of_doubles_and_the_numbers_of_special_registers() {
    let found = differences::<AArch64>(&Facts::of("aarch64"), Options::default());
    let vector_lists = Reg::all()
        .iter()
        .copied()
        .filter(|reg| reg.sub_reg(SubIdx::qsub1).is_some() && reg.sub_reg(SubIdx::dsub).is_some());
    checks::assert_pinned(
        &found,
        &[
            (Kind::Register, names([Reg::PSTATE])),
            (Kind::Index, names(vector_lists)),
            (Kind::Dwarf, names([Reg::WZR, Reg::XZR])),
            (Kind::Encoding, names([Reg::NZCV, Reg::FPCR, Reg::FPSR, Reg::FPMR])),
        ],
    );

    // The differing indices are all those of `D` registers.
    let is_of_double = |detail: &str| detail.starts_with("(D");
    assert!(found.iter().all(|it| it.kind != Kind::Index || is_of_double(&it.detail)));
}

/// LLVM calls the second `D` of any list `dsub1`, though it lies at bit 64 of one and 128 of
/// another.
#[test]
fn an_index_of_a_double_is_one_place() {
    assert_eq!(Reg::D0_D1_D2.sub_reg(SubIdx::dsub2), Some(Reg::D2));
    assert_eq!(Reg::Q0_Q1.sub_reg(SubIdx::dsub1), None);
    assert_eq!(Reg::Q0_Q1.sub_reg(SubIdx::dsub2), Some(Reg::D1));
    assert_eq!(SubIdx::qsub1.compose(SubIdx::dsub), Some(SubIdx::dsub2));
}

#[test]
fn callee_saved_and_reserved_registers_are_llvms() {
    let facts = Facts::of("aarch64");
    for (convention, name) in [
        (Convention::Base, "CSR_AArch64_AAPCS"),
        (Convention::Vector, "CSR_AArch64_AAVPCS"),
        (Convention::Scalable, "CSR_AArch64_SVE_AAPCS"),
    ] {
        let mode = Mode::DEFAULT.with_convention(convention);
        checks::assert_preserves(&facts, name, Set::CalleeSaved.members_in(mode));
    }
    checks::assert_reserves(&facts, Set::Reserved.members());
}

#[test]
fn indices_compose() {
    checks::assert_indices_compose::<AArch64>();
}

#[test]
fn exactly_the_sve_and_sme_registers_are_scalable() {
    for reg in Reg::all() {
        let name = format!("{reg:?}");
        let is_scalable =
            name.starts_with(['Z', 'P']) && !["ZT0", "PSTATE"].contains(&&*name) || name == "FFR";
        assert_eq!(reg.is_scalable(), is_scalable, "{name}");
    }
}

#[test]
fn other_spellings_parse() {
    checks::assert_parses(&[
        ("fp", Reg::FP),
        ("X29", Reg::FP),
        ("lr", Reg::LR),
        ("ip0", Reg::X16),
        ("ip1", Reg::X17),
        ("v31", Reg::Q31),
        ("za3.s", Reg::ZAS3),
        ("[z31, z0]", Reg::Z31_Z0),
    ]);
    assert_eq!(Class::ZPR2Strided.parse("[z1, z9]"), Ok(Reg::Z1_Z9));
}
