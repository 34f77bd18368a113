//! Reading with no class.

use regdef::ParseErrorKind as Kind;
use regdef::operands::{mentions, read};
use regdef::prelude::*;
use regdef_targets::{aarch64, aarch64_system, amdgpu, arm, riscv, x86_64};

/// The register's name, the suffix, the lane and the text of the span, with a bar between them.
#[track_caller]
fn front<M: FileMode>(line: &str, mode: M) -> String {
    let found = read(line, mode).unwrap_or_else(|error| panic!("{line}: {error}"));
    let lane = found.lane.map(|lane| lane.to_string()).unwrap_or_default();
    format!("{:?}|{}|{lane}|{}", found.reg, found.suffix, &line[found.span])
}

fn all<M: FileMode>(text: &str, mode: M) -> String {
    let each = mentions(text, mode).map(|found| format!("{}={:?}", &text[found.span], found.reg));
    Vec::from_iter(each).join(" ")
}

#[test]
fn a_register_comes_with_its_suffix_and_its_lane() {
    let a64 = |line| front(line, aarch64::Mode::DEFAULT);
    assert_eq!(a64("v0.4s, v1.4s"), "Q0|.4s||v0.4s");
    assert_eq!(a64("  V0.D[1], x0"), "Q0|.D|1|V0.D[1]");
    assert_eq!(a64("z3.h[ 7 ]"), "Z3|.h|7|z3.h[ 7 ]");
    assert_eq!(a64("p1/z"), "P1|||p1");
    assert_eq!(a64("za1h.s[w12, 0]"), "ZAS1|||za1h.s");
    assert_eq!(a64("za.d[w8, 1]"), "ZA|.d||za.d");
    assert_eq!(a64("{ v31.s, v0.s }[2], [x0]"), "Q31_Q0|.s|2|{ v31.s, v0.s }[2]");

    let a32 = |line| front(line, arm::Mode::DEFAULT);
    assert_eq!(a32("d0[1], r0"), "D0||1|d0[1]");
    assert_eq!(a32("{d0[1], d2[1]}, [r0]"), "D0_D2||1|{d0[1], d2[1]}");
    assert_eq!(a32("{d0[], d1[]}"), "Q0|[]||{d0[], d1[]}");
    assert_eq!(front("v0.t", riscv::Mode::DEFAULT), "V0|.t||v0.t");
}

#[test]
fn of_several_registers_the_documented_one_wins() {
    assert_eq!(front("v5.l, v1", amdgpu::Mode::DEFAULT), "VGPR5_LO16|||v5.l");
    assert_eq!(front("s[2:3]", amdgpu::Mode::DEFAULT), "SGPR2_SGPR3|||s[2:3]");
    // A class would read a pair here, and one of eight.
    assert_eq!(front("x0, x1", aarch64::Mode::DEFAULT), "X0|||x0");
    assert_eq!(front("za", aarch64::Mode::DEFAULT), "ZA|||za");
    assert_eq!(front("{v0.8b}", aarch64::Mode::DEFAULT), "Q0|.8b||{v0.8b}");
    for text in ["a0", "x10", "fa0", "v8"] {
        assert_eq!(read(text, riscv::Mode::DEFAULT).unwrap().reg, text.parse().unwrap());
    }

    regdef::register_file! {
        struct Swapping;
        mode Bank { Main, Other }
        reg A { bits = 8, asm = match Bank { Main => "a", Other => "b" } }
        reg B { bits = 8, asm = match Bank { Main => "b", Other => "a" } }
    }
    assert_eq!(all("a b", Mode::DEFAULT), "a=A b=B");
    assert_eq!(all("a b", Mode::DEFAULT.with_bank(Bank::Other)), "a=B b=A");
}

#[test]
fn registers_in_no_class_are_read() {
    let x86 = x86_64::Mode::DEFAULT;
    assert_eq!(all("(%rsi,%riz), 8(%eip)", x86), "%rsi=RSI %riz=RIZ %eip=EIP");
    assert_eq!(all("st(1), qword ptr fs:[rax]", x86), "st(1)=ST1 fs=FS rax=RAX");
    assert_eq!(
        all("dczid_el0 VBAR_EL1 s3_3_c13_c0_2", aarch64_system::Mode::DEFAULT),
        "dczid_el0=DCZID_EL0 VBAR_EL1=VBAR_EL1 s3_3_c13_c0_2=TPIDR_EL0"
    );
}

#[test]
fn no_register_is_found_inside_a_symbol_or_a_number() {
    let text = "0xb0 x0.foo $x1 .d2 x3_ \u{e9}x4 [x5, #-8]! {x6, x8}";
    assert_eq!(all(text, aarch64::Mode::DEFAULT), "x5=X5 x6=X6 x8=X8");
}

#[test]
fn each_member_of_a_range_is_found() {
    let names = |text| {
        Vec::from_iter(mentions(text, arm::Mode::DEFAULT).map(|found| found.reg.to_string()))
    };
    assert_eq!(names("sp!, {r4-r6, lr}, r0"), ["sp", "r4", "r5", "r6", "lr", "r0"]);
    assert_eq!(names("{d8-d13}"), ["d8", "d9", "d10", "d11", "d12", "d13"]);
    assert_eq!(names("{s16-s31}").len(), 16);
    assert_eq!(all("{ra, s0-s2}", riscv::Mode::DEFAULT), "ra=X1 s0-s2=X8 s0-s2=X9 s0-s2=X18");
    // No class has all of this list, and outside braces a `-` makes no range.
    assert_eq!(names("{r4 - r6, d0} r0-r2"), ["r4", "r5", "r6", "d0", "r0", "r2"]);
}

#[test]
fn a_register_that_the_mode_lacks_is_still_found() {
    assert_eq!(all("%r16, %rax", x86_64::Mode::DEFAULT), "%r16=R16 %rax=RAX");
    let small = arm::Mode::DEFAULT.with_fpu(arm::Fpu::D16);
    assert_eq!(all("{d16, d17}", small), "{d16, d17}=Q8");
    assert_eq!(mentions("{d12-d17}", small).count(), 6);
    assert_eq!(read("{d16, d17}", small).unwrap_err().kind(), Kind::Absent);
}

#[test]
fn an_error_says_why() {
    let error = read("{v0.4s, v1.2d}", aarch64::Mode::DEFAULT).unwrap_err();
    assert_eq!(error.kind(), Kind::MixedSuffixes);
    let kind = |line| read(line, amdgpu::Mode::DEFAULT).unwrap_err().kind();
    assert_eq!(
        ["", "foo", "s[1:2]", "{"].map(kind),
        [Kind::Unknown, Kind::Unknown, Kind::Misaligned, Kind::NoSuchTuple]
    );
    let apx: x86_64::Mode = "Gprs=Apx".parse().unwrap();
    assert_eq!(read("%r16", apx).unwrap().reg, x86_64::Reg::R16);
    let lacking = x86_64::Mode::all().iter().find_map(|mode| read("%r16", *mode).err());
    assert_eq!(lacking.map(|error| error.kind()), Some(Kind::Absent));
}
