//! A `Copier`'s plans are promised, step for step. Each fingerprint is that of the release's plans.

use crate::dice::Dice;
use regdef::prelude::*;
use regdef::{Copier, Move, UnitSet};
use regdef_targets::{aarch64, amdgpu, arm};

/// Hashes the plans of seeded copies among the first `few` members of `classes`.
fn fingerprint<F: RegisterFile>(movable: &[F::Class], classes: &[F::Class], few: usize) -> u64 {
    let mut dice = Dice(few as u64);
    let mut hash = 0u64;
    let mut add = |text: String| {
        hash = text
            .bytes()
            .fold(hash, |it, byte| (it ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    };
    for _ in 0..250 {
        let moves = Vec::from_iter(dice.some(movable, 80).into_iter().map(Move::within));
        let swaps = dice.some(movable, 25);
        let last = |class: &F::Class| class.members()[class.members().len() - 1 - dice.below(2)];
        let scratch = Vec::from_iter(movable.iter().map(last));
        let scratch = dice.some(&scratch, 50);
        let copier = Copier::<F>::new(&moves).with_swaps(&swaps).with_scratch(&scratch);
        let mut written = UnitSet::<F>::EMPTY;
        let mut copies = Vec::new();
        for _ in 0..1 + dice.below(3 * few) {
            let members = dice.pick(classes).members();
            let [dst, src] = [(); 2].map(|()| dice.pick(&members[..few.min(members.len())]));
            if !written.overlaps(dst) {
                written.insert(dst);
                copies.push((dst, src));
                add(format!("{:?}", copier.copy(dst, src)));
            }
        }
        add(format!("{:?}", copier.parallel_copy(&copies)));
    }
    hash
}

#[test]
fn plans_stay_as_they_were_released() {
    let arm = {
        use arm::Class::*;
        fingerprint::<arm::Arm>(&[QPR, DPR, SPR], &[SPR, DPR, QPR, DTriple, DQuad, DPairSpc], 6)
    };
    let aarch64 = {
        use aarch64::Class::*;
        fingerprint::<aarch64::AArch64>(&[FPR128, FPR64], &[FPR64, FPR128, DDD, QQ, QQQQ], 8)
    };
    let amdgpu = {
        use amdgpu::Class::*;
        let classes = [VGPR_32, VReg_64, VReg_96, VReg_128, VReg_256];
        fingerprint::<amdgpu::Amdgpu>(&[VReg_64_Align2, VGPR_32], &classes, 14)
    };
    assert_eq!(
        [arm, aarch64, amdgpu],
        [15670584440156150118, 15387502538040687939, 7398288990069449494]
    );
}
