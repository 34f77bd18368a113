//! The processors, and their few instructions that are no moves.

use crate::cpu::Cpu;
use regdef::moves::Mover;
use regdef::prelude::*;
use regdef_targets::{aarch64, arm, riscv, x86_64};

pub fn x86_64() -> Cpu<x86_64::X86_64> {
    Cpu {
        name: "x86_64",
        convention: x86_64::abi::SYSV,
        mover: Mover::new(x86_64::moves::all(Default::default()), FileMode::DEFAULT),
        clang_flags: &["--target=x86_64-linux-gnu"],
        emulators: if cfg!(target_arch = "x86_64") { &[("", 1)] } else { &[("qemu-x86_64", 1)] },
        preamble: ".intel_syntax noprefix",
        add: "lea {dst}, [{base} + $]",
        realign: "and rsp, -$",
        grow_scalable: None,
        call: "call $",
        jump: "jmp $",
        ret: "ret",
        has_ehabi: false,
    }
}

pub fn aarch64() -> Cpu<aarch64::AArch64> {
    Cpu {
        name: "aarch64",
        convention: aarch64::abi::AAPCS64,
        mover: Mover::new(aarch64::moves::all(), FileMode::DEFAULT),
        clang_flags: &["--target=aarch64-linux-gnu"],
        emulators: &[
            ("qemu-aarch64 -cpu max,sve-default-vector-length=16", 1),
            ("qemu-aarch64 -cpu max,sve-default-vector-length=48", 3),
            ("qemu-aarch64 -cpu max,sve-default-vector-length=256", 16),
        ],
        preamble: ".arch armv8-a+sve",
        add: "ldr x16, =$; add {dst}, {base}, x16",
        realign: "mov x16, sp; and sp, x16, #-$",
        grow_scalable: Some("cntd x16; ldr x17, =$ / 2; mul x16, x16, x17; sub sp, sp, x16"),
        call: "bl $",
        jump: "b $",
        ret: "ret; .ltorg",
        has_ehabi: false,
    }
}

pub fn arm(isa: arm::Isa) -> Cpu<arm::Arm> {
    let (mode, is_thumb) = (arm::Mode::DEFAULT.with_isa(isa), isa != arm::Isa::A32);
    Cpu {
        name: if is_thumb { "thumb" } else { "arm" },
        convention: arm::abi::AAPCS_VFP,
        mover: Mover::new(arm::moves::all(mode), mode),
        clang_flags: match is_thumb {
            true => &["--target=armv7a-linux-gnueabihf", "-mfpu=neon", "-mthumb"],
            false => &["--target=armv7a-linux-gnueabihf", "-mfpu=neon", "-marm"],
        },
        emulators: &[("qemu-arm", 1)],
        preamble: if is_thumb { ".syntax unified; .thumb" } else { ".syntax unified; .arm" },
        add: "ldr r12, =$; add r12, {base}, r12; mov {dst}, r12",
        realign: "mov r12, sp; ldr r3, =-$; and r12, r12, r3; mov sp, r12",
        grow_scalable: None,
        call: "bl $",
        // A load reaches only so far for its literal.
        jump: "b $; .ltorg",
        ret: "bx lr; .ltorg",
        has_ehabi: true,
    }
}

pub fn riscv() -> Cpu<riscv::RiscV> {
    Cpu {
        name: "riscv",
        convention: riscv::abi::LP64D,
        mover: Mover::new(riscv::moves::all(), FileMode::DEFAULT),
        clang_flags: &["--target=riscv64-linux-gnu", "-march=rv64gc", "-mno-relax"],
        emulators: &[
            ("qemu-riscv64 -cpu rv64,v=on,vext_spec=v1.0,vlen=128", 2),
            ("qemu-riscv64 -cpu rv64,v=on,vext_spec=v1.0,vlen=512", 8),
        ],
        preamble: ".option arch, +v",
        add: "li t0, $; add {dst}, {base}, t0",
        realign: "li t0, -$; and sp, sp, t0",
        grow_scalable: Some("csrr t0, vlenb; li t1, $ / 8; mul t0, t0, t1; sub sp, sp, t0"),
        call: "call $",
        jump: "j $",
        ret: "ret",
        has_ehabi: false,
    }
}
