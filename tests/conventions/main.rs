//! Holds the shipped conventions against code that `clang-22` compiles, by running it.
//!
//! Each random signature is tried both ways: values that are placed as regdef says go to a compiled
//! callee, and a compiled caller calls a probe that looks where regdef says. Each convention is
//! also broken on purpose in a few ways, which the same trials must notice.

mod amdgpu;
mod classes;
mod cpu;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../support/dice.rs"]
mod dice;
mod disputes;
mod memory;
mod random;
mod sample;
mod source;
mod suite;
mod trial;

use cpu::{Cpu, Registers, all_but};
use regdef::calls::{Convention, Passing, Stack, Variadic};
use regdef::prelude::*;
use regdef_targets::{aarch64, arm, riscv, riscv32, x86_64};

/// `convention`, with other rules or extension for its arguments.
fn with<F: RegisterFile>(
    convention: Convention<F>,
    change: impl Fn(&mut Passing<F>),
) -> Convention<F> {
    let mut changed = convention;
    change(&mut changed.arguments);
    changed
}

fn plainly_variadic<F: RegisterFile>(convention: Convention<F>) -> Convention<F> {
    Convention { variadic: Some(Variadic::USUAL), ..convention }
}

/// Without it, Clang passes a vector of `bf16` lane by lane.
const BF16: &str = "-march=armv8.2a+bf16";

fn arm(clang_flags: &'static [&'static str]) -> Cpu<arm::Arm> {
    use arm::{Class, Reg};
    let core = Registers {
        regs: all_but(Class::GPR, Reg::R12),
        load: "ldr REG, [r12, #AT]",
        store: "str REG, [r12, #AT]",
        spoil: "mvn REG, REG",
    };
    let doubles = Registers {
        regs: Class::DPR.members().to_vec(),
        load: "vldr REG, [r12, #AT]",
        store: "vstr REG, [r12, #AT]",
        spoil: "vmvn REG, REG",
    };
    let registers = vec![core, doubles];
    Cpu { clang_flags, emulator: "qemu-arm", macros: include_str!("arm.s"), registers }
}

#[test]
fn aapcs() {
    use arm::abi::AAPCS;
    let cpu =
        arm(&["--target=armv8a-linux-gnueabi", "-mfloat-abi=softfp", "-mfpu=neon-fp-armv8", BF16]);
    let unaligned = Convention { stack: Stack { max_argument_align: 4, ..AAPCS.stack }, ..AAPCS };
    cpu.check("aapcs", &AAPCS, &[with(AAPCS, |it| it.extend_to = 0), unaligned]);
}

#[test]
fn aapcs_vfp() {
    use arm::abi::AAPCS_VFP as VFP;
    let cpu = arm(&["--target=armv8a-linux-gnueabihf", "-mfpu=neon-fp-armv8", BF16]);
    let no_back_filling = with(VFP, |it| it.floats.bytes4 = &[]);
    cpu.check("aapcs-vfp", &VFP, &[no_back_filling, plainly_variadic(VFP)]);
}

fn aarch64(clang_flags: &'static [&'static str]) -> Cpu<aarch64::AArch64> {
    use aarch64::{Class, Reg};
    let (load, store) = ("ldr REG, [x16, #AT]", "str REG, [x16, #AT]");
    let general = all_but(Class::GPR64, Reg::X16);
    let registers = vec![
        Registers { regs: general, load, store, spoil: "mvn REG, REG" },
        Registers {
            regs: Class::FPR128.members().to_vec(),
            load,
            store,
            spoil: "mvn vCODE.16b, vCODE.16b",
        },
    ];
    Cpu { clang_flags, emulator: "qemu-aarch64", macros: include_str!("aarch64.s"), registers }
}

#[test]
fn aapcs64() {
    use aarch64::Reg;
    use aarch64::abi::{AAPCS64, APPLE};
    let mistakes = [
        with(AAPCS64, |it| it.rules = APPLE.arguments.rules),
        with(AAPCS64, |it| it.extend_to = 4),
        Convention { saved: [AAPCS64.saved, &[Reg::Q8]].concat().leak(), ..AAPCS64 },
        Convention { saved: &AAPCS64.saved[1..], ..AAPCS64 },
    ];
    aarch64(&["--target=aarch64-linux-gnu"]).check("aapcs64", &AAPCS64, &mistakes);
}

#[test]
fn aapcs64_x18() {
    use aarch64::abi::AAPCS64_X18 as X18;
    aarch64(&["--target=aarch64-linux-gnu", "-ffixed-x18"]).check(
        "aapcs64-x18",
        &X18,
        &[with(X18, |it| it.extend_to = 4)],
    );
}

#[test]
fn windows_on_aarch64() {
    use aarch64::abi::WINDOWS;
    let cpu = aarch64(&["--target=aarch64-pc-windows-msvc-elf", "-mno-stack-arg-probe"]);
    cpu.check("win-arm64", &WINDOWS, &[plainly_variadic(WINDOWS)]);
}

/// Clang follows Apple's convention in an ELF object too, so this runs like the others.
#[test]
fn apple() {
    use aarch64::abi::APPLE;
    let mistakes = [with(APPLE, |it| it.extend_to = 0), plainly_variadic(APPLE)];
    aarch64(&["--target=arm64-apple-macos-elf"]).check("apple", &APPLE, &mistakes);
}

fn x86_64(clang_flags: &'static [&'static str], vectors: x86_64::Class) -> Cpu<x86_64::X86_64> {
    use x86_64::{Class, Reg};
    let [load, store, spoil] = match vectors {
        Class::VR128 => ["movups AT(%r11), %REG", "movups %REG, AT(%r11)", "pxor %%REG, %%REG"],
        _ => ["vmovups AT(%r11), %REG", "vmovups %REG, AT(%r11)", "vxorps %%REG, %%REG, %%REG"],
    };
    let x87 = |reg, load| Registers { regs: vec![reg], load, store: "fstpt AT(%r11)", spoil: "" };
    let registers = vec![
        Registers {
            regs: all_but(Class::GR64, Reg::R11),
            load: "mov AT(%r11), %REG",
            store: "mov %REG, AT(%r11)",
            spoil: "not %%REG",
        },
        Registers { regs: vectors.members()[..16].to_vec(), load, store, spoil },
        x87(Reg::ST0, "fldt AT(%r11)"),
        x87(Reg::ST1, "fldt AT(%r11); fxch"),
    ];
    let emulator = if cfg!(target_arch = "x86_64") { "" } else { "qemu-x86_64" };
    Cpu { clang_flags, emulator, macros: include_str!("x86_64.s"), registers }
}

#[test]
fn sysv() {
    use x86_64::abi::SYSV;
    let elsewhere = Variadic { float_count: Some(x86_64::Reg::R10B), ..Variadic::USUAL };
    let mistakes =
        [with(SYSV, |it| it.extend_to = 0), Convention { variadic: Some(elsewhere), ..SYSV }];
    x86_64(&["--target=x86_64-linux-gnu"], x86_64::Class::VR128).check("sysv", &SYSV, &mistakes);
}

#[test]
fn sysv_avx() {
    use x86_64::abi::SYSV_AVX as AVX;
    let cpu = x86_64(&["--target=x86_64-linux-gnu", "-mavx"], x86_64::Class::VR256);
    cpu.check("sysv-avx", &AVX, &[with(AVX, |it| it.floats32 = &[])]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn sysv_avx512() {
    use x86_64::abi::SYSV_AVX512 as AVX512;
    if !is_x86_feature_detected!("avx512dq") {
        return eprintln!("not run: neither this machine nor qemu has AVX-512");
    }
    let cpu = x86_64(&["--target=x86_64-linux-gnu", "-mavx512dq"], x86_64::Class::VR512);
    cpu.check("sysv-avx512", &AVX512, &[with(AVX512, |it| it.floats64 = &[])]);
}

#[test]
fn macos() {
    use x86_64::abi::MACOS;
    let cpu = x86_64(&["--target=x86_64-apple-macos-elf"], x86_64::Class::VR128);
    cpu.check("macos", &MACOS, &[with(MACOS, |it| it.extend_to = 0)]);
}

#[test]
fn win64() {
    use x86_64::abi::WIN64;
    let mistakes = [with(WIN64, |it| it.shares_positions = false), plainly_variadic(WIN64)];
    let flags = &["--target=x86_64-linux-gnu", "-DWINDOWS", "-mms-bitfields"];
    x86_64(flags, x86_64::Class::VR128).check("win64", &WIN64, &mistakes);
}

fn risc_v_floats<F: RegisterFile>(class: F::Class) -> Registers<F> {
    let regs = class.members().to_vec();
    Registers { regs, load: "fld REG, AT(t0)", store: "fsd REG, AT(t0)", spoil: "fneg.d REG, REG" }
}

fn rv64(clang_flags: &'static [&'static str]) -> Cpu<riscv::RiscV> {
    use riscv::{Class, Reg};
    let regs = all_but(Class::GPR, Reg::X5);
    let integers =
        Registers { regs, load: "ld REG, AT(t0)", store: "sd REG, AT(t0)", spoil: "not REG, REG" };
    let registers = vec![integers, risc_v_floats(Class::FPR64)];
    Cpu { clang_flags, emulator: "qemu-riscv64", macros: include_str!("riscv.s"), registers }
}

#[test]
fn lp64d() {
    use riscv::abi::LP64D;
    let mistakes = [with(LP64D, |it| it.sign_extends_u32 = false), plainly_variadic(LP64D)];
    rv64(&["--target=riscv64-linux-gnu", "-march=rv64gc", "-mno-relax"])
        .check("lp64d", &LP64D, &mistakes);
}

#[test]
fn lp64() {
    use riscv::abi::{LP64, LP64D};
    let cpu = rv64(&["--target=riscv64-linux-gnu", "-march=rv64gc", "-mabi=lp64", "-mno-relax"]);
    cpu.check("lp64", &LP64, &[Convention { saved: LP64D.saved, ..LP64 }]);
}

fn rv32(clang_flags: &'static [&'static str]) -> Cpu<riscv32::RiscV32> {
    use riscv32::{Class, Reg};
    let regs = all_but(Class::GPR, Reg::X5);
    let integers =
        Registers { regs, load: "lw REG, AT(t0)", store: "sw REG, AT(t0)", spoil: "not REG, REG" };
    let registers = vec![integers, risc_v_floats(Class::FPR64)];
    Cpu { clang_flags, emulator: "qemu-riscv32", macros: include_str!("riscv.s"), registers }
}

#[test]
fn ilp32() {
    use riscv32::abi::ILP32;
    let cpu = rv32(&["--target=riscv32-linux-gnu", "-march=rv32gc", "-mabi=ilp32", "-mno-relax"]);
    cpu.check("ilp32", &ILP32, &[with(ILP32, |it| it.extend_to = 0), plainly_variadic(ILP32)]);
}

#[test]
fn ilp32f() {
    use riscv32::abi::{ILP32D, ILP32F};
    let cpu = rv32(&["--target=riscv32-linux-gnu", "-march=rv32gc", "-mabi=ilp32f", "-mno-relax"]);
    cpu.check("ilp32f", &ILP32F, &[Convention { arguments: ILP32D.arguments, ..ILP32F }]);
}

#[test]
fn ilp32d() {
    use riscv32::abi::{ILP32D, ILP32F};
    let cpu = rv32(&["--target=riscv32-linux-gnu", "-march=rv32gc", "-mabi=ilp32d", "-mno-relax"]);
    cpu.check("ilp32d", &ILP32D, &[Convention { arguments: ILP32F.arguments, ..ILP32D }]);
}
