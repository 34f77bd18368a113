//! Conventions of machines that are not shipped.

use crate::dice::Dice;
use crate::support::sample;
use regdef::calls::{
    Bank, Convention, Cut, DataModel, Passing, Piece, Rule, Shortage, Signature, Type, TypeKind,
    Variadic,
};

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

fn random_rule(dice: &mut Dice) -> Rule {
    use Shortage::{Close, NextRule, Split, Stack};
    let cut = dice.pick(&[Cut::Words, Cut::Words, Cut::Float, Cut::Reference]);
    let options: [fn(Rule) -> Rule; 7] = [
        Rule::aligned,
        Rule::aligned,
        Rule::reversed,
        Rule::packed,
        Rule::on_stack,
        |rule| rule.only(&[TypeKind::Float]),
        |rule| rule.up_to(2),
    ];
    let rule = Rule::new(cut).or(dice.pick(&[Stack, Close, Split, NextRule]));
    dice.some(&options, 20).into_iter().fold(rule, |rule, option| option(rule))
}

/// Its lists overlap themselves and one another.
fn random_convention(dice: &mut Dice) -> Convention<Avr> {
    let mut list = |bits| {
        let regs = Vec::from_iter(Reg::all().iter().copied().filter(|reg| reg.bits() == bits));
        let percent = dice.pick(&[0, 40, 80]);
        let mut regs = dice.some(&regs[..12], percent);
        if dice.chance(30) {
            dice.shuffle(&mut regs);
        }
        &*regs.leak()
    };
    let mut bank = || Bank { bytes1: list(8), bytes2: list(16), ..Bank::EMPTY };
    let arguments = Passing {
        integers: bank(),
        floats: bank(),
        rules: Vec::from_iter((0..=dice.below(3)).map(|_| random_rule(dice))).leak(),
        shares_positions: dice.chance(20),
        ..Passing::WORDS
    };
    let usual = Convention::new("random", DataModel::new(2, dice.pick(&[1, 4, 8])));
    Convention { arguments, variadic: Some(Variadic::USUAL), ..usual }
}

/// Named scalars take a short cut, and unnamed ones do not.
#[test]
fn named_and_unnamed_scalars_go_alike_and_share_no_register() {
    let scalars = [Type::I8, Type::U16, Type::F16, Type::PTR, Type::I32, Type::F32, Type::I64];
    let mut in_registers = 0;
    for seed in 0..sample(20_000) {
        let dice = &mut Dice(seed.into());
        let convention = random_convention(dice);
        let types = [(); 6].map(|()| dice.pick(&scalars));
        let pieces = |signature: Signature<'_>| {
            let mut pieces = Vec::<Piece<Avr>>::new();
            convention.place(&signature, |piece| pieces.push(piece)).unwrap();
            pieces
        };
        let named = pieces(Signature::new(&types));
        assert_eq!(named, pieces(Signature::new(&[]).variadic(&types)), "seed {seed}");
        let regs = Vec::from_iter(named.iter().filter_map(|piece| piece.place.reg()));
        for (at, reg) in regs.iter().enumerate() {
            assert!(!regs[..at].iter().any(|other| other.overlaps(*reg)), "seed {seed}: {regs:?}");
        }
        in_registers += regs.len();
    }
    assert!(in_registers > sample(20_000) as usize);
}
