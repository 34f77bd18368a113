//! Builds a suite into a freestanding program, and runs trials on it.
//!
//! The program reads one trial after another, and answers each with the state that it leaves:
//!
//! ```text
//! input    the address of the case   the seeded value   the state
//! output                                                the state
//! ```

use crate::suite::{Isa, Suite};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Output};

/// Enough for four of SVE's longest vectors.
pub const VALUE_BYTES: usize = 1024;
/// What each piece of the input and the output is aligned to.
const ALIGN: usize = 16;
/// The cases come first in the program, at equal distances.
const FIRST_CASE: usize = 0x40_0000;
const CASE_BYTES: usize = 128;

/// Where the observed registers lie in a state.
pub struct Layout {
    /// Each is longer than its register, so that it shows if the processor's is wider.
    pub slots: Vec<Range<usize>>,
    pub bytes: usize,
}

impl Layout {
    pub fn new(widths: impl Iterator<Item = usize>) -> Self {
        let mut layout = Self { slots: vec![], bytes: 0 };
        for bits in widths {
            let start = layout.bytes;
            layout.bytes += (bits / 8 + 1).next_multiple_of(ALIGN);
            layout.slots.push(start..layout.bytes);
        }
        layout
    }
}

pub struct Input<'a> {
    /// Its place among the suite's.
    pub case: usize,
    pub value: &'a [u8],
    pub state: &'a [u8],
}

/// Runs the `inputs` in `folder`, where the source and the program stay.
pub fn run<'a>(
    suite: &Suite,
    layout: &Layout,
    inputs: impl Iterator<Item = Input<'a>>,
    folder: &Path,
) -> Output {
    fs::create_dir_all(folder).unwrap();
    assemble(suite.isa, &source(suite, layout), &[format!("-Ttext={FIRST_CASE:#x}")], folder);

    let path = folder.join("input");
    let mut file = BufWriter::new(File::create(&path).unwrap());
    for input in inputs {
        let entry = (FIRST_CASE + CASE_BYTES * input.case) as u128;
        for piece in [&entry.to_le_bytes(), input.value, input.state] {
            file.write_all(piece).unwrap();
        }
    }
    file.flush().unwrap();
    execute(&suite.emulator, folder)
}

/// Runs the program in `folder` on the file `input` there, which it then removes.
pub fn execute(emulator: &str, folder: &Path) -> Output {
    let [program, input] = ["program", "input"].map(|name| folder.join(name));
    let mut words = emulator.split_whitespace().map(Path::new).chain([&*program]);
    let mut command = Command::new(words.next().unwrap());
    // Should it crash, its core belongs in the folder too.
    command.args(words).current_dir(folder).stdin(File::open(&input).unwrap());
    let output = output_of(&mut command);
    fs::remove_file(input).unwrap();
    output
}

/// Builds `source` into the program in `folder`.
pub fn assemble(isa: &Isa, source: &str, linker_flags: &[String], folder: &Path) {
    let [path, program] = ["program.s", "program"].map(|name| folder.join(name));
    fs::write(&path, source).unwrap();
    let output = output_of(
        Command::new("clang-22")
            .args(isa.clang_flags)
            .args(["-nostdlib", "-static", "-fuse-ld=lld", "-Werror"])
            .args(linker_flags.iter().map(|flag| format!("-Wl,{flag}")))
            .args([&path, Path::new("-o"), &program]),
    );
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn output_of(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| {
        panic!("{command:?}: {error}. This test needs clang-22, lld-22 and qemu-user.")
    })
}

fn source(suite: &Suite, layout: &Layout) -> String {
    let mut loads = vec![];
    let mut stores = vec![];
    for (observed, Range { start, .. }) in suite.state.iter().zip(&layout.slots) {
        loads.insert(0, format!("point state+{start}; {}\n", suite.cases[observed.load].code));
        stores.push(format!("point output+{start}; {}\n", observed.store));
    }
    // `.org` cannot go back, so a case that is too long is an error.
    let cases = suite.cases.iter().enumerate().map(|(nth, case)| {
        format!(".org {}; point value; {}; finish\n", CASE_BYTES * nth, case.code)
    });
    format!(
        ".bss
.balign {ALIGN}
input: .skip {ALIGN}
value: .skip {VALUE_BYTES}
state: .skip {state_bytes}
output: .skip {state_bytes}
.set input_bytes, {ALIGN} + {VALUE_BYTES} + {state_bytes}
.set output_bytes, {state_bytes}

.macro load_state\n{loads}.endm
.macro store_state\n{stores}.endm

.section .driver, \"ax\"
.globl _start\n{driver}
.text\n{cases}",
        state_bytes = layout.bytes,
        loads = loads.concat(),
        stores = stores.concat(),
        driver = suite.isa.driver,
        cases = cases.collect::<String>(),
    )
}
