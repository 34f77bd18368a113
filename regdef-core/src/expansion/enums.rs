//! What every generated enum offers.

/// Implements what every enum offers. `$Enum` is `Dense`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_enum {
    ($Enum:ty, $names:expr) => {
        impl $Enum {
            /// Every value, in order of id.
            #[inline]
            pub const fn all() -> &'static [Self] {
                $crate::__private::all()
            }

            /// The number of values.
            #[inline]
            pub const fn count() -> usize {
                <Self as $crate::__private::Dense>::__COUNT
            }

            /// This value's position in [`all`](Self::all). Ids may change between versions; names
            /// do not.
            #[inline]
            pub const fn id(self) -> u16 {
                self as u16
            }

            /// The value with this id.
            #[inline]
            pub const fn from_id(id: u16) -> Option<Self> {
                $crate::__private::from_id(id)
            }

            /// The value with exactly this name.
            #[inline]
            pub const fn from_name(name: &str) -> Option<Self> {
                Self::from_id($names.find(name))
            }
        }

        impl $crate::Enumerated for $Enum {
            #[inline]
            fn all() -> &'static [Self] {
                Self::all()
            }

            #[inline]
            fn count() -> usize {
                Self::count()
            }

            #[inline]
            fn id(self) -> u16 {
                Self::id(self)
            }

            #[inline]
            fn from_id(id: u16) -> Option<Self> {
                Self::from_id(id)
            }

            #[inline]
            fn from_name(name: &str) -> Option<Self> {
                Self::from_name(name)
            }
        }

        impl ::core::fmt::Debug for $Enum {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $names.write_name(Self::id(*self), f)
            }
        }
    };
}
