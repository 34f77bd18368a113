//! Writes the keys that a `reg` and a `tuple` share, and the modes that they depend on.

use super::names::ident;
use super::{Writer, formulas, text};
use crate::import::target::{Reg, RegId, Target};

pub const MODE_NAMES: [&str; 3] = ["AsmNames", "DwarfFlavour", "CostTable"];
/// The value of the first mode that stands for `AsmName`.
pub const PLAIN_SPELLING: &str = "NoRegAltName";

/// One of TableGen's lists of alternatives. It is declared only if it has several.
struct Mode {
    name: &'static str,
    values: Vec<String>,
}

pub struct Modes {
    spelling: Mode,
    dwarf: Mode,
    cost: Mode,
    /// TableGen's default encoding is 0, so if no other occurs, the target has none.
    has_encodings: bool,
}

impl Mode {
    /// `key = value`, with a `match` if the value differs between the mode's.
    fn key(&self, key: &str, value: impl Fn(usize) -> String) -> String {
        let values: Vec<String> = (0..self.values.len()).map(value).collect();
        if values.iter().all(|value| *value == values[0]) {
            return format!("{key} = {}", values[0]);
        }
        let arm = |(name, value): (&String, &String)| format!("{name} => {value}");
        let arms: Vec<String> = self.values.iter().zip(&values).map(arm).collect();
        format!("{key} = match {} {{ {} }}", self.name, arms.join(", "))
    }
}

impl Modes {
    pub fn new(target: &Target) -> Self {
        let numbered = |name, stem: &str, count: fn(&Reg) -> usize| {
            let count = target.regs.iter().map(count).fold(1, usize::max);
            Mode { name, values: (0..count).map(|number| format!("{stem}{number}")).collect() }
        };
        let [spelling, dwarf, cost] = MODE_NAMES;
        let alt_names = target.alt_names.iter().map(|name| ident(name));
        let values = [PLAIN_SPELLING.into()].into_iter().chain(alt_names).collect();
        Self {
            spelling: Mode { name: spelling, values },
            dwarf: numbered(dwarf, "Flavour", |reg| reg.dwarf.len()),
            cost: numbered(cost, "Table", |reg| reg.costs.len()),
            has_encodings: target.regs.iter().any(|reg| reg.encoding != 0),
        }
    }

    pub fn items(&self) -> String {
        let modes = [&self.spelling, &self.dwarf, &self.cost].into_iter();
        let item = |mode: &Mode| text::item(&format!("mode {}", mode.name), &mode.values);
        modes.filter(|mode| mode.values.len() > 1).map(item).collect()
    }
}

impl Writer<'_> {
    /// The key `asm` of registers numbered from `first`, unless the default is right.
    pub(super) fn asm_key(&self, first: i64, ids: &[RegId]) -> Option<String> {
        let regs = || ids.iter().map(|id| &self.target.regs[*id]);
        let is_default = |reg: &Reg| reg.spellings.iter().all(|it| *it == reg.name.to_lowercase());
        (!regs().all(is_default)).then(|| {
            self.modes.spelling.key("asm", |mode| {
                formulas::texts(first, &regs().map(|reg| &*reg.spellings[mode]).collect::<Vec<_>>())
            })
        })
    }

    /// The key `name`, unless each register has the name that `default` gives for its position.
    pub(super) fn name_key(
        &self,
        first: i64,
        ids: &[RegId],
        default: impl Fn(usize) -> String,
    ) -> Option<String> {
        let names: Vec<&str> = ids.iter().map(|id| &*self.target.regs[*id].name).collect();
        let is_default = names.iter().enumerate().all(|(at, name)| *name == default(at));
        (!is_default).then(|| format!("name = {}", formulas::texts(first, &names)))
    }

    /// The keys `encoding`, `dwarf` and `cost`, without those that follow from the parts.
    pub(super) fn number_keys(&self, first: i64, ids: &[RegId]) -> Vec<String> {
        let (all, modes) = (&self.target.regs, &self.modes);
        let regs = || ids.iter().map(|id| &all[*id]);
        let formula = |number: &dyn Fn(&Reg) -> Option<u32>| {
            formulas::numbers(first, &regs().map(number).collect::<Vec<_>>())
        };
        let inherits_encoding = |id: &RegId| {
            let offsets =
                self.layout.shapes[*id].places.iter().map(|at| self.layout.places[*at].offset);
            let lowest = offsets.zip(&all[*id].parts).min_by_key(|(offset, _)| *offset);
            lowest.is_some_and(|(_, part)| all[part.reg].encoding == all[*id].encoding)
        };
        let cost = |reg: &Reg, table: usize| reg.costs.get(table).copied().flatten().unwrap_or(0);
        let inherits_cost = |reg: &Reg| {
            (0..modes.cost.values.len()).all(|table| {
                let of_parts = reg.parts.iter().map(|part| cost(&all[part.reg], table));
                of_parts.max().unwrap_or(0) == cost(reg, table)
            })
        };

        let mut keys = Vec::new();
        if modes.has_encodings && !ids.iter().all(inherits_encoding) {
            keys.push(format!("encoding = {}", formula(&|reg| Some(reg.encoding))));
        }
        if regs().flat_map(|reg| &reg.dwarf).any(Option::is_some) {
            keys.push(modes.dwarf.key("dwarf", |flavour| formula(&|reg| *reg.dwarf.get(flavour)?)));
        }
        if !regs().all(inherits_cost) {
            keys.push(modes.cost.key("cost", |table| formula(&|reg| Some(cost(reg, table)))));
        }
        keys
    }
}
