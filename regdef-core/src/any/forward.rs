//! How a handle's query reaches the typed one: through a struct of function pointers, which is
//! made for a file only where a program asks for its handle.

use super::AnyFile;
use crate::behaviour::Write;
use crate::queries::iter::{BitRanges, Units};
use crate::views::Slices;
use crate::{ParseError, RegisterFile};

/// What a query of a handle takes.
pub(super) trait Argument<F: RegisterFile> {
    type Typed;

    /// The typed value of one that is [`Own`], unless it was of another file.
    fn typed(self) -> Option<Self::Typed>;
}

/// Checks an argument before the call, where the optimiser can often see that there is no need.
pub(super) trait Own: Sized {
    /// The same value if it can be given to a query of `file`, or else one that has no typed value.
    #[inline(always)]
    fn own(self, _file: AnyFile) -> Self {
        self
    }
}

/// What a query of a handle gives.
pub(super) trait Answer<F: RegisterFile> {
    type Typed;

    /// `file` is that of `F`.
    fn of(typed: Self::Typed, file: AnyFile) -> Self;
}

/// These are the same for every file.
macro_rules! plain {
    ($($Type:ty),*) => {$(
        impl<F: RegisterFile> Argument<F> for $Type {
            type Typed = Self;

            #[inline(always)]
            fn typed(self) -> Option<Self> {
                Some(self)
            }
        }

        impl Own for $Type {}

        impl<F: RegisterFile> Answer<F> for $Type {
            type Typed = Self;

            #[inline(always)]
            fn of(typed: Self, _: AnyFile) -> Self {
                typed
            }
        }
    )*};
}
plain!(bool, u32, u64, usize, &str, BitRanges, Units, Slices, Write);

impl<F: RegisterFile, T: Answer<F>> Answer<F> for Option<T> {
    type Typed = Option<T::Typed>;

    #[inline(always)]
    fn of(typed: Self::Typed, file: AnyFile) -> Self {
        Some(T::of(typed?, file))
    }
}

impl<F: RegisterFile, T: Answer<F>, U: Answer<F>> Answer<F> for (T, U) {
    type Typed = (T::Typed, U::Typed);

    #[inline(always)]
    fn of((first, second): Self::Typed, file: AnyFile) -> Self {
        (T::of(first, file), U::of(second, file))
    }
}

impl<F: RegisterFile, T: Answer<F>> Answer<F> for Result<T, ParseError> {
    type Typed = Result<T::Typed, ParseError>;

    #[inline(always)]
    fn of(typed: Self::Typed, file: AnyFile) -> Self {
        Ok(T::of(typed?, file))
    }
}

/// Declares the handle for the values of `F::$Typed`, which implement `$Trait`.
macro_rules! handle {
    ($(#[$doc:meta])* $Handle:ident: $Trait:ident as $Typed:ident, $from_id:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Handle {
            pub(super) file: AnyFile,
            pub(super) id: u16,
        }

        impl $Handle {
            /// The file that it belongs to.
            #[inline]
            pub const fn file(self) -> AnyFile {
                self.file
            }

            /// The id of the typed value.
            #[inline]
            pub const fn id(self) -> u16 {
                self.id
            }

            /// The typed value, if it is of that file.
            #[inline]
            pub fn downcast<T: $Trait>(self) -> Option<T> {
                Argument::<T::File>::typed(self.own(AnyFile::of::<T::File>()))
            }
        }

        impl<T: $Trait> From<T> for $Handle {
            #[inline]
            fn from(typed: T) -> Self {
                Self { file: AnyFile::of::<T::File>(), id: typed.id() }
            }
        }

        impl<F: RegisterFile> Argument<F> for $Handle {
            type Typed = F::$Typed;

            #[inline(always)]
            fn typed(self) -> Option<F::$Typed> {
                $from_id(self.id)
            }
        }

        impl Own for $Handle {
            #[inline(always)]
            fn own(self, file: AnyFile) -> Self {
                Self { file, id: if self.file == file { self.id } else { crate::tables::NONE } }
            }
        }

        impl<F: RegisterFile> Answer<F> for $Handle {
            type Typed = F::$Typed;

            #[inline(always)]
            fn of(typed: F::$Typed, file: AnyFile) -> Self {
                Self { file, id: typed.id() }
            }
        }
    };
}
pub(super) use handle;

/// Gives `$Handle` these queries, through `$Queries`, which is the field `$field` of its file.
///
/// Each calls the method of `$Trait` that has its name, or else the function after `=`. After `else`
/// is the answer where an argument is of another file, if that is not the default.
macro_rules! forward {
    ($Handle:ident: $Trait:ident, $field:ident: $Queries:ident; $(
        $(#[$doc:meta])* $visibility:vis fn $name:ident($($argument:ident: $Argument:ty),*) -> $Answer:ty
        $(= $function:path)? $(, else $none:expr)?;
    )*) => {
        pub(super) struct $Queries {
            $($name: fn($Handle $(, $Argument)*) -> $Answer,)*
        }

        impl $Queries {
            pub const fn of<F: RegisterFile>() -> Self {
                Self {$(
                    $name: |receiver $(, $argument)*| {
                        let file = receiver.file;
                        let typed = || Some(forward!(@first $($function,)? $Trait::$name)(
                            Argument::<F>::typed(receiver)?,
                            $(Argument::<F>::typed($argument)?,)*
                        ));
                        match typed() {
                            Some(answer) => Answer::<F>::of(answer, file),
                            None => forward!(@first $($none,)? Default::default()),
                        }
                    },
                )*}
            }
        }

        impl $Handle {$(
            #[doc = concat!("See [`", forward!(@first $(stringify!($function),)? concat!(stringify!($Trait), "::", stringify!($name))), "()`].")]
            $(#[$doc])*
            #[inline]
            $visibility fn $name(self $(, $argument: $Argument)*) -> $Answer {
                (self.file.0.$field.$name)(self $(, $argument.own(self.file))*)
            }
        )*}
    };
    (@first $first:expr $(, $second:expr)?) => { $first };
}
pub(super) use forward;
