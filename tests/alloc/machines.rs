//! The machines that random functions are allocated for, each with room to spare or with little.

use crate::generate::Target;
use regdef::calls::Convention;
use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;
use regdef_alloc::Machine;
use regdef_targets::{aarch64, amdgpu, arm, riscv, x86_64};

fn target<F: RegisterFile>(
    moves: impl Iterator<Item = Instruction<F>>,
    mode: F::Mode,
    convention: &Convention<F>,
    classes: &[F::Class],
    budgets: &[(F::Class, usize)],
) -> Target<F> {
    let machine = Machine::new(Mover::new(moves, mode)).with_convention(convention);
    let machine = budgets.iter().fold(machine, |it, (class, count)| it.with_budget(*class, *count));
    // In a tight machine an instruction may need every register, so that none is left for an address.
    let has_far_slots = budgets.iter().all(|(_, count)| *count > 16);
    Target { has_far_slots, ..Target::new(machine, classes, convention.clobbers(mode)) }
}

pub fn sve(is_tight: bool) -> Target<aarch64::AArch64> {
    use aarch64::Class::*;
    let classes = [GPR64, FPR64, FPR128, QQ, ZPR, ZPR_3b, ZPR2, ZPR3, PPR, PPR_3b, PPR2];
    let budgets = [(GPR64, 17), (ZPR, 6), (PPR, 3)];
    let budgets = if is_tight { &budgets[..] } else { &[] };
    let moves = aarch64::moves::all();
    let target = target(moves, FileMode::DEFAULT, &aarch64::abi::AAPCS64, &classes, budgets);
    Target { has_far_slots: true, ..target }
}

pub fn rvv(is_tight: bool) -> Target<riscv::RiscV> {
    use riscv::Class::*;
    let classes = [GPR, VR, VMV0, VRM2, VRM4, VRN2M1, VRN3M1, VRN2M2];
    let budgets = [(GPR, 17), (VR, 8)];
    let budgets = if is_tight { &budgets[..] } else { &[] };
    let target =
        target(riscv::moves::all(), FileMode::DEFAULT, &riscv::abi::LP64D, &classes, budgets);
    Target { has_far_slots: true, ..target }
}

pub fn arm(is_tight: bool) -> Target<arm::Arm> {
    use arm::Class::*;
    let mode = arm::Mode::DEFAULT;
    let classes =
        [rGPR, tGPR, GPRPairnosp, SPR, DPR, DPR_VFP2, QPR, QPR_VFP2, DTriple, DPairSpc, DQuad];
    let budgets = [(GPR, 5), (DPR, 7)];
    target(
        arm::moves::all(mode),
        mode,
        &arm::abi::AAPCS_VFP,
        &classes,
        if is_tight { &budgets } else { &[] },
    )
}

pub fn aarch64(is_tight: bool) -> Target<aarch64::AArch64> {
    use aarch64::Class::*;
    let classes = [GPR32, GPR64, GPR64arg, XSeqPairsClass, FPR16, FPR32, FPR64, FPR128, DD, QQQ];
    let budgets = [(GPR64, 4), (FPR128, 5)];
    let budgets = if is_tight { &budgets[..] } else { &[] };
    target(aarch64::moves::all(), FileMode::DEFAULT, &aarch64::abi::AAPCS64, &classes, budgets)
}

pub fn x86_64(is_tight: bool) -> Target<x86_64::X86_64> {
    use x86_64::Class::*;
    let classes =
        [GR8, GR8_ABCD_H, GR16, GR16_ABCD, GR32, GR64, GR64_ABCD, FR32, FR64, VR128, VR256];
    let budgets = [(GR64, 4), (VR512, 3)];
    let (convention, budgets) = match is_tight {
        true => (x86_64::abi::SYSV, &budgets[..]),
        false => (x86_64::abi::WIN64, &[][..]),
    };
    let moves = x86_64::moves::all(x86_64::moves::Vectors::Avx);
    target(moves, FileMode::DEFAULT, &convention, &classes, budgets)
}

pub fn riscv(is_tight: bool) -> Target<riscv::RiscV> {
    use riscv::Class::*;
    let classes = [GPR, GPRC, GPRF32, GPRPair, FPR16, FPR32, FPR64];
    let budgets = [(GPR, 4), (FPR64, 3)];
    let budgets = if is_tight { &budgets[..] } else { &[] };
    target(riscv::moves::all(), FileMode::DEFAULT, &riscv::abi::LP64D, &classes, budgets)
}

pub fn amdgpu(name: &str, is_tight: bool) -> Target<amdgpu::Amdgpu> {
    use amdgpu::Class::*;
    use amdgpu::Kind::{Agpr, Vgpr};
    let subtarget: amdgpu::Subtarget = name.parse().unwrap();
    let vectors = [32, 32, 64, 96, 128, 256].map(|bits| subtarget.class(Vgpr, bits));
    let accumulators = [32, 128].map(|bits| subtarget.class(Agpr, bits));
    // A value in lanes cannot be a scalar one, but one lane is all that a test has.
    let classes =
        vectors.into_iter().chain(accumulators).flatten().chain([SGPR_32, SGPR_64, SGPR_128]);
    let budgets = match is_tight {
        true => [(VGPR_32, 13), (AGPR_32, 6), (SGPR_32, 12)],
        false => [(VGPR_32, 64), (AGPR_32, 40), (SGPR_32, 48)],
    };
    let convention = amdgpu::abi::function(subtarget);
    let mut target = target(
        amdgpu::moves::all(subtarget),
        subtarget.mode(),
        convention,
        &Vec::from_iter(classes),
        &budgets,
    );
    target.machine = target
        .machine
        .with_reserved(subtarget.reserved(amdgpu::Function::callable(1)).unwrap().units());
    let classes = Vec::from_iter(target.classes.iter().map(|it| it.0));
    Target { has_far_slots: !is_tight, ..Target::new(target.machine, &classes, target.clobbers) }
}

pub mod z80 {
    use super::*;
    use Class::*;

    regdef::register_file! {
        pub struct Z80;
        index half[0..2] { bits = 8, offset = 8 * n }
        reg A { bits = 8 }
        for (high, low) in [(B, C), (D, E), (H, L)] {
            reg high { bits = 8 }
            reg low { bits = 8 }
            reg high~low { parts(half0 = low, half1 = high) }
        }
        class Byte { regs = [A, B, C, D, E, H, L] }
        class Accumulator { regs = A }
        class Word { regs = [BC, DE, HL] }
        class Exchangeable { regs = [DE, HL] }
        class Pointer { regs = HL }
    }

    /// Only bytes reach the stack, and only `de` and `hl` can be exchanged.
    const MOVES: [Instruction<Z80>; 6] = [
        Instruction::copy(Byte, Byte, "ld {dst}, {src}"),
        Instruction::swap(Exchangeable, "ex de, hl"),
        Instruction::constant(Byte, "ld {dst}, {src}"),
        Instruction::constant(Word, "ld {dst}, {src}"),
        Instruction::load(Byte, "ld {dst}, (ix + {src})"),
        Instruction::store(Byte, "ld (ix + {dst}), {src}"),
    ];

    pub fn target(is_tight: bool) -> Target<Z80> {
        let machine = Machine::new(Mover::new(MOVES, Mode::DEFAULT));
        let machine = if is_tight { machine.with_reserved([Reg::BC]) } else { machine };
        let classes = [Byte, Byte, Accumulator, Word, Word, Pointer];
        Target::new(machine, &classes, [Reg::A, Reg::HL, Reg::E].into())
    }
}
