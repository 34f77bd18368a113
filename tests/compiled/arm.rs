//! A32 with NEON. An `I64` is a pair, and floats and vectors overlap as S, D, Q and QQ.

use crate::backend::ir::Ty::{self, *};
use crate::backend::ir::{Binary::*, Op};
use crate::backend::{Parts, Target};
use regdef::moves::Mover;
use regdef_targets::arm::SubIdx::*;
use regdef_targets::arm::{Arm, Class, Mode, abi, moves};

pub fn target() -> Target<Arm> {
    Target {
        convention: abi::AAPCS_VFP,
        mover: Mover::new(moves::all(Mode::DEFAULT), Mode::DEFAULT),
        word: I32,
        classes: &[
            (I32, Class::rGPR),
            (I64, Class::GPRPairnosp),
            (F32, Class::SPR),
            (F64, Class::DPR),
            (V128, Class::QPR),
            (V256, Class::QQPR),
        ],
        parts: &[
            Parts { whole: I64, part: I32, at: &[gsub_0, gsub_1] },
            Parts { whole: F64, part: F32, at: &[ssub_0, ssub_1] },
            Parts { whole: V128, part: F32, at: &[ssub_0, ssub_1, ssub_2, ssub_3] },
            Parts { whole: V128, part: F64, at: &[dsub_0, dsub_1] },
            Parts { whole: V256, part: F64, at: &[dsub_0, dsub_1, dsub_2, dsub_3] },
            Parts { whole: V256, part: V128, at: &[qsub_0, qsub_1] },
            Parts { whole: F32, part: I32, at: &[] },
            Parts { whole: I32, part: F32, at: &[] },
            Parts { whole: F64, part: I64, at: &[] },
            Parts { whole: I64, part: F64, at: &[] },
        ],
        select,
        is_two_address: false,
        in_slot: None,
        zero: None,
        far_jump: None,
        // Nothing runs into what follows a jump, so the constants can lie there.
        jump: "b $\n.ltorg",
        jump_if_nonzero: "cmp {0}, #0\nbne $",
        call: "bl $",
        open_frame: "sub sp, sp, #$",
        close_frame_and_return: "add sp, sp, #$\nbx lr\n.ltorg",
    }
}

fn select(op: Op, to: Ty, from: Ty) -> Option<String> {
    let three = |mnemonic: &str| format!("{mnemonic} {{0}}, {{1}}, {{2}}");
    Some(match (op, to, from) {
        (Op::Binary(Xor), I32, _) => three("eor"),
        (Op::Binary(op), I32, _) => three(&op.name()),
        (Op::Binary(Add), I64, _) => "adds {0.0}, {1.0}, {2.0}\nadc {0.1}, {1.1}, {2.1}".into(),
        (Op::Binary(Sub), I64, _) => "subs {0.0}, {1.0}, {2.0}\nsbc {0.1}, {1.1}, {2.1}".into(),
        (Op::Binary(op @ (Add | Sub)), F32, _) => three(&format!("v{}.f32", op.name())),
        (Op::Binary(op @ (Add | Sub)), F64, _) => three(&format!("v{}.f64", op.name())),
        (Op::Binary(op @ (Add | Sub)), V128, _) => three(&format!("v{}.i32", op.name())),
        (Op::Extend, I64, I32) => "mov {0.0}, {1}\nmov {0.1}, #0".into(),
        (Op::Convert, F32, I32) => "vmov {0}, {1}\nvcvt.f32.s32 {0}, {0}".into(),
        (Op::Build, V128, I64) => "vmov {0.0}, {1}\nvmov {0.1}, {2}".into(),
        (Op::Zip, V256, V256) => "sub sp, sp, #32\nvst2.32 {1}, [sp]\nvld1.32 {0}, [sp]!".into(),
        _ => return None,
    })
}
