//! Finds runs of registers that are put together in one way, and writes them as `tuple` items.

use super::formulas::{literal, skeleton};
use super::lists::Sequence;
use super::names::ident;
use super::{Writer, text};
use crate::import::target::RegId;
use regdef_compiler::names::Namespace;
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct Tuple {
    /// A position in the sequences.
    sequence: usize,
    /// Whether one of its registers would else be taken for another.
    is_distinct: bool,
}

/// What the registers of one item have in common, besides their indices.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Pattern<'a> {
    /// A `RegisterTuples` made them.
    Declared(&'a str),
    /// The sequence of each member, its distance from the first, and the words in the name.
    Found(Vec<(usize, usize)>, Vec<&'a str>),
    Alone(RegId),
}

impl<'a> Writer<'a> {
    /// Whether a register needs none of the keys that only a `reg` has.
    pub(super) fn may_be_tuple(&self, id: RegId) -> bool {
        let reg = &self.target.regs[id];
        let needs_reg = reg.is_constant || !reg.aliases.is_empty() || !reg.also.is_empty();
        reg.parts.len() > 1 && !self.layout.shapes[id].has_own_storage && !needs_reg
    }

    /// Makes tuples of those registers that are in no family, where that folds any.
    pub(super) fn fold_tuples(&mut self) -> Vec<Tuple> {
        let (target, shapes) = (self.target, &self.layout.shapes);
        // An item may not depend on itself, so tuples of tuples come in a later round.
        let (mut levels, mut rounds) = (vec![0; shapes.len()], BTreeMap::<_, Vec<RegId>>::new());
        for &id in &target.parts_first {
            levels[id] =
                target.regs[id].parts.iter().map(|part| levels[part.reg]).max().unwrap_or(0);
            if self.lists.homes[id].is_none() && (shapes[id].has_gaps || self.may_be_tuple(id)) {
                levels[id] += 1;
                rounds.entry(levels[id]).or_default().push(id);
            }
        }
        let (has_twin, mut tuples) = (self.twins(), Vec::new());
        for round in rounds.into_values() {
            let mut groups = BTreeMap::<_, Vec<RegId>>::new();
            for id in round {
                groups.entry((self.pattern(id), &shapes[id].places)).or_default().push(id);
            }
            let mut runs: Vec<_> =
                groups.into_values().flat_map(|group| self.runs(group)).collect();
            runs.retain(|regs| {
                regs.len() > 1 || shapes[regs[0]].has_gaps || target.regs[regs[0]].tuples.is_some()
            });
            runs.sort_by_key(|regs| regs.iter().min().copied());
            for regs in runs {
                let is_distinct = regs.iter().any(|reg| has_twin[*reg]);
                let name = self.names.claim(&self.tuple_name(regs[0]), Namespace::Reg);
                let numbers = (0..).take(regs.len()).collect();
                let sequence = self.lists.add(Sequence { name, regs, numbers, is_family: false });
                tuples.push(Tuple { sequence, is_distinct });
            }
        }
        tuples
    }

    fn pattern(&self, id: RegId) -> Pattern<'a> {
        let reg = &self.target.regs[id];
        let homes: Option<Vec<_>> =
            reg.parts.iter().map(|part| self.lists.homes[part.reg]).collect();
        match (&reg.tuples, homes) {
            (Some(name), _) => Pattern::Declared(name),
            (None, None) => Pattern::Alone(id),
            (None, Some(homes)) => {
                let relative = |&(sequence, at): &(usize, usize)| {
                    let len = self.lists.sequences[sequence].regs.len();
                    (sequence, (at + len - homes[0].1 % len) % len)
                };
                Pattern::Found(homes.iter().map(relative).collect(), skeleton(&reg.name).0)
            }
        }
    }

    /// Orders a group, and cuts it where a member would repeat, which no set can do.
    fn runs(&self, mut group: Vec<RegId>) -> Vec<Vec<RegId>> {
        let regs = &self.target.regs;
        match regs[group[0]].tuples {
            Some(_) => group.sort_unstable(),
            None => group.sort_by_key(|id| self.lists.homes[regs[*id].parts[0].reg]),
        }
        let mut runs = Vec::<(Vec<RegId>, HashSet<(RegId, usize)>)>::new();
        for id in group {
            let cells: HashSet<_> = regs[id].parts.iter().map(|part| part.reg).zip(0..).collect();
            match runs.iter_mut().find(|(_, taken)| taken.is_disjoint(&cells)) {
                Some((run, taken)) => {
                    run.push(id);
                    taken.extend(cells);
                }
                None => runs.push((vec![id], cells)),
            }
        }
        runs.into_iter().map(|(run, _)| run).collect()
    }

    /// For each register, whether another has the same storage at the same positions.
    fn twins(&self) -> Vec<bool> {
        let mut atoms = vec![Vec::<(u64, RegId)>::new(); self.target.regs.len()];
        for &id in &self.target.parts_first {
            let shape = &self.layout.shapes[id];
            let parts = self.target.regs[id].parts.iter().zip(&shape.places);
            let inner = parts.flat_map(|(part, place)| {
                let offset = self.layout.places[*place].offset;
                atoms[part.reg].iter().map(move |(at, atom)| (offset + at, *atom))
            });
            atoms[id] = if shape.has_own_storage { vec![(0, id)] } else { inner.collect() };
            atoms[id].sort_unstable();
        }
        let mut counts = HashMap::<_, usize>::new();
        atoms.iter().for_each(|atoms| *counts.entry(atoms).or_default() += 1);
        atoms.iter().map(|atoms| counts[atoms] > 1).collect()
    }

    /// That of its `RegisterTuples`, or one such as `D_x3`.
    fn tuple_name(&self, id: RegId) -> String {
        let reg = &self.target.regs[id];
        let declared = reg.tuples.clone().filter(|name| !name.starts_with("anonymous_"));
        declared.unwrap_or_else(|| {
            let first = reg.parts[0].reg;
            let of =
                self.lists.pick(first).map_or(&self.target.regs[first].name, |(it, _)| &it.name);
            let spaced = if self.layout.shapes[id].has_gaps { "_spaced" } else { "" };
            format!("{of}_x{}{spaced}", reg.parts.len())
        })
    }

    pub(super) fn tuple(&self, tuple: &Tuple) -> String {
        let Sequence { name, regs, .. } = &self.lists.sequences[tuple.sequence];
        let parts = |id: RegId| &self.target.regs[id].parts;
        let rows: Vec<Vec<RegId>> =
            regs.iter().map(|id| parts(*id).iter().map(|part| part.reg).collect()).collect();
        let places = &self.layout.shapes[regs[0]].places;

        let mut keys = match self.bases(&rows).iter().find_map(|of| self.windows(of, &rows)) {
            Some(keys) => [keys, vec![format!("index = {}", self.indices.list(places))]].concat(),
            None => {
                let column =
                    |at| self.lists.set(&rows.iter().map(|row| row[at]).collect::<Vec<_>>());
                vec![self.parts_key(places, (0..places.len()).map(column).collect())]
            }
        };
        keys.extend(tuple.is_distinct.then(|| "distinct".into()));
        keys.extend(self.name_key(0, regs, |at| self.target.joined_name(parts(regs[at]))));
        keys.extend(self.prefix_key(regs, &rows).or_else(|| self.asm_key(0, regs)));
        keys.extend(self.number_keys(0, regs));
        text::item(&format!("tuple {}", ident(name)), &keys)
    }

    /// The lists of which `rows` might be windows, the most readable first.
    fn bases(&self, rows: &[Vec<RegId>]) -> Vec<Vec<RegId>> {
        let (mut bases, mut seen) = (Vec::new(), HashSet::new());
        let members: Vec<RegId> =
            rows.iter().flatten().copied().filter(|it| seen.insert(*it)).collect();
        if let Some((sequence, start)) = self.lists.homes[members[0]] {
            let tail = &self.lists.sequences[sequence].regs[start..];
            let end = tail.iter().rposition(|reg| seen.contains(reg)).map_or(0, |last| last + 1);
            bases.extend([tail.to_vec(), tail[..end].to_vec()]);
        }
        // Two lists that are zipped read better so than as windows over both.
        if members.len() < rows.len() * rows[0].len() || self.lists.set(&members).len() < 32 {
            bases.push(members);
        }
        bases
    }

    /// The keys that make exactly `rows` from windows over `of`, if any do.
    fn windows(&self, of: &[RegId], rows: &[Vec<RegId>]) -> Option<Vec<String>> {
        let position = |reg: RegId| of.iter().position(|other| *other == reg).filter(|at| *at > 0);
        let (size, spacing) = (rows[0].len(), position(rows[0][1])?);
        let stride = rows.get(1).map_or(Some(1), |second| position(second[0]))?;
        let member = |row: usize, at: usize| of[(row * stride + at * spacing) % of.len()];
        let is_right =
            |(row, regs): (usize, &Vec<RegId>)| (0..size).all(|at| regs[at] == member(row, at));
        let reach = (size - 1) * spacing;
        let wraps = (rows.len() - 1) * stride + reach >= of.len();
        let count = (of.len() - if wraps { 0 } else { reach }).div_ceil(stride);
        (count == rows.len() && rows.iter().enumerate().all(is_right)).then(|| {
            let mut keys = vec![format!("of = {}", self.lists.set(of)), format!("size = {size}")];
            keys.extend((stride > 1).then(|| format!("stride = {stride}")));
            keys.extend((spacing > 1).then(|| format!("spacing = {spacing}")));
            keys.extend(wraps.then(|| "wrap".into()));
            keys
        })
    }

    /// `prefix = "s"`, if every register is spelled like `s[4:7]`.
    fn prefix_key(&self, regs: &[RegId], rows: &[Vec<RegId>]) -> Option<String> {
        let spellings = |id: &RegId| &self.target.regs[*id].spellings;
        let (prefix, _) = spellings(&regs[0])[0].split_once('[')?;
        let number = |reg: &RegId| Some(self.lists.pick(*reg).filter(|(it, _)| it.is_family)?.1);
        for (reg, row) in regs.iter().zip(rows) {
            let ranged = format!("{prefix}[{}:{}]", number(row.first()?)?, number(row.last()?)?);
            spellings(reg).iter().all(|spelling| *spelling == ranged).then_some(())?;
        }
        let is_plain = !prefix.is_empty() && !prefix.contains(',') && prefix.trim() == prefix;
        is_plain.then(|| format!("prefix = {}", literal(prefix)))
    }
}
