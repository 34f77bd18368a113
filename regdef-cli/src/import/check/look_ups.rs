//! Compares what each register has at each of TableGen's indices.
//!
//! In LLVM a register inherits the indices of its parts, wherever those lie: if `top32` is the upper
//! half of its first part, it is that in the whole too. In a block, an index is one place.

use super::Comparison;
use crate::ids::IdVec;
use crate::import::llvm::Inferred;
use crate::import::target::{IndexId, Part, RegId};
use crate::notes::Notes;
use regdef_compiler::runtime::{Reg, SubIdx};
use regdef_core::{Enumerated, Register};
use std::collections::HashSet;

/// What one register has at one index, on each side.
struct LookUp {
    index: IndexId,
    in_llvm: Option<Reg>,
    here: Option<Reg>,
}

impl Comparison<'_> {
    pub(super) fn note_missing_indices(&self, notes: &mut Notes) {
        let used: HashSet<IndexId> = self.layout.places.iter().map(|place| place.index).collect();
        for (id, index) in self.target.indices.entries() {
            if !used.contains(&id) && SubIdx::from_name(&index.name).is_none() {
                let cause =
                    "indices that hold no direct part are left out, or inferred by another name";
                notes.add(cause, &index.name);
            }
        }
    }

    pub(super) fn note_look_ups(&self, llvm: &Inferred, notes: &mut Notes) {
        let namesakes = self.target.indices.map(|index| SubIdx::from_name(&index.name));
        let mut declared_as = vec![None; SubIdx::count()];
        for (index, namesake) in namesakes.entries() {
            namesake.inspect(|it| declared_as[usize::from(it.id())] = Some(index));
        }
        let mut survivors = llvm.sub_regs.map(|_| None);
        for (id, reg) in self.target.regs.entries() {
            survivors[reg.hints.read_as] = Some(self.loaded[id]);
        }

        let mut in_llvm: IdVec<IndexId, Option<Reg>> = namesakes.map(|_| None);
        for (id, reg) in self.target.regs.entries() {
            let found = self.loaded[id];
            let theirs = &llvm.sub_regs[reg.hints.read_as];
            for part in theirs {
                let Some(namesake) = namesakes[part.index] else { continue };
                let here = found.sub_reg(namesake);
                in_llvm[part.index] = survivors[part.reg];
                self.note(
                    id,
                    LookUp { index: part.index, in_llvm: survivors[part.reg], here },
                    notes,
                );
            }
            for (namesake, sub) in found.sub_regs() {
                let index = declared_as[usize::from(namesake.id())];
                if let Some(index) = index.filter(|index| in_llvm[*index].is_none()) {
                    self.note(id, LookUp { index, in_llvm: None, here: Some(sub) }, notes);
                }
            }
            theirs.iter().for_each(|part| in_llvm[part.index] = None);
        }
    }

    fn note(&self, id: RegId, LookUp { index, in_llvm, here }: LookUp, notes: &mut Notes) {
        let reg = &self.target.regs[id];
        // An index that was split has its own note.
        let was_split = |part: &Part| part.index == index && Some(self.loaded[part.reg]) == in_llvm;
        let (cause, answers) = match (in_llvm, here) {
            (Some(theirs), Some(ours)) if theirs != ours => (
                "an index gives another register than in LLVM",
                format!("{ours:?}, not {theirs:?}"),
            ),
            (Some(theirs), None) if !reg.parts.iter().any(was_split) => {
                ("an index gives nothing, where LLVM gives a register", format!("{theirs:?}"))
            }
            (None, Some(ours)) => {
                ("an index gives a register, where LLVM gives none", format!("{ours:?}"))
            }
            _ => return,
        };
        let index = &self.target.indices[index].name;
        notes.add(cause, &format!("{index} of {} ({answers})", reg.name));
    }
}
