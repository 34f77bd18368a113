//! The generated `Flags`.
//!
//! It has the methods of a `bitflags!` type, and implements that crate's trait. The macro itself is
//! not used: it expands to `#[allow]`s, which are errors in a crate that forbids those lints.

/// Declares `Flags`, with a constant for each `NAME = "NAME" at BIT`.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare_flags {
    ($($(#[$doc:meta])* $name:ident = $label:literal at $bit:literal;)*) => {
        /// The flags of registers and classes.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct Flags(u64);

        impl Flags {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            /// No flags.
            #[inline]
            pub const fn empty() -> Self {
                Self(0)
            }

            /// Every declared flag.
            #[inline]
            pub const fn all() -> Self {
                Self(0 $(| 1 << $bit)*)
            }

            /// The flags as bits, the first declared lowest.
            #[inline]
            pub const fn bits(&self) -> u64 {
                self.0
            }

            /// The flags with these bits, if all are declared.
            #[inline]
            pub const fn from_bits(bits: u64) -> Option<Self> {
                if Self::all().contains(Self(bits)) { Some(Self(bits)) } else { None }
            }

            /// The declared flags among these bits.
            #[inline]
            pub const fn from_bits_truncate(bits: u64) -> Self {
                Self::all().intersection(Self(bits))
            }

            /// Exactly these bits, declared or not.
            #[inline]
            pub const fn from_bits_retain(bits: u64) -> Self {
                Self(bits)
            }

            /// The flag with exactly this name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                $crate::__private::bitflags::Flags::from_name(name)
            }

            /// Whether no flag is set.
            #[inline]
            pub const fn is_empty(&self) -> bool {
                self.0 == 0
            }

            /// Whether every declared flag is set.
            #[inline]
            pub const fn is_all(&self) -> bool {
                self.contains(Self::all())
            }

            /// Whether any of `other` is set.
            #[inline]
            pub const fn intersects(&self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Whether all of `other` are set.
            #[inline]
            pub const fn contains(&self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Sets `other`.
            #[inline]
            pub const fn insert(&mut self, other: Self) {
                self.0 |= other.0;
            }

            /// Clears `other`.
            #[inline]
            pub const fn remove(&mut self, other: Self) {
                self.0 &= !other.0;
            }

            /// Flips `other`.
            #[inline]
            pub const fn toggle(&mut self, other: Self) {
                self.0 ^= other.0;
            }

            /// Sets or clears `other`.
            #[inline]
            pub const fn set(&mut self, other: Self, value: bool) {
                if value { self.insert(other) } else { self.remove(other) }
            }

            /// The declared flags that are not set: `!`.
            #[inline]
            #[must_use]
            pub const fn complement(self) -> Self {
                Self::all().difference(self)
            }

            /// Each flag that is set.
            #[inline]
            pub fn iter(&self) -> $crate::__private::bitflags::iter::Iter<Self> {
                $crate::__private::bitflags::Flags::iter(self)
            }

            /// Each flag that is set, with its name.
            #[inline]
            pub fn iter_names(&self) -> $crate::__private::bitflags::iter::IterNames<Self> {
                $crate::__private::bitflags::Flags::iter_names(self)
            }

            /// Those in either: `|`.
            #[inline]
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// Those not in `other`: `-`.
            #[inline]
            #[must_use]
            pub const fn difference(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// Those in only one of the two: `^`.
            #[inline]
            #[must_use]
            pub const fn symmetric_difference(self, other: Self) -> Self {
                Self(self.0 ^ other.0)
            }

            /// Those in both: `&`.
            #[inline]
            #[must_use]
            pub const fn intersection(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl $crate::__private::bitflags::Flags for Flags {
            const FLAGS: &'static [$crate::__private::bitflags::Flag<Self>] =
                &[$($crate::__private::bitflags::Flag::new($label, Self(1 << $bit))),*];

            type Bits = u64;

            #[inline]
            fn bits(&self) -> u64 {
                self.0
            }

            #[inline]
            fn from_bits_retain(bits: u64) -> Self {
                Self(bits)
            }
        }

        impl ::core::fmt::Debug for Flags {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(if self.is_empty() { "Flags(0x0" } else { "Flags(" })?;
                $crate::__private::bitflags::parser::to_writer(self, &mut *f)?;
                f.write_str(")")
            }
        }

        impl ::core::ops::Not for Flags {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                self.complement()
            }
        }

        impl FromIterator<Flags> for Flags {
            #[inline]
            fn from_iter<I: IntoIterator<Item = Self>>(flags: I) -> Self {
                flags.into_iter().fold(Self(0), Self::union)
            }
        }

        impl IntoIterator for Flags {
            type Item = Self;
            type IntoIter = $crate::__private::bitflags::iter::Iter<Self>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        $crate::__declare_flags!(@ union, BitOr::bitor, BitOrAssign::bitor_assign);
        $crate::__declare_flags!(@ difference, Sub::sub, SubAssign::sub_assign);
        $crate::__declare_flags!(@ symmetric_difference, BitXor::bitxor, BitXorAssign::bitxor_assign);
        $crate::__declare_flags!(@ intersection, BitAnd::bitand, BitAndAssign::bitand_assign);
    };
    (@ $name:ident, $trait:ident::$method:ident, $assign_trait:ident::$assign_method:ident) => {
        impl ::core::ops::$trait for Flags {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.$name(other)
            }
        }

        impl ::core::ops::$assign_trait for Flags {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$name(other);
            }
        }
    };
}
