use crate::checks::{self, names};
use crate::compare::{Kind, Options, differences};
use crate::facts::Facts;
use regdef_targets::x86_64::{Abi, Class, Gprs, Mode, Reg, Set, X86_64};

#[test]
fn differs_from_llvm_only_in_dwarf_numbers_that_llvm_lacks_the_absent_indices_and_views() {
    let facts = Facts::of("x86_64");
    let mut numbered = names([Reg::MXCSR, Reg::FPCW, Reg::FPSW, Reg::TMMCFG]);
    numbered.extend(names(Class::TILE.members().iter().copied()));
    let mut theirs = facts.registers.iter().filter(|reg| numbered.contains(&reg.name));
    assert!(theirs.all(|reg| reg.dwarf.is_none()));
    let shared = [Reg::RFLAGS, Reg::EFLAGS, Reg::_EFLAGS, Reg::DF];
    let debug = [Reg::DR4, Reg::DR5, Reg::DR6, Reg::DR7];
    checks::assert_pinned(
        &differences::<X86_64>(
            &facts,
            Options {
                further_modes: vec![Mode::DEFAULT.with_gprs(Gprs::Apx)],
                ..Options::default()
            },
        ),
        &[
            (Kind::Register, names([Reg::MXCSR_CONTROL])),
            (Kind::Dwarf, numbered),
            (Kind::Constant, names([Reg::EIZ, Reg::RIZ])),
            (Kind::Overlap, names(shared)),
            (Kind::Overlap, names(debug)),
        ],
    );
}

#[test]
fn callee_saved_and_reserved_registers_are_llvms() {
    let facts = Facts::of("x86_64");
    for (abi, name) in [(Abi::SystemV, "CSR_64"), (Abi::Windows, "CSR_Win64")] {
        let saved = Set::CalleeSaved.members_in(Mode::DEFAULT.with_abi(abi));
        checks::assert_preserves(&facts, name, saved);
    }
    let ours = regdef::UnitSet::from(Set::Reserved.members()).overlapping_regs();
    assert_eq!(ours, facts.regs(&facts.reserved).into_iter().chain([Reg::MXCSR_CONTROL]).collect());
}

#[test]
fn apx_frees_sixteen_registers_of_which_windows_saves_two() {
    let apx = Mode::DEFAULT.with_gprs(Gprs::Apx);
    assert_eq!(Set::Reserved.members().len() - Set::Reserved.members_in(apx).len(), 16);
    let saved = |mode| {
        let regs = Set::CalleeSaved.members_in(mode).iter().copied();
        regs.filter(|reg| Set::Reserved.contains(*reg)).collect::<Vec<_>>()
    };
    assert_eq!(saved(apx), []);
    assert_eq!(saved(apx.with_abi(Abi::Windows)), [Reg::R30, Reg::R31]);
}

#[test]
fn indices_compose() {
    checks::assert_indices_compose::<X86_64>();
}

/// LLVM invents registers such as `HAX` for some of these bits, and has nothing for the others.
#[test]
fn bits_that_no_part_covers_are_storage() {
    let units = [Reg::AX, Reg::EAX, Reg::RAX, Reg::SI, Reg::ZMM0].map(|reg| reg.units().count());
    assert_eq!(units, [2, 3, 4, 2, 3]);
}

#[test]
fn every_register_parses_with_and_without_a_percent_sign() {
    for reg in Reg::all().iter().filter(|reg| !Class::VK1PAIR.contains(**reg)) {
        checks::assert_parses(&[(&reg.to_string(), *reg), (&format!("%{reg}"), *reg)]);
    }
    checks::assert_parses(&[
        ("%RAX", Reg::RAX),
        ("%st(0)", Reg::ST0),
        ("st7", Reg::ST7),
        ("r9l", Reg::R9B),
        ("%db7", Reg::DR7),
    ]);
}
