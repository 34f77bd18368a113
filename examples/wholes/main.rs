//! Prints the whole registers that each line of a disassembly names, for a target that is chosen at
//! run time.
//!
//! ```sh
//! llvm-objdump -d libc.so.6 | cargo run --example wholes -- --arch aarch64_system
//! llvm-objdump -d kernel.hsaco | cargo run --example wholes -- --arch amdgpu --mode Generation=GFX11
//! ```

mod line;

use regdef::any::{AnyMode, AnyReg};
use std::io::{self, BufRead, BufWriter, Write};
use std::process::ExitCode;

const USAGE: &str = "usage: wholes --arch TARGET [--mode MODE=VALUE,..] < DISASSEMBLY";

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let printed = choose(&arguments).and_then(|mode| match annotate(mode) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    });
    match printed {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// A mode knows its file, so it is all that the rest needs.
fn choose(arguments: &[&str]) -> Result<AnyMode, String> {
    let (target, mode) = match *arguments {
        ["--arch", target] => (target, ""),
        ["--arch", target, "--mode", mode] | ["--mode", mode, "--arch", target] => (target, mode),
        _ => return Err(USAGE.into()),
    };
    let file = regdef_targets::by_name(target).ok_or_else(|| {
        let names = Vec::from_iter(regdef_targets::ALL.iter().map(|(name, _)| *name));
        format!("no target is called `{target}`; there are {}", names.join(", "))
    })?;
    file.parse_mode(mode).map_err(|error| format!("in `--mode {mode}`: {error}"))
}

fn annotate(mode: AnyMode) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for bytes in io::stdin().lock().split(b'\n') {
        let bytes = bytes?;
        let line = String::from_utf8_lossy(&bytes);
        let mut wholes = Vec::<AnyReg>::new();
        for mention in mode.file().mentions(line::operands(&line), mode) {
            for whole in mention.reg.wholes() {
                if !wholes.contains(&whole) {
                    wholes.push(whole);
                }
            }
        }
        write!(out, "{}{}", line.trim_end(), if wholes.is_empty() { "" } else { "\t;" })?;
        for whole in wholes {
            write!(out, " {}", whole.display_in(mode))?;
        }
        writeln!(out)?;
    }
    out.flush()
}
