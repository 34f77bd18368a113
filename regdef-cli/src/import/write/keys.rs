//! Writes the keys that a `reg` and a `tuple` share. Their values may depend on `n`.

use super::text::{ident, with_commas};
use super::{Writer, formulas};
use crate::import::layout::PlaceId;
use crate::import::target::{Alternatives, Numbers, Reg, RegId};

/// The registers that one item declares.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub regs: &'a [RegId],
    /// The `n` of the first.
    pub first: i64,
}

impl<'a> Writer<'a> {
    fn regs_of(&self, piece: Piece) -> impl Iterator<Item = &'a Reg> {
        piece.regs.iter().map(|id| &self.target.regs[*id])
    }

    /// The key `name`, unless the registers have the `defaults`.
    pub(super) fn name_key(
        &self,
        piece: Piece,
        defaults: impl Iterator<Item = String>,
    ) -> Option<String> {
        let names: Vec<&str> = self.regs_of(piece).map(|reg| &*reg.name).collect();
        name_key(piece.first, &names, defaults)
    }

    pub(super) fn parts_key(&self, places: &[PlaceId], parts: Vec<String>) -> String {
        let indices = places.iter().map(|place| ident(&self.indices.list[*place].name));
        let entries = indices.zip(parts).map(|(index, part)| format!("{index} = {part}"));
        format!("parts({})", with_commas(entries))
    }

    /// The key `asm`, unless each register is spelled as its name in lower case.
    pub(super) fn asm_key(&self, piece: Piece) -> Option<String> {
        let is_default = |reg: &Reg| reg.spellings.iter().all(|it| *it == reg.name.to_lowercase());
        if self.regs_of(piece).all(is_default) {
            return None;
        }
        Some(self.modes.spelling.key("asm", |alternative| {
            let spellings = self.regs_of(piece).map(|reg| &*reg.spellings[alternative]);
            formulas::texts(piece.first, &Vec::from_iter(spellings))
        }))
    }

    /// The keys `encoding`, `dwarf` and `cost`, without those that follow from the parts.
    pub(super) fn number_keys(&self, piece: Piece) -> Vec<String> {
        let mut encodings = Vec::new();
        let mut dwarf_lists = Vec::new();
        let mut cost_lists = Vec::new();
        for reg in self.regs_of(piece) {
            let Numbers { encoding, dwarf, costs } = &reg.numbers;
            encodings.push(Some(*encoding));
            dwarf_lists.push(dwarf);
            cost_lists.push(costs);
        }

        let mut keys = Vec::new();
        if self.has_encodings && !piece.regs.iter().all(|id| self.inherits_encoding(*id)) {
            keys.push(format!("encoding = {}", formulas::numbers(piece.first, &encodings)));
        }
        if dwarf_lists.iter().any(|list| list.has_any()) {
            keys.push(self.modes.dwarf.key("dwarf", |flavour| {
                let numbers = dwarf_lists.iter().map(|list| list.get(flavour));
                formulas::numbers(piece.first, &Vec::from_iter(numbers))
            }));
        }
        if !self.regs_of(piece).all(|reg| self.inherits_cost(reg)) {
            keys.push(self.modes.cost.key("cost", |table| {
                let costs = cost_lists.iter().map(|list| Some(cost_in(list, table)));
                formulas::numbers(piece.first, &Vec::from_iter(costs))
            }));
        }
        keys
    }

    /// By default, a register has the encoding of its lowest part.
    fn inherits_encoding(&self, id: RegId) -> bool {
        let encoding = |reg: RegId| self.target.regs[reg].numbers.encoding;
        let parts = self.target.regs[id].part_regs().zip(self.layout.places_in(id));
        let lowest = parts.min_by_key(|(_, place)| place.offset);
        lowest.is_some_and(|(part, _)| encoding(part) == encoding(id))
    }

    /// By default, a register has the cost of its dearest part.
    fn inherits_cost(&self, reg: &Reg) -> bool {
        self.modes.cost.alternatives().all(|table| {
            let cost = |reg: &Reg| cost_in(&reg.numbers.costs, table);
            let dearest = reg.part_regs().map(|part| cost(&self.target.regs[part])).max();
            dearest.unwrap_or(0) == cost(reg)
        })
    }
}

fn cost_in(costs: &Alternatives, table: usize) -> u32 {
    costs.get(table).unwrap_or(0)
}

/// The key `name` of registers or indices numbered from `first`, unless they have the `defaults`.
pub fn name_key(
    first: i64,
    names: &[&str],
    defaults: impl Iterator<Item = String>,
) -> Option<String> {
    let is_default = names.iter().zip(defaults).all(|(name, default)| *name == default);
    (!is_default).then(|| format!("name = {}", formulas::texts(first, names)))
}

/// The names that a family's members have by default, from the number `first` on.
pub fn numbered_names(family: &str, first: i64) -> impl Iterator<Item = String> {
    (first..).map(move |n| format!("{family}{n}"))
}
