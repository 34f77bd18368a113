//! The generated `Mode`.

/// Declares `Mode`, for the compiler to make `Dense`. Each mode is a digit of its id, in units of `$stride`.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare_mode {
    ($File:ty; $($Enum:ty, $label:literal, $get:ident, $with:ident, $stride:literal;)*) => {
        /// A choice of one value for each mode, for the queries whose names end in `_in`.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct Mode(u16);

        impl Mode {
            /// The first value of each mode.
            pub const DEFAULT: Self = Self(0);

            /// Every choice, the default first.
            #[inline]
            pub const fn all() -> &'static [Self] {
                $crate::__private::all()
            }

            /// This choice's position in [`all`](Self::all).
            #[inline]
            pub const fn id(self) -> u16 {
                self.0
            }

            $(
                /// The value chosen for this mode.
                #[inline]
                pub const fn $get(self) -> $Enum {
                    <$Enum>::all()[self.0 as usize / $stride % <$Enum>::count()]
                }

                /// The same choice, with `value` for this mode.
                #[inline]
                #[must_use]
                pub const fn $with(self, value: $Enum) -> Self {
                    Self(self.0 - self.$get().id() * $stride + value.id() * $stride)
                }
            )*
        }

        impl $crate::FileMode for Mode {
            type File = $File;

            const DEFAULT: Self = Self::DEFAULT;

            #[inline]
            fn all() -> &'static [Self] {
                Self::all()
            }

            #[inline]
            fn id(self) -> u16 {
                self.0
            }
        }

        $crate::__impl_mode_text!(Mode);

        impl ::core::fmt::Debug for Mode {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct("Mode")$(.field($label, &Self::$get(*self)))*.finish()
            }
        }
    };
}

/// Implements `Display` and `FromStr` for `$Mode`, which is a `FileMode`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_mode_text {
    ($Mode:ty) => {
        /// Writes `Wave=W32,Gen=G9`.
        impl ::core::fmt::Display for $Mode {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::write_mode(*self, f)
            }
        }

        /// Reads `Wave=W32,Gen=G9`. A mode that is left out has its default.
        impl ::core::str::FromStr for $Mode {
            type Err = $crate::ParseModeError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, $crate::ParseModeError> {
                $crate::__private::parse_mode(text)
            }
        }
    };
}
