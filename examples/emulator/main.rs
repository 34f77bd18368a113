//! An RV32I interpreter whose registers are a `Machine` of the target `riscv32`.
//!
//! ```sh
//! emulator [--gdb] [PROGRAM]
//! gdb-multiarch -ex 'target remote | emulator --gdb'
//! ```
//!
//! PROGRAM is a flat binary, which is loaded and entered at address 0. With `--gdb`, it waits for
//! GDB on standard input and output, and what it writes goes to standard error.

mod debugger;
mod hart;
mod instruction;

use hart::{Hart, Stop};
use regdef_targets::riscv32::Reg;
use std::error::Error;
use std::process::ExitCode;
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Adds up 1 to 10, and exits with how far the sum is from 55.
const BUILT_IN: [u32; 9] = [
    0x0000_0513, // 0x00  li    a0, 0
    0x00a0_0593, // 0x04  li    a1, 10
    0x00b5_0533, // 0x08  add   a0, a0, a1
    0xfff5_8593, // 0x0c  addi  a1, a1, -1
    0xfe05_9ce3, // 0x10  bnez  a1, 0x08
    0x0005_0413, // 0x14  mv    s0, a0
    0xfc95_0513, // 0x18  addi  a0, a0, -55
    0x05d0_0893, // 0x1c  li    a7, 93
    0x0000_0073, // 0x20  ecall
];

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let mut args = env::args_os().skip(1).peekable();
    let is_debugged = args.next_if(|arg| arg == "--gdb").is_some();
    let program = match (args.next(), args.next()) {
        (None, _) => BUILT_IN.map(u32::to_le_bytes).concat(),
        (Some(path), None) => {
            fs::read(&path).map_err(|error| format!("cannot read {path:?}: {error}"))?
        }
        _ => return Err("usage: emulator [--gdb] [PROGRAM]".into()),
    };
    if is_debugged {
        debugger::serve(Hart::new(&program, io::stderr())?)?;
        return Ok(ExitCode::SUCCESS);
    }

    let mut hart = Hart::new(&program, io::stdout())?;
    loop {
        match hart.step() {
            Ok(()) => {}
            Err(Stop::Exit(status)) => {
                let [a0, s0] = [Reg::X10, Reg::X8].map(|reg| hart.regs.read::<u32>(reg));
                eprintln!("exited at {:#x} with a0 = {a0} and s0 = {s0}", hart.pc());
                return Ok(status.into());
            }
            Err(stop) => return Err(format!("{stop:?} at {:#x}", hart.pc()).into()),
        }
    }
}
