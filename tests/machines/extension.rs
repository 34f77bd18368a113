//! Blocks that extend others: a shipped target from another crate, and a chain with parameters.

mod kernel {
    //! A kernel that keeps two more registers for itself, and knows where it saves the others.

    use regdef_targets::aarch64::AArch64;

    regdef::register_file! {
        pub struct Kernel: AArch64;

        class Scratch { regs = GPR64common - X18 - X28 }
        set PerCpu { regs = [X18, X28] }
        data Reg::saved_at: Option<usize> { X => Some(8 * n), SP => Some(248), _ => None }
    }
}

#[test]
fn a_downstream_crate_adds_a_class_and_a_column_to_aarch64() {
    use kernel::{Class, Reg, Set};
    use regdef_targets::aarch64;

    const X3: Reg = Reg::from_base(aarch64::Reg::X3);
    assert_eq!([X3, Reg::SP, Reg::Q0].map(Reg::saved_at), [Some(24), Some(248), None]);
    assert!(Class::Scratch.contains(X3) && Set::PerCpu.contains(Reg::X28));
    assert_eq!(Class::Scratch.common_sub_class(Class::GPR64), Some(Class::Scratch));
    assert_eq!(Class::Scratch.to_base(), None);

    for &reg in aarch64::Reg::all() {
        assert_eq!(Reg::from_base(reg).to_base(), Some(reg));
        assert_eq!(Reg::from_base(reg).to_string(), reg.to_string());
    }
    // The new class changes which are inferred, and their names.
    assert!(Class::count() > aarch64::Class::count() + 1);
    for &class in aarch64::Class::all() {
        let mut members = Vec::from_iter(class.members().iter().copied().map(Reg::from_base));
        let mut converted = Class::from_base(class).members().to_vec();
        members.sort();
        converted.sort();
        assert_eq!(converted, members, "{class:?}");
        assert_eq!(Class::from_base(class).spill_bits(), class.spill_bits(), "{class:?}");
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bank {
    Integer,
    Float,
}

mod wide {
    regdef::register_file! {
        #[extensible]
        pub struct Core;

        param width = 64;
        param has_float = true;
        let count = 4;

        index half[0..2] { bits = width, offset = width * n }
        reg X[0..count] { bits = width }
        tuple Pairs { of = X, size = 2, stride = 2, index = half }
        class Gpr { regs = X }
        class Pair { regs = Pairs }
        data Reg::bank: crate::extension::Bank { _ => crate::extension::Bank::Integer }
        if has_float {
            reg F[0..count] { bits = 64 }
            class Fpr { regs = F }
            data Reg::bank { F => crate::extension::Bank::Float }
        } else if width > 16 {
            reg Soft { bits = 1 }
        }
    }
}

mod narrow {
    regdef::register_file! {
        #[extensible]
        pub(crate) struct Core: super::wide::Core(width = 32);

        param extra = 2;
        reg X[4..4 + extra] { bits = width }
        reg Link { parts(half0 = X0, half1 = X1) }
    }
}

mod tiny {
    use super::narrow::*;

    pub mod inner {
        regdef::register_file! {
            pub(crate) struct Tiny: super::Core(width = 16, has_float = false, extra = 4);
        }
    }
}

#[test]
fn the_last_extension_to_set_a_parameter_wins() {
    use tiny::inner::{Class, Reg};
    assert_eq!([wide::Reg::X0.bits(), narrow::Reg::X5.bits(), Reg::X7.bits()], [64, 32, 16]);
    assert_eq!(Class::Pair.members(), [Reg::Link, Reg::X2_X3, Reg::X4_X5, Reg::X6_X7]);
    assert_eq!((Reg::from_name("F0"), Reg::from_name("Soft")), (None, None));
}

#[test]
fn a_tuple_converts_to_the_register_that_it_has_become() {
    assert_eq!(narrow::Reg::from_base(wide::Reg::X0_X1), narrow::Reg::Link);
    assert_eq!(narrow::Reg::Link.to_base(), Some(wide::Reg::X0_X1));
    assert_eq!(narrow::Reg::X4_X5.to_base(), None);
}

#[test]
fn what_a_parameter_takes_away_converts_to_nothing() {
    use tiny::inner::{Class, Reg};
    assert_eq!([narrow::Reg::X5, narrow::Reg::F0].map(Reg::try_from_base), [Some(Reg::X5), None]);
    let classes = [narrow::Class::Gpr, narrow::Class::Fpr];
    assert_eq!(classes.map(Class::try_from_base), [Some(Class::Gpr), None]);
}

#[test]
fn an_extension_has_the_columns_of_its_base() {
    assert_eq!([narrow::Reg::X5.bank(), narrow::Reg::F1.bank()], [Bank::Integer, Bank::Float]);
    assert_eq!((wide::Reg::F0.bank(), tiny::inner::Reg::X7.bank()), (Bank::Float, Bank::Integer));
}

#[test]
fn a_macro_may_write_an_extension_in_a_function() {
    macro_rules! extend {
        ($vis:vis $name:ident: $base:path, $width:expr) => {
            regdef::register_file! { #[extensible] $vis struct $name: $base(width = $width); }
        };
    }
    extend!(pub Odd: wide::Core, 3 + 4);
    assert_eq!(Reg::from_base(wide::Reg::X2_X3).bits(), 14);
}
