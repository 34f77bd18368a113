//! The spellings that are only read: each must mean the same register to some assembler.

use crate::probe::Machine;
use crate::{aarch64, amdgpu, arm, tools, x86_64};
use regdef::operands::{Syntax, spellings};
use regdef::prelude::*;
use regdef_targets as targets;

/// The other spellings of `class`'s members that no assembler takes in `instruction`. One that is
/// taken must give the code that the member's own spelling does.
fn refused<F: RegisterFile>(
    machine: &Machine<F::Mode>,
    class: F::Class,
    instruction: &str,
) -> Vec<String> {
    let syntax = Syntax::new(class, machine.mode);
    let mut others: Vec<_> = spellings::<F>(machine.mode)
        .map(|(text, reg)| (text.to_string(), reg))
        .filter(|(text, reg)| class.contains(*reg) && *text != syntax.display(*reg).to_string())
        .collect();
    assert!(!others.is_empty(), "{class:?}");

    let mut lines = Vec::new();
    for (text, reg) in &others {
        assert_eq!(syntax.read(text).map(|it| it.reg), Ok(*reg), "{text}");
        lines.extend(
            [text, &syntax.display(*reg).to_string()].map(|it| instruction.replace('@', it)),
        );
    }
    let by_llvm = tools::llvm(&format!("-no-warn {}", machine.llvm), &lines);
    let mut is_taken = vec![false; others.len()];
    for answers in [Some(by_llvm), machine.gnu.map(|gnu| gnu.assemble(&lines))].iter().flatten() {
        for (at, pair) in answers.chunks(2).enumerate() {
            if let [Ok(other), Ok(own)] = pair {
                assert_eq!(other.code, own.code, "{}", lines[2 * at]);
                is_taken[at] = true;
            }
        }
    }
    let mut is_taken = is_taken.into_iter();
    others.retain(|_| is_taken.next() == Some(false));
    others.into_iter().map(|(text, _)| text).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn arm() {
    use targets::cortex_m::{Class, CortexM};
    let m85 = arm::cortex_m85();
    assert_eq!(refused::<CortexM>(&m85, Class::GPR, "mov ip, @"), NONE);
    assert_eq!(refused::<CortexM>(&m85, Class::SpecialRegs, "mrs r0, @"), NONE);
    assert_eq!(refused::<CortexM>(&m85, Class::FPCXTRegs, "vmrs r0, @"), NONE);
}

#[test]
fn aarch64() {
    use targets::aarch64::{AArch64, Class};
    for class in [Class::GPR32, Class::GPR64] {
        assert_eq!(refused::<AArch64>(&aarch64::machine(), class, "ldr @, [x0]"), NONE);
    }
}

#[test]
fn amdgpu() {
    use targets::amdgpu::{Amdgpu, Class};
    let gfx908 = amdgpu::processor("gfx908", "");
    assert_eq!(refused::<Amdgpu>(&gfx908, Class::SReg_32, "s_mov_b32 s0, @"), NONE);
    assert_eq!(refused::<Amdgpu>(&gfx908, Class::AGPR_32, "v_accvgpr_read_b32 v0, @"), NONE);
}

#[test]
fn riscv() {
    use targets::riscv_system::{Class, Mode, RiscVSystem};
    let rv64 = Machine::new("-triple=riscv64", None, Mode::DEFAULT);
    assert_eq!(refused::<RiscVSystem>(&rv64, Class::GPR, "lw a0, 0(@)"), NONE);
    assert_eq!(refused::<RiscVSystem>(&rv64, Class::CSR, "csrr a0, @"), NONE);
}

#[test]
fn x86_64() {
    use targets::x86_64::{Class, Mode, X86_64};
    let att = x86_64::ATT.machine(Mode::DEFAULT);
    assert_eq!(refused::<X86_64>(&att, Class::DEBUG_REG, "mov %@, %rax"), NONE);
    // Neither assembler takes these, which other tools write.
    let low_bytes: Vec<_> = (8..16).map(|n| format!("r{n}l")).collect();
    assert_eq!(refused::<X86_64>(&att, Class::GR8, "mov %@, (%rax)"), low_bytes);
    let stack: Vec<_> = (0..8).map(|n| format!("st{n}")).collect();
    assert_eq!(refused::<X86_64>(&att, Class::RST, "fld %@"), stack);
}
