//! A set for work that is repeated for each register.

use crate::ids::{Id, IdVec};

/// A set of ids that is emptied in constant time.
pub(crate) struct Marks<I> {
    /// An id is a member if it has the current stamp.
    stamps: IdVec<I, u32>,
    current: u32,
}

impl<I> Default for Marks<I> {
    fn default() -> Self {
        Self { stamps: IdVec::default(), current: 0 }
    }
}

impl<I: Id> Marks<I> {
    /// Empties the set, and makes room for `count` ids.
    pub fn reset(&mut self, count: usize) {
        self.stamps.grown_to(I::new(count));
        self.current += 1;
    }

    /// Makes `items` the only members, and room for `count` ids.
    pub fn reset_to(&mut self, count: usize, items: &[I]) {
        self.reset(count);
        items.iter().for_each(|item| _ = self.insert(*item));
    }

    /// Adds `item`, and tells whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, item: I) -> bool {
        let stamp = &mut self.stamps[item];
        let is_new = *stamp != self.current;
        *stamp = self.current;
        is_new
    }

    #[inline(always)]
    pub fn contains(&self, item: I) -> bool {
        self.stamps[item] == self.current
    }
}
