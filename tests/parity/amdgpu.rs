use crate::checks::{self, names};
use crate::compare::{Kind, Options, assert_spellings_parse, differences};
use crate::facts::Facts;
use regdef::existence::exists_in;
use regdef_targets::amdgpu::Generation::{self, *};
use regdef_targets::amdgpu::{Amdgpu, Class, Flags, Function, Mode, Reg, Set, Subtarget};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

static FACTS: LazyLock<Facts> = LazyLock::new(|| Facts::of("amdgpu"));

/// The bits of LLVM's encodings that are not its own flags.
const INDEX_MASK: u32 = 0x3ff;

/// What LLVM adds to the name of a register's copy, and the generations that the copy stands for.
/// Where a register has two copies for a generation, the later row wins.
const COPIES: [(&str, &[Generation]); 5] = [
    ("_vi", &[GFX6, GFX7, GFX8, GFX9, GFX908, GFX90A]),
    ("_ci", &[GFX7]),
    ("_gfx9plus", &[GFX9, GFX908, GFX90A, GFX10, GFX11, GFX12, GFX1250]),
    ("_gfxpre11", &[GFX6, GFX7, GFX8, GFX9, GFX908, GFX90A, GFX10]),
    ("_gfx11plus", &[GFX11, GFX12, GFX1250]),
];

fn is_copy(name: &str) -> bool {
    COPIES.iter().any(|(suffix, _)| name.contains(suffix))
}

fn mode(generation: Generation) -> Mode {
    Mode::DEFAULT.with_generation(generation)
}

/// An odd tuple where they must be even, and a half that gfx1250's moves do not reach.
fn is_unordered(class: Class, reg: Reg, mode: Mode) -> bool {
    let is_vector = ["VReg_", "AReg_", "AV_"].iter().any(|it| format!("{class:?}").starts_with(it));
    let is_odd =
        is_vector && reg.bits() > 32 && reg.encoding_in(mode).is_some_and(|it| it % 2 == 1);
    match mode.generation() {
        GFX90A => is_odd,
        GFX1250 => is_odd || class == Class::VGPR_16 && !Class::VGPR_16_Lo128.contains(reg),
        _ => false,
    }
}

#[test]
fn has_llvms_registers_and_classes() {
    let options = Options {
        mode: mode(GFX90A),
        further_modes: vec![mode(GFX908), mode(GFX1250)],
        encoding_mask: INDEX_MASK,
        is_left_out: is_copy,
        is_unordered,
    };
    let mut found = differences::<Amdgpu>(&FACTS, options);
    // No one generation has every register, so the next test compares encodings.
    found.retain(|difference| difference.kind != Kind::Encoding);
    checks::assert_pinned(
        &found,
        &[
            (Kind::Dwarf, names([Reg::VCC, Reg::EXEC_LO])),
            (Kind::Dwarf, (256..512).map(|n| format!("VGPR{n}")).collect()),
            (Kind::Constant, names([Reg::SGPR_NULL128, Reg::SGPR_NULL256])),
            (Kind::Overlap, names([Reg::SCC, Reg::SRC_SCC, Reg::SRC_SCC_LO16])),
        ],
    );
    assert_eq!(Reg::count(), 20_699);
}

#[test]
fn encodings_are_llvms_in_every_generation() {
    // LLVM's encoding of each register in each generation: that of its copy, if it has any.
    let mut expected: BTreeMap<Reg, BTreeMap<Generation, u32>> = BTreeMap::new();
    let real = || FACTS.registers.iter().filter(|reg| !reg.artificial);
    for (suffix, generations) in COPIES {
        for copy in real().filter(|reg| reg.name.contains(suffix)) {
            let reg = Reg::from_name(&copy.name.replace(suffix, "")).unwrap();
            let codes = generations.iter().map(|each| (*each, copy.encoding & INDEX_MASK));
            expected.entry(reg).or_default().extend(codes);
        }
    }

    // A copy has no encoding here only where the hardware lacks the register.
    for (reg, generation) in expected.iter().flat_map(|(reg, by)| by.keys().map(|at| (*reg, *at))) {
        let trap_temporaries = [Reg::TTMP12_TTMP13, Reg::TTMP14_TTMP15];
        let is_lacking = reg.overlaps(Reg::FLAT_SCR) && generation == GFX6
            || reg.overlaps(Reg::SGPR_NULL) && generation < GFX10
            || trap_temporaries.iter().any(|pair| pair.overlaps(reg)) && generation < GFX9;
        assert_eq!(reg.encoding_in(mode(generation)).is_none(), is_lacking, "{reg:?}");
    }

    let mut never_encoded = Vec::new();
    for theirs in real().filter(|reg| !is_copy(&reg.name)) {
        let reg = Reg::from_name(&theirs.name).unwrap();
        // LLVM has no copies of some tuples, and encodes them as the register that they start with.
        let stand_in = match reg {
            _ if expected.contains_key(&reg) => reg,
            Reg::SGPR_NULL128 | Reg::SGPR_NULL256 => Reg::SGPR_NULL,
            _ => reg.parts().next().map_or(reg, |(_, lowest)| lowest),
        };
        let encodings =
            Generation::all().iter().filter_map(|each| Some((each, reg.encoding_in(mode(*each))?)));
        if encodings.clone().next().is_none() {
            never_encoded.push(theirs.name.as_str());
        }
        for (generation, ours) in encodings {
            let llvm = match expected.get(&stand_in) {
                Some(by_generation) => by_generation.get(generation).copied(),
                None => Some(theirs.encoding & INDEX_MASK),
            };
            assert_eq!(Some(ours), llvm, "{reg:?} in {generation:?}");
        }
    }
    never_encoded.sort();
    let unnamed = "ASYNCcnt FP_REG MODE PRIVATE_RSRC_REG SCC SGPR_NULL_HI SGPR_NULL_HI_LO16 SP_REG \
                   TENSORcnt";
    assert_eq!(never_encoded.join(" "), unnamed);
}

#[test]
fn leaves_out_only_copies_artificial_registers_and_empty_classes() {
    let is_half = |name: &str| name.ends_with("_HI16");
    let artificial = FACTS.registers.iter().filter(|reg| reg.artificial && !is_half(&reg.name));
    assert_eq!(artificial.map(|reg| &reg.name).collect::<Vec<_>>(), ["LDS_DIRECT", "PC_REG"]);

    let declared = FACTS.classes.iter().filter(|class| !class.is_inferred());
    let missing = declared.map(|class| &class.name).filter(|name| Class::from_name(name).is_none());
    assert_eq!(missing.collect::<Vec<_>>(), ["VReg_1", "SGPR_HI16"]);
}

#[test]
fn flags_say_what_llvms_say() {
    let mut differing = Vec::new();
    for theirs in FACTS.classes.iter().filter(|class| !class.is_inferred()) {
        let Some(class) = Class::from_name(&theirs.name) else { continue };
        // LLVM has the alignment in registers, and a bit for each kind that some member is of.
        let some = class.members().iter().fold(Flags::empty(), |all, reg| all | reg.flags());
        let bit = |flag, value| if some.contains(flag) { value } else { 0 };
        let alignment = if class.flags().contains(Flags::ALIGN2) { 2 } else { 1 };
        if alignment + bit(Flags::VGPR, 4) + bit(Flags::AGPR, 8) + bit(Flags::SGPR, 16)
            != theirs.flags
        {
            differing.push(class);
        }
    }
    // LLVM does not mark these as holding scalar registers, though they do.
    assert_eq!(differing, [Class::VS_16, Class::VS_16_Lo128]);
}

#[test]
fn base_classes_are_llvms() {
    for theirs in &FACTS.registers {
        let (Some(reg), Some(class)) = (Reg::from_name(&theirs.name), theirs.base_class) else {
            continue;
        };
        assert_eq!(reg.base_class(), Class::from_name(&FACTS.classes[class].name), "{reg:?}");
    }
}

#[test]
fn callee_saved_registers_are_llvms() {
    for (convention, set, generation) in [
        ("CSR_AMDGPU", Set::CalleeSaved, GFX908),
        ("CSR_AMDGPU_GFX90AInsts", Set::CalleeSaved, GFX90A),
        ("CSR_AMDGPU_SI_Gfx", Set::CalleeSavedGfx, GFX11),
        ("CSR_AMDGPU_SI_Gfx_GFX90AInsts", Set::CalleeSavedGfx, GFX90A),
        ("CSR_AMDGPU_CS_ChainPreserve", Set::CalleeSavedChain, GFX12),
    ] {
        // LLVM's masks also hold the halves and tuples, and every constant.
        let theirs = FACTS.regs::<Reg>(&FACTS.preserved[convention]).into_iter();
        assert_eq!(
            set.members_in(mode(generation)).iter().copied().collect::<BTreeSet<_>>(),
            theirs
                .filter(|reg| reg.bits() == 32 && !reg.is_constant())
                .filter(|reg| exists_in(*reg, mode(generation)))
                .collect(),
            "{convention}"
        );
    }
}

#[test]
fn reserved_registers_are_llvms() {
    // The facts are those of an empty function with no attributes, on gfx90a.
    let mut function = Function::callable(4);
    function.uses_agprs = true;
    let ours = "gfx90a".parse::<Subtarget>().unwrap().reserved(function).unwrap();
    let theirs: BTreeSet<Reg> = FACTS.regs(&FACTS.reserved).into_iter().collect();
    let differing = Reg::all().iter().filter(|reg| ours.contains(**reg) != theirs.contains(reg));
    assert_eq!(differing.collect::<Vec<_>>(), Vec::<&Reg>::new());
}

#[test]
fn spellings_parse_back() {
    assert_spellings_parse::<Amdgpu>();
}
