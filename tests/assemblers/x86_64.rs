//! x86-64 and its system, in both dialects.

use crate::probe::Machine;
use crate::suite::{Outcome, Suite};
use crate::tools::{self, Binutils};
use regdef::prelude::*;
use regdef_targets::x86_64::operands::{Prefix, byte_register, least_prefix};
use regdef_targets::{x86_64, x86_64_system};

pub struct Dialect {
    llvm: &'static str,
    gnu: Binutils,
    is_att: bool,
}

impl Dialect {
    pub fn machine<M>(&self, mode: M) -> Machine<M> {
        // VEX and EVEX invert the bits that they add.
        Machine {
            has_sigil: self.is_att,
            inverted: 0b11000,
            ..Machine::new(self.llvm, Some(self.gnu), mode)
        }
    }
}

const GNU: Binutils =
    Binutils { triple: "x86_64-linux-gnu", directives: ".att_syntax", dialect: "" };

pub const ATT: Dialect = Dialect { llvm: "-triple=x86_64", gnu: GNU, is_att: true };

pub const INTEL: Dialect = Dialect {
    llvm: "-triple=x86_64 -x86-asm-syntax=intel -output-asm-variant=1",
    gnu: Binutils { directives: ".intel_syntax noprefix", dialect: "-Mintel", ..GNU },
    is_att: false,
};

pub fn base(dialect: Dialect) -> Outcome {
    suite::<x86_64::X86_64>(dialect, x86_64::Mode::DEFAULT.with_gprs(x86_64::Gprs::Apx)).run()
}

pub fn system(dialect: Dialect) -> Outcome {
    let mode = x86_64_system::Mode::DEFAULT.with_gprs(x86_64_system::Gprs::Apx);
    let mut suite = suite::<x86_64_system::X86_64System>(dialect, mode);
    suite.leave_out("PhysicalX87", "instructions name it only by its place on the stack");
    suite.run()
}

fn suite<F: RegisterFile>(dialect: Dialect, mode: F::Mode) -> Suite<F> {
    let mut suite = Suite::new();
    suite.on(dialect.machine(mode));
    let mut probe = |regs, form, att, intel| {
        suite.probe(regs, if dialect.is_att { att } else { intel }).form(form);
    };
    for regs in ["GR8", "GR16", "GR32", "GR64 -RIP", "SEGMENT_REG"] {
        probe(regs, "plain", "mov @, (%rax)", "mov [rax], @");
    }
    for regs in ["VR128X", "VR256X", "VR512"] {
        probe(regs, "plain", "vmovups @, (%rax)", "vmovups [rax], @");
    }
    for regs in ["CONTROL_REG", "DEBUG_REG"] {
        probe(regs, "plain", "mov @, %rax", "mov rax, @");
    }
    probe("RIP", "plain", "lea 8(@), %rax", "lea rax, [@ + 8]");
    probe("VK64", "plain", "kmovw @, (%rax)", "kmovw [rax], @");
    probe("VK64WM", "plain", "vmovups %zmm0, %zmm1 {@}", "vmovups zmm1 {@}, zmm0");
    probe("VK16PAIR", "first", "vp2intersectd %zmm0, %zmm0, @", "vp2intersectd @, zmm0, zmm0");
    probe("VR64", "plain", "movq @, (%rax)", "movq [rax], @");
    probe("TILE", "plain", "tilezero @", "tilezero @");
    probe("RST", "plain", "fld @", "fld @");

    suite.leave_out("CONTROL_REG DEBUG_REG", "it always faults, so no mode has it");
    suite.leave_out("RFP80 RFP80_7", "it stands for a value that has no place on the stack yet");
    suite.leave_out("EFLAGS DF FPSW", "instructions use it without naming it");
    suite.gnu_gap("has no APX", |reg: F::Reg, _| reg.encoding() >= Some(16) && reg.bits() <= 64);
    suite
}

#[test]
fn a_register_takes_the_prefix_that_llvm_gives_it() {
    use x86_64::Class;
    for (class, instruction) in [
        (Class::GR8, "movb @, (%rax)"),
        (Class::GR32, "movl @, (%rax)"),
        (Class::VR128, "movups @, (%rax)"),
        (Class::CONTROL_REG, "mov @, %rax"),
    ] {
        let line = |reg| instruction.replace('@', &format!("%{reg}"));
        let lines: Vec<_> = class.members().iter().map(line).collect();
        for (&reg, answer) in class.members().iter().zip(tools::llvm(ATT.llvm, &lines)) {
            let code = answer.unwrap().code;
            let (prefix, high) = match code[..] {
                [rex @ 0x40..=0x4f, ..] => (Prefix::Rex, rex >> 2 & 1),
                [0xd5, rex2, ..] => (Prefix::Rex2, rex2 >> 2 & 1 | rex2 >> 5 & 2),
                _ => (Prefix::None, 0),
            };
            assert_eq!(least_prefix(reg), Some(prefix), "{reg}");
            if class == Class::GR8 {
                let number = high << 3 | code[code.len() - 1] >> 3 & 7;
                assert_eq!(byte_register(number.into(), prefix), Some(reg));
            }
        }
    }
}

#[test]
fn under_rex2_a_byte_register_is_the_one_that_llvm_takes() {
    // The address forces REX2, under which the second bytes must be refused.
    let bytes = x86_64::Class::GR8.members();
    let lines: Vec<_> = bytes.iter().map(|reg| format!("movb %{reg}, (%r16)")).collect();
    for (&reg, answer) in bytes.iter().zip(tools::llvm(ATT.llvm, &lines)) {
        assert_eq!(Prefix::Rex2.can_name(reg), answer.is_ok(), "{reg}");
        assert_eq!(
            byte_register(reg.encoding().unwrap(), Prefix::Rex2) == Some(reg),
            answer.is_ok()
        );
    }
}
