//! Numbers distinct values in the order in which they first appear.

use super::{Map, mix};
use crate::ids::Id;
use std::hash::Hash;
use std::marker::PhantomData;

/// Gives equal lists of numbers the same id, and stores each list once.
pub(crate) struct Interner<I = usize> {
    /// The lists, end to end.
    pub cells: Vec<u32>,
    entries: Vec<Entry>,
    /// An open-addressed table of positions in `entries`, plus one.
    slots: Vec<u32>,
    /// The position in `entries` of the list that was asked for last.
    last: usize,
    id: PhantomData<I>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    end: usize,
    hash: usize,
}

impl<I> Default for Interner<I> {
    fn default() -> Self {
        Self { cells: Vec::new(), entries: Vec::new(), slots: Vec::new(), last: 0, id: PhantomData }
    }
}

impl Interner {
    /// One whose ids are plain positions.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<I: Id> Interner<I> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, id: I) -> &[u32] {
        let entry = self.entries.as_slice()[id.position()];
        &self.cells.as_slice()[entry.start..entry.end]
    }

    /// Where the list `id` starts in `cells`.
    pub fn start(&self, id: I) -> usize {
        self.entries[id.position()].start
    }

    pub fn lists(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|position| self.get(I::new(position)))
    }

    pub fn intern(&mut self, list: &[u32]) -> I {
        // A family asks for one list many times over, and to compare is far faster than to hash.
        if self.entries.is_empty() || *self.get(I::new(self.last)) != *list {
            self.last = self.look_up(list);
        }
        I::new(self.last)
    }

    fn look_up(&mut self, list: &[u32]) -> usize {
        if self.slots.len() <= 2 * self.entries.len() {
            self.grow();
        }
        let hash = hash(list);
        let slots = self.slots.as_slice();
        let mut slot = hash & (slots.len() - 1);
        while slots[slot] != 0 {
            let position = slots[slot] as usize - 1;
            if self.entries.as_slice()[position].hash == hash && self.get(I::new(position)) == list
            {
                return position;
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

#[inline(always)]
fn hash(list: &[u32]) -> usize {
    let mut hash = list.len() as u64;
    let mut rest = list;
    while let [a, b, c, d, tail @ ..] = rest {
        hash = mix(hash, (*a as u64) << 32 | *b as u64);
        hash = mix(hash, (*c as u64) << 32 | *d as u64);
        rest = tail;
    }
    while let [cell, tail @ ..] = rest {
        hash = mix(hash, *cell as u64);
        rest = tail;
    }
    hash as usize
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_comes_back_under_the_id_of_its_first_appearance() {
        let list = |number: usize| vec![number as u32 / 5; number % 5 + usize::from(number > 0)];
        let mut interner = Interner::new();
        for round in ["new", "known"] {
            for number in 0..3000 {
                assert_eq!(interner.intern(&list(number)), number, "{round}");
            }
        }
        assert!(interner.lists().eq((0..3000).map(list)));
        assert_eq!(interner.cells[interner.start(77)..][..3], list(77));
    }

    #[test]
    fn equal_values_share_an_id() {
        let mut distinct = Distinct::default();
        assert_eq!(["b", "a", "b", "c", "a"].map(|value| distinct.id(value)), [0, 1, 0, 2, 1]);
        assert_eq!(distinct.list, ["b", "a", "c"]);
    }
}
