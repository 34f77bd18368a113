//! Puts the allocator in the place of regalloc2's Ion, in Wasmtime.
//!
//! The package in `wasmtime/` compiles and runs the modules. It runs under callgrind, which counts
//! the instructions and the writes at each address.

use crate::catalogue::Wasm;
use crate::protocol::{Block, Compiled, Driver, Request, SMALL, Side};
use crate::report::{self, Costs, Report, Row, Site};
use crate::save::Saver;
use crate::{Options, fetch, tools};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

const ALLOCATORS: [&str; 2] = ["Ion", "regdef"];

/// A file of Cranelift's, a text in it, and what that becomes. The first is the switch. The second
/// only tells where each block's code is, and the third lets the two call the hook.
const CHANGES: [(&str, &str, &str); 3] = [
    (
        "src/machinst/compile.rs",
        "regalloc2::run_with_ctx(",
        "regalloc_hook::run_with_ctx(&f.name, ",
    ),
    (
        "src/machinst/vcode.rs",
        "buffer.bind_label(MachLabel::from_block(block), state.ctrl_plane_mut());",
        "buffer.bind_label(MachLabel::from_block(block), state.ctrl_plane_mut()); \
         regalloc_hook::start_block(block.index(), buffer.cur_offset());",
    ),
    (
        "Cargo.toml",
        "[dependencies.regalloc2]",
        "[dependencies.regalloc-hook]\npath = \"../../wasmtime/hook\"\n\n[dependencies.regalloc2]",
    ),
];

/// A step in a loop counts ten times, up to this depth.
const DEEPEST: u32 = 6;

struct Execution {
    output: Vec<u8>,
    /// The instructions and the writes at each offset in the module's code.
    counts: BTreeMap<usize, [u64; 2]>,
}

pub fn judge(wasm: &Wasm, options: &Options) -> Result<Report> {
    let runner = build_runner()?;
    let folder = tools::scratch(format!("wasmtime/{}", wasm.name))?;
    let saver = Saver::new(&folder, options);
    let folders =
        [tools::scratch(folder.join(ALLOCATORS[0]))?, tools::scratch(folder.join(ALLOCATORS[1]))?];
    let request = Request::Compile {
        module: wasm.module.clone(),
        code: folders.each_ref().map(|folder| folder.join("code.cwasm")),
        rounds: options.rounds,
        save: options.save.clone(),
    };
    let answer = tools::run(Command::new(&runner).arg(request_file(&request, &folder)?))?;
    let Compiled { has_start, sides, listings, failure } = serde_json::from_slice(&answer.stdout)?;
    let mut see = String::new();
    for (function, listing) in &listings {
        see = format!("\n  see {}", saver.save(function, listing)?.display());
    }
    if let Some(failure) = failure {
        bail!("{failure}{see}");
    }

    let mut executions = Vec::new();
    if has_start || !matches!(wasm.driver, Driver::Start(_)) {
        let results = tools::in_parallel(&folders, |folder| execute(&runner, &wasm.driver, folder));
        executions = results.into_iter().collect::<Result<_>>()?;
    }
    let outputs = Vec::from_iter(
        ALLOCATORS.into_iter().zip(executions.iter().map(|execution| &execution.output)),
    );
    let verdict = report::compare_outputs(&outputs, ALLOCATORS[0], &folder)?;

    let functions = &sides[0].functions;
    let insts = functions.iter().map(|function| function.insts).sum();
    let mut report = Report::new(&wasm.name, "wasmtime", functions.len(), insts, verdict);
    report
        .notes
        .push("regalloc2's checker passes each function, for x86-64 and for AArch64.".into());
    let has_small = functions.iter().any(|function| function.insts < SMALL);
    let rounds = sides[1].times.iter().zip(&sides[0].times).filter(|_| has_small);
    if let Some(ratio) =
        report::median(rounds.map(|(ours, theirs)| ours.small.div_duration_f64(theirs.small)))
    {
        report.notes.push(format!(
            "Functions of under {SMALL} instructions take {ratio:.2} of Ion's time."
        ));
    }
    report.rows =
        (0..2).map(|nth| row(ALLOCATORS[nth], &sides[nth], executions.get(nth))).collect();
    Ok(report)
}

/// Builds Wasmtime on a copy of Cranelift, and gives the program.
fn build_runner() -> Result<PathBuf> {
    let copy = tools::scratch("")?.join("cranelift-codegen");
    let version = "0.135.12";
    tools::cached(&copy, &format!("{version} {CHANGES:?}"), &[], || {
        let original = fetch::from_crates("cranelift-codegen", version)?;
        tools::run(Command::new("cp").arg("-RT").arg(original).arg(&copy))?;
        for (file, old, new) in CHANGES {
            let text = tools::read(&copy.join(file))?;
            ensure!(text.matches(old).count() == 1, "Cranelift's {file} should have `{old}` once");
            tools::write(&copy.join(file), text.replace(old, new))?;
        }
        eprintln!("Building Wasmtime, which takes some minutes the first time.");
        Ok(())
    })?;
    let folder = tools::scratch("runner")?;
    let mut cargo = tools::cargo();
    cargo.args(["build", "--quiet", "--release", "--target-dir"]).arg(&folder);
    tools::run(cargo.current_dir(Path::new(tools::ROOT).join("wasmtime")))?;
    Ok(folder.join("release/programs-wasmtime"))
}

fn request_file(request: &Request, folder: &Path) -> Result<PathBuf> {
    let path = folder.join("request.json");
    tools::write(&path, serde_json::to_string(request)?)?;
    Ok(path)
}

fn execute(runner: &Path, driver: &Driver, folder: &Path) -> Result<Execution> {
    let [code, output, profile, address] =
        ["code.cwasm", "output", "callgrind", "address"].map(|name| folder.join(name));
    let request =
        Request::Run { code: code.clone(), driver: driver.clone(), output: output.clone() };
    let mut valgrind = Command::new("timeout");
    valgrind.args([
        "30m",
        "valgrind",
        "--tool=callgrind",
        "--quiet",
        "--cache-sim=yes",
        "--dump-instr=yes",
    ]);
    valgrind.args(["--dump-line=no", "--compress-pos=no", "--compress-strings=no"]);
    valgrind.arg(format!("--callgrind-out-file={}", profile.display()));
    let request = request_file(&request, folder)?;
    valgrind.arg(runner).arg(&request);
    tools::cached(&address, &format!("{valgrind:?}"), &[&code, &request], || {
        tools::write(&address, tools::run(&mut valgrind)?.stdout)
    })?;
    let base = serde_json::from_str(&tools::read(&address)?)?;
    Ok(Execution {
        output: tools::read_bytes(&output)?,
        counts: read_profile(&tools::read(&profile)?, base)?,
    })
}

/// The instructions and the writes at each address from `base` on, in code that is in no file.
fn read_profile(profile: &str, base: usize) -> Result<BTreeMap<usize, [u64; 2]>> {
    ensure!(profile.contains("\nevents: Ir Dr Dw "), "callgrind counted other events");
    let mut counts = BTreeMap::<usize, [u64; 2]>::new();
    let mut is_in_a_file = false;
    let mut lines = profile.lines();
    while let Some(line) = lines.next() {
        if let Some(object) = line.strip_prefix("ob=") {
            is_in_a_file = object != "???";
        } else if line.starts_with("calls=") {
            // The next line has all that the callee did.
            lines.next();
        } else if let Some(costs) = line.strip_prefix("0x").filter(|_| !is_in_a_file) {
            let mut words = costs.split(' ');
            let address =
                usize::from_str_radix(words.next().context("a cost has no address")?, 16)?;
            let events = words.map(str::parse).collect::<Result<Vec<u64>, _>>()?;
            let Some(offset) = address.checked_sub(base) else { continue };
            let [insts, writes] = counts.entry(offset).or_default();
            *insts += events.first().unwrap_or(&0);
            *writes += events.get(2).unwrap_or(&0);
        }
    }
    ensure!(!counts.is_empty(), "callgrind saw none of the module's code run");
    Ok(counts)
}

/// If it was not run, a block's cost is its weighted edits.
fn row(allocator: &'static str, side: &Side, execution: Option<&Execution>) -> Row {
    let edits = |block: &Block| block.moves + block.loads + block.stores;
    let weighted = |block: &Block| edits(block) * 10u64.pow(block.loop_depth.min(DEEPEST));
    let (mut costs, mut executed, mut writes) = (Costs::new(), 0, 0);
    for function in &side.functions {
        let ends = function.blocks.iter().skip(1).map(|block| block.start).chain([function.end]);
        for (block, end) in function.blocks.iter().zip(ends) {
            let mut cost = if execution.is_some() { 0 } else { weighted(block) };
            for (_, counts) in
                execution.iter().flat_map(|execution| execution.counts.range(block.start..end))
            {
                cost += counts[0];
                executed += counts[0];
                writes += counts[1];
            }
            let site =
                Site { function: function.name.clone(), block: format!("block{}", block.number) };
            costs.insert(site, cost);
        }
    }
    let blocks = || side.functions.iter().flat_map(|function| &function.blocks);
    let sum = |figure: &dyn Fn(&Block) -> u64| blocks().map(figure).sum();
    let mut figures = if execution.is_some() {
        vec![(report::EXECUTED, executed), ("Writes", writes)]
    } else {
        Vec::new()
    };
    figures.extend([
        ("Moves", sum(&|block| block.moves)),
        ("Loads", sum(&|block| block.loads)),
        ("Stores", sum(&|block| block.stores)),
        ("Edits", sum(&edits)),
        ("By loop depth", sum(&weighted)),
    ]);
    Row { allocator, figures, costs, times: side.times.iter().map(|times| times.all).collect() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_profile_gives_only_the_modules_own_costs() {
        let profile = "positions: instr\nevents: Ir Dr Dw I1mr\nob=/lib/libc.so\n0x1010 9 9 9\nob=???\n\
                       0x1010 5 1 2\n0x1014 3\ncalls=3 0x1000\n0x1014 700 70 7\n0x1010 1 0 1\n0x10 4\n";
        let counts = super::read_profile(profile, 0x1000).unwrap();
        assert_eq!(Vec::from_iter(counts), [(0x10, [6, 3]), (0x14, [3, 0])]);
    }
}
