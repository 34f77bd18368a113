//! Records how `llvm-mc-22` encodes each register of the CPU targets, for `tests/numbers`.
//!
//! ```sh
//! cargo run --example record-encodings -- tests/numbers/llvm-22
//! ```
//!
//! Each target becomes a file. A line is `register | field | bytes | instruction`: the instruction
//! names the register, and the field is read out of its bytes. The targets give only spellings and
//! parts here, never a number. The files with a `-` in their names list all that the
//! assembler has a name for.

mod aarch64;
mod aarch64_system;
mod arm;
mod assembler;
mod cortex_m;
mod riscv;
mod riscv_names;
#[path = "../tool.rs"]
mod tool;
mod x86_64;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let folder = PathBuf::from(env::args_os().nth(1).expect("usage: record-encodings FOLDER"));
    for (target, lines) in [
        ("aarch64", aarch64::record()),
        ("aarch64_system", aarch64_system::record()),
        ("aarch64_system-names", aarch64_system::names()),
        ("arm", arm::record()),
        ("cortex_m", cortex_m::record()),
        ("riscv", riscv::record()),
        ("riscv32", riscv::record_32()),
        ("riscv32-csrs", riscv_names::csrs("riscv32")),
        ("riscv32-embedded", riscv_names::embedded()),
        ("riscv_system", riscv::record_system()),
        ("riscv_system-csrs", riscv_names::csrs("riscv64")),
        ("x86_64", x86_64::record()),
    ] {
        let path = folder.join(format!("{target}.txt"));
        fs::write(&path, lines)
            .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
    }
}
