//! Containers that stay fast when the macro is built without optimisation, as cargo builds it.
//!
//! There, every iterator step and every `Vec` index is a chain of calls, while indexing a slice is
//! built in. So the compiler's hottest loops are `while` loops over slices.

pub(crate) mod bits;
mod interner;
mod marks;
mod runs;
mod sorting;
mod union_find;

pub(crate) use interner::{Distinct, Interner};
pub(crate) use marks::Marks;
pub(crate) use runs::Run;
pub(crate) use sorting::Arrange;
pub(crate) use union_find::UnionFind;

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type Map<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub(crate) type Set<K> = HashSet<K, BuildHasherDefault<WordHasher>>;

/// A multiplicative hasher. Blocks are their compiler's own input, so it need not resist attack.
#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, mut bytes: &[u8]) {
        while let &[a, b, c, d, e, f, g, h, ref rest @ ..] = bytes {
            self.write_u64(u64::from_le_bytes([a, b, c, d, e, f, g, h]));
            bytes = rest;
        }
        let mut last = 0;
        while let [byte, rest @ ..] = bytes {
            last = last << 8 | *byte as u64;
            bytes = rest;
        }
        self.write_u64(last);
    }

    #[inline(always)]
    fn write_u8(&mut self, word: u8) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// `hash`, after one more word.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word) as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
