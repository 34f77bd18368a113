//! The words as names within a block.
//!
//! `classes` is one only here, since the released `HasTables` has a function of that name.

macro_rules! registers_and_the_rest {
    ($($word:ident)*) => {
        regdef::register_file! {
            pub struct Machine;
            mode Choice { $($word),* }
            $(
                index $word { bits = 8, offset = 0 }
                reg $word { bits = 8, encoding = match Choice { $word => 1, _ => 0 } }
                reg Whole_~$word { bits = 16, parts($word = $word) }
                class Only_~$word { regs = $word, types($word) }
            )*
        }

        $(
            let whole = Reg::from_name(concat!("Whole_", stringify!($word))).unwrap();
            assert_eq!(whole.sub_reg(SubIdx::$word), Some(Reg::$word));
            assert_eq!(Reg::$word.encoding_in(Mode::DEFAULT.with_choice(Choice::$word)), Some(1));
            assert_eq!(Reg::$word.base_class().unwrap().types(), [ValueType::$word]);
        )*
    };
}

#[test]
fn registers_indices_types_and_mode_values() {
    with_lower_words!(registers_and_the_rest classes);
}

#[test]
fn the_same_in_upper_case() {
    with_upper_words!(registers_and_the_rest);
}

#[test]
fn classes() {
    macro_rules! check {
        ($($word:ident)*) => {{
            regdef::register_file! {
                pub struct Convention;
                reg R { bits = 8 }
                $(class $word { regs = R } set Of_~$word { regs = $word })*
            }
            $(assert_eq!(class::$word::CLASS, Class::$word);)*
        }};
    }
    with_lower_words!(check classes);
    with_upper_words!(check);
}

#[test]
fn sets() {
    macro_rules! check {
        ($($word:ident)*) => {{
            regdef::register_file! {
                pub struct Role;
                reg R { bits = 8 }
                $(set $word { regs = R })*
            }
            $(assert_eq!(Set::$word.members(), [Reg::R]);)*
        }};
    }
    with_lower_words!(check classes);
    with_upper_words!(check);
}

#[test]
fn families() {
    macro_rules! check {
        ($($word:ident)*) => {
            regdef::register_file! {
                pub struct Bank;
                $(reg $word[0..2] { bits = 8 } set Last_~$word { regs = $word.rev()[0] })*
            }
            let last = Set::all().iter().map(|set| format!("{:?}", set.members()));
            assert!(last.eq([$(concat!("[", stringify!($word), "1]")),*]));
        };
    }
    with_lower_words!(check classes);
}

#[test]
fn flags() {
    macro_rules! check {
        ($($word:ident)*) => {{
            regdef::register_file! {
                pub struct View;
                flags { $($word),* }
                reg R { bits = 8, flags($($word),*) }
            }
            assert_eq!(Reg::R.flags(), $(Flags::$word)|*);
        }};
    }
    with_upper_words!(check);
    with_constant_words!(check);
}

/// Each mode also gives `Mode` a function, such as `role`.
#[test]
fn modes() {
    macro_rules! check {
        ($($word:ident)*) => {
            regdef::register_file! {
                pub struct Cpu;
                $(mode $word { Only } reg R_~$word { bits = 8, cost = match $word { Only => 1 } })*
            }
            $(assert_eq!($word::all(), [$word::Only]);)*
            assert_eq!(Mode::DEFAULT.with_role(Role::Only).role(), Role::Only);
            assert!(Reg::all().iter().all(|reg| reg.cost() == 1));
        };
    }
    with_upper_words!(check);
}

#[test]
fn variables() {
    macro_rules! check {
        ($($word:ident)*) => {
            regdef::register_file! {
                pub struct Field;
                $(let $word = 1;)*
                reg Sum { bits = 0 $(+ $word)* }
                reg Spelled { bits = 8, asm = "{role}{view + data}" }
            }
            assert_eq!(Reg::Sum.bits() as usize, [$(stringify!($word)),*].len());
            assert_eq!(Reg::Spelled.to_string(), "12");
        };
    }
    with_lower_words!(check classes);
}

#[test]
fn loop_variables() {
    regdef::register_file! {
        pub struct Syntax;
        for (name, view, data, param) in [(A, 8, 1, "a"), (B, 16, 2, "b")] {
            reg name { bits = view, encoding = data, asm = param }
        }
    }
    assert_eq!((Reg::B.bits(), Reg::B.encoding(), "b".parse()), (16, Some(2), Ok(Reg::B)));
}

#[test]
fn gdb_is_a_name_beside_its_items() {
    regdef::register_file! {
        pub struct Description;
        let feature = "core";
        reg gdb { bits = 8 }
        gdb { feature = feature, regs = gdb }
        data Reg::gdb_number: u8 { gdb => 1 }
    }
    let described = regdef::gdb::Description::<Description>::new(Default::default(), Mode::DEFAULT);
    assert_eq!(described.unwrap().entry(0).unwrap().reg().gdb_number(), 1);
}

#[test]
fn the_words_of_syntax_are_names_beside_its_items() {
    regdef::register_file! {
        pub struct Operand;
        let (sigil, suffix, form, times_scale) = ("%", ".", list, true);
        reg syntax { bits = 8, reset = 1, times_scale = times_scale }
        class classes { regs = syntax }
        syntax { sigil = sigil, classes = classes, form = form, of = syntax, suffix = suffix }
    }
    let syntax = regdef::operands::Syntax::new(Class::classes, Mode::DEFAULT).with_sigil();
    assert_eq!(syntax.read("{%syntax.b}").map(|it| (it.reg, it.suffix)), Ok((Reg::syntax, ".b")));
    assert!(regdef::behaviour::is_times_scale(Reg::syntax));
}
