//! Builds lists of lists, in which equal ones share their cells.

use super::Cells;
use crate::collections::{Arrange, Interner};
use regdef_tables::{Bands, Lists};
use std::cmp::Reverse;

/// Each of `lists`, by its position.
pub(super) fn shared(lists: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Lists<Cells> {
    let mut interner = Interner::new();
    let ids: Vec<usize> = lists.into_iter().map(|list| interner.intern(list.as_ref())).collect();
    picked(interner, &ids)
}

/// Each list of `interner`, by its id.
pub(super) fn interned(interner: Interner) -> Lists<Cells> {
    let ids: Vec<usize> = (0..interner.len()).collect();
    picked(interner, &ids)
}

/// The lists of `interner` that have these ids.
fn picked(interner: Interner, ids: &[usize]) -> Lists<Cells> {
    let lens: Cells = ids.iter().map(|id| interner.get(*id).len() as u32).collect();
    let start = |(id, len): (&usize, &u32)| if *len == 0 { 0 } else { interner.start(*id) as u32 };
    let starts = ids.iter().zip(&lens).map(start).collect();
    Lists { starts, lens, cells: interner.cells }
}

/// Stores `lists` of ids below `id_count` so that one which is a stretch of a longer one takes no
/// cells.
pub(super) fn pooled(lists: &[impl AsRef<[u32]>], id_count: usize) -> Lists<Cells> {
    /// How many places are tried for a list before it gets cells of its own.
    const TRIES: usize = 64;

    let lists: Vec<&[u32]> = lists.iter().map(AsRef::as_ref).collect();
    let mut longest_first: Vec<usize> = (0..lists.len()).collect();
    longest_first.arrange_by(|at| Reverse(lists[*at].len()));
    let mut pool = Cells::new();
    let mut places_of_id = vec![Vec::<usize>::new(); id_count];
    let mut starts = vec![0; lists.len()];
    for at in longest_first {
        let list @ [first, ..] = lists[at] else { break };
        let mut places = places_of_id[*first as usize].iter().take(TRIES).copied();
        let found = places.find(|start| pool[*start..].starts_with(list));
        starts[at] = found.unwrap_or(pool.len()) as u32;
        if found.is_none() {
            for (place, id) in (pool.len()..).zip(list) {
                places_of_id[*id as usize].push(place);
            }
            pool.extend_from_slice(list);
        }
    }
    Lists { starts, lens: lists.iter().map(|list| list.len() as u32).collect(), cells: pool }
}

/// A row of a matrix, which is zero before and after these cells.
#[derive(Clone, Default)]
pub(super) struct Band {
    pub first_column: usize,
    pub cells: Cells,
}

impl From<Cells> for Band {
    fn from(cells: Cells) -> Self {
        Self { first_column: 0, cells }
    }
}

/// The matrix with these rows.
pub(super) fn bands(rows: impl IntoIterator<Item = impl Into<Band>>) -> Bands<Cells> {
    let mut interner = Interner::new();
    let _spare_zero = interner.intern(&[0]);
    let empty = interner.intern(&[]);
    let mut lows = Vec::new();
    let mut ids = Vec::new();
    for row in rows {
        let Band { first_column, cells } = row.into();
        let first = cells.iter().position(|cell| *cell != 0);
        let last = cells.iter().rposition(|cell| *cell != 0);
        lows.push(first.map_or(0, |first| first_column + first) as u32);
        ids.push(
            first.zip(last).map_or(empty, |(first, last)| interner.intern(&cells[first..=last])),
        );
    }
    Bands { lows, rows: picked(interner, &ids) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::readable;

    fn read_back(stored: &Lists<Cells>) -> Vec<Cells> {
        let table = stored.map(&mut readable);
        let read = |list| {
            let row = table.row(list);
            (0..row.len).map(|at| row.get(at)).collect()
        };
        (0..stored.lens.len()).map(read).collect()
    }

    #[test]
    fn equal_lists_come_back_from_the_same_cells() {
        let lists = [vec![7, 70_000], vec![], vec![0], vec![7, 70_000], vec![7]];
        let stored = shared(&lists);
        assert_eq!(read_back(&stored), lists);
        assert_eq!(stored.cells.len(), 4);
    }

    #[test]
    fn a_stretch_of_a_longer_list_takes_no_cells() {
        let lists = [vec![2, 3], vec![], Vec::from_iter(0..300), vec![3, 2], vec![299]];
        let stored = pooled(&lists, 300);
        assert_eq!(read_back(&stored), lists);
        assert_eq!(stored.cells.len(), 302);
    }

    #[test]
    fn a_band_reads_as_zero_on_both_sides() {
        let rows = [
            Band { first_column: 3, cells: vec![0, 5, 0, 6, 0] },
            Band::default(),
            Band::from(vec![5, 0, 6]),
        ];
        let stored = bands(rows);
        let table = stored.map(&mut readable);
        let row = |row| Vec::from_iter((0..8).map(|column| table.get(row, column)));
        assert_eq!(row(0), [0, 0, 0, 0, 5, 0, 6, 0]);
        assert_eq!(row(1), [0; 8]);
        assert_eq!(row(2), [5, 0, 6, 0, 0, 0, 0, 0]);
        assert_eq!(stored.rows.cells, [0, 5, 0, 6]);
    }
}
