//! Builds the structures that many tables are made of.

use super::Cells;
use crate::collections::Interner;
use crate::declarations::{ModeMask, Modes};
use regdef_core::tables::{Bands, Buckets, Lists, Paged, PerfectMap};
use std::cmp::Reverse;

const PAGE: usize = Paged::<Cells>::PAGE;

/// Each list of `interner`, by its id.
pub(super) fn interned(interner: Interner) -> Lists<Cells> {
    let ids: Vec<usize> = (0..interner.len()).collect();
    picked(interner, &ids)
}

/// The lists of `interner` that have these ids.
fn picked(interner: Interner, ids: &[usize]) -> Lists<Cells> {
    let lens: Cells = ids.iter().map(|id| interner.get(*id).len() as u32).collect();
    let starts = ids
        .iter()
        .zip(&lens)
        .map(|(id, len)| if *len == 0 { 0 } else { interner.start(*id) as u32 })
        .collect();
    Lists { starts, lens, cells: interner.cells }
}

pub(super) fn lists(lists: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Lists<Cells> {
    let mut interner = Interner::default();
    let ids: Vec<usize> = lists.into_iter().map(|list| interner.intern(list.as_ref())).collect();
    picked(interner, &ids)
}

/// Stores `lists` of ids below `id_count` so that one which is a stretch of a longer one takes no
/// cells.
pub(super) fn pooled(lists: &[impl AsRef<[u32]>], id_count: usize) -> Lists<Cells> {
    /// How many places are tried for a list before it gets cells of its own.
    const TRIES: usize = 64;

    let lists: Vec<&[u32]> = lists.iter().map(AsRef::as_ref).collect();
    let mut longest_first: Vec<usize> = (0..lists.len()).collect();
    longest_first.sort_by_key(|at| Reverse(lists[*at].len()));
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

/// The matrix whose rows have these cells from these columns on.
pub(super) fn bands(rows: impl IntoIterator<Item = (usize, Cells)>) -> Bands<Cells> {
    let mut interner = Interner::default();
    let (_spare_zero, empty) = (interner.intern(&[0]), interner.intern(&[]));
    let (mut lows, mut ids) = (Vec::new(), Vec::new());
    for (low, row) in rows {
        let first = row.iter().position(|cell| *cell != 0);
        let band = first.zip(row.iter().rposition(|cell| *cell != 0));
        lows.push(first.map_or(0, |first| low + first) as u32);
        ids.push(band.map_or(empty, |(first, last)| interner.intern(&row[first..=last])));
    }
    Bands { lows, rows: picked(interner, &ids) }
}

/// A number for each id, whatever the mode.
pub(super) fn paged(values: impl IntoIterator<Item = u32>) -> Paged<Cells> {
    paged_by_mode(&[values.into_iter().map(Some).collect()], 0, &Modes::default())
}

/// An optional number for each id. `columns` has them for each of `modes.choices(mask)`.
pub(super) fn paged_by_mode(
    columns: &[Vec<Option<u32>>],
    mask: ModeMask,
    modes: &Modes,
) -> Paged<Cells> {
    let (mut rows, mut variants) = (Interner::default(), Interner::default());
    let mut first_pages = Vec::new();
    for column in columns {
        let mut pages = Vec::new();
        for values in column.chunks(PAGE) {
            let (mut base, mut absent, mut offsets) = (u32::MAX, 0, [0; PAGE]);
            let mut at = 0;
            while at < values.len() {
                match values[at] {
                    Some(value) if value < base => base = value,
                    Some(_) => {}
                    None => absent |= 1 << at,
                }
                at += 1;
            }
            let mut is_empty = true;
            while at > 0 {
                at -= 1;
                if let Some(value) = values[at] {
                    (offsets[at], is_empty) = (value - base, false);
                }
            }
            pages.extend([if is_empty { 0 } else { base }, absent, rows.intern(&offsets) as u32]);
        }
        let variant = variants.intern(&pages);
        first_pages.push(variants.start(variant) as u32 / 3);
    }
    let field = |field: usize| variants.cells.iter().skip(field).step_by(3).copied().collect();
    Paged {
        first_pages: (0..modes.choice_count())
            .map(|choice| first_pages[modes.position(choice, mask)])
            .collect(),
        bases: field(0),
        absent: field(1),
        rows: field(2),
        offsets: rows.cells,
    }
}

/// The hash table of these keys and values.
pub(super) fn buckets(entries: &[(u64, u32)]) -> Buckets<Cells> {
    let count = entries.len() / 4 + 1;
    let places: Vec<_> =
        entries.iter().map(|(key, _)| Buckets::<Cells>::place(*key, count as u32)).collect();
    let mut starts = vec![0; count + 1];
    places.iter().for_each(|(bucket, _)| starts.as_mut_slice()[*bucket] += 1);
    (1..=count).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
    // Filling each bucket from its end leaves `starts` right, and the entries in their order.
    let (mut tags, mut values) = (vec![0; entries.len()], vec![0; entries.len()]);
    for ((bucket, tag), (_, value)) in places.iter().zip(entries).rev() {
        let start = &mut starts.as_mut_slice()[*bucket];
        *start -= 1;
        (tags.as_mut_slice()[*start as usize], values.as_mut_slice()[*start as usize]) =
            (*tag, *value);
    }
    Buckets { count: vec![count as u32], starts, tags, values }
}

/// The perfect map of these distinct keys and their values.
pub(super) fn perfect_map(entries: &[(u32, u32)]) -> PerfectMap<Cells> {
    type Map = PerfectMap<Cells>;
    let (bucket_count, slot_count) =
        (entries.len() as u32 / 3 + 1, entries.len() as u32 * 5 / 4 + 1);
    let mut buckets = vec![Vec::new(); bucket_count as usize];
    for (key, value) in entries {
        let (hash, bucket) = Map::bucket(*key, bucket_count);
        buckets[bucket].push((hash, *value));
    }
    // The largest buckets are the hardest to place, so they go first.
    let mut by_size = vec![Vec::new(); buckets.iter().map(Vec::len).max().unwrap_or(0) + 1];
    buckets.iter().enumerate().for_each(|(bucket, keys)| by_size[keys.len()].push(bucket));
    let (mut pilots, mut values) = (vec![0; buckets.len()], vec![0; slot_count as usize]);
    let (mut taken, mut slots) = (vec![false; values.len()], vec![0; by_size.len()]);
    let (taken, slots) = (taken.as_mut_slice(), slots.as_mut_slice());
    for &bucket in by_size.iter().rev().flatten() {
        let (keys, mut pilot, mut placed) = (buckets[bucket].as_slice(), 0, 0);
        while placed < keys.len() {
            slots[placed] = Map::slot(keys[placed].0, pilot, slot_count);
            if taken[slots[placed]] {
                while placed > 0 {
                    placed -= 1;
                    taken[slots[placed]] = false;
                }
                pilot += 1;
            } else {
                taken[slots[placed]] = true;
                placed += 1;
            }
        }
        pilots[bucket] = pilot;
        keys.iter().zip(&*slots).for_each(|((_, value), slot)| values[*slot] = *value);
    }
    PerfectMap { counts: vec![bucket_count, slot_count], pilots, values }
}
