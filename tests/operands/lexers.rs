//! Names and spellings as values.

use regdef::existence::exists_in;
use regdef::operands::{name, sigil, spelling, spellings};
use regdef::prelude::*;
use regdef_targets::{aarch64, arm, riscv32, x86_64};

#[test]
fn a_name_and_a_spelling_go_in_a_buffer_that_is_long_enough() {
    let mut buffer = [0; 3];
    assert_eq!(name(aarch64::Reg::FP).to_str(&mut buffer), Some("FP"));
    let text = spelling(aarch64::Reg::FP, FileMode::DEFAULT).unwrap();
    assert_eq!(text.to_str(&mut buffer), Some("x29"));
    assert_eq!((text.to_str(&mut buffer[..2]), format!("{text:>4}")), (None, " x29".into()));
}

#[test]
fn a_mode_lists_its_own_spellings_of_the_registers_that_it_has() {
    use riscv32::{Base, Mode, Naming, Reg, RiscV32};
    let of = |reg, mode| {
        let all = spellings::<RiscV32>(mode).filter(move |(_, owner)| *owner == reg);
        Vec::from_iter(all.map(|(text, _)| text.to_string()))
    };
    let embedded = Mode::DEFAULT.with_base(Base::E).with_naming(Naming::Numeric);
    assert_eq!([of(Reg::X8, Mode::DEFAULT), of(Reg::X8, embedded)], [["s0", "fp"], ["x8", "fp"]]);
    for &reg in Reg::all() {
        assert_eq!(of(reg, embedded).is_empty(), !exists_in(reg, embedded), "{reg:?}");
    }
}

#[test]
fn the_spellings_of_a_syntax_are_listed_too() {
    let mut all = spellings::<aarch64::AArch64>(FileMode::DEFAULT);
    assert!(all.any(|(text, reg)| text == "v7" && reg == aarch64::Reg::D7));
    assert_eq!((sigil::<x86_64::X86_64>(), sigil::<arm::Arm>()), (Some('%'), None));
}
