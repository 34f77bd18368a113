//! Sorts the registers into families, lone registers and tuples, and writes the `reg` items.

use super::lists::{Sequence, union};
use super::names::{ident, numbers_in};
use super::tuples::Tuple;
use super::{Writer, formulas, text};
use crate::import::target::RegId;
use regdef_compiler::names::Namespace;
use std::collections::{BTreeMap, HashMap};

/// What is written as `reg` items.
pub enum Family {
    Lone(RegId),
    /// A position in the sequences.
    Numbered(usize),
}

/// What comes before and after the number in a family's names.
type Affixes<'a> = (&'a str, &'a str);

impl<'a> Writer<'a> {
    /// Gives every register an item, in the order of the source.
    pub(super) fn fold(&mut self) -> (Vec<Family>, Vec<Tuple>) {
        let (target, count) = (self.target, self.target.regs.len());
        let is_plain_tuple = |id: &RegId| {
            let reg = &target.regs[*id];
            let is_joined = || reg.name.starts_with(&target.joined_name(&reg.parts));
            self.layout.shapes[*id].has_gaps || self.may_be_tuple(*id) && is_joined()
        };
        let others: Vec<RegId> = (0..count).filter(|id| !is_plain_tuple(id)).collect();
        for (affixes, members) in self.by_affixes(&others) {
            self.add_family(affixes, members);
        }
        let tuples = self.fold_tuples();
        let family = |id: RegId| match self.lists.homes[id] {
            None => Some(Family::Lone(id)),
            Some((at, 0)) if self.lists.sequences[at].is_family => Some(Family::Numbered(at)),
            Some(_) => None,
        };
        ((0..count).filter_map(family).collect(), tuples)
    }

    /// Groups names that differ in one number. Of a name's numbers, the one that groups most
    /// counts.
    fn by_affixes(&self, regs: &[RegId]) -> BTreeMap<Affixes<'a>, Vec<(i64, RegId)>> {
        let target = self.target;
        let splits = |id: &RegId| numbers_in(&target.regs[*id].name);
        let mut counts = HashMap::<Affixes, usize>::new();
        for (before, _, after) in regs.iter().flat_map(splits) {
            *counts.entry((before, after)).or_default() += 1;
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for id in regs {
            let best = splits(id).max_by_key(|(before, _, after)| counts[&(*before, *after)]);
            if let Some((before, number, after)) = best {
                groups.entry((before, after)).or_default().push((number, *id));
            }
        }
        groups.retain(|_, members| {
            members.sort_unstable();
            // Of `R1` and `R01`, one stays alone.
            members.dedup_by_key(|(number, _)| *number);
            members.len() > 1
        });
        groups
    }

    fn add_family(&mut self, (before, after): Affixes, members: Vec<(i64, RegId)>) {
        let (mut numbers, regs): (Vec<i64>, Vec<RegId>) = members.into_iter().unzip();
        let step = numbers[1] - numbers[0];
        if step > 1 && numbers.len() == 2 {
            return;
        }
        // `V0M2`, `V2M2` and `V4M2` are one piece if they are counted, and named by a template.
        if step > 1 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step) {
            numbers = (0..).take(regs.len()).collect();
        }
        let mut name = format!("{before}{after}").replace("__", "_");
        if !self.names.take(&name, Namespace::Reg) {
            name =
                self.names.claim(&format!("{}_regs", name.trim_end_matches('_')), Namespace::Reg);
        }
        self.lists.add(Sequence { name, regs, numbers, is_family: true });
    }

    pub(super) fn family(&self, family: &Family) -> String {
        let Sequence { name, regs, numbers, .. } = match *family {
            Family::Numbered(at) => &self.lists.sequences[at],
            Family::Lone(id) => {
                return self.reg_item(&ident(&self.target.regs[id].name), None, 0, &[id]);
            }
        };
        let (mut items, mut start) = (String::new(), 0);
        while start < regs.len() {
            let first = numbers[start];
            let continues = |at: &usize| {
                // What holds for each three neighbours holds for the piece.
                let recent = &regs[start.max(at.saturating_sub(2))..=*at];
                numbers[*at] == numbers[at - 1] + 1 && self.is_regular(recent)
            };
            let len = 1 + (start + 1..regs.len()).take_while(continues).count();
            let piece = &regs[start..start + len];
            let head = format!("{}[{first}..{}]", ident(name), first + len as i64);
            let name = self.name_key(first, piece, |at| format!("{name}{}", first + at as i64));
            items += &self.reg_item(&head, name, first, piece);
            start += len;
        }
        items
    }

    /// Whether one item can declare all of `regs`.
    fn is_regular(&self, regs: &[RegId]) -> bool {
        let outline = |id: &RegId| {
            let (reg, shape) = (&self.target.regs[*id], &self.layout.shapes[*id]);
            let switches = (shape.has_hidden_bits, reg.is_constant);
            (shape.bits, &shape.places, switches, reg.aliases.len(), &reg.also)
        };
        regs.iter().all(|id| outline(id) == outline(&regs[0])) && self.links(0, regs).is_some()
    }

    /// A formula for each part of `regs`, and then for each alias.
    fn links(&self, first: i64, regs: &[RegId]) -> Option<Vec<String>> {
        let row = |id: &RegId| {
            let reg = &self.target.regs[*id];
            reg.parts.iter().map(|part| part.reg).chain(reg.aliases.iter().copied()).collect()
        };
        let rows: Vec<Vec<RegId>> = regs.iter().map(row).collect();
        let column = |at: usize| rows.iter().map(|row| row[at]).collect::<Vec<_>>();
        (0..rows[0].len()).map(|at| self.lists.formula(first, &column(at))).collect()
    }

    fn reg_item(&self, head: &str, name: Option<String>, first: i64, regs: &[RegId]) -> String {
        let (reg, shape) = (&self.target.regs[regs[0]], &self.layout.shapes[regs[0]]);
        let mut parts = self.links(first, regs).unwrap_or_default();
        let aliases = parts.split_off(reg.parts.len());

        let mut keys = Vec::from_iter(name);
        keys.extend(shape.has_own_storage.then(|| format!("bits = {}", shape.bits)));
        keys.extend((!parts.is_empty()).then(|| self.parts_key(&shape.places, parts)));
        keys.extend(shape.has_hidden_bits.then(|| "scalable".into()));
        if !aliases.is_empty() {
            let set = if regs.len() == 1 { self.lists.set(&reg.aliases) } else { union(&aliases) };
            keys.push(format!("aliases = {set}"));
        }
        keys.extend(self.asm_key(first, regs));
        let also: Vec<String> = reg.also.iter().map(|text| formulas::literal(text)).collect();
        keys.extend((!also.is_empty()).then(|| format!("also = [{}]", also.join(", "))));
        keys.extend(self.number_keys(first, regs));
        keys.extend(reg.is_constant.then(|| "constant".into()));
        text::item(&format!("reg {head}"), &keys)
    }

    pub(super) fn parts_key(&self, places: &[usize], parts: Vec<String>) -> String {
        let entry =
            |(place, part): (&usize, String)| format!("{} = {part}", self.indices.name(*place));
        format!("parts({})", places.iter().zip(parts).map(entry).collect::<Vec<_>>().join(", "))
    }
}
