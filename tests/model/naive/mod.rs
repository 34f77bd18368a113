//! A register file as plain sets of bits, with no tables and no cleverness.
//!
//! It takes from the file under test only what a block declares: widths, direct parts, views, alias
//! pairs, numbers, spellings and the declared classes. Everything else it works out again.

mod classes;
mod common_super;
mod indices;
mod registers;

use regdef::prelude::*;
use regdef::views::View;
use regdef_compiler::{Compiled, runtime};
use std::collections::{BTreeMap, BTreeSet};

/// One bit of storage: the register whose own bit it is, and its position there.
type Bit<F> = (<F as RegisterFile>::Reg, u32);

/// Which arguments the queries are asked with.
#[derive(Clone, Copy)]
pub enum Coverage {
    Everything,
    /// At most about this many of each sort, evenly spread.
    Sample(usize),
}

pub struct Model<F: RegisterFile> {
    coverage: Coverage,
    alias_pairs: Vec<[F::Reg; 2]>,
    /// For each mode, the DWARF numbers that are only read, with their registers.
    also_dwarf: Vec<Vec<(u32, F::Reg)>>,
    /// By register: the bit at each position.
    bits: Vec<BTreeMap<u32, Bit<F>>>,
    /// By register: the registers in it, itself included, that have storage of their own.
    storage: Vec<BTreeSet<F::Reg>>,
    /// By register: its sub-registers.
    subs: Vec<BTreeSet<F::Reg>>,
}

fn at<E: Enumerated>(value: E) -> usize {
    value.id().into()
}

/// Whether `reg` was declared `scalable`.
fn has_hidden_bits<R: Register>(reg: R) -> bool {
    <regdef::__private::Tables<R::File> as regdef::tables::HasTables>::registers()
        .has_hidden_bits(reg.id())
}

fn is_view<R: Register>(reg: R) -> bool {
    View::of(reg).is_some()
}

fn has_own_storage<R: Register>(reg: R) -> bool {
    let is_covered = reg.parts().map(|(_, part)| part.bits()).sum::<u32>() == reg.bits();
    has_hidden_bits(reg) || !is_covered && !is_view(reg)
}

/// The parts of `reg`, their parts, and so on.
fn descendants<R: Register>(reg: R) -> BTreeSet<R> {
    reg.parts().flat_map(|(_, part)| descendants(part).into_iter().chain([part])).collect()
}

fn bits_of<F: RegisterFile>(reg: F::Reg) -> BTreeMap<u32, Bit<F>> {
    if let Some(view) = View::of(reg) {
        let owner = bits_of::<F>(view.owner());
        let pairs = view.slices().flat_map(|slice| slice.in_view.zip(slice.in_owner));
        return pairs.map(|(in_view, in_owner)| (in_view, owner[&in_owner])).collect();
    }
    let mut bits = BTreeMap::new();
    for (idx, part) in reg.parts() {
        assert_eq!((idx.bits(), idx.is_inferred()), (part.bits(), false));
        bits.extend(
            bits_of::<F>(part)
                .into_iter()
                .map(|(position, bit)| (idx.offset().unwrap() + position, bit)),
        );
    }
    if has_own_storage(reg) {
        for position in 0..reg.bits() {
            bits.entry(position).or_insert((reg, position));
        }
    }
    bits
}

impl<F: RegisterFile> Model<F> {
    /// The model of `F`, whose block is `compiled` and loaded.
    pub fn of(compiled: &Compiled, coverage: Coverage) -> Self {
        let pairs = compiled.alias_pairs().into_iter();
        let pairs = pairs.map(|pair| pair.map(|reg| F::Reg::all()[usize::from(reg.id())]));
        let alias_pairs = pairs.collect();
        let also_dwarf = runtime::Mode::all().iter().map(|&mode| {
            let both = runtime::Reg::all().iter().zip(F::Reg::all());
            both.filter_map(|(it, reg)| Some((compiled.reg_keys(*it, mode).also_dwarf?, *reg)))
                .collect()
        });
        let all = F::Reg::all();
        let owners = |reg: &F::Reg| {
            descendants(*reg)
                .into_iter()
                .chain([*reg])
                .filter(|reg| has_own_storage(*reg))
                .collect()
        };
        let storage: Vec<BTreeSet<_>> = all.iter().map(owners).collect();
        let subs = all.iter().map(|&reg| {
            let ours = &storage[at(reg)];
            let is_inside = |other: &&F::Reg| {
                let its = &storage[at(**other)];
                // A view has none.
                (1..ours.len()).contains(&its.len()) && its.is_subset(ours)
            };
            all.iter().filter(is_inside).copied().chain(descendants(reg)).collect()
        });
        let subs = subs.collect();
        let bits = all.iter().map(|reg| bits_of::<F>(*reg)).collect();
        Self { coverage, alias_pairs, also_dwarf: also_dwarf.collect(), bits, storage, subs }
    }

    /// The values of `E` that the coverage takes in.
    fn each<E: Enumerated>(&self) -> impl Iterator<Item = E> + Clone + use<E, F> {
        let step = match self.coverage {
            Coverage::Everything => 1,
            Coverage::Sample(count) => E::count() / count + 1,
        };
        E::all().iter().copied().step_by(step)
    }

    /// Checks the queries on registers, indices and sets.
    pub fn check_registers(&self) {
        self.check_names();
        self.check_sub_regs();
        self.check_overlap();
        self.check_storage();
        self.check_numbers_and_spellings();
        self.check_maps();
        self.check_composition();
        self.check_lanes();
    }
}
