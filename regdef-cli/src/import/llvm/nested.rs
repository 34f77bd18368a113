//! Gives the parts of a register's parts their indices, as LLVM does.
//!
//! Each keeps the index that it has in its part, unless an earlier one has that. Those are then
//! *displaced*, and get a composed index: the declared one, or else one that is made up.

use crate::ids::{Id, IdVec};
use crate::import::error::Result;
use crate::import::target::{Composition, IndexId, Part, RegId, Target};
use regdef_compiler::limits::{INDICES, SUB_REGISTER_PAIRS};
use std::collections::{BTreeMap, BTreeSet};

/// The indices that are made up have the ids after the declared ones.
pub fn sub_regs(target: &Target) -> Result<IdVec<RegId, Vec<Part>>> {
    let mut namer = Namer {
        composed: target.indices.map(|_| BTreeMap::new()),
        sub_regs: target.regs.map(|_| Vec::new()),
    };
    for (id, index) in target.indices.entries() {
        if let Some(Composition { outer, inner }) = index.composed_of {
            namer.composed[outer].insert(inner, id);
        }
    }
    let mut pairs = 0;
    for &id in &target.parts_first {
        let reg = &target.regs[id];
        namer.sub_regs[id] = namer.name_all(&reg.parts);
        let count = namer.sub_regs[id].len();
        pairs += count;
        for (count, limit) in [(count, INDICES), (pairs, SUB_REGISTER_PAIRS)] {
            if count > limit.max {
                return Err(format!("`{}` is past the limit of {limit}", reg.name));
            }
        }
    }
    Ok(namer.sub_regs)
}

struct Namer {
    /// By the outer index, and then the inner one.
    composed: IdVec<IndexId, BTreeMap<IndexId, IndexId>>,
    sub_regs: IdVec<RegId, Vec<Part>>,
}

/// The sub-registers of one register, while they are named.
#[derive(Default)]
struct Naming {
    at: BTreeMap<IndexId, RegId>,
    displaced: BTreeSet<RegId>,
    /// The direct parts, then the registers that got a known composed index.
    ways: Vec<Part>,
}

impl Namer {
    fn name_all(&mut self, parts: &[Part]) -> Vec<Part> {
        let mut naming = Naming { ways: parts.to_vec(), ..Naming::default() };
        for sub in parts.iter().chain(parts.iter().flat_map(|part| &self.sub_regs[part.reg])) {
            if *naming.at.entry(sub.index).or_insert(sub.reg) != sub.reg {
                naming.displaced.insert(sub.reg);
            }
        }
        self.use_known_compositions(&mut naming);
        self.make_up_compositions(&mut naming);
        naming.at.into_iter().map(|(index, reg)| Part { index, reg }).collect()
    }

    fn use_known_compositions(&self, Naming { at, displaced, ways }: &mut Naming) {
        let mut done = 0;
        while let Some(&outer) = ways.get(done) {
            for inner in &self.sub_regs[outer.reg] {
                if let Some(&index) = self.composed[outer.index].get(&inner.index)
                    && !at.contains_key(&index)
                    && displaced.remove(&inner.reg)
                {
                    at.insert(index, inner.reg);
                    ways.push(Part { index, reg: inner.reg });
                }
            }
            done += 1;
        }
    }

    /// The shortest way to a register, which is the last found, gives its index.
    fn make_up_compositions(&mut self, Naming { at, displaced, ways }: &mut Naming) {
        for outer in ways.iter().rev() {
            for inner in self.sub_regs[outer.reg].iter().filter(|it| displaced.remove(&it.reg)) {
                let new = IndexId::at(self.composed.len());
                let index = *self.composed[outer.index].entry(inner.index).or_insert(new);
                if index == new {
                    self.composed.push(BTreeMap::new());
                }
                at.insert(index, inner.reg);
            }
        }
    }
}
