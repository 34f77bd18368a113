//! A declared alias pair overlaps, but its unit holds no bits.

use crate::run::piped;
use crate::{list, named};

/// `Q` and `D1_D0` have the same storage, and differ in the unit that `Q` shares with `F`.
pub const BLOCK: &str = "register_file! { struct Aliased;
    index d[0..2] { bits = 64, offset = 64 * n }
    reg D[0..2] { bits = 64 }
    reg F { bits = 64 }
    reg Q { parts(d0 = D0, d1 = D1), aliases = F }
    tuple Ring { of = D, size = 2, wrap, index = d }
    class Qs { regs = Q }
}";

#[test]
fn an_alias_does_not_make_a_register_hold_its_twin() {
    let show = |name| piped(BLOCK, &["show", "-", name]).success();
    for (name, others) in [("Q", "F, D1_D0"), ("D1_D0", "Q"), ("F", "Q")] {
        let shown = show(name);
        assert!(shown.contains(&format!("also overlaps   {others}\n")), "{shown}");
        assert!(!shown.contains("part of") && !shown.contains("its own bits"), "{shown}");
    }
}

#[test]
fn an_alias_is_a_unit_but_leaves_a_register_covered() {
    let facts = piped(BLOCK, &["dump", "-"]).json();
    assert_eq!(list(&named(&facts, "registers", "Q")["units"]).len(), 3);
    assert_eq!(named(&facts, "classes", "Qs")["covered"], true);
}

#[test]
fn an_alias_does_not_hide_from_export_that_two_registers_have_the_same_storage() {
    let exported = piped(BLOCK, &["export", "-"]).success();
    assert_eq!(exported.matches("let CoveredBySubRegs").count(), 1, "{exported}");
    assert!(exported.contains("registers with the same storage"), "{exported}");
}
