//! Classes: membership, relations and inference.

use super::{Coverage, Model, at};
use bitflags::Flags;
use regdef::__private::bitflags;
use regdef::Derivation;
use regdef::existence::exists_in;
use regdef::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A class's members in order of id, its spill size and its alignment.
type Key<F> = (Vec<<F as RegisterFile>::Reg>, u32, u32);

struct Classes<'a, F: RegisterFile> {
    model: &'a Model<F>,
    keys: Vec<Key<F>>,
    /// By class and register.
    holds: Vec<Vec<bool>>,
    /// By register and index. `sub_reg` itself is checked with the registers.
    parts: Vec<Vec<Option<F::Reg>>>,
    with_key: BTreeMap<Key<F>, Vec<F::Class>>,
}

impl<F: RegisterFile> Model<F> {
    /// Checks the queries that involve classes.
    pub fn check_classes(&self) {
        let key = |class: &F::Class| {
            let members = class.members().iter().copied().collect::<BTreeSet<_>>();
            assert_eq!(members.len(), class.members().len(), "{class:?} should have no repeats");
            (members.into_iter().collect(), class.spill_bits(), class.align())
        };
        let keys: Vec<Key<F>> = F::Class::all().iter().map(key).collect();
        let holds = keys
            .iter()
            .map(|(members, ..)| {
                F::Reg::all().iter().map(|reg| members.binary_search(reg).is_ok()).collect()
            })
            .collect();
        let parts = F::Reg::all()
            .iter()
            .map(|reg| F::SubIdx::all().iter().map(|idx| reg.sub_reg(*idx)).collect())
            .collect();
        let mut with_key = BTreeMap::<_, Vec<_>>::new();
        F::Class::all()
            .iter()
            .zip(&keys)
            .for_each(|(class, key)| with_key.entry(key.clone()).or_default().push(*class));
        let classes = Classes { model: self, keys, holds, parts, with_key };
        for class in self.each::<F::Class>() {
            classes.check_members(class);
            classes.check_relatives(class);
            classes.check_inferred(class);
            self.each().for_each(|idx| classes.check_parts(class, idx));
        }
        classes.check_classes_of_registers();
        self.check_common_super_classes(match self.coverage {
            Coverage::Everything => Coverage::Sample(24),
            sample => sample,
        });
    }
}

impl<F: RegisterFile> Classes<'_, F> {
    fn holds(&self, class: F::Class, reg: F::Reg) -> bool {
        self.holds[at(class)][at(reg)]
    }

    fn is_sub_class(&self, inner: F::Class, outer: F::Class) -> bool {
        let (members, spill, align) = &self.keys[at(inner)];
        let (_, outer_spill, outer_align) = &self.keys[at(outer)];
        spill >= outer_spill
            && align % outer_align == 0
            && members.iter().all(|reg| self.holds(outer, *reg))
    }

    /// The class with `key`, which must exist unless it is empty. Ties go to `preferred`, in order.
    fn with(&self, key: Key<F>, preferred: &[F::Class]) -> Option<F::Class> {
        if key.0.is_empty() {
            return None;
        }
        let equals =
            self.with_key.get(&key).unwrap_or_else(|| panic!("no class has the key {key:?}"));
        let allocatable = equals.iter().filter(|class| class.is_allocatable());
        preferred
            .iter()
            .filter(|class| equals.contains(class))
            .chain(allocatable)
            .chain(equals)
            .next()
            .copied()
    }

    fn sifted(&self, class: F::Class, keep: impl Fn(F::Reg) -> bool) -> Key<F> {
        let (members, spill, align) = &self.keys[at(class)];
        (members.iter().copied().filter(|reg| keep(*reg)).collect(), *spill, *align)
    }

    fn shared(&self, a: F::Class, b: F::Class) -> Key<F> {
        let align =
            (1..).map(|times| times * a.align()).find(|align| align % b.align() == 0).unwrap();
        (self.sifted(a, |reg| self.holds(b, reg)).0, a.spill_bits().max(b.spill_bits()), align)
    }

    /// The one of `classes` that is a sub-class of them all.
    fn smallest(&self, classes: &[F::Class]) -> Option<F::Class> {
        let smallest = classes
            .iter()
            .find(|inner| classes.iter().all(|outer| self.is_sub_class(**inner, *outer)));
        assert_eq!(smallest.is_some(), !classes.is_empty(), "{classes:?} should have a smallest");
        self.with(self.keys[at(*smallest?)].clone(), &[])
    }

    fn check_members(&self, class: F::Class) {
        let members = class.members();
        for reg in self.model.each::<F::Reg>() {
            assert_eq!(class.contains(reg), self.holds(class, reg));
            assert_eq!(class.position(reg), members.iter().position(|member| *member == reg));
            let lowest_bit = |reg: F::Reg| self.model.bits[at(reg)].first_key_value().unwrap();
            let starts = |member: &&F::Reg| {
                self.model.subs[at(**member)].contains(&reg)
                    && lowest_bit(**member) == (&0, lowest_bit(reg).1)
            };
            let expected = Some(reg).filter(|reg| self.holds(class, *reg)).or(self.keys[at(class)]
                .0
                .iter()
                .find(starts)
                .copied());
            assert_eq!(class.starting_at(reg), expected, "{class:?} at {reg:?}");
        }
        for &mode in F::Mode::all() {
            assert!(class.order_in(mode).iter().all(|reg| self.holds(class, *reg)));
            let encodings: Vec<_> = members.iter().map(|reg| reg.encoding_in(mode)).collect();
            for encoding in encodings.iter().flatten().copied().chain(0..8) {
                let having =
                    members.iter().zip(&encodings).filter(|(_, its)| **its == Some(encoding));
                let first = having.map(|(reg, _)| *reg).find(|reg| exists_in(*reg, mode));
                assert_eq!(class.by_encoding_in(encoding, mode), first);
            }
        }
        for (position, member) in
            members.iter().enumerate().filter(|(_, reg)| reg.to_string() != format!("{reg:?}"))
        {
            let parsed = class.parse(&member.to_string()).unwrap();
            assert!(
                class.position(parsed).unwrap() <= position,
                "{member} in {class:?} is {parsed:?}"
            );
        }
    }

    fn check_relatives(&self, class: F::Class) {
        let all = F::Class::all().iter().copied();
        for other in all.clone() {
            assert_eq!(
                class.has_sub_class(other),
                self.is_sub_class(other, class),
                "{other:?} in {class:?}"
            );
            let common = class.common_sub_class(other);
            assert_eq!(
                common,
                self.with(self.shared(class, other), &[class, other]),
                "{class:?} and {other:?}"
            );
            assert!(common.is_none_or(|common| common.is_allocatable()
                || !class.is_allocatable()
                || !other.is_allocatable()));
        }
        assert!(
            class.sub_classes().eq(all.clone().filter(|other| self.is_sub_class(*other, class)))
        );
        assert!(
            class.super_classes().eq(all.clone().filter(|other| self.is_sub_class(class, *other)))
        );
        let allocatable = all.filter(|sub| {
            sub.is_allocatable() && self.is_sub_class(*sub, class) && !sub.members().is_empty()
        });
        let largest = allocatable
            .min_by_key(|sub| (Reverse(sub.members().len()), sub.spill_bits(), sub.align()));
        assert_eq!(
            class.allocatable_sub_class(),
            Some(class).filter(|class| class.is_allocatable()).or(largest)
        );
    }

    fn check_parts(&self, class: F::Class, idx: F::SubIdx) {
        let part = |reg: F::Reg| self.parts[at(reg)][at(idx)];
        let pairs: Vec<_> =
            self.keys[at(class)].0.iter().filter_map(|reg| Some((*reg, part(*reg)?))).collect();
        assert_eq!(
            class.sub_class_with(idx),
            self.with(self.sifted(class, |reg| part(reg).is_some()), &[class]),
            "{class:?} with {idx:?}"
        );
        let mut holding_all = Vec::new();
        for &part_class in F::Class::all() {
            let members: Vec<_> = pairs
                .iter()
                .filter(|(_, part)| self.holds(part_class, *part))
                .map(|(reg, _)| *reg)
                .collect();
            holding_all
                .extend((!pairs.is_empty() && members.len() == pairs.len()).then_some(part_class));
            let expected = self.with((members, class.spill_bits(), class.align()), &[class]);
            assert_eq!(
                class.matching_super_class(part_class, idx),
                expected,
                "{class:?} with {idx:?} in {part_class:?}"
            );
        }
        assert_eq!(class.sub_reg_class(idx), self.smallest(&holding_all), "{class:?} at {idx:?}");
        for reg in self.model.each::<F::Reg>() {
            let expected = pairs.iter().find(|(_, part)| *part == reg).map(|(whole, _)| *whole);
            assert_eq!(
                reg.matching_super_reg(idx, class),
                expected,
                "{reg:?} at {idx:?} in {class:?}"
            );
        }
    }

    /// An inferred class is needed, is what it says, and takes after its declared super-classes.
    fn check_inferred(&self, class: F::Class) {
        assert_eq!(class.is_inferred(), class.derivation().is_some());
        let key = match class.derivation() {
            None => return,
            Some(Derivation::Common { class, other }) => self.shared(class, other),
            Some(Derivation::WithSubReg { class, idx }) => {
                self.sifted(class, |reg| reg.sub_reg(idx).is_some())
            }
            Some(Derivation::WithSubRegIn { class, idx, part_class }) => self
                .sifted(class, |reg| {
                    reg.sub_reg(idx).is_some_and(|part| self.holds(part_class, part))
                }),
            Some(other) => panic!("the model does not know {other}"),
        };
        assert_eq!(key, self.keys[at(class)], "{class:?}");
        for &other in self.with_key[&key].iter().filter(|other| **other != class) {
            let is_copy = matches!(class.derivation(), Some(Derivation::Common { class: a, other: b }) if a.is_allocatable() && b.is_allocatable());
            assert!(
                is_copy && class.is_allocatable() && !other.is_allocatable(),
                "{class:?} repeats {other:?}"
            );
        }
        let supers: Vec<_> = F::Class::all()
            .iter()
            .copied()
            .filter(|outer| !outer.is_inferred() && self.is_sub_class(class, *outer))
            .collect();
        assert_eq!(
            class.flags().bits(),
            supers.iter().fold(0, |flags, outer| flags | outer.flags().bits())
        );
        assert_eq!(class.is_allocatable(), supers.iter().any(|outer| outer.is_allocatable()));
        let smallest = *supers
            .iter()
            .min_by_key(|outer| {
                (outer.members().len(), Reverse((outer.spill_bits(), outer.align())))
            })
            .unwrap();
        let keys =
            |class: F::Class| (class.bits(), class.types(), class.copy_cost(), class.priority());
        assert_eq!(keys(class), keys(smallest), "{class:?} and {smallest:?}");
        let kept = |regs: &[F::Reg]| {
            regs.iter().copied().filter(|reg| self.holds(class, *reg)).collect::<Vec<_>>()
        };
        assert_eq!(class.members(), kept(smallest.members()));
        assert!(
            F::Mode::all()
                .iter()
                .all(|mode| class.order_in(*mode) == kept(smallest.order_in(*mode)))
        );
    }

    fn check_classes_of_registers(&self) {
        for reg in self.model.each::<F::Reg>() {
            let holding: Vec<_> =
                F::Class::all().iter().copied().filter(|class| self.holds(*class, reg)).collect();
            assert_eq!(reg.minimal_class(), self.smallest(&holding), "{reg:?}");
            assert_eq!(
                reg.base_class(),
                holding.iter().copied().find(|class| !class.is_inferred())
            );
        }
    }
}
