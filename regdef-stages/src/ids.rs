//! A type for each kind of id, so that none can be taken for another.
//!
//! Everything here is `#[inline(always)]`, which holds even in the unoptimised build that cargo
//! makes of a macro. An id then costs no more than its number.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// A position in some list.
pub(crate) trait Id: Copy {
    fn new(position: usize) -> Self;
    fn position(self) -> usize;
}

/// For a list that never leaves the function that makes it.
impl Id for usize {
    #[inline(always)]
    fn new(position: usize) -> Self {
        position
    }

    #[inline(always)]
    fn position(self) -> usize {
        self
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Eq)]
        pub(crate) struct $name(pub u32);

        impl Id for $name {
            #[inline(always)]
            fn new(position: usize) -> Self {
                Self(position as u32)
            }

            #[inline(always)]
            fn position(self) -> usize {
                self.0 as usize
            }
        }

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl PartialOrd for $name {
            #[inline(always)]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }

            #[inline(always)]
            fn lt(&self, other: &Self) -> bool {
                self.0 < other.0
            }
        }

        impl Ord for $name {
            #[inline(always)]
            fn cmp(&self, other: &Self) -> Ordering {
                self.0.cmp(&other.0)
            }
        }

        impl std::hash::Hash for $name {
            #[inline(always)]
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_u64(self.0 as u64);
            }
        }
    )*};
}

ids! {
    /// A `reg` item, or one member of a family of them. It makes one register.
    RegItemId,
    /// A `tuple` item. It makes any number of registers.
    TupleId,
    /// A `set` item.
    SetId,
    /// A family of items.
    FamilyId,
    /// A name in some `types(..)`.
    ValueTypeId,
    /// A register: a variant of `Reg`.
    RegId,
    /// A sub-register index. The declared ones come first.
    IndexId,
    /// Where the bits of a part lie in a whole. Several indices may have the same.
    MapId,
    /// The registers that look the same from the inside.
    FormId,
    /// The registers that may share an index. It goes by the first of them.
    KinId,
    /// A class. The declared ones come first.
    ClassId,
    /// The registers that no class can tell apart.
    GroupId,
    /// The groups that classes link together.
    ComponentId,
    /// What makes classes equal: their members, spill size and alignment.
    SignatureId,
    /// A declared signature that is within no other.
    RootId,
    /// A root and an index at which some of its members have a part.
    RootPartsId,
}

/// A list that takes only ids of type `I` as positions. Otherwise it is a slice.
#[derive(Clone)]
pub(crate) struct IdVec<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    pub fn filled(len: usize, value: T) -> Self
    where
        T: Clone,
    {
        vec![value; len].into()
    }

    /// The id that the next [`push`](Self::push) gives.
    #[inline(always)]
    pub fn next_id(&self) -> I {
        I::new(self.items.len())
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.position())
    }

    /// The item at `id`, for which the list grows if it must.
    #[inline(always)]
    pub fn grown_to(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if self.items.len() <= id.position() {
            self.items.resize_with(id.position() + 1, T::default);
        }
        &mut self[id]
    }

    pub fn ids(&self) -> Ids<I> {
        Ids { next: 0, end: self.items.len(), id: PhantomData }
    }

    /// Each item with its id.
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.items)
    }

    /// A list with the same ids.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> IdVec<I, U> {
        self.items.iter().map(convert).collect()
    }
}

/// The ids of a list, ascending.
#[derive(Clone)]
pub(crate) struct Ids<I> {
    next: usize,
    end: usize,
    id: PhantomData<I>,
}

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    #[inline(always)]
    fn next(&mut self) -> Option<I> {
        if self.next == self.end {
            return None;
        }
        self.next += 1;
        Some(I::new(self.next - 1))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.end - self.next, Some(self.end - self.next))
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.items.as_slice()[id.position()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items.as_mut_slice()[id.position()]
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items.as_slice()
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.items.as_mut_slice()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for IdVec<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, id: PhantomData }
    }
}

impl<I, T> From<IdVec<I, T>> for Vec<T> {
    fn from(list: IdVec<I, T>) -> Self {
        list.items
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<'a, I, T> IntoIterator for &'a IdVec<I, T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

/// The numbers of `ids`, as a table or an interner takes them.
pub(crate) fn numbers<I: Id>(ids: &[I]) -> Vec<u32> {
    let mut numbers = vec![0; ids.len()];
    let cells = numbers.as_mut_slice();
    let mut at = 0;
    while at < ids.len() {
        cells[at] = ids[at].position() as u32;
        at += 1;
    }
    numbers
}
