//! Register lists, whose machine code must be the mask or the count that we give.

use crate::arm::{a32, cortex_m85};
use crate::probe::{Machine, from_operand};
use crate::tools;
use regdef::RegSet;
use regdef::operands::Syntax;
use regdef::prelude::*;
use regdef_targets::{arm, cortex_m, riscv};

/// Assembles `mnemonic` with each of `lists` and then `after`, reads back what is printed, and
/// gives each instruction as a little-endian number.
fn round_trip<F: RegisterFile>(
    machine: &Machine<F::Mode>,
    class: F::Class,
    (mnemonic, after): (&str, &str),
    lists: &[RegSet<F>],
) -> Vec<u32> {
    let syntax = Syntax::new(class, machine.mode);
    let line = |list| format!("{mnemonic} {}{after}", syntax.display_list(list));
    let lines: Vec<_> = lists.iter().map(line).collect();
    let codes = |answers: Vec<tools::Answer>| -> Vec<_> {
        let code = |((answer, list), line): ((tools::Answer, _), _)| {
            let assembled = answer.unwrap_or_else(|why| panic!("`{line}`: {why}"));
            let read = syntax.read_list(from_operand("", &assembled.text).unwrap());
            let read = read.unwrap_or_else(|why| panic!("`{}`: {why}", assembled.text));
            assert_eq!(&read.regs, list, "{}", assembled.text);
            assembled.code.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte))
        };
        answers.into_iter().zip(lists).zip(&lines).map(code).collect()
    };
    let by_llvm = codes(tools::llvm(&machine.llvm, &lines));
    if let Some(gnu) = machine.gnu {
        assert_eq!(codes(gnu.assemble(&lines)), by_llvm);
    }
    println!("{mnemonic}: {} lists of {class:?}", lists.len());
    by_llvm
}

/// A spread of the masks that have two or more registers, and never `sp`.
fn masks() -> impl Iterator<Item = u32> + Clone {
    (0..1 << 16).step_by(23).filter(|mask: &u32| mask.count_ones() > 1 && mask & 1 << 13 == 0)
}

fn lists_of<C: RegisterClass>(
    syntax: Syntax<C>,
    masks: impl Iterator<Item = u32>,
) -> Vec<RegSet<C::File>> {
    masks.map(|mask| syntax.mask_to_list(mask.into()).unwrap()).collect()
}

#[test]
fn push_and_pop_hold_the_mask_of_their_list() {
    // The one may not have `pc`, nor the other `lr` beside it.
    for (mnemonic, without) in [("push", 15), ("pop", 14)] {
        let (machine, class) = (a32(), arm::Class::GPR);
        let masks = masks().filter(|mask| mask >> without & 1 == 0);
        let lists = lists_of(Syntax::new(class, machine.mode), masks.clone());
        let codes = round_trip(&machine, class, (mnemonic, ""), &lists);
        assert!(codes.iter().map(|code| code & 0xffff).eq(masks));
    }
}

#[test]
fn clrm_holds_the_mask_of_its_list() {
    let (machine, class) = (cortex_m85(), cortex_m::Class::GPRwithAPSRnosp);
    let lists = lists_of(Syntax::new(class, machine.mode), masks());
    let codes = round_trip(&machine, class, ("clrm", ""), &lists);
    assert!(codes.iter().map(|code| code >> 16).eq(masks()));
}

/// Every run of up to `longest` of `regs`.
fn runs<F: RegisterFile>(regs: &[F::Reg], longest: usize) -> Vec<RegSet<F>> {
    let runs = (1..=longest).flat_map(|count| regs.windows(count));
    runs.map(|run| run.iter().copied().collect()).collect()
}

#[test]
fn vpush_holds_the_words_of_its_list() {
    for (class, longest) in [(arm::Class::SPR, 32), (arm::Class::DPR, 16)] {
        let lists = runs::<arm::Arm>(class.members(), longest);
        let codes = round_trip(&a32(), class, ("vpush", ""), &lists);
        let words = lists.iter().map(|list| list.iter().map(|reg| reg.bits() / 32).sum::<u32>());
        assert!(codes.iter().map(|code| code & 0xff).eq(words));
    }
}

#[test]
fn vscclrm_holds_the_words_of_its_list_before_vpr() {
    use cortex_m::{Class, CortexM, Reg};
    let mut lists = runs::<CortexM>(Class::SPR.members(), 32);
    lists.iter_mut().for_each(|list| _ = list.insert(Reg::VPR));
    let codes = round_trip(&cortex_m85(), Class::FPWithVPR, ("vscclrm", ""), &lists);
    let words = lists.iter().map(|list| list.iter().count() as u32 - 1);
    assert!(codes.iter().map(|code| code >> 16 & 0xff).eq(words));
}

#[test]
fn cm_push_numbers_its_lists_in_both_namings() {
    use riscv::{Class, Mode, Naming, RiscV, Set};
    let saved = &Set::CalleeSaved.members()[..13];
    // No list ends at `s10`.
    let counts = (1..=11).chain([13]);
    let lists: Vec<RegSet<RiscV>> = counts.map(|n| saved[..n].iter().copied().collect()).collect();
    for (naming, option) in [(Naming::Abi, ""), (Naming::Numeric, "-M=numeric")] {
        let llvm = format!("-triple=riscv32 -mattr=+zcmp {option}");
        let machine = Machine::new(&llvm, None, Mode::DEFAULT.with_naming(naming));
        let codes = round_trip(&machine, Class::GPR, ("cm.push", ", -64"), &lists);
        assert!(codes.iter().map(|code| code >> 4 & 0xf).eq(4..16));
    }
}
