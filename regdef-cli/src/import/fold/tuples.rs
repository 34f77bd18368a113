//! Finds runs of registers that are put together in one way, for which one `tuple` item will do.
//!
//! Some come from a `RegisterTuples`. Others are written out one by one, as `D0_D1` and `D1_D2`
//! may be, and are known by their parts: the same families, at the same distances and places.

use super::sequences::SequenceId;
use super::{Folder, Home, Kind, Sequence, progressions};
use crate::ids::IdVec;
use crate::import::layout::PlaceId;
use crate::import::numbers::Skeleton;
use crate::import::target::RegId;
use regdef_compiler::names::Namespace;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What the registers of one item have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pattern<'a> {
    origin: Origin<'a>,
    places: &'a [PlaceId],
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Origin<'a> {
    /// The `RegisterTuples` of this name made them.
    Declared(&'a str),
    /// They are alike in their parts, and in the words around the numbers of their names.
    Found { parts: Vec<RelativeHome>, words: Vec<&'a str> },
    /// It has a lone part, so no other is like it.
    Alone(RegId),
}

/// Where a part is declared, seen from the first part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RelativeHome {
    sequence: SequenceId,
    /// How many positions further on it is, wrapping at the end of its sequence.
    distance: usize,
}

/// The registers of one item. Each of its columns is a set, so none may repeat a part.
struct Run {
    regs: Vec<RegId>,
    cells: HashSet<Cell>,
}

#[derive(PartialEq, Eq, Hash)]
struct Cell {
    column: usize,
    part: RegId,
}

/// A register with storage of its own, as it lies in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Atom {
    offset: u64,
    reg: RegId,
}

impl<'a> Folder<'a> {
    /// Makes tuples of those registers that are in no family, where that folds any.
    pub(super) fn add_tuples(&mut self) {
        let has_twin = self.twins();
        for round in self.rounds() {
            for regs in self.items_of(round) {
                let is_distinct = regs.iter().any(|reg| has_twin[*reg]);
                let name = self.claim_item_name(regs[0]);
                let numbers = (0..).take(regs.len()).collect();
                let kind = Kind::Tuple { is_distinct };
                self.sequences.add(Sequence { name, kind, regs, numbers });
            }
        }
    }

    /// The candidates, by how deeply others nest in them, since no item may depend on itself.
    fn rounds(&self) -> Vec<Vec<RegId>> {
        let regs = &self.target.regs;
        let mut depths = regs.map(|_| 0);
        let mut rounds = BTreeMap::<usize, Vec<RegId>>::new();
        for &id in &self.target.parts_first {
            depths[id] = regs[id].part_regs().map(|part| depths[part]).max().unwrap_or(0);
            let is_free = self.sequences.home(id).is_none();
            if is_free && (self.must_be_tuple(id) || self.may_be_tuple(id)) {
                depths[id] += 1;
                rounds.entry(depths[id]).or_default().push(id);
            }
        }
        rounds.into_values().collect()
    }

    /// The registers of each item that one round gives, in the order of the source.
    fn items_of(&self, round: Vec<RegId>) -> Vec<Vec<RegId>> {
        let mut groups = BTreeMap::<Pattern, Vec<RegId>>::new();
        for id in round {
            let pattern =
                Pattern { origin: self.origin(id), places: &self.layout.outlines[id].places };
            groups.entry(pattern).or_default().push(id);
        }
        let mut items = Vec::new();
        for (pattern, mut group) in groups {
            let is_declared = matches!(pattern.origin, Origin::Declared(_));
            if is_declared {
                group.sort_unstable();
            } else {
                group.sort_by_key(|id| self.sequences.home(self.first_part(*id)));
            }
            // A single register reads better as a `reg`, if it was one and can be one.
            let is_worth_an_item =
                |regs: &Vec<RegId>| regs.len() > 1 || is_declared || self.must_be_tuple(regs[0]);
            for run in self.runs(group) {
                let runs = if is_declared { vec![run] } else { self.evenly_spaced(run) };
                items.extend(runs.into_iter().filter(is_worth_an_item));
            }
        }
        items.sort_by_key(|regs| regs.iter().min().copied());
        items
    }

    fn first_part(&self, id: RegId) -> RegId {
        self.target.regs[id].parts[0].reg
    }

    fn origin(&self, id: RegId) -> Origin<'a> {
        let reg = &self.target.regs[id];
        if let Some(name) = &reg.hints.made_by {
            return Origin::Declared(name);
        }
        let homes: Option<Vec<Home>> = reg.part_regs().map(|it| self.sequences.home(it)).collect();
        let Some(homes) = homes else { return Origin::Alone(id) };
        let start = homes[0].position;
        let relative = |&Home { sequence, position }: &Home| {
            let len = self.sequences[sequence].regs.len();
            RelativeHome { sequence, distance: (position + len - start % len) % len }
        };
        let parts = homes.iter().map(relative).collect();
        Origin::Found { parts, words: Skeleton::of(&reg.name).words }
    }

    /// Deals each register of a group to the first run that it fits.
    fn runs(&self, group: Vec<RegId>) -> impl Iterator<Item = Vec<RegId>> {
        let mut runs: Vec<Run> = Vec::new();
        for id in group {
            let parts = self.target.regs[id].part_regs().enumerate();
            let cells: HashSet<Cell> = parts.map(|(column, part)| Cell { column, part }).collect();
            match runs.iter_mut().find(|run| run.cells.is_disjoint(&cells)) {
                Some(run) => {
                    run.regs.push(id);
                    run.cells.extend(cells);
                }
                None => runs.push(Run { regs: vec![id], cells }),
            }
        }
        runs.into_iter().map(|run| run.regs)
    }

    /// Splits a run into a few that each have one stride, as the even and the odd pairs do.
    fn evenly_spaced(&self, run: Vec<RegId>) -> Vec<Vec<RegId>> {
        let start = |id: &RegId| Some((self.sequences.home(self.first_part(*id))?.position, *id));
        let by_start: BTreeMap<usize, RegId> = run.iter().filter_map(start).collect();
        let found = progressions::find(by_start.keys().copied().collect());
        let Some(found) = found.filter(|_| by_start.len() == run.len()) else { return vec![run] };
        found.iter().map(|starts| starts.iter().map(|start| by_start[start]).collect()).collect()
    }

    /// For each register, whether another has the same storage at the same positions.
    fn twins(&self) -> IdVec<RegId, bool> {
        let atoms = self.atoms();
        let mut counts = HashMap::<&[Atom], usize>::new();
        for atoms in atoms.iter() {
            *counts.entry(atoms).or_default() += 1;
        }
        atoms.map(|atoms| counts[&atoms[..]] > 1)
    }

    /// What each register is made of, lowest first.
    fn atoms(&self) -> IdVec<RegId, Vec<Atom>> {
        let mut atoms: IdVec<RegId, Vec<Atom>> = self.target.regs.map(|_| Vec::new());
        for &id in &self.target.parts_first {
            if self.layout.outlines[id].has_own_storage {
                atoms[id] = vec![Atom { offset: 0, reg: id }];
                continue;
            }
            let mut found = Vec::new();
            for (part, place) in self.target.regs[id].part_regs().zip(self.layout.places_in(id)) {
                let moved = |atom: &Atom| Atom { offset: place.offset + atom.offset, ..*atom };
                found.extend(atoms[part].iter().map(moved));
            }
            found.sort_unstable();
            atoms[id] = found;
        }
        atoms
    }

    /// Of items that would have one name, the later are named for where they start: `R_x2_from_R5`.
    fn claim_item_name(&mut self, first: RegId) -> String {
        let name = self.item_name(first);
        if self.scope.take(&name, Namespace::Reg) {
            return name;
        }
        let start = &self.target.regs[self.first_part(first)].name;
        let is_declared = self.target.regs[first].hints.made_by.as_ref() == Some(&name);
        let wanted = if is_declared { name } else { format!("{name}_from_{start}") };
        self.scope.claim(&wanted, Namespace::Reg)
    }

    /// The name of the `RegisterTuples` that made `first`, or else one such as `D_x3`.
    fn item_name(&self, first: RegId) -> String {
        let reg = &self.target.regs[first];
        let declared = reg.hints.made_by.clone().filter(|name| !name.starts_with("anonymous_"));
        declared.unwrap_or_else(|| {
            let part = self.first_part(first);
            let stem = self.sequences.of(part).map_or(&self.target.regs[part].name, |it| &it.name);
            let spaced = if self.layout.outlines[first].has_gaps { "_spaced" } else { "" };
            format!("{stem}_x{}{spaced}", reg.parts.len())
        })
    }
}
