//! The ten queries of `queries.cpp`, on arguments drawn in the same way.

#[path = "../timing/mod.rs"]
mod timing;

use crate::peer;
use regdef::prelude::*;
use regdef_targets::{amdgpu::Amdgpu, arm::Arm};
use std::arch::asm;
use timing::{CALLS, Random, nanoseconds};

/// Both sides run this many times in turn, and the best of each counts, since machines are noisy.
const ROUNDS: usize = 10;

/// A member of an allocatable class with one of its parts, and a member of another class.
struct Case<F: RegisterFile> {
    class: F::Class,
    other_class: F::Class,
    reg: F::Reg,
    part: F::Reg,
    other: F::Reg,
    idx: F::SubIdx,
}

fn cases<F: RegisterFile>() -> Vec<Case<F>> {
    let classes: Vec<_> = F::Class::all()
        .iter()
        .copied()
        .filter(|class| class.is_allocatable() && !class.members().is_empty())
        .collect();
    let mut random = Random::default();
    let mut cases = Vec::new();
    while cases.len() < CALLS {
        let class = random.pick(&classes);
        let other_class = random.pick(&classes);
        let reg = random.pick(class.members());
        let parts: Vec<_> = reg.sub_regs().collect();
        if !parts.is_empty() {
            let (idx, part) = random.pick(&parts);
            cases.push(Case {
                class,
                other_class,
                reg,
                part,
                other: random.pick(other_class.members()),
                idx,
            });
        }
    }
    cases
}

fn id(value: Option<impl Enumerated>) -> u64 {
    value.map_or(0, |value| value.id().into())
}

/// Hides a number from the optimiser, which could otherwise sum a run of aliases without a loop.
/// `queries.cpp` has the same barrier. `black_box` would add a store that LLVM's side lacks.
#[inline(always)]
fn opaque(id: u16) -> u64 {
    let mut id = usize::from(id);
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(reg) id, options(nomem, nostack, preserves_flags)) };
    id as u64
}

fn measure<F: RegisterFile>(cases: &[Case<F>]) -> [(&'static str, f64); 10] {
    [
        ("sub_reg", nanoseconds(cases, |c| id(c.reg.sub_reg(c.idx)))),
        ("sub_reg_index", nanoseconds(cases, |c| id(c.reg.sub_reg_index(c.part)))),
        ("is_sub_reg", nanoseconds(cases, |c| c.reg.has_sub_reg(c.part).into())),
        (
            "matching_super_reg",
            nanoseconds(cases, |c| id(c.part.matching_super_reg(c.idx, c.class))),
        ),
        ("overlaps", nanoseconds(cases, |c| c.reg.overlaps(c.other).into())),
        ("aliases", nanoseconds(cases, |c| c.reg.aliases().map(|alias| opaque(alias.id())).sum())),
        ("class_contains", nanoseconds(cases, |c| c.other_class.contains(c.reg).into())),
        ("minimal_class", nanoseconds(cases, |c| id(c.reg.minimal_class()))),
        (
            "common_sub_class",
            nanoseconds(cases, |c| c.class.common_sub_class(c.other_class).is_some().into()),
        ),
        (
            "matching_super_class",
            nanoseconds(cases, |c| {
                c.class.matching_super_class(c.other_class, c.idx).is_some().into()
            }),
        ),
    ]
}

fn compare<F: RegisterFile>(subtarget: [&str; 3]) {
    let cases = cases::<F>();
    let mut rows = measure(&cases).map(|(name, _)| (name, f64::MAX, f64::MAX));
    for _ in 0..ROUNDS {
        let llvm = peer::query_times(subtarget);
        for ((name, theirs, ours), (_, measured)) in rows.iter_mut().zip(measure(&cases)) {
            (*theirs, *ours) = (theirs.min(llvm[*name]), ours.min(measured));
        }
    }
    println!(
        "\n{:<22} {:>9} {:>9} {:>7}",
        format!("{:?}, ns a call", F::default()),
        "LLVM",
        "regdef",
        "ratio"
    );
    for (name, theirs, ours) in rows {
        println!("{name:<22} {theirs:>9.1} {ours:>9.1} {:>7.1}", theirs / ours);
    }
    let ratios = rows.map(|(_, theirs, ours)| theirs / ours);
    println!("{:<42} {:>7.1}", "median", median(ratios));
}

/// Unlike a mean, this does not lean on `minimal_class`, for which LLVM searches every class.
fn median<const N: usize>(mut values: [f64; N]) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(N - 1) / 2], values[N / 2])
}

pub fn run() {
    compare::<Amdgpu>(["amdgcn-amd-amdhsa", "gfx90a", ""]);
    compare::<Arm>(["armv7a-none-eabihf", "cortex-a9", "+neon"]);
}
