//! Sets of registers and of storage, and what they mean as reserved, preserved or taken.

use crate::dice::Dice;
use crate::{bit_units, support};
use proptest::prelude::*;
use regdef::prelude::*;
use regdef::roles::Role;
use regdef::{RegSet, UnitSet};
use regdef_compiler::runtime::Loaded;
use regdef_targets::{amdgpu, arm};
use std::collections::BTreeSet;

regdef::register_file! {
    #[allow(tuple_in_no_class)]
    pub struct Toy;

    index low { bits = 32, offset = 0 }
    index long[0..2] { bits = 64, offset = 64 * n }
    index byte[0..70] { bits = 8, offset = 8 * n }

    reg W[0..4] { bits = 32 }
    reg X[0..4] { bits = 64, parts(low = W[n]) }
    tuple Pairs { of = X, size = 2, stride = 2, index = long }
    reg WZR { bits = 32 }
    reg XZR { bits = 64, parts(low = WZR), constant }
    reg MODE { bits = 32, aliases = ROUNDING }
    reg ROUNDING { bits = 2 }
    // Too many units for one mask.
    reg B[0..72] { bits = 8 }
    tuple Blocks { of = B, size = 70, index = byte, name = "BLOCK{n}" }

    class Block { regs = Blocks }
}

#[test]
fn a_reserved_register_makes_exactly_what_overlaps_it_unusable() {
    let unusable = UnitSet::from([Reg::X1]).overlapping_regs();
    assert_eq!(unusable, RegSet::from([Reg::W1, Reg::X1, Reg::X0_X1]));
}

#[test]
fn a_call_clobbers_what_it_preserves_only_partly() {
    let clobbered = UnitSet::from([Reg::W0, Reg::X1, Reg::X2, Reg::X3, Reg::MODE]).clobbered_regs();
    let kept = [Reg::W0, Reg::W1, Reg::W2, Reg::W3, Reg::X1, Reg::X2, Reg::X3, Reg::X2_X3];
    let constant = RegSet::from([Reg::WZR, Reg::XZR]);
    assert_eq!(!clobbered, RegSet::from(kept) | constant | RegSet::from([Reg::MODE]));
}

#[test]
fn debug_names_the_members() {
    assert_eq!(format!("{:?}", RegSet::from([Reg::X1, Reg::W0])), "{W0, X1}");
    let units = UnitSet::from([Reg::X1, Reg::W0, Reg::ROUNDING]);
    assert_eq!(format!("{units:?}"), "{W0, W1, rest of X1, ROUNDING, MODE/ROUNDING}");
}

#[test]
fn the_first_free_register_follows_the_order_of_the_mode() {
    use arm::{Class, Isa, Mode, Reg};
    const FIRST: Option<Reg> = Class::GPR.first_free(&UnitSet::EMPTY);
    assert_eq!(FIRST, Some(Reg::LR));
    let thumb = Mode::DEFAULT.with_isa(Isa::Thumb1);
    assert_eq!(Class::GPR.first_free_in(&UnitSet::from([Reg::R0_R1]), thumb), Some(Reg::R2));
    assert_eq!(Class::GPR.first_free_in(&UnitSet::from(Class::tGPR.members()), thumb), None);
}

#[test]
fn units_of_another_file_are_left_out() {
    assert_eq!(UnitSet::<amdgpu::Amdgpu>::all().iter().collect::<UnitSet<Toy>>(), UnitSet::all());
}

/// Holds two random sets of each kind against `BTreeSet`s.
fn check<F: RegisterFile>(dice: &mut Dice, percent: usize) {
    let all = F::Reg::all();
    let [ours, theirs] = [(); 2].map(|()| dice.some(all, percent));
    let a = RegSet::<F>::from(&ours[..]);
    let b = RegSet::<F>::from(&theirs[..]);
    let [plain_a, plain_b] = [&ours, &theirs].map(|regs| BTreeSet::from_iter(regs.iter().copied()));
    assert!((a | b).iter().eq(&plain_a | &plain_b) && (a & b).iter().eq(&plain_a & &plain_b));
    assert!((a - b).iter().eq(&plain_a - &plain_b) && (a ^ b).iter().eq(&plain_a ^ &plain_b));
    assert_eq!((a.iter().len(), (!a).count()), (ours.len(), all.len() - ours.len()));
    let mut changed = a;
    let reg = dice.pick(all);
    assert_eq!(changed.insert(reg), !plain_a.contains(&reg));
    assert!(changed.contains(reg) && changed.remove(reg) && !changed.remove(reg));

    let mut set = a.units();
    let mut units: BTreeSet<_> = ours.iter().flat_map(|reg| reg.units()).collect();
    for reg in theirs.iter().step_by(3) {
        set.remove(*reg);
        reg.units().for_each(|unit| _ = units.remove(&unit));
    }
    assert!(set.iter().eq(units.iter().copied()));
    assert_eq!(set.iter().collect::<UnitSet<F>>(), set);

    let ids = BTreeSet::from_iter(units.iter().map(|unit| unit.id()));
    let constant = all.iter().filter(|reg| reg.is_constant()).flat_map(|reg| bit_units::<F>(*reg));
    let return_address = Role::ReturnAddress.reg::<F::Reg>().map(bit_units::<F>);
    let kept = &(&ids | &constant.collect()) - &return_address.unwrap_or_default();
    let overlaps = |reg: F::Reg| reg.units().any(|unit| units.contains(&unit));
    let found = [set.overlapping_regs(), set.covered_regs(), set.clobbered_regs()];
    for &reg in all.iter().step_by(all.len().div_ceil(3000)) {
        let bits = bit_units::<F>(reg);
        let expected = [overlaps(reg), bits.is_subset(&ids), !bits.is_subset(&kept)];
        assert_eq!(found.each_ref().map(|regs| regs.contains(reg)), expected, "{reg:?}");
    }
    for _ in 0..20 {
        let class = dice.pick(F::Class::all());
        let mode = dice.pick(F::Mode::all());
        let free =
            Vec::from_iter(class.order_in(mode).iter().copied().filter(|reg| !overlaps(*reg)));
        assert_eq!(Vec::from_iter(class.free_regs_in(&set, mode)), free);
        assert_eq!(class.free_regs_in(&set, mode).next_back(), free.last().copied());
        assert_eq!(class.first_free_in(&set, mode), free.first().copied());
    }
}

#[test]
fn sets_of_fixed_files_agree_with_plain_sets() {
    let mut dice = Dice(5);
    for percent in [0, 1, 2, 3, 10, 100] {
        check::<Toy>(&mut dice, percent);
        check::<arm::Arm>(&mut dice, percent);
    }
    check::<amdgpu::Amdgpu>(&mut dice, 1);
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn sets_of_random_files_agree_with_plain_sets(file in support::machine::file(), seed: u64) {
        support::load(&file.block());
        check::<Loaded>(&mut Dice(seed), 15);
    }
}

#[test]
fn first_free_skips_nothing_that_is_free() {
    use regdef_targets::amdgpu::{Amdgpu, Class::*};
    let mut dice = Dice(5);
    for class in [VGPR_16, VGPR_32, VReg_96, VReg_128_Align2, VReg_1024, AV_64, SReg_32, SGPR_64] {
        for percent in [0, 1, 3, 10, 30, 60] {
            let halves = dice.some(VGPR_16.members(), percent);
            let others = (0..dice.below(3)).map(|_| dice.pick(class.members()));
            let taken = !UnitSet::<Amdgpu>::from_iter(halves.into_iter().chain(others));
            let expected = class.order().iter().copied().find(|reg| !taken.overlaps(*reg));
            assert_eq!(class.first_free(&taken), expected, "{class:?}");
        }
    }
}
