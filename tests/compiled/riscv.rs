//! RV64 with singles and doubles.

use crate::backend::ir::Ty::{self, *};
use crate::backend::ir::{Binary::*, Op};
use crate::backend::{Parts, Target};
use regdef::moves::Mover;
use regdef_targets::riscv::{Class, Mode, RiscV, SubIdx, abi, moves};

pub fn target() -> Target<RiscV> {
    Target {
        convention: abi::LP64D,
        mover: Mover::new(moves::all(), Mode::DEFAULT),
        word: I64,
        classes: &[(I64, Class::GPR), (F32, Class::FPR32), (F64, Class::FPR64)],
        parts: &[
            Parts { whole: I64, part: F32, at: &[] },
            Parts { whole: I64, part: F64, at: &[] },
            Parts { whole: F64, part: I64, at: &[] },
            Parts { whole: F64, part: F32, at: &[SubIdx::sub_32] },
        ],
        select,
        is_two_address: false,
        in_slot: None,
        zero: Some(regdef_targets::riscv::Reg::X0),
        far_jump: Some("jump $, {0}"),
        jump: "j $",
        jump_if_nonzero: "bnez {0}, $",
        call: "call $",
        open_frame: "addi sp, sp, -$",
        close_frame_and_return: "addi sp, sp, $\nret",
    }
}

fn select(op: Op, to: Ty, from: Ty) -> Option<String> {
    let float = if to == F32 { "s" } else { "d" };
    Some(match (op, to, from) {
        (Op::Binary(op), I64, _) => format!("{} {{0}}, {{1}}, {{2}}", op.name()),
        (Op::Binary(op @ (Add | Sub)), F32 | F64, _) => {
            format!("f{}.{float} {{0}}, {{1}}, {{2}}", op.name())
        }
        (Op::Extend, I64, F32) => "fmv.x.w {0}, {1}\nslli {0}, {0}, 32\nsrli {0}, {0}, 32".into(),
        (Op::Convert, F32 | F64, I64) => format!("fcvt.{float}.l {{0}}, {{1}}"),
        _ => return None,
    })
}
