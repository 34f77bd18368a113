//! Judges the allocator on OpenCL kernels for AMDGPU. They are not run, so it counts in the code.
//!
//! Everything is counted in 32-bit registers, so a move of a pair is two.

use super::allocate::{Batch, Failure};
use super::facts::{self, Facts};
use super::mir::{self, Instruction, Module};
use super::{llc, timing};
use crate::catalogue::Sources;
use crate::report::{Costs, Report, Row, Site};
use crate::save::Saver;
use crate::{Options, tools};
use anyhow::{Context, Result, ensure};
use regdef::UnitSet;
use regdef::moves::{self, Mover, Place, Source};
use regdef_alloc::{Allocation, Machine};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Kind, Reg, Subtarget, Usage};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

const LIBRARY: &str = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

/// The peer neither reorders instructions nor forms clauses, which would give it another problem. It
/// allocates scalars, then whole-wave registers, and then the other vectors.
const PEER: [&str; 3] =
    ["-enable-misched=false", "-amdgpu-max-memory-clause=1", "-stop-after=virtregrewriter,2"];

/// What one function's code has.
#[derive(Clone, Default)]
struct Tally {
    vector_moves: u64,
    scalar_moves: u64,
    constants: u64,
    spills: u64,
    reloads: u64,
    used: UnitSet<Amdgpu>,
}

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
        is_usable.then(|| lower(bitcode, &helper)).transpose()
    });
    let units =
        Vec::from_iter(units.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    let first = units
        .iter()
        .find(|unit| !unit.ssa.functions.is_empty())
        .context("the files define no function")?;
    let facts = Facts::<Amdgpu>::parse(&facts::ask(&helper, &first.headers, true)?)?;

    let moves = amdgpu::moves::all(subtarget).map(moves::Instruction::with_far_reach);
    let mut batch =
        Batch::new(&facts, Machine::new(Mover::new(moves, subtarget.mode())), constant_of);
    let mut peers = Vec::new();
    for unit in &units {
        for (function, peer) in unit.ssa.functions.iter().zip(&unit.greedy.functions) {
            ensure!(function.name == peer.name, "llc has reordered the functions");
            batch.add(function, &unit.functions)?;
            peers.push(peer);
        }
    }

    let (mut theirs, mut ours, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
    let results = batch.allocate(&Saver::new(&folder, options))?;
    for ((job, peer), result) in batch.jobs.iter().zip(peers).zip(results) {
        match result {
            Ok(allocation) => {
                let reserved = batch.machine(job).reserved();
                theirs.push((&peer.name, Tally::of_mir(peer, &facts, reserved)));
                ours.push((&peer.name, Tally::of_allocation(&allocation, reserved)));
            }
            Err(Failure::Refused(error)) => refusals.push(error),
            Err(Failure::Wrong(error)) => return Err(error),
        }
    }
    let verdict = format!(
        "From {} of {} files. The checker passes each allocation.",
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

fn lower(bitcode: PathBuf, helper: &Path) -> Result<Unit> {
    let [printed, headers, greedy] =
        ["ssa.mir", "headers.mir", "greedy.mir"].map(|extension| bitcode.with_extension(extension));
    tools::make(&printed, &[&bitcode], llc(&bitcode).arg("-stop-before=phi-node-elimination"))?;
    tools::make(&greedy, &[&bitcode], llc(&bitcode).args(PEER))?;
    let ssa = Module::parse(&tools::read(&printed)?)?;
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

fn words(reg: Reg) -> u64 {
    reg.bits().div_ceil(32).into()
}

impl Tally {
    fn add_move(&mut self, dst: Reg) {
        let is_vector = dst.is(Kind::Vgpr) || dst.is(Kind::Agpr);
        *if is_vector { &mut self.vector_moves } else { &mut self.scalar_moves } += words(dst);
    }

    /// A swap counts as the two moves that it saves.
    fn of_allocation(allocation: &Allocation<Amdgpu>, reserved: &UnitSet<Amdgpu>) -> Self {
        let mut tally = Self { used: *allocation.used() - *reserved, ..Self::default() };
        for step in allocation.steps() {
            match (step.dst, step.src) {
                (Place::Reg(dst), Source::Reg(src)) => {
                    tally.add_move(dst);
                    if step.by.is_swap() {
                        tally.add_move(src);
                    }
                }
                (Place::Reg(dst), Source::Slot(_)) => tally.reloads += words(dst),
                (Place::Reg(dst), _) => tally.constants += words(dst),
                _ => tally.spills += u64::from(step.by.bits().div_ceil(32)),
            }
        }
        tally
    }

    /// A scalar that is spilled to a lane counts as a spill, as one that goes to memory does.
    fn of_mir(function: &mir::Function, facts: &Facts<Amdgpu>, reserved: &UnitSet<Amdgpu>) -> Self {
        let mut tally = Self::default();
        for inst in function.insts() {
            let reg = |at| facts.allocatable_reg(inst.reg(at).ok()?.physical_name()?, reserved);
            let named =
                inst.regs().filter(|(_, operand)| !operand.is_undef).filter_map(|(at, _)| reg(at));
            tally.used |= named.collect();
            match (inst.opcode.as_str(), reg(0), reg(1)) {
                ("COPY", Some(dst), Some(src)) if dst != src => tally.add_move(dst),
                ("SI_SPILL_S32_TO_VGPR", ..) => tally.spills += 1,
                ("SI_RESTORE_S32_FROM_VGPR", ..) => tally.reloads += 1,
                (opcode, Some(src), _)
                    if opcode.starts_with("SI_SPILL_") && opcode.ends_with("_SAVE") =>
                {
                    tally.spills += words(src);
                }
                (opcode, Some(dst), _) if opcode.starts_with("SI_SPILL_") => {
                    tally.reloads += words(dst)
                }
                (_, Some(dst), _) if constant_of(inst).is_some() => tally.constants += words(dst),
                _ => {}
            }
        }
        tally
    }

    /// How many members of `class` the code takes from the first on.
    fn taken(&self, class: Class) -> u32 {
        class
            .members()
            .iter()
            .rposition(|reg| self.used.overlaps(*reg))
            .map_or(0, |last| last as u32 + 1)
    }

    fn waves(&self, subtarget: Subtarget) -> Option<u32> {
        let [sgprs, vgprs, agprs] =
            [Class::SGPR_32, Class::VGPR_32, Class::AGPR_32].map(|class| self.taken(class));
        subtarget.occupancy(Usage::new(sgprs, vgprs, agprs))
    }
}

fn row(allocator: &'static str, tallies: &[(&String, Tally)], subtarget: Subtarget) -> Row {
    let sum = |figure: &dyn Fn(&Tally) -> u64| tallies.iter().map(|(_, tally)| figure(tally)).sum();
    let figures = vec![
        ("Vector moves", sum(&|tally| tally.vector_moves)),
        ("Scalar moves", sum(&|tally| tally.scalar_moves)),
        ("Constants", sum(&|tally| tally.constants)),
        ("Spills", sum(&|tally| tally.spills)),
        ("Reloads", sum(&|tally| tally.reloads)),
        ("VGPRs", sum(&|tally| tally.taken(Class::VGPR_32).into())),
        ("AGPRs", sum(&|tally| tally.taken(Class::AGPR_32).into())),
        ("SGPRs", sum(&|tally| tally.taken(Class::SGPR_32).into())),
        ("Waves", sum(&|tally| tally.waves(subtarget).unwrap_or(0).into())),
    ];
    let mut costs = Costs::new();
    for (name, Tally { vector_moves, scalar_moves, constants, spills, reloads, .. }) in tallies {
        let site = Site { function: name.to_string(), block: String::new() };
        *costs.entry(site).or_default() +=
            vector_moves + scalar_moves + constants + spills + reloads;
    }
    Row { allocator, figures, costs, times: Vec::new() }
}
