//! What the `regdef` command shows of a block, beyond its tables.
//!
//! The registers, classes, indices and sets here are those of the loaded file, which must be
//! `self`.

use crate::runtime::{Class, Mode, Reg, Set, SubIdx};
use crate::{Compiled, Variant};
use regdef_core::{Enumerated, FileMode};

impl Compiled {
    /// The `reg` or `tuple` that made `reg`. A member of a family has the family's name.
    pub fn item_of_reg(&self, reg: Reg) -> Variant {
        let origin = self.declarations.origin(self.registers.list[usize::from(reg.id())].owner);
        Variant { name: origin.instance.name.clone(), ..origin.variant() }
    }

    /// The item that declared `class`, unless it is inferred.
    pub fn item_of_class(&self, class: Class) -> Option<Variant> {
        Some(self.declarations.classes.get(usize::from(class.id()))?.origin.variant())
    }

    /// The item that declared `idx`, unless it is inferred.
    pub fn item_of_index(&self, idx: SubIdx) -> Option<Variant> {
        Some(self.declarations.indices.get(usize::from(idx.id()))?.origin.variant())
    }

    /// The item that declared `set`.
    pub fn item_of_set(&self, set: Set) -> Variant {
        self.declarations.sets[usize::from(set.id())].origin.variant()
    }

    /// Whether `reg` has bits, visible or hidden, that no part covers.
    pub fn has_own_storage(&self, reg: Reg) -> bool {
        self.registers.list[usize::from(reg.id())].has_own_storage
    }

    /// The spellings of `reg` that are only parsed.
    pub fn further_spellings(&self, reg: Reg) -> impl Iterator<Item = &str> {
        self.registers.values[usize::from(reg.id())].also.iter().map(|spelling| &**spelling)
    }

    /// The DWARF number of `reg` that is only read.
    pub fn also_dwarf(&self, reg: Reg, mode: Mode) -> Option<u32> {
        let values = &self.registers.values[usize::from(reg.id())];
        *values.also_dwarf.get(mode.id().into(), self.modes())
    }

    /// The names of tuples that turned out to be other registers, with those registers.
    pub fn further_names(&self) -> Vec<(&str, Reg)> {
        let names = self.registers.further_names().into_iter();
        names.map(|(name, reg, _)| (&**name, Reg::all()[reg])).collect()
    }
}
