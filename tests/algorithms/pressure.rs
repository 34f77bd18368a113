//! Weights, pressure sets and the tracker.

use crate::dice::Dice;
use crate::{bit_units, declared_classes, support};
use proptest::prelude::*;
use regdef::__private::Tables;
use regdef::prelude::*;
use regdef::tables::HasTables;
use regdef::views::View;
use regdef::{Pressure, PressureSet, UnitSet};
use regdef_compiler::runtime::Loaded;
use regdef_targets::{amdgpu, arm};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

regdef::register_file! {
    pub struct Toy;

    index sub[0..3] { bits = 32, offset = 32 * n }
    reg R[0..8] { bits = 32 }
    tuple Pairs { of = R, size = 2, index = sub }
    tuple Triples { of = R, size = 3, stride = 3, index = sub }

    class Single { regs = R }
    class Pair { regs = Pairs }
    class Triple { regs = Triples }
}

fn only_set() -> PressureSet<Toy> {
    let sets = Vec::from_iter(PressureSet::<Toy>::all());
    assert_eq!(format!("{sets:?}"), "[Single]");
    sets[0]
}

#[test]
fn a_limit_drops_by_the_units_reserved_and_never_wraps() {
    let regs = Class::Single.members();
    for (at, one) in regs.iter().enumerate() {
        for other in &regs[at + 1..] {
            assert_eq!(only_set().limit(&UnitSet::from([*one, *other])), 6);
        }
    }
    assert_eq!(only_set().limit(&UnitSet::from(regs)), 0);
    assert_eq!(only_set().limit(&UnitSet::from(Class::Pair.members())), 0);
    assert!(!Pressure::<Toy>::new(&UnitSet::all()).fits(Class::Single));
}

#[test]
fn the_tracker_counts_values_by_weight_and_shared_storage_once() {
    let set = only_set();
    let mut pressure = Pressure::new(&UnitSet::from([Reg::R7]));
    [Reg::R0_R1, Reg::R1_R2, Reg::R7].into_iter().for_each(|reg| pressure.add_reg(reg));
    assert_eq!(format!("{pressure:?}"), "{Single: 3/7}");
    pressure.add_value(Class::Triple);
    assert!(pressure.fits(Class::Single) && !pressure.fits(Class::Pair));
    pressure.remove_reg(Reg::R2_R3);
    pressure.remove_value(Class::Triple);
    assert_eq!((pressure.current(set), pressure.peak(set)), (2, 6));
    pressure.remove_value(Class::Triple);
    assert_eq!(pressure.current(set), 0);
}

#[test]
fn the_pressure_table_is_small() {
    let sizes = support::load(&support::targets::block("arm").to_string()).table_sizes();
    let (_, bytes) = sizes.iter().find(|(name, _)| *name == "pressure").unwrap();
    assert!(*bytes < 1024, "{bytes}");
}

/// The units of `reg` that hold bits and are in none of its parts. A view has none.
fn own_units<F: RegisterFile>(reg: F::Reg) -> Vec<usize> {
    let mut own = bit_units::<F>(reg);
    reg.parts().flat_map(|(_, part)| part.units()).for_each(|unit| _ = own.remove(&unit.id()));
    own.into_iter().filter(|_| View::of(reg).is_none()).map(|unit| unit as usize).collect()
}

/// What each unit that holds bits weighs, by the rules in the manual.
fn unit_weights<F: RegisterFile>() -> Vec<u32> {
    let views =
        F::Reg::all().iter().filter(|it| View::of(**it).is_some() && it.base_class().is_some());
    let viewed = BTreeSet::from_iter(views.flat_map(|it| it.units()).map(|it| it.id() as usize));
    let unit_count = Tables::<F>::units().bit_holding_count() as usize;
    let mut weights = Vec::from_iter((0..unit_count).map(|unit| u32::from(viewed.contains(&unit))));
    for own in F::Reg::all().iter().map(|reg| own_units::<F>(*reg)) {
        if let Some(last) = own.last().filter(|_| own.iter().all(|unit| !viewed.contains(unit))) {
            weights[*last] = 1;
        }
    }
    let at_first = weights.clone();
    let weigh =
        |reg, weights: &[u32]| bit_units::<F>(reg).iter().map(|it| weights[*it as usize]).sum();
    for class in declared_classes::<F>().into_iter().filter(|class| class.is_allocatable()) {
        let mut heaviest_by_bits = BTreeMap::new();
        for &plain in class.members().iter().filter(|reg| reg.parts().len() == 0) {
            let Some(&last) = own_units::<F>(plain).last() else { continue };
            let peers = class.members().iter().filter(|peer| peer.bits() == plain.bits());
            let heaviest = || peers.map(|peer| weigh(*peer, &at_first)).max().unwrap();
            let heaviest: u32 = *heaviest_by_bits.entry(plain.bits()).or_insert_with(heaviest);
            weights[last] += heaviest.saturating_sub(weigh(plain, &weights));
        }
    }
    let mut outermost_first = F::Reg::all().to_vec();
    outermost_first.sort_by_key(|reg| std::cmp::Reverse(reg.sub_regs().len()));
    let mut handed = vec![0; F::Reg::count()];
    for reg in outermost_first {
        let last = own_units::<F>(reg).pop();
        let spare = last.filter(|unit| !viewed.contains(unit));
        let weight = handed[usize::from(reg.id())] + spare.map_or(0, |it| take(&mut weights[it]));
        let parts = Vec::from_iter(reg.parts().map(|(_, part)| usize::from(part.id())));
        parts.iter().cycle().take(weight as usize).for_each(|part| handed[*part] += 1);
        last.into_iter().filter(|_| parts.is_empty()).for_each(|unit| weights[unit] += weight);
    }
    weights
}

/// Holds every `step`th class, and a tracker, against plain sets of units.
fn check<F: RegisterFile>(dice: &mut Dice, step: usize) {
    let weights = unit_weights::<F>();
    let weigh =
        |units: &BTreeSet<u32>| units.iter().map(|unit| weights[*unit as usize]).sum::<u32>();
    let ids = |units: UnitSet<F>| BTreeSet::from_iter(units.iter().map(|unit| unit.id()));
    let sets = Vec::from_iter(PressureSet::<F>::all().map(|set| (set, ids(set.units()))));
    let units_of = |class: F::Class| {
        let mut units = ids(UnitSet::from(class.members()));
        units.retain(|unit| *unit < Tables::<F>::units().bit_holding_count());
        units
    };
    for (id, (set, units)) in sets.iter().enumerate() {
        assert!(usize::from(set.id()) == id && set.class().is_allocatable());
        assert_eq!(*units, units_of(set.class()));
        assert!(sets[..id].iter().all(|(_, earlier)| earlier != units));
    }
    for &class in F::Class::all().iter().step_by(step) {
        let heaviest = class.members().iter().map(|reg| weigh(&bit_units::<F>(*reg))).max();
        assert_eq!(class.weight(), heaviest.unwrap_or(0), "{class:?}");
        let mut units = units_of(class);
        units.retain(|unit| weights[*unit as usize] > 0);
        let holders = sets.iter().filter(|(_, set)| !units.is_empty() && units.is_subset(set));
        assert!(class.pressure_sets().eq(holders.map(|(set, _)| *set)), "{class:?}");
        let needs_one = class.is_allocatable() && !class.members().is_empty();
        assert!(class.pressure_sets().len() >= needs_one.into(), "{class:?}");
    }

    let reserved = UnitSet::from([(); 2].map(|()| dice.pick(F::Reg::all())));
    let mode = dice.pick(F::Mode::all());
    let existing = ids(regdef::existence::regs_in::<F>(mode).units());
    let mut pressure = Pressure::<F>::new_in(&reserved, mode);
    let mut live = UnitSet::EMPTY;
    for _ in 0..40 {
        let reg = dice.pick(F::Reg::all());
        if dice.chance(70) {
            pressure.add_reg(reg);
            live.insert(reg);
        } else {
            pressure.remove_reg(reg);
            live.remove(reg);
        }
    }
    for (set, units) in &sets {
        let usable = &(units & &existing) - &ids(reserved);
        assert_eq!(pressure.limit(*set), weigh(&usable));
        assert_eq!(pressure.current(*set), weigh(&(&usable & &ids(live))));
    }
}

#[test]
fn pressure_on_arm_and_amdgpu_agrees_with_plain_sets() {
    check::<arm::Arm>(&mut Dice(6), 1);
    check::<amdgpu::Amdgpu>(&mut Dice(7), 13);
}

proptest! {
    #![proptest_config(support::seeded(60))]

    #[test]
    fn pressure_in_random_files_agrees_with_plain_sets(file in support::machine::file(), seed: u64) {
        support::load(&file.block());
        check::<Loaded>(&mut Dice(seed), 1);
    }
}
