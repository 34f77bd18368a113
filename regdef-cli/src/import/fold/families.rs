//! Finds families: registers whose names differ in one number, as `V0_LO16` and `V1_LO16` do.
//!
//! Only names count here. Where the members' keys are irregular, the family is written in pieces.

use super::{Folder, Kind, Sequence};
use crate::import::numbers::{Affixes, numbers_in};
use crate::import::target::{RegId, Target, joined_name};
use regdef_compiler::names::Namespace;
use std::collections::{BTreeMap, HashMap};

/// Registers whose names have the same affixes, by the number between those.
type Members = BTreeMap<i64, RegId>;

impl Folder<'_> {
    pub(super) fn add_families(&mut self) {
        let regs: Vec<RegId> =
            self.target.regs.ids().filter(|id| !self.is_plain_tuple(*id)).collect();
        for (affixes, members) in group_by_affixes(self.target, &regs) {
            if let Some(numbers) = family_numbers(&members) {
                let name = self.family_name(affixes);
                let regs = members.into_values().collect();
                self.sequences.add(Sequence { name, kind: Kind::Family, regs, numbers });
            }
        }
    }

    /// Whether a register is better written as a tuple, whatever numbers its name has.
    fn is_plain_tuple(&self, id: RegId) -> bool {
        let reg = &self.target.regs[id];
        let is_named_so = || reg.name.starts_with(&joined_name(&self.target.regs, &reg.parts));
        self.must_be_tuple(id) || self.may_be_tuple(id) && is_named_so()
    }

    /// The members' name without its number, or if that is taken, one such as `R_regs`.
    fn family_name(&mut self, Affixes { before, after }: Affixes) -> String {
        let name = format!("{before}{after}").replace("__", "_");
        if self.scope.take(&name, Namespace::Reg) {
            return name;
        }
        self.scope.claim(&format!("{}_regs", name.trim_end_matches('_')), Namespace::Reg)
    }
}

/// Groups names that differ in one number. Of a name's numbers, the one that groups most counts.
fn group_by_affixes<'a>(target: &'a Target, regs: &[RegId]) -> BTreeMap<Affixes<'a>, Members> {
    let numbers_of = |id: &RegId| numbers_in(&target.regs[*id].name);
    let mut counts = HashMap::<Affixes, usize>::new();
    for number in regs.iter().flat_map(numbers_of) {
        *counts.entry(number.around).or_default() += 1;
    }
    let mut groups = BTreeMap::<Affixes, Members>::new();
    for id in regs {
        if let Some(best) = numbers_of(id).max_by_key(|number| counts[&number.around]) {
            // Of `R1` and `R01`, the later stays alone.
            groups.entry(best.around).or_default().entry(best.value).or_insert(*id);
        }
    }
    groups
}

/// The numbers that `members` have as a family, unless they are too few for one.
fn family_numbers(members: &Members) -> Option<Vec<i64>> {
    let numbers: Vec<i64> = members.keys().copied().collect();
    let [first, second, ..] = numbers[..] else { return None };
    let step = second - first;
    // `V0M2`, `V2M2` and `V4M2` are one piece if they are counted, and named by a template.
    let steps = || numbers.windows(2).map(|pair| pair[1] - pair[0]);
    if step > 1 && numbers.len() > 2 && steps().all(|other| other == step) {
        return Some((0..).take(numbers.len()).collect());
    }
    // With no neighbours, each member would be a piece.
    steps().any(|step| step == 1).then_some(numbers)
}
