//! No text makes a parser panic, and the ways of parsing agree on it.

#[path = "support/readers.rs"]
mod readers;
mod support;

use proptest::prelude::*;
use regdef::ParseErrorKind::{Malformed, NoSuchTuple, NotInClass, NotInMode, OutOfRange, Unknown};
use regdef_targets::amdgpu::{Class, Mode, Reg};
use regdef_targets::riscv;

const PIECES: &[&str] = &[
    "s",
    "V",
    "ttmp",
    "vcc",
    "[",
    "]",
    ":",
    ",",
    " ",
    ".l",
    "0",
    "2",
    "3",
    "4294967295",
    "-",
    "é",
    "\0",
];

/// `@` stands for a member of the class, as the class writes it.
const OPERAND_PIECES: &[&str] = &[
    "@", "@", "@", ", @", "{@", "-@", "{", "}", "}", ",", "-", " ", "%", ".4s", ".", "[1]", "[]",
    "[", "d1", "V2", "r3", "x0", "é", "\0",
];

proptest! {
    #![proptest_config(support::seeded(5_000))]

    #[test]
    fn parsers_agree(pieces in proptest::collection::vec(proptest::sample::select(PIECES), 0..8), pick: usize) {
        let text = pieces.concat();
        let class = Class::all()[pick % Class::count()];
        let mode = Mode::all()[pick % Mode::all().len()];
        match text.parse::<Reg>() {
            Ok(reg) => prop_assert_eq!(class.parse(&text).is_ok(), class.contains(reg)),
            Err(error) => prop_assert!(class.parse_in(&text, mode).is_err() && !error.to_string().is_empty()),
        }
    }

    #[test]
    fn operands_read_back_and_errors_lie_in_the_line(
        pieces in proptest::collection::vec(proptest::sample::select(OPERAND_PIECES), 0..6),
        picks: readers::Picks,
    ) {
        readers::check(picks, &pieces.concat());
    }
}

#[test]
fn each_sort_of_bad_text_has_its_kind() {
    let kind = |text: &str| text.parse::<Reg>().unwrap_err().kind();
    assert_eq!(["", "x1", "q[0:1]", "[s0, x]"].map(kind), [Unknown; 4]);
    assert_eq!(
        ["s[", "s[2:]", "s[-1]", "s[0:1", "[s0, s1", "[]", "[s0,,s1]"].map(kind),
        [Malformed; 7]
    );
    assert_eq!(["[s1, s0]", "[s0, s0]", "[s0, v1]"].map(kind), [NoSuchTuple; 3]);
    assert_eq!(["s[106]", "v[4294967295:0]"].map(kind), [OutOfRange; 2]);
    assert_eq!(Class::VGPR_32.parse(" s0 ").unwrap_err().kind(), NotInClass);
    let parse_in =
        |mode: &riscv::Mode| riscv::Reg::parse_in("a0", *mode).map_err(|error| error.kind());
    assert!(riscv::Mode::all().iter().map(parse_in).any(|result| result == Err(NotInMode)));
}

#[test]
fn display_pads_and_writes_long_names() {
    let widest = Class::VReg_1024.members()[0];
    assert_eq!(format!("{:>8}|{:<4}|", Reg::SGPR2_SGPR3, Reg::VCC), "  s[2:3]|vcc |");
    assert_eq!(
        format!("{widest:?}"),
        (0..32).map(|n| format!("VGPR{n}")).collect::<Vec<_>>().join("_")
    );
}

#[test]
fn a_list_must_name_all_the_hidden_bits_too() {
    use regdef_targets::aarch64::Reg;
    assert_eq!(["[z0, z1]".parse(), "[q0, q1]".parse()], [Ok(Reg::Z0_Z1), Ok(Reg::Q0_Q1)]);
    assert_eq!(
        ["[q0, z1]", "[z0, q1]"].map(|text| text.parse::<Reg>().unwrap_err().kind()),
        [NoSuchTuple; 2]
    );
}

#[test]
fn any_string_can_be_a_spelling() {
    for asm in ["\0", "007", "65536", "é9ÿ", " a"] {
        support::load(&format!("struct F; reg R {{ bits = 8, asm = {asm:?} }}"));
        assert_eq!(asm.parse::<regdef_compiler::runtime::Reg>().unwrap().to_string(), asm);
    }
}
