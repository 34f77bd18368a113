//! The nearest relatives of a class. The tables list all of them, however remote.

use regdef_compiler::runtime::Class;
use regdef_core::prelude::*;
use std::cmp::Reverse;

/// The classes of the loaded file, ordered by inclusion.
pub struct Hierarchy {
    /// How many super-classes each class has. A class has more than any that is above it.
    depths: Vec<usize>,
}

impl Hierarchy {
    pub fn new() -> Self {
        Self { depths: Class::all().iter().map(|class| class.super_classes().count()).collect() }
    }

    /// Of the classes that `counts`, those above `class` with none between. The deepest is first.
    pub fn parents(&self, class: Class, counts: impl Fn(Class) -> bool) -> Vec<Class> {
        let above = class.super_classes().filter(|other| counts(*other) && is_above(*other, class));
        let mut above: Vec<_> = above.collect();
        above.sort_by_key(|other| Reverse(self.depth(*other)));
        nearest(above, is_above)
    }

    /// The classes below `class` with none between.
    pub fn children(&self, class: Class) -> Vec<Class> {
        let mut below: Vec<_> = class.sub_classes().filter(|sub| is_above(class, *sub)).collect();
        below.sort_by_key(|other| self.depth(*other));
        nearest(below, |other, near| is_above(near, other))
    }

    fn depth(&self, class: Class) -> usize {
        self.depths[usize::from(class.id())]
    }
}

/// The other classes with the members, spill size and alignment of `class`.
pub fn equals(class: Class) -> impl Iterator<Item = Class> {
    class.sub_classes().filter(move |other| *other != class && other.has_sub_class(class))
}

fn is_above(class: Class, other: Class) -> bool {
    class.has_sub_class(other) && !other.has_sub_class(class)
}

/// Drops the relatives that lie beyond another. Each must come after those that it lies beyond.
fn nearest(relatives: Vec<Class>, is_beyond: impl Fn(Class, Class) -> bool) -> Vec<Class> {
    let mut kept = Vec::new();
    for relative in relatives {
        if !kept.iter().any(|near| is_beyond(relative, *near)) {
            kept.push(relative);
        }
    }
    kept
}
