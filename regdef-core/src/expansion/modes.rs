//! The generated `Mode`.

/// Lists the functions that `Mode` has in every file.
#[doc(hidden)]
#[macro_export]
macro_rules! __mode_functions {
    ($then:ident) => {
        $crate::$then! {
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
        }
    };
}

/// Declares `Mode`, for the compiler to make `Dense`. Each mode is a digit of its id, in units of `$stride`.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare_mode {
    ($($Enum:ty, $label:literal, $get:ident, $with:ident, $stride:literal;)*) => {
        /// A choice of one value for each mode, for the queries whose names end in `_in`.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct Mode(u16);

        impl Mode {
            /// The first value of each mode.
            pub const DEFAULT: Self = Self(0);

            $crate::__mode_functions!(__keep);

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

        impl ::core::fmt::Debug for Mode {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct("Mode")$(.field($label, &Self::$get(*self)))*.finish()
            }
        }
    };
}
