use crate::recorded::{for_each_line, reg, subtarget};
use regdef_targets::amdgpu::{Reg, SpillError};

fn lanes(name: &str, text: &str, vgprs: &[Reg], first: u32) -> Result<String, SpillError> {
    let slots = subtarget(name).spill_to_lanes(reg(text), vgprs, first)?;
    let slots = slots.map(|slot| format!("{}>{}.{}", slot.sgpr, slot.vgpr, slot.lane));
    Ok(slots.collect::<Vec<_>>().join(" "))
}

fn scratch(name: &str, text: &str, offset: u32) -> Result<(Option<u32>, String), SpillError> {
    let spill = subtarget(name).spill_to_scratch(reg(text), offset)?;
    let slots = spill.clone().map(|slot| format!("{}@{}", slot.reg, slot.offset));
    Ok((spill.base_increment(), slots.collect::<Vec<_>>().join(" ")))
}

#[test]
fn lanes_run_on_into_the_next_vgpr() {
    let vgprs = [Reg::VGPR9, Reg::VGPR2];
    assert_eq!(lanes("gfx1100", "s[4:6]", &vgprs, 30).unwrap(), "s4>v9.30 s5>v9.31 s6>v2.0");
    assert_eq!(lanes("gfx900", "vcc", &vgprs, 31).unwrap(), "vcc_lo>v9.31 vcc_hi>v9.32");
    assert_eq!(lanes("gfx900", "s7", &vgprs, 127).unwrap(), "s7>v2.63");
}

#[test]
fn impossible_spills_to_lanes_are_refused() {
    let refusal = |text, vgprs: &[Reg], first| lanes("gfx900", text, vgprs, first).unwrap_err();
    let one = [Reg::VGPR0];
    assert_eq!(refusal("s[0:1]", &one, 63), SpillError::OutOfLanes { vgprs_needed: 2 });
    assert!(matches!(refusal("s0", &[], u32::MAX), SpillError::OutOfLanes { .. }));
    for text in ["v0", "exec", "m0", "s0.l", "scc", "src_scc", "src_shared_base", "null"] {
        assert_eq!(refusal(text, &one, 0), SpillError::NotScalar(reg(text)));
    }
    assert_eq!(refusal("s102", &one, 0), SpillError::NoSuchRegister(Reg::SGPR102));
    assert_eq!(refusal("s0", &[Reg::VGPR256], 0), SpillError::NoSuchRegister(Reg::VGPR256));
    assert_eq!(refusal("s0", &[Reg::AGPR0], 0), SpillError::BadLaneRegister(Reg::AGPR0));
    assert_eq!(refusal("s0", &[Reg::VGPR1; 2], 0), SpillError::BadLaneRegister(Reg::VGPR1));
}

#[test]
fn scratch_stores_are_as_wide_as_the_chip_allows() {
    let stores = |name, text| scratch(name, text, 16).unwrap().1;
    assert_eq!(stores("gfx900", "v[1:3]"), "v1@16 v2@20 v3@24");
    assert_eq!(stores("gfx90a", "a[2:3]"), "a2@16 a3@20");
    assert_eq!(stores("gfx1100", "v[1:8]"), "v[1:4]@16 v[5:8]@32");
    assert_eq!(stores("gfx942", "v[1:4]"), "v1@16 v[2:4]@20");
    assert_eq!(stores("gfx1200", "v7"), "v7@16");
}

#[test]
fn an_offset_that_does_not_fit_moves_to_the_base() {
    let spill = |name, offset| scratch(name, "v[0:1]", offset).unwrap();
    assert_eq!(spill("gfx900", 4088), (None, "v0@4088 v1@4092".into()));
    assert_eq!(spill("gfx900", 4092), (Some(4092 * 64), "v0@0 v1@4".into()));
    assert_eq!(spill("gfx1030", 4092), (Some(4092 * 32), "v0@0 v1@4".into()));
    assert_eq!(spill("gfx1100", 4092), (None, "v[0:1]@4092".into()));
    assert_eq!(spill("gfx1100", 4096), (Some(4096), "v[0:1]@0".into()));
    assert_eq!(spill("gfx1200", 4096), (None, "v[0:1]@4096".into()));
}

#[test]
fn the_largest_offset_is_llvm_mcs() {
    for_each_line("offsets", |subtarget, line| {
        let (way, largest) = line.split_once(' ').unwrap();
        if (way == "flat") == subtarget.has_architected_scratch() {
            assert_eq!(Ok(subtarget.max_scratch_offset()), largest.parse(), "{subtarget:?}");
        }
    });
}

#[test]
fn a_slot_may_end_at_llcs_frame_limit_and_no_later() {
    for_each_line("frames", |subtarget, line| {
        let limit: u32 = line.parse().unwrap();
        for vgprs in [Reg::VGPR0, Reg::VGPR0_VGPR1_VGPR2_VGPR3_VGPR4] {
            let last = limit - vgprs.bits() / 8;
            assert!(subtarget.spill_to_scratch(vgprs, last).is_ok(), "{vgprs} on {subtarget:?}");
            let offset = last + 4;
            let refusal = subtarget.spill_to_scratch(vgprs, offset).unwrap_err();
            assert_eq!(refusal, SpillError::BeyondFrame { offset, limit }, "{subtarget:?}");
        }
    });
}

#[test]
fn a_slot_beyond_the_frame_is_told_the_limit() {
    assert_eq!(
        scratch("gfx900", "v0", 1_000_000).unwrap_err().to_string(),
        "the slot at offset 1000000 ends beyond a frame's limit, 131056 bytes"
    );
}

#[test]
fn impossible_spills_to_scratch_are_refused() {
    let refusal = |name, text, offset| scratch(name, text, offset).unwrap_err();
    assert_eq!(refusal("gfx900", "s0", 0), SpillError::NotVector(Reg::SGPR0));
    assert_eq!(refusal("gfx1100", "v0.h", 0), SpillError::NotVector(Reg::VGPR0_HI16));
    assert_eq!(refusal("gfx900", "a0", 0), SpillError::NoSuchRegister(Reg::AGPR0));
    assert_eq!(refusal("gfx908", "a0", 0), SpillError::NeedsVgpr(Reg::AGPR0));
    assert_eq!(refusal("gfx900", "v0", 1 << 26), SpillError::OffsetTooLarge(1 << 26));
    assert_eq!(refusal("gfx1200", "v0", !3), SpillError::OffsetTooLarge(!3));
    assert_eq!(refusal("gfx900", "v0", 6), SpillError::MisalignedOffset(6));
}
