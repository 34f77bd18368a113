//! Times the planning of copies, and the search for a free tuple. See `docs/performance.md`.

mod timing;

use regdef::moves::{Instruction, Mover, Slot, Spare, Transfer};
use regdef::{Copier, Move, UnitSet};
use regdef_targets::amdgpu::Class::{VGPR_32, VReg_64, VReg_64_Align2, VReg_128};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Reg, Subtarget};
use regdef_targets::riscv;
use std::hint::black_box;
use timing::{CALLS, Random, settled};

const MOVES: [Move<Amdgpu>; 2] = [Move::within(VReg_64_Align2), Move::within(VGPR_32)];

fn one_copy(mover: &Mover<Amdgpu>, class: Class) {
    let mut random = Random::default();
    let members = &class.members()[..250];
    let pairs =
        Vec::from_iter((0..CALLS / 16).map(|_| (random.pick(members), random.pick(members))));
    let copier = black_box(Copier::new(&MOVES));
    let by_copier =
        settled(&pairs, |(dst, src)| copier.copy(*dst, *src).map_or(0, |plan| plan.count() as u64));
    let mut steps = Vec::new();
    let by_mover = settled(&pairs, |(dst, src)| {
        steps.clear();
        let planned = mover.plan_into(&[Transfer::new(*dst, *src)], &Spare::NONE, &mut steps);
        planned.map_or(0, |()| steps.len() as u64)
    });
    println!("{:<44}{by_copier:>26.0}{by_mover:>26.0}", format!("a copy in {class:?}"));
}

/// Each even pair takes a random odd one, and the last takes `v0`, so that all are on cycles.
fn misaligned_pairs(count: usize) -> Vec<(Reg, Reg)> {
    let pairs = VReg_64.members();
    let mut random = Random::default();
    let mut sources = Vec::from_iter((0..count - 1).map(|at| pairs[2 * at + 1]).chain([pairs[0]]));
    for at in 1..count {
        sources.swap(at, random.pick(&Vec::from_iter(0..=at)));
    }
    pairs.iter().copied().step_by(2).zip(sources).collect()
}

fn parallel_copies(has_swaps: bool) {
    // Only GFX1250 has that many VGPRs. Scalar registers stand in as scratch, since none is left.
    let parking = [Move::new(Class::SGPR_32, VGPR_32), Move::new(VGPR_32, Class::SGPR_32)];
    let moves = [MOVES, parking].concat();
    let copier = Copier::new(&moves).with_scratch(&[Reg::SGPR0]);
    let copier = if has_swaps { copier.with_swaps(&[VGPR_32]) } else { copier };
    let instructions = moves.iter().map(|by| Instruction::copy(by.dst, by.src, "move"));
    let swaps = has_swaps.then_some(Instruction::swap(VGPR_32, "swap"));
    let mode = "gfx1250".parse::<Subtarget>().unwrap().mode();
    let mover = Mover::new(instructions.chain(swaps), mode);
    let spare = Spare::NONE.with_scratch([Reg::SGPR0]);

    let times = [51, 512].map(|count| {
        let copies = misaligned_pairs(count);
        let transfers = Vec::from_iter(copies.iter().map(|(dst, src)| Transfer::new(*dst, *src)));
        let by_copier = settled(&[(); 8], |()| copier.parallel_copy(&copies).unwrap().len() as u64);
        let by_mover = settled(&[(); 8], |()| mover.plan(&transfers, &spare).unwrap().len() as u64);
        let way = if has_swaps { "swaps" } else { "a scratch register" };
        println!(
            "{:<44}{by_copier:>26.0}{by_mover:>26.0}",
            format!("{count} misaligned pairs, with {way}")
        );
        [by_copier, by_mover]
    });
    let [by_copier, by_mover] = [0, 1].map(|which| times[1][which].median / times[0][which].median);
    println!("{:<44}{by_copier:>26.1}{by_mover:>26.1}", "  ratio");
}

/// Each slot moves up by eight bytes, through one scratch register.
fn overlapping_slots() {
    let mover =
        Mover::new(riscv::moves::all().map(Instruction::with_far_reach), riscv::Mode::DEFAULT);
    let spare = Spare::NONE.with_scratch([riscv::Reg::X5]);
    let times = [1600, 16_000].map(|bytes| {
        let transfers = [Transfer::new(Slot::new(8, bytes), Slot::new(0, bytes))];
        let time = settled(&[()], |()| mover.plan(&transfers, &spare).unwrap().len() as u64);
        println!("{:<70}{time:>26.0}", format!("an overlapping slot of {bytes} bytes"));
        time
    });
    println!("{:<70}{:>26.1}", "  ratio", times[1].median / times[0].median);
}

/// Only the last quad is free. `free_regs` looks at each member in turn.
fn search(name: &str, free: impl Iterator<Item = Reg>) {
    let last = VReg_128.order()[VReg_128.order().len() - 1];
    let busy = !UnitSet::<Amdgpu>::from_iter(free.chain([last]));
    let class = black_box(VReg_128);
    let in_turn = settled(&[&busy; 256], |busy| class.free_regs(busy).next().is_some().into());
    let first_free = settled(&[&busy; 256], |busy| class.first_free(busy).is_some().into());
    println!(
        "{name:<44}{in_turn:>26.0}{first_free:>26.0}{:>8.1}",
        in_turn.median / first_free.median
    );
}

fn main() {
    let subtarget: Subtarget = "gfx90a".parse().unwrap();
    let mover = Mover::new(amdgpu::moves::all(subtarget), subtarget.mode());
    println!("{:<44}{:>26}{:>26}", "ns a plan", "Copier", "Mover");
    one_copy(&mover, VGPR_32);
    one_copy(&mover, VReg_128);
    parallel_copies(false);
    parallel_copies(true);
    overlapping_slots();

    println!(
        "\n{:<44}{:>26}{:>26}{:>8}",
        "ns for the last of 1,021 quads", "in turn", "first_free", "ratio"
    );
    search("all else taken", [].into_iter());
    search("every 16th VGPR free too", VGPR_32.members()[..1000].iter().copied().step_by(16));
}
