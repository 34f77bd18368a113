//! Typed ids, and the two containers that they index.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut, Range};

pub(crate) trait Id: Copy {
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub u32);

        impl $crate::lists::Id for $name {
            #[inline]
            fn at(position: usize) -> Self {
                Self(position as u32)
            }

            #[inline]
            fn position(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use id;

/// The ids of `range`.
#[inline]
pub(crate) fn ids<K: Id>(
    range: Range<K>,
) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + Clone {
    (range.start.position()..range.end.position()).map(K::at)
}

/// One `T` for each `K`.
#[derive(Clone, Debug)]
pub(crate) struct IdVec<K, T>(Vec<T>, PhantomData<K>);

impl<K: Id, T> IdVec<K, T> {
    pub fn with_capacity(len: usize) -> Self {
        Self(Vec::with_capacity(len), PhantomData)
    }

    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; len], PhantomData)
    }

    #[inline]
    pub fn push(&mut self, value: T) -> K {
        self.0.push(value);
        K::at(self.0.len() - 1)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Becomes [`filled`](Self::filled), and keeps its memory.
    pub fn refill(&mut self, len: usize, value: T)
    where
        T: Clone,
    {
        self.0.clear();
        self.0.resize(len, value);
    }

    #[inline]
    pub fn slice(&self, range: Range<K>) -> &[T] {
        &self.0[range.start.position()..range.end.position()]
    }

    /// The id that the next to be pushed will have.
    #[inline]
    pub fn end(&self) -> K {
        K::at(self.0.len())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = K> + Clone + use<K, T> {
        (0..self.0.len()).map(K::at)
    }

    #[inline]
    pub fn get(&self, id: K) -> Option<&T> {
        self.0.get(id.position())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &T)> + Clone {
        self.0.iter().enumerate().map(|(at, value)| (K::at(at), value))
    }
}

impl<K: Id, T> Default for IdVec<K, T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<K: Id, T> FromIterator<T> for IdVec<K, T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(Vec::from_iter(values), PhantomData)
    }
}

impl<K: Id, T> Index<K> for IdVec<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: K) -> &T {
        &self.0[id.position()]
    }
}

impl<K: Id, T> IndexMut<K> for IdVec<K, T> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut T {
        &mut self.0[id.position()]
    }
}

/// A list of `T` for each `K`, all in one vector.
#[derive(Clone, Debug)]
pub(crate) struct Lists<K, T> {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<K>,
}

impl<K: Id, T> Lists<K, T> {
    /// Lists to fill in order of id, with [`push`](Self::push) and [`close`](Self::close).
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items), key: PhantomData }
    }

    /// `len` lists, each with its own of `pairs` in their order.
    pub fn grouping(len: usize, pairs: &[(K, T)]) -> Self
    where
        T: Copy,
    {
        Self::group(len, pairs.iter().copied())
    }

    /// The same, from `pairs` that are quick to go through twice.
    pub fn group(len: usize, pairs: impl Iterator<Item = (K, T)> + Clone) -> Self
    where
        T: Copy,
    {
        let mut starts = vec![0u32; len + 2];
        for (key, _) in pairs.clone() {
            starts[key.position() + 2] += 1;
        }
        for at in 2..starts.len() {
            starts[at] += starts[at - 1];
        }
        let filler = pairs.clone().next().map(|(_, item)| item);
        let mut items = filler.map_or(Vec::new(), |item| vec![item; starts[len + 1] as usize]);
        for (key, item) in pairs {
            let next = &mut starts[key.position() + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { starts, items, key: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// The list that is being filled.
    pub fn open(&self) -> &[T] {
        &self.items[self.starts[self.starts.len() - 1] as usize..]
    }

    /// Ends the list that is being filled.
    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    #[cfg(feature = "regalloc2")]
    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.items.clear();
    }

    /// Keeps, in each list, the items that `is_kept`.
    pub fn retain(&mut self, is_kept: impl Fn(K, &T) -> bool) {
        let (mut next, mut kept) = (0, 0);
        for (key, end) in self.starts[1..].iter_mut().enumerate() {
            for at in core::mem::replace(&mut next, *end as usize)..*end as usize {
                if is_kept(K::at(key), &self.items[at]) {
                    self.items.swap(kept, at);
                    kept += 1;
                }
            }
            *end = kept as u32;
        }
        self.items.truncate(kept);
    }

    #[inline]
    pub fn range(&self, key: K) -> Range<usize> {
        self.starts[key.position()] as usize..self.starts[key.position() + 1] as usize
    }

    /// All the lists, end to end.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<K: Id, T> Default for Lists<K, T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<K: Id, T> Extend<T> for Lists<K, T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.items.extend(items);
    }
}

impl<K: Id, T> Index<K> for Lists<K, T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: K) -> &[T] {
        &self.items[self.range(key)]
    }
}

impl<K: Id, T> IndexMut<K> for Lists<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut [T] {
        let range = self.range(key);
        &mut self.items[range]
    }
}
