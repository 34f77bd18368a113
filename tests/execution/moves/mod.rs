//! Runs the shipped moves: each instruction by itself, and seeded parallel copies.

mod copies;
mod instructions;
mod processor;
mod processors;
mod state;

use crate::compare::note;
use processor::Processor;
use regdef::behaviour::Write;
use regdef::moves::{Instruction, Mover};
use regdef::prelude::*;
use regdef_targets::{aarch64, arm, riscv, riscv32};

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(
        faults.is_empty(),
        "{} trials differ. The first:\n{}",
        faults.len(),
        faults[..faults.len().min(3)].join("\n\n")
    );
}

/// The first of `classes` holds an address.
#[track_caller]
fn check<F: RegisterFile>(
    processor: &Processor<F>,
    all: impl Iterator<Item = Instruction<F>>,
    classes: &[F::Class],
) {
    let all = Vec::from_iter(all);
    assert_none(&processor.faults("instructions", &instructions::trials(processor, &all)));
    let (trials, census) =
        copies::trials(processor, &Mover::new(all.iter().copied(), processor.mode), classes);
    assert_none(&processor.faults("copies", &trials));
    let has_widths = classes.iter().any(|class| class.bits() != classes[0].bits());
    assert!(
        census.stack_pointer.min(census.swapped_or_parked) > 100
            && (census.two_widths > 100 || !has_widths),
        "{census:?}"
    );
    note(&format!(
        "{}: {} moves and {} copies agree, {census:?}",
        processor.name,
        all.len(),
        trials.len()
    ));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn x86_64() {
    use regdef_targets::x86_64::Class::*;
    use regdef_targets::x86_64::moves::{self, Vectors};
    let classes = [
        GR64, GR8, GR8_ABCD_H, GR16, GR32, FR32, FR64, VR128, VR256, VR512, VK16, VK32, VK64,
        VK16PAIR,
    ];
    let has_avx512 = is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512bw");
    for (name, vectors, len, can_run) in [
        ("sse2", Vectors::Sse2, 8, true),
        ("avx", Vectors::Avx, 9, is_x86_feature_detected!("avx")),
        ("avx512", Vectors::Avx512, classes.len(), has_avx512),
    ] {
        match can_run {
            true => check(&processors::x86_64(name), moves::all(vectors), &classes[..len]),
            false => note(&format!("{name}: left out, since the host lacks it")),
        }
    }
}

#[test]
fn aarch64() {
    use aarch64::Class::*;
    let classes = [
        GPR64,
        GPR32,
        WSeqPairsClass,
        XSeqPairsClass,
        FPR8,
        FPR16,
        FPR32,
        FPR64,
        FPR128,
        DD,
        QQ,
        ZPR,
        PPR,
    ];
    check(&processors::aarch64(), aarch64::moves::all(), &classes);
}

#[test]
fn arm() {
    use arm::Class::*;
    let classes = [tGPR, hGPR, GPRPairnosp, HPR, SPR, DPR, QPR, DTriple, DPairSpc];
    for (isa, len) in [(arm::Isa::A32, 9), (arm::Isa::Thumb2, 9), (arm::Isa::Thumb1, 3)] {
        let processor = processors::arm(isa);
        check(&processor, arm::moves::all(processor.mode), &classes[..len]);
    }
}

#[test]
fn rv64() {
    use riscv::Class::*;
    let classes = [GPR, GPRF32, GPRF16, GPRPair, FPR16, FPR32, FPR64, VR, VRM2];
    check(&processors::riscv("rv64"), riscv::moves::all(), &classes);
    check(
        &processors::riscv("rv64-zfh"),
        riscv::moves::all().chain(riscv::moves::HALF.iter().copied()),
        &classes,
    );
}

#[test]
fn rv32() {
    use riscv32::Class::*;
    let classes = [GPR, GPRF16, GPRPair, FPR16, FPR32, FPR64, VR, VRM2];
    check(&processors::riscv("rv32"), riscv32::moves::all(), &classes);
    check(
        &processors::riscv("rv32-zfh"),
        riscv32::moves::all().chain(riscv32::moves::carried(riscv::moves::HALF)),
        &classes,
    );
}

#[test]
fn a_wrongly_declared_instruction_is_caught() {
    use riscv::Class::*;
    let processor = processors::riscv::<riscv::RiscV>("rv64-wrong");
    let takes_any_single =
        Instruction::copy(FPR32, FPR32, "fmv.s {dst}, {src}").needing_extension(false);
    for wrong in [
        takes_any_single,
        Instruction::load(GPR, "lwu {dst}, {src}(sp)").with_bits(32).extending(Write::Sign),
        Instruction::copy(GPRF32, GPRF32, "mv {dst}, {src}"),
        Instruction::store(GPR, "sd {src}, {dst}(sp)").with_bits(32),
        Instruction::load(GPR, "ld {dst}, {src}(sp); addi sp, sp, 16"),
    ] {
        let trials = instructions::trials(&processor, &[wrong]);
        assert!(!processor.faults("instruction", &trials).is_empty(), "{}", wrong.text());
    }
    let mover =
        Mover::new([takes_any_single].into_iter().chain(riscv::moves::all()), processor.mode);
    let (trials, _) = copies::trials(&processor, &mover, &[GPR, FPR32, FPR64]);
    assert!(!processor.faults("copies", &trials).is_empty());
}
