//! Links a program's assembly, runs it under qemu, and counts its instructions.

use super::assembly::{Assembly, LABEL};
use super::cpus::Cpu;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Code that has gone wrong may never end.
const TIME_LIMIT: &str = "10m";

pub struct Execution {
    /// What it printed, and how it ended.
    pub output: Vec<u8>,
    /// How often each instruction of the assembly ran. The C library's are not among those.
    pub counts: Vec<u64>,
}

/// Builds qemu's plugin, and gives its path.
pub fn build_counter() -> Result<PathBuf> {
    let folder = tools::scratch("counter")?;
    let mut cargo = tools::cargo();
    cargo.args(["build", "--release", "--package", "counter", "--target-dir"]).arg(&folder);
    tools::run(cargo.current_dir(tools::ROOT))?;
    Ok(folder.join("release/libcounter.so"))
}

/// Its files go in `folder`. There is nothing to run if it has no `main`.
pub fn execute<C: Cpu>(
    assembly: &Assembly,
    arguments: &[String],
    folder: &Path,
    counter: &Path,
) -> Result<Option<Execution>> {
    let [source, object, program, output, counts] =
        ["labelled.s", "labelled.o", "program", "output", "counts"].map(|name| folder.join(name));
    let clang = || {
        let mut clang = Command::new("clang-22");
        clang.args(C::CLANG_FLAGS);
        clang
    };
    tools::write(&source, &assembly.text)?;
    tools::make(&object, &[&source], clang().arg("-c").arg(&source))?;
    if !assembly.blocks.iter().any(|site| site.function == "main") {
        return Ok(None);
    }
    tools::make(
        &program,
        &[&object],
        clang().args(["-static", "-fuse-ld=lld"]).arg(&object).arg("-lm"),
    )?;

    tools::cached(&output, &format!("{arguments:?}"), &[&program, counter], || {
        tools::write(&counts, "")?;
        // The program gets the same name and environment everywhere, and so the same addresses.
        let mut qemu = Command::new("timeout");
        qemu.args([
            TIME_LIMIT,
            &format!("qemu-{}", C::NAME),
            "-seed",
            "1",
            "-0",
            "program",
            "-U",
            "PATH",
        ]);
        qemu.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        qemu.arg("-plugin").arg(format!("{},counts={}", counter.display(), counts.display()));
        let mut ran = tools::attempt(qemu.arg(&program).args(arguments))?;
        let errors = String::from_utf8_lossy(&ran.stderr).into_owned();
        ensure!(ran.status.code() != Some(124), "{} ran for over {TIME_LIMIT}", program.display());
        ensure!(
            !tools::read(&counts)?.is_empty(),
            "{} did not finish ({}):\n{errors}",
            program.display(),
            ran.status
        );
        ran.stdout.extend(format!("{errors}{}\n", ran.status).bytes());
        tools::write(&output, ran.stdout)
    })?;

    let mut by_address = HashMap::<u64, u64>::new();
    for line in tools::read(&counts)?.lines() {
        let (address, count) = line.split_once(' ').context("a count has no address")?;
        by_address.insert(address.parse()?, count.parse()?);
    }
    let mut counts = vec![None; assembly.insts.len()];
    for line in tools::stdout(Command::new("llvm-nm-22").arg("--no-sort").arg(&program))?.lines() {
        let [address, _, name] = Vec::from_iter(line.split(' '))[..] else { continue };
        let Some(position) = name.strip_prefix(LABEL) else { continue };
        let count = by_address.get(&u64::from_str_radix(address, 16)?);
        counts[position.parse::<usize>()?] = Some(count.copied().unwrap_or(0));
    }
    let counts = counts.into_iter().collect::<Option<_>>().context("the linker dropped a label")?;
    Ok(Some(Execution { output: tools::read_bytes(&output)?, counts }))
}
