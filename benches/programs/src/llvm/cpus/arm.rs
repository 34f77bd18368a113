//! ARMv7 in A32 with NEON, on Linux.

use super::{Cpu, Function, Instruction, Kind, Spelling, Writable, is_numbered};
use crate::llvm::mir::{Operand, RegOperand, field};
use anyhow::Result;
use regdef::calls::Convention;
use regdef::moves::{self, Side};
use regdef_targets::arm::Class::{self, *};
use regdef_targets::arm::{self, Arm, Mode};

/// A variadic function stores `r0` to `r3` just below its arguments on the stack, and so does one
/// that takes a large structure. Machine IR forgets that its prologue must leave room for them. So
/// such a function makes the room first, and calls the rest of itself.
const MAKE_ROOM: &str =
    "sub sp, sp, #16\npush {r4, lr}\nbl 1f\npop {r4, lr}\nadd sp, sp, #16\nbx lr\n1:\n";
const ROOM_BYTES: i64 = 16 + 8;

impl Writable for Arm {
    const JUMP: &str = "B";
    const LIVE_IN_CLASSES: &[Class] = &[GPR, QPR, DPR, SPR];
    const STACK_ALIGN: u32 = Self::CONVENTION.stack.align;

    fn spelling(by: &moves::Instruction<Self>) -> Option<Spelling> {
        use Side::{Constant, Reg, Slot};
        // 14 is the condition "always".
        Spelling::of(match (by.dst(), by.src(), by.bits()) {
            (Reg(DPR), _, _) if by.is_swap() => "{dst}, {src} = VSWPd {dst}, {src}, 14, $noreg",
            (Reg(QPR), _, _) if by.is_swap() => "{dst}, {src} = VSWPq {dst}, {src}, 14, $noreg",
            _ if by.is_swap() => return None,
            (Reg(DPR), Reg(GPRPairnosp), _) => "{dst} = VMOVDRR {src.0}, {src.1}, 14, $noreg",
            (Reg(GPRPairnosp), Reg(DPR), _) => "{dst.0}, {dst.1} = VMOVRRD {src}, 14, $noreg",
            (Reg(_), Reg(_), _) => "{dst} = COPY {src}",
            (Reg(rGPR | GPRnopc), Constant, _) => return Spelling::of("{dst} = {constant}"),
            (Reg(rGPR | GPRnopc), Slot, 32) => "{dst} = LDRi12 {slot}, {offset}, 14, $noreg",
            (Reg(rGPR), Slot, 16) => "{dst} = LDRH {slot}, $noreg, {offset}, 14, $noreg",
            (Reg(rGPR), Slot, 8) => "{dst} = LDRBi12 {slot}, {offset}, 14, $noreg",
            (Reg(GPRPairnosp), Slot, _) => {
                "{dst.0}, {dst.1} = LDRD {slot}, $noreg, {offset}, 14, $noreg"
            }
            (Slot, Reg(rGPR | GPRnopc), 32) => "STRi12 {src}, {slot}, {offset}, 14, $noreg",
            (Slot, Reg(rGPR), 16) => "STRH {src}, {slot}, $noreg, {offset}, 14, $noreg",
            (Slot, Reg(rGPR), 8) => "STRBi12 {src}, {slot}, {offset}, 14, $noreg",
            (Slot, Reg(GPRPairnosp), _) => {
                "STRD {src.0}, {src.1}, {slot}, $noreg, {offset}, 14, $noreg"
            }
            (Reg(SPR), Slot, _) => {
                return Spelling::scaled("{dst} = VLDRS {slot}, {offset}, 14, $noreg", 4);
            }
            (Reg(DPR), Slot, _) => {
                return Spelling::scaled("{dst} = VLDRD {slot}, {offset}, 14, $noreg", 4);
            }
            (Slot, Reg(SPR), _) => {
                return Spelling::scaled("VSTRS {src}, {slot}, {offset}, 14, $noreg", 4);
            }
            (Slot, Reg(DPR), _) => {
                return Spelling::scaled("VSTRD {src}, {slot}, {offset}, 14, $noreg", 4);
            }
            _ => return None,
        })
    }

    fn constant(bits: u128, _: u32) -> String {
        let word = bits as u32;
        let is_rotated_byte = |word: u32| (0..16).any(|half| word.rotate_left(2 * half) <= 0xff);
        if is_rotated_byte(word) {
            format!("MOVi {}, 14, $noreg, $noreg", word as i32)
        } else if is_rotated_byte(!word) {
            format!("MVNi {}, 14, $noreg, $noreg", !word as i32)
        } else if word <= 0xffff {
            format!("MOVi16 {word}, 14, $noreg")
        } else {
            format!("MOVi32imm {}", word as i32)
        }
    }
}

impl Cpu for Arm {
    const NAME: &str = "arm";
    const CLANG_FLAGS: &[&str] = &["--target=armv7a-linux-gnueabihf", "-marm", "-mfpu=neon"];
    const LLC_FLAGS: &[&str] = &["-mattr=+neon"];
    const COMMENT: &str = "@";
    const CONVENTION: Convention<Self> = arm::abi::AAPCS_VFP;

    fn moves() -> impl Iterator<Item = moves::Instruction<Self>> {
        arm::moves::all(Mode::DEFAULT)
    }

    fn constant_of(inst: &Instruction) -> Option<i64> {
        // A second register is the flags, which it would set or depend on.
        let number = inst.immediate(1).filter(|_| inst.regs().count() == 1)?;
        match inst.opcode.as_str() {
            "MOVi" | "MOVi16" | "MOVi32imm" => Some(number),
            "MVNi" => Some(!number),
            _ => None,
        }
    }

    fn kind(mnemonic: &str, operands: &[&str]) -> Kind {
        let is_register = |operand: &&str| is_numbered(operand, "rsdq") || *operand == "lr";
        let saves = ["push", "pop", "vpush", "vpop"];
        match (mnemonic, operands) {
            ("mov" | "vmov" | "vmov.f32" | "vmov.f64" | "vswp", _)
                if operands.iter().all(is_register) =>
            {
                Kind::Move
            }
            ("vorr", [_, one, other]) if one == other => Kind::Move,
            ("mov" | "mvn", [_, src]) if src.starts_with('#') => Kind::Constant,
            ("movw" | "movt", _) => Kind::Constant,
            ("b", [to]) if to.starts_with(".LBB") => Kind::Jump,
            _ if saves.iter().any(|save| mnemonic.starts_with(save)) => Kind::Save,
            _ => Kind::Other,
        }
    }

    fn repair(function: &mut Function) -> Result<()> {
        // LLVM drops the definition of the flags from a sum with carry that sets none, and then its
        // parser misses it. The instruction reads them too, so to say that it writes them is safe.
        for inst in function.insts_mut() {
            let has_carry =
                ["ADCr", "SBCr", "RSCr"].iter().any(|start| inst.opcode.starts_with(start));
            let sets_flags =
                inst.regs().any(|(_, reg)| reg.is_def && reg.physical_name() == Some("cpsr"));
            if has_carry && !sets_flags {
                let def =
                    RegOperand { is_def: true, is_implicit: true, ..RegOperand::physical("cpsr") };
                inst.operands.push(Operand::Reg(def));
            }
        }
        if needs_room(function) {
            let mut objects = Vec::new();
            for object in function.header.items("fixedStack") {
                let offset: i64 = field(object, "offset")?.parse()?;
                let [old, new] =
                    [offset, offset + ROOM_BYTES].map(|offset| format!("offset: {offset},"));
                objects.push(object.replacen(&old, &new, 1));
            }
            function.header.set_items("fixedStack", &objects);
        }
        Ok(())
    }

    fn preamble(function: &Function) -> &'static str {
        if needs_room(function) { MAKE_ROOM } else { "" }
    }
}

fn needs_room(function: &Function) -> bool {
    let objects = function.header.items("fixedStack");
    objects.iter().any(|object| field(object, "offset").is_ok_and(|offset| offset.starts_with('-')))
}
