//! Cuts values that no one formula gives into a few stretches, where that beats listing them.
//!
//! DWARF numbers that jump from 32 to 67 make two stretches. Sixteen registers of which only the last
//! three have another name make two as well, and the second is a list.

use super::formulas::{self, Cell, Variables};
use std::ops::Range;

/// The bytes of a list that one cut must save. Further cuts must save ever more.
const CUT_BYTES: usize = 60;
/// Any two numbers have a formula, so only this many show one.
const REGULAR_LEN: usize = 3;

/// The stretches of `cells`, if there are several and they are worth it.
pub fn find(variables: Variables, cells: &[Cell]) -> Option<Vec<Range<usize>>> {
    let fits_at = |at: usize| {
        let neighbours = cells.get(at..at + REGULAR_LEN);
        neighbours.is_some_and(|neighbours| variables.skip(at).fit(neighbours).is_some())
    };
    let mut stretches = Vec::new();
    let mut saved = 0;
    let mut start = 0;
    while start < cells.len() {
        // Formulas are linear, so what holds for each three neighbours holds for all.
        let is_regular = fits_at(start);
        let alike = (start..cells.len()).take_while(|at| fits_at(*at) == is_regular).count();
        let end = start + alike + if is_regular { REGULAR_LEN - 1 } else { 0 };
        saved += if is_regular { formulas::list(&cells[start..end]).len() } else { 0 };
        stretches.push(start..end);
        start = end;
    }
    let cuts = stretches.len() - 1;
    (cuts > 0 && cuts.saturating_mul(cuts) <= saved / CUT_BYTES).then_some(stretches)
}
