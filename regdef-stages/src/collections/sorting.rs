//! One sort for every type. Each use of the standard sorts is compiled anew in every user's first
//! build, so those are kept for the hottest loops.

use std::cmp::Ordering;

pub(crate) trait Arrange<T> {
    /// A stable sort by `key`, which is asked once of each item.
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        let keys = keys.as_slice();
        sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
    }
}

fn sort(
    len: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|a, b| compare(*a, *b));
    let sources = sources.as_mut_slice();
    for start in 0..len {
        // Follows the cycle from here, and marks each of its places as right.
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    for len in 0..60 {
        let mut ours = Vec::from_iter((0..len).map(|at| (at * at * 7 + len) % 41));
        let mut theirs = ours.clone();
        ours.arrange_by(|number| number % 10);
        theirs.sort_by_key(|number| number % 10);
        assert_eq!(ours, theirs);
    }
}
