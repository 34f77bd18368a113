//! Declares a small register file and asks it things, then asks the same of ARM.

use regdef::prelude::*;

regdef::register_file! {
    /// A small GPU.
    pub struct Gpu;

    index sub[0..4] { bits = 32, offset = 32 * n }

    reg S[0..8] { bits = 32, encoding = n }
    reg V[0..8] { bits = 32, encoding = 256 + n }

    // Scalar pairs start at even registers; vector tuples start anywhere.
    tuple SPairs { of = S, size = 2, stride = 2, prefix = "s", index = sub }
    class SReg_32 { regs = S }
    class SReg_64 { regs = SPairs }

    class VReg_32 { regs = V }
    for size in [2, 4] {
        let width = 32 * size;
        tuple VTuples~width { of = V, size = size, prefix = "v", index = sub }
        class VReg_~width { regs = VTuples~width }
    }
    class VReg_64_Even { regs = VReg_64.step_by(2) }
}

// Queries are `const fn`, so this one is answered while the example compiles.
const UPPER_HALF: Reg = Reg::V0_V1_V2_V3.sub_reg(SubIdx::sub2_sub3).unwrap();

fn main() {
    println!("A small GPU\n  the upper half of v[0:3] is {UPPER_HALF}");
    let texts = ["S[ 2 : 3 ]", "[v4, v5]", "s[1:2]", "v[0:2]", "v[6:9]"];
    tour::<Gpu>(
        Reg::V1_V2_V3_V4,
        Reg::V0,
        [Class::VReg_128, Class::VReg_64_Even],
        SubIdx::sub1_sub2,
        &texts,
    );

    use regdef_targets::arm::{self, Arm};
    println!("\nARM\n  the tuple D2_D3 is {:?}", arm::Reg::D2_D3);
    let texts = ["r13", "IP", "[d0, d2]", "[s1, s2]", "q16"];
    tour::<Arm>(
        arm::Reg::D1_D2_D3,
        arm::Reg::R1,
        [arm::Class::DTriple, arm::Class::DPR_8],
        arm::SubIdx::dsub_2,
        &texts,
    );
}

/// The same code serves any register file.
fn tour<F: RegisterFile>(
    tuple: F::Reg,
    small: F::Reg,
    [class, part_class]: [F::Class; 2],
    idx: F::SubIdx,
    texts: &[&str],
) {
    let inferred = F::Class::all().iter().filter(|class| class.is_inferred()).count();
    println!(
        "  {} registers, and {} classes of which {inferred} are inferred",
        F::Reg::count(),
        F::Class::count()
    );

    println!("Tuples\n  {class:?} has {}", listed(class.members().iter().copied()));

    println!("Sub-registers of {tuple}");
    for (idx, part) in tuple.sub_regs() {
        println!("  {part:<8} at {idx:<14?} bits {:?}", idx.ranges().collect::<Vec<_>>());
    }

    println!("Overlap\n  {small} overlaps {}", listed(small.aliases()));
    println!("  {small} and {tuple} overlap: {}", small.overlaps(tuple));

    println!("Classes");
    if let Some(minimal) = tuple.minimal_class() {
        println!("  the smallest class of {tuple} is {minimal:?}");
    }
    if let Some(matching) = class.matching_super_class(part_class, idx) {
        println!(
            "  of {class:?}, those whose {idx:?} is in {part_class:?}: {}",
            listed(matching.members().iter().copied())
        );
    }

    println!("Parsing");
    for text in texts {
        match text.parse::<F::Reg>() {
            Ok(reg) => println!("  {text:<11} is {reg}"),
            Err(error) => println!("  {text:<11} is an error: {error}"),
        }
    }
}

/// The first few of `regs`.
fn listed<R: Register>(mut regs: impl ExactSizeIterator<Item = R>) -> String {
    let shown: Vec<_> = regs.by_ref().take(6).map(|reg| reg.to_string()).collect();
    match regs.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
