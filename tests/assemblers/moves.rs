//! Every step that the shipped moves can plan assembles.

use crate::tool;
use regdef::existence::exists_in;
use regdef::moves::{Instruction, Mover, Place, Side, Slot, Source, Spare, Transfer};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, cortex_m, riscv, riscv32, x86_64};

/// Each operand of one side meets at most this many of the other. That is all of them on a CPU.
const PARTNERS: usize = 40;

fn operands<F: RegisterFile>(by: &Instruction<F>, side: Side<F>, mode: F::Mode) -> Vec<Source<F>> {
    let bits = by.bits();
    match side {
        Side::Reg(class) => {
            let members = class.members().iter().copied();
            members
                .filter(|reg| exists_in(*reg, mode) && by.takes(side, *reg))
                .map(Source::Reg)
                .collect()
        }
        Side::Slot => {
            let step = (1..).find(|offset| by.reaches(*offset)).unwrap();
            let further = |last: u32, bit: u32| {
                last | step.checked_shl(bit).filter(|it| it / step != 0).unwrap_or(0)
            };
            let last = (0..31).rev().fold(0, |last, bit| {
                Some(further(last, bit)).filter(|it| by.reaches(*it)).unwrap_or(last)
            });
            let slot = if by.has_scalable_slot() { Slot::scalable } else { Slot::new };
            let offsets =
                if by.is_indirect() { vec![last % (1 << 30)] } else { vec![0, step, last] };
            offsets.into_iter().map(|offset| slot(offset, bits / 8).into()).collect()
        }
        _ => [0, 1, 0x9e37_79b9_7f4a_7c15, u128::MAX]
            .into_iter()
            .map(|all| all & u128::MAX >> (128 - bits))
            .filter(|constant| by.can_write(*constant))
            .map(Source::Constant)
            .collect(),
    }
}

/// The assembly of each way in which `by` can be planned.
fn lines<F: RegisterFile>(
    by: Instruction<F>,
    addresses: &[Instruction<F>],
    mode: F::Mode,
) -> Vec<String> {
    let mover =
        Mover::new(addresses.iter().copied().filter(|_| by.is_indirect()).chain([by]), mode);
    let bases = addresses.iter().filter(|_| by.is_indirect()).find_map(|it| it.dst().class());
    let spare = Spare::NONE.with_scratch(bases.map_or(&[][..], |class| &class.members()[3..6]));
    let dsts = operands(&by, by.dst(), mode);
    let srcs = operands(&by, by.src(), mode);
    let place = |operand| match operand {
        Source::<F>::Reg(reg) => Place::Reg(reg),
        Source::Slot(slot) => Place::Slot(slot),
        Source::Constant(_) => unreachable!("nothing writes a constant"),
    };
    let stride = if dsts.len().max(srcs.len()) <= PARTNERS {
        1
    } else {
        dsts.len().min(srcs.len()).div_ceil(3)
    };
    let mut lines = Vec::new();
    for (nth, &dst) in dsts.iter().enumerate() {
        for &src in srcs.iter().skip((nth + 1) % stride).step_by(stride) {
            let mut transfers = vec![Transfer::new(place(dst), src)];
            transfers.extend(by.is_swap().then(|| Transfer::new(place(src), dst)));
            if !dst.is_scalable() {
                transfers.iter_mut().for_each(|it| *it = it.with_bits(by.bits()));
            }
            let mut steps = mover.plan(&transfers, &spare).unwrap_or_default();
            if let (Some(lanes), Source::Reg(dst), Source::Reg(src)) = (by.lanes(), dst, src) {
                steps.extend(by.on_lane(dst, src, nth as u32 % u32::from(lanes.count)));
            }
            lines.extend(steps.iter().map(|step| step.display_in(mode).to_string()));
        }
    }
    assert!(!lines.is_empty() || dsts.is_empty() || srcs.is_empty(), "{by:?} is never planned");
    lines
}

fn assemble<F: RegisterFile>(
    arguments: &str,
    all: impl Iterator<Item = Instruction<F>>,
    mode: F::Mode,
) {
    let (addresses, others): (Vec<_>, Vec<_>) = all.partition(Instruction::is_address);
    let lines = Vec::from_iter(others.into_iter().flat_map(|by| lines(by, &addresses, mode)));
    let with_pool = |line: &String| {
        if line.contains(", =") { format!("{line}; .ltorg\n") } else { format!("{line}\n") }
    };
    let source = String::from_iter(lines.iter().map(with_pool));
    let arguments =
        Vec::from_iter(arguments.split(' ').chain(["-filetype=obj", "-o", "/dev/null"]));
    let (_, errors) = tool::run("llvm-mc-22", &arguments, &source);
    let first = Vec::from_iter(errors.lines().take(30));
    assert!(errors.is_empty(), "{arguments:?}:\n{}", first.join("\n"));
    println!("{}: {} steps", arguments[..2].join(" "), lines.len());
}

#[test]
fn arm_steps_assemble() {
    use arm::Isa::*;
    for (triple, isa) in [("armv7a", A32), ("thumbv7a", Thumb2), ("thumbv6", Thumb1)] {
        let mode = arm::Mode::DEFAULT.with_isa(isa);
        let features = if isa == Thumb1 { "" } else { " -mattr=+neon" };
        assemble(&format!("-triple={triple}{features}"), arm::moves::all(mode), mode);
    }
    use cortex_m::Architecture::*;
    for (arguments, architecture) in [
        ("-triple=thumbv7em -mcpu=cortex-m4", V7M),
        ("-triple=thumbv8m.base -mcpu=cortex-m23", V8MBaseline),
        ("-triple=thumbv8m.main -mcpu=cortex-m33", V8MMainline),
    ] {
        let mode = cortex_m::Mode::DEFAULT.with_architecture(architecture);
        assemble(arguments, cortex_m::moves::all(mode), mode);
    }
}

#[test]
fn aarch64_steps_assemble() {
    assemble("-triple=aarch64 -mattr=+sve", aarch64::moves::all(), FileMode::DEFAULT);
}

#[test]
fn x86_steps_assemble() {
    use x86_64::moves::Vectors::*;
    let apx = x86_64::Mode::DEFAULT.with_gprs(x86_64::Gprs::Apx);
    for (vectors, mode) in [(Avx, FileMode::DEFAULT), (Avx512, apx)] {
        assemble("-triple=x86_64 -x86-asm-syntax=intel", x86_64::moves::all(vectors), mode);
    }
}

#[test]
fn riscv_steps_assemble() {
    let all = riscv::moves::all().chain(riscv::moves::HALF.iter().copied());
    assemble("-triple=riscv64 -mattr=+d,+v,+zfhmin", all, FileMode::DEFAULT);
    assemble("-triple=riscv32 -mattr=+d,+v", riscv32::moves::all(), FileMode::DEFAULT);
}

#[test]
fn amdgpu_steps_assemble() {
    for name in
        "gfx600 gfx700 gfx801 gfx803 gfx900 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1200 gfx1250"
            .split(' ')
    {
        let subtarget: amdgpu::Subtarget = name.parse().unwrap();
        let halves = if name.starts_with("gfx12") { " -mattr=+real-true16" } else { "" };
        let arguments = format!("-triple=amdgcn -mcpu={name}{halves}");
        let mut all = Vec::from_iter(amdgpu::moves::all(subtarget));
        let of_kernel = amdgpu::moves::of_function(subtarget, amdgpu::Function::kernel(4)).unwrap();
        all.extend(Vec::from_iter(of_kernel.filter(|by| !all.contains(by))));
        assemble(&arguments, all.into_iter(), subtarget.mode());
    }
}
