//! Chooses the registers to write as `CoveredBySubRegs`.
//!
//! Those are the ones that are only their parts, with one exception. LLVM would make two with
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
    for &reg in Reg::all().iter().filter(|reg| compiled.is_only_parts(**reg)) {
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

/// LLVM infers no sub-registers in a register that has storage of its own.
pub fn note_missed_sub_regs(compiled: &Compiled, losses: &mut Losses) {
    for &reg in Reg::all().iter().filter(|reg| compiled.has_own_storage(**reg)) {
        if reg.sub_regs().any(|(_, sub)| spans_parts(reg, sub)) {
            let cause = "LLVM finds sub-registers that span parts only in covered registers, so \
                         it will miss some in";
            losses.of(reg, cause);
        }
    }
}

/// Whether the sub-register `sub` lies in no single part of `whole`.
pub fn spans_parts(whole: Reg, sub: Reg) -> bool {
    !whole.parts().any(|(_, part)| part == sub || part.has_sub_reg(sub))
}

/// The registers that own the bits of `reg`. Its units would not do: an alias adds one.
pub fn storage(reg: Reg, compiled: &Compiled) -> BTreeSet<Reg> {
    let inside = reg.sub_regs().map(|(_, sub)| sub).chain([reg]);
    inside.filter(|it| compiled.has_own_storage(*it)).collect()
}
