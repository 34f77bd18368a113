//! Compiles random functions with the `jit` example's back end, runs them on the host and under
//! qemu-user, and holds their results against its interpreter.
//!
//! Compiled C calls each function, and is called by it. Each machine's `.s` file, which takes
//! nothing from regdef, has a guard that sees a changed callee-saved register, and a routine that
//! spoils all the others.

#[path = "../../examples/jit/assembler.rs"]
mod assembler;
#[path = "../../examples/jit/backend/mod.rs"]
mod backend;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../support/dice.rs"]
mod dice;
#[path = "../../examples/jit/x86_64.rs"]
mod x86_64;

mod aarch64;
mod arm;
mod encodings;
mod program;
mod random;
mod riscv;
mod suite;

use program::Cpu;
use suite::Suite;

#[test]
fn arm() {
    use regdef_targets::arm::{Class, Reg};
    let cpu = Cpu {
        name: "arm",
        clang_flags: &["--target=armv8a-linux-gnueabihf", "-mfpu=neon-fp-armv8"],
        emulator: "qemu-arm",
        runtime: include_str!("arm.s"),
    };
    Suite::new(arm::target(), [(Class::GPR, 5), (Class::QPR, 4)]).check(&cpu, Reg::D16);
}

#[test]
fn aarch64() {
    use regdef_targets::aarch64::{Class, Reg};
    let cpu = Cpu {
        name: "aarch64",
        clang_flags: &["--target=aarch64-linux-gnu"],
        emulator: "qemu-aarch64",
        runtime: include_str!("aarch64.s"),
    };
    let budgets = [(Class::GPR64common, 3), (Class::FPR128, 4)];
    // Only its low half is kept.
    Suite::new(aarch64::target(), budgets).check(&cpu, Reg::Q8);
}

#[test]
fn riscv() {
    use regdef_targets::riscv::{Class, Reg};
    let cpu = Cpu {
        name: "riscv",
        clang_flags: &["--target=riscv64-linux-gnu", "-march=rv64gc", "-mno-relax"],
        emulator: "qemu-riscv64",
        runtime: include_str!("riscv.s"),
    };
    Suite::new(riscv::target(), [(Class::GPR, 3), (Class::FPR64, 3)]).check(&cpu, Reg::F0_D);
}

#[test]
fn x86_64() {
    use regdef_targets::x86_64::{Class, Reg};
    let cpu = Cpu {
        name: "x86_64",
        clang_flags: &["--target=x86_64-linux-gnu"],
        emulator: if cfg!(target_arch = "x86_64") { "" } else { "qemu-x86_64" },
        runtime: include_str!("x86_64.s"),
    };
    let suite = Suite::new(x86_64::target(), [(Class::GR64, 3), (Class::VR128, 3)]);
    let assembly = suite.check(&cpu, Reg::XMM15);
    encodings::check(&assembly);
}
