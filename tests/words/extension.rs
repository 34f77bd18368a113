//! The user's extension traits, in scope beside regdef's.

use crate::Mine;
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};

mod own {
    regdef::register_file! {
        pub struct Cpu;
        mode Isa { Old, New }
        reg R { bits = 8 }
        class Gpr { regs = R }
    }
}

macro_rules! declare {
    (methods $($word:ident)*) => {
        #[allow(clippy::wrong_self_convention, reason = "a user may have such a `from_base`")]
        trait Methods: Copy { $(fn $word(self) -> Mine { Mine })* }
        impl<T: Copy> Methods for T {}
    };
    (functions $($word:ident)*) => {
        trait Functions { $(fn $word() -> Mine { Mine })* }
        impl<F: RegisterFile> Functions for F {}
    };
    (constants $($word:ident)*) => {
        trait Constants { $(const $word: Mine = Mine;)* }
        impl<T> Constants for T {}
    };
    (types $($word:ident)*) => {
        trait Types { $(type $word: Default;)* }
        impl<T> Types for T { $(type $word = u8;)* }
    };
}

mod methods {
    use super::*;

    with_lower_words!(declare methods);
    with_constant_words!(declare constants);

    /// These only have to build.
    macro_rules! uses {
        (methods $Type:ty, $($word:ident)*) => {
            let _ = |value: $Type| -> Vec<Mine> { vec![$(value.$word()),*] };
        };
        (constants $Type:ty, $($word:ident)*) => {
            let _: &[Mine] = &[$(<$Type>::$word),*];
        };
        ($($Type:ty),*) => {$(
            with_lower_words!(uses methods $Type,);
            with_constant_words!(uses constants $Type,);
        )*};
    }

    fn generic<F: RegisterFile>(reg: F::Reg) -> Mine {
        uses!(F, F::Reg, F::Class, F::SubIdx, F::Set, F::ValueType, F::Mode);
        reg.role()
    }

    #[test]
    fn methods_and_constants_are_the_users() {
        macro_rules! files {
            ($($file:ident)*) => {$(
                uses!($file::Reg, $file::Class, $file::SubIdx, $file::Set, $file::ValueType);
            )*};
        }
        files!(own aarch64 amdgpu arm r600 riscv x86_64);
        uses!(own::Cpu, own::Flags, own::Mode, own::Isa, own::class::Gpr);
        assert_eq!(generic::<arm::Arm>(arm::Reg::SP), arm::Reg::SP.role());
    }
}

mod associated {
    use super::*;

    with_lower_words!(declare functions);
    with_upper_words!(declare types);

    macro_rules! uses {
        (functions $File:ty, $($word:ident)*) => {
            let _: &[Mine] = &[$(<$File>::$word()),*];
        };
        (types $File:ident, $($word:ident)*) => {
            $(let _ = <$File::$word>::default();)*
        };
    }

    /// With both traits as bounds, neither is preferred to the other.
    fn bounded<F: RegisterFile + Functions + Types>() -> Mine {
        with_lower_words!(uses functions F,);
        with_upper_words!(uses types F,);
        F::roles()
    }

    /// Here a function of `RegisterFile` or a supertrait would silently be preferred.
    fn blanket<F: RegisterFile>() -> Mine {
        with_lower_words!(uses functions F,);
        F::roles()
    }

    #[test]
    fn a_files_functions_and_types_are_the_users() {
        with_lower_words!(uses functions own::Cpu,);
        with_lower_words!(uses functions arm::Arm,);
        assert_eq!(bounded::<own::Cpu>(), blanket::<arm::Arm>());
    }
}
