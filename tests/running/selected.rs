//! Random files with selected registers, and what those overlap.

use crate::naive::{Naive, Written};
use crate::support;
use proptest::prelude::*;
use proptest::sample::select;
use regdef::behaviour::Write;
use regdef::prelude::*;
use regdef::selections::Selection;
use regdef_compiler::runtime::{Loaded, Reg};

/// Among them are a constant, a tuple, and a view that starts within a byte.
const CANDIDATES: [&str; 9] =
    ["Real0", "Real1", "Real2", "Real3", "Real4", "Fixed", "Lo0_Lo1", "Askew", "None"];

/// A block in which two bits of `Control` select each `S`, and those with one more select `T`.
pub fn block() -> impl Strategy<Value = String> {
    let choice = prop_oneof![3 => select(&CANDIDATES[..5]), 1 => select(&CANDIDATES[..])];
    let four = || proptest::array::uniform4(choice.clone());
    let mask = || prop_oneof![3 => Just(u32::MAX), 1 => any::<u32>()];
    let masks = proptest::array::uniform6(mask());
    let choices = (proptest::array::uniform4(four()), four());
    (choices, masks, select(Write::ALL), 0..12_u32, any::<u16>()).prop_map(|((lists, others), masks, rule, at, reset)| {
        let [own, masks @ ..] = masks;
        let selected = lists.iter().enumerate().map(|(n, list)| {
            format!(
                "reg S{n} {{ bits = 32, parts(half0 = Low{n}), writable = {own}, by = F, selects = [{}] }}\n",
                list.join(", ")
            )
        });
        let [a, b, c, d] = others;
        format!(
            "struct File;
             mode Isa {{ Old, New }}
             index half[0..2] {{ bits = 16, offset = 16 * n }}
             index word[0..2] {{ bits = 32, offset = 32 * n }}
             reg Control {{ bits = 16, reset = {reset} }}
             reg F {{ view = Control.bits({at}..{at} + 2) }}
             reg G {{ view = Control.bits(15) }}
             reg Lo[0..5] {{ bits = 16, encoding = match Isa {{ Old => 4 + n, New => 8 - n }} }}
             reg Real[0..5] {{ bits = 32, parts(half0 = Lo[n]), writable = {masks:?}, reset = 77 * n }}
             reg Fixed {{ bits = 32, constant, reset = 0x1234 }}
             reg Wide {{ bits = 64 }}
             reg Askew {{ view = Wide.bits(5..37), writable = 1.. }}
             tuple Los {{ of = Lo, size = 2, index = half }}
             reg Low[0..4] {{ bits = 16, encoding = n, write = {rule} }}
             {}
             reg T {{ bits = 32, encoding = 9, by = [G, F],
                 selects = if G == 1 {{ {a} }} else if F == 0 {{ {b} }} else if F == 1 {{ {c} }} else {{ {d} }} }}
             reg Field {{ view = S1.bits(13..19) }}
             tuple Pairs {{ of = [S0, S1, S2, Real4], size = 2, index = word }}
             class Words {{ regs = [S0, S1, S2, S3, Real, T] }}
             class Halves {{ regs = Low | Lo }}
             class Controls {{ regs = Control }}",
            String::from_iter(selected)
        )
    })
}

/// The pairs of registers that share a bit in some state.
fn sharing() -> Vec<(Reg, Reg)> {
    let mut naive = Naive::<Loaded>::new(1);
    let mut pairs = Vec::new();
    for state in 0..8 {
        for (field, bits) in
            [("F", vec![state & 1 != 0, state & 2 != 0]), ("G", vec![state & 4 != 0])]
        {
            naive.write_raw(Reg::from_name(field).unwrap(), &Written { bits, rest: false });
        }
        let storage = Vec::from_iter(Reg::all().iter().map(|reg| (*reg, naive.storage(*reg))));
        for (one, bits) in &storage {
            pairs
                .extend(storage.iter().filter(|it| !it.1.is_disjoint(bits)).map(|it| (*one, it.0)));
        }
    }
    pairs
}

proptest! {
    #![proptest_config(support::seeded(10))]

    #[test]
    fn registers_overlap_if_some_state_gives_them_one_bit(block in block()) {
        println!("{block}");
        support::load(&block);
        let sharing = sharing();
        for (one, other) in &sharing {
            assert!(one.overlaps(*other), "{one:?} and {other:?}");
        }
        // No more overlap than that, where one list of fields decides.
        let by_one_field = |reg: &&Reg| Selection::of(**reg).is_some_and(|it| it.fields().len() == 1);
        let whole = |reg: &&Reg| by_one_field(reg) || format!("{reg:?}").starts_with("Real") && reg.bits() == 32;
        for &one in Reg::all().iter().filter(by_one_field) {
            for &other in Reg::all().iter().filter(whole).filter(|it| **it != one) {
                assert_eq!(one.overlaps(other), sharing.contains(&(one, other)), "{one:?} and {other:?}");
            }
        }
    }
}

#[test]
fn an_alias_of_a_choice_overlaps_what_selects_it() {
    regdef::register_file! {
        struct File;
        reg Bank { bits = 1 }
        reg A[0..2] { bits = 8 }
        reg Other { bits = 8, aliases = A0 }
        reg S { bits = 8, by = Bank, selects = A }
    }
    assert!(Reg::S.aliases().eq([Reg::A0, Reg::A1, Reg::Other]));
}
