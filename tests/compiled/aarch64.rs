//! AArch64. Integers overlap as W and X, and floats and vectors as S, D, Q and the list QQ.

use crate::backend::ir::Ty::{self, *};
use crate::backend::ir::{Binary::*, Op};
use crate::backend::{Parts, Target};
use regdef::moves::Mover;
use regdef_targets::aarch64::{AArch64, Class, Mode, SubIdx, abi, moves};

pub fn target() -> Target<AArch64> {
    Target {
        convention: abi::AAPCS64,
        mover: Mover::new(moves::all(), Mode::DEFAULT),
        word: I64,
        classes: &[
            (I32, Class::GPR32common),
            (I64, Class::GPR64common),
            (F32, Class::FPR32),
            (F64, Class::FPR64),
            (V128, Class::FPR128),
            (V256, Class::QQ),
        ],
        parts: &[
            Parts { whole: I64, part: I32, at: &[SubIdx::sub_32] },
            Parts { whole: F64, part: F32, at: &[SubIdx::ssub] },
            Parts { whole: V128, part: F32, at: &[SubIdx::ssub] },
            Parts { whole: V128, part: F64, at: &[SubIdx::dsub] },
            Parts { whole: V256, part: V128, at: &[SubIdx::qsub0, SubIdx::qsub1] },
            Parts { whole: F32, part: I32, at: &[] },
            Parts { whole: I32, part: F32, at: &[] },
            Parts { whole: F64, part: I64, at: &[] },
            Parts { whole: I64, part: F64, at: &[] },
        ],
        select,
        // It need not be, but so a machine with tuples has tied operands too.
        is_two_address: true,
        in_slot: None,
        zero: None,
        far_jump: None,
        jump: "b $",
        jump_if_nonzero: "cbnz {0}, $",
        call: "bl $",
        open_frame: "sub sp, sp, #$",
        close_frame_and_return: "add sp, sp, #$\nret\n.ltorg",
    }
}

fn select(op: Op, to: Ty, from: Ty) -> Option<String> {
    let three = |mnemonic: &str, form| format!("{mnemonic} {{0{form}}}, {{1{form}}}, {{2{form}}}");
    Some(match (op, to, from) {
        (Op::Binary(Xor), I32 | I64, _) => three("eor", ""),
        (Op::Binary(op), I32 | I64, _) => three(&op.name(), ""),
        (Op::Binary(op @ (Add | Sub)), F32 | F64, _) => three(&format!("f{}", op.name()), ""),
        (Op::Binary(op @ (Add | Sub)), V128, _) => three(&op.name(), ":vector.4s"),
        // A write of the low half clears the high one.
        (Op::Extend, I64, I32) => "mov {0.0}, {1}".into(),
        (Op::Convert, F32 | F64, I32 | I64) => "scvtf {0}, {1}".into(),
        (Op::Part(nth), I64, V128) => format!("mov {{0}}, {{1:vector.d}}[{nth}]"),
        (Op::Build, V128, F64) => three("zip1", ":vector.2d"),
        (Op::Zip, V256, V256) => {
            "sub sp, sp, #32\nst2 {1:list.4s}, [sp]\nld1 {0:list.4s}, [sp], #32".into()
        }
        _ => return None,
    })
}
