//! A file made to have columns of each width.

use crate::check;
use regdef::{ParseErrorKind, UnitSet};

regdef::register_file! {
    struct Wide;

    flags { F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18,
        F19, F20, F21, F22, F23, F24, F25, F26, F27, F28, F29, F30, F31, F32, F33 }
    mode Isa { Old, Middle, New }
    mode Wave { W64, W32 }

    index sub[0..2] { bits = 32, offset = 32 * n }
    reg V[0..300] {
        bits = 32,
        encoding = 0x0102 + n,
        dwarf = match Wave { W64 => 0x0102_0304 + n, W32 => n },
    }
    reg LONG { bits = 0x0001_0200, asm = "a_long_spelling", cost = 7, flags(F1, F33) }
    tuple Pairs { of = V, size = 2, prefix = "v", index = sub }

    class Single { regs = V, order = match Isa { New => V299 | V1, _ => V }, types(i32, f32) }
    class High { regs = V[257..260], types(f32, v2i16), priority = 0x0102, flags(F9, F32) }
    class Pair { regs = Pairs, types(i64) }
    set Saved { regs = V258 | V1 }
    data Reg::number: u16 { V => 2 * n, _ => 0 }
}

#[allow(dead_code, reason = "Rust 1.88 does not count uses in a `const _`")]
const NEW: Mode = Mode::DEFAULT.with_isa(Isa::New).with_wave(Wave::W32);

// Columns of one, two and four bytes, and of eight as two halves.
check!(Reg::LONG.cost(), 7);
check!(Reg::V258.number(), 0x0204);
check!(Reg::V299.encoding(), Some(0x022d));
check!(Class::High.priority(), 0x0102);
check!(Reg::V1.dwarf(), Some(0x0102_0305));
check!(Reg::LONG.bits(), 0x0001_0200);
check!(Reg::LONG.flags().bits(), 0x2_0000_0002);
check!(Class::High.flags().bits(), 0x1_0000_0200);

// A column of zeros, which has no bytes.
check!(!SubIdx::sub1.is_scalable());

// Columns in the target's own order, cast to enums.
check!(Class::High.members(), [Reg::V257, Reg::V258, Reg::V259]);
check!(Class::Single.order_in(NEW), [Reg::V299, Reg::V1]);
check!(Set::Saved.members(), [Reg::V258, Reg::V1]);
check!(Class::High.types(), [ValueType::f32, ValueType::v2i16]);
check!(Reg::all()[258], Reg::V258);
check!(Class::all(), [Class::Single, Class::High, Class::Pair, ..]);
check!(SubIdx::all(), [SubIdx::sub0, SubIdx::sub1]);
check!(Mode::all()[5].id(), 5);
check!((NEW.isa(), NEW.wave()), (Isa::New, Wave::W32));

// Such a column, read as numbers.
check!(Class::High.position(Reg::V259), Some(2));
check!(Set::Saved.contains(Reg::V258));
check!(Class::High.first_free(&UnitSet::EMPTY), Some(Reg::V257));

// Tables that are searched or hashed.
check!(Reg::from_dwarf(0x0102_0406), Some(Reg::V258));
check!(Class::Pair.by_encoding(0x0204), Some(Reg::V258_V259));
check!(Reg::from_name("V258_V259"), Some(Reg::V258_V259));
check!(Isa::from_name("Middle"), Some(Isa::Middle));
check!(Reg::parse_in("A_LONG_spelling", NEW), Ok(Reg::LONG));
check!(Reg::parse_in("v[258:259]", NEW), Ok(Reg::V258_V259));
check!(matches!(
    Class::High.parse("v1"),
    Err(error) if matches!(error.kind(), ParseErrorKind::NotInClass)
));

// Tables of bits, and of relations.
check!((Class::High.contains(Reg::V257), Class::High.contains(Reg::V256)), (true, false));
check!((Reg::V258_V259.overlaps(Reg::V259), Reg::V258_V259.overlaps(Reg::V260)), (true, false));
check!(Reg::V258_V259.sub_reg(SubIdx::sub1), Some(Reg::V259));
check!(Reg::V259.matching_super_reg(SubIdx::sub1, Class::Pair), Some(Reg::V258_V259));
check!(Class::Single.common_sub_class(Class::High), Some(Class::High));
check!(Reg::V258.minimal_class(), Some(Class::High));
