//! Chooses how each class leads from an encoding to its member's window.
//!
//! A bank is the fastest, since it only multiplies. A grid has an offset for each encoding, and so serves
//! members that lie anywhere, that depend on the mode, or that are selected.

use super::decoding::Numbered;
use super::windows::{Window, Windows};
use super::{Cells, Model};
use crate::collections::{Distinct, Interner};
use crate::ids::RegId;
use regdef_tables::{Access, Bank, Grid, Route};

/// The most encodings of a grid, the most cells, and the most of all a file's together. The optimiser
/// must see them all, which slows a build.
const MOST_ENCODINGS: u32 = 64;
const MOST_CELLS: usize = 4096;
const MOST_IN_ALL: usize = 4 * MOST_CELLS;

pub(super) struct Routes<'a> {
    model: &'a Model<'a>,
    windows: &'a Windows,
    pub routes_of: Cells,
    pub routes: Distinct<Route>,
    pub offsets: Interner,
}

/// The members of a class in some of the modes, by ascending encoding, and their bank.
pub(super) type Numbering<'a> = (&'a [Numbered], Bank);

impl<'a> Routes<'a> {
    pub fn new(model: &'a Model<'a>, windows: &'a Windows) -> Self {
        let mut routes = Distinct::default();
        routes.id(Route::default());
        Self { model, windows, routes_of: Vec::new(), routes, offsets: Interner::new() }
    }

    /// Adds the next route, from a numbering for each row. The first is that of the default mode.
    pub fn add(&mut self, rows: &[Numbering<'_>], row_of_mode: &[u32], access: Access) {
        let route = self.route(rows, row_of_mode, access).unwrap_or_default();
        self.routes_of.push(self.routes.id(route) as u32);
    }

    fn route(
        &mut self,
        rows: &[Numbering<'_>],
        row_of_mode: &[u32],
        access: Access,
    ) -> Option<Route> {
        let (usual, usual_bank) = *rows.first()?;
        let varies =
            |is_same: fn(Bank, Bank) -> bool| rows.iter().any(|row| !is_same(row.1, usual_bank));
        let count_varies = varies(|one, other| one.count == other.count);
        let bank_varies = varies(|one, other| one == Bank { count: one.count, ..other });
        let plain = Route { count_varies, bank_varies, ..Route::default() };
        let missed = |(members, bank): &Numbering<'_>| {
            let served = bank.count as usize + usize::from(bank.odd_reg != 0);
            members.len() <= MOST_ENCODINGS as usize
                && members.iter().filter(|it| self.window(it.reg).cut != 0).count() > served
        };
        if !bank_varies && !rows.iter().any(missed) {
            return Some(plain);
        }
        let is_minor = missed(&rows[0]) && 2 * usual_bank.count as usize <= usual.len();
        let Some(grid) = self.grid(rows, row_of_mode, access) else { return Some(plain) };
        Some(Route { prefers_grid: [is_minor, is_minor || bank_varies], grid, ..plain })
    }

    fn window(&self, reg: RegId) -> Window {
        self.windows.of_reg[reg]
    }

    fn grid(
        &mut self,
        rows: &[Numbering<'_>],
        row_of_mode: &[u32],
        access: Access,
    ) -> Option<Grid> {
        let all = || rows.iter().flat_map(|(members, _)| members.iter());
        let (first, last) = (all().map(|it| it.number).min()?, all().map(|it| it.number).max()?);
        let count = Some(last - first).filter(|span| *span < MOST_ENCODINGS)? + 1;
        // Powers of two let the optimiser see that no index is out of bounds.
        let row_of_mode = if rows.len() > 1 { row_of_mode } else { &[0] };
        let (count, mode_count) =
            (count.next_power_of_two(), row_of_mode.len().next_power_of_two());
        if mode_count * count as usize > MOST_CELLS {
            return None;
        }
        let are_alike = |one, other| {
            self.windows.are_alike(self.window(one).cut, self.window(other).cut, access)
        };
        let windowed =
            || rows[0].0.iter().map(|it| it.reg).filter(|reg| self.window(*reg).cut != 0);
        let like = windowed()
            .rev()
            .max_by_key(|one| windowed().filter(|other| are_alike(*one, *other)).count())?;

        let selections = &self.model.registers.selections;
        let fits = |row: &usize| {
            selections[*row].choices.len() * mode_count * count as usize <= MOST_CELLS
        };
        let selected = all().filter(|it| are_alike(it.reg, like));
        let selection = selected.filter_map(|it| self.window(it.reg).selection).find(fits);
        let states = selection.map_or(1, |row| selections[row].choices.len());
        let is_in = |reg: RegId| {
            let follows = |row: usize| {
                selection.is_some_and(|it| selections[it].fields == selections[row].fields)
            };
            are_alike(reg, like) && self.window(reg).selection.is_none_or(follows)
        };
        let mut offsets = vec![self.windows.nowhere; mode_count * states * count as usize];
        for (row, of_mode) in row_of_mode.iter().zip(offsets.chunks_mut(states * count as usize)) {
            let (members, _) = rows[*row as usize];
            for (selector, of_state) in of_mode.chunks_mut(count as usize).enumerate() {
                for member in members.iter().filter(|it| is_in(it.reg)) {
                    of_state[(member.number - first) as usize] =
                        self.windows.offset(self.window(member.reg), selector);
                }
            }
        }
        let is_odd = |it: &&Numbered| {
            !is_in(it.reg)
                && self.window(it.reg).cut != 0
                && rows.iter().all(|(members, _)| members.contains(it))
        };
        let (odd, odd_reg) =
            rows[0].0.iter().find(is_odd).map_or((0, 0), |it| (it.number, it.reg.0 + 1));
        if self.offsets.cells.len() + offsets.len() > MOST_IN_ALL {
            return None;
        }
        let id = self.offsets.intern(&offsets);
        Some(Grid {
            first,
            count,
            like: like.0,
            selection: selection.map_or(0, |row| row as u32 + 1),
            states: states as u32,
            modes: mode_count as u32,
            start: self.offsets.start(id) as u32,
            odd,
            odd_reg,
        })
    }
}
