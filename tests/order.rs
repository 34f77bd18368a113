//! What a block means does not depend on the order of its items, nor on how large they are.

mod support;

use regdef::prelude::*;
use regdef_compiler::runtime::{Reg, SubIdx};

const START: &str = "struct F; index sub[0..4] { bits = 32, offset = 32 * n }
    index d[0..2] { bits = 64, offset = 64 * n } reg R[0..8] { bits = 32 }";

/// Loads `items` in each rotation of their order, and reversed, and calls `check`.
fn in_any_order(items: &[&str], check: impl Fn()) {
    let mut items = items.to_vec();
    for _ in 0..items.len() {
        for _ in 0..2 {
            support::load(&format!("{START} {}", items.join(" ")));
            check();
            items.reverse();
        }
        items.rotate_left(1);
    }
}

fn reg(name: &str) -> Reg {
    Reg::from_name(name).unwrap_or_else(|| panic!("{name} should exist"))
}

#[test]
fn a_tuple_is_named_after_the_regs_that_its_members_equal() {
    let items = [
        "index big { bits = 128, offset = 0 } reg W { bits = 256, parts(big = PP[0]) }",
        "tuple P { of = R, size = 2, stride = 2, index = sub }",
        "tuple PP { of = P, size = 2, index = d }",
        "reg D[0..2] { parts(sub0 = R[2 * n], sub1 = R[2 * n + 1]) }",
    ];
    in_any_order(&items, || {
        assert_eq!((reg("R0_R1"), reg("W").parts().next().unwrap().1), (reg("D0"), reg("D0_D1")))
    });
}

#[test]
fn a_reg_may_have_the_name_of_the_tuple_that_it_equals() {
    let items = [
        "tuple P { of = R, size = 2, stride = 2, index = sub }",
        "reg Q { parts(d0 = P[0], d1 = R2_R3) }",
        "reg R0_R1 { parts(sub0 = R0, sub1 = R1), encoding = 7 }",
    ];
    in_any_order(&items, || assert_eq!(reg("Q").encoding(), Some(7)));
}

#[test]
fn a_tuple_may_take_sub_registers_that_another_makes() {
    let items = [
        "index mid { bits = 64, offset = 32 } reg Y { parts(mid = R1_R2) }",
        "tuple Q { of = R, size = 4, index = sub }",
        "tuple X { parts(d0 = Q[0].sub_reg(mid), d1 = Q[4].sub_reg(mid)), name = \"X0\" }",
        "tuple P { of = R, size = 2, index = sub }",
    ];
    in_any_order(&items, || {
        assert_eq!(reg("X0").sub_reg(SubIdx::from_name("d1").unwrap()), Some(reg("R5_R6")))
    });
}

#[test]
fn large_regular_families_are_within_the_limit_on_work() {
    support::load(&format!(
        "{START} reg S[0..12_000] {{ bits = 32, cost = match M {{ A => 1, B | C => 2, D..=F => 3, _ => 4 }} }}
         mode M {{ A, B, C, D, E, F, G, H, I, J, K, L }}
         tuple P {{ of = S, size = 2, stride = 2, index = sub }}
         reg Q[0..6000] {{ bits = 128, parts(d0 = P[n]) }}"
    ));
    assert!(reg("Q5999").has_sub_reg(reg("S11999")));
}
