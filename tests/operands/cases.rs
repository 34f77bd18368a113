//! What real assemblers take and print.

use crate::{read, syntax};
use regdef::ParseErrorKind;
use regdef::operands::{ReadErrorKind, Syntax};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};

#[test]
fn arm_writes_one_register_by_its_class() {
    use arm::{Class, Reg};
    for (class, reg, text) in [
        (Class::QPR, Reg::Q0, "q0"),
        (Class::DPair, Reg::Q0, "{d0, d1}"),
        (Class::DPairSpc, Reg::D0_D2, "{d0, d2}"),
        (Class::QQPR, Reg::Q0_Q1, "{d0, d1, d2, d3}"),
        (Class::MQQPR, Reg::Q0_Q1, "{q0, q1}"),
        (Class::QQQQPR, Reg::Q1_Q2_Q3_Q4, "{d2-d9}"),
        (Class::GPRPair, Reg::R12_SP, "r12, sp"),
    ] {
        assert_eq!(syntax(class).display(reg).to_string(), text);
        assert_eq!(class.parse(text), Ok(reg));
    }
}

#[test]
fn arm_reads_lists_and_ranges() {
    use arm::{Class, Reg};
    const PAIR: Result<Reg, regdef::ParseError> = Class::DPair.parse("{d1, d2}");
    assert_eq!(PAIR, Ok(Reg::D1_D2));
    for text in ["{d0-d3}", " { D0 , d1 - D3 } ", "{q0, q1}", "{q0-q1}"] {
        assert_eq!(Class::DQuad.parse(text), Ok(Reg::Q0_Q1), "{text}");
    }
    assert_eq!(read(syntax(Class::DPairSpc), "{d0[], d2[ ]}, [r0]"), "D0_D2|[]|, [r0]");
    assert_eq!(read(syntax(Class::DPR), "d3[1], r0"), "D3||[1], r0");
    assert_eq!(read(syntax(Class::DPR), "{d3[1]}"), "D3|[1]|");
    assert_eq!(read(syntax(Class::GPRPair), "a1,a2, r2"), "R0_R1||, r2");
}

#[test]
fn aarch64_reads_ranges_that_wrap_and_strided_lists() {
    use aarch64::{Class, Reg};
    assert_eq!(Class::QQQQ.parse("{v30.4s-v1.4s}"), Ok(Reg::Q30_Q31_Q0_Q1));
    assert_eq!(Class::ZPR2Strided.parse("{ z0.s, z8.s }"), Ok(Reg::Z0_Z8));
    assert_eq!(Class::ZPR.parse("z7.d"), Ok(Reg::Z7));
    assert_eq!(["x31", "W31"].map(str::parse), [Ok(Reg::XZR), Ok(Reg::WZR)]);
    assert_eq!(read(syntax(Class::QQ), "{v0.S,V1.s}[1], [x0]"), "Q0_Q1|.S|[1], [x0]");
    assert_eq!(read(syntax(Class::XSeqPairsClass), "x30, x31, [x0]"), "LR_XZR||, [x0]");
    assert_eq!(read(syntax(Class::PPR), "p3/z"), "P3||/z");
    assert_eq!(read(syntax(Class::MPR32), "za1v.s[w12, 0]"), "ZAS1||[w12, 0]");
}

#[test]
fn a_range_is_written_only_where_it_does_not_wrap() {
    use aarch64::{Class, Reg};
    let write = |reg| syntax(Class::ZPR3).display(reg).with_suffix(".b").to_string();
    assert_eq!([Reg::Z1_Z2_Z3, Reg::Z31_Z0_Z1].map(write), ["{z1.b-z3.b}", "{z31.b, z0.b, z1.b}"]);
}

#[test]
fn a_class_reads_all_its_forms_and_a_name_picks_one() {
    use aarch64::{Class, Reg};
    let any = syntax(Class::FPR128);
    assert!(any.names().eq(["plain", "vector", "list"]));
    let lines = ["q2,", "v2.4s,", "{v2.4s},"];
    assert_eq!(lines.map(|line| read(any, line)), ["Q2||,", "Q2|.4s|,", "Q2|.4s|,"]);

    let [vector, list] = ["vector", "list"].map(|name| any.named(name).unwrap());
    assert_eq!(lines.map(|line| vector.read(line).is_ok()), [false, true, false]);
    let write = |syntax: Syntax<Class>| syntax.display(Reg::Q2).with_suffix(".2d").to_string();
    assert_eq!([vector, list].map(write), ["v2.2d", "{v2.2d}"]);
    assert_eq!(any.named("pair"), None);
}

#[test]
fn an_inferred_class_has_the_forms_of_the_class_that_it_takes_after() {
    use arm::{Class, Reg, SubIdx};
    let low = Class::DTriple.matching_super_class(Class::DPR_8, SubIdx::dsub_0).unwrap();
    assert!(low.is_inferred());
    assert_eq!(syntax(low).display(Reg::D1_D2_D3).to_string(), "{d1, d2, d3}");
}

#[test]
fn amdgpu_reads_ranges_under_any_prefix_and_before_a_half() {
    use amdgpu::{Class, Generation, Mode, Reg};
    let gfx90a = Mode::DEFAULT.with_generation(Generation::GFX90A);
    for (class, text, reg) in [
        (Class::AReg_64, "acc[0:1]", Reg::AGPR0_AGPR1),
        (Class::AGPR_32, "acc[ 7 ]", Reg::AGPR7),
        (Class::VGPR_16, "v[5].l", Reg::VGPR5_LO16),
        (Class::VGPR_16, "v[5:5].h", Reg::VGPR5_HI16),
        (Class::SReg_64, "S[ 2 : 3 ]", Reg::SGPR2_SGPR3),
    ] {
        assert_eq!(text.parse(), Ok(reg));
        assert_eq!(
            read(Syntax::new(class, gfx90a), &format!("{text}] glc")),
            format!("{reg:?}||] glc")
        );
    }
    assert!(["v[1]0", "v[4:5].l"].iter().all(|text| text.parse::<Reg>().is_err()));
}

#[test]
fn x86_reads_inner_space_gnus_names_and_a_sigil_before_anything() {
    use x86_64::{Class, Reg};
    let texts = ["st( 1 )", "%fcw", "%r8l", "%st(0)"];
    assert_eq!(texts.map(str::parse), [Reg::ST1, Reg::FPCW, Reg::R8B, Reg::ST0].map(Ok));
    for (text, reg) in regdef::operands::spellings::<x86_64::X86_64>(FileMode::DEFAULT) {
        assert_eq!(format!("%{text}").parse(), Ok(reg));
    }
    assert!(["%%rax", "st(1 0)", "r ax"].iter().all(|text| text.parse::<Reg>().is_err()));

    assert_eq!(read(syntax(Class::RST).with_sigil(), "%st( 1 ), %st"), "ST1||, %st");
    assert_eq!(read(syntax(Class::GR64).with_sigil(), "%rax)"), "RAX||)");
    let pairs = syntax(Class::VK16PAIR);
    let written = [pairs, pairs.with_sigil()].map(|it| it.display(Reg::K2_K3).to_string());
    assert_eq!(written, ["k2", "%k2"]);
}

#[test]
fn an_address_is_no_register_operand() {
    use aarch64::{Class, Reg};
    assert_eq!(syntax(Class::GPR64).read("[x0]").unwrap_err().kind(), ReadErrorKind::Unknown);
    assert_eq!("[x0]".parse(), Ok(Reg::X0));
}

#[test]
fn risc_v_reads_the_other_naming_only_if_asked() {
    let gpr = syntax(riscv::Class::GPR);
    assert_eq!(gpr.read("x10").unwrap_err().kind(), ReadErrorKind::NotInMode);
    assert_eq!(read(gpr.with_all_spellings(), "x10)"), "X10||)");
    assert_eq!(read(syntax(riscv::Class::VMV0), "v0.t"), "V0|.t|");
}

#[test]
fn the_longest_spelling_wins_whatever_marks_it_has() {
    let any = syntax(r600::Class::R600_Reg32);
    assert_eq!(read(any, "T(1 + AR.x).X, -1.0"), "Addr1_X||, -1.0");
    assert_eq!(read(any, "-1.0 KC0[2].Y"), "NEG_ONE|| KC0[2].Y");
}

#[test]
fn parsing_a_wrong_list_says_what_sort_of_mistake_it_is() {
    let kind = |text| arm::Class::DPair.parse(text).unwrap_err().kind();
    assert_eq!(
        ["{d0, d1", "{d0, d3}", "{d0-d2}", "{d0, d1} x"].map(kind),
        [
            ParseErrorKind::Malformed,
            ParseErrorKind::NotConsecutive,
            ParseErrorKind::WrongCount,
            ParseErrorKind::Unknown
        ]
    );
}

#[test]
fn an_operand_is_padded_as_a_string_is() {
    let pair = syntax(arm::Class::GPRPair).display(arm::Reg::R0_R1);
    assert_eq!(
        format!("{pair:8}|{pair:*^9}|{pair:>7}|{pair:2}"),
        "r0, r1  |*r0, r1**| r0, r1|r0, r1"
    );
}

#[test]
fn a_big_endian_pair_is_written_from_its_high_half() {
    regdef::register_file! {
        struct Power;
        index word[0..2] { bits = 32, offset = 32 * n }
        reg R[0..8] { bits = 32 }
        tuple Pairs { of = R, size = 2, stride = 2, index = word, big_endian }
        class Pair { regs = Pairs }
        syntax { classes = Pair, form = first, of = R }
        syntax { classes = Pair, form = pair, of = R }
    }
    let pair = syntax(Class::Pair).named("pair").unwrap();
    assert_eq!(
        [syntax(Class::Pair), pair].map(|it| it.display(Reg::R4_R5).to_string()),
        ["r4", "r4, r5"]
    );
    assert_eq!(["r4", "r4, r5"].map(|text| Class::Pair.parse(text)), [Ok(Reg::R4_R5); 2]);
}

#[test]
fn of_two_registers_with_one_spelling_the_one_that_the_mode_has_is_read() {
    regdef::register_file! {
        struct Chip;
        mode Gen { Old, New }
        reg Narrow { bits = 8, asm = "acc", exists = match Gen { Old => true, New => false } }
        reg Wide { bits = 8, asm = "acc", exists = match Gen { Old => false, New => true } }
        class Acc { regs = Narrow | Wide }
    }
    let modes = [Mode::DEFAULT, Mode::DEFAULT.with_gen(Gen::New)];
    assert_eq!(
        modes.map(|mode| read(Syntax::new(Class::Acc, mode), "acc")),
        ["Narrow||", "Wide||"]
    );
}
