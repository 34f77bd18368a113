//! Typed positions, so that an id of one kind cannot index a list of another.
//!
//! `id! { struct RegId; }` declares the type, and an `IdVec<RegId, T>` holds a `T` for each.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A position in the lists of one kind of thing.
pub trait Id: Copy {
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

/// Declares an [`Id`].
macro_rules! id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(usize);

        impl $crate::ids::Id for $name {
            fn at(position: usize) -> Self {
                Self(position)
            }

            fn position(self) -> usize {
                self.0
            }
        }
    };
}
pub(crate) use id;

/// The loaded file's registers are ids too.
impl Id for regdef_compiler::runtime::Reg {
    fn at(position: usize) -> Self {
        <Self as regdef_core::Enumerated>::all()[position]
    }

    fn position(self) -> usize {
        regdef_core::Enumerated::id(self).into()
    }
}

/// A `Vec<T>` that only an `I` can index.
#[derive(Clone, PartialEq)]
pub struct IdVec<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::at(self.items.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::at)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }

    /// Each item, with its id.
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// A list with the same ids.
    pub fn map<'a, U>(&'a self, each: impl FnMut(&'a T) -> U) -> IdVec<I, U> {
        self.items.iter().map(each).collect()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self { items: Vec::from_iter(items), id: PhantomData }
    }
}

impl<I, T> IntoIterator for IdVec<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.position()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.position()]
    }
}
