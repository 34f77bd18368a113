//! The part of `register_file!`'s output that is the same for every file.
//!
//! The compiler emits the enums and the tables, and calls these macros for the rest. They expand
//! in a private module that holds none of the user's names.

use core::{mem, slice};

/// Bytes that can be read as `u16`s.
#[repr(C, align(2))]
#[derive(Debug)]
pub struct Aligned<const N: usize>(pub [u8; N]);

/// The first `count` of `ids` as values of `T`, or all of them if there are fewer.
///
/// # Safety
///
/// `ids` must be aligned to 2, and each of those `u16`s must be a valid `T`, in native byte order.
#[inline(always)]
pub const unsafe fn cast_ids<T>(ids: &'static [u8], count: usize) -> &'static [T] {
    let len = if count < ids.len() / 2 { count } else { ids.len() / 2 };
    if len == 0 {
        return &[];
    }
    // SAFETY: `ids` holds at least `len` `u16`s, and the caller vouches that they are `T`s.
    unsafe { slice::from_raw_parts(ids.as_ptr().cast(), len) }
}

/// A type whose values are the ids below some count.
///
/// The macros below are safe to call because they take this promise from the compiler, which
/// declares the type, and not from their arguments.
///
/// # Safety
///
/// Every `u16` below `__COUNT` must be a valid `Self`. `__IDS` must be aligned to 2, and hold the
/// `u16`s from 0 up in native byte order.
pub unsafe trait Dense: Copy + 'static {
    /// The number of values.
    const __COUNT: usize;
    /// At least that many ids.
    const __IDS: &'static [u8];
}

/// Every value of `T`, in order of id.
#[inline(always)]
pub const fn all<T: Dense>() -> &'static [T] {
    // SAFETY: `Dense` promises that these ids are aligned, and are values of `T`.
    unsafe { cast_ids(T::__IDS, T::__COUNT) }
}

/// The value of `T` with this id.
#[inline(always)]
pub const fn from_id<T: Dense>(id: u16) -> Option<T> {
    // SAFETY: `Dense` vouches for every id that passes the check.
    if (id as usize) < T::__COUNT { Some(unsafe { mem::transmute_copy(&id) }) } else { None }
}

/// Implements what every enum offers. `$Enum` is [`Dense`].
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
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $names.write_name(Self::id(*self), f)
            }
        }
    };
}

/// Implements the queries and traits of `Reg`, `Class`, `SubIdx` and `Set`. Expects those types in
/// scope, with `ValueType`, `Flags`, `Mode`, and `Tables`, whose functions give the tables.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_queries {
    ($qualifiers:tt $File:ty) => {
        $crate::__impl_queries!($qualifiers $File, Reg: Register, __register_queries);
        $crate::__impl_queries!($qualifiers $File, Class: RegisterClass, __class_queries);
        $crate::__impl_queries!($qualifiers $File, SubIdx: SubRegIndex, __index_queries);
        $crate::__impl_queries!($qualifiers $File, Set: NamedSet, __set_queries);

        /// Writes the assembly spelling of the default mode.
        impl ::core::fmt::Display for Reg {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.display_in(Mode::DEFAULT), f)
            }
        }

        /// Reads the spelling of any mode in any letter case, a range such as `s[2:3]`, or a list
        /// such as `[s2, s3]`.
        impl ::core::str::FromStr for Reg {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> Result<Self, $crate::ParseError> {
                $crate::__parse!(Tables, Self, text, None, None)
            }
        }
    };
    ($qualifiers:tt $File:ty, $Type:ident: $Trait:ident, $list:ident) => {
        impl $Type {
            $crate::$list!($qualifiers Tables, $File, Reg, Class, SubIdx, ValueType, Flags, Mode);
        }

        impl $crate::$Trait for $Type {
            type File = $File;
        }
    };
}

/// Declares `Mode`, for the compiler to make [`Dense`]. Each mode is a digit of its id, in units of `$stride`.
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

/// Implements `$Member`, the newtype for the members of `$class`. Expects to be beside `Reg`, so
/// that the user's names for the newtypes shadow nothing here.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_member {
    ($File:ty, $Member:ty, $class:expr) => {
        impl $Member {
            /// The class that this type stands for.
            pub const CLASS: Class = $class;

            /// `reg`, if it is in the class.
            #[inline]
            pub const fn new(reg: Reg) -> Option<Self> {
                if Self::CLASS.contains(reg) { Some(Self { reg }) } else { None }
            }

            /// The register.
            #[inline]
            pub const fn reg(self) -> Reg {
                self.reg
            }
        }

        impl From<$Member> for Reg {
            #[inline]
            fn from(member: $Member) -> Self {
                member.reg
            }
        }

        impl TryFrom<Reg> for $Member {
            type Error = $crate::NotInClass<$File>;

            #[inline]
            fn try_from(reg: Reg) -> Result<Self, Self::Error> {
                Self::new(reg).ok_or($crate::NotInClass { reg, class: Self::CLASS })
            }
        }

        impl ::core::str::FromStr for $Member {
            type Err = $crate::ParseError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, $crate::ParseError> {
                Self::CLASS.parse(text).map(|reg| Self { reg })
            }
        }

        impl ::core::fmt::Display for $Member {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.reg, f)
            }
        }

        impl ::core::fmt::Debug for $Member {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.reg, f)
            }
        }
    };
}

/// Implements nothing. With the feature `serde`, the adapter defines this macro instead, so that no
/// `cfg` reaches the user's crate.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($($unused:tt)*) => {};
}
