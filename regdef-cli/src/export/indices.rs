//! Writes the `SubRegIndex` records.

use super::{Exporter, text};
use regdef_compiler::runtime::{IndexKeys, Reg, SubIdx};
use regdef_core::{Enumerated, Register, SubRegIndex};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// The bits of LLVM's lane masks.
const MAX_LANES: usize = 64;

impl Exporter<'_> {
    /// Those of `indices` that some register has, each after those that it is composed of.
    pub(super) fn index_records(&mut self, mut indices: Vec<SubIdx>) -> String {
        let mut used = HashSet::new();
        // LLVM gives a lane to each index of a part that has no parts.
        let mut with_lanes = HashSet::new();
        // Only an index whose register has parts composes with another.
        let mut outer = HashSet::new();
        for (index, part) in Reg::all().iter().flat_map(|reg| reg.sub_regs()) {
            used.insert(index);
            if part.parts().next().is_none() {
                with_lanes.insert(index);
            } else {
                outer.insert(index);
            }
        }
        if with_lanes.len() > MAX_LANES {
            let cause = format!("`llvm-tblgen` has {MAX_LANES} lanes, and may refuse this file");
            self.losses.add(&cause, &format!("it has {}", with_lanes.len()));
        }
        indices.retain(|index| used.contains(index));
        indices.sort_by_key(|index| (Reverse((index.bits(), index.is_scalable())), index.offset()));
        let compositions = compositions(&indices, &outer);
        indices.iter().map(|index| self.index_record(*index, compositions.get(index))).collect()
    }

    fn index_record(&self, index: SubIdx, composition: Option<&[SubIdx; 2]>) -> String {
        let names = &self.names.indices;
        // Without this, LLVM would invent another name for the same part of a part.
        let composed_of = composition
            .map(|[outer, inner]| format!("ComposedOf = [{}, {}]", names[outer], names[inner]));
        // The registers that are scalable get the note.
        let IndexKeys { bits, offset, scalable: _ } = self.compiled.index_keys(index);
        let offset = offset.expect("a declared index is not scattered");
        let head = format!("{} : SubRegIndex<{bits}, {offset}>", names[&index]);
        text::def(&head, composed_of.as_slice())
    }
}

/// For each of `indices` that two earlier ones compose to, the last such outer one and its first
/// inner one.
fn compositions(indices: &[SubIdx], outer: &HashSet<SubIdx>) -> HashMap<SubIdx, [SubIdx; 2]> {
    let positions: HashMap<SubIdx, usize> = indices.iter().copied().zip(0..).collect();
    let mut found = HashMap::new();
    for (outer_at, outer) in indices.iter().enumerate().rev().filter(|(_, it)| outer.contains(it)) {
        for (inner_at, inner) in indices.iter().enumerate() {
            if let Some(composed) = outer.compose(*inner)
                && positions.get(&composed).is_some_and(|at| outer_at.max(inner_at) < *at)
            {
                found.entry(composed).or_insert([*outer, *inner]);
            }
        }
    }
    found
}
