//! The user's own functions, constants and trait impls on the generated types.

use crate::Mine;
use std::fmt::{self, Display};
use std::ops::Index;
use std::str::FromStr;

regdef::register_file! {
    pub struct Cpu;
    flags { LOW }
    mode Isa { Old, New }
    index low { bits = 8, offset = 0 }
    reg L { bits = 8, flags(LOW) }
    reg R { bits = 16, parts(low = L) }
    class Gpr { regs = R, types(i16) }
    set Saved { regs = R }
}

macro_rules! with_types {
    ($then:ident $($argument:tt)*) => {
        $then!($($argument)* Cpu,);
        $then!($($argument)* Reg,);
        $then!($($argument)* Class,);
        $then!($($argument)* SubIdx,);
        $then!($($argument)* Set,);
        $then!($($argument)* ValueType,);
        $then!($($argument)* Flags,);
        $then!($($argument)* Mode,);
        $then!($($argument)* Isa,);
        $then!($($argument)* class::Gpr,);
    };
}

macro_rules! functions {
    ($Type:ty, $($word:ident)*) => {
        impl $Type { $(const fn $word() -> Mine { Mine })* }
        const _: &[Mine] = &[$(<$Type>::$word()),*];
    };
}
with_types!(with_lower_words functions);

macro_rules! constants {
    ($Type:ty, $($word:ident)*) => {
        impl $Type { $(const $word: Mine = Mine;)* }
        const _: &[Mine] = &[$(<$Type>::$word),*];
    };
}
with_types!(with_constant_words constants);

/// What users write for an enum, and regdef might one day.
macro_rules! conversions {
    ($($Enum:ty),*) => {$(
        impl From<$Enum> for usize {
            fn from(value: $Enum) -> Self {
                value.id().into()
            }
        }

        impl From<$Enum> for u16 {
            fn from(value: $Enum) -> Self {
                value.id()
            }
        }

        impl TryFrom<u16> for $Enum {
            type Error = Mine;

            fn try_from(id: u16) -> Result<Self, Mine> {
                Self::from_id(id).ok_or(Mine)
            }
        }

        impl<T> Index<$Enum> for [T] {
            type Output = T;

            fn index(&self, value: $Enum) -> &T {
                &self[usize::from(value)]
            }
        }
    )*};
}
conversions!(Reg, Class, SubIdx, Set, ValueType, Isa);

/// `Reg` has these two already.
macro_rules! texts {
    ($($Enum:ty),*) => {$(
        impl Display for $Enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "my {self:?}")
            }
        }

        impl FromStr for $Enum {
            type Err = Mine;

            fn from_str(name: &str) -> Result<Self, Mine> {
                Self::from_name(name).ok_or(Mine)
            }
        }
    )*};
}
texts!(Class, SubIdx, Set, ValueType, Isa);

// A derive cannot reach a generated enum.
#[allow(clippy::derivable_impls)]
impl Default for Reg {
    fn default() -> Self {
        Self::R
    }
}

#[test]
fn the_users_impls_answer() {
    assert_eq!(Reg::role(), Mine);
    assert_eq!(Reg::try_from(2), Err(Mine));
    assert_eq!(["l", "r"][..][Reg::default()], "r");
    assert_eq!("Gpr".parse::<Class>().unwrap().to_string(), "my Gpr");
}
