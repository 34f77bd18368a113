//! Random register files, as plain data and as the block that declares them.
//!
//! They are small, but have every feature that bears on meaning: halves, uncovered and hidden bits,
//! twins, aliases of any register, wrapping, spaced, zipped and nested tuples, and classes that cut across them.

use proptest::collection::vec;
use proptest::prelude::*;
use std::fmt::Write;

/// A family of registers, and what is built on it.
#[derive(Clone, Debug)]
pub struct Bank {
    pub len: usize,
    pub build: Build,
    /// Whether each two neighbours are also declared as a `reg`.
    pub has_pair_regs: bool,
    /// The register, if any, that aliases the next.
    pub aliasing: Option<usize>,
    pub tuples: Vec<Tuple>,
}

/// What a bank's registers are made of. All are 32 bits wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Plain,
    TwoHalves,
    LowHalfOnly,
    /// Scalable, around a plain register of the same width.
    Scalable,
}

#[derive(Clone, Debug)]
pub struct Tuple {
    pub form: Form,
    pub size: usize,
    pub stride: usize,
    pub start: usize,
    pub is_distinct: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Consecutive,
    Wrapping,
    Reversed,
    /// Every second register, at every second index.
    Spaced,
    /// Every second register, at consecutive indices.
    SpacedAndPacked,
    /// Consecutive low halves.
    OfHalves,
    /// Two aligned pairs.
    OfPairs,
    /// Zips the bank with itself, rotated.
    Zipped,
}

#[derive(Clone, Debug)]
pub struct Class {
    /// Each picks one of the file's families and tuples, and some of its registers.
    pub sources: Vec<(usize, Pick)>,
    pub spill_factor: u32,
    pub align: Option<u32>,
    pub is_allocatable: bool,
    pub has_order: bool,
    pub flags: u8,
}

#[derive(Clone, Copy, Debug)]
pub enum Pick {
    All,
    EverySecond,
    Reversed,
    AllBut(usize),
    Only(usize),
}

/// A register of any family or tuple. Both positions wrap.
#[derive(Clone, Debug)]
pub struct Aliased {
    pub set: usize,
    pub position: usize,
}

#[derive(Clone, Debug)]
pub struct File {
    pub banks: Vec<Bank>,
    /// The registers that a lone register aliases.
    pub aliased: Vec<Aliased>,
    pub classes: Vec<Class>,
    /// Items to add, as text.
    pub further: String,
}

pub fn file() -> impl Strategy<Value = File> {
    use proptest::sample::select;
    use {Build::*, Form::*};
    let forms = select(
        &[
            Consecutive,
            Consecutive,
            Consecutive,
            Wrapping,
            Reversed,
            Spaced,
            SpacedAndPacked,
            OfHalves,
            OfPairs,
            Zipped,
        ][..],
    );
    let tuple =
        (forms, 2..=4usize, select(&[1, 1, 2, 3][..]), 0..2usize, prop::bool::weighted(0.15))
            .prop_map(|(form, size, stride, start, is_distinct)| Tuple {
                form,
                size,
                stride,
                start,
                is_distinct,
            });
    let bank = (
        4..=8usize,
        select(&[Plain, Plain, TwoHalves, LowHalfOnly, Scalable][..]),
        prop::bool::weighted(0.3),
        prop::option::weighted(0.3, 0..3usize),
        vec(tuple, 0..=3),
    )
        .prop_map(|(len, build, has_pair_regs, aliasing, tuples)| Bank {
            len,
            build,
            has_pair_regs,
            aliasing,
            tuples,
        });
    let pick = prop_oneof![
        4 => Just(Pick::All),
        1 => Just(Pick::EverySecond),
        1 => Just(Pick::Reversed),
        1 => (0..4usize).prop_map(Pick::AllBut),
        1 => (1..4usize).prop_map(Pick::Only),
    ];
    let sources =
        prop_oneof![4 => vec((0..64usize, pick.clone()), 1), 1 => vec((0..64usize, pick), 2)];
    let class = (
        sources,
        select(&[1, 1, 1, 2][..]),
        select(&[None, None, Some(16), Some(32)][..]),
        prop::bool::weighted(0.8),
        prop::bool::weighted(0.3),
        0..4u8,
    )
        .prop_map(|(sources, spill_factor, align, is_allocatable, has_order, flags)| Class {
            sources,
            spill_factor,
            align,
            is_allocatable,
            has_order,
            flags,
        });
    let aliased = (0..64usize, 0..8usize).prop_map(|(set, position)| Aliased { set, position });
    (vec(bank, 1..=2), vec(aliased, 0..=3), vec(class, 1..=6)).prop_map(
        |(banks, aliased, classes)| File { banks, aliased, classes, further: String::new() },
    )
}

const PRELUDE: &str = "pub struct Random;
flags { F, G }
mode Isa { Old, New }
index half[0..4] { bits = 16, offset = 16 * n }
index sub[0..8] { bits = 32, offset = 32 * n }
index wide[0..2] { bits = 64, offset = 64 * n }
index fixed { bits = 32, offset = 0 }
index zsub[0..8] { bits = 32, offset = 32 * n, scalable }
index zwide[0..2] { bits = 64, offset = 64 * n, scalable }
";

impl File {
    /// The inside of a `register_file!` block that has no errors.
    pub fn block(&self) -> String {
        let mut block = String::from(PRELUDE);
        // The families and tuples, each with its width.
        let mut sets = Vec::new();
        for (bank, name) in self.banks.iter().zip(["A", "B"]) {
            bank.write(name, &mut block, &mut sets);
        }
        for (nth, Aliased { set, position }) in self.aliased.iter().enumerate() {
            let one = format!("{}.rotate_left({position}).step_by(99)", sets[set % sets.len()].0);
            writeln!(block, "reg X{nth} {{ bits = 32, aliases = {one} }}").unwrap();
        }
        for (nth, class) in self.classes.iter().enumerate() {
            class.write(nth, &mut block, &sets);
        }
        block
            + &self.further
            + "set Saved { regs = match Isa { Old => A[2..], New => A.rev().step_by(2) } }\n"
    }
}

impl Bank {
    fn write(&self, name: &str, block: &mut String, sets: &mut Vec<(String, usize)>) {
        let len = self.len;
        let lower = name.to_lowercase();
        let mut family = |suffix: &str, len: usize, bits: usize, keys: &str| {
            writeln!(block, "reg {name}{suffix}[0..{len}] {{ bits = {bits}, {keys} }}").unwrap();
            sets.push((format!("{name}{suffix}"), bits));
        };
        let parts = match self.build {
            Build::Plain => String::new(),
            Build::TwoHalves => format!("parts(half0 = {name}L[n], half1 = {name}H[n]),"),
            Build::LowHalfOnly => format!("parts(half0 = {name}L[n]),"),
            Build::Scalable => format!("parts(fixed = {name}F[n]), scalable,"),
        };
        let numbers = "encoding = match Isa { Old => if n < 5 { n } else { None }, New => 8 + n }, dwarf = n, cost = n / 3";
        let aliases = self
            .aliasing
            .map(|at| format!("aliases = if n == {at} {{ {name}[n + 1] }} else {{ [] }},"))
            .unwrap_or_default();
        family("", len, 32, &format!("{parts} {aliases} {numbers}"));
        let has_halves = matches!(self.build, Build::TwoHalves | Build::LowHalfOnly);
        if has_halves {
            family("L", len, 16, "encoding = n, dwarf = n, also_dwarf = 2 * n");
        }
        match self.build {
            Build::TwoHalves => family("H", len, 16, ""),
            Build::Scalable => {
                family("F", len, 32, "dwarf = n");
                // Scalable only through a part: one with bits of its own, and one without.
                let mixed = format!("parts(sub0 = {name}F[n + 2], zsub1 = {name}[n])");
                family("Wide", 2, 128, &mixed);
                family("Mixed", 2, 64, &mixed);
            }
            _ => {}
        }
        let z = if self.build == Build::Scalable { "z" } else { "" };
        if self.has_pair_regs {
            family(
                "P",
                len / 2,
                64,
                &format!("parts({z}sub0 = {name}[2 * n], {z}sub1 = {name}[2 * n + 1])"),
            );
        }
        for (nth, &Tuple { form, size, stride, start, is_distinct }) in
            self.tuples.iter().enumerate()
        {
            let window = |of: &str, rest: &str| {
                format!("of = {of}, size = {size}, stride = {stride}, {rest}")
            };
            let of = format!("{name}[{start}..]");
            let sub = format!("index = {z}sub");
            let (keys, bits) = match form {
                Form::OfHalves if has_halves => {
                    (window(&format!("{name}L"), "index = half"), 16 * size)
                }
                Form::OfHalves if self.build == Build::Scalable => {
                    (window(&format!("{name}F"), "index = sub"), 32 * size)
                }
                Form::OfPairs if self.has_pair_regs => {
                    (format!("of = {name}P, size = 2, index = {z}wide"), 128)
                }
                Form::Wrapping => (window(name, &format!("wrap, {sub}")), 32 * size),
                Form::Reversed => (window(&format!("{of}.rev()"), &sub), 32 * size),
                Form::Spaced => (window(&of, &format!("spacing = 2, {sub}.step_by(2)")), 32 * size),
                Form::SpacedAndPacked => (window(&of, &format!("spacing = 2, {sub}")), 32 * size),
                Form::Zipped => {
                    (format!("parts({z}sub0 = {name}, {z}sub1 = {name}.rotate_left({stride}))"), 64)
                }
                _ => (window(&of, &format!("{sub}, prefix = \"{lower}\"")), 32 * size),
            };
            writeln!(block, "tuple {name}T{nth} {{ {keys}, name = \"{name}T{nth}_{{n}}\", distinct = {is_distinct} }}").unwrap();
            sets.push((format!("{name}T{nth}"), bits));
        }
    }
}

impl Class {
    fn write(&self, nth: usize, block: &mut String, sets: &[(String, usize)]) {
        let picked = self.sources.iter().map(|&(set, pick)| {
            let set = &sets[set % sets.len()].0;
            match pick {
                Pick::All => set.clone(),
                Pick::EverySecond => format!("{set}.step_by(2)"),
                Pick::Reversed => format!("{set}.rev()"),
                Pick::AllBut(skipped) => {
                    format!("({set} - {set}.rotate_left({skipped}).step_by(99))")
                }
                Pick::Only(step) => format!("{set}.rotate_left(1).step_by({})", step + 1),
            }
        });
        let regs = picked.collect::<Vec<_>>().join(" | ");
        let bits =
            self.sources.iter().map(|(set, _)| sets[set % sets.len()].1).min().unwrap() as u32;
        let align = self.align.map(|align| format!("align = {align},")).unwrap_or_default();
        let order = if self.has_order {
            format!("order = match Isa {{ Old => C{nth}.rev(), New => C{nth}.step_by(2) }},")
        } else {
            String::new()
        };
        let spill_bits = bits * self.spill_factor;
        let allocatable = self.is_allocatable;
        let flags = ["", "F", "G", "F, G"][usize::from(self.flags)];
        writeln!(
            block,
            "class C{nth} {{ regs = {regs}, bits = {bits}, spill_bits = {spill_bits}, {align} {order} \
             allocatable = {allocatable}, flags({flags}), priority = {nth}, types(t{nth}) }}"
        )
        .unwrap();
    }
}
