//! Counts what one emulated instruction costs, beside code by hand. See `docs/performance.md`.
//!
//! It runs itself under `valgrind --tool=callgrind` with two lengths of program, and takes the
//! difference, so that setting up counts for nothing.

#[path = "../../tests/machines/arm7tdmi/registers.rs"]
mod arm7tdmi;
mod banked;
mod by_mode;
mod loops;
#[path = "../../tests/machines/sparc/registers.rs"]
mod sparc;
#[path = "../timing/mod.rs"]
mod timing;

use banked::{arm, windows, x87, z80};
use loops::Loop;
use std::process::Command;
use std::time::Instant;
use timing::Spread;

const WORDS: usize = 1 << 16;
const PASSES: usize = 21;

struct Case {
    label: &'static str,
    by_hand: Loop,
    regdef: Loop,
}

const CASES: [Case; 14] = [
    Case { label: "State, 33 registers", by_hand: loops::array::<0>, regdef: loops::small_state },
    Case { label: "State, AArch64", by_hand: loops::array::<31>, regdef: loops::aarch64_state },
    Case {
        label: "Machine, 33 registers",
        by_hand: loops::array::<0>,
        regdef: loops::small_machine,
    },
    Case { label: "Machine, AArch64", by_hand: loops::array::<31>, regdef: loops::aarch64_machine },
    Case {
        label: "Machine, AArch64 with sp",
        by_hand: loops::array::<{ loops::NO_ZERO }>,
        regdef: loops::stack_machine,
    },
    Case {
        label: "Machine, named x86 registers",
        by_hand: loops::named_array,
        regdef: loops::named_machine,
    },
    Case { label: "Z80, ld r, r'", by_hand: z80::load_by_hand, regdef: z80::load_machine },
    Case { label: "Z80, exx", by_hand: z80::exchange_by_hand, regdef: z80::exchange_machine },
    Case { label: "ARM7TDMI, selected", by_hand: arm::by_hand, regdef: arm::selected },
    Case { label: "ARM7TDMI, by a mode", by_hand: arm::by_hand, regdef: arm::in_mode },
    Case { label: "SPARC, selected", by_hand: windows::by_hand, regdef: windows::selected },
    Case { label: "SPARC, by a mode", by_hand: windows::by_hand, regdef: windows::in_mode },
    Case { label: "x87, selected", by_hand: x87::by_hand, regdef: x87::selected },
    Case { label: "x87, by a mode", by_hand: x87::by_hand, regdef: x87::in_mode },
];

fn all_loops() -> Vec<Loop> {
    CASES.iter().flat_map(|case| [case.by_hand, case.regdef]).collect()
}

/// The same random words on every run.
fn program() -> Vec<u32> {
    let next = |state: &u64| Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    std::iter::successors(Some(1), next).map(|state| (state >> 32) as u32).take(2 * WORDS).collect()
}

/// The instructions of a whole process in which the loop `at` runs so many `words`.
fn instructions(at: usize, words: usize) -> f64 {
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=/dev/null"])
        .arg(std::env::current_exe().unwrap())
        .args(["run".into(), at.to_string(), words.to_string()])
        .output()
        .expect("valgrind should be installed");
    let report = String::from_utf8_lossy(&output.stderr);
    let (_, rest) = report.split_once("Collected : ").unwrap_or_else(|| panic!("{report}"));
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

fn nanoseconds(run: Loop, program: &[u32]) -> f64 {
    let start = Instant::now();
    std::hint::black_box(run(program));
    start.elapsed().as_secs_f64() * 1e9 / program.len() as f64
}

fn main() {
    let program = program();
    if let [_, word, at, words] = &Vec::from_iter(std::env::args())[..]
        && word == "run"
    {
        std::hint::black_box(all_loops()[at.parse::<usize>().unwrap()](
            &program[..words.parse().unwrap()],
        ));
        return;
    }
    println!("{:<30}{:>27}{:>27}", "", "instructions", "nanoseconds");
    println!("{:<30}{}", "", format!("{:>9}{:>9}{:>9}", "by hand", "regdef", "ratio").repeat(2));
    for (at, Case { label, by_hand, regdef }) in CASES.iter().enumerate() {
        assert_eq!(by_hand(&program), regdef(&program), "{label} should compute the same");
        let count = |at| (instructions(at, 2 * WORDS) - instructions(at, WORDS)) / WORDS as f64;
        let [theirs, ours] = [2 * at, 2 * at + 1].map(count);
        let pass = |_| [by_hand, regdef].map(|run| nanoseconds(*run, &program));
        let passes = Vec::from_iter((0..PASSES).map(pass));
        let spread = |of: fn(&[f64; 2]) -> f64| Spread::from_iter(passes.iter().map(of));
        println!(
            "{label:<30}{theirs:>9.1}{ours:>9.1}{:>9.2}{:>9.1}{:>9.1}{:>20.2}",
            ours / theirs,
            spread(|[by_hand, _]| *by_hand).median,
            spread(|[_, regdef]| *regdef).median,
            spread(|[by_hand, regdef]| regdef / by_hand),
        );
    }
}
