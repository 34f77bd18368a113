use crate::recorded::subtarget;
use regdef_targets::amdgpu::{Class, Generation, Kind, Mode, Reg, SubIdx};

const KINDS: [Kind; 4] = [Kind::Sgpr, Kind::Vgpr, Kind::Agpr, Kind::Vector];

fn is_odd(reg: Reg) -> bool {
    let index = |generation| reg.encoding_in(Mode::DEFAULT.with_generation(generation));
    let index = index(Generation::GFX1250).or(index(Generation::GFX90A));
    reg.is(Kind::Vector) && reg.bits() > 32 && index.unwrap() % 2 == 1
}

#[test]
fn a_register_is_of_the_kind_that_its_name_says() {
    for &reg in Reg::all() {
        let expected = match &format!("{reg:?}")[..] {
            "MODE" | "ASYNCcnt" | "TENSORcnt" => None,
            name if name.starts_with("VGPR") => Some(Kind::Vgpr),
            name if name.starts_with("AGPR") => Some(Kind::Agpr),
            _ => Some(Kind::Sgpr),
        };
        assert_eq!(reg.kind(), expected, "{reg:?}");
        assert_eq!(reg.is(Kind::Vector), matches!(expected, Some(Kind::Vgpr | Kind::Agpr)));
        assert_eq!(reg.is_even_aligned(), !is_odd(reg), "{reg:?}");
    }
}

#[test]
fn every_class_is_of_the_kinds_of_its_members() {
    for &class in Class::all() {
        let count = |kind| class.members().iter().filter(|reg| reg.is(kind)).count();
        for kind in KINDS {
            assert_eq!(class.has(kind), count(kind) > 0, "{class:?} has {kind:?}");
            assert_eq!(class.is(kind), count(kind) == class.members().len(), "{class:?}");
        }
        assert_eq!(class.kind(), KINDS.into_iter().find(|kind| class.is(*kind)), "{class:?}");
    }
}

#[test]
fn even_aligned_classes_keep_exactly_the_even_members() {
    for &class in Class::all() {
        let mut even: Vec<_> = class.members().iter().filter(|reg| reg.is_even_aligned()).collect();
        assert_eq!(class.is_even_aligned(), even.len() == class.members().len(), "{class:?}");
        let mut kept = Vec::from_iter(class.even_aligned().map_or(&[][..], Class::members));
        even.sort();
        kept.sort();
        assert!(kept == even, "{class:?} gives {:?}", class.even_aligned());
    }
    assert_eq!(Class::AReg_96.even_aligned(), Some(Class::AReg_96_Align2));
    assert_eq!(Class::VS_64.even_aligned(), Some(Class::VS_64_Align2));
}

#[test]
fn each_kind_and_width_has_llvms_class() {
    let name = |class: Option<Class>| format!("{:?}", class.unwrap());
    for bits in (2..=12).chain([16, 32]).map(|size| 32 * size) {
        let scalar = if bits == 64 { "SReg" } else { "SGPR" };
        for (kind, prefix) in KINDS.into_iter().zip([scalar, "VReg", "AReg", "AV"]) {
            assert_eq!(name(Class::of(kind, bits)), format!("{prefix}_{bits}"));
            let suffix = if kind == Kind::Sgpr { "" } else { "_Align2" };
            let aligned = subtarget("gfx90a").class(kind, bits);
            assert_eq!(name(aligned), format!("{prefix}_{bits}{suffix}"));
        }
    }
    let words = [Class::SReg_32, Class::VGPR_32, Class::AGPR_32, Class::AV_32];
    assert_eq!(KINDS.map(|kind| Class::of(kind, 32)), words.map(Some));
    assert_eq!(Class::of(Kind::Vgpr, 16), Some(Class::VGPR_16));
    for bits in [0, 1, 33, 48, 416, 1040, u32::MAX] {
        assert_eq!(KINDS.map(|kind| Class::of(kind, bits)), [None; 4]);
    }
    assert_eq!(subtarget("gfx900").class(Kind::Agpr, 64), None);
    assert_eq!(subtarget("gfx900").class(Kind::Vector, 64), Some(Class::VReg_64));
}

#[test]
fn equivalent_classes_keep_width_and_alignment() {
    assert_eq!(Class::SReg_64_XEXEC.equivalent(Kind::Vgpr), Some(Class::VReg_64));
    assert_eq!(Class::VReg_128_Align2.equivalent(Kind::Agpr), Some(Class::AReg_128_Align2));
    assert_eq!(Class::VReg_128_Align2.equivalent(Kind::Sgpr), Some(Class::SGPR_128));
    assert_eq!(Class::SCC_CLASS.equivalent(Kind::Vgpr), None);
    assert!(subtarget("gfx908").is_properly_aligned(Class::VReg_64));
    assert!(!subtarget("gfx90a").is_properly_aligned(Class::VReg_64));
    assert!(subtarget("gfx90a").is_properly_aligned(Class::SReg_64));
}

#[test]
fn only_whole_vector_classes_grow() {
    let grown = |name, class| subtarget(name).largest_legal_super_class(class);
    assert_eq!(grown("gfx908", Class::VGPR_32), Class::AV_32);
    assert_eq!(grown("gfx90a", Class::AReg_64_Align2), Class::AV_64_Align2);
    assert_eq!(grown("gfx900", Class::VGPR_32), Class::VGPR_32);
    assert_eq!(grown("gfx90a", Class::VGPR_32_Lo128), Class::VGPR_32_Lo128);
    for &class in Class::all() {
        assert!(grown("gfx90a", class).has_sub_class(class), "{class:?}");
    }
}

#[test]
fn a_part_is_compatible_if_it_fits_in_every_member() {
    let quads = Class::VReg_128_Align2;
    let pairs = Class::VReg_64_Align2;
    assert_eq!(quads.compatible_with_part(pairs, SubIdx::sub2_sub3), Some(quads));
    assert_eq!(quads.compatible_with_part(pairs, SubIdx::sub1_sub2), None);
    assert_eq!(Class::VReg_128.compatible_with_part(pairs, SubIdx::sub2_sub3), None);
    assert_eq!(quads.compatible_with_part(Class::VS_32, SubIdx::sub3), Some(quads));
}
