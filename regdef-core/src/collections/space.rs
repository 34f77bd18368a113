//! Buffers whose size a register file chooses, so that the algorithms need no heap.

use core::ops::{Deref, DerefMut};

/// Room for some number of values of any type.
pub trait Space: Clone + 'static {
    /// That room, for values of type `T`.
    type Of<T: Copy>: AsRef<[T]> + AsMut<[T]> + Clone;

    /// `len` copies of `value`, or as many as there always are in a room of fixed size.
    fn filled<T: Copy>(len: usize, value: T) -> Self::Of<T>;
}

/// Room for `N` values, in an array.
#[derive(Clone, Debug)]
pub struct Inline<const N: usize>;

impl<const N: usize> Space for Inline<N> {
    type Of<T: Copy> = [T; N];

    #[inline]
    fn filled<T: Copy>(_: usize, value: T) -> [T; N] {
        [value; N]
    }
}

/// Room for any number of values, on the heap.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub(crate) struct Heap;

#[cfg(feature = "alloc")]
impl Space for Heap {
    type Of<T: Copy> = alloc::vec::Vec<T>;

    fn filled<T: Copy>(len: usize, value: T) -> Self::Of<T> {
        alloc::vec![value; len]
    }
}

/// A slice that lives in a [`Space`].
pub(crate) struct Buffer<S: Space, T: Copy>(S::Of<T>);

impl<S: Space, T: Copy> Buffer<S, T> {
    #[inline]
    pub(crate) fn filled(len: usize, value: T) -> Self {
        Self(S::filled(len, value))
    }
}

impl<S: Space, T: Copy> Clone for Buffer<S, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Space, T: Copy> Deref for Buffer<S, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.as_ref()
    }
}

impl<S: Space, T: Copy> DerefMut for Buffer<S, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_mut()
    }
}

/// A list that grows inside a slice. Whoever makes it knows a bound on its length.
pub(crate) struct List<'a, T> {
    room: &'a mut [T],
    len: usize,
}

impl<'a, T: Copy> List<'a, T> {
    #[inline]
    pub(crate) fn new(room: &'a mut [T]) -> Self {
        Self { room, len: 0 }
    }

    /// Lends `work` an empty list with room for `len` values, or for all that `S` has room for.
    #[inline]
    pub(crate) fn lend<S: Space, R>(len: usize, blank: T, work: impl FnOnce(List<T>) -> R) -> R {
        // A file's room suits its widest register, and filling it would cost the usual ones dearly.
        const USUAL: usize = 24;
        let (mut small, mut large);
        let room: &mut [T] = if len <= USUAL {
            small = [blank; USUAL];
            &mut small
        } else {
            large = S::filled(len, blank);
            large.as_mut()
        };
        work(List::new(room))
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) {
        self.room[self.len] = value;
        self.len += 1;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Takes out the value at `at`, and keeps the others in order.
    #[inline]
    pub(crate) fn remove(&mut self, at: usize) -> T {
        let value = self[at];
        self.copy_within(at + 1.., at);
        self.len -= 1;
        value
    }
}

impl<T> Deref for List<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.room[..self.len]
    }
}

impl<T> DerefMut for List<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.len]
    }
}

/// A list that lives in an array of `N` values while it is short, and then in a [`Space`].
pub(crate) struct SmallList<S: Space, T: Copy, const N: usize = FEW> {
    few: [T; N],
    many: Option<Buffer<S, T>>,
    len: usize,
}

impl<S: Space, T: Copy, const N: usize> SmallList<S, T, N> {
    /// An empty one. `blank` fills its room.
    #[inline(always)]
    pub(crate) fn new(blank: T) -> Self {
        Self { few: [blank; N], many: None, len: 0 }
    }

    /// One of `len` copies of `value`.
    pub(crate) fn filled(len: usize, value: T) -> Self {
        Self { few: [value; N], many: (len > N).then(|| Buffer::filled(len, value)), len }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: T) {
        match self.few.get_mut(self.len) {
            Some(place) if self.many.is_none() => *place = value,
            _ => self.put_among_many(value),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn put_among_many(&mut self, value: T) {
        if self.many.as_ref().is_none_or(|many| many.len() == self.len) {
            let mut larger = Buffer::filled(4 * self.len, value);
            larger[..self.len].copy_from_slice(self);
            self.many = Some(larger);
        }
        if let Some(many) = &mut self.many {
            many[self.len] = value;
        }
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<S: Space, T: Copy, const N: usize> Deref for SmallList<S, T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.many.as_deref().unwrap_or(&self.few)[..self.len]
    }
}

impl<S: Space, T: Copy, const N: usize> DerefMut for SmallList<S, T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.many.as_deref_mut().unwrap_or(&mut self.few)[..self.len]
    }
}

/// Values that are pushed once and then handed out by an iterator.
pub(crate) struct Queue<S: Space, T: Copy> {
    room: Room<S, Option<T>>,
    start: usize,
    end: usize,
}

/// How many values a [`Queue`] or a [`SmallList`] holds without filling all of its file's room.
pub(crate) const FEW: usize = 8;

#[derive(Clone)]
enum Room<S: Space, T: Copy> {
    Few([T; FEW]),
    Many(Buffer<S, T>),
}

impl<S: Space, T: Copy> Deref for Room<S, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Few(room) => room,
            Self::Many(room) => room,
        }
    }
}

impl<S: Space, T: Copy> DerefMut for Room<S, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Few(room) => room,
            Self::Many(room) => room,
        }
    }
}

impl<S: Space, T: Copy> Queue<S, T> {
    #[inline]
    pub(crate) fn with_capacity(len: usize) -> Self {
        Self { room: Room::Many(Buffer::filled(len, None)), start: 0, end: 0 }
    }

    /// A queue of `values`, none of which is `None`.
    #[inline(always)]
    pub(crate) fn of(values: &SmallList<S, Option<T>>) -> Self {
        let end = values.len;
        match &values.many {
            None => Self { room: Room::Few(values.few), start: 0, end },
            Some(many) => Self { room: Room::Many(many.clone()), start: 0, end },
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) {
        self.room[self.end] = Some(value);
        self.end += 1;
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.end - self.start
    }

    #[inline]
    pub(crate) fn pop_front(&mut self) -> Option<T> {
        let value = *self.room[self.start..self.end].first()?;
        self.start += 1;
        value
    }

    #[inline]
    pub(crate) fn pop_back(&mut self) -> Option<T> {
        let value = *self.room[self.start..self.end].last()?;
        self.end -= 1;
        value
    }
}

impl<S: Space, T: Copy> Clone for Queue<S, T> {
    fn clone(&self) -> Self {
        Self { room: self.room.clone(), ..*self }
    }
}

/// Makes `$name<F>` an iterator over the [`Queue`] in its field `queue`.
macro_rules! queue_iterator {
    ($name:ident, $item:ident) => {
        impl<F: RegisterFile> Iterator for $name<F> {
            type Item = $item<F>;

            #[inline]
            fn next(&mut self) -> Option<$item<F>> {
                self.queue.pop_front()
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.queue.len(), Some(self.queue.len()))
            }

            #[inline]
            fn count(self) -> usize {
                self.queue.len()
            }
        }

        impl<F: RegisterFile> DoubleEndedIterator for $name<F> {
            #[inline]
            fn next_back(&mut self) -> Option<$item<F>> {
                self.queue.pop_back()
            }
        }

        impl<F: RegisterFile> ExactSizeIterator for $name<F> {}
        impl<F: RegisterFile> core::iter::FusedIterator for $name<F> {}

        /// Lists what is still to come.
        impl<F: RegisterFile> core::fmt::Debug for $name<F> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_list().entries(self.clone()).finish()
            }
        }
    };
}
pub(crate) use queue_iterator;
