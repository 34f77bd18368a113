//! A machine that is a map from bits to values, and knows nothing of addresses or windows.
//!
//! It takes from the file its parts, views and selections, and the facts in `regdef::behaviour`, which
//! `tests/model` holds against the declarations.

use regdef::__private::Tables;
use regdef::__private::tables::HasTables;
use regdef::behaviour::{self, Write};
use regdef::prelude::*;
use regdef::selections::Selection;
use regdef::views::View;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

/// One bit of storage. The hidden bits of `owner` have the positions past its least size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bit<R> {
    owner: R,
    position: u32,
}

/// What is written: some bits, lowest first, and then copies of one for ever.
#[derive(Clone, Debug)]
pub struct Written {
    pub bits: Vec<bool>,
    pub rest: bool,
}

impl Written {
    fn get(&self, position: usize) -> bool {
        self.bits.get(position).copied().unwrap_or(self.rest)
    }
}

pub struct Naive<F: RegisterFile> {
    scale: u32,
    selected: Vec<F::Reg>,
    /// A bit that is not here has its reset value.
    written: HashMap<Bit<F::Reg>, bool>,
}

fn is_tuple<R: Register>(reg: R) -> bool {
    Tables::<R::File>::behaviour().is_tuple(reg.id())
}

fn is_declared_scalable<R: Register>(reg: R) -> bool {
    Tables::<R::File>::registers().has_hidden_bits(reg.id())
}

fn holds<R: Register>(whole: R, reg: R) -> bool {
    whole.parts().any(|(_, part)| part == reg || holds(part, reg))
}

/// The `reg`s that hold `reg` through declared parts.
fn holders<R: Register>(reg: R) -> impl Iterator<Item = R> {
    reg.aliases().filter(move |whole| !is_tuple(*whole) && holds(*whole, reg))
}

fn widest_holder<R: Register>(reg: R) -> Option<R> {
    let outermost = holders(reg).filter(|whole| holders(*whole).next().is_none());
    outermost.max_by_key(|whole| (whole.bits(), whole.is_scalable(), Reverse(*whole)))
}

/// The `reg`s that make up `reg`, if it is a tuple, or else itself.
fn members<R: Register>(reg: R) -> Vec<R> {
    match is_tuple(reg) {
        true => reg.parts().flat_map(|(_, part)| members(part)).collect(),
        false => vec![reg],
    }
}

/// The bit at each position of the value of `reg`. A view has none at some.
fn bits_of<R: Register>(reg: R, scale: u32) -> Vec<Option<Bit<R>>> {
    if let Some(view) = View::of(reg) {
        let owner = bits_of(view.owner(), 1);
        let mut bits = vec![None; reg.bits() as usize];
        for (in_view, in_owner) in view.slices().flat_map(|it| it.in_view.zip(it.in_owner)) {
            bits[in_view as usize] = owner[in_owner as usize];
        }
        return bits;
    }
    let own = |position| Some(Bit { owner: reg, position });
    let mut parts = Vec::from_iter(reg.parts().map(|(idx, part)| (idx.offset().unwrap(), part)));
    parts.sort();
    let mut bits = Vec::new();
    let mut position = 0;
    for (offset, part) in parts {
        // The gaps of a tuple are no part of its value.
        if !is_tuple(reg) && reg.parts().map(|(_, it)| it.bits()).sum::<u32>() < reg.bits() {
            bits.extend((position..offset).map(own));
        }
        bits.extend(bits_of(part, scale));
        position = offset + part.bits();
    }
    bits.extend((position..reg.bits()).map(own));
    if is_declared_scalable(reg) {
        let is_squared = Tables::<R::File>::storage().is_squared(reg.id());
        let hidden = reg.bits() * scale.pow(1 + u32::from(is_squared)) - bits.len() as u32;
        bits.extend((reg.bits()..reg.bits() + hidden).map(own));
    }
    bits
}

/// The position in `bits` after the last bit of `part`.
fn end_in<R: Register>(bits: &[Option<Bit<R>>], part: R, scale: u32) -> usize {
    let last = bits_of(part, scale).pop().unwrap();
    bits.iter().position(|bit| *bit == last).unwrap() + 1
}

impl<R: Register> Bit<R> {
    fn is_hidden(self) -> bool {
        self.position >= self.owner.bits()
    }

    fn is_writable(self) -> bool {
        !self.owner.is_constant()
            && (self.is_hidden() || behaviour::writable(self.owner).contains(self.position))
    }
}

impl<F: RegisterFile> Naive<F> {
    pub fn new(scale: u32) -> Self {
        let selected = F::Reg::all().iter().copied().filter(|reg| Selection::of(*reg).is_some());
        Self { scale, selected: selected.collect(), written: HashMap::new() }
    }

    fn at_reset(&self, Bit { owner, position }: Bit<F::Reg>) -> bool {
        let reset = behaviour::reset(owner);
        match behaviour::is_times_scale(owner) {
            true => (reset.to_u128().unwrap() * u128::from(self.scale)) >> position & 1 != 0,
            false => reset.contains(position),
        }
    }

    /// Where the state keeps `bit`, if anywhere, and whether what is selected lets an instruction write it.
    fn real(&self, bit: Bit<F::Reg>) -> Option<(Bit<F::Reg>, bool)> {
        let is_stand_in = |whole: &&F::Reg| **whole == bit.owner || holds(**whole, bit.owner);
        let Some(&whole) = self.selected.iter().find(is_stand_in) else { return Some((bit, true)) };
        let selection = Selection::of(whole).unwrap();
        let fields = Vec::from_iter(selection.fields().flat_map(|field| self.read(field)));
        let selector = fields.iter().rev().fold(0, |number, bit| 2 * number + usize::from(*bit));
        let chosen = selection.choices().nth(selector).unwrap()?;
        let position = bits_of(whole, 1).iter().position(|it| *it == Some(bit)).unwrap();
        Some((
            bits_of(chosen, 1)[position].unwrap(),
            behaviour::writable(chosen).contains(position as u32),
        ))
    }

    fn real_bits(&self, reg: F::Reg) -> impl Iterator<Item = Option<Bit<F::Reg>>> {
        bits_of(reg, self.scale).into_iter().map(|bit| Some(self.real(bit?)?.0))
    }

    /// Each bit that `reg` now has, as its owner and its position there.
    pub fn storage(&self, reg: F::Reg) -> BTreeSet<(F::Reg, u32)> {
        self.real_bits(reg).flatten().map(|bit| (bit.owner, bit.position)).collect()
    }

    pub fn read(&self, reg: F::Reg) -> Vec<bool> {
        let value = |bit| self.written.get(&bit).copied().unwrap_or_else(|| self.at_reset(bit));
        self.real_bits(reg).map(|bit| bit.is_some_and(value)).collect()
    }

    /// Writes `reg` as an instruction does, and the bits above by `rule` if there is one.
    pub fn write(&mut self, reg: F::Reg, value: &Written, rule: Option<Write>) {
        let bits = bits_of(reg, self.scale);
        for member in members(reg) {
            let filler = match rule.unwrap_or(behaviour::write(member)) {
                Write::Keep => continue,
                Write::Zero => false,
                Write::Ones => true,
                Write::Sign => value.get(end_in(&bits, member, self.scale) - 1),
                other => panic!("the model lacks {other}"),
            };
            let Some(holder) = widest_holder(member) else { continue };
            let whole = bits_of(holder, self.scale);
            let above = whole[end_in(&whole, member, self.scale)..].iter().flatten();
            let above = Vec::from_iter(
                above.filter(|bit| bit.is_writable()).filter_map(|bit| self.real(*bit)),
            );
            self.written.extend(above.into_iter().filter(|it| it.1).map(|(bit, _)| (bit, filler)));
        }
        let is_view = View::of(reg).is_some();
        self.set(&bits, value, |position, [bit, _], is_open| match is_view {
            true => is_open && behaviour::writable(reg).contains(position as u32),
            false => is_open && bit.is_writable(),
        });
    }

    pub fn write_raw(&mut self, reg: F::Reg, value: &Written) {
        self.set(&bits_of(reg, self.scale), value, |_, [_, real], _| !real.owner.is_constant());
    }

    fn set(
        &mut self,
        bits: &[Option<Bit<F::Reg>>],
        value: &Written,
        is_changed: impl Fn(usize, [Bit<F::Reg>; 2], bool) -> bool,
    ) {
        for (position, bit) in bits.iter().enumerate() {
            if let Some(bit) = *bit
                && let Some((real, is_open)) = self.real(bit)
                && is_changed(position, [bit, real], is_open)
            {
                self.written.insert(real, value.get(position));
            }
        }
    }

    /// How many bits that were written are 1 and were not at reset, less the reverse.
    pub fn gained_ones(&self) -> isize {
        let gain = |(bit, value): (&Bit<F::Reg>, &bool)| {
            isize::from(*value) - isize::from(self.at_reset(*bit))
        };
        self.written.iter().map(gain).sum()
    }
}
