//! AArch64, on Linux.

use super::{Cpu, Instruction, Kind, Spelling, Writable, is_numbered};
use regdef::calls::Convention;
use regdef::moves::{self, Side};
use regdef_targets::aarch64::Class::{self, *};
use regdef_targets::aarch64::{self, AArch64};

impl Writable for AArch64 {
    const JUMP: &str = "B";
    const LIVE_IN_CLASSES: &[Class] = &[GPR64, FPR128];
    const STACK_ALIGN: u32 = Self::CONVENTION.stack.align;

    fn spelling(by: &moves::Instruction<Self>) -> Option<Spelling> {
        use Side::{Constant, Reg, Slot};
        let text = match (by.dst(), by.src(), by.bits()) {
            (Reg(_), Reg(_), _) if !by.is_swap() => return Spelling::of("{dst} = COPY {src}"),
            (Reg(GPR64 | GPR32), Constant, _) => return Spelling::of("{dst} = {constant}"),
            (Reg(GPR64), Slot, 64) => "{dst} = LDRXui {slot}, {offset}",
            (Reg(GPR32), Slot, 32) => "{dst} = LDRWui {slot}, {offset}",
            (Reg(GPR32), Slot, 16) => "{dst} = LDRHHui {slot}, {offset}",
            (Reg(GPR32), Slot, 8) => "{dst} = LDRBBui {slot}, {offset}",
            (Reg(FPR128), Slot, 128) => "{dst} = LDRQui {slot}, {offset}",
            (Reg(FPR64), Slot, 64) => "{dst} = LDRDui {slot}, {offset}",
            (Reg(FPR32), Slot, 32) => "{dst} = LDRSui {slot}, {offset}",
            (Reg(FPR16), Slot, 16) => "{dst} = LDRHui {slot}, {offset}",
            (Reg(FPR8), Slot, 8) => "{dst} = LDRBui {slot}, {offset}",
            (Slot, Reg(GPR64), 64) => "STRXui {src}, {slot}, {offset}",
            (Slot, Reg(GPR32), 32) => "STRWui {src}, {slot}, {offset}",
            (Slot, Reg(GPR32), 16) => "STRHHui {src}, {slot}, {offset}",
            (Slot, Reg(GPR32), 8) => "STRBBui {src}, {slot}, {offset}",
            (Slot, Reg(FPR128), 128) => "STRQui {src}, {slot}, {offset}",
            (Slot, Reg(FPR64), 64) => "STRDui {src}, {slot}, {offset}",
            (Slot, Reg(FPR32), 32) => "STRSui {src}, {slot}, {offset}",
            (Slot, Reg(FPR16), 16) => "STRHui {src}, {slot}, {offset}",
            (Slot, Reg(FPR8), 8) => "STRBui {src}, {slot}, {offset}",
            _ => return None,
        };
        Spelling::scaled(text, by.bits() / 8)
    }

    fn constant(bits: u128, width: u32) -> String {
        match (bits, width) {
            (0, 32) => "COPY $wzr".into(),
            (0, _) => "COPY $xzr".into(),
            (_, 32) => format!("MOVi32imm {}", bits as i32),
            _ => format!("MOVi64imm {}", bits as i64),
        }
    }
}

impl Cpu for AArch64 {
    const NAME: &str = "aarch64";
    const CLANG_FLAGS: &[&str] = &["--target=aarch64-linux-gnu"];
    const COMMENT: &str = "//";
    const CONVENTION: Convention<Self> = aarch64::abi::AAPCS64;
    const ZERO: Option<aarch64::Reg> = Some(aarch64::Reg::XZR);

    fn moves() -> impl Iterator<Item = moves::Instruction<Self>> {
        aarch64::moves::all()
    }

    fn constant_of(inst: &Instruction) -> Option<i64> {
        match inst.opcode.as_str() {
            "MOVi32imm" | "MOVi64imm" => inst.immediate(1),
            "COPY" => matches!(inst.reg(1).ok()?.physical_name()?, "wzr" | "xzr").then_some(0),
            _ => None,
        }
    }

    fn kind(mnemonic: &str, operands: &[&str]) -> Kind {
        let is_register = |operand: &&str| is_numbered(operand, "wxhsdv");
        match (mnemonic, operands) {
            ("mov" | "fmov", _) if operands.iter().all(is_register) => Kind::Move,
            ("mov" | "fmov", [_, src]) if src.starts_with('#') || src.ends_with("zr") => {
                Kind::Constant
            }
            ("movk" | "movi" | "adrp", _) => Kind::Constant,
            ("b", [to]) if to.starts_with(".LBB") => Kind::Jump,
            _ => Kind::Other,
        }
    }
}
