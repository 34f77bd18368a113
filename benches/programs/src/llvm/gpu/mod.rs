//! Judges the allocator on OpenCL kernels for AMDGPU.
//!
//! No GPU runs them. Each allocation runs on a model of a wave, `llc` finishes it, and its code is counted.

mod control;
mod running;
mod spelling;
mod tally;

use super::allocate::{Batch, Failure};
use super::convert::Dialect;
use super::facts::{self, Facts};
use super::mir::{self, Instruction, Module};
use super::{llc, rewrite, timing};
use crate::catalogue::Sources;
use crate::report::Report;
use crate::save::Saver;
use crate::{Options, tools};
use anyhow::{Context, Result, ensure};
use regdef_alloc::{Allocation, Machine};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Subtarget};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use tally::{Tally, row};

const LIBRARY: &str = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

/// The peer neither reorders instructions nor forms clauses, which would give it another problem. It
/// allocates scalars, then whole-wave registers, and then the other vectors.
const PEER: [&str; 3] =
    ["-enable-misched=false", "-amdgpu-max-memory-clause=1", "-stop-after=virtregrewriter,2"];

/// Each kernel is also allocated with so few VGPRs and SGPRs, to try its spills.
const TIGHT: [(Class, usize); 2] = [(Class::VGPR_32, 24), (Class::SGPR_32, 28)];

/// One source file, compiled.
struct Unit {
    bitcode: PathBuf,
    /// The SSA machine IR without its instructions.
    headers: PathBuf,
    ssa: Module,
    greedy: Module,
    functions: HashMap<String, facts::FunctionFacts<Amdgpu>>,
}

pub fn judge(sources: &Sources, processor: &str, options: &Options) -> Result<Report> {
    let subtarget: Subtarget = processor.parse()?;
    let folder = tools::scratch(format!("{processor}/{}", sources.name))?;
    let helper = facts::build_helper()?;
    let files = Vec::from_iter(sources.files.iter().enumerate());
    let units = tools::in_parallel(&files, |(nth, file)| {
        let bitcode = folder.join(format!("{nth}-{}.bc", tools::stem(file)));
        let is_usable = compile(file, sources, processor, &bitcode)?;
        is_usable.then(|| lower(bitcode, &helper, subtarget)).transpose()
    });
    let units =
        Vec::from_iter(units.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    let first = units
        .iter()
        .find(|unit| !unit.ssa.functions.is_empty())
        .context("the files define no function")?;
    let facts = Facts::<Amdgpu>::parse(&facts::ask(&helper, &first.headers, true)?)?;

    let machine =
        subtarget.machine(amdgpu::Function::kernel(1)).context("a kernel has no budget")?;
    let tight = TIGHT
        .into_iter()
        .fold(machine.clone(), |machine, (class, count)| machine.with_budget(class, count));
    let judge = Judge { units: &units, facts: &facts, subtarget, options };
    let (batch, results) = judge.allocate(machine, &folder)?;
    let (_, squeezed) = judge.allocate(tight, &tools::scratch(folder.join("tight"))?)?;

    let (mut theirs, mut ours, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
    let peers = units.iter().flat_map(|unit| &unit.greedy.functions);
    for ((job, peer), result) in batch.jobs.iter().zip(peers).zip(results) {
        ensure!(job.function.name == peer.name, "llc has reordered the functions");
        match result {
            Ok(allocation) => {
                theirs.push((&peer.name, Tally::of_mir(peer, &facts, &job.reserved)));
                ours.push((&peer.name, Tally::of_allocation(&allocation, &job.reserved)));
            }
            Err(error) => refusals.push(error),
        }
    }
    let verdict = format!(
        "From {} of {} files. The checker, the model of a wave and llc's verifier pass each allocation.",
        units.len(),
        files.len()
    );
    let insts = batch.jobs.iter().map(|job| job.function.insts().count()).sum();
    let mut report = Report::new(&sources.name, processor, batch.jobs.len(), insts, verdict);
    report.rows = vec![row("greedy", &theirs, subtarget), row("regdef", &ours, subtarget)];
    let waves = |(_, tally): &(_, Tally)| tally.waves(subtarget);
    let pairs = || ours.iter().zip(&theirs);
    let fewer = pairs().filter(|(ours, theirs)| waves(ours) < waves(theirs)).count();
    let spilling =
        pairs().filter(|(ours, theirs)| ours.1.spills > 0 && theirs.1.spills == 0).count();
    report.notes.push(format!(
        "{fewer} have fewer waves than greedy's, and {spilling} spill where it does not."
    ));
    let spills = |allocation: &Allocation<Amdgpu>| {
        !allocation.stack().is_empty() || !allocation.lane_registers().is_empty()
    };
    let count = squeezed.iter().flatten().filter(|allocation| spills(allocation)).count();
    report.notes.push(format!(
        "With {} VGPRs and {} SGPRs, {count} spill, and those pass too.",
        TIGHT[0].1, TIGHT[1].1
    ));
    refusals.extend(squeezed.into_iter().filter_map(Result::err));
    if let Some(first) = refusals.first() {
        let count = refusals.len();
        report
            .notes
            .push(format!("regdef refuses {count}, which are not counted. The first is {first}"));
    }
    for _ in 0..options.rounds {
        let times = units.iter().map(|unit| timing::allocation_time(llc(&unit.bitcode).args(PEER)));
        report.rows[0].times.push(times.sum::<Result<_>>()?);
        report.rows[1].times.push(batch.time());
    }
    Ok(report)
}

struct Judge<'a> {
    units: &'a [Unit],
    facts: &'a Facts<Amdgpu>,
    subtarget: Subtarget,
    options: &'a Options,
}

/// An error says why a kernel was refused.
type Allocations = Vec<Result<Allocation<Amdgpu>>>;

impl<'a> Judge<'a> {
    /// Allocates every kernel for `machine`, and fails if any allocation is wrong.
    fn allocate(
        &self,
        machine: Machine<Amdgpu>,
        folder: &Path,
    ) -> Result<(Batch<'a, Amdgpu>, Allocations)> {
        let wave = self.subtarget.wave();
        let dialect = Dialect {
            constant_of,
            mask: Some(wave.exec()),
            waiting_successor: control::waiting_successor,
        };
        let mut batch = Batch::new(self.facts, machine, dialect);
        for unit in self.units {
            unit.ssa
                .functions
                .iter()
                .try_for_each(|function| batch.add(function, &unit.functions))?;
        }
        let mut allocations = Vec::new();
        let mut results = batch.jobs.iter().zip(batch.allocate(&Saver::new(folder, self.options))?);
        let mut written = Vec::new();
        for unit in self.units {
            let mut functions = Vec::new();
            for (job, result) in results.by_ref().take(unit.ssa.functions.len()) {
                allocations.push(match result {
                    Ok(allocation) => {
                        running::run(job, &allocation, wave)?;
                        let mut reserved = job.reserved;
                        reserved.extend(allocation.lane_registers().iter().map(|lanes| lanes.reg));
                        let function = rewrite::rewrite(job, &allocation, self.facts, &reserved);
                        let mut function = function
                            .with_context(|| format!("cannot write {} back", job.function.name))?;
                        spelling::finish(&mut function, &allocation);
                        functions.push(function);
                        Ok(allocation)
                    }
                    Err(Failure::Refused(error)) => Err(error),
                    Err(Failure::Wrong(error)) => return Err(error),
                });
            }
            // A function of the LLVM IR that has no machine IR would fail the verifier.
            if functions.len() == unit.ssa.functions.len() {
                let path = folder.join(format!("{}.regdef.mir", tools::stem(&unit.bitcode)));
                tools::write(&path, Module { ir: unit.ssa.ir.clone(), functions }.to_string())?;
                written.push(path);
            }
        }
        let flags = ["-start-after=virtregrewriter,2", "-verify-machineinstrs"];
        let finished = tools::in_parallel(&written, |path| {
            tools::make(&path.with_extension("s"), &[path], llc(path).args(flags))
        });
        finished.into_iter().collect::<Result<()>>()?;
        Ok((batch, allocations))
    }
}

/// Tells whether `bitcode` is to be used. Many of the pinned files are for other GPUs, or call
/// built-ins that libclc lacks.
fn compile(file: &Path, sources: &Sources, processor: &str, bitcode: &Path) -> Result<bool> {
    ensure!(Path::new(LIBRARY).exists(), "{LIBRARY} is missing: install libclc-22");
    let mut clang = Command::new("clang-22");
    clang.args([
        "-x",
        "cl",
        "-cl-std=CL2.0",
        "--target=amdgcn-amd-amdhsa",
        &format!("-mcpu={processor}"),
    ]);
    clang.args(["-nogpulib", "-O2", "-w", "-mllvm", "-inline-threshold=100000"]);
    // This drops all that no kernel calls, such as the copy that clang makes of each.
    clang.args(["-mllvm", "-amdgpu-internalize-symbols"]);
    clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBRARY, "-emit-llvm", "-c"]);
    clang.args(&sources.flags).arg(file).arg("-o").arg(bitcode);
    if !sources.are_pinned {
        return tools::run(&mut clang).map(|_| true);
    }
    tools::cached(bitcode, &format!("{clang:?}"), &[file], || {
        let symbols = |which| tools::stdout(Command::new("llvm-nm-22").arg(which).arg(bitcode));
        let is_usable = tools::attempt(&mut clang)?.status.success()
            && symbols("--undefined-only")?.is_empty()
            && !symbols("--defined-only")?.is_empty();
        if is_usable { Ok(()) } else { tools::write(bitcode, "") }
    })?;
    Ok(bitcode.metadata()?.len() > 0)
}

fn lower(bitcode: PathBuf, helper: &Path, subtarget: Subtarget) -> Result<Unit> {
    let [printed, headers, greedy] =
        ["ssa.mir", "headers.mir", "greedy.mir"].map(|extension| bitcode.with_extension(extension));
    tools::make(&printed, &[&bitcode], llc(&bitcode).arg("-stop-before=phi-node-elimination"))?;
    tools::make(&greedy, &[&bitcode], llc(&bitcode).args(PEER))?;
    let mut ssa = Module::parse(&tools::read(&printed)?)?;
    ssa.functions.iter_mut().try_for_each(|function| control::lower(function, subtarget.wave()))?;
    // LLVM cannot parse all that it prints here, such as `$vcc_lo` in a branch, or a fence's `mmra`.
    // It needs no instructions to say what is reserved.
    let emptied = |function: &mir::Function| mir::Function {
        blocks: vec![mir::Block::new(mir::Label(0))],
        ..function.clone()
    };
    let functions = ssa.functions.iter().map(emptied).collect();
    tools::write(&headers, Module { ir: ssa.ir.clone(), functions }.to_string())?;
    Ok(Unit {
        ssa,
        greedy: Module::parse(&tools::read(&greedy)?)?,
        functions: facts::functions(&facts::ask(helper, &headers, false)?)?,
        bitcode,
        headers,
    })
}

fn constant_of(inst: &Instruction) -> Option<i64> {
    let moves = [
        "S_MOV_B32",
        "S_MOV_B64",
        "S_MOV_B64_IMM_PSEUDO",
        "V_MOV_B32_e32",
        "V_MOV_B64_PSEUDO",
        "AV_MOV_B32_IMM_PSEUDO",
        "AV_MOV_B64_IMM_PSEUDO",
    ];
    inst.immediate(1).filter(|_| moves.contains(&inst.opcode.as_str()))
}
