//! The ten queries of `queries.cpp`, on arguments drawn in the same way.

use crate::peer;
use crate::timing::{CALLS, Random, Spread, nanoseconds};
use regdef::any::{AnyClass, AnyReg, AnySubIdx};
use regdef::prelude::*;
use regdef_targets::{amdgpu::Amdgpu, arm::Arm};
use std::arch::asm;
use std::hint::black_box;

/// The sides run this many times in turn, since machines are noisy.
const ROUNDS: usize = 9;

/// A member of an allocatable class with one of its parts, and a member of another class.
struct Case<Reg, Class, SubIdx> {
    class: Class,
    other_class: Class,
    reg: Reg,
    part: Reg,
    other: Reg,
    idx: SubIdx,
}

fn cases<F: RegisterFile>() -> Vec<Case<F::Reg, F::Class, F::SubIdx>> {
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

/// Hides a number from the optimiser, which could otherwise sum a run of aliases without a loop.
/// `queries.cpp` has the same barrier. `black_box` would add a store that LLVM's side lacks.
#[inline(always)]
fn opaque(id: u16) -> u64 {
    let mut id = usize::from(id);
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(reg) id, options(nomem, nostack, preserves_flags)) };
    id as u64
}

/// The time of each query on `$cases`, which are typed or are handles.
macro_rules! measure {
    ($cases:expr) => {
        [
            (
                "sub_reg",
                nanoseconds($cases, |c| c.reg.sub_reg(c.idx).map_or(0, |it| it.id().into())),
            ),
            (
                "sub_reg_index",
                nanoseconds($cases, |c| c.reg.sub_reg_index(c.part).map_or(0, |it| it.id().into())),
            ),
            ("is_sub_reg", nanoseconds($cases, |c| c.reg.has_sub_reg(c.part).into())),
            (
                "matching_super_reg",
                nanoseconds($cases, |c| {
                    c.part.matching_super_reg(c.idx, c.class).map_or(0, |it| it.id().into())
                }),
            ),
            ("overlaps", nanoseconds($cases, |c| c.reg.overlaps(c.other).into())),
            ("aliases", nanoseconds($cases, |c| c.reg.aliases().map(|it| opaque(it.id())).sum())),
            ("class_contains", nanoseconds($cases, |c| c.other_class.contains(c.reg).into())),
            (
                "minimal_class",
                nanoseconds($cases, |c| c.reg.minimal_class().map_or(0, |it| it.id().into())),
            ),
            (
                "common_sub_class",
                nanoseconds($cases, |c| c.class.common_sub_class(c.other_class).is_some().into()),
            ),
            (
                "matching_super_class",
                nanoseconds($cases, |c| {
                    c.class.matching_super_class(c.other_class, c.idx).is_some().into()
                }),
            ),
        ]
    };
}

fn compare<F: RegisterFile>(subtarget: [&str; 3]) {
    let cases = cases::<F>();
    let handles: Vec<Case<AnyReg, AnyClass, AnySubIdx>> =
        black_box(Vec::from_iter(cases.iter().map(|case| Case {
            class: case.class.into(),
            other_class: case.other_class.into(),
            reg: case.reg.into(),
            part: case.part.into(),
            other: case.other.into(),
            idx: case.idx.into(),
        })));
    let round = |_| (peer::query_times(subtarget), measure!(&cases), measure!(&handles));
    let rounds = Vec::from_iter((0..ROUNDS).map(round));
    let title = format!("{:?}, ns a call", F::default());
    println!(
        "\n{title:<22}{:>9}{:>9}{:>24}{:>24}",
        "LLVM", "regdef", "LLVM over regdef", "handle over typed"
    );
    let mut ratios = Vec::new();
    for (at, (name, _)) in rounds[0].1.iter().enumerate() {
        let times =
            rounds.iter().map(|(llvm, typed, handle)| [llvm[*name], typed[at].1, handle[at].1]);
        let spread = |of: fn([f64; 3]) -> f64| Spread::from_iter(times.clone().map(of));
        let (llvm, typed) =
            (spread(|[llvm, ..]| llvm).median, spread(|[_, typed, _]| typed).median);
        let ratio = spread(|[llvm, typed, _]| llvm / typed);
        let of_handle = spread(|[_, typed, handle]| handle / typed);
        println!("{name:<22}{llvm:>9.1}{typed:>9.1}{ratio:>24.2}{of_handle:>24.2}");
        ratios.push(ratio.median);
    }
    // Unlike a mean, this does not lean on `minimal_class`, for which LLVM searches every class.
    println!("{:<40}{:>24.1}", "median", Spread::from_iter(ratios).median);
}

pub fn run() {
    compare::<Amdgpu>(["amdgcn-amd-amdhsa", "gfx90a", ""]);
    compare::<Arm>(["armv7a-none-eabihf", "cortex-a9", "+neon"]);
}
