//! Compares which registers overlap.
//!
//! Whatever holds an aliased register overlaps its alias. LLVM follows only `SubRegs` for that, and
//! a block also the sub-registers that it infers. So a block may have more overlaps, but never fewer.

use super::{Comparison, fault};
use crate::ids::IdVec;
use crate::import::error::Result;
use crate::import::llvm::Inferred;
use crate::import::target::RegId;
use crate::notes::Notes;
use regdef_core::Register;
use std::collections::BTreeSet;

/// The units of each register, in rising order.
type Units = IdVec<RegId, Vec<usize>>;

impl Comparison<'_> {
    /// Gives the aliased registers through which the block has more overlaps.
    pub(super) fn compare_overlaps(
        &self,
        llvm: &Inferred,
        notes: &mut Notes,
    ) -> Result<Vec<RegId>> {
        let regs = &self.target.regs;
        let theirs: Units = regs.map(|reg| llvm.units[reg.hints.read_as].clone());
        let ours: Units = self.loaded.map(|reg| reg.units().map(|it| it.id() as usize).collect());
        if let Some([lost, _]) = only_in(&theirs, &ours).first() {
            return Err(fault(&regs[*lost].name, "overlaps"));
        }
        let gained = only_in(&ours, &theirs);
        for [a, b] in &gained {
            let cause = "a register overlaps the aliases of all that it holds, also where LLVM \
                         misses that";
            notes.add(cause, &format!("{} with {}", regs[*a].name, regs[*b].name));
        }
        Ok(self.aliased_within(gained.into_iter().flatten().collect()))
    }

    /// The aliased registers that one of `wholes` holds only by inference.
    fn aliased_within(&self, wholes: BTreeSet<RegId>) -> Vec<RegId> {
        let regs = self.target.regs.entries().filter(|(_, reg)| !reg.aliases.is_empty());
        let aliased: BTreeSet<RegId> =
            regs.flat_map(|(id, reg)| reg.aliases.iter().copied().chain([id])).collect();
        let inferred_in = |whole: RegId| {
            let declared = self.target.closure(whole);
            aliased.iter().copied().filter(move |reg| {
                self.loaded[whole].has_sub_reg(self.loaded[*reg]) && !declared.contains(reg)
            })
        };
        wholes.into_iter().flat_map(inferred_in).collect()
    }
}

/// The pairs of registers that share one of `these` units, but none of `those`.
fn only_in(these: &Units, those: &Units) -> BTreeSet<[RegId; 2]> {
    let count = these.iter().flatten().max().map_or(0, |last| last + 1);
    let mut users = vec![Vec::new(); count];
    for (reg, units) in these.entries() {
        units.iter().for_each(|unit| users[*unit].push(reg));
    }
    let mut pairs = BTreeSet::new();
    // Nearly always, all that share a unit here share one there, which spares the pairs.
    for users in users.iter().filter(|users| !share_a_unit(users, those)) {
        for (at, &a) in users.iter().enumerate() {
            let later = users[at + 1..].iter().map(|b| [a, *b]);
            pairs.extend(later.filter(|pair| !share_a_unit(pair, those)));
        }
    }
    pairs
}

fn share_a_unit(regs: &[RegId], units: &Units) -> bool {
    let fewest = regs.iter().map(|reg| &units[*reg]).min_by_key(|units| units.len());
    let all_have = |unit| regs.iter().all(|reg| units[*reg].binary_search(unit).is_ok());
    fewest.is_none_or(|fewest| fewest.iter().any(all_have))
}
