//! Cuts a register's direct parts down to some that share no storage.
//!
//! TableGen lets `Q0` list `D0`, `D1` and also `S0`, which lies in `D0`. A block would infer `S0`,
//! and refuses it as a direct part.

use crate::ids::IdVec;
use crate::import::error::Result;
use crate::import::target::{Composition, Index, IndexId, Part, RegId, Target};
use crate::notes::Notes;
use regdef_compiler::limits::INDICES;
use std::cmp::Reverse;
use std::collections::HashSet;

/// A part that may be kept.
struct Candidate {
    part: Part,
    /// Where it, or the part that it came out of, is in `SubRegs`.
    listed_at: usize,
    /// It and every register in it.
    closure: HashSet<RegId>,
}

impl Candidate {
    fn new(part: Part, listed_at: usize, target: &Target) -> Self {
        Self { part, listed_at, closure: target.closure(part.reg) }
    }
}

/// Keeps the largest parts, and of any that overlaps them only the rest.
pub fn separate(target: &mut Target, whole: RegId, notes: &mut Notes) -> Result<()> {
    let listed = target.regs[whole].parts.iter().enumerate();
    let mut pending: Vec<_> = listed.map(|(at, part)| Candidate::new(*part, at, target)).collect();
    // The last is taken first: the largest, and of equals the first listed.
    pending.sort_by_key(|it| (it.closure.len(), Reverse(it.listed_at)));
    let mut taken = HashSet::<RegId>::new();
    let mut kept = Vec::new();
    while let Some(candidate) = pending.pop() {
        if candidate.closure.is_disjoint(&taken) {
            taken.extend(&candidate.closure);
            kept.push(candidate);
            continue;
        }
        let cause = "`SubRegs` that share storage were cut down to parts that do not, in";
        notes.add(cause, &target.regs[whole].name);
        if !taken.contains(&candidate.part.reg) {
            let inner = open(target, candidate.part).into_iter().rev();
            pending.extend(inner.map(|part| Candidate::new(part, candidate.listed_at, target)));
        }
    }
    // Each sub-register needs an index of its own.
    if taken.len() > INDICES.max {
        return Err(format!("`{}` is past the limit of {INDICES}", target.regs[whole].name));
    }
    kept.sort_by_key(|candidate| candidate.listed_at);
    target.regs[whole].parts = kept.iter().map(|candidate| candidate.part).collect();
    Ok(())
}

/// The parts of `outer`, as parts of the register that holds it.
pub fn open(target: &mut Target, outer: Part) -> Vec<Part> {
    let lifted = target.regs[outer.reg].parts.iter().map(|inner| {
        let composition = Composition { outer: outer.index, inner: inner.index };
        Part { index: composed(&mut target.indices, composition), reg: inner.reg }
    });
    lifted.collect()
}

/// The index that is declared as `composition`, or else a new one.
fn composed(indices: &mut IdVec<IndexId, Index>, composition: Composition) -> IndexId {
    if let Some(known) = indices.ids().find(|id| indices[*id].composed_of == Some(composition)) {
        return known;
    }
    let outer = &indices[composition.outer];
    let inner = &indices[composition.inner];
    indices.push(Index {
        name: format!("{}_{}", outer.name, inner.name),
        size: inner.size,
        offset: outer.offset.zip(inner.offset).map(|(outer, inner)| outer + inner),
        composed_of: Some(composition),
        covering: Vec::new(),
    })
}
