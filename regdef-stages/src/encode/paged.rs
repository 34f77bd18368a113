//! Builds the tables that have a number for each id.

use super::Cells;
use crate::collections::Interner;
use crate::declarations::{ModeMask, Modes};
use regdef_tables::Paged;

const PAGE: usize = Paged::<Cells>::PAGE;

/// An optional value for each id, in each of `modes.choices(mask)`.
pub(super) struct ByMode<T> {
    pub mask: ModeMask,
    pub columns: Vec<Vec<Option<T>>>,
}

impl<T> ByMode<T> {
    /// Values that depend on no mode.
    pub fn fixed(column: impl IntoIterator<Item = T>) -> Self {
        Self { mask: 0, columns: vec![column.into_iter().map(Some).collect()] }
    }
}

/// A number for each id, whatever the mode.
pub(super) fn plain(values: impl IntoIterator<Item = u32>) -> Paged<Cells> {
    by_mode(&ByMode::fixed(values), &Modes::default())
}

pub(super) fn by_mode(numbers: &ByMode<u32>, modes: &Modes) -> Paged<Cells> {
    let mut rows = Interner::new();
    let mut page_lists = Interner::new();
    let mut first_pages = Vec::new();
    for column in &numbers.columns {
        let pages =
            Vec::from_iter(column.chunks(PAGE).map(|values| Page::of(values, &mut rows).cells()));
        let list = page_lists.intern(pages.as_flattened());
        first_pages.push((page_lists.start(list) / Page::CELLS) as u32);
    }
    let pages = page_lists.cells.as_chunks().0.iter().map(Page::from_cells);
    let choices = 0..modes.choice_count();
    Paged {
        first_pages: choices
            .map(|choice| first_pages[modes.position(choice, numbers.mask)])
            .collect(),
        bases: pages.clone().map(|page| page.base).collect(),
        absent: pages.clone().map(|page| page.absent).collect(),
        rows: pages.map(|page| page.row).collect(),
        offsets: rows.cells,
    }
}

struct Page {
    base: u32,
    /// A bit for each id that has no number.
    absent: u32,
    row: u32,
}

impl Page {
    const CELLS: usize = 3;

    /// The page of `values`, whose offsets are added to `rows`.
    fn of(values: &[Option<u32>], rows: &mut Interner) -> Self {
        let mut lowest = None;
        let mut absent = 0;
        let mut at = 0;
        while at < values.len() {
            match (values[at], lowest) {
                (None, _) => absent |= 1 << at,
                (Some(value), Some(lowest)) if lowest <= value => {}
                (value, _) => lowest = value,
            }
            at += 1;
        }
        let base = lowest.unwrap_or(0);
        let mut offsets = [0; PAGE];
        while at > 0 {
            at -= 1;
            if let Some(value) = values[at] {
                offsets[at] = value - base;
            }
        }
        Self { base, absent, row: rows.intern(&offsets) as u32 }
    }

    /// The page as an interner takes it.
    fn cells(self) -> [u32; Self::CELLS] {
        [self.base, self.absent, self.row]
    }

    fn from_cells(&[base, absent, row]: &[u32; Self::CELLS]) -> Self {
        Self { base, absent, row }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declarations::{ModeDecl, Variant};
    use crate::diagnostics::Span;
    use crate::encode::readable;

    #[test]
    fn every_number_comes_back_in_every_mode() {
        let span = Span::of(proc_macro2::Span::call_site());
        let variant = Variant { name: "A".into(), span, docs: [].into() };
        let mode = |count, stride| ModeDecl {
            variant: variant.clone(),
            values: vec![variant.clone(); count],
            stride,
        };
        let modes = &Modes { list: vec![mode(2, 1), mode(3, 2)] };
        let counting = Vec::from_iter((1000..1100).map(Some));
        let irregular = (0..100).map(|id: u32| (id % 7 > 1 && id < 60).then(|| u32::MAX - id * id));
        let numbers =
            ByMode { mask: 0b10, columns: vec![counting.clone(), irregular.collect(), counting] };
        let stored = by_mode(&numbers, modes);
        let table = stored.map(&mut readable);
        for choice in 0..modes.choice_count() {
            let read = Vec::from_iter((0..100).map(|id| table.get(id, choice as u16)));
            assert_eq!(read, numbers.columns[modes.value(choice, 1)], "choice {choice}");
        }
        assert_eq!(stored.bases.len(), 8, "equal columns should share their pages");
    }

    #[test]
    fn a_family_shares_one_row() {
        assert_eq!(plain(0..10 * PAGE as u32).offsets.len(), PAGE);
    }
}
