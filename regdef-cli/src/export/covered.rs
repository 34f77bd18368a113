//! Chooses the registers to write as `CoveredBySubRegs`.
//!
//! Those are the ones with no storage of their own, with one exception. LLVM would make two with
//! the same storage parts of each other, and then fail. It copes if that with the most parts is the
//! covered one, as in its own RISC-V.

use super::losses::Losses;
use regdef_compiler::Compiled;
use regdef_compiler::runtime::Reg;
use regdef_core::{Enumerated, Register};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Of registers with the same storage, the greatest is covered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    part_count: usize,
    reg: Reg,
}

pub fn find(compiled: &Compiled, losses: &mut Losses) -> HashSet<Reg> {
    let mut covered = HashSet::new();
    let mut best_by_storage = HashMap::new();
    for &reg in Reg::all().iter().filter(|reg| !compiled.has_own_storage(**reg)) {
        covered.insert(reg);
        let claim = Claim { part_count: reg.parts().count(), reg };
        let best = best_by_storage.entry(storage(reg, compiled)).or_insert(claim);
        let loser = claim.min(*best);
        *best = claim.max(*best);
        // LLVM looks inside others only for registers of several parts.
        if loser != *best && loser.part_count > 1 {
            covered.remove(&loser.reg);
            let cause = "of registers with the same storage only one can be \
                         `CoveredBySubRegs`, so LLVM will not find these inside others";
            losses.of(loser.reg, cause);
        }
    }
    covered
}

/// The sub-registers that hold the bits of `reg`. Its units would not do: an alias adds one.
fn storage(reg: Reg, compiled: &Compiled) -> BTreeSet<Reg> {
    reg.sub_regs().map(|(_, sub)| sub).filter(|sub| compiled.has_own_storage(*sub)).collect()
}
