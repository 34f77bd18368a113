//! Names, sub-registers, overlap, storage, numbers and spellings.

use super::{Bit, Model, at, has_hidden_bits, is_view};
use regdef::existence::exists_in;
use regdef::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Unit<R> {
    /// Those of a register's own bits that are in exactly these views.
    Piece(R, Vec<R>),
    Alias([R; 2]),
}

fn check_enum<E: Enumerated>() {
    assert_eq!(E::all().len(), E::count());
    assert_eq!(E::from_id(E::count() as u16), None);
    assert_eq!(E::from_name("no such name"), None);
    for (id, &value) in (0..).zip(E::all()) {
        assert_eq!((value.id(), E::from_id(id)), (id, Some(value)));
        assert_eq!(E::from_name(&format!("{value:?}")), Some(value));
    }
}

impl<F: RegisterFile> Model<F> {
    pub(super) fn check_names(&self) {
        check_enum::<F::Reg>();
        check_enum::<F::Class>();
        check_enum::<F::SubIdx>();
        check_enum::<F::Set>();
        check_enum::<F::ValueType>();
    }

    pub(super) fn check_sub_regs(&self) {
        for reg in self.each::<F::Reg>() {
            let subs = &self.subs[at(reg)];
            let by_index: BTreeMap<_, _> = reg.sub_regs().collect();
            assert_eq!(by_index.values().copied().collect::<BTreeSet<_>>(), *subs, "{reg:?}");
            assert_eq!((reg.sub_regs().len(), by_index.len()), (subs.len(), subs.len()), "{reg:?}");
            assert!(reg.parts().all(|(idx, part)| by_index[&idx] == part), "{reg:?}");
            for &idx in F::SubIdx::all() {
                assert_eq!(reg.sub_reg(idx), by_index.get(&idx).copied(), "{reg:?} at {idx:?}");
            }
            for &other in F::Reg::all() {
                assert_eq!(reg.has_sub_reg(other), subs.contains(&other), "{other:?} in {reg:?}");
                assert_eq!(
                    reg.sub_reg_index(other).map(|idx| by_index[&idx]),
                    subs.get(&other).copied()
                );
            }
            let supers =
                F::Reg::all().iter().copied().filter(|other| self.subs[at(*other)].contains(&reg));
            assert!(reg.super_regs().eq(supers), "{reg:?}");
            assert_eq!(
                reg.is_scalable(),
                self.storage[at(reg)].iter().any(|owner| owner.is_scalable())
            );
        }
    }

    /// The views that each bit is in, if it is in any.
    fn views_of_bits(&self) -> BTreeMap<Bit<F>, Vec<F::Reg>> {
        let mut views = BTreeMap::<_, Vec<_>>::new();
        for &view in F::Reg::all().iter().filter(|reg| is_view(**reg)) {
            self.bits[at(view)].values().for_each(|bit| views.entry(*bit).or_default().push(view));
        }
        views
    }

    fn units(&self, reg: F::Reg, views: &BTreeMap<Bit<F>, Vec<F::Reg>>) -> BTreeSet<Unit<F::Reg>> {
        let piece = |bit: &Bit<F>| Unit::Piece(bit.0, views.get(bit).cloned().unwrap_or_default());
        let mut units = BTreeSet::from_iter(self.bits[at(reg)].values().map(piece));
        let scalable = self.storage[at(reg)].iter().filter(|owner| has_hidden_bits(**owner));
        units.extend(scalable.map(|owner| Unit::Piece(*owner, Vec::new())));
        let is_inside = |end: &F::Reg| *end == reg || self.subs[at(reg)].contains(end);
        let pairs = self.alias_pairs.iter().copied().filter(|pair| pair.iter().any(is_inside));
        units.extend(pairs.map(Unit::Alias));
        units
    }

    pub(super) fn check_overlap(&self) {
        let views = self.views_of_bits();
        let units: Vec<_> = F::Reg::all().iter().map(|reg| self.units(*reg, &views)).collect();
        let found: Vec<BTreeSet<_>> =
            F::Reg::all().iter().map(|reg| reg.units().collect()).collect();
        for reg in self.each::<F::Reg>() {
            assert!(
                reg.units().eq(found[at(reg)].iter().copied()),
                "{reg:?} should have ascending units"
            );
            assert_eq!(reg.units().len(), units[at(reg)].len(), "{reg:?}");
            let mut aliases = Vec::new();
            for &other in F::Reg::all() {
                let shared = units[at(reg)].intersection(&units[at(other)]).count();
                assert_eq!(
                    found[at(reg)].intersection(&found[at(other)]).count(),
                    shared,
                    "{reg:?} and {other:?}"
                );
                assert_eq!(reg.overlaps(other), shared > 0, "{reg:?} and {other:?}");
                aliases.extend((shared > 0 && other != reg).then_some(other));
            }
            // `collect` steps with `next`, and `for_each` folds.
            let mut stepped = reg.aliases();
            let mut folded = Vec::new();
            folded.extend(stepped.next());
            stepped.for_each(|alias| folded.push(alias));
            assert_eq!(
                (reg.aliases().collect::<Vec<_>>(), reg.aliases().len()),
                (aliases.clone(), aliases.len())
            );
            assert_eq!(folded, aliases, "{reg:?}");
        }
    }

    /// Each bit has one address, and each address one bit.
    pub(super) fn check_storage(&self) {
        let mut addresses = BTreeMap::<Bit<F>, u32>::new();
        let mut bits = BTreeMap::new();
        for reg in self.each::<F::Reg>() {
            assert_eq!(reg.storage().flatten().count(), self.bits[at(reg)].len());
            assert!(is_view(reg) || reg.bits() as usize == self.bits[at(reg)].len(), "{reg:?}");
            for (address, bit) in reg.storage().flatten().zip(self.bits[at(reg)].values()) {
                assert_eq!(*addresses.entry(*bit).or_insert(address), address, "{reg:?}");
                assert_eq!(bits.entry(address).or_insert(*bit), bit, "{reg:?}");
            }
        }
    }

    pub(super) fn check_numbers_and_spellings(&self) {
        let all = F::Reg::all();
        for &mode in F::Mode::all() {
            let spellings: Vec<String> =
                all.iter().map(|reg| reg.display_in(mode).to_string()).collect();
            let existing = Vec::from_iter(all.iter().copied().filter(|reg| exists_in(*reg, mode)));
            for reg in self.each::<F::Reg>() {
                for number in reg.dwarf_in(mode).into_iter().chain([reg.id().into()]) {
                    let having = existing
                        .iter()
                        .copied()
                        .filter(|other| other.dwarf_in(mode) == Some(number));
                    let only_read = &self.also_dwarf[usize::from(mode.id())];
                    let only_read = only_read
                        .iter()
                        .filter(|it| it.0 == number)
                        .map(|it| it.1)
                        .filter(|other| exists_in(*other, mode));
                    let width = |other: &F::Reg| Reverse((other.bits(), other.is_scalable()));
                    let widest = having.min_by_key(width).or(only_read.min_by_key(width));
                    assert_eq!(
                        F::Reg::from_dwarf_in(number, mode),
                        widest,
                        "DWARF number {number}"
                    );
                }
                // A register with no spelling is displayed by its name, which need not parse.
                let spelling = &spellings[at(reg)];
                if !exists_in(reg, mode) {
                    let parsed = F::Reg::parse_in(spelling, mode).ok();
                    assert!(parsed.is_none_or(|other| exists_in(other, mode)), "{spelling}");
                } else if *spelling != format!("{reg:?}") {
                    let parsed = F::Reg::parse_in(spelling, mode).unwrap();
                    let first =
                        *existing.iter().find(|other| spellings[at(**other)] == *spelling).unwrap();
                    // An earlier register may have it as one of its other spellings.
                    assert!(
                        parsed == first || parsed < first && spellings[at(parsed)] != *spelling,
                        "{spelling} is {parsed:?}"
                    );
                    assert!(
                        F::Reg::parse_in(&spelling.to_ascii_uppercase(), mode).is_ok(),
                        "{spelling}"
                    );
                    assert!(spelling.parse::<F::Reg>().unwrap() <= parsed, "{spelling}");
                }
                for &set in F::Set::all() {
                    assert_eq!(set.contains_in(reg, mode), set.members_in(mode).contains(&reg));
                }
            }
        }
    }
}
