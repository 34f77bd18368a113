//! `Pressure::fits`, on the shipped targets and against an exhaustive search.

use crate::dice::Dice;
use crate::support;
use regdef::prelude::*;
use regdef::{Pressure, UnitSet};
use regdef_compiler::runtime::{Class, Loaded, Reg};
use regdef_targets::{aarch64, arm, riscv, x86_64};
use std::collections::HashSet;
use std::fmt::Write;

/// Adds values of each class in turn while they fit, and gives their numbers.
fn fill<F: RegisterFile, const N: usize>(
    reserved: &[F::Reg],
    classes: [F::Class; N],
) -> [usize; N] {
    let mut pressure = Pressure::<F>::new(&reserved.into());
    classes.map(|class| {
        let add = |_: &usize| pressure.fits(class).then(|| pressure.add_value(class)).is_some();
        (0..10_000).take_while(add).count()
    })
}

#[test]
fn a_value_in_a_part_blocks_the_whole() {
    use aarch64::Class::{GPR32, GPR64};
    let reserved = aarch64::Set::Reserved.members();
    assert_eq!(fill::<aarch64::AArch64, 2>(reserved, [GPR32, GPR64]), [30, 0]);
    assert_eq!(fill::<aarch64::AArch64, 2>(reserved, [GPR64, GPR32]), [30, 0]);

    use x86_64::Class::{GR8, GR8_ABCD_H, GR32, GR64};
    let reserved = x86_64::Set::Reserved.members();
    assert_eq!(fill::<x86_64::X86_64, 3>(reserved, [GR32, GR64, GR8]), [15, 0, 0]);
    // The order of `GR8` leaves out `ah` to `dh`.
    assert_eq!(fill::<x86_64::X86_64, 2>(reserved, [GR8, GR64]), [15, 0]);
    assert_eq!(fill::<x86_64::X86_64, 3>(reserved, [GR8, GR8_ABCD_H, GR64]), [15, 4, 0]);

    use riscv::Class::{FPR32, FPR64};
    assert_eq!(fill::<riscv::RiscV, 2>(riscv::Set::Reserved.members(), [FPR32, FPR64]), [32, 0]);
}

#[test]
fn a_register_with_no_parts_counts_as_much_as_its_peers() {
    use arm::Class::{DPR, DPair, QPR, SPR};
    assert_eq!(fill::<arm::Arm, 1>(&[], [DPR]), [32]);
    assert_eq!(fill::<arm::Arm, 1>(&[], [QPR]), [16]);
    assert_eq!(fill::<arm::Arm, 1>(&[], [DPair]), [16]);
    assert_eq!(fill::<arm::Arm, 3>(&[], [SPR, QPR, DPR]), [32, 8, 0]);
}

#[test]
fn the_gauges_count_what_is_blocked_too() {
    use aarch64::{Class, Reg, Set};
    let mut pressure = Pressure::new(&UnitSet::from(Set::Reserved.members()));
    let set = Class::GPR64.pressure_sets().find(|set| set.class() == Class::GPR64).unwrap();
    pressure.add_reg(Reg::W0);
    (1..30).for_each(|_| pressure.add_value(Class::GPR32));
    assert_eq!((pressure.current(set), pressure.limit(set)), (60, 60));
    assert_eq!(Class::GPR32.weight(), Class::GPR64.weight());
}

#[test]
fn classes_that_only_partly_overlap_compete_too() {
    use x86_64::Class::{GR32_AD, GR32_CB, GR32_DC};
    assert_eq!(fill::<x86_64::X86_64, 3>(&[], [GR32_AD, GR32_DC, GR32_CB]), [2, 1, 1]);
    assert_eq!(fill::<x86_64::X86_64, 3>(&[], [GR32_DC, GR32_AD, GR32_CB]), [2, 1, 1]);
}

#[test]
fn an_overfull_bank_leaves_the_others_alone() {
    let mut pressure = Pressure::<arm::Arm>::new(&UnitSet::EMPTY);
    (0..100).for_each(|_| pressure.add_value(arm::Class::QPR));
    pressure.add_value(arm::Class::DPair);
    assert!(pressure.fits(arm::Class::GPR) && !pressure.fits(arm::Class::SPR));
}

/// A file with no tuples. Its registers nest, have two halves or alias, and its classes are random.
fn file_without_tuples(dice: &mut Dice) -> String {
    let mut block = String::from(
        "struct F; index lo { bits = 8, offset = 0 } index hi { bits = 8, offset = 8 }
         index low { bits = 16, offset = 0 }",
    );
    let mut regs = Vec::new();
    for n in 0..3 + dice.below(4) {
        let mut declare = |letter: char, keys: String| {
            writeln!(block, "reg {letter}{n} {{ {keys} }}").unwrap();
            regs.push(format!("{letter}{n}"));
        };
        let parts = match dice.below(3) {
            0 => String::new(),
            1 => format!("parts(lo = L{n}),"),
            _ => format!("parts(lo = L{n}, hi = H{n}),"),
        };
        let halves = ['L', 'H'].into_iter().filter(|half| parts.contains(*half));
        halves.for_each(|half| declare(half, "bits = 8".into()));
        let alias = (n > 0 && dice.chance(10)).then(|| format!("aliases = W{}", dice.below(n)));
        declare('W', format!("bits = 16, {parts} {}", alias.unwrap_or_default()));
        if dice.chance(60) {
            declare('X', format!("bits = 32, parts(low = W{n})"));
        }
    }
    for nth in 0..2 + dice.below(5) {
        let letters = dice.pick(&["L", "LH", "W", "W", "X", "X", "WX", "LHWX"]);
        let alike = regs.iter().map(String::as_str).filter(|reg| letters.contains(&reg[..1]));
        let percent = dice.pick(&[40, 70, 100]);
        let members = dice.some(&Vec::from_iter(alike), percent).join(", ");
        writeln!(block, "class C{nth} {{ regs = [{members}], bits = 8 }}").unwrap();
    }
    block
}

/// Whether each of `values` can have a member of its class outside `taken`, with none overlapping.
fn can_assign(values: &[Class], taken: u64, hopeless: &mut HashSet<(usize, u64)>) -> bool {
    let [class, rest @ ..] = values else { return true };
    let mut choices = class.members().iter().map(|reg| mask(*reg)).filter(|it| it & taken == 0);
    hopeless.insert((values.len(), taken))
        && choices.any(|it| can_assign(rest, taken | it, hopeless))
}

fn mask(reg: Reg) -> u64 {
    reg.units().map(|unit| 1 << unit.id()).sum()
}

#[test]
fn without_tuples_it_agrees_with_an_exhaustive_search() {
    check_files(300, file_without_tuples);
}

#[test]
fn with_views_it_agrees_with_an_exhaustive_search() {
    check_files(200, |dice| {
        let mut block = file_without_tuples(dice);
        for n in 0..5 {
            let start = 4 * dice.below(4);
            let end = 16.min(start + dice.pick(&[4, 8]));
            let owner = dice.below(3);
            write!(block, "reg V[{n}..={n}] {{ view = W{owner}.bits({start}..{end}) }}").unwrap();
        }
        block
            + "class Some { regs = V[..3], bits = 4 } class Others { regs = V[2..4] | W2, bits = 4 }"
    });
}

fn check_files(count: usize, file: impl Fn(&mut Dice) -> String) {
    let mut dice = Dice(12);
    let mut answers = [0; 2];
    for _ in 0..count {
        let block = file(&mut dice);
        support::load(&block);
        let classes =
            Vec::from_iter(Class::all().iter().copied().filter(|it| !it.members().is_empty()));
        let reserved = dice.some(Reg::all(), 6);
        let live = dice.some(Reg::all(), 4);
        let taken = reserved.iter().chain(&live).fold(0, |taken, reg| taken | mask(*reg));
        let mut pressure = Pressure::<Loaded>::new(&reserved[..].into());
        live.iter().for_each(|reg| pressure.add_reg(*reg));

        let mut values = Vec::new();
        for _ in (0..20).filter(|_| !classes.is_empty()) {
            let class = dice.pick(&classes);
            let expected =
                can_assign(&[&values[..], &[class]].concat(), taken, &mut HashSet::new());
            let context =
                || format!("{class:?} beside {values:?}, {reserved:?}, {live:?} in {block}");
            assert_eq!(pressure.fits(class), expected, "{}", context());
            answers[usize::from(expected)] += 1;
            if expected {
                pressure.add_value(class);
                values.push(class);
            } else if !values.is_empty() && dice.chance(30) {
                pressure.remove_value(values.swap_remove(dice.below(values.len())));
            }
        }
    }
    assert!(answers.iter().all(|count| *count > 1000), "one answer is too rare: {answers:?}");
}
