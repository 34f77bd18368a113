//! The fixed-size bit set under every mask and set.

use core::fmt::Debug;
use core::hash::Hash;
use core::slice;

mod sealed {
    pub trait Sealed {}
    impl<const N: usize> Sealed for [u64; N] {}
}

/// An array of `u64` whose length a register file chooses. Nothing else can implement this.
pub trait Words: sealed::Sealed + Copy + Debug + Eq + Hash + Send + Sync + Unpin + 'static {
    /// All zeros.
    const ZERO: Self;
}

impl<const N: usize> Words for [u64; N] {
    const ZERO: Self = [0; N];
}

/// A set of small numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits<W>(W);

impl<W: Words> Bits<W> {
    pub(crate) const EMPTY: Self = Self(W::ZERO);

    // A trait method could give these two slices safely, but a `const fn` cannot call one.
    #[inline(always)]
    pub(crate) const fn words(&self) -> &[u64] {
        // SAFETY: `Words` is sealed, so `W` is an array of exactly this many `u64`.
        unsafe { slice::from_raw_parts((&raw const self.0).cast(), size_of::<W>() / 8) }
    }

    #[inline(always)]
    pub(crate) const fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`, and the borrow is unique.
        unsafe { slice::from_raw_parts_mut((&raw mut self.0).cast(), size_of::<W>() / 8) }
    }

    /// The word at `at`. Past the end, all are zero.
    #[inline(always)]
    pub(crate) const fn word(&self, at: usize) -> u64 {
        let words = self.words();
        if at < words.len() { words[at] } else { 0 }
    }

    #[inline]
    pub(crate) const fn contains(&self, number: usize) -> bool {
        self.word(number / 64) >> (number % 64) & 1 != 0
    }

    /// Sets whether `number` is a member, and tells whether it was.
    #[inline]
    pub(crate) const fn replace(&mut self, number: usize, is_member: bool) -> bool {
        let was_member = self.contains(number);
        self.words_mut()[number / 64] ^= ((was_member != is_member) as u64) << (number % 64);
        was_member
    }

    /// The largest member.
    #[inline]
    pub(crate) fn last(&self) -> Option<usize> {
        let at = self.words().iter().rposition(|word| *word != 0)?;
        Some(64 * at + self.word(at).ilog2() as usize)
    }

    #[inline]
    pub(crate) const fn count(&self) -> usize {
        let mut count = 0;
        let mut words = self.words();
        while let [word, rest @ ..] = words {
            count += word.count_ones() as usize;
            words = rest;
        }
        count
    }

    #[inline]
    pub(crate) const fn is_empty(&self) -> bool {
        !self.intersects(self)
    }

    #[inline]
    pub(crate) const fn intersects(&self, other: &Self) -> bool {
        let ours = self.words();
        let theirs = other.words();
        let mut at = 0;
        while at < ours.len() && ours[at] & theirs[at] == 0 {
            at += 1;
        }
        at < ours.len()
    }

    #[inline]
    pub(crate) const fn is_subset(&self, other: &Self) -> bool {
        let ours = self.words();
        let theirs = other.words();
        let mut at = 0;
        while at < ours.len() && ours[at] & !theirs[at] == 0 {
            at += 1;
        }
        at == ours.len()
    }

    #[inline(always)]
    pub(crate) const fn apply(&mut self, operator: Operator, other: &Self) {
        let ours = self.words_mut();
        let theirs = other.words();
        let mut at = 0;
        while at < ours.len() {
            match operator {
                Operator::Union => ours[at] |= theirs[at],
                Operator::Intersection => ours[at] &= theirs[at],
                Operator::Difference => ours[at] &= !theirs[at],
                Operator::SymmetricDifference => ours[at] ^= theirs[at],
            }
            at += 1;
        }
    }

    /// The numbers below `count`.
    #[inline]
    pub(crate) const fn below(count: usize) -> Self {
        let mut bits = Self::EMPTY;
        let words = bits.words_mut();
        let mut at = 0;
        while at < words.len() && 64 * at < count {
            words[at] = !u64::MAX.unbounded_shl((count - 64 * at) as u32);
            at += 1;
        }
        bits
    }

    /// The first number from `from` on that starts `len` in a row, at most 64, which are not members.
    #[inline]
    pub(crate) const fn next_gap(&self, from: usize, len: u32) -> usize {
        let mut at = from / 64;
        let mut wanted = u64::MAX << (from % 64);
        loop {
            if !self.word(at) & wanted != 0 {
                // Each turn doubles the row that a 1 stands for.
                let mut starts = !(self.word(at) as u128 | (self.word(at + 1) as u128) << 64);
                let mut found = 1;
                while 2 * found <= len {
                    starts &= starts >> found;
                    found *= 2;
                }
                let starts = (starts & starts >> (len - found)) as u64 & wanted;
                if starts != 0 {
                    return 64 * at + starts.trailing_zeros() as usize;
                }
            }
            at += 1;
            wanted = u64::MAX;
        }
    }

    /// The smallest member that is at least `from`.
    #[inline]
    pub(crate) fn next_from(&self, from: usize) -> Option<usize> {
        let mut at = from / 64;
        let mut word = self.words().get(at)? & u64::MAX << (from % 64);
        while word == 0 {
            at += 1;
            word = *self.words().get(at)?;
        }
        Some(64 * at + word.trailing_zeros() as usize)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Operator {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

/// Gives `$set<F>`, a newtype over [`Bits`] with an `all()`, the operations that every set has.
macro_rules! set_operations {
    ($set:ident) => {
        impl<F: RegisterFile> $set<F> {
            /// The set with nothing in it.
            pub const EMPTY: Self = Self($crate::collections::bits::Bits::EMPTY);

            /// The number of members.
            #[inline]
            pub const fn count(&self) -> usize {
                self.0.count()
            }

            /// Whether there are no members.
            #[inline]
            pub const fn is_empty(&self) -> bool {
                self.0.is_empty()
            }

            /// Whether the two have a member in common.
            #[inline]
            pub const fn intersects(&self, other: &Self) -> bool {
                self.0.intersects(&other.0)
            }

            /// Whether every member is also in `other`.
            #[inline]
            pub const fn is_subset(&self, other: &Self) -> bool {
                self.0.is_subset(&other.0)
            }
        }

        impl<F: RegisterFile> Default for $set<F> {
            fn default() -> Self {
                Self::EMPTY
            }
        }

        impl<F: RegisterFile> core::ops::Not for $set<F> {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                Self::all() - self
            }
        }

        $crate::collections::bits::set_operations!(
            $set,
            "What is in either: `|`.",
            union,
            Union,
            BitOr::bitor,
            BitOrAssign::bitor_assign
        );
        $crate::collections::bits::set_operations!(
            $set,
            "What is in both: `&`.",
            intersection,
            Intersection,
            BitAnd::bitand,
            BitAndAssign::bitand_assign
        );
        $crate::collections::bits::set_operations!(
            $set,
            "What is not in `other`: `-`.",
            difference,
            Difference,
            Sub::sub,
            SubAssign::sub_assign
        );
        $crate::collections::bits::set_operations!(
            $set,
            "What is in only one of the two: `^`.",
            symmetric_difference,
            SymmetricDifference,
            BitXor::bitxor,
            BitXorAssign::bitxor_assign
        );
    };
    ($set:ident, $doc:literal, $name:ident, $operator:ident,
     $trait:ident::$method:ident, $assign_trait:ident::$assign_method:ident) => {
        impl<F: RegisterFile> $set<F> {
            #[doc = $doc]
            #[inline]
            #[must_use]
            pub const fn $name(mut self, other: Self) -> Self {
                self.0.apply($crate::collections::bits::Operator::$operator, &other.0);
                self
            }
        }

        impl<F: RegisterFile> core::ops::$trait for $set<F> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.$name(other)
            }
        }

        impl<F: RegisterFile> core::ops::$assign_trait for $set<F> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                self.0.apply($crate::collections::bits::Operator::$operator, &other.0);
            }
        }
    };
}
pub(crate) use set_operations;
