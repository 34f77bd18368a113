//! Holds splits against a search of every set of pieces, and spills by them.

use crate::cost::Cost;
use crate::dice::Dice;
use crate::{addresses, bit_units, declared_classes, family, support};
use proptest::prelude::*;
use regdef::prelude::*;
use regdef::{LaneMask, SplitError, State, split, split_lanes};
use regdef_compiler::runtime::Loaded;
use regdef_targets::{amdgpu, arm};
use std::collections::{BTreeSet, HashMap};

regdef::register_file! {
    #[allow(tuple_in_no_class)]
    pub struct Toy;

    index sub[0..6] { bits = 32, offset = 32 * n }
    index fixed { bits = 32, offset = 0 }
    index zsub[0..2] { bits = 32, offset = 32 * n, scalable }
    index field[0..3] { bits = 4, offset = 4 * n }

    reg V[0..6] { bits = 32 }
    for size in [2, 3, 4, 6] {
        tuple V~x~size { of = V, size = size, prefix = "v", index = sub }
        class Any~size { regs = V~x~size }
    }
    class Single { regs = V }
    class Even2 { regs = Vx2.step_by(2) }

    reg Q[0..2] { bits = 32 }
    reg Z[0..2] { parts(fixed = Q[n]), scalable }
    tuple Zs { of = Z, size = 2, index = zsub }
    class Fixed { regs = Q }
    class Scalable { regs = Z }

    reg F[0..3] { bits = 4 }
    reg FLAGS { parts(field0 = F0, field1 = F1, field2 = F2) }
    class Field { regs = F }
}

fn text<F: RegisterFile>(pieces: Result<regdef::iter::Pieces<F>, SplitError<F>>) -> String {
    let pieces = pieces.map(|pieces| pieces.map(|piece| format!("{}@{}", piece.reg, piece.offset)));
    pieces.map_or_else(|error| error.to_string(), |pieces| Vec::from_iter(pieces).join(" "))
}

#[test]
fn wide_pieces_start_only_where_their_class_lets_them() {
    let pieces = split(Reg::V1_V2_V3_V4, &[Class::Even2, Class::Single]).unwrap();
    assert_eq!((pieces.is_image(), pieces.slot_bytes()), (true, 16));
    assert_eq!(
        Vec::from_iter(pieces.map(|piece| (piece.reg, piece.idx, piece.class, piece.offset))),
        [
            (Reg::V1, Some(SubIdx::sub0), Class::Single, 0),
            (Reg::V2_V3, Some(SubIdx::sub1_sub2), Class::Even2, 4),
            (Reg::V4, Some(SubIdx::sub3), Class::Single, 12),
        ]
    );
}

#[test]
fn the_widest_piece_first_is_not_always_the_fewest() {
    let pieces = split(Reg::V0_V1_V2_V3_V4_V5, &[Class::Any4, Class::Any3, Class::Single]);
    assert_eq!(text(pieces), "v[0:2]@0 v[3:5]@12");
}

#[test]
fn live_lanes_keep_their_place_in_the_slot() {
    let reg = Reg::V0_V1_V2_V3;
    let classes = [Class::Any4, Class::Any2, Class::Single];
    let live = !SubIdx::sub1.lanes();
    assert_eq!(text(split_lanes(reg, live, &classes)), "v0@0 v[2:3]@8");
    assert_eq!(split_lanes(reg, LaneMask::EMPTY, &classes).unwrap().len(), 0);
    assert_eq!(split_lanes(reg, LaneMask::all(), &classes).unwrap().next().unwrap().idx, None);
}

#[test]
fn a_fixed_part_does_not_cover_a_scalable_register() {
    let error = split(Reg::Z0_Z1, &[Class::Fixed]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot split `z0_z1`: no piece of the given classes fits `z0_z1`"
    );
    let both = [Class::Fixed, Class::Scalable];
    assert_eq!(text(split(Reg::Z0_Z1, &both)), "z0@0 z1@4");
    let live = SubIdx::fixed.lanes() | SubIdx::zsub1.lanes();
    assert_eq!(text(split_lanes(Reg::Z0_Z1, live, &both)), "q0@0 z1@4");
    let only_hidden = Reg::Z0.lanes() - SubIdx::fixed.lanes();
    let error = split_lanes(Reg::Z0, only_hidden, &both).unwrap_err();
    assert_eq!(error, SplitError::NoPiece { reg: Reg::Z0, part: Reg::Z0 });
}

#[test]
fn an_error_says_what_does_not_fit() {
    assert_eq!(
        text(split(Reg::V1_V2_V3, &[Class::Even2])),
        "cannot split `v[1:3]`: no piece of the given classes fits `v1`"
    );
    assert_eq!(
        text(split(Reg::V1_V2_V3, &[Class::Any2])),
        "cannot split `v[1:3]`: the pieces that it needs overlap"
    );
}

#[test]
fn spaced_tuples_pack() {
    use arm::{Class, Reg};
    assert_eq!(text(split(Reg::D1_D3_D5, &[Class::DPR])), "d1@0 d3@8 d5@16");
    assert_eq!(text(split(Reg::D1_D3_D5, &[Class::DPR, Class::DPairSpc])), "d1_d3@0 d5@16");
}

#[test]
fn pieces_that_are_no_run_of_bytes_lie_end_to_end() {
    let scattered = split(arm::Reg::Q0_Q1, &[arm::Class::DPairSpc, arm::Class::DPR]);
    assert!(!scattered.as_ref().unwrap().is_image());
    assert_eq!(text(scattered), "d0_d2@0 d1_d3@16");
    let nibbles = split(Reg::FLAGS, &[Class::Field]).unwrap();
    assert_eq!((nibbles.is_image(), nibbles.slot_bytes()), (false, 3));
}

#[test]
fn a_hopeless_search_ends() {
    // Pairs can never make up an odd number of registers, but there are too many ways to try.
    regdef::register_file! {
        #[allow(tuple_in_no_class)]
        struct Tangle;
        index sub[0..41] { bits = 8, offset = 8 * n }
        reg R[0..41] { bits = 8 }
        tuple Whole { of = R, size = 41, index = sub, name = "ALL" }
        for gap in 1..=4 { tuple P~gap { of = R, size = 2, spacing = gap, index = sub } }
        class Pair { regs = P1 | P2 | P3 | P4 }
    }
    let error = split(Reg::ALL, &[Class::Pair]).unwrap_err();
    assert_eq!(error, SplitError::TooIrregular { reg: Reg::ALL });
}

/// A register that may be a piece.
struct Usable {
    units: u128,
    cost: Cost,
}

/// The cheapest of `pieces` that are exactly the units `left`.
fn cheapest(
    left: u128,
    pieces: &[Usable],
    known: &mut HashMap<u128, Option<Cost>>,
) -> Option<Cost> {
    if left == 0 {
        return Some(Cost::default());
    }
    if !known.contains_key(&left) {
        let lowest = 1 << left.trailing_zeros();
        let fitting = pieces.iter().filter(|it| it.units & lowest != 0 && it.units & !left == 0);
        let costs =
            fitting.filter_map(|it| Some(it.cost + cheapest(left - it.units, pieces, known)?));
        let cost = costs.min();
        known.insert(left, cost);
    }
    known[&left]
}

/// Splits all of `reg`, or some of its parts.
fn check<F: RegisterFile>(dice: &mut Dice, reg: F::Reg, classes: &[F::Class]) {
    let subs = Vec::from_iter(reg.sub_regs());
    let (result, live) = if subs.is_empty() || dice.chance(50) {
        (split(reg, classes), vec![reg])
    } else {
        let picked = Vec::from_iter((0..=dice.below(3)).map(|_| dice.pick(&subs)));
        let lanes = picked.iter().fold(LaneMask::EMPTY, |lanes, (idx, _)| lanes | idx.lanes());
        (split_lanes(reg, lanes, classes), picked.iter().map(|(_, sub)| *sub).collect())
    };
    let context = format!("{live:?} of {reg:?} into {classes:?}: {result:?}");

    let units = Vec::from_iter(bit_units::<F>(reg));
    let mask = |part: F::Reg| -> u128 {
        bit_units::<F>(part).iter().map(|unit| 1 << units.binary_search(unit).unwrap()).sum()
    };
    let wanted = live.iter().fold(0, |wanted, part| wanted | mask(*part));
    let class_of = |piece: F::Reg| {
        let holders = classes.iter().filter(|class| class.contains(piece));
        holders.min_by_key(|class| class.bits() < piece.bits()).copied()
    };
    let usable = family(reg).into_iter().filter_map(|piece| {
        Some(Usable { units: mask(piece), cost: Cost::of(piece, class_of(piece)?.bits()) })
    });
    let expected = cheapest(wanted, &Vec::from_iter(usable), &mut HashMap::new());
    let cost = |piece: regdef::Piece<F>| Cost::of(piece.reg, piece.class.bits());
    let found = result.clone().ok().map(|pieces| pieces.map(cost).sum());
    assert_eq!(found, expected, "{context}");
    let Ok(pieces) = result else { return };

    let mut left = wanted;
    let mut used_bytes = BTreeSet::new();
    let image = addresses(reg);
    let mut before = State::<F>::new();
    for address in &image {
        before.as_bytes_mut()[*address as usize / 8] |= u8::from(dice.chance(50)) << (address % 8);
    }
    let mut slot = vec![0; pieces.slot_bytes() as usize];
    let bytes = |piece: regdef::Piece<F>| {
        piece.offset as usize..(piece.offset + piece.reg.bits().div_ceil(8)) as usize
    };
    for piece in pieces.clone() {
        assert_eq!(piece.idx.map_or(Some(reg), |idx| reg.sub_reg(idx)), Some(piece.reg));
        assert_eq!(class_of(piece.reg), Some(piece.class));
        assert_eq!(mask(piece.reg) & !left, 0, "{context}");
        left -= mask(piece.reg);
        assert!(bytes(piece).all(|byte| used_bytes.insert(byte)), "{context}");
        if pieces.is_image() {
            assert!(image[8 * piece.offset as usize..].starts_with(&addresses(piece.reg)));
        }
        before.read(piece.reg, &mut slot[bytes(piece)]).unwrap();
    }
    assert_eq!(left, 0, "{context}");

    // A reload brings back the live bits, and no others.
    let mut after = State::<F>::new();
    let mut expected = State::<F>::new();
    pieces.for_each(|piece| after.write(piece.reg, &slot[bytes(piece)]).unwrap());
    for address in live.into_iter().flat_map(addresses) {
        let at = address as usize / 8;
        expected.as_bytes_mut()[at] |= before.as_bytes()[at] & 1 << (address % 8);
    }
    assert!(after == expected, "{context}");
}

#[test]
fn arm_splits_are_the_shortest() {
    use arm::Class::*;
    let mut dice = Dice(3);
    for &reg in arm::Reg::all().iter().cycle().take(4 * arm::Reg::count()) {
        let classes = dice.some(&[GPR, SPR, DPR, QPR, DPair, DPairSpc, DTriple, DTripleSpc], 50);
        check::<arm::Arm>(&mut dice, reg, &classes);
    }
}

#[test]
fn amdgpu_splits_are_the_shortest() {
    use amdgpu::Class::*;
    let offered = [VGPR_16, AV_32, AV_64_Align2, AV_96, AV_128_Align2, SReg_32, SReg_64, SGPR_256];
    let mut dice = Dice(4);
    for _ in 0..500 {
        let reg = dice.pick(amdgpu::Reg::all());
        let classes = dice.some(&offered, 60);
        check::<amdgpu::Amdgpu>(&mut dice, reg, &classes);
    }
}

/// Splits every register that has parts, into some of the declared classes.
fn check_file<F: RegisterFile>(mut dice: Dice, percent: usize) {
    let classes = declared_classes::<F>();
    for &reg in F::Reg::all().iter().filter(|reg| reg.parts().len() > 0) {
        let classes = dice.some(&classes, percent);
        check::<F>(&mut dice, reg, &classes);
    }
}

#[test]
fn splits_of_scalable_and_partly_named_registers_are_the_shortest() {
    check_file::<regdef_targets::aarch64::AArch64>(Dice(9), 20);
    check_file::<regdef_targets::riscv::RiscV>(Dice(10), 20);
    check_file::<regdef_targets::x86_64::X86_64>(Dice(11), 20);
}

proptest! {
    #![proptest_config(support::seeded(80))]

    #[test]
    fn splits_in_random_files_are_the_shortest(file in support::machine::file(), seed: u64) {
        support::load(&file.block_with_whole_classes());
        check_file::<Loaded>(Dice(seed), 50);
    }
}
