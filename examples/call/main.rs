//! Prints where a convention puts each argument of a signature.
//!
//! ```sh
//! cargo run --example call -- aapcs-vfp 'f32, f64, {f32, f32}, i64'
//! ```

mod lines;
mod parse;

use lines::lines;
use regdef_targets::{aarch64, amdgpu, arm, riscv, riscv32, x86_64};
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

const CONVENTIONS: &str = "aapcs, aapcs-vfp, aapcs64, aapcs64-x18, apple, win-arm64, sysv, sysv-avx, \
    sysv-avx512, macos, win64, lp64, lp64d, ilp32, ilp32f, ilp32d, amdgpu";

fn usage() -> String {
    format!(
        "usage: call CONVENTION 'SIGNATURE'

conventions  {CONVENTIONS}
scalars      i8 to i128, u8 to u128, bool, ptr, f16, bf16, f32, f64, f80, f128
other types  f32x4   {{i32, f64}}   union {{i32, f32}}   [u8; 3]   complex f64
             packed {{i8, i16}}   align 16 {{i64}}   memory {{ptr}}
members      u32:3   align 16 i64
signatures   'i32, {{f32, f32}}, f64'   'ptr, ..., f64 -> i32'"
    )
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let words = Vec::from_iter(std::env::args_os().skip(1));
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    let lines = match &words[..] {
        [flag] if flag == "--help" || flag == "-h" => vec![usage()],
        [convention, signature] => answer(convention, signature)?,
        _ => return Err(format!("expected a convention and a signature\n\n{}", usage()).into()),
    };
    match lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn answer(convention: &str, signature: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let signature = &parse::signature(signature)?;
    Ok(match convention {
        "aapcs" => lines(&arm::abi::AAPCS, signature)?,
        "aapcs-vfp" => lines(&arm::abi::AAPCS_VFP, signature)?,
        "aapcs64" => lines(&aarch64::abi::AAPCS64, signature)?,
        "apple" => lines(&aarch64::abi::APPLE, signature)?,
        "aapcs64-x18" => lines(&aarch64::abi::AAPCS64_X18, signature)?,
        "win-arm64" => lines(&aarch64::abi::WINDOWS, signature)?,
        "sysv" => lines(&x86_64::abi::SYSV, signature)?,
        "sysv-avx" => lines(&x86_64::abi::SYSV_AVX, signature)?,
        "sysv-avx512" => lines(&x86_64::abi::SYSV_AVX512, signature)?,
        "macos" => lines(&x86_64::abi::MACOS, signature)?,
        "win64" => lines(&x86_64::abi::WIN64, signature)?,
        "lp64d" => lines(&riscv::abi::LP64D, signature)?,
        "lp64" => lines(&riscv::abi::LP64, signature)?,
        "ilp32" => lines(&riscv32::abi::ILP32, signature)?,
        "ilp32f" => lines(&riscv32::abi::ILP32F, signature)?,
        "ilp32d" => lines(&riscv32::abi::ILP32D, signature)?,
        "amdgpu" => lines(&amdgpu::abi::FUNCTION, signature)?,
        _ => return Err(format!("`{convention}` is none of {CONVENTIONS}").into()),
    })
}
