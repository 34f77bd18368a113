//! Checks that a random file has the registers that it declares. The model starts from those.

use crate::support::random::{Bank, Build, File, Form, Tuple};
use regdef::prelude::*;
use regdef_compiler::runtime::{Mode, Reg};
use std::collections::{BTreeMap, BTreeSet};

/// A register as the family members in it, each at its bit position.
type Contents = BTreeSet<(u32, Reg)>;

fn reg(name: String) -> Reg {
    Reg::from_name(&name).unwrap_or_else(|| panic!("{name} should exist"))
}

pub fn check(file: &File) {
    for (bank, name) in file.banks.iter().zip(["A", "B"]) {
        let member = |n: usize| reg(format!("{name}{n}"));
        for n in 0..bank.len {
            let encodings: Vec<_> =
                Mode::all().iter().map(|mode| member(n).encoding_in(*mode)).collect();
            assert_eq!(encodings, [Some(n as u32).filter(|n| *n < 5), Some(8 + n as u32)]);
            assert_eq!((member(n).dwarf(), member(n).cost()), (Some(n as u32), n as u32 / 3));
        }
        // The first register with some contents is the one that later tuples become.
        let mut known: BTreeMap<Contents, Reg> = BTreeMap::new();
        for n in (0..bank.len / 2).filter(|_| bank.has_pair_regs) {
            known.insert(
                [(0, member(2 * n)), (32, member(2 * n + 1))].into(),
                reg(format!("{name}P{n}")),
            );
        }
        for (nth, tuple) in bank.tuples.iter().enumerate() {
            let all = contents(bank, name, tuple);
            assert_eq!(Reg::from_name(&format!("{name}T{nth}_{}", all.len())), None);
            for (n, contents) in all.into_iter().enumerate() {
                let own_name = format!("{name}T{nth}_{n}");
                let found = reg(format!("{name}T{nth}_{n}"));
                match known.get(&contents).filter(|_| !tuple.is_distinct) {
                    Some(earlier) => assert_eq!(found, *earlier, "{own_name}"),
                    None => assert_eq!(format!("{found:?}"), own_name),
                }
                for (position, part) in &contents {
                    assert_eq!(
                        found.sub_reg_index(*part).unwrap().offset(),
                        Some(*position),
                        "{part:?} in {own_name}"
                    );
                }
                assert_eq!(found.bits(), contents.iter().map(|(_, part)| part.bits()).sum());
                check_inherited_numbers(found, &own_name);
                if !tuple.is_distinct {
                    known.entry(contents).or_insert(found);
                }
            }
        }
    }
}

fn check_inherited_numbers(tuple: Reg, own_name: &str) {
    let parts: Vec<Reg> = tuple.parts().map(|(_, part)| part).collect();
    for &mode in Mode::all().iter().filter(|_| format!("{tuple:?}") == own_name) {
        let encodings: Option<Vec<_>> = parts.iter().map(|part| part.encoding_in(mode)).collect();
        assert_eq!(tuple.encoding_in(mode), encodings.map(|encodings| encodings[0]));
        assert_eq!(Some(tuple.cost_in(mode)), parts.iter().map(|part| part.cost_in(mode)).max());
        assert_eq!(tuple.dwarf_in(mode), None);
    }
}

/// The contents of each of the registers that `tuple` declares.
fn contents(
    bank: &Bank,
    name: &str,
    &Tuple { form, size, stride, start, .. }: &Tuple,
) -> Vec<Contents> {
    let family =
        |suffix: &str| (0..bank.len).map(|n| reg(format!("{name}{suffix}{n}"))).collect::<Vec<_>>();
    let windows =
        |of: &[Reg], size: usize, stride: usize, spacing: usize, pitch: u32| -> Vec<Contents> {
            let window = |span: &[Reg]| {
                (0..).step_by(pitch as usize).zip(span.iter().step_by(spacing).copied()).collect()
            };
            of.windows((size - 1) * spacing + 1).step_by(stride).map(window).collect()
        };
    let all = family("");
    match form {
        Form::OfHalves if matches!(bank.build, Build::TwoHalves | Build::LowHalfOnly) => {
            windows(&family("L"), size, stride, 1, 16)
        }
        Form::OfHalves if bank.build == Build::Scalable => {
            windows(&family("F"), size, stride, 1, 32)
        }
        Form::OfPairs if bank.has_pair_regs => windows(&all, 4, 2, 1, 32),
        Form::Wrapping => windows(&[&all, &all[..size - 1]].concat(), size, stride, 1, 32),
        Form::Reversed => {
            windows(&all[start..].iter().rev().copied().collect::<Vec<_>>(), size, stride, 1, 32)
        }
        Form::Spaced => windows(&all[start..], size, stride, 2, 64),
        Form::SpacedAndPacked => windows(&all[start..], size, stride, 2, 32),
        Form::Zipped => (0..bank.len)
            .map(|n| [(0, all[n]), (32, all[(n + stride) % bank.len])].into())
            .collect(),
        _ => windows(&all[start..], size, stride, 1, 32),
    }
}
