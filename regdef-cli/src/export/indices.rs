//! Writes the `SubRegIndex` records.

use super::{Exporter, text};
use regdef_compiler::runtime::{IndexKeys, Reg, SubIdx};
use regdef_core::{Enumerated, Register, SubRegIndex};
use std::cmp::Reverse;
use std::collections::HashSet;

/// The bits of LLVM's lane masks.
const MAX_LANES: usize = 64;

impl Exporter<'_> {
    /// Those of `indices` that some register has, each after those that it is composed of.
    pub(super) fn index_records(&mut self, mut indices: Vec<SubIdx>) -> String {
        let mut used = HashSet::new();
        // LLVM gives a lane to each index of a part that has no parts.
        let mut with_lanes = HashSet::new();
        for (index, part) in Reg::all().iter().flat_map(|reg| reg.sub_regs()) {
            used.insert(index);
            if part.parts().next().is_none() {
                with_lanes.insert(index);
            }
        }
        if with_lanes.len() > MAX_LANES {
            let cause = format!("`llvm-tblgen` has {MAX_LANES} lanes, and may refuse this file");
            self.losses.add(&cause, &format!("it has {}", with_lanes.len()));
        }
        indices.retain(|index| used.contains(index));
        indices.sort_by_key(|index| (Reverse((index.bits(), index.is_scalable())), index.offset()));
        let record = |(at, index): (usize, &SubIdx)| self.index_record(*index, &indices[..at]);
        indices.iter().enumerate().map(record).collect()
    }

    fn index_record(&self, index: SubIdx, earlier: &[SubIdx]) -> String {
        let names = &self.names.indices;
        // Without this, LLVM would invent another name for the same part of a part.
        let composed_of = earlier.iter().rev().find_map(|outer| {
            let inner = earlier.iter().find(|inner| outer.compose(**inner) == Some(index))?;
            Some(format!("ComposedOf = [{}, {}]", names[outer], names[inner]))
        });
        // The registers that are scalable get the note.
        let IndexKeys { bits, offset, scalable: _ } = self.compiled.index_keys(index);
        let offset = offset.expect("a declared index is not scattered");
        let head = format!("{} : SubRegIndex<{bits}, {offset}>", names[&index]);
        text::def(&head, composed_of.as_slice())
    }
}
