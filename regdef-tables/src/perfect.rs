use crate::{reduce, table};

table! {
    /// A perfect hash map without keys: a key that is not in it gives some other key's value.
    ///
    /// Keys hash to small buckets, and the compiler finds for each bucket a pilot that sends its
    /// keys to free slots. A look-up is two loads and no branch.
    ///
    /// ```text
    /// value = values[slot(key, pilots[bucket(key)])]
    /// ```
    PerfectMap {
        /// The number of buckets.
        bucket_count,
        /// The number of slots.
        slot_count,
        /// For each bucket, its pilot.
        pilots,
        /// For each slot, its value.
        values,
    }
}

impl<C> PerfectMap<C> {
    /// The hash of `key`, and its bucket among `buckets`.
    #[inline(always)]
    pub const fn bucket(key: u32, buckets: u32) -> (u64, usize) {
        let hash = (key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash, reduce(hash, buckets))
    }

    /// The slot among `slots` to which `pilot` sends a key with this hash.
    #[inline(always)]
    pub const fn slot(hash: u64, pilot: u32, slots: u32) -> usize {
        reduce(hash.wrapping_mul(2 * pilot as u64 + 0x9e37_79b1), slots)
    }
}

impl PerfectMap {
    /// The value of `key`, if it is in the map.
    #[inline(always)]
    pub const fn get(&self, key: u32) -> u32 {
        let (hash, bucket) = Self::bucket(key, self.bucket_count.only());
        self.values.get(Self::slot(hash, self.pilots.get(bucket), self.slot_count.only()))
    }
}
