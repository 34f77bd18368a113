//! Finds what each class weighs, and the sets of units that classes compete for.
//!
//! The work is done on groups of registers, of which there are far fewer than members of classes.

use super::{ClassId, Classes};
use crate::collections::{Interner, Run, bits};
use crate::diagnostics::{Result, Session, Span};
use crate::registers::Registers;

#[derive(Default)]
pub(crate) struct Pressure {
    /// For each class, the most bit-holding units that a member has.
    pub weights: Vec<u32>,
    pub sets: Vec<PressureSet>,
    /// For each class, the sets that hold all its units.
    pub sets_of: Vec<Vec<u32>>,
}

pub(crate) struct PressureSet {
    /// The first allocatable class that has exactly these units.
    pub class: ClassId,
    /// A bit for each unit that holds bits.
    pub units: Vec<u32>,
    size: u32,
    /// The least weight among the allocatable classes that have exactly these units.
    lightest: u32,
}

/// What the registers of one group have between them.
#[derive(Clone, Default)]
struct Footprint {
    units: Vec<Run>,
    weight: u32,
}

pub(super) fn find(
    classes: &Classes,
    registers: &Registers,
    span: Span,
    session: &Session,
) -> Result<Pressure> {
    let footprints = footprints(classes, registers);
    let word_count = (registers.layout.unit_count as usize).div_ceil(32);
    let spend = |steps| session.spend(steps, span);
    let sets =
        without_near_copies(distinct_sets(classes, &footprints, word_count, &spend)?, &spend)?;

    let set_words = sets.len().div_ceil(32);
    let mut holders = Vec::new();
    for footprint in &footprints {
        let (mut holder, mut steps) = (vec![0; set_words], 0);
        for (id, set) in sets.iter().enumerate() {
            let held = footprint.units.iter().take_while(|run| has_run(&set.units, **run)).count();
            steps += 1 + held;
            if held == footprint.units.len() {
                bits::set(&mut holder, id);
            }
        }
        spend(steps)?;
        holders.push(holder);
    }

    let mut pressure = Pressure::default();
    for key in &classes.key_of {
        let (mut weight, mut held_by) = (0, vec![if key.is_some() { !0 } else { 0 }; set_words]);
        if let Some(key) = *key {
            let groups = classes.groups.components[classes.closure.keys[key].component].as_slice();
            let (members, mut position) = (classes.closure.group_bits(key), 0);
            while position < groups.len() {
                if bits::has(members, position) {
                    weight = weight.max(footprints[groups[position]].weight);
                    held_by.iter_mut().zip(&holders[groups[position]]).for_each(|(a, b)| *a &= b);
                }
                position += 1;
            }
            spend(groups.len() * set_words / 4)?;
        }
        pressure.weights.push(weight);
        let ids = 0..sets.len() as u32;
        pressure.sets_of.push(ids.filter(|id| bits::has(&held_by, *id as usize)).collect());
    }
    Ok(Pressure { sets, ..pressure })
}

fn footprints(classes: &Classes, registers: &Registers) -> Vec<Footprint> {
    let mut footprints = vec![Footprint::default(); classes.groups.list.len()];
    for (group, runs) in classes.groups.of_reg.iter().zip(&registers.layout.units) {
        let footprint = &mut footprints.as_mut_slice()[*group as usize];
        let (mut weight, mut rest) = (0, runs.as_slice());
        while let [run, tail @ ..] = rest {
            match footprint.units.as_slice() {
                [.., last] if last.start > run.start => footprint.units.push(*run),
                _ => run.append_to(&mut footprint.units),
            }
            (weight, rest) = (weight + run.end - run.start, tail);
        }
        footprint.weight = footprint.weight.max(weight);
    }
    footprints
}

/// The units of each allocatable declared class, without repeats.
fn distinct_sets(
    classes: &Classes,
    footprints: &[Footprint],
    word_count: usize,
    spend: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<PressureSet>> {
    let (mut seen, mut sets) = (Interner::default(), Vec::<PressureSet>::new());
    for (class, groups) in classes.groups.of_class.iter().enumerate() {
        if groups.is_empty() || !classes.list[class].properties.is_allocatable {
            continue;
        }
        let (mut units, mut weight) = (vec![0; word_count], 0);
        for footprint in groups.iter().map(|group| &footprints[*group]) {
            footprint.units.iter().for_each(|run| add_run(&mut units, *run));
            weight = weight.max(footprint.weight);
        }
        spend(
            word_count + groups.iter().map(|group| footprints[*group].units.len()).sum::<usize>(),
        )?;
        match sets.get_mut(seen.intern(&units)) {
            Some(set) => set.lightest = set.lightest.min(weight),
            None => {
                let size = units.iter().map(|word| word.count_ones()).sum();
                sets.push(PressureSet { class, units, size, lightest: weight });
            }
        }
    }
    Ok(sets)
}

/// Drops each set that a larger one exceeds by too little for another value: the larger one's limit
/// says as much. Aligned tuples that miss the last registers of a bank make many such sets.
fn without_near_copies(
    mut sets: Vec<PressureSet>,
    spend: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<PressureSet>> {
    sets.sort_by_key(|set| std::cmp::Reverse(set.size));
    let mut kept = Vec::<PressureSet>::new();
    for set in sets {
        let mut near =
            kept.iter().filter(|larger| (1..set.lightest).contains(&(larger.size - set.size)));
        spend(kept.len() + near.clone().count() * set.units.len())?;
        if !near.any(|larger| set.units.iter().zip(&larger.units).all(|(a, b)| a & !b == 0)) {
            kept.push(set);
        }
    }
    kept.sort_by_key(|set| set.class);
    Ok(kept)
}

/// The bits of `run` in the word `at`, which it reaches.
#[inline(always)]
fn mask(run: Run, at: u32) -> u32 {
    let from_start = if run.start > 32 * at { u32::MAX << (run.start % 32) } else { u32::MAX };
    if run.end < 32 * (at + 1) { from_start & !(u32::MAX << (run.end % 32)) } else { from_start }
}

fn add_run(words: &mut [u32], run: Run) {
    let mut at = run.start / 32;
    while 32 * at < run.end {
        words[at as usize] |= mask(run, at);
        at += 1;
    }
}

fn has_run(words: &[u32], run: Run) -> bool {
    let mut at = run.start / 32;
    while 32 * at < run.end && mask(run, at) & !words[at as usize] == 0 {
        at += 1;
    }
    32 * at >= run.end
}
