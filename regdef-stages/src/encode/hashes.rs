//! Builds the two kinds of hash table. Neither stores its keys.

use super::{Cells, only};
use regdef_tables::{Buckets, PerfectMap};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry<K> {
    pub key: K,
    pub value: u32,
}

/// The table of `entries`. Those of one key keep their order.
pub(super) fn buckets(entries: &[Entry<u64>]) -> Buckets<Cells> {
    let count = entries.len() / 4 + 1;
    let places =
        Vec::from_iter(entries.iter().map(|it| Buckets::<Cells>::place(it.key, count as u32)));
    let mut starts = vec![0; count + 1];
    places.iter().for_each(|(bucket, _)| starts.as_mut_slice()[*bucket] += 1);
    (1..=count).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
    // Filling each bucket from its end leaves `starts` right, and the entries in their order.
    let mut tags = vec![0; entries.len()];
    let mut values = vec![0; entries.len()];
    for ((bucket, tag), entry) in places.iter().zip(entries).rev() {
        let start = &mut starts.as_mut_slice()[*bucket];
        *start -= 1;
        tags.as_mut_slice()[*start as usize] = *tag;
        values.as_mut_slice()[*start as usize] = entry.value;
    }
    Buckets { count: only(count), starts, tags, values }
}

/// The perfect map of `entries`, whose keys differ and are not 0.
pub(super) fn perfect_map(entries: &[Entry<u32>]) -> PerfectMap<Cells> {
    let bucket_count = entries.len() / 3 + 1;
    let slot_count = entries.len() * 5 / 4 + 1;
    let mut buckets = vec![Vec::new(); bucket_count];
    for &Entry { key, value } in entries {
        assert!(key != 0, "no pilot can move the key 0 out of a taken slot");
        let (hash, bucket) = PerfectMap::<Cells>::bucket(key, bucket_count as u32);
        buckets[bucket].push(Entry { key: hash, value });
    }
    // The largest buckets are the hardest to place, so they go first.
    let largest = buckets.iter().map(Vec::len).max().unwrap_or(0);
    let mut by_size = vec![Vec::new(); largest + 1];
    buckets.iter().enumerate().for_each(|(bucket, hashed)| by_size[hashed.len()].push(bucket));

    let mut pilots = vec![0; bucket_count];
    let mut values = vec![0; slot_count];
    let mut taken = vec![false; slot_count];
    let mut slots = vec![0; largest];
    for &bucket in by_size.iter().rev().flatten() {
        let hashed = buckets[bucket].as_slice();
        pilots[bucket] = find_pilot(hashed, &mut taken, &mut slots);
        hashed.iter().zip(&slots).for_each(|(entry, slot)| values[*slot] = entry.value);
    }
    PerfectMap { bucket_count: only(bucket_count), slot_count: only(slot_count), pilots, values }
}

/// The first pilot that sends all of `hashed` to free slots. It takes those, and lists them in
/// `slots`.
fn find_pilot(hashed: &[Entry<u64>], taken: &mut [bool], slots: &mut [usize]) -> u32 {
    let mut pilot = 0;
    let mut placed = 0;
    while placed < hashed.len() {
        let slot = PerfectMap::<Cells>::slot(hashed[placed].key, pilot, taken.len() as u32);
        if taken[slot] {
            while placed > 0 {
                placed -= 1;
                taken[slots[placed]] = false;
            }
            pilot += 1;
        } else {
            taken[slot] = true;
            slots[placed] = slot;
            placed += 1;
        }
    }
    pilot
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::readable;

    #[test]
    fn a_bucket_gives_the_values_of_a_key_in_their_order() {
        let entries =
            Vec::from_iter((0..3000).map(|value| Entry { key: u64::from(value % 1000), value }));
        let table = buckets(&entries).map(&mut readable);
        for key in 0..1000 {
            let mut candidates = table.candidates(key.into());
            let found =
                std::iter::from_fn(|| candidates.take()).filter(|value| value % 1000 == key);
            assert_eq!(Vec::from_iter(found), [key, key + 1000, key + 2000]);
        }
    }

    #[test]
    fn a_perfect_map_gives_each_key_its_value() {
        for count in [0, 1, 2, 3, 100, 5000] {
            let entry = |value: u32| Entry { key: value % 50 * 0x1_0000 + value / 50, value };
            let entries = Vec::from_iter((1..=count).map(entry));
            let table = perfect_map(&entries).map(&mut readable);
            assert!(
                entries.iter().all(|entry| table.get(entry.key) == entry.value),
                "{count} keys"
            );
        }
    }
}
