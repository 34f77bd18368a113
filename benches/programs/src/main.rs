//! Runs real programs through the allocator, beside LLVM's and Cranelift's. See `benches/programs/README.md`.

mod bounds;
mod catalogue;
mod cranelift;
mod fetch;
mod llvm;
#[path = "../wasmtime/src/protocol.rs"]
mod protocol;
mod report;
mod save;
mod tools;

use anyhow::{Context, Result, bail, ensure};
use bounds::Bounds;
use catalogue::{NAMES, Sources, Wasm};
use clap::Parser;
use protocol::Driver;
use regdef_targets::aarch64::AArch64;
use regdef_targets::amdgpu::Subtarget;
use regdef_targets::arm::Arm;
use report::Report;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Runs real programs through regdef's allocator, beside LLVM's and Cranelift's
#[derive(Parser)]
pub struct Options {
    /// Any of zlib, lz4, lua, sqlite, webp, quickjs, resvg and kernels, or files: .c, .cl and .wasm.
    /// The C files make one program. Without any, it runs all that it knows
    inputs: Vec<String>,
    /// Only these targets: aarch64, arm, wasmtime, or an AMDGPU processor such as gfx900
    #[arg(long, value_delimiter = ',', value_name = "TARGET")]
    on: Vec<String>,
    /// How often to time each allocator
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// How many of the functions and blocks that lose most to list
    #[arg(long, default_value_t = 5)]
    top: usize,
    /// Saves this function in the text form, with its allocation
    #[arg(long, value_name = "FUNCTION")]
    save: Vec<String>,
    /// Records the counts as the new bounds
    #[arg(long)]
    record: bool,
    /// A flag for clang, for the files that are given
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// An argument for the program that is given
    #[arg(long = "arg", value_name = "ARGUMENT", allow_hyphen_values = true)]
    arguments: Vec<String>,
}

/// What is to be judged.
#[derive(Clone)]
enum Input {
    Pinned(&'static str),
    /// Of one kind.
    Files(Vec<PathBuf>),
}

impl Input {
    fn name(&self) -> String {
        match self {
            Self::Pinned(name) => name.to_string(),
            Self::Files(files) => files[0].file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }
}

fn main() -> ExitCode {
    let failures = run(&Options::parse()).unwrap_or_else(|error| vec![error]);
    for error in &failures {
        eprintln!("error: {error:#}");
    }
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Gives the errors of the programs that failed. One does not stop the others.
fn run(options: &Options) -> Result<Vec<anyhow::Error>> {
    let mut bounds = Bounds::load()?;
    let (mut reports, mut failures) = (Vec::new(), Vec::new());
    for (input, target) in jobs(options)? {
        let job = format!("{} on {target}", input.name());
        eprintln!("Judging {job}.");
        let outcome = judge(&input, &target, options).and_then(|report| {
            report.print(options.top);
            let executed = report.executed().filter(|_| matches!(input, Input::Pinned(_)));
            reports.push(report);
            match executed {
                Some(count) if options.record => bounds.record(&job, count),
                Some(count) => bounds.check(&job, count),
                None => Ok(()),
            }
        });
        failures.extend(outcome.context(job).err());
    }
    report::print_summary(&reports);
    failures.extend(save::check_all_found(options).err());
    Ok(failures)
}

fn is_gpu(target: &str) -> bool {
    target.parse::<Subtarget>().is_ok()
}

/// Each input, with each target that it is to be judged on.
fn jobs(options: &Options) -> Result<Vec<(Input, String)>> {
    for target in &options.on {
        let is_known = is_gpu(target) || ["aarch64", "arm", "wasmtime"].contains(&target.as_str());
        ensure!(is_known, "there is no target `{target}`: see --help");
    }
    let mut jobs = Vec::new();
    for (input, usual) in inputs(options)? {
        let suits = |target: &&str| usual.contains(target) || is_gpu(usual[0]) && is_gpu(target);
        let asked = Vec::from_iter(options.on.iter().map(String::as_str).filter(suits));
        let targets = if options.on.is_empty() { usual } else { &asked };
        let is_idle = targets.is_empty() && !options.inputs.is_empty();
        ensure!(!is_idle, "{} is only for {}", input.name(), usual.join(", "));
        jobs.extend(targets.iter().map(|target| (input.clone(), target.to_string())));
    }
    Ok(jobs)
}

/// Each input, with the targets that it is usually for.
fn inputs(options: &Options) -> Result<Vec<(Input, &'static [&'static str])>> {
    let is_asked =
        |name: &str| options.inputs.is_empty() || options.inputs.iter().any(|input| input == name);
    let pinned = NAMES.into_iter().filter(|(name, _)| is_asked(name));
    let mut inputs = Vec::from_iter(pinned.map(|(name, targets)| (Input::Pinned(name), targets)));
    let (mut c, mut opencl) = (Vec::new(), Vec::new());
    for input in options.inputs.iter().filter(|input| NAMES.iter().all(|(name, _)| name != input)) {
        let file = || std::fs::canonicalize(input).with_context(|| format!("cannot find {input}"));
        match Path::new(input).extension().and_then(|extension| extension.to_str()) {
            Some("c") => c.push(file()?),
            Some("cl") => opencl.push(file()?),
            Some("wasm") => inputs.push((Input::Files(vec![file()?]), &["wasmtime"])),
            _ => bail!(
                "`{input}` is neither a known program nor a .c, .cl or .wasm file: see --help"
            ),
        }
    }
    for (files, targets) in [(c, catalogue::CPUS), (opencl, catalogue::GPUS)] {
        if !files.is_empty() {
            inputs.push((Input::Files(files), targets));
        }
    }
    Ok(inputs)
}

fn judge(input: &Input, target: &str, options: &Options) -> Result<Report> {
    let (name, arguments) = (input.name(), options.arguments.clone());
    if target == "wasmtime" {
        let wasm = match input {
            Input::Pinned(name) => catalogue::wasm(name)?,
            Input::Files(files) => {
                Wasm { name, module: files[0].clone(), driver: Driver::Start(arguments) }
            }
        };
        return cranelift::judge(&wasm, options);
    }
    let sources = match input {
        Input::Pinned(name) => catalogue::sources(name)?,
        Input::Files(files) => Sources {
            name,
            files: files.clone(),
            flags: options.flags.clone(),
            arguments,
            are_pinned: false,
        },
    };
    match target {
        "aarch64" => llvm::cpu::judge::<AArch64>(&sources, options),
        "arm" => llvm::cpu::judge::<Arm>(&sources, options),
        processor => llvm::gpu::judge(&sources, processor, options),
    }
}
