//! Finds what each class weighs, and the sets of units that classes compete for.
//!
//! The work is done on groups of registers, of which there are far fewer than members of classes.

use super::Classes;
use super::weights::{self, Weights};
use crate::collections::{Arrange, Interner, Run, UnionFind, bits};
use crate::diagnostics::{Result, Span};
use crate::ids::{ClassId, GroupId, IdVec};
use crate::registers::Registers;
use crate::session::Session;

/// Putting one unit in a bank.
const JOIN_STEPS: usize = 2;
/// So many words of sets are combined in a step.
const WORDS_PER_STEP: usize = 4;

#[derive(Default)]
pub(crate) struct Pressure {
    /// What each unit that holds bits weighs.
    pub unit_weights: Vec<u32>,
    pub sets: Vec<PressureSet>,
    pub demands: IdVec<ClassId, Demand>,
}

pub(crate) struct PressureSet {
    /// The first allocatable class that has exactly these units.
    pub class: ClassId,
    /// A bit for each unit that holds bits.
    pub units: Vec<u32>,
    /// The first set that this one overlaps, even through others.
    pub bank: usize,
    unit_count: u32,
    /// The fewest units that a value takes, among the allocatable classes that have exactly these.
    smallest_value: u32,
}

/// What a value of one class asks for.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Demand {
    /// The weights of the class's heaviest and lightest members.
    pub heaviest: u32,
    pub lightest: u32,
    /// Whether a member is a `tuple` of several registers.
    pub has_tuples: bool,
    /// The sets that hold all the weight of every member.
    pub sets: Vec<u32>,
}

/// What the registers of one group have between them.
#[derive(Clone)]
struct Footprint {
    units: Vec<Run>,
    most_units: u32,
    heaviest: u32,
    lightest: u32,
    has_tuples: bool,
}

type Spend<'a> = &'a dyn Fn(usize) -> Result<()>;

pub(super) fn find(
    classes: &Classes,
    registers: &Registers,
    span: Span,
    session: &Session,
) -> Result<Pressure> {
    let spend = |steps| session.spend(steps, span);
    let weights = weights::find(classes.declared(), registers);
    let footprints = footprints(classes, registers, &weights);
    let word_count = (registers.layout.unit_count as usize).div_ceil(32);
    let sets = distinct_sets(classes, &footprints, word_count, &spend)?;
    let mut sets = without_near_copies(sets, &spend)?;
    join_banks(&mut sets, registers, &spend)?;

    let holders = holders(&sets, &footprints, &weights, &spend)?;
    let mut demands = IdVec::default();
    for signature in &classes.signature_of {
        let Some(signature) = *signature else {
            demands.push(Demand::default());
            continue;
        };
        let component = &classes.groups.components[classes.closure.component_of(signature)];
        spend(component.len() * sets.len().div_ceil(32) / WORDS_PER_STEP)?;
        let groups = classes.closure.signatures.groups(signature, &classes.groups);
        demands.push(demand(groups, &footprints, &holders, sets.len()));
    }
    Ok(Pressure { unit_weights: weights.of_unit, sets, demands })
}

/// The demand of the class that has these `groups`, of which there is at least one.
fn demand(
    groups: impl Iterator<Item = GroupId>,
    footprints: &IdVec<GroupId, Footprint>,
    holders: &IdVec<GroupId, Vec<u32>>,
    set_count: usize,
) -> Demand {
    let mut demand = Demand { lightest: u32::MAX, ..Demand::default() };
    let mut held_by = vec![u32::MAX; set_count.div_ceil(32)];
    for group in groups {
        let footprint = &footprints[group];
        demand.heaviest = demand.heaviest.max(footprint.heaviest);
        demand.lightest = demand.lightest.min(footprint.lightest);
        demand.has_tuples |= footprint.has_tuples;
        held_by.iter_mut().zip(&holders[group]).for_each(|(all, these)| *all &= these);
    }
    demand.sets = (0..set_count as u32).filter(|set| bits::has(&held_by, *set as usize)).collect();
    demand
}

fn footprints(
    classes: &Classes,
    registers: &Registers,
    weights: &Weights,
) -> IdVec<GroupId, Footprint> {
    let empty = Footprint {
        units: Vec::new(),
        most_units: 0,
        heaviest: 0,
        lightest: u32::MAX,
        has_tuples: false,
    };
    let mut footprints = IdVec::filled(classes.groups.list.len(), empty);
    for (id, reg) in registers.list.entries() {
        let footprint = &mut footprints[classes.groups.of_reg[id]];
        let mut unit_count = 0;
        let mut rest = registers.layout.units[id].as_slice();
        while let [run, tail @ ..] = rest {
            match footprint.units.as_slice() {
                [.., last] if last.start > run.start => footprint.units.push(*run),
                _ => run.append_to(&mut footprint.units),
            }
            unit_count += run.len();
            rest = tail;
        }
        let weight = weights.of_reg[id];
        footprint.most_units = footprint.most_units.max(unit_count);
        footprint.heaviest = footprint.heaviest.max(weight);
        footprint.lightest = footprint.lightest.min(weight);
        footprint.has_tuples |= reg.owner.is_tuple() && reg.parts.len() > 1;
    }
    footprints
}

/// For each footprint, a bit for each set that has all those of its units that weigh anything.
fn holders(
    sets: &[PressureSet],
    footprints: &IdVec<GroupId, Footprint>,
    weights: &Weights,
    spend: Spend<'_>,
) -> Result<IdVec<GroupId, Vec<u32>>> {
    let mut weightless = bits::empty(weights.of_unit.len());
    for unit in (0..weights.of_unit.len()).filter(|unit| weights.of_unit[*unit] == 0) {
        bits::set(&mut weightless, unit);
    }
    let mut holders = footprints.map(|_| bits::empty(sets.len()));
    for (id, set) in sets.iter().enumerate() {
        let allowed: Vec<u32> = set.units.iter().zip(&weightless).map(|(a, b)| a | b).collect();
        let mut steps = allowed.len();
        for (footprint, holder) in footprints.iter().zip(holders.iter_mut()) {
            let held =
                footprint.units.iter().take_while(|run| bits::has_run(&allowed, **run)).count();
            steps += 1 + held;
            if held == footprint.units.len() {
                bits::set(holder, id);
            }
        }
        spend(steps)?;
    }
    Ok(holders)
}

/// The units of each allocatable declared class, without repeats.
fn distinct_sets(
    classes: &Classes,
    footprints: &IdVec<GroupId, Footprint>,
    word_count: usize,
    spend: Spend<'_>,
) -> Result<Vec<PressureSet>> {
    let mut seen = Interner::new();
    let mut sets = Vec::<PressureSet>::new();
    for (class, groups) in classes.groups.of_class.entries() {
        if groups.is_empty() || !classes.list[class].properties.is_allocatable {
            continue;
        }
        let mut units = vec![0; word_count];
        let mut value = 0;
        let mut steps = word_count;
        for footprint in groups.iter().map(|group| &footprints[*group]) {
            footprint.units.iter().for_each(|run| bits::set_run(&mut units, *run));
            value = value.max(footprint.most_units);
            steps += footprint.units.len();
        }
        spend(steps)?;
        match sets.get_mut(seen.intern(&units)) {
            Some(set) => set.smallest_value = set.smallest_value.min(value),
            None => {
                let unit_count = units.iter().map(|word| word.count_ones()).sum();
                sets.push(PressureSet { class, units, bank: 0, unit_count, smallest_value: value });
            }
        }
    }
    Ok(sets)
}

/// Drops each set that a larger one exceeds by too little for another value: the larger one's limit
/// says as much. Aligned tuples that miss the last registers of a bank make many such sets.
fn without_near_copies(mut sets: Vec<PressureSet>, spend: Spend<'_>) -> Result<Vec<PressureSet>> {
    sets.arrange_by(|set| std::cmp::Reverse(set.unit_count));
    let mut kept = Vec::<PressureSet>::new();
    for set in sets {
        let is_near = |larger: &&PressureSet| {
            (1..set.smallest_value).contains(&(larger.unit_count - set.unit_count))
        };
        let mut near = kept.iter().filter(is_near);
        spend(kept.len() + near.clone().count() * set.units.len())?;
        if !near.any(|larger| set.units.iter().zip(&larger.units).all(|(a, b)| a & !b == 0)) {
            kept.push(set);
        }
    }
    kept.arrange_by(|set| set.class);
    Ok(kept)
}

/// Puts sets in one bank if they share a unit, or hold the two ends of an alias pair.
fn join_banks(sets: &mut [PressureSet], registers: &Registers, spend: Spend<'_>) -> Result<()> {
    let unit_count = registers.layout.unit_count as usize;
    // Sets and units are joined alike. Sets come first, so that a bank goes by one of them.
    let mut banks = UnionFind::<usize>::new(sets.len() + unit_count);
    for (id, set) in sets.iter().enumerate() {
        spend(set.units.len() + JOIN_STEPS * set.unit_count as usize)?;
        bits::for_each(&set.units, |unit| banks.join(id, sets.len() + unit));
    }
    for pair in &registers.overlap.pairs {
        let runs = pair.iter().flat_map(|reg| &registers.layout.units[*reg]);
        let units: Vec<u32> = runs.flat_map(|run| run.start..run.end).collect();
        spend(JOIN_STEPS * units.len())?;
        for unit in &units {
            banks.join(sets.len() + units[0] as usize, sets.len() + *unit as usize);
        }
    }
    sets.iter_mut().enumerate().for_each(|(id, set)| set.bank = banks.find(id));
    Ok(())
}
