//! The user's own items: beside a block, and brought in by a glob beside the prelude's.

use crate::Mine;

macro_rules! declare {
    (lower $($word:ident)*) => {$(
        pub mod $word { pub const MINE: crate::Mine = crate::Mine; }
        pub const fn $word() -> crate::Mine { crate::Mine }
    )*};
    (upper $($word:ident)*) => {
        $(pub struct $word(pub crate::Mine);)*
    };
    (constant $($word:ident)*) => {
        $(pub const $word: crate::Mine = crate::Mine;)*
    };
}

mod beside {
    regdef::register_file! {
        pub struct Cpu;
        reg R { bits = 8 }
    }

    with_lower_words!(declare lower);
    with_upper_words!(declare upper);
    with_constant_words!(declare constant);
}

#[test]
fn a_glob_of_the_users_items_is_not_ambiguous() {
    use beside::*;
    use regdef::prelude::*;

    macro_rules! uses {
        (lower $($word:ident)*) => { $(assert_eq!($word(), $word::MINE);)* };
        (upper $($word:ident)*) => { $(let value: $word = $word(Mine); assert_eq!(value.0, Mine);)* };
        (constant $($word:ident)*) => { $(assert_eq!($word, Mine);)* };
    }
    with_lower_words!(uses lower);
    with_upper_words!(uses upper);
    with_constant_words!(uses constant);
    assert_eq!(Register::bits(Reg::R), 8);
}
