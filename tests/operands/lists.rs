//! Register lists, and their masks.

use crate::errors::describe;
use crate::syntax;
use regdef::RegSet;
use regdef::operands::{ListMarks, ReadErrorKind, Syntax};
use regdef_targets::{arm, riscv, riscv32};

#[test]
fn an_arm_list_is_a_set_and_a_mask() {
    use arm::Reg::{LR, R0, R1, R2, R3};
    let core = syntax(arm::Class::GPR);
    let list = core.read_list(" {r0-r3, lr}^").unwrap();
    assert_eq!((&list.regs, list.rest), (&RegSet::from([R0, R1, R2, R3, LR]), "^"));
    assert_eq!(core.list_to_mask(&list.regs), Ok(0x400f));
    assert_eq!(core.display_list(&core.mask_to_list(0x400f).unwrap()).to_string(), "{r0-r3, lr}");
    let mask = |text| core.list_to_mask(&core.read_list(text).unwrap().regs).unwrap();
    assert_eq!(
        ["{ R11 - lr , a1 }", "{v1-v8}", "{r2-r2}", "{ }"].map(mask),
        [0x7801, 0x0ff0, 4, 0]
    );
}

#[test]
fn every_mask_of_arm_comes_back_from_its_text() {
    let core = syntax(arm::Class::GPR);
    for mask in (0..=0xffff).step_by(37).chain([0xffff]) {
        let text = core.display_list(&core.mask_to_list(mask).unwrap()).to_string();
        assert_eq!(core.list_to_mask(&core.read_list(&text).unwrap().regs), Ok(mask), "{text}");
    }
}

#[test]
fn a_risc_v_range_counts_the_names() {
    use riscv::Reg::{X1, X8, X9, X18};
    let saved = RegSet::from([X1, X8, X9, X18]);
    for (naming, text) in
        [(riscv::Naming::Abi, "{ra, s0-s2}"), (riscv::Naming::Numeric, "{x1, x8-x9, x18}")]
    {
        let gpr = Syntax::new(riscv::Class::GPR, riscv::Mode::DEFAULT.with_naming(naming));
        assert_eq!(gpr.read_list(text).unwrap().regs, saved);
        assert_eq!(gpr.display_list(&saved).to_string(), text);
    }
}

#[test]
fn a_list_keeps_its_sigil_and_its_zeros() {
    regdef::register_file! {
        struct Padded;
        reg R[0..12] { bits = 8, asm = "r{n:02}" }
        class Any { regs = R }
        syntax { sigil = "$" }
    }
    let any = syntax(Class::Any).with_sigil();
    let regs = any.read_list("{$r11, $r08-$r10, $r00}").unwrap().regs;
    assert_eq!(any.display_list(&regs).to_string(), "{$r00, $r08-$r11}");
}

#[test]
fn a_wrong_list_is_refused_with_its_cause() {
    for (line, expected) in [
        ("r0", "Malformed at `r0`: expected `{`, for class rGPR"),
        ("{r0 r1}", "Malformed at `r1`: expected `,` or `}`, for class rGPR"),
        ("{r0,}", "Unknown at ``: expected a register of class rGPR"),
        ("{r0, sp}", "NotInClass at `sp`: `sp` is not in class rGPR"),
        ("{r3-r1}", "Reversed at `r3-r1`: the range to `r1` is reversed, for class rGPR"),
        ("{r2, r0-r3}", "Repeated at `r0-r3`: the list of class rGPR has `r2` twice"),
        ("{r11-lr}", "NotConsecutive at `r11-lr`: `lr` is not the next register for class rGPR"),
    ] {
        assert_eq!(describe(syntax(arm::Class::rGPR).read_list(line).unwrap_err(), line), expected);
    }
    let embedded =
        Syntax::new(riscv32::Class::GPR, riscv32::Mode::DEFAULT.with_base(riscv32::Base::E));
    let error = embedded.read_list("{ra, s0-s2}").unwrap_err();
    assert_eq!(error.to_string(), "this processor has no `s2`, of class GPR");
    let error = embedded.mask_to_list(1 << 16).unwrap_err();
    assert_eq!(error.to_string(), "bit 16 of the mask is no register of class GPR");
}

#[test]
fn a_register_whose_bit_is_anothers_has_no_mask() {
    let mixed = syntax(arm::Class::FPWithVPR);
    let error = mixed.list_to_mask(&RegSet::from([arm::Reg::D0])).unwrap_err();
    assert_eq!(error.to_string(), "a mask of class FPWithVPR has no bit for `d0`");
}

#[test]
fn a_range_of_hexadecimal_spellings_misses_none() {
    regdef::register_file! {
        struct Hexadecimal;
        reg R[0..48] { bits = 8, encoding = n, asm = "r{n:x}" }
        class Any { regs = R }
    }
    let any = syntax(Class::Any);
    let mask = |text: &str| any.list_to_mask(&any.read_list(text).unwrap().regs).unwrap();
    assert_eq!(["{r0-r10}", "{r19-r20}", "{ra-rf}"].map(mask), [0x1_ffff, 0x1_fe00_0000, 0xfc00]);
    let ends = RegSet::from([Reg::R8, Reg::R9, Reg::R16]);
    assert_eq!(any.display_list(&ends).to_string(), "{r8-r9, r10}");
}

#[test]
fn a_bit_stands_for_the_member_that_the_mode_has() {
    regdef::register_file! {
        struct Chip;
        mode Gen { Old, New }
        reg A { bits = 8, encoding = 0, exists = match Gen { Old => true, New => false } }
        reg B { bits = 8, encoding = 0, asm = match Gen { Old => None, New => "b" } }
        class Any { regs = A | B }
    }
    let new = Syntax::new(Class::Any, Mode::DEFAULT.with_gen(Gen::New));
    assert_eq!(new.mask_to_list(1), Ok(RegSet::from([Reg::B])));
    let error = syntax(Class::Any).read_list("{b}").unwrap_err();
    assert_eq!(error.to_string(), "this mode has no spelling for `B`, of class Any");
}

regdef::register_file! {
    struct M68k;
    reg D[0..8] { bits = 32, encoding = n }
    reg A[0..8] { bits = 32, encoding = 8 + n }
    class Any { regs = D | A }
}

#[test]
fn a_list_can_have_other_marks_or_none() {
    let movem = syntax(Class::Any).with_list_marks(&const { ListMarks::new("", "/", "") });
    let list = movem.read_list(" d0-d3 / A0-a2/a6 , -(sp)").unwrap();
    assert_eq!((movem.list_to_mask(&list.regs), list.rest), (Ok(0x470f), " , -(sp)"));
    assert_eq!(movem.display_list(&list.regs).to_string(), "d0-d3/a0-a2/a6");
    assert_eq!(movem.read_list("d0 d3").unwrap().rest, " d3");
    for unfinished in ["", "d0/", "d0-"] {
        assert_eq!(movem.read_list(unfinished).unwrap_err().kind(), ReadErrorKind::Unknown);
    }

    let spaced = movem.with_list_marks(&const { ListMarks::new("<< ", " ", " >>") });
    let list = spaced.read_list("<<d0  d2-d3>>!").unwrap();
    assert_eq!((&*spaced.display_list(&list.regs).to_string(), list.rest), ("<< d0 d2-d3 >>", "!"));
    let error = spaced.read_list("{d0}").unwrap_err();
    assert_eq!(describe(error, "{d0}"), "Malformed at `{`: expected `<<`, for class Any");

    let bare = movem.with_list_marks(&const { ListMarks::new("", " ", "") });
    let list = bare.read_list("d0 a1 ; saved").unwrap();
    assert_eq!((list.regs, list.rest), (RegSet::from([Reg::D0, Reg::A1]), " ; saved"));
}
