//! What `llvm-tblgen` would infer from the records, for the block to be compared with.
//!
//! The JSON has only the direct parts of a register. LLVM finds the others from the names of the
//! indices, and never looks at their offsets.

mod nested;
mod spanning;

use super::error::Result;
use super::target::{IndexId, Part, RegId, Target};
use crate::ids::{Id, IdVec};

/// By the ids that the registers have when they are read.
pub struct Inferred {
    /// The sub-registers that lie at a declared index.
    pub sub_regs: IdVec<RegId, Vec<Part>>,
    /// In rising order. There is one for each register without parts, and for each alias pair.
    pub units: IdVec<RegId, Vec<usize>>,
}

pub fn infer(target: &Target) -> Result<Inferred> {
    let mut sub_regs = nested::sub_regs(target)?;
    spanning::add(target, &mut sub_regs);
    let is_declared = |index: IndexId| index.position() < target.indices.len();
    sub_regs.iter_mut().for_each(|subs| subs.retain(|sub| is_declared(sub.index)));
    Ok(Inferred { sub_regs, units: units(target) })
}

fn units(target: &Target) -> IdVec<RegId, Vec<usize>> {
    let mut units = target.regs.map(|_| Vec::new());
    let mut unit = 0;
    for (id, reg) in target.regs.entries() {
        for other in reg.parts.is_empty().then_some(id).iter().chain(&reg.aliases) {
            units[id].push(unit);
            units[*other].push(unit);
            unit += 1;
        }
    }
    for &id in &target.parts_first {
        let of_parts = target.regs[id].part_regs().flat_map(|part| &units[part]);
        let mut all: Vec<usize> = of_parts.chain(&units[id]).copied().collect();
        all.sort_unstable();
        all.dedup();
        units[id] = all;
    }
    units
}
