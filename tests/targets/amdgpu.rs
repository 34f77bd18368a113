use crate::probes::{assert_shares, names, reset, writable};
use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef_targets::amdgpu::Generation::{self, *};
use regdef_targets::amdgpu::{Class, Mode, Reg, Subtarget, Wave};

/// Knows nothing of AMDGPU.
fn count<C: RegisterClass>(class: C, mode: <C::File as RegisterFile>::Mode) -> usize {
    class.order_in(mode).len()
}

fn gfx900() -> Mode {
    "gfx900".parse::<Subtarget>().unwrap().mode()
}

#[test]
fn generic_code_finds_256_vgprs_and_no_agprs_on_gfx900() {
    assert_eq!([Class::VGPR_32, Class::AGPR_32].map(|class| count(class, gfx900())), [256, 0]);
    assert_eq!(Class::AV_64.order_in(gfx900()).last(), Some(&Reg::VGPR254_VGPR255));
}

#[test]
fn each_generation_has_its_own_number_of_each_kind() {
    for &generation in Generation::all() {
        let expected = match generation {
            GFX6 | GFX7 => [104, 12, 256, 0],
            GFX8 => [102, 12, 256, 0],
            GFX9 => [102, 16, 256, 0],
            GFX908 | GFX90A => [102, 16, 256, 256],
            GFX10 | GFX11 | GFX12 => [106, 16, 256, 0],
            GFX1250 => [106, 16, 1024, 0],
            _ => panic!("{generation:?} needs a row here"),
        };
        for &wave in Wave::all() {
            let mode = Mode::DEFAULT.with_generation(generation).with_wave(wave);
            let kinds = [Class::SGPR_32, Class::TTMP_32, Class::VGPR_32, Class::AGPR_32];
            assert_eq!(kinds.map(|class| count(class, mode)), expected, "{mode:?}");
        }
    }
}

#[test]
fn a_register_exists_where_it_has_an_encoding_unless_no_operand_names_it() {
    let everywhere = "SCC MODE FP_REG SP_REG PRIVATE_RSRC_REG";
    for &generation in Generation::all() {
        let mode = Mode::DEFAULT.with_generation(generation);
        let differs = |reg: &Reg| exists_in(*reg, mode) != reg.encoding_in(mode).is_some();
        let expected = match generation {
            GFX1250 => "SGPR_NULL_HI_LO16 SGPR_NULL_HI SCC MODE ASYNCcnt TENSORcnt FP_REG SP_REG \
                        PRIVATE_RSRC_REG"
                .into(),
            GFX10 | GFX11 | GFX12 => format!("SGPR_NULL_HI_LO16 SGPR_NULL_HI {everywhere}"),
            _ => everywhere.into(),
        };
        assert_eq!(names(Reg::all().iter().copied().filter(differs)), expected, "{generation:?}");
    }
}

#[test]
fn src_scc_reads_the_condition_code() {
    assert_shares(Reg::SRC_SCC, 1, Reg::SCC, 1);
    assert_eq!(names(Reg::SCC.aliases()), "SRC_SCC_LO16 SRC_SCC");
}

#[test]
fn conditions_are_one_bit_and_agree_with_masks_of_zero() {
    let conditions = [Reg::SRC_VCCZ, Reg::SRC_EXECZ, Reg::SRC_SCC];
    assert_eq!(conditions.map(writable), [1; 3]);
    assert_eq!([Reg::VCC, Reg::EXEC, Reg::SCC].map(reset), [0; 3]);
    assert_eq!(conditions.map(reset), [1, 1, 0]);
}

#[test]
fn writes_do_not_reach_null_or_what_the_hardware_reports() {
    use Reg::*;
    for reg in [SGPR_NULL64, SGPR_NULL256, SRC_SHARED_BASE, SRC_POPS_EXITING_WAVE_ID] {
        assert_eq!((writable(reg), reset(reg)), (0, 0), "{reg:?}");
    }
    assert_eq!(writable(EXEC), u64::MAX.into());
}
