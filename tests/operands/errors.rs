//! Each mistake: its kind, the bytes at fault, and its message.

use crate::syntax;
use regdef::operands::{ReadError, Syntax};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, riscv, riscv32, x86_64};

pub fn describe<C: RegisterClass>(error: ReadError<C>, line: &str) -> String {
    format!("{:?} at `{}`: {error}", error.kind(), &line[error.span()])
}

#[track_caller]
fn check<C: RegisterClass>(syntax: Syntax<C>, line: &str, expected: &str) {
    assert_eq!(describe(syntax.read(line).unwrap_err(), line), expected);
}

#[test]
fn members_that_are_not_consecutive() {
    check(
        syntax(arm::Class::DTriple),
        "{d0, d1, d3}, [r0]",
        "NotConsecutive at `d3`: `d3` is not the next register for class DTriple",
    );
    check(
        syntax(aarch64::Class::ZPR2Strided),
        "{z0.s-z1.s}",
        "NotConsecutive at `z0.s-z1.s`: `z1` is not the next register for class ZPR2Strided",
    );
    check(
        syntax(arm::Class::DPair),
        "{d1-d0}",
        "Reversed at `d1-d0`: the range to `d0` is reversed, for class DPair",
    );
}

#[test]
fn a_wrong_pair_is_not_taken_for_its_first_member_alone() {
    let pairs = syntax(arm::Class::GPRPair);
    check(
        pairs,
        "r0, r2",
        "NotConsecutive at `r2`: `r2` is not the next register for class GPRPair",
    );
    assert_eq!(crate::read(pairs, "r0, [r2]"), "R0_R1||, [r2]");
}

#[test]
fn a_wrong_count() {
    check(
        syntax(aarch64::Class::QQ),
        " {v0.4s-v2.4s}, [x0]",
        "WrongCount at `{v0.4s-v2.4s}`: class QQ takes a list of 2, but the one from `v0` has 3",
    );
    check(
        syntax(arm::Class::GPRPair).named("pair").unwrap(),
        "r0 [r2]",
        "WrongCount at `r0`: class GPRPair takes a list of 2, but the one from `r0` has 1",
    );
    let long = format!("{{{}d0}}", "d0-d31, ".repeat(9));
    let error = syntax(arm::Class::DPair).read(&long).unwrap_err();
    assert_eq!(error.to_string(), "class DPair takes a list of 2, but the one from `d0` has 289");
    check(
        syntax(amdgpu::Class::SReg_64),
        "s[0:13], 0",
        "WrongCount at `s[0:13]`: no tuple is 14 registers wide, for class SReg_64",
    );
}

#[test]
fn mixed_suffixes() {
    let message = "`v1` needs the suffix of the first register, for class QQ";
    check(
        syntax(aarch64::Class::QQ),
        "{v0.4s, v1.2d}",
        &format!("MixedSuffixes at `v1.2d`: {message}"),
    );
    check(syntax(aarch64::Class::QQ), "{v0.4s-v1}", &format!("MixedSuffixes at `v1`: {message}"));
}

#[test]
fn a_misaligned_start() {
    use aarch64::Class::{GPR64x8Class, XSeqPairsClass, ZPR2Mul2, ZPRMul2};
    for (class, line, start) in [
        (XSeqPairsClass, "x1, x2", "x1"),
        (GPR64x8Class, "x3", "x3"),
        (ZPR2Mul2, "{z31.b, z0.b}", "z31"),
        (ZPRMul2, "z5", "z5"),
    ] {
        check(
            syntax(class),
            line,
            &format!("Misaligned at `{line}`: `{start}` is misaligned for class {class:?}"),
        );
    }
    check(
        syntax(riscv::Class::VRM4),
        "v6",
        "Misaligned at `v6`: `v6` is misaligned for class VRM4",
    );
    check(
        syntax(amdgpu::Class::VS_64_Align2),
        "v[1:2]",
        "Misaligned at `v[1:2]`: `v[1:2]` is misaligned for class VS_64_Align2",
    );
    check(
        syntax(amdgpu::Class::SReg_64),
        "s[1:2]",
        "Misaligned at `s[1:2]`: misaligned register range: no tuple of 2 starts at 1, for class SReg_64",
    );
}

#[test]
fn a_register_that_the_processor_lacks() {
    let embedded = riscv32::Mode::DEFAULT.with_base(riscv32::Base::E);
    let absent = |class| format!("Absent at `a6`: this processor has no `a6`, of class {class}");
    check(Syntax::new(riscv32::Class::GPR, embedded), "a6, a0", &absent("GPR"));
    check(Syntax::new(riscv32::Class::GPRPair, embedded), "a6, a0", &absent("GPRPair"));
    check(
        syntax(amdgpu::Class::VReg_64),
        "v[255:256]",
        "Absent at `v[255:256]`: this processor has no `v[255:256]`, of class VReg_64",
    );
}

#[test]
fn a_register_of_another_class() {
    check(syntax(arm::Class::tGPR), "  r8,", "NotInClass at `r8`: `r8` is not in class tGPR");
    check(syntax(arm::Class::DPair), "{d0, s1}", "NotInClass at `s1`: `s1` is not in class DPair");
    check(
        syntax(amdgpu::Class::VGPR_32),
        "v5.l",
        "NotInClass at `v5.l`: `v5.l` is not in class VGPR_32",
    );
    check(
        syntax(arm::Class::MQQPR),
        "{q8, q9}",
        "NotInClass at `{q8, q9}`: no member of class MQQPR starts at `q8`",
    );
}

#[test]
fn a_member_in_a_form_that_is_not_the_classs() {
    for line in ["q0", "d1_d2"] {
        let list = if line == "q0" { "{d0, d1}" } else { "{d1, d2}" };
        let expected =
            format!("OtherForm at `{line}`: in class DPair, `{line}` is written `{list}`");
        check(syntax(arm::Class::DPair), line, &expected);
    }
    check(
        syntax(aarch64::Class::QQ),
        "{q0, q1}",
        "OtherForm at `q0`: in class QQ, `q0` is written `v0`",
    );
    check(syntax(arm::Class::QPR), "d0_d1", "Unknown at `d0_d1`: expected a register of class QPR");
    let intel = syntax(x86_64::Class::GR64);
    check(intel, "%rax", "OtherForm at `%rax`: write `rax`, without the sigil, for class GR64");
    check(
        intel.with_sigil(),
        "rax",
        "OtherForm at `rax`: write `%rax`, with the sigil, for class GR64",
    );
    check(
        syntax(riscv::Class::GPR),
        "x10",
        "NotInMode at `x10`: that spelling is another mode's: write `a0`, for class GPR",
    );
}

#[test]
fn no_register_at_all() {
    for (line, at) in [
        ("", ""),
        ("r16, r0", "r16"),
        ("#1", ""),
        ("é", "é"),
        ("{}", ""),
        ("{d0,", ""),
        ("{d0.8, d1.8}", "d0.8"),
    ] {
        let expected = format!("Unknown at `{at}`: expected a register of class DPair");
        check(syntax(arm::Class::DPair), line, &expected);
    }
    for (line, at) in [("{d0 d1}", "d1"), ("{d0, d1", "")] {
        let expected = format!("Malformed at `{at}`: expected `,` or `}}`, for class DPair");
        check(syntax(arm::Class::DPair), line, &expected);
    }
    check(
        syntax(amdgpu::Class::SReg_64),
        "s[2:], 0",
        "Malformed at `s[2:]`: malformed register range or list, for class SReg_64",
    );
}

regdef::register_file! {
    struct Hexagon;
    index word[0..2] { bits = 32, offset = 32 * n }
    reg R[0..8] { bits = 32 }
    tuple Pairs { of = R, size = 2, stride = 2, index = word, asm = "r{last}:{first}" }
    class Double { regs = Pairs }
}

#[test]
fn a_spelling_that_only_starts_as_another_register_is_blamed_whole() {
    let pairs = syntax(Class::Double);
    check(pairs, "r2:1 = r0", "Unknown at `r2:1`: expected a register of class Double");
    check(pairs, "r2 = r0", "NotInClass at `r2`: `r2` is not in class Double");
}
