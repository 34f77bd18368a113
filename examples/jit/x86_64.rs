//! x86-64 with System V's convention, in Intel syntax.

use crate::backend::ir::Ty::{self, *};
use crate::backend::ir::{Binary, Op};
use crate::backend::{Parts, Target};
use regdef::moves::Mover;
use regdef_targets::x86_64::moves::{self, Vectors};
use regdef_targets::x86_64::{Class, Mode, SubIdx, X86_64, abi};

pub fn target() -> Target<X86_64> {
    Target {
        convention: abi::SYSV,
        mover: Mover::new(moves::all(Vectors::Sse2), Mode::DEFAULT),
        word: I64,
        classes: &[
            (I8, Class::GR8),
            (I16, Class::GR16),
            (I32, Class::GR32),
            (I64, Class::GR64_NOSP),
            (F32, Class::FR32),
            (F64, Class::FR64),
        ],
        parts: &[
            Parts { whole: I16, part: I8, at: &[SubIdx::sub_8bit, SubIdx::sub_8bit_hi] },
            Parts { whole: I32, part: I16, at: &[SubIdx::sub_16bit] },
            Parts { whole: I64, part: I8, at: &[SubIdx::sub_8bit] },
            Parts { whole: I64, part: I16, at: &[SubIdx::sub_16bit] },
            Parts { whole: I64, part: I32, at: &[SubIdx::sub_32bit] },
            Parts { whole: F32, part: I32, at: &[] },
            Parts { whole: F64, part: I64, at: &[] },
        ],
        select,
        is_two_address: true,
        in_slot: Some(in_slot),
        zero: None,
        far_jump: None,
        jump: "jmp $",
        jump_if_nonzero: "test {0}, {0}\njne $",
        call: "call $",
        open_frame: "sub rsp, $",
        close_frame_and_return: "add rsp, $\nret",
    }
}

fn in_slot(bits: u32, offset: u32) -> String {
    let size = ["byte", "word", "dword", "qword"][(bits / 8).ilog2() as usize];
    format!("{size} ptr [rsp + {offset}]")
}

fn select(op: Op, to: Ty, from: Ty) -> Option<String> {
    let float = if to == F32 { "ss" } else { "sd" };
    Some(match (op, to, from) {
        (Op::Binary(Binary::Mul), I8, _) => return None,
        (Op::Binary(Binary::Mul), I16 | I32 | I64, _) => "imul {0}, {2}".into(),
        (Op::Binary(op), I8 | I16 | I32 | I64, _) => format!("{} {{0}}, {{2}}", op.name()),
        (Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul)), F32 | F64, _) => {
            format!("{}{float} {{0}}, {{2}}", op.name())
        }
        (Op::Extend, I16, I8) | (Op::Extend, I32 | I64, I8 | I16) => "movzx {0}, {1}".into(),
        // A write of the low half clears the high one.
        (Op::Extend, I64, I32) => "mov {0.0}, {1}".into(),
        (Op::Convert, F32 | F64, I32 | I64) => format!("cvtsi2{float} {{0}}, {{1}}"),
        _ => return None,
    })
}
