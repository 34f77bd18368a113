//! Writes the keys that a `reg` and a `tuple` share. Their values may depend on `n`.

use super::formulas::{self, Cell, Variables};
use super::modes::Mode;
use super::text::{ident, shortest, with_commas};
use super::{Writer, stretches};
use crate::import::layout::PlaceId;
use crate::import::target::{Reg, RegId};

/// A tuple item cannot be cut into pieces. Past this many bytes, its list gives way to an `if`.
const LONGEST_LIST: usize = 400;

/// The registers that one item declares.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub regs: &'a [RegId],
    pub variables: Variables<'a>,
}

/// A key whose value differs from register to register.
pub struct Key<'a> {
    name: &'static str,
    /// What a list of its values is called.
    noun: &'static str,
    /// The mode that has a value for each column. Without one, the key takes all its columns.
    mode: Option<&'a Mode>,
    /// Each has a cell for each register.
    pub columns: Vec<Vec<Cell<'a>>>,
}

impl<'a> Piece<'a> {
    /// Members of a family, of which the first has the number `start`.
    pub fn of_family(regs: &'a [RegId], start: i64) -> Self {
        Self { regs, variables: Variables::counting_from(start) }
    }
}

impl<'a> Writer<'a> {
    fn regs_of(&self, piece: Piece) -> impl Iterator<Item = &'a Reg> {
        piece.regs.iter().map(|id| &self.target.regs[*id])
    }

    /// A column for each of `count` alternatives.
    fn columns(
        &self,
        piece: Piece,
        count: usize,
        cell: impl Fn(&'a Reg, usize) -> Cell<'a>,
    ) -> Vec<Vec<Cell<'a>>> {
        (0..count).map(|at| self.regs_of(piece).map(|reg| cell(reg, at)).collect()).collect()
    }

    /// The key `name`, unless the registers have the `defaults`.
    pub(super) fn name_key(
        &self,
        piece: Piece,
        defaults: impl Iterator<Item = String>,
    ) -> Option<Key<'_>> {
        let is_default = self.regs_of(piece).zip(defaults).all(|(reg, name)| reg.name == name);
        let columns = self.columns(piece, 1, |reg, _| Cell::Text(&reg.name));
        (!is_default).then_some(Key { name: "name", noun: "names", mode: None, columns })
    }

    pub(super) fn parts_key(&self, places: &[PlaceId], parts: Vec<String>) -> String {
        let indices = places.iter().map(|place| ident(&self.indices.list[*place].name));
        let entries = indices.zip(parts).map(|(index, part)| format!("{index} = {part}"));
        format!("parts({})", with_commas(entries))
    }

    /// The key `asm`, unless each register is spelled as its name in lower case.
    pub(super) fn asm_key(&self, piece: Piece) -> Option<Key<'_>> {
        let is_default = |reg: &Reg| reg.spellings.iter().all(|it| *it == reg.name.to_lowercase());
        let mode = &self.modes.spelling;
        (!self.regs_of(piece).all(is_default)).then(|| Key {
            name: "asm",
            noun: "spellings",
            mode: Some(mode),
            columns: self.columns(piece, mode.count(), |reg, at| Cell::Text(&reg.spellings[at])),
        })
    }

    /// The keys `also`, `encoding`, `dwarf` and `cost`, without those that follow from the parts.
    pub(super) fn further_keys(&self, piece: Piece) -> Vec<Key<'_>> {
        let most_also = self.regs_of(piece).map(|reg| reg.also.len()).max().unwrap_or(0);
        let also = (most_also > 0).then(|| Key {
            name: "also",
            noun: "alt_names",
            mode: None,
            columns: self.columns(piece, most_also, |reg, at| Cell::of_text(reg.also.get(at))),
        });
        let has_encoding = !self.has_encodings
            || self.inherit_encodings(piece, End::Lowest)
            || self.is_big_endian(piece);
        let encoding = (!has_encoding).then(|| Key {
            name: "encoding",
            noun: "encodings",
            mode: None,
            columns: self.columns(piece, 1, |reg, _| Cell::Number(reg.numbers.encoding)),
        });
        let flavours = &self.modes.dwarf;
        let dwarf = self.regs_of(piece).any(|reg| reg.numbers.dwarf.has_any()).then(|| Key {
            name: "dwarf",
            noun: "dwarf_numbers",
            mode: Some(flavours),
            columns: self.columns(piece, flavours.count(), |reg, at| {
                Cell::of_number(reg.numbers.dwarf.get(at))
            }),
        });
        let tables = &self.modes.cost;
        let cost = (!self.regs_of(piece).all(|reg| self.inherits_cost(reg))).then(|| Key {
            name: "cost",
            noun: "costs",
            mode: Some(tables),
            columns: self.columns(piece, tables.count(), |reg, at| Cell::Number(cost_in(reg, at))),
        });
        [also, encoding, dwarf, cost].into_iter().flatten().collect()
    }

    /// Whether the registers are numbered by their highest parts, and that is no accident: they
    /// list those first, or are several of a family.
    pub(super) fn is_big_endian(&self, piece: Piece) -> bool {
        let model = piece.regs[0];
        let falls = self.layout.places_in(model).is_sorted_by(|a, b| a.offset > b.offset);
        let is_family = self.sequences.of(model).is_some_and(|it| it.is_family());
        (falls || is_family && piece.regs.len() > 1)
            && self.inherit_encodings(piece, End::Highest)
            && !self.inherit_encodings(piece, End::Lowest)
    }

    /// Whether each register has the encoding of its part at `end`.
    fn inherit_encodings(&self, piece: Piece, end: End) -> bool {
        let encoding = |reg: RegId| self.target.regs[reg].numbers.encoding;
        piece.regs.iter().all(|&id| {
            let parts = self.target.regs[id].part_regs().zip(self.layout.places_in(id));
            let leading = match end {
                End::Lowest => parts.min_by_key(|(_, place)| place.offset),
                End::Highest => parts.max_by_key(|(_, place)| place.offset),
            };
            leading.is_some_and(|(part, _)| encoding(part) == encoding(id))
        })
    }

    /// By default, a register has the cost of its dearest part.
    fn inherits_cost(&self, reg: &Reg) -> bool {
        (0..self.modes.cost.count()).all(|table| {
            let dearest = reg.part_regs().map(|part| cost_in(&self.target.regs[part], table)).max();
            dearest.unwrap_or(0) == cost_in(reg, table)
        })
    }

    /// `key = value`.
    pub(super) fn written(&self, key: Key, piece: Piece) -> String {
        let value = |cells: &Vec<Cell>| self.value(&key, piece.variables, cells);
        let value = match (key.mode, &key.columns[..]) {
            (_, [only]) => value(only),
            // One column is written once, so that its list counts as one.
            (Some(_), [first, rest @ ..]) if rest.iter().all(|it| it == first) => value(first),
            (Some(mode), columns) => mode.matched(columns.iter().map(value)),
            (None, columns) => format!("[{}]", with_commas(columns.iter().map(value))),
        };
        format!("{} = {value}", key.name)
    }

    fn value(&self, key: &Key, variables: Variables, cells: &[Cell]) -> String {
        let list = formulas::list(cells);
        let is_long = list.len() > LONGEST_LIST;
        if let Some(stretches) = is_long.then(|| stretches::find(variables, cells)).flatten() {
            let branches = stretches.into_iter().map(|stretch| {
                let start = variables.skip(stretch.start);
                let end = variables.skip(stretch.end).start;
                let cells = &cells[stretch.clone()];
                let value = start.fit(cells).unwrap_or_else(|| self.entry(key, start, cells));
                let is_last = stretch.end == key.columns[0].len();
                if is_last {
                    format!("{{ {value} }}")
                } else {
                    format!("if n < {end} {{ {value} }}")
                }
            });
            return Vec::from_iter(branches).join(" else ");
        }
        match variables.fit(cells) {
            // A list in `also` would go whole to each register.
            None if key.name == "also" => self.entry(key, variables, cells),
            None => self.repeats.mention(list, key.noun),
            Some(formula) if cells.len() == 2 && key.name != "also" => shortest([formula, list]),
            Some(formula) => formula,
        }
    }

    /// `["sp", "lr"][n - 13]`.
    fn entry(&self, key: &Key, variables: Variables, cells: &[Cell]) -> String {
        let list = self.repeats.mention(formulas::list(cells), key.noun);
        format!("{list}[{}]", formulas::plus("n", -variables.start))
    }
}

#[derive(Clone, Copy)]
enum End {
    Lowest,
    Highest,
}

fn cost_in(reg: &Reg, table: usize) -> u32 {
    reg.numbers.costs.get(table).unwrap_or(0)
}

/// The names that a family's members have by default, from the number `first` on.
pub fn numbered_names(family: &str, first: i64) -> impl Iterator<Item = String> {
    (first..).map(move |n| format!("{family}{n}"))
}
