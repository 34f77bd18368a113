//! Random mixed copies, with the targets' own instructions and on random files, run on a `State`
//! with a stack.

use crate::dice::Dice;
use crate::support::stack::{Stacked, side_effects};
use crate::{declared_classes, support};
use proptest::prelude::*;
use regdef::UnitSet;
use regdef::moves::{Instruction, MoveError, Mover, Place, Slot, Source, Spare, Step, Transfer};
use regdef::prelude::*;
use regdef_compiler::runtime::Loaded;
use regdef_targets::{aarch64, amdgpu, arm, riscv, riscv32, x86_64};
use std::ops::Range;

const SPARE_STACK: Range<u32> = 512..1024;

/// A transfer, with how many bits it copies.
#[derive(Debug)]
struct Drawn<F: RegisterFile> {
    transfer: Transfer<F>,
    bits: u32,
}

/// Up to `most` transfers among the first `few` members of `classes`, so that they cross. They leave
/// out what steps read implicitly, since to write that can make a copy impossible.
fn draw<F: RegisterFile>(
    dice: &mut Dice,
    classes: &[F::Class],
    mover: &Mover<F>,
    few: usize,
    most: usize,
) -> Vec<Drawn<F>> {
    let mode = mover.mode();
    let implicit = UnitSet::<F>::from_iter(mover.instructions().flat_map(|by| by.reads(mode)));
    let place = |dice: &mut Dice, class: F::Class, bits: u32| {
        let regs = class.order_in(mode).iter().copied().filter(|reg| !reg.is_constant());
        let mut regs = Vec::from_iter(regs.filter(|reg| !implicit.overlaps(*reg)));
        regs.sort();
        regs.truncate(few);
        if dice.chance(75) && !regs.is_empty() {
            return Place::<F>::Reg(dice.pick(&regs));
        }
        let step = (bits / 8).next_power_of_two().clamp(4, 16);
        Place::Slot(Slot::new(step * dice.below(6) as u32, bits / 8))
    };
    let mut drawn = Vec::<Drawn<F>>::new();
    for _ in 0..1 + dice.below(most) {
        let class = dice.pick(classes);
        let bits = class.bits();
        let alike = Vec::from_iter(classes.iter().copied().filter(|other| other.bits() == bits));
        let dst = place(dice, class, bits);
        let other = if dice.chance(70) { class } else { dice.pick(&alike) };
        let src = match dice.chance(10) {
            true => Source::Constant(
                0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834 >> 128u32.saturating_sub(bits),
            ),
            false => place(dice, other, bits).into(),
        };
        let is_narrow = |it| matches!(it, Source::<F>::Reg(reg) if reg.bits() > bits);
        let is_value = dice.chance(50) || is_narrow(dst.into()) || is_narrow(src);
        let exact = Transfer::new(dst, src);
        let transfer = if is_value { exact.with_bits(bits) } else { exact };
        if !drawn.iter().any(|it| clash(it.transfer.dst, dst) || clash(dst, it.transfer.dst)) {
            drawn.push(Drawn { transfer, bits });
        }
    }
    drawn
}

fn clash<F: RegisterFile>(written: Place<F>, other: Place<F>) -> bool {
    match (written, other) {
        (Place::Reg(one), Place::Reg(other)) => {
            one.overlaps(other) || side_effects(one).iter().any(|(it, _)| it.overlaps(other))
        }
        (Place::Slot(one), Place::Slot(other)) => one.overlaps(other),
        _ => false,
    }
}

/// Each destination gets its value, and each register of `watched` that the plan had no right to
/// change keeps its own.
fn check<F: RegisterFile>(
    drawn: &[Drawn<F>],
    scratch: &[F::Reg],
    steps: &[Step<F>],
    watched: &[F::Reg],
) {
    let before = Stacked::<F>::new(steps.len() as u64, 1024);
    let mut after = before.clone();
    steps.iter().for_each(|step| after.run(step));
    let story = || {
        let transfers = drawn.iter().map(|it| format!("{:?}\n", it.transfer));
        let steps = steps.iter().map(|step| format!("{step}\n"));
        format!("scratch {scratch:?}\n{}", transfers.chain(steps).collect::<String>())
    };
    let mut changed = UnitSet::<F>::from(scratch);
    changed.extend(scratch.iter().flat_map(|reg| side_effects(*reg)).map(|it| it.0));
    let mut stack = before.stack.clone();
    for &Drawn { transfer, bits } in drawn {
        let value = before.read(transfer.src, bits);
        assert_eq!(after.read(transfer.dst.into(), bits), value, "{}: {}", transfer.dst, story());
        match transfer.dst {
            Place::Slot(slot) => {
                stack[slot.offset as usize..slot.end() as usize].copy_from_slice(&value)
            }
            Place::Reg(reg) => {
                changed.insert(reg);
                changed.extend(side_effects(reg).into_iter().map(|it| it.0));
            }
        }
    }
    let kept = ..SPARE_STACK.start as usize;
    assert_eq!(after.stack[kept], stack[kept], "{}", story());
    for &reg in watched.iter().filter(|reg| !changed.overlaps(**reg)) {
        let read = |machine: &Stacked<F>| machine.read(reg.into(), reg.bits());
        assert_eq!(read(&after), read(&before), "{reg}: {}", story());
    }
}

/// With registers to borrow and a stack, every request must have a plan.
fn check_target<F: RegisterFile>(
    instructions: impl IntoIterator<Item = Instruction<F>>,
    mode: F::Mode,
    classes: &[F::Class],
    rounds: usize,
) {
    let mover = Mover::new(instructions, mode);
    let regs =
        |class: &F::Class| class.order_in(mode).iter().copied().filter(|reg| !reg.is_constant());
    let mut watched = Vec::new();
    for class in classes {
        let mut regs = Vec::from_iter(regs(class));
        regs.sort();
        watched.extend(regs.into_iter().take(12));
    }
    let borrowable = UnitSet::from(&watched[..]);
    let mut dice = Dice(rounds as u64);
    for _ in 0..rounds {
        let drawn = draw::<F>(&mut dice, classes, &mover, 4, 7);
        let transfers = Vec::from_iter(drawn.iter().map(|it| it.transfer));
        let scratch = dice.some(&watched, 3);
        let spare = Spare::NONE.with_scratch(&scratch[..]).with_stack(SPARE_STACK);
        let steps = mover.plan(&transfers, &spare.with_borrowable(borrowable));
        let steps = steps.unwrap_or_else(|error| panic!("{error}: {scratch:?} {transfers:?}"));
        check(&drawn, &scratch, &steps, &watched);
    }
}

#[test]
fn arm_copies_run() {
    use arm::Class::*;
    let classes = [rGPR, GPRPairnosp, SPR, DPR, QPR, DTriple, DPairSpc];
    for isa in [arm::Isa::A32, arm::Isa::Thumb2] {
        let mode = arm::Mode::DEFAULT.with_isa(isa);
        check_target(arm::moves::all(mode), mode, &classes, 150);
    }
}

#[test]
fn aarch64_copies_run() {
    use aarch64::Class::*;
    let classes = [GPR32common, GPR64common, XSeqPairsClass, FPR16, FPR32, FPR64, FPR128, DD, QQ];
    check_target(aarch64::moves::all(), FileMode::DEFAULT, &classes, 200);
}

#[test]
fn x86_copies_run() {
    use x86_64::Class::*;
    use x86_64::moves::Vectors;
    let classes = [GR8, GR8_ABCD_H, GR16, GR32, GR64_NOSP, FR32, FR64, VR128, VR256];
    check_target(x86_64::moves::all(Vectors::Sse2), FileMode::DEFAULT, &classes[..8], 150);
    check_target(x86_64::moves::all(Vectors::Avx), FileMode::DEFAULT, &classes, 100);
}

#[test]
fn riscv_copies_run() {
    let classes = {
        use riscv::Class::*;
        [GPRC, GPRF32C, GPRPairC, FPR32, FPR64]
    };
    check_target(riscv::moves::all(), FileMode::DEFAULT, &classes, 150);
    let classes = {
        use riscv32::Class::*;
        [GPRC, GPRPairC, FPR32, FPR64]
    };
    check_target(riscv32::moves::all(), FileMode::DEFAULT, &classes, 100);
}

#[test]
fn amdgpu_copies_run() {
    use amdgpu::Class::*;
    let classes = [VGPR_32, VReg_64, VReg_96, VReg_256, SGPR_32, SGPR_64, AGPR_32, AReg_64];
    for (name, len) in [("gfx803", 6), ("gfx908", 8), ("gfx942", 8), ("gfx1100", 6)] {
        let subtarget: amdgpu::Subtarget = name.parse().unwrap();
        check_target(amdgpu::moves::all(subtarget), subtarget.mode(), &classes[..len], 50);
    }
}

proptest! {
    #![proptest_config(support::seeded(24))]

    #[test]
    fn plans_on_random_files_run(file in support::random::file(), seed: u64) {
        support::load(&file.block_with_whole_classes());
        let mut dice = Dice(seed);
        let mut classes = declared_classes::<Loaded>();
        classes.retain(|class| class.members().iter().all(|reg| reg.bits() == class.bits()));
        classes.retain(|class| !class.members().is_empty());
        let mut instructions = Vec::new();
        for &class in &classes {
            let offered = [
                Instruction::copy(class, class, "mov {dst}, {src}"),
                Instruction::copy(class, dice.pick(&classes), "cross {dst}, {src}"),
                Instruction::swap(class, "swap {dst}, {src}"),
                Instruction::load(class, "load {dst}, {src}"),
                Instruction::store(class, "store {dst}, {src}"),
                Instruction::constant(class, "set {dst}, {src}"),
            ];
            instructions.extend(dice.some(&offered, 60));
        }
        let mover = Mover::<Loaded>::new(instructions, FileMode::DEFAULT);
        let watched = Vec::from_iter(classes.iter().filter(|it| it.is_allocatable()).flat_map(|it| it.members()).copied());
        for _ in 0..6 {
            let drawn = draw::<Loaded>(&mut dice, &classes, &mover, 4, 3);
            let transfers = Vec::from_iter(drawn.iter().map(|it| it.transfer));
            let scratch = dice.some(&watched, 8);
            let spare = Spare::NONE.with_scratch(&scratch[..]).with_stack(SPARE_STACK);
            match mover.plan(&transfers, &spare.with_borrowable(&watched[..])) {
                Ok(steps) => check(&drawn, &scratch, &steps, &watched),
                Err(error) => prop_assert!(matches!(
                    error,
                    MoveError::NoRoute { .. } | MoveError::Cycle { .. } | MoveError::UnequalWidths { .. }
                ), "{}", error),
            }
        }
    }
}

/// No swap may leave a byte where no instruction can read it, or write it.
#[test]
fn x86_bytes_and_words_are_shuffled_with_no_free_register() {
    use x86_64::Reg::*;
    let mover = Mover::new(x86_64::moves::GENERAL.iter().copied(), x86_64::Mode::DEFAULT);
    let watched = [RAX, RCX, RDX, RSI];
    let spare = Spare::NONE.with_stack(SPARE_STACK).with_borrowable(watched);
    for pairs in [
        &[(RAX, RSI), (DL, AH), (ESI, EDX)][..],
        &[(AX, SI), (RDX, RCX), (SIL, AH)],
        &[(AL, CH), (SI, CX), (RCX, RDX), (DL, SIL)],
        &[(EAX, EDX), (DL, AH), (ECX, ESI), (SI, AX), (DH, CL)],
    ] {
        let drawn = Vec::from_iter(pairs.iter().map(|&(dst, src)| Drawn {
            transfer: Transfer::new(dst, src).with_bits(dst.bits()),
            bits: dst.bits(),
        }));
        let steps = mover.plan(&Vec::from_iter(drawn.iter().map(|it| it.transfer)), &spare);
        check(&drawn, &[], &steps.unwrap(), &watched);
    }
}
