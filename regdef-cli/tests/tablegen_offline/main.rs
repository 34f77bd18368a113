//! `regdef import` and `regdef export`, on input that needs no LLVM to make.

mod changes;
mod export;
mod folding;
mod import;
mod records;

use std::process::Command;

/// What a run printed.
#[derive(Debug, PartialEq)]
struct Run {
    status: Option<i32>,
    out: String,
    errors: String,
}

/// Runs a command on a file that holds `input`.
fn regdef(command: &str, input: &[u8], flags: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(if command == "import" { "target.json" } else { "file.rs" });
    std::fs::write(&path, input).unwrap();
    let mut regdef = Command::new(env!("CARGO_BIN_EXE_regdef"));
    let output = regdef.arg(command).arg(path).args(flags).env("NO_COLOR", "1").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
}
