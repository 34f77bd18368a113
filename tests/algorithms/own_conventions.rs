//! Conventions of machines that are not shipped.

use regdef::calls::{Bank, Convention, Cut, DataModel, Passing, Rule, Shortage, Signature, Type};

regdef::register_file! {
    struct Avr;
    index half[0..2] { bits = 8, offset = 8 * n }
    reg R[0..26] { bits = 8 }
    tuple Pairs { of = R, size = 2, index = half, asm = "r{last}:{first}" }
    class Word { regs = Pairs }
}

fn places(rules: &'static [Rule], pairs: &'static [Reg], types: &[Type<'_>]) -> String {
    let integers = Bank { bytes2: pairs, ..Bank::EMPTY };
    let convention = Convention::<Avr> {
        arguments: Passing { rules, integers, ..Passing::WORDS },
        ..Convention::new("own", DataModel::new(2, 1))
    };
    let mut places = Vec::new();
    convention.place(&Signature::new(types), |it| places.push(it.place.to_string())).unwrap();
    places.join(" ")
}

#[test]
fn a_list_can_count_down_while_each_value_counts_up() {
    use Reg::{R16_R17, R18_R19, R20_R21, R22_R23, R24_R25};
    const RULES: &[Rule] = &[Rule::new(Cut::Words).reversed().or(Shortage::Close)];
    let pairs = &[R24_R25, R22_R23, R20_R21, R18_R19, R16_R17];
    let six = Type::Array(&Type::U8, 6);
    assert_eq!(places(RULES, pairs, &[Type::U8, Type::U32]), "r25:24 r21:20 r23:22");
    assert_eq!(places(RULES, pairs, &[six, Type::U32]), "r21:20 r23:22 r25:24 r17:16 r19:18");
}

#[test]
fn the_pieces_of_one_value_never_overlap() {
    use Reg::{R0_R1, R1_R2, R3_R4};
    const RULES: &[Rule] = &[Rule::new(Cut::Words)];
    const SPLIT: &[Rule] = &[Rule::new(Cut::Words).or(Shortage::Split)];
    assert_eq!(places(RULES, &[R0_R1, R1_R2], &[Type::U32]), "stack+0");
    assert_eq!(places(RULES, &[R0_R1, R1_R2, R3_R4], &[Type::U32]), "r2:1 r4:3");
    assert_eq!(places(SPLIT, &[R0_R1, R1_R2], &[Type::U32]), "r2:1 stack+0");
}

#[test]
fn a_rule_that_gives_way_to_the_next_spends_none_of_its_budget() {
    use Reg::{R0_R1, R2_R3};
    const RULES: &[Rule] = &[
        Rule::new(Cut::Members { budget: 5 }).or(Shortage::NextRule),
        Rule::new(Cut::Words).up_to(8).on_stack(),
    ];
    let wide = Type::Struct(&[Type::U16; 3]);
    let narrow = Type::Struct(&[Type::U16; 2]);
    assert_eq!(places(RULES, &[R0_R1, R2_R3], &[wide, narrow]), "stack+0 r1:0 r3:2");
}
