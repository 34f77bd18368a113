//! What the `regdef` command shows of a block, beyond its tables.
//!
//! The registers, classes, indices and sets here are those of the loaded file, which must be
//! `self`.

use super::{Class, Reg, Set, SubIdx};
use crate::compiled::Compiled;
use crate::declarations::Variant;
use crate::registers::Owner;

impl Compiled {
    /// The `reg` or `tuple` that made `reg`. A member of a family has the family's name.
    pub fn item_of_reg(&self, reg: Reg) -> Variant {
        let origin = self.declarations.origin(self.registers.list[reg.into()].owner.declared());
        Variant { name: origin.instance.name.clone(), ..origin.variant() }
    }

    /// The item that declared `class`, unless it is inferred.
    pub fn item_of_class(&self, class: Class) -> Option<Variant> {
        Some(self.declarations.classes.get(class.into())?.origin.variant())
    }

    /// The item that declared `idx`, unless it is inferred.
    pub fn item_of_index(&self, idx: SubIdx) -> Option<Variant> {
        Some(self.declarations.indices.get(idx.into())?.origin.variant())
    }

    /// The item that declared `set`.
    pub fn item_of_set(&self, set: Set) -> Variant {
        self.declarations.sets[set.into()].origin.variant()
    }

    /// Whether `reg` has bits, visible or hidden, that no part covers.
    pub fn has_own_storage(&self, reg: Reg) -> bool {
        self.registers.list[reg.into()].has_own_storage
    }

    /// Whether `reg` consists wholly of its parts. A view has neither parts nor storage.
    pub fn is_only_parts(&self, reg: Reg) -> bool {
        !self.has_own_storage(reg) && self.registers.list[reg.into()].view.is_none()
    }

    /// Whether some mode lacks `reg`.
    pub fn is_conditional(&self, reg: Reg) -> bool {
        let existence = &self.registers.existence;
        let lacking = existence.row_of.get(reg.into()).map(|row| existence.rows.get(*row));
        lacking.is_some_and(|words| words.iter().any(|word| *word != 0))
    }

    /// Whether the item of `reg` gives it a `writable`. Constants and others' keys lock bits too.
    pub fn declares_writable(&self, reg: Reg) -> bool {
        let Owner::Reg(item) = self.registers.list[reg.into()].owner else { return false };
        let def = self.declarations.regs[item].def();
        def.is_ok_and(|def| def.behaviour.as_ref().is_some_and(|it| it.writable.is_some()))
    }

    /// What the `gdb` items tell of: each key that is about the whole machine, and each item's
    /// feature.
    pub fn gdb_subjects(&self) -> Vec<&str> {
        let gdb = &self.declarations.gdb;
        let keys = [
            gdb.architecture.as_ref().map(|_| "architecture"),
            gdb.osabi.as_ref().map(|_| "osabi"),
            gdb.big_endian.map(|_| "big_endian"),
        ];
        let features = gdb.additions.iter().map(|def| &*def.feature);
        keys.into_iter().flatten().chain(features).collect()
    }

    /// The pairs that `aliases` declares.
    pub fn alias_pairs(&self) -> Vec<[Reg; 2]> {
        self.registers.overlap.pairs.iter().map(|pair| pair.map(Reg::from)).collect()
    }

    /// The names of tuples that turned out to be other registers, with those registers.
    pub fn further_names(&self) -> Vec<(&str, Reg)> {
        let names = self.registers.further_names().into_iter();
        names.map(|further| (&**further.name, further.reg.into())).collect()
    }
}
