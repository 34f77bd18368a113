use crate::{Column, reduce, scramble, table};

table! {
    /// A hash table without keys: it gives the few values that a key may have, for the caller to
    /// check.
    ///
    /// ```text
    /// bucket b = values[starts[b]..starts[b + 1]], each beside the tag of its key
    /// ```
    Buckets {
        /// The number of buckets.
        count,
        /// Where each bucket starts, and where the last ends.
        starts,
        /// One byte of each entry's hash, which rules out most of a bucket.
        tags,
        /// Each entry's value. Those of one key keep their order.
        values,
    }
}

impl<C> Buckets<C> {
    /// The bucket of `key` among `count`, and its tag.
    #[inline(always)]
    pub const fn place(key: u64, count: u32) -> (usize, u32) {
        let hash = scramble(key);
        (reduce(hash, count), (hash >> 24) as u8 as u32)
    }
}

impl Buckets {
    /// The values that `key` may have.
    #[inline(always)]
    pub const fn candidates(&self, key: u64) -> Candidates {
        let (bucket, tag) = Self::place(key, self.count.only());
        let start = self.starts.get(bucket) as usize;
        let end = self.starts.get(bucket + 1) as usize;
        Candidates { tag, tags: self.tags, values: self.values, next: start, end }
    }
}

/// The rest of a bucket.
#[derive(Debug)]
pub struct Candidates {
    tag: u32,
    tags: Column,
    values: Column,
    next: usize,
    end: usize,
}

impl Candidates {
    /// Takes the next value whose key has the same tag.
    #[inline(always)]
    pub const fn take(&mut self) -> Option<u32> {
        while self.next < self.end {
            let at = self.next;
            self.next += 1;
            if self.tags.get(at) == self.tag {
                return Some(self.values.get(at));
            }
        }
        None
    }
}
