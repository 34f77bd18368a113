//! Compares every field that was read, in every mode.
//!
//! Each record is taken apart with no `..`, so that a new field does not compile until it is checked.

use super::{Comparison, fault};
use crate::ids::IdVec;
use crate::import::error::Result;
use crate::import::fold::BlockIndex;
use crate::import::layout::Place;
use crate::import::names::{COST_MODE, DWARF_MODE, SPELLING_MODE};
use crate::import::target::{Class, Numbers, Reg, RegId, Set, Sizes};
use regdef_compiler::runtime::{self, Mode};
use regdef_core::{Enumerated, FileMode, NamedSet, Register};
use std::collections::BTreeSet;

impl Comparison<'_> {
    pub(super) fn compare_fields(&self) -> Result<()> {
        self.indices.list.iter().try_for_each(|index| self.compare_index(index))?;
        let constants = self.constants();
        for id in self.target.regs.ids() {
            self.compare_structure(id, constants[id])?;
            Mode::all().iter().try_for_each(|mode| self.compare_values(id, *mode))?;
        }
        for (position, class) in self.target.classes.iter().enumerate() {
            self.compare_class(class, position)?;
        }
        self.target.sets.iter().try_for_each(|set| self.compare_set(set))
    }

    /// Which registers a block makes constant: those that say so, their parts, and whatever is made
    /// only of constants.
    fn constants(&self) -> IdVec<RegId, bool> {
        let Self { target, layout, .. } = self;
        let mut constants = target.regs.map(|reg| reg.is_constant);
        for (id, _) in target.regs.entries().filter(|(_, reg)| reg.is_constant) {
            target.closure(id).into_iter().for_each(|inside| constants[inside] = true);
        }
        for &id in target.parts_first.iter().filter(|id| !layout.outlines[**id].has_own_storage) {
            constants[id] |= target.regs[id].part_regs().all(|part| constants[part]);
        }
        constants
    }

    fn compare_index(&self, BlockIndex { name, place, family: _ }: &BlockIndex) -> Result<()> {
        let Place { index: _, bits, offset, is_scalable } = *place;
        let found = runtime::SubIdx::from_name(name).ok_or_else(|| fault(name, "name"))?;
        let keys = self.compiled.index_keys(found);
        let fields = [
            ("size", u64::from(keys.bits) == bits),
            ("offset", keys.offset.map(u64::from) == Some(offset)),
            ("scalability", keys.scalable == is_scalable),
        ];
        all_agree(name, fields)
    }

    /// Compares what no mode changes.
    fn compare_structure(&self, id: RegId, is_constant: bool) -> Result<()> {
        let reg = &self.target.regs[id];
        let outline = &self.layout.outlines[id];
        let found = self.loaded[id];
        let indices = outline.places.iter().map(|place| &self.indices.list[*place].name);
        let indices = indices.map(|name| runtime::SubIdx::from_name(name));
        let parts = reg.part_regs().map(|part| self.loaded[part]);
        let fields = [
            ("parts", found.parts().map(|(_, part)| part).eq(parts)),
            ("indices", found.parts().map(|(index, _)| Some(index)).eq(indices)),
            ("width", u64::from(found.bits()) == outline.bits),
            ("scalability", found.is_scalable() == outline.is_scalable),
            ("constancy", found.is_constant() == is_constant),
        ];
        all_agree(&reg.name, fields)
    }

    fn compare_values(&self, id: RegId, mode: Mode) -> Result<()> {
        let Reg {
            name,
            spellings,
            also,
            numbers: Numbers { encoding, dwarf, costs },
            // See `compare_structure` and `compare_overlaps`.
            parts: _,
            is_constant: _,
            aliases: _,
            // These have gone into its outline.
            hints: _,
        } = &self.target.regs[id];
        let keys = self.compiled.reg_keys(self.loaded[id], mode);
        let chosen = |name| self.alternative(mode, name);
        let fields = [
            ("spelling", keys.asm == Some(&spellings[chosen(SPELLING_MODE)])),
            ("alternative names", keys.also == *also),
            ("encoding", keys.encoding.unwrap_or(0) == *encoding),
            ("DWARF number", keys.dwarf == dwarf.get(chosen(DWARF_MODE))),
            ("cost", keys.cost == costs.get(chosen(COST_MODE)).unwrap_or(0)),
        ];
        all_agree(name, fields)
    }

    /// The position of the value that the mode `name` has in `choice`.
    fn alternative(&self, choice: Mode, name: &str) -> usize {
        let modes = self.compiled.modes();
        let declared = modes.list.iter().position(|mode| *mode.variant.name == *name);
        declared.map_or(0, |mode| modes.value(choice.id().into(), mode))
    }

    fn compare_class(&self, class: &Class, position: usize) -> Result<()> {
        let Class {
            name,
            members,
            // They are comments.
            alt_orders: _,
            types,
            // It has gone into the widths of the members.
            first_type: _,
            sizes: Sizes { bits, spill_bits, align },
            copy_cost,
            priority,
            is_allocatable,
            flags,
        } = class;
        let found = runtime::Class::from_name(name).ok_or_else(|| fault(name, "name"))?;
        let keys = self.compiled.class_keys(found, Mode::DEFAULT);
        let agree = |given: Option<u64>, found: u32| given.is_none_or(|it| it == u64::from(found));
        let found_types = keys.types.iter().map(|it| format!("{it:?}"));
        let declared = self.compiled.flags().iter().enumerate();
        let raised = declared.filter(|(bit, _)| keys.flags.bits() >> bit & 1 != 0);
        let found_flags: BTreeSet<&str> = raised.map(|(_, flag)| &*flag.name).collect();
        let fields = [
            ("rank", usize::from(found.id()) == position),
            ("members", self.are_same(members, &keys.regs)),
            ("types", found_types.eq(types.iter().cloned())),
            ("size", agree(*bits, keys.bits)),
            ("spill size", agree(spill_bits.or(*bits), keys.spill_bits)),
            ("alignment", agree(*align, keys.align)),
            ("copy cost", keys.copy_cost.map(u64::from) == *copy_cost),
            ("priority", u64::from(keys.priority) == *priority),
            ("allocatability", keys.allocatable == *is_allocatable),
            ("flags", found_flags == flags.iter().map(String::as_str).collect()),
        ];
        all_agree(name, fields)
    }

    fn compare_set(&self, Set { name, members }: &Set) -> Result<()> {
        let found = runtime::Set::from_name(name).ok_or_else(|| fault(name, "name"))?;
        all_agree(name, [("members", self.are_same(members, found.members()))])
    }

    fn are_same(&self, wanted: &[RegId], found: &[runtime::Reg]) -> bool {
        wanted.iter().map(|reg| &self.loaded[*reg]).eq(found)
    }
}

/// Fails at the first of the named `fields` that does not agree.
fn all_agree<const N: usize>(name: &str, fields: [(&str, bool); N]) -> Result<()> {
    let differing = fields.into_iter().find(|(_, agrees)| !agrees);
    differing.map_or(Ok(()), |(field, _)| Err(fault(name, field)))
}
