//! The user's own columns, derives and attributes.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Theirs {
    X0,
    X1,
    X2,
    X3,
    Other(&'static str, i32),
}

const FIRST_PAIR: u16 = 1000;

const fn doubled<const BY: u16, const UNUSED: u16>(number: u16) -> u16 {
    BY * number
}

regdef::register_file! {
    #[derive(Debug, Serialize)]
    #[no_serde]
    #[non_exhaustive]
    struct Cpu;

    mode Width { Narrow, Wide }
    index sub[0..2] { bits = 32, offset = 32 * n }
    reg R[0..4] { bits = 32 }
    tuple Pairs { of = R, size = 2, index = sub }
    class Any { regs = R }
    class Low { regs = R[..2] }
    class Pair[1..3] { regs = Pairs[n - 1..] }

    for (name, offset) in [(Status, -3), (Control, 5)] {
        reg name { bits = 8 }
        data Reg::theirs { name => Theirs::Other("{name} {{}}", offset * offset) }
    }
    /// What another crate calls the register.
    data Reg::theirs: Theirs { R => Theirs::X~n, _ => Theirs::Other("{first.asm}", last) }
    data Reg::number: u16 { R0 => 99, R => doubled::<2, 0>(8 * n), Pairs => FIRST_PAIR + n, _ => 0 }
    data Reg::partner: Option<Reg> { R0 => Some(Self::R1), _ => None }
    data Class::load: &'static str { Pair - Pair2 => "ld{n}", Any | Low => "ld", _ => "odd" }
}

#[test]
fn a_value_is_rust_with_the_blocks_variables_in_it() {
    const NUMBERS: [u16; 4] =
        [Reg::R0.number(), Reg::R3.number(), Reg::R2_R3.number(), Reg::Status.number()];
    assert_eq!(NUMBERS, [99, 48, 1002, 0]);
    assert_eq!((Reg::R0.partner(), Reg::R1.partner()), (Some(Reg::R1), None));
    assert_eq!(
        [Reg::R2, Reg::R1_R2, Reg::Status].map(Reg::theirs),
        [Theirs::X2, Theirs::Other("r1", 2), Theirs::Other("Status {}", 9)]
    );
}

#[test]
fn an_inferred_class_has_the_value_of_its_smallest_declared_super_class() {
    let low_first = |class: Class| class.matching_super_class(Class::Low, SubIdx::sub0).unwrap();
    let classes = [Class::Low, low_first(Class::Pair1), low_first(Class::Pair2)];
    assert_eq!(classes.map(Class::is_inferred), [false, true, true]);
    assert_eq!(classes.map(Class::load), ["ld", "ld1", "odd"]);
}

#[test]
fn derives_reach_every_enum() {
    let all = (Reg::R0_R1, Class::Low, SubIdx::sub1, Width::Wide);
    assert_eq!(serde_json::to_string(&all).unwrap(), r#"["R0_R1","Low","sub1","Wide"]"#);
}
