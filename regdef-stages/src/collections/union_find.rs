//! Disjoint sets.

use crate::ids::{Id, IdVec};

/// Disjoint sets of the ids below some count. A set goes by its smallest id.
pub(crate) struct UnionFind<I> {
    parents: IdVec<I, I>,
}

impl<I: Id + Ord> UnionFind<I> {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).map(I::new).collect() }
    }

    pub fn find(&mut self, item: I) -> I {
        let parents = &mut *self.parents;
        let mut at = item.position();
        while parents[at].position() != at {
            parents[at] = parents[parents[at].position()];
            at = parents[at].position();
        }
        I::new(at)
    }

    pub fn join(&mut self, one: I, other: I) {
        let one = self.find(one);
        let other = self.find(other);
        if one < other { self.parents[other] = one } else { self.parents[one] = other }
    }
}

#[test]
fn a_set_goes_by_its_smallest_id() {
    let mut sets = UnionFind::<usize>::new(6);
    sets.join(5, 3);
    sets.join(1, 4);
    sets.join(4, 5);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|item| sets.find(item)), [0, 1, 2, 1, 1, 1]);
}
