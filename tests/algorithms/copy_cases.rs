//! Copies with one right answer.

use regdef::{Copier, CopyError, Move, RegisterFile, Step};
use regdef_targets::arm;

regdef::register_file! {
    #[allow(tuple_in_no_class)]
    pub struct Toy;

    index sub[0..4] { bits = 32, offset = 32 * n }
    index fixed { bits = 32, offset = 0 }

    reg R[0..8] { bits = 32 }
    tuple Pairs { of = R, size = 2, prefix = "r", index = sub }
    tuple Triples { of = R, size = 3, prefix = "r", index = sub }
    tuple Quads { of = R, size = 4, prefix = "r", index = sub }
    reg P[0..4] { bits = 32 }
    tuple Wrapping { of = P, size = 3, wrap, index = sub }
    reg ZERO { bits = 32, constant }
    reg W[0..3] { bits = 32 }
    reg X[0..3] { bits = 64, parts(sub0 = W[n]) }
    reg Q[0..2] { bits = 32 }
    reg Z[0..2] { parts(fixed = Q[n]), scalable }

    class Single { regs = R | P | W | Q | ZERO }
    class Pair { regs = Pairs }
    class Triple { regs = Triples }
    class Long { regs = X }
}

const SINGLE: Copier<Toy> = Copier::new(&[Move::within(Class::Single)]);

fn reg(text: &str) -> Reg {
    text.parse().unwrap()
}

fn text<F: RegisterFile>(plan: Result<impl IntoIterator<Item = Step<F>>, CopyError<F>>) -> String {
    let steps = plan.map(|steps| steps.into_iter().map(|step| step.to_string()));
    steps.map_or_else(|error| error.to_string(), |steps| Vec::from_iter(steps).join("; "))
}

#[test]
fn an_overlapping_copy_starts_at_the_end_that_is_free() {
    let low = reg("r[0:3]");
    let high = reg("r[1:4]");
    assert_eq!(text(SINGLE.copy(high, low)), "r4 <- r3; r3 <- r2; r2 <- r1; r1 <- r0");
    assert_eq!(text(SINGLE.copy(low, high)), "r0 <- r1; r1 <- r2; r2 <- r3; r3 <- r4");
    assert_eq!(SINGLE.copy(low, low).unwrap().len(), 0);
}

#[test]
fn wrapping_tuples_make_a_cycle_that_needs_a_swap_or_a_scratch_register() {
    let dst = Reg::P1_P2_P3;
    let src = Reg::P3_P0_P1;
    assert_eq!(text(SINGLE.with_swaps(&[Class::Single]).copy(dst, src)), "p2 <- p0; p1 <-> p3");
    assert_eq!(
        text(SINGLE.with_scratch(&[Reg::R0]).copy(dst, src)),
        "p2 <- p0; r0 <- p3; p3 <- p1; p1 <- r0"
    );
    assert_eq!(SINGLE.copy(dst, src).unwrap_err(), CopyError::Cycle { dst: Reg::P1, src: Reg::P3 });
    assert_eq!(
        text(SINGLE.copy(dst, src)),
        "the move of `p3` to `p1` is in a cycle: it needs a swap of those two, or a scratch \
         register that fits and that the copy does not use"
    );
}

#[test]
fn a_scratch_register_that_is_an_operand_or_constant_is_left_alone() {
    let copier = SINGLE.with_scratch(&[Reg::P0, Reg::P2, Reg::ZERO]);
    assert!(matches!(copier.copy(Reg::P1_P2_P3, Reg::P3_P0_P1), Err(CopyError::Cycle { .. })));
}

#[test]
fn a_constant_register_is_never_swapped() {
    // It would lose the value that it is to hold for the next step.
    let copies = [(Reg::R1, Reg::ZERO), (Reg::ZERO, Reg::R0), (Reg::R0, Reg::R1)];
    let plan = SINGLE.with_swaps(&[Class::Single]).with_scratch(&[Reg::R7]).parallel_copy(&copies);
    assert_eq!(text(plan), "r0 <-> r1; r7 <- zero; zero <- r1; r1 <- r7");
}

#[test]
fn a_wide_move_never_overlaps_its_own_source() {
    let dst = reg("r[1:2]");
    let src = reg("r[0:1]");
    let moves = [Move::within(Class::Pair), Move::within(Class::Single)];
    assert_eq!(text(Copier::new(&moves).copy(dst, src)), "r2 <- r1; r1 <- r0");

    let only_wide = Copier::new(&moves[..1]);
    assert_eq!(only_wide.copy(dst, src).unwrap_err(), CopyError::Cycle { dst, src });
    let plan = only_wide.with_scratch(&[Reg::R6_R7]).copy(dst, src);
    assert_eq!(text(plan), "r[6:7] <- r[0:1]; r[1:2] <- r[6:7]");
}

#[test]
fn the_widest_move_is_passed_over_if_nothing_fits_after_it() {
    let moves = [Move::within(Class::Triple), Move::within(Class::Pair)];
    let plan = Copier::new(&moves).copy(reg("r[4:7]"), reg("r[0:3]"));
    assert_eq!(text(plan), "r[4:5] <- r[0:1]; r[6:7] <- r[2:3]");
}

#[test]
fn a_swap_never_changes_bits_that_no_copy_writes() {
    // Swapping `x0` and `x1` would change the high half of `x1`.
    let copies = [(Reg::X0, Reg::X1), (Reg::W1, Reg::W0)];
    let moves = [Move::within(Class::Long), Move::within(Class::Single)];
    let copier = Copier::new(&moves).with_swaps(&[Class::Long, Class::Single]);
    assert!(matches!(copier.parallel_copy(&copies), Err(CopyError::Cycle { .. })));
    let plan = copier.with_scratch(&[Reg::W2]).parallel_copy(&copies);
    assert_eq!(text(plan), "w2 <- w0; x0 <- x1; w1 <- w2");
}

#[test]
fn requests_that_cannot_be_met_name_their_registers() {
    assert_eq!(text(SINGLE.copy(Reg::R0, Reg::X1)), "cannot copy `x1` (64 bits) to `r0` (32 bits)");
    assert_eq!(
        text(SINGLE.copy(Reg::Z0, Reg::Q1)),
        "cannot copy `q1` (32 bits) to `z0` (32 bits or more)"
    );
    // Neither the high half of an `x` nor the hidden bits of a `z` are a register.
    for (dst, src) in [(Reg::X0, Reg::X1), (Reg::Z0, Reg::Z1)] {
        assert_eq!(SINGLE.copy(dst, src).unwrap_err(), CopyError::NoMove { dst, src });
    }
    assert_eq!(
        text(Copier::<Toy>::new(&[]).copy(Reg::R0, Reg::R1)),
        "cannot copy `r1` to `r0`: the given moves do not add up to it"
    );
    assert_eq!(
        text(SINGLE.parallel_copy(&[
            (Reg::R0_R1, Reg::R4_R5),
            (Reg::R7, Reg::R7),
            (Reg::R1, Reg::R1)
        ])),
        "cannot write both `r[0:1]` and `r1` at once: they overlap"
    );
    assert_eq!(SINGLE.parallel_copy(&[]), Ok(vec![]));
}

#[test]
fn spaced_tuples_are_paired_without_their_gaps() {
    use arm::{Class, Reg};
    let moves = [Move::within(Class::QPR), Move::within(Class::DPR)];
    assert_eq!(text(Copier::new(&moves).copy(Reg::D0_D2, Reg::Q3)), "d0 <- d6; d2 <- d7");
    assert_eq!(text(Copier::new(&moves).copy(Reg::D0_D2, Reg::Q0)), "d2 <- d1");
}

#[test]
fn a_cycle_stays_as_wide_as_its_way_out() {
    use arm::{Class, Reg};
    let moves = [Move::within(Class::QPR), Move::within(Class::DPR), Move::within(Class::SPR)];
    let copies = [(Reg::Q0, Reg::Q1), (Reg::Q1, Reg::Q0), (Reg::Q5, Reg::Q2)];
    let plan = |copier: Copier<arm::Arm>| text(copier.parallel_copy(&copies));
    let copier = Copier::new(&moves);
    assert_eq!(plan(copier.with_scratch(&[Reg::Q8])), "q5 <- q2; q8 <- q1; q1 <- q0; q0 <- q8");
    assert_eq!(plan(copier.with_swaps(&[Class::QPR])), "q5 <- q2; q0 <-> q1");
    assert_eq!(plan(copier.with_swaps(&[Class::DPR])), "q5 <- q2; d0 <-> d2; d1 <-> d3");
}

#[test]
fn a_copy_out_of_a_cycle_spares_the_scratch_register() {
    use arm::{Class, Reg};
    let moves = [Move::within(Class::QPR)];
    let copies = [(Reg::Q0, Reg::Q1), (Reg::Q1, Reg::Q0), (Reg::Q5, Reg::Q0)];
    assert_eq!(text(Copier::new(&moves).parallel_copy(&copies)), "q5 <- q0; q0 <- q1; q1 <- q5");
}

#[test]
fn a_swap_may_be_wider_than_every_move() {
    use regdef_targets::arm::{Class, Reg};
    let moves = [regdef::Move::within(Class::DPR)];
    let copier = regdef::Copier::new(&moves).with_swaps(&[Class::QPR]);
    let plan = copier
        .parallel_copy(&[(Reg::Q1, Reg::Q0), (Reg::D9, Reg::D1), (Reg::Q0, Reg::Q1)])
        .unwrap();
    assert_eq!(plan.iter().map(ToString::to_string).collect::<Vec<_>>(), ["d9 <- d1", "q1 <-> q0"]);
}
