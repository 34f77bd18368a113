//! A file as a value answers as its types do.

use regdef::ParseModeErrorKind as Kind;
use regdef::any::{AnyClass, AnyFile, AnyMode, AnyReg, AnySet, AnySubIdx};
use regdef::prelude::*;
use regdef::roles::Role;
use regdef::views::View;
use regdef_targets::amdgpu::{self, Wave};
use regdef_targets::{arm, x86_64_system};
use std::collections::HashSet;

/// Asserts that each call gives the same `Debug` text on the handle as on the typed value.
macro_rules! alike {
    ($handle:expr, $typed:expr; $($query:ident($($argument:expr),*) $(.$then:ident())?),* $(,)?) => {$(
        assert_eq!(
            format!("{:?}", $handle.$query($($argument.into()),*)$(.$then())?),
            format!("{:?}", $typed.$query($($argument),*)$(.$then())?),
            "{} of {:?}", stringify!($query), $typed,
        );
    )*};
}

trait Listed: IntoIterator + Sized {
    fn listed(self) -> Vec<Self::Item> {
        self.into_iter().collect()
    }
}

impl<I: IntoIterator> Listed for I {}

/// The `nth` value, counting round and round.
fn nth<T: Copy>(all: &[T], nth: usize) -> T {
    all[nth % all.len()]
}

fn check<F: RegisterFile>() {
    let file = AnyFile::of::<F>();
    assert!(file.regs().map(AnyReg::downcast).eq(F::Reg::all().iter().copied().map(Some)));
    for (at, &reg) in F::Reg::all().iter().enumerate() {
        let mode = nth(F::Mode::all(), at);
        let (idx, part) = reg.sub_regs().next_back().unwrap_or((nth(F::SubIdx::all(), at), reg));
        let class = reg.minimal_class().unwrap_or(nth(F::Class::all(), at));
        let any = AnyReg::from(reg);
        alike!(any, reg;
            bits(), is_constant(), is_scalable(), cost(), cost_in(mode), encoding(), encoding_in(mode),
            dwarf(), dwarf_in(mode), sub_reg(idx), sub_reg_index(part), has_sub_reg(part), whole(),
            overlaps(part), minimal_class(), base_class(), to_string(), display_in(mode).to_string(),
            units().listed(), storage().listed(), sub_regs().listed(), parts().listed(),
            super_regs().listed(), wholes().listed(), aliases().listed(),
        );
        alike!(AnyReg::from(part), part; matching_super_reg(idx, class));
        alike!(AnyClass::from(class), class; contains(reg), position(reg), starting_at(part));
        assert_eq!(format!("{:?}", any.view()), format!("{:?}", View::of(reg)));
        assert_eq!(file.reg_by_name(&format!("{reg:?}")), Some(any));
        assert_eq!(
            (file.reg_by_id(reg.id()), any.name()),
            (Some(any), regdef::operands::name(reg))
        );
        let text = reg.to_string();
        assert_eq!(file.parse(&text), text.parse::<F::Reg>().map(AnyReg::from));
        assert_eq!(
            file.parse_in(&text, mode.into()),
            F::Reg::parse_in(&text, mode).map(AnyReg::from)
        );
        let number = at as u32;
        assert_eq!(
            file.reg_by_dwarf_in(number, mode.into()),
            F::Reg::from_dwarf_in(number, mode).map(AnyReg::from)
        );
    }
    for (at, &class) in F::Class::all().iter().enumerate() {
        let (mode, idx, other) =
            (nth(F::Mode::all(), at), nth(F::SubIdx::all(), at), nth(F::Class::all(), at + 1));
        alike!(AnyClass::from(class), class;
            bits(), spill_bits(), align(), weight(), copy_cost(), priority(), is_allocatable(), is_inferred(),
            by_encoding(1u32), by_encoding_in(2u32, mode), has_sub_class(other), common_sub_class(other),
            allocatable_sub_class(), sub_class_with(idx), sub_reg_class(idx), matching_super_class(other, idx),
            members().listed(), order().listed(), order_in(mode).listed(), sub_classes().listed(),
            super_classes().listed(),
        );
        let types = class.types().iter().map(|ty| format!("{ty:?}"));
        assert!(AnyClass::from(class).type_names().map(|ty| ty.to_string()).eq(types));
    }
    for &idx in F::SubIdx::all() {
        let first = F::SubIdx::all()[0];
        alike!(AnySubIdx::from(idx), idx; bits(), offset(), is_scalable(), is_inferred(), compose(first), ranges().listed());
    }
    for (at, &set) in F::Set::all().iter().enumerate() {
        let (mode, reg) = (nth(F::Mode::all(), at), nth(F::Reg::all(), at));
        alike!(AnySet::from(set), set; members().listed(), members_in(mode).listed(), contains(reg), contains_in(reg, mode));
    }
    assert_eq!(
        file.reg_by_role(Role::StackPointer),
        Role::StackPointer.reg::<F::Reg>().map(AnyReg::from)
    );
    for &mode in F::Mode::all() {
        assert_eq!(mode.to_string().parse(), Ok(mode));
        assert_eq!(file.parse_mode(&AnyMode::from(mode).to_string()), Ok(mode.into()));
    }
}

#[test]
fn each_query_answers_as_the_typed_one() {
    check::<arm::Arm>();
    check::<x86_64_system::X86_64System>();
}

#[test]
fn flags_come_as_their_names() {
    regdef::register_file! {
        struct Cpu;
        flags { LOW, HIGH }
        reg A { bits = 8, flags(HIGH) }
        class Any { regs = A, flags(LOW, HIGH) }
    }
    assert!(AnyReg::from(Reg::A).flag_names().eq(["HIGH"]));
    assert!(AnyClass::from(Class::Any).flag_names().eq(["LOW", "HIGH"]));
    assert_eq!(("".parse(), Mode::DEFAULT.to_string()), (Ok(Mode::DEFAULT), String::new()));
}

#[test]
fn values_of_two_files_are_unrelated() {
    let ours = AnyReg::from(arm::Reg::all()[1]);
    let theirs = AnyReg::from(x86_64_system::Reg::all()[1]);
    let their_mode = theirs.file().default_mode();
    assert!(ours != theirs && !ours.overlaps(theirs) && !ours.exists_in(their_mode));
    assert_eq!(HashSet::from([ours, theirs, ours]).len(), 2);
    assert_eq!(ours.downcast::<x86_64_system::Reg>(), None);
    assert_eq!(AnyClass::from(arm::Class::GPR).order_in(their_mode).len(), 0);
    assert!(ours.file().read("r0", their_mode).is_err());
}

#[test]
fn a_mode_is_read_from_its_names() {
    let wave32 = amdgpu::Mode::DEFAULT.with_wave(Wave::W32);
    for text in ["Wave=W32", " wave = w32 ,", "Wave=W32,Wave=W32"] {
        assert_eq!(text.parse(), Ok(wave32));
    }
    for (text, kind, at_fault) in [
        ("W32", Kind::Malformed, "W32"),
        ("Wave=W32, Wav=W32", Kind::UnknownMode, "Wav"),
        ("Wave=W16", Kind::UnknownValue, "W16"),
        ("Wave=W32,Wave=W64", Kind::TwoValues, "Wave=W64"),
    ] {
        let error = text.parse::<amdgpu::Mode>().unwrap_err();
        assert_eq!((error.kind(), &text[error.span()]), (kind, at_fault));
    }
    let error = "Wave=W16".parse::<amdgpu::Mode>().unwrap_err();
    assert_eq!(error.to_string(), "`Wave` has no such value; it has `W64`, `W32`");
}
