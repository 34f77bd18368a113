//! Writes TableGen's alternatives as modes: sets of names, DWARF flavours and cost tables.
//!
//! A mode is declared only if it has several values, and a key has a `match` only if they differ.

use super::text::{self, ident, with_commas};
use crate::import::names::{COST_MODE, DWARF_MODE, PLAIN_SPELLING, SPELLING_MODE};
use crate::import::target::{Alternatives, Target};

pub struct Modes {
    pub spelling: Mode,
    pub dwarf: Mode,
    pub cost: Mode,
}

pub struct Mode {
    name: &'static str,
    /// There is at least one.
    values: Vec<String>,
}

impl Modes {
    pub fn new(target: &Target) -> Self {
        let alt_names = target.alt_names.iter().map(|name| ident(name));
        let values = [PLAIN_SPELLING.into()].into_iter().chain(alt_names).collect();
        let numbers = || target.regs.iter().map(|reg| &reg.numbers);
        Self {
            spelling: Mode { name: SPELLING_MODE, values },
            dwarf: Mode::numbered(DWARF_MODE, "Flavour", numbers().map(|it| &it.dwarf)),
            cost: Mode::numbered(COST_MODE, "Table", numbers().map(|it| &it.costs)),
        }
    }

    pub fn items(&self) -> String {
        let Self { spelling, dwarf, cost } = self;
        let declared = [spelling, dwarf, cost].into_iter().filter(|mode| mode.values.len() > 1);
        declared.map(|mode| text::item(&format!("mode {}", mode.name), &mode.values)).collect()
    }
}

impl Mode {
    /// A mode with a value for each entry of the longest of `lists`.
    fn numbered<'a>(
        name: &'static str,
        stem: &str,
        lists: impl Iterator<Item = &'a Alternatives>,
    ) -> Self {
        let count = lists.map(Alternatives::count).fold(1, usize::max);
        Self { name, values: (0..count).map(|number| format!("{stem}{number}")).collect() }
    }

    /// The number of its values. Their positions are also those in a register's lists.
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// A `match` with one of `formulas` for each value.
    pub fn matched(&self, formulas: impl Iterator<Item = String>) -> String {
        let arms = self.values.iter().zip(formulas).map(|(value, it)| format!("{value} => {it}"));
        format!("match {} {{ {} }}", self.name, with_commas(arms))
    }
}
