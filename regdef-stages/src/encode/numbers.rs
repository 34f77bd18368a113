//! The tables of encodings and DWARF numbers, and what others share with them.

use super::decoding::Searched;
use super::hashes::{self, Entry};
use super::paged::{self, ByMode};
use super::{Cells, Model, lists};
use crate::collections::Arrange;
use crate::declarations::{Modal, ModeMask};
use crate::ids::RegId;
use crate::registers::Values;
use regdef_tables::{Lists, Numbers};
use std::cmp::Reverse;

/// One of a register's keys.
pub(super) type Key<T> = fn(&Values) -> &Modal<Option<T>>;

impl Model<'_> {
    /// The modes on which `key` depends in any register.
    pub(super) fn modes_of<T>(&self, key: Key<T>) -> ModeMask {
        self.registers.values.iter().fold(0, |mask, values| mask | key(values).mask())
    }

    /// The registers that may have a value for `key`.
    pub(super) fn numbered(&self, key: Key<u32>) -> Vec<RegId> {
        let values = &self.registers.values;
        values.ids().filter(|reg| !matches!(key(&values[*reg]), Modal::Fixed(None))).collect()
    }

    /// Each register's value for `key`, in each choice of the modes that matter.
    pub(super) fn by_mode(&self, key: Key<u32>) -> ByMode<u32> {
        let modes = &self.declarations.modes;
        let mask = self.modes_of(key);
        let column =
            |choice| self.registers.values.iter().map(|it| *key(it).get(choice, modes)).collect();
        ByMode { mask, columns: modes.choices(mask).into_iter().map(column).collect() }
    }

    pub(super) fn encodings(&self, searched: &Searched) -> Numbers<Cells> {
        let key: Key<u32> = |values| &values.encoding;
        self.numbers(key, &self.numbered(key), searched)
    }

    pub(super) fn dwarf_numbers(&self, searched: &Searched) -> Numbers<Cells> {
        let key: Key<u32> = |values| &values.dwarf;
        Numbers {
            only_read: self.dwarf_numbers_only_read(),
            ..self.numbers(key, &self.widest_first(key), searched)
        }
    }

    pub(super) fn widest_first(&self, key: Key<u32>) -> Vec<RegId> {
        let regs = &self.registers.list;
        let mut numbered = self.numbered(key);
        numbered.arrange_by(|reg| Reverse((regs[*reg].bits, regs[*reg].is_scalable)));
        numbered
    }

    /// For each mode, the pairs of an `also_dwarf` and its register.
    fn dwarf_numbers_only_read(&self) -> Lists<Cells> {
        let modes = &self.declarations.modes;
        let numbered = self.widest_first(|values| &values.also_dwarf);
        lists::shared((0..modes.choice_count()).map(|choice| {
            let pair = |reg: &RegId| {
                let number = *self.registers.values[*reg].also_dwarf.get(choice, modes);
                self.registers.existence.has(*reg, choice).then_some([number?, reg.0])
            };
            numbered.iter().filter_map(pair).flatten().collect::<Cells>()
        }))
    }

    /// The table of `key`, in which a number leads to the first of `preferred_first` that has it.
    fn numbers(
        &self,
        key: Key<u32>,
        preferred_first: &[RegId],
        searched: &Searched,
    ) -> Numbers<Cells> {
        let mut entries = Vec::new();
        for &reg in preferred_first.iter().filter(|reg| searched[**reg]) {
            let first = entries.len();
            for number in key(&self.registers.values[reg]).values() {
                let Some(number) = *number else { continue };
                let entry = Entry { key: u64::from(number), value: reg.0 };
                if !entries[first..].contains(&entry) {
                    entries.push(entry);
                }
            }
        }
        Numbers {
            values: paged::by_mode(&self.by_mode(key), &self.declarations.modes),
            by_value: hashes::buckets(&entries),
            only_read: lists::shared([[]; 0]),
        }
    }
}
