//! A class that is narrower than its members never wins over one that takes all their bits.

use regdef::{Copier, CopyError, Move, Step, split};
use regdef_targets::arm;
use regdef_targets::x86_64::Class::{FR32, FR64, VR128};
use regdef_targets::x86_64::Reg::{XMM0, XMM1, XMM2};
use regdef_targets::x86_64::{Class, X86_64};

/// The class of each step's instruction.
fn classes(steps: impl IntoIterator<Item = Step<X86_64>>) -> Vec<Class> {
    let class = |step: Step<X86_64>| match step {
        Step::Move { by, .. } => by.dst,
        Step::Swap { class, .. } => class,
    };
    steps.into_iter().map(class).collect()
}

#[test]
fn a_split_takes_the_class_that_stores_all_the_bits() {
    let class = |classes: &[Class]| split(XMM0, classes).unwrap().next().unwrap().class;
    assert_eq!(class(&[FR32, FR64, VR128]), VR128);
    assert_eq!(class(&[FR32, FR64]), FR32);
    let pieces = split(arm::Reg::D0, &[arm::Class::HPR, arm::Class::SPR]).unwrap();
    assert!(pieces.map(|piece| piece.class).eq([arm::Class::SPR; 2]));
}

#[test]
fn a_copy_takes_the_move_that_copies_all_the_bits() {
    let plan = |moves: &[Move<X86_64>]| classes(Copier::new(moves).copy(XMM0, XMM1).unwrap());
    assert_eq!(plan(&[FR32, VR128].map(Move::within)), [VR128]);
    assert_eq!(plan(&[FR32, FR64].map(Move::within)), [FR32]);
    assert_eq!(plan(&[Move::new(FR32, VR128), Move::within(VR128)]), [VR128]);
}

#[test]
fn more_pieces_beat_one_that_loses_bits() {
    use regdef_targets::x86_64::Reg::{K0_K1, K2_K3};
    let pieces = split(K0_K1, &[Class::VK16PAIR, Class::VK64]).unwrap();
    assert!(pieces.map(|piece| piece.class).eq([Class::VK64; 2]));
    let moves = [Class::VK16PAIR, Class::VK64].map(Move::within);
    assert_eq!(classes(Copier::new(&moves).copy(K0_K1, K2_K3).unwrap()), [Class::VK64; 2]);
}

#[test]
fn a_cycle_is_not_broken_by_losing_bits() {
    let exchange = [(XMM0, XMM1), (XMM1, XMM0)];
    let plan = |copier: Copier<X86_64>| copier.parallel_copy(&exchange).map(classes);
    let moves = [FR32, VR128].map(Move::within);
    let copier = Copier::new(&moves);
    assert_eq!(plan(copier.with_swaps(&[FR32, VR128])), Ok(vec![VR128]));
    assert_eq!(plan(copier.with_swaps(&[FR32]).with_scratch(&[XMM2])), Ok(vec![VR128; 3]));
    assert!(matches!(plan(copier.with_swaps(&[FR32])), Err(CopyError::Cycle { .. })));

    let narrow = Copier::new(&moves[..1]);
    assert_eq!(plan(narrow.with_swaps(&[FR32])), Ok(vec![FR32]));
    assert_eq!(plan(narrow.with_swaps(&[FR32, VR128])), Ok(vec![VR128]));
}

#[test]
fn a_wide_move_is_not_cut_into_pieces_that_lose_bits() {
    use arm::{Class, Reg};
    let moves = [Class::DPR, Class::HPR].map(Move::within);
    let copier = Copier::new(&moves).with_scratch(&[Reg::S31]);
    let plan = copier.parallel_copy(&[(Reg::D0, Reg::D1), (Reg::D1, Reg::D0)]);
    assert!(matches!(plan, Err(CopyError::Cycle { .. })), "{plan:?}");
}

mod halves {
    use regdef::{Copier, CopyError, Move, Step};

    regdef::register_file! {
        struct Vectors;
        index half[0..2] { bits = 64, offset = 64 * n }
        reg D[0..6] { bits = 64 }
        reg Q[0..2] { parts(half0 = D[2 * n], half1 = D[2 * n + 1]) }
        class Low32 { regs = Q, bits = 32 }
        class Low64 { regs = Q, bits = 64 }
        class High32 { regs = [D1, D3, D4], bits = 32 }
    }

    const EXCHANGE: [(Reg, Reg); 2] = [(Reg::Q0, Reg::Q1), (Reg::Q1, Reg::Q0)];

    #[test]
    fn a_swap_never_stands_in_for_a_move_that_takes_more() {
        let moves = [Move::within(Class::Low64)];
        let plan = |class| Copier::new(&moves).with_swaps(&[class]).parallel_copy(&EXCHANGE);
        assert!(matches!(plan(Class::Low32), Err(CopyError::Cycle { .. })));
        assert!(matches!(plan(Class::Low64).as_deref(), Ok([Step::Swap { .. }])));
    }

    #[test]
    fn nothing_is_read_from_bits_that_a_narrow_swap_left_behind() {
        let moves = [Move::within(Class::Low32), Move::within(Class::High32)];
        let copier = Copier::new(&moves).with_swaps(&[Class::Low32]);
        let steps = copier.parallel_copy(&[EXCHANGE[0], EXCHANGE[1], (Reg::D4, Reg::D1)]).unwrap();
        assert!(matches!(steps[0], Step::Move { dst: Reg::D4, src: Reg::D1, .. }), "{steps:?}");
    }
}
