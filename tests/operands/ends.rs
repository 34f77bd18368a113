//! Where an operand, a number or a range ends. The right answers are those of `llvm-mc` 22.

use regdef::ParseErrorKind;
use regdef::operands::{ReadErrorKind, Syntax};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, cortex_m, riscv, x86_64};

/// The register's name and the rest, or the kind of the error and the text at fault.
fn read<C: RegisterClass>(syntax: Syntax<C>, line: &str) -> String {
    match syntax.read(line) {
        Ok(reading) => format!("{:?}|{}", reading.reg, reading.rest),
        Err(error) => format!("{:?}: {}", error.kind(), &line[error.span()]),
    }
}

fn list<C: RegisterClass>(syntax: Syntax<C>, line: &str) -> Result<String, ReadErrorKind> {
    let regs = syntax.read_list(line).map_err(|error| error.kind())?.regs;
    Ok(syntax.display_list(&regs).to_string())
}

#[test]
fn a_spelling_goes_on_into_its_bracket() {
    let att = x86_64::operands::att(x86_64::Class::RST, x86_64::Mode::DEFAULT);
    for (line, expected) in [
        ("%st (1), %st", "ST1|, %st"),
        ("%ST\t( 7 )", "ST7|"),
        ("%st, %st(1)", "ST0|, %st(1)"),
        ("%st # (1)", "ST0| # (1)"),
        ("%st(8), %st", "Unknown: %st(8)"),
        ("%st (8)", "Unknown: %st (8)"),
        ("%st(", "Unknown: %st("),
    ] {
        assert_eq!(read(att, line), expected);
    }
    let intel = x86_64::operands::intel(x86_64::Class::GR64, x86_64::Mode::DEFAULT);
    assert_eq!(read(intel, "rax (1)"), "RAX| (1)");
    let pairs = Syntax::new(amdgpu::Class::VReg_64, amdgpu::Mode::DEFAULT);
    assert_eq!(read(pairs, "v [2:3], v0"), "VGPR2_VGPR3|, v0");
}

#[test]
fn a_symbol_that_starts_like_a_register_is_none() {
    let syntax = |class| Syntax::new(class, aarch64::Mode::DEFAULT);
    for symbol in ["x0.foo", "x0$1", "x0_table", "x0.", "x0.a.b$c"] {
        let line = format!("{symbol}, x1");
        assert_eq!(read(syntax(aarch64::Class::GPR64), &line), format!("Unknown: {symbol}"));
    }
    assert_eq!(read(syntax(aarch64::Class::FPR128), "v0.4s$1"), "Unknown: v0.4s$1");
    assert_eq!(read(syntax(aarch64::Class::FPR128), "v0.s[1]"), "Q0|[1]");
    assert!(syntax(aarch64::Class::XSeqPairsClass).read("x0, x1.foo").is_err());

    // No spelling of this file has a dot or a dollar.
    let core = Syntax::new(arm::Class::GPR, arm::Mode::DEFAULT);
    assert_eq!(
        ["r0.L1", "r0$", "r0!"].map(|line| read(core, line)),
        ["Unknown: r0.L1", "Unknown: r0$", "R0|!"]
    );
    assert_eq!(list(core, "{r0, r1.x}"), Err(ReadErrorKind::Unknown));
}

#[test]
fn a_number_that_may_be_octal_is_refused() {
    for text in ["v[010]", "v[08]", "v[010:011]", "v[8:011]", "v[010].l"] {
        assert!(text.parse::<amdgpu::Reg>().is_err(), "{text}");
    }
    let singles = Syntax::new(amdgpu::Class::VGPR_32, amdgpu::Mode::DEFAULT);
    assert_eq!(read(singles, "v[010]"), "Malformed: v[010]");
    assert_eq!(
        ["v[07]", "v[0]", "v[10]"].map(|line| read(singles, line)),
        ["VGPR7|", "VGPR0|", "VGPR10|"]
    );
}

#[test]
fn a_range_counts_as_its_numbered_end_does() {
    let abi = Syntax::new(riscv::Class::GPR, riscv::Mode::DEFAULT).with_all_spellings();
    assert_eq!(list(abi, "{ra, fp-s2}").unwrap(), "{ra, s0-s2}");
    assert_eq!(list(abi, "{fp-x9}").unwrap(), "{s0-s1}");
    assert_eq!(list(abi, "{x8-s1}").unwrap(), "{s0-s1}");
    assert_eq!(list(abi, "{s2-fp}"), Err(ReadErrorKind::Reversed));
    // By one end it has three registers, and by the other eleven.
    assert_eq!(list(abi, "{x8-s2}"), Err(ReadErrorKind::NotConsecutive));

    let numeric = riscv::Mode::DEFAULT.with_naming(riscv::Naming::Numeric);
    let numeric = Syntax::new(riscv::Class::GPR, numeric).with_all_spellings();
    assert_eq!(list(numeric, "{fp-s2}").unwrap(), "{x8-x9, x18}");
}

#[test]
fn a_quad_stands_for_its_doubles_in_a_list() {
    let syntax = |class| Syntax::new(class, arm::Mode::DEFAULT);
    for (text, expected) in [
        ("{q4, d10}", Ok("{d8-d10}")),
        ("{q4-q7}", Ok("{d8-d15}")),
        ("{d7-q4}", Ok("{d7-d9}")),
        ("{q4-d12}", Ok("{d8-d12}")),
        ("{q4-q4}", Ok("{d8-d9}")),
        ("{q4, d9}", Err(ReadErrorKind::Repeated)),
        ("{q5-q4}", Err(ReadErrorKind::Reversed)),
        ("{s0}", Err(ReadErrorKind::NotInClass)),
    ] {
        assert_eq!(list(syntax(arm::Class::DPR), text), expected.map(String::from), "{text}");
    }
    assert_eq!(list(syntax(arm::Class::DPR_VFP2), "{q8}"), Err(ReadErrorKind::NotInClass));
    // `vpush {d0}` is another instruction than `vpush {s0, s1}`.
    assert_eq!(list(syntax(arm::Class::SPR), "{d0}"), Err(ReadErrorKind::NotInClass));

    let d16 = Syntax::new(arm::Class::DPR, arm::Mode::DEFAULT.with_fpu(arm::Fpu::D16));
    assert_eq!(list(d16, "{q7-q8}"), Err(ReadErrorKind::Absent));
    let mve = cortex_m::Mode::DEFAULT.with_architecture(cortex_m::Architecture::V81M);
    assert_eq!(list(Syntax::new(cortex_m::Class::DPR, mve), "{q4}").unwrap(), "{d8-d9}");
}

#[test]
fn parsing_an_operand_gives_the_readers_own_error() {
    use aarch64::Class::{QQ, XSeqPairsClass, ZPR2Mul2};
    for (class, text, kind, message) in [
        (ZPR2Mul2, "{z1, z2}", ParseErrorKind::Misaligned, "misaligned"),
        (XSeqPairsClass, "x1, x2", ParseErrorKind::Misaligned, "misaligned"),
        (QQ, "{v0, v1, v2}", ParseErrorKind::WrongCount, "number of registers"),
        (QQ, "{v0, v2}", ParseErrorKind::NotConsecutive, "do not follow"),
        (QQ, "{v0.4s, v1.2d}", ParseErrorKind::MixedSuffixes, "suffixes"),
    ] {
        let error = class.parse(text).unwrap_err();
        let read = Syntax::new(class, aarch64::Mode::DEFAULT).read(text).unwrap_err();
        assert_eq!((error.kind(), format!("{kind:?}")), (kind, format!("{:?}", read.kind())));
        assert!(error.to_string().contains(message), "{error}");
    }
}
