//! Wasmtime, with a choice of register allocators. Its one argument is a file with a [`Request`].

mod compile;
mod drivers;
mod host;
mod protocol;
mod snapshot;

use protocol::Request;
use std::process::ExitCode;
use wasmtime::error::Context;
use wasmtime::{Config, Engine, Module, Result};

const X86_64: &str = "x86_64-unknown-linux-gnu";
const AARCH64: &str = "aarch64-unknown-linux-gnu";

/// The code does not depend on the processor at hand, so nor do the counts.
fn engine(triple: &str) -> Result<Engine> {
    let mut config = Config::new();
    config.target(triple)?;
    config.debug_info(std::env::var_os("DEBUG_INFO").is_some());
    if triple == X86_64 {
        // SAFETY: Wasmtime checks that the processor has these features before it loads such code.
        unsafe { config.cranelift_flag_enable("x86-64-v3") };
    }
    Engine::new(&config)
}

/// Gives the answer.
fn serve() -> Result<String> {
    let path = std::env::args_os().nth(1).context("the package above runs this program")?;
    Ok(match serde_json::from_slice(&std::fs::read(path)?)? {
        Request::Compile { module, code, rounds, save } => serde_json::to_string(
            &compile::compile(&std::fs::read(module)?, &code, rounds, &save)?,
        )?,
        Request::Run { code, driver, output } => {
            // SAFETY: this program wrote the file, when it was asked to compile.
            let module = unsafe { Module::deserialize(&engine(X86_64)?, std::fs::read(code)?)? };
            std::fs::write(output, drivers::run(&module, driver)?)?;
            module.text().as_ptr().addr().to_string()
        }
    })
}

fn main() -> ExitCode {
    match serve() {
        Ok(answer) => println!("{answer}"),
        Err(error) => {
            eprintln!("{error:#}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
