//! States, and tuples as a base and a count.

use crate::dice::Dice;
use crate::{addresses, bit_units, declared_classes, support};
use proptest::prelude::*;
use regdef::prelude::*;
use regdef::views::View;
use regdef::{State, from_base_and_count, to_base_and_count};
use regdef_compiler::runtime::{self, Loaded};
use regdef_targets::{amdgpu, arm};

regdef::register_file! {
    #[allow(tuple_in_no_class)]
    pub struct Odd;

    index carry { bits = 1, offset = 0 }
    index level { bits = 11, offset = 3 }
    index twin[0..2] { bits = 19, offset = 19 * n }

    reg C[0..3] { bits = 1 }
    reg LEVEL[0..3] { bits = 11 }
    reg STATUS[0..3] { bits = 19, parts(carry = C[n], level = LEVEL[n]) }
    tuple Twins { of = STATUS.rev(), size = 2, index = twin }
    reg Z { bits = 16, scalable }
    reg SHADOW { bits = 16, aliases = Z }
}

#[test]
fn a_write_shows_in_every_register_that_shares_its_bits() {
    use arm::{Arm, Reg};
    let mut state = State::<Arm>::new();
    state.set(Reg::D1, 0x1111_2222_3333_4444).unwrap();
    assert_eq!(state.get(Reg::S2), Ok(0x3333_4444));
    assert_eq!(state.get(Reg::Q0), Ok(0x1111_2222_3333_4444 << 64));
    assert_eq!(state.get(Reg::D1_D2), Ok(0x1111_2222_3333_4444));
    assert_eq!(format!("{state:?}"), "{S2: 0x33334444, S3: 0x11112222}");
    assert_eq!(state.get(Reg::Q0_Q1).unwrap_err().to_string(), "`q0_q1` takes 32 bytes, not 16");
}

#[test]
fn a_scalable_register_has_its_minimum_size_and_an_alias_its_own_bits() {
    let mut state = State::<Odd>::new();
    assert_eq!(
        state.write(Reg::Z, &[1; 4]).unwrap_err().to_string(),
        "`z` takes 2 bytes, not 4: a state holds a scalable register at its minimum size"
    );
    assert_eq!(state, State::new());
    state.set(Reg::Z, u128::MAX).unwrap();
    assert_eq!((state.get(Reg::Z), state.get(Reg::SHADOW)), (Ok(0xffff), Ok(0)));
}

/// The positions in `reg` that have an address. A view may skip some.
fn stored_positions<R: Register>(reg: R) -> Vec<u32> {
    match View::of(reg) {
        Some(view) => view.slices().flat_map(|slice| slice.in_view).collect(),
        None => (0..reg.bits()).collect(),
    }
}

/// Writes each of `regs`, and reads its sub-registers by the positions that their indices give.
fn check_state<F: RegisterFile>(dice: &mut Dice, regs: &[F::Reg]) {
    let bit = |bytes: &[u8], at: usize| bytes[at / 8] >> (at % 8) & 1;
    let mut state = State::<F>::new();
    for &reg in regs {
        let bytes = Vec::from_iter((0..reg.bits().div_ceil(8)).map(|_| dice.below(256) as u8));
        let mut expected = state.as_bytes().to_vec();
        for (position, address) in stored_positions(reg).into_iter().zip(addresses(reg)) {
            let flip = bit(&expected, address as usize) ^ bit(&bytes, position as usize);
            expected[address as usize / 8] ^= flip << (address % 8);
        }
        state.write(reg, &bytes).unwrap();
        assert_eq!(state.as_bytes(), expected, "{reg:?}");

        // Where there are no gaps, a position in the register is one in `bytes`.
        let has_gaps = reg.parts().any(|(idx, _)| idx.ranges().any(|range| range.end > reg.bits()));
        for (idx, sub) in reg.sub_regs().filter(|_| !has_gaps) {
            let mut read = vec![0xff; sub.bits().div_ceil(8) as usize];
            state.read(sub, &mut read).unwrap();
            let wanted = idx.ranges().flatten().map(|position| bit(&bytes, position as usize));
            let padded = wanted.chain(std::iter::repeat(0)).take(8 * read.len());
            assert!(padded.eq((0..8 * read.len()).map(|at| bit(&read, at))), "{sub:?} in {reg:?}");
        }
    }
}

#[test]
fn states_hold_registers_of_any_width() {
    let mut dice = Dice(8);
    check_state::<Odd>(&mut dice, &Reg::all().repeat(10));
    check_state::<arm::Arm>(&mut dice, arm::Reg::all());
    let sample = Vec::from_iter(amdgpu::Reg::all().iter().copied().step_by(401));
    check_state::<amdgpu::Amdgpu>(&mut dice, &sample);
}

#[test]
fn the_class_says_what_a_tuple_is_a_count_of() {
    use arm::{Class, Reg};
    assert_eq!(to_base_and_count(Reg::Q1, Class::DPR), Some((Reg::D2, 2)));
    assert_eq!(to_base_and_count(Reg::Q1, Class::SPR), Some((Reg::S4, 4)));
    assert_eq!(to_base_and_count(Reg::Q1, Class::QPR), Some((Reg::Q1, 1)));
    assert_eq!(to_base_and_count(Reg::D0_D2, Class::DPR), None);
    assert_eq!(to_base_and_count(Reg::D15_D16, Class::SPR), None);
    assert_eq!(from_base_and_count(Reg::D2, 4, Class::DPR), Some(Reg::Q1_Q2));
    for (base, count) in
        [(Reg::D0, 0), (Reg::D0, 5), (Reg::D31, 2), (Reg::D0, usize::MAX), (Reg::R0, 1)]
    {
        assert_eq!(from_base_and_count(base, count, Class::DPR), None);
    }
}

#[test]
fn amdgpu_tuples_go_to_a_base_and_a_count_and_back() {
    use amdgpu::Class::*;
    for (elements, tuples) in [(VGPR_32, VReg_96), (AGPR_32, AReg_1024), (SGPR_32, SGPR_128)] {
        for &reg in tuples.members() {
            let base = reg.sub_reg(amdgpu::SubIdx::sub0).unwrap();
            let count = reg.bits() as usize / 32;
            assert_eq!(to_base_and_count(reg, elements), Some((base, count)));
            assert_eq!(from_base_and_count(base, count, elements), Some(reg));
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(40))]

    #[test]
    fn random_files_have_right_states_and_counts(file in support::random::file(), seed: u64) {
        support::load(&file.block_with_whole_classes());
        let mut dice = Dice(seed);
        let regs = runtime::Reg::all();
        check_state::<Loaded>(&mut dice, regs);

        let class = dice.pick(&declared_classes::<Loaded>());
        let contents = |regs: &[runtime::Reg]| {
            let mut units = Vec::from_iter(regs.iter().flat_map(|reg| bit_units::<Loaded>(*reg)));
            units.sort_unstable();
            (Vec::from_iter(regs.iter().copied().flat_map(addresses)), units)
        };
        let all = Vec::from_iter(regs.iter().map(|reg| (*reg, contents(&[*reg]))));
        for run in (2..=4).flat_map(|count| class.members().windows(count)) {
            let wanted = contents(run);
            let expected = all.iter().find(|(_, held)| *held == wanted).map(|(reg, _)| *reg);
            prop_assert_eq!(from_base_and_count(run[0], run.len(), class), expected);
            if let Some(reg) = expected.filter(|reg| !class.contains(*reg)) {
                let (base, count) = to_base_and_count(reg, class).unwrap();
                let found = &class.members()[class.position(base).unwrap()..][..count];
                prop_assert_eq!(contents(found), wanted);
            }
        }
    }
}
