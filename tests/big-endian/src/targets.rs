//! The shipped files, of which the large ones are encoded in other ways.

use crate::check;

mod amdgpu {
    use super::check;
    use regdef_targets::amdgpu::{Class, Reg, SubIdx};

    check!(Reg::all()[20_000].id(), 20_000);
    check!(Class::VReg_64.members()[200], Reg::VGPR200_VGPR201);
    check!(Reg::parse_in("v[200:201]", regdef::FileMode::DEFAULT), Ok(Reg::VGPR200_VGPR201));
    check!(Reg::from_name("VGPR200_VGPR201"), Some(Reg::VGPR200_VGPR201));
    check!(Reg::VGPR300_VGPR301.sub_reg(SubIdx::sub1_hi16), Some(Reg::VGPR301_HI16));
    check!(Reg::VGPR300_VGPR301.overlaps(Reg::VGPR301_VGPR302));
    check!(Reg::VGPR5.matching_super_reg(SubIdx::sub1, Class::VReg_64), Some(Reg::VGPR4_VGPR5));
    check!(SubIdx::sub2_sub3.compose(SubIdx::sub1), Some(SubIdx::sub3));
    check!(Class::VReg_128.sub_reg_class(SubIdx::sub2_sub3), Some(Class::VReg_64));
}

mod arm {
    use super::check;
    use regdef_targets::arm::{Class, Reg, SubIdx};

    check!(Class::QPR_8.members(), [Reg::Q0, Reg::Q1, Reg::Q2, Reg::Q3]);
    check!(Reg::Q0_Q1.sub_reg_index(Reg::D1_D2), Some(SubIdx::dsub_1_dsub_2));
    check!(Reg::D1.dwarf(), Some(257));
    check!(Class::QPR.matching_super_class(Class::DPR_8, SubIdx::dsub_1), Some(Class::QPR_8));
}
