use crate::recorded::reg;
use regdef_targets::amdgpu::{Class, Reg, SubIdx};

#[test]
fn channels_and_indices_convert_both_ways() {
    for &idx in SubIdx::all().iter().filter(|idx| idx.bits() >= 32) {
        let channels = idx.channels().unwrap();
        assert_eq!(SubIdx::from_channels(channels.start, channels.len() as u32), Some(idx));
    }
    assert_eq!(SubIdx::from_channels(2, 2), Some(SubIdx::sub2_sub3));
    assert_eq!(SubIdx::sub3_hi16.channels(), Some(3..4));
    for (channel, count) in [(32, 1), (0, 0), (0, 13), (1 << 27, 1), (0, (1 << 27) + 1)] {
        assert_eq!(SubIdx::from_channels(channel, count), None);
    }
    assert_eq!(reg("v[4:7]").channel(3), Some(Reg::VGPR7));
    assert_eq!([0, 1].map(|channel| Reg::M0.channel(channel)), [Some(Reg::M0), None]);
    assert_eq!(reg("v4.l").channel(0), None);
}

#[test]
fn each_half_knows_its_whole() {
    for &reg in Reg::all() {
        let name = format!("{reg:?}");
        let whole = name.strip_suffix("_LO16").or(name.strip_suffix("_HI16"));
        assert_eq!(reg.whole_of_half(), whole.and_then(Reg::from_name), "{name}");
        assert_eq!(reg.is_high_half(), name.ends_with("_HI16"), "{name}");
    }
}

#[test]
fn equal_parts_tile_every_member() {
    for &class in Class::all().iter().filter(|class| !class.is_inferred()) {
        for bits in [16, 32, 64, 96, 128, 512] {
            let Some(parts) = class.equal_parts(bits) else { continue };
            let offsets =
                (0..class.bits()).step_by(bits as usize).map(|offset| (Some(offset), bits));
            assert!(parts.clone().map(|idx| (idx.offset(), idx.bits())).eq(offsets));
            for idx in parts {
                assert!(class.members().iter().all(|reg| reg.sub_reg(idx).is_some()), "{class:?}");
            }
        }
    }
    let parts = |class: Class, bits| class.equal_parts(bits).map(Vec::from_iter);
    assert_eq!(parts(Class::SGPR_128, 64), Some(vec![SubIdx::sub0_sub1, SubIdx::sub2_sub3]));
    assert_eq!(parts(Class::VGPR_32, 16), Some(vec![SubIdx::lo16, SubIdx::hi16]));
    assert_eq!(parts(Class::VReg_192, 96).map(|parts| parts.len()), Some(2));
    assert_eq!(parts(Class::SGPR_192, 96), None);
    for bits in [0, 1, 64, 96, 128, u32::MAX] {
        assert_eq!(parts(Class::VReg_96, bits), None);
    }
}
