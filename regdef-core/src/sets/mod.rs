//! Sets of registers and of storage, and the registers that a set leaves free.

pub mod existence;
mod free;
mod reg_set;
mod unit_set;

pub use free::FreeRegs;
pub use reg_set::{RegSet, RegSetIter};
pub use unit_set::{UnitSet, UnitSetIter};

/// Gives `$set<F>`, a set with an `insert` for registers, its iterator and its conversions.
/// `$item` makes an `$Item` from a member's number.
macro_rules! collection {
    ($set:ident, $iter:ident, $Item:ty, $item:expr) => {
        #[doc = concat!("The members of a [`", stringify!($set), "`], in order of id.")]
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $iter<F: RegisterFile> {
            set: $set<F>,
            from: usize,
            len: usize,
        }

        impl<F: RegisterFile> $set<F> {
            /// The members, in order of id.
            #[inline]
            pub fn iter(&self) -> $iter<F> {
                $iter { set: *self, from: 0, len: self.count() }
            }
        }

        impl<F: RegisterFile> Iterator for $iter<F> {
            type Item = $Item;

            #[inline]
            fn next(&mut self) -> Option<$Item> {
                self.len = self.len.checked_sub(1)?;
                let number = self.set.0.next_from(self.from)?;
                self.from = number + 1;
                $item(number)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.len, Some(self.len))
            }
        }

        impl<F: RegisterFile> ExactSizeIterator for $iter<F> {}
        impl<F: RegisterFile> core::iter::FusedIterator for $iter<F> {}

        $crate::sets::collection!(@into $set<F>, $iter, $Item);
        $crate::sets::collection!(@into &$set<F>, $iter, $Item);

        impl<R: Register> Extend<R> for $set<R::File> {
            fn extend<I: IntoIterator<Item = R>>(&mut self, regs: I) {
                for reg in regs {
                    self.insert(reg);
                }
            }
        }

        impl<R: Register> FromIterator<R> for $set<R::File> {
            fn from_iter<I: IntoIterator<Item = R>>(regs: I) -> Self {
                let mut set = Self::EMPTY;
                set.extend(regs);
                set
            }
        }

        impl<R: Register> From<&[R]> for $set<R::File> {
            fn from(regs: &[R]) -> Self {
                regs.iter().copied().collect()
            }
        }

        impl<R: Register, const N: usize> From<[R; N]> for $set<R::File> {
            fn from(regs: [R; N]) -> Self {
                regs.into_iter().collect()
            }
        }
    };
    (@into $set:ty, $iter:ident, $Item:ty) => {
        impl<F: RegisterFile> IntoIterator for $set {
            type Item = $Item;
            type IntoIter = $iter<F>;

            #[inline]
            fn into_iter(self) -> $iter<F> {
                self.iter()
            }
        }
    };
}
use collection;
