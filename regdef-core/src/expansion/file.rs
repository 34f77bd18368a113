//! The queries and traits of a file's enums, and the newtypes of its classes.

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

        /// Writes the assembly spelling of the default mode. `regdef::operands` writes operands.
        impl ::core::fmt::Display for Reg {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.display_in(Mode::DEFAULT), f)
            }
        }

        /// Reads the spelling of any mode in any letter case, a range such as `s[2:3]`, or a list
        /// such as `[s2, s3]`.
        impl ::core::str::FromStr for Reg {
            type Err = $crate::ParseError;

            // Without this, each block would generate the parser's code, used or not.
            #[inline]
            fn from_str(text: &str) -> Result<Self, $crate::ParseError> {
                $crate::__parse!(Self, Tables::PARSER.parse_fixed::<Tables>(text))
            }
        }

        impl Tables {
            const PARSER: &'static $crate::__private::Parser = &$crate::__parser!(Tables, None, None);
        }

        impl $crate::__private::Fixed for Tables {
            const KNOWN: Option<&'static $crate::__private::Parser> = Some(Self::PARSER);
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
