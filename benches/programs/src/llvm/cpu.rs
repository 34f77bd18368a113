//! Judges the allocator on a C program, by running it.
//!
//! ```text
//! C -> bitcode -> SSA machine IR -+-> llc's greedy, or basic -+-> llc -> assembly -> qemu
//!                                 +-> regdef -----------------+
//! ```
//!
//! The output to match is that of plain `llc -O2`, whose code never passes through a file of machine IR.

use super::allocate::{Batch, Failure};
use super::assembly::{self, Assembly, Kind};
use super::convert::Dialect;
use super::cpus::{self, Cpu};
use super::execute::{self, Execution};
use super::facts::{self, Facts};
use super::mir::Module;
use super::{llc, rewrite, timing};
use crate::catalogue::Sources;
use crate::report::{Costs, Report, Row};
use crate::save::Saver;
use crate::{Options, report, tools};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

const KINDS: [(Kind, &str); 6] = [
    (Kind::Move, "Moves"),
    (Kind::Constant, "Constants"),
    (Kind::Spill, "Spills"),
    (Kind::Reload, "Reloads"),
    (Kind::Save, "Saves"),
    (Kind::Jump, "Jumps"),
];

/// The peers keep the order of the instructions, as regdef does. They start a pass early, since
/// without its analysis LLVM would split no edges.
const PEER: [&str; 2] = ["-enable-misched=false", "-start-before=livevars"];

/// One way to finish the program.
struct Build<'a> {
    name: &'static str,
    input: &'a Path,
    flags: Vec<&'static str>,
    preambles: &'a HashMap<String, &'static str>,
}

pub fn judge<C: Cpu>(sources: &Sources, options: &Options) -> Result<Report> {
    let folder = tools::scratch(format!("{}/{}", C::NAME, sources.name))?;
    let bitcode = compile::<C>(sources, &folder)?;
    let (ssa, preambles) = lower::<C>(&bitcode, &folder)?;
    let module = Module::parse(&tools::read(&ssa)?)?;
    ensure!(!module.functions.is_empty(), "the files define no function");

    let answer = facts::ask(&facts::build_helper()?, &ssa, true)?;
    let (facts, functions) = (Facts::<C>::parse(&answer)?, facts::functions(&answer)?);
    let dialect = Dialect { constant_of: C::constant_of, mask: None, waiting_successor: |_| None };
    let mut batch = Batch::new(&facts, cpus::machine(), dialect);
    for function in &module.functions {
        batch.add(function, &functions)?;
    }
    let allocated = folder.join("allocated.mir");
    let functions = allocate(&batch, &facts, &Saver::new(&folder, options))?;
    tools::write(&allocated, Module { ir: module.ir.clone(), functions }.to_string())?;

    let none = HashMap::new();
    let repaired = |name, input, flags| Build { name, input, flags, preambles: &preambles };
    let builds = [
        repaired("greedy", &ssa, PEER.into()),
        repaired("basic", &ssa, [&PEER[..], &["-regalloc=basic"]].concat()),
        Build { name: "plain", input: &bitcode, flags: Vec::new(), preambles: &none },
        repaired(
            "regdef",
            &allocated,
            vec!["-start-after=virtregrewriter", "-verify-machineinstrs"],
        ),
    ];
    let counter = execute::build_counter()?;
    let finished =
        tools::in_parallel(&builds, |build| finish::<C>(build, sources, &folder, &counter));
    let finished = finished.into_iter().collect::<Result<Vec<_>>>()?;
    let outputs = finished.iter().filter_map(|(_, execution)| Some(&execution.as_ref()?.output));
    let outputs = Vec::from_iter(builds.iter().map(|build| build.name).zip(outputs));
    let verdict = report::compare_outputs(&outputs, "plain", &folder)?;
    let exit = format!("{}\n", std::process::ExitStatus::default());
    let has_succeeded = outputs.iter().all(|(_, output)| output.ends_with(exit.as_bytes()));
    ensure!(
        has_succeeded || !sources.are_pinned,
        "the program fails: see {}/plain/output",
        folder.display()
    );

    let insts = module.functions.iter().map(|function| function.insts().count()).sum();
    let mut report = Report::new(&sources.name, C::NAME, module.functions.len(), insts, verdict);
    for (build, (assembly, execution)) in builds.iter().zip(&finished) {
        report.rows.push(row(build.name, assembly, execution.as_ref()));
    }
    for _ in 0..options.rounds {
        for (build, row) in builds.iter().zip(&mut report.rows) {
            match build.name {
                "regdef" => row.times.push(batch.time()),
                "plain" => {}
                _ => {
                    let stop = "-stop-after=virtregrewriter";
                    row.times.push(timing::allocation_time(
                        llc(build.input).args(&build.flags).arg(stop),
                    )?);
                }
            }
        }
    }
    Ok(report)
}

/// Compiles the files, and gives their bitcode as one.
fn compile<C: Cpu>(sources: &Sources, folder: &Path) -> Result<PathBuf> {
    let files = Vec::from_iter(sources.files.iter().enumerate());
    let compiled = tools::in_parallel(&files, |(nth, file)| {
        let output = folder.join(format!("{nth}-{}.bc", tools::stem(file)));
        let mut clang = Command::new("clang-22");
        clang.args(C::CLANG_FLAGS).args(["-O2", "-fomit-frame-pointer", "-fno-pic", "-w"]);
        clang.args(&sources.flags).args(["-fno-discard-value-names", "-emit-llvm", "-c"]).arg(file);
        if sources.are_pinned {
            tools::make(&output, &[file], &mut clang)?;
        } else {
            // Its headers may have changed.
            tools::run(clang.arg("-o").arg(&output))?;
        }
        Ok(output)
    });
    let compiled = compiled.into_iter().collect::<Result<Vec<_>>>()?;
    let [linked, named] = ["linked.bc", "named.bc"].map(|name| folder.join(name));
    let inputs = Vec::from_iter(compiled.iter().map(PathBuf::as_path));
    tools::make(&linked, &inputs, Command::new("llvm-link-22").args(&inputs))?;
    // A block's name is how it is found again in each allocator's assembly.
    tools::make(
        &named,
        &[&linked],
        Command::new("opt-22").args(["-passes=instnamer", "-strip-debug"]).arg(&linked),
    )?;
    Ok(named)
}

/// Gives the file of SSA machine IR, and the assembly that must start some of its functions.
fn lower<C: Cpu>(
    bitcode: &Path,
    folder: &Path,
) -> Result<(PathBuf, HashMap<String, &'static str>)> {
    // It steps over the pass that lays out the local variables. Machine IR forgets that layout, but
    // keeps the offsets that came from it.
    let [selected, repaired, ssa] =
        ["selected.mir", "repaired.mir", "ssa.mir"].map(|name| folder.join(name));
    // A computed `goto` is copied only after allocation, since the edges of several cannot be split.
    let first = ["-stop-before=localstackalloc", "-tail-dup-indirect-size=0"];
    tools::make(&selected, &[bitcode], llc(bitcode).args(first))?;
    let mut module = Module::parse(&tools::read(&selected)?)?;
    let mut preambles = HashMap::new();
    for function in &mut module.functions {
        preambles.insert(function.name.clone(), C::preamble(function));
        C::repair(function)?;
    }
    tools::write(&repaired, module.to_string())?;
    let rest = ["-start-after=localstackalloc", "-stop-before=phi-node-elimination"];
    tools::make(&ssa, &[&repaired], llc(&repaired).args(rest))?;
    Ok((ssa, preambles))
}

fn allocate<C: Cpu>(
    batch: &Batch<'_, C>,
    facts: &Facts<C>,
    saver: &Saver<'_>,
) -> Result<Vec<super::mir::Function>> {
    let mut functions = Vec::new();
    for (job, result) in batch.jobs.iter().zip(batch.allocate(saver)?) {
        let allocation =
            result.map_err(|(Failure::Refused(error) | Failure::Wrong(error))| error)?;
        let function = rewrite::rewrite(job, &allocation, facts, batch.machine(job).reserved());
        functions
            .push(function.with_context(|| format!("cannot write {} back", job.function.name))?);
    }
    Ok(functions)
}

fn finish<C: Cpu>(
    build: &Build<'_>,
    sources: &Sources,
    folder: &Path,
    counter: &Path,
) -> Result<(Assembly, Option<Execution>)> {
    let folder = tools::scratch(folder.join(build.name))?;
    let path = folder.join("program.s");
    tools::make(&path, &[build.input], llc(build.input).args(C::LLC_FLAGS).args(&build.flags))?;
    let assembly = assembly::read::<C>(&tools::read(&path)?, build.preambles);
    let execution = execute::execute::<C>(&assembly, &sources.arguments, &folder, counter)?;
    Ok((assembly, execution))
}

/// If it was not run, each instruction counts once.
fn row(allocator: &'static str, assembly: &Assembly, execution: Option<&Execution>) -> Row {
    let count = |at: usize| execution.map_or(1, |execution| execution.counts[at]);
    let counted = || assembly.insts.iter().enumerate().map(|(at, inst)| (inst, count(at)));
    let mut figures = Vec::new();
    if execution.is_some() {
        figures.push((report::EXECUTED, counted().map(|(_, count)| count).sum()));
    }
    for (kind, name) in KINDS {
        figures.push((
            name,
            counted().filter(|(inst, _)| inst.kind == kind).map(|(_, count)| count).sum(),
        ));
    }
    figures.push(("In the code", assembly.insts.len() as u64));
    let mut costs = Costs::new();
    for (inst, count) in counted().filter(|(_, count)| *count > 0) {
        *costs.entry(assembly.blocks[inst.block].clone()).or_default() += count;
    }
    Row { allocator, figures, costs, times: Vec::new() }
}
