//! The serde adapter.

use regdef::{Enumerated, RegSet};
use regdef_targets::arm::{Arm, Class, Flags, Isa, Reg, Set, SubIdx, ValueType, class};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_str, to_string};

fn assert_stored_by_name<T: Enumerated + Serialize + DeserializeOwned>(values: &[T]) {
    for value in values {
        let stored = to_string(value).unwrap();
        assert_eq!(stored, format!("\"{value:?}\""));
        assert_eq!(from_str::<T>(&stored).unwrap(), *value);
    }
}

fn refusal<T: DeserializeOwned>(stored: &str) -> String {
    let value = from_str(stored).unwrap();
    serde_json::from_value::<T>(value).err().expect("it should be refused").to_string()
}

#[test]
fn every_enum_is_stored_by_name() {
    assert_stored_by_name(Reg::all());
    assert_stored_by_name(SubIdx::all());
    assert_stored_by_name(Set::all());
    assert_stored_by_name(ValueType::all());
    assert_stored_by_name(Isa::all());
    let declared: Vec<_> = Class::all().iter().copied().filter(|it| !it.is_inferred()).collect();
    assert_stored_by_name(&declared);
}

#[test]
fn an_inferred_class_is_refused_both_ways() {
    let inferred = Class::all().iter().find(|class| class.is_inferred()).unwrap();
    let message = format!(
        "the class `{inferred:?}` is inferred, so its name may change; declare a class with its members"
    );
    assert_eq!(to_string(inferred).unwrap_err().to_string(), message);
    assert_eq!(refusal::<Class>(&format!("\"{inferred:?}\"")), message);
}

#[test]
fn a_member_of_a_class_is_stored_as_its_register_and_checked() {
    let low = class::tGPR::new(Reg::R7).unwrap();
    assert_eq!(to_string(&low).unwrap(), r#""R7""#);
    assert_eq!(from_str::<class::tGPR>(r#""R7""#).unwrap(), low);
    assert_eq!(refusal::<class::tGPR>(r#""R8""#), "`r8` is not in class tGPR");
}

#[test]
fn a_set_of_registers_is_a_list_of_names() {
    let set = RegSet::from([Reg::Q1, Reg::R2]);
    assert_eq!(to_string(&set).unwrap(), r#"["R2","Q1"]"#);
    assert_eq!(from_str::<RegSet<Arm>>(r#"["Q1", "R2", "D2_D3"]"#).unwrap(), set);
    for set in [RegSet::<Arm>::EMPTY, RegSet::all()] {
        assert_eq!(from_str::<RegSet<Arm>>(&to_string(&set).unwrap()).unwrap(), set);
    }
    assert_eq!(refusal::<RegSet<Arm>>(r#"["R2", "R99"]"#), "unknown register `R99`");
}

#[test]
fn only_a_name_is_read() {
    assert_eq!(from_str::<Reg>(r#""D0_D1""#).unwrap(), Reg::Q0);
    assert_eq!(refusal::<Reg>(r#""r0""#), "unknown register `r0`");
    assert_eq!(refusal::<Isa>(r#""A64""#), "unknown isa `A64`");
    assert_eq!(refusal::<Set>("0"), "invalid type: integer `0`, expected the name of the set");
}

#[test]
fn what_was_stored_opens_after_the_file_has_grown() {
    mod before {
        regdef::register_file! {
            pub struct Cpu;
            flags { LOW, FAST }
            mode Isa { Old, New }
            reg R[0..2] { bits = 32 }
            class Gpr { regs = R }
        }
    }
    mod after {
        regdef::register_file! {
            pub struct Cpu;
            flags { SLOW, FAST, LOW }
            mode ByteOrder { Little, Big }
            mode Isa { Oldest, Old, New }
            reg PC { bits = 32 }
            reg R[0..4] { bits = 32 }
            class Any { regs = PC | R }
            class Gpr { regs = R }
        }
    }
    // As keys of a map, too.
    let stored = std::collections::BTreeMap::from([(before::Reg::R1, before::Class::Gpr)]);
    let opened: std::collections::BTreeMap<_, _> = from_str(&to_string(&stored).unwrap()).unwrap();
    assert_eq!(opened, [(after::Reg::R1, after::Class::Gpr)].into());

    let stored = to_string(&(before::Flags::all(), before::Mode::DEFAULT)).unwrap();
    assert_eq!(stored, r#"["LOW | FAST",{"isa":"Old"}]"#);
    let flags = after::Flags::LOW | after::Flags::FAST;
    let mode = after::Mode::DEFAULT.with_isa(after::Isa::Old);
    assert_eq!(from_str::<(after::Flags, after::Mode)>(&stored).unwrap(), (flags, mode));
}

#[test]
fn every_choice_of_modes_is_stored() {
    use regdef_targets::x86_64::Mode;
    for mode in Mode::all() {
        assert_eq!(from_str::<Mode>(&to_string(mode).unwrap()).unwrap(), *mode);
    }
    assert_eq!(refusal::<Mode>(r#"{"isa": "A32"}"#), "unknown mode `isa`");
    assert_eq!(refusal::<Mode>(r#"{"abi": "Apx"}"#), "unknown abi `Apx`");
}

#[test]
fn flags_without_a_name_are_refused() {
    assert_eq!(from_str::<Flags>(&to_string(&Flags::empty()).unwrap()).unwrap(), Flags::empty());
    let error = to_string(&Flags::from_bits_retain(4)).unwrap_err();
    assert_eq!(error.to_string(), "a bit of these flags has no name");
    assert_eq!(refusal::<Flags>(r#""0x4""#), "unknown flags `0x4`");
}

#[test]
fn a_mode_that_is_given_twice_is_refused() {
    let twice = r#"{"wave":"W32","wave":"W64"}"#;
    let error = serde_json::from_str::<regdef_targets::amdgpu::Mode>(twice).unwrap_err();
    assert!(error.to_string().starts_with("the mode `wave` is given twice"), "{error}");
}
