//! Finds the regular runs among the registers and indices, so that one item can declare each.
//!
//! `R0` to `R15` become the family `R`, and `R0_R1` to `R14_R15` a tuple item. Both are
//! *sequences*. A register that is in none is *lone*, and gets a `reg` item to itself.

mod families;
mod index_names;
mod indices;
mod progressions;
mod sequences;
mod tuples;

pub use indices::{BlockIndex, IndexFamily, Indices};
pub use sequences::{Home, Kind, Sequence, Sequences};

use super::layout::Layout;
use super::names::Scope;
use super::target::{Reg, RegId, Target};
use crate::notes::Notes;

pub struct Folded {
    pub indices: Indices,
    pub sequences: Sequences,
}

/// `scope` holds the names of the registers, classes and sets.
pub fn fold(target: &Target, layout: &Layout, scope: Scope, notes: &mut Notes) -> Folded {
    let mut folder = Folder { target, layout, scope, sequences: Sequences::new(target) };
    folder.add_families();
    folder.add_tuples();
    folder.assert_folded();
    Folded { indices: Indices::new(target, layout, notes), sequences: folder.sequences }
}

/// What the searches for families and for tuples share.
struct Folder<'a> {
    target: &'a Target,
    layout: &'a Layout,
    scope: Scope,
    sequences: Sequences,
}

impl Folder<'_> {
    /// Whether a register needs none of the keys that only a `reg` has.
    fn may_be_tuple(&self, id: RegId) -> bool {
        let Reg {
            name: _,
            spellings: _,
            also: _,
            numbers: _,
            parts,
            aliases,
            is_constant,
            hints: _,
        } = &self.target.regs[id];
        let needs_reg = *is_constant || !aliases.is_empty();
        parts.len() > 1 && !self.layout.outlines[id].has_own_storage && !needs_reg
    }

    fn must_be_tuple(&self, id: RegId) -> bool {
        self.layout.outlines[id].has_gaps
    }

    fn assert_folded(&self) {
        let places = |reg: RegId| &self.layout.outlines[reg].places;
        for (id, reg) in self.target.regs.entries() {
            match self.sequences.of(id).filter(|sequence| !sequence.is_family()) {
                Some(tuple) => assert_eq!(places(id), places(tuple.regs[0]), "in {}", tuple.name),
                None => assert!(!self.must_be_tuple(id), "{} has gaps, but is no tuple", reg.name),
            }
        }
    }
}
