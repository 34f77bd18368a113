//! The arrays from an encoding or a DWARF number to its register.
//!
//! They only save a search. So where one would be too sparse, or take too long to make, it is cut
//! short or left out.

use super::numbers::Key;
use super::routes::Routes;
use super::windows::{Window, Windows};
use super::{Cells, Model, cells, lists};
use crate::collections::{Distinct, Interner, Set};
use crate::declarations::Modal;
use crate::ids::{Id, IdVec, RegId};
use regdef_tables::{Access, Bank, DecodingTable, Route};

/// How many cells a row may have, and how many more for each number in it.
const FREE_CELLS: u32 = 64;
const CELLS_PER_NUMBER: u32 = 16;
/// How many numbers and modes may be looked at for all rows together.
const MOST_WORK: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Numbered {
    pub number: u32,
    pub reg: RegId,
}

impl Numbered {
    /// The first claim to each number, from pairs of a number and a register.
    fn ascending(claims: &[u32]) -> Vec<Self> {
        let pairs = claims.as_chunks().0.iter();
        let mut all = Vec::from_iter(pairs.map(|&[number, reg]| Self { number, reg: RegId(reg) }));
        // The sort is stable, so the first stays.
        all.sort_by_key(|it| it.number);
        all.dedup_by_key(|it| it.number);
        all
    }
}

struct Claim<'a> {
    reg: RegId,
    number: &'a Modal<Option<u32>>,
}

#[derive(Default)]
struct Row {
    low: u32,
    first_reg: u32,
    cells: Cells,
    is_whole: bool,
    /// By [`Access`].
    banks: [Bank; 2],
}

/// Registers that have some key, of which the first with a number is the one that it leads to.
struct Claimants {
    key: Key<u32>,
    regs: Vec<RegId>,
}

struct Builder<'a> {
    model: &'a Model<'a>,
    windows: &'a Windows,
    rows: Vec<Row>,
    first_rows: Cells,
    patterns: Cells,
    by_mode: Interner,
    routes: Routes<'a>,
    work: usize,
}

/// For each register, whether the arrays may leave it to a search.
pub(super) type Searched = IdVec<RegId, bool>;

pub(super) struct Decoding {
    pub table: DecodingTable<Cells>,
    pub by_encoding: Searched,
    pub by_dwarf: Searched,
}

/// Whose numbers a list has.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Dwarf,
    Class,
    /// A class whose rows inferred classes use too. Those may lack the register that a row gives.
    Model,
}

impl Model<'_> {
    pub(super) fn decoding(&self, windows: &Windows) -> Decoding {
        let mut builder = Builder {
            model: self,
            windows,
            rows: vec![Row::default()],
            first_rows: Vec::new(),
            patterns: Vec::new(),
            by_mode: Interner::new(),
            routes: Routes::new(self, windows),
            work: 0,
        };
        // A list that is left out has this pattern, and so row 0 in every mode.
        builder.by_mode.intern(&vec![0; self.declarations.modes.choice_count()]);
        let mut by_dwarf = Searched::filled(self.registers.list.len(), false);
        let mut by_encoding = by_dwarf.clone();
        let dwarf_keys: [Key<u32>; 2] = [|values| &values.dwarf, |values| &values.also_dwarf];
        let claimants = dwarf_keys.map(|key| Claimants { key, regs: self.widest_first(key) });
        builder.add(&claimants, Use::Dwarf, &mut by_dwarf);

        let models = self.classes.list.iter().filter_map(|class| class.takes_after);
        let models = Set::from_iter(models);
        for (id, class) in self.classes.list.entries() {
            if let Some(model) = class.takes_after {
                builder.first_rows.push(builder.first_rows[1 + model.position()]);
                builder.patterns.push(builder.patterns[1 + model.position()]);
                continue;
            }
            let members = Claimants { key: |values| &values.encoding, regs: class.members.clone() };
            let used = if models.contains(&id) { Use::Model } else { Use::Class };
            builder.add(&[members], used, &mut by_encoding);
        }
        Decoding { table: builder.finish(), by_encoding, by_dwarf }
    }
}

impl<'a> Builder<'a> {
    /// Adds a list, with a row for each different way that the modes number it.
    fn add(&mut self, claimants: &[Claimants], used: Use, searched: &mut Searched) {
        let modes = &self.model.declarations.modes;
        let keys = self.keys(claimants);
        let existence = &self.model.registers.existence;
        let mut mask = keys.iter().fold(0, |mask, key| mask | key.number.mask());
        if claimants.iter().any(|claimants| !existence.rows_among(&claimants.regs).is_empty()) {
            mask |= existence.mask;
        }
        let choices = modes.choices(mask);
        let work = (keys.len() + FREE_CELLS as usize) * choices.len() + modes.choice_count();
        if self.work + work > MOST_WORK {
            keys.iter().for_each(|key| searched[key.reg] = true);
            self.first_rows.push(0);
            self.add_routes(&[], &[], used);
            return self.patterns.push(0);
        }
        self.work += work;
        let mut numberings = Interner::<usize>::new();
        let (mut row_of_choice, mut rows) = (Vec::new(), Vec::new());
        self.first_rows.push(self.rows.len() as u32);
        for choice in choices {
            let claims = self.claims_in(&keys, choice);
            let known = numberings.len();
            row_of_choice.push(numberings.intern(&claims));
            if numberings.len() > known {
                let numbered = Numbered::ascending(&claims);
                let bank = |access| {
                    if used != Use::Dwarf { self.bank(&numbered, access) } else { Bank::default() }
                };
                let banks = [Access::Read, Access::Write].map(bank);
                let row = Row { banks, ..Row::of(&numbered) };
                if !row.is_whole || used == Use::Model && 2 * numbered.len() < claims.len() {
                    row.mark_unreached(&claims, used, searched);
                }
                self.rows.push(row);
                rows.push((numbered, banks));
            }
        }
        let row_of_mode =
            (0..modes.choice_count()).map(|it| row_of_choice[modes.position(it, mask)]);
        let row_of_mode = cells(row_of_mode);
        self.add_routes(&rows, &row_of_mode, used);
        let pattern = self.by_mode.intern(&row_of_mode);
        self.patterns.push(self.by_mode.start(pattern) as u32);
    }

    fn add_routes(&mut self, rows: &[(Vec<Numbered>, [Bank; 2])], row_of_mode: &[u32], used: Use) {
        for access in [Access::Read, Access::Write].into_iter().filter(|_| used != Use::Dwarf) {
            let rows = rows.iter().map(|(members, banks)| (&members[..], banks[access as usize]));
            self.routes.add(&Vec::from_iter(rows), row_of_mode, access);
        }
    }

    /// The number and the register of each of `keys` that `choice` has, and gives a number.
    fn claims_in(&self, mut keys: &[Claim<'_>], choice: usize) -> Cells {
        let modes = &self.model.declarations.modes;
        let existence = &self.model.registers.existence;
        let mut claims = Vec::with_capacity(2 * keys.len());
        while let [Claim { reg, number }, rest @ ..] = keys {
            if let Some(number) = *number.get(choice, modes)
                && existence.has(*reg, choice)
            {
                claims.push(number);
                claims.push(reg.0);
            }
            keys = rest;
        }
        claims
    }

    fn keys(&self, claimants: &[Claimants]) -> Vec<Claim<'a>> {
        let values = &self.model.registers.values;
        let mut keys = Vec::new();
        for Claimants { key, regs } in claimants {
            keys.extend(regs.iter().map(|reg| Claim { reg: *reg, number: key(&values[*reg]) }));
        }
        keys
    }

    /// The bank of the class whose members are `numbered`, by ascending encoding.
    fn bank(&self, numbered: &[Numbered], access: Access) -> Bank {
        let window = |member: &Numbered| self.windows.of_reg[member.reg];
        let mut bank = Bank::default();
        let mut rest = numbered;
        while let [first, ..] = rest {
            let (count, stride) = self.run(rest, access);
            if count > bank.count {
                bank = Bank { first: first.number, count, first_reg: first.reg.0, stride, ..bank };
            }
            rest = &rest[count.max(1) as usize..];
        }
        let is_left = |member: &&Numbered| member.number.wrapping_sub(bank.first) >= bank.count;
        match numbered.iter().filter(is_left).find(|member| window(member).cut != 0) {
            Some(odd) => Bank { odd: odd.number, odd_reg: odd.reg.0 + 1, ..bank },
            None => bank,
        }
    }

    /// How many of the first `numbered` are alike and evenly spaced, and by how many bytes.
    fn run(&self, numbered: &[Numbered], access: Access) -> (u32, u32) {
        let windows = &self.windows.of_reg;
        let first = numbered[0];
        let Window { offset, cut, selection } = windows[first.reg];
        if cut == 0 || selection.is_some() {
            return (0, 0);
        }
        let stride =
            numbered.get(1).map_or(0, |next| windows[next.reg].offset.saturating_sub(offset));
        let mut count = 1;
        while count < numbered.len()
            && numbered[count].number - first.number == count as u32
            && windows[numbered[count].reg].selection.is_none()
            && self.windows.are_alike(windows[numbered[count].reg].cut, cut, access)
            && windows[numbered[count].reg].offset as u64
                == offset as u64 + count as u64 * stride as u64
        {
            count += 1;
        }
        (count as u32, stride)
    }

    fn finish(self) -> DecodingTable<Cells> {
        let rows = Vec::from_iter(self.rows.iter().map(|row| row.cells.as_slice()));
        let column = |cell: fn(&Row) -> u32| self.rows.iter().map(cell).collect();
        let mut banks = Distinct::default();
        DecodingTable {
            first_rows: self.first_rows,
            patterns: self.patterns,
            by_mode: self.by_mode.cells,
            lows: column(|row| row.low),
            first_regs: column(|row| row.first_reg),
            cells: lists::pooled(&rows, self.model.registers.list.len() + 1),
            whole: column(|row| row.is_whole.into()),
            banks_of: cells(self.rows.iter().flat_map(|row| row.banks).map(|it| banks.id(it))),
            banks: banks.list.iter().flat_map(Bank::cells).collect(),
            routes_of: self.routes.routes_of,
            routes: self.routes.routes.list.iter().flat_map(Route::cells).collect(),
            offsets: self.routes.offsets.cells,
        }
    }
}

impl Row {
    /// Marks those of `claims`, pairs of a number and a register, that a search must find.
    fn mark_unreached(&self, claims: &[u32], used: Use, searched: &mut Searched) {
        for &[number, reg] in claims.as_chunks().0 {
            searched[RegId(reg)] |= match self.cells.get((number - self.low) as usize) {
                Some(cell) => used == Use::Model && self.first_reg + cell - 1 != reg,
                None => true,
            };
        }
    }

    /// The row for as many of `numbered`, whose numbers ascend, as are dense enough.
    fn of(numbered: &[Numbered]) -> Self {
        let Some(&Numbered { number: low, .. }) = numbered.first() else {
            return Self { is_whole: true, ..Self::default() };
        };
        let mut count = numbered.len();
        while numbered[count - 1].number - low >= FREE_CELLS + CELLS_PER_NUMBER * count as u32 {
            count -= 1;
        }
        let dense = &numbered[..count];
        let first_reg = dense.iter().fold(u32::MAX, |first, it| first.min(it.reg.0));
        let mut cells = vec![0; (dense[count - 1].number - low) as usize + 1];
        let mut rest = dense;
        while let [Numbered { number, reg }, tail @ ..] = rest {
            cells.as_mut_slice()[(number - low) as usize] = reg.0 - first_reg + 1;
            rest = tail;
        }
        Self { low, first_reg, cells, is_whole: count == numbered.len(), ..Self::default() }
    }
}
