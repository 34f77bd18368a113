//! Containers that stay fast when the macro is built without optimisation, as cargo builds it.
//!
//! There, every iterator step and every `Vec` index is a chain of calls, while indexing a slice is
//! built in. So the compiler's hottest loops are `while` loops over slices.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hash, Hasher};

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) type Map<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub(crate) type Set<K> = HashSet<K, BuildHasherDefault<WordHasher>>;

/// A multiplicative hasher. Blocks are their compiler's own input, so it need not resist attack.
#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        let (mut words, mut tail) = bytes.as_chunks::<8>();
        while let [word, rest @ ..] = words {
            self.write_u64(u64::from_le_bytes(*word));
            words = rest;
        }
        let mut last = 0;
        while let [byte, rest @ ..] = tail {
            last = last << 8 | *byte as u64;
            tail = rest;
        }
        self.write_u64(last);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        let product = (self.0 ^ word) as u128 * MULTIPLIER as u128;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Gives equal lists of numbers the same id, counting from 0, and stores each list once.
#[derive(Default)]
pub(crate) struct Interner {
    /// The lists, end to end.
    pub cells: Vec<u32>,
    entries: Vec<Entry>,
    /// An open-addressed table of ids plus one.
    slots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    end: usize,
    hash: usize,
}

impl Interner {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, id: usize) -> &[u32] {
        let entry = self.entries.as_slice()[id];
        &self.cells.as_slice()[entry.start..entry.end]
    }

    /// Where the list `id` starts in `cells`.
    pub fn start(&self, id: usize) -> usize {
        self.entries[id].start
    }

    pub fn lists(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|id| self.get(id))
    }

    pub fn intern(&mut self, list: &[u32]) -> usize {
        if self.slots.len() <= 2 * self.entries.len() {
            self.grow();
        }
        let (mut hash, mut rest) = (list.len() as u64, list);
        while let [cell, tail @ ..] = rest {
            let product = (hash ^ *cell as u64) as u128 * MULTIPLIER as u128;
            hash = product as u64 ^ (product >> 64) as u64;
            rest = tail;
        }
        let (hash, slots) = (hash as usize, self.slots.as_slice());
        let mut slot = hash & (slots.len() - 1);
        while slots[slot] != 0 {
            let id = slots[slot] as usize - 1;
            if self.entries.as_slice()[id].hash == hash && self.get(id) == list {
                return id;
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        let start = self.cells.len();
        self.cells.extend_from_slice(list);
        self.entries.push(Entry { start, end: self.cells.len(), hash });
        self.slots[slot] = self.entries.len() as u32;
        self.entries.len() - 1
    }

    fn grow(&mut self) {
        self.slots = vec![0; (4 * self.slots.len()).max(64)];
        let mask = self.slots.len() - 1;
        for (id, entry) in self.entries.iter().enumerate() {
            let mut slot = entry.hash & mask;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = id as u32 + 1;
        }
    }
}

/// Gives equal values the same id, counting from 0, and keeps each once.
pub(crate) struct Distinct<T> {
    /// By id.
    pub list: Vec<T>,
    ids: Map<T, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { list: Vec::new(), ids: Map::default() }
    }
}

impl<T: Copy + Eq + Hash> Distinct<T> {
    pub fn id(&mut self, value: T) -> usize {
        *self.ids.entry(value).or_insert_with(|| {
            self.list.push(value);
            self.list.len() - 1
        })
    }
}

/// Disjoint sets of the numbers below some count. A set goes by its smallest number.
pub(crate) struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        let parents = self.0.as_mut_slice();
        while parents[item] != item {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        item
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other);
    }
}

/// A set of small numbers that is emptied in constant time.
#[derive(Default)]
pub(crate) struct Marks {
    stamps: Vec<u32>,
    current: u32,
}

impl Marks {
    /// Empties the set, and makes room for the numbers below `count`.
    pub fn reset(&mut self, count: usize) {
        if self.stamps.len() < count {
            self.stamps.resize(count, 0);
        }
        self.current += 1;
    }

    /// Adds `item`, and tells whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, item: usize) -> bool {
        let stamp = &mut self.stamps.as_mut_slice()[item];
        let is_new = *stamp != self.current;
        *stamp = self.current;
        is_new
    }

    #[inline(always)]
    pub fn contains(&self, item: usize) -> bool {
        self.stamps.as_slice()[item] == self.current
    }
}

/// A bit set in words of 32, so that an [`Interner`] can hold it.
pub(crate) mod bits {
    #[inline(always)]
    pub fn set(words: &mut [u32], bit: usize) {
        words[bit / 32] |= 1 << (bit % 32);
    }

    #[inline(always)]
    pub fn has(words: &[u32], bit: usize) -> bool {
        words[bit / 32] >> (bit % 32) & 1 != 0
    }

    /// Visits the bits that are set, lowest first.
    pub fn for_each(words: &[u32], mut visit: impl FnMut(usize)) {
        let mut at = 0;
        while at < words.len() {
            let mut word = words[at];
            while word != 0 {
                visit(32 * at + word.trailing_zeros() as usize);
                word &= word - 1;
            }
            at += 1;
        }
    }
}

/// The numbers `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    /// The first number.
    pub start: u32,
    /// The number after the last.
    pub end: u32,
}

impl Run {
    /// Adds this run to `runs`, none of which starts after it, joining it to the last if they
    /// touch.
    #[inline(always)]
    pub(crate) fn append_to(self, runs: &mut Vec<Run>) {
        match runs.as_mut_slice() {
            [.., last] if last.end >= self.start => {
                if last.end < self.end {
                    last.end = self.end;
                }
            }
            _ => runs.push(self),
        }
    }

    /// The union of two ascending lists of runs.
    pub(crate) fn union<'a>(mut one: &'a [Run], mut other: &'a [Run]) -> Vec<Run> {
        let mut union = Vec::with_capacity(one.len() + other.len());
        loop {
            match (one, other) {
                ([a, ..], [b, rest @ ..]) if b.start < a.start => {
                    b.append_to(&mut union);
                    other = rest;
                }
                ([a, rest @ ..], _) => {
                    a.append_to(&mut union);
                    one = rest;
                }
                ([], []) => return union,
                ([], _) => (one, other) = (other, one),
            }
        }
    }
}
