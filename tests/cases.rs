//! Small inputs that other tools got wrong, each with its right answer.

mod support;

/// The errors of a block: each message, and the source text that it points at.
fn errors(block: &str) -> Vec<(String, String)> {
    let rejected = regdef_compiler::compile(block.parse().unwrap())
        .err()
        .expect("the block should have errors");
    let shown = |error: &regdef_compiler::diagnostics::Diagnostic| {
        (error.message.clone(), error.span.first.source_text().unwrap())
    };
    rejected.diagnostics.iter().map(shown).collect()
}

#[test]
fn a_tuple_of_65_registers_has_65_lanes() {
    regdef::register_file! {
        struct File;
        index sub[0..65] { bits = 32, offset = 32 * n }
        reg R[0..65] { bits = 32 }
        tuple Long { of = R, size = 65, index = sub, name = "ALL" }
        class Longs { regs = Long }
    }
    const { assert!(Reg::ALL.lanes().count() == 65) };
    for (one, _) in Reg::ALL.parts() {
        assert_eq!(one.lanes().count(), 1);
        assert!(
            Reg::ALL
                .parts()
                .all(|(other, _)| one == other || (one.lanes() & other.lanes()).is_empty())
        );
    }
}

#[test]
fn a_tuple_of_40_registers_with_halves_has_80_lanes() {
    regdef::register_file! {
        struct File;
        index half[0..2] { bits = 16, offset = 16 * n }
        index sub[0..40] { bits = 32, offset = 32 * n }
        reg H[0..80] { bits = 16 }
        reg R[0..40] { parts(half0 = H[2 * n], half1 = H[2 * n + 1]) }
        tuple Long { of = R, size = 40, index = sub, name = "ALL" }
        class Longs { regs = Long }
    }
    let halves: Vec<_> = Reg::ALL
        .sub_regs()
        .filter(|(idx, _)| idx.bits() == 16)
        .map(|(idx, _)| idx.lanes())
        .collect();
    let union = halves.iter().fold(regdef::LaneMask::EMPTY, |all, lanes| all | *lanes);
    assert!(halves.iter().all(|lanes| lanes.count() == 1));
    assert_eq!((halves.len(), union.count(), union), (80, 80, Reg::ALL.lanes()));
}

#[test]
fn bits_that_no_part_covers_are_storage() {
    regdef::register_file! {
        struct File;
        index low { bits = 64, offset = 0 }
        reg D { bits = 64 }
        reg Q { bits = 128, parts(low = D) }
    }
    assert_eq!((Reg::Q.units().len(), Reg::D.units().len()), (2, 1));
    assert!(SubIdx::low.lanes().is_subset(&Reg::Q.lanes()));
    assert_eq!(
        (Reg::Q.lanes().count(), SubIdx::low.lanes().count(), Reg::D.lanes().count()),
        (2, 1, 1)
    );
}

#[test]
fn aliasing_is_mutual_but_not_transitive() {
    regdef::register_file! {
        struct File;
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg A { bits = 32, aliases = B }
        reg B { bits = 32, aliases = C }
        reg C { bits = 32 }
        reg W { parts(sub0 = A, sub1 = B) }
    }
    assert!(Reg::B.overlaps(Reg::A) && !Reg::A.overlaps(Reg::C) && Reg::W.overlaps(Reg::C));
    assert!(Reg::W.parts().all(|(idx, _)| idx.lanes().count() == 1));
}

#[test]
fn offsets_add_when_indices_compose() {
    regdef::register_file! {
        struct File;
        index hi16 { bits = 16, offset = 16 }
        index hi32 { bits = 32, offset = 32 }
        reg H { bits = 16 }
        reg W { parts(hi16 = H) }
        reg X { parts(hi32 = W) }
    }
    let both = SubIdx::hi32.compose(SubIdx::hi16).unwrap();
    assert_eq!((both, both.offset(), both.bits()), (SubIdx::hi32_hi16, Some(48), 16));
    assert_eq!(Reg::X.sub_reg(both), Some(Reg::H));
}

#[test]
fn every_tuple_inside_a_tuple_is_a_sub_register() {
    regdef::register_file! {
        struct File;
        index sub[0..5] { bits = 32, offset = 32 * n }
        reg R[0..8] { bits = 32 }
        for size in [2, 3, 5] {
            tuple T~size { of = R, size = size, index = sub, prefix = "r" }
            class C~size { regs = T~size }
        }
    }
    let reg: Reg = "r[1:5]".parse().unwrap();
    let of_width = |bits| reg.sub_regs().filter(|(_, sub)| sub.bits() == bits).count();
    assert_eq!((reg.sub_regs().len(), of_width(32), of_width(64), of_width(96)), (12, 5, 4, 3));
}

#[test]
fn a_part_past_the_end_is_an_error_with_both_sizes() {
    let found = errors(
        "struct F; index top { bits = 32, offset = 48 } reg W { bits = 32 } reg X { bits = 64, parts(top = W) }",
    );
    assert_eq!(
        found,
        [("the 32 bits of `top` at offset 48 reach past the 64 bits of `X`".into(), "top".into())]
    );
}

#[test]
fn tuples_with_the_same_storage_are_one_register() {
    regdef::register_file! {
        struct File;
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg R[0..4] { bits = 32 }
        tuple Pairs { of = R, size = 2, index = sub }
        tuple EvenPairs { of = R, size = 2, stride = 2, index = sub }
        class Any { regs = Pairs | EvenPairs }
    }
    assert_eq!(Reg::all()[4..], [Reg::R0_R1, Reg::R1_R2, Reg::R2_R3]);
    assert_eq!(Class::Any.members(), &Reg::all()[4..]);
}

#[test]
fn registers_in_no_class_still_answer() {
    regdef::register_file! {
        struct File;
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg R[0..2] { bits = 32 }
        #[allow(tuple_in_no_class)]
        tuple Pair { of = R, size = 2, index = sub }
    }
    let pair = Reg::R0_R1;
    assert_eq!((pair.minimal_class(), pair.base_class(), Class::count()), (None, None, 0));
    assert_eq!(
        (pair.sub_reg(SubIdx::sub1), pair.lanes().count(), pair.units().len()),
        (Some(Reg::R1), 2, 2)
    );
    assert!(pair.aliases().eq([Reg::R0, Reg::R1]) && Reg::R0.super_regs().eq([pair]));
}

#[test]
fn a_register_overlaps_every_tuple_that_holds_it() {
    regdef::register_file! {
        struct File;
        index sub[0..8] { bits = 32, offset = 32 * n }
        reg V[0..32] { bits = 32 }
        for size in [2, 3, 4, 8] {
            tuple T~size { of = V, size = size, index = sub }
            class C~size { regs = T~size }
        }
    }
    assert_eq!((Reg::count() - 32, Reg::V16.aliases().len()), (115, 17));
}

#[test]
fn an_odd_stride_infers_more_classes_and_each_says_why() {
    use regdef::prelude::*;
    use regdef_compiler::runtime::Class;
    for (stride, count) in [(4, 5), (3, 12)] {
        support::load(&format!(
            "struct F; index sub[0..8] {{ bits = 32, offset = 32 * n }}
             reg T[0..16] {{ bits = 32 }} class C1 {{ regs = T }}
             for (size, stride) in [(2, 2), (4, 4), (8, 4), (3, {stride})] {{
                 tuple Of~size {{ of = T, size = size, stride = stride, index = sub }}
                 class C~size {{ regs = Of~size }}
             }}"
        ));
        assert_eq!(Class::count(), count);
        assert!(
            Class::all()[5..].iter().all(|class| class
                .derivation()
                .unwrap()
                .to_string()
                .contains('C'))
        );
    }
}

#[test]
fn a_declared_class_keeps_the_name_that_an_inferred_one_wanted() {
    regdef::register_file! {
        struct File;
        reg R[0..6] { bits = 32 }
        class A { regs = R[0..3] }
        class B { regs = R[1..4] }
        class A_and_B { regs = R[4..] }
    }
    let shared = Class::A.common_sub_class(Class::B).unwrap();
    assert_eq!((shared, shared.members()), (Class::A_and_B_2, &[Reg::R1, Reg::R2][..]));
    assert_eq!(Class::A_and_B.members(), [Reg::R4, Reg::R5]);
}

#[test]
fn what_allocatable_classes_share_is_allocatable() {
    regdef::register_file! {
        struct File;
        reg R[0..6] { bits = 32 }
        class A { regs = R[0..=3] }
        class B { regs = R[2..=5] }
        class N { regs = R[2..=3], allocatable = false }
    }
    let shared = Class::A.common_sub_class(Class::B).unwrap();
    assert_eq!((shared.members(), shared.is_allocatable()), (&[Reg::R2, Reg::R3][..], true));
    assert_eq!(Class::A.common_sub_class(Class::N), Some(Class::N));
}

#[test]
fn only_a_class_wider_than_its_members_is_warned_of() {
    let warnings = |bits: u32| {
        let block =
            format!("struct F; reg T[0..2] {{ bits = 192 }} class C {{ regs = T, bits = {bits} }}");
        support::load(&block)
            .warnings
            .iter()
            .map(|warning| warning.message.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(warnings(256), ["the class `C` is 256 bits wide, but no member has more than 192"]);
    assert_eq!(warnings(128), [""; 0]);
}

mod scalar {
    regdef::register_file! {
        pub struct File;
        index sub[0..2] { bits = 32, offset = 32 * n }
        reg S[0..8] { bits = 32 }
        tuple Pairs { of = S, size = 2, stride = 2, index = sub, prefix = "s" }
        class Wide { regs = Pairs }
    }
}

#[test]
fn each_bad_range_has_its_own_error() {
    use regdef::ParseErrorKind::{Misaligned, NoSuchWidth, OutOfRange, Reversed};
    for (text, kind, message) in [
        ("s[1:2]", Misaligned, "misaligned register range: no tuple of 2 starts at 1"),
        ("s[8:9]", OutOfRange, "register number 8 is out of range"),
        ("s[3:2]", Reversed, "register range is reversed: 3 comes after 2"),
        ("s[0:2]", NoSuchWidth, "no tuple is 3 registers wide"),
        ("s[0:134217729]", OutOfRange, "register number 134217729 is out of range"),
        ("s[0:99999999999999999999]", OutOfRange, "register number is out of range"),
    ] {
        let error = text.parse::<scalar::Reg>().unwrap_err();
        assert_eq!((error.kind(), error.to_string().as_str()), (kind, message), "{text}");
    }
}

#[test]
fn ranges_parse_as_people_type_them() {
    for (text, spelling) in [
        ("S[2:3]", "s[2:3]"),
        ("s[ 2 : 3 ]", "s[2:3]"),
        ("s[2]", "s2"),
        ("s[2:2]", "s2"),
        ("[s2, s3]", "s[2:3]"),
    ] {
        assert_eq!(text.parse::<scalar::Reg>().unwrap().to_string(), spelling, "{text}");
    }
}

#[test]
fn a_shared_dwarf_number_gives_the_widest_register() {
    regdef::register_file! {
        struct File;
        index low { bits = 32, offset = 0 }
        reg W0 { bits = 32, dwarf = 0 }
        reg X0 { bits = 64, parts(low = W0), dwarf = 0 }
        reg FAR { bits = 32, dwarf = 0x30000 }
        reg LAST { bits = 32, dwarf = 0xffff_ffff }
    }
    assert_eq!(
        [0, 0x30000, u32::MAX, 1].map(Reg::from_dwarf),
        [Some(Reg::X0), Some(Reg::FAR), Some(Reg::LAST), None]
    );
    assert_eq!(Reg::FAR.dwarf(), Some(0x30000));
}

#[test]
fn a_list_of_the_wrong_length_is_an_error_with_both_counts() {
    for (list, count) in [(r#"["a", "b"]"#, 2), (r#"["a", "b", "c", "d"]"#, 4)] {
        let block = format!(
            "struct F; index sub[0..2] {{ bits = 32, offset = 32 * n }} reg R[0..4] {{ bits = 32 }}
             tuple T {{ of = R, size = 2, index = sub, asm = {list} }}"
        );
        assert_eq!(
            errors(&block),
            [(format!("this list has {count} entries, for 3 registers"), list.into())]
        );
    }
}

#[test]
fn a_further_spelling_is_gone_in_a_mode_where_the_register_has_none() {
    regdef::register_file! {
        struct F;
        mode Base { I, E }
        reg X { bits = 32, asm = match Base { I => "a6", E => None }, also = "x16" }
        reg Y { bits = 32, asm = None, also = "only_read" }
    }
    let embedded = Mode::DEFAULT.with_base(Base::E);
    assert_eq!(Reg::parse_in("x16", embedded), Reg::parse_in("a6", embedded));
    assert_eq!(
        Reg::parse_in("x16", embedded).unwrap_err().kind(),
        regdef::ParseErrorKind::NotInMode
    );
    assert_eq!(Reg::parse_in("x16", Mode::DEFAULT), Ok(Reg::X));
    assert_eq!("x16".parse(), Ok(Reg::X));
    assert_eq!(Reg::parse_in("only_read", embedded), Ok(Reg::Y));
}

#[test]
fn a_further_dwarf_number_is_read_but_never_written() {
    regdef::register_file! {
        struct F;
        mode Abi { Old, New }
        reg S[0..4] { bits = 32, also_dwarf = match Abi { Old => 64 + n, New => None } }
        reg D { bits = 32, dwarf = 67 }
    }
    assert_eq!((Reg::from_dwarf(65), Reg::S1.dwarf()), (Some(Reg::S1), None));
    assert_eq!(Reg::from_dwarf(67), Some(Reg::D));
    assert_eq!(Reg::from_dwarf_in(65, Mode::DEFAULT.with_abi(Abi::New)), None);
}

#[test]
fn parts_of_a_constant_and_wholes_of_constants_are_constant() {
    regdef::register_file! {
        #[allow(tuple_in_no_class)]
        struct F;
        index half[0..2] { bits = 32, offset = 32 * n }
        reg R[0..4] { bits = 32, constant = n == 1 }
        reg ZERO { bits = 64, parts(half0 = R0), constant }
        reg AROUND { bits = 64, parts(half0 = R1) }
        tuple Pairs { of = R, size = 2, index = half }
    }
    let constants = Reg::all().iter().copied().filter(|reg| reg.is_constant());
    assert!(constants.eq([Reg::R0, Reg::R1, Reg::ZERO, Reg::R0_R1]));
}
