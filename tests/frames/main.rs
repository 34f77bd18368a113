//! Runs frames, natively or under qemu-user, in programs that are linked with the C library.
//!
//! `unwinding` has generated functions call one another down to C, where the system's unwinder and a
//! walk of the frame pointers look back at them. `spills` runs allocated functions whose slots are far
//! or scalable.

#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../support/dice.rs"]
mod dice;

mod cpu;
mod cpus;
mod spills;
mod unwinding;

use regdef_targets::arm::Isa;
use regdef_targets::{aarch64, arm, riscv};

#[test]
fn x86_64_unwinds() {
    unwinding::check(&cpus::x86_64());
}

#[test]
fn aarch64_unwinds() {
    unwinding::check(&cpus::aarch64());
}

#[test]
fn arm_unwinds() {
    unwinding::check(&cpus::arm(Isa::A32));
}

#[test]
fn thumb_unwinds() {
    unwinding::check(&cpus::arm(Isa::Thumb2));
}

#[test]
fn riscv_unwinds() {
    unwinding::check(&cpus::riscv());
}

#[test]
fn aarch64_spills_far_and_at_each_vector_length() {
    use aarch64::Class::*;
    use aarch64::Reg::{X19, X20, X21};
    let accesses: &[_] = &[
        (GPR64, "ldr $, [x19], #8", "str $, [x20], #8"),
        (FPR64, "ldr $, [x19], #8", "str $, [x20], #8"),
        (FPR128, "ldr $, [x19], #16", "str $, [x20], #16"),
        (ZPR, "ldr $, [x19]; addvl x19, x19, #1", "str $, [x20]; addvl x20, x20, #1"),
        (PPR, "ldr $, [x19]; addpl x19, x19, #1", "str $, [x20]; addpl x20, x20, #1"),
    ];
    let target = spills::Target {
        classes: &[GPR64common, GPR64common, FPR64, FPR128, QQ, ZPR, ZPR2, ZPR3, PPR, PPR2],
        budgets: &[(GPR64common, 4), (ZPR, 6), (PPR, 4)],
        own: &[X19, X20, X21],
        accesses,
        count_down: "sub x21, x21, #1; cbz x21, $",
        spoil: include_str!("spoil-aarch64.s"),
    };
    spills::check(&cpus::aarch64(), &target);
}

#[test]
fn riscv_spills_far_and_at_each_vector_length() {
    use riscv::Class::*;
    use riscv::Reg::{X18, X19, X20};
    let accesses: &[_] = &[
        (GPR, "ld $, (s2); addi s2, s2, 8", "sd $, (s3); addi s3, s3, 8"),
        (FPR64, "fld $, (s2); addi s2, s2, 8", "fsd $, (s3); addi s3, s3, 8"),
        (
            VR,
            "vl1r.v $, (s2); csrr s5, vlenb; add s2, s2, s5",
            "vs1r.v $, (s3); csrr s5, vlenb; add s3, s3, s5",
        ),
    ];
    let target = spills::Target {
        classes: &[GPR, GPR, FPR64, VR, VRM2, VRM4, VRM8, VRN3M1, VRN2M2],
        budgets: &[(GPR, 4), (FPR64, 3), (VR, 16)],
        own: &[X18, X19, X20, riscv::Reg::X21],
        accesses,
        count_down: "addi s4, s4, -1; beqz s4, $",
        spoil: include_str!("spoil-riscv.s"),
    };
    spills::check(&cpus::riscv(), &target);
}

#[test]
fn arm_spills_far() {
    use arm::Class::*;
    use arm::Reg::{R8, R9, R10};
    let accesses: &[_] = &[
        (rGPR, "ldr $, [r8], #4", "str $, [r9], #4"),
        (SPR, "vldmia r8!, {$}", "vstmia r9!, {$}"),
        (DPR, "vldmia r8!, {$}", "vstmia r9!, {$}"),
    ];
    let target = spills::Target {
        classes: &[rGPR, rGPR, GPRPairnosp, SPR, DPR, QPR],
        budgets: &[(GPR, 4), (DPR, 6)],
        own: &[R8, R9, R10],
        accesses,
        count_down: "subs r10, r10, #1; beq $",
        spoil: include_str!("spoil-arm.s"),
    };
    for isa in [Isa::A32, Isa::Thumb2] {
        spills::check(&cpus::arm(isa), &target);
    }
}
