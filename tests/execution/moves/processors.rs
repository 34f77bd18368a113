//! The processors on which moves run, and how each loads and stores its registers.

use super::processor::{Observed, Processor};
use crate::suite::Isa;
use regdef::prelude::*;
use regdef_targets::{aarch64, arm};

fn named<R: Register>(name: &str) -> R {
    R::from_name(name)
        .or_else(|| name.parse().ok())
        .unwrap_or_else(|| panic!("no register is called {name}"))
}

/// A register for each of `names`, which stands for `$` in `load` and `store`.
fn bank<R: Register>(
    names: impl Iterator<Item = String>,
    load: &str,
    store: &str,
) -> Vec<Observed<R>> {
    names
        .map(|name| {
            Observed::new(named(&name), load.replace('$', &name), store.replace('$', &name))
        })
        .collect()
}

/// The names that are `prefix` and a number below `count`, but for that of `but`.
fn numbered(prefix: &str, count: usize, but: Option<usize>) -> impl Iterator<Item = String> {
    (0..count).filter(move |n| Some(*n) != but).map(move |n| format!("{prefix}{n}"))
}

#[cfg(target_arch = "x86_64")]
pub fn x86_64(name: &'static str) -> Processor<regdef_targets::x86_64::X86_64> {
    use regdef_targets::x86_64::Reg::RFLAGS;
    let general = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split(' ');
    let mut observed = bank(general.map(String::from), "mov $, [at]", "mov [at], $");
    if is_x86_feature_detected!("avx512bw") {
        observed.extend(bank(numbered("zmm", 32, None), "vmovups $, [at]", "vmovups [at], $"));
        observed.extend(bank(numbered("k", 8, None), "kmovq $, [at]", "kmovq [at], $"));
    } else if is_x86_feature_detected!("avx") {
        observed.extend(bank(numbered("ymm", 16, None), "vmovups $, [at]", "vmovups [at], $"));
    } else {
        observed.extend(bank(numbered("xmm", 16, None), "movups $, [at]", "movups [at], $"));
    }
    observed.push(
        Observed::new(RFLAGS, "lea rsp, [at]; popfq", "lea rsp, [at + 8]; pushfq")
            .limited(0x8d5, 0x202),
    );
    let isa =
        Isa { driver: include_str!("../x86_64.s"), clang_flags: &["--target=x86_64-linux-gnu"] };
    let (jump, brackets) = ("jmp $", ["", "finish"]);
    Processor {
        name,
        isa,
        emulator: "",
        mode: FileMode::DEFAULT,
        scale: 1,
        jump,
        brackets,
        observed,
    }
}

pub fn aarch64() -> Processor<aarch64::AArch64> {
    use aarch64::Reg::{NZCV, SP};
    let mut observed = bank(numbered("x", 31, Some(28)), "ldr $, [x28]", "str $, [x28]");
    observed.push(Observed::new(SP, "ldr x0, [x28]; mov sp, x0", "mov x0, sp; str x0, [x28]"));
    observed.extend(bank(
        numbered("z", 32, None).chain(numbered("p", 16, None)),
        "ldr $, [x28]",
        "str $, [x28]",
    ));
    observed.push(
        Observed::new(NZCV, "ldr w0, [x28]; msr nzcv, x0", "mrs x0, nzcv; str w0, [x28]")
            .limited(0xf << 28, 0),
    );
    Processor {
        name: "aarch64",
        isa: Isa {
            driver: include_str!("../aarch64.s"),
            clang_flags: &["--target=aarch64-linux-gnu", "-march=armv9-a"],
        },
        emulator: "qemu-aarch64 -cpu max,sve-default-vector-length=32",
        mode: FileMode::DEFAULT,
        scale: 2,
        jump: "b $",
        brackets: ["", "finish; .ltorg"],
        observed,
    }
}

pub fn arm(isa: arm::Isa) -> Processor<arm::Arm> {
    use arm::Reg::{CPSR, SP};
    const A32: &[&str] = &["--target=armv7a-linux-gnueabihf", "-mfpu=neon"];
    const THUMB: &[&str] = &["--target=armv7a-linux-gnueabihf", "-mfpu=neon", "-Wa,-mthumb"];
    let mut observed =
        bank(numbered("r", 12, None).chain(["lr".into()]), "ldr $, [r12]", "str $, [r12]");
    observed.push(Observed::new(SP, "ldr r0, [r12]; mov sp, r0", "mov r0, sp; str r0, [r12]"));
    observed.extend(bank(numbered("d", 32, None), "vldr $, [r12]", "vstr $, [r12]"));
    let store = "mrs r0, apsr; and r0, 0xf8000000; str r0, [r12]";
    observed.push(
        Observed::new(CPSR, "ldr r0, [r12]; msr apsr_nzcvq, r0", store).limited(0x1f << 27, 0),
    );
    let (name, clang_flags, brackets) = match isa {
        arm::Isa::A32 => ("a32", A32, ["", "finish; .ltorg"]),
        arm::Isa::Thumb2 => ("thumb2", THUMB, ["", "finish; .ltorg"]),
        // The assembler then takes only the 16-bit instructions.
        _ => ("thumb1", THUMB, [".arch armv6", ".arch armv7-a; finish; .ltorg"]),
    };
    Processor {
        name,
        isa: Isa { driver: include_str!("../arm.s"), clang_flags },
        emulator: "qemu-arm -cpu max",
        mode: arm::Mode::DEFAULT.with_isa(isa),
        scale: 1,
        jump: "b $",
        brackets,
        observed,
    }
}

/// Its `vtype` starts illegal, as a call may leave it.
pub fn riscv<F: RegisterFile>(name: &'static str) -> Processor<F> {
    const RV64: &[&str] = &["--target=riscv64-linux-gnu", "-march=rv64gv_zfh"];
    const RV32: &[&str] = &["--target=riscv32-linux-gnu", "-march=rv32gv_zfh"];
    let xlen = named::<F::Reg>("X1").bits();
    let (clang_flags, emulator, size) = match xlen {
        64 => (RV64, "qemu-riscv64 -cpu rv64,Zfh=on,v=on,vext_spec=v1.0,vlen=128", 'd'),
        _ => (RV32, "qemu-riscv32 -cpu rv32,Zfh=on,v=on,vext_spec=v1.0,vlen=128", 'w'),
    };
    let mut observed = bank(
        numbered("x", 32, Some(28)),
        &format!("l{size} $, (x28)"),
        &format!("s{size} $, (x28)"),
    );
    observed.extend(bank(numbered("f", 32, None), "fld $, (x28)", "fsd $, (x28)"));
    observed.extend(bank(numbered("v", 32, None), "vl1r.v $, (x28)", "vs1r.v $, (x28)"));
    for (csr, value) in [("vtype", 1 << (xlen - 1)), ("vl", 0)] {
        let store = format!("csrr x10, {csr}; s{size} x10, (x28)");
        observed.push(
            Observed::new(named(csr), "li x28, -1; vsetvl x0, x28, x28", store).limited(0, value),
        );
    }
    let isa = Isa { driver: include_str!("../riscv.s"), clang_flags };
    let (jump, brackets) = ("jump $, x28", ["", "finish"]);
    Processor { name, isa, emulator, mode: FileMode::DEFAULT, scale: 2, jump, brackets, observed }
}
